//! One agent: what it is, and what callers may read of it.
//!
//! `route` gives it a `goal`, `movement` takes it over the mesh, `ground` and `upkeep` fit it to a
//! changed one, and `crate::step` decides where it goes. `footing` knows its area, `facing` turns it, and
//! `reported` follows a body that the game moves.

mod facing;
mod filter;
mod footing;
mod goal;
mod ground;
mod movement;
mod reported;
mod route;
mod triangle;
mod upkeep;

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use landmark_common::Vec2;
use serde::{Deserialize, Serialize};
use waymark::{Keys, PolyRef};

pub(crate) use facing::Facing;
pub(crate) use filter::{AgentFilter, OwnedFilter};
pub(crate) use footing::{Footing, speed_in};
pub(crate) use goal::{Goal, PlannedBreach, TargetMotion};
pub(crate) use ground::{GroundChange, GroundFinder, GroundSearch};
pub(crate) use triangle::GroundTriangle;
pub(crate) use upkeep::{IN_VIEW, LOOK_AHEAD, RouteCost, Upkeep};

use crate::event::Signals;
use crate::flat::raised;
use crate::formation::Membership;
use crate::platform::{Aboard, Gangway, Journey};
use crate::step::{Corners, Crossing, Detour, Flight, LinkTurn, NeighborCache, Progress};
use crate::task::Task;
use crate::{
    AgentParams, LocalBoundary, OffMeshCrossing, PathCorridor, Result, SteeringBehavior, Target,
    Vec3,
};

/// Names an agent. Once that is removed, the id never names another.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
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
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "CrowdAgentState")]
pub enum AgentState {
    /// Nothing: its ground was removed. It goes on with its orders when there is some again.
    Invalid,
    /// The mesh.
    Walking,
    /// An off-mesh link, or the gangway of a platform.
    OffMesh,
    /// The air, or something that has no mesh. It goes on with its orders where it lands.
    Airborne,
}

/// How far an agent has come with its orders.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
    /// It stands before an obstacle that it [must break](crate::CrowdEventKind::MustBreak) to go on.
    Blocked,
    /// It waits at a dock for a platform, or for room on it.
    WaitingForPlatform,
    /// It stands on a platform until that reaches the dock at which it gets off.
    Riding,
}

