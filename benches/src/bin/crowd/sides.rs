//! The crowds that are compared, behind one set of calls.

use recast_rs_benches::detour::CppCrowd;
use waymark::{NavMesh, PolyRef};
use waymark_crowd::{AgentId, AgentParams, AvoidanceMethod, Crowd, CrowdConfig, MoveState, Vec3};

use crate::scenes::Scene;

pub const STEPS_PER_SECOND: usize = 60;
pub const DT: f32 = 1.0 / STEPS_PER_SECOND as f32;

pub enum Side<'a> {
    Cpp(CppCrowd<'a>),
    Ours(Box<Crowd>, Vec<AgentId>),
}

impl<'a> Side<'a> {
    pub fn cpp(scene: &'a Scene, separation: bool) -> Self {
        let mut crowd = CppCrowd::new(&scene.twins.cpp, scene.trips.len());
        scene.trips.iter().for_each(|&[from, to]| crowd.send(from.1, to, separation));
        Self::Cpp(crowd)
    }

    pub fn ours(scene: &Scene, method: AvoidanceMethod) -> Self {
        let (crowd, ids) = our_crowd(&scene.twins.ours, &scene.trips, method);
        Self::Ours(Box::new(crowd), ids)
    }

    pub fn step(&mut self) {
        self.step_by(DT);
    }

    pub fn step_by(&mut self, dt: f32) {
        match self {
            Self::Cpp(crowd) => crowd.update(dt),
            Self::Ours(crowd, _) => crowd.update(dt).expect("the step is valid"),
        }
    }

    pub fn position(&mut self, index: usize) -> Vec3 {
        match self {
            Self::Cpp(crowd) => crowd.position(index),
            Self::Ours(crowd, ids) => crowd.get_agent(ids[index]).expect("it stays").get_pos(),
        }
    }

    pub fn is_on_link(&mut self, index: usize) -> bool {
        match self {
            Self::Cpp(crowd) => crowd.is_on_link(index),
            Self::Ours(crowd, ids) => {
                crowd.get_agent(ids[index]).is_some_and(|agent| agent.link().is_some())
            }
        }
    }

    pub fn has_route(&mut self, index: usize) -> bool {
        match self {
            Self::Cpp(crowd) => crowd.has_route(index),
            Self::Ours(crowd, ids) => crowd.get_agent(ids[index]).is_some_and(|agent| {
                agent.move_state() != MoveState::WaitingForPath && !agent.is_partial()
            }),
        }
    }
}

pub fn our_crowd(
    mesh: &NavMesh,
    trips: &[[(PolyRef, Vec3); 2]],
    method: AvoidanceMethod,
) -> (Crowd, Vec<AgentId>) {
    let mut crowd = Crowd::new(mesh, trips.len(), 0.6);
    crowd.set_config(CrowdConfig::default().with_avoidance(method)).expect("it is valid");
    let send = |&[from, to]: &[(_, Vec3); 2]| {
        let id = crowd.add_agent(from.1, AgentParams::default())?;
        crowd.request_move_target(id, to.0, to.1).map(|()| id)
    };
    let ids = trips.iter().map(send).collect::<Result<_, _>>().expect("all are on the mesh");
    (crowd, ids)
}
