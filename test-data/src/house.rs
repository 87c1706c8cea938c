//! The things that stand in a town, each around the origin with its ground floor at y = 0.

use std::f32::consts::TAU;

use crate::{Random, Scene};

const STOREY: f32 = 3.0;
const THICKNESS: f32 = 0.3;
const RAMP_WIDTH: f32 = 3.0;
const LANDING: f32 = 2.4;
const DOOR_WIDTH: f32 = 3.0;
/// How far foundations reach down, so that nothing floats on a slope.
const FOOTING: f32 = 2.5;

/// A house with a door, and a ramp from each storey to the next and to the flat roof. The ramps run
/// along the back and the front wall in turn. `width` must be at least 11 and `depth` at least 9.
pub(crate) fn house(width: f32, depth: f32, storeys: usize) -> Scene {
    let (x, z) = (width / 2.0, depth / 2.0);
    let mut house = Scene::new().cuboid([-x, -FOOTING, -z], [x, 0.0, z]).ramp(
        [x + 4.0, -1.6, 0.0],
        [x, 0.0, 0.0],
        DOOR_WIDTH,
    );
    for storey in 0..storeys {
        let turn = if storey % 2 == 0 { 0.0 } else { TAU / 2.0 };
        let part = walls(x, z, storey == 0).place(ramp_and_ceiling(x, z), turn, [0.0; 3]);
        house = house.place(part, 0.0, [0.0, storey as f32 * STOREY, 0.0]);
    }
    house
}

fn walls(x: f32, z: f32, door: bool) -> Scene {
    let walls = Scene::new()
        .cuboid([-x, 0.0, -z], [x, STOREY, THICKNESS - z])
        .cuboid([-x, 0.0, z - THICKNESS], [x, STOREY, z])
        .cuboid([-x, 0.0, -z], [THICKNESS - x, STOREY, z]);
    if !door {
        return walls.cuboid([x - THICKNESS, 0.0, -z], [x, STOREY, z]);
    }
    walls
        .cuboid([x - THICKNESS, 0.0, -z], [x, STOREY, -DOOR_WIDTH / 2.0])
        .cuboid([x - THICKNESS, 0.0, DOOR_WIDTH / 2.0], [x, STOREY, z])
}

fn ramp_and_ceiling(x: f32, z: f32) -> Scene {
    let well = THICKNESS + RAMP_WIDTH - z;
    let (middle, end) = (well - RAMP_WIDTH / 2.0, x - THICKNESS - LANDING);
    Scene::new()
        .ramp([-end, 0.0, middle], [end, STOREY, middle], RAMP_WIDTH)
        .cuboid([-x, STOREY - THICKNESS, well], [x, STOREY, z])
        .cuboid([end, STOREY - THICKNESS, -z], [x, STOREY, well])
}

/// A free-standing wall along the x axis.
pub(crate) fn garden_wall(length: f32, height: f32) -> Scene {
    Scene::new().cuboid([-length / 2.0, -FOOTING, -0.25], [length / 2.0, height, 0.25])
}

/// A boulder of six sides that narrows towards its tilted top.
pub(crate) fn rock(radius: f32, random: &mut Random) -> Scene {
    let (height, tilt) = (random.range(1.1, 2.0), random.range(-0.4, 0.4));
    let stretch = random.range(0.6, 1.0);
    let outline = ring(6).map(|[x, z]| [x * radius, z * radius * stretch]);
    let (bottom, top): (Vec<_>, Vec<_>) =
        outline.map(|[x, z]| ([x, -1.0, z], [x * 0.6, height + x * 0.6 * tilt, z * 0.6])).unzip();
    Scene::new().prism(&bottom, &top)
}

/// The corners of a regular polygon of radius 1, wound to face up.
pub(crate) fn ring(corners: u8) -> impl Iterator<Item = [f32; 2]> + Clone {
    (0..corners).map(move |i| libm::sincosf(TAU * f32::from(i) / f32::from(corners)).into())
}
