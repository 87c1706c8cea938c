use recast_test_levels::Random;
use waymark::{DetourError, NavMesh, NavMeshCreateParamsBuilder as Builder, Vec3};

use crate::support::*;

fn ring_area(ring: &[Vec3]) -> f64 {
    let pairs = ring.iter().zip(ring.iter().cycle().skip(1));
    pairs
        .map(|(a, b)| f64::from(a.z) * f64::from(b.x) - f64::from(a.x) * f64::from(b.z))
        .sum::<f64>()
        / 2.0
}

fn assert_tiles_exactly(ring: &[Vec3]) {
    let face: Vec<u32> = (0..ring.len() as u32).collect();
    let mesh = NavMesh::from_tile(Builder::from_polygons(ring, [face]).build().unwrap()).unwrap();
    let summary = mesh.summary();
    assert!(
        summary.islands == 1 && (summary.area - ring_area(ring).abs()).abs() < 1e-2,
        "{ring:?}: {summary:?}"
    );
    for corners in mesh.polys().map(|poly| poly.corners()) {
        let turn = |i: usize| ring_area(&[0, 1, 2].map(|step| corners[(i + step) % corners.len()]));
        assert!(
            ring_area(&corners) > 0.0 && (0..corners.len()).all(|i| turn(i) > -1e-3),
            "{corners:?}"
        );
    }
}

#[test]
fn any_simple_face_becomes_convex_polygons_of_the_same_area() {
    let mut random = Random::new(1);
    for round in 0..300 {
        let (count, inner) = (4 + random.below(40), if round % 3 == 0 { 20.0 } else { 4.0 });
        let turn = std::f32::consts::TAU / count as f32 * if round % 2 == 0 { 1.0 } else { -1.0 };
        let star = (0..count).map(|i| {
            at((i as f32 * turn).cos(), (i as f32 * turn).sin()) * random.range(inner, 20.0)
        });
        assert_tiles_exactly(&star.collect::<Vec<_>>());
    }
    let many_in_line: Vec<_> = (0..=20).map(|x| at(x as f32, 0.0)).chain([at(10.0, 5.0)]).collect();
    assert_tiles_exactly(&many_in_line);
}

#[test]
fn separate_copies_of_a_vertex_are_welded() {
    let soup =
        [at(0.0, 0.0), at(0.0, 8.0), at(8.0, 8.0), at(0.0004, 0.0), at(8.0, 0.0), at(8.0, 7.9996)];
    let mesh = NavMesh::from_tile(
        Builder::from_polygons(soup, [[0, 1, 2], [3, 4, 5]])
            .with_poly_areas(&[1, 2])
            .build()
            .unwrap(),
    )
    .unwrap();
    assert_eq!((mesh.summary().vertices, mesh.summary().islands), (4, 1));
    assert!(mesh.polys().map(|poly| poly.area()).eq([1, 2]));
    assert_near(route(&mesh, at(1.0, 7.0), at(7.0, 1.0)).1.length(), 72f32.sqrt(), 1e-4);
}

#[test]
fn mistakes_are_named_when_it_is_built() {
    let square = [at(0.0, 0.0), at(0.0, 8.0), at(8.0, 8.0), at(8.0, 0.0)];
    let good = || Builder::from_polygons(square, [[0, 1, 2, 3]]);
    assert_names(Builder::from_polygons(square, [[0, 1, 4]]).build(), "faces");
    assert_names(Builder::from_polygons(square, [[0, 2, 1, 3]]).build(), "faces");
    assert_names(Builder::from_polygons(square, [[0, 1, 1]]).build(), "faces");
    assert_names(Builder::from_polygons([Vec3::NAN; 3], [[0, 1, 2]]).build(), "vertices");
    assert_names(good().with_poly_areas(&[0, 0]).build(), "areas");
    assert_names(good().with_poly_areas(&[64]).build(), "areas");
    assert_names(good().with_agent(2.0, -1.0, 0.5).build(), "radius");
}

#[test]
fn a_tile_too_large_for_detour_works_and_says_why_it_cannot_be_exported() {
    let side = 182;
    let vertices = (0..=side).flat_map(|z| (0..=side).map(move |x| at(x as f32, z as f32)));
    let faces = (0..side * side)
        .map(|i| i / side * (side + 1) + i % side)
        .map(|v| [v, v + 1, v + side + 2, v + side + 1]);
    let mesh =
        NavMesh::from_tile(Builder::from_polygons(vertices, faces).build().unwrap()).unwrap();
    assert_eq!(route(&mesh, at(0.5, 181.5), at(181.5, 181.5)).1.length(), 181.0);
    assert!(
        matches!(mesh.to_binary_bytes(), Err(DetourError::Unrepresentable(why)) if why.contains("33124 polygons"))
    );
}

#[test]
fn faces_that_share_part_of_an_edge_are_joined_there() {
    for degrees in [0f32, 30.0, 77.0] {
        // A slope: one long face on the left, and `count` short ones on the right.
        for count in [2, 3, 600] {
            let (sin, cos) = degrees.to_radians().sin_cos();
            let place = |x: f32, z: f32| Vec3::new(x * cos - z * sin, 0.1 * z, x * sin + z * cos);
            let quad = |[x0, x1]: [f32; 2], [z0, z1]: [f32; 2]| {
                [place(x0, z0), place(x0, z1), place(x1, z1), place(x1, z0)]
            };
            let row = |at: u32| 60.0 * at as f32 / count as f32;
            let short = (0..count).map(|at| quad([10.0, 20.0], [row(at), row(at + 1)]));
            let corners = short.chain([quad([0.0, 10.0], [0.0, 60.0])]).flatten();
            let faces = (0..=count).map(|face| [0, 1, 2, 3].map(|corner| 4 * face + corner));
            let tile =
                waymark::NavMeshCreateParamsBuilder::from_polygons(corners, faces).build().unwrap();
            let mesh = NavMesh::from_tile(tile).unwrap();
            let (path, _) = route(&mesh, place(1.0, 31.05), place(19.0, 31.05));
            assert!(!path.is_partial() && mesh.summary().islands == 1, "{count} at {degrees}");
            assert_near(mesh.summary().area as f32, 1200.0, 7.0);
        }
    }
}
