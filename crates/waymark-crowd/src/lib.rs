//! Crowds of agents that find their way over a navigation mesh and steer round each other.
//!
//! ```
//! use waymark::{NavMesh, NavMeshCreateParamsBuilder};
//! use waymark_crowd::{AgentParams, Crowd, MoveState};
//!
//! // A square room. Meshes usually come from `NavMesh::bake` or `NavMesh::load_from_binary`.
//! let corners = [[0, 0], [20, 0], [20, 20], [0, 20]].map(|[x, z]| [x as f32, 0.0, z as f32]);
//! let tile = NavMeshCreateParamsBuilder::from_polygons(corners, [[0, 1, 2, 3]]).build()?;
//! let mesh = NavMesh::from_tile(tile)?;
//!
//! let mut crowd = Crowd::new(&mesh, 100, 0.6);
//! let east = crowd.add_agent([2.0, 0.0, 10.0], AgentParams::default())?;
//! let west = crowd.add_agent([18.0, 0.0, 10.0], AgentParams::default())?;
//! crowd.move_to(east, [18.0, 0.0, 10.0])?;
//! crowd.move_to(west, [2.0, 0.0, 10.0])?;
//! for _ in 0..400 {
//!     crowd.update(1.0 / 60.0)?;
//! }
//! assert!(crowd.agents().all(|agent| agent.move_state() == MoveState::Arrived));
//! # Ok::<(), waymark_crowd::CrowdError>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | give orders | [`Crowd::move_to`], [`Crowd::request_move_target`], [`Crowd::request_move_velocity`] |
//! | walk a round, hunt, run away, close in | [`Crowd::move_through`], [`Crowd::patrol`], [`Crowd::chase`], [`Crowd::flee`], [`Crowd::surround`] |
//! | size an agent, and switch parts of its steering off | [`AgentParams`], [`AgentParamsBuilder`], [`UpdateFlags`] |
//! | learn what happened | [`Crowd::events`]; [`CrowdAgent::get_state`] for its [`AgentState`], [`CrowdAgent::is_active`], [`CrowdAgent::target`], [`CrowdAgent::params`] |
//! | follow a changing mesh | [`Crowd::set_nav_mesh`] |
//! | move an agent yourself | [`Crowd::move_agent`], [`Crowd::teleport_agent`], [`AgentParams::pinned`] |
//! | let physics or root motion move it | [`AgentParams::manual_movement`], [`Crowd::report_position`], [`CrowdAgent::steering_velocity`] |
//! | hit, stun or turn it | [`Crowd::add_impulse`], [`Crowd::set_paused`], [`Crowd::look_at`] |
//! | simulate the distant cheaply | [`Crowd::set_far`], [`Crowd::moved_agents`] |
//! | find who is near | [`Crowd::agents_near`] |
//! | animate jumps and ladders | [`AgentParams::manual_links`], [`Crowd::finish_link`] |
//! | march in order | [`Formation`] |
//! | flee, wander, flock | [`SteeringBehavior`] |
//! | choose how agents dodge | [`Crowd::enable_rvo`], [`AvoidanceQuality`] |
//! | steer without a crowd | [`ProximityGrid`], [`LocalBoundary`], [`ObstacleAvoidanceQuery`] |
//! | mix sizes that have different meshes | [`Crowd::add_nav_mesh`], [`AgentParams::mesh`] |
//! | carry agents on ships and lifts | [`Crowd::set_platform`], [`Crowd::move_platform`] |
//! | save and load | [`Crowd::to_bytes`], [`Crowd::from_bytes`] |
//! | check that two runs agree | [`Crowd::state_hash`] |
//!
//! Features: `std` and `parallel` (all cores) are on by default. Without `std` the crate needs only
//! `alloc`. Results are the same on every platform and for any number of threads.

#![no_std]
#![forbid(unsafe_code)]
#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod agent;
mod avoidance;
mod behavior;
mod check;
mod config;
mod crowd;
mod error;
mod event;
mod flat;
mod formation;
mod local_boundary;
mod params;
mod planner;
mod platform;
mod proximity_grid;
mod save;
mod slot_set;
mod step;
mod task;
mod workers;

pub use agent::{AgentId, AgentState, CrowdAgent, MoveState};
pub use avoidance::{AvoidanceQuality, Mover, ObstacleAvoidanceParams, ObstacleAvoidanceQuery};
pub use behavior::{
    AgentView, Arrive, Flee, Flock, Follow, SavedBehavior, Seek, SteeringBehavior, SteeringContext,
    Target, Wander,
};
pub use config::{AvoidanceMethod, CrowdConfig};
pub use crowd::Crowd;
pub use error::{CrowdError, Result};
pub use event::{CrowdEvent, CrowdEventKind};
pub use formation::{Formation, FormationShape};
pub use landmark_common::{DebugDraw, DebugVisualize, IntoVec3, Rotation, Transform, Vec3};
pub use local_boundary::LocalBoundary;
pub use params::{AgentParams, AgentParamsBuilder, FilterId, MeshId, UpdateFlags};
pub use platform::{Deck, Dock, DockStatus, PlatformParams, PlatformStatus};
pub use proximity_grid::ProximityGrid;
#[doc(hidden)]
pub use save::pose as saved_pose;
pub use waymark::{
    Keys, LinkArc, LinkKind, NavMesh, OffMeshCrossing, PathCorridor, PolyRef, QueryFilter, Solids,
};
