//! Obstacles as the caller describes them.

mod draw;
mod placed;
mod shape;

use alloc::borrow::Cow;
use alloc::vec::Vec;

use landmark::{NULL_AREA, WALKABLE_AREA};
use landmark_common::{Placement, Transform};

use crate::{IntoVec3, Result, TileCacheError, Vec3};
pub(crate) use placed::{Placed, Reach};
pub use shape::Shape;

const GATE_BIT: u64 = 1 << 62;

/// The handle of an obstacle. A cache never gives out the same one twice, and saves keep it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[doc(alias = "dtObstacleRef")]
pub struct ObstacleRef(pub(crate) u64);

impl ObstacleRef {
    /// The handle as a number, which is never 0. [`Poly::blocked_by`](waymark::Poly::blocked_by)
    /// gives it for each wall that the obstacle makes.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The handle that [`to_bits`](Self::to_bits) gave this number for.
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// The number of its gate, if it [can be broken](Obstacle::with_break_cost) and was given none. It
    /// is far from the small numbers that other gates tend to have.
    pub fn to_gate(self) -> u64 {
        self.0 ^ GATE_BIT
    }

    /// The handle that [`to_gate`](Self::to_gate) gave this number for.
    pub fn from_gate(gate: u64) -> Self {
        Self(gate ^ GATE_BIT)
    }
}

/// Keeps apart ground that comes from different sources: an obstacle [`within`](Obstacle::within) a
/// scope acts only on the [base tiles](crate::BaseTile) that have it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Scope(pub u64);

impl Scope {
    /// The default. An obstacle that has it acts on all ground.
    pub const WORLD: Self = Self(0);
}

/// Something that blocks ground or marks it. Mistakes are reported when it is added to a cache, or when
/// its scene is checked.
///
/// It acts on the ground where an agent would touch it: within the agent's radius of it, and from
/// its top down to the agent's height below its bottom. Nobody steps onto it, however low it is.
#[derive(Debug, Clone)]
#[doc(alias = "dtTileCacheObstacle")]
pub struct Obstacle {
    /// As it was given. Moves leave it so, or their rounding would add up.
    pub(crate) given: Shape,
    pub(crate) position: Vec3,
    /// Turns and moves the shape. A tilted one counts as the upright prism around it.
    pub transform: Transform,
    pub(crate) area: u8,
    pub(crate) area_rank: Option<u64>,
    pub(crate) scope: Scope,
    pub(crate) gate: Option<u64>,
    pub(crate) break_cost: Option<f32>,
}

impl Obstacle {
    /// The box from `min` to `max`. Its position is its centre.
    pub fn new(min: impl IntoVec3, max: impl IntoVec3) -> Self {
        Shape::Box { min: min.into_vec3(), max: max.into_vec3() }.into()
    }

    /// An upright cylinder that stands on `base`, which is its position.
    pub fn cylinder(base: impl IntoVec3, radius: f32, height: f32) -> Self {
        Shape::Cylinder { base: base.into_vec3(), radius, height }.into()
    }

    /// A box that is turned about y. Its position is its centre.
    pub fn oriented_box(
        center: impl IntoVec3,
        half_extents: impl IntoVec3,
        y_radians: f32,
    ) -> Self {
        let (center, half_extents) = (center.into_vec3(), half_extents.into_vec3());
        Shape::OrientedBox { center, half_extents, y_radians }.into()
    }

    /// An upright prism over a convex outline of up to 256 corners, wound either way. Its position
    /// is the middle of the outline's bounds, at `min_y`.
    pub fn prism(outline: impl IntoIterator<Item = impl IntoVec3>, min_y: f32, max_y: f32) -> Self {
        Shape::prism(outline, min_y, max_y).into()
    }

    landmark_common::setters! { with_transform => transform: Transform, }

    /// Gives the ground an area id from 1 to 62 instead of blocking it, which is area 0. Where
    /// obstacles overlap, blocking wins and then the highest id. 63 makes plain ground.
    #[must_use]
    pub fn with_area(self, area: u8) -> Self {
        Self { area, ..self }
    }

    /// Makes the ground that it marks part of a [gate](waymark::NavMesh::set_gate), whatever else marks
    /// that ground. One that blocks ignores this unless it [can be broken](Self::with_break_cost), so give it
    /// an [area](Self::with_area) too.
    #[must_use]
    pub fn with_gate(self, gate: u64) -> Self {
        Self { gate: Some(gate), ..self }
    }

