//! Bringing a field up to date after a few changes (Ramalingam and Reps, 1996).
//!
//! First every distance that no move or target accounts for any more is withdrawn, and with it
//! those that rested on it. Then the ordinary search runs from the rim of what was withdrawn.

use super::{Gradient, UNREACHED, extend};
use crate::Mesh;

impl Gradient {
    /// Updates the field after some cells of the mesh have changed. The result is the same as that
    /// of [`spread`](Self::spread), in time that grows with the number of distances that change.
    ///
    /// Name each cell that was opened, closed or given another weight, and for a move whose
    /// [condition](Mesh::only_if) has changed, one of its ends. Targets that were set or removed
    /// since the last search are taken into account without being named.
    pub fn repair(&mut self, mesh: &impl Mesh, changed: impl IntoIterator<Item = usize>) {
        if self.distances.len() != mesh.len() {
            return self.spread(mesh);
        }
        let new_targets = self.targets[self.settled..].iter().copied();
        let scratch = &mut self.scratch;
        for index in changed.into_iter().chain(new_targets).filter(|&index| index < mesh.len()) {
            scratch.stale.push(index);
            scratch.stale.extend(mesh.surroundings(index).filter(|&other| other < mesh.len()));
        }
        scratch.suspects.extend_from_slice(&scratch.stale);
        self.settled = self.targets.len();
        // Tidying reads every target, so it waits until the list has doubled.
        if self.targets.len() > 2 * self.tidy_len {
            self.tidy_targets();
        }
        self.withdraw_unfounded(mesh);
        while let Some(index) = self.scratch.stale.pop() {
            let distance = self.best_offer(mesh, index);
            if distance < self.distances[index] {
                self.distances[index] = distance;
                self.scratch.queue.seed(index, distance);
            }
        }
        self.search(mesh);
    }

    fn withdraw_unfounded(&mut self, mesh: &impl Mesh) {
        while let Some(index) = self.scratch.suspects.pop() {
            let distance = self.distances[index];
            if distance == UNREACHED || self.best_offer(mesh, index) <= distance {
                continue;
            }
            self.distances[index] = UNREACHED;
            self.scratch.stale.push(index);
            let rested_on_it = mesh.gates_into(index).filter(|gate| {
                let theirs = self.distances.get(gate.target).copied().unwrap_or(UNREACHED);
                theirs < UNREACHED && extend(distance, *gate) <= theirs
            });
            self.scratch.suspects.extend(rested_on_it.map(|gate| gate.target));
        }
    }

    /// The least distance that a cell gets from being a target or from one of its moves.
    fn best_offer(&self, mesh: &impl Mesh, index: usize) -> f64 {
        if !mesh.is_open(index) {
            return UNREACHED;
        }
        mesh.gates(index).map(|gate| self.through(gate)).fold(self.given[index].into(), f64::min)
    }
}
