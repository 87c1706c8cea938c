//! Reads the ground's height along a line, by walking the links between spans.
//!
//! A column can hold several storeys, and on a spiral even a polygon's own region can lie a turn
//! above it. A walk never changes storey. Simplified outlines stray a little from the spans, so where
//! the walk leaves them it goes on at the height of the nearest ground.

use crate::CompactHeightfield;
use crate::compact::{NONE, Spans};
use crate::lattice::{NEG_X, NEG_Z, POS_X, POS_Z, STEPS};
use crate::plan::Point;

/// The cells round one, nearest first. An outline strays 1.3 cells by default.
const AROUND: [Point; 12] = [
    [-1, 0],
    [0, -1],
    [1, 0],
    [0, 1],
    [-1, -1],
    [1, -1],
    [1, 1],
    [-1, 1],
    [-2, 0],
    [0, -2],
    [2, 0],
    [0, 2],
];

/// The spans of a heightfield, in the cells of a mesh that was made from it.
#[derive(Clone, Copy)]
pub(super) struct Ground<'a> {
    field: &'a CompactHeightfield,
    /// The most cell heights between two floors of one storey that are side by side.
    pub(super) step: u16,
}

impl<'a> Ground<'a> {
    pub(super) fn new(field: &'a CompactHeightfield) -> Self {
        let frame = &field.frame;
        let [climb, height] =
            [frame.agent.climb, frame.agent.height].map(|size| frame.in_cell_heights(size));
        Self { field, step: climb.max(frame.smooth_rise(1, height)).max(height / 4).max(1) }
    }

    /// A cursor on the storey that has about this `floor` at `cell`.
    #[inline]
    pub(super) fn cursor(self, cell: Point, floor: u16) -> Cursor<'a> {
        let mut cursor = Cursor { ground: self, cell, span: NONE, floor, is_on_ground: false };
        cursor.search();
        cursor
    }

    /// The span of a cell that is nearest to `floor`, if it is within a step.
    #[inline]
    fn span_near(self, [x, z]: Point, floor: u16) -> Option<usize> {
        let (field, border) = (self.field, self.field.border_size as i32);
        let (x, z) = ((x + border) as usize, (z + border) as usize);
        let spans = (x < field.width() && z < field.height()).then(|| field.cell(x, z))?;
        let nearest = match &field.spans.gaps[spans.clone()] {
            [] => return None,
            [_] => spans.start,
            gaps => {
                let above = gaps.partition_point(|gap| gap[0] < floor).clamp(1, gaps.len() - 1);
                let is_lower = gaps[above - 1][0].abs_diff(floor) < gaps[above][0].abs_diff(floor);
                spans.start + above - usize::from(is_lower)
            }
        };
        (field.floor(nearest).abs_diff(floor) <= self.step).then_some(nearest)
    }
}

pub(super) struct Cursor<'a> {
    ground: Ground<'a>,
    cell: Point,
    span: u32,
    /// The last floor that was found.
    floor: u16,
    /// Whether that was in this cell or close by.
    is_on_ground: bool,
}

impl Cursor<'_> {
    /// The floor here, unless there is no ground close by.
    #[inline]
    pub(super) fn floor(&self) -> Option<u16> {
        (self.span != NONE || self.is_on_ground).then_some(self.floor)
    }

    /// Whether it is on the storey that has about this `floor` here.
    #[inline]
    pub(super) fn is_at(&self, floor: f32) -> bool {
        (f32::from(self.floor) - floor).abs() <= 2.0 * f32::from(self.ground.step)
    }

    /// Goes along the line to `target`, by Bresenham's method without diagonal steps.
    #[inline(always)]
    pub(super) fn walk_to(&mut self, target: Point) {
        let (dx, dz) = (target[0] - self.cell[0], target[1] - self.cell[1]);
        let (along_x, along_z) =
            (if dx < 0 { NEG_X } else { POS_X }, if dz < 0 { NEG_Z } else { POS_Z });
        let mut balance = dx.abs() - dz.abs();
        for _ in 0..dx.abs() + dz.abs() {
            let dir = if balance > 0 { along_x } else { along_z };
            balance += if balance > 0 { -2 * dz.abs() } else { 2 * dx.abs() };
            self.step(dir);
        }
    }

    /// Goes towards higher x, `first` cells and then `stride` at a time, and stores the floor at each
    /// stop, or `missing`.
    #[inline(always)]
    pub(super) fn read_row(
        &mut self,
        first: usize,
        stride: usize,
        mut floors: &mut [f32],
        missing: f32,
    ) {
        let Spans { links, gaps, packets, .. } = &self.ground.field.spans;
        let mut cells = first;
        while let Some(stop) = floors.split_off_first_mut() {
            (0..cells).for_each(|_| self.step(POS_X));
            *stop = self.floor().map_or(missing, f32::from);
            cells = stride;
            let next = links[self.span as usize][POS_X];
            if next == NONE {
                continue;
            }
            // As far as spans follow each other, each step is as long as this one.
            let (leap, last) =
                ((next - self.span) as usize * stride, packets.end_of_run(self.span));
            let mut span = self.span as usize;
            while span + leap <= last as usize
                && let Some(stop) = floors.split_off_first_mut()
            {
                span += leap;
                *stop = gaps[span][0].into();
                self.cell[0] += stride as i32;
            }
            (self.span, self.floor) = (span as u32, gaps[span][0]);
        }
    }

    #[inline(always)]
    pub(super) fn step(&mut self, dir: usize) {
        let field = self.ground.field;
        self.cell = [self.cell[0] + STEPS[dir][0], self.cell[1] + STEPS[dir][1]];
        self.span = field.spans.links[self.span as usize][dir];
        match self.span {
            NONE => self.search(),
            span => self.floor = field.floor(span as usize),
        }
    }

    #[inline(never)]
    fn search(&mut self) {
        let (ground, [x, z]) = (self.ground, self.cell);
        let own = ground.span_near([x, z], self.floor);
        let beside = |[dx, dz]: Point| ground.span_near([x + dx, z + dz], self.floor);
        let found = own.or_else(|| AROUND.into_iter().find_map(beside));
        self.span = own.map_or(NONE, |span| span as u32);
        self.floor = found.map_or(self.floor, |span| ground.field.floor(span));
        self.is_on_ground = found.is_some();
    }
}
