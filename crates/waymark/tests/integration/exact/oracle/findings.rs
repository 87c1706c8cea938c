//! The points that failed one check, out of those tried.

use std::fmt;

use glam::DVec3;

use super::plan;

/// How many places are printed.
const SHOWN: usize = 4;

struct Finding {
    position: DVec3,
    severity: f64,
    what: String,
}

pub(crate) struct Findings {
    name: &'static str,
    tried: usize,
    failed: Vec<Finding>,
}

impl Findings {
    pub(super) fn new(name: &'static str, tried: usize) -> Self {
        Self { name, tried, failed: Vec::new() }
    }

    pub(super) fn add(&mut self, position: DVec3, severity: f64, what: String) {
        self.failed.push(Finding { position, severity, what });
    }

    pub(crate) fn count(&self) -> usize {
        self.failed.len()
    }

    pub(crate) fn share_passed(&self) -> f64 {
        1.0 - self.count() as f64 / self.tried.max(1) as f64
    }
}

/// The worst few, a line each. Points beside one that is shown are left out as the same fault.
impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut left: Vec<_> = self.failed.iter().collect();
        left.sort_by(|a, b| a.severity.total_cmp(&b.severity));
        for _ in 0..SHOWN {
            let Some(Finding { position, what, .. }) = left.pop() else { break };
            let (name, count, tried) = (self.name, self.count(), self.tried);
            writeln!(f, "    {name} ({count} of {tried}) at {position:.3}: {what}")?;
            left.retain(|other| plan::distance(other.position, *position) > 1.5);
        }
        Ok(())
    }
}
