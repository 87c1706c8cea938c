//! Follows a way back to its source. Each crossing is worked out again for the point after it, so the way is
//! at least as cheap as its labels say.

use super::faces::NONE;
use super::{Front, Inflow, Prices, Wavefront};
use crate::nav_mesh::World;
use crate::{Poly, PolyFilter, PolyRef, Result, Vec3};

/// A point at which a way passes from one face to the next, or onto or off a connection.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Crossing {
    pub position: Vec3,
    /// The polygon or connection on its side towards the source; null at the source itself.
    pub towards_source: PolyRef,
}

/// The cheapest known way to a point.
#[derive(Clone, Copy)]
pub(crate) struct Arrival {
    pub cost: f32,
    position: Vec3,
    entry: u32,
}

impl Wavefront {
    /// `None` if no way has beaten the cost that was given.
    pub(crate) fn at_goal(&self) -> Option<Arrival> {
        let goal = self.goal.filter(|goal| goal.entry != NONE)?;
        Some(Arrival { cost: goal.cost, position: goal.position, entry: goal.entry })
    }

    /// `None` if the wavefront has not come to this point of a ground polygon.
    pub(crate) fn at<F: PolyFilter>(
        &self,
        prices: &Prices<'_, F>,
        (poly, position): (Poly<'_>, Vec3),
    ) -> Result<Option<Arrival>> {
        let Some(faces) = self.ground.known(poly) else { return Ok(None) };
        let mut entry = self.ground.faces[self.ground.nearest(faces, position) as usize].last_entry;
        let mut best: Option<Arrival> = None;
        while entry != NONE {
            let cost = self.inflow(prices, entry)?.way_to(prices, position)?.cost;
            if best.is_none_or(|best| cost <= best.cost) {
                best = Some(Arrival { cost, position, entry });
            }
            entry = self.entries[entry as usize].earlier;
        }
        Ok(best)
    }

    /// The polygons that it has entered, in that order. Each must be one face.
    pub(crate) fn entered_polys<'a>(&'a self, world: &'a World) -> impl Iterator<Item = Poly<'a>> {
        let entered = self.entered_faces.iter().map(|&face| &self.ground.faces[face as usize]);
        entered.filter_map(|face| world.poly(face.poly.reference))
    }

    /// The ways by which it has entered a polygon that is one face, the earliest last.
    pub(crate) fn inflows_into<'a, F: PolyFilter>(
        &'a self,
        prices: &'a Prices<'_, F>,
        poly: Poly<'_>,
    ) -> impl Iterator<Item = Result<Inflow>> {
        let last =
            self.ground.known(poly).map(|faces| self.ground.faces[faces.start as usize].last_entry);
        let earlier = |&entry: &u32| self.entries.get(entry as usize).map(|entry| entry.earlier);
        let entries = core::iter::successors(last, earlier).take_while(|&entry| entry != NONE);
        entries.map(|entry| self.inflow(prices, entry))
    }

    /// Visits the crossings from an arrival to its source, for as long as `visit` returns true.
    pub(crate) fn trace<F: PolyFilter>(
        &self,
        prices: &Prices<'_, F>,
        Arrival { mut position, mut entry, .. }: Arrival,
        mut visit: impl FnMut(Crossing) -> bool,
    ) -> Result<()> {
        let poly_of = |face: u32| self.ground.faces[face as usize].poly.reference;
        while entry != NONE {
            let inflow = self.inflow(prices, entry)?;
            position = inflow.point(inflow.way_to(prices, position)?.x);
            let label = self.labels[self.entries[entry as usize].label as usize];
            let towards_source = match label.front {
                Front::Window { edge, .. } => poly_of(self.ground.edges[edge as usize].face),
                Front::Point { link_end: NONE, .. } => PolyRef::NULL,
                Front::Point { link_end, .. } => {
                    let end = self.ground.link_ends[link_end as usize];
                    if !visit(Crossing { position, towards_source: end.connection }) {
                        break;
                    }
                    position = end.position;
                    poly_of(end.face)
                }
            };
            entry = if visit(Crossing { position, towards_source }) { label.entry } else { NONE };
        }
        Ok(())
    }
}
