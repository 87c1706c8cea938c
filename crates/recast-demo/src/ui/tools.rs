//! The top of the right panel: the choice of tool, and what its clicks do.

use three_d::egui::{Button, Ui};

use super::widgets::help;
use super::{Tagged, crowd_options, path_options, tool_options};
use crate::model::Demo;
use crate::tools::Tool;

const TOOLS: [(Tool, &str, &str); 8] = [
    (Tool::Path, "Path", "Click a start, then a goal. Right-click moves the start."),
    (Tool::Crowd, "Crowd", "Click to place agents. Right-click sends them there."),
    (Tool::Obstacles, "Obstacles", "Click to place one. Right-click removes it."),
    (Tool::Volumes, "Volumes", "Click corners, then the first again. Right-click removes."),
    (Tool::Links, "Links", "Click the two ends of a link. Right-click an end to remove it."),
    (Tool::Prune, "Prune", "Click the ground to keep. Right-click takes it back."),
    (Tool::TileEdit, "Tile edit", "Click to remove a tile, and again to put it back."),
    (Tool::TileHighlight, "Tile highlight", "Click a tile to see what it holds."),
];

pub(super) fn instructions(tool: Tool) -> &'static str {
    TOOLS.iter().find(|entry| entry.0 == tool).map_or("", |entry| entry.2)
}

pub(super) fn chooser(ui: &mut Ui, demo: &mut Demo) {
    let width = (ui.available_width() - ui.spacing().item_spacing.x) / 2.0;
    for pair in TOOLS.chunks(2) {
        ui.horizontal(|ui| {
            for &(tool, name, _) in pair {
                let button = Button::new(name).selected(demo.tools.current == tool);
                if ui.add_sized([width, 24.0], button).tagged(name).clicked() {
                    demo.tools.current = tool;
                }
            }
        });
    }
    ui.separator();
}

/// The panel edits a copy of the markup, so that a change goes through the same door as a click.
pub(super) fn options(ui: &mut Ui, demo: &mut Demo) {
    let Some(world) = &demo.world else { return help(ui, "The tools wait for a mesh.") };
    let (tools, mut edited) = (&mut demo.tools, demo.markup.clone());
    let (mut has_changed, mut finishes_volume) = (false, false);
    match tools.current {
        Tool::Path => has_changed = path_options::show(ui, &mut tools.path, &mut edited),
        Tool::Crowd => has_changed = crowd_options::show(ui, &mut tools.crowd),
        Tool::Obstacles => tool_options::obstacles(ui, &mut tools.obstacle, &mut edited, world),
        Tool::Volumes => {
            finishes_volume = tool_options::volumes(ui, &mut tools.volume, &mut edited);
        }
        Tool::Links => tool_options::links(ui, &mut tools.link, &mut edited, world),
        Tool::Prune => tool_options::prune(ui, &mut edited, world),
        Tool::TileEdit => tool_options::tile_edit(ui, &mut edited, world),
        Tool::TileHighlight => tool_options::tile_highlight(ui, tools.highlight, world),
    }
    if has_changed || finishes_volume || edited != demo.markup {
        demo.attempt(|demo| {
            demo.edit(|tools, markup, _| {
                *markup = edited;
                if finishes_volume { tools.volume.finish(markup) } else { Ok(()) }
            })
        });
    }
}
