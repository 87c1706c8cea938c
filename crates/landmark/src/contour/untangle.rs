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
    from_side: usize,
    to_side: usize,
    ends: [Point; 2],
}

pub(super) fn untangle(outlines: &mut Outlines, tolerance: Tolerance) {
    let by_region = OutlinesByRegion::of(outlines);
    let mut unchecked: Vec<u16> = outlines.list.iter().map(|outline| outline.region).collect();
    let (mut edges, mut pins) = (Vec::new(), Vec::new());
    while !unchecked.is_empty() {
        unchecked.sort_unstable();
        unchecked.dedup();
        for region in unchecked.drain(..) {
            edges.clear();
            by_region.outlines(region).for_each(|index| edges.extend(edges_of(outlines, index)));
            check_region(outlines, &mut edges, &mut pins);
        }
        if pins.is_empty() {
            check_walls(outlines, &mut edges, &mut pins);
        }
        let mut changed = Vec::new();
        pins.drain(..).for_each(|pin| by_region.pin(outlines, pin, &mut changed));
        changed.sort_unstable();
        changed.dedup();
        changed.iter().for_each(|&index| outlines.simplify(index, tolerance));
        unchecked.extend(changed.iter().map(|&index| outlines.list[index].region));
    }
}

/// A corner that must stay.
#[derive(Clone, Copy)]
struct Pin {
    outline: usize,
    /// The index, in that outline, of the side that ends there.
    corner: usize,
}

/// Each outline with its region, sorted.
struct OutlinesByRegion(Vec<(u16, usize)>);

impl OutlinesByRegion {
    fn of(outlines: &Outlines) -> Self {
        let mut list: Vec<_> =
            outlines.list.iter().map(|outline| outline.region).zip(0..).collect();
        list.sort_unstable();
        Self(list)
    }

    fn outlines(&self, region: u16) -> impl Iterator<Item = usize> {
        let from = &self.0[self.0.partition_point(|&(other, _)| other < region)..];
        from.iter().take_while(move |&&(other, _)| other == region).map(|&(_, index)| index)
    }

    /// Pins a corner in its own outline and in the one across its edge.
    fn pin(&self, outlines: &mut Outlines, Pin { outline, corner }: Pin, changed: &mut Vec<usize>) {
        let (region, at) =
            (outlines.list[outline].region, outlines.list[outline].sides.start + corner);
        let side = outlines.sides[at];
        if side.pinned {
            return;
        }
        outlines.sides[at].pinned = true;
        changed.push(outline);
        for across in self.outlines(side.neighbor) {
            let sides = &mut outlines.sides[outlines.list[across].sides.clone()];
            for other in sides
                .iter_mut()
                .filter(|other| other.point == side.point && other.neighbor == region)
            {
                other.pinned = true;
                changed.push(across);
            }
        }
    }
}

/// The corner that any of `suspects` strays farthest from.
fn worst_corner(outlines: &Outlines, suspects: &[Edge]) -> Option<Pin> {
    let deviations = suspects.iter().filter_map(|edge| {
        Some((
            edge.outline,
            farthest(outlines.sides_of(edge.outline), edge.from_side, edge.to_side)?,
        ))
    });
    let (outline, worst) =
        deviations.max_by(|(_, a), (_, b)| a.squared_distance.total_cmp(&b.squared_distance))?;
    (worst.squared_distance > ON_EDGE).then_some(Pin { outline, corner: worst.corner })
}

/// The two sides of a thin obstacle must not become one edge, which agents would walk through.
fn check_walls(outlines: &Outlines, walls: &mut Vec<Edge>, pins: &mut Vec<Pin>) {
    walls.clear();
    for index in (0..outlines.list.len()).filter(|&index| outlines.kept_of(index).len() > 2) {
        let sides = outlines.sides_of(index);
        walls.extend(edges_of(outlines, index).filter(|edge| sides[edge.to_side].neighbor == 0));
    }
    let place = |&Edge { ends: [from, to], .. }: &Edge| {
        let key = |[x, z]: Point| (x as u32) << 16 | z as u32;
        u64::from(key(from).min(key(to))) << 32 | u64::from(key(from).max(key(to)))
    };
    walls.sort_by_cached_key(place);
    for together in walls.chunk_by(|a, b| place(a) == place(b)) {
        if together.iter().any(|wall| wall.ends != together[0].ends) {
            pins.extend(worst_corner(outlines, together));
        }
    }
}

fn edges_of(outlines: &Outlines, outline: usize) -> impl Iterator<Item = Edge> {
    let (sides, kept) = (outlines.sides_of(outline), outlines.kept_of(outline));
    edges(kept).map(move |(from, to)| Edge {
        outline,
        from_side: from,
        to_side: to,
        ends: [sides[from].point, sides[to].point],
    })
}

/// Finds the pins for the `edges` of one region, which come outline by outline.
fn check_region(outlines: &Outlines, edges: &mut [Edge], pins: &mut Vec<Pin>) {
    let mut pin_worst = |suspects: &[Edge]| pins.extend(worst_corner(outlines, suspects));
    // A region's first cell is on its rim, so the first outline is that, and the rest are holes.
    let mut loops = edges.chunk_by(|a, b| a.outline == b.outline);
    let Some(rim) = loops.next() else { return };
    let ends = |edge: &Edge| edge.ends;
    if rim.len() > 2 && twice_area(rim.iter().map(ends)) >= 0 {
        pin_worst(rim);
    }
    for hole in loops {
        let is_obstacle = outlines.sides_of(hole[0].outline).iter().any(|side| side.neighbor == 0);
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
