//! Finds the agents near a point. The first question after an update sorts them all into a grid, so a game
//! that never asks pays nothing.

use alloc::boxed::Box;
use alloc::vec::Vec;

use once_cell::race::OnceBox;

use crate::{AgentId, Crowd, CrowdAgent, IntoVec3, ProximityGrid, Result, check};

/// The side of a cell of the grid, in the crowd's range.
const CELL_SIZE: f32 = 4.0;

#[derive(Debug, Default)]
pub(crate) struct Directory {
    grid: OnceBox<ProximityGrid>,
    /// The slots of those who may no longer be where the grid has them, in order.
    strays: Vec<usize>,
}

/// It is only a cache.
impl Clone for Directory {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Directory {
    pub(super) fn forget(&mut self) {
        self.grid = OnceBox::new();
        self.strays.clear();
    }

    /// Notes that one of so many agents may be about to move. Every question looks at each stray, so with
    /// many of them it is cheaper to sort again.
    #[inline]
    pub(super) fn note_change(&mut self, slot: usize, agents: usize) {
        if self.grid.get().is_some()
            && let Err(place) = self.strays.binary_search(&slot)
        {
            self.strays.insert(place, slot);
            if self.strays.len() > 2 * agents.isqrt() {
                self.forget();
            }
        }
    }
}

impl Crowd {
    /// The agents whose feet are within `radius` of a point in three dimensions, nearest first. Far and
    /// airborne ones count too.
    #[doc(alias = "OverlapSphere")]
    pub fn agents_near(&self, point: impl IntoVec3, radius: f32) -> Result<Vec<AgentId>> {
        let point = check::position("point", point.into_vec3())?;
        let radius = check::within("radius", radius, 0.0..=f32::INFINITY)?;
        let Directory { grid, strays } = &self.directory;
        let grid = grid.get_or_init(|| {
            let mut grid = ProximityGrid::new(CELL_SIZE * self.search.range()).unwrap_or_default();
            grid.rebuild(self.agents().map(|agent| (agent.id.index, agent.get_pos())));
            Box::new(grid)
        });
        let mut slots = strays.clone();
        grid.for_each_within(point, radius, |slot, _| slots.push(slot as usize));
        let measured = |agent: &CrowdAgent| (agent.get_pos().distance(point), agent.id);
        let present = slots.iter().map(|&slot| &self.agents[slot]).filter(|agent| agent.is_present);
        let mut found: Vec<_> =
            present.map(measured).filter(|&(distance, _)| distance <= radius).collect();
        found.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        found.dedup();
        Ok(found.into_iter().map(|(_, id)| id).collect())
    }
}
