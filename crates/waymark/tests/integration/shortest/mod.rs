mod brute_force;
mod edited;
mod weighted;

use recast_test_levels::{Random, Scene};
use waymark::{
    Crossings, NavMesh, NavMeshCreateParamsBuilder, NavMeshQuery, OffMeshConnection, PolyFlags,
    QueryFilter, ShortestPath, Vec3,
};

use crate::support::*;

fn shortest(mesh: &NavMesh, from: Vec3, to: Vec3) -> ShortestPath {
    let ((start_ref, start), (end_ref, end)) = (snap(mesh, from), snap(mesh, to));
    NavMeshQuery::new(mesh)
        .find_shortest_path(start_ref, end_ref, start, end, &QueryFilter::default())
        .unwrap()
}

#[test]
fn open_tiled_ground_is_crossed_in_one_leg() {
    let mesh = bake(floor(60.0, 60.0), 32);
    let path = shortest(&mesh, at(7.0, 9.0), at(42.0, 30.0));
    assert_near(path.straight().length(), 40.82, 0.005);
    // Detour's search bends at the corners of tiles.
    assert!(route(&mesh, at(7.0, 9.0), at(42.0, 30.0)).1.length() > 40.9);
    for pair in spots(&mesh, 2_000, 1)
        .chunks(2)
        .filter(|pair| pair.iter().all(|spot| (spot.1 - at(30.0, 30.0)).abs().max_element() < 28.0))
    {
        assert!(shortest(&mesh, pair[0].1, pair[1].1).straight().len() <= 2, "{pair:?}");
    }
}

#[test]
fn a_path_leaves_a_corner_that_tiles_round_differently_in_any_direction() {
    let level = Scene::new().floor([500.0, 500.0], [600.0, 600.0], 0.0).build();
    let config = landmark::RecastConfig { tile_size: 24, ..Default::default() };
    let (mesh, filter) = (bake_mesh(&level, config.with_compat(true)), QueryFilter::default());
    let mut query = NavMeshQuery::new(&mesh);
    let is_inland = |point: &Vec3| flat(*point - at(550.0, 550.0)).abs().max_element() < 28.0;
    for poly in mesh.polys() {
        for start in poly.corners().iter().copied().filter(is_inland) {
            for way in [at(20.0, 9.0), at(-9.0, 20.0), at(-20.0, -9.0), at(9.0, -20.0)] {
                let (to, end) = snap(&mesh, start + way);
                let path =
                    query.find_shortest_path(poly.reference(), to, start, end, &filter).unwrap();
                assert_near(path.straight().length(), way.length(), 1e-3);
            }
        }
    }
}

#[test]
fn a_short_step_out_of_a_notch_is_one_leg() {
    let xs = [0.375, 4.075, 4.075, 3.775, 3.775, 2.125, 2.125, 1.775, 1.775, 0.375];
    let zs = [0.375, 0.375, 2.675, 2.675, 1.175, 1.175, 1.275, 1.275, 1.175, 1.175];
    let tile = NavMeshCreateParamsBuilder::from_polygons(
        xs.into_iter().zip(zs).map(|(x, z)| at(x, z)),
        [Vec::from_iter(0..10)],
    );
    let (from, to) = (at(2.070_577_1, 1.232_610_2), at(2.074_013, 1.002_399_8));
    assert_eq!(
        shortest(&NavMesh::from_tile(tile.build().unwrap()).unwrap(), from, to)
            .straight()
            .waypoints(),
        [from, to]
    );
}

/// A floor with turned blocks that are too low to walk under and too thin to stand on.
fn flat_level(random: &mut Random, tile_size: i32) -> NavMesh {
    let mut scene = floor(24.0, 24.0);
    for _ in 0..7 {
        let block = Scene::new().cuboid([0.0; 3], [random.range(0.4, 9.0), 1.5, 0.5]);
        let angle = if random.chance(0.5) { 0.0 } else { random.range(0.0, 3.1) };
        scene = scene.place(block, angle, [random.range(2.0, 20.0), 0.0, random.range(2.0, 20.0)]);
    }
    bake(scene, tile_size)
}

