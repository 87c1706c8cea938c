//! Of two changes to one bounds, the one that was asked for later wins, whichever ends first.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{Result, SceneError};

/// The bounds that have changes under way.
#[derive(Clone, Default)]
pub(super) struct Tickets(Arc<Mutex<BTreeMap<String, Counts>>>);

#[derive(Default)]
struct Counts {
    issued: u64,
    open: u64,
    /// The number of the latest ticket whose change was made.
    applied: u64,
}

/// One change's place in the order.
pub(super) struct Ticket {
    tickets: Tickets,
    pub(super) bounds: String,
    number: u64,
}

impl Tickets {
    pub(super) fn issue(&self, bounds: &str) -> Ticket {
        let mut all = self.lock();
        let counts = all.entry(bounds.into()).or_default();
        counts.issued += 1;
        counts.open += 1;
        Ticket { tickets: self.clone(), bounds: bounds.into(), number: counts.issued }
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<String, Counts>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Ticket {
    /// Makes its change, unless a later one has been made. Calls must not overlap.
    pub(super) fn redeem<T>(&self, change: impl FnOnce() -> Result<T>) -> Result<T> {
        if self.tickets.lock().get(&self.bounds).is_some_and(|counts| counts.applied > self.number)
        {
            return Err(SceneError::Superseded(self.bounds.clone()));
        }
        let result = change()?;
        if let Some(counts) = self.tickets.lock().get_mut(&self.bounds) {
            counts.applied = self.number;
        }
        Ok(result)
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let mut all = self.tickets.lock();
        let Some(counts) = all.get_mut(&self.bounds) else { return };
        counts.open -= 1;
        if counts.open == 0 {
            all.remove(&self.bounds);
        }
    }
}
