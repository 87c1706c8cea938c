//! Obstacles and areas of every shape, against their geometry.

use std::f32::consts::PI;

use crate::worlds::*;

const SECOND_VERSION: &str = include_str!("../samples/scene-v2.toml");

#[test]
fn the_second_version_of_the_file_is_the_scene_that_the_same_code_makes() {
    let wedge = Obstacle::prism([at(0.0, 0.0), at(4.0, 0.0), at(0.0, 3.0)], 0.0, 2.0);
    let pit = Area::prism("pit", [at(45.0, 3.0), at(50.0, 3.0), at(47.0, 7.0)], -1.0, 1.0);
    let scene = read(SECOND_VERSION, &[]).unwrap();
    assert_eq!(
        scene.obstacles,
        [
            Obstacle::cylinder(at(10.0, 5.0), 1.5, 2.0),
            wedge.with_transform(Transform::at(at(20.0, 3.0)))
        ]
    );
    assert_eq!(
        scene.areas,
        [
            Area::cylinder("pond", [35.0, -1.0, 5.0], 3.0, 2.0).with_cost(4.0),
            pit.with_blocked(true)
        ]
    );
    let written = scene.to_toml().unwrap();
    assert!(written.starts_with("version = 2"));
    assert_eq!(read(written, &[]).unwrap(), scene);
}

#[test]
fn a_turned_box_and_a_moved_shape_are_written_where_they_stand() {
    let scene = (read("geometry = [{ file = 'floor.obj' }]\nbounds = [{ name = 'all' }]", &[])
        .unwrap())
    .with_obstacle(Obstacle::oriented_box([10.0, 1.0, 5.0], [3.0, 1.0, 0.5], 0.6))
    .with_obstacle(Obstacle::cylinder(Vec3::ZERO, 1.0, 2.0).with_position(at(30.0, 5.0)));
    let again = read(scene.to_toml().unwrap(), &[]).unwrap();
    for (before, after) in scene.obstacles.iter().zip(&again.obstacles) {
        assert_eq!(before.corners(), after.corners());
    }
    assert_eq!(bytes(&again, "all"), bytes(&scene, "all"));
}

#[test]
fn a_thin_obstacle_blocks_the_ground_that_it_lies_on_and_not_a_storey_just_above() {
    let duct = Obstacle::new([20.0, 2.5, -1.0], [21.0, 2.8, 11.0]);
    let buried = Obstacle::new([30.0, -0.4, -1.0], [31.0, -0.25, 11.0]);
    let storeys = scene_of(floor(40.0, 10.0).floor([0.0; 2], [40.0, 10.0], 3.0));
    let navigator = baked(&storeys.with_obstacle(duct).with_obstacle(buried));
    for up in [Vec3::ZERO, Vec3::Y * 3.0] {
        assert_eq!(
            path(&navigator, at(3.0, 5.0) + up, at(37.0, 5.0) + up).status,
            PathStatus::Full
        );
    }
    for y in [0.0, 0.01, 0.1, 0.19] {
        let plank = Obstacle::new([20.0, y, -1.0], [21.0, y + 0.02, 11.0]);
        let scene = scene_of(Shapes::new().floor([0.0; 2], [40.0, 10.0], y)).with_obstacle(plank);
        assert_eq!(path(&baked(&scene), at(3.0, 5.0), at(37.0, 5.0)).status, PathStatus::Partial);
    }
}

#[test]
fn an_endless_wall_may_lean_if_its_sides_run_along_the_axes() {
    let lean = Transform { translation: at(0.0, 5.0), rotation: Rotation::Degrees(Vec3::X * 20.0) };
    let wall = Obstacle::new([-1e8, -1.0, 0.0], [1e8, 3.0, 1.0]).with_transform(lean);
    let navigator = baked(&scene_of(floor(20.0, 20.0)).with_obstacle(wall));
    assert_eq!(path(&navigator, at(9.0, 2.0), at(9.0, 18.0)).status, PathStatus::Partial);
}

#[test]
fn a_shape_that_is_mixed_incomplete_or_out_of_range_is_refused_with_its_line() {
    let cases = [
        ("radius = 1.5\n", "", "one shape"),
        ("radius = 1.5", "radius = 1.5\nmin = [0, 0, 0]", "one shape"),
        ("radius = 1.5", "radius = -1.5", "radius"),
        ("radius = 1.5", "radius = nan", "radius"),
        ("[4, 0], [0, 3]", "[4, 0, 0], [0, 3]", "[x, z]"),
        ("[4, 0], [0, 3]", "[4, 0], [1, 1], [0, 3]", "convex"),
        ("[[0, 0], [4, 0], [0, 3]]", "[]", "outline"),
        ("radius = 1.5", "radius = 1.5\ncost = 2", "[[areas]]"),
        ("max_y = 1", "max_y = -2", "max_y"),
    ];
    for (old, new, cause) in cases {
        assert_says(read(SECOND_VERSION.replacen(old, new, 1), &[]), &["main.toml, line", cause]);
    }
    let marking = Obstacle::cylinder(Vec3::ZERO, 1.0, 1.0).with_area(3);
    assert_says(Scene::new().with_obstacle(marking).validate(), &["obstacle \"1\"", "`Area`"]);
}

#[test]
fn a_gap_between_two_pillars_opens_just_above_the_agents_width() {
    for (gap, status) in [(1.19, PathStatus::Partial), (1.3, PathStatus::Full)] {
        let pillar =
            |side: f32| Obstacle::cylinder(at(19.2, 5.0 + side * (gap / 2.0 + 2.5)), 2.5, 2.0);
        let scene =
            scene_of(floor(40.0, 10.0)).with_obstacle(pillar(1.0)).with_obstacle(pillar(-1.0));
        assert_eq!(path(&baked(&scene), at(3.0, 5.0), at(37.0, 5.0)).status, status);
    }
}

#[test]
fn an_area_has_its_true_size_also_across_tiles() {
    let triangle = [at(5.0, 5.0), at(13.0, 5.0), at(5.0, 11.0)];
    let scene = scene_of(floor(40.0, 40.0))
        .with_area(Area::cylinder("pond", [19.2, -1.0, 19.2], 4.0, 2.0).with_cost(3.0))
        .with_area(Area::prism("road", triangle, -1.0, 1.0).with_cost(0.5));
    let navigator = baked(&scene);
    // A circle is cut as a polygon whose corners are up to 5 cm outside it.
    assert_near(area_that_costs(&navigator, 3.0), PI * 16.0, 2.0 * PI * 4.0 * 0.05);
    assert_near(area_that_costs(&navigator, 0.5), 24.0, 0.01);
}

#[test]
fn two_blocked_areas_leave_no_way_that_is_narrower_than_the_agent() {
    let ditch =
        |from: f32, to: f32| Area::new("", [19.0, -1.0, from], [21.0, 1.0, to]).with_blocked(true);
    for (gap, status) in
        [(0.6, PathStatus::Partial), (1.19, PathStatus::Partial), (1.3, PathStatus::Full)]
    {
        let scene = scene_of(floor(40.0, 20.0))
            .with_area(ditch(-1.0, 10.0))
            .with_area(ditch(10.0 + gap, 21.0));
        assert_eq!(path(&baked(&scene), at(3.0, 5.0), at(37.0, 5.0)).status, status);
    }
}
