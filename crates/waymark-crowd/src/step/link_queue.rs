//! Queues at links that hold only so many, on all their lanes together.
//!
//! An agent that comes near such a link asks for a place on it. Before each step the free places are given
//! out: to the highest priority, and then to whoever asked first, at either end. Until it has one, an agent
//! stands clear of the link's start, or behind somebody who waits already. It keeps its place until it
//! leaves the link, unless the queue itself holds it up: then it lets the one in front go first.

use alloc::vec::Vec;
use core::cmp::Reverse;

use landmark_common::Vec2;
use serde::{Deserialize, Serialize};
use waymark::{NavMesh, PolyRef};

use super::speed_profile::{braking_distance, braking_speed};
use super::{Neighbor, Neighbors, Step};
use crate::event::Signals;
use crate::flat::flat;
use crate::slot_set::SlotSet;
use crate::{AgentState, CrowdAgent, Vec3};

/// The first in a queue stands this many radii from the start, which leaves room for those who land there.
const WAITING_DISTANCE: f32 = 3.0;

/// How many polygons of its route an agent looks ahead for a link.
const IN_VIEW: usize = 32;

/// How an agent stands to the next link on its route, if that has a capacity.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct LinkTurn {
    connection: PolyRef,
    /// Where the agent enters it: of a wide one, the nearest lane of the piece on its route.
    pub start: Vec3,
    stage: Stage,
}

/// In the order in which places are given out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Stage {
    Admitted,
    Waiting { priority: Reverse<u8>, since_step: u64 },
    Approaching,
}

impl LinkTurn {
    pub(super) fn is_waiting(&self) -> bool {
        matches!(self.stage, Stage::Waiting { .. })
    }
}

impl CrowdAgent {
    /// Holds its turn against its route, which may have changed.
    pub(super) fn renew_link_turn(&mut self, mesh: &NavMesh) {
        let path = self.corridor.path();
        let next = path.windows(3).take(IN_VIEW).find(|three| three[1].is_off_mesh());
        let turn = next.and_then(|three| {
            let link = mesh.poly(three[1]).ok()?.off_mesh_connection()?;
            link.capacity?;
            let start = mesh.off_mesh_crossing(three[0], three[1], self.position).ok()?.start;
            let connection = three[1].whole();
            let earlier = self.link_turn.filter(|turn| turn.connection == connection);
            let stage = earlier.map_or(Stage::Approaching, |turn| turn.stage);
            Some(LinkTurn { connection, start, stage })
        });
        self.link_turn = turn;
    }

    pub(super) fn is_admitted_to_link(&self) -> bool {
        self.link_turn.is_none_or(|turn| turn.stage == Stage::Admitted)
    }

    pub(super) fn ask_for_link_within(&mut self, distance: f32, step: &Step<'_>) {
        if let Some(turn) = &mut self.link_turn
            && turn.stage == Stage::Approaching
            && turn.start.distance(self.position) <= distance
        {
            let priority = Reverse(self.params.priority);
            turn.stage = Stage::Waiting { priority, since_step: step.number };
            self.signals |= Signals::ASKS_FOR_LINK;
        }
    }

    /// Slows `desired`, so that it comes to stand in the queue.
    pub(super) fn queue_for_link(
        &mut self,
        desired: Vec2,
        step: &Step<'_>,
        neighbors: &Neighbors<'_>,
    ) -> Vec2 {
        let Some(turn) = self.link_turn.filter(|turn| turn.stage != Stage::Admitted) else {
            return desired;
        };
        let (radius, acceleration) = (self.params.radius, self.params.max_acceleration);
        let to_start = flat(turn.start - self.position).length();
        let is_ahead = |near: &Neighbor<'_>| {
            near.body.waits_for_link_at(turn.start, radius)
                && near.body.position.distance(flat(turn.start)) < to_start
                && desired.dot(near.body.position - flat(self.position)) > 0.0
        };
        let to_front = turn.start.distance(self.position) - WAITING_DISTANCE * radius;
        let to_back = neighbors.iter().find(is_ahead).map(|near| near.gap - 0.5 * radius);
        let room = to_back.map_or(to_front, |to_back| to_back.min(to_front));
        // It asks before it has to brake, so a link that is free does not slow it.
        let speed = self.top_speed();
        if room <= braking_distance(speed, acceleration) + 3.0 * speed * step.dt + 0.25 * radius {
            self.ask_for_link_within(f32::INFINITY, step);
        }
        match room < 0.25 * radius {
            true => Vec2::ZERO,
            false => desired.clamp_length_max(braking_speed(room, acceleration, step.dt)),
        }
    }
}

