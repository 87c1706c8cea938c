//! The same pairs of points get the same answers by every route.

use recast_test_levels::{Random, mesh_path, town};

use super::*;

/// Spots of the first mesh that have ground for half a metre all round, so that each mesh has them.
fn spots(mesh: &NavMesh, count: usize) -> Vec<Vec3> {
    let triangles: Vec<_> = mesh.polys().flat_map(|poly| poly.detail_triangles()).collect();
    let mut random = Random::new(7);
    let middles = std::iter::repeat_with(|| {
        triangles[random.below(triangles.len())].iter().sum::<Vec3>() / 3.0
    });
    let is_clear = |&spot: &Vec3| {
        [Vec3::X, Vec3::Z, -Vec3::X, -Vec3::Z]
            .iter()
            .all(|&way| ground_at(mesh, spot + 0.9 * way).is_some())
    };
    middles.filter(is_clear).take(count).collect()
}

fn assert_routes_agree(name: &str, level: &TriMesh) {
    let [(_, first), others @ ..] = by_every_route(level, AgentProfile::default());
    for pair in spots(&first, 200).chunks(2) {
        let expected = lengths(&first, pair[0], pair[1]);
        for (route, mesh) in &others {
            // Each corner that a path goes round may be simplified by 1.3 cells either way.
            let is_near = match (lengths(mesh, pair[0], pair[1]), expected) {
                (Some(length), Some(expected)) => {
                    // Among kerbs, ways that differ in plan view can be equally long over the ground.
                    (0..2).any(|kind| {
                        (length[kind] - expected[kind]).abs() <= 1.0 + 0.05 * expected[kind]
                    })
                }
                (length, expected) => length == expected,
            };
            assert!(
                is_near,
                "{name} by {route}, {pair:?}: {:?} for {expected:?}",
                lengths(mesh, pair[0], pair[1])
            );
        }
    }
}

#[test]
fn all_routes_agree_on_our_levels_wherever_they_lie() {
    let village = TriMesh::from_obj(mesh_path("village.obj")).unwrap();
    for (name, mut level) in [("the village", village), ("a town", town(80.0, 2))] {
        assert_routes_agree(name, &level);
        level.transform(|point| point + Vec3::new(-31.37, 12.345, 107.11));
        assert_routes_agree(name, &level);
    }
}

#[test]
#[ignore = "needs RECAST_DATA"]
fn all_routes_agree_on_real_levels() {
    for name in ["dungeon.obj", "nav_test.obj", "undulating.obj", "zdm2.obj", "bridges.glb"] {
        assert_routes_agree(name, &real_level(name));
    }
}
