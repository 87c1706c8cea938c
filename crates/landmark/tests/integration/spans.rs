//! Rasterization: a cell's spans depend on the triangles over it, and on nothing else.

use landmark::*;
use landmark_common::TriMesh;
use recast_test_levels::{Random, Scene, town};

use crate::geometry::{Ground, bake, seeds, voxel};

fn unit_cells(min: [f32; 3], max: [f32; 3]) -> RecastConfig {
    RecastConfig::default().with_cell_size(1.0).with_cell_height(1.0).with_bounds(min, max)
}

fn rasterized(level: &TriMesh, config: &RecastConfig) -> Heightfield {
    let (mut field, areas) =
        (Heightfield::new(config).unwrap(), vec![WALKABLE_AREA; level.tri_count]);
    rasterize_triangles(
        &RecastContext::new(),
        &mut field,
        &level.vertices,
        &level.indices,
        &areas,
        1,
    )
    .unwrap();
    field
}

fn column_of(spans: &[Span], config: &RecastConfig) -> Vec<Span> {
    let mut field = Heightfield::new(config).unwrap();
    spans.iter().for_each(|&span| field.add_span(0, 0, span, 2).unwrap());
    field.column(0, 0).collect()
}

fn shuffle<T>(items: &mut [T], random: &mut Random) {
    (1..items.len()).for_each(|i| items.swap(i, random.below(i + 1)));
}

#[test]
fn a_buried_floor_does_not_make_a_wall_walkable() {
    let (floor, wall) =
        (Span { min: 0, max: 2, area: WALKABLE_AREA }, Span { min: 0, max: 8, area: NULL_AREA });
    let config = unit_cells([0.0; 3], [1.0, 20.0, 1.0]);
    assert_eq!(column_of(&[floor, wall], &config), [wall]);
    assert_eq!(column_of(&[wall, floor], &config), [wall]);
    assert_eq!(column_of(&[wall, floor], &config.with_compat(true))[0].area, WALKABLE_AREA);
}

#[test]
fn a_column_is_the_union_of_its_spans_in_any_order() {
    let config = unit_cells([0.0; 3], [1.0, 100.0, 1.0]);
    for seed in seeds(500) {
        let mut random = Random::new(seed);
        let mut span = |_| {
            let (min, reach) = (random.below(80) as u16, [3, 30][usize::from(random.chance(0.1))]);
            Span {
                min,
                max: min + 1 + random.below(reach) as u16,
                area: [0, 0, 5, 63][random.below(4)],
            }
        };
        let mut spans: Vec<Span> = (0..1 + seed % 20).map(&mut span).collect();
        spans.sort_by_key(|span| span.min);
        let mut expected: Vec<Span> = Vec::new();
        for &span in &spans {
            match expected.last_mut() {
                Some(last) if span.min <= last.max => last.max = last.max.max(span.max),
                _ => expected.push(span),
            }
        }
        for joined in &mut expected {
            let near_top = spans.iter().filter(|span| {
                span.area != 0
                    && span.min >= joined.min
                    && (span.max..=span.max + 2).contains(&joined.max)
            });
            joined.area =
                near_top.map(|span| (span.max, span.area)).max().map_or(0, |(_, area)| area);
        }
        shuffle(&mut spans, &mut random);
        assert_eq!(column_of(&spans, &config), expected, "seed {seed}");
    }
}

#[test]
fn shuffled_triangles_give_the_same_mesh() {
    let mut level = town(70.0, 7);
    for tile_size in [0, 48] {
        let config = RecastConfig::default().with_tile_size(tile_size);
        let before = bake(&level, config.clone());
        shuffle(level.indices.as_chunks_mut::<3>().0, &mut Random::new(1));
        assert!(!before.is_empty() && before == bake(&level, config));
    }
}

#[test]
fn what_lies_before_the_grid_stays_out_of_its_first_cell() {
    let level = Scene::new().face(&[[0.2, 9.0, -0.8], [0.5, 1.1, 0.9], [0.8, 9.0, -0.8]]).build();
    for (min_z, row) in [(0.0, 0), (-2.0, 2)] {
        let field = rasterized(&level, &unit_cells([0.0, 0.0, min_z], [1.0, 10.0, 1.0]));
        assert_eq!(
            field.column(0, row).map(|span| (span.min, span.max)).collect::<Vec<_>>(),
            [(1, 6)]
        );
    }
}

/// Every point of a triangle lies in a span, and every span is about as tall as the points in its cell.
#[test]
fn spans_agree_with_points_on_the_triangle() {
    const STEPS: usize = 150;
    let config = unit_cells([0.0; 3], [20.0, 40.0, 20.0]);
    for seed in seeds(40) {
        let mut random = Random::new(seed);
        let [a, b, c] = [0; 3].map(|_| {
            Vec3::new(random.range(-5.0, 25.0), random.range(1.0, 39.0), random.range(-5.0, 25.0))
        });
        let field =
            rasterized(&Scene::new().face(&[a.into(), b.into(), c.into()]).build(), &config);
        let weights = (0..=STEPS)
            .flat_map(|u| (0..=STEPS - u).map(move |v| [u, v].map(|w| w as f32 / STEPS as f32)));
        let points: Vec<Vec3> = weights.map(|[u, v]| a + (b - a) * u + (c - a) * v).collect();
        for (x, z) in (0..400).map(|cell| (cell % 20, cell / 20)) {
            let heights = |margin: f32| {
                let over = move |point: &&Vec3| {
                    (point.x - x as f32 - 0.5).abs().max((point.z - z as f32 - 0.5).abs())
                        < 0.5 + margin
                };
                points.iter().filter(over).fold((f32::MAX, f32::MIN), |(min, max), point| {
                    (min.min(point.y), max.max(point.y))
                })
            };
            let (min, max) = field
                .column(x, z)
                .next()
                .map_or((f32::MAX, f32::MIN), |span| (span.min.into(), span.max.into()));
            let (inner, outer) = (heights(-0.001), heights(0.45));
            // A top may be a 64th of a cell low, so that round heights are not rounded up.
            assert!(min <= inner.0 + 0.001 && inner.1 - 0.017 <= max, "seed {seed}, cell {x} {z}");
            assert!(outer.0 - 1.6 <= min && max <= outer.1 + 1.6, "seed {seed}, cell {x} {z}");
        }
    }
}

