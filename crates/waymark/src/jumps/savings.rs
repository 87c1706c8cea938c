//! Leaves out the links that save little walking.
//!
//! A run is needless if each of its lanes has a short way round: on foot, or over a shorter run from the
//! same ledge. Narrow links, as round a curve or off a corner, are also held against all others near them.

use super::frame::{Frame, Lane};
use super::ledge::Run;
use super::limits::Limits;
use super::{Surroundings, key_of};
use crate::{OffMeshConnection, Vec3, plan};

/// The lanes that are tried are this many radii apart.
const RADII_BETWEEN_TRIES: f32 = 4.0;

/// A link is narrow if it is not this many radii wide.
const NARROW_RADII: f32 = 4.0;

/// Whether a row of lanes saves any walking. `shorter` are the runs that its ledge has already.
pub(super) fn saves_walking(
    lanes: [Lane; 2],
    bidirectional: bool,
    shorter: &[Run],
    frame: &Frame,
    around: &Surroundings<'_>,
) -> bool {
    let has_a_way_round = |lane: Lane| {
        let limit = around.limits.longest_short_walk(lane.length());
        let walks_to_end = |from: Vec3, spent: f32| {
            around.can_walk([from, lane.end].map(|at| frame.world(at)), limit - spent)
        };
        let mut usable = shorter.iter().filter(|run| run.movement.bidirectional || !bidirectional);
        usable.any(|Run { lanes, .. }| {
            let nearest = Lane::between(*lanes, lane.x().max(lanes[0].x()).min(lanes[1].x()));
            walks_to_end(nearest.end, (nearest.x() - lane.x()).abs() + nearest.length())
        }) || walks_to_end(lane.start, 0.0)
    };
    let [first, last] = lanes.map(|lane| lane.x());
    let tries = libm::ceilf((last - first) / (RADII_BETWEEN_TRIES * around.limits.radius)).max(1.0);
    let lane = |at: u32| Lane::between(lanes, first + (last - first) * (at as f32 + 0.5) / tries);
    !(0..tries as u32).map(lane).all(has_a_way_round)
}

pub(super) fn is_narrow(link: &OffMeshConnection, limits: &Limits) -> bool {
    link.spans[0].with_y(0.0).length() < NARROW_RADII * limits.radius
}

/// Whether `other` makes a narrow link needless.
///
/// It does so only if it ranks higher, whether it stays itself or not. So no decision waits for another,
/// and yet some link always stays. Narrow ones rank by a hash (Luby, 1986): any order that followed the
/// geometry could leave a whole curved ledge with one link at its end.
pub(super) fn replaces(
    other: &OffMeshConnection,
    link: &OffMeshConnection,
    around: &Surroundings<'_>,
) -> bool {
    let rank =
        |one: &OffMeshConnection| (!is_narrow(one, around.limits), one.is_wide(), scrambled(one));
    if (link.bidirectional && !other.bidirectional) || rank(other) <= rank(link) {
        return false;
    }
    let limit = around.limits.longest_short_walk(plan::distance(link.start, link.end));
    let serves = |[start, end]: [Vec3; 2]| {
        let [first, last] = [0.0, 1.0].map(|share| other.lane(share)[0]);
        let [entrance, exit] = other.lane(plan::to_segment(start, first, last).1);
        // Each of the two walks may be longer than the straight line by half of what is to spare.
        let [there, on] = [[start, entrance], [exit, end]].map(|[a, b]| plan::distance(a, b));
        let spare = limit - there - plan::distance(entrance, exit) - on;
        spare >= 0.0
            && around.can_walk([start, entrance], there + spare / 2.0)
            && around.can_walk([end, exit], on + spare / 2.0)
    };
    serves([link.start, link.end]) || (other.bidirectional && serves([link.end, link.start]))
}

fn scrambled(link: &OffMeshConnection) -> u64 {
    let mix = |hash: u64, &word: &u32| {
        (hash ^ u64::from(word)).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(29)
    };
    key_of(link).as_flattened().iter().fold(0, mix)
}
