//! Cuts a triangle into strips, one for each row that it crosses.
//!
//! Two chains of edges run from the triangle's lowest z to its highest, and a row's side cuts each
//! once. So a strip has at most five corners: two cuts on either side, and the middle vertex.

use glam::Vec3A;

use super::batch::{Batch, Strip};
use super::clip;
use super::window::Placed;

#[inline(always)]
pub(super) fn cut<const COMPAT: bool>(triangle: &Placed, area: u8, batch: &mut Batch<COMPAT>) {
    let window = batch.window;
    let Placed { corners, first_row, last_row, near } = *triangle;
    if !near {
        return clip::cut_rows(triangle, first_row, area, batch);
    }
    let mut sweep = Sweep::<COMPAT>::new(corners);
    if !COMPAT && sweep.low.z < first_row as f32 {
        sweep.advance(first_row as f32);
    }
    for row in first_row..last_row + 1 {
        let side = if COMPAT { window.far_side(window.origin.z, row) } else { (row + 1) as f32 };
        if COMPAT {
            if (side == sweep.low.z) | (side == sweep.middle.z) | (side == sweep.high.z) {
                return clip::cut_rows(triangle, row, area, batch);
            }
            if side < sweep.low.z {
                continue;
            }
        }
        let strip = sweep.advance(side);
        if row >= window.rows.start {
            batch.push(&strip, row, area);
        }
        if side >= sweep.high.z {
            break;
        }
    }
}

/// What is left of a triangle beyond the last cut.
struct Sweep<const COMPAT: bool> {
    low: Vec3A,
    middle: Vec3A,
    high: Vec3A,
    /// The last cut on the chain through `middle`, and on the edge from `low` to `high`.
    bent: Vec3A,
    straight: Vec3A,
    /// Whether the winding runs up the bent chain and down the straight one.
    bent_rises: bool,
    begun: bool,
    past_middle: bool,
}

impl<const COMPAT: bool> Sweep<COMPAT> {
    #[inline(always)]
    fn new(corners: [Vec3A; 3]) -> Self {
        // Looking the order up spares three branches that no predictor can learn.
        const ORDER: [[usize; 3]; 8] = [
            [0, 1, 2],
            [1, 0, 2],
            [0, 2, 1],
            [0, 1, 2],
            [0, 1, 2],
            [1, 2, 0],
            [2, 0, 1],
            [2, 1, 0],
        ];
        let above = |a: usize, b: usize| usize::from(corners[a].z > corners[b].z);
        let case = above(0, 1) | above(1, 2) << 1 | above(0, 2) << 2;
        let [low, middle, high] = ORDER[case];
        let (low, middle, high) = (corners[low], corners[middle], corners[high]);
        let bent_rises = case.count_ones() % 2 == 0;
        Self {
            low,
            middle,
            high,
            bent: low,
            straight: low,
            bent_rises,
            begun: false,
            past_middle: false,
        }
    }

    /// Cuts off everything up to `z`.
    #[inline(always)]
    fn advance(&mut self, z: f32) -> Strip {
        let (bent_before, straight_before) = (self.bent, self.straight);
        let reaches_middle = self.middle.z <= z;
        let takes_middle = reaches_middle & !self.past_middle;
        let knee = if takes_middle { self.middle } else { bent_before };
        let ends = self.high.z <= z;
        if ends {
            (self.bent, self.straight) = (self.high, self.high);
        } else if COMPAT {
            let goal = if reaches_middle { self.high } else { self.middle };
            let (bent, straight) = match self.bent_rises {
                true => ([knee, goal], [self.high, straight_before]),
                false => ([goal, knee], [straight_before, self.high]),
            };
            (self.bent, self.straight) = (cut_at(bent, z), cut_at(straight, z));
        } else {
            let edge =
                if reaches_middle { [self.middle, self.high] } else { [self.low, self.middle] };
            (self.bent, self.straight) = (cut_at(edge, z), cut_at([self.low, self.high], z));
        }
        let repeats =
            u8::from(!takes_middle) << 1 | u8::from(ends) << 3 | u8::from(!self.begun) << 4;
        (self.begun, self.past_middle) = (true, reaches_middle);
        let corners = [bent_before, knee, self.bent, self.straight, straight_before];
        Strip { corners, repeats, reversed: !self.bent_rises }
    }
}

#[inline(always)]
fn cut_at([from, to]: [Vec3A; 2], z: f32) -> Vec3A {
    clip::crossing(from, to, z - from.z, z - to.z)
}
