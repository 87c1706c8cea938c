//! How a run of a hard scene went, judged from positions alone.

use waymark::Vec3;

use super::scenes::{HardScene, RADIUS};

/// An agent has arrived within a body's width of its goal.
const NEAR: f32 = 2.0 * RADIUS;

/// A run ends after this many simulated seconds.
pub(crate) const TIME_LIMIT: f32 = 300.0;

/// Where an agent is after a step.
#[derive(Clone, Copy)]
pub(crate) struct Sample {
    pub(crate) position: Vec3,
    /// Neither library keeps those on one link apart, so their overlap is not counted.
    pub(crate) is_on_link: bool,
}

#[derive(Debug)]
pub(crate) struct Outcome {
    /// How many are not at their goals at the end.
    pub(crate) missing: usize,
    /// Until all were at their goals at once, or else the limit.
    pub(crate) seconds: f32,
    pub(crate) deepest_overlap: f32,
}

impl Outcome {
    /// Calls `step` until everybody has arrived.
    pub(crate) fn of(scene: &HardScene, dt: f32, mut step: impl FnMut() -> Vec<Sample>) -> Self {
        let mut outcome = Self { missing: scene.trips.len(), seconds: 0.0, deepest_overlap: 0.0 };
        while outcome.missing > 0 && outcome.seconds < TIME_LIMIT {
            let all = step();
            let is_missing =
                |(agent, [_, goal]): &(&Sample, &[Vec3; 2])| agent.position.distance(*goal) > NEAR;
            outcome.missing = all.iter().zip(&scene.trips).filter(is_missing).count();
            outcome.seconds += dt;
            outcome.deepest_overlap = outcome.deepest_overlap.max(deepest_overlap(all));
        }
        outcome
    }
}

fn deepest_overlap(mut all: Vec<Sample>) -> f32 {
    all.retain(|agent| !agent.is_on_link);
    all.sort_unstable_by(|a, b| a.position.x.total_cmp(&b.position.x));
    let mut deepest = 0.0_f32;
    for (index, agent) in all.iter().enumerate() {
        let offsets = all[index + 1..].iter().map(|other| other.position - agent.position);
        for offset in offsets.take_while(|offset| offset.x < 2.0 * RADIUS) {
            if offset.y.abs() < 2.0 {
                deepest = deepest.max(2.0 * RADIUS - offset.with_y(0.0).length());
            }
        }
    }
    deepest
}
