//! A steep face at the edge of the ground in, whether an agent can cross it out.

use glam::{DVec2, DVec3};

use super::probe::Probe;
use crate::exact::face::{Face, Kind};
use crate::exact::faces::Class;

impl Probe<'_> {
    /// Whether a steep face has walkable ground above and below `point`, no more than a climb apart,
    /// as a bevel has and a hillside has not.
    pub(super) fn is_step(&self, face: &Face, point: DVec3) -> bool {
        let (climb, gradient, [bottom, top]) =
            (self.ground.rules.climb, face.plane().gradient, face.heights());
        if top - bottom > 3.0 * climb {
            return false;
        }
        let (uphill, steepness) = gradient.normalize_and_length();
        // The ground starts where the face ends, or after more such faces.
        let ground = |way: DVec2, to_its_end: f64| {
            let after = |rise: f64| point.truncate() + way * (rise.max(0.0) / steepness + 0.1);
            let (near, range) = (after(to_its_end.min(climb)), [point.z - climb, point.z + climb]);
            let (highest, height) = self.faces.highest_at(near, Class::FacingUp, range)?;
            let walkable = highest.is(Kind::Walkable).then_some(height);
            walkable
                .or_else(|| self.walkable_height(near, range))
                .or_else(|| self.walkable_height(after(climb), range))
        };
        let Some(above) = ground(uphill, top - point.z) else { return false };
        // Lower ground there is buried or lies beyond a ridge, and the whole face must be climbed.
        let above = if above < point.z - self.ground.rules.height_error { top } else { above };
        ground(-uphill, point.z - bottom).is_some_and(|below| (above - below).abs() <= climb)
    }

    /// A narrow steep face that rises from the ground, as a skirting board has, is no drop. It is in the
    /// way only from its top edge, and this is the way there from its `foot`.
    pub(super) fn across_skirting(&self, face: &Face, foot: DVec3) -> Option<DVec2> {
        let (rules, gradient, [bottom, top]) =
            (self.ground.rules, face.plane().gradient, face.heights());
        let [least, most] = self.base.in_grid(self.centre).gaps(&face.corners());
        // Any wider, and the mesh could reach over the cell that it starts in.
        let widest = (rules.radius - 1.25).min(1.0);
        let is_narrow = top - bottom <= widest * gradient.length();
        let rise = top - face.plane().height(foot.truncate()).max(bottom);
        if least < -rules.crack || most > rules.climb || !is_narrow {
            return None;
        }
        // A board is seldom quite flat, so this face's plane may reach its top only behind the wall.
        let way = gradient * (rise / gradient.length_squared());
        let is_on_board = |way: &DVec2| {
            let point = foot.truncate() + *way - gradient.normalize() * rules.crack;
            self.faces.highest_at(point, Class::Steep, [bottom, top]).is_some()
        };
        [1.0, 0.9, 0.7].into_iter().map(|share| way * share).find(is_on_board)
    }
}
