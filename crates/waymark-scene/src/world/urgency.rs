//! The agents' positions and a box in, the steps by which an edit there may be put off out.

use waymark_crowd::ProximityGrid;

use crate::item::Extent;
use crate::{Crowd, CrowdAgent};

/// The nearest agent is looked for within each of these many radii in turn.
const RANGES: [f32; 3] = [16.0, 64.0, 256.0];

/// An edit is put off by one step for each radius between it and the nearest agent. Walking that far
/// takes the agent about ten.
pub(super) struct Urgency<'a> {
    crowd: &'a Crowd,
    /// Made when it is first asked for, with the least radius.
    agents: Option<(ProximityGrid, f32)>,
}

impl<'a> Urgency<'a> {
    pub(super) fn new(crowd: &'a Crowd) -> Self {
        Self { crowd, agents: None }
    }

    pub(super) fn delay(&mut self, (min, max): Extent) -> u64 {
        if self.crowd.agent_count() == 0 {
            return 0;
        }
        let (grid, radius) = self.agents.get_or_insert_with(|| sorted(self.crowd));
        // The box counts as the circle around it.
        let (center, size) = (min / 2.0 + max / 2.0, (max - min).with_y(0.0).length() / 2.0);
        let within = |range: f32| {
            let mut nearest = None::<f32>;
            grid.for_each_within(center, size + range * *radius, |_, squared| {
                nearest = Some(nearest.map_or(squared, |nearest| nearest.min(squared)));
            });
            nearest.map(|squared| (squared.sqrt() - size) / *radius)
        };
        RANGES.into_iter().find_map(within).unwrap_or(RANGES[2]) as u64
    }
}

fn sorted(crowd: &Crowd) -> (ProximityGrid, f32) {
    let radius = crowd.agents().map(|agent| agent.params().radius).fold(f32::MAX, f32::min);
    let mut grid = ProximityGrid::new(RANGES[1] * radius).unwrap_or_default();
    grid.rebuild((0..).zip(crowd.agents().map(CrowdAgent::get_pos)));
    (grid, radius)
}
