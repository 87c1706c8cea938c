//! Each library's features as its front page and the manual show them, used from outside.

#![expect(clippy::needless_borrows_for_generic_args, reason = "points may be passed by reference")]

mod baking;
mod common;
mod crowd;
mod dynamic;
mod meshes;
mod queries;
mod tile_cache;

use landmark::{PolyMesh, PolyMeshDetail, RecastBuilder};
use landmark_common::TriMesh;
use waymark::{NavMesh, NavMeshFlags, NavMeshParams};

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// A floor 20 m square, with a corner at the origin.
fn floor() -> Outcome<TriMesh> {
    Ok(TriMesh::from_obj_str("v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nf 1 2 3 4")?)
}

fn baked_floor() -> Outcome<(PolyMesh, PolyMeshDetail)> {
    let floor = floor()?;
    Ok(RecastBuilder::default().build_mesh(&floor.vertices, &floor.indices)?)
}

fn floor_mesh() -> Outcome<NavMesh> {
    let (polygons, detail) = baked_floor()?;
    let (params, flags) = (NavMeshParams::default(), NavMeshFlags::empty());
    Ok(NavMesh::build_from_recast(params, &polygons, &detail, flags)?)
}

fn is_owned<T: Send + Sync + 'static>(_: &T) {}
