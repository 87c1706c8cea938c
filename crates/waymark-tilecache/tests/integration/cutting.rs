//! What an obstacle takes from the mesh.

use glam::{Quat, Vec3Swizzles};
use landmark::{AgentProfile, RecastConfig};
use recast_test_levels::Random;
use waymark::PolyFlags;
use waymark_tilecache::{Obstacle, Shape, TileCache, TileCacheBuilder, TileCacheParams, Vec3};

use crate::support::*;

/// Points a quarter apart in a disc.
fn disc(centre: Vec3, radius: f32) -> impl Iterator<Item = Vec3> {
    let steps = (radius * 4.0) as i32;
    let grid = (-steps..=steps).flat_map(move |x| (-steps..=steps).map(move |z| (x, z)));
    let offsets = grid.map(|(x, z)| Vec3::new(x as f32, 0.0, z as f32) / 4.0);
    offsets.filter(move |offset| offset.length() <= radius).map(move |offset| centre + offset)
}

#[test]
fn an_obstacle_over_many_tiles_is_cut_from_all_of_them() {
    let mut cache = cache_of(floor(100.0, 100.0));
    cache.add_obstacle([50.0, 0.0, 50.0], 25.0, 2.0).unwrap();
    assert!(cache.update().unwrap().tiles().len() > 8);
    assert!(!disc(Vec3::new(50.0, 0.0, 50.0), 25.0).any(|point| is_open(&cache, point)));
    assert!(is_open(&cache, [76.5, 0.0, 50.0]));
}

#[test]
fn one_update_cuts_obstacles_on_a_hundred_tiles() {
    let mut cache = cache_of(floor(144.0, 144.0));
    let lines = [1.0, 3.0, 5.0, 7.0, 9.0].map(|tiles| 14.4 * tiles);
    let centres = lines.map(|x| lines.map(|z| Vec3::new(x, 0.0, z))).concat();
    for centre in &centres {
        cache.add_obstacle(centre, 2.0, 2.0).unwrap();
    }
    assert_eq!(cache.update().unwrap().tiles().len(), 100);
    assert!(
        !centres.iter().flat_map(|&centre| disc(centre, 2.0)).any(|point| is_open(&cache, point))
    );
}

#[test]
fn obstacles_off_the_map_use_up_nothing() {
    let (level, params) = (floor(30.0, 30.0).build(), TileCacheParams::default());
    let mut cache = TileCache::new(TileCacheParams { max_obstacles: 4, ..params }).unwrap();
    cache.add_tiles(cache.build_layers(&level.vertices, &level.indices).unwrap()).unwrap();
    assert_eq!(cache.update().unwrap().tiles().len(), 9);
    for _ in 0..100 {
        let obstacle = cache.add_obstacle([500.0, 0.0, 500.0], 1.0, 2.0).unwrap();
        assert!(cache.update().unwrap().tiles().is_empty());
        cache.remove_obstacle(obstacle).unwrap();
    }
    assert_eq!((cache.obstacles().len(), cache.pending_tiles()), (0, 0));
}

#[test]
fn a_gap_is_shut_below_the_agents_width_and_open_from_a_twelfth_more() {
    // The second agent's radius is no whole number of cells.
    for radius in [0.6, 0.35] {
        let level = floor(30.0, 30.0).build();
        let agent = AgentProfile::default().with_radius(radius);
        let open = TileCacheBuilder::from(agent).build(&level.vertices, &level.indices).unwrap();
        let mut random = Random::new(3);
        for round in 0..240 {
            // Half of the gaps lie on the border between tiles, or on their corner.
            let mut coordinate =
                || if random.chance(0.5) { 14.4 } else { random.range(12.0, 17.0) };
            let middle = Vec3::new(coordinate(), 0.0, coordinate());
            let (turn, is_wide) =
                (random.range(-0.7, 0.7) * f32::from(round % 8 > 1), round % 2 == 0);
            let half_gap = radius * if is_wide { 13.0 / 12.0 } else { 0.999 };
            let mut cache = open.clone();
            for side in [-1.0, 1.0] {
                let along = |by: f32| {
                    middle + Quat::from_rotation_y(turn) * Vec3::Z * side * (half_gap + by)
                };
                let post = random.range(0.0, 2.0);
                cache.add_obstacle(along(post), post, 2.0).unwrap();
                let start = if random.chance(0.5) { 0.0 } else { post };
                let half = [random.range(0.0, 1.5), 1.0, 20.0];
                cache.add_oriented_box_obstacle(along(start + 20.0) + Vec3::Y, half, turn).unwrap();
            }
            cache.update().unwrap();
            let ends = [-8.0, 8.0].map(|by| middle + Quat::from_rotation_y(turn) * Vec3::X * by);
            assert_eq!(
                path_length(cache.nav_mesh(), ends[0], ends[1]).is_some(),
                is_wide,
                "{radius}: {round}"
            );
        }
    }
}

