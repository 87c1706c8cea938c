//! Slots on circles round a point: a count and a test of the ground in, as many free places out.
//!
//! A circle is probed at many even steps. The slots are spread evenly over the steps that are free, so walls
//! squeeze them together until they would touch. Those who then find no room go on the next circle out,
//! and where the ground ends there, on smaller ones.

use alloc::vec::Vec;
use core::f32::consts::TAU;

use landmark_common::Vec2;
use landmark_common::math::ceil;

use crate::Vec3;
use crate::flat::direction;

/// The probes in the space that one slot takes.
const PROBES_PER_SLOT: f32 = 4.0;

/// The most probes for each slot that is wanted, which bounds the work on a huge circle.
const MOST_PROBES: usize = 64;

/// After so many circles in a row without a free place, the ground has come to an end.
const EMPTY_CIRCLES: usize = 3;

/// Each smaller circle has at most this part of the last one's radius, so a huge one takes few.
const SHRINKING: f32 = 0.9;

#[derive(Clone, Copy)]
pub(super) struct Rings {
    pub center: Vec2,
    /// Of the circle that is filled first.
    pub radius: f32,
    /// No circle is smaller.
    pub least_radius: f32,
    /// The least distance between two slots.
    pub spacing: f32,
    /// The angle of the first slot of each circle, if that is free.
    pub bearing: f32,
}

impl Rings {
    /// Up to `count` slots: by circle from the innermost, and each circle's in rising order of angle.
    /// `probe` gives the ground at a place, if an agent can stand there.
    pub(super) fn slots(
        &self,
        mut count: usize,
        mut probe: impl FnMut(Vec2) -> Option<Vec3>,
    ) -> Vec<Vec<Vec3>> {
        let first = self.radius.max(self.least_radius);
        let (mut circles, mut radius, mut empty) = (Vec::new(), first, 0);
        while count > 0 && empty < EMPTY_CIRCLES {
            let slots = self.slots_on_circle(radius, count, &mut probe);
            empty = if slots.is_empty() { empty + 1 } else { 0 };
            (count, radius) = (count - slots.len(), radius + self.spacing);
            circles.push(slots);
        }
        let smaller = |radius: f32| (radius - self.spacing).min(SHRINKING * radius);
        radius = smaller(first);
        while count > 0 && radius >= self.least_radius {
            let slots = self.slots_on_circle(radius, count, &mut probe);
            (count, radius) = (count - slots.len(), smaller(radius));
            circles.insert(0, slots);
        }
        circles
    }

    fn slots_on_circle(
        &self,
        radius: f32,
        wanted: usize,
        probe: &mut impl FnMut(Vec2) -> Option<Vec3>,
    ) -> Vec<Vec3> {
        let fine = ceil(PROBES_PER_SLOT * TAU * radius / self.spacing) as usize;
        // With a multiple of the count, the slots on a free circle are exactly evenly spaced.
        let probes = match fine.clamp(8, MOST_PROBES * wanted) {
            fine if fine < wanted => fine,
            fine => fine.next_multiple_of(wanted),
        };
        let place = |index| {
            self.center + direction(self.bearing + TAU * index as f32 / probes as f32) * radius
        };
        let free: Vec<Vec3> = (0..probes).map(place).filter_map(probe).collect();
        let spread = |from: &[Vec3], count: usize| -> Vec<Vec3> {
            (0..count).map(|index| from[index * from.len() / count]).collect()
        };
        let even = spread(&free, wanted.min(free.len()));
        if self.thinned(&even).len() == even.len() {
            return even;
        }
        let packed = self.thinned(&free);
        spread(&packed, wanted.min(packed.len()))
    }

    /// Leaves out each place that is too near to the one before it, or to the first.
    fn thinned(&self, places: &[Vec3]) -> Vec<Vec3> {
        let mut kept: Vec<Vec3> = Vec::new();
        for &place in places {
            let mut beside = kept.first().into_iter().chain(kept.last());
            if beside.all(|other| other.distance(place) >= self.spacing) {
                kept.push(place);
            }
        }
        kept
    }
}
