//! The left panel: the settings of a bake, the button that starts it, and its command line.

use std::ops::RangeInclusive;

use landmark::{AgentProfile, Partition, Precision};
use landmark_common::{ImportOptions, UpAxis};
use three_d::egui::{Button, Frame, Label, ProgressBar, RichText, Ui};

use super::widgets::{button, choice, help, number, section};
use super::{ACCENT, Request, Tagged};
use crate::model::{Demo, Settings};

const SHARE_COMMAND: &str =
    if cfg!(target_family = "wasm") { "Copy" } else { "Print to the terminal" };

pub(super) fn bake_button(ui: &mut Ui, demo: &mut Demo) {
    ui.add(Label::new(RichText::new(&demo.level.name).size(15.0).strong()).truncate());
    let size = [ui.available_width(), 28.0];
    if let Some(fraction) = demo.progress() {
        ui.horizontal(|ui| {
            let bar = ProgressBar::new(fraction).show_percentage().corner_radius(3);
            ui.add(bar.desired_width(size[0] - 70.0).desired_height(size[1]));
            if ui.add_sized([64.0, size[1]], Button::new("Cancel")).tagged("Cancel").clicked() {
                demo.cancel();
            }
        });
        return;
    }
    let bake = if demo.is_out_of_date() {
        Button::new("Bake the changes").fill(ACCENT)
    } else {
        Button::new("Bake")
    };
    let response = ui.add_enabled_ui(demo.level.has_triangles(), |ui| ui.add_sized(size, bake));
    let response = response.inner.on_disabled_hover_text("A navmesh file has no level to bake.");
    if response.tagged("Bake").clicked() {
        demo.attempt(Demo::bake);
    }
}

pub(super) fn show(ui: &mut Ui, demo: &mut Demo, request: &mut Option<Request>) {
    let settings = &mut demo.settings;
    section(ui, "Agent", true, |ui| agent(ui, &mut settings.agent));
    section(ui, "Grid", true, |ui| grid(ui, settings));
    section(ui, "Partition", false, |ui| regions(ui, settings));
    section(ui, "Polygons and heights", false, |ui| polygons(ui, settings));
    if demo.level.import.is_some() {
        section(ui, "Axes and units", false, |ui| import(ui, &mut settings.import));
    }
    if demo.level.has_triangles() {
        section(ui, "Command line", true, |ui| command_line(ui, demo, request));
    }
    ui.separator();
    if button(ui, "Reset the settings", true) {
        let Settings { import, bounds, .. } = demo.settings.clone();
        demo.settings = Settings { import, bounds, ..Settings::default() };
    }
}

/// A name, the value, the range of its slider, and a line of help.
type Setting<'a> = (&'a str, &'a mut f32, RangeInclusive<f32>, &'a str);

fn rows<const N: usize>(ui: &mut Ui, settings: [Setting<'_>; N]) {
    for (name, value, usual, meaning) in settings {
        number(ui, name, value, usual);
        ui.add_space(-3.0);
        help(ui, meaning);
    }
}

fn agent(ui: &mut Ui, agent: &mut AgentProfile) {
    let AgentProfile { radius, height, max_climb, max_slope, .. } = agent;
    let settings = [
        ("Radius", radius, 0.0..=3.0, "How far its centre stays from walls."),
        ("Height", height, 0.2..=5.0, "The headroom that it needs."),
        ("Climb", max_climb, 0.0..=3.0, "The highest step that it takes."),
        ("Slope", max_slope, 0.0..=90.0, "The steepest that it walks, in degrees."),
    ];
    rows(ui, settings);
}

fn grid(ui: &mut Ui, Settings { agent, tile_size, .. }: &mut Settings) {
    let AgentProfile { cell_size, cell_height, precision, .. } = agent;
    choice(ui, precision, [(Precision::Exact, "Exact mesh"), (Precision::Voxel, "Voxel mesh")]);
    help(ui, "True to the triangles, or to the cells.");
    let settings = [
        ("Cell size", cell_size, 0.05..=1.0, "A half or a third of the radius works well."),
        ("Cell height", cell_height, 0.05..=1.0, "A quarter of the climb or less works well."),
        ("Tile size", tile_size, 0.0..=100.0, "Tiles bake and change alone. 0 is one tile."),
    ];
    rows(ui, settings);
}

fn regions(ui: &mut Ui, settings: &mut Settings) {
    let Settings { partition, min_region_area, merge_region_area, .. } = settings;
    let methods = [
        (Partition::Watershed, "Watershed"),
        (Partition::Monotone, "Monotone"),
        (Partition::Layers, "Layers"),
    ];
    choice(ui, partition, methods);
    help(ui, "The nicest polygons, the fastest, or between.");
    let areas = [
        ("Least area", min_region_area, 0.0..=100.0, "Smaller islands are dropped."),
        ("Merge area", merge_region_area, 0.0..=200.0, "Smaller regions join a neighbour."),
    ];
    rows(ui, areas);
}

fn polygons(ui: &mut Ui, settings: &mut Settings) {
    let Settings { max_edge_length, max_edge_error, sample_spacing, max_sample_error, .. } =
        settings;
    let lengths = [
        ("Edge length", max_edge_length, 0.0..=50.0, "The longest edge along a wall. 0 is any."),
        ("Edge error", max_edge_error, 0.0..=1.5, "How far a wall may stray from its cells."),
        ("Sample spacing", sample_spacing, 0.0..=6.0, "Between height samples. 0 is none."),
        ("Height error", max_sample_error, 0.0..=2.0, "How far the surface may stray from one."),
    ];
    rows(ui, lengths);
    number(ui, "Corners", &mut settings.max_corners, 3..=6);
    help(ui, "The most that a polygon has.");
    ui.checkbox(&mut settings.compat, "Match Recast 1.6.0");
    help(ui, "Bit for bit, with its faults.");
}

fn import(ui: &mut Ui, import: &mut ImportOptions) {
    choice(ui, &mut import.up, [(UpAxis::Y, "Y is up"), (UpAxis::Z, "Z is up")]);
    help(ui, "CAD tools and some engines have Z up.");
    rows(ui, [("Scale", &mut import.scale, 0.01..=2.0, "0.01 turns centimetres into metres.")]);
    ui.checkbox(&mut import.flip, "Flip the triangles");
    help(ui, "For floors that are seen only from below.");
}

fn command_line(ui: &mut Ui, demo: &Demo, request: &mut Option<Request>) {
    let command = match demo.command_line() {
        Ok(command) => command,
        Err(error) => {
            return drop(ui.colored_label(ui.visuals().warn_fg_color, format!("{error:#}")));
        }
    };
    Frame::NONE.fill(ui.visuals().extreme_bg_color).corner_radius(3).inner_margin(6).show(
        ui,
        |ui| {
            ui.set_width(ui.available_width());
            ui.monospace(command.replace(" --", "\n  --"));
        },
    );
    help(
        ui,
        match demo.level.is_scene() {
            true => "Save the scene first, to keep your changes.",
            false => "To keep what the tools added, save a scene.",
        },
    );
    if button(ui, SHARE_COMMAND, true) {
        *request = Some(Request::ShareCommand(command));
    }
}
