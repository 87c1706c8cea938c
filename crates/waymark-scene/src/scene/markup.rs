//! What a designer adds to the triangles: obstacles, areas and links.

use super::check;
use crate::{IntoVec3, Transform, Vec3};

/// A box that agents keep their whole body clear of. Nobody steps onto it, however low it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Obstacle {
    /// Its least corner.
    pub min: Vec3,
    /// Its greatest corner.
    pub max: Vec3,
    /// Turns and moves the box.
    pub transform: Transform,
    #[doc(hidden)]
    pub _more: (),
}

impl Obstacle {
    /// The box from `min` to `max`.
    pub fn new(min: impl IntoVec3, max: impl IntoVec3) -> Self {
        let (min, max) = (min.into_vec3(), max.into_vec3());
        Self { min, max, transform: Transform::default(), _more: () }
    }

    landmark_common::setters! { with_transform => transform: Transform, }

    pub(crate) fn check(&self) -> Result<(), String> {
        check::extent(self.min, self.max)?;
        self.transform.check()
    }
}

/// A box whose ground has its own cost, or is blocked.
#[derive(Clone, Debug, PartialEq)]
pub struct Area {
    /// What messages call it.
    pub name: String,
    /// Its least corner.
    pub min: Vec3,
    /// Its greatest corner.
    pub max: Vec3,
    /// Turns and moves the box.
    pub transform: Transform,
    /// What a unit of distance costs, where plain ground costs 1. 0 or more; default 1.
    pub cost: f32,
    /// Whether it has no mesh. Agents then keep their radius from it. Default: false.
    pub blocked: bool,
    #[doc(hidden)]
    pub _more: (),
}

impl Area {
    /// The box from `min` to `max`, at the cost of plain ground.
    pub fn new(name: impl Into<String>, min: impl IntoVec3, max: impl IntoVec3) -> Self {
        let Obstacle { min, max, transform, .. } = Obstacle::new(min, max);
        Self { name: name.into(), min, max, transform, cost: 1.0, blocked: false, _more: () }
    }

    landmark_common::setters! {
        with_transform => transform: Transform,
        with_cost => cost: f32,
        with_blocked => blocked: bool,
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        check::extent(self.min, self.max)?;
        check::cost(self.cost)?;
        self.transform.check()
    }
}

/// A way between two points that is not a walk: a ladder, a jump, a teleporter.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    /// What paths call it. Unique in a scene.
    pub id: String,
    /// Where it is entered.
    pub start: Vec3,
    /// Where it is left.
    pub end: Vec3,
    /// Whether it can be taken backwards too. Default: true.
    pub bidirectional: bool,
    /// What a unit of its length costs. 0 or more; default 1.
    pub cost: f32,
    /// Whether it starts out open; see [`Navigator::set_link_enabled`](crate::Navigator::set_link_enabled).
    /// Default: true.
    pub enabled: bool,
    /// Profiles with a larger radius do not get it. Default: none.
    pub max_radius: Option<f32>,
    #[doc(hidden)]
    pub _more: (),
}

impl Link {
    /// An open two-way link for everybody.
    pub fn new(id: impl Into<String>, start: impl IntoVec3, end: impl IntoVec3) -> Self {
        Self {
            id: id.into(),
            start: start.into_vec3(),
            end: end.into_vec3(),
            bidirectional: true,
            cost: 1.0,
            enabled: true,
            max_radius: None,
            _more: (),
        }
    }

    landmark_common::setters! {
        with_bidirectional => bidirectional: bool,
        with_cost => cost: f32,
        with_enabled => enabled: bool,
        with_max_radius => max_radius: f32,
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        check::name("id", &self.id)?;
        check::point("start", self.start)?;
        check::point("end", self.end)?;
        if self.start == self.end {
            return Err(format!("start and end are both {}; move one", self.start));
        }
        match self.max_radius {
            Some(radius) if radius.is_nan() || radius < 0.0 => {
                Err(format!("max_radius is {radius}; give 0 or more"))
            }
            _ => check::cost(self.cost),
        }
    }
}
