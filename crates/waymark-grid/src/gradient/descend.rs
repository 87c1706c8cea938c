//! Reading a field: ranking a cell's moves by their cost plus the distance that remains.

use alloc::vec::Vec;

use super::Gradient;
use crate::{Gate, Mesh};

impl Gradient {
    /// The first move of a cheapest path; `None` at a target and where none can be reached.
    ///
    /// Of equally good moves it takes the first in the mesh's order, or the last if `backward`.
    pub fn best(&self, mesh: &impl Mesh, index: usize, backward: bool) -> Option<Gate> {
        if self.get_distance(index) == *self.given.get(index)? {
            return None;
        }
        let here = self.exact(index);
        let downhill = usable(mesh, index).filter(|gate| self.exact(gate.target) < here);
        first_least(downhill.map(|gate| (self.through(gate), gate)), backward)
    }

    /// The move to the neighbour that is farthest from the targets, for an agent that flees; `None`
    /// if no neighbour is farther than this cell. A cell with no way to a target is farthest of all.
    ///
    /// Of equally far neighbours it takes the last in the mesh's order, or the first if `backward`.
    pub fn worst(&self, mesh: &impl Mesh, index: usize, backward: bool) -> Option<Gate> {
        let here = self.get_distance(index);
        let ranked = usable(mesh, index).map(|gate| (self.get_distance(gate.target), gate));
        let uphill = ranked.filter(|&(distance, _)| distance > here);
        first_least(uphill.map(|(distance, gate)| (-f64::from(distance), gate)), !backward)
    }

    /// All moves from a cell, sorted by their cost plus the distance that remains. An agent whose
    /// best cell is taken tries the next. Ties are in the mesh's order, reversed if `backward`.
    pub fn moves(&self, mesh: &impl Mesh, index: usize, backward: bool) -> Vec<Gate> {
        let mut moves = Vec::new();
        self.moves_into(mesh, index, backward, &mut moves);
        moves
    }

    /// Like [`moves`](Self::moves), into a list that is reused.
    pub fn moves_into(&self, mesh: &impl Mesh, index: usize, backward: bool, out: &mut Vec<Gate>) {
        out.clear();
        out.extend(usable(mesh, index));
        if backward {
            out.reverse();
        }
        out.sort_by(|&a, &b| self.through(a).total_cmp(&self.through(b)));
    }

    /// The moves of a cheapest path from a cell to a target. It is empty at a target and where none
    /// can be reached.
    ///
    /// `backward` holds for the first move and then alternates, so that the path keeps to no side.
    pub fn follow(&self, mesh: &impl Mesh, index: usize, backward: bool) -> Vec<Gate> {
        let mut path = Vec::new();
        self.follow_into(mesh, index, backward, &mut path);
        path
    }

    /// Like [`follow`](Self::follow), into a list that is reused.
    pub fn follow_into(
        &self,
        mesh: &impl Mesh,
        mut index: usize,
        mut backward: bool,
        out: &mut Vec<Gate>,
    ) {
        out.clear();
        while let Some(gate) = self.best(mesh, index, backward) {
            out.push(gate);
            (index, backward) = (gate.target, !backward);
        }
    }
}

/// The moves that count. The mesh is not asked about a cell that it does not have.
fn usable(mesh: &impl Mesh, index: usize) -> impl Iterator<Item = Gate> {
    let all = (index < mesh.len()).then(|| mesh.gates(index)).into_iter().flatten();
    all.filter(|gate| gate.distance > 0.0 && gate.target < mesh.len())
}

/// The first move of those with the least rank, or the last if `backward`.
fn first_least(ranked: impl Iterator<Item = (f64, Gate)>, backward: bool) -> Option<Gate> {
    let better =
        |a: (f64, Gate), b: (f64, Gate)| if b.0 < a.0 || (backward && b.0 == a.0) { b } else { a };
    ranked.reduce(better).map(|(_, gate)| gate)
}
