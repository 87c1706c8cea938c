//! What geometry, obstacles, areas, links and bounds do to the mesh.

use proptest::prelude::*;

use crate::worlds::*;

#[test]
fn geometry_is_scaled_then_turned_then_moved() {
    let placed = geometry(floor(10.0, 3.0))
        .with_scale(Vec3::splat(2.0))
        .with_transform(Transform::at([100.0, 7.0, 50.0]).with_yaw(90.0));
    let navigator = baked(&Scene::new().with_geometry(placed).with_bounds(Bounds::everywhere("a")));
    // A quarter turn about y takes +x to -z, and +z to +x.
    assert!(is_on_mesh(&navigator, Vec3::new(103.0, 7.0, 32.0)));
    assert!(!is_on_mesh(&navigator, Vec3::new(103.0, 7.0, 55.0)));
}

#[test]
fn mirrored_geometry_still_faces_up() {
    let mirrored = geometry(floor(10.0, 10.0)).with_scale(Vec3::new(-1.0, 1.0, 1.0));
    let scene = Scene::new().with_geometry(mirrored).with_bounds(Bounds::everywhere("a"));
    assert!(is_on_mesh(&baked(&scene), at(-5.0, 5.0)));
}

#[test]
fn solid_geometry_has_no_mesh_inside_but_has_a_roof() {
    // With the rug in it, the block is not solid by its shape alone.
    let rug = Shapes::new().floor([30.0; 2], [32.0; 2], 0.0);
    let block = geometry(rug.cuboid([10.0, 0.0, 10.0], [40.0, 6.0, 40.0]));
    let with = |block| baked(&scene_of(floor(50.0, 50.0)).with_geometry(block));
    assert!(is_on_mesh(&with(block.clone()), at(25.0, 25.0)));

    let solid = with(block.with_solid(true));
    for step in 0..100 {
        let along = 10.05 + 0.3 * step as f32;
        assert!(!is_on_mesh(&solid, at(along, along)) && !is_on_mesh(&solid, at(along, 25.0)));
    }
    assert!(is_on_mesh(&solid, Vec3::new(25.0, 6.0, 25.0)) && is_on_mesh(&solid, at(8.0, 25.0)));
}

#[test]
fn a_solid_arch_can_be_walked_under_and_may_be_taller_than_the_bounds() {
    let arch = Shapes::new()
        .cuboid([10.0, -1.0, 0.0], [20.0, 500.0, 8.0])
        .cuboid([10.0, -1.0, 12.0], [20.0, 500.0, 20.0])
        .cuboid([10.0, 3.0, 0.0], [20.0, 500.0, 20.0]);
    let scene = Scene::new()
        .with_geometry(geometry(floor(30.0, 20.0)))
        .with_geometry(geometry(arch).with_solid(true))
        .with_bounds(strip("low", 0.0, 30.0));
    let navigator = baked(&scene);
    assert_near(path(&navigator, at(5.0, 10.0), at(25.0, 10.0)).length, 20.0, 0.01);
    assert!(!is_on_mesh(&navigator, at(15.0, 4.0)) && !is_on_mesh(&navigator, at(15.0, 16.0)));
}

#[test]
fn a_solid_without_a_bottom_leaves_the_storey_below_alone() {
    let ring = [[5.0, 5.0], [5.0, 15.0], [15.0, 15.0], [15.0, 5.0], [5.0, 5.0]];
    let lid = Shapes::new().floor([5.0; 2], [15.0; 2], 10.0);
    let wall = |shapes: Shapes, side: &[[f32; 2]]| {
        shapes.wall([side[0][0], 5.0, side[0][1]], [side[1][0], 5.0, side[1][1]], 5.0)
    };
    let scene = scene_of(floor(20.0, 20.0).floor([0.0; 2], [20.0; 2], 5.0))
        .with_geometry(geometry(ring.windows(2).fold(lid, wall)).with_solid(true));
    let navigator = baked(&scene);
    let has_mesh = [0.0, 5.0, 10.0].map(|y| is_on_mesh(&navigator, Vec3::new(10.0, y, 10.0)));
    assert_eq!(has_mesh, [true, false, true]);
}

