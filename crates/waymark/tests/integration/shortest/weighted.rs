//! Slopes and area costs, against Dijkstra's search on a fine grid.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use recast_test_levels::{Random, Scene};
use waymark::{
    Crossings, Cut, Effect, FlowField, NavMesh, NavMeshQuery, OffMeshConnection, PolyFilter,
    PolyInfo, QueryFilter, Step, TileData, Vec3,
};

use crate::support::*;

const CELL: f32 = 0.25;

/// Steps of up to so many cells leave the grid's paths less than 1% too long.
const REACH: i32 = 4;

/// The ground of a mesh with one storey, sampled at half cells.
struct Grid {
    side: i32,
    /// The point and what a unit costs there.
    samples: Vec<Option<(Vec3, f32)>>,
}

impl Grid {
    fn of(mesh: &NavMesh, size: f32) -> Self {
        let (query, side) = (NavMeshQuery::new(mesh), (2.0 * size / CELL) as i32 + 1);
        let sample = |index: i32| {
            let point = at((index % side) as f32, (index / side) as f32) * CELL / 2.0;
            let (poly, ground) = query
                .find_nearest_poly(point, [0.001, 50.0, 0.001], &QueryFilter::default())
                .ok()?;
            let cost = mesh.area_costs()[usize::from(mesh.poly(poly).unwrap().area())];
            (flat(ground).distance(point) < 1e-3).then_some((ground, cost))
        };
        Self { side, samples: (0..side * side).map(sample).collect() }
    }

    fn sample(&self, [x, z]: [i32; 2]) -> Option<(Vec3, f32)> {
        let is_inside = (0..self.side).contains(&x) && (0..self.side).contains(&z);
        is_inside.then(|| self.samples[(z * self.side + x) as usize]).flatten()
    }

    /// The cost of a straight step, with `uphill` more for each unit of height that it gains.
    fn step(&self, from: [i32; 2], way: [i32; 2], uphill: f32) -> Option<f32> {
        let pieces = 2 * way[0].abs().max(way[1].abs());
        let run = (way[0] as f32).hypot(way[1] as f32) * CELL / pieces as f32;
        let point = |piece: i32| {
            [0, 1].map(|axis| {
                from[axis] + (2.0 * (way[axis] * piece) as f32 / pieces as f32).round() as i32
            })
        };
        let rise = self.sample(point(pieces))?.0.y - self.sample(from)?.0.y;
        let length = run.hypot(rise / pieces as f32);
        let rates = (0..pieces)
            .map(|piece| Some(self.sample(point(piece))?.1 + self.sample(point(piece + 1))?.1));
        Some(rates.sum::<Option<f32>>()? / 2.0 * length + uphill * rise.max(0.0))
    }

    /// For each node, the one before it on the cheapest way from `start`. Nodes are the samples with even
    /// coordinates.
    fn ways_from(&self, start: [i32; 2], uphill: f32) -> Vec<Option<[i32; 2]>> {
        let is_coprime =
            |&[x, z]: &[i32; 2]| (2..=REACH).all(|factor| x % factor != 0 || z % factor != 0);
        let ways = (-REACH..=REACH).flat_map(|x| (-REACH..=REACH).map(move |z| [x, z]));
        let ways = Vec::from_iter(ways.filter(is_coprime));
        let (mut costs, mut open) =
            (vec![f32::INFINITY; self.samples.len()], BinaryHeap::from([Reverse((0, start))]));
        let (mut offers, mut before) = (costs.clone(), vec![None; costs.len()]);
        while let Some(Reverse((cost, node))) = open.pop() {
            let known = &mut costs[(node[1] * self.side + node[0]) as usize];
            if known.is_finite() {
                continue;
            }
            *known = f32::from_bits(cost);
            for &way in &ways {
                let next = [node[0] + 2 * way[0], node[1] + 2 * way[1]];
                let index = (next[1] * self.side + next[0]) as usize;
                if costs.get(index).is_some_and(|cost| cost.is_infinite())
                    && let Some(step) = self.step(node, way, uphill)
                    && f32::from_bits(cost) + step < offers[index]
                {
                    offers[index] = f32::from_bits(cost) + step;
                    before[index] = Some(node);
                    open.push(Reverse((offers[index].to_bits(), next)));
                }
            }
        }
        before
    }

