//! The showpiece: cottages, a market and orchards on both sides of a gorge, below a hill fort.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use crate::house::{garden_wall, ring, rock};
use crate::levels::flight;
use crate::{Random, Scene};

const FORT: [f32; 2] = [78.0, 17.0];
const MARKET: [f32; 2] = [22.0, 32.0];

pub(crate) fn village() -> Scene {
    let mut village = Scene::new().terrain([0.0; 2], [100.0, 60.0], 1.25, ground);
    let mut stand = |thing, radians, [x, z]: [f32; 2]| {
        village = std::mem::take(&mut village).place(thing, radians, [x, banks(x, z), z]);
    };
    for z in [13.0, 46.0] {
        stand(bridge(), 0.0, [gorge_x(z), z]);
    }
    stand(fort(), 0.0, FORT);
    stand(tower(1.6, 1.4, 8), 0.0, MARKET);
    for i in 0..7_u8 {
        let angle = FRAC_PI_2 + TAU * f32::from(i + 1) / 8.0;
        let (sin, cos) = libm::sincosf(angle);
        let place = [MARKET[0] + 14.0 * sin, MARKET[1] + 15.0 * cos];
        stand(cottage(7.0 + f32::from(i % 2), 6.0 + f32::from(i % 3) / 2.0), angle, place);
    }
    for (x, z, radians) in [(68.0, 52.0, 0.2), (79.0, 44.0, -0.4), (91.0, 51.0, 0.5)] {
        stand(cottage(8.0, 6.5), radians, [x, z]);
    }
    for (x, z, radians, length) in [(31.0, 7.0, 0.3, 12.0), (66.0, 39.0, 1.2, 9.0)] {
        stand(garden_wall(length, 1.8), radians, [x, z]);
    }
    for (x, z) in [(5.0, 5.0), (11.0, 4.0), (17.0, 6.0), (4.0, 55.0), (10.0, 54.0), (35.0, 55.0)] {
        stand(tree(), x, [x, z]);
    }
    let mut random = Random::new(7);
    for place in [[62.0, 5.0], [61.0, 29.0], [94.0, 36.0], [89.0, 39.0], [41.0, 30.0]] {
        stand(rock(random.range(1.3, 2.0), &mut random), random.range(0.0, TAU), place);
    }
    village
}

fn gorge_x(z: f32) -> f32 {
    49.0 + 4.0 * libm::sinf((z - 13.0) * PI / 33.0 - FRAC_PI_2)
}

/// The height of the land before the gorge is cut into it.
fn banks(x: f32, z: f32) -> f32 {
    let t = ((24.0 - libm::hypotf(x - FORT[0], z - FORT[1])) / 13.0).clamp(0.0, 1.0);
    let hill = t * t * (3.0 - 2.0 * t);
    4.5 * hill + (1.0 - hill) * 0.5 * libm::sinf(x * 0.11) * libm::cosf(z * 0.13)
}

fn ground(x: f32, z: f32) -> f32 {
    banks(x, z) - 2.2 * (3.5 - (x - gorge_x(z)).abs()).max(0.0)
}

fn bridge() -> Scene {
    Scene::new()
        .ramp([-7.5, -0.4, 0.0], [-2.0, 1.4, 0.0], 4.0)
        .cuboid([-2.0, 1.1, -2.0], [2.0, 1.4, 2.0])
        .ramp([2.0, 1.4, 0.0], [7.5, -0.4, 0.0], 4.0)
}

/// A round prism that reaches into the ground.
fn tower(radius: f32, height: f32, sides: u8) -> Scene {
    let at = |y| ring(sides).map(|[x, z]| [x * radius, y, z * radius]).collect::<Vec<_>>();
    Scene::new().prism(&at(-1.0), &at(height))
}

/// A steep point, which nobody can stand on.
fn spire(radius: f32, base: f32) -> Scene {
    let at = |r: f32, y| ring(8).map(|[x, z]| [x * r, y, z * r]).collect::<Vec<_>>();
    Scene::new().prism(&at(radius, base), &at(0.05, base + radius * 1.6))
}

fn tree() -> Scene {
    tower(0.4, 1.2, 6).place(spire(1.4, 1.2), 0.0, [0.0; 3])
}

/// One room under a steep roof, with its door towards -z.
fn cottage(width: f32, depth: f32) -> Scene {
    let (x, z, eaves) = (width / 2.0, depth / 2.0, 3.2);
    let ridge = eaves + z * 1.3;
    Scene::new()
        .cuboid([-x, -1.0, -z], [0.3 - x, eaves, z])
        .cuboid([x - 0.3, -1.0, -z], [x, eaves, z])
        .cuboid([-x, -1.0, z - 0.3], [x, eaves, z])
        .cuboid([-x, -1.0, -z], [-1.4, eaves, 0.3 - z])
        .cuboid([1.4, -1.0, -z], [x, eaves, 0.3 - z])
        .ramp([0.0, eaves, -z], [0.0, ridge, 0.0], width)
        .ramp([0.0, eaves, z], [0.0, ridge, 0.0], width)
}

/// Six towers and their walls, open to the south, around a terrace with steps.
fn fort() -> Scene {
    let mut fort = Scene::new().cuboid([-1.0, 0.0, -4.5], [5.0, 1.6, 1.5]).place(
        flight(5, 0.32, 0.7, 3.6),
        0.0,
        [-4.5, 0.0, -1.5],
    );
    for side in 0..6_u8 {
        let angle = TAU * f32::from(side) / 6.0;
        let corner = tower(1.7, 4.5, 8).place(spire(1.9, 4.5), 0.0, [0.0; 3]);
        let mut part = Scene::new().place(corner, 0.0, [5.5, 0.0, 9.526]);
        if side > 0 {
            part = part.place(garden_wall(11.0, 3.0), 0.0, [0.0, 0.0, 9.526]);
        }
        fort = fort.place(part, angle, [0.0; 3]);
    }
    fort
}