#[test]
fn bounds_never_invent_a_floor_and_keep_only_what_is_inside() {
    let shapes = floor(60.0, 10.0).floor([0.0; 2], [60.0, 10.0], 30.0);
    let scene = Scene::new()
        .with_geometry(geometry(shapes))
        .with_bounds(strip("part", 15.0, 45.0))
        .with_bounds(strip("air", 100.0, 200.0));
    assert!(scene.bake("air").unwrap().is_empty());
    assert!(scene.explain_empty("air").unwrap().contains("no geometry"));

    let (min, max) = baked(&scene).profile("part").unwrap().nav_mesh().bounds().unwrap();
    assert!(min.abs_diff_eq(at(15.0, 0.9), 0.31) && max.abs_diff_eq(at(45.0, 9.1), 0.31));
    assert_near(max.x - min.x, 30.0, 1e-4);
}

#[test]
fn a_floor_on_the_bounds_bottom_counts_and_so_does_a_ceiling_above_their_top() {
    let shapes = floor(30.0, 10.0).cuboid([15.0, 1.5, 0.0], [30.0, 1.7, 10.0]);
    let bounds = Bounds::new("thin", [0.0; 3], [30.0, 0.5, 10.0]);
    let navigator = baked(&Scene::new().with_geometry(geometry(shapes)).with_bounds(bounds));
    assert!(is_on_mesh(&navigator, at(7.0, 5.0)) && !is_on_mesh(&navigator, at(22.0, 5.0)));
    assert!(!is_on_mesh(&navigator, Vec3::new(22.0, 1.7, 5.0)));
}

#[test]
fn an_obstacle_blocks_whoever_it_would_touch() {
    let blocks = |bottom: f32, top: f32| {
        let bar = Obstacle::new([14.99, bottom, -1.0], [15.01, top, 11.0]);
        let navigator = baked(&scene_of(floor(30.0, 10.0)).with_obstacle(bar));
        path(&navigator, at(3.0, 5.0), at(27.0, 5.0)).status == PathStatus::Partial
    };
    assert!(blocks(0.0, 3.0) && blocks(0.0, 0.1) && blocks(1.7, 1.8) && blocks(-1.0, 0.5));
    assert!(!blocks(2.1, 3.0) && !blocks(-2.0, 0.0));
}

#[test]
fn a_blocked_area_has_no_mesh_on_its_own_floor_only() {
    let pit = Area::new("pit", [10.0, -1.0, -1.0], [20.0, 1.0, 11.0]).with_blocked(true);
    let shapes = floor(30.0, 10.0).floor([0.0; 2], [30.0, 10.0], 4.0);
    let navigator = baked(&scene_of(shapes).with_area(pit));
    let status = |y| path(&navigator, Vec3::new(3.0, y, 5.0), Vec3::new(27.0, y, 5.0)).status;
    assert_eq!([status(0.0), status(4.0)], [PathStatus::Partial, PathStatus::Full]);
}

#[test]
fn paths_pay_an_areas_cost() {
    // Through 10 of mud the way is 24 long; round it, 10 + 2 * hypot(7, 10) = 34.4.
    let length = |cost: f32| {
        let mud = Area::new("mud", [10.0, -1.0, -1.0], [20.0, 0.0, 15.0]).with_cost(cost);
        path(&baked(&scene_of(floor(30.0, 20.0)).with_area(mud)), at(3.0, 5.0), at(27.0, 5.0))
            .length
    };
    assert_near(length(1.5), 24.0, 0.01);
    assert_near(length(5.0), 34.4, 0.5);
}

