//! A strip of lanes and the triangles around it in, the lanes on which the body touches nothing out.
//!
//! The body is an upright cylinder. Its arc is covered by a few slabs, each with a range of heights and a
//! range of places along the lane. A triangle is clipped to a slab's heights, and then blocks, in plan
//! view, exactly the lanes that pass within the radius of it. So no rail or wire is too thin to be found.

use alloc::vec;
use alloc::vec::Vec;

use super::frame::{Face, Lane};
use super::limits::Limits;
use super::loose_grid::touch;
use super::section::Crossing;
use crate::bounds::Bounds;
use crate::link_arc::Descent;
use crate::{ArcShape, Vec3, plan};

/// The slabs for the way up of a flight, and for the way down.
const RISING_SLABS: usize = 3;
const FALLING_SLABS: usize = 6;
const SLABS: usize = 1 + RISING_SLABS + FALLING_SLABS;

/// The mesh keeps the radius from walls only to within rounding, so the body is this share of it.
const BODY_RADIUS: f32 = 0.98;

/// The x of the first lane and of the last.
pub(super) type Span = [f32; 2];

/// Where the centre of the body is along the lane, and which heights the body takes up meanwhile.
#[derive(Clone, Copy)]
struct Slab {
    along: [f32; 2],
    heights: [f32; 2],
}

/// The ground at one end of a strip. The agent stands on it, and steps over what is low on it.
struct Footing {
    /// Where along the lanes it lies.
    along: [f32; 2],
    knee: f32,
}

/// The parts of the strip between two lanes that are free. Both lanes make the same move.
pub(super) fn free_spans(
    lanes: [Lane; 2],
    crossings: [Crossing; 2],
    faces: &[Face],
    limits: &Limits,
) -> Vec<Span> {
    let (radius, mut free) = (BODY_RADIUS * limits.agent.radius, vec![lanes.map(|lane| lane.x())]);
    let (slabs, footings) =
        (slabs(lanes, crossings[0].movement.arc, limits), footings(lanes, crossings, limits));
    let [first, last] = free[0];
    let reach_of = |slab: &Slab| Bounds {
        min: Vec3::new(first - radius, slab.heights[0], slab.along[0] - radius),
        max: Vec3::new(last + radius, slab.heights[1], slab.along[1] + radius),
    };
    let reaches = slabs.each_ref().map(reach_of);
    let all = reaches.iter().copied().fold(Bounds::EMPTY, Bounds::union);
    for face in faces.iter().filter(|face| touch(&face.bounds, &all)) {
        if footings.iter().any(|footing| footing.holds(&face.bounds)) {
            continue;
        }
        for (slab, _) in slabs.iter().zip(&reaches).filter(|(_, reach)| touch(&face.bounds, reach))
        {
            let within =
                Outline::of(face).above(Axis::Y, slab.heights[0]).below(Axis::Y, slab.heights[1]);
            for part in off_the_ground(within, &footings) {
                let Some(blocked) = part.lanes_within(radius, slab.along) else { continue };
                free = free.iter().flat_map(|&span| without(span, blocked)).collect();
                if free.is_empty() {
                    return free;
                }
            }
        }
    }
    free
}

fn slabs(lanes: [Lane; 2], arc: ArcShape, limits: &Limits) -> [Slab; SLABS] {
    let feet = lanes.map(|lane| points_of_arc(lane, arc));
    // The mesh's heights are true to about this, and the body must not catch on its own floor or ceiling.
    let skin = limits.agent.cell_height / 4.0;
    core::array::from_fn(|slab| {
        let Bounds { min, max } =
            Bounds::of(feet.iter().flat_map(|arc| [arc[slab], arc[slab + 1]]));
        Slab { along: [min.z, max.z], heights: [min.y + skin, max.y + limits.agent.height - skin] }
    })
}

/// From the lane's start to its end. Between two of them the arc only rises or only falls.
fn points_of_arc(Lane { start, end }: Lane, arc: ArcShape) -> [Vec3; SLABS + 1] {
    let (high, low) = if start.y >= end.y { (start, end) } else { (end, start) };
    let descent = Descent::new(high, low, arc);
    let top = descent.time_of_top();
    let mut points = core::array::from_fn(|index| match index.checked_sub(1) {
        None => high,
        Some(step @ ..=RISING_SLABS) => descent.in_flight(top * step as f32 / RISING_SLABS as f32),
        Some(step) => {
            let share = (step - RISING_SLABS) as f32 / FALLING_SLABS as f32;
            descent.in_flight(top + (1.0 - top) * share)
        }
    });
    if start.y < end.y {
        points.reverse();
    }
    points
}