#[test]
fn lengths_equal_a_visibility_graphs_on_flat_levels() {
    let (mut random, mut compared) = (Random::new(1), 0);
    for round in 0..24 {
        let mut mesh = flat_level(&mut random, [0, 16, 12, 27][round % 4]);
        let ends = spots(&mesh, 32, round as u64);
        if round % 4 == 1 {
            let jump = |pair: &[Spot]| {
                OffMeshConnection::new(pair[0].1, pair[1].1).with_bidirectional(random.chance(0.5))
            };
            mesh.add_off_mesh_connections(spots(&mesh, 8, 99).chunks(2).map(jump)).unwrap();
        } else if round % 4 == 2 {
            // It must touch no wall, or the graph would slip through where the two meet.
            let (mut query, filter) = (NavMeshQuery::new(&mesh), QueryFilter::default());
            let is_inland = |poly: &waymark::Poly<'_>| {
                let is_clear = |&corner: &Vec3| {
                    query
                        .find_distance_to_wall(poly.reference(), corner, 0.1, &filter)
                        .unwrap()
                        .is_none()
                };
                poly.corners().iter().all(is_clear)
                    && ends.iter().all(|end| end.0 != poly.reference())
            };
            let inland = mesh.polys().find(is_inland).unwrap().reference();
            mesh.set_poly_flags(inland, PolyFlags::DISABLED).unwrap();
        }
        let mut query = NavMeshQuery::new(&mesh);
        for pair in ends.chunks(2) {
            let path = query
                .find_shortest_path(
                    pair[0].0,
                    pair[1].0,
                    pair[0].1,
                    pair[1].1,
                    &QueryFilter::default(),
                )
                .unwrap();
            let expected =
                brute_force::shortest_length_below(&mesh, [pair[0].1, pair[1].1], f64::INFINITY);
            assert_eq!(path.is_partial(), expected.is_infinite(), "round {round}: {pair:?}");
            if !path.is_partial() {
                assert!(
                    (f64::from(plan_length(path.straight())) - expected).abs() < 2e-3,
                    "round {round}: {expected} against {path:?}"
                );
                compared += 1;
            }
        }
    }
    assert!(compared > 300);
}

#[test]
fn it_is_never_longer_than_detours_and_every_leg_is_on_the_mesh() {
    for mesh in towns() {
        let (mut mesh, ends) = (mesh.clone(), spots(mesh, 1_200, 3));
        spots(&mesh, 10, 4)
            .iter()
            .for_each(|spot| mesh.set_poly_flags(spot.0, PolyFlags::DISABLED).unwrap());
        let (mut query, filter) = (NavMeshQuery::new(&mesh), QueryFilter::default());
        for pair in ends.chunks(2) {
            let ((from, start), (to, end)) = (pair[0], pair[1]);
            let (path, corridor) = (
                query.find_shortest_path(from, to, start, end, &filter).unwrap(),
                query.find_path(from, to, start, end, &filter).unwrap(),
            );
            let detour = query.find_straight_path(start, end, &corridor).unwrap();
            assert_eq!(path.is_partial(), corridor.is_partial());
            // Detour's rounded portals let it shave a little off a corner on a tile border.
            assert!(
                path.corridor().last() != corridor.last()
                    || plan_length(path.straight())
                        <= plan_length(&detour) + 0.02 + tolerance(start),
                "{path:?} against {detour:?}"
            );
            assert!(
                path.corridor()[1..].iter().all(|&poly| query.is_valid_poly_ref(poly, &filter))
            );
            for (leg, step) in path
                .straight()
                .windows(2)
                .flat_map(|leg| (0..=8).map(move |step| (leg, step as f32 / 8.0)))
            {
                assert!(
                    distance_from(&mesh, path.corridor(), leg[0] + (leg[1] - leg[0]) * step)
                        <= tolerance(start),
                    "{path:?}"
                );
            }
        }
    }
}

