//! The compact heightfield: the open space above each walkable span, linked to its neighbours.
//!
//! Each property is an array of its own, in the order of the cells and from the bottom up. Every
//! span stores the indices of its four neighbours. Index 0 is no span but a stand-in for "none",
//! with no area, no region and itself for neighbours, so that loops follow links without testing.

mod chamfer;
mod gather;
mod link;
mod packets;

use alloc::vec::Vec;
use core::ops::Range;

use landmark_common::Vec3;

use crate::frame::Frame;
use crate::{BuildError, Direction, Heightfield, Lattice, RecastContext};

pub(crate) use chamfer::{Boundary, Chamfer};
pub(crate) use packets::{LANES, Packet, Packets, read_lanes, set_bits, write_lanes};

/// The index that stands for no span.
pub(crate) const NONE: u32 = 0;

/// The open space above one walkable span.
#[doc(alias = "rcCompactSpan")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CompactSpan {
    /// Its place among all spans, which are ordered by z, then x, then height.
    pub index: usize,
    /// The height of its floor, in cells.
    pub y: u16,
    /// The room above its floor, in cells.
    pub clearance: u16,
    /// Its area; [`NULL_AREA`](crate::NULL_AREA) once it is eroded.
    pub area: u8,
    /// Its region; 0 for none, and 0x8000 or more in the border.
    pub region: u16,
    /// How far it is from the edge of its area, in half cells; 0 without a distance field.
    pub distance: u16,
    links: [u32; 4],
}

impl CompactSpan {
    /// The index of the span that an agent reaches with one step.
    pub fn neighbor(&self, direction: Direction) -> Option<usize> {
        (self.links[direction as usize] as usize).checked_sub(1)
    }
}

/// Where an agent can stand, and where it can step from there.
#[doc(alias = "rcCompactHeightfield")]
#[derive(Clone, Debug)]
pub struct CompactHeightfield {
    pub(crate) frame: Frame,
    pub(crate) spans: Spans,
    /// Whether every link has one back. Only `compat` makes links that do not.
    pub(crate) two_way: bool,
    pub(crate) border_size: usize,
    /// `None` until the distance field is built, and again once areas change.
    pub(crate) max_distance: Option<u16>,
    pub(crate) max_region: u16,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Spans {
    /// The first span of each cell, and then the end of the last.
    pub(crate) starts: Vec<u32>,
    /// Floor and ceiling.
    pub(crate) gaps: Vec<[u16; 2]>,
    pub(crate) areas: Vec<u8>,
    pub(crate) links: Vec<[u32; 4]>,
    /// These three are empty until their stages run.
    pub(crate) packets: Packets,
    pub(crate) distances: Vec<u16>,
    pub(crate) regions: Vec<u16>,
}

impl CompactHeightfield {
    /// Keeps the walkable spans of `field`, and links those that have `walkable_height` cells of
    /// headroom in common and floors at most `walkable_climb` cells apart.
    ///
    /// # Errors
    /// There are more spans than 32-bit indices reach.
    #[doc(alias = "rcBuildCompactHeightfield")]
    pub fn build(
        ctx: &RecastContext,
        field: &Heightfield,
        walkable_height: i32,
        walkable_climb: i32,
    ) -> Result<Self, BuildError> {
        let mut compact = Self::unfilled(field.frame, walkable_height, Spans::default());
        compact.gather(ctx, 0, field.row_bands(ctx))?;
        compact.link(ctx, walkable_height, walkable_climb);
        Ok(compact)
    }

    /// Cells on x.
    pub fn width(&self) -> usize {
        self.frame.width
    }

    /// Cells on z.
    pub fn height(&self) -> usize {
        self.frame.height
    }

    /// The heightfield's box, with the agent's height on top.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        (self.frame.bmin, self.frame.bmax)
    }

    /// Where the cells lie in the world.
    pub fn lattice(&self) -> Lattice {
        self.frame.lattice
    }

    /// The number of spans.
    pub fn span_count(&self) -> usize {
        self.len() - 1
    }

    /// The largest distance before smoothing, if there is a distance field.
    pub fn max_distance(&self) -> Option<u16> {
        self.max_distance
    }

    /// No region outside the border has a higher id than this.
    pub fn max_region(&self) -> u16 {
        self.max_region
    }

    /// The spans of one cell from the bottom up; none outside the grid.
    pub fn column(&self, x: usize, z: usize) -> impl ExactSizeIterator<Item = CompactSpan> + '_ {
        let spans = &self.spans;
        let inside = x < self.width() && z < self.height();
        (if inside { self.cell(x, z) } else { 0..0 }).map(|i| CompactSpan {
            index: i - 1,
            y: spans.gaps[i][0],
            clearance: spans.gaps[i][1] - spans.gaps[i][0],
            area: spans.areas[i],
            region: spans.regions.get(i).copied().unwrap_or(0),
            distance: spans.distances.get(i).copied().unwrap_or(0),
            links: spans.links[i],
        })
    }

    /// The length of each array: the spans and the stand-in.
    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.spans.areas.len()
    }

    #[inline]
    pub(crate) fn cell(&self, x: usize, z: usize) -> Range<usize> {
        self.run(x..x + 1, z)
    }

    /// The spans of some cells of one row.
    #[inline]
    pub(crate) fn run(&self, x: Range<usize>, z: usize) -> Range<usize> {
        let row = z * self.frame.width;
        self.spans.starts[row + x.start] as usize..self.spans.starts[row + x.end] as usize
    }

    /// The spans of whole rows.
    pub(crate) fn rows(&self, z: Range<usize>) -> Range<usize> {
        let [start, end] =
            [z.start, z.end].map(|z| self.spans.starts[z * self.frame.width] as usize);
        start..end
    }

    #[inline]
    pub(crate) fn floor(&self, span: usize) -> u16 {
        self.spans.gaps[span][0]
    }

    /// The areas, to change them. That outdates the distance field.
    pub(crate) fn areas_mut(&mut self) -> &mut [u8] {
        self.max_distance = None;
        self.spans.distances.clear();
        &mut self.spans.areas
    }

    /// How many parts of the span arrays to share between threads.
    pub(crate) fn parts(&self, ctx: &RecastContext) -> usize {
        ctx.parts(self.len(), 2048)
    }
}