    /// What the way to `goal` truly costs, from a sample of the mesh every two centimetres. The grid's own
    /// sum can be too low where it passes the edge of dear ground.
    fn price(&self, mesh: &NavMesh, ways: &[Option<[i32; 2]>], goal: [i32; 2], uphill: f32) -> f32 {
        let nodes = std::iter::successors(Some(goal), |node| {
            ways[(node[1] * self.side + node[0]) as usize]
        });
        let corners = Vec::from_iter(nodes.map(|node| self.sample(node).unwrap().0));
        let (query, mut cost) = (NavMeshQuery::new(mesh), 0.0);
        let ground =
            |point| query.find_nearest_poly(point, [1.0; 3], &QueryFilter::default()).unwrap();
        for leg in corners.windows(2) {
            let pieces = (leg[0].distance(leg[1]) / 0.02).ceil();
            for piece in 0..pieces as usize {
                let [to, middle, from] = [0.0, 0.5, 1.0]
                    .map(|part| ground(leg[0].lerp(leg[1], (piece as f32 + part) / pieces)));
                let rate = mesh.area_costs()[usize::from(mesh.poly(middle.0).unwrap().area())];
                cost += rate * from.1.distance(to.1) + uphill * (to.1.y - from.1.y).max(0.0);
            }
        }
        cost
    }
}

/// Pays so much more for each unit of height that it gains.
struct Hiker(f32);

impl PolyFilter for Hiker {
    fn passes(&self, _: PolyInfo) -> bool {
        true
    }

    fn cost(&self, step: &Step) -> f32 {
        step.from.distance(step.to) + self.0 * (step.to.y - step.from.y).max(0.0)
    }
}

/// The cost of the shortest path over the ground, whose legs must all be on the mesh.
fn cost_over_ground(mesh: &NavMesh, ends: [Vec3; 2], filter: &impl PolyFilter) -> f32 {
    let ([(from, start), (to, end)], mut query) =
        (ends.map(|end| snap(mesh, end)), NavMeshQuery::new(mesh));
    let path = query.find_shortest_path(from, to, start, end, filter).unwrap();
    assert!(!path.is_partial() && query.is_valid_path(path.corridor(), filter));
    for leg in path.straight().windows(2).filter(|_| path.straight().links().is_empty()) {
        assert!((0..=8).all(|step| distance_from(
            mesh,
            path.corridor(),
            leg[0].lerp(leg[1], step as f32 / 8.0)
        ) < 2e-3));
    }
    query
        .straight_path_cost(&query.find_waypoints(&path, Crossings::Ground).unwrap(), filter)
        .unwrap()
}

/// The greatest ratio of our cost to the grid's, over paths from one random point to many.
fn worst_ratio(mesh: &NavMesh, random: &mut Random, uphill: f32) -> f32 {
    let grid = Grid::of(mesh, 40.0);
    let mut node = || loop {
        let node = [(); 2].map(|()| 2 * random.below(grid.side as usize / 2) as i32);
        if let Some((point, _)) = grid.sample(node) {
            break (node, point);
        }
    };
    let (start, mut worst) = (node(), 0.0_f32);
    let ways = grid.ways_from(start.0, uphill);
    for (goal, point) in (0..60).map(|_| node()) {
        let expected = grid.price(mesh, &ways, goal, uphill);
        if expected > 0.0 {
            let ends = [start.1, point];
            let found = match uphill > 0.0 {
                true => cost_over_ground(mesh, ends, &Hiker(uphill)),
                false => cost_over_ground(mesh, ends, &QueryFilter::default()),
            };
            assert!(
                found > 0.7 * expected - 1.0,
                "{found} cannot be, when the grid has {expected}"
            );
            worst = worst.max(found / expected);
        }
    }
    worst
}

/// The mesh with convex outlines marked as areas 1, 2 and so on, at these costs.
fn marked(mesh: &NavMesh, marks: &[(Vec<Vec3>, f32)]) -> NavMesh {
    let mut marked = mesh.clone();
    let mut cut = |((outline, cost), area): (&(Vec<Vec3>, f32), u8)| {
        marked.set_area_cost(area, *cost).unwrap();
        let effect = Effect::Mark { area: Some(area), flags: None, priority: area.into() };
        Cut::new(outline.iter().copied()).unwrap().between(-50.0, 50.0).with_effect(effect)
    };
    let cuts = Vec::from_iter(marks.iter().zip(1..).map(&mut cut));
    let tiles: Vec<TileData> =
        mesh.tiles().filter_map(|tile| tile.data().cut(&cuts).unwrap()).collect();
    marked.replace_ground([], tiles).unwrap();
    marked
}

fn rectangle([left, near]: [f32; 2], [right, far]: [f32; 2]) -> Vec<Vec3> {
    vec![at(left, near), at(left, far), at(right, far), at(right, near)]
}

fn hills(seed: u64, tile_size: i32) -> NavMesh {
    let phase = seed as f32;
    let height = |x: f32, z: f32| {
        2.2 * (x / 4.0 + phase).sin() * (z / 5.0 + 2.0 * phase).cos() + 0.6 * ((x + z) / 3.0).sin()
    };
    bake(Scene::new().terrain([0.0, 0.0], [40.0, 40.0], 1.25, height), tile_size)
}

