//! The nearest ground to a goal that cannot be reached, by a look at the clusters in a growing square
//! around it.

use super::clusters::ClusterIndex;
use super::reach::Reachable;
use super::{Cluster, Islands};
use crate::bounds::Bounds;
use crate::search::Request;
use crate::{Poly, Vec3, plan};

/// The reachable ground that is nearest to a goal, of all that has been looked at.
struct Nearest<'a> {
    distance_squared: f32,
    poly: Poly<'a>,
    point: Vec3,
    index: ClusterIndex,
}

impl<F> Islands<F> {
    /// Moves the request's goal to the nearest ground that can be reached, and returns its cluster index.
    pub(super) fn settle_for_nearest<'a>(
        &'a self,
        from: ClusterIndex,
        reachable: &mut Reachable<'_>,
        request: &mut Request<'a>,
    ) -> ClusterIndex {
        let (end, poly, point) = (request.end, request.from, request.start);
        let mut best = Nearest { distance_squared: f32::INFINITY, poly, point, index: from };
        let (mut radius, mut covered) = (0.25 * self.clusters.size + plan::slack(end), -1.0);
        while best.distance_squared > covered && covered.is_finite() {
            let area = Bounds::around(end, Vec3::splat(1.01 * radius + plan::slack(end)));
            let is_new = |gap: f32| gap > covered && gap <= radius * radius;
            // Starting with the most promising cluster lets nearly all others be passed over.
            let (mut first, mut least) = (None, best.distance_squared);
            self.clusters.for_each_near(&area, |cluster| {
                let gap = gap_squared(cluster, end);
                if is_new(gap) && gap < least && reachable.contains(cluster.id) {
                    (first, least) = (Some(cluster), gap);
                }
            });
            first.inspect(|cluster| self.look_for_nearer(cluster, end, &mut best));
            self.clusters.for_each_near(&area, |cluster| {
                let gap = gap_squared(cluster, end);
                if is_new(gap)
                    && gap <= best.distance_squared
                    && first.is_none_or(|first| first.id != cluster.id)
                    && reachable.contains(cluster.id)
                {
                    self.look_for_nearer(cluster, end, &mut best);
                }
            });
            (covered, radius) = (radius * radius, 2.0 * radius);
        }
        (request.to, request.end) = (best.poly, best.point);
        best.index
    }

    /// The order of the clusters depends on earlier edits, so it must not matter: the lowest handle
    /// wins a tie, and no polygon counts as nearer than the bounds by which its cluster is passed over.
    fn look_for_nearer<'a>(&'a self, cluster: &Cluster, goal: Vec3, best: &mut Nearest<'a>) {
        let least = gap_squared(cluster, goal);
        for (&reference, place) in cluster.polys.iter().zip(0..) {
            let Some(poly) = self.mesh.0.poly(reference) else { continue };
            let point = poly.closest_point(goal).0;
            let distance_squared = point.distance_squared(goal).max(least);
            if (distance_squared, reference) < (best.distance_squared, best.poly.reference()) {
                let index = ClusterIndex { cluster: cluster.id, place };
                *best = Nearest { distance_squared, poly, point, index };
            }
        }
    }
}

fn gap_squared(cluster: &Cluster, point: Vec3) -> f32 {
    point.clamp(cluster.bounds.min, cluster.bounds.max).distance_squared(point)
}
