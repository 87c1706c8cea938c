//! `waymark` against Detour 1.6.0, on the same meshes and the same seeded calls.
//!
//! Answers are compared bit for bit. Where they may differ, the test says by which rule, and checks
//! that rule instead.

mod corridors;
mod files;
mod local;
mod paths;
mod points;
mod shortest;

use std::sync::LazyLock;

use landmark_common::TriMesh;
use recast_rs_benches::detour::Twins;
use recast_rs_benches::levels::{self, DEMO_LEVELS};
use recast_test_levels::{Random, town};
use waymark::{NavMesh, PolyFlags, PolyRef, QueryFilter, Vec3};

const EXTENTS: Vec3 = Vec3::new(2.0, 4.0, 2.0);

fn levels() -> Vec<(&'static str, TriMesh)> {
    let mut all: Vec<_> = DEMO_LEVELS.map(|name| (name, levels::demo(name))).into();
    all.extend([("village", levels::own("village")), ("town", town(160.0, 1))]);
    all
}

/// Each level as C++ baked and saved it, in one tile and in tiles.
static FILES: LazyLock<Vec<(String, Vec<u8>)>> = LazyLock::new(|| {
    let mut all = levels();
    if levels::data_dir().is_some() {
        all.extend(["house", "bridge", "zdm2"].map(|name| (name, levels::external(name))));
    }
    let bake = |(name, level): &(&str, TriMesh), size| {
        (format!("{name}, tiles of {size}"), Twins::baked_by_cpp(level, size).cpp.save())
    };
    all.iter().flat_map(|level| [bake(level, 0), bake(level, 32)]).collect()
});

/// Runs `check` on every mesh as baked, and again with some polygons disabled and some costly.
fn on_every_mesh(mut check: impl FnMut(&str, &Twins, &QueryFilter)) {
    for (name, file) in &*FILES {
        let cpp = recast_rs_benches::detour::CppMesh::load(file);
        let mut twins = Twins { cpp, ours: NavMesh::from_binary_bytes(file).unwrap() };
        check(name, &twins, &QueryFilter::default());
        let mut random = Random::new(7);
        for poly in twins.ours.polys().map(|poly| poly.reference()).collect::<Vec<_>>() {
            let flags = if random.chance(0.05) {
                PolyFlags::WALK | PolyFlags::DISABLED
            } else {
                PolyFlags::WALK
            };
            let area = random.below(3) as u8;
            twins.ours.set_poly_flags(poly, flags).unwrap();
            twins.ours.set_poly_area(poly, area).unwrap();
            twins.cpp.set_flags_and_area(poly, flags.bits(), area);
        }
        let filter =
            QueryFilter::default().with_area_cost(1, 2.5).unwrap().with_area_cost(2, 10.0).unwrap();
        check(&format!("{name}, with areas"), &twins, &filter);
    }
}

fn offset(random: &mut Random, reach: f32) -> Vec3 {
    Vec3::new(random.range(-reach, reach), 0.0, random.range(-reach, reach))
}

fn flat(point: Vec3) -> Vec3 {
    point.with_y(0.0)
}

/// Whether an edge of the polygon is open for only part of its length. Detour's moves and wall
/// distances treat such an edge as all open or all closed.
fn has_half_open_edge(mesh: &NavMesh, poly: PolyRef, filter: &QueryFilter) -> bool {
    let corners = mesh.poly(poly).unwrap().corners();
    let segments = waymark::NavMeshQuery::new(mesh).get_poly_wall_segments(poly, filter).unwrap();
    segments
        .iter()
        .any(|s| s.neighbor.is_none() && !(corners.contains(&s.start) && corners.contains(&s.end)))
}
