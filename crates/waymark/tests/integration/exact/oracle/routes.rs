//! What a mesh has lost of the routes and the ground of the voxel mesh.
//!
//! Seeded points of the voxel mesh are grouped by their island in each mesh, which compares every
//! pair of them. The voxel mesh also passes where there is no room, so a flood of the source
//! triangles decides whether a loss is a fault.

use std::collections::BTreeMap;

use glam::DVec3;

use super::findings::Findings;
use super::level::Level;
use super::room::{FLOOD_STEP, Visit};
use super::surface::Surface;

/// How far sideways a point of the voxel mesh looks for the other mesh, or half the radius if more.
const SNAP: f64 = 0.3;
/// Islands under 64 cells are dropped, and the two meshes do not measure them alike.
const SMALL_ISLAND_CELLS: f64 = 96.0;

pub(crate) struct Routes {
    /// Islands that the voxel mesh joins, with room for the agent between them.
    pub lost: Findings,
    /// Islands that the voxel mesh joins, where the flood found no room. These are no faults.
    pub tight: Findings,
    pub missing_ground: Findings,
}

pub(super) fn measure(level: &Level, mesh: &Surface, voxel: &Surface, count: usize) -> Routes {
    let mut routes = Routes {
        lost: Findings::new("route lost", count),
        tight: Findings::new("route shut for lack of room", count),
        missing_ground: Findings::new("ground missing", count),
    };
    let mut islands: BTreeMap<usize, BTreeMap<usize, Vec<DVec3>>> = BTreeMap::new();
    for (point, in_voxel) in voxel.inner_points(count) {
        let Some(ground) = level.ground(point) else { continue };
        let foot = point.with_y(ground.height);
        if let Some(polygon) = mesh.locate(foot, SNAP.max(level.radius / 2.0), level.height / 2.0) {
            let parts = islands.entry(in_voxel.island).or_default();
            parts.entry(polygon.island).or_default().push(foot);
        } else if level.has_room(foot) && !is_small_island(level, mesh, foot) {
            routes.missing_ground.add(foot, 0.0, "the agent has room here".into());
        }
    }
    for parts in islands.values() {
        let (largest, goals) = parts.iter().max_by_key(|(_, points)| points.len()).unwrap();
        for (&island, points) in parts.iter().filter(|&(island, _)| island != largest) {
            let on_it = |&&foot: &&DVec3| island_at(level, mesh, foot) == Some(island);
            let start = *points.iter().find(on_it).unwrap_or(&points[0]);
            let crossing = level.flood(start, |foot| match island_at(level, mesh, foot) {
                Some(own) if own == island && level.nearest_wall(foot, FLOOD_STEP).is_none() => {
                    Visit::Cross
                }
                Some(other) if other != island && parts.contains_key(&other) => Visit::Stop,
                _ => Visit::CrossIfRoomy,
            });
            let (size, pair) = (points.len() as f64, format!("{start:.2} to {:.2}", goals[0]));
            match crossing {
                Some(place) => routes.lost.add(place, size, format!("on the way from {pair}")),
                None => routes.tight.add(start, size, format!("from {pair}")),
            }
        }
    }
    routes
}

fn island_at(level: &Level, mesh: &Surface, foot: DVec3) -> Option<usize> {
    mesh.locate(foot, 1e-6, level.height / 2.0).map(|polygon| polygon.island)
}

/// Whether the room round a point is small and reaches no part of the mesh.
fn is_small_island(level: &Level, mesh: &Surface, from: DVec3) -> bool {
    let mut area_left = SMALL_ISLAND_CELLS * level.cell_size.powi(2);
    let visit = |foot| {
        area_left -= FLOOD_STEP * FLOOD_STEP;
        let is_more = area_left < 0.0 || island_at(level, mesh, foot).is_some();
        if is_more { Visit::Stop } else { Visit::CrossIfRoomy }
    };
    level.flood(from, visit).is_none()
}
