//! The path tester's options and answers.

use landmark_common::Color;
use three_d::egui::{Grid, Ui};
use waymark::PolyFlags;

use super::results::milliseconds;
use super::widgets::{button, choice, color, fact, help, number, section};
use crate::model::Markup;
use crate::picture::method_color;
use crate::tools::{Method, PathTool, Probe};

/// True if the answers need to be found again.
pub(super) fn show(ui: &mut Ui, tool: &mut PathTool, markup: &mut Markup) -> bool {
    let probes =
        [(Probe::Paths, "Paths"), (Probe::Raycast, "Raycast"), (Probe::Wall, "Nearest wall")];
    let before = tool.excluded;
    let has_changed = choice(ui, &mut tool.probe, probes);
    answers(ui, tool);
    if button(ui, "Clear the points", tool.start.is_some()) {
        tool.clear();
    }
    section(ui, "Costs and flags", false, |ui| {
        help(ui, "Plain ground costs 1. Mark others with volumes.");
        for kind in &mut markup.kinds {
            number(ui, &kind.name, &mut kind.cost, 0.1..=20.0);
        }
        ui.horizontal(|ui| {
            for (flag, name) in
                [(PolyFlags::SWIM, "Swim"), (PolyFlags::DOOR, "Doors"), (PolyFlags::JUMP, "Links")]
            {
                let mut is_allowed = !tool.excluded.contains(flag);
                ui.checkbox(&mut is_allowed, name);
                tool.excluded.set(flag, !is_allowed);
            }
        });
    });
    has_changed || tool.excluded != before
}

fn answers(ui: &mut Ui, tool: &PathTool) {
    if let Some((start, hit)) = &tool.ray {
        let ending = if hit.hit_wall() { "hits a wall" } else { "ends on another floor" };
        fact(ui, "The ray", if hit.reached_goal() { "reaches the goal" } else { ending });
        fact(ui, "After", format!("{:.2}", start.distance(hit.position())));
    } else if let Some((_, hit)) = &tool.wall {
        fact(ui, "Distance", format!("{:.2}", hit.distance));
    } else if tool.routes.is_empty() {
        help(
            ui,
            if tool.goal.is_some() { "A point is off the mesh." } else { "Click on the level." },
        );
    } else {
        Grid::new("routes").num_columns(3).min_col_width(76.0).show(ui, |ui| {
            ["Method", "Length", "Search"].into_iter().for_each(|title| help(ui, title));
            for route in &tool.routes {
                ui.end_row();
                let name = match route.method {
                    Method::Shortest => "Shortest",
                    Method::Detour => "Detour",
                    Method::Fast => "Fast",
                };
                ui.colored_label(color(method_color(route.method).mix(Color::WHITE, 0.25)), name);
                ui.label(format!("{:.2}", route.length));
                ui.label(milliseconds(route.time));
            }
        });
        if tool.routes[0].is_partial {
            ui.colored_label(ui.visuals().warn_fg_color, "The goal cannot be reached.");
        }
    }
}
