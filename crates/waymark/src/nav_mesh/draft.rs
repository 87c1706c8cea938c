//! A world that is being changed, and that goes back to how it was unless the change is kept.

use alloc::sync::Arc;

use super::World;
use super::params::Grid;
use super::table::Revocable;
use crate::{MAX_AREAS, NavMesh};

pub(super) struct Draft<'a> {
    mesh: &'a mut NavMesh,
    /// `None` once the change is kept.
    way_back: Option<WayBack>,
}

#[expect(clippy::large_enum_variant, reason = "there is one, on the stack")]
enum WayBack {
    /// Others hold the world, so the change goes to a copy that shares what it does not write.
    Original(Arc<World>),
    /// The change is made in place, which spares copying parts of tables. These undo their own
    /// writes, and the world's other fields are here.
    Undo { grid: Grid, connections: [f32; 2], node_count: u32, areas: ([u32; MAX_AREAS], u64) },
}

impl<'a> Draft<'a> {
    pub(super) fn of(mesh: &'a mut NavMesh) -> Self {
        let way_back = match Arc::get_mut(&mut mesh.0) {
            None => WayBack::Original(mesh.0.clone()),
            Some(world) => {
                world.tables().into_iter().for_each(Revocable::begin);
                WayBack::Undo {
                    grid: world.grid,
                    connections: [world.widest_connection, world.cheapest_connection],
                    node_count: world.node_count,
                    areas: (world.area_counts, world.areas_in_use),
                }
            }
        };
        Self { mesh, way_back: Some(way_back) }
    }

    pub(super) fn world(&mut self) -> &mut World {
        Arc::make_mut(&mut self.mesh.0)
    }

    pub(super) fn keep(mut self) {
        self.way_back = None;
        self.world().tables().into_iter().for_each(|table| table.end(true));
    }
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        match self.way_back.take() {
            None => (),
            Some(WayBack::Original(world)) => self.mesh.0 = world,
            Some(WayBack::Undo { grid, connections, node_count, areas }) => {
                let world = self.world();
                world.tables().into_iter().for_each(|table| table.end(false));
                (world.grid, world.node_count) = (grid, node_count);
                [world.widest_connection, world.cheapest_connection] = connections;
                (world.area_counts, world.areas_in_use) = areas;
            }
        }
    }
}

impl World {
    fn tables(&mut self) -> [&mut dyn Revocable; 5] {
        let Self { tiles, plans, columns, connections, connection_ends, .. } = self;
        [tiles, plans, columns, connections, connection_ends]
    }
}