fn footings(lanes: [Lane; 2], [a, b]: [Crossing; 2], limits: &Limits) -> [Footing; 2] {
    let margin = limits.radius / 64.0;
    let knee = |ends: [Vec3; 2]| ends[0].y.min(ends[1].y) + limits.step;
    // On the way down a ledge the body meets the lower ground only at the end, wherever that begins.
    let is_level = a.movement.arc.lead == 0.0;
    let far_edge = if is_level { a.far_edge.min(b.far_edge) - margin } else { f32::MIN };
    [
        Footing {
            along: [f32::MIN, a.lip.max(b.lip) + margin],
            knee: knee(lanes.map(|lane| lane.start)),
        },
        Footing { along: [far_edge, f32::MAX], knee: knee(lanes.map(|lane| lane.end)) },
    ]
}

impl Footing {
    fn holds(&self, bounds: &Bounds) -> bool {
        bounds.max.y <= self.knee && self.along[0] <= bounds.min.z && bounds.max.z <= self.along[1]
    }
}

/// The parts of a face that belong to neither footing: on the near ground, in the gap, and on the far.
fn off_the_ground(face: Outline, [near, far]: &[Footing; 2]) -> impl Iterator<Item = Outline> {
    let (lip, far_edge) = (near.along[1], far.along[0].max(near.along[1]));
    let zones = [
        ([f32::MIN, lip], near.knee),
        ([lip, far_edge], f32::MIN),
        ([far_edge, f32::MAX], far.knee),
    ];
    let zones = zones.into_iter().filter(move |([from, to], _)| face.len > 0 && from < to);
    zones.map(move |([from, to], knee)| {
        face.above(Axis::Y, knee).above(Axis::Z, from).below(Axis::Z, to)
    })
}

fn without([first, last]: Span, [from, to]: Span) -> impl Iterator<Item = Span> {
    let is_clear = to < first || last < from;
    let parts = [
        is_clear.then_some([first, last]),
        (!is_clear && first < from).then_some([first, from]),
        (!is_clear && to < last).then_some([to, last]),
    ];
    parts.into_iter().flatten()
}

#[derive(Clone, Copy)]
enum Axis {
    Y = 1,
    Z = 2,
}

/// A triangle, clipped by up to five planes (Sutherland and Hodgman, 1974).
#[derive(Clone, Copy)]
struct Outline {
    corners: [Vec3; 8],
    len: usize,
}

impl Outline {
    fn of(face: &Face) -> Self {
        let mut corners = [Vec3::ZERO; 8];
        corners[..3].copy_from_slice(&face.corners);
        Self { corners, len: 3 }
    }

    fn above(self, axis: Axis, limit: f32) -> Self {
        self.clipped(|point| point[axis as usize] - limit)
    }

    fn below(self, axis: Axis, limit: f32) -> Self {
        self.clipped(|point| limit - point[axis as usize])
    }

    /// The part where `depth` is not negative.
    fn clipped(self, depth: impl Fn(Vec3) -> f32) -> Self {
        let corners = &self.corners[..self.len];
        if corners.iter().all(|&corner| depth(corner) >= 0.0) {
            return self;
        }
        let mut part = Self { len: 0, ..self };
        for (from, to) in plan::edges(corners) {
            let (here, there) = (depth(from), depth(to));
            if here >= 0.0 {
                part.push(from);
            }
            if (here >= 0.0) != (there >= 0.0) {
                part.push(plan::lerp(from, to, here / (here - there)));
            }
        }
        part
    }

    /// Only rounding can give more corners than there is room for, and those add no area.
    fn push(&mut self, corner: Vec3) {
        if let Some(place) = self.corners.get_mut(self.len) {
            (*place, self.len) = (corner, self.len + 1);
        }
    }

    /// The lanes that come within `radius` of it in plan view, between two places along them.
    ///
    /// Those are the x that its outline, grown by the radius, has there. The grown outline is made of
    /// circles around the corners and of the edges moved to each side.
    fn lanes_within(&self, radius: f32, [from, to]: [f32; 2]) -> Option<Span> {
        let mut span = [f32::INFINITY, f32::NEG_INFINITY];
        let mut take = |x: f32| span = [span[0].min(x), span[1].max(x)];
        for (a, b) in plan::edges(&self.corners[..self.len]) {
            let beyond = a.z - a.z.clamp(from, to);
            if beyond.abs() <= radius {
                let half_chord = landmark_common::math::sqrt(radius * radius - beyond * beyond);
                [a.x - half_chord, a.x + half_chord].into_iter().for_each(&mut take);
            }
            let sideways = plan::inward_normal(a, b) * radius;
            for (a, b) in [(a + sideways, b + sideways), (a - sideways, b - sideways)] {
                for z in [from, to].into_iter().filter(|&z| (a.z < z) != (b.z < z)) {
                    take(a.x + (b.x - a.x) * ((z - a.z) / (b.z - a.z)));
                }
            }
        }
        (span[0] <= span[1]).then_some(span)
    }
}
