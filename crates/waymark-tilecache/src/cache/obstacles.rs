//! Adding, moving and removing obstacles. Each costs what its own tiles cost, in any size of world.

use alloc::sync::Arc;

use crate::obstacle::Placed;
use crate::{IntoVec3, Obstacle, ObstacleRef, Result, TileCache, TileCacheError};

impl TileCache {
    /// Adds an upright cylinder that stands on `position`.
    #[doc(alias = "addObstacle")]
    pub fn add_obstacle(
        &mut self,
        position: impl IntoVec3,
        radius: f32,
        height: f32,
    ) -> Result<ObstacleRef> {
        self.insert_obstacle(Obstacle::cylinder(position, radius, height))
    }

    /// Adds the box from `min` to `max`.
    #[doc(alias = "addBoxObstacle")]
    pub fn add_box_obstacle(
        &mut self,
        min: impl IntoVec3,
        max: impl IntoVec3,
    ) -> Result<ObstacleRef> {
        let (min, max) = (min.into_vec3(), max.into_vec3());
        if !(min.is_finite() && max.is_finite() && min.cmple(max).all()) {
            let problem =
                format_args!("is {min} and `max` is {max}; give finite corners, the lowest first");
            return Err(TileCacheError::invalid("min", problem));
        }
        self.insert_obstacle(Obstacle::aligned_box(min, max))
    }

    /// Adds a box that is turned about y.
    pub fn add_oriented_box_obstacle(
        &mut self,
        center: impl IntoVec3,
        half_extents: impl IntoVec3,
        y_radians: f32,
    ) -> Result<ObstacleRef> {
        self.insert_obstacle(Obstacle::oriented_box(center, half_extents, y_radians))
    }

    /// Adds any obstacle: a prism, say, or one that sets an area.
    pub fn insert_obstacle(&mut self, obstacle: Obstacle) -> Result<ObstacleRef> {
        let placed = Placed::new(obstacle)?;
        let spent = TileCacheError::OutOfMemory { resource: "obstacle handles; there are 2^64" };
        self.last_obstacle = self.last_obstacle.checked_add(1).ok_or(spent)?;
        let handle = ObstacleRef(self.last_obstacle);
        self.place(handle, placed);
        Ok(handle)
    }

    /// Moves an obstacle's [position](Obstacle::position).
    pub fn move_obstacle(&mut self, obstacle: ObstacleRef, position: impl IntoVec3) -> Result<()> {
        let moved = self.obstacle(obstacle)?.clone().with_position(position);
        self.replace_obstacle(obstacle, moved)
    }

    /// Gives a handle another obstacle: to turn it, resize it or change its area.
    pub fn replace_obstacle(&mut self, obstacle: ObstacleRef, new: Obstacle) -> Result<()> {
        if *self.obstacle(obstacle)? != new {
            let placed = Placed::new(new)?;
            self.remove_obstacle(obstacle)?;
            self.place(obstacle, placed);
        }
        Ok(())
    }

    /// Removes an obstacle.
    #[doc(alias = "removeObstacle")]
    pub fn remove_obstacle(&mut self, obstacle: ObstacleRef) -> Result<()> {
        let placed = self.obstacles.remove(&obstacle).ok_or(TileCacheError::ObstacleNotFound)?;
        self.tiles.disturb(&self.params, &placed, |layer| {
            layer.obstacles.retain(|&(other, _)| other != obstacle);
        });
        Ok(())
    }

    /// The obstacle with this handle.
    #[doc(alias = "getObstacleByRef")]
    pub fn obstacle(&self, obstacle: ObstacleRef) -> Result<&Obstacle> {
        let placed = self.obstacles.get(&obstacle).ok_or(TileCacheError::ObstacleNotFound)?;
        Ok(&placed.obstacle)
    }

    /// Every obstacle, oldest first.
    pub fn obstacles(&self) -> impl ExactSizeIterator<Item = (ObstacleRef, &Obstacle)> {
        self.obstacles.iter().map(|(&handle, placed)| (handle, &placed.obstacle))
    }

    /// `handle` is not in use.
    pub(crate) fn place(&mut self, handle: ObstacleRef, placed: Placed) {
        let placed = Arc::new(placed);
        self.tiles
            .disturb(&self.params, &placed, |layer| layer.obstacles.push((handle, placed.clone())));
        self.obstacles.insert(handle, placed);
    }
}