#[test]
fn the_last_area_wins_and_costs_from_different_artifacts_stay_apart() {
    let area = |x: f32, cost| Area::new("", [x, -1.0, 0.0], [x + 9.0, 1.0, 10.0]).with_cost(cost);
    let mut scene = scene_of(floor(60.0, 10.0));
    scene.bounds = vec![strip("west", 0.0, 30.0), strip("east", 30.0, 60.0)];
    scene.areas = vec![area(3.0, 7.0), area(6.0, 2.0), area(45.0, 0.5)];
    let profile = baked(&scene).profile("east").unwrap();
    let (query, filter) = (waymark::NavMeshQuery::new(profile.nav_mesh()), profile.filter());
    let cost = |x: f32| {
        let poly = profile.nav_mesh().poly(query.snap(at(x, 5.0), filter).unwrap().0).unwrap();
        profile.nav_mesh().area_costs()[usize::from(poly.area())]
    };
    assert_eq!([4.0, 8.0, 25.0, 50.0].map(cost), [7.0, 2.0, 1.0, 0.5]);
}

#[test]
fn a_link_has_a_direction_a_cost_and_a_switch() {
    let link = |id, z: f32| Link::new(id, at(10.0, z), at(20.0, z));
    let scene = three_islands()
        .with_link(link("toll", 5.0).with_cost(3.0))
        .with_link(link("slide", 8.0).with_bidirectional(false))
        .with_link(link("gate", 4.0).with_enabled(false));
    let (navigator, west, east) = (baked(&scene), at(5.0, 5.0), at(25.0, 5.0));
    assert_eq!(path(&navigator, west, east).links, ["slide"]);
    assert_eq!(path(&navigator, east, west).links, ["toll"]);

    navigator.set_link_enabled("gate", true).unwrap();
    assert_eq!(path(&navigator, east, west).links, ["gate"]);
    let edited = scene.with_obstacle(Obstacle::new([2.0, 0.0, 8.0], [3.0, 1.0, 9.0]));
    assert!(navigator.bake(&edited, "all").into_result().unwrap());
    assert_eq!(path(&navigator, east, west).links, ["gate"]);
    assert_says(navigator.set_link_enabled("gait", true), &["\"gait\""]);
}

#[test]
fn each_profile_has_its_own_mesh_and_links() {
    let door = floor(30.0, 10.0)
        .cuboid([14.0, 0.0, 0.0], [16.0, 3.0, 4.4])
        .cuboid([14.0, 0.0, 5.6], [16.0, 3.0, 10.0]);
    let scene = scene_of(door)
        .with_bounds(Bounds::everywhere("rat").with_agent(small()))
        .with_link(Link::new("pipe", at(3.0, 8.0), at(27.0, 8.0)).with_max_radius(0.5));
    let navigator = baked(&scene);
    let find = |profile| {
        navigator.find_path(at(3.0, 5.0), at(27.0, 5.0), &Request::for_profile(profile)).unwrap()
    };
    assert_eq!([find("rat").status, find("all").status], [PathStatus::Full, PathStatus::Partial]);
    let links =
        navigator.profiles().into_iter().map(|p| p.nav_mesh().off_mesh_connections().count());
    assert_eq!(links.collect::<Vec<_>>(), [0, 1]);
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn turned_obstacles_and_solids_keep_agents_out(
        yaw in 0f32..360.0, half_x in 0.05f32..8.0, half_z in 0.05f32..8.0, is_solid: bool,
    ) {
        let (half, place) = (Vec3::new(half_x, 4.0, half_z), Transform::at(at(19.0, 20.0)).with_yaw(yaw));
        let block = geometry(Shapes::new().cuboid((-half).into(), half.into())).with_solid(true);
        let navigator = baked(&match is_solid {
            true => scene_of(floor(40.0, 40.0)).with_geometry(block.with_transform(place)),
            false => scene_of(floor(40.0, 40.0)).with_obstacle(Obstacle::new(-half, half).with_transform(place)),
        });
        for (i, j) in (-24..=24).flat_map(|i| (-24..=24).map(move |j| (i, j))) {
            let local = at(i as f32, j as f32) * 0.5;
            let gap = (local.abs() - half).max(Vec3::ZERO).length();
            // An outline may stray 1.3 cells from the 0.6 that erosion keeps free.
            if !(0.15..1.7).contains(&gap) {
                prop_assert_eq!(is_on_mesh(&navigator, place.apply(local)), gap > 1.0, "{}", local);
            }
        }
    }
}
