//! Each search crosses where it is shortest.

use waymark::{Crossings, FlowField, Islands, LinkKind, NavMeshQuery, PathCorridor, QueryFilter};

use super::*;

/// How far apart the links are that stand for a wide one.
const DENSE: f32 = 0.15;

/// The same mesh with a link between points for each lane that has ground at both ends.
fn with_dense_lanes(mesh: &NavMesh, links: &[OffMeshConnection]) -> NavMesh {
    let query = NavMeshQuery::new(mesh);
    let has_ground = |point: &Vec3| {
        query.snap(*point, &QueryFilter::default()).is_ok_and(|(_, on)| on.distance(*point) < 2e-3)
    };
    let lanes_of = |link: &OffMeshConnection| {
        let (link, count) =
            (*link, (link.spans[0].length().max(link.spans[1].length()) / DENSE).ceil());
        let lanes = (0..=count as u32).map(move |lane| link.lane(lane as f32 / count));
        let point_link = move |[start, end]: [Vec3; 2]| OffMeshConnection {
            start,
            end,
            spans: [Vec3::ZERO; 2],
            ..link
        };
        lanes.filter(|lane| lane.iter().all(has_ground)).map(point_link)
    };
    with_links(mesh.clone(), links.iter().flat_map(lanes_of))
}

/// The length of the shortest path, if there is one.
fn shortest_length(query: &mut NavMeshQuery<'_>, [from, to]: [Spot; 2]) -> Option<f32> {
    let path =
        query.find_shortest_path(from.0, to.0, from.1, to.1, &QueryFilter::default()).unwrap();
    (!path.is_partial()).then(|| path.straight().length())
}

#[track_caller]
fn assert_keeps_to_lanes(path: &waymark::StraightPath, links: &[OffMeshConnection]) {
    assert_eq!(path.link_crossings().count(), path.links().len());
    for crossing in path.link_crossings() {
        let (link, ends) = (&links[crossing.id as usize], [crossing.arc.start, crossing.arc.end]);
        assert_eq!(path[crossing.waypoint..][..2], ends);
        let is_lane = |[start, end]: [Vec3; 2]| {
            let lane = lane_near(link, start);
            lane[0].distance(start) < 0.04 && lane[1].distance(end) < 0.15
        };
        assert!(is_lane(ends) || link.bidirectional && is_lane([ends[1], ends[0]]), "{ends:?}");
    }
}

#[test]
fn every_search_crosses_parallel_edges_as_if_the_gap_were_closed() {
    let (mesh, mut random) = (with_links(banks(), [bridge(4.0, 28.0)]), Random::new(1));
    for _ in 0..100 {
        let from = at(random.range(1.0, 20.0), random.range(0.5, 31.0));
        let to = at(random.range(24.0, 31.0), random.range(0.5, 31.0));
        let [near, far] = [20.0 - from.x, to.x - 24.0];
        let z = (from.z + (to.z - from.z) * near / (near + far)).clamp(4.0, 28.0);
        let expected = from.distance(at(20.0, z)) + 4.0 + at(24.0, z).distance(to);
        for (_, path) in [routes(&mesh, from, to), routes(&mesh, to, from)].concat() {
            assert_near(path.length(), expected, 2e-3);
            assert_near(path[1].z, z, 0.05);
        }
    }
}

