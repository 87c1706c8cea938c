//! The options and results of the tools that change the mesh or look at it.

use landmark_common::{Color, Vec3};
use three_d::egui::{RichText, Ui};

use super::results::milliseconds;
use super::widgets::{button, choice, color, fact, help, number};
use crate::model::{Markup, World};
use crate::picture::area_color;
use crate::tools::{LinkTool, ObstacleTool, Shape, VolumeTool};

pub(super) fn obstacles(ui: &mut Ui, tool: &mut ObstacleTool, markup: &mut Markup, world: &World) {
    choice(
        ui,
        &mut tool.shape,
        [(Shape::Cylinder, "Cylinder"), (Shape::Box, "Box"), (Shape::TurnedBox, "Turned box")],
    );
    number(ui, "Width", &mut tool.size.x, 0.2..=12.0);
    number(ui, "Height", &mut tool.size.y, 0.2..=8.0);
    if tool.shape != Shape::Cylinder {
        number(ui, "Depth", &mut tool.size.z, 0.2..=12.0);
    }
    if tool.shape == Shape::TurnedBox {
        number(ui, "Turn", &mut tool.turn, 0.0..=180.0);
    }
    fact(ui, "Obstacles", markup.obstacles.len());
    if let (tiles @ [_, ..], time) = (&world.rebuilt.0[..], world.rebuilt.1) {
        fact(ui, "Tiles rebuilt", format!("{} in {}", tiles.len(), milliseconds(time)));
    }
    help(ui, "With obstacles, the mesh comes from a tile cache, so it is always in tiles.");
    if button(ui, "Remove all", !markup.obstacles.is_empty()) {
        markup.obstacles.clear();
    }
}

/// True if the volume is to be finished.
pub(super) fn volumes(ui: &mut Ui, tool: &mut VolumeTool, markup: &mut Markup) -> bool {
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.spacing_mut().button_padding.x = 6.0;
        for kind in &markup.kinds {
            let name =
                RichText::new(&kind.name).color(color(area_color(kind.id).mix(Color::WHITE, 0.7)));
            ui.selectable_value(&mut tool.area, kind.id, name);
        }
        ui.selectable_value(&mut tool.area, landmark::NULL_AREA, "Blocked");
    });
    number(ui, "Reach above", &mut tool.above, 0.0..=10.0);
    number(ui, "Reach below", &mut tool.below, 0.0..=10.0);
    fact(ui, "Volumes", markup.volumes.len());
    let buttons = ui.horizontal(|ui| {
        let finishes = button(ui, "Finish the volume", tool.corners.len() >= 3);
        if button(ui, "Remove all", !markup.volumes.is_empty()) {
            markup.volumes.clear();
        }
        finishes
    });
    buttons.inner
}

pub(super) fn links(ui: &mut Ui, tool: &mut LinkTool, markup: &mut Markup, world: &World) {
    choice(ui, &mut tool.is_one_way, [(false, "Both ways"), (true, "One way")]);
    fact(ui, "Links", world.summary.off_mesh_connections);
    if let loose @ 1.. = world.summary.unattached_connections {
        ui.colored_label(ui.visuals().warn_fg_color, format!("{loose} with an end off the mesh"));
    }
    if button(ui, "Remove all", !markup.links.is_empty()) {
        markup.links.clear();
    }
}

pub(super) fn prune(ui: &mut Ui, markup: &mut Markup, world: &World) {
    help(
        ui,
        "Removes roofs and sealed rooms: all that cannot be reached from the ground you click.",
    );
    fact(ui, "Polygons removed", world.unpruned.poly_count() - world.mesh.poly_count());
    if button(ui, "Restore all", !markup.prune_seeds.is_empty()) {
        markup.prune_seeds.clear();
    }
}

pub(super) fn tile_edit(ui: &mut Ui, markup: &mut Markup, world: &World) {
    help(ui, "As a game streams tiles in and out. Paths and agents follow at once.");
    fact(ui, "Tiles removed", markup.removed_tiles.len());
    ui.horizontal(|ui| {
        if button(ui, "Remove all", world.mesh.tile_count() > 0) {
            markup.removed_tiles.extend(&world.tiles);
        }
        if button(ui, "Restore all", !markup.removed_tiles.is_empty()) {
            markup.removed_tiles.clear();
        }
    });
}

pub(super) fn tile_highlight(ui: &mut Ui, point: Option<Vec3>, world: &World) {
    let Some((point, Ok([x, z]))) = point.map(|point| (point, world.tile_at(point))) else {
        return help(ui, "Click on the level.");
    };
    let layers = || world.mesh.tiles_at(x, z).map(|tile| tile.data());
    fact(ui, "Point", format!("{:.2}, {:.2}, {:.2}", point.x, point.y, point.z));
    fact(ui, "Tile", format!("{x}, {z}"));
    fact(ui, "Layers", layers().count());
    fact(ui, "Polygons", layers().map(|layer| layer.poly_count()).sum::<usize>());
    fact(ui, "Vertices", layers().map(|layer| layer.vertices().len()).sum::<usize>());
    fact(ui, "Detail triangles", layers().map(|layer| layer.detail_tri_count()).sum::<usize>());
}
