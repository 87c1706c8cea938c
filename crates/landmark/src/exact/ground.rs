//! The spans as the exact mesh reads them: where each is, how high, and how to get from one to another.

use core::ops::Range;

use glam::{DVec2, IVec2};

use super::space::{Rules, Space, cell_of};
use crate::compact::NONE;
use crate::lattice::{NEG_X, NEG_Z, POS_X, POS_Z, STEPS};
use crate::{CompactHeightfield, NULL_AREA};

#[inline]
pub(super) fn step(direction: usize) -> IVec2 {
    STEPS[direction].into()
}

/// A span with its cell. It says which storey a point near it is on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Foothold {
    pub(super) span: u32,
    cell: [u16; 2],
}

impl Foothold {
    #[inline]
    pub(super) fn new(span: usize, cell: IVec2) -> Self {
        Self { span: span as u32, cell: [cell.x as u16, cell.y as u16] }
    }

    #[inline]
    pub(super) fn cell(self) -> IVec2 {
        IVec2::new(self.cell[0].into(), self.cell[1].into())
    }

    #[inline]
    pub(super) fn centre(self) -> DVec2 {
        self.cell().as_dvec2() + 0.5
    }
}

/// A rectangle of cells, from `min` up to but not including `max`.
#[derive(Clone, Copy)]
pub(super) struct Cells {
    pub(super) min: IVec2,
    pub(super) max: IVec2,
}

impl Cells {
    /// A grid of some `size`, less a `margin` on each side.
    pub(super) fn inside(size: IVec2, margin: i32) -> Self {
        Self { min: IVec2::splat(margin), max: size - margin }
    }

    #[inline]
    pub(super) fn contains(self, cell: IVec2) -> bool {
        (cell.cmpge(self.min) & cell.cmplt(self.max)).all()
    }
}

#[derive(Clone, Copy)]
pub(super) struct Ground<'a> {
    pub(super) field: &'a CompactHeightfield,
    pub(super) space: &'a Space,
    pub(super) rules: &'a Rules,
    /// The cells that bear on the mesh. A tile's outermost ones serve only the voxel stages.
    pub(super) window: Cells,
}

