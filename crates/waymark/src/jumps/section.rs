//! A lane and the triangles around it in, the move that an agent makes over it out.
//!
//! The triangles are cut by the lane's upright plane. In that section the floor is followed from each end
//! of the lane to its real edge, and the agent's limits are held against those two edges.
//!
//! ```text
//!    start     lip
//!      o========+ - - - - - - - - -
//!               |                   fall
//!               |<- gap ->+=====o -
//!                     far edge  end
//! ```

use alloc::vec::Vec;

use super::frame::{Face, Lane};
use super::limits::Limits;
use crate::{ArcShape, LinkKind, Vec3, plan};

/// Lanes side by side become one link if they agree in this.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Move {
    pub kind: LinkKind,
    pub bidirectional: bool,
    pub arc: ArcShape,
}

#[derive(Clone, Copy)]
pub(super) struct Crossing {
    pub movement: Move,
    /// How far along the lane the real ground ends, and how far along it begins again.
    pub lip: f32,
    pub far_edge: f32,
}

/// Which moves are looked for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Wanted {
    /// Jumps to ground at the same height.
    Level,
    /// Moves to lower ground, on which the body goes this far before it falls.
    Down { brink: f32 },
}

impl Wanted {
    /// Whether the move can be among lanes whose ends differ in height by anything between these two.
    pub(super) fn may_suit(self, [a, b]: [f32; 2], limits: &Limits) -> bool {
        let (least, most) = (a.min(b), a.max(b));
        match self {
            Self::Level => least.max(-most) <= limits.steepest_level_lane(),
            // The walk to the real edges can make a ledge seem lower than it is.
            Self::Down { .. } => {
                limits.deepest_fall() > limits.step
                    && most > limits.step / 2.0
                    && least <= limits.deepest_lane()
            }
        }
    }
}

/// Where a triangle meets the plane. `near` is nearer to the lane's start.
#[derive(Clone, Copy)]
struct Trace {
    near: Vec3,
    far: Vec3,
    is_walkable: bool,
}

impl Trace {
    fn of(face: &Face, x: f32, limits: &Limits) -> Option<Self> {
        let (mut near, mut far) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        let [a, b, c] = face.corners;
        for (a, b) in [(a, b), (b, c), (c, a)] {
            // The two triangles of an edge must get the same point on it.
            let (a, b) = if a.x <= b.x { (a, b) } else { (b, a) };
            if a.x <= x && x <= b.x && a.x < b.x {
                let point = plan::lerp(a, b, (x - a.x) / (b.x - a.x));
                near = if point.z < near.z { point } else { near };
                far = if point.z > far.z { point } else { far };
            }
        }
        let normal = (b - a).cross(c - a);
        let is_walkable = normal.y.abs() >= limits.flattest_normal * normal.length();
        (near.z < far.z).then_some(Self { near, far, is_walkable })
    }

    fn mirrored(self) -> Self {
        let mirrored = |point: Vec3| point.with_z(-point.z);
        Self { near: mirrored(self.far), far: mirrored(self.near), ..self }
    }

    fn at(&self, z: f32) -> Vec3 {
        let z = z.clamp(self.near.z, self.far.z);
        plan::lerp(self.near, self.far, (z - self.near.z) / (self.far.z - self.near.z)).with_z(z)
    }
}

