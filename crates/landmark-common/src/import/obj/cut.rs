//! The outline of one concave face in, the triangles that cover it out, by `i_triangle`.
//!
//! That crate works on integers, so the result is the same on every platform. An outline may touch
//! itself, as it does round a hole. Where it crosses itself, it gets a new corner.

use alloc::vec::Vec;

use glam::DVec2;
use i_triangle::i_overlay::core::overlay::IntOverlayOptions;
use i_triangle::i_overlay::i_float::int::point::IntPoint;
use i_triangle::int::triangulation::IntTriangulation;
use i_triangle::int::triangulator::IntTriangulator;
use i_triangle::int::validation::Validation;

/// The most corners in a concave face. Parts of the work are quadratic in them.
const MAX_CORNERS: usize = 8192;
/// A face's edges may cross as often as it has corners, or this often if that is more. A tangle of
/// many corners has millions of crossings, and each would become a vertex.
const CROSSINGS_IN_ANY_FACE: usize = 32;
/// A face is scaled to this many bits: finer than `f32`, and with room for the crate's products.
const GRID_BITS: i32 = 28;

/// A limit that a face is above.
#[derive(Debug, thiserror::Error)]
pub(super) enum Excess {
    #[error("this concave face has {0} corners, above the limit of {MAX_CORNERS}")]
    Corners(usize),
    #[error("this face's edges cross each other more often than the limit of {0}")]
    Crossings(usize),
}

/// A point on an outline.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Corner(usize),
    /// A `share` of the way from the corner `from` to the next.
    OnEdge {
        from: usize,
        share: f64,
    },
}

/// Keeps its memory from face to face.
pub(super) struct Cutter {
    triangulator: IntTriangulator<i32, u32>,
    triangulation: IntTriangulation<i32, u32>,
    /// On the grid.
    outline: Vec<DVec2>,
}

impl Cutter {
    pub(super) fn new() -> Self {
        // A corner that is in line with its neighbours here may still be above or below them.
        let options = IntOverlayOptions::keep_all_points();
        let validation = Validation { options, ..Validation::default() };
        let mut triangulator = IntTriangulator::new(0, validation, Default::default());
        triangulator.earcut = true;
        Self { triangulator, triangulation: IntTriangulation::default(), outline: Vec::new() }
    }

    /// The points that the triangles use, and three indices into those for each triangle. Triangles
    /// run counter-clockwise.
    pub(super) fn cut(
        &mut self,
        outline: &[DVec2],
    ) -> Result<(impl Iterator<Item = Place>, &[u32]), Excess> {
        if outline.len() > MAX_CORNERS {
            return Err(Excess::Corners(outline.len()));
        }
        self.snap(outline);
        let limit = outline.len().max(CROSSINGS_IN_ANY_FACE);
        if has_more_crossings(&self.outline, limit) {
            return Err(Excess::Crossings(limit));
        }
        let contour = self.outline.iter().map(|p| IntPoint::new(p.x as i32, p.y as i32)).collect();
        self.triangulator.triangulate_contour_into(contour, &mut self.triangulation);
        let IntTriangulation { points, indices } = &self.triangulation;
        Ok((points.iter().map(|p| self.place(DVec2::new(p.x.into(), p.y.into()))), indices))
    }

    /// Scaling by a power of two is exact, so corners that were in line nearly always stay so.
    fn snap(&mut self, outline: &[DVec2]) {
        let size = outline.iter().fold(0.0, |size, point| point.abs().max_element().max(size));
        let scale = libm::scalbn(1.0, GRID_BITS - libm::frexp(size).1);
        self.outline.clear();
        self.outline.extend(outline.iter().map(|&point| (point * scale).trunc()));
    }

    fn place(&self, point: DVec2) -> Place {
        let corner = self.outline.iter().position(|&corner| corner == point);
        corner.map_or_else(|| self.on_nearest_edge(point), Place::Corner)
    }

    fn on_nearest_edge(&self, point: DVec2) -> Place {
        let places = edges(&self.outline).enumerate().map(|(from, [start, end])| {
            let (offset, along) = (point - start, end - start);
            let share = (offset.dot(along) / along.length_squared().max(1.0)).clamp(0.0, 1.0);
            (offset.distance_squared(along * share), Place::OnEdge { from, share })
        });
        places.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Place::Corner(0), |(_, place)| place)
    }
}

fn edges(outline: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> {
    let ends = outline.iter().skip(1).chain(outline.first());
    outline.iter().zip(ends).map(|(&start, &end)| [start, end])
}

fn has_more_crossings(outline: &[DVec2], limit: usize) -> bool {
    if outline.len() * outline.len() / 2 <= limit {
        return false;
    }
    // In order of their left ends, an edge can only cross those that start before it ends.
    let left_first = |[a, b]: [DVec2; 2]| if a.x <= b.x { [a, b] } else { [b, a] };
    let mut edges: Vec<_> = edges(outline).map(left_first).collect();
    edges.sort_unstable_by_key(|[left, _]| left.x as i32);
    let mut crossings = edges.iter().enumerate().flat_map(|(i, &edge)| {
        let beside = edges[i + 1..].iter().take_while(move |[left, _]| left.x <= edge[1].x);
        beside.filter(move |&&other| cross(edge, other))
    });
    crossings.nth(limit).is_some()
}

/// Edges that run along each other count too, since each is cut at the other's ends.
fn cross(one: [DVec2; 2], other: [DVec2; 2]) -> bool {
    let sides = |[start, end]: [DVec2; 2], points: [DVec2; 2]| {
        points.map(|p| (end - start).perp_dot(p - start))
    };
    let ([a, b], [c, d]) = (sides(one, other), sides(other, one));
    if a == 0.0 && b == 0.0 {
        let along = one[1] - one[0];
        let [from, to] = other.map(|point| along.dot(point - one[0]));
        return from.max(to) > 0.0 && from.min(to) < along.length_squared();
    }
    a * b < 0.0 && c * d < 0.0
}
