//! What a designer adds to the triangles and the obstacles: areas.

use super::check;
use crate::{IntoVec3, Obstacle, Shape, Transform, Vec3};

/// A shape whose ground has its own cost and speed, or is blocked.
#[derive(Clone, Debug, PartialEq)]
pub struct Area {
    /// What messages and [events](crate::WorldEvent::EnteredArea) call it.
    pub name: String,
    /// What it covers.
    pub shape: Shape,
    /// Turns and moves the shape. A tilted one counts as the upright prism around it.
    pub transform: Transform,
    /// What a unit of distance costs, where plain ground costs 1. 0 or more; default 1.
    pub cost: f32,
    /// What multiplies the speed of agents in it, from 0.01 to 100. It changes no route. Default: 1.
    pub speed: f32,
    /// Whether it has no mesh. Agents then keep their radius from it. Default: false.
    pub blocked: bool,
    /// Makes it a gate, which only those who hold this key may enter. Default: none.
    pub key: Option<String>,
    #[doc(hidden)]
    pub _more: (),
}

impl Area {
    /// The box from `min` to `max`, at the cost of plain ground.
    pub fn new(name: impl Into<String>, min: impl IntoVec3, max: impl IntoVec3) -> Self {
        Self::of_shape(name, Shape::Box { min: min.into_vec3(), max: max.into_vec3() })
    }

    /// An upright cylinder that stands on `base`.
    pub fn cylinder(
        name: impl Into<String>,
        base: impl IntoVec3,
        radius: f32,
        height: f32,
    ) -> Self {
        Self::of_shape(name, Shape::Cylinder { base: base.into_vec3(), radius, height })
    }

    /// An upright prism over a convex outline of up to 256 corners, wound either way.
    pub fn prism(
        name: impl Into<String>,
        outline: impl IntoIterator<Item = impl IntoVec3>,
        min_y: f32,
        max_y: f32,
    ) -> Self {
        Self::of_shape(name, Shape::prism(outline, min_y, max_y))
    }

    /// Any shape.
    pub fn of_shape(name: impl Into<String>, shape: Shape) -> Self {
        let (name, transform) = (name.into(), Transform::default());
        Self { name, shape, transform, cost: 1.0, speed: 1.0, blocked: false, key: None, _more: () }
    }

    landmark_common::setters! {
        with_transform => transform: Transform,
        with_cost => cost: f32,
        with_speed => speed: f32,
        with_blocked => blocked: bool,
    }

    /// Sets [`key`](Self::key), which is one line of text.
    #[must_use]
    pub fn with_key(self, key: impl Into<String>) -> Self {
        Self { key: Some(key.into()), ..self }
    }

    /// The corners of its underside and then those of its top, after its transform.
    pub fn corners(&self) -> Vec<Vec3> {
        self.volume().corners()
    }

    /// Its shape in its place.
    pub(crate) fn volume(&self) -> Obstacle {
        Obstacle::from(self.shape.clone()).with_transform(self.transform)
    }

    /// `None` if it is blocked.
    pub(crate) fn terrain(&self) -> Option<Terrain> {
        (!self.blocked).then(|| Terrain::new(self.cost, self.speed))
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        check::key(self.key.as_deref())?;
        if self.blocked && self.key.is_some() {
            return Err(
                "it is blocked and has a key, which would open nothing; unblock it to make \
                        a gate, or take the key away"
                    .into(),
            );
        }
        check::obstacle(&self.volume()).and(check::cost(self.cost)).and(check::speed(self.speed))
    }
}

/// The cost and the speed of some ground. Areas that have the same share an area id.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Terrain {
    cost_bits: u32,
    speed_bits: u32,
}

impl Terrain {
    pub(crate) const PLAIN: Self = Self::new(1.0, 1.0);

    /// Adding zero makes a negative zero plain.
    pub(crate) const fn new(cost: f32, speed: f32) -> Self {
        Self { cost_bits: (cost + 0.0).to_bits(), speed_bits: speed.to_bits() }
    }

    pub(crate) fn cost(self) -> f32 {
        f32::from_bits(self.cost_bits)
    }

    pub(crate) fn speed(self) -> f32 {
        f32::from_bits(self.speed_bits)
    }
}
