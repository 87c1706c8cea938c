//! The height of the ground in the cells round one polygon.
//!
//! A cell has the height of the polygon's region, or else of the span that a breadth-first flood
//! from that region reaches first, which keeps it on the polygon's own floor. Few cells are ever
//! asked for, and a cell that is `n` steps from the region depends only on the cells within `n`
//! of it. So the flood runs on demand, first in a window round the cell, and then in the
//! whole patch, but only until the cell is reached.

use alloc::vec::Vec;
use core::ops::Range;

use landmark_common::Vec3;

use crate::buffer::refill;
use crate::compact::NONE;
use crate::lattice::{NEG_X, NEG_Z, POS_X, POS_Z, STEPS};
use crate::plan::Point;
use crate::poly_mesh::Poly;
use crate::{CompactHeightfield, PolyMesh};

const UNSET: u16 = u16::MAX;

/// The radius of the window that is tried before the whole patch.
const NEARBY: i32 = 3;

/// Some cells of the heightfield.
#[derive(Clone)]
pub(super) struct Rect {
    pub(super) x: Range<i32>,
    pub(super) z: Range<i32>,
}

impl Rect {
    pub(super) fn len(&self) -> usize {
        self.x.len() * self.z.len()
    }

    #[inline]
    pub(super) fn index(&self, [x, z]: Point) -> Option<usize> {
        let inside = self.x.contains(&x) & self.z.contains(&z);
        inside
            .then(|| (x - self.x.start + (z - self.z.start) * (self.x.end - self.x.start)) as usize)
    }

    fn around(&self, [x, z]: Point, radius: i32) -> Self {
        let near = |range: &Range<i32>, at: i32| {
            range.start.max(at - radius)..range.end.min(at + radius + 1)
        };
        Self { x: near(&self.x, x), z: near(&self.z, z) }
    }
}

#[derive(Default)]
pub(crate) struct PatchBuffers {
    heights: Vec<u16>,
    queue: Vec<Reached>,
    /// How many of the queue have flooded their neighbours.
    done: usize,
}

/// A span that the flood has reached.
#[derive(Clone, Copy)]
struct Reached {
    cell: Point,
    span: u32,
}

pub(super) struct HeightPatch<'a> {
    pub(super) field: &'a CompactHeightfield,
    pub(super) mesh: &'a PolyMesh,
    pub(super) poly: &'a Poly,
    pub(super) rect: Rect,
    /// How far to look round a cell that has no height.
    radius: i32,
    per_cs: f32,
    buffers: &'a mut PatchBuffers,
    /// Whether the buffers hold the flood of the whole patch, as far as it has come.
    floods_patch: bool,
}

impl<'a> HeightPatch<'a> {
    pub(super) fn new(
        field: &'a CompactHeightfield,
        mesh: &'a PolyMesh,
        poly: &'a Poly,
        radius: i32,
        buffers: &'a mut PatchBuffers,
    ) -> Self {
        let border = mesh.border_size as i32;
        let extent = |axis: usize, cells: usize| {
            let (min, max) = poly
                .corners()
                .iter()
                .map(|&corner| mesh.point(corner)[axis])
                .fold((i32::MAX, 0), |(min, max), at| (min.min(at), max.max(at)));
            (min - 1).max(0) + border..(max + 1 + border).min(cells as i32)
        };
        let rect = Rect { x: extent(0, field.width()), z: extent(1, field.height()) };
        Self {
            field,
            mesh,
            poly,
            rect,
            radius,
            per_cs: 1.0 / mesh.cs(),
            buffers,
            floods_patch: false,
        }
    }

    pub(super) fn cs(&self) -> f32 {
        self.mesh.cs()
    }

    /// The ground's height in the cell of `point`, or else in the nearest ring of cells round it.
    ///
    /// Where there is none, Recast takes its marker for a height.
    pub(super) fn height_near(&mut self, point: Vec3) -> f32 {
        let cell = |at: f32, range: &Range<i32>| {
            ((at * self.per_cs + 0.01) as i32 + self.mesh.border_size as i32)
                .min(range.end - 1)
                .max(range.start)
        };
        let cell = [cell(point.x, &self.rect.x), cell(point.z, &self.rect.z)];
        let height = match self.height(cell) {
            UNSET => (1..=self.radius).find_map(|ring| self.nearest_in_ring(cell, ring, point.y)),
            height => Some(height),
        };
        f32::from(height.unwrap_or(UNSET)) * self.mesh.ch()
    }

