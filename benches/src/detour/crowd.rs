//! `dtCrowd` with RecastDemo's agents: all steering on, and its best sampling.
//!
//! Every `unsafe` block passes pointers to three floats, or an index that `addAgent` returned.

use recastnavigation_sys::*;
use waymark::{PolyRef, Vec3};

use super::CppMesh;
use super::query::at;
use crate::recast::Owned;

pub struct CppCrowd<'a> {
    mesh: &'a CppMesh,
    raw: Owned<dtCrowd>,
}

impl<'a> CppCrowd<'a> {
    pub fn new(mesh: &'a CppMesh, max_agents: usize) -> Self {
        unsafe {
            let mut raw = Owned::new(dtAllocCrowd(), dtFreeCrowd);
            assert!(raw.init(max_agents as i32, 0.6, mesh.raw.as_ptr()));
            let mut sampling = *raw.getObstacleAvoidanceParams(0);
            (sampling.adaptiveDivs, sampling.adaptiveRings, sampling.adaptiveDepth) = (7, 3, 3);
            sampling.velBias = 0.5;
            raw.setObstacleAvoidanceParams(0, &sampling);
            Self { mesh, raw }
        }
    }

    /// Adds an agent, whose index is the number of those before it, and gives it a target.
    pub fn send(&mut self, from: Vec3, (poly, to): (PolyRef, Vec3), separation: bool) {
        let params = dtCrowdAgentParams {
            radius: 0.6,
            height: 2.0,
            maxAcceleration: 8.0,
            maxSpeed: 3.5,
            collisionQueryRange: 7.2,
            pathOptimizationRange: 18.0,
            separationWeight: 2.0,
            updateFlags: if separation { 0b11111 } else { 0b11011 },
            obstacleAvoidanceType: 0,
            queryFilterType: 0,
            userData: std::ptr::null_mut(),
        };
        unsafe {
            let index = self.raw.addAgent(at(&from), &params);
            assert!(self.raw.requestMoveTarget(index, self.mesh.theirs(poly), at(&to)));
        }
    }

    pub fn update(&mut self, dt: f32) {
        unsafe { self.raw.update(dt, std::ptr::null_mut()) }
    }

    pub fn position(&mut self, index: usize) -> Vec3 {
        self.agent(index).npos.into()
    }

    pub fn is_on_link(&mut self, index: usize) -> bool {
        self.agent(index).state == CrowdAgentState_DT_CROWDAGENT_STATE_OFFMESH as u8
    }

    /// Whether its corridor leads to its target.
    pub fn has_route(&mut self, index: usize) -> bool {
        let agent = self.agent(index);
        unsafe {
            *agent.corridor.m_path.add(agent.corridor.m_npath as usize - 1) == agent.targetRef
        }
    }

    fn agent(&mut self, index: usize) -> &dtCrowdAgent {
        unsafe { self.raw.getAgent(index as i32).as_ref().expect("the index is in the crowd") }
    }
}
