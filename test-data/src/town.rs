//! A town of any size: rolling ground, cut into plots that hold a house or a yard.

use std::f32::consts::TAU;

use landmark_common::TriMesh;

use crate::house::{garden_wall, house, rock};
use crate::{Random, Scene};

const GROUND_STEP: f32 = 2.5;
/// The least width of a plot. Plots stretch to fill the town.
const PLOT: f32 = 32.0;

/// A square town from (0, 0) to (`size_in_metres`, `size_in_metres`): rolling ground on a 2.5 m
/// grid, turned houses of one to four storeys with ramps, walls and rocks. A square kilometre has
/// about 500,000 triangles and bakes to about 50,000 polygons.
///
/// The hashes in `reference/` depend on every bit of it.
pub fn town(size_in_metres: f32, seed: u64) -> TriMesh {
    let ground = |x, z| ground_height(seed, x, z);
    let mut town = Scene::new().terrain([0.0; 2], [size_in_metres; 2], GROUND_STEP, ground);
    let plots = (size_in_metres / PLOT) as u32;
    for (x, z) in (0..plots).flat_map(|z| (0..plots).map(move |x| (x, z))) {
        let centre = [x, z].map(|i| (i as f32 + 0.5) * size_in_metres / plots as f32);
        town = Plot { seed, centre, random: Random::at(!seed, x, z) }.fill(town);
    }
    town.rounded().build()
}

struct Plot {
    seed: u64,
    centre: [f32; 2],
    random: Random,
}

impl Plot {
    fn fill(mut self, mut town: Scene) -> Scene {
        let built_on = self.random.chance(0.8);
        if built_on {
            let (width, depth) = (self.random.range(11.0, 15.0), self.random.range(9.0, 12.0));
            let storeys = [1, 1, 1, 2, 2, 3, 4][self.random.below(7)];
            town = self.stand(town, house(width, depth, storeys), 0.0..1.5, 0.6);
        }
        for _ in 0..if built_on { 1 } else { 2 } {
            let wall = garden_wall(self.random.range(5.0, 12.0), self.random.range(1.5, 2.5));
            town = self.stand(town, wall, if built_on { 13.0..14.0 } else { 3.0..13.0 }, 0.0);
        }
        for _ in 0..if built_on { 2 } else { 3 } {
            let rock = rock(self.random.range(0.8, 2.0), &mut self.random);
            town = self.stand(town, rock, if built_on { 13.0..14.0 } else { 0.0..14.0 }, 0.0);
        }
        town
    }

    /// Stands a thing on the ground at some `distance` from the centre, side on to it.
    fn stand(
        &mut self,
        town: Scene,
        thing: Scene,
        distance: std::ops::Range<f32>,
        lift: f32,
    ) -> Scene {
        let angle = self.random.range(0.0, TAU);
        let distance = self.random.range(distance.start, distance.end);
        let (sin, cos) = libm::sincosf(angle);
        let (x, z) = (self.centre[0] + sin * distance, self.centre[1] + cos * distance);
        town.place(thing, angle, [x, ground_height(self.seed, x, z) + lift, z])
    }
}

fn ground_height(seed: u64, x: f32, z: f32) -> f32 {
    let octave = |salt, width: f32| noise(seed.wrapping_add(salt), x / width, z / width);
    5.0 * octave(0, 90.0) + 0.9 * octave(1 << 32, 24.0) + 0.12 * octave(2 << 32, 6.0)
}

/// Value noise from -1 to 1, with one random height at each whole (x, z).
fn noise(seed: u64, x: f32, z: f32) -> f32 {
    let corner = |dx, dz| Random::at(seed, x as u32 + dx, z as u32 + dz).range(-1.0, 1.0);
    let blend = |a: f32, b: f32, position: f32| {
        let t = position - libm::floorf(position);
        a + (b - a) * t * t * (3.0 - 2.0 * t)
    };
    blend(blend(corner(0, 0), corner(1, 0), x), blend(corner(0, 1), corner(1, 1), x), z)
}
