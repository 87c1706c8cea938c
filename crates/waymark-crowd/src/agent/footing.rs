//! The area that an agent stands in, and what that does to its speed.

use serde::{Deserialize, Serialize};
use waymark::{MAX_AREAS, NavMesh, PolyRef};

use crate::CrowdAgent;
use crate::event::Signals;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Footing {
    /// The factor on the agent's speed.
    speed: f32,
    /// `None` until it first stands on the mesh.
    pub area: Option<u8>,
    /// The area that the game last heard of.
    pub told: Option<u8>,
    /// One that is so narrow that the last step went right over it.
    pub stepped_over: Option<u8>,
    /// Whether its ground may have changed without a move into another polygon.
    pub is_stale: bool,
}

impl Default for Footing {
    fn default() -> Self {
        Self { speed: 1.0, area: None, told: None, stepped_over: None, is_stale: true }
    }
}

pub(crate) fn speed_in(mesh: &NavMesh, area: u8) -> f32 {
    mesh.area_speeds()[usize::from(area) % MAX_AREAS]
}

impl CrowdAgent {
    /// Its `max_speed` on the ground that it stands on.
    #[inline]
    pub(crate) fn top_speed(&self) -> f32 {
        self.params.max_speed * self.footing.speed
    }

    #[inline(never)]
    pub(crate) fn renew_footing(&mut self, mesh: &NavMesh) {
        if let Ok(poly) = mesh.poly(self.corridor.first_poly()) {
            self.stand_in(poly.area(), mesh);
        }
    }

    #[inline]
    pub(crate) fn stand_in(&mut self, area: u8, mesh: &NavMesh) {
        if self.footing.is_stale || self.footing.area != Some(area) {
            self.change_footing(area, speed_in(mesh, area));
        }
    }

    pub(super) fn note_areas_stepped_over(&mut self, polys: &[PolyRef], mesh: &NavMesh) {
        let mut areas = polys.iter().filter_map(|&poly| Some(mesh.poly(poly).ok()?.area()));
        let known = [self.footing.told, self.footing.area];
        if let Some(area) = areas.find(|&area| !known.contains(&Some(area))) {
            self.footing.stepped_over = Some(area);
            self.signals |= Signals::CHANGED_AREA;
        }
    }

    fn change_footing(&mut self, area: u8, speed: f32) {
        // The area in which it is added is no news.
        let (told, earlier_speed) = (self.footing.told.or(Some(area)), self.footing.speed);
        self.footing = Footing { speed, area: Some(area), told, is_stale: false, ..self.footing };
        self.signals
            .set(Signals::CHANGED_AREA, told != Some(area) || self.footing.stepped_over.is_some());
        if speed != earlier_speed {
            // Mud slows it at once. On a road it has to gather speed.
            self.velocity = self.velocity.clamp_length_max(self.top_speed());
            self.corners.expire();
        }
    }
}
