//! Edges in, the shapes out that they wind round within the tile.
//!
//! Winding numbers add up: 1 on the ground, less 1 for each thing that is taken from it. Whatever leaves the
//! tile is pressed flat against its sides, which changes no winding number inside. Most of it cancels out
//! there, and the overlay never sees it.

use alloc::vec::Vec;

use glam::IVec2;
use i_triangle::i_overlay::core::edge_data::{EdgeDataMerge, OverlayEdgeData};
use i_triangle::i_overlay::core::edge_overlay::{EdgeOverlay, InputEdge};
use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::i_overlay::core::overlay::ShapeType;
use i_triangle::i_overlay::core::overlay_rule::OverlayRule;
use i_triangle::i_overlay::core::solver::Solver;
use i_triangle::i_overlay::i_float::int::point::IntPoint;
use i_triangle::i_overlay::vector::edge::DataVectorShape;

use super::Crop;
use super::mesh::Beyond;
use crate::lattice::{NEG_X, NEG_Z, POS_X, POS_Z};

/// From this many edges on, the overlay is quicker with a grid than with a list. The tree that it would
/// choose is slower than either for such short edges.
const MANY_EDGES: usize = 6000;

/// Where edges coincide, the tile's side counts, and else a seam.
impl<C> OverlayEdgeData<C> for Beyond {
    type Store = ();

    fn merge(both: EdgeDataMerge<C, Self>, (): &mut ()) -> Self {
        match [both.lhs_data, both.rhs_data] {
            [portal @ Self::Portal(_), _] | [_, portal @ Self::Portal(_)] => portal,
            [Self::Wall, other] | [other, _] => other,
        }
    }
}

/// A place on a side of the tile where some edges along it start or end.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    side: usize,
    at: [i32; 2],
    /// How many more edges run towards higher coordinates after it than before it.
    change: i32,
}

pub(super) struct Drawing<'a> {
    overlay: EdgeOverlay<i32, Beyond>,
    crop: &'a Crop,
    turns: Vec<Turn>,
}

impl<'a> Drawing<'a> {
    pub(super) fn new(crop: &'a Crop) -> Self {
        Self { overlay: EdgeOverlay::new(64), crop, turns: Vec::new() }
    }

    /// All edges together must make closed loops.
    #[inline]
    pub(super) fn add(&mut self, edge @ [from, to]: [IVec2; 2], beyond: Beyond) {
        let Crop { min, max, .. } = *self.crop;
        if from.min(to).cmpgt(min).all() && from.max(to).cmplt(max).all() {
            return self.add_inside(edge, beyond);
        }
        for part in pressed(edge, 0, [min.x, max.x]) {
            for part @ [from, to] in pressed(part, 1, [min.y, max.y]) {
                let sides =
                    [(NEG_X, 0, min.x), (POS_X, 0, max.x), (NEG_Z, 1, min.y), (POS_Z, 1, max.y)];
                match sides.into_iter().find(|&(_, axis, at)| from[axis] == at && to[axis] == at) {
                    Some((side, ..)) => self.turns.extend([
                        Turn { side, at: from.into(), change: 1 },
                        Turn { side, at: to.into(), change: -1 },
                    ]),
                    None => self.add_inside(part, beyond),
                }
            }
        }
    }

    #[inline]
    fn add_inside(&mut self, [from, to]: [IVec2; 2], data: Beyond) {
        let (a, b) = (IntPoint::new(from.x, from.y), IntPoint::new(to.x, to.y));
        self.overlay.add_edge(InputEdge { a, b, data }, ShapeType::Subject);
    }

    pub(super) fn shapes(mut self) -> Vec<DataVectorShape<i32, Beyond>> {
        self.add_sides();
        let is_large = self.overlay.edges().nth(MANY_EDGES).is_some();
        self.overlay.solver = if is_large { Solver::FRAG } else { Solver::LIST };
        self.overlay.build_vector_shapes(OverlayRule::Subject, FillRule::Positive)
    }

    /// Adds what is left of the edges along the tile's sides.
    fn add_sides(&mut self) {
        let mut turns = core::mem::take(&mut self.turns);
        turns.sort_unstable();
        let (mut from, mut count) = (IVec2::ZERO, 0_i32);
        for turns in turns.chunk_by(|a, b| (a.side, a.at) == (b.side, b.at)) {
            let (Turn { side, at, .. }, change) =
                (turns[0], turns.iter().map(|turn| turn.change).sum::<i32>());
            if change != 0 {
                let edge = if count > 0 { [from, at.into()] } else { [at.into(), from] };
                (0..count.abs()).for_each(|_| self.add_inside(edge, self.crop.sides[side]));
                (from, count) = (at.into(), count + change);
            }
        }
    }
}

/// The parts of an edge once all that lies beyond two `limits` on an axis is moved onto them. The edge gets
/// the same points whichever way it runs.
fn pressed(
    edge @ [from, to]: [IVec2; 2],
    axis: usize,
    limits @ [low, high]: [i32; 2],
) -> impl Iterator<Item = [IVec2; 2]> {
    let is_rising = from[axis] <= to[axis];
    let [first, last] = if is_rising { edge } else { [to, from] };
    let along = (last - first).as_i64vec2();
    let crossing = |limit: i32| match limit {
        _ if limit <= first[axis] => first,
        _ if limit >= last[axis] => last,
        _ => {
            first
                + (along * i64::from(2 * (limit - first[axis])) + along[axis])
                    .map(|twice| twice.div_euclid(2 * along[axis]))
                    .as_ivec2()
        }
    };
    let [entry, exit] = limits.map(crossing);
    let mut points = if is_rising { [from, entry, exit, to] } else { [from, exit, entry, to] };
    points.iter_mut().for_each(|point| point[axis] = point[axis].max(low).min(high));
    (0..3).map(move |part| [points[part], points[part + 1]]).filter(|[from, to]| from != to)
}
