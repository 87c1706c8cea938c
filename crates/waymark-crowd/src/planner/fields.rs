//! Flow fields for the goals that many agents wait for. One flood, spread over steps, then serves
//! them all; until it is complete they are planned singly.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use waymark::FlowField;

use super::Destination;
use crate::Result;
use crate::step::Step;

/// The fields that are kept.
const KEPT: usize = 4;

/// Flooding this many polygons is one unit of work.
const FLOOD_RATE: usize = 3;

/// A field pays for itself if a goal has a request for this many polygons of the mesh.
const POLYGONS_PER_REQUEST: usize = 128;

const FEWEST_REQUESTS: usize = 16;

#[derive(Debug, Clone, Default)]
pub(super) struct Fields {
    /// Oldest first. Only the last can be incomplete.
    known: Vec<(Destination, FlowField)>,
    /// On a mesh that changes at every step, no flood would ever be finished.
    has_mesh_changed: bool,
}

impl Fields {
    pub(super) fn clear(&mut self) {
        self.known.clear();
        self.has_mesh_changed = true;
    }

    pub(super) fn get(&self, destination: Destination) -> Option<&FlowField> {
        let known = self.known.iter().find(|known| known.0 == destination);
        known.map(|known| &known.1).filter(|field| field.is_complete())
    }

    /// Floods within `budget`, if the head of the queue is worth it. Returns the work done.
    pub(super) fn advance(
        &mut self,
        step: &Step<'_>,
        queue: &VecDeque<(u32, Destination)>,
        budget: usize,
    ) -> Result<usize> {
        if core::mem::take(&mut self.has_mesh_changed) {
            return Ok(0);
        }
        if let Some(&(_, destination @ (poly, (mesh, filter)))) = queue.front()
            && let mesh = &step.meshes[mesh.0]
            && let enough = FEWEST_REQUESTS.max(mesh.poly_count() / POLYGONS_PER_REQUEST)
            && self.known.iter().all(|(known, field)| field.is_complete() && *known != destination)
            && queue.iter().filter(|request| request.1 == destination).nth(enough - 1).is_some()
            && let Ok(goal) = mesh.poly(poly)
        {
            let field = FlowField::begin(mesh, &[(poly, goal.center())], &step.filters[filter.0])?;
            self.known.drain(..(self.known.len() + 1).saturating_sub(KEPT));
            self.known.push((destination, field));
        }
        match self.known.last_mut() {
            Some((_, field)) if !field.is_complete() => {
                Ok(field.advance(budget.saturating_mul(FLOOD_RATE))? / FLOOD_RATE)
            }
            _ => Ok(0),
        }
    }
}
