//! The space between the panels: the mouse moves the camera and works the tools, and labels and
//! messages lie over the picture.

use landmark_common::{Vec2, Vec3};
use three_d::egui::{
    Align2, Area, Color32, FontId, Frame, Id, PointerButton, Pos2, Rect, Response, RichText, Sense,
    Ui, vec2,
};

use super::widgets::button;
use super::{Panels, tools};
use crate::model::Demo;
use crate::picture::{Overlay, View};
use crate::render::Orbit;
use crate::tools::Click;

const CAMERA_HELP: &str = "Drag to turn, right-drag to move, scroll to zoom";

impl Panels {
    pub(super) fn viewport(&mut self, ui: &mut Ui, demo: &mut Demo) {
        let rect = ui.available_rect_before_wrap();
        self.rect = rect;
        if !rect.is_positive() {
            return;
        }
        let response = ui.allocate_rect(rect, Sense::click_and_drag());
        let orbit = self.orbit.get_or_insert_with(|| {
            let bounds = demo.level.bounds().or_else(|| demo.world.as_ref()?.summary.bounds);
            Orbit::framing(bounds.unwrap_or((Vec3::ZERO, Vec3::ONE)), rect.aspect_ratio())
        });
        steer(orbit, ui, &response);
        if let Some(click) = click(orbit, ui, &response, demo) {
            demo.attempt(|demo| demo.click(click));
        }
        self.overlay = Overlay::of(demo);
        for text in self.overlay.marks.texts() {
            if let Some(at) = to_screen(orbit, rect, text.position) {
                caption(ui, rect, at - vec2(0.0, 16.0), Align2::CENTER_BOTTOM, &text.text);
            }
        }
        self.captions(ui, demo);
        message(ui, rect, demo);
    }

    fn captions(&self, ui: &Ui, demo: &Demo) {
        let (rect, corner) = (self.rect, self.rect.shrink(14.0));
        caption(
            ui,
            rect,
            corner.center_top(),
            Align2::CENTER_TOP,
            tools::instructions(demo.tools.current),
        );
        let about =
            View::ALL.iter().find(|entry| entry.0 == self.view && self.view != View::NavMesh);
        let part =
            if self.view_is_partial { " Only the part near the centre is shown." } else { "" };
        let text = about.map_or(CAMERA_HELP.into(), |entry| format!("{}{part}", entry.2));
        caption(ui, rect, corner.center_bottom(), Align2::CENTER_BOTTOM, &text);
    }
}

/// Where a point of the world is in the window.
fn to_screen(orbit: &Orbit, rect: Rect, point: Vec3) -> Option<Pos2> {
    orbit.project(point).map(|at| rect.center() + vec2(at.x, -at.y) * rect.height() / 2.0)
}

/// A distance in the window, in the camera's terms.
fn to_picture(rect: Rect, offset: three_d::egui::Vec2) -> Vec2 {
    Vec2::new(offset.x, -offset.y) * 2.0 / rect.height()
}

fn steer(orbit: &mut Orbit, ui: &Ui, response: &Response) {
    let rect = response.rect;
    let drag = to_picture(rect, response.drag_delta());
    if response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift) {
        orbit.turn(drag);
    } else {
        orbit.pan(drag);
    }
    if let Some(pointer) = response.hover_pos() {
        let factor =
            ui.input(|input| (-0.006 * input.smooth_scroll_delta.y).exp() / input.zoom_delta());
        orbit.zoom(factor, to_picture(rect, pointer - rect.center()));
    }
}

fn click(orbit: &Orbit, ui: &Ui, response: &Response, demo: &Demo) -> Option<Click> {
    let is_primary = response.clicked() && !ui.input(|input| input.modifiers.shift);
    let pointer = response
        .interact_pointer_pos()
        .filter(|_| response.clicked() || response.secondary_clicked())?;
    let point = demo.pick(
        orbit.eye(),
        orbit.ray(to_picture(response.rect, pointer - response.rect.center())),
    )?;
    Some(if is_primary { Click::Primary(point) } else { Click::Secondary(point) })
}

fn caption(ui: &Ui, clip: Rect, at: Pos2, anchor: Align2, text: &str) {
    let (painter, color) = (ui.painter_at(clip), Color32::from_gray(236));
    let galley =
        painter.layout(text.into(), FontId::proportional(12.5), color, clip.width() - 40.0);
    let place = anchor.anchor_size(at, galley.size());
    painter.rect_filled(place.expand2(vec2(7.0, 3.0)), 4.0, Color32::from_black_alpha(150));
    painter.galley(place.min, galley, color);
}

/// The problem, or else the notice, until it is dismissed.
fn message(ui: &Ui, rect: Rect, demo: &mut Demo) {
    let problem = demo.problem.clone().map(|text| (text, Color32::from_rgb(128, 36, 40)));
    let notice = demo.notice.clone().map(|text| (text, Color32::from_rgb(22, 78, 86)));
    let Some((text, color)) = problem.or(notice) else { return };
    let frame = Frame::NONE.fill(color).corner_radius(5).inner_margin(12);
    let area = Area::new(Id::new("message")).pivot(Align2::CENTER_TOP);
    area.fixed_pos(rect.center_top() + vec2(0.0, 48.0)).show(ui.ctx(), |ui| {
        frame.show(ui, |ui| {
            ui.set_width((rect.width() - 80.0).clamp(100.0, 460.0));
            ui.label(RichText::new(text).color(Color32::WHITE));
            if button(ui, "Dismiss", true) {
                (demo.problem, demo.notice) = (None, None);
            }
        });
    });
}
