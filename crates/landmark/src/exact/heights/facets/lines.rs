//! A piece that is not flat in, the line to split it along out.

use super::{Facets, Fragment, Piece, SLACK};
use crate::exact::convex::{Line, Plane, edges, extremes, middle};

impl Facets<'_> {
    fn splits(&self, piece: &Piece, line: Line) -> bool {
        let [least, most] =
            extremes(self.arena[piece.polygon].iter().map(|&corner| line.outside(corner)));
        least < -10.0 * SLACK && most > 10.0 * SLACK
    }

    /// The edge of a fragment to split along, and that fragment's plane.
    pub(super) fn best_edge(&self, piece: &Piece) -> Option<(Line, Plane)> {
        let fragments = self.of(piece);
        let inner_edges = |fragment: Fragment| {
            let long =
                edges(&self.arena[fragment.polygon]).filter(|[a, b]| a.distance_squared(*b) > 1e-8);
            let lines = long.map(|[from, to]| Line::through(from.truncate(), to.truncate()));
            lines.filter(|&line| self.splits(piece, line)).map(move |line| (line, fragment.plane))
        };
        let distance = |one: &Fragment| {
            middle(&self.arena[one.polygon]).truncate().distance_squared(piece.centre)
        };
        let nearest_but = |plane_id: Option<u32>| {
            let others = fragments.iter().filter(|one| Some(one.plane_id) != plane_id);
            others
                .map(|one| (distance(one), *one))
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map(|(_, one)| one)
        };
        let nearest = nearest_but(None)?;
        let likely = [Some(nearest), nearest_but(Some(nearest.plane_id))].into_iter().flatten();
        let best = likely.flat_map(inner_edges).min_by_key(|&(line, _)| self.cost(fragments, line));
        best.or_else(|| fragments.iter().copied().flat_map(inner_edges).next())
    }

    /// A guess at the work that is left after a split. A side in one plane has none.
    fn cost(&self, fragments: &[Fragment], line: Line) -> u32 {
        let (mut counts, mut planes) = ([0; 2], [0_u64; 2]);
        for fragment in fragments.iter().step_by(fragments.len() / 64 + 1) {
            let [least, most] =
                extremes(self.arena[fragment.polygon].iter().map(|&at| line.outside(at)));
            for (side, is_there) in [least < -SLACK, most > SLACK].into_iter().enumerate() {
                counts[side] += u32::from(is_there);
                planes[side] |= u64::from(is_there) << (fragment.plane_id >> 26);
            }
        }
        (0..2).map(|side| planes[side].count_ones().saturating_sub(1) * (counts[side] + 8)).sum()
    }

    /// The line on which another fragment comes up through the one on top.
    pub(super) fn crossing(&self, piece: &Piece, top: Fragment) -> Option<(Line, Plane)> {
        let lines = self.of(piece).iter().filter_map(|other| {
            let slope = other.plane.gradient - top.plane.gradient;
            let offset = (top.plane.at_origin - other.plane.at_origin) / slope.length();
            Some(Line { normal: slope.try_normalize()?, offset })
        });
        { lines }.find(|&line| self.splits(piece, line)).map(|line| (line, top.plane))
    }
}
