//! The ground's fragments in one polygon in, convex *facets* that cover the polygon out.
//!
//! The polygon is split along the fragments' own edges until each piece is flat enough, so steps and
//! creases stay where the level has them. Where fragments overlap the highest counts, and cracks are
//! bridged.

mod finish;
mod lines;

use alloc::vec::Vec;
use core::ops::Range;

use glam::{DVec2, DVec3};

use crate::exact::convex::{Arena, Convex, Line, Measures, Plane, area, edges, extremes};
use crate::exact::ground::{Foothold, Ground};

/// A line that reaches no further than this into a polygon does not split it.
const SLACK: f64 = 1e-5;

/// Smaller fragments are rounding noise, and smaller pieces are not split again.
pub(super) const MIN_FRAGMENT_AREA: f64 = 1e-7;
const MIN_PIECE_AREA: f64 = 0.05;
const MAX_DEPTH: u32 = 64;

/// Small faces that cover more of a polygon than this are ground, and not specks on it.
const MAX_SPECK_AREA: f64 = 3.0;

/// The part of one face that lies in a piece of the polygon.
#[derive(Clone, Copy)]
pub(super) struct Fragment {
    pub(super) polygon: Convex,
    pub(super) plane: Plane,
    pub(super) area: f64,
    pub(super) middle: DVec2,
    /// The lowest and the highest point that it had before the polygon was split.
    pub(super) heights: [f64; 2],
    /// Its whole face is smaller than a cell.
    pub(super) is_speck: bool,
    /// A hash that is the same for nearly all fragments in one plane.
    pub(super) plane_id: u32,
}

/// A convex part of the polygon, with its fragments.
#[derive(Clone)]
struct Piece {
    polygon: Convex,
    fragments: Range<usize>,
    area: f64,
    centre: DVec2,
    /// The ground beside it, which carries on across it if it is a crack.
    bridge: Plane,
    depth: u32,
}

pub(super) struct Facets<'a> {
    pub(super) ground: Ground<'a>,
    pub(super) arena: Arena,
    /// Those of the polygon, and after them those of the pieces in hand.
    pub(super) fragments: Vec<Fragment>,
    pub(super) foothold: Foothold,
    tolerance: f64,
    /// The lowest and the highest point of the ground in the polygon.
    heights: [f64; 2],
    /// Whether the fragments overlap or leave gaps.
    is_ragged: bool,
    /// The corners of all facets, and where each facet's end.
    corners: Vec<DVec3>,
    ends: Vec<usize>,
}

