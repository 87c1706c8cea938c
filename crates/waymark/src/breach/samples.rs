//! A portal in, the points on it at which ways are compared and may bend out.
//!
//! They lie closer together near the line from the start to the goal, so that a short way across a
//! huge polygon is as true as a long one. Most portals get only their ends.

use alloc::vec;
use alloc::vec::Vec;

use crate::{Vec3, plan};

/// No portal has more, however near the start is to the goal.
const MAX_SAMPLES: usize = 256;

/// The left and the right end of a portal, as seen on the way through. They are equal for that of an
/// off-mesh connection.
#[derive(Clone, Copy)]
pub(super) struct Portal {
    pub left: Vec3,
    pub right: Vec3,
}

/// A point of a portal.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub point: Vec3,
    /// The part of the portal that is nearer to it than to any other sample.
    pub stretch: Portal,
}

impl Portal {
    pub(super) fn at(point: Vec3) -> Self {
        Self { left: point, right: point }
    }

    /// The spacing at a point is `fineness` times the length of a way from `start` by there to `end`.
    pub(super) fn samples(self, [start, end]: [Vec3; 2], fineness: f32) -> Vec<Sample> {
        let length = self.left.distance(self.right);
        let at = |share: f32| plan::lerp(self.left, self.right, share);
        let (mut shares, mut share) = (vec![0.0], 0.0);
        while share < 1.0 && length > 0.0 {
            let spacing = fineness * (at(share).distance(start) + at(share).distance(end));
            share = (share + (spacing / length).max(1.0 / MAX_SAMPLES as f32)).min(1.0);
            shares.push(share);
        }
        let sample = |(index, &share): (usize, &f32)| {
            let [before, after] = [index.saturating_sub(1), (index + 1).min(shares.len() - 1)]
                .map(|other| at((share + shares[other]) / 2.0));
            // Portals that meet at a vertex must agree on it to the bit.
            let point = if share == 1.0 { self.right } else { at(share) };
            Sample { point, stretch: Self { left: before, right: after } }
        };
        shares.iter().enumerate().map(sample).collect()
    }

    /// The point of it by which the way from `from` to `to` is shortest in plan view. If a straight line
    /// between them passes through it, that is where.
    pub(super) fn best_between(self, from: Vec3, to: Vec3) -> Vec3 {
        let along = self.right - self.left;
        let squared_length = plan::dot(along, along);
        if squared_length == 0.0 {
            return self.left;
        }
        let [from_share, to_share] =
            [from, to].map(|point| plan::dot(point - self.left, along) / squared_length);
        let [from_offset, to_offset] =
            [from, to].map(|point| plan::cross(along, point - self.left).abs());
        let weight = if from_offset > 0.0 { from_offset / (from_offset + to_offset) } else { 0.0 };
        let share = from_share + (to_share - from_share) * weight;
        plan::lerp(self.left, self.right, if share > 0.0 { share.min(1.0) } else { 0.0 })
    }

    /// Whether the line from `eye` to `point` passes between its ends, in plan view.
    pub(super) fn lets_see(self, eye: Vec3, point: Vec3) -> bool {
        plan::turn(eye, point, self.left) <= 0.0 && plan::turn(eye, point, self.right) >= 0.0
    }

    /// The opening that `eye` sees through both this and `next`. It must see some of `next`.
    pub(super) fn narrowed(self, eye: Vec3, next: Self) -> Self {
        Self {
            left: if plan::turn(eye, next.left, self.left) <= 0.0 { next.left } else { self.left },
            right: if plan::turn(eye, next.right, self.right) >= 0.0 {
                next.right
            } else {
                self.right
            },
        }
    }
}