#[test]
fn searches_agree_with_dense_links_between_points() {
    let filter = QueryFilter::default();
    let (mut sums, mut crossings) = ([0.0; 5], 0);
    for seed in 0..12 {
        let (ground, links) = random_strips(seed);
        let (dense, mesh) = (with_dense_lanes(&ground, &links), with_links(ground, links.clone()));
        let (mut oracle, mut query) = (NavMeshQuery::new(&dense), NavMeshQuery::new(&mesh));
        let islands = Islands::new(&mesh, &filter).unwrap();
        for pair in spots(&mesh, 30, seed).chunks(2) {
            let [from, to] = [pair[0].1, pair[1].1].map(|point| snap(&mesh, point));
            let expected = shortest_length(&mut oracle, [from, to]);
            assert_eq!(islands.can_reach(from.0, to.0).unwrap(), expected.is_some(), "{seed}");
            let cost = query.find_path_costs(from.0, from.1, &[to], &filter).unwrap()[0];
            assert_eq!(cost.is_some(), expected.is_some());
            let all = routes(&mesh, from.1, to.1);
            assert!(all.iter().all(|(corridor, _)| corridor.is_partial() == expected.is_none()));
            let Some((expected, cost)) = expected.zip(cost) else { continue };
            let field = FlowField::new(&mesh, &[to], &filter).unwrap();
            assert_near(cost, expected, 0.02 * expected + 0.5);
            assert_near(field.distance(from.0, from.1).unwrap(), expected, 0.02 * expected + 0.5);
            // The shortest, Detour's, the hierarchy's and the flow field's.
            let limits = [
                1.003 * expected + 0.05,
                1.6 * expected + 1.0,
                1.15 * expected + 1.0,
                1.02 * expected + 0.05,
            ];
            for (((_, path), limit), sum) in all.iter().zip(limits).zip(&mut sums) {
                assert_keeps_to_lanes(path, &links);
                let least = expected - 2.0 * DENSE * path.links().len() as f32 - 1e-3;
                assert!((least..=limit).contains(&path.length()), "{seed}: {expected}, {path:?}");
                *sum += path.length();
            }
            (sums[4], crossings) = (sums[4] + expected, crossings + all[0].1.links().len());
        }
    }
    assert!(crossings > 100, "{crossings}");
    assert!(sums[0] < 1.0002 * sums[4] && sums[1] < 1.04 * sums[4], "{sums:?}");
}

#[test]
fn the_index_changes_no_path() {
    for seed in 20..26 {
        let (ground, links) = random_strips(seed);
        // The index describes tiles as they were before any cut, so these must not remember theirs.
        let bytes = ground.to_binary_bytes().unwrap();
        let [plain, indexed] =
            [(); 2].map(|()| with_links(NavMesh::from_bytes(&bytes).unwrap(), links.clone()));
        indexed.prepare_shortest_paths();
        let mut queries = [&plain, &indexed].map(NavMeshQuery::new);
        for pair in spots(&plain, 60, seed).chunks(2) {
            let lengths =
                queries.each_mut().map(|query| shortest_length(query, [pair[0], pair[1]]));
            assert_eq!(lengths[0], lengths[1]);
        }
    }
}

/// The least length from `from` to `to` over some links in a row on open ground, by dynamic programming.
fn least_length_over(links: &[OffMeshConnection], from: Vec3, to: Vec3) -> f32 {
    let mut ways = vec![(from, 0.0)];
    let length_to = |ways: &[(Vec3, f32)], point: Vec3| {
        ways.iter().map(|(at, length)| length + at.distance(point)).fold(f32::MAX, f32::min)
    };
    for link in links {
        let lanes = (0..=300).map(|lane| link.lane(lane as f32 / 300.0));
        ways = lanes
            .map(|[start, end]| (end, length_to(&ways, start) + start.distance(end)))
            .collect();
    }
    length_to(&ways, to)
}

#[test]
fn the_lanes_of_many_links_in_a_row_are_chosen_together() {
    let mut random = Random::new(5);
    for count in [2, 3, 5, 8, 12].into_iter().cycle().take(20) {
        // Strips of ground between the chasms are as narrow as the top of a wall.
        let west = |link: usize| 4.0 + 2.0 * link as f32;
        let cuts = Vec::from_iter((0..count).map(|link| chasm(west(link), west(link) + 1.5)));
        let links = Vec::from_iter((0..count).map(|link| {
            let mut edge =
                |x: f32| [at(x, random.range(1.0, 12.0)), at(x, random.range(20.0, 31.0))];
            OffMeshConnection::between_edges(edge(west(link)), edge(west(link) + 1.5))
        }));
        let mesh = with_links(with_cuts(&squares(), &cuts), links.clone());
        let [from, to] = [1.0, 31.0].map(|x| at(x, random.range(1.0, 31.0)));
        let expected = least_length_over(&links, from, to);
        for (_, path) in routes(&mesh, from, to) {
            assert_eq!(path.links().len(), count);
            let excess = path.length() / expected - 1.0;
            assert!(
                (-2e-3..if count > 8 { 0.01 } else { 1e-4 }).contains(&excess),
                "{count}: {excess}"
            );
        }
    }
}

#[test]
fn a_lane_is_never_left_for_another() {
    // A wall parts each bank, so that the south of one leads only to the south of the other.
    let cuts = [chasm(20.0, 24.0), block([-1.0, 15.0], [65.0, 17.0])];
    let mesh = with_links(with_cuts(&squares(), &cuts), [bridge(4.0, 28.0)]);
    assert_eq!(mesh.summary().islands, 2);
    for (from, to, is_reached) in [(5.0, 10.0, true), (25.0, 50.0, true), (5.0, 25.0, false)] {
        let all = routes(&mesh, at(10.0, from), at(30.0, to));
        assert!(all.iter().all(|(corridor, _)| corridor.is_partial() != is_reached));
    }
}

