//! A view of a mesh in which a rule of the user's decides, move by move, what is allowed.

use core::fmt;

use crate::{Gate, Mesh};

/// A mesh without the moves that a condition forbids. [`Mesh::only_if`] makes it.
pub struct Conditional<'a, M: ?Sized, F> {
    mesh: &'a M,
    allowed: F,
}

impl<'a, M: ?Sized, F> Conditional<'a, M, F> {
    pub(crate) fn new(mesh: &'a M, allowed: F) -> Self {
        Self { mesh, allowed }
    }
}

impl<M: Mesh + ?Sized, F: Fn(usize, usize) -> bool> Mesh for Conditional<'_, M, F> {
    fn len(&self) -> usize {
        self.mesh.len()
    }

    #[inline]
    fn gates(&self, from: usize) -> impl Iterator<Item = Gate> {
        self.mesh.gates(from).filter(move |gate| (self.allowed)(from, gate.target))
    }

    #[inline]
    fn gates_into(&self, to: usize) -> impl Iterator<Item = Gate> {
        self.mesh.gates_into(to).filter(move |gate| (self.allowed)(gate.target, to))
    }

    fn is_open(&self, index: usize) -> bool {
        self.mesh.is_open(index)
    }

    fn least_cost(&self) -> f32 {
        self.mesh.least_cost()
    }

    fn surroundings(&self, index: usize) -> impl Iterator<Item = usize> {
        self.mesh.surroundings(index)
    }
}

impl<M: fmt::Debug + ?Sized, F> fmt::Debug for Conditional<'_, M, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Conditional").field("mesh", &self.mesh).finish_non_exhaustive()
    }
}