/// Gives out the places on links. All that it holds follows from the agents.
#[derive(Debug, Clone, Default)]
pub(crate) struct LinkQueues {
    /// Everybody who has asked for a place or has one, and perhaps some more.
    pub askers: SlotSet,
    claims: Vec<Claim>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    /// The bits of the link's ends, which are the same on the meshes for all sizes of agent.
    link: [[u32; 3]; 2],
    stage: Stage,
    slot: usize,
    capacity: u32,
}

impl LinkQueues {
    pub(crate) fn admit(&mut self, step: &Step<'_>, agents: &mut [CrowdAgent]) {
        self.claims.clear();
        self.askers.retain(|slot| {
            let claim = Claim::of(&mut agents[slot], step);
            self.claims.extend(claim);
            claim.is_some()
        });
        self.claims.sort_unstable();
        for queue in self.claims.chunk_by(|a, b| a.link == b.link) {
            let (admitted, waiting) = queue.split_at(queue.len().min(queue[0].capacity as usize));
            for claim in admitted {
                let agent = &mut agents[claim.slot];
                if let Some(turn) = agent.link_turn.as_mut().filter(|turn| turn.is_waiting()) {
                    turn.stage = Stage::Admitted;
                }
            }
            for claim in admitted.iter().filter(|claim| claim.stage == Stage::Admitted) {
                give_way_if_held_up(claim.slot, waiting, agents);
            }
        }
    }
}

/// Passes an agent's place to the waiter nearest the link, if it cannot get there. It is then the next of
/// its priority.
fn give_way_if_held_up(slot: usize, waiting: &[Claim], agents: &mut [CrowdAgent]) {
    let holder = &agents[slot];
    if holder.state == AgentState::OffMesh || !holder.progress.is_held_up() {
        return;
    }
    let way_of = |agent: &CrowdAgent| Some(agent.link_turn?.start.distance(agent.position));
    // One who is stuck at the front lets anybody try.
    let own_way = way_of(holder).filter(|_| !holder.progress.is_stuck).unwrap_or(f32::INFINITY);
    let nearest = waiting
        .iter()
        .filter(|claim| agents[claim.slot].link_turn.is_some_and(|turn| turn.is_waiting()))
        .filter_map(|claim| Some((way_of(&agents[claim.slot])?, claim.slot)))
        .min_by(|a, b| a.0.total_cmp(&b.0));
    let Some((_, other)) = nearest.filter(|&(way, _)| way < own_way) else { return };
    let next_in_turn = Stage::Waiting { priority: Reverse(holder.params.priority), since_step: 0 };
    for (slot, stage) in [(slot, next_in_turn), (other, Stage::Admitted)] {
        let agent = &mut agents[slot];
        agent.link_turn = agent.link_turn.map(|turn| LinkTurn { stage, ..turn });
        agent.progress = Default::default();
    }
}

impl Claim {
    /// One who cannot go on gives up its claim, and asks again later.
    fn of(agent: &mut CrowdAgent, step: &Step<'_>) -> Option<Self> {
        let can_go_on = agent.state == AgentState::OffMesh
            || (agent.follows_orders() && agent.top_speed() > 0.0);
        let turn = agent.link_turn.as_mut()?;
        if !can_go_on {
            turn.stage = Stage::Approaching;
        }
        let poly = step.meshes[agent.params.mesh.0].poly(turn.connection).ok()?;
        let connection = poly.off_mesh_connection().filter(|_| turn.stage != Stage::Approaching)?;
        Some(Self {
            link: [connection.start, connection.end].map(|end| end.to_array().map(f32::to_bits)),
            stage: turn.stage,
            slot: agent.id.index(),
            capacity: connection.capacity?,
        })
    }
}
