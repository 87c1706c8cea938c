//! What the cutter is given: a convex outline as half-planes, a range of heights and an effect.

use alloc::vec::Vec;
use core::cmp::{Ordering, Reverse};
use core::f64::consts::TAU;

use glam::DVec2;
use landmark_common::geometry::convex_hull_xz;

use super::plane::{Datum, HalfPlane, Rectangle, in_plan};
use crate::{DetourError, IntoVec3, PolyFlags, Result, Vec3, check};

/// The most sides that stand for a whole circle.
const MAX_SIDES: f64 = 1024.0;

/// What a [`Cut`] does to the ground inside it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effect {
    /// Takes it away. This wins over every mark.
    #[default]
    Block,
    /// Changes its area id, its flags or both. Where marks overlap, each of the two comes from the
    /// mark with the highest priority that sets it.
    Mark {
        /// The new area id, below 64.
        area: Option<u8>,
        /// The new flags.
        flags: Option<PolyFlags>,
        /// Higher wins. In a tie the higher area id does.
        priority: u64,
    },
}

/// An upright convex prism to take out of a tile, or to mark in it, with
/// [`TileData::cut`](crate::TileData::cut).
#[derive(Debug, Clone, PartialEq)]
pub struct Cut {
    /// Counter-clockwise.
    pub(super) sides: Vec<HalfPlane>,
    pub(super) bounds: Rectangle,
    pub(super) min_y: f32,
    pub(super) max_y: f32,
    /// It takes the place of `max_y` on a level polygon, if it is lower.
    pub(super) max_level_y: f32,
    /// The range of heights is measured from this.
    pub(super) datum: Datum,
    pub(super) effect: Effect,
    pub(super) gate: Option<u64>,
    /// Whether its gate stands for something that nobody may touch.
    pub(super) is_solid_gate: bool,
    pub(super) item: u64,
}

impl Cut {
    /// Blocks the convex hull of `points`, seen from above, at every height.
    ///
    /// # Errors
    /// There is no point, or one is not finite or beyond ±1e9.
    pub fn new(points: impl IntoIterator<Item = impl IntoVec3>) -> Result<Self> {
        Self::around(points, 0.0, 0.0)
    }

    /// Like [`new`](Self::new), with all that is within `radius` of the hull, so one point gives a
    /// circle. Straight sides stand for the arcs, and reach up to `tolerance` beyond them.
    pub fn around(
        points: impl IntoIterator<Item = impl IntoVec3>,
        radius: f32,
        tolerance: f32,
    ) -> Result<Self> {
        let points = points.into_iter().map(|point| check::position("points", point.into_vec3()));
        let hull = convex_hull_xz(points.collect::<Result<Vec<Vec3>>>()?);
        let hull: Vec<DVec2> = hull.into_iter().map(in_plan).collect();
        if hull.is_empty() {
            return Err(DetourError::invalid("points", "is empty; an outline needs at least one"));
        }
        let radius = f64::from(check::non_negative("radius", radius)?);
        let step = widest_step(radius, check::non_negative("tolerance", tolerance)?.into());
        Ok(Self {
            sides: sides_around(&hull, radius, step),
            bounds: Rectangle::around(hull).grown(radius / libm::cos(step / 2.0)),
            min_y: f32::NEG_INFINITY,
            max_y: f32::INFINITY,
            max_level_y: f32::INFINITY,
            datum: Datum::default(),
            effect: Effect::Block,
            gate: None,
            is_solid_gate: false,
            item: 0,
        })
    }

    /// Acts only on ground from `min_y` to `max_y`.
    #[must_use]
    pub fn between(self, min_y: f32, max_y: f32) -> Self {
        Self { min_y, max_y, ..self }
    }

    /// Spares level polygons above `max_y`. Their heights are nearly true, so they need less allowance
    /// than those that approximate uneven ground.
    #[must_use]
    pub fn sparing_level_ground_above(self, max_y: f32) -> Self {
        Self { max_level_y: max_y, ..self }
    }

    /// Does this instead of blocking.
    #[must_use]
    pub fn with_effect(self, effect: Effect) -> Self {
        Self { effect, ..self }
    }

