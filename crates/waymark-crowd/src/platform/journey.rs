//! An agent's way over platforms, as a row of legs.
//!
//! A journey holds the agent's real order, and gives it one plain goal after another: the foot of a
//! gangway, or a spot to stand on. So the planner and the steering know nothing of it.
//!
//! ```text
//!   Undecided --> Approaching --> Queueing --gangway--> Riding --gangway--> Undecided, or the end
//!                 a route meets --^
//!                 a ride
//! ```

use alloc::boxed::Box;

use serde::{Deserialize, Serialize};
use waymark::PolyRef;

use crate::agent::Goal;
use crate::event::Signals;
use crate::task::Task;
use crate::{CrowdAgent, MoveState, Result, Target, Vec3};

/// A point on a platform, in its coordinates, or on the ground.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Place {
    pub platform: Option<u64>,
    pub point: Vec3,
}

/// One dock of one platform.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Stop {
    pub platform: u64,
    pub dock: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Journey {
    pub destination: Place,
    /// Where that is in the world, for the game to read.
    pub target: Vec3,
    /// What it goes on with at the end. The task's points are in the destination's frame.
    pub task: Option<Box<Task>>,
    pub stage: Stage,
    /// `None` if the stage has to be held against the destination and the mesh at once.
    pub review: Option<Review>,
    /// Whether it has been found to lead nowhere.
    pub is_out_of_reach: bool,
}

/// What a stage was last found to be right for.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Review {
    pub time: f64,
    /// Of the meshes.
    pub revision: u64,
    pub destination: Vec3,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Stage {
    /// It has no dock to make for.
    Undecided,
    /// It walks to a dock of the platform that its destination is on.
    Approaching(Stop),
    Queueing(Queueing),
    Riding(Riding),
}

/// It is near a dock, and wants to board.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Queueing {
    pub stop: Stop,
    /// The dock at which it will get off, unless its destination is on this platform.
    pub exit: Option<usize>,
    pub since_step: u64,
    /// Where it waits.
    pub spot: Option<Vec3>,
    /// The spot on the deck that is kept for it while it walks to the gangway.
    pub reservation: Option<Vec3>,
    /// Whether the game has heard that it waits.
    pub is_told: bool,
}

/// It is on a deck, and wants to get off.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Riding {
    pub exit: Stop,
    pub doing: Doing,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Doing {
    LookingForSpot,
    WalkingTo(Vec3),
    /// It has no goal, so on a full deck it makes room and does not push back.
    Standing,
    /// The dock is open, and it walks to the gangway.
    Leaving,
}

/// A gangway that an agent is on. The agent is in the frame of the far end already, and its route starts
/// there, so it gets there whatever the platform does meanwhile.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Gangway {
    pub stop: Stop,
    pub is_boarding: bool,
    /// The way that it had to go at first.
    pub length: f32,
    /// The seconds for which it has waited for room on the deck.
    pub waited: f32,
}

impl Queueing {
    pub(crate) fn new(stop: Stop, exit: Option<usize>, since_step: u64) -> Self {
        Self { stop, exit, since_step, spot: None, reservation: None, is_told: false }
    }
}

impl Journey {
    pub(crate) fn move_state(&self) -> MoveState {
        match self.stage {
            Stage::Undecided if self.is_out_of_reach => MoveState::Unreachable,
            Stage::Undecided => MoveState::WaitingForPath,
            Stage::Queueing(Queueing { reservation: None, is_told: true, .. }) => {
                MoveState::WaitingForPlatform
            }
            Stage::Riding(Riding { doing, .. }) if doing != Doing::Leaving => MoveState::Riding,
            _ => MoveState::Moving,
        }
    }

    /// What a leg would tell that is not true of the journey. To wait is not to be stuck.
    pub(crate) fn muted_signals(&self) -> Signals {
        match self.stage {
            Stage::Undecided => Signals::ARRIVED | Signals::STUCK,
            Stage::Approaching(_) => Signals::ARRIVED | Signals::UNREACHABLE,
            _ => Signals::ARRIVED | Signals::UNREACHABLE | Signals::STUCK,
        }
    }
}

impl CrowdAgent {
    pub(crate) fn stage(&self) -> Option<Stage> {
        self.journey.as_ref().map(|journey| journey.stage)
    }

    pub(crate) fn set_stage(&mut self, stage: Stage) {
        if let Some(journey) = &mut self.journey {
            journey.stage = stage;
        }
    }

    /// Its task, also while that waits for the end of a journey.
    pub(crate) fn ordered_task(&self) -> Option<&Task> {
        self.journey.as_ref().map_or(&self.task, |journey| &journey.task).as_deref()
    }

    /// The platform whose coordinates its order is in.
    pub(crate) fn platform_of_order(&self) -> Option<u64> {
        self.journey.as_ref().map_or(self.platform(), |journey| journey.destination.platform)
    }

    /// Where its order takes it.
    pub(crate) fn destination(&self) -> Option<Place> {
        let point = match (&self.journey, self.task.as_deref().and_then(Task::target)) {
            (Some(journey), _) => journey.destination.point,
            (None, Some(Target::Point(center))) => center,
            (None, _) => self.goal_point()?,
        };
        Some(Place { platform: self.platform_of_order(), point })
    }

    /// Puts its order aside for a new journey. `target` is the destination in the world.
    pub(crate) fn begin_journey(&mut self, destination: Place, target: Vec3) {
        let task = self.journey.take().map_or_else(|| self.task.take(), |earlier| earlier.task);
        let (stage, review) = (Stage::Undecided, None);
        let journey = Journey { destination, target, task, stage, review, is_out_of_reach: false };
        (self.journey, self.standoff) = (Some(Box::new(journey)), 0.0);
        self.signals |= Signals::BEGAN_JOURNEY;
    }

    /// It stands, with the task that it had put aside.
    pub(crate) fn abandon_journey(&mut self) -> Result<()> {
        if let Some(journey) = self.journey.take() {
            self.signals.remove(journey.muted_signals());
            self.drop_goal(MoveState::Idle)?;
            self.task = journey.task;
        }
        Ok(())
    }

    /// Has it choose its docks anew, and stand until then.
    pub(crate) fn reconsider_journey(&mut self) -> Result<()> {
        let Some(journey) = &mut self.journey else { return Ok(()) };
        self.signals.remove(journey.muted_signals());
        (journey.stage, journey.review) = (Stage::Undecided, None);
        self.drop_goal(MoveState::Idle)
    }

    /// Gives it a goal that has nothing to do with the last.
    pub(crate) fn begin_leg(&mut self, (poly, requested): (PolyRef, Vec3)) {
        (self.goal, self.progress) = (Goal { poly, requested, ..Goal::default() }, <_>::default());
        self.detour.clear();
        self.move_state = MoveState::WaitingForPath;
        self.wait_for_route();
    }
}