#[test]
fn a_wall_names_its_obstacle_even_when_an_equal_one_takes_its_place() {
    let mut cache = cache_of(floor(14.0, 14.0));
    for _ in 0..2 {
        let barrel = cache.add_obstacle([7.0, 0.0, 7.0], 1.0, 2.0).unwrap();
        cache.update().unwrap();
        let walls = cache
            .nav_mesh()
            .polys()
            .flat_map(|poly| (0..6).filter_map(move |edge| poly.blocked_by(edge)));
        assert_eq!(walls.collect::<Vec<_>>(), [barrel.to_bits(); 16]);
        cache.remove_obstacle(barrel).unwrap();
    }
}

#[test]
fn hundreds_of_obstacles_in_one_tile_rebuild() {
    for radius in [0, 2] {
        let config = RecastConfig::default().with_tile_size(128).with_walkable_radius(radius);
        let mut cache = cache_with(floor(38.4, 38.4), config);
        let spots = (0..18 * 18).map(|at| Vec3::new((at % 18) as f32, 0.0, (at / 18) as f32) * 2.0);
        let spots: Vec<Vec3> = spots.map(|spot| spot + Vec3::new(2.2, 0.0, 2.2)).collect();
        for spot in &spots {
            cache.add_obstacle(spot, 0.4, 2.0).unwrap();
        }
        assert_eq!(cache.update().unwrap().tiles(), [[0, 0]]);
        assert!(!spots.iter().any(|&spot| is_open(&cache, spot)));
        assert!(spots.iter().all(|&spot| is_open(&cache, spot + Vec3::new(1.0, 0.0, 1.0))));
    }
}

#[test]
fn a_wall_of_no_thickness_stops_an_agent_of_no_radius() {
    for turn in [0.0, 0.3, 0.785] {
        let mut cache =
            cache_with(floor(30.0, 10.0), RecastConfig::default().with_walkable_radius(0));
        cache.add_oriented_box_obstacle([14.4, 1.0, 5.0], [0.0, 1.0, 20.0], turn).unwrap();
        cache.update().unwrap();
        assert_eq!(path_length(cache.nav_mesh(), [3.0, 0.0, 5.0], [27.0, 0.0, 5.0]), None);
    }
}

#[test]
fn an_obstacle_as_large_as_can_be_clears_the_mesh() {
    let mut cache = cache_of(floor(30.0, 30.0));
    let before = polygons(cache.nav_mesh());
    let flood = cache.add_box_obstacle([-1e9; 3], [1e9; 3]).unwrap();
    cache.update().unwrap();
    assert_eq!(cache.nav_mesh().tile_count(), 0);
    cache.remove_obstacle(flood).unwrap();
    cache.update().unwrap();
    assert_eq!(polygons(cache.nav_mesh()), before);
}