    /// Makes the ground inside it part of a [gate](crate::NavMesh::set_gate), instead of blocking it
    /// and besides what it marks. No mark takes ground out of a gate, and ground can be in several.
    #[must_use]
    pub fn with_gate(self, gate: u64) -> Self {
        let effect = match self.effect {
            Effect::Block => Effect::Mark { area: None, flags: None, priority: 0 },
            mark => mark,
        };
        Self { effect, gate: Some(gate), ..self }
    }

    /// Like [`with_gate`](Self::with_gate), for a gate that gets a [break cost](crate::NavMesh::set_break_cost).
    /// Its outline errs on the large side, as that of a cut which blocks does.
    #[must_use]
    pub fn with_breakable_gate(self, gate: u64) -> Self {
        Self { is_solid_gate: true, ..self.with_gate(gate) }
    }

    /// Gives it a number of your own, which [`Poly::blocked_by`](crate::Poly::blocked_by) reports.
    #[must_use]
    pub fn with_item(self, item: u64) -> Self {
        Self { item, ..self }
    }

    /// The order in which cuts are made: those that win come first.
    ///
    /// Equals go by their shapes, and not by their items, which often tell when they were added. A
    /// hash scatters them, because cuts that sweep across a polygon take quadratic time.
    pub(super) fn precedence(&self, other: &Self) -> Ordering {
        let rank = |cut: &Self| match cut.effect {
            Effect::Block => None,
            Effect::Mark { area, flags, priority } => {
                Some(Reverse((priority, area, flags.map(|flags| flags.bits()))))
            }
        };
        let scatter = |cut: &Self| {
            let mix = |hash: u64, bits: u64| {
                (hash.rotate_left(29) ^ bits ^ (bits >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
            };
            cut.bounds.min.to_array().map(f64::to_bits).into_iter().fold(0, mix)
        };
        (rank(self).cmp(&rank(other)))
            .then_with(|| scatter(self).cmp(&scatter(other)))
            .then_with(|| self.shape_bits().cmp(other.shape_bits()))
            .then(self.gate.cmp(&other.gate))
            .then(self.is_solid_gate.cmp(&other.is_solid_gate))
            .then(self.item.cmp(&other.item))
    }

    fn shape_bits(&self) -> impl Iterator<Item = u64> {
        let sides = self.sides.iter().flat_map(|side| [side.normal.x, side.normal.y, side.offset]);
        let Datum { gradient, at_origin } = self.datum;
        let heights = [self.min_y.into(), self.max_y.into(), gradient.x, gradient.y, at_origin];
        sides.chain(heights).chain([self.max_level_y.into()]).map(f64::to_bits)
    }
}

/// The angle between two tangents of a circle that meet `tolerance` outside it.
fn widest_step(radius: f64, tolerance: f64) -> f64 {
    // Sharper corners than this would grow spikes when the outline is widened for rounding.
    const WIDEST: f64 = 2.0;
    if radius == 0.0 {
        return WIDEST;
    }
    (2.0 * libm::acos(radius / (radius + tolerance))).clamp(TAU / MAX_SIDES, WIDEST)
}

/// The hull's edges moved out by `radius`, with tangents of the arc around each corner between them.
fn sides_around(hull: &[DVec2], radius: f64, widest_step: f64) -> Vec<HalfPlane> {
    let mut sides = Vec::with_capacity(16);
    let mut add_arc = |corner: DVec2, mut normal: DVec2, angle: f64, steps: f64| {
        let (sin, cos) = libm::sincos(angle / steps);
        for _ in 0..steps as usize {
            sides.push(HalfPlane { normal, offset: normal.dot(corner) + radius });
            normal = DVec2::new(cos, sin).rotate(normal);
        }
    };
    if let [centre] = *hull {
        // With a multiple of four sides, a circle is exact along both axes.
        add_arc(centre, DVec2::X, TAU, 4.0 * libm::ceil(TAU / widest_step / 4.0));
        return sides;
    }
    for (at, &corner) in hull.iter().enumerate() {
        let before = HalfPlane::inside(hull[(at + hull.len() - 1) % hull.len()], corner).normal;
        let after = HalfPlane::inside(corner, hull[(at + 1) % hull.len()]).normal;
        let angle = libm::atan2(before.perp_dot(after).abs(), before.dot(after));
        add_arc(corner, before, angle, libm::ceil(angle / widest_step).max(1.0));
    }
    sides
}
