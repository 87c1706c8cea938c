//! Outlines and holes in, one contour a region out: splices each hole into its region's outline,
//! along a short diagonal that crosses nothing.

use alloc::vec::Vec;

use super::{ContourSet, ContourVertex};
use crate::outline::{after, before, edges};
use crate::plan::{Point, Touching, blocks, distance_squared, heads_inside, twice_area};
use crate::quirks::Quirks;
use crate::{LogLevel, RecastContext};

pub(super) fn splice_all(ctx: &RecastContext, set: &mut ContourSet) {
    let is_hole: Vec<bool> =
        set.contours().map(|contour| winds_backwards(contour.vertices, set.frame.quirks)).collect();
    if !is_hole.contains(&true) {
        return;
    }
    let mut by_region: Vec<(u16, usize)> =
        set.contours().map(|contour| contour.region).zip(0..).collect();
    by_region.sort_unstable();
    for contours in by_region.chunk_by(|a, b| a.0 == b.0) {
        let (holes, outlines): (Vec<usize>, Vec<usize>) =
            contours.iter().map(|&(_, index)| index).partition(|&index| is_hole[index]);
        let spliced = holes.is_empty()
            || outlines.last().is_some_and(|&outline| splice_region(set, outline, holes));
        if !spliced {
            let ([x, z], region) = (set.frame.tile, contours[0].0);
            let message = format_args!(
                "tile ({x}, {z}): the outline of region {region} crosses a hole in it; lower max_simplification_error"
            );
            ctx.log(LogLevel::Error, message);
        }
    }
}

fn winds_backwards(vertices: &[ContourVertex], quirks: Quirks) -> bool {
    twice_area(edges(vertices).map(|(from, to)| [from.point(), to.point()]))
        > if quirks.overlooks_tiny_holes() { 2 } else { 0 }
}

/// Returns whether every hole found a diagonal.
fn splice_region(set: &mut ContourSet, outline_index: usize, mut hole_indices: Vec<usize>) -> bool {
    let vertices_of = |index: usize| set.contour(index).vertices;
    hole_indices.sort_by_key(|&index| vertices_of(index).iter().map(ContourVertex::point).min());
    let holes: Vec<&[ContourVertex]> =
        hole_indices.iter().map(|&index| vertices_of(index)).collect();
    let mut splicer = Splicer {
        outline: vertices_of(outline_index).to_vec(),
        nearest: Vec::new(),
        quirks: set.frame.quirks,
    };
    let spliced: Vec<bool> =
        (0..holes.len()).map(|turn| splicer.splice(&holes[turn..], turn)).collect();

    for (&index, _) in hole_indices.iter().zip(&spliced).filter(|&(_, &spliced)| spliced) {
        set.entries[index].vertices = 0..0;
    }
    let start = set.vertices.len();
    set.vertices.extend(splicer.outline);
    set.entries[outline_index].vertices = start..set.vertices.len();
    !spliced.contains(&false)
}

/// A corner of the outline that a diagonal from the hole might go to. The nearest is tried first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    squared_distance: i64,
    corner: usize,
}

struct Splicer {
    outline: Vec<ContourVertex>,
    /// The outline's corners that face the hole, by distance; beyond them, what earlier tries left.
    nearest: Vec<Candidate>,
    quirks: Quirks,
}

impl Splicer {
    /// Splices the first of `holes`, the region's `turn`th, trying its corners from the leftmost on.
    fn splice(&mut self, holes: &[&[ContourVertex]], turn: usize) -> bool {
        let hole = holes[0];
        let leftmost = (0..hole.len()).min_by_key(|&corner| hole[corner].point()).unwrap_or(0);
        let mut corners = (leftmost..hole.len()).chain(0..leftmost);
        let Some((corner, at)) = corners.find_map(|corner| {
            Some((corner, self.find_diagonal(hole[corner].point(), holes, turn)?))
        }) else {
            return false;
        };
        self.outline.rotate_left(at);
        self.outline.push(self.outline[0]);
        self.outline.extend(hole[corner..].iter().chain(&hole[..=corner]));
        true
    }

    fn find_diagonal(
        &mut self,
        corner: Point,
        holes: &[&[ContourVertex]],
        turn: usize,
    ) -> Option<usize> {
        let (outline, len) = (&self.outline, self.outline.len());
        let faces = |&at: &usize| {
            heads_inside(
                [before(at, len), at, after(at, len)].map(|at| outline[at].point()),
                corner,
                Touching::Blocks,
            )
        };
        let mut count = 0;
        for at in (0..len).filter(faces) {
            let entry = Candidate {
                squared_distance: distance_squared(outline[at].point(), corner),
                corner: at,
            };
            match self.nearest.get_mut(count) {
                Some(slot) => *slot = entry,
                None => self.nearest.push(entry),
            }
            count += 1;
        }
        self.nearest[..count].sort_unstable();
        // Recast means to overlook the edges at the diagonal's own end, but mixes up two indices.
        let overlooked = self
            .nearest
            .get(turn)
            .filter(|_| self.quirks.lets_hole_diagonals_cross())
            .map(|candidate| candidate.corner);
        self.nearest[..count].iter().map(|candidate| candidate.corner).find(|&at| {
            let diagonal = [outline[at].point(), corner];
            !is_blocked(diagonal, outline, overlooked)
                && !holes.iter().any(|hole| is_blocked(diagonal, hole, None))
        })
    }
}

fn is_blocked(diagonal: [Point; 2], contour: &[ContourVertex], overlooked: Option<usize>) -> bool {
    (0..contour.len()).map(|from| [from, after(from, contour.len())]).any(|ends| {
        blocks(diagonal, ends.map(|end| contour[end].point()), Touching::Blocks)
            && !ends.iter().any(|&end| Some(end) == overlooked)
    })
}
