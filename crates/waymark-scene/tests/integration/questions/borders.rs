//! `borders_near`, on levels whose every edge is known.

use super::*;

fn borders(navigator: &Navigator, point: Vec3, radius: f32) -> Vec<BorderEdge> {
    navigator.borders_near(point, radius, &Request::default()).unwrap()
}

fn length_of(edges: &[BorderEdge], is_wanted: impl Fn(Border) -> bool) -> f32 {
    edges
        .iter()
        .filter(|edge| is_wanted(edge.border))
        .map(|edge| edge.start.distance(edge.end))
        .sum()
}

#[test]
fn one_edge_is_a_wall_where_a_railing_stands_and_a_drop_where_it_ends() {
    // The railing is beyond the deck, so the mesh's edge runs straight past its end.
    let shapes = floor_under_deck().cuboid([20.0, 5.0, 5.0], [20.1, 6.2, 10.0]);
    let (scene, center) = (scene_of(shapes), Vec3::new(18.0, 5.0, 5.0));
    let edges = borders(&baked(&scene), center, 4.0);
    // The edge is at x = 19.4, which the circle meets 3.75 to either side. A body needs half a unit to pass.
    let is_drop =
        |border| matches!(border, Border::Drop { height: Some(h) } if (h - 5.0).abs() < 0.01);
    assert_near(length_of(&edges, is_drop), 3.25, 0.35);
    assert_near(length_of(&edges, |border| border == Border::Wall), 4.25, 0.35);
    for edge in &edges {
        assert!(edge.outward.abs_diff_eq(Vec3::X, 0.01) && edge.start.y == 5.0, "{edge:?}");
        assert_eq!(is_drop(edge.border), edge.start.z.max(edge.end.z) < 5.0);
    }
    assert!(borders(&baked(&scene), center.with_y(0.0), 1.0).is_empty(), "the deck is overhead");
    let by_mesh_alone = borders(&from_artifacts(&scene), center.with_z(2.5), 1.5);
    assert!(!by_mesh_alone.is_empty() && by_mesh_alone.iter().all(|edge| is_drop(edge.border)));
}

#[test]
fn what_closes_the_way_to_a_ledge_is_a_wall() {
    let (min, max) = (Vec3::new(19.6, 4.0, -1.0), Vec3::new(21.0, 7.0, 11.0));
    let gate = Area::new("gate", min.with_x(19.2), max).with_key("red");
    let items: [Item; 3] = [
        Area::new("closed", min, max).with_blocked(true).into(),
        Obstacle::new(min, max.with_y(5.1)).into(),
        gate.into(),
    ];
    for (item, has_key) in items.into_iter().zip([false, false, true]) {
        let (navigator, center) = (baked(&scene_of(floor_under_deck())), Vec3::new(18.0, 5.0, 5.0));
        navigator.add(item).unwrap();
        navigator.update().unwrap();
        let edges = borders(&navigator, center, 3.0);
        assert!(
            !edges.is_empty() && edges.iter().all(|edge| edge.border == Border::Wall),
            "{edges:?}"
        );
        let with_key = navigator.borders_near(center, 3.0, &Request::default().with_keys(["red"]));
        assert_eq!(with_key.unwrap()[0].border != Border::Wall, has_key);
    }
}

#[test]
fn the_end_of_a_bounds_is_a_wall_and_the_rim_of_the_world_a_drop() {
    let scene = Scene::new()
        .with_geometry(geometry(floor(60.0, 30.0)))
        .with_bounds(strip("west", -9.0, 30.0));
    let edges = borders(&baked(&scene), at(10.0, 15.0), f32::INFINITY);
    assert_near(length_of(&edges, |border| border == Border::Wall), 28.8, 1.3);
    assert_near(
        length_of(&edges, |border| border == Border::Drop { height: None }),
        28.8 + 2.0 * 29.4,
        1.3,
    );
    assert_near(edges[0].start.x, 0.6, 0.01);
}

#[test]
fn in_a_town_each_edge_ends_the_mesh_and_the_first_is_the_nearest() {
    let navigator = baked(&town(64.0, 1, 0.0));
    for point in spots(&navigator, 0..60) {
        let edges = borders(&navigator, point, 6.0);
        let distance = |edge: &BorderEdge| {
            let (along, offset) =
                ((edge.end - edge.start).with_y(0.0), (point - edge.start).with_y(0.0));
            offset.distance(along * (offset.dot(along) / along.length_squared()).clamp(0.0, 1.0))
        };
        assert!(edges.iter().all(|edge| distance(edge) <= 6.001));
        let wall = navigator.distance_to_wall(point, 6.0, &Request::default()).unwrap();
        let (first, wall) =
            (edges.first().map_or(6.0, distance), wall.map_or(6.0, |wall| wall.distance));
        // That query does not go up stairs and back, so it can miss a wall that is overhead.
        let is_level = edges.first().is_none_or(|edge| (edge.start.y - point.y).abs() < 0.5);
        assert!(
            first <= wall + 0.1 && (first >= wall - 0.1 || !is_level),
            "{point}: {first} for {wall}"
        );
        for edge in edges.iter().filter(|edge| edge.start.distance(edge.end) > 0.2) {
            let middle = edge.start.midpoint(edge.end);
            let (inside, outside) = (middle - edge.outward * 0.01, middle + edge.outward * 0.1);
            let trace = navigator.trace(inside, outside, &Request::default()).unwrap();
            assert!(matches!(trace, Trace::Blocked { .. }), "{edge:?}");
        }
    }
}
