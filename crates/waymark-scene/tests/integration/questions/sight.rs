//! `line_of_sight`, against geometry and against trying every triangle.

use super::*;

#[track_caller]
fn hit(navigator: &Navigator, from: [f32; 3], to: [f32; 3]) -> Option<(Vec3, Option<ItemId>)> {
    match navigator.line_of_sight(from, to).unwrap() {
        Sight::Blocked { position, item, .. } => Some((position, item)),
        _ => None,
    }
}

/// Where a line along x at this height and depth is blocked.
fn x_of_hit(navigator: &Navigator, y: f32, z: f32) -> Option<f32> {
    hit(navigator, [1.0, y, z], [59.0, y, z]).map(|(at, _)| (at.x * 1e3).round() / 1e3)
}

#[test]
fn obstacles_of_every_shape_block_at_their_true_size_as_items_and_in_the_level() {
    let wedge = [at(20.0, 5.0), at(24.0, 7.0), at(24.0, 3.0)];
    let reversed = wedge.iter().rev();
    let lying = Transform {
        rotation: Rotation::Degrees(Vec3::X * 90.0),
        ..Transform::at([20.0, 1.0, 3.0])
    };
    // Each with the x at which it blocks z = 5.6, at a height of 1.8.
    let cases = [
        (Obstacle::new([20.0, 0.0, 4.0], [22.0, 2.0, 6.0]), 20.0),
        (Obstacle::cylinder(at(20.0, 5.0), 1.0, 2.0), 19.2),
        (Obstacle::cylinder(Vec3::ZERO, 1.0, 4.0).with_transform(lying), 19.4),
        (Obstacle::oriented_box([20.0, 1.0, 5.0], Vec3::ONE, std::f32::consts::FRAC_PI_4), 19.186),
        (Obstacle::prism(wedge, 0.0, 2.0), 21.2),
        (Obstacle::prism(reversed, 0.0, 2.0), 21.2),
    ];
    for (obstacle, x) in cases {
        let scene = scene_of(floor(60.0, 10.0));
        let (with_item, with_level) =
            (baked(&scene), baked(&scene.with_obstacle(obstacle.clone())));
        let id = with_item.add(obstacle).unwrap();
        with_item.update().unwrap();
        for (navigator, item) in [(with_item, Some(id)), (with_level, None)] {
            assert_eq!(x_of_hit(&navigator, 1.8, 5.6), Some(x));
            assert_eq!(hit(&navigator, [59.0, 1.8, 5.6], [1.0, 1.8, 5.6]).unwrap().1, item);
            assert_eq!([x_of_hit(&navigator, 2.1, 5.0), x_of_hit(&navigator, 1.0, 7.1)], [None; 2]);
            assert_eq!(hit(&navigator, [1.0, 1.8, 5.6], [x - 0.01, 1.8, 5.6]), None);
        }
    }
}

#[test]
fn areas_are_not_solid() {
    let (navigator, min, max) =
        (baked(&scene_of(floor(60.0, 10.0))), at(20.0, 0.0), Vec3::new(22.0, 3.0, 10.0));
    navigator.add(Area::new("closed", min, max).with_blocked(true)).unwrap();
    navigator.add(Area::new("gate", min, max).with_key("red")).unwrap();
    navigator.update().unwrap();
    assert_eq!(x_of_hit(&navigator, 1.0, 5.0), None);
}

#[test]
fn it_sees_edits_when_paths_do() {
    let mut world = World::from_scene(&scene_of(floor(60.0, 10.0))).unwrap();
    let navigator = world.navigator().clone();
    let wall = world.add(Geometry::cuboid([20.0, 0.0, -1.0], [21.0, 3.0, 11.0])).unwrap();
    let (before, mut steps_with_wall) = (navigator.pinned(), 0);
    for step in 0..40 {
        let is_walled = path(&navigator, at(1.0, 5.0), at(59.0, 5.0)).status != PathStatus::Full;
        assert_eq!(x_of_hit(&navigator, 1.0, 5.0).is_some(), is_walled, "{step}");
        steps_with_wall += usize::from(is_walled);
        match step {
            10 => world.set_transform(wall, Transform::at([20.0, 0.0, 0.0])).unwrap(),
            20 => {
                assert_eq!(x_of_hit(&navigator, 1.0, 5.0), Some(40.0));
                world.remove(wall).unwrap();
            }
            _ => {}
        }
        world.step(0.02).unwrap();
    }
    assert!((20..30).contains(&steps_with_wall) && x_of_hit(&before, 1.0, 5.0).is_none());
}

#[test]
fn it_follows_the_level_and_sees_what_stands_between_bounds() {
    let ground = Scene::new().with_geometry(geometry(floor(60.0, 10.0)));
    let ground =
        ground.with_bounds(strip("west", 0.0, 15.0)).with_bounds(strip("east", 45.0, 60.0));
    let with_wall =
        |x: f32| ground.clone().with_geometry(Geometry::cuboid([x, 0.0, 0.0], [x + 1.0, 3.0, 9.0]));
    assert_eq!(x_of_hit(&baked(&with_wall(30.0)), 1.0, 5.0), Some(30.0));

    let navigator = baked(&with_wall(50.0));
    assert!(matches!(navigator.bake(&ground, "west"), BakeOutcome::Baked { .. }));
    assert_eq!(x_of_hit(&navigator, 1.0, 5.0), Some(50.0), "the east still has its wall");
    assert!(matches!(navigator.bake(&ground, "east"), BakeOutcome::Baked { .. }));
    assert_eq!(x_of_hit(&navigator, 1.0, 5.0), None);
    navigator.load(&with_wall(5.0).bake("west").unwrap()).unwrap();
    assert_eq!(x_of_hit(&navigator, 1.0, 5.0), Some(5.0));
    navigator.clear("west").unwrap();
    assert_eq!(x_of_hit(&navigator, 1.0, 5.0), None);
}

