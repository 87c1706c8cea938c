//! Random meshes, as drawn and also turned and moved, so that no point is exactly on its edge.

use recast_test_levels::Random;
use waymark::planar::*;

use super::exact::{Exact, Point, SIDE, lattice};
use super::{length, shortest};

fn placement(round: usize) -> impl Fn(Point) -> Vec2 + Copy {
    let (angle, shift) = [(0.0, 0.0), (round as f64, 0.0), (round as f64, 300.0)][round % 3];
    let (sin, cos) = f64::sin_cos(angle);
    move |point| {
        let [x, y] = point.map(|v| v as f64);
        Vec2::new((x * cos - y * sin + shift) as f32, (x * sin + y * cos - shift) as f32)
    }
}

/// Near `from`, and more often than not on an edge or a corner.
fn point_near(random: &mut Random, from: Point) -> Point {
    from.map(|v| {
        let (v, step) = (v + random.below(15) as i64 - 7, [1, 2, SIDE][random.below(3)]);
        (v + step / 2) / step * step
    })
}

#[test]
fn points_segments_and_paths_agree_with_brute_force() {
    let (random, mut walkable) = (&mut Random::new(1), 0);
    for round in 0..90 {
        let (exact, place) = (Exact::random(random), placement(round));
        let mesh = exact.mesh(place);
        assert_eq!(mesh.validate(), Ok(()));
        for point in lattice() {
            assert_eq!(mesh.locate_cells(place(point)), exact.cells_at(point));
            assert_eq!(mesh.locate_point(place(point)), exact.cells_at(point).first().copied());
        }
        for _ in 0..400 {
            let mut path = vec![point_near(random, [2 * SIDE, SIDE + 3])];
            (0..1 + random.below(3)).for_each(|i| path.push(point_near(random, path[i])));
            let (a, b, expected) = (path[0], path[1], exact.is_walkable(&path));
            assert_eq!(
                mesh.path_is_walkable(path.iter().map(|&p| place(p))),
                expected,
                "{round}: {path:?}"
            );
            assert_eq!(mesh.segment_is_walkable(place(a), place(b)), exact.is_walkable(&[a, b]));
            assert_eq!(mesh.query(place(a), place(b)).is_connected(), exact.are_connected(a, b));
            walkable += usize::from(expected);
        }
    }
    assert!((5_000..31_000).contains(&walkable), "{walkable}");
}

/// A shortest path bends only at portals' ends: Dijkstra over those, by the cell that it is in.
pub(super) fn shortest_by_brute_force(mesh: &CellMesh, from: Vec2, to: Vec2) -> Option<f32> {
    let within = |cell: usize, point: Vec2| {
        let corners = mesh.cells()[cell].corners();
        point.move_towards(corners.iter().sum::<Vec2>() / corners.len() as f32, 2e-3)
    };
    let mut nodes = vec![(to, f32::INFINITY), (from, 0.0)];
    for portal in mesh.portals() {
        let [a, b] = portal.ends();
        for end in [a.move_towards(b, 4e-3), b.move_towards(a, 4e-3)] {
            nodes.extend(portal.cells().map(|cell| (within(cell, end), f32::INFINITY)));
        }
    }
    loop {
        let nearest = (0..nodes.len()).min_by(|&a, &b| nodes[a].1.total_cmp(&nodes[b].1))?;
        let (at, distance) = nodes.swap_remove(nearest);
        if at == to || distance.is_infinite() {
            return distance.is_finite().then_some(distance);
        }
        for (next, known) in &mut nodes {
            if distance + at.distance(*next) < *known && mesh.segment_is_walkable(at, *next) {
                *known = distance + at.distance(*next);
            }
        }
    }
}

/// Compares eight paths on a random mesh, and returns how many of them exist.
fn compare_shortest_paths(random: &mut Random, round: usize) -> usize {
    let (exact, place) = (Exact::random(random), placement(round));
    let (mesh, offset) = (exact.mesh(place), (place([3, 1]) - place([0, 0])) * 0.1);
    let nav_mesh = mesh.to_nav_mesh().unwrap();
    let inside: Vec<_> =
        lattice().map(|p| place(p) + offset).filter(|p| mesh.is_walkable(p)).collect();
    let mut found = 0;
    for _ in 0..8 {
        let [from, to] = [0; 2].map(|_| inside[random.below(inside.len())]);
        let path = shortest(&nav_mesh, from, to);
        assert_eq!(path.is_some(), mesh.query(from, to).is_connected());
        let Some(path) = path else { continue };
        assert!(mesh.path_is_walkable(&path), "{round}: {path:?}");
        let expected = shortest_by_brute_force(&mesh, from, to).unwrap();
        assert!((length(&path) - expected).abs() < 0.08, "{round}: {path:?}, not {expected}");
        found += 1;
    }
    found
}

#[test]
fn shortest_paths_on_the_nav_mesh_are_walkable_and_as_short_as_brute_force() {
    let random = &mut Random::new(2);
    let found: usize = (0..150).map(|round| compare_shortest_paths(random, round)).sum();
    assert!(found > 200, "{found}");
}

#[test]
fn shortest_paths_follow_lines_of_doors_that_rounding_has_bent() {
    let cases = [
        (1075, 6_486_311_643_834_735_447, "a corner is reached on both sides of a wall"),
        (1367, 1_428_953_899_152_453_295, "a view along the doors can turn back"),
        (1811, 11_453_811_272_680_122_362, "a door in sight faces away"),
        (2454, 8_171_467_850_725_469_912, "a door lies just behind a post in the open"),
        (7086, 485_770_494_408_759_705, "the same, from another room"),
    ];
    for (round, seed, what) in cases {
        assert!(compare_shortest_paths(&mut Random::new(seed), round) > 0, "{what}");
    }
}

#[test]
fn no_method_panics_on_nonsense() {
    let numbers = [
        0.0,
        0.0,
        1.0,
        1.0,
        2.0,
        3.0,
        -1.0,
        1e-40,
        2e9,
        f32::MAX,
        f32::MIN,
        f32::INFINITY,
        f32::NAN,
    ];
    let (random, mut refused) = (&mut Random::new(3), 0);
    for round in 0..4000 {
        let tame = [7, numbers.len()][round % 2];
        let point = |random: &mut Random| [0; 2].map(|_| numbers[random.below(tame)]);
        let cells = Vec::from_iter(
            (0..random.below(4))
                .map(|id| Cell::new(id as u64, (0..2 + random.below(3)).map(|_| point(random)))),
        );
        let portals = (0..random.below(3)).map(|_| {
            CellPortal::new(random.below(4), random.below(3), point(random), point(random))
        });
        let mesh = CellMesh::new(cells, portals);
        let (a, b) = (point(random), point(random));
        assert!(!mesh.segment_is_walkable(a, b) || mesh.query(a, b).is_connected());
        assert_eq!(DynamicCellMesh::new(mesh.clone()).snapshot().is_ok(), mesh.validate().is_ok());
        refused += usize::from(mesh.to_nav_mesh().is_err());
    }
    assert!((1000..4000).contains(&refused));
}
