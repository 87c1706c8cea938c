//! Adding, moving and removing obstacles. Each costs what its own tiles cost, in any size of world.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::box_index::BoxIndex;
use super::tiles::Layer;
use crate::obstacle::Placed;
use crate::{IntoVec3, Obstacle, ObstacleRef, Result, TileCache, TileCacheError};

/// Handles from here up are the caller's own.
const FIRST_OWN_HANDLE: u64 = 1 << 63;

#[derive(Clone)]
pub(crate) struct Obstacles {
    by_handle: BTreeMap<ObstacleRef, Arc<Placed>>,
    index: BoxIndex<ObstacleRef>,
    /// The gate, the bits of the cost and the handle of each that can be broken.
    breakables: BTreeSet<(u64, u32, ObstacleRef)>,
    /// The highest handle so far, but for the caller's own.
    pub(crate) last_handle: u64,
}

impl Obstacles {
    pub(super) fn new(tile_side: f32) -> Self {
        let (by_handle, breakables) = Default::default();
        Self { by_handle, index: BoxIndex::new(tile_side), breakables, last_handle: 0 }
    }

    /// Those that can act on a layer, from the lowest rank up.
    pub(super) fn reaching(&self, layer: &Layer) -> Vec<Arc<Placed>> {
        let (scope, bounds) = (layer.stored.rules.scope, layer.bounds());
        let near = self.index.near(bounds);
        let near = near.iter().filter_map(|handle| self.by_handle.get(handle));
        let mut near: Vec<_> =
            near.filter(|placed| placed.reaches(scope, bounds)).cloned().collect();
        near.sort_unstable_by_key(|placed| (placed.rank(), placed.handle));
        near
    }
}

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
        self.insert_obstacle(Obstacle::new(min, max))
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
        let spent = TileCacheError::OutOfMemory { resource: "obstacle handles; there are 2^63" };
        let next =
            self.obstacles.last_handle.checked_add(1).filter(|&next| next < FIRST_OWN_HANDLE);
        let handle = ObstacleRef(next.ok_or(spent)?);
        self.set_obstacle(handle, obstacle).map(|()| handle)
    }

    /// Adds an obstacle under a handle of your choice, in the place of any that has it.
    ///
    /// Handles from 2^63 up are yours: the cache never issues them, and they do not change which ones it
    /// issues. After a lower one, it issues only higher ones.
    ///
    /// # Errors
    /// The handle is 0, or the obstacle is not valid.
    pub fn set_obstacle(&mut self, handle: ObstacleRef, obstacle: Obstacle) -> Result<()> {
        if handle.0 == 0 {
            return Err(TileCacheError::invalid("handle", "is 0, which stands for no obstacle"));
        }
        if self.obstacle(handle).ok() != Some(&obstacle) {
            self.place(Placed::new(handle, obstacle)?);
        }
        Ok(())
    }

    /// Moves an obstacle's [position](Obstacle::position).
    pub fn move_obstacle(&mut self, obstacle: ObstacleRef, position: impl IntoVec3) -> Result<()> {
        let moved = self.obstacle(obstacle)?.clone().with_position(position);
        self.replace_obstacle(obstacle, moved)
    }

    /// Gives a handle another obstacle: to turn it, resize it or change its area.
    pub fn replace_obstacle(&mut self, obstacle: ObstacleRef, new: Obstacle) -> Result<()> {
        self.obstacle(obstacle)?;
        self.set_obstacle(obstacle, new)
    }

    /// Removes an obstacle.
    #[doc(alias = "removeObstacle")]
    pub fn remove_obstacle(&mut self, obstacle: ObstacleRef) -> Result<()> {
        self.take_away(obstacle).ok_or(TileCacheError::ObstacleNotFound)
    }

    /// Makes these the cache's obstacles, under these handles, as [`obstacles`](Self::obstacles) gave
    /// them at some time. Only the tiles where something differs are rebuilt. On an error nothing changes.
    pub fn set_obstacles(
        &mut self,
        obstacles: impl IntoIterator<Item = (ObstacleRef, Obstacle)>,
    ) -> Result<()> {
        let mut wanted = BTreeMap::new();
        for (handle, obstacle) in obstacles {
            if handle.0 == 0 || wanted.insert(handle, Placed::new(handle, obstacle)?).is_some() {
                let problem =
                    format_args!("has the handle {}, which is 0 or is used twice", handle.0);
                return Err(TileCacheError::invalid("obstacles", problem));
            }
        }
        let present = self.obstacles.by_handle.keys().copied();
        for surplus in present.filter(|handle| !wanted.contains_key(handle)).collect::<Vec<_>>() {
            self.take_away(surplus);
        }
        for (handle, placed) in wanted {
            if self.obstacles.by_handle.get(&handle).is_none_or(|present| **present != placed) {
                self.place(placed);
            }
        }
        Ok(())
    }

    /// The obstacle with this handle.
    #[doc(alias = "getObstacleByRef")]
    pub fn obstacle(&self, obstacle: ObstacleRef) -> Result<&Obstacle> {
        let placed =
            self.obstacles.by_handle.get(&obstacle).ok_or(TileCacheError::ObstacleNotFound)?;
        Ok(&placed.obstacle)
    }

    /// Every obstacle in the order of their handles, which for those that the cache issued is oldest first.
    pub fn obstacles(&self) -> impl ExactSizeIterator<Item = (ObstacleRef, &Obstacle)> {
        self.obstacles.by_handle.iter().map(|(&handle, placed)| (handle, &placed.obstacle))
    }

    /// It takes the place of any that has its handle.
    fn place(&mut self, placed: Placed) {
        let (old, breakable) = (self.lift(placed.handle), placed.breakable());
        self.obstacles
            .breakables
            .extend(breakable.map(|(gate, cost)| (gate, cost.to_bits(), placed.handle)));
        self.tiles.disturb_under(&placed);
        if placed.handle.0 < FIRST_OWN_HANDLE {
            self.obstacles.last_handle = self.obstacles.last_handle.max(placed.handle.0);
        }
        self.obstacles.index.insert(placed.handle, placed.bounds());
        self.obstacles.by_handle.insert(placed.handle, Arc::new(placed));
        // Only now, so that the mesh's break costs stay untouched by one that has just moved.
        for (gate, _) in old.and_then(|old| old.breakable()).into_iter().chain(breakable) {
            self.show_break_cost(gate);
        }
    }

    fn take_away(&mut self, handle: ObstacleRef) -> Option<()> {
        if let Some((gate, _)) = self.lift(handle)?.breakable() {
            self.show_break_cost(gate);
        }
        Some(())
    }

    /// Takes an obstacle out of the cache, but not its break cost out of the mesh.
    fn lift(&mut self, handle: ObstacleRef) -> Option<Arc<Placed>> {
        let placed = self.obstacles.by_handle.remove(&handle)?;
        self.obstacles.index.remove(handle, placed.bounds());
        if let Some((gate, cost)) = placed.breakable() {
            self.obstacles.breakables.remove(&(gate, cost.to_bits(), handle));
        }
        self.tiles.disturb_under(&placed);
        Some(placed)
    }

    /// For a mesh that has not seen the obstacles come.
    pub(super) fn show_break_costs(&mut self) {
        for gate in Vec::from_iter(self.obstacles.breakables.iter().map(|&(gate, ..)| gate)) {
            self.show_break_cost(gate);
        }
    }

    fn show_break_cost(&mut self, gate: u64) {
        let of_gate = (gate, 0, ObstacleRef(0))..=(gate, u32::MAX, ObstacleRef(u64::MAX));
        match self.obstacles.breakables.range(of_gate).next_back() {
            // The cost was checked with its obstacle.
            Some(&(_, highest, _)) => _ = self.mesh.set_break_cost(gate, f32::from_bits(highest)),
            None => _ = self.mesh.remove_break_cost(gate),
        }
    }
}