#[test]
fn a_bounds_without_triangles_is_an_error_and_never_clear() {
    let scene = Scene::new().with_geometry(geometry(floor(60.0, 10.0)));
    let scene = scene.with_bounds(strip("west", 0.0, 30.0)).with_bounds(strip("east", 30.0, 60.0));
    let navigator = from_artifacts(&scene);
    assert!(matches!(navigator.bake(&scene, "west"), BakeOutcome::Baked { .. }));
    assert_eq!(hit(&navigator, [1.0, 1.0, 5.0], [29.0, 1.0, 5.0]), None);
    assert_says(
        navigator.line_of_sight([1.0, 1.0, 5.0], [31.0, 1.0, 5.0]),
        &["east", "no triangles"],
    );
    let cover =
        navigator.find_cover(at(40.0, 5.0), Threat::at(at(5.0, 5.0)), 9.0, &Request::default());
    assert_says(cover, &["east"]);

    navigator.add(Obstacle::cylinder(at(10.0, 5.0), 1.0, 2.0)).unwrap();
    navigator.update().unwrap();
    assert_eq!(x_of_hit(&navigator, 1.0, 5.0), Some(9.0), "it is blocked before it gets there");
    let endless = from_artifacts(&scene_of(floor(10.0, 10.0)));
    assert_says(endless.line_of_sight([1.0, 1.0, 5.0], [2.0, 1.0, 5.0]), &["all"]);
}

/// The triangles of a box or a prism.
fn triangles_of(obstacle: &Obstacle) -> Vec<[Vec3; 3]> {
    let corners: Vec<_> = obstacle.corners().iter().map(|corner| corner.to_array()).collect();
    let (bottom, top) = corners.split_at(corners.len() / 2);
    let mut all: Vec<_> = Shapes::new().prism(bottom, top).build().triangles().collect();
    all.extend(Shapes::new().face(bottom).build().triangles());
    all
}

fn random_item(random: &mut Random) -> Item {
    let size = point_in(random, Vec3::splat(0.3), Vec3::splat(3.0));
    match random.below(3) {
        0 => Obstacle::oriented_box(Vec3::Y, size, random.range(0.0, 6.0)).into(),
        1 => Obstacle::prism([at(0.0, 0.0), at(size.x, 0.0), at(0.0, size.z)], 0.0, size.y).into(),
        _ => Geometry::cuboid(Vec3::ZERO, Vec3::ONE).with_scale(size.with_x(-size.x)).into(),
    }
}

#[test]
fn it_meets_what_trying_every_triangle_does_through_edits_and_saves() {
    for shift in [0.0, 20_000.0] {
        let (scene, mut random) = (town(64.0, 6, shift), Random::new(8));
        let (min, max) =
            (Vec3::new(shift, -3.0, shift), Vec3::new(shift + 64.0, 9.0, shift + 64.0));
        let (mut world, mut items) = (World::from_scene(&scene).unwrap(), Vec::new());
        for _ in 0..3 {
            items.extend((0..20).map(|_| world.add(random_item(&mut random)).unwrap()));
            (0..5).for_each(|_| world.remove(items.swap_remove(random.below(15))).unwrap());
            for &item in items.iter().rev().take(25) {
                let rotation =
                    Rotation::Degrees(point_in(&mut random, Vec3::ZERO, Vec3::splat(60.0)));
                let place = Transform { rotation, translation: point_in(&mut random, min, max) };
                world.set_transform(item, place).unwrap();
            }
            world.update().unwrap();
            let loaded = World::from_bytes(&world.to_bytes().unwrap()).unwrap();
            let mut triangles: Vec<_> =
                scene.geometry[0].triangles().map(|one| (one, None)).collect();
            for &id in &items {
                let own = match world.navigator().item(id).unwrap().kind.clone() {
                    ItemKind::Geometry(geometry) => geometry.triangles().collect(),
                    ItemKind::Obstacle(obstacle) => triangles_of(&obstacle),
                    _ => Vec::new(),
                };
                triangles.extend(own.into_iter().map(|one| (one, Some(id))));
            }
            let mut item_hits = 0;
            for _ in 0..150 {
                // It starts high up, and so outside every obstacle.
                let (from, to) =
                    (point_in(&mut random, min, max).with_y(16.0), point_in(&mut random, min, max));
                let found = hit(world.navigator(), from.into(), to.into());
                assert_eq!(found, hit(loaded.navigator(), from.into(), to.into()));
                let meet = |&(triangle, item)| {
                    let share = landmark_common::geometry::intersect_ray_triangle(
                        from,
                        to - from,
                        triangle,
                    );
                    share.filter(|&share| share <= 1.0).map(|share| (share, item))
                };
                let expected = triangles.iter().filter_map(meet).min_by(|a, b| a.0.total_cmp(&b.0));
                assert_eq!(found.map(|hit| hit.1), expected.map(|hit| hit.1), "{from} {to}");
                if let Some(((position, item), (share, _))) = found.zip(expected) {
                    assert_near(position.distance(from.lerp(to, share)), 0.0, 1e-3 + 5e-6 * shift);
                    item_hits += usize::from(item.is_some());
                }
            }
            assert!(item_hits > 0);
        }
    }
}