impl<'a> Facets<'a> {
    pub(super) fn new(ground: Ground<'a>) -> Self {
        Self {
            ground,
            arena: Arena::default(),
            fragments: Vec::new(),
            foothold: Foothold::default(),
            tolerance: 0.0,
            heights: [0.0; 2],
            is_ragged: false,
            corners: Vec::new(),
            ends: Vec::new(),
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &[DVec3]> + Clone {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.corners[start..end])
    }

    /// Covers a polygon whose corners have their true heights.
    pub(super) fn cover(&mut self, polygon: Convex, tolerance: f64) {
        self.corners.clear();
        self.ends.clear();
        if self.fragments.is_empty() {
            return self.add_facet(polygon);
        }
        self.drop_specks(polygon);
        let Measures { middle, heights, .. } = Measures::of(&self.arena[polygon]);
        self.heights = extremes(self.fragments.iter().flat_map(|one| one.heights).chain(heights));
        let bridge = Plane::level(middle.z);
        let count = self.fragments.len();
        self.fragments.extend_from_within(..);
        let whole = self.piece(polygon, count, bridge, 0);
        (self.tolerance, self.is_ragged) = (tolerance, !is_about(self.covered(&whole), whole.area));
        self.cover_piece(whole);
        self.fragments.truncate(count);
    }

    /// A few bolts and pebbles on ground that is whole without them are not worth any facets.
    fn drop_specks(&mut self, polygon: Convex) {
        let area_of = |is_speck| {
            self.fragments
                .iter()
                .filter(|one| one.is_speck == is_speck)
                .map(|one| one.area)
                .sum::<f64>()
        };
        if area_of(true) <= MAX_SPECK_AREA
            && area_of(false) > area(&self.arena[polygon]) * (1.0 - 1e-4)
        {
            self.fragments.retain(|one| !one.is_speck);
        }
    }

    /// Its fragments are all from `first` on.
    fn piece(&self, polygon: Convex, first: usize, bridge: Plane, depth: u32) -> Piece {
        let Measures { area, middle, .. } = Measures::of(&self.arena[polygon]);
        let centre = middle.truncate();
        Piece { polygon, fragments: first..self.fragments.len(), area, centre, bridge, depth }
    }

    fn of(&self, piece: &Piece) -> &[Fragment] {
        &self.fragments[piece.fragments.clone()]
    }

    fn covered(&self, piece: &Piece) -> f64 {
        self.of(piece).iter().map(|fragment| fragment.area).sum()
    }

    /// Returns the piece's plane if it became one facet.
    fn cover_piece(&mut self, mut piece: Piece) -> Option<Plane> {
        let overlaps = self.is_ragged && self.covered(&piece) > piece.area * (1.0 + 1e-4);
        let top = if overlaps { self.drop_buried(&mut piece) } else { None };
        if let Some(plane) = self.common_plane(&piece) {
            return Some(self.add_flat(&piece, plane));
        }
        if is_about(self.covered(&piece), piece.area) && self.is_rough(&piece) {
            self.add_fragments(&piece);
            return None;
        }
        let can_split = piece.area > MIN_PIECE_AREA && piece.depth < MAX_DEPTH;
        let splitter =
            can_split.then(|| self.best_edge(&piece).or_else(|| self.crossing(&piece, top?)));
        let Some((line, bridge)) = splitter.flatten() else {
            self.add_uneven(&piece, top.unwrap_or_else(|| largest(self.of(&piece))));
            return None;
        };

        let halves = self.arena.split(piece.polygon, line, 0.0);
        let beyond = Line { normal: -line.normal, offset: -line.offset };
        let left = self.cover_half(&piece, halves[0], line, bridge);
        let right = self.cover_half(&piece, halves[1], beyond, bridge);
        // Splits that only cut off what is buried, or a crack, are undone.
        let (left, right) = left.zip(right)?;
        let apart = |corner: &DVec3| {
            (left.height(corner.truncate()) - right.height(corner.truncate())).abs()
        };
        if self.arena[halves[1]].iter().any(|corner| apart(corner) > self.tolerance / 8.0) {
            return None;
        }
        self.ends.truncate(self.ends.len() - 2);
        self.corners.truncate(self.ends.last().copied().unwrap_or(0));
        self.add_on_plane(piece.polygon, left);
        Some(left)
    }

    /// `half` is the part of `piece` on the left of `line`.
    fn cover_half(
        &mut self,
        piece: &Piece,
        half: Convex,
        line: Line,
        bridge: Plane,
    ) -> Option<Plane> {
        let (first, corners) = (self.fragments.len(), self.arena.len());
        for index in piece.fragments.clone() {
            let whole = self.fragments[index];
            match extremes(self.arena[whole.polygon].iter().map(|&corner| line.outside(corner))) {
                [_, most] if most <= SLACK => self.fragments.push(whole),
                [least, _] if least >= -SLACK => (),
                _ => {
                    let polygon = self.arena.cut(whole.polygon, |corner| line.outside(corner));
                    let Measures { area, middle, .. } = Measures::of(&self.arena[polygon]);
                    let part = Fragment { polygon, area, middle: middle.truncate(), ..whole };
                    self.fragments.extend((part.area > MIN_FRAGMENT_AREA).then_some(part));
                }
            }
        }
        let plane = self.cover_piece(self.piece(half, first, bridge, piece.depth + 1));
        self.fragments.truncate(first);
        self.arena.truncate(corners);
        plane
    }

    /// If the plane on top in the middle of the piece covers all of it, this drops what is under that.
    /// Returns the fragment on top there.
    fn drop_buried(&mut self, piece: &mut Piece) -> Option<Fragment> {
        let holds_centre = |fragment: &&Fragment| self.holds(fragment, piece.centre, 0.0);
        let height = |fragment: &Fragment| fragment.plane.height(piece.centre);
        let top = *self
            .of(piece)
            .iter()
            .filter(holds_centre)
            .max_by(|a, b| height(a).total_cmp(&height(b)))?;
        let in_plane = self.of(piece).iter().filter(|one| one.plane_id == top.plane_id);
        if is_about(top.area, piece.area)
            || is_about(in_plane.map(|one| one.area).sum(), piece.area)
        {
            let mut kept = piece.fragments.start;
            for index in piece.fragments.clone() {
                let one = self.fragments[index];
                if top.plane.gaps(&self.arena[one.polygon])[1] > self.tolerance {
                    (self.fragments[kept], kept) = (one, kept + 1);
                }
            }
            self.fragments.truncate(kept);
            let polygon = self.arena.add_on_plane(piece.polygon, top.plane);
            self.fragments.push(Fragment {
                polygon,
                area: piece.area,
                middle: piece.centre,
                ..top
            });
            piece.fragments.end = kept + 1;
        }
        Some(top)
    }

    /// Whether a point is in a fragment, or no more than `slack` outside it.
    fn holds(&self, fragment: &Fragment, point: DVec2, slack: f64) -> bool {
        edges(&self.arena[fragment.polygon]).all(|[from, to]| {
            let along = (to - from).truncate();
            along.perp_dot(point - from.truncate()) >= -1e-9 - slack * along.abs().element_sum()
        })
    }

    /// The mean of the fragments' planes, if all are near it.
    fn common_plane(&self, piece: &Piece) -> Option<Plane> {
        let fragments = self.of(piece);
        let Some(first) = fragments.first() else { return Some(piece.bridge) };
        let (mut gradient, mut at_origin, mut area) = (DVec2::ZERO, 0.0, 0.0);
        for Fragment { plane, area: weight, .. } in fragments {
            // Differences keep the plane of level ground exact.
            gradient += (plane.gradient - first.plane.gradient) * weight;
            at_origin += (plane.at_origin - first.plane.at_origin) * weight;
            area += weight;
        }
        let plane = Plane {
            gradient: first.plane.gradient + gradient / area,
            at_origin: first.plane.at_origin + at_origin / area,
        };
        fragments.iter().all(|fragment| self.is_near(fragment, plane)).then_some(plane)
    }

    fn is_near(&self, fragment: &Fragment, plane: Plane) -> bool {
        self.arena[fragment.polygon].iter().all(|&corner| plane.gap(corner).abs() <= self.tolerance)
    }

    /// Whether hardly any fragments could share a facet. They are then the best facets there are.
    fn is_rough(&self, piece: &Piece) -> bool {
        let (fragments, largest) = (self.of(piece), largest(self.of(piece)));
        let near = fragments.iter().filter(|one| self.is_near(one, largest.plane));
        fragments.len() as f64 * largest.area <= 4.0 * piece.area
            && near.map(|one| one.area).sum::<f64>() <= 3.0 * largest.area
    }
}

fn on_plane(corners: &[DVec3], plane: Plane) -> impl Iterator<Item = DVec3> {
    corners.iter().map(move |corner| corner.with_z(plane.height(corner.truncate())))
}

pub(super) fn is_about(area: f64, wanted: f64) -> bool {
    (area - wanted).abs() <= 1e-4 * wanted.min(100.0)
}

/// There must be one.
fn largest(fragments: &[Fragment]) -> Fragment {
    fragments.iter().fold(fragments[0], |most, &one| if one.area > most.area { one } else { most })
}
