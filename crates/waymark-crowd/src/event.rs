//! What a crowd has to tell after an update.

use alloc::vec::Vec;

use bitflags::bitflags;
use serde::{Deserialize, Serialize};

use crate::task::Task;
use crate::{AgentId, CrowdAgent, OffMeshCrossing, Vec3};

/// Something that happened to an agent.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct CrowdEvent {
    /// To whom.
    pub agent: AgentId,
    /// What.
    pub kind: CrowdEventKind,
}

/// The kinds of [`CrowdEvent`].
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum CrowdEventKind {
    /// It has reached its target, or the others who stand on it. Told once for each order.
    Arrived,
    /// No route leads to its target. It goes as near as it can, and goes on when a change of the
    /// mesh lets it get nearer.
    Unreachable,
    /// It has made no headway for [`stuck_time`](crate::CrowdConfig::stuck_time). It keeps trying.
    Stuck,
    /// It has set out over an off-mesh link.
    EnteredLink(OffMeshCrossing),
    /// It has come to the end of an off-mesh link.
    LeftLink(OffMeshCrossing),
    /// The link that it was on has been removed or closed to it. It is back at the start, unless it
    /// was on its way down and fell to the end. `LeftLink` follows.
    LostLink(OffMeshCrossing),
    /// Its ground was taken, and it was put on the nearest that it could have walked to.
    Displaced {
        /// Where it stood.
        from: Vec3,
    },
    /// Its ground was taken, and none is left that it could have walked to; or it was thrown off the
    /// world. It is [`Invalid`](crate::AgentState::Invalid), and keeps its place and its orders.
    LostGround,
    /// Ground has returned under it or beside it, and it goes on with its orders.
    RegainedGround,
    /// It has jumped, fallen or been thrown off the mesh. It is
    /// [`Airborne`](crate::AgentState::Airborne), and keeps its orders.
    LeftGround,
    /// It stands on the mesh again, and plans from there.
    Landed,
    /// It has passed the waypoint with this index. The last of a way tells `Arrived` instead.
    PassedWaypoint(usize),
    /// It has come within its `arrival_radius` of the agent that it chases.
    CaughtUp,
    /// The agent that it chased or surrounded has been removed, or the platform that its target was on.
    /// It has no orders now.
    LostTarget,
    /// It has left the area with this id. `EnteredArea` follows.
    LeftArea(u8),
    /// It now stands in the area with this id.
    EnteredArea(u8),
    /// It stands before an obstacle that its route leads through, and goes on once that is gone.
    MustBreak {
        /// The gate that stands for the obstacle in the mesh.
        gate: u64,
    },
    /// It has come to a dock, and cannot board yet. Told once for each wait.
    WaitingForPlatform {
        /// The platform's number.
        platform: u64,
        /// The index of the dock.
        dock: usize,
    },
    /// It has come onto a deck.
    BoardedPlatform {
        /// The platform's number.
        platform: u64,
    },
    /// It has come off a deck, or that has been removed.
    LeftPlatform {
        /// The platform's number.
        platform: u64,
    },
}

bitflags! {
    /// What an agent leaves for the crowd to collect, since agents are stepped in parallel.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub(crate) struct Signals: u32 {
        const ARRIVED = 1;
        const UNREACHABLE = 2;
        const STUCK = 4;
        const ENTERED_LINK = 8;
        const LEFT_LINK = 16;
        const NEEDS_ROUTE = 32;
        const LOST_LINK = 64;
        const LOST_GROUND = 128;
        const REGAINED_GROUND = 1 << 8;
        const LEFT_GROUND = 1 << 9;
        const LANDED = 1 << 10;
        const PASSED_WAYPOINT = 1 << 11;
        const CAUGHT_UP = 1 << 12;
        const LOST_TARGET = 1 << 13;
        const CHANGED_AREA = 1 << 14;
        const ASKS_FOR_LINK = 1 << 15;
        const MUST_BREAK = 1 << 16;
        const BEGAN_JOURNEY = 1 << 24;
    }
}

impl Signals {
    /// Raises a signal, unless it undoes one that has not been told. So the two are told in turns.
    pub(crate) fn raise_or_cancel(&mut self, signal: Self, opposite: Self) {
        if self.contains(opposite) { self.remove(opposite) } else { self.insert(signal) }
    }
}

impl CrowdAgent {
    /// Turns its signals into events.
    pub(crate) fn tell(&mut self, events: &mut Vec<CrowdEvent>) {
        use CrowdEventKind as Kind;
        let (mut signals, agent) = (core::mem::take(&mut self.signals), self.id);
        if signals == Signals::NEEDS_ROUTE {
            return;
        }
        if let Some(journey) = &self.journey {
            signals.remove(journey.muted_signals());
        }
        if let Some(Task::Waypoints(waypoints)) = self.task.as_deref_mut() {
            let passed = waypoints.take_untold().map(Kind::PassedWaypoint);
            events.extend(passed.map(|kind| CrowdEvent { agent, kind }));
        }
        let link = self.crossing_in_the_world();
        let left_area = core::mem::replace(&mut self.footing.told, self.footing.area);
        let stepped_over = self.footing.stepped_over.take();
        let all = [
            (Signals::UNREACHABLE, Some(Kind::Unreachable)),
            (Signals::ENTERED_LINK, link.map(Kind::EnteredLink)),
            (Signals::LOST_LINK, link.map(Kind::LostLink)),
            (Signals::LEFT_LINK, link.map(Kind::LeftLink)),
            (Signals::REGAINED_GROUND, Some(Kind::RegainedGround)),
            (Signals::LEFT_GROUND, Some(Kind::LeftGround)),
            (Signals::LANDED, Some(Kind::Landed)),
            (Signals::LOST_GROUND, Some(Kind::LostGround)),
            (Signals::CHANGED_AREA, left_area.map(Kind::LeftArea)),
            (Signals::CHANGED_AREA, stepped_over.map(Kind::EnteredArea)),
            (Signals::CHANGED_AREA, stepped_over.map(Kind::LeftArea)),
            (Signals::CHANGED_AREA, self.footing.area.map(Kind::EnteredArea)),
            (Signals::STUCK, Some(Kind::Stuck)),
            (Signals::LOST_TARGET, Some(Kind::LostTarget)),
            (Signals::CAUGHT_UP, Some(Kind::CaughtUp)),
            (
                Signals::MUST_BREAK,
                self.goal.breach.map(|breach| Kind::MustBreak { gate: breach.gate }),
            ),
            (Signals::ARRIVED, Some(Kind::Arrived)),
        ];
        let kinds =
            all.into_iter().filter_map(|(signal, kind)| kind.filter(|_| signals.contains(signal)));
        events.extend(kinds.map(|kind| CrowdEvent { agent, kind }));
    }
}
