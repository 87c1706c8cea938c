//! Rooms with walls of no thickness and doors in line with each other, turned and moved so that
//! rounding decides which side of those lines a corner is on.

use recast_test_levels::Random;
use waymark::planar::*;
use waymark::{Crossings, FlowField, HierarchicalPathfinder, NavMeshQuery, QueryFilter};

use super::length;
use super::random::shortest_by_brute_force;

/// Rectangles as x0, y0, x1, y1, and doors as two rooms and the same four numbers.
#[derive(Debug)]
struct Plan {
    rooms: Vec<[i32; 4]>,
    doors: Vec<([usize; 2], [i32; 4])>,
}

#[derive(Debug, Clone, Copy)]
struct Placement {
    degrees: f64,
    shift: f64,
}

impl Placement {
    const AS_DRAWN: Self = Self { degrees: 0.0, shift: 0.0 };

    fn of(self, [x, y]: [f64; 2]) -> Vec2 {
        let (sin, cos) = self.degrees.to_radians().sin_cos();
        Vec2::new((x * cos - y * sin + self.shift) as f32, (x * sin + y * cos - self.shift) as f32)
    }
}

impl Plan {
    /// A square that is cut in two again and again. Some rooms are left out, and neighbours have
    /// no door, one or two, or no wall at all.
    fn random(random: &mut Random) -> Self {
        let mut rooms = vec![[0, 0, 24, 24]];
        for _ in 0..3 + random.below(14) {
            let (index, axis) = (random.below(rooms.len()), random.below(2));
            let mut half = rooms[index];
            if let Ok(places @ 1..) = usize::try_from(half[axis + 2] - half[axis] - 3) {
                half[axis] += 2 + random.below(places) as i32;
                rooms[index][axis + 2] = half[axis];
                rooms.push(half);
            }
        }
        let mut index = 0;
        rooms.retain(|_| (index += 1, index <= 2 || random.chance(0.9)).1);
        let mut doors = Vec::new();
        for (a, b) in (0..rooms.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let low = [0, 1].map(|i| rooms[a][i].max(rooms[b][i]));
            let size = [0, 1].map(|i| rooms[a][i + 2].min(rooms[b][i + 2]) - low[i]);
            let ([0, span @ (1..)] | [span @ (1..), 0]) = size else { continue };
            let along = |at: i32| [0, 1].map(|i| low[i] + at.min(size[i]));
            for _ in 0..[0, 1, 1, 1, 2][random.below(5)] {
                let from = random.below(span as usize) as i32;
                let to = from + 1 + random.below(3) as i32;
                let ([x0, y0], [x1, y1]) =
                    if random.chance(0.2) { (low, along(span)) } else { (along(from), along(to)) };
                doors.push(([a, b], [x0, y0, x1, y1]));
            }
        }
        Self { rooms, doors }
    }

    /// The middle of a unit square, so that it is often in line with two corners.
    fn point(&self, random: &mut Random) -> [f64; 2] {
        let room = self.rooms[random.below(self.rooms.len())];
        [0, 1].map(|i| {
            f64::from(room[i]) + random.below((room[i + 2] - room[i]) as usize) as f64 + 0.5
        })
    }

    fn mesh(&self, placement: Placement) -> CellMesh {
        let at = |x: i32, y: i32| placement.of([x.into(), y.into()]);
        let cell = |(&[x0, y0, x1, y1], id): (&[i32; 4], u64)| {
            Cell::new(id, [at(x0, y0), at(x1, y0), at(x1, y1), at(x0, y1)])
        };
        let portal = |&([a, b], [x0, y0, x1, y1]): &([usize; 2], [i32; 4])| {
            CellPortal::new(a, b, at(x0, y0), at(x1, y1))
        };
        CellMesh::new(self.rooms.iter().zip(0..).map(cell), self.doors.iter().map(portal))
    }

    /// For each pair of points, the length by each method, the shortest path's first. It checks that
    /// every leg is walkable, and that a path is full exactly if the rooms are connected.
    fn lengths(&self, placement: Placement, pairs: &[[[f64; 2]; 2]]) -> Vec<Option<Vec<f32>>> {
        let (cells, filter) = (self.mesh(placement), QueryFilter::default());
        let mesh = cells.to_nav_mesh().unwrap();
        let mut query = NavMeshQuery::new(&mesh);
        let mut fast = HierarchicalPathfinder::new(&mesh, &filter, Default::default()).unwrap();
        let measure = |pair: &[[f64; 2]; 2]| {
            let [a, b] = pair.map(|point| placement.of(point));
            let [(from, start), (to, end)] =
                [a, b].map(|p| query.snap(to_world(p), &filter).unwrap());
            let shortest = query.find_shortest_path(from, to, start, end, &filter).unwrap();
            let mut corridors = vec![
                shortest.corridor().clone(),
                query.find_path(from, to, start, end, &filter).unwrap(),
                fast.find_path(&mut query, from, to, start, end).unwrap(),
            ];
            let field = FlowField::new(&mesh, &[(to, end)], &filter).unwrap();
            corridors.extend(field.path(from, start).map(|(corridor, _)| corridor));
            let is_connected = cells.query(a, b).is_connected();
            let mut paths = vec![shortest.straight().clone()];
            for corridor in corridors {
                assert_eq!(corridor.is_partial(), !is_connected, "{self:?} {placement:?} {pair:?}");
                paths.extend([Crossings::None, Crossings::Slopes].map(|crossings| {
                    query.find_straight_path_with(start, end, &corridor, crossings).unwrap()
                }));
            }
            let walked = paths.iter().enumerate().map(|(method, path)| {
                let path: Vec<_> = path.iter().map(to_plane).collect();
                let is_walkable = cells.path_is_walkable(&path);
                assert!(is_walkable, "{self:?} {placement:?} {pair:?}, method {method}: {path:?}");
                length(&path)
            });
            Some(walked.collect()).filter(|_| is_connected)
        };
        pairs.iter().map(measure).collect()
    }

