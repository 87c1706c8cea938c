//! What the probe found in the cells of unclear spans. Most of them lie on the border, and this saves
//! the walk along it from probing them again.

use alloc::vec::Vec;
use core::ops::Range;

use glam::{IVec2, Vec2};

use super::points::Point;
use super::probe::Probe;

/// Findings are filed by storeys of this height, and looked for this far from a cell's own ground. Both count cell widths.
const STOREY_HEIGHT: f32 = 64.0;
const GREATEST_RISE: f32 = 4.0;

#[inline]
fn storey_at(height: f32) -> u32 {
    // The offset keeps ground at the very bottom of the grid away from a storey's end.
    (height / STOREY_HEIGHT + 0.5) as u32
}

struct Finding {
    cell: IVec2,
    /// The ground from which it was seen: its height in the cell's middle, and its gradient.
    height: f32,
    gradient: Vec2,
    points: Range<u32>,
}

#[derive(Default)]
pub(super) struct Findings {
    all: Vec<Finding>,
    points: Vec<Point>,
    /// A hash table of their numbers by cell and storey, once they are [indexed](Self::index).
    slots: Vec<u32>,
}

impl Findings {
    pub(super) fn add(&mut self, cell: IVec2, probe: &Probe) {
        let start = self.points.len() as u32;
        self.points.extend_from_slice(&probe.found);
        self.all.push(Finding {
            cell,
            height: probe.beside.height,
            gradient: probe.beside.gradient,
            points: start..self.points.len() as u32,
        });
    }

    pub(super) fn append(&mut self, other: Self) {
        let shift = self.points.len() as u32;
        let shifted = |one: Finding| Finding {
            points: one.points.start + shift..one.points.end + shift,
            ..one
        };
        self.all.extend(other.all.into_iter().map(shifted));
        self.points.extend(other.points);
    }

    pub(super) fn index(&mut self) {
        self.slots = alloc::vec![u32::MAX; (3 * self.all.len() + 1).next_power_of_two()];
        for (number, one) in (0..).zip(&self.all) {
            let empty = self
                .slots_for(one.cell, storey_at(one.height))
                .find(|&slot| self.slots[slot] == u32::MAX);
            empty.into_iter().for_each(|slot| self.slots[slot] = number);
        }
    }

    /// What is in the way in a cell, if that was seen from ground whose highest point in the `clear` cell
    /// lies in a range of `heights`.
    #[inline]
    pub(super) fn get(&self, cell: IVec2, clear: IVec2, heights: Range<f32>) -> Option<&[Point]> {
        let [lowest, highest] =
            [heights.start - GREATEST_RISE, heights.end + GREATEST_RISE].map(storey_at);
        let in_storey = |storey| {
            self.slots_for(cell, storey).map_while(|slot| self.all.get(self.slots[slot] as usize))
        };
        let is_same = |one: &&Finding| {
            let rise =
                one.gradient.dot((clear - cell).as_vec2()) + one.gradient.abs().element_sum() / 2.0;
            (one.cell == cell) & heights.contains(&(one.height + rise))
        };
        let same = (lowest..highest + 1).find_map(|storey| in_storey(storey).find(is_same))?;
        Some(&self.points[same.points.start as usize..same.points.end as usize])
    }

    #[inline(always)]
    fn slots_for(&self, cell: IVec2, storey: u32) -> impl Iterator<Item = usize> + use<> {
        let key = u64::from((cell.y as u32) << 16 | cell.x as u32) + (u64::from(storey) << 32);
        let (first, mask) = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32, self.slots.len() - 1);
        (first as usize & mask..).map(move |slot| slot & mask)
    }
}
