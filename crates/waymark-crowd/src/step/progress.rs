//! Whether an agent is getting anywhere: from how far it moved, to being held up and being stuck.

use landmark_common::Vec2;
use serde::{Deserialize, Serialize};

use super::{Step, Ticket};
use crate::CrowdAgent;
use crate::event::Signals;

/// The seconds over which the shortfall is averaged.
const MEMORY: f32 = 0.4;

/// With a greater shortfall, more than a dodge is keeping it from its course.
const HINDERED: f32 = 0.15;

/// With a greater shortfall an agent is held up, and takes a ticket.
const HELD_UP: f32 = 0.5;

/// With a greater shortfall, one who has a ticket is still in the queue.
const QUEUEING: f32 = 0.02;

/// With a greater shortfall it is stalled.
const STALLED: f32 = 0.75;

/// The seconds of pushing in vain after which it lets the other go first.
const BACKTRACK_AFTER: f32 = 1.0;

/// After this many stalled seconds, whoever is in the way cannot be pushed out of it.
const DEADLOCKED: f32 = 15.0;

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Progress {
    /// The part of the desired velocity that it has lately been kept from making.
    shortfall: f32,
    /// The seconds for which it has been stalled. They wear off as it moves.
    pub stalled: f32,
    /// The seconds for which it has pushed somebody without getting on.
    in_vain: f32,
    pub is_stuck: bool,
    pub ticket: Ticket,
}

impl Progress {
    #[inline]
    pub(super) fn is_free(&self) -> bool {
        self.shortfall == 0.0
    }

    #[inline]
    pub(crate) fn is_hindered(&self) -> bool {
        self.shortfall > HINDERED
    }

    #[inline]
    pub(crate) fn is_held_up(&self) -> bool {
        self.shortfall > HELD_UP
    }

    /// Notes a step of pushing, or of none. Returns true when it is time to let the other try.
    pub(super) fn has_pushed_in_vain(&mut self, is_pushing: bool, dt: f32) -> bool {
        let is_in_vain = is_pushing && self.shortfall > STALLED && self.ticket != Ticket::NONE;
        self.in_vain = (self.in_vain + if is_in_vain { dt } else { -0.5 * dt }).max(0.0);
        let is_time = self.in_vain > BACKTRACK_AFTER;
        if is_time {
            self.in_vain = 0.0;
        }
        is_time
    }

    /// It is not merely slowed: nothing has given way for a moment.
    #[inline]
    pub(crate) fn is_blocked(&self) -> bool {
        self.stalled > 0.5 * BACKTRACK_AFTER
    }

    pub(super) fn is_deadlocked(&self) -> bool {
        self.shortfall > STALLED && self.stalled > DEADLOCKED
    }

    /// In a queue dodging leads nowhere, and the right of way decides.
    #[inline]
    pub(super) fn is_queueing(&self) -> bool {
        self.ticket != Ticket::NONE && self.shortfall > QUEUEING
    }
}

impl CrowdAgent {
    /// `made` is the velocity that it really had, and `unhindered` what its acceleration would have let
    /// it have. Being slow to turn round is not being held up.
    #[inline]
    pub(super) fn note_progress(&mut self, made: Vec2, unhindered: Vec2, step: &Step<'_>) {
        let (progress, wanted) = (&mut self.progress, self.desired.length_squared());
        let lost = (unhindered - made).dot(self.desired);
        let is_hindered = wanted > 1e-12 && lost > 1e-3 * wanted * step.dt;
        if !is_hindered && progress.shortfall == 0.0 && progress.stalled == 0.0 {
            return;
        }
        let pace =
            if wanted > 1e-12 { (made.dot(self.desired) / wanted).clamp(-1.0, 1.0) } else { 1.0 };
        // One who is free for a step has not got going for that, but only as it gathers speed.
        let shortfall = if is_hindered { 1.0 - pace } else { progress.shortfall.min(1.0 - pace) };
        progress.shortfall += (shortfall - progress.shortfall) * (step.dt / MEMORY).min(1.0);
        if progress.shortfall < 1e-3 {
            progress.shortfall = 0.0;
        }
        let is_stalled = progress.shortfall > STALLED;
        let change = if is_stalled { 1.0 } else { -3.0 - 0.5 * progress.stalled };
        progress.stalled = (progress.stalled + change * step.dt).max(0.0);
        progress.is_stuck &= progress.stalled > 0.0;
        if progress.stalled >= step.config.stuck_time && !progress.is_stuck {
            progress.is_stuck = true;
            self.signals |= Signals::STUCK | Signals::NEEDS_ROUTE;
        }
    }
}
