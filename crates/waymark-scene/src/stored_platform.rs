//! A platform as artifacts and saves hold it. These types are the format: JSON depends on the names of
//! their fields, and postcard on their order.

use serde::{Deserialize, Serialize};
use waymark_dynamic::GeometryTable;

use crate::{Dock, Geometry, Obstacle, Platform, Transform, Vec3};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct StoredPose(#[serde(with = "waymark_crowd::saved_pose")] pub(crate) Transform);

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredPlatform {
    name: String,
    /// Indices into a table.
    geometry: Vec<u32>,
    obstacles: Vec<Obstacle>,
    docks: Vec<StoredDock>,
    transform: StoredPose,
    cost: f32,
    capacity: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct StoredDock {
    pose: StoredPose,
    on_deck: Vec3,
    on_ground: Vec3,
    tolerance: f32,
    max_angle: f32,
}

// Each conversion names every field, so that a new one cannot be left out unseen.

impl StoredPlatform {
    pub(crate) fn of(platform: Platform, table: &mut GeometryTable) -> Self {
        let Platform { name, geometry, obstacles, docks, transform, cost, capacity, _more } =
            platform;
        let dock = |Dock { pose, on_deck, on_ground, tolerance, max_angle, _more }| StoredDock {
            pose: StoredPose(pose),
            on_deck,
            on_ground,
            tolerance,
            max_angle,
        };
        let geometry = geometry.iter().map(|one| table.insert(one)).collect();
        let (docks, transform) = (docks.into_iter().map(dock).collect(), StoredPose(transform));
        Self { name, geometry, obstacles, docks, transform, cost, capacity }
    }

    /// `table` is the content of the table that it was stored with.
    pub(crate) fn platform(self, table: &[Geometry]) -> Result<Platform, String> {
        let Self { name, geometry, obstacles, docks, transform, cost, capacity } = self;
        let dock = |StoredDock { pose, on_deck, on_ground, tolerance, max_angle }| Dock {
            pose: pose.0,
            on_deck,
            on_ground,
            tolerance,
            max_angle,
            _more: (),
        };
        let geometry = geometry.iter().map(|&index| table.get(index as usize).cloned());
        let geometry = geometry.collect::<Option<_>>().ok_or("a platform lacks its geometry")?;
        let (docks, transform) = (docks.into_iter().map(dock).collect(), transform.0);
        let platform =
            Platform { name, geometry, obstacles, docks, transform, cost, capacity, _more: () };
        platform.check().map(|()| platform)
    }
}