impl Ground<'_> {
    /// The walkable spans of a cell; none outside the window.
    #[inline]
    pub(super) fn column(&self, cell: IVec2) -> impl Iterator<Item = Foothold> {
        let spans = if self.window.contains(cell) {
            self.field.cell(cell.x as usize, cell.y as usize)
        } else {
            0..0
        };
        let walkable = spans.filter(|&span| self.field.spans.areas[span] != NULL_AREA);
        walkable.map(move |span| Foothold::new(span, cell))
    }

    /// This searches for the span's cell.
    pub(super) fn foothold(&self, span: usize) -> Foothold {
        let cell = self.field.spans.starts.partition_point(|&start| start as usize <= span) - 1;
        let width = self.field.width();
        Foothold::new(span, IVec2::new((cell % width) as i32, (cell / width) as i32))
    }

    /// Visits the spans of some rows whose entry of `marks` is not 0, in order. Open ground is passed over
    /// eight spans at a time.
    #[inline(always)]
    pub(super) fn for_each_marked(
        &self,
        rows: Range<usize>,
        marks: &[u8],
        mut visit: impl FnMut(Foothold),
    ) {
        let width = self.field.width();
        for z in rows {
            let (spans, ends) =
                (self.field.rows(z..z + 1), &self.field.spans.starts[z * width + 1..][..width]);
            let mut x = 0;
            for first in spans.clone().step_by(8) {
                let mut left = eight_bytes(&marks[first..spans.end]);
                while left != 0 {
                    let place = left.trailing_zeros() / 8;
                    let span = first + place as usize;
                    left &= !(0xff << (8 * place));
                    x += count_up_to(&ends[x..], span as u32);
                    visit(Foothold::new(span, IVec2::new(x as i32, z as i32)));
                }
            }
        }
    }

    #[inline]
    pub(super) fn neighbour(&self, from: Foothold, direction: usize) -> Option<Foothold> {
        let span = self.field.spans.links[from.span as usize][direction];
        (span != NONE).then(|| Foothold::new(span as usize, from.cell() + step(direction)))
    }

    /// The least and the greatest height that the ground in a span's cell can have. Its floor is the
    /// highest point there, rounded up, and a slope or a step may lead up to that.
    #[inline]
    pub(super) fn heights(&self, at: Foothold) -> [f64; 2] {
        let (floor, [under, over]) = (self.floor(at), self.heights_about_floor());
        [floor + under, floor + over]
    }

    /// The same, measured from the floor.
    #[inline]
    pub(super) fn heights_about_floor(&self) -> [f64; 2] {
        let cell_height = self.space.cell_height;
        [-self.rules.climb - self.rules.slope.min(2.0) - 2.0 * cell_height, cell_height / 8.0]
    }

    #[inline]
    pub(super) fn floor(&self, at: Foothold) -> f64 {
        self.floor_of(at.span as usize)
    }

    #[inline]
    pub(super) fn floor_of(&self, span: usize) -> f64 {
        f64::from(self.field.floor(span)) * self.space.cell_height
    }

    /// The span at `target`, on the storey of `from`, or as near to it as the links lead. The way
    /// there must be straight and on the mesh.
    #[inline]
    pub(super) fn walk(&self, from: Foothold, target: DVec2) -> Foothold {
        let goal = cell_of(target);
        let mut column = self.column(goal);
        match (column.next(), column.next()) {
            (Some(only), None) if self.rules.keeps_off_border_cells() => only,
            _ => self.follow_links(from, goal),
        }
    }

    fn follow_links(&self, from: Foothold, goal: IVec2) -> Foothold {
        let (mut at, whole_way) = (from, (goal - from.cell()).abs().as_i64vec2());
        // Steps round a post lead away from the goal, so only their count ends the walk for certain.
        for _ in 0..2 * whole_way.element_sum() {
            let left = goal - at.cell();
            let along_x = (left.x != 0).then_some(if left.x < 0 { NEG_X } else { POS_X });
            let along_z = (left.y != 0).then_some(if left.y < 0 { NEG_Z } else { POS_Z });
            let behind =
                (2 * left.abs().as_i64vec2() - 1) * glam::I64Vec2::new(whole_way.y, whole_way.x);
            let order = if behind.x >= behind.y { [along_x, along_z] } else { [along_z, along_x] };
            let mut ways = order.into_iter().flatten();
            let round_a_post = || {
                let forward = order[0].or(order[1]).filter(|_| left.abs().max_element() > 2)?;
                let sidestep = |side: usize| self.neighbour(self.neighbour(at, side)?, forward);
                sidestep(forward ^ 1).or_else(|| sidestep(forward ^ 3))
            };
            match ways.find_map(|direction| self.neighbour(at, direction)).or_else(round_a_post) {
                Some(next) => at = next,
                None => break,
            }
        }
        at
    }
}

/// The first eight, or as many as there are, from the lowest bits up.
#[inline(always)]
fn eight_bytes(bytes: &[u8]) -> u64 {
    match bytes.first_chunk() {
        Some(&eight) => u64::from_le_bytes(eight),
        None => bytes.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    }
}

/// How many of some rising numbers are at most `limit`. It is quickest if they are few.
#[inline(always)]
fn count_up_to(rising: &[u32], limit: u32) -> usize {
    let passed =
        8 * rising.iter().skip(7).step_by(8).take_while(|&&number| number <= limit).count();
    match rising[passed..].first_chunk::<8>() {
        Some(next) => {
            passed + next.iter().map(|&number| u32::from(number <= limit)).sum::<u32>() as usize
        }
        None => passed + rising[passed..].partition_point(|&number| number <= limit),
    }
}
