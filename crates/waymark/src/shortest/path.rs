//! The result of a search: a corridor, and the points inside it at which the way bends for the sake of cost.

use alloc::vec::Vec;

use crate::nav_mesh::World;
use crate::query::{Bend, pull_exactly};
use crate::{Crossings, PolyFilter, PolyPath, Result, StraightPath, Vec3};

/// A path and the corridor that it runs through.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ShortestPath {
    pub(super) corridor: PolyPath,
    pub(super) straight: StraightPath,
    pub(super) ends: [Vec3; 2],
    /// Between these, it is the shortest way through the corridor.
    pub(super) bends: Vec<Bend>,
}

impl ShortestPath {
    /// The polygons crossed. Its cost is that of the waypoints' legs.
    pub fn corridor(&self) -> &PolyPath {
        &self.corridor
    }

    /// The waypoints: its corners, and where it bends for a slope or a change of cost.
    /// [`find_waypoints`](crate::NavMeshQuery::find_waypoints) gives more.
    pub fn straight(&self) -> &StraightPath {
        &self.straight
    }

    /// Whether the path stops short of the goal, which cannot be reached.
    pub fn is_partial(&self) -> bool {
        self.corridor.is_partial()
    }

    pub(super) fn pull(
        &self,
        world: &World,
        crossings: Crossings,
        out: &mut StraightPath,
    ) -> Result<()> {
        pull_exactly(world, &self.corridor, (self.ends, &self.bends), crossings, out)
    }

    /// Its cost, with each leg between such crossings priced in its own polygon. They are left in `legs`.
    pub(super) fn price(
        &self,
        (world, filter): (&World, &impl PolyFilter),
        crossings: Crossings,
        legs: &mut StraightPath,
    ) -> Result<f32> {
        self.pull(world, crossings, legs)?;
        legs.cost(world, filter)
    }

    /// Works out its waypoints.
    pub(super) fn pull_corners(&mut self, world: &World) -> Result<()> {
        pull_exactly(
            world,
            &self.corridor,
            (self.ends, &self.bends),
            Crossings::None,
            &mut self.straight,
        )
    }

    /// Takes the way of another path between the same points.
    pub(super) fn take_way_of(&mut self, world: &World, other: &Self) -> Result<()> {
        self.corridor.polys.clone_from(&other.corridor.polys);
        self.bends.clone_from(&other.bends);
        self.pull_corners(world)
    }
}
