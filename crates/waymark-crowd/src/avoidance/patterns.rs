//! The layouts of the velocities to try, in batches of eight, within the unit circle or square.

use alloc::vec::Vec;
use core::f32::consts::TAU;

use landmark_common::Vec2;

use crate::flat::direction;

pub(super) const LANES: usize = 8;

/// The x and the y of eight points.
pub(super) type Batch = [[f32; LANES]; 2];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Layout {
    Rings { divisions: u8, rings: u8 },
    Grid { size: u8 },
}

/// The few layouts that are in use.
#[derive(Debug, Clone, Default)]
pub(super) struct Patterns(Vec<(Layout, Vec<Batch>)>);

impl Patterns {
    /// The first two lanes are left for the caller's own candidates.
    pub(super) fn get(&mut self, layout: Layout) -> &[Batch] {
        let place = self.0.iter().position(|known| known.0 == layout).unwrap_or_else(|| {
            self.0.truncate(7);
            self.0.push((layout, batches(layout)));
            self.0.len() - 1
        });
        &self.0[place].1
    }
}

fn batches(layout: Layout) -> Vec<Batch> {
    let mut points = alloc::vec![Vec2::ZERO; 3];
    match layout {
        // Every other ring is turned by half a division, to look between the others' samples.
        Layout::Rings { divisions, rings } => points.extend((0..rings).flat_map(|ring| {
            let radius = f32::from(rings - ring) / f32::from(rings);
            let turn = move |at: u8| f32::from(2 * at + ring % 2) / f32::from(2 * divisions);
            (0..divisions).map(move |at| direction(turn(at) * TAU) * radius)
        })),
        Layout::Grid { size } => {
            let line = move |at: u8| 2.0 * f32::from(at) / f32::from(size - 1) - 1.0;
            points.extend(
                (0..size).flat_map(|y| (0..size).map(move |x| Vec2::new(line(x), line(y)))),
            );
        }
    }
    let batch = |points: &[Vec2]| {
        [0, 1].map(|axis| core::array::from_fn(|lane| points[lane % points.len()][axis]))
    };
    points.chunks(LANES).map(batch).collect()
}
