//! Whether an edge on one tile's border leads to an edge of the tile across it.
//!
//! They must overlap, and their detail surfaces must meet there. The corners alone do not tell: an
//! edge that runs over a bridge has both on the ground, level with the floor under the deck.

use alloc::vec::Vec;

use super::{BorderEdge, TileData, TileGeometry};
use crate::{Vec3, plan};

/// Border edges closer than this are on the same border, and must overlap by twice this.
const TOLERANCE: f32 = 0.01;

/// A distance along the border, and the height there.
type ProfilePoint = (f32, f32);

/// Two tiles that face each other.
pub(crate) struct Seam<'a> {
    tiles: [&'a TileGeometry; 2],
    /// How far apart two surfaces of one storey can be.
    reach: f32,
}

impl<'a> Seam<'a> {
    #[inline]
    pub(crate) fn between(ours: &'a TileGeometry, theirs: &'a TileGeometry) -> Self {
        let climb = ours.header.walkable_climb.max(theirs.header.walkable_climb);
        let height = ours.header.walkable_height.max(theirs.header.walkable_height);
        // Detour allows two climbs. For a short agent that would reach the next storey.
        let reach =
            (2.0 * climb).min(if height > climb { climb.max(0.75 * height) } else { f32::MAX });
        Self { tiles: [ours, theirs], reach }
    }

    #[inline]
    pub(crate) fn joins(&self, ours: &BorderEdge, theirs: &BorderEdge) -> bool {
        let from = ours.ends[0].0.max(theirs.ends[0].0);
        let to = ours.ends[1].0.min(theirs.ends[1].0);
        from < to && {
            // A cut can leave an edge that is shorter than the overlap which others need.
            let length = |edge: &BorderEdge| edge.ends[1].0 - edge.ends[0].0;
            let margin = TOLERANCE.min(length(ours).min(length(theirs)) / 4.0);
            let (from, to) = (from + margin, to - margin);
            from < to && self.meet_between([ours, theirs], from, to)
        }
    }

    fn meet_between(&self, edges @ [ours, theirs]: [&BorderEdge; 2], from: f32, to: f32) -> bool {
        // Far from the origin, two tiles can round their common border further apart.
        let rounding = plan::slack(Vec3::splat(ours.plane.abs().max(theirs.plane.abs())));
        let near = TOLERANCE.max(rounding);
        if (ours.plane - theirs.plane).abs() > near {
            return false;
        }
        let [our_samples, their_samples] =
            [0, 1].map(|side| samples_on(edges[side], self.tiles[side], near));
        let gap = |at: f32| height(theirs, &their_samples, at) - height(ours, &our_samples, at);
        // The gap is straight between the bends of either profile, so it is least at one of those,
        // unless it changes its sign.
        let bends = our_samples.iter().chain(&their_samples).map(|&(at, _)| at);
        let places = [from, to].into_iter().chain(bends.filter(|at| (from..to).contains(at)));
        let (least, most) =
            places.map(gap).fold((f32::MAX, f32::MIN), |(a, b), gap| (a.min(gap), b.max(gap)));
        // Tiles whose cells start at different heights round the same floor differently.
        let reach = self.reach + plan::slack(Vec3::splat(ours.ends[0].1));
        least <= reach && most >= -reach
    }
}

impl TileData {
    /// The grid cells into which one of its portals leads without meeting any of `tiles_at` them.
    pub(crate) fn cells_that_lack_its_ground<'a, I: Iterator<Item = &'a Self>>(
        &self,
        tiles_at: impl Fn([i32; 2]) -> I,
    ) -> Vec<[i32; 2]> {
        let lacking = |edge: &BorderEdge| {
            let cell = edge.side.of(self.header().cell())?;
            let is_met = tiles_at(cell).any(|other| {
                let seam = Seam::between(&self.geometry, &other.geometry);
                other
                    .geometry
                    .border_on(edge.side.opposite())
                    .iter()
                    .any(|facing| seam.joins(edge, facing))
            });
            (!is_met).then_some(cell)
        };
        self.geometry.border.iter().filter_map(lacking).collect()
    }
}

/// The detail vertices that lie on an edge between its corners, in order along the border.
#[inline]
fn samples_on(edge: &BorderEdge, tile: &TileGeometry, near: f32) -> Vec<ProfilePoint> {
    let detail = tile.detail_meshes[edge.polygon as usize];
    let vertices = tile.detail_vertices.iter().skip(detail.first_vertex as usize);
    let on_edge = |&vertex: &Vec3| {
        let (across, along) = edge.side.split(vertex);
        let is_between = edge.ends[0].0 < along && along < edge.ends[1].0;
        (is_between && (across - edge.plane).abs() <= near).then_some((along, vertex.y))
    };
    let mut samples: Vec<_> =
        vertices.take(detail.vertex_count.into()).filter_map(on_edge).collect();
    samples.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    samples
}

/// The height of the surface on an edge, at a place strictly between its corners.
#[inline]
fn height(edge: &BorderEdge, samples: &[ProfilePoint], at: f32) -> f32 {
    let next = samples.partition_point(|&(along, _)| along < at);
    let (start, start_y) = next.checked_sub(1).map_or(edge.ends[0], |before| samples[before]);
    let (end, end_y) = samples.get(next).copied().unwrap_or(edge.ends[1]);
    start_y + (end_y - start_y) * ((at - start) / (end - start))
}
