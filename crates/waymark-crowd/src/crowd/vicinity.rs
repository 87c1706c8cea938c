//! Whether a point is near any of the places in which a mesh has changed, at a cost that does not
//! grow with their number.

use alloc::vec::Vec;

use landmark_common::Vec2;

use crate::Vec3;
use crate::flat::flat;

/// More places than this are known only by the cells that they touch.
const MOST_PLACES: usize = 32;

/// The cells along each side of the grid.
const CELLS: usize = 64;

/// The lowest and the highest corner.
type Rectangle = [Vec2; 2];

pub(super) struct Vicinity {
    places: Vec<Rectangle>,
    /// Holds them all.
    bounds: Rectangle,
    cells_per_unit: Vec2,
    /// A bit for each cell of a grid over the bounds that a place touches.
    rows: [u64; CELLS],
}

impl Vicinity {
    /// All that is within `margin` of the boxes in plan view.
    pub(super) fn of(boxes: impl Iterator<Item = (Vec3, Vec3)>, margin: f32) -> Self {
        let grown = boxes.map(|(min, max)| {
            // An agent on the rim of a tile can be outside it by rounding, also if the range is 0.
            let margin = 0.01 * flat(max - min) + margin;
            [flat(min) - margin, flat(max) + margin]
        });
        let mut places: Vec<Rectangle> = grown.collect();
        places.dedup();
        let bounds = places.iter().fold([Vec2::INFINITY, Vec2::NEG_INFINITY], |all, one| {
            [all[0].min(one[0]), all[1].max(one[1])]
        });
        let cells_per_unit = CELLS as f32 / (bounds[1] - bounds[0]);
        let mut vicinity = Self { places, bounds, cells_per_unit, rows: [0; CELLS] };
        for place in &vicinity.places {
            let [[left, top], [right, bottom]] = place.map(|corner| vicinity.cell_of(corner));
            let columns = u64::MAX << left & u64::MAX >> (CELLS - 1 - right);
            (top..=bottom).for_each(|row| vicinity.rows[row] |= columns);
        }
        vicinity
    }

    #[inline]
    fn cell_of(&self, point: Vec2) -> [usize; 2] {
        let at = (point - self.bounds[0]) * self.cells_per_unit;
        at.to_array().map(|at| (at as u8 as usize).min(CELLS - 1))
    }

    #[inline]
    pub(super) fn contains(&self, point: Vec2) -> bool {
        let holds = |&[min, max]: &Rectangle| (point.cmpge(min) & point.cmple(max)).all();
        let [column, row] = self.cell_of(point);
        (self.rows[row] >> column & 1 == 1) & holds(&self.bounds)
            && (self.places.len() > MOST_PLACES || self.places.iter().any(holds))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_each_place_and_not_the_land_between_them() {
        for count in [1, 2, 32, 33, 500] {
            let on_diagonal = |i: u16| Vec3::splat(1000.0 * f32::from(i) / f32::from(count));
            let places = (0..count).map(on_diagonal);
            let vicinity = Vicinity::of(places.clone().map(|at| (at, at)), 2.0);
            for at in places.map(flat) {
                assert!([-2.0, 0.0, 2.0].iter().all(|&offset| vicinity.contains(at + offset)));
                assert!(!vicinity.contains(at + Vec2::X * 60.0));
            }
        }
        assert!(Vicinity::of([(Vec3::ONE, Vec3::ONE)].into_iter(), 0.0).contains(Vec2::ONE));
    }
}
