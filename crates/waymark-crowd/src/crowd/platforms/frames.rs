//! A point of the world in, the deck or the ground that it is on out; and agents that change from one to
//! another without a gangway.

use alloc::boxed::Box;
use alloc::vec::Vec;

use landmark_common::Vec2;
use waymark::{Keys, PolyRef};

use crate::agent::AgentFilter;
use crate::event::Signals;
use crate::platform::{Aboard, Place};
use crate::task::Task;
use crate::{
    AgentId, AgentParams, AgentState, Crowd, Deck, MeshId, MoveState, Result, Vec3, check,
};

/// A deck is taken for the ground only if it is nearer by this many radii.
const NEARER: f32 = 0.01;

/// A point, and the mesh that it has found.
#[derive(Debug, Clone, Copy)]
pub(in crate::crowd) struct Located {
    /// The point itself, in the frame of that mesh.
    pub place: Place,
    pub mesh: MeshId,
    /// The nearest point of the mesh.
    pub ground: (PolyRef, Vec3),
}

impl Located {
    fn gap(&self) -> f32 {
        self.ground.1.distance(self.place.point)
    }
}

impl Crowd {
    /// The ground or the deck that is nearest to a point, for an agent with these parameters.
    pub(in crate::crowd) fn locate(
        &self,
        argument: &'static str,
        point: Vec3,
        params: &AgentParams,
        keys: &Keys,
    ) -> Result<Located> {
        let mesh = self.platforms.ground_of(params.mesh);
        let place = Place { platform: None, point };
        let ashore = self.snap(argument, point, &params.with_mesh(mesh), keys);
        let ashore = ashore.map(|ground| Located { place, mesh, ground });
        if self.platforms.is_empty() {
            return ashore;
        }
        let (point, shared) = (check::position(argument, point)?, self.filter(params.filter)?);
        let on_decks = self.platforms.iter().filter_map(|(number, platform)| {
            let (mesh, point) = (platform.deck_for(mesh)?, platform.frame.to_local(point));
            let filter = AgentFilter { mesh: &self.meshes[mesh.0], shared, keys };
            let ground = self.search.snap.ground(filter.mesh, point, &filter).ok()?;
            Some(Located { place: Place { platform: Some(number), point }, mesh, ground })
        });
        let to_beat = ashore.as_ref().map_or(f32::INFINITY, Located::gap) - NEARER * params.radius;
        let nearest = on_decks.min_by(|a, b| a.gap().total_cmp(&b.gap()));
        nearest.filter(|deck| deck.gap() < to_beat).map_or(ashore, Ok)
    }

    /// Lists an agent that is new, or has been loaded, among the riders of the deck that is its mesh.
    pub(crate) fn seat_on_deck(&mut self, slot: usize) {
        let agent = &mut self.agents[slot];
        let platform = self.platforms.with_deck(agent.params.mesh);
        let frame = self.platforms.frame(platform);
        agent.aboard =
            platform.map(|platform| Box::new(Aboard { platform, frame, carry: Vec2::ZERO }));
        agent.told_platform = platform;
        self.platforms.set_rider(slot, platform);
    }

    /// Takes an agent's body onto another mesh, which is in another frame.
    pub(super) fn change_frame(&mut self, slot: usize, mesh: MeshId) {
        let platform = self.platforms.with_deck(mesh);
        let frame = self.platforms.frame(platform);
        let agent = self.split(slot).0;
        agent.enter_frame(platform, frame);
        agent.params.mesh = mesh;
        self.platforms.set_rider(slot, platform);
        self.passengers.insert(slot);
        self.forget_as_neighbor(slot);
    }

    /// Its coordinates mean nothing to those who have had that slot for a neighbour in another frame.
    pub(in crate::crowd) fn forget_as_neighbor(&mut self, slot: usize) {
        for other in self.schedule.near_or_touched() {
            if let Some(agent) = self.agents.get_mut(other).filter(|it| it.far_clock.is_none()) {
                agent.neighbor_cache.forget(slot as u32);
            }
        }
    }

    /// Readies an agent for being put down on a mesh. It keeps its orders, unless it had arrived.
    pub(in crate::crowd) fn prepare_for_mesh(&mut self, slot: usize, mesh: MeshId) -> Result<()> {
        let agent = &self.agents[slot];
        if self.platforms.with_deck(mesh) == agent.platform() {
            let agent = self.split(slot).0;
            if core::mem::replace(&mut agent.params.mesh, mesh) != mesh {
                agent.goal.poly = PolyRef::NULL;
            }
            return agent.reconsider_journey();
        }
        let is_done = match agent.task.as_deref() {
            _ if agent.journey.is_some() => false,
            // Whatever it fled from is in the frame that it leaves.
            Some(Task::Flee(_)) => true,
            Some(task) if task.target().is_some() => false,
            _ => agent.move_state == MoveState::Arrived && agent.is_goal_final(),
        };
        match agent.destination() {
            _ if is_done => self.split(slot).0.drop_goal(MoveState::Idle)?,
            Some(destination) => self.begin_journey(slot, destination)?,
            None => {}
        }
        self.change_frame(slot, mesh);
        Ok(())
    }

    /// A body that the game moves has come to `point`. It changes frame if it stands on another's mesh.
    pub(in crate::crowd) fn follow_body(&mut self, id: AgentId, point: Vec3) -> Result<()> {
        let agent = self.agent(id)?;
        let Ok(found) = self.locate("position", point, &agent.params, &agent.keys) else {
            return Ok(());
        };
        // Where a deck is flush with the ground, a rider stays on the deck.
        let is_as_near_to_own = || {
            let (point, mesh) = (agent.to_local(point), &self.meshes[agent.params.mesh.0]);
            let own = self.snap("position", point, &agent.params, &agent.keys);
            own.is_ok_and(|own| {
                own.1.distance(point) <= found.gap() + NEARER * agent.params.radius
                    && agent.is_supported_by(own, point, mesh)
            })
        };
        if agent.state != AgentState::OffMesh
            && found.place.platform != agent.platform()
            && !is_as_near_to_own()
            && agent.is_supported_by(found.ground, found.place.point, &self.meshes[found.mesh.0])
        {
            self.prepare_for_mesh(id.index(), found.mesh)?;
            let agent = self.edit(id)?.0;
            let feet = agent.position;
            match agent.state {
                AgentState::Walking => agent.place(found.ground)?,
                _ => agent.land(found.ground)?,
            }
            agent.reported = Some(feet);
        }
        Ok(())
    }

    /// Takes those off a platform whose decks are about to go.
    pub(super) fn put_riders_ashore(
        &mut self,
        number: u64,
        goes: impl Fn(&Deck) -> bool,
    ) -> Result<()> {
        let riders = self.platforms.get(number).map_or(Vec::new(), |one| one.riders.clone());
        for slot in riders {
            let mesh = self.agents[slot].params.mesh;
            let ground = self.platforms.ground_of(mesh);
            if !goes(&Deck { ground, mesh }) {
                continue;
            }
            self.prepare_for_mesh(slot, ground)?;
            let (agent, query, finder) = self.split(slot);
            let had_ground = agent.state != AgentState::Invalid;
            agent.teleport((PolyRef::NULL, agent.position))?;
            match agent.find_support(agent.position, query, finder) {
                Some(place) => agent.place(place)?,
                None => {
                    agent.state = AgentState::Invalid;
                    agent.signals.set(Signals::LOST_GROUND, had_ground);
                }
            }
        }
        Ok(())
    }
}
