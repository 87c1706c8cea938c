//! What a crowd has to tell after an update.

use bitflags::bitflags;

use serde::{Deserialize, Serialize};

use crate::{AgentId, OffMeshCrossing, Vec3};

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
    /// Its ground was taken, and none is left that it could have walked to. It is
    /// [`Invalid`](crate::AgentState::Invalid), and keeps its place and its orders.
    LostGround,
    /// Ground has returned under it or beside it, and it goes on with its orders.
    RegainedGround,
}

bitflags! {
    /// What an agent leaves for the crowd to collect, since agents are stepped in parallel.
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
    pub(crate) struct Signals: u8 {
        const ARRIVED = 1;
        const UNREACHABLE = 2;
        const STUCK = 4;
        const ENTERED_LINK = 8;
        const LEFT_LINK = 16;
        const NEEDS_ROUTE = 32;
        const LOST_LINK = 64;
        const LOST_GROUND = 128;
    }
}

impl Signals {
    pub(crate) fn events(
        self,
        link: Option<OffMeshCrossing>,
    ) -> impl Iterator<Item = CrowdEventKind> {
        let all = [
            (Self::UNREACHABLE, Some(CrowdEventKind::Unreachable)),
            (Self::ENTERED_LINK, link.map(CrowdEventKind::EnteredLink)),
            (Self::LOST_LINK, link.map(CrowdEventKind::LostLink)),
            (Self::LEFT_LINK, link.map(CrowdEventKind::LeftLink)),
            (Self::LOST_GROUND, Some(CrowdEventKind::LostGround)),
            (Self::STUCK, Some(CrowdEventKind::Stuck)),
            (Self::ARRIVED, Some(CrowdEventKind::Arrived)),
        ];
        all.into_iter().filter_map(move |(signal, kind)| kind.filter(|_| self.contains(signal)))
    }
}
