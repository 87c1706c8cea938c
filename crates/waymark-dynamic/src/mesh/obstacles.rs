//! Obstacles among the colliders. They are cut from polygons, so they need no bake.

use crate::{DynamicNavMesh, IntoVec3, Obstacle, ObstacleRef, Result};

impl DynamicNavMesh {
    /// Adds an obstacle. It blocks or marks whatever ground is there, that of colliders too, and is
    /// several times as fast to change as a collider.
    pub fn insert_obstacle(&mut self, obstacle: Obstacle) -> Result<ObstacleRef> {
        Ok(self.cache.insert_obstacle(obstacle)?)
    }

    /// Adds or replaces an obstacle under a handle of your choice; see
    /// [`TileCache::set_obstacle`](crate::TileCache::set_obstacle).
    pub fn set_obstacle(&mut self, handle: ObstacleRef, obstacle: Obstacle) -> Result<()> {
        Ok(self.cache.set_obstacle(handle, obstacle)?)
    }

    /// Moves an obstacle's [position](Obstacle::position).
    pub fn move_obstacle(&mut self, obstacle: ObstacleRef, position: impl IntoVec3) -> Result<()> {
        Ok(self.cache.move_obstacle(obstacle, position)?)
    }

    /// Gives a handle another obstacle: to turn it, resize it or change its area.
    pub fn replace_obstacle(&mut self, obstacle: ObstacleRef, new: Obstacle) -> Result<()> {
        Ok(self.cache.replace_obstacle(obstacle, new)?)
    }

    /// Removes an obstacle.
    pub fn remove_obstacle(&mut self, obstacle: ObstacleRef) -> Result<()> {
        Ok(self.cache.remove_obstacle(obstacle)?)
    }
}
