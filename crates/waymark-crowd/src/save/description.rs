//! What the game has told a crowd. The names of these fields are the format.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use landmark_common::Vec2;
use serde::{Deserialize, Serialize};
use waymark::{Keys, NavMesh, PolyFlags, PolyRef, QueryFilter, Snap};

use super::order::Order;
use super::{require, unusable};
use crate::agent::Facing;
use crate::flat::raised;
use crate::formation::Roster;
use crate::platform::Place;
use crate::{
    AgentId, AgentParams, AgentState, Crowd, CrowdAgent, CrowdConfig, CrowdError, FilterId,
    PlatformParams, Result, SavedBehavior, SteeringBehavior, Target, Vec3, check,
};

/// Makes a behaviour of the game's from what it saved.
pub(super) type Loader<'a> = dyn FnMut(&SavedBehavior) -> Option<Box<dyn SteeringBehavior>> + 'a;

/// Cuts a limit down to what a platform with 32 bits can hold. No crowd gets near that.
fn portable(limit: usize) -> usize {
    u32::try_from(limit).unwrap_or(u32::MAX) as usize
}

#[derive(Serialize, Deserialize)]
pub(super) struct Description {
    config: CrowdConfig,
    filters: Vec<Filter>,
    query_extent: Option<Vec3>,
    max_agents: usize,
    max_agent_radius: f32,
    time: f64,
    steps: u64,
    /// Neighbouring slots often share these.
    params: Vec<AgentParams>,
    slots: Vec<Slot>,
    /// The last is reused first.
    vacant: Vec<u32>,
    formations: Vec<Roster>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    platforms: Vec<(u64, PlatformParams)>,
}

#[derive(Serialize, Deserialize)]
struct Filter {
    include_flags: u16,
    exclude_flags: u16,
    area_costs: Vec<f32>,
}

#[derive(Serialize, Deserialize)]
struct Slot {
    generation: u32,
    agent: Option<Agent>,
}

#[derive(Serialize, Deserialize)]
struct Agent {
    /// An index into the description's.
    params: usize,
    /// For one on a link, where it will land. For one that was thrown, where it left the ground. Like its
    /// velocity and its facing, this is in the coordinates of its mesh, which may be a deck.
    position: Vec3,
    velocity: Vec2,
    order: Order,
    behaviors: Vec<(f32, SavedBehavior)>,
    #[serde(default, skip_serializing_if = "Keys::is_empty")]
    keys: Keys,
    #[serde(default)]
    facing: Option<Vec2>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    looks_at: Option<Target>,
    #[serde(default)]
    is_paused: bool,
    /// Where its order takes it, if that is over a platform. The order is in that place's coordinates.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    bound_for: Option<Place>,
}

impl Description {
    /// `stand_in` is asked about each behaviour that does not save itself.
    pub(super) fn of(
        crowd: &Crowd,
        stand_in: impl Fn(&dyn SteeringBehavior) -> Result<SavedBehavior>,
    ) -> Result<Self> {
        let mut params: Vec<AgentParams> = Vec::new();
        let mut describe = |agent: &CrowdAgent| {
            let recent = params.len().saturating_sub(16);
            let known = params[recent..].iter().position(|known| *known == agent.params);
            let index = known.map_or(params.len(), |at| recent + at);
            params.extend(known.is_none().then_some(agent.params));
            let behaviors = agent.behaviors.iter().map(|(weight, behavior)| {
                Ok((*weight, behavior.save().map_or_else(|| stand_in(&**behavior), Ok)?))
            });
            let (position, velocity) = (agent.corridor.position(), agent.velocity);
            Ok(Agent {
                params: index,
                position,
                velocity,
                order: Order::of(agent),
                behaviors: behaviors.collect::<Result<_>>()?,
                keys: agent.keys.clone(),
                facing: Some(agent.facing.now),
                looks_at: agent.gaze,
                is_paused: agent.is_paused,
                bound_for: agent.journey.as_ref().map(|journey| journey.destination),
            })
        };
        let slots = crowd.agents.iter().map(|agent| {
            let described: Option<Result<Agent>> = agent.is_present.then(|| describe(agent));
            Ok(Slot { generation: agent.id.generation, agent: described.transpose()? })
        });
        Ok(Self {
            slots: slots.collect::<Result<_>>()?,
            params,
            config: crowd.config.with_plan_budget(portable(crowd.config.plan_budget)),
            filters: crowd.filters.iter().map(Filter::of).collect(),
            query_extent: (crowd.search.snap != Snap::ForAgent).then(|| crowd.query_extent()),
            max_agents: portable(crowd.max_agents),
            max_agent_radius: crowd.max_agent_radius,
            time: crowd.time,
            steps: crowd.steps,
            vacant: crowd.vacant.clone(),
            formations: crowd.squads.rosters.clone(),
            platforms: crowd.platforms().map(|(number, params)| (number, params.clone())).collect(),
        })
    }

