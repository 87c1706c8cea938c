//! The panels around the picture. They show the state and call its actions, and hold none of it.

mod crowd_options;
mod path_options;
mod results;
mod settings;
mod tool_options;
mod tools;
mod viewport;
mod widgets;

use three_d::egui::scroll_area::ScrollSource;
use three_d::egui::{self, Color32, Frame, Margin, Panel, Rect, RichText, ScrollArea, Ui};

pub(crate) use widgets::{Tagged, take_tags};

use crate::model::{Demo, MeshFormat, SAMPLES, Source};
use crate::picture::{Overlay, View};
use crate::render::Orbit;

const PANEL: Color32 = Color32::from_rgb(27, 31, 38);
const ACCENT: Color32 = Color32::from_rgb(32, 124, 134);

/// What the panels ask of the window or the browser.
#[derive(Debug)]
pub(crate) enum Request {
    Open,
    SaveMesh(MeshFormat),
    SaveScene,
    ShareCommand(String),
}

/// How the state is being looked at.
#[derive(Debug)]
pub(crate) struct Panels {
    pub view: View,
    /// Whether the view shows only a part of the level.
    pub view_is_partial: bool,
    /// `None` asks for the level to be framed.
    pub orbit: Option<Orbit>,
    /// What the panels leave for the picture.
    pub rect: Rect,
    pub overlay: Overlay,
    pub request: Option<Request>,
}

impl Panels {
    pub(crate) fn new(context: &egui::Context) -> Self {
        context.set_theme(egui::Theme::Dark);
        context.all_styles_mut(style);
        // A slow frame between press and release must not lose the click.
        context.options_mut(|options| options.input_options.max_click_duration = 5.0);
        let (view, overlay) = Default::default();
        Self { view, view_is_partial: false, orbit: None, rect: Rect::ZERO, overlay, request: None }
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, demo: &mut Demo) {
        let frame = Frame::NONE.fill(PANEL).inner_margin(Margin::symmetric(12, 8));
        Panel::top("bar")
            .frame(frame)
            .show_inside(ui, |ui| ui.horizontal_wrapped(|ui| self.bar(ui, demo)));
        let side = |panel: Panel| panel.frame(frame).resizable(false).exact_size(284.0);
        side(Panel::left("settings")).show_inside(ui, |ui| {
            settings::bake_button(ui, demo);
            scrolling().show(ui, |ui| settings::show(ui, demo, &mut self.request));
        });
        side(Panel::right("tools")).show_inside(ui, |ui| {
            tools::chooser(ui, demo);
            scrolling().id_salt(demo.tools.current as u8).show(ui, |ui| {
                tools::options(ui, demo);
                results::show(ui, demo);
            });
        });
        self.viewport(ui, demo);
    }

    fn bar(&mut self, ui: &mut Ui, demo: &mut Demo) {
        ui.label(RichText::new("recast-rs").size(18.0).strong());
        ui.add_space(8.0);
        let open = ui
            .button("Open…")
            .on_hover_text("OBJ, glTF, a scene or a navmesh. Or drop it on the window.");
        if open.tagged("Open").clicked() {
            self.request = Some(Request::Open);
        }
        let samples = ui.menu_button("Samples", |ui| {
            for sample in
                SAMPLES.into_iter().filter(|sample| ui.button(sample.0).tagged(sample.0).clicked())
            {
                demo.attempt(|demo| demo.open(&Source::sample(sample)));
            }
        });
        samples.response.tagged("Samples");
        ui.menu_button("Save", |ui| self.save_menu(ui)).response.tagged("Save");
        if ui.button("Frame").on_hover_text("Show the whole level").clicked() {
            self.orbit = None;
        }
        ui.separator();
        for (view, name, help) in View::ALL {
            ui.selectable_value(&mut self.view, view, name).on_hover_text(help).tagged(name);
        }
    }

    fn save_menu(&mut self, ui: &mut Ui) {
        for (label, request) in [
            ("Navmesh for C++ Detour", Request::SaveMesh(MeshFormat::Detour)),
            ("Navmesh as JSON", Request::SaveMesh(MeshFormat::Json)),
            ("Navmesh as postcard", Request::SaveMesh(MeshFormat::Postcard)),
            ("Scene for landmark-cli bake", Request::SaveScene),
        ] {
            if ui.button(label).tagged(label).clicked() {
                self.request = Some(request);
            }
        }
    }
}

/// Not by dragging: in a slow frame, the mouse's way to a button would count as a drag.
fn scrolling() -> ScrollArea {
    let source = ScrollSource { drag: false, ..ScrollSource::ALL };
    ScrollArea::vertical().auto_shrink(false).scroll_source(source)
}

fn style(style: &mut egui::Style) {
    style.animation_time = 0.0;
    style.spacing.item_spacing = egui::vec2(6.0, 4.0);
    style.spacing.button_padding = egui::vec2(7.0, 3.0);
    style.spacing.scroll.floating_allocated_width = 8.0;
    style.spacing.scroll.bar_width = 6.0;
    style.spacing.slider_width = 84.0;
    style.spacing.slider_rail_height = 4.0;
    style.text_styles.insert(egui::TextStyle::Small, egui::FontId::proportional(11.0));
    style.text_styles.insert(egui::TextStyle::Monospace, egui::FontId::monospace(11.0));
    let visuals = &mut style.visuals;
    (visuals.selection.bg_fill, visuals.selection.stroke.color) = (ACCENT, Color32::WHITE);
    (visuals.window_fill, visuals.slider_trailing_fill) = (PANEL, true);
    visuals.error_fg_color = Color32::from_rgb(255, 120, 112);
    visuals.weak_text_color = Some(Color32::from_rgb(140, 149, 162));
    visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(214);
    let idle = &mut visuals.widgets.inactive;
    (idle.bg_fill, idle.weak_bg_fill) =
        (Color32::from_rgb(62, 70, 83), Color32::from_rgb(46, 53, 64));
    idle.fg_stroke.color = Color32::from_gray(222);
}
