//! Follows a way back to its source. Each crossing is worked out again for the point after it, so the way is
//! at least as cheap as its labels say.

use super::faces::NONE;
use super::{Front, Inflow, Prices, Wavefront};
use crate::lanes::cheapest_share;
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

/// A lane of a wide connection, and the cost of a way by it.
#[derive(Clone, Copy)]
struct Lane {
    /// Its end towards the source.
    near: Vec3,
    far: Vec3,
    cost: f32,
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
        if let Some(best) = &mut best
            && let Some(lane) = self.best_lane(prices, best.entry, position)?
        {
            best.cost = best.cost.min(lane.cost);
        }
        Ok(best)
    }

    /// If an entry is a landing from a wide connection: the lane on which the way to a point is cheapest.
    fn best_lane<F: PolyFilter>(
        &self,
        prices: &Prices<'_, F>,
        entry: u32,
        point: Vec3,
    ) -> Result<Option<Lane>> {
        let label = self.labels[self.entries[entry as usize].label as usize];
        let Front::Point { link_end, face, .. } = label.front else { return Ok(None) };
        let Some(end) = self.ground.link_ends.get(link_end as usize) else { return Ok(None) };
        let piece = prices.world.connection(end.connection).filter(|piece| piece.lanes.is_some());
        // Where polygons have several faces, other lanes may lie on others.
        let Some(piece) = piece.filter(|_| self.ground.resolution.bumps_within.is_none()) else {
            return Ok(None);
        };
        let (before, ground) =
            (self.inflow(prices, label.entry)?, &self.ground.faces[face as usize]);
        let lane_at = |share: f32| -> Result<Lane> {
            let ends = piece.lane_on_ground(prices.world, share);
            let (near, far) = (ends[end.which], ends[1 - end.which]);
            let cost = before.cost_to(prices, near)?
                + prices.of_move(end.connection, [near, far], self.is_backwards)?
                + prices.of_move(ground.poly.reference, [far, point], self.is_backwards)?;
            Ok(Lane { near, far, cost })
        };
        lane_at(cheapest_share(|share| lane_at(share).map(|lane| lane.cost))?).map(Some)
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
            let lane = self.best_lane(prices, entry, position)?;
            position = inflow.point(inflow.way_to(prices, position)?.x);
            position = lane.map_or(position, |lane| lane.far);
            let label = self.labels[self.entries[entry as usize].label as usize];
            let towards_source = match label.front {
                Front::Window { edge, .. } => poly_of(self.ground.edges[edge as usize].face),
                Front::Point { link_end: NONE, .. } => PolyRef::NULL,
                Front::Point { link_end, .. } => {
                    let end = self.ground.link_ends[link_end as usize];
                    if !visit(Crossing { position, towards_source: end.connection }) {
                        break;
                    }
                    position = lane.map_or(end.position, |lane| lane.near);
                    poly_of(end.face)
                }
            };
            entry = if visit(Crossing { position, towards_source }) { label.entry } else { NONE };
        }
        Ok(())
    }
}
