//! Who yields to whom: first come, first served.
//!
//! An agent that is held up takes a ticket. The older ticket has the right of way, and keeps it for
//! as long as the meeting lasts, so the oldest always gets on. Those who walk one behind the other
//! share the oldest ticket among them, numbered from the front, so a queue passes as one convoy and
//! nobody pushes the one ahead.
//!
//! `contacts` passes the right of way on to whoever is pushed. That is the priority inheritance of
//! Okumura, Machida, Défago and Tamura, "Priority Inheritance with Backtracking for Iterative
//! Multi-agent Path Finding", 2019.

use core::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::{Body, Neighbors, Stance, Step};
use crate::CrowdAgent;

/// A convoy takes no more members after this many seconds, so that the other side gets its turn.
const CONVOY_TIME: f64 = 20.0;

/// Tickets tell the time in this many parts of a second.
const TICKS: f64 = 64.0;

/// The low bits of a ticket, which number the members of a convoy.
const PLACE_BITS: u32 = 24;

/// When a convoy was first held up, and a place in it. Less goes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Ticket(u64);

impl Default for Ticket {
    fn default() -> Self {
        Self::NONE
    }
}

impl Ticket {
    /// Of one who walks freely. It comes after all others.
    pub(super) const NONE: Self = Self(u64::MAX);

    /// Of one who leads a march. Its followers wait for it, so it must never wait for them. There
    /// is room before it for one who has to go first all the same.
    const LEADER: Self = Self(1 << (PLACE_BITS - 4));

    /// Tickets that are taken together start far apart, so that their convoys do not mingle.
    fn new(time: f64, slot: u32) -> Self {
        let place = (1 << (PLACE_BITS - 2)) + u64::from(slot % 1024) * 8192;
        Self(((time * TICKS) as u64) << PLACE_BITS | place)
    }

    pub(super) fn just_before(self) -> Self {
        Self(self.0.saturating_sub(1))
    }

    fn just_after(self) -> Self {
        Self(self.0.saturating_add(1))
    }

    fn can_be_shared(self) -> bool {
        self != Self::NONE && self > Self::LEADER
    }

    fn takes_members(self, time: f64) -> bool {
        self >= Self::new(time - CONVOY_TIME, 0)
    }
}

/// A place in the order of precedence. Less goes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    priority: Reverse<u8>,
    stance: Reverse<Stance>,
    ticket: Ticket,
    pub slot: u32,
}

impl Rank {
    pub(super) fn of(body: &Body, slot: u32) -> Self {
        let (priority, stance) = (Reverse(body.priority), Reverse(body.stance));
        Self { priority, stance, ticket: body.ticket, slot }
    }
}

impl Body {
    /// Whether `other` goes the same way, and is clearly ahead.
    #[inline]
    pub(super) fn follows(&self, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(|body| body.desired.normalize_or_zero());
        let (offset, course) = (other.position - self.position, own + theirs);
        let lead = offset.dot(course);
        (self.stance, other.stance) == (Stance::Walking, Stance::Walking)
            && own.dot(theirs) > 0.5
            && lead > 0.0
            && lead * lead > 0.1 * offset.length_squared() * course.length_squared()
    }

    /// Whether `other` will not get out of its way by walking on.
    pub(super) fn is_blocked_by(&self, other: &Self) -> bool {
        other.stance == Stance::Standing || (other.stance == Stance::Walking && self.opposes(other))
    }

    /// Whether the two want to go opposite ways.
    #[inline]
    pub(super) fn opposes(&self, other: &Self) -> bool {
        self.desired.normalize_or_zero().dot(other.desired.normalize_or_zero()) < -0.5
    }
}

impl CrowdAgent {
    /// Takes a ticket, joins a convoy, or gives its ticket up once it walks freely and alone.
    #[inline]
    pub(super) fn renew_ticket(&mut self, step: &Step<'_>, neighbors: &Neighbors<'_>) {
        let (own, progress) = (&neighbors.bodies[self.id.index()], &mut self.progress);
        if self.membership.is_some_and(|member| member.is_leading) {
            if progress.ticket > Ticket::LEADER || progress.is_free() {
                progress.ticket = Ticket::LEADER;
            }
            return;
        }
        if progress.ticket == Ticket::LEADER
            || (progress.ticket < Ticket::LEADER && !progress.is_queueing())
        {
            progress.ticket = Ticket::NONE;
        }
        let mut close = neighbors.within(2.0 * self.params.radius).peekable();
        if own.stance != Stance::Walking || (progress.is_free() && close.peek().is_none()) {
            progress.ticket = Ticket::NONE;
            return;
        }
        if progress.ticket == Ticket::NONE && progress.is_held_up() {
            // One who was pushed off its goal lets others pass first, or it would close the gap again.
            let delay = if self.goal.has_arrived { CONVOY_TIME } else { 0.0 };
            progress.ticket = Ticket::new(step.time + delay, self.id.index);
        }
        let close = close.map(|near| near.body).filter(|other| other.ticket.can_be_shared());
        for other in close.filter(|other| other.priority == own.priority) {
            if other.ticket <= progress.ticket && other.follows(own) {
                progress.ticket = other.ticket.just_before();
            } else if other.ticket.just_after() < progress.ticket
                && other.ticket.takes_members(step.time)
                && own.follows(other)
            {
                progress.ticket = other.ticket.just_after();
            }
        }
    }

    /// Whether it stays behind `other`, although its rank may let it push that one aside.
    pub(super) fn waits_for(&self, own: &Body, other: &Body) -> bool {
        match other.stance {
            Stance::Standing => self.is_kept_from_goal_by(other),
            _ => own.ticket == Ticket::NONE && own.priority == other.priority && own.follows(other),
        }
    }
}
