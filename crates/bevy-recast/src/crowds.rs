//! A crowd for each profile, kept in step with the meshes and with the agents' components.

use std::sync::Arc;

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_time::Time;
use bevy_transform::components::Transform;
use waymark_crowd::{AgentId, Crowd, CrowdAgent, CrowdError, MoveState};
use waymark_scene::BakedProfile;

use crate::navmesh::Navmeshes;
use crate::{AgentState, AgentStatus, NavmeshAgent, to_bevy};

#[derive(Resource, Default)]
pub(crate) struct Crowds(pub(crate) Vec<Walkers>);

pub(crate) struct Walkers {
    pub(crate) profile: Arc<BakedProfile>,
    pub(crate) crowd: Crowd,
    members: EntityHashMap<Member>,
}

struct Member {
    id: AgentId,
    /// What the crowd last gave the entity. Anything else there is a teleport.
    translation: Vec3,
    /// Whether its destination was not near the mesh.
    is_refused: bool,
}

pub(crate) fn follow_meshes(navmeshes: Res<Navmeshes>, mut crowds: ResMut<Crowds>) {
    let profiles = navmeshes.navigator.profiles();
    crowds.0.retain(|walkers| profiles.iter().any(|p| p.agent() == walkers.profile.agent()));
    for profile in profiles {
        let known = crowds.0.iter().position(|walkers| walkers.profile.agent() == profile.agent());
        if known.is_none() {
            let crowd = Crowd::new(profile.nav_mesh(), usize::MAX, profile.agent().radius);
            crowds.0.push(Walkers { profile: profile.clone(), crowd, members: Default::default() });
        }
        let at = known.unwrap_or(crowds.0.len() - 1);
        let walkers = &mut crowds.0[at];
        walkers.crowd.set_nav_mesh(profile.nav_mesh());
        walkers.profile = profile;
    }
}

pub(crate) fn give_orders(
    agents: Query<(Entity, Ref<NavmeshAgent>, &Transform)>,
    navmeshes: Res<Navmeshes>,
    mut crowds: ResMut<Crowds>,
) {
    let profiles: Vec<_> = crowds.0.iter().map(|walkers| walkers.profile.clone()).collect();
    let place = |agent: &NavmeshAgent| choose(agent, &profiles, &navmeshes);
    for (at, Walkers { crowd, members, .. }) in crowds.0.iter_mut().enumerate() {
        let has_left =
            |entity| agents.get(entity).ok().and_then(|(_, agent, _)| place(&agent)) != Some(at);
        let mut gone: Vec<_> =
            members.extract_if(|&entity, _| has_left(entity)).map(|(_, m)| m.id).collect();
        gone.sort_by_key(|id| id.index());
        gone.into_iter().for_each(|id| drop(crowd.remove_agent(id)));
    }
    for (entity, agent, transform) in &agents {
        let Some(at) = place(&agent) else { continue };
        let outcome = crowds.0[at].order(entity, &agent, transform.translation);
        // Being off the mesh is a state, and shows as one. A bad setting is a mistake.
        if let Err(error @ CrowdError::InvalidParam { .. }) = outcome
            && agent.is_changed()
        {
            log::warn!("agent {entity}: {error}");
        }
    }
}

fn choose(agent: &NavmeshAgent, profiles: &[Arc<BakedProfile>], all: &Navmeshes) -> Option<usize> {
    if let Some(navmesh) = agent.navmesh {
        let name = all.names.get(&navmesh)?;
        return profiles.iter().position(|profile| profile.has_bounds(name));
    }
    let misfit = |&at: &usize| {
        let spare = profiles[at].agent().radius - agent.radius;
        (spare < 0.0, spare.abs().to_bits())
    };
    (0..profiles.len()).min_by_key(misfit)
}

impl Walkers {
    fn order(
        &mut self,
        entity: Entity,
        agent: &Ref<NavmeshAgent>,
        translation: Vec3,
    ) -> Result<(), CrowdError> {
        let feet = (translation - Vec3::Y * agent.base_offset).to_array();
        let is_new = !self.members.contains_key(&entity);
        if is_new {
            let id = self.crowd.add_agent(feet, agent.params()?)?;
            self.members.insert(entity, Member { id, translation, is_refused: false });
        }
        let Some(member) = self.members.get_mut(&entity) else { return Ok(()) };
        let id = member.id;
        if member.translation != translation {
            if let Err(error) = self.crowd.teleport_agent(id, feet) {
                self.members.remove(&entity);
                return self.crowd.remove_agent(id).and(Err(error));
            }
        } else if !(is_new || agent.is_changed() || member.is_refused) {
            return Ok(());
        }
        self.crowd.set_agent_params(id, agent.params()?)?;
        let order = agent.destination.map(|goal| self.crowd.move_to(id, goal.to_array()));
        member.is_refused = matches!(order, Some(Err(_)));
        if !matches!(order, Some(Ok(()))) {
            self.crowd.reset_move_target(id)?;
        }
        order.unwrap_or(Ok(()))
    }
}

pub(crate) fn step(
    mut agents: Query<(Entity, &NavmeshAgent, &mut Transform, &mut AgentStatus)>,
    time: Res<Time>,
    mut crowds: ResMut<Crowds>,
) -> Result {
    for walkers in crowds.0.iter_mut().filter(|walkers| !walkers.members.is_empty()) {
        walkers.crowd.update(time.delta_secs().min(60.0))?;
    }
    for (entity, agent, transform, mut status) in &mut agents {
        let found = crowds.0.iter_mut().find_map(|Walkers { crowd, members, .. }| {
            let member = members.get_mut(&entity)?;
            Some((crowd.get_agent(member.id)?, member))
        });
        let Some((walker, member)) = found else {
            status.set_if_neq(AgentStatus::default());
            continue;
        };
        member.translation = to_bevy(walker.get_pos()) + Vec3::Y * agent.base_offset;
        transform
            .map_unchanged(|transform| &mut transform.translation)
            .set_if_neq(member.translation);
        let state = if member.is_refused { AgentState::Unreachable } else { state_of(walker) };
        status.set_if_neq(AgentStatus { state, velocity: to_bevy(walker.get_vel()) });
    }
    Ok(())
}

fn state_of(walker: &CrowdAgent) -> AgentState {
    match walker.move_state() {
        _ if !walker.is_active() => AgentState::OffNavmesh,
        _ if walker.link().is_some() => AgentState::OnLink,
        MoveState::Idle => AgentState::Idle,
        MoveState::Arrived => AgentState::Arrived,
        MoveState::Unreachable => AgentState::Unreachable,
        _ => AgentState::Moving,
    }
}
