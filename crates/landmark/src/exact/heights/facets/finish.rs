//! A piece that is split no further in, its facets out.

use glam::DVec3;

use super::{Facets, Fragment, Piece, SLACK, on_plane};
use crate::exact::convex::{Convex, Plane, edges, extremes};
use crate::exact::space::CRACK_WIDTH;

impl Facets<'_> {
    /// Makes one facet of a piece, and returns its plane.
    pub(super) fn add_flat(&mut self, piece: &Piece, mut plane: Plane) -> Plane {
        if self.is_ragged {
            plane = self.bridged(piece, plane);
        }
        let first = self.corners.len();
        self.add_on_plane(piece.polygon, plane);
        // With true heights at its corners, it meets the facets that share those.
        let fragments = &self.fragments[piece.fragments.clone()];
        for &known in fragments.iter().flat_map(|fragment| &self.arena[fragment.polygon]) {
            if (1e-9..=self.tolerance).contains(&plane.gap(known).abs()) {
                let is_there =
                    |corner: &&mut DVec3| (**corner - known).truncate().length_squared() < 1e-12;
                self.corners[first..]
                    .iter_mut()
                    .filter(is_there)
                    .for_each(|corner| corner.z = known.z);
            }
        }
        plane
    }

    /// Makes a facet of each fragment. Their areas add up, but that can hide the tip of something buried.
    pub(super) fn add_fragments(&mut self, piece: &Piece) {
        let excess = self.covered(piece) - piece.area;
        for index in piece.fragments.clone() {
            let Fragment { polygon, area, middle, .. } = self.fragments[index];
            let lies_on = |other: &Fragment| other.area > area && self.holds(other, middle, 0.0);
            if area > 2.0 * excess || !self.of(piece).iter().any(lies_on) {
                self.add_facet(polygon);
            }
        }
    }

    /// Makes one facet of a piece that is too small to split. A corner that has no ground gets the
    /// height of the `main` fragment.
    pub(super) fn add_uneven(&mut self, piece: &Piece, main: Fragment) {
        let [low, high] = extremes(self.arena[main.polygon].iter().map(|corner| corner.z));
        for index in 0..self.arena[piece.polygon].len() {
            let at = self.arena[piece.polygon][index].truncate();
            let under = self.of(piece).iter().filter(|one| self.holds(one, at, 100.0 * SLACK));
            let highest = under.map(|one| one.plane.height(at)).reduce(f64::max);
            let height = highest.filter(|&height| height >= low - self.ground.rules.climb);
            self.corners.push(at.extend(height.unwrap_or(main.plane.height(at).clamp(low, high))));
        }
        self.ends.push(self.corners.len());
    }

    /// The plane to take instead, if what the piece shows is only seen through a crack.
    fn bridged(&mut self, piece: &Piece, plane: Plane) -> Plane {
        self.foothold = self.ground.walk(self.foothold, piece.centre);
        let [low, high] = self.ground.heights(self.foothold);
        let [own, beside] = [plane, piece.bridge].map(|plane| plane.height(piece.centre));
        let is_narrow = || {
            let sides = edges(&self.arena[piece.polygon]).map(|[a, b]| (b - a).truncate().length());
            2.0 * piece.area < CRACK_WIDTH * sides.sum::<f64>()
        };
        let is_ground = (low..=high + self.ground.rules.climb).contains(&own);
        match (low..=high).contains(&beside) {
            true if !is_ground
                || (piece.depth > 0 && own < beside - self.tolerance && is_narrow()) =>
            {
                piece.bridge
            }
            false if !is_ground => Plane::level(self.ground.floor(self.foothold)),
            _ => plane,
        }
    }

    /// A plane that is carried across a gap must not leave the heights of the ground.
    pub(super) fn add_on_plane(&mut self, polygon: Convex, plane: Plane) {
        let [low, high] = self.heights;
        let corners = on_plane(&self.arena[polygon], plane);
        self.corners.extend(corners.map(|corner| corner.with_z(corner.z.max(low).min(high))));
        self.ends.push(self.corners.len());
    }

    pub(super) fn add_facet(&mut self, polygon: Convex) {
        self.corners.extend_from_slice(&self.arena[polygon]);
        self.ends.push(self.corners.len());
    }
}
