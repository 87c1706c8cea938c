//! Gives back corners to outlines that simplifying has tangled. Not under `compat`.
//!
//! An edge between two regions is a straight line however the cells run, and a wall strays a
//! little. Either can cross another edge of the region, pass over a hole or turn a thin region
//! inside out, and Recast then makes crossing polygons or none. Here the corner that such an edge
//! strays farthest from is pinned, for the regions on both sides, until nothing is tangled.

use alloc::vec::Vec;

use super::outlines::Outlines;
use super::simplify::{Tolerance, farthest};
use crate::outline::edges;
use crate::plan::{Point, Touching, area2, blocks, contains, twice_area};

/// Rounding makes a corner on an edge seem off it by less than this, squared.
const ON_EDGE: f32 = 1e-4;

/// A simplified edge: its outline, and the sides whose ends it joins.
#[derive(Clone, Copy)]
struct Edge {
    outline: usize,
    sides: [usize; 2],
    ends: [Point; 2],
}

pub(super) fn untangle(outlines: &mut Outlines, tolerance: Tolerance) {
    let mut by_region: Vec<(u16, usize)> =
        outlines.list.iter().map(|outline| outline.region).zip(0..).collect();
    by_region.sort_unstable();
    let outlines_of = |region: u16| {
        let first = by_region.partition_point(|&(other, _)| other < region);
        by_region[first..]
            .iter()
            .take_while(move |&&(other, _)| other == region)
            .map(|&(_, index)| index)
    };
    let mut unchecked: Vec<u16> = by_region.iter().map(|&(region, _)| region).collect();
    unchecked.dedup();
    let (mut edges, mut pins, mut changed) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(region) = unchecked.pop() {
        edges.clear();
        outlines_of(region).for_each(|index| edges.extend(edges_of(outlines, index)));
        find_pins(outlines, &mut edges, &mut pins);
        for at in pins.drain(..) {
            let side = outlines.sides[at];
            // The other side of a shared edge has the same corner, with this region across it.
            for index in outlines_of(region).chain(outlines_of(side.neighbor)) {
                let (own, sides) =
                    (outlines.list[index].region == region, outlines.list[index].sides.clone());
                for (other_at, other) in sides.clone().zip(&mut outlines.sides[sides]) {
                    let same = if own {
                        other_at == at
                    } else {
                        other.point == side.point && other.neighbor == region
                    };
                    if same && !core::mem::replace(&mut other.pinned, true) {
                        changed.push(index);
                    }
                }
            }
        }
        changed.sort_unstable();
        changed.dedup();
        changed.iter().for_each(|&index| outlines.simplify(index, tolerance));
        unchecked.extend(changed.drain(..).map(|index| outlines.list[index].region));
        unchecked.dedup();
    }
}

fn edges_of(outlines: &Outlines, outline: usize) -> impl Iterator<Item = Edge> {
    let (sides, kept) = outlines.get(outline);
    edges(kept).map(move |(from, to)| Edge {
        outline,
        sides: [from, to],
        ends: [sides[from].point, sides[to].point],
    })
}

/// Adds the sides to pin for the `edges` of one region, which come outline by outline.
fn find_pins(outlines: &Outlines, edges: &mut [Edge], pins: &mut Vec<usize>) {
    let mut pin_worst = |suspects: &[Edge]| {
        let corners = suspects.iter().filter_map(|edge| {
            let (squared, corner) =
                farthest(outlines.get(edge.outline).0, edge.sides[0], edge.sides[1])?;
            (squared > ON_EDGE)
                .then_some((squared, outlines.list[edge.outline].sides.start + corner))
        });
        pins.extend(corners.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, side)| side));
    };
    // A region's first cell is on its rim, so the first outline is that, and the rest are holes.
    let mut loops = edges.chunk_by(|a, b| a.outline == b.outline);
    let Some(rim) = loops.next() else { return };
    let ends = |edge: &Edge| edge.ends;
    if rim.len() > 2 && twice_area(rim.iter().map(ends)) >= 0 {
        pin_worst(rim);
    }
    for hole in loops {
        let is_obstacle = outlines.get(hole[0].outline).0.iter().any(|side| side.neighbor == 0);
        if twice_area(hole.iter().map(ends)) <= 0 && (is_obstacle || hole.len() > 2) {
            pin_worst(hole);
        } else if !hole.iter().any(|edge| contains(rim.iter().map(ends), edge.ends[0])) {
            pin_worst(rim);
        }
    }
    if rim.len() > 2 {
        for_each_clash(edges, |a, b| pin_worst(&[a, b]));
    }
}

/// Sweeps along x, so that only edges that overlap there are compared.
fn for_each_clash(edges: &mut [Edge], mut visit: impl FnMut(Edge, Edge)) {
    let west = |edge: &Edge| edge.ends[0][0].min(edge.ends[1][0]);
    edges.sort_by_key(west);
    for (at, a) in edges.iter().enumerate() {
        let east = a.ends[0][0].max(a.ends[1][0]);
        for b in edges[at + 1..].iter().take_while(|b| west(b) <= east) {
            if blocks(a.ends, b.ends, Touching::Blocks) || folds_onto(a.ends, b.ends) {
                visit(*a, *b);
            }
        }
    }
}

/// Whether two edges leave one corner in the same direction.
#[inline]
fn folds_onto([a, b]: [Point; 2], [c, d]: [Point; 2]) -> bool {
    let same_way =
        |from: Point, p: Point, q: Point| area2(from, p, q) == 0 && (p > from) == (q > from);
    (b == c && same_way(b, a, d)) || (a == d && same_way(a, b, c))
}
