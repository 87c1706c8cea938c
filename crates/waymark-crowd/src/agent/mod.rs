//! One agent: what it is, and what callers may read of it.
//!
//! `route` changes its orders, `upkeep` fits it to a changed mesh, and `crate::step` moves it.

mod footing;
mod route;
mod upkeep;

use alloc::sync::Arc;
use alloc::vec::Vec;

use landmark_common::Vec2;
use waymark::PolyRef;

pub(crate) use footing::Footing;
pub(crate) use route::Goal;
pub(crate) use upkeep::{Ground, GroundSearch, LOOK_AHEAD};

use crate::event::Signals;
use crate::flat::raised;
use crate::formation::Membership;
use crate::step::{Acquaintances, Corners, Crossing, Headway};
use crate::{
    AgentParams, LocalBoundary, OffMeshCrossing, PathCorridor, Result, SteeringBehavior, Vec3,
};

/// Names an agent. Once that is removed, the id never names another.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AgentId {
    pub(crate) index: u32,
    /// From 1, so the default id names nobody.
    pub(crate) generation: u32,
}

impl AgentId {
    /// A small number for indexing your own arrays, from 0. It is reused after a removal.
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// The id as one number.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.index)
    }

    /// The id that gave this number.
    pub fn from_bits(bits: u64) -> Self {
        Self { index: bits as u32, generation: (bits >> 32) as u32 }
    }
}

/// What is under an agent's feet.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias = "CrowdAgentState")]
pub enum AgentState {
    /// Nothing: its ground was removed. It goes on with its orders when there is some again.
    Invalid,
    /// The mesh.
    Walking,
    /// An off-mesh link.
    OffMesh,
}

/// How far an agent has come with its orders.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(alias = "MoveRequestState")]
pub enum MoveState {
    /// It has no orders.
    Idle,
    /// It walks at a requested velocity.
    Velocity,
    /// It has a target, and waits its turn for a route. Meanwhile it follows the last one.
    WaitingForPath,
    /// It follows a route, which may be [partial](CrowdAgent::is_partial).
    Moving,
    /// It stands at its target, or beside those who do. If it is pushed away, it walks back.
    Arrived,
    /// It stands at the end of a partial route.
    Unreachable,
}

/// A member of a [`Crowd`](crate::Crowd).
#[derive(Debug, Clone)]
#[doc(alias = "dtCrowdAgent")]
#[repr(C)] // What every step reads comes first.
pub struct CrowdAgent {
    pub(crate) id: AgentId,
    /// False in a slot that waits to be reused.
    pub(crate) is_present: bool,
    pub(crate) state: AgentState,
    pub(crate) move_state: MoveState,
    pub(crate) signals: Signals,
    pub(crate) position: Vec3,
    pub(crate) velocity: Vec2,
    /// What steering asked for, and what avoidance made of it.
    pub(crate) desired: Vec2,
    pub(crate) chosen: Vec2,
    pub(crate) footing: Footing,
    pub(crate) corridor: PathCorridor,
    pub(crate) params: AgentParams,
    pub(crate) corners: Corners,
    pub(crate) headway: Headway,
    pub(crate) goal: Goal,
    pub(crate) acquaintances: Acquaintances,
    /// Whether the mesh has changed since the whole route was checked.
    pub(crate) is_unaudited: bool,
    pub(crate) is_queued: bool,
    pub(crate) membership: Option<Membership>,
    pub(crate) behaviors: Vec<(f32, Arc<dyn SteeringBehavior>)>,
    pub(crate) requested_velocity: Vec2,
    /// How far the caller has moved it since the last update.
    pub(crate) carried: Vec2,
    /// The link that it is on, or was on last.
    pub(crate) crossing: Option<Crossing>,
    pub(crate) boundary: LocalBoundary,
}

impl CrowdAgent {
    pub(crate) fn new(id: AgentId, place: (PolyRef, Vec3), params: AgentParams) -> Result<Self> {
        Ok(Self {
            id,
            is_present: true,
            state: AgentState::Walking,
            move_state: MoveState::Idle,
            signals: Signals::empty(),
            position: place.1,
            velocity: Vec2::ZERO,
            desired: Vec2::ZERO,
            chosen: Vec2::ZERO,
            footing: Footing::NONE,
            corridor: PathCorridor::new(place.0, place.1).and_then(|mut corridor| {
                // Loading a route reserves room to stray, so that the first steps do not allocate.
                corridor.reset(place.0, place.1).map(|()| corridor)
            })?,
            params,
            corners: Corners::default(),
            headway: Headway::default(),
            goal: Goal::default(),
            acquaintances: Acquaintances::default(),
            is_unaudited: false,
            is_queued: false,
            membership: None,
            behaviors: Vec::new(),
            requested_velocity: Vec2::ZERO,
            carried: Vec2::ZERO,
            crossing: None,
            boundary: LocalBoundary::new(),
        })
    }

    /// Its id.
    pub fn id(&self) -> AgentId {
        self.id
    }

    /// Where its feet are.
    #[doc(alias = "npos", alias = "position")]
    pub fn get_pos(&self) -> Vec3 {
        self.position
    }

    /// Its horizontal velocity.
    #[doc(alias = "velocity")]
    pub fn get_vel(&self) -> Vec3 {
        raised(self.velocity, 0.0)
    }

    /// The velocity that it would have if nobody were in its way.
    #[doc(alias = "dvel")]
    pub fn desired_velocity(&self) -> Vec3 {
        raised(self.desired, 0.0)
    }

    /// What is under its feet.
    pub fn get_state(&self) -> AgentState {
        self.state
    }

    /// Whether it takes part in the simulation: its state is not [`AgentState::Invalid`].
    pub fn is_active(&self) -> bool {
        self.state != AgentState::Invalid
    }

    /// How far it has come with its orders.
    #[doc(alias = "targetState")]
    pub fn move_state(&self) -> MoveState {
        self.move_state
    }

    /// Where it was told to go, if anywhere: on the ground, unless that is too far off to count.
    #[doc(alias = "targetPos")]
    pub fn target(&self) -> Option<Vec3> {
        self.has_goal().then_some(self.goal.requested)
    }

    /// Whether its route stops short of its target, because none leads there.
    pub fn is_partial(&self) -> bool {
        self.has_goal() && self.goal.is_out_of_reach
    }

    /// Its size and manners.
    pub fn params(&self) -> &AgentParams {
        &self.params
    }

    /// Its polygon, and those that are left of its route.
    pub fn corridor(&self) -> &PathCorridor {
        &self.corridor
    }

    /// The off-mesh link that it is on.
    pub fn link(&self) -> Option<OffMeshCrossing> {
        self.crossing.filter(|_| self.state == AgentState::OffMesh).map(|crossing| crossing.link)
    }

    /// The walls that were near when it last had to dodge.
    pub fn boundary(&self) -> &LocalBoundary {
        &self.boundary
    }
}