#[test]
fn among_areas_and_walls_a_path_costs_at_most_three_percent_over_a_fine_grids() {
    let mut random = Random::new(1);
    for round in 0..6 {
        let ground = match round % 3 {
            0 => bake(floor(40.0, 40.0), 0),
            1 => bake(floor(40.0, 40.0).cuboid([8.0, 0.0, 18.0], [30.0, 1.5, 18.5]), 24),
            _ => hills(round, 32),
        };
        let mark = |_| {
            let (center, size) =
                (at(random.range(0.0, 40.0), random.range(0.0, 40.0)), random.range(4.0, 18.0));
            let outline =
                [(); 4].map(|()| center + at(random.range(-size, size), random.range(-size, size)));
            (outline.to_vec(), [0.3, 1.5, 2.0, 4.0, 10.0][random.below(5)])
        };
        let mesh = marked(&ground, &Vec::from_iter((0..9).map(mark)));
        let worst = worst_ratio(&mesh, &mut random, 0.0);
        assert!(worst < 1.03, "{worst} in round {round}");
    }
}

#[test]
fn so_does_one_over_steep_hills_even_if_climbing_costs_more() {
    let mut random = Random::new(2);
    for (seed, tile_size, uphill) in [(1, 0, 0.0), (2, 32, 0.0), (3, 48, 4.0)] {
        let worst = worst_ratio(&hills(seed, tile_size), &mut random, uphill);
        assert!(worst < 1.03, "{worst} on hills {seed}");
    }
}

#[test]
fn a_path_is_refracted_at_the_edge_of_dear_ground() {
    let ends = [at(4.0, 34.0), at(24.0, 4.0)];
    let by = |z: f32| ends[0].distance(at(15.0, z)) + 10.0 * at(15.0, z).distance(ends[1]);
    let least = (0..3800).map(|step| by(step as f32 / 100.0)).fold(f32::MAX, f32::min);
    for tile_size in [0, 32] {
        let mesh = marked(
            &bake(floor(38.0, 38.0), tile_size),
            &[(rectangle([15.0, -1.0], [39.0, 39.0]), 10.0)],
        );
        assert_near(cost_over_ground(&mesh, ends, &QueryFilter::default()), least, 0.05);
        assert_eq!(super::shortest(&mesh, ends[0], ends[1]).straight().len(), 3);
    }
}

#[test]
fn a_path_follows_the_edge_of_a_road_and_comes_back() {
    let mesh = marked(&quad(100.0, 20.0), &[(rectangle([-1.0, -1.0], [101.0, 16.0]), 3.0)]);
    // It leaves and returns at the critical angle, whose sine is a third.
    let least = 80.0 + 2.0 * 6.0 * 8f32.sqrt();
    assert_near(
        cost_over_ground(&mesh, [at(10.0, 10.0), at(90.0, 10.0)], &QueryFilter::default()),
        least,
        0.01 * least,
    );
}

#[test]
fn a_ridge_is_walked_round_if_that_is_shorter_than_the_climb() {
    let ridge =
        |x: f32, z: f32| (8.0 - 0.85 * (x - 20.0).abs()).min(16.0 * (z - 16.0)).clamp(0.0, 8.0);
    let mesh = bake(Scene::new().terrain([0.0, 0.0], [40.0, 40.0], 0.5, ridge), 0);
    let (ends, grid) = ([at(2.0, 20.0), at(38.0, 20.0)], Grid::of(&mesh, 40.0));
    let least = grid.price(&mesh, &grid.ways_from([16, 160], 0.0), [304, 160], 0.0);
    let over_the_top = 36.0 + 2.0 * 9.0 * (1f32.hypot(0.85) - 1.0);
    assert!(least < 0.96 * over_the_top, "{least}");
    assert!(cost_over_ground(&mesh, ends, &QueryFilter::default()) < 1.01 * least);
}

#[test]
fn a_link_over_dear_ground_is_taken_in_its_direction_only() {
    let mut mesh = marked(&quad(60.0, 20.0), &[(rectangle([20.0, -1.0], [40.0, 21.0]), 5.0)]);
    let jump = OffMeshConnection::new(at(18.0, 18.0), at(42.0, 18.0)).with_bidirectional(false);
    mesh.add_off_mesh_connection(jump).unwrap();
    let (ends, filter) = ([at(6.0, 2.0), at(54.0, 2.0)], QueryFilter::default());
    assert_near(cost_over_ground(&mesh, ends, &filter), 20.0 + 24.0 + 20.0, 0.01);
    assert_near(cost_over_ground(&mesh, [ends[1], ends[0]], &filter), 28.0 + 100.0, 0.01);
    let [from, to] = ends.map(|end| snap(&mesh, end));
    assert_near(
        FlowField::new(&mesh, &[to], &filter).unwrap().distance(from.0, from.1).unwrap(),
        64.0,
        0.01,
    );
}
