//! Polygons are convex and have an area, and detail triangles tile them, on any ground.

use landmark::{BakedTile, Neighbor, Partition, PolyMesh, RecastConfig, SubMesh, Vec3};
use landmark_common::TriMesh;
use recast_test_levels::{Random, Scene, town};

use crate::geometry::{area, area2, bake, corners, seeds, voxel};

fn polygon_fault(mesh: &PolyMesh, index: usize) -> Option<&'static str> {
    let polygon = mesh.polygon(index).unwrap();
    let (corners, count) = (corners(mesh, polygon), polygon.vertices().len());
    if (0..count)
        .any(|i| area2(corners[i], corners[(i + 1) % count], corners[(i + 2) % count]) <= 0.0)
    {
        return Some("a corner is not convex");
    }
    let links_back = |other: u16| {
        mesh.polygon(other.into())
            .unwrap()
            .neighbors()
            .any(|back| back == Neighbor::Polygon(index as u16))
    };
    let one_way = polygon
        .neighbors()
        .any(|neighbor| matches!(neighbor, Neighbor::Polygon(other) if !links_back(other)));
    one_way.then_some("a neighbour does not link back")
}

fn detail_fault(
    corners: &[Vec3],
    SubMesh { vertices, triangles, .. }: SubMesh,
) -> Option<&'static str> {
    let areas = triangles
        .iter()
        .map(|triangle| [0, 1, 2].map(|i| vertices[usize::from(triangle[i])]))
        .map(|[a, b, c]| area2(a, b, c) / 2.0);
    if triangles.is_empty() || areas.clone().any(|area| area <= 0.0) {
        return Some("a detail triangle is empty or upside down");
    }
    // Samples on the edges are off their line by up to a rounding step.
    let rounding = f64::from(corners[0].abs().max_element().max(100.0) * f32::EPSILON);
    let perimeter: f32 =
        corners.iter().zip(corners.iter().cycle().skip(1)).map(|(a, b)| a.distance(*b)).sum();
    if (areas.sum::<f64>() - area(corners)).abs() > 2.0 * rounding * f64::from(perimeter) {
        return Some("the detail triangles do not have the polygon's area");
    }
    let edges: Vec<_> = triangles
        .iter()
        .flat_map(|t| (0..3).map(|i| (t[i], t[(i + 1) % 3], t[3] >> (2 * i) & 3 == 1)))
        .collect();
    let has_twin = |from, to| edges.iter().any(|&(a, b, _)| (a, b) == (to, from));
    edges
        .iter()
        .any(|&(from, to, on_outline)| on_outline == has_twin(from, to))
        .then_some("an outline flag is wrong")
}

fn faults(tiles: &[BakedTile]) -> Vec<String> {
    assert!(!tiles.is_empty());
    let of_tile = |tile: &BakedTile| -> Vec<String> {
        let (mesh, detail) = tile.voxel_meshes().unwrap();
        let fault = |(index, polygon)| {
            let corners = corners(mesh, polygon);
            let fault = polygon_fault(mesh, index)
                .or_else(|| detail_fault(&corners, detail.sub_mesh(index).unwrap()))?;
            Some(format!(
                "{fault}: {:?}",
                polygon
                    .vertices()
                    .iter()
                    .map(|&v| mesh.vertices()[usize::from(v)])
                    .collect::<Vec<_>>()
            ))
        };
        mesh.polygons().enumerate().filter_map(fault).collect()
    };
    tiles.iter().flat_map(of_tile).collect()
}

fn slivers_on_bumps(random: &mut Random) -> TriMesh {
    let roughness = random.range(0.0, 0.7);
    let mut scene =
        Scene::new().terrain([0.0; 2], [30.0; 2], 1.5, |_, _| random.range(0.0, roughness));
    for _ in 0..random.below(80) {
        let start =
            Vec3::new(random.range(0.0, 30.0), random.range(0.0, 3.0), random.range(0.0, 30.0));
        let mut near = |reach: f32| {
            (start + Vec3::from([reach, reach / 3.0, reach].map(|r| random.range(-r, r))))
                .to_array()
        };
        scene = scene.face(&[start.into(), near(8.0), near(0.6)]);
    }
    scene.build()
}

fn random_config(random: &mut Random) -> RecastConfig {
    RecastConfig {
        walkable_radius: random.below(3) as i32,
        partition: [Partition::Watershed, Partition::Monotone, Partition::Layers][random.below(3)],
        tile_size: [0, 32][random.below(2)],
        max_simplification_error: [1.3, 1.3, 0.7, 2.5][random.below(4)],
        detail_sample_dist: [6.0, 6.0, 2.0, 0.0][random.below(4)],
        ..voxel()
    }
}

fn assert_slivers_are_sound(offset: f32) {
    let mut found = Vec::new();
    // The last seed gives two triangles that lie on each other.
    for seed in seeds(120).chain([2363]) {
        let mut random = Random::new(seed);
        let mut level = slivers_on_bumps(&mut random);
        level.transform(|point| point + Vec3::new(offset, 0.0, -offset));
        found.extend(
            faults(&bake(&level, random_config(&mut random)))
                .into_iter()
                .map(|fault| format!("seed {seed}: {fault}")),
        );
    }
    assert!(
        found.is_empty(),
        "{} faults:\n{}",
        found.len(),
        found[..found.len().min(12)].join("\n")
    );
}

#[test]
fn slivers_on_bumpy_ground_give_sound_meshes() {
    assert_slivers_are_sound(0.0);
}

#[test]
fn meshes_are_sound_100_km_from_the_origin() {
    assert_slivers_are_sound(100_000.0);
    let mut level = town(120.0, 5);
    level.transform(|point| point + Vec3::new(100_000.0, 0.0, 100_000.0));
    assert_eq!(faults(&bake(&level, voxel())), [""; 0]);
    assert!(!faults(&bake(&level, voxel().with_compat(true))).is_empty());
}

#[test]
fn no_sampling_gives_only_corners_in_both_modes() {
    let hill = Scene::new()
        .terrain([0.0; 2], [20.0; 2], 1.0, |x, z| (x * 0.4).sin() + (z * 0.3).cos())
        .build();
    for compat in [false, true] {
        let config = voxel().with_compat(compat);
        let [sampled, plain] = [6.0, 0.0]
            .map(|spacing| bake(&hill, config.clone().with_detail_sample_dist(spacing)).remove(0));
        let [(_, sampled), (mesh, plain)] =
            [&sampled, &plain].map(|tile| tile.voxel_meshes().unwrap());
        let corners: usize = mesh.polygons().map(|polygon| polygon.vertices().len()).sum();
        assert!(sampled.vert_count() > corners);
        assert_eq!(plain.vert_count(), corners);
        assert_eq!(plain.tri_count(), corners - 2 * mesh.poly_count());
    }
}
