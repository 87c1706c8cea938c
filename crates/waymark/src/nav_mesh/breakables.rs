//! Breakables: gates that no key opens, and that a way may pass for a price.
//!
//! The mesh keeps each one's price. To every query but the search for a breach, its ground is simply
//! locked.

use alloc::sync::Arc;

use crate::{DetourError, MAX_COST, NavMesh, Poly, Result};

impl NavMesh {
    /// Makes a [gate](Self::set_gate) stand for something that can be broken, at this cost from 0 to
    /// 1e9 in the units of path costs. While it has one it is locked, and no key opens it.
    pub fn set_break_cost(&mut self, gate: u64, cost: f32) -> Result<()> {
        if !(0.0..=MAX_COST).contains(&cost) {
            let problem = format_args!("is {cost}; it must be from 0 to 1e9");
            return Err(DetourError::invalid("break_cost", problem));
        }
        let old = self.break_cost(gate);
        if old != Some(cost) {
            // Adding zero turns a negative zero into zero.
            let (gates, cost) = (&mut Arc::make_mut(&mut self.0).gates, cost + 0.0);
            if let Some(old) = old {
                gates.by_break_cost.remove_mut(&(old.to_bits(), gate));
            }
            gates.break_costs.insert_mut(gate, cost);
            gates.by_break_cost.insert_mut((cost.to_bits(), gate));
        }
        if old.is_none() {
            self.renew_locks(gate);
        }
        Ok(())
    }

    /// Forgets a gate's break cost and returns it. That does not open what still belongs to the gate.
    pub fn remove_break_cost(&mut self, gate: u64) -> Option<f32> {
        let old = self.break_cost(gate)?;
        let gates = &mut Arc::make_mut(&mut self.0).gates;
        gates.break_costs.remove_mut(&gate);
        gates.by_break_cost.remove_mut(&(old.to_bits(), gate));
        self.renew_locks(gate);
        Some(old)
    }

    /// What it costs to break a gate; `None` if it cannot be broken.
    pub fn break_cost(&self, gate: u64) -> Option<f32> {
        self.0.gates.break_costs.get(&gate).copied()
    }

    /// Each gate that can be broken, with its cost, in the order of their numbers.
    pub fn breakables(&self) -> impl ExactSizeIterator<Item = (u64, f32)> {
        self.0.gates.break_costs.iter().map(|(&gate, &cost)| (gate, cost))
    }

    /// Whether any gate has a break cost.
    #[inline]
    pub fn has_breakables(&self) -> bool {
        !self.0.gates.break_costs.is_empty()
    }

    /// Whether both have the same breakables at the same costs. That takes no time if one was edited
    /// from the other and no break cost was touched. One that has only moved shows in
    /// [`changes_since`](Self::changes_since), and not here.
    pub fn has_same_breakables(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|mesh| &mesh.0.gates.break_costs);
        ours.ptr_eq(theirs) || self.breakables().eq(other.breakables())
    }

    /// Whether a polygon lies under something breakable. Nobody can stand there, so pictures leave it out.
    pub fn is_under_breakable(&self, poly: Poly<'_>) -> bool {
        self.breakables_over(poly).next().is_some()
    }

    /// The breakable gates of a polygon or connection, each with its cost.
    pub(crate) fn breakables_over(&self, poly: Poly<'_>) -> impl Iterator<Item = (u64, f32)> {
        poly.gates().iter().filter_map(|&gate| Some((gate, self.break_cost(gate)?)))
    }

    /// Infinite if there are no breakables.
    pub(crate) fn least_break_cost(&self) -> f32 {
        self.0.gates.by_break_cost.first().map_or(f32::INFINITY, |&(bits, _)| f32::from_bits(bits))
    }
}