#[test]
fn a_cheap_link_within_one_polygon_is_taken_on_its_best_lane() {
    let link = OffMeshConnection::between_edges(
        [at(5.0, 2.0), at(5.0, 18.0)],
        [at(35.0, 2.0), at(35.0, 18.0)],
    );
    let mesh = with_links(quad(40.0, 20.0), [link.with_cost(0.1)]);
    for (from, to) in [(at(1.0, 4.0), at(39.0, 8.0)), (at(39.0, 8.0), at(1.0, 4.0))] {
        for (_, path) in routes(&mesh, from, to) {
            assert_eq!(path.len(), 4);
            assert_near(path[1].z, 6.0, 0.01);
        }
    }
}

#[test]
fn a_breach_is_priced_over_the_best_lane() {
    let wall = block([40.0, -1.0], [41.0, 65.0]).with_breakable_gate(1);
    let mut mesh =
        with_links(with_cuts(&squares(), &[chasm(20.0, 24.0), wall]), [bridge(2.0, 30.0)]);
    mesh.set_break_cost(1, 10.0).unwrap();
    let [(from, start), (to, end)] =
        [at(18.0, 3.0), at(50.0, 10.0)].map(|point| snap(&mesh, point));
    let mut query = NavMeshQuery::new(&mesh);
    let breach = query.find_breach(from, to, start, end, &QueryFilter::default(), f32::INFINITY);
    assert_near(breach.unwrap().unwrap().cost, 28_f32.hypot(7.0) + 4.0 + 10.0, 0.2);
}

#[test]
fn dear_ground_moves_the_crossing() {
    // A marsh covers the far bank up to z = 20, and the way round it is cheaper.
    let marsh = block([24.0, -1.0], [31.0, 20.0]).with_effect(waymark::Effect::Mark {
        area: Some(3),
        flags: None,
        priority: 0,
    });
    let mut mesh =
        with_links(with_cuts(&squares(), &[chasm(20.0, 24.0), marsh]), [bridge(2.0, 30.0)]);
    mesh.set_area_cost(3, 20.0).unwrap();
    let [(from, start), (to, end)] =
        [at(10.0, 10.0), at(40.0, 10.0)].map(|point| snap(&mesh, point));
    let mut query = NavMeshQuery::new(&mesh);
    let path = query.find_shortest_path(from, to, start, end, &QueryFilter::default()).unwrap();
    let expected = plan_length(&[start, at(20.0, 20.0), at(31.0, 20.0), end]);
    assert_near(path.corridor().cost(), expected, 0.03 * expected);
    assert_keeps_to_lanes(
        &query.find_waypoints(&path, Crossings::Ground).unwrap(),
        &[bridge(2.0, 30.0)],
    );
}

#[test]
fn a_corridor_heads_for_the_best_lane_and_takes_the_one_at_its_feet() {
    let mesh = with_links(banks(), [bridge(4.0, 28.0).with_kind(LinkKind::Jump).with_id(7)]);
    let (start, end) = (at(16.0, 6.0), at(28.0, 14.0));
    let (polys, path) = route(&mesh, start, end);
    let reported = path.link_crossings().next().unwrap();
    assert_eq!((reported.waypoint, reported.id, reported.kind), (1, 7, LinkKind::Jump));
    assert_near(reported.arc.point_at(0.5).y, 1.0, 1e-3);

    let (mut query, mut corridor) =
        (NavMeshQuery::new(&mesh), PathCorridor::new(polys[0], start).unwrap());
    corridor.set_corridor(end, &polys).unwrap();
    let corners = corridor.find_corners(&query, 4).unwrap();
    assert!(corners.len() == 1 && corners[0].distance(at(20.0, 10.0)) < 0.01);
    corridor.move_position(&mut query, at(19.9, 8.0), &QueryFilter::default()).unwrap();
    let crossing = corridor.move_over_off_mesh_connection(&query, corners.polygons()[0]).unwrap();
    assert!(crossing.start.distance(at(20.0, 8.0)) + crossing.end.distance(at(24.0, 8.0)) < 0.01);
    assert_eq!((crossing.kind, crossing.arc().shape), (LinkKind::Jump, reported.arc.shape));
}