/// A member of a [`Crowd`](crate::Crowd).
#[derive(Debug, Clone, Serialize, Deserialize)]
#[doc(alias = "dtCrowdAgent")]
#[repr(C)] // What every step reads comes first.
pub struct CrowdAgent {
    pub(crate) id: AgentId,
    /// False in a slot that waits to be reused.
    pub(crate) is_present: bool,
    pub(crate) state: AgentState,
    pub(crate) move_state: MoveState,
    pub(crate) is_paused: bool,
    pub(crate) signals: Signals,
    pub(crate) position: Vec3,
    /// What its moves have added up to that `position` is too coarse to hold.
    pub(crate) remainder: Vec3,
    /// What its own legs do. Its length is a speed along the ground.
    pub(crate) velocity: Vec2,
    /// How it moved in the last step, seen from above, with pushes and walls.
    pub(crate) observed_velocity: Vec2,
    /// How fast the caller moved it before this update.
    pub(crate) carried_velocity: Vec2,
    /// What steering asked for, and what avoidance made of it.
    pub(crate) desired: Vec2,
    pub(crate) chosen: Vec2,
    pub(crate) triangle: GroundTriangle,
    /// The dearest ground that a step may end on.
    pub(crate) cost_limit: f32,
    pub(crate) footing: Footing,
    pub(crate) facing: Facing,
    #[serde(with = "crate::save::corridor")]
    pub(crate) corridor: PathCorridor,
    #[serde(skip)]
    pub(crate) params: AgentParams,
    pub(crate) corners: Corners,
    pub(crate) progress: Progress,
    /// The seconds for which it still makes way for anybody, since it stood where somebody was blocked.
    pub(crate) priority_waived: f32,
    pub(crate) membership: Option<Membership>,
    pub(crate) link_turn: Option<LinkTurn>,
    pub(crate) task: Option<Box<Task>>,
    /// While it has this, its mesh is a deck, and all its points and vectors are in that one's frame.
    #[serde(skip)]
    pub(crate) aboard: Option<Box<Aboard>>,
    /// How much further from its goal it stops, since another's body is there.
    pub(crate) standoff: f32,
    /// What is left of the velocity that blows have given it.
    pub(crate) blow: Vec3,
    /// What it was told to look at.
    pub(crate) gaze: Option<Target>,
    /// Whether it has met somebody where neither can give way, and so ignores those who block it.
    pub(crate) is_passing_through: bool,
    pub(crate) goal: Goal,
    pub(crate) neighbor_cache: NeighborCache,
    pub(crate) upkeep: Upkeep,
    #[serde(skip)]
    pub(crate) behaviors: Vec<(f32, Arc<dyn SteeringBehavior>)>,
    /// While it takes long steps: the crowd's time up to which it has moved.
    pub(crate) far_clock: Option<f64>,
    /// Where the game has its body, while `position` is the place on the mesh that goes with that.
    pub(crate) reported: Option<Vec3>,
    /// The velocity for the game to give its body.
    pub(crate) steering: Vec3,
    pub(crate) requested_velocity: Vec2,
    /// How far the caller has moved it since the last update.
    pub(crate) carried: Vec2,
    /// The link that it is on, or was on last.
    pub(crate) crossing: Option<Crossing>,
    pub(crate) flight: Option<Flight>,
    pub(crate) detour: Detour,
    /// Apart, since it is large and few steps read it.
    pub(crate) boundary: Box<LocalBoundary>,
    #[serde(skip)]
    pub(crate) keys: Keys,
    /// While it has this, its goal is only that of one leg.
    #[serde(skip)]
    pub(crate) journey: Option<Box<Journey>>,
    #[serde(skip)]
    pub(crate) gangway: Option<Box<Gangway>>,
    /// The platform that the game last heard it was on.
    #[serde(skip)]
    pub(crate) told_platform: Option<u64>,
}

impl CrowdAgent {
    pub(crate) fn new(id: AgentId, place: (PolyRef, Vec3), params: AgentParams) -> Result<Self> {
        Ok(Self {
            id,
            is_present: true,
            state: AgentState::Walking,
            move_state: MoveState::Idle,
            is_paused: false,
            signals: Signals::empty(),
            position: place.1,
            remainder: Vec3::ZERO,
            velocity: Vec2::ZERO,
            observed_velocity: Vec2::ZERO,
            carried_velocity: Vec2::ZERO,
            desired: Vec2::ZERO,
            chosen: Vec2::ZERO,
            triangle: GroundTriangle::NONE,
            cost_limit: f32::INFINITY,
            footing: Footing::default(),
            facing: Facing::default(),
            corridor: PathCorridor::new(place.0, place.1).and_then(|mut corridor| {
                // Loading a route reserves room to stray, so that the first steps do not allocate.
                corridor.reset(place.0, place.1).map(|()| corridor)
            })?,
            params,
            corners: Corners::default(),
            progress: Progress::default(),
            is_passing_through: false,
            priority_waived: 0.0,
            goal: Goal::default(),
            neighbor_cache: NeighborCache::default(),
            upkeep: Upkeep::default(),
            membership: None,
            behaviors: Vec::new(),
            task: None,
            standoff: 0.0,
            blow: Vec3::ZERO,
            gaze: None,
            link_turn: None,
            far_clock: None,
            reported: None,
            steering: Vec3::ZERO,
            requested_velocity: Vec2::ZERO,
            carried: Vec2::ZERO,
            crossing: None,
            flight: None,
            detour: Detour::default(),
            boundary: Box::default(),
            keys: Keys::default(),
            aboard: None,
            journey: None,
            gangway: None,
            told_platform: None,
        })
    }

