//! What a crowd has worked out about its platforms and their passengers.

use alloc::boxed::Box;
use alloc::vec::Vec;

use landmark_common::{Transform, Vec2};
use serde::{Deserialize, Serialize};

use super::{require, unusable};
use crate::platform::{Gangway, Journey};
use crate::task::Task;
use crate::{Crowd, CrowdAgent, Result, check};

#[derive(Serialize, Deserialize)]
pub(super) struct PlatformsState {
    /// In the order of their numbers.
    platforms: Vec<PlatformState>,
    passengers: Vec<PassengerState>,
}

#[derive(Serialize, Deserialize)]
struct PlatformState {
    #[serde(with = "super::pose")]
    earlier_pose: Transform,
    full_until: u64,
}

#[derive(Serialize, Deserialize)]
struct PassengerState {
    slot: usize,
    carry: Option<Vec2>,
    journey: Option<Box<Journey>>,
    gangway: Option<Box<Gangway>>,
    told_platform: Option<u64>,
}

impl PassengerState {
    /// `None` for one who has nothing to do with platforms.
    fn of(agent: &CrowdAgent) -> Option<Self> {
        let (carry, told_platform) =
            (agent.aboard.as_ref().map(|aboard| aboard.carry), agent.told_platform);
        let (journey, gangway) = (agent.journey.clone(), agent.gangway.clone());
        (carry.is_some() || journey.is_some() || gangway.is_some() || told_platform.is_some())
            .then_some(Self { slot: agent.id.index(), carry, journey, gangway, told_platform })
    }
}

impl PlatformsState {
    /// `None` if there is nothing to hold.
    pub(super) fn of(crowd: &Crowd) -> Option<Self> {
        let platforms = Vec::from_iter(crowd.platforms.iter().map(|(_, platform)| PlatformState {
            earlier_pose: platform.earlier_pose,
            full_until: platform.full_until,
        }));
        let passengers = Vec::from_iter(crowd.agents().filter_map(PassengerState::of));
        (!platforms.is_empty() || !passengers.is_empty()).then_some(Self { platforms, passengers })
    }

    /// `crowd` has its platforms, and its agents are on their decks.
    pub(super) fn restore(self, crowd: &mut Crowd) -> Result<()> {
        let count = crowd.platforms.iter().count();
        require(self.platforms.len() == count, "its two parts count different platforms")?;
        for (platform, saved) in crowd.platforms.values_mut().zip(self.platforms) {
            (platform.earlier_pose, platform.full_until) = (saved.earlier_pose, saved.full_until);
        }
        for PassengerState { slot, carry, journey, gangway, told_platform } in self.passengers {
            let agent = crowd.agents.get_mut(slot).filter(|agent| agent.is_present);
            let agent = agent.ok_or_else(|| unusable("a passenger is not in it"))?;
            if let Some(journey) = &journey {
                check::position("destination", journey.destination.point)?;
                journey.task.as_deref().map(Task::validate).transpose()?;
            }
            if let Some((aboard, carry)) = agent.aboard.as_mut().zip(carry) {
                aboard.carry = carry;
            }
            (agent.journey, agent.gangway, agent.told_platform) = (journey, gangway, told_platform);
        }
        Ok(())
    }
}
