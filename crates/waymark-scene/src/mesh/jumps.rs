//! Tells a profile's link generator what is solid: the level, the game's geometry, and what is cut out.

use waymark::LinkGenerator;

use super::ProfileMesh;
use crate::artifact::BakedArea;
use crate::{Artifact, Geometry, Item, ItemId, ItemKind, Obstacle, Vec3};

/// Whose triangles.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum SolidName {
    GeometryOf(String),
    MarkupOf(String),
    Item(ItemId),
    StandIn(ItemId),
}

/// Only a profile that jumps, drops or climbs has one.
pub(super) type Generator = Option<LinkGenerator<SolidName>>;

impl ProfileMesh {
    /// `old` is what the bounds had before.
    pub(super) fn show_solids_of_bounds(&mut self, name: &str, old: Option<&Artifact>) {
        let Some(generator) = &mut self.generator else { return };
        let new = self.bounds.get(name).map(|held| &held.artifact);
        let is_same = |(old, new): (&Artifact, &Artifact)| {
            old.solids() == new.solids() && old.bounds().extent == new.bounds().extent
        };
        if !old.zip(new).is_some_and(is_same) {
            let triangles = new.into_iter().flat_map(Artifact::solid_triangles);
            generator.set_solid(SolidName::GeometryOf(name.into()), triangles);
        }
        let markup = new.map(Artifact::markup);
        let stands =
            |one: &&Obstacle| ItemId::of_level(one).is_none_or(|id| !self.broken.contains(&id));
        let obstacles =
            markup.iter().flat_map(|markup| &markup.obstacles).filter(stands).flat_map(shell);
        let areas = markup.iter().flat_map(|markup| &markup.areas);
        let areas = areas.flat_map(|area: &BakedArea| {
            barrier(&area.volume, area.is_blocked(), area.gate.is_some())
        });
        generator.set_solid(SolidName::MarkupOf(name.into()), obstacles.chain(areas));
    }

    pub(super) fn show_solids_of_item(&mut self, name: SolidName, item: Option<&Item>) {
        let Some(generator) = &mut self.generator else { return };
        let triangles = match item.map(|item| &item.kind) {
            Some(ItemKind::Geometry(geometry)) => Geometry::triangles(geometry).collect(),
            Some(ItemKind::Obstacle(obstacle)) => shell(obstacle),
            Some(ItemKind::Area(area)) => barrier(&area.volume(), area.blocked, area.key.is_some()),
            _ => Vec::new(),
        };
        generator.set_solid(name, triangles);
    }
}

/// No link passes through a blocked area, and none leads into a gate or out of one.
fn barrier(volume: &Obstacle, is_blocked: bool, is_gate: bool) -> Vec<[Vec3; 3]> {
    if is_blocked || is_gate { shell(volume) } else { Vec::new() }
}

fn shell(obstacle: &Obstacle) -> Vec<[Vec3; 3]> {
    let corners = obstacle.corners();
    let (bottom, top) = corners.split_at(corners.len() / 2);
    let fans = [bottom, top]
        .into_iter()
        .flat_map(|face| face.windows(2).skip(1).map(move |edge| [face[0], edge[0], edge[1]]));
    sides(&corners).chain(fans).collect()
}

/// `corners` are those of the underside and then those of the top.
fn sides(corners: &[Vec3]) -> impl Iterator<Item = [Vec3; 3]> {
    let (bottom, top) = corners.split_at(corners.len() / 2);
    (0..bottom.len()).flat_map(move |this| {
        let next = (this + 1) % bottom.len();
        [[bottom[this], bottom[next], top[next]], [bottom[this], top[next], top[this]]]
    })
}
