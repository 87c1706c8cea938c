//! The whole detail surface, and not only its vertices, against the level's triangles.

use std::collections::HashMap;
use std::f32::consts::{SQRT_2, TAU};

use landmark_common::Vec2;
use recast_test_levels::{mesh_path, town};

use super::*;

/// A level's triangles, listed in each square metre that they come near.
struct Source(HashMap<[i32; 2], Vec<[Vec3; 3]>>);

impl Source {
    fn of(level: &TriMesh) -> Self {
        let mut squares = HashMap::<_, Vec<_>>::new();
        for triangle @ [a, b, c] in level.triangles() {
            let (min, max) = ((a.min(b).min(c) - 1.0).floor(), (a.max(b).max(c) + 1.0).floor());
            for x in min.x as i32..=max.x as i32 {
                for z in min.z as i32..=max.z as i32 {
                    squares.entry([x, z]).or_default().push(triangle);
                }
            }
        }
        Self(squares)
    }

    fn is_within(&self, reach: f32, point: Vec3) -> bool {
        let near = self.0.get(&[point.x.floor() as i32, point.z.floor() as i32]);
        near.into_iter().flatten().any(|&triangle| distance(point, triangle) <= reach)
    }
}

fn distance(point: Vec3, [a, b, c]: [Vec3; 3]) -> f32 {
    let (normal, edges) = ((b - a).cross(c - a).normalize_or_zero(), [(a, b), (b, c), (c, a)]);
    if edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
        return (point - a).dot(normal).abs();
    }
    let to_edge = |(from, to): (Vec3, Vec3)| {
        let share = (point - from).dot(to - from) / from.distance_squared(to).max(1e-12);
        point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
    };
    edges.map(to_edge).into_iter().fold(f32::MAX, f32::min)
}

/// Points all over the detail triangles, their edges included.
fn surface_points(mesh: &NavMesh) -> Vec<Vec3> {
    let mut points = Vec::new();
    for [a, b, c] in mesh.polys().flat_map(|poly| poly.detail_triangles()) {
        let steps = (a.distance(b).max(a.distance(c)) / 0.5).clamp(3.0, 24.0) as i32;
        let shares =
            (0..=steps).flat_map(|i| (0..=steps - i).map(move |j| Vec2::new(i as f32, j as f32)));
        points
            .extend(shares.map(|share| a + ((b - a) * share.x + (c - a) * share.y) / steps as f32));
    }
    points
}

/// The surface may be a cell and a half from a sample, and that is up to a cell above the ground. A
/// floor is also the highest point of its cell, which on a slope or beside a step is a diagonal away.
fn assert_follows_the_ground(name: &str, level: &TriMesh, agent: AgentProfile) {
    let (source, reach) = (Source::of(level), 2.5 * agent.cell_height + SQRT_2 * agent.cell_size);
    for (route, mesh) in by_every_route(level, agent) {
        let points = surface_points(&mesh);
        assert!(points.len() > 100, "{name} by {route}");
        let astray: Vec<_> =
            points.iter().filter(|&&point| !source.is_within(reach, point)).collect();
        assert!(
            astray.is_empty(),
            "{name} by {route}: {} points, first {}",
            astray.len(),
            astray[0]
        );
    }
}

fn hills(size: f32) -> TriMesh {
    Level::new()
        .terrain([0.0; 2], [size; 2], 1.0, |x, z| 3.5 * (x / 6.0).sin() * (z / 7.0).cos())
        .build()
}

/// Three turns of 16 treads round the origin, on a floor.
fn spiral(turned_by: f32) -> TriMesh {
    let mut level = Level::new().floor([-6.0; 2], [6.0; 2], 0.0);
    for tread in 0..48 {
        let [from, to] =
            [tread, tread + 1].map(|at| turned_by.to_radians() + at as f32 * TAU / 16.0);
        let ring = |y: f32| {
            [(0.3, from), (0.3, to), (2.8, to), (2.8, from)]
                .map(|(r, angle)| [r * angle.cos(), y, r * angle.sin()])
        };
        level = level.prism(&ring(0.18 * tread as f32), &ring(0.18 * (tread + 1) as f32));
    }
    level.build()
}

