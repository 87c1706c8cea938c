//! Earlier states of a mesh, which share their colliders and ground with it.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::zones::Orders;
use super::{Colliders, Place, Space, StaticGround, Zones};
use crate::{ColliderId, DynamicError, DynamicNavMesh, Obstacle, ObstacleRef, Result, TileChanges};

/// A mesh's colliders, obstacles, zones and static ground at one moment, pending edits included. It takes a
/// pointer for each collider. Off-mesh connections, and what was set on polygons, are not part of it.
#[derive(Debug, Clone)]
pub struct Checkpoint {
    space: Arc<Space>,
    ground: Arc<BTreeMap<Place, StaticGround>>,
    zones: Zones,
    orders_of_zones: Orders,
    colliders: Colliders,
    obstacles: Vec<(ObstacleRef, Obstacle)>,
}

/// Makes and restores [`Checkpoint`]s. They are values: keep as many as you like, for as long.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct CheckpointManager;

impl CheckpointManager {
    /// A manager.
    pub fn new() -> Self {
        Self
    }

    /// The present state of `mesh`.
    pub fn create_checkpoint(&self, mesh: &DynamicNavMesh) -> Result<Checkpoint> {
        let obstacles = mesh.cache.obstacles().map(|(handle, obstacle)| (handle, obstacle.clone()));
        Ok(Checkpoint {
            space: mesh.space.clone(),
            ground: mesh.ground.clone(),
            zones: mesh.zones.clone(),
            orders_of_zones: mesh.orders_of_zones(),
            colliders: mesh.colliders.clone(),
            obstacles: obstacles.collect(),
        })
    }

    /// Takes `mesh` back or forth to `checkpoint` and updates it, which rebuilds only the tiles that
    /// differ. Colliders and obstacles get the ids that they had.
    ///
    /// # Errors
    /// The checkpoint is of another mesh, or the update failed.
    pub fn restore_checkpoint(
        &self,
        mesh: &mut DynamicNavMesh,
        checkpoint: &Checkpoint,
    ) -> Result<TileChanges> {
        if !Arc::ptr_eq(&mesh.space, &checkpoint.space) {
            return Err(DynamicError::invalid("checkpoint", "was made from another mesh"));
        }
        mesh.cache.set_obstacles(checkpoint.obstacles.iter().cloned())?;
        mesh.set_ground(checkpoint.ground.clone());
        mesh.restore_zones(&checkpoint.zones, &checkpoint.orders_of_zones);
        let ids: Vec<ColliderId> =
            mesh.colliders.keys().chain(checkpoint.colliders.keys()).copied().collect();
        for id in ids {
            if mesh.colliders.get(&id) != checkpoint.colliders.get(&id) {
                mesh.set(id, checkpoint.colliders.get(&id).cloned());
            }
        }
        mesh.update()
    }
}