    /// A crowd with these settings, whose agents are not yet anywhere.
    pub(super) fn crowd(&self, meshes: &[&NavMesh], load: &mut Loader<'_>) -> Result<Crowd> {
        let (first, others) = meshes.split_first().ok_or_else(|| unusable("it has no mesh"))?;
        let mut crowd = Crowd::new(first, self.max_agents, self.max_agent_radius);
        others.iter().for_each(|mesh| _ = crowd.add_nav_mesh(mesh));
        crowd.set_config(self.config)?;
        self.query_extent.map(|extent| crowd.set_query_extent(extent)).transpose()?;
        crowd.filters.clear();
        self.filters
            .iter()
            .try_for_each(|filter| crowd.add_filter(filter.to_filter()?).map(drop))?;
        crowd.filter(FilterId::DEFAULT)?;
        require(
            (0.0..1e12).contains(&self.time) && self.steps < 1 << 62,
            "its clock is out of range",
        )?;
        (crowd.time, crowd.steps) = (self.time, self.steps);
        for (number, params) in &self.platforms {
            crowd.set_platform(*number, params.clone())?;
        }
        for (slot, index) in self.slots.iter().zip(0..) {
            let mut agent = CrowdAgent::absent(AgentId { index, generation: slot.generation })?;
            if let Some(described) = &slot.agent {
                agent.params = *self
                    .params
                    .get(described.params)
                    .ok_or_else(|| unusable("an agent has no parameters"))?;
                agent
                    .params
                    .validate()
                    .and(crowd.filter(agent.params.filter))
                    .and(crowd.nav_mesh_of(agent.params.mesh))?;
                (agent.is_present, agent.behaviors) = (true, described.load_behaviors(load)?);
                agent.keys = described.keys.clone();
            }
            crowd.keys.push(agent.keys.clone());
            crowd.agents.push(agent);
            crowd.seat_on_deck(index as usize);
        }
        let mut vacant = self.vacant.clone();
        vacant.sort_unstable();
        let absent =
            crowd.agents.iter().filter(|agent| !agent.is_present).map(|agent| agent.id.index);
        require(absent.eq(vacant), "its vacant slots are not those without an agent")?;
        (crowd.vacant, crowd.squads.rosters) = (self.vacant.clone(), self.formations.clone());
        Ok(crowd)
    }

    /// Gives the agents of [`crowd`](Self::crowd) their places and their orders.
    pub(super) fn put_agents_down(&self, crowd: &mut Crowd) -> Result<()> {
        for (slot, index) in self.slots.iter().zip(0..) {
            let Some(described) = &slot.agent else { continue };
            let position = check::position("position", described.position)?;
            let (agent, query, ground) =
                crowd.edit(AgentId { index, generation: slot.generation })?;
            described.order.give_to(agent)?;
            described.looks_at.map(|target| target.validate("looks_at")).transpose()?;
            (agent.gaze, agent.is_paused) = (described.looks_at, described.is_paused);
            agent.facing = described
                .facing
                .and_then(Vec2::try_normalize)
                .map_or(agent.facing, Facing::towards);
            let place = ground.snap(query, position);
            agent.place(place.unwrap_or((PolyRef::NULL, position)))?;
            if place.is_some() {
                check::position("velocity", raised(described.velocity, 0.0))?;
                agent.velocity = described.velocity.clamp_length_max(agent.params.max_speed);
                agent.observed_velocity = agent.velocity;
            } else {
                agent.state = AgentState::Invalid;
                agent.signals |= crate::event::Signals::LOST_GROUND;
            }
            if let Some(destination) = described.bound_for {
                check::position("bound_for", destination.point)?;
                crowd.begin_journey(index as usize, destination)?;
            }
        }
        Ok(())
    }
}

impl Filter {
    fn of(filter: &QueryFilter) -> Self {
        let [include_flags, exclude_flags] =
            [filter.include_flags, filter.exclude_flags].map(|flags| flags.bits());
        Self { include_flags, exclude_flags, area_costs: filter.area_cost.into() }
    }

    fn to_filter(&self) -> Result<QueryFilter> {
        Ok(QueryFilter {
            include_flags: PolyFlags::from_bits_retain(self.include_flags),
            exclude_flags: PolyFlags::from_bits_retain(self.exclude_flags),
            area_cost: self.area_costs[..]
                .try_into()
                .map_err(|_| unusable("a filter lacks costs"))?,
        })
    }
}

impl Agent {
    fn load_behaviors(
        &self,
        load: &mut Loader<'_>,
    ) -> Result<Vec<(f32, Arc<dyn SteeringBehavior>)>> {
        let load_one = |(weight, saved): &(f32, SavedBehavior)| {
            let behavior = saved.load_stock().or_else(|| load(saved)).ok_or_else(|| {
                let problem = format_args!(
                    "hold the behaviour {:?}; make it in `Crowd::from_bytes_with`",
                    saved.name
                );
                CrowdError::invalid("bytes", problem)
            })?;
            behavior.validate()?;
            Ok((check::non_negative("weight", *weight)?, Arc::from(behavior)))
        };
        self.behaviors.iter().map(load_one).collect()
    }
}