    fn nearest_in_ring(&mut self, [x, z]: Point, ring: i32, y: f32) -> Option<u16> {
        let (mut nearest, mut least_gap) = (None, f32::MAX);
        for along in 0..8 * ring {
            let at = along % (2 * ring) + 1 - ring;
            let [dx, dz] =
                [[ring, at], [-at, ring], [-ring, -at], [at, -ring]][(along / (2 * ring)) as usize];
            let height = self.height([x + dx, z + dz]);
            let gap = (f32::from(height) * self.mesh.ch() - y).abs();
            if height != UNSET && gap < least_gap {
                (nearest, least_gap) = (Some(height), gap);
            }
        }
        nearest
    }

    #[inline]
    fn height(&mut self, cell: Point) -> u16 {
        let Some(index) = self.rect.index(cell) else { return UNSET };
        if !self.floods_patch {
            if let Some(height) = self.height_without_patch(cell) {
                return height;
            }
            self.seed_patch();
        }
        let rect = self.rect.clone();
        while self.buffers.heights[index] == UNSET
            && !self.spans(cell).is_empty()
            && self.flood_one_step(&rect)
        {}
        self.buffers.heights[index]
    }

    #[inline]
    fn height_without_patch(&mut self, cell: Point) -> Option<u16> {
        if let Some(span) = self.own_span(cell) {
            return Some(self.field.floor(span));
        }
        if self.spans(cell).is_empty() {
            return Some(UNSET);
        }
        // The flood starts from the region's spans in their order, so the first to link here wins.
        let beside = [NEG_Z, NEG_X, POS_X, POS_Z].into_iter().find_map(|dir| {
            let from = [cell[0] + STEPS[dir][0], cell[1] + STEPS[dir][1]];
            let span = self.rect.index(from).and_then(|_| self.own_span(from))?;
            Some(self.field.spans.links[span][dir ^ 2]).filter(|&link| link != NONE)
        });
        if let Some(span) = beside {
            return Some(self.field.floor(span as usize));
        }
        let window = self.rect.around(cell, NEARBY);
        self.seed_from_region(&window);
        for _ in 0..NEARBY {
            self.flood_one_step(&window);
        }
        Some(self.buffers.heights[window.index(cell)?]).filter(|&height| height != UNSET)
    }

    #[inline]
    pub(super) fn spans(&self, [x, z]: Point) -> Range<usize> {
        self.field.cell(x as usize, z as usize)
    }

    /// The lowest span of a cell in the polygon's region. A mix of regions has none.
    #[inline]
    fn own_span(&self, cell: Point) -> Option<usize> {
        let region = self.poly.region;
        self.spans(cell)
            .find(|&span| self.field.spans.regions[span] == region)
            .filter(|_| region != 0)
    }

    fn seed_patch(&mut self) {
        let rect = self.rect.clone();
        if !self.seed_from_region(&rect)
            && let Some((cell, span)) = self.walk_to_centre()
            && let Some(index) = rect.index(cell)
        {
            self.buffers.heights[index] = self.field.floor(span as usize);
            self.buffers.queue.push(Reached { cell, span });
        }
        self.floods_patch = true;
    }

    /// Takes the region's own heights, and queues its edge. Returns whether it is in `window`.
    fn seed_from_region(&mut self, window: &Rect) -> bool {
        refill(&mut self.buffers.heights, window.len(), UNSET);
        self.buffers.queue.clear();
        self.buffers.done = 0;
        let (spans, region, mut found) = (&self.field.spans, self.poly.region, false);
        for (row, z) in window.z.clone().enumerate().filter(|_| region != 0) {
            for (index, x) in (row * window.x.len()..).zip(window.x.clone()) {
                let Some(span) = self.own_span([x, z]) else { continue };
                (self.buffers.heights[index], found) = (self.field.floor(span), true);
                if spans.links[span].iter().fold(false, |edge, &side| {
                    edge | (side != NONE) & (spans.regions[side as usize] != region)
                }) {
                    self.buffers.queue.push(Reached { cell: [x, z], span: span as u32 });
                }
            }
        }
        found
    }

    /// Returns whether the flood had anywhere left to go on from.
    fn flood_one_step(&mut self, window: &Rect) -> bool {
        let PatchBuffers { heights, queue, done } = &mut *self.buffers;
        let front = core::mem::replace(done, queue.len())..queue.len();
        for at in front.clone() {
            let Reached { cell: [x, z], span } = queue[at];
            for (side, [dx, dz]) in self.field.spans.links[span as usize].into_iter().zip(STEPS) {
                let cell = [x + dx, z + dz];
                if let Some(index) = window.index(cell)
                    && (side != NONE) & (heights[index] == UNSET)
                {
                    heights[index] = self.field.floor(side as usize);
                    queue.push(Reached { cell, span: side });
                }
            }
        }
        !front.is_empty()
    }
}
