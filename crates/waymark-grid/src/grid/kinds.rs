//! The two type parameters of a grid: which steps it has, and what it stores about its cells.
//!
//! The traits are not exported, so the set of kinds is closed.

use super::canonical::continuations;
use super::directions::{ALL, LEVEL, UNIFORM, VERTICAL};
use super::shape::Shape;

/// Marks a [`Grid`](super::Grid) of one layer, with 8 neighbours.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flat {}

/// Marks a [`Grid`](super::Grid) of layers, with 8 neighbours in a layer and 2 vertical ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layered {}

/// Marks a [`Grid`](super::Grid) with all 26 neighbours.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Volume {}

/// Marks a [`Grid`](super::Grid) whose cells are all open and weigh 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Open;

pub trait Kind {
    /// The steps that exist, the cell itself included.
    const STEPS: u32;
    const NAME: &'static str;
    const HAS_LAYERS: bool = Self::STEPS != LEVEL;
    const CONTINUATIONS: &'static [u32; 32] = &continuations(Self::STEPS);
}

impl Kind for Flat {
    const STEPS: u32 = LEVEL;
    const NAME: &'static str = "2D";
}

impl Kind for Layered {
    const STEPS: u32 = LEVEL | VERTICAL;
    const NAME: &'static str = "layered";
}

impl Kind for Volume {
    const STEPS: u32 = ALL;
    const NAME: &'static str = "3D";
}

pub trait Stacked: Kind {}

impl Stacked for Layered {}

impl Stacked for Volume {}

pub trait Storage {
    /// The steps that can be taken from a cell, with the flags `HERE` (it is open) and `UNIFORM`.
    fn steps(&self, shape: &Shape, index: usize) -> u32;

    /// Each cell's weight, or nothing if all weigh 1.
    fn weights(&self) -> &[f32] {
        &[]
    }

    /// A weight that no cell is below.
    fn lightest(&self) -> f32 {
        1.0
    }
}

impl Storage for Open {
    #[inline]
    fn steps(&self, shape: &Shape, index: usize) -> u32 {
        shape.steps_inside(index) | UNIFORM
    }
}