    /// Lets those who may break things [plan a way through it](waymark::NavMeshQuery::find_breach), for
    /// this cost from 0 to 1e9, which is paid once and is in the units of path costs. It blocks everybody
    /// until it is removed.
    ///
    /// Its ground stays in the mesh, as a gate that no key opens: the one [given](Self::with_gate), or else
    /// [that of its handle](ObstacleRef::to_gate). Obstacles that share a gate break together, at the
    /// highest of their costs.
    #[must_use]
    pub fn with_break_cost(self, cost: f32) -> Self {
        // Adding zero turns a negative zero into zero.
        Self { break_cost: Some(cost + 0.0), ..self }
    }

    /// The same obstacle somewhere else, before its transform.
    #[must_use]
    pub fn with_position(self, position: impl IntoVec3) -> Self {
        Self { position: position.into_vec3(), ..self }
    }

    /// Makes it an area: it has no body, and acts on just the ground that is inside it. If it blocks
    /// that, agents keep their radius from it. Among areas the highest `rank` wins, and an obstacle
    /// wins over them all.
    #[must_use]
    pub fn into_area(self, rank: u64) -> Self {
        Self { area_rank: Some(rank), ..self }
    }

    /// Confines it to the ground of one scope.
    #[must_use]
    pub fn within(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    /// Where it is, before its transform.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// Its form, at its position and before its transform.
    pub fn shape(&self) -> Cow<'_, Shape> {
        match self.position == self.given.position() {
            true => Cow::Borrowed(&self.given),
            false => Cow::Owned(self.given.moved_to(self.position)),
        }
    }

    /// The area id that it gives the ground; 0 if it blocks it.
    pub fn area(&self) -> u8 {
        self.area
    }

    /// The gate that it was given.
    pub fn gate(&self) -> Option<u64> {
        self.gate
    }

    /// What it costs to break, if it can be broken.
    pub fn break_cost(&self) -> Option<f32> {
        self.break_cost
    }

    /// Its rank, if it [is an area](Self::into_area).
    pub fn area_rank(&self) -> Option<u64> {
        self.area_rank
    }

    /// The ground that it is confined to.
    pub fn scope(&self) -> Scope {
        self.scope
    }

    /// The corners of its underside and then those of its top, after its transform.
    pub fn corners(&self) -> Vec<Vec3> {
        let (shape, placement) = (self.shape(), Placement::of(&self.transform));
        let outline = shape.outline();
        let ring = |y: f32| outline.iter().map(move |corner| placement.place(corner.with_y(y)));
        shape.heights().into_iter().flat_map(ring).collect()
    }

    /// The least and the greatest corner of the box around it, after its transform.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        placed::Solid::of(self).bounds
    }

    /// Checks every part, and names the first that is out of range.
    pub fn validate(&self) -> Result<()> {
        self.given.validate()?;
        shape::check_point("position", self.position)?;
        if self.area > WALKABLE_AREA {
            let problem = format_args!("is {}; area ids run from 0 to 63", self.area);
            return Err(TileCacheError::invalid("area", problem));
        }
        if let Some(cost) = self.break_cost {
            if !(0.0..=waymark::MAX_COST).contains(&cost) {
                let problem = format_args!("is {cost}; give a number from 0 to 1e9");
                return Err(TileCacheError::invalid("break_cost", problem));
            } else if self.area != NULL_AREA {
                let problem = "is given with an area, but only what blocks can be broken";
                return Err(TileCacheError::invalid("break_cost", problem));
            }
        }
        self.transform.validate().map_err(|error| {
            TileCacheError::invalid("transform", format_args!("cannot be used: its {error}"))
        })
    }
}

impl From<Shape> for Obstacle {
    fn from(shape: Shape) -> Self {
        Self {
            position: shape.position(),
            given: shape,
            transform: Transform::default(),
            area: NULL_AREA,
            area_rank: None,
            scope: Scope::WORLD,
            gate: None,
            break_cost: None,
        }
    }
}

/// Two are equal if they are alike now, however each came to its position.
impl PartialEq for Obstacle {
    fn eq(&self, other: &Self) -> bool {
        let settings = |one: &Self| (one.transform, one.area, one.area_rank, one.scope, one.gate);
        let is_same_shape = (self.position == other.position && self.given == other.given)
            || self.shape() == other.shape();
        is_same_shape && settings(self) == settings(other) && self.break_cost == other.break_cost
    }
}
