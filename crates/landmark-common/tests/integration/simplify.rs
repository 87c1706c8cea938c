use std::collections::BTreeMap;

use landmark_common::{TriMesh, Vec3};
use proptest::prelude::*;
use recast_test_levels::{Random, Scene};

use crate::{assert_refused, seeded};

fn hills(x: f32, z: f32) -> f32 {
    (x * 0.4).sin() * (z * 0.3).cos()
}

#[test]
fn a_flat_grid_becomes_two_triangles_even_far_from_the_origin() {
    for start in [0.0, 100_000.0] {
        let grid = Scene::new().terrain([start; 2], [start + 20.0; 2], 1.0, |_, _| 3.0).build();
        let simple = grid.simplify(0, 1e-3).unwrap();
        assert_eq!((simple.tri_count, simple.vert_count, simple.surface_area()), (2, 4, 400.0));
        assert_eq!(simple.calculate_bounds(), grid.calculate_bounds());
    }
}

#[test]
fn unwelded_tiles_are_joined_and_their_hole_stays_open() {
    let cells = (0..81_u8).filter(|&i| i != 40).map(|i| (f32::from(i % 9), f32::from(i / 9)));
    let tiles = cells.fold(Scene::new(), |s, (x, z)| s.floor([x, z], [x + 1.0, z + 1.0], 0.0));
    let simple = tiles.build().simplify(0, 1e-3).unwrap();
    assert_eq!((simple.tri_count, simple.surface_area()), (8, 80.0));
    assert_eq!(simple.raycast([4.5, 1.0, 4.5], [4.5, -1.0, 4.5]), None);
}

#[test]
fn the_ground_stays_within_the_error_of_where_it_was() {
    let ground = Scene::new().terrain([0.0; 2], [20.0; 2], 0.5, hills).build();
    let simple = ground.simplify(0, 0.1).unwrap();
    assert!(simple.tri_count < ground.tri_count / 2, "{}", simple.tri_count);
    for p in ground.positions().filter(|p| p.x % 20.0 != 0.0 && p.z % 20.0 != 0.0) {
        assert!(simple.raycast(p + Vec3::Y * 0.1, p - Vec3::Y * 0.1).is_some(), "{p}");
    }
}

#[test]
fn it_stops_at_the_target() {
    let ground = Scene::new().terrain([0.0; 2], [20.0; 2], 0.5, hills).build();
    assert!((199..=200).contains(&ground.simplify(200, f32::INFINITY).unwrap().tri_count));
}

#[test]
fn a_box_keeps_its_corners_and_never_vanishes() {
    let cuboid = Scene::new().cuboid([0.0; 3], [2.0; 3]).build();
    assert_eq!(cuboid.simplify(0, 0.5).unwrap().tri_count, 12);
    assert!(cuboid.simplify(0, f32::INFINITY).unwrap().tri_count >= 4);
}

#[test]
fn bad_input_is_refused() {
    let mut mesh = Scene::new().floor([0.0; 2], [1.0; 2], 0.0).build();
    assert_refused(mesh.simplify(0, f32::NAN), &["max_error"]);
    assert_refused(mesh.simplify(0, -1.0), &["max_error"]);
    mesh.indices[0] = 9;
    assert_refused(mesh.simplify(0, 1.0), &["only 4"]);
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn rough_ground_stays_one_sheet(seed: u64, target in 1_usize..100) {
        let mut random = Random::new(seed);
        let ground = Scene::new().terrain([0.0; 2], [8.0; 2], 1.0, |_, _| random.range(0.0, 0.6));
        let simple = ground.build().simplify(target, f32::INFINITY).unwrap();
        let mut edges = BTreeMap::new();
        for &[a, b, c] in simple.indices.as_chunks().0 {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                edges.entry((from.min(to), from.max(to))).or_insert(vec![]).push(from);
            }
        }
        prop_assert!(edges.values().all(|uses| uses.len() == 1 || uses.len() == 2 && uses[0] != uses[1]));
        // Euler's formula for a disc.
        prop_assert_eq!(simple.vert_count + simple.tri_count, edges.len() + 1);
    }

    #[test]
    fn any_soup_gives_no_more_triangles_and_no_new_vertices(
        indices in prop::collection::vec([0_u32..12, 0..12, 0..12], 0..40),
        vertices in prop::collection::vec((0_u8..3).prop_map(f32::from), 36),
    ) {
        let soup = TriMesh::new(vertices, indices.concat()).unwrap();
        let simple = soup.simplify(0, f32::INFINITY).unwrap();
        prop_assert!(simple.triangles().count() == simple.tri_count && simple.tri_count <= soup.tri_count);
        prop_assert!(simple.positions().all(|p| soup.positions().any(|q| p == q)));
    }
}
