//! The field of distances to the nearest target: Dijkstra's search, backwards along the moves.
//!
//! Costs are `f32` and their sums `f64`, which holds them without rounding. So the same steps in
//! another order tie exactly, and a long path gathers no error.

mod descend;
mod queue;
mod repair;
#[cfg(feature = "serde")]
mod saved;

use alloc::vec;
use alloc::vec::Vec;

use queue::{Entry, Queue};

use crate::{Gate, Mesh};

/// The distance of a cell from which no target can be reached.
pub const DISTANCE_MAX: f32 = f32::MAX;

const UNREACHED: f64 = DISTANCE_MAX as f64;

/// For every cell of a mesh, the cost of the cheapest way from it to a target.
///
/// Name targets with [`set_distance`](Self::set_distance) and [`spread`](Self::spread) once. Any
/// number of agents can then ask for their [`best`](Self::best) move. A gradient takes 12 bytes a
/// cell and keeps its buffers, so spreading again does not allocate.
#[derive(Debug, Clone)]
#[doc(alias = "FlowField", alias = "DijkstraMap")]
pub struct Gradient {
    distances: Vec<f64>,
    /// What `set_distance` gave each cell, or `DISTANCE_MAX`.
    given: Vec<f32>,
    /// The cells given a distance: the first `settled` before the last search, the rest since.
    targets: Vec<usize>,
    settled: usize,
    /// The length of `targets` when it last had no repeats, and no cells that are targets no more.
    tidy_len: usize,
    scratch: Scratch,
}

#[derive(Debug, Clone, Default)]
struct Scratch {
    queue: Queue,
    batch: Vec<Entry>,
    /// For a repair: the cells whose distance may have lost its reason.
    suspects: Vec<usize>,
    /// For a repair: the cells that have to look for a better distance.
    stale: Vec<usize>,
}

impl Gradient {
    /// A field for the mesh, with no target and nothing reached.
    pub fn from_mesh(mesh: &impl Mesh) -> Self {
        Self::unreached(mesh.len())
    }

    fn unreached(len: usize) -> Self {
        Self {
            distances: vec![UNREACHED; len],
            given: vec![DISTANCE_MAX; len],
            targets: Vec::new(),
            settled: 0,
            tidy_len: 0,
            scratch: Scratch::default(),
        }
    }

    /// Forgets all targets and distances.
    pub fn reset(&mut self) {
        self.distances.fill(UNREACHED);
        self.targets.drain(..).for_each(|index| self.given[index] = DISTANCE_MAX);
        (self.settled, self.tidy_len) = (0, 0);
    }

    /// Makes a cell a target, usually at distance 0. A higher one makes it less attractive than
    /// the others, and a negative one more.
    ///
    /// [`DISTANCE_MAX`], or a number that is not finite, makes it an ordinary cell again. An index
    /// outside the mesh is ignored.
    pub fn set_distance(&mut self, index: usize, distance: f32) {
        if index < self.distances.len() {
            self.given[index] = if distance.is_finite() { distance } else { DISTANCE_MAX };
            self.distances[index] = self.given[index].into();
            self.targets.push(index);
        }
    }

    /// The cost from a cell to the nearest target, that target's own distance included.
    /// It is [`DISTANCE_MAX`] for a cell that was not reached, a wall, or an index out of range.
    #[inline]
    pub fn get_distance(&self, index: usize) -> f32 {
        self.exact(index) as f32
    }

    /// The distances of all cells, in the order of their indices.
    pub fn distances(&self) -> impl ExactSizeIterator<Item = f32> {
        self.distances.iter().map(|&distance| distance as f32)
    }

    /// Computes every cell's distance afresh, from the targets and the mesh as it is now.
    pub fn spread(&mut self, mesh: &impl Mesh) {
        self.distances.clear();
        self.distances.resize(mesh.len(), UNREACHED);
        self.given.resize(mesh.len(), DISTANCE_MAX);
        self.tidy_targets();
        for &index in self.targets.iter().filter(|&&index| mesh.is_open(index)) {
            self.distances[index] = self.given[index].into();
            self.scratch.queue.seed(index, self.distances[index]);
        }
        self.search(mesh);
    }

    /// The moves of a cheapest path from `start` to `target`; `None` if there is none.
    ///
    /// This is [`reset`](Self::reset), [`spread`](Self::spread) and [`follow`](Self::follow) in one
    /// call. The field then serves other agents with the same target.
    pub fn find(
        &mut self,
        mesh: &impl Mesh,
        start: usize,
        target: usize,
        backward: bool,
    ) -> Option<Vec<Gate>> {
        if self.distances.len() != mesh.len() {
            *self = Self::from_mesh(mesh);
        }
        self.reset();
        self.set_distance(target, 0.0);
        self.spread(mesh);
        let path = self.follow(mesh, start, backward);
        let end = path.last().map_or(start, |gate| gate.target);
        (self.get_distance(end) == 0.0).then_some(path)
    }

    /// Leaves each cell that is still a target in the list once.
    fn tidy_targets(&mut self) {
        self.targets.retain(|&index| self.given.get(index).is_some_and(|&d| d < DISTANCE_MAX));
        self.targets.sort_unstable();
        self.targets.dedup();
        (self.settled, self.tidy_len) = (self.targets.len(), self.targets.len());
    }

    /// Passes on the distances of the queued cells until nothing improves.
    fn search(&mut self, mesh: &impl Mesh) {
        let Scratch { queue, batch, .. } = &mut self.scratch;
        queue.set_width(mesh.least_cost().into());
        while queue.take_nearest(batch) {
            pass_on(mesh, batch, &mut self.distances, queue);
            batch.clear();
        }
    }

    #[inline]
    fn exact(&self, index: usize) -> f64 {
        self.distances.get(index).copied().unwrap_or(UNREACHED)
    }

    /// The distance of a cell by way of one of its moves.
    #[inline]
    fn through(&self, gate: Gate) -> f64 {
        extend(self.exact(gate.target), gate).min(UNREACHED)
    }
}

/// On its own, so that the compiler knows that the three lists do not overlap.
#[inline(never)]
fn pass_on(mesh: &impl Mesh, batch: &[Entry], distances: &mut [f64], queue: &mut Queue) {
    for &Entry { index, arrival, distance } in batch {
        if distance > distances[index as usize] {
            continue;
        }
        for (gate, arrival) in mesh.onward(index as usize, arrival) {
            let distance = extend(distance, gate);
            if let Some(known) = distances.get_mut(gate.target)
                && distance < *known
            {
                *known = distance;
                queue.push(Entry { index: gate.target as u32, arrival, distance });
            }
        }
    }
}

/// A distance with one more move. It is always higher, even if the cost is too small to count, so
/// that a field has no plateau to get stuck on.
#[inline]
fn extend(distance: f64, gate: Gate) -> f64 {
    #[cold]
    #[inline(never)]
    fn without_cost(distance: f64, cost: f32) -> f64 {
        if cost > 0.0 { distance.next_up() } else { UNREACHED }
    }
    let sum = distance + f64::from(gate.distance);
    if sum > distance { sum } else { without_cost(distance, gate.distance) }
}

/// Gradients are equal if their targets and distances are.
impl PartialEq for Gradient {
    fn eq(&self, other: &Self) -> bool {
        (&self.distances, &self.given) == (&other.distances, &other.given)
    }
}
