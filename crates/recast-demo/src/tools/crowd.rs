//! The crowd tool: place agents in groups, and send them all to one target.

use anyhow::{Result, ensure};
use landmark::AgentProfile;
use landmark_common::Vec3;
use waymark::{NavMesh, QueryFilter};
use waymark_crowd::{
    AgentId, AgentParams, AvoidanceMethod, Crowd, CrowdAgent, FilterId, Formation, FormationShape,
    MoveState,
};

use super::Click;
use crate::model::World;

const MAX_AGENTS: usize = 5000;
const STEP: f32 = 1.0 / 60.0;
/// After a longer frame the crowd falls behind, or slow frames would make more slow frames.
const MAX_CATCH_UP: f32 = 0.25;

/// The agents and their options.
#[derive(Debug)]
pub struct CrowdTool {
    /// `None` until the first agent is placed.
    pub crowd: Option<Crowd>,
    /// How many agents a click places.
    pub group_size: usize,
    /// Those of every agent.
    pub params: AgentParams,
    /// How they dodge.
    pub avoidance: AvoidanceMethod,
    /// How they march; `None` is each for itself.
    pub formation: Option<FormationShape>,
    /// Whether time stands still.
    pub is_paused: bool,
    /// Where they were sent last.
    pub target: Option<Vec3>,
    /// The formation and the number of agents that the last order was for.
    ordered: (Option<FormationShape>, usize),
    /// The radius and the height that the mesh was last baked for.
    fitted: Option<[f32; 2]>,
    owed_time: f32,
}

impl Default for CrowdTool {
    fn default() -> Self {
        Self {
            crowd: None,
            group_size: 12,
            params: AgentParams::default(),
            avoidance: AvoidanceMethod::Sampling,
            formation: None,
            is_paused: false,
            target: None,
            ordered: (None, 0),
            fitted: None,
            owed_time: 0.0,
        }
    }
}

impl CrowdTool {
    /// All agents.
    pub fn agents(&self) -> impl Iterator<Item = &CrowdAgent> {
        self.crowd.iter().flat_map(Crowd::agents)
    }

    /// How many have arrived.
    pub fn arrived(&self) -> usize {
        self.agents().filter(|agent| agent.move_state() == MoveState::Arrived).count()
    }

    /// Whether the next frame can differ from this one.
    pub fn is_live(&self) -> bool {
        self.crowd.is_some() && !self.is_paused
    }

    /// Removes the agents and their target.
    pub fn clear(&mut self) {
        (self.crowd, self.target, self.ordered) = (None, None, (None, 0));
    }

    /// Gives agents the size that a mesh is baked for, when that has changed.
    pub(crate) fn fit(&mut self, agent: AgentProfile) {
        let size = [agent.radius.max(agent.cell_size / 2.0), agent.height];
        if self.fitted.replace(size) != Some(size) {
            [self.params.radius, self.params.height] = size;
        }
    }

    pub(super) fn click(&mut self, click: Click, world: &World) -> Result<()> {
        match click {
            Click::Primary(point) => self.place(point, &world.mesh),
            Click::Secondary(point) => {
                ensure!(
                    World::poly_at(&world.mesh, point).is_some(),
                    "There is no mesh there to walk to"
                );
                self.target = Some(point);
                self.order()
            }
        }
    }

    /// On a sunflower's spiral, which spaces any number evenly. Places off the mesh are passed over.
    fn place(&mut self, centre: Vec3, mesh: &NavMesh) -> Result<()> {
        const GOLDEN_ANGLE: f32 = 2.399_963;
        self.params.validate()?;
        let (params, spacing) = (self.params, 1.4 * self.params.radius);
        let crowd = self.crowd.get_or_insert_with(|| Crowd::new(mesh, MAX_AGENTS, params.radius));
        ensure!(crowd.agent_count() < MAX_AGENTS, "The demo stops at {MAX_AGENTS} agents");
        let places = (0..4 * self.group_size).map(|index| {
            let (sin, cos) = (index as f32 * GOLDEN_ANGLE).sin_cos();
            centre + Vec3::new(sin, 0.0, cos) * spacing * (index as f32).sqrt()
        });
        let placed = places.filter(|&place| crowd.add_agent(place, params).is_ok());
        ensure!(placed.take(self.group_size).count() > 0, "There is no mesh there to stand on");
        Ok(())
    }

    pub(super) fn refresh(&mut self, mesh: &NavMesh, filter: &QueryFilter) -> Result<()> {
        let ids = self.ids();
        let Some(crowd) = &mut self.crowd else { return Ok(()) };
        crowd.set_nav_mesh(mesh);
        if crowd.filter(FilterId::DEFAULT)? != filter {
            crowd.set_filter(FilterId::DEFAULT, filter.clone())?;
        }
        crowd.set_config(crowd.config().with_avoidance(self.avoidance))?;
        ids.iter().try_for_each(|&id| crowd.set_agent_params(id, self.params))?;
        if self.ordered == (self.formation.clone(), ids.len()) { Ok(()) } else { self.order() }
    }

    fn order(&mut self) -> Result<()> {
        let ids = self.ids();
        let (Some(crowd), Some(target)) = (&mut self.crowd, self.target) else { return Ok(()) };
        self.ordered = (self.formation.clone(), ids.len());
        ids.iter().try_for_each(|&id| crowd.leave_formation(id))?;
        let Some(shape) = self.formation.clone() else {
            return Ok(ids.iter().try_for_each(|&id| crowd.move_to(id, target))?);
        };
        let formation = Formation::new().with_shape(shape).with_spacing(3.0 * self.params.radius);
        ids.iter().try_for_each(|&id| crowd.assign_formation(id, &formation))?;
        Ok(crowd.move_formation_to(&formation, target)?)
    }

    pub(crate) fn update(&mut self, seconds: f32) -> Result<()> {
        let (Some(crowd), false) = (&mut self.crowd, self.is_paused) else { return Ok(()) };
        self.owed_time += seconds.min(MAX_CATCH_UP);
        while self.owed_time >= STEP {
            self.owed_time -= STEP;
            crowd.update(STEP)?;
        }
        Ok(())
    }

    fn ids(&self) -> Vec<AgentId> {
        self.agents().map(CrowdAgent::id).collect()
    }
}
