//! Flags or an area that were set on a polygon, in a form that outlasts the polygon.
//!
//! A marking is the polygon's outline, to be cut into whatever takes its place. A locked door must stay
//! shut from wall to wall, so it also takes in the ground that may turn up beside the polygon:
//!
//! ```text
//!   ~~~~[.....]~~~~     [...] a strip beyond each wall, since the next bake can move a wall a little
//!       |door |
//!       |(###)|         (###) what an obstacle hides between the marked polygons
//!       |     |
//!   ~~~~[.....]~~~~
//! ```

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use landmark_common::geometry::convex_hull_xz;

use super::plane::{Datum, with_height};
use super::{Cut, Effect};
use crate::{NavMesh, Poly, PolyFlags, Result, TileData, Vec3, plan};

/// One of the two things that can be set on a polygon.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Label {
    /// Its area id.
    Area(u8),
    /// Its flags.
    Flags(PolyFlags),
}

impl Label {
    /// What `poly` has of the same kind.
    pub fn on(self, poly: Poly<'_>) -> Self {
        match self {
            Self::Area(_) => Self::Area(poly.area()),
            Self::Flags(_) => Self::Flags(poly.flags()),
        }
    }

    fn sort_key(self) -> (bool, u16) {
        match self {
            Self::Area(area) => (false, area.into()),
            Self::Flags(flags) => (true, flags.bits()),
        }
    }
}

/// A [`Label`] that belongs to a piece of ground in one tile, whichever polygons cover that.
#[derive(Debug, Clone, PartialEq)]
pub struct Marking {
    /// What was set.
    pub label: Label,
    /// The corners of the polygon that it was set on.
    pub corners: Vec<Vec3>,
    /// The least and the greatest height of ground that it acts on, above the plane of those corners.
    pub heights: [f32; 2],
    /// Convex outlines beside the polygon, where there was no ground at the time.
    pub surroundings: Vec<Vec<Vec3>>,
}