    /// By how much a method misses `expected` at the worst of 360 angles, for the first `methods`.
    fn worst_miss(&self, pair: [[f64; 2]; 2], methods: usize, expected: f32) -> f32 {
        let placements = (0..360).map(|degrees| Placement { degrees: degrees.into(), shift: 0.0 });
        let lengths =
            placements.map(|placement| self.lengths(placement, &[pair]).remove(0).unwrap());
        let misses = lengths.flat_map(|all| all.into_iter().take(methods));
        misses.map(|length| (length - expected).abs()).fold(0.0, f32::max)
    }
}

fn length_through(points: &[[f32; 2]]) -> f32 {
    length(&Vec::from_iter(points.iter().copied().map(Vec2::from)))
}

#[test]
fn a_path_goes_round_a_thin_wall_whose_doors_are_in_line_at_every_angle() {
    let plan = Plan {
        rooms: vec![[0, 3, 24, 12], [9, 0, 18, 3], [5, 0, 9, 3], [3, 0, 5, 3]],
        doors: vec![([1, 0], [16, 3, 18, 3]), ([2, 1], [9, 1, 9, 3]), ([3, 0], [3, 3, 4, 3])],
    };
    let expected = length_through(&[[4.5, 0.5], [4.0, 3.0], [16.0, 3.0], [9.0, 1.0], [8.5, 0.5]]);
    assert!(plan.worst_miss([[4.5, 0.5], [8.5, 0.5]], usize::MAX, expected) < 1e-3);
}

#[test]
fn the_shortest_path_does_not_double_back_along_a_line_of_doors() {
    let plan = Plan {
        rooms: vec![[2, 0, 14, 24], [14, 9, 24, 14], [14, 1, 24, 9], [14, 14, 24, 24]],
        doors: vec![
            ([0, 2], [14, 2, 14, 5]),
            ([0, 3], [14, 14, 14, 17]),
            ([1, 3], [21, 14, 22, 14]),
            ([2, 1], [14, 9, 24, 9]),
        ],
    };
    let expected = length_through(&[[17.5, 21.5], [14.0, 14.0], [14.0, 5.0], [14.5, 3.5]]);
    assert!(plan.worst_miss([[17.5, 21.5], [14.5, 3.5]], 3, expected) < 1e-3);
}

#[test]
fn every_leg_is_walkable_and_turning_or_moving_a_plan_changes_no_length() {
    let seeds = std::env::var("RECAST_SEEDS").map_or(1, |times| times.parse().unwrap());
    let mut compared = 0;
    for seed in 0..3_000 * seeds {
        let random = &mut Random::new(seed);
        let plan = Plan::random(random);
        let pairs = [(); 4].map(|()| [(); 2].map(|()| plan.point(random)));
        let drawn = plan.lengths(Placement::AS_DRAWN, &pairs);
        if let (0, Some(lengths)) = (seed % 16, &drawn[0]) {
            let [from, to] = pairs[0].map(|point| Placement::AS_DRAWN.of(point));
            let expected = shortest_by_brute_force(&plan.mesh(Placement::AS_DRAWN), from, to);
            // The brute force keeps 4 mm from each corner.
            assert!((lengths[0] - expected.unwrap()).abs() < 0.1, "{seed}: {lengths:?}");
        }
        for shift in [0.0, random.range(-1000.0, 1000.0).into()] {
            let placement = Placement { degrees: random.range(0.0, 360.0).into(), shift };
            for (drawn, placed) in drawn.iter().zip(plan.lengths(placement, &pairs)) {
                let (Some(drawn), Some(placed)) = (drawn, placed) else { continue };
                // The other methods choose a corridor by rules in which rounding breaks ties.
                let is_same = placed[..3].iter().all(|length| (length - drawn[0]).abs() < 5e-3);
                let is_least = placed.iter().all(|&length| length > drawn[0] - 5e-3);
                assert!(
                    is_same && is_least,
                    "{plan:?} {placement:?} {pairs:?}: {placed:?}, {drawn:?}"
                );
                compared += 1;
            }
        }
    }
    assert!(compared > 10_000, "{compared}");
}
