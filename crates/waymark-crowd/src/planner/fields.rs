//! Flow fields for the goals that many agents wait for. One flood, spread over steps, then serves
//! them all; until it is complete they are planned singly.
//!
//! A field depends only on the mesh, its goal, its keys and the number of polygons flooded, so those are the
//! state. A change of its mesh ends it, and only enough new requests for one goal begin another.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use waymark::{FlowField, Keys, NavMesh, PolyRef, QueryFilter};

use super::Graph;
use super::queue::Queue;
use crate::agent::{AgentFilter, OwnedFilter};
use crate::step::Step;
use crate::{CrowdAgent, Result};

/// The fields that are kept.
const KEPT: usize = 4;

/// The units of work that flooding a polygon takes.
const WORK_PER_POLYGON: usize = 6;

/// A field pays for itself if a goal has a request for this many polygons of the mesh.
const POLYGONS_PER_REQUEST: usize = 12;

const FEWEST_REQUESTS: usize = 16;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Destination {
    graph: Graph,
    poly: PolyRef,
    keys: Keys,
}

impl Destination {
    pub(super) fn of(agent: &CrowdAgent, poly: PolyRef) -> Self {
        Self { graph: Graph::of(&agent.params), poly, keys: agent.keys.clone() }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Field {
    destination: Destination,
    /// The polygons that have been flooded; `None` once all are.
    progress: Option<usize>,
    #[serde(skip)]
    flow: Option<FlowField<OwnedFilter>>,
}

impl Field {
    /// Begins the flood, and takes it as far as `progress` says.
    fn build(&mut self, meshes: &[NavMesh], filters: &[QueryFilter]) -> Result<()> {
        let Destination { graph, poly, ref keys } = self.destination;
        let (mesh, shared) = graph.look_up(meshes, filters)?;
        let filter = &AgentFilter { mesh, shared, keys }.owned();
        let mut flow = FlowField::begin(mesh, &[(poly, mesh.poly(poly)?.center())], filter)?;
        flow.advance(self.progress.unwrap_or(usize::MAX))?;
        self.flow = Some(flow);
        Ok(())
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Fields {
    /// Oldest first. Only the last can be incomplete.
    known: Vec<Field>,
    /// The requests that have come since a count last found no goal to be worth a field.
    uncounted: usize,
    /// The work that has to pass unspent before the next flood. A mesh that keeps changing would
    /// have floods begun and never finished, so it must first rest for as long as one takes.
    rest: usize,
}

impl Fields {
    pub(super) fn note_request(&mut self) {
        self.uncounted = self.uncounted.saturating_add(1);
    }

    /// Ends the fields on the graphs that `is_outdated` picks.
    pub(super) fn forget(&mut self, is_outdated: impl Fn(Graph) -> bool) {
        self.known.retain(|field| !is_outdated(field.destination.graph));
    }

    pub(super) fn wait_for_rest(&mut self, changed: &NavMesh) {
        self.rest = self.rest.max(changed.poly_count().saturating_mul(WORK_PER_POLYGON));
    }

    pub(super) fn get(&self, destination: &Destination) -> Option<&FlowField<OwnedFilter>> {
        let field = self.known.iter().find(|field| field.destination == *destination)?;
        field.flow.as_ref().filter(|_| field.progress.is_none())
    }

    pub(super) fn is_flooding(&self) -> bool {
        self.known.last().is_some_and(|field| field.progress.is_some())
    }

    /// Floods within `budget`, if enough of the queue shares a goal. Returns the work done.
    pub(super) fn advance(
        &mut self,
        step: &Step<'_>,
        queue: &Queue,
        agents: &[CrowdAgent],
        budget: usize,
    ) -> Result<usize> {
        self.rest = self.rest.saturating_sub(budget);
        if self.rest == 0
            && !self.is_flooding()
            && let Some(destination) = self.most_wanted(step.meshes, queue, agents)
        {
            let mut field = Field { destination, progress: Some(0), flow: None };
            field.build(step.meshes, step.filters)?;
            self.known.drain(..(self.known.len() + 1).saturating_sub(KEPT));
            self.known.push(field);
        }
        let Some(Field { progress, flow: Some(flow), .. }) = self.known.last_mut() else {
            return Ok(0);
        };
        let Some(before) = *progress else { return Ok(0) };
        let flooded = flow.advance(budget.div_ceil(WORK_PER_POLYGON))?;
        *progress = (!flow.is_complete()).then_some(before.saturating_add(flooded));
        Ok(flooded.saturating_mul(WORK_PER_POLYGON).min(budget))
    }

    /// The goal without a field that most wait for, if they are enough.
    fn most_wanted(
        &mut self,
        meshes: &[NavMesh],
        queue: &Queue,
        agents: &[CrowdAgent],
    ) -> Option<Destination> {
        let enough = |mesh: &NavMesh| FEWEST_REQUESTS.max(mesh.poly_count() / POLYGONS_PER_REQUEST);
        // A count goes through the whole queue, so a good part of that has to be new.
        if queue.len() < meshes.iter().map(enough).min()? || self.uncounted < queue.len() / 4 {
            return None;
        }
        let destination_of = |agent: &CrowdAgent| Destination::of(agent, agent.goal.poly);
        let mut wanted: Vec<_> = queue.slots().map(|slot| destination_of(&agents[slot])).collect();
        wanted.sort_unstable();
        let is_worth_it = |same: &&[Destination]| {
            let mesh = &meshes[same[0].graph.mesh.0];
            same.len() >= enough(mesh)
                && mesh.is_valid_poly_ref(same[0].poly)
                && self.get(&same[0]).is_none()
        };
        let most = wanted.chunk_by(|a, b| a == b).filter(is_worth_it).max_by_key(|same| same.len());
        if most.is_none() {
            self.uncounted = 0;
        }
        most.map(|same| same[0].clone())
    }

    pub(super) fn restore(&mut self, meshes: &[NavMesh], filters: &[QueryFilter]) -> Result<()> {
        crate::check::within("flow fields", self.known.len(), 0..=KEPT)?;
        self.known.iter_mut().try_for_each(|field| field.build(meshes, filters))
    }
}