impl Marking {
    /// One for each of these labels of ground polygons, in the same order.
    pub fn of_each(labels: &[(Poly<'_>, Label)]) -> Vec<Self> {
        let mut hidden = BTreeMap::<_, Vec<Vec3>>::new();
        for &(poly, label) in labels {
            for (edge, (from, to)) in edges(poly) {
                if let Some(item) = poly.blocked_by(edge) {
                    hidden.entry((item, label.sort_key())).or_default().extend([from, to]);
                }
            }
        }
        hidden.values_mut().for_each(|points| *points = convex_hull_xz(points.iter()));
        let marking = |&(poly, label): &(Poly<'_>, Label)| {
            let mut marking = Self::of_outline(poly, label);
            for (edge, (from, to)) in edges(poly) {
                let beside = match poly.blocked_by(edge) {
                    Some(item) => hidden.get(&(item, label.sort_key())).cloned(),
                    None if poly.links().iter().any(|link| link.edge() == Some(edge)) => None,
                    None => marking.strip_beyond(poly, from, to),
                };
                let is_new = |outline: &Vec<Vec3>| !marking.surroundings.contains(outline);
                let beside = beside.filter(|outline| outline.len() > 2).filter(is_new);
                marking.surroundings.extend(beside);
            }
            marking
        };
        labels.iter().map(marking).collect()
    }

    fn of_outline(poly: Poly<'_>, label: Label) -> Self {
        let corners = poly.corners().to_vec();
        let datum = Datum::of(&corners);
        let heights =
            poly.detail_triangles().flatten().map(|at| datum.height_of(with_height(at)) as f32);
        let (low, high) = heights.fold((0f32, 0f32), |(low, high), at| (low.min(at), high.max(at)));
        // Ground within a step is the same ground, and another storey is at least the agent's height away.
        let margin = poly.tile().map(|tile| tile.header()).map_or(0.0, |agent| {
            (1.1 * agent.walkable_climb)
                .max(agent.walkable_height / 3.0)
                .min(0.75 * agent.walkable_height)
        });
        let margin = margin.max(0.01);
        Self { label, corners, heights: [low - margin, high + margin], surroundings: Vec::new() }
    }

    /// The widest strip beyond a wall, up to three cells, that holds none of the tile's ground.
    fn strip_beyond(&self, poly: Poly<'_>, from: Vec3, to: Vec3) -> Option<Vec<Vec3>> {
        let tile = poly.tile()?.geometry();
        let outward = -plan::inward_normal(from, to) * tile.header.cell_size();
        let strip = |cells: f32| vec![from, from + outward * cells, to + outward * cells, to];
        [3.0, 1.5, 0.5].into_iter().map(strip).find(|strip| {
            let overlaps =
                |cut: Cut| (0..tile.polygons.len()).any(|other| cut.overlaps(tile, other));
            self.cut_of(strip).is_ok_and(|cut| !overlaps(cut))
        })
    }

    /// Takes in the ground that `blocks` hide beside its polygon, within the polygon of the uncut `base`
    /// that this is a piece of. Without them, that ground would have got the label too.
    pub fn take_in_hidden_ground(&mut self, base: &TileData, blocks: &[Cut]) {
        let (tile, Ok(own)) = (&*base.geometry, self.cut_of(&self.corners)) else { return };
        let wholes = (0..tile.polygons.len()).filter(|&polygon| own.overlaps(tile, polygon));
        let parts = wholes
            .flat_map(|whole| blocks.iter().filter_map(move |cut| cut.part_of(tile, whole, 2.0)));
        let (mut hidden, mut reached): (Vec<Vec<Vec3>>, _) =
            (parts.collect(), vec![self.corners.clone()]);
        // One obstacle can lean on the next, so what they hide is followed from outline to outline.
        while let Some(outline) = reached.pop() {
            let touching = hidden.extract_if(.., |other| {
                plan::polygons_overlap(&outline, other) || touch(&outline, other)
            });
            let first_new = reached.len();
            reached.extend(touching);
            self.surroundings.extend_from_slice(&reached[first_new..]);
        }
    }

    /// Whether any of `poly` is on the ground of the polygon that it was set on.
    pub fn covers(&self, poly: Poly<'_>) -> bool {
        let overlaps = |(tile, cut): (&crate::MeshTile, Cut)| {
            cut.overlaps(tile.geometry(), poly.reference().index())
        };
        poly.tile().zip(self.cut_of(&self.corners).ok()).is_some_and(overlaps)
    }

    /// The cuts that put it into a tile.
    ///
    /// # Errors
    /// An outline is empty or not finite.
    pub fn cuts(&self, priority: u64) -> Result<Vec<Cut>> {
        let effect = match self.label {
            Label::Area(area) => Effect::Mark { area: Some(area), flags: None, priority },
            Label::Flags(flags) => Effect::Mark { area: None, flags: Some(flags), priority },
        };
        let outlines = [&self.corners].into_iter().chain(&self.surroundings);
        outlines.map(|outline| Ok(self.cut_of(outline)?.with_effect(effect))).collect()
    }

    fn cut_of(&self, outline: &[Vec3]) -> Result<Cut> {
        let cut = Cut::new(outline)?.between(self.heights[0], self.heights[1]);
        Ok(Cut { datum: Datum::of(&self.corners), ..cut })
    }
}

/// Whether a corner of one outline lies on the other, within what the cutter snaps.
fn touch(one: &[Vec3], other: &[Vec3]) -> bool {
    [(one, other), (other, one)].into_iter().any(|(corners, outline)| {
        corners.iter().any(|&corner| {
            let reach = 4.0 * plan::slack(corner) + 2e-3;
            plan::edges(outline)
                .any(|(from, to)| plan::to_segment(corner, from, to).0 <= reach * reach)
        })
    })
}

fn edges(poly: Poly<'_>) -> impl Iterator<Item = (usize, (Vec3, Vec3))> {
    (0..poly.outline().len()).map(move |edge| (edge, poly.outline().edge(edge)))
}

impl NavMesh {
    /// The ground polygons whose flags, area or locks have changed since `earlier`: each as it is now, and as
    /// it was. Its cost follows the number of edits between the two, not their size.
    pub fn polys_relabelled_since<'a>(
        &'a self,
        earlier: &'a Self,
    ) -> impl Iterator<Item = [Poly<'a>; 2]> {
        let pairs =
            self.0.tiles.differences(&earlier.0.tiles).filter_map(|[now, then]| now.zip(then));
        (pairs.filter(|(now, then)| now.reference == then.reference && now.has_same_geometry(then)))
            .flat_map(|(now, then)| now.polys().zip(then.polys()))
            .filter_map(|(now, then)| {
                (!self.0.has_same_state(now, &earlier.0, then)).then_some([now, then])
            })
    }
}