#[test]
fn an_obstacle_takes_the_ground_where_the_agent_would_touch_it() {
    // Its bottom and height, and whether the floor and the deck at 4 stay open.
    let cases = [
        (0.0, 0.0, [false, true]),
        (1.5, 1.0, [false, true]),
        (2.2, 1.0, [true, true]),
        (4.0, 1.0, [true, false]),
        (-3.0, 2.0, [true, true]),
        (0.0, 9.0, [false, false]),
    ];
    for (bottom, height, open) in cases {
        let mut cache = cache_of(floor_with_deck());
        cache.add_obstacle([8.0, bottom, 6.0], 1.0, height).unwrap();
        cache.update().unwrap();
        assert_eq!([0.0, 4.0].map(|y| is_open(&cache, [8.0, y, 6.0])), open, "from {bottom}");
    }
}

#[test]
fn an_area_obstacle_marks_ground_and_gets_the_flags_of_its_area() {
    let flags_of =
        |area| if area == 5 { PolyFlags::WALK | PolyFlags::SWIM } else { PolyFlags::WALK };
    let level = floor(30.0, 30.0).build();
    let builder = TileCacheBuilder::default().with_area_flags(flags_of);
    let mut cache = builder.build(&level.vertices, &level.indices).unwrap();
    for (radius, area) in [(0.5, 0), (3.0, 9), (6.0, 5)] {
        cache
            .insert_obstacle(Obstacle::cylinder([15.0, 0.0, 15.0], radius, 1.0).with_area(area))
            .unwrap();
    }
    cache.update().unwrap();
    let tags = [15.0, 17.5, 20.0, 25.0].map(|x| {
        ground_at(cache.nav_mesh(), [x, 0.0, 15.0]).map(|(poly, _)| (poly.area(), poly.flags()))
    });
    assert_eq!(
        tags,
        [None, Some((9, flags_of(9))), Some((5, flags_of(5))), Some((0, flags_of(0)))]
    );
    assert!(path_length(cache.nav_mesh(), [2.0, 0.0, 12.5], [28.0, 0.0, 12.5]).is_some());
}

/// How far a point is from an obstacle, seen from above; 0 inside.
fn distance(obstacle: &Obstacle, point: Vec3) -> f32 {
    match *obstacle.shape() {
        Shape::Cylinder { base, radius, .. } => ((point - base).xz().length() - radius).max(0.0),
        Shape::Box { min, max } => (point - point.clamp(min, max)).xz().length(),
        Shape::OrientedBox { center, half_extents, y_radians } => {
            let local = Quat::from_rotation_y(-y_radians) * (point - center);
            (local - local.clamp(-half_extents, half_extents)).xz().length()
        }
        Shape::Prism { ref outline, .. } => {
            let triangle = [outline[0], outline[1], outline[2]];
            let hit = landmark_common::geometry::intersect_ray_triangle(
                point.with_y(1.0),
                -Vec3::Y,
                triangle,
            );
            let rim =
                (0..300).map(|at| outline[at % 3].lerp(outline[(at + 1) % 3], at as f32 / 300.0));
            hit.map_or_else(
                || rim.map(|at| (at - point).xz().length()).fold(f32::MAX, f32::min),
                |_| 0.0,
            )
        }
        _ => unreachable!(),
    }
}

#[test]
fn the_mesh_keeps_clear_of_every_shape_and_covers_the_rest() {
    let open = cache_of(floor(40.0, 30.0));
    for seed in 0..40 {
        let (mut cache, mut random) = (open.clone(), Random::new(seed));
        for _ in 0..25 {
            let area = [0, 0, 0, 7][random.below(4)];
            cache.insert_obstacle(random_obstacle(&mut random, 0.0).with_area(area)).unwrap();
        }
        cache.update().unwrap();
        for _ in 0..1500 {
            let point = Vec3::new(random.range(1.5, 38.5), 0.0, random.range(1.5, 28.5));
            let blocking = cache.obstacles().filter(|(_, obstacle)| obstacle.area() == 0);
            let clearance =
                blocking.map(|(_, obstacle)| distance(obstacle, point)).fold(f32::MAX, f32::min);
            // Straight sides stand for arcs, up to 3.6 cm outside them.
            if !(0.6..0.64).contains(&clearance) {
                assert_eq!(is_open(&cache, point), clearance > 0.6, "seed {seed}, at {point}");
            }
        }
    }
}
