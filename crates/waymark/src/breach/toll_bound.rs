//! A goal in, the least toll that a way to it has to pay from each place out.
//!
//! Without this, a search for a goal behind a dear wall would first try every walk that costs less
//! than the wall. Dijkstra's search spreads back from the goal over a graph in which walking is free
//! and each breakable is one node, with its toll as its weight. It stops when it meets the start.

use alloc::collections::{BTreeMap, BinaryHeap};
use alloc::vec::Vec;
use core::cmp::Reverse;

use crate::search::{NO_NODE, Node, Nodes, Request};
use crate::{NavMesh, Poly, PolyFilter, PolyRef};

/// The default knows nothing, so all its bounds are 0.
#[derive(Default)]
pub(super) struct TollBound<'a> {
    /// The polygons that were met.
    met: Option<&'a Nodes>,
    /// For each of those, in their order.
    from_polygons: Vec<f64>,
    /// For each breakable that was met, without its own toll.
    behind_gates: BTreeMap<u64, f64>,
    /// The toll at which the flood stopped. What it did not meet has no less.
    frontier: f64,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    /// Of equal tolls, the nearest to the start goes first. Its distance is in bits.
    Open {
        distance: u32,
        poly: PolyRef,
    },
    Breakable(u64),
}

struct Flood<'a, F> {
    mesh: &'a NavMesh,
    filter: &'a F,
    request: &'a Request<'a>,
    nodes: &'a mut Nodes,
    bound: TollBound<'static>,
    /// By the bits of their tolls.
    open: BinaryHeap<Reverse<(u64, Place)>>,
    has_met_start: bool,
}

impl<'a> TollBound<'a> {
    /// `None` if no way leads to the goal, whatever it breaks. `filter` admits the breakables.
    pub(super) fn flood(
        mesh: &NavMesh,
        nodes: &'a mut Nodes,
        request: &Request<'_>,
        filter: &impl PolyFilter,
    ) -> Option<Self> {
        nodes.restart(&mesh.0, request.to, request.end);
        let (bound, open, has_met_start) = Default::default();
        let mut flood = Flood { mesh, filter, request, nodes, bound, open, has_met_start };
        flood.enter(request.to);
        while !flood.has_met_start {
            let Reverse((toll, place)) = flood.open.pop()?;
            flood.bound.frontier = f64::from_bits(toll);
            match place {
                Place::Open { poly, .. } => flood.spread_from(poly),
                Place::Breakable(gate) => {
                    for poly in mesh.polys_of_gate(gate) {
                        flood.spread_from(poly);
                        let further = mesh.0.connection(poly).map_or(&[][..], |live| &live.further);
                        further.iter().for_each(|piece| flood.spread_from(piece.reference));
                    }
                }
            }
        }
        let bound = flood.bound;
        Some(Self { met: Some(nodes), ..bound })
    }

    /// For a way from here that enters nothing which has been paid for.
    pub(super) fn at_polygon(&self, poly: Poly<'_>) -> f64 {
        let place = self.met.and_then(|met| met.find(poly.node()));
        place.map_or(self.frontier, |place| self.from_polygons[place as usize])
    }

    /// For a way on from a breakable that has been paid for.
    pub(super) fn behind_gate(&self, gate: u64) -> f64 {
        self.behind_gates.get(&gate).copied().unwrap_or(self.frontier)
    }
}

impl<F: PolyFilter> Flood<'_, F> {
    /// One-way connections count in both directions, which can only lower a bound.
    fn spread_from(&mut self, poly: PolyRef) {
        let world = &*self.mesh.0;
        let Some(poly) = world.poly(poly) else { return };
        let beside = poly.links().iter().filter_map(|link| world.poly(link.target));
        let landing = world.link_ends_on(poly).map(|(live, ..)| Poly::off_mesh(live));
        for next in [poly].into_iter().chain(beside).chain(landing) {
            let is_start = next.reference() == self.request.from.reference();
            if self.nodes.find(next.node()).is_none()
                && (is_start || self.filter.admits(next.info()))
            {
                let (poly, position) = (next.reference(), self.request.end);
                let node = Node { poly, position, cost: 0.0, remaining: 0.0, parent: NO_NODE };
                self.nodes.insert(next.node(), node);
                self.enter(next);
            }
        }
    }

    /// Takes in the polygon that has become a node last.
    fn enter(&mut self, poly: Poly<'_>) {
        let toll = self.bound.frontier;
        self.bound.from_polygons.push(toll);
        self.has_met_start |= poly.reference() == self.request.from.reference();
        for (gate, cost) in self.mesh.breakables_over(poly) {
            self.bound.behind_gates.entry(gate).or_insert_with(|| {
                let with_its_own = toll + f64::from(cost);
                self.open.push(Reverse((with_its_own.to_bits(), Place::Breakable(gate))));
                toll
            });
        }
        if !self.mesh.is_under_breakable(poly) {
            let distance = poly.outline().corner(0).distance_squared(self.request.start).to_bits();
            let place = Place::Open { distance, poly: poly.reference() };
            self.open.push(Reverse((toll.to_bits(), place)));
        }
    }
}
