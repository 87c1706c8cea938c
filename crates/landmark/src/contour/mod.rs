//! Contours: the outline of each region, traced along its cells and then simplified.

mod corner;
mod edges;
mod holes;
mod outlines;
mod simplify;
mod trace;
mod untangle;
mod walk;

use alloc::vec::Vec;
use core::ops::Range;

use landmark_common::Vec3;

use crate::frame::Frame;
use crate::plan::Point;
use crate::{BuildError, CompactHeightfield, Lattice, RecastContext};
pub(crate) use simplify::Tolerance;
pub(crate) use trace::Tracer;

/// A corner of a contour, in cells of its set's [`lattice`](ContourSet::lattice).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ContourVertex {
    /// Its place on x.
    pub x: i32,
    /// The highest floor that meets there.
    pub y: i32,
    /// Its place on z.
    pub z: i32,
    /// The region across an edge; 0 for a wall. That is the edge after a simplified vertex, and the
    /// edge before a raw one.
    pub neighbor: u16,
    /// Whether another area lies across that edge.
    pub area_border: bool,
    /// Whether it only marks where two regions meet the tile's border. Polygons leave these out.
    pub tile_border: bool,
}

impl ContourVertex {
    #[inline]
    pub(crate) fn point(&self) -> Point {
        [self.x, self.z]
    }
}

/// The outline of a region.
#[doc(alias = "rcContour")]
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Contour<'a> {
    /// The region that it goes round.
    pub region: u16,
    /// That region's area.
    pub area: u8,
    /// The simplified outline. A hole has none left once it is spliced into its region's outline.
    pub vertices: &'a [ContourVertex],
    /// Every cell corner on the way.
    pub raw_vertices: &'a [ContourVertex],
}

#[derive(Clone, Debug)]
struct Entry {
    region: u16,
    area: u8,
    vertices: Range<usize>,
    raw_vertices: Range<usize>,
}

/// The contours of all regions.
#[doc(alias = "rcContourSet")]
#[derive(Clone, Debug)]
pub struct ContourSet {
    pub(crate) frame: Frame,
    pub(crate) border_size: usize,
    pub(crate) max_error: f32,
    entries: Vec<Entry>,
    vertices: Vec<ContourVertex>,
    raw_vertices: Vec<ContourVertex>,
}

impl ContourSet {
    /// Traces the regions of `field`. Walls stray at most `max_error` cells from the trace, and are
    /// split where they are longer than `max_edge_len` cells, unless that is 0.
    ///
    /// # Errors
    /// `field` has no regions yet.
    #[doc(alias = "rcBuildContours")]
    pub fn build(
        ctx: &RecastContext,
        field: &CompactHeightfield,
        max_error: f32,
        max_edge_len: i32,
    ) -> Result<Self, BuildError> {
        if field.spans.regions.is_empty() {
            return Err(BuildError::MissingRegions);
        }
        Ok(Tracer::keeping_raw().trace(ctx, field, Tolerance { max_error, max_edge_len }))
    }

    /// Every contour, in the order of their first cells.
    pub fn contours(&self) -> impl ExactSizeIterator<Item = Contour<'_>> + Clone {
        (0..self.entries.len()).map(|index| self.contour(index))
    }

    /// The box that the contours cover, without the border.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        (self.frame.bmin, self.frame.bmax)
    }

    /// Where the vertices' cells lie in the world.
    pub fn lattice(&self) -> Lattice {
        self.frame.lattice
    }

    pub(crate) fn contour(&self, index: usize) -> Contour<'_> {
        let Entry { region, area, vertices, raw_vertices } = self.entries[index].clone();
        Contour {
            region,
            area,
            vertices: &self.vertices[vertices],
            raw_vertices: &self.raw_vertices[raw_vertices],
        }
    }
}
