//! A ship, a lift or a train, as a designer describes it.

use landmark_common::geometry::bounds;

use super::check;
use crate::item::Extent;
use crate::{Dock, Geometry, Obstacle, Transform};

/// Ground that moves, and carries the agents on it. It has a mesh of its own for each profile, in its own
/// coordinates, so moving it rebuilds nothing. Routes lead over it from each of its docks to the others.
///
/// ```
/// use waymark_scene::{Dock, Geometry, Platform, Transform};
///
/// let floor = |y| Dock::new(Transform::at([10.0, y, 0.0]), [-1.0, 0.0, 0.0], [7.5, y, 0.0]);
/// let lift = Platform::new("lift", Geometry::cuboid([-1.5, -0.2, -1.5], [1.5, 0.0, 1.5]))
///     .with_dock(floor(0.0))
///     .with_dock(floor(4.0))
///     .with_transform(floor(0.0).pose);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Platform {
    /// What the game finds it by, and what paths call a ride on it. Unique in a scene and in a navigator.
    pub name: String,
    /// Its deck and all that stands on it, in its own coordinates.
    pub geometry: Vec<Geometry>,
    /// Shapes on its deck that agents keep clear of, in its own coordinates.
    pub obstacles: Vec<Obstacle>,
    /// Where it joins the ground. Events name them by their index.
    pub docks: Vec<Dock>,
    /// Where it is.
    pub transform: Transform,
    /// What a ride costs for each unit of the straight way between two docks. 0 or more; default 1.
    pub cost: f32,
    /// How many agents may board it, from 1 up. Default: as many as find room.
    pub capacity: Option<u32>,
    #[doc(hidden)]
    pub _more: (),
}

impl Platform {
    /// The most docks of one platform. Each two of them take a link in every profile's mesh.
    pub const MAX_DOCKS: usize = 128;

    /// A platform at the origin, without docks.
    pub fn new(name: impl Into<String>, deck: Geometry) -> Self {
        Self::without_deck(name.into()).with_geometry(deck)
    }

    pub(crate) fn without_deck(name: String) -> Self {
        let (geometry, obstacles, docks, transform) = Default::default();
        Self { name, geometry, obstacles, docks, transform, cost: 1.0, capacity: None, _more: () }
    }

    landmark_common::setters! {
        with_transform => transform: Transform,
        with_cost => cost: f32,
        with_capacity => capacity: u32,
    }

    adders! {
        with_geometry => geometry: Geometry,
        with_obstacle => obstacles: Obstacle,
        with_dock => docks: Dock,
    }

    /// The same platform and docks, in a scene that is placed by `outer`.
    pub(super) fn within(&self, outer: &Transform) -> Self {
        let dock = |dock: &Dock| Dock {
            pose: outer.after(&dock.pose),
            on_ground: outer.apply(dock.on_ground),
            ..*dock
        };
        let docks = self.docks.iter().map(dock).collect();
        Self { docks, transform: outer.after(&self.transform), ..self.clone() }
    }

    /// Around the feet of its docks, which are all that the ground's meshes know of it.
    pub(crate) fn extent(&self) -> Option<Extent> {
        bounds(self.docks.iter().map(|dock| dock.on_ground))
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        check::name("name", &self.name)?;
        self.transform.validate().map_err(|problem| problem.to_string())?;
        if self.geometry.iter().all(|geometry| geometry.bounds().is_none()) {
            return Err("it has no triangles; give it the geometry of its deck".into());
        }
        for geometry in &self.geometry {
            geometry.validate().map_err(|problem| format!("its geometry: {problem}"))?;
        }
        for obstacle in &self.obstacles {
            check::obstacle(obstacle).map_err(|problem| format!("an obstacle: {problem}"))?;
            if obstacle.break_cost().is_some() {
                return Err(
                    "an obstacle on a deck cannot be broken; take its break_cost away".into()
                );
            }
        }
        if self.docks.len() > Self::MAX_DOCKS {
            let count = self.docks.len();
            return Err(format!("it has {count} docks; give {} at most", Self::MAX_DOCKS));
        }
        for (index, dock) in self.docks.iter().enumerate() {
            dock.validate().map_err(|problem| format!("dock {index}: {problem}"))?;
        }
        match self.capacity {
            Some(0) => Err("capacity is 0; give 1 or more".into()),
            _ => check::cost(self.cost),
        }
    }
}