/// The least and the greatest height of a triangle over a square, by clipping in double precision.
fn heights_over(corners: [Vec3; 3], [x, z]: [usize; 2], half_side: f64) -> Option<[f64; 2]> {
    let centre = Vec3::new(x as f32 + 0.5, 0.0, z as f32 + 0.5).as_dvec3();
    let mut part: Vec<_> = corners.iter().map(|corner| corner.as_dvec3() - centre).collect();
    for (axis, sign) in [(0, 1.0), (0, -1.0), (2, 1.0), (2, -1.0)] {
        let before = std::mem::take(&mut part);
        for (&from, &to) in before.iter().zip(before.iter().cycle().skip(1)) {
            let [here, there] = [from, to].map(|point| sign * point[axis] - half_side);
            part.extend((here <= 0.0).then_some(from));
            part.extend((here * there < 0.0).then(|| from.lerp(to, here / (here - there))));
        }
    }
    part.iter().map(|point| [point.y; 2]).reduce(|[low, high], [y, _]| [low.min(y), high.max(y)])
}

/// Each span is its cell's part of the triangle, rounded outwards, give or take a hundredth of a cell.
#[test]
fn spans_of_walls_slivers_and_huge_triangles_are_tight() {
    let config = unit_cells([0.0; 3], [20.0, 4000.0, 20.0]);
    for seed in seeds(600) {
        let mut random = Random::new(seed);
        let size = [1.0, 12.0, 1500.0][seed as usize % 3];
        let [a, b, c] = [0; 3].map(|_| Vec3::from([0; 3].map(|_| random.range(-size, size))));
        let along = a.lerp(b, 0.3);
        let corners = match seed / 3 % 5 {
            0 => [a, b, c],
            1 => [a, b, b.with_y(c.y)],
            2 => [a, b, along.with_y(c.y) + Vec3::X * 1e-4],
            3 => [a, b, along + c.normalize() * 0.01],
            _ => [a, b, c].map(Vec3::round),
        };
        let middle = (corners[0] + corners[1] + corners[2]) / 3.0;
        let corners =
            corners.map(|corner| corner + (Vec3::new(10.0, 2000.0, 10.0) - middle).round());
        let field = rasterized(&Scene::new().face(&corners.map(Vec3::into)).build(), &config);
        for cell @ [x, z] in (0..400).map(|cell| [cell % 20, cell / 20]) {
            let span = field.column(x, z).next().map(|span| [span.min, span.max].map(f64::from));
            let place = format!("seed {seed}, cell {cell:?}: {span:?}");
            if let Some([low, high]) = heights_over(corners, cell, 0.49) {
                assert!(span.is_some_and(|[min, max]| min <= low && high - 0.02 <= max), "{place}");
            }
            if let Some([min, max]) = span {
                let [low, high] = heights_over(corners, cell, 0.51).expect(&place);
                assert!(low - 1.03 <= min && max <= high + 1.01, "{place} for {low} to {high}");
            }
        }
    }
}

#[test]
fn a_wall_on_the_side_of_a_cell_or_tile_never_vanishes() {
    let config = voxel().with_walkable_radius(0).with_tile_size(32);
    for at in (5..62).map(|cell| cell as f32 * 0.3).chain([9.6, 9.599_999, 9.600_001, 19.2]) {
        for turned in [false, true] {
            let place = |across: f32, along: f32| {
                if turned { [along, 0.0, across] } else { [across, 0.0, along] }
            };
            let level = Scene::new().floor([0.0; 2], [21.0; 2], 0.0).wall(
                place(at, 0.0),
                place(at, 21.0),
                3.0,
            );
            let ground = Ground::baked(&level.build(), config.clone());
            let covered = |offset: f32| {
                let [x, _, z] = place(at + offset, 5.0);
                ground.at(x, z).any(|(y, _)| y < 1.0)
            };
            assert!(
                covered(-0.45) && covered(0.45) && covered(-0.15) != covered(0.15),
                "a wall at {at}"
            );
        }
    }
}

#[test]
fn a_platform_4_km_up_has_its_true_height() {
    let level =
        Scene::new().floor([0.0; 2], [50.0; 2], 0.0).floor([10.0; 2], [20.0; 2], 4000.0).build();
    let heights: Vec<f32> =
        Ground::baked(&level, RecastConfig::default()).at(15.0, 15.1).map(|(y, _)| y).collect();
    assert!(heights.len() == 2 && heights.iter().any(|y| (y - 4000.0).abs() < 0.3), "{heights:?}");
}

#[test]
fn only_a_stray_vertex_in_use_counts_towards_the_height_range() {
    let mut level = Scene::new().floor([0.0; 2], [20.0; 2], 0.0).build();
    let clean = bake(&level, RecastConfig::default());
    level.vertices.extend([5.0, -20_000.0, 5.0]);
    assert!(clean == bake(&level, RecastConfig::default()));
    level.indices.extend([0, 1, 4]);
    let error = RecastBuilder::default().build_mesh(&level.vertices, &level.indices).unwrap_err();
    assert!(error.to_string().contains("height range, y = -20000 to 0"), "{error}");
}
