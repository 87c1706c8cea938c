//! Rays through voxels, against a test of every span.

use landmark::{Heightfield, RecastConfig, Span};
use recast_test_levels::Random;
use waymark_dynamic::{DynamicNavMesh, Vec3, VoxelQuery};

use crate::support::*;

/// Where a segment enters a box, by the slab method.
fn entry(start: Vec3, end: Vec3, (min, max): (Vec3, Vec3)) -> Option<f64> {
    let (start, step) = (start.as_dvec3(), end.as_dvec3() - start.as_dvec3());
    let (a, b) = ((min.as_dvec3() - start) / step, (max.as_dvec3() - start) / step);
    let from = a.min(b).max_element().max(0.0);
    (from <= a.max(b).min_element().min(1.0)).then_some(from)
}

fn boxes(field: &Heightfield) -> impl Iterator<Item = (Vec3, Vec3)> {
    let cells = (0..field.width()).flat_map(|x| (0..field.height()).map(move |z| (x, z)));
    cells.flat_map(move |(x, z)| {
        let corner = move |step, y: u16| {
            field.lattice().position(x as i32 + step, y.into(), z as i32 + step)
        };
        field.column(x, z).map(move |span| (corner(0, span.min), corner(1, span.max)))
    })
}

#[test]
fn rays_across_tiles_hit_what_a_test_of_every_span_hits() {
    let (mut random, config) = (Random::new(4), config().with_world_max([43.2, 10.0, 28.8]));
    let mut world = DynamicNavMesh::new(config).unwrap();
    for _ in 0..25 {
        world.add_collider(random_collider(&mut random)).unwrap();
    }
    let fields: Vec<_> = world.snapshots().map(|tile| tile.heightfield().unwrap()).collect();
    let is_in_world = |(min, max): &(Vec3, Vec3)| min.x > -0.1 && min.z > -0.1 && max.x < 43.3;
    let (all, query, mut hits) = (
        fields.iter().flat_map(boxes).filter(is_in_world).collect::<Vec<_>>(),
        world.voxel_query(),
        0,
    );
    for turn in 0..600 {
        let (start, mut end) =
            (random_point(&mut random) + Vec3::Y * 2.0, random_point(&mut random));
        // Some run along one axis or two.
        (0..3)
            .filter(|axis| (turn % 12) >> axis & 1 == 1 && turn % 12 < 7)
            .for_each(|axis| end[axis] = start[axis]);
        let expected =
            all.iter().filter_map(|&solid| entry(start, end, solid)).min_by(f64::total_cmp);
        let hit = query.raycast(start, end);
        assert_eq!(hit.is_some(), expected.is_some(), "from {start} to {end}");
        if let Some((hit, t)) = hit.zip(expected) {
            assert!(
                hit.position.distance(start.lerp(end, t as f32)) < 0.01,
                "from {start} to {end}"
            );
            hits += 1;
        }
    }
    assert!((100..500).contains(&hits), "{hits}");
}

#[test]
fn a_query_keeps_the_world_as_it_was_when_it_was_made() {
    let mut world = banks();
    let before = world.voxel_query();
    world.add_collider(block(7.0, 7.0)).unwrap();
    let heights = [before, world.voxel_query()]
        .map(|query| query.raycast([7.0, 9.0, 7.0], [7.0, -1.0, 7.0]).unwrap().position.y);
    assert!(heights[0].abs() < 1e-4 && (heights[1] - 2.0).abs() < 1e-4, "{heights:?}");
}

#[test]
fn a_query_starts_empty_takes_heightfields_and_survives_any_ray() {
    let mut query = VoxelQuery::from_single_heightfield(Vec3::ZERO, 10.0, 10.0);
    let (start, end) = ([-1e9, 1.0, 5.5], [1e9, 1.0, 5.5]);
    assert_eq!(query.raycast(start, end), None);
    let config = RecastConfig::default().with_cell_size(1.0).with_bounds([0.0; 3], [10.0; 3]);
    let mut field = Heightfield::new(&config).unwrap();
    field.add_span(4, 5, Span { min: 0, max: 10, area: 9 }, 0).unwrap();
    query.set_heightfield(0, 0, field);
    let hit = query.raycast(start, end).unwrap();
    assert!(hit.area == 9 && hit.position.distance(Vec3::new(4.0, 1.0, 5.5)) < 1e-3);
    assert_eq!(
        [f32::NAN, f32::INFINITY, f32::MAX].map(|far| query.raycast([far; 3], [0.0; 3])),
        [None; 3]
    );
}
