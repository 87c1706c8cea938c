//! The best point within a circle and some half-planes, by Seidel's incremental linear programming:
//! while the best so far breaks the next half-plane, the new best lies on that one's border.

use alloc::vec::Vec;

use landmark_common::Vec2;
use landmark_common::math::sqrt;

/// The points whose dot product with the unit vector `normal` is at least `least`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct HalfPlane {
    pub normal: Vec2,
    pub least: f32,
}

impl HalfPlane {
    #[inline]
    pub(crate) fn shortfall(&self, point: Vec2) -> f32 {
        self.least - self.normal.dot(point)
    }
}

#[derive(Clone, Copy)]
enum Aim {
    NearestTo(Vec2),
    FurthestAlong(Vec2),
}

/// The allowed point nearest to `wanted`. If there is none, the point within the first `firm`
/// half-planes whose worst shortfall is least.
pub(crate) fn solve(
    planes: &[HalfPlane],
    firm: usize,
    wanted: Vec2,
    radius: f32,
    scratch: &mut Vec<HalfPlane>,
) -> Vec2 {
    let (mut best, satisfied) = optimize(planes, Aim::NearestTo(wanted), radius);
    let mut worst = 0.0;
    for (index, plane) in planes.iter().enumerate().skip(satisfied.max(firm)) {
        if plane.shortfall(best) <= worst {
            continue;
        }
        // This one is now the worst: improve it, as far as no earlier one gets worse than it.
        let no_worse = |other: &HalfPlane| {
            let (normal, length) = (other.normal - plane.normal).normalize_and_length();
            (length > 1e-5)
                .then(|| HalfPlane { normal, least: (other.least - plane.least) / length })
        };
        scratch.clear();
        scratch.extend_from_slice(&planes[..firm]);
        scratch.extend(planes[firm..index].iter().filter_map(no_worse));
        let (point, satisfied) = optimize(scratch, Aim::FurthestAlong(plane.normal), radius);
        if satisfied == scratch.len() {
            best = point;
        }
        worst = plane.shortfall(best);
    }
    best
}

/// How many half-planes from the first can hold together, after the best point within those.
fn optimize(planes: &[HalfPlane], aim: Aim, radius: f32) -> (Vec2, usize) {
    let mut best = match aim {
        Aim::NearestTo(point) => point.clamp_length_max(radius),
        Aim::FurthestAlong(direction) => direction * radius,
    };
    for (index, plane) in planes.iter().enumerate() {
        if plane.shortfall(best) > 0.0 {
            match best_on_border(plane, &planes[..index], aim, radius) {
                Some(point) => best = point,
                None => return (best, index),
            }
        }
    }
    (best, planes.len())
}

fn best_on_border(plane: &HalfPlane, others: &[HalfPlane], aim: Aim, radius: f32) -> Option<Vec2> {
    if plane.least.abs() > radius {
        return None;
    }
    let (middle, along) = (plane.normal * plane.least, plane.normal.perp());
    let half_chord = sqrt(radius * radius - plane.least * plane.least);
    let (mut low, mut high) = (-half_chord, half_chord);
    for other in others {
        let (gain, shortfall) = (other.normal.dot(along), other.shortfall(middle));
        if gain > 1e-6 {
            low = low.max(shortfall / gain);
        } else if gain < -1e-6 {
            high = high.min(shortfall / gain);
        } else if shortfall > 0.0 {
            return None;
        }
    }
    let at = match aim {
        Aim::NearestTo(point) => point.dot(along).max(low).min(high),
        Aim::FurthestAlong(direction) if direction.dot(along) > 0.0 => high,
        Aim::FurthestAlong(_) => low,
    };
    (low <= high).then(|| middle + along * at)
}

#[cfg(test)]
mod tests {
    use recast_test_levels::Random;

    use super::*;
    use crate::flat::direction;

    #[test]
    fn no_point_of_a_fine_grid_is_better() {
        let (mut random, mut infeasible) = (Random::new(1), 0);
        let grid = (0..81 * 81).map(|i| Vec2::new((i % 81) as f32, (i / 81) as f32) / 40.0 - 1.0);
        for _ in 0..300 {
            let plane = |_| HalfPlane {
                normal: direction(random.range(0.0, 6.3)),
                least: random.range(-1.0, 0.4),
            };
            let planes: [_; 5] = core::array::from_fn(plane);
            let wanted = Vec2::new(random.range(-1.0, 1.0), random.range(-1.0, 1.0));
            let found = solve(&planes, 0, wanted, 1.0, &mut Vec::new());
            let worst = |point| planes.iter().map(|p| p.shortfall(point)).fold(0.0, f32::max);
            assert!(found.length() < 1.001);
            for point in grid.clone().filter(|point| point.length() <= 1.0) {
                assert!(worst(found) <= worst(point) + 1e-4);
                assert!(
                    worst(point) > 0.0 || found.distance(wanted) <= point.distance(wanted) + 1e-4
                );
            }
            infeasible += usize::from(worst(found) > 1e-3);
        }
        assert!((30..270).contains(&infeasible), "{infeasible}");
    }
}
