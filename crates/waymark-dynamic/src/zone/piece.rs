//! The outline of one piece and the shares of its tile in, a hash of what it reads and its polygons out.

use alloc::vec::Vec;

use landmark::{CompactHeightfield, FillRule, Partition, Rebaker, RecastConfig};
use landmark_common::geometry::boxes_touch;
use landmark_common::math::round;
use waymark::TileData;

use super::grid::ZoneGrid;
use super::hash::Words;
use super::instance::{Share, Triangle};
use super::overlaps::PieceOutline;
use super::solid::block_insides;
use super::storeys::divide_among_storeys;
use super::volumes::ClosedVolume;
use super::{PieceHash, block_spans};
use crate::mesh::{Colliders, Place};
use crate::solids::Solids;
use crate::{AgentProfile, Result};

/// A watershed starts no region beside the border, so it would leave a piece bare that is narrower than this.
const NARROW_CELLS: usize = 8;

/// All that the bake of one piece reads, but for colliders.
pub(super) struct PieceInputs<'a> {
    grid: &'a ZoneGrid,
    outline: &'a PieceOutline,
    /// In an order that follows from their content, so the order of a zone's geometry never matters.
    parts: Vec<Part<'a>>,
}

/// What one geometry gives to a piece.
struct Part<'a> {
    triangles: Vec<Triangle>,
    volumes: Vec<&'a ClosedVolume>,
    /// Both of those, to sort and to hash by.
    words: Words,
}

impl<'a> Part<'a> {
    fn of(share: &'a Share, reach: (crate::Vec3, crate::Vec3)) -> Option<Self> {
        let triangles: Vec<_> = share.triangles().filter(|one| one.bears_on(reach)).collect();
        let volumes = share.instance.volumes.iter();
        let volumes: Vec<_> = volumes.filter(|one| boxes_touch(one.bounds(), reach)).collect();
        let mut words = Words::with_capacity(11 * triangles.len() + 2);
        words.integers([triangles.len() as i32, volumes.len() as i32]);
        for &Triangle { corners, solid_from, fill_rule, is_reversed, only_blocks } in &triangles {
            words.floats(corners.iter().flat_map(|corner| corner.to_array()));
            words.floats([solid_from.max(reach.0.y)]);
            let flags = [is_reversed, only_blocks, fill_rule == FillRule::NonZero];
            words.integers([flags.into_iter().fold(0, |bits, flag| bits << 1 | i32::from(flag))]);
        }
        for ClosedVolume { exact: volume, .. } in &volumes {
            words.integers([volume.vertices().len() as i32]);
            words.floats([volume.bounds().0.y, volume.bounds().1.y]);
            words.floats(volume.vertices().iter().flat_map(|corner| [corner.x, corner.z]));
        }
        (triangles.len() + volumes.len() > 0).then_some(Self { triangles, volumes, words })
    }
}

impl<'a> PieceInputs<'a> {
    pub(super) fn new(grid: &'a ZoneGrid, outline: &'a PieceOutline, shares: &'a [Share]) -> Self {
        let reach = grid.reach(outline.block());
        let mut parts: Vec<_> = shares.iter().filter_map(|share| Part::of(share, reach)).collect();
        parts.sort_by(|a, b| a.words.cmp(&b.words));
        parts.dedup_by(|a, b| a.words == b.words);
        Self { grid, outline, parts }
    }

    pub(super) fn has_triangles(&self) -> bool {
        self.triangles().next().is_some()
    }

    /// Inputs with equal hashes give equal polygons.
    pub(super) fn hash(&self) -> PieceHash {
        let PieceOutline { rect, own, storeys } = self.outline;
        let AgentProfile {
            radius,
            height,
            max_climb,
            max_slope,
            cell_size,
            cell_height,
            precision,
            jump_distance: _,
            drop_height: _,
            climb_height: _,
            _more,
        } = self.grid.agent();
        let mut head = Words::of_place(*rect, storeys.iter().chain([own]));
        head.floats([radius, height, max_climb, max_slope, cell_size, cell_height]);
        head.integers([precision as i32]);
        // Such an agent keeps the islands that a bake would drop.
        if self.grid.agent().generates_links() {
            head.integers([1]);
        }
        Words::digest([&head].into_iter().chain(self.parts.iter().map(|part| &part.words)))
    }

    pub(super) fn bake(
        &self,
        place: Place,
        colliders: &Colliders,
        rebaker: &mut Rebaker,
    ) -> Result<Vec<TileData>> {
        if colliders.is_empty() && !self.has_triangles_inside() {
            return Ok(Vec::new());
        }
        let (space, cells) = (&self.grid.space, self.outline.rect.ranges());
        let is_narrow = cells.iter().any(|side| side.len() < NARROW_CELLS);
        let config = RecastConfig {
            partition: if is_narrow { Partition::Monotone } else { Partition::Watershed },
            // Small islands are dropped when the pieces are joined, unless a link ends on them.
            min_region_area: 0,
            ..space.recast.clone()
        };
        let of_kind =
            |only_blocks| self.triangles().filter(move |one| one.only_blocks == only_blocks);
        let corners = of_kind(false).flat_map(|triangle| triangle.corners).collect();
        let barriers = of_kind(true).map(|triangle| triangle.corners).collect();
        let volumes = self.parts.iter().flat_map(|part| part.volumes.iter().copied()).collect();
        let solids = Solids { corners, filled: &[], barriers, volumes, voxels: None, colliders };
        // No more heights than there is use for, so that a zone and its solids may be of any height.
        let (lowest, highest) = self.grid.reach(self.outline.block());
        let heights = solids.heights(&config).map(|y| y.min(highest.y).max(lowest.y));
        let grid = space.grid_of_tile(place, heights)?.cropped(cells);
        let baked = solids.bake(&config, grid, place, rebaker, |field| {
            self.block_other_floors(field);
            block_insides(field, self.triangles(), self.grid.agent().max_climb + config.ch);
        })?;
        baked.map_or(Ok(Vec::new()), |baked| divide_among_storeys(self.grid, self.outline, &baked))
    }

    fn triangles(&self) -> impl Iterator<Item = &Triangle> {
        self.parts.iter().flat_map(|part| &part.triangles)
    }

    /// Those that lie only in its border give it no ground.
    fn has_triangles_inside(&self) -> bool {
        let rect = self.outline.rect;
        let [low, high] =
            [rect.min, rect.max].map(|at| at.map(|at| at as f32 * self.grid.config().cs));
        let mut boxes = self.triangles().map(Triangle::bounds);
        boxes.any(|(min, max)| {
            min.x < high[0] && min.z < high[1] && max.x > low[0] && max.z > low[1]
        })
    }

    fn block_other_floors(&self, field: &mut CompactHeightfield) {
        let [lowest, highest] = self.outline.block().floors;
        let (bottom, top) = field.bounds();
        let [bottom, top] = [bottom.y, top.y].map(|y| round(y / self.grid.config().ch) as i32);
        if bottom < lowest || highest <= top {
            block_spans(field, |span| !(lowest..=highest).contains(&(bottom + i32::from(span.y))));
        }
    }
}
