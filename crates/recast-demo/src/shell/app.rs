//! One frame: let time pass, run the panels, bring the pictures up to date, and draw.

use anyhow::Result;
use landmark::LogLevel;
use landmark_common::{DebugDraw, Vec3};
use three_d::egui::Pos2;
use three_d::{ClearState, Context, FrameInput, GUI, Viewport};

use crate::model::Demo;
use crate::picture::{self, View};
use crate::render::{Renderer, Shot};
use crate::ui::{self, Panels};

/// Panels find their sizes over a few frames, so that many are drawn after the last change.
const SETTLING_FRAMES: u8 = 3;

pub(super) struct App {
    pub demo: Demo,
    pub panels: Panels,
    /// Where the named widgets were in the last frame.
    pub tags: Vec<(&'static str, Pos2)>,
    pub frames: u64,
    gui: GUI,
    renderer: Renderer,
    /// The revision of the level that the renderer has, and the slope that it is coloured for.
    shown_level: Option<(u64, f32)>,
    /// The revision of the world, the view, and the focus that the renderer has.
    shown_view: Option<(u64, View, Vec3)>,
    frames_owed: u8,
}

impl App {
    pub(super) fn new(context: &Context, demo: Demo) -> Result<Self> {
        let gui = GUI::new(context);
        Ok(Self {
            demo,
            panels: Panels::new(gui.context()),
            tags: Vec::new(),
            frames: 0,
            gui,
            renderer: Renderer::new(context)?,
            shown_level: None,
            shown_view: None,
            frames_owed: SETTLING_FRAMES,
        })
    }

    pub(super) fn wake(&mut self) {
        self.frames_owed = SETTLING_FRAMES;
    }

    /// Whether the picture is final, as far as baking and layout go.
    pub(super) fn is_settled(&self) -> bool {
        self.frames_owed == 0
    }

    /// Returns whether another frame should follow without waiting for input.
    pub(super) fn frame(&mut self, input: &mut FrameInput) -> Result<bool> {
        self.demo.update((input.elapsed_time / 1e3) as f32);
        self.follow_level()?;
        let (demo, panels, scale) = (&mut self.demo, &mut self.panels, input.device_pixel_ratio);
        self.gui.update(&mut input.events, input.accumulated_time, input.viewport, scale, |ui| {
            panels.show(ui, demo);
        });
        self.tags = ui::take_tags(self.gui.context());
        self.follow_view();

        let screen = input.screen();
        screen.clear(ClearState::color_and_depth(0.16, 0.19, 0.24, 1.0, 1.0)).write(|| {
            self.shot(input).iter().for_each(|shot| self.renderer.draw(shot, &self.panels.overlay));
            self.gui.render()
        })?;

        self.frames += 1;
        self.frames_owed = self.frames_owed.saturating_sub(1);
        if self.demo.progress().is_some() {
            self.wake();
        }
        Ok(!self.is_settled()
            || self.demo.tools.crowd.is_live()
            || self.gui.context().has_requested_repaint())
    }

    fn follow_level(&mut self) -> Result<()> {
        let wanted = (self.demo.level_revision, self.demo.settings.agent.max_slope);
        let shown = self.shown_level.replace(wanted);
        if shown.is_none_or(|(revision, _)| revision != wanted.0) {
            self.panels.orbit = None;
        }
        if shown == Some(wanted) {
            Ok(())
        } else {
            self.renderer.set_level(&picture::level(&self.demo))
        }
    }

    /// A view of a part of the level follows the camera, once the mouse has let go of it.
    fn follow_view(&mut self) {
        let (revision, view) = (self.demo.world_revision, self.panels.view);
        let focus = self.panels.orbit.map_or(Vec3::ZERO, |orbit| orbit.focus);
        let follows = self.panels.view_is_partial
            && !self.gui.context().input(|input| input.pointer.any_down());
        let has_moved = |from: Vec3| {
            follows && from.distance(focus) > 40.0 * self.demo.settings.agent.cell_size
        };
        if self
            .shown_view
            .is_some_and(|shown| (shown.0, shown.1) == (revision, view) && !has_moved(shown.2))
        {
            return;
        }
        let (draw, is_partial) = view.draw(&self.demo, focus).unwrap_or_else(|error| {
            self.demo.note(LogLevel::Error, format!("{error:#}"));
            self.panels.view = View::NavMesh;
            (DebugDraw::new(), false)
        });
        self.renderer.set_view(&draw);
        (self.shown_view, self.panels.view_is_partial) =
            (Some((revision, view, focus)), is_partial);
        self.wake();
    }

    fn shot(&self, input: &FrameInput) -> Option<Shot> {
        let rect = self
            .panels
            .rect
            .is_positive()
            .then_some(self.panels.rect * input.device_pixel_ratio)?;
        let (x, y) = (rect.left() as i32, input.viewport.height as i32 - rect.bottom() as i32);
        Some(Shot {
            orbit: self.panels.orbit?,
            viewport: Viewport {
                x,
                y,
                width: rect.width().ceil() as u32,
                height: rect.height().ceil() as u32,
            },
            pixels_per_point: input.device_pixel_ratio,
            lift: 3.0 * self.demo.settings.agent.cell_height,
            shows_level: self.demo.level.has_triangles() && !self.panels.view.hides_level(),
        })
    }
}
