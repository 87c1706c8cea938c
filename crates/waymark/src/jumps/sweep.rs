//! A strip of lanes and the triangles around it in, the lanes on which the body touches nothing out.
//!
//! The body is an upright cylinder. Its arc is covered by a few slabs, each with a range of heights and a
//! range of places along the lane. A triangle is clipped to a slab's heights, and then blocks, in plan
//! view, exactly the lanes that pass within the radius of it. So no rail or wire is too thin to be found.

use alloc::vec;
use alloc::vec::Vec;

use super::Surroundings;
use super::clipped_face::{Axis, ClippedFace};
use super::frame::{Face, Frame, Lane, Span};
use super::limits::Limits;
use super::loose_grid::touch;
use super::section::Crossing;
use crate::bounds::Bounds;
use crate::link_arc::Descent;
use crate::{ArcShape, Vec3};

/// The slabs for the way up of a flight, and for the way down.
const RISING_SLABS: usize = 3;
const FALLING_SLABS: usize = 6;
const SLABS: usize = 1 + RISING_SLABS + FALLING_SLABS;

/// The mesh keeps the radius from walls only to within rounding, so the body is this share of it.
const BODY_RADIUS: f32 = 0.98;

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
    let reaches = slabs.each_ref().map(|slab| slab.reach(free[0], radius));
    let all = reaches.iter().copied().fold(Bounds::EMPTY, Bounds::union);
    for face in faces.iter().filter(|face| touch(&face.bounds, &all)) {
        if footings.iter().any(|footing| footing.holds(&face.bounds)) {
            continue;
        }
        for (slab, _) in slabs.iter().zip(&reaches).filter(|(_, reach)| touch(&face.bounds, reach))
        {
            for part in off_the_ground(slab.part_of(face), &footings) {
                part.lanes_within(radius, slab.along)
                    .inspect(|&blocked| take_out(&mut free, blocked));
                if free.is_empty() {
                    return free;
                }
            }
        }
    }
    free
}

/// The parts of a span of a ledge from which the body can set out at all. `floor` has the least and the
/// greatest height there. Most of a border runs along walls, and this rules those out at little cost.
pub(super) fn unwalled_spans(
    span: Span,
    floor: [f32; 2],
    frame: &Frame,
    around: &Surroundings<'_>,
) -> Vec<Span> {
    let (limits, mut free) = (around.limits, vec![span]);
    let knee = floor[1] + limits.step.max(limits.jump_arc(0.0).height) + skin(limits);
    let slab = Slab {
        along: [0.0, 0.75 * limits.radius],
        heights: [knee, floor[0] + limits.agent.height - skin(limits)],
    };
    let radius = BODY_RADIUS * limits.agent.radius;
    if slab.heights[0] < slab.heights[1] {
        let reach = slab.reach(span, radius);
        // Nothing is behind the ledge or beside it where the body stands.
        around.visit_faces(frame, Bounds { min: reach.min.with_z(0.0), ..reach }, |face| {
            if free.iter().any(|&[first, last]| {
                face.bounds.min.x - radius <= last && first <= face.bounds.max.x + radius
            }) {
                slab.part_of(&face)
                    .lanes_within(radius, slab.along)
                    .inspect(|&blocked| take_out(&mut free, blocked));
            }
        });
    }
    free
}

/// The mesh's heights are true to about this, and the body must not catch on its own floor or ceiling.
fn skin(limits: &Limits) -> f32 {
    limits.agent.cell_height / 4.0
}

impl Slab {
    /// The box around all that the body can touch on these lanes.
    fn reach(&self, [first, last]: Span, radius: f32) -> Bounds {
        Bounds {
            min: Vec3::new(first - radius, self.heights[0], self.along[0] - radius),
            max: Vec3::new(last + radius, self.heights[1], self.along[1] + radius),
        }
    }

    fn part_of(&self, face: &Face) -> ClippedFace {
        let mut part = ClippedFace::of(face);
        part.keep_above(Axis::Y, self.heights[0]);
        part.keep_below(Axis::Y, self.heights[1]);
        part
    }
}

fn slabs(lanes: [Lane; 2], arc: ArcShape, limits: &Limits) -> [Slab; SLABS] {
    let (feet, skin) = (lanes.map(|lane| points_of_arc(lane, arc)), skin(limits));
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
fn off_the_ground(
    face: ClippedFace,
    [near, far]: &[Footing; 2],
) -> impl Iterator<Item = ClippedFace> {
    let (lip, far_edge) = (near.along[1], far.along[0].max(near.along[1]));
    let zones = [
        ([f32::MIN, lip], near.knee),
        ([lip, far_edge], f32::MIN),
        ([far_edge, f32::MAX], far.knee),
    ];
    let Bounds { min, max } = face.bounds();
    let has_some = move |&([from, to], knee): &([f32; 2], f32)| {
        from < to && from <= max.z && min.z <= to && knee <= max.y
    };
    let zones = zones.into_iter().filter(has_some);
    zones.map(move |([from, to], knee)| {
        let mut part = face;
        part.keep_above(Axis::Y, knee);
        part.keep_above(Axis::Z, from);
        part.keep_below(Axis::Z, to);
        part
    })
}

/// `free` is in order, and stays so.
fn take_out(free: &mut Vec<Span>, [from, to]: Span) {
    let overlapped =
        free.partition_point(|span| span[1] < from)..free.partition_point(|span| span[0] <= to);
    if !overlapped.is_empty() {
        let (first, last) = (free[overlapped.start][0], free[overlapped.end - 1][1]);
        free.splice(overlapped, [[first, from], [to, last]].into_iter().filter(|[a, b]| a < b));
    }
}
