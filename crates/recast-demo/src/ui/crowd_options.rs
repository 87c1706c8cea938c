//! The crowd's options and counts.

use three_d::egui::Ui;
use waymark_crowd::{AvoidanceMethod, FormationShape, UpdateFlags};

use super::widgets::{button, choice, fact, help, number, section};
use crate::tools::CrowdTool;

const STEERING: [(UpdateFlags, &str); 5] = [
    (UpdateFlags::ANTICIPATE_TURNS, "Turn before corners"),
    (UpdateFlags::OBSTACLE_AVOIDANCE, "Dodge each other"),
    (UpdateFlags::SEPARATION, "Keep apart"),
    (UpdateFlags::OPTIMIZE_VIS, "Take shortcuts in sight"),
    (UpdateFlags::OPTIMIZE_TOPO, "Replan when pushed aside"),
];

/// True if the agents need to be told.
pub(super) fn show(ui: &mut Ui, tool: &mut CrowdTool) -> bool {
    use FormationShape::{Circle, Column, Line, Wedge};
    let before = (tool.params, tool.avoidance, tool.formation.clone());
    fact(ui, "Agents", tool.agents().count());
    fact(ui, "Arrived", tool.arrived());
    ui.horizontal(|ui| {
        tool.is_paused ^= button(ui, if tool.is_paused { "Run" } else { "Pause" }, true);
        if button(ui, "Remove all", tool.crowd.is_some()) {
            tool.clear();
        }
    });
    number(ui, "Group size", &mut tool.group_size, 1..=100);
    tool.group_size = tool.group_size.clamp(1, 1000);
    number(ui, "Radius", &mut tool.params.radius, 0.1..=2.0);
    number(ui, "Speed", &mut tool.params.max_speed, 0.5..=12.0);
    number(ui, "Acceleration", &mut tool.params.max_acceleration, 1.0..=30.0);
    help(ui, "Formation");
    let shapes = [(Line, "Line"), (Column, "File"), (Wedge, "Wedge"), (Circle, "Ring")];
    choice(
        ui,
        &mut tool.formation,
        [(None, "None")].into_iter().chain(shapes.map(|(s, name)| (Some(s), name))),
    );
    section(ui, "Steering", false, |ui| {
        choice(
            ui,
            &mut tool.avoidance,
            [(AvoidanceMethod::Sampling, "Sampling"), (AvoidanceMethod::Orca, "ORCA")],
        );
        for (flag, name) in STEERING {
            let mut is_on = tool.params.update_flags.contains(flag);
            ui.checkbox(&mut is_on, name);
            tool.params.update_flags.set(flag, is_on);
        }
        number(ui, "Wish for room", &mut tool.params.separation_weight, 0.0..=10.0);
    });
    before != (tool.params, tool.avoidance, tool.formation.clone())
}