/// `None` if the agent cannot cross here, or has no need to. What is in its way is not looked at.
pub(super) fn judge(
    lane: Lane,
    faces: &[Face],
    wanted: Wanted,
    limits: &Limits,
) -> Option<Crossing> {
    if !wanted.may_suit([lane.start.y - lane.end.y; 2], limits) {
        return None;
    }
    let mut traces = Vec::with_capacity(faces.len());
    let crossed =
        faces.iter().filter(|face| (face.bounds.min.x..=face.bounds.max.x).contains(&lane.x()));
    traces.extend(crossed.filter_map(|face| Trace::of(face, lane.x(), limits)));
    let [take_off, lip] =
        follow_floor(traces.iter().copied(), lane.start, limits.furthest_lip(), limits)?;
    // What the lower floor does under the ledge is of no concern.
    let (mirrored, reach) =
        (traces.iter().map(|one| one.mirrored()), limits.furthest_lip().min(lane.length() - lip.z));
    let [landing, far_edge] =
        follow_floor(mirrored, lane.end.with_z(-lane.end.z), reach.max(0.0), limits)?;
    let (gap, fall) = (-far_edge.z - lip.z, lip.y - far_edge.y);
    let (agent, rounding) = (&limits.agent, limits.radius / 512.0);
    // Floor that goes on for as far as it was followed has no edge, though it has no mesh.
    let goes_on = lip.z >= limits.furthest_lip()
        || -far_edge.z <= lane.length() - limits.furthest_lip() + rounding;
    let can_jump = !goes_on && gap > limits.radius / 32.0 && gap <= agent.jump_distance + rounding;
    let jump = |bidirectional, lead| {
        can_jump.then(|| Move { kind: LinkKind::Jump, bidirectional, arc: limits.jump_arc(lead) })
    };
    let movement = match wanted {
        Wanted::Level => jump(true, 0.0).filter(|_| fall.abs() <= limits.step)?,
        Wanted::Down { brink } => {
            let clears_the_lip =
                lip.z + limits.radius <= brink && brink <= lane.length() + rounding;
            // The agent falls from the lane's start to its end, where steps can make that further.
            let is_a_step = fall <= limits.step;
            let fall = lip.y.max(take_off.y) - far_edge.y.min(landing.y);
            if is_a_step || fall > limits.deepest_fall() + rounding || !clears_the_lip {
                return None;
            }
            let bidirectional = fall <= agent.climb_height + rounding;
            // A bake walks over a crack of up to a cell, too.
            if gap <= agent.cell_size
                || (gap <= limits.widest_cliff(fall) && is_one_face(&traces, lip, far_edge, limits))
            {
                let kind = if bidirectional { LinkKind::Climb } else { LinkKind::Drop };
                Move { kind, bidirectional, arc: ArcShape { height: 0.0, lead: brink } }
            } else {
                jump(bidirectional, brink)?
            }
        }
    };
    Some(Crossing { movement, lip: lip.z, far_edge: -far_edge.z })
}

/// Follows the floor under `from` towards greater z, over steps, until it ends or is out of reach.
/// Returns the point under `from` and the last.
fn follow_floor(
    traces: impl Iterator<Item = Trace> + Clone,
    from: Vec3,
    reach: f32,
    limits: &Limits,
) -> Option<[Vec3; 2]> {
    let (furthest, crack) = (from.z + reach, limits.radius / 32.0);
    // A voxel mesh floats up to two cells above its floor.
    let (mut end, mut step) = (None::<Vec3>, limits.step.max(2.0 * limits.agent.cell_height));
    let mut first = None;
    loop {
        let here = end.unwrap_or(from);
        let goes_on = |trace: &Trace| {
            trace.is_walkable
                && trace.near.z <= here.z + crack
                && trace.far.z > here.z - if end.is_none() { crack } else { 0.0 }
                && (trace.at(here.z).y - here.y).abs() <= step
        };
        // Of several floors, the agent stands on the highest.
        let rank = |trace: &Trace| [trace.at(here.z).y, trace.far.z, trace.far.y];
        let floors = traces.clone().filter(goes_on);
        let Some(floor) = floors
            .max_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(core::cmp::Ordering::Equal))
        else {
            return Some([first?, end?]);
        };
        let first = *first.get_or_insert(floor.at(from.z));
        if floor.far.z >= furthest {
            return Some([first, floor.at(furthest)]);
        }
        (end, step) = (Some(floor.far), limits.step);
    }
}

/// Whether solid ground leads all the way from the lip down to the far edge, which is mirrored.
fn is_one_face(traces: &[Trace], lip: Vec3, far_edge: Vec3, limits: &Limits) -> bool {
    let (crack, heights) = (limits.radius / 32.0, far_edge.y - limits.step..=lip.y + limits.step);
    let mut covered = lip.z;
    while covered + crack < -far_edge.z {
        let is_next = |trace: &&Trace| {
            trace.near.z <= covered + crack
                && [covered, -far_edge.z].iter().all(|&z| heights.contains(&trace.at(z).y))
        };
        match traces.iter().filter(is_next).map(|trace| trace.far.z).fold(covered, f32::max) {
            further if further > covered => covered = further,
            _ => return false,
        }
    }
    true
}
