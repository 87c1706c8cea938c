//! One polygon: how it is stored, and how users see it.

use crate::Direction;

pub(crate) const MAX_CORNERS: usize = 12;

/// What lies across an edge of a polygon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Neighbor {
    /// Nothing walkable.
    Wall,
    /// The polygon with this index.
    Polygon(u16),
    /// The next tile in this direction.
    Portal(Direction),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Poly {
    corners: [u16; MAX_CORNERS],
    pub(crate) neighbors: [Neighbor; MAX_CORNERS],
    len: u8,
    pub(crate) area: u8,
    pub(crate) region: u16,
}

impl Poly {
    /// A polygon with walls all round, and at most [`MAX_CORNERS`] of these corners.
    pub(crate) fn new(corners: impl IntoIterator<Item = u16>, region: u16, area: u8) -> Self {
        let neighbors = [Neighbor::Wall; MAX_CORNERS];
        let mut poly = Self { corners: [0; MAX_CORNERS], neighbors, len: 0, area, region };
        for (slot, corner) in poly.corners.iter_mut().zip(corners) {
            *slot = corner;
            poly.len += 1;
        }
        poly
    }

    #[inline]
    pub(crate) fn corners(&self) -> &[u16] {
        &self.corners[..self.len.into()]
    }

    pub(crate) fn corners_mut(&mut self) -> &mut [u16] {
        &mut self.corners[..self.len.into()]
    }

    /// Each corner with the next.
    #[inline]
    pub(crate) fn edges(&self) -> impl Iterator<Item = (u16, u16)> {
        let corners = self.corners();
        (0..corners.len())
            .map(|i| (corners[i], corners[if i + 1 < corners.len() { i + 1 } else { 0 }]))
    }
}

/// A polygon of a [`PolyMesh`](crate::PolyMesh).
#[derive(Clone, Copy, Debug)]
pub struct Polygon<'a>(pub(super) &'a Poly);

impl<'a> Polygon<'a> {
    /// The indices of its corners, wound so that the normal points up.
    pub fn vertices(self) -> &'a [u16] {
        self.0.corners()
    }

    /// What lies across each edge. Edge `i` runs from corner `i` to the next.
    pub fn neighbors(self) -> impl ExactSizeIterator<Item = Neighbor> + Clone + 'a {
        self.0.neighbors[..self.0.len.into()].iter().copied()
    }

    /// Its area id; [`WALKABLE_AREA`](crate::WALKABLE_AREA) unless the ground was marked.
    pub fn area(self) -> u8 {
        self.0.area
    }

    /// The region that it came from, or 0 if it covers several.
    pub fn region(self) -> u16 {
        self.0.region
    }
}
