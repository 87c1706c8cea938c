//! Makes those who gather at one goal form a round throng.

use landmark_common::Vec2;

use super::Neighbors;
use super::arrival::GIVING_UP;
use crate::CrowdAgent;
use crate::flat::flat;

/// How far round a throng a newcomer walks at most, in radians.
const FURTHEST_ROUND: f32 = 2.8;

impl CrowdAgent {
    /// Turns `desired` along the rim of those who have gathered round its goal. Each newcomer goes another
    /// part of the way round, or they would form a tail towards where they came from.
    #[inline]
    pub(super) fn skirt_throng(
        &mut self,
        desired: Vec2,
        neighbors: &Neighbors<'_>,
        dt: f32,
    ) -> Vec2 {
        let is_at_rim =
            neighbors.within(self.params.radius).any(|near| self.is_in_line_behind(near.body));
        if !is_at_rim || self.has_skirted() {
            return desired;
        }
        let (inward, distance) =
            flat(self.corridor.target() - self.position).normalize_and_length();
        let along_rim =
            if inward.perp_dot(self.velocity) < 0.0 { -inward.perp() } else { inward.perp() };
        // Where there is no way round, it soon gives up.
        let radians_a_second = if self.progress.stalled > GIVING_UP {
            FURTHEST_ROUND
        } else {
            desired.length() / distance.max(self.params.radius)
        };
        self.goal.skirted += radians_a_second * dt;
        (along_rim + 0.2 * inward).normalize_or_zero() * desired.length()
    }

    pub(super) fn has_skirted(&self) -> bool {
        let share = self.id.index.wrapping_mul(0x9E37_79B9) as f32 / u32::MAX as f32;
        self.goal.has_arrived || self.goal.skirted >= share * FURTHEST_ROUND
    }
}
