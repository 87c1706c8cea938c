//! `walking_range`, against geometry and against single paths.

use std::f32::consts::PI;

use landmark_common::geometry::upward_area2;

use super::*;

fn range(navigator: &Navigator, start: Vec3, limit: f32) -> WalkingRange {
    navigator.walking_range(start, limit, &Request::default()).unwrap()
}

#[test]
fn on_open_ground_it_is_a_disc() {
    let navigator = baked(&scene_of(floor(100.0, 100.0)));
    // The second start is on the corner of four tiles.
    for (start, radius) in [(at(47.0, 52.0), 1.0), (at(38.4, 38.4), 9.0), (at(47.0, 52.0), 40.0)] {
        let range = range(&navigator, start, radius);
        assert_near(range.area() / (PI * radius * radius), 0.995, 0.01);
        let mut corners = range.pieces().iter().flat_map(|piece| &piece.corners);
        assert!(corners.all(|corner| corner.distance(start) <= radius * 1.005));
    }
    assert_near(range(&navigator, at(5.0, 5.0), f32::INFINITY).area(), 98.8 * 98.8, 3.0);
    assert_eq!(range(&navigator, at(5.0, 5.0), 0.0).area(), 0.0);
}

#[test]
fn one_huge_polygon_is_clipped_to_the_limit() {
    let corners = [at(0.0, 0.0), at(0.0, 5000.0), at(5000.0, 5000.0), at(5000.0, 0.0)];
    let tile = waymark::NavMeshCreateParamsBuilder::from_polygons(corners, [[0, 1, 2, 3]]);
    let (mesh, filter) =
        (NavMesh::from_tile(tile.build().unwrap()).unwrap(), QueryFilter::default());
    let mut query = waymark::NavMeshQuery::new(&mesh);
    for (start, share) in [(at(700.0, 900.0), 1.0), (at(0.0, 900.0), 0.5), (at(0.0, 0.0), 0.25)] {
        let (poly, start) = query.snap(start, &filter).unwrap();
        let range = query.find_walking_range(poly, start, 10.0, &filter).unwrap();
        assert_near(range.area() / (share * PI * 100.0), 0.995, 0.006);
        assert!(range.contains(start + at(9.9, 0.1)) && !range.contains(start + at(10.1, 0.1)));

        let is_far_east = |point: Vec3| point.x > start.x + 1000.0;
        let place = query.find_nearest_place(poly, start, 2000.0, &filter, is_far_east).unwrap();
        assert_near(place.unwrap().cost, 1005.0, 5.0);
    }
}

#[test]
fn walls_storeys_gates_and_mud_bound_it() {
    let scene = scene_of(floor_under_deck().cuboid([24.0, 0.0, 0.0], [25.0, 3.0, 16.0]))
        .with_area(Area::new("mud", [0.0, -1.0, 12.0], [23.0, 1.0, 21.0]).with_cost(5.0))
        .with_area(Area::new("gate", [12.0, -1.0, -1.0], [13.0, 1.0, 21.0]).with_key("red"));
    let (navigator, start) = (baked(&scene), at(18.0, 5.0));
    let range = range(&navigator, start, 12.0);
    let (beside_wall, behind_wall, overhead) = (at(23.9, 5.0), at(27.0, 5.0), start.with_y(5.0));
    assert!(
        range.contains(beside_wall) && !range.contains(behind_wall) && !range.contains(overhead)
    );
    // It is 7 to the mud, and the other 5 pay for 1 of that.
    assert!(range.contains(at(18.0, 12.9)) && !range.contains(at(18.0, 13.1)));
    assert!(!range.contains(at(12.5, 5.0)) && !range.contains(at(10.0, 5.0)));
    let with_key = navigator.walking_range(start, 12.0, &Request::default().with_keys(["red"]));
    assert!(with_key.unwrap().contains(at(10.0, 5.0)));
    assert!(!range.contains(Vec3::NAN));
}

#[test]
fn its_convex_pieces_cover_once_just_what_paths_reach() {
    for (seed, shift) in [(1, 0.0), (3, 20_000.0)] {
        let navigator = baked(&town(64.0, seed, shift));
        let (points, mut inside) = (spots(&navigator, 100..500), 0);
        for (start, limit) in spots(&navigator, 0..4).into_iter().zip([15.0, 25.0, 35.0, 50.0]) {
            let range = range(&navigator, start, limit);
            let costs = navigator.path_costs(start, &points, &Request::default()).unwrap();
            for (&point, cost) in points.iter().zip(costs) {
                let [least, most] =
                    promised_costs(&navigator, start, point).unwrap_or([f32::MAX; 2]);
                let is_right = if range.contains(point) { least <= limit } else { most > limit };
                assert!(is_right, "{start} {point}");
                let cost = cost.unwrap_or(f32::MAX);
                if (cost - limit).abs() > 0.005 * limit + 2e-6 * shift {
                    assert_eq!(range.contains(point), cost < limit, "{start} {point} {cost}");
                }
                let holds = |piece: &&RangePiece| {
                    let mut edges = piece.corners.iter().zip(piece.corners.iter().cycle().skip(1));
                    piece.corners.iter().any(|corner| (corner.y - point.y).abs() < 1.0)
                        && edges.all(|(&a, &b)| {
                            upward_area2([a, b, point]) > 0.03 * f64::from(a.distance(b))
                        })
                };
                let polys: Vec<_> =
                    range.pieces().iter().filter(holds).map(|piece| piece.poly).collect();
                assert!(
                    polys.windows(2).all(|pair| pair[0] != pair[1]),
                    "{point} is covered twice"
                );
                inside += usize::from(!polys.is_empty());
            }
        }
        assert!(inside > 150, "{inside}");
    }
}
