//! Whether an edge on one tile's border leads to an edge of the tile across it.
//!
//! They must overlap, and their detail surfaces must meet there. The corners alone do not tell: an
//! edge that runs over a bridge has both on the ground, level with the floor under the deck.

use alloc::vec::Vec;

use super::{BorderEdge, Side, TileData, TileGeometry};
use crate::{Vec3, plan};

/// Border edges closer than this are on the same border, and must overlap by twice this.
const TOLERANCE: f32 = 0.01;

/// The two sides of a seam are never further apart than this: `TOLERANCE`, and a little for rounding.
pub(crate) const SEAM_TOLERANCE: f32 = 0.011;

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
        let [from, to] = ours.overlap(theirs);
        from < to && self.meet_along([ours, theirs], from, to)
    }

    #[inline]
    fn meet_along(&self, edges @ [ours, theirs]: [&BorderEdge; 2], from: f32, to: f32) -> bool {
        // A cut can leave an edge that is shorter than the overlap which others need.
        let length = |edge: &BorderEdge| edge.extent[1] - edge.extent[0];
        let margin = TOLERANCE.min(length(ours).min(length(theirs)) / 4.0);
        let (from, to) = (from + margin, to - margin);
        let near = tolerance_at(ours.plane().abs().max(theirs.plane().abs()));
        if !(from < to && (ours.plane() - theirs.plane()).abs() <= near) {
            return false;
        }
        // Mostly all of one edge is within reach of all of the other, or none of it is by far.
        let least_gap = theirs.heights[0] - ours.heights[1];
        let most_gap = theirs.heights[1] - ours.heights[0];
        if -self.reach < least_gap && most_gap < self.reach {
            return true;
        }
        let far = self.reach + 4.0 * plan::slack(Vec3::new(ours.heights[0], 0.0, ours.heights[1]));
        least_gap <= 1.01 * far
            && most_gap >= -1.01 * far
            && self.profiles_meet(edges, from, to, near)
    }

    #[inline(never)]
    fn profiles_meet(&self, edges: [&BorderEdge; 2], from: f32, to: f32, near: f32) -> bool {
        let ours = Profile::of(edges[0], self.tiles[0], near);
        let theirs = Profile::of(edges[1], self.tiles[1], near);
        let gap = |at: f32| theirs.height(at) - ours.height(at);
        if gap(from).abs() <= self.reach {
            return true;
        }
        // The gap is straight between the bends of either profile, so it is least at one of those,
        // unless it changes its sign.
        let bends = ours.samples.iter().chain(&theirs.samples).map(|&(at, _)| at);
        let places = [from, to].into_iter().chain(bends.filter(|at| (from..to).contains(at)));
        let (least, most) =
            places.map(gap).fold((f32::MAX, f32::MIN), |(a, b), gap| (a.min(gap), b.max(gap)));
        // Tiles whose cells start at different heights round the same floor differently.
        let reach = self.reach + plan::slack(Vec3::splat(ours.ends[0].1));
        least <= reach && most >= -reach
    }
}

/// Far from the origin, two tiles can round their common border further apart.
#[inline]
fn tolerance_at(plane: f32) -> f32 {
    TOLERANCE.max(plan::slack(Vec3::splat(plane)))
}

/// Bounds on the heights of a border edge's profile, given the detail vertices of its polygon.
#[inline]
pub(super) fn heights_along([start, end]: [Vec3; 2], side: Side, samples: &[Vec3]) -> [f32; 2] {
    let plane = side.split(start).0;
    // The tile across the border may be a little further out, and so have a wider tolerance.
    let near = 2.0 * tolerance_at(plane);
    let widened = |[low, high]: [f32; 2], y: f32| {
        [if y < low { y } else { low }, if y > high { y } else { high }]
    };
    samples.iter().fold(widened([start.y; 2], end.y), |heights, &sample| {
        let is_on_edge = (side.split(sample).0 - plane).abs() <= near;
        widened(heights, if is_on_edge { sample.y } else { start.y })
    })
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
                    .border
                    .on(edge.side.opposite())
                    .iter()
                    .any(|facing| seam.joins(edge, facing))
            });
            (!is_met).then_some(cell)
        };
        self.geometry.border.iter().filter_map(lacking).collect()
    }
}

/// The surface along an edge, seen from the side.
struct Profile {
    ends: [ProfilePoint; 2],
    /// The detail vertices that lie on the edge between its corners, in order along the border.
    samples: Vec<ProfilePoint>,
}

impl Profile {
    fn of(edge: &BorderEdge, tile: &TileGeometry, near: f32) -> Self {
        let vertices = tile.detail_meshes[edge.polygon as usize].vertices(&tile.detail_vertices);
        let on_edge = |&vertex: &Vec3| {
            let (across, along) = edge.side.split(vertex);
            let is_between = edge.extent[0] < along && along < edge.extent[1];
            (is_between && (across - edge.plane()).abs() <= near).then_some((along, vertex.y))
        };
        let mut samples: Vec<_> = vertices.iter().filter_map(on_edge).collect();
        samples.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        Self { ends: edge.ends(), samples }
    }

    /// The height at a place strictly between the corners.
    #[inline]
    fn height(&self, at: f32) -> f32 {
        let Self { ends, samples } = self;
        let next = samples.partition_point(|&(along, _)| along < at);
        let (start, start_y) = next.checked_sub(1).map_or(ends[0], |before| samples[before]);
        let (end, end_y) = samples.get(next).copied().unwrap_or(ends[1]);
        start_y + (end_y - start_y) * ((at - start) / (end - start))
    }
}
