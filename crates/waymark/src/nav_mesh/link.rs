//! One directed step of the search graph.

use crate::flags::Tag;
use crate::tile::{Outline, Side};
use crate::{PolyInfo, PolyRef, Vec3, plan};

/// A way from one polygon into another. The mesh derives links; files are never trusted for them.
// It repeats what a search needs to know of the target, so that looking at a neighbour touches
// nothing but these 32 bytes.
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(alias = "dtLink")]
pub struct Link {
    pub(crate) target: PolyRef,
    /// The middle of the portal.
    pub(crate) midpoint: Vec3,
    /// The target's node number times four, plus which way a tile border is crossed.
    pub(crate) key: u32,
    pub(crate) tag: Tag,
    /// The owner's edge in the low four bits and the target's in the high four. The edges of a wide
    /// connection are 0 at its start and 1 at its end.
    edges: u8,
    pub(crate) crosses_border: bool,
    /// The part of the owner's edge that is shared, in 255ths, as Detour rounds it.
    pub(crate) span: [u8; 2],
}

/// A polygon as a link's target.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub reference: PolyRef,
    pub node: u32,
    pub tag: Tag,
}

impl Link {
    const NO_EDGE: u8 = 15;
    pub(crate) const WHOLE: [u8; 2] = [0, u8::MAX];

    /// Across the owner's `edges[0]`, which has these `ends`, to the target's `edges[1]`.
    #[inline(always)]
    pub(super) fn across(
        ends: (Vec3, Vec3),
        edges: [u8; 2],
        span: [u8; 2],
        side: Option<Side>,
        target: Target,
    ) -> Self {
        let (left, right) = shared_part(ends, span);
        let edges = edges[0] | edges[1] << 4;
        Self { edges, span, ..Self::at_point((left + right) * 0.5, side, target) }
    }

    /// Onto or off an off-mesh connection.
    #[inline(always)]
    pub(super) fn at_point(midpoint: Vec3, side: Option<Side>, target: Target) -> Self {
        Self {
            target: target.reference,
            midpoint,
            key: target.node << 2 | side.map_or(0, |side| u32::from(side.0 >> 1)),
            tag: target.tag,
            edges: Self::NO_EDGE | Self::NO_EDGE << 4,
            crosses_border: side.is_some(),
            span: Self::WHOLE,
        }
    }

    /// The same link onto a connection, where that is wide and is entered at this end.
    pub(super) fn onto_edge(self, end: usize) -> Self {
        Self { edges: Self::NO_EDGE | (end as u8) << 4, ..self }
    }

    /// If it leads onto a wide connection, the end at which it does: 0 for the start and 1 for the end.
    #[inline(always)]
    pub(crate) fn wide_end(&self) -> Option<usize> {
        (self.edges & !16 == Self::NO_EDGE).then(|| self.target_edge())
    }

    /// The polygon or off-mesh connection that it leads to.
    #[inline]
    pub fn target(&self) -> PolyRef {
        self.target
    }

    /// The edge that it crosses, from that corner to the next; `None` onto or off an off-mesh
    /// connection.
    #[inline]
    pub fn edge(&self) -> Option<usize> {
        let edge = self.edges & 15;
        (edge != Self::NO_EDGE).then_some(edge.into())
    }

    /// The middle of the part of the edge that is shared, or the end of the off-mesh connection.
    #[inline]
    pub fn midpoint(&self) -> Vec3 {
        self.midpoint
    }

    #[inline]
    pub(crate) fn target_edge(&self) -> usize {
        (self.edges >> 4).into()
    }

    /// Whether it crosses an edge on that side of its tile.
    #[inline]
    pub(super) fn leaves_by(&self, side: Side) -> bool {
        self.crosses_border && self.edge().is_some() && self.key & 3 == u32::from(side.0 >> 1)
    }

    #[inline]
    pub(crate) fn info(&self) -> PolyInfo {
        PolyInfo::new(self.target, self.tag)
    }

    /// The target's node number.
    #[inline]
    pub(crate) fn node(&self) -> u32 {
        self.key >> 2
    }

    /// The left and right end of the opening, given the owner's outline.
    #[inline(always)]
    pub(crate) fn portal(&self, outline: &Outline) -> (Vec3, Vec3) {
        let Some(edge) = self.edge() else { return (self.midpoint, self.midpoint) };
        shared_part(outline.edge(edge), self.span)
    }
}

#[inline(always)]
fn shared_part((a, b): (Vec3, Vec3), span: [u8; 2]) -> (Vec3, Vec3) {
    if span == Link::WHOLE {
        return (a, b);
    }
    let at = |end: u8| plan::lerp(a, b, f32::from(end) * (1.0 / 255.0));
    (at(span[0]), at(span[1]))
}