/// A bridge 6 wide along x, whose deck is at y = 4 from x = 8 to 11.
fn floor_with_bridge(z: f32) -> TriMesh {
    let level = floor(60.0, 60.0).ramp([2.0, 0.0, z], [8.0, 4.0, z], 6.0);
    let level = level.floor([8.0, z - 3.0], [11.0, z + 3.0], 4.0);
    level.ramp([11.0, 4.0, z], [17.0, 0.0, z], 6.0).build()
}

#[test]
fn the_surface_follows_hills() {
    assert_follows_the_ground("hills", &hills(40.0), AgentProfile::default());
}

#[test]
fn the_surface_follows_hills_that_need_more_samples_than_a_polygon_holds() {
    let level = hills(200.0);
    let (source, mesh) = (Source::of(&level), bake(&level, RecastConfig::default()));
    assert_eq!(mesh.tile_count(), 1);
    assert!(surface_points(&mesh).iter().all(|&point| source.is_within(0.8, point)));
}

#[test]
fn the_surface_stays_on_its_own_turn_of_a_spiral() {
    let agent = AgentProfile::default().with_radius(0.3).with_cell_size(0.15);
    for turned_by in [17.0, 0.0, 45.0, 100.0, 233.0] {
        let level = spiral(turned_by);
        assert_follows_the_ground("a spiral", &level, agent);
        // A vertex on the wrong turn would be on the ground too, but at the top of a steep triangle.
        for (route, mesh) in by_every_route(&level, agent) {
            let top = turned_by.to_radians() - 0.3;
            assert!(
                way(&mesh, [-5.0, 0.0, -5.0], [1.6 * top.cos(), 8.6, 1.6 * top.sin()]).is_some(),
                "{route}"
            );
            for [a, b, c] in mesh.polys().flat_map(|poly| poly.detail_triangles()) {
                let is_cliff =
                    |(p, q): (Vec3, Vec3)| (p.y - q.y).abs() > 1.0 + (p - q).with_y(0.0).length();
                assert!(
                    ![(a, b), (b, c), (c, a)].into_iter().any(is_cliff),
                    "{route}: {a} {b} {c}"
                );
            }
        }
    }
}

#[test]
fn the_surface_follows_bridges_stairs_and_storeys() {
    let agent = AgentProfile::default();
    assert_follows_the_ground("a bridge", &floor_with_bridge(19.2), agent);
    assert_follows_the_ground("a town", &town(80.0, 3), agent);
    for name in ["bridge.obj", "hill.obj", "stairs.obj", "two_storeys.obj", "village.obj"] {
        assert_follows_the_ground(name, &TriMesh::from_obj(mesh_path(name)).unwrap(), agent);
    }
}

#[test]
#[ignore = "needs RECAST_DATA"]
fn the_surface_follows_real_levels() {
    for name in ["undulating.obj", "dungeon.obj", "nav_test.obj", "zdm2.obj", "bridges.glb"] {
        assert_follows_the_ground(name, &real_level(name), AgentProfile::default());
    }
}

#[test]
fn a_floor_at_a_round_height_has_that_height() {
    for y in [0.0, 3.0, -7.4, 1000.0] {
        let level = Level::new().floor([0.0; 2], [20.0; 2], y).build();
        for (route, mesh) in by_every_route(&level, AgentProfile::default()) {
            let points = surface_points(&mesh);
            assert!(
                !points.is_empty() && points.iter().all(|point| (point.y - y).abs() < 1e-3),
                "{route} at {y}"
            );
        }
    }
}

#[test]
fn a_bridge_along_a_tile_border_does_not_lead_to_the_floor_under_it() {
    // These are borders of the scene's tiles, of the cache's, and of those of 128 cells.
    for z in [19.2, 14.4, 38.4] {
        for (route, mesh) in by_every_route(&floor_with_bridge(z), AgentProfile::default()) {
            let length = way(&mesh, [9.5, 4.0, z - 1.0], [9.5, 0.0, z + 1.0]).unwrap();
            // Along the ramp until it is within a climb of the floor, and back.
            assert!((12.0..22.0).contains(&length), "{route} at {z}: {length}");
        }
    }
}