    /// What a vacant slot holds.
    pub(crate) fn absent(id: AgentId) -> Result<Self> {
        let nowhere = (PolyRef::NULL, Vec3::ZERO);
        Ok(Self { is_present: false, ..Self::new(id, nowhere, AgentParams::default())? })
    }

    #[inline]
    pub(crate) fn is_moved_by_game(&self) -> bool {
        self.params.pinned || self.params.manual_movement
    }

    /// Its id.
    pub fn id(&self) -> AgentId {
        self.id
    }

    /// Where its feet are.
    #[doc(alias = "npos", alias = "position")]
    pub fn get_pos(&self) -> Vec3 {
        self.to_world(self.feet())
    }

    /// Its horizontal velocity. On a platform, that of the deck is part of it.
    #[doc(alias = "velocity")]
    pub fn get_vel(&self) -> Vec3 {
        self.velocity_in_world(raised(self.observed_velocity, 0.0))
    }

    /// The velocity that it would have if nobody were in its way.
    #[doc(alias = "dvel")]
    pub fn desired_velocity(&self) -> Vec3 {
        self.velocity_in_world(raised(self.desired, 0.0))
    }

    /// With [`manual_movement`](AgentParams::manual_movement), the velocity to give its body until the next
    /// update: along its route and round the others. It is horizontal, except on a link. For any other agent it
    /// is [`get_vel`](Self::get_vel).
    #[doc(alias = "desiredVelocity")]
    pub fn steering_velocity(&self) -> Vec3 {
        if self.params.manual_movement {
            self.velocity_in_world(self.steering)
        } else {
            self.get_vel()
        }
    }

    /// The horizontal unit vector that it faces: +z at first, and then the way that it goes or what it
    /// [looks at](crate::Crowd::look_at).
    #[doc(alias = "forward")]
    pub fn facing(&self) -> Vec3 {
        raised(self.turn_to_world(self.facing.now), 0.0)
    }

    /// The id of the area that it stands in, or stood in last.
    pub fn area(&self) -> Option<u8> {
        self.footing.area
    }

    /// Whether it has been [paused](crate::Crowd::set_paused).
    pub fn is_paused(&self) -> bool {
        self.is_paused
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
        self.journey.as_ref().map_or(self.move_state, |journey| journey.move_state())
    }

    /// Where it was told to go, if anywhere: on the ground, unless that is too far off to count.
    #[doc(alias = "targetPos")]
    pub fn target(&self) -> Option<Vec3> {
        match &self.journey {
            Some(journey) => Some(journey.target),
            None => self.goal_point().map(|point| self.to_world(point)),
        }
    }

    /// Whether its route stops short of its target, because none leads there or it has something to break.
    pub fn is_partial(&self) -> bool {
        self.journey.as_ref().map_or(self.falls_short(), |journey| journey.is_out_of_reach)
    }

    /// Its size and manners. On a platform, their `mesh` is the deck.
    pub fn params(&self) -> &AgentParams {
        &self.params
    }

    /// The keys that it was [given](crate::Crowd::set_keys).
    pub fn keys(&self) -> &Keys {
        &self.keys
    }

    /// Its polygon, and those that are left of its route, in the coordinates of its mesh.
    pub fn corridor(&self) -> &PathCorridor {
        &self.corridor
    }

    /// The off-mesh link that it is on.
    pub fn link(&self) -> Option<OffMeshCrossing> {
        self.crossing_in_the_world().filter(|_| self.state == AgentState::OffMesh)
    }

    /// Its latest crossing, where that is now if it is on a deck.
    pub(crate) fn crossing_in_the_world(&self) -> Option<OffMeshCrossing> {
        let mut link = self.crossing?.link;
        (link.start, link.end) = (self.to_world(link.start), self.to_world(link.end));
        Some(link)
    }

    /// The walls that were near when it last had to dodge.
    pub fn boundary(&self) -> &LocalBoundary {
        &self.boundary
    }
}
