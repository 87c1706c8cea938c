//! What a field spreads over: numbered cells, and the moves between them.

use alloc::vec;
use alloc::vec::Vec;

use crate::Conditional;
use crate::grid::Arrival;

/// A move to a neighbouring cell.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Gate {
    /// The index of the cell at the other end.
    pub target: usize,
    /// What this one move costs.
    pub distance: f32,
}

impl Gate {
    /// A move to `target` that costs `distance`.
    pub const fn new(target: usize, distance: f32) -> Self {
        Self { target, distance }
    }
}

/// Cells, numbered from 0, and the moves between them.
///
/// Every grid is a mesh. For hexagons or a road network, implement [`len`](Self::len) and
/// [`gates`](Self::gates). A [`Gradient`](crate::Gradient) ignores a gate that leads out of range
/// or whose cost is not above zero.
///
/// ```
/// use waymark_grid::{Gate, Gradient, Mesh};
///
/// struct Ring(usize);
///
/// impl Mesh for Ring {
///     fn len(&self) -> usize {
///         self.0
///     }
///     fn gates(&self, from: usize) -> impl Iterator<Item = Gate> {
///         [from + 1, from + self.0 - 1].map(|to| Gate::new(to % self.0, 1.0)).into_iter()
///     }
/// }
///
/// let ring = Ring(10);
/// let path = Gradient::from_mesh(&ring).find(&ring, 1, 9, false);
/// assert_eq!(path, Some(vec![Gate::new(0, 1.0), Gate::new(9, 1.0)]));
/// ```
pub trait Mesh {
    /// The number of indices. A grid's walls have one too.
    fn len(&self) -> usize;

    /// The moves out of a cell, always in the same order.
    fn gates(&self, from: usize) -> impl Iterator<Item = Gate>;

    /// The moves into a cell, each with the cell where it starts as its `target`.
    ///
    /// The default suits a mesh in which every move has a way back at the same cost.
    #[inline]
    fn gates_into(&self, to: usize) -> impl Iterator<Item = Gate> {
        self.gates(to)
    }

    /// The moves into a cell that a search still has to try, each with a hint that the search hands
    /// back when it goes on from there.
    #[doc(hidden)]
    #[inline]
    fn onward(&self, to: usize, _: Arrival) -> impl Iterator<Item = (Gate, Arrival)> {
        self.gates_into(to).map(|gate| (gate, Arrival::UNKNOWN))
    }

    /// Whether there are no cells.
    fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether an agent can stand in the cell.
    fn is_open(&self, index: usize) -> bool {
        index < self.len()
    }

    /// A cost that no move is below. Spreading is several times faster when it is above zero.
    fn least_cost(&self) -> f32 {
        0.0
    }

    /// The other cells whose moves can change when this one does. Only
    /// [`repair`](crate::Gradient::repair) asks.
    ///
    /// The default knows only the moves that exist now, so with it, name both ends of a move that
    /// is gone.
    fn surroundings(&self, index: usize) -> impl Iterator<Item = usize> {
        self.gates_into(index).map(|gate| gate.target)
    }

    /// The cells that an agent at `origin` can get to, in ascending order.
    fn reachable_from(&self, origin: usize) -> Vec<usize> {
        let mut seen = vec![false; self.len()];
        let mut pending = Vec::from_iter(self.is_open(origin).then_some(origin));
        while let Some(index) = pending.pop() {
            if let Some(seen @ false) = seen.get_mut(index) {
                *seen = true;
                pending.extend(self.gates(index).map(|gate| gate.target));
            }
        }
        (0..seen.len()).filter(|&index| seen[index]).collect()
    }

    /// This mesh with only the moves for which `allowed(from, to)` holds: doors, keys, ladders and
    /// one-way passages. Nothing is copied, so each kind of agent can have its own view.
    ///
    /// ```
    /// use waymark_grid::{Full2D, Gradient, Mesh};
    ///
    /// let corridor = Full2D::new(5, 1)?;
    /// let with_drop = corridor.only_if(|from, to| (from, to) != (3, 2));
    /// let mut field = Gradient::from_mesh(&with_drop);
    /// assert!(field.find(&with_drop, 0, 4, false).is_some());
    /// assert!(field.find(&with_drop, 4, 0, false).is_none());
    /// # Ok::<(), waymark_grid::GridError>(())
    /// ```
    fn only_if<F: Fn(usize, usize) -> bool>(&self, allowed: F) -> Conditional<'_, Self, F> {
        Conditional::new(self, allowed)
    }
}