#[test]
fn with_unequal_costs_it_never_costs_more_than_detours() {
    let (mut random, mut saved) = (Random::new(5), 0);
    for mesh in &towns()[..2] {
        let (mut mesh, ends) = (mesh.clone(), spots(mesh, 600, 5));
        let polys: Vec<_> = mesh.polys().map(|poly| poly.reference()).collect();
        polys.into_iter().for_each(|poly| {
            mesh.set_poly_area(poly, [0, 0, 0, 0, 1, 2][random.below(6)]).unwrap();
        });
        let (mut query, filter) = (
            NavMeshQuery::new(&mesh),
            QueryFilter::default().with_area_cost(1, 6.0).unwrap().with_area_cost(2, 0.5).unwrap(),
        );
        for pair in ends.chunks(2) {
            let ((from, start), (to, end)) = (pair[0], pair[1]);
            let (path, corridor) = (
                query.find_shortest_path(from, to, start, end, &filter).unwrap(),
                query.find_path(from, to, start, end, &filter).unwrap(),
            );
            let legs =
                query.find_straight_path_with(start, end, &corridor, Crossings::All).unwrap();
            let price = |(leg, &poly): (&[Vec3], _)| {
                leg[0].distance(leg[1])
                    * filter.area_cost[usize::from(mesh.poly(poly).unwrap().area())]
            };
            let detours: f32 = legs.windows(2).zip(legs.polygons()).map(price).sum();
            assert!(path.corridor().cost() <= detours + 1e-3 || path.is_partial());
            saved += usize::from(path.corridor().cost() < detours - 0.1 && !path.is_partial());
        }
    }
    assert!(saved > 50, "only {saved} were cheaper");

    let (road, filter) =
        (crate::filters::floor_with_road(), QueryFilter::default().with_area_cost(1, 0.1).unwrap());
    let ((from, start), (to, end)) = (snap(&road, at(3.0, 10.0)), snap(&road, at(57.0, 10.0)));
    assert_near(
        NavMeshQuery::new(&road)
            .find_shortest_path(from, to, start, end, &filter)
            .unwrap()
            .corridor()
            .cost(),
        33.4,
        1.5,
    );
}

#[test]
fn a_connections_cost_decides_whether_it_is_taken() {
    let open = bake(floor(80.0, 40.0), 32);
    for (entrance, cost, taken) in
        [(at(22.0, 6.0), 0.5, true), (at(22.0, 6.0), 1.5, false), (at(3.0, 12.0), 0.0, true)]
    {
        let mut mesh = open.clone();
        mesh.add_off_mesh_connection(
            OffMeshConnection::new(entrance, at(68.0, 6.0)).with_cost(cost).with_id(4),
        )
        .unwrap();
        assert_eq!(
            shortest(&mesh, at(20.0, 5.0), at(70.0, 5.0)).straight().links() == [4],
            taken,
            "at cost {cost}"
        );
    }
}

#[test]
fn a_batch_gives_what_one_fresh_query_after_another_does() {
    let (mesh, filter) = (&towns()[1], QueryFilter::default());
    let pairs: Vec<[Spot; 2]> = spots(mesh, 600, 6).as_chunks().0.to_vec();
    let pathfinder =
        waymark::HierarchicalPathfinder::new(mesh, &filter, Default::default()).unwrap();
    let answer = |query: &mut NavMeshQuery<'_>,
                  fast: &mut waymark::HierarchicalPathfinder,
                  &[(from, start), (to, end)]: &[Spot; 2]| {
        (
            query.find_shortest_path(from, to, start, end, &filter).unwrap(),
            fast.find_path(query, from, to, start, end).unwrap(),
        )
    };
    let alone: Vec<_> = pairs
        .iter()
        .map(|pair| answer(&mut NavMeshQuery::new(mesh), &mut pathfinder.clone(), pair))
        .collect();
    assert!(mesh.query_batch_with(&pathfinder, &pairs, answer) == alone);
}

#[test]
fn a_cheap_link_in_a_far_corner_neither_changes_a_path_nor_floods_the_map() {
    let pillar = |scene: Scene, index: i32| {
        let [x, z] = [index % 20, index / 20].map(|at| (5 + 7 * at + index * index % 3) as f32);
        scene.cuboid([x, 0.0, z], [x + 0.5, 1.5, z + 0.5])
    };
    let plain = bake((0..400).fold(floor(150.0, 150.0), pillar), 64);
    let measure = |mesh: &NavMesh| {
        let mut length = 0.0;
        let memory = allocation_counter::measure(|| {
            length = shortest(mesh, at(2.0, 2.0), at(90.0, 40.0)).straight().length();
        });
        (length, memory.bytes_max)
    };
    let (length, memory) = measure(&plain);
    for (cost, flags) in
        [(0.5, PolyFlags::WALK), (0.0, PolyFlags::WALK), (0.0, PolyFlags::DISABLED)]
    {
        let mut mesh = plain.clone();
        let link = OffMeshConnection::new(at(2.0, 148.0), at(12.0, 148.0)).with_cost(cost);
        mesh.add_off_mesh_connection(link.with_flags(flags)).unwrap();
        // A search takes memory for all that it looks at.
        let with_link = measure(&mesh);
        assert!(
            with_link.0 == length && with_link.1 <= 2 * memory,
            "{with_link:?} against {memory}"
        );
    }
}
