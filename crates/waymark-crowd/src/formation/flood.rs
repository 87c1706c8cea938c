//! Points of the ground round a leader, nearest first by walking distance.
//!
//! This is Dijkstra's search over a square lattice that faces as the formation does. Each move
//! slides along the mesh, so the search finds its way down passages that hold no lattice point,
//! and never crosses a wall or a link. Moves ahead of the leader and through a gate cost extra.

use alloc::collections::{BTreeMap, BTreeSet};

use landmark_common::Vec2;

use super::bottleneck::{Bottlenecks, Gate};
use super::terrain::{Place, Terrain};
use crate::Result;
use crate::flat::flat;

/// Ground ahead of the leader counts as this many times as far, since the followers come from behind.
const AHEAD_COST: f32 = 3.0;

const NEIGHBORS: [[i32; 2]; 8] =
    [[0, -1], [1, 0], [-1, 0], [0, 1], [1, -1], [-1, -1], [1, 1], [-1, 1]];

#[derive(Debug, Clone, Copy)]
pub(super) struct Lattice {
    pub origin: Vec2,
    pub heading: Vec2,
    pub cell_size: f32,
    /// Points that are this far apart in height are in different cells.
    pub storey_height: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cell {
    right: i32,
    ahead: i32,
    storey: i32,
}

impl Lattice {
    fn cell(&self, place: Place) -> Cell {
        let offset = (flat(place.point) - self.origin) / self.cell_size;
        Cell {
            right: libm::roundf(self.heading.perp_dot(offset)) as i32,
            ahead: libm::roundf(self.heading.dot(offset)) as i32,
            storey: libm::roundf(place.point.y / self.storey_height) as i32,
        }
    }

    fn center(&self, cell: Cell) -> Vec2 {
        let offset = self.heading.perp() * cell.right as f32 + self.heading * cell.ahead as f32;
        self.origin + offset * self.cell_size
    }
}

/// What passing each gate adds to the distance.
#[derive(Debug, Clone, Copy)]
pub(super) struct Tolls {
    pub front: f32,
    pub rear: f32,
}

/// A point that the flood has come to.
#[derive(Debug, Clone, Copy)]
pub(super) struct Reached {
    pub place: Place,
    pub cost: f32,
    pub is_beyond_gate: bool,
}

pub(super) struct Flood<'a> {
    lattice: Lattice,
    bottlenecks: &'a Bottlenecks,
    tolls: Tolls,
    /// By the bits of the cost, which sort as the costs do, and then by cell.
    open: BTreeMap<(u32, Cell), Reached>,
    closed: BTreeSet<Cell>,
}

impl<'a> Flood<'a> {
    pub(super) fn new(
        start: Place,
        lattice: Lattice,
        bottlenecks: &'a Bottlenecks,
        tolls: Tolls,
    ) -> Self {
        let first = Reached { place: start, cost: 0.0, is_beyond_gate: false };
        let open = BTreeMap::from([((0, lattice.cell(start)), first)]);
        Self { lattice, bottlenecks, tolls, open, closed: BTreeSet::new() }
    }

    /// `None` once all ground is flooded.
    pub(super) fn next(&mut self, terrain: &mut Terrain<'_>) -> Result<Option<Reached>> {
        while let Some(((_, cell), reached)) = self.open.pop_first() {
            if self.closed.insert(cell) {
                self.spread(cell, reached, terrain)?;
                return Ok(Some(reached));
            }
        }
        Ok(None)
    }

    fn spread(&mut self, cell: Cell, from: Reached, terrain: &mut Terrain<'_>) -> Result<()> {
        for [right, ahead] in NEIGHBORS {
            let (right, ahead) =
                (cell.right.saturating_add(right), cell.ahead.saturating_add(ahead));
            let neighbor = Cell { right, ahead, ..cell };
            if self.closed.contains(&neighbor) {
                continue;
            }
            let place = terrain.slide(from.place, self.lattice.center(neighbor))?;
            let (landed, here, there) =
                (self.lattice.cell(place), flat(from.place.point), flat(place.point));
            let toll_at = |gate: Option<Gate>, toll: f32| {
                let is_crossed = gate.is_some_and(|gate| {
                    (gate.level - place.point.y).abs() < self.lattice.storey_height
                        && gate.is_crossed(here, there, self.lattice.cell_size)
                });
                if is_crossed { toll } else { 0.0 }
            };
            let toll = toll_at(self.bottlenecks.front, self.tolls.front)
                + toll_at(self.bottlenecks.rear, self.tolls.rear);
            // A move that a wall has cut short pays in full, or it would take the cell from a move
            // that gets to its center.
            let length = here.distance(there) + 2.0 * there.distance(self.lattice.center(landed));
            let is_ahead = landed.ahead > 0 && self.bottlenecks.front.is_none();
            let cost = from.cost + toll + if is_ahead { AHEAD_COST * length } else { length };
            let is_beyond_gate = from.is_beyond_gate || toll > 0.0;
            self.open.insert((cost.to_bits(), landed), Reached { place, cost, is_beyond_gate });
        }
        Ok(())
    }
}
