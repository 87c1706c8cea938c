//! A world that is being changed, and that goes back to how it was unless the change is kept.

use alloc::sync::Arc;
use core::cmp::Reverse;

use super::World;
use super::maximum::Maximum;
use super::params::Grid;
use super::table::Revocable;
use crate::tile::Tolerance;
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
    Undo(PlainFields),
}

#[derive(Clone, Copy)]
struct PlainFields {
    grid: Grid,
    cheapest_connection: Maximum<Reverse<f32>>,
    snap_reach: Maximum<Tolerance>,
    thin_walled_tiles: u32,
    inner_connections: u32,
    node_count: u32,
    area_counts: [u32; MAX_AREAS],
    areas_in_use: u64,
}

impl<'a> Draft<'a> {
    pub(super) fn of(mesh: &'a mut NavMesh) -> Self {
        let way_back = match Arc::get_mut(&mut mesh.0) {
            None => WayBack::Original(mesh.0.clone()),
            Some(world) => {
                world.tables().into_iter().for_each(Revocable::begin);
                WayBack::Undo(PlainFields {
                    grid: world.grid,
                    cheapest_connection: world.cheapest_connection,
                    snap_reach: world.snap_reach,
                    thin_walled_tiles: world.thin_walled_tiles,
                    inner_connections: world.inner_connections,
                    node_count: world.node_count,
                    area_counts: world.area_counts,
                    areas_in_use: world.areas_in_use,
                })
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
            Some(WayBack::Undo(fields)) => {
                let world = self.world();
                world.tables().into_iter().for_each(|table| table.end(false));
                PlainFields {
                    grid: world.grid,
                    cheapest_connection: world.cheapest_connection,
                    snap_reach: world.snap_reach,
                    thin_walled_tiles: world.thin_walled_tiles,
                    inner_connections: world.inner_connections,
                    node_count: world.node_count,
                    area_counts: world.area_counts,
                    areas_in_use: world.areas_in_use,
                } = fields;
            }
        }
    }
}

impl World {
    fn tables(&mut self) -> [&mut dyn Revocable; 5] {
        let Self { tiles, raycast_caches, columns, connections, connection_index, .. } = self;
        [tiles, raycast_caches, columns, connections, connection_index]
    }
}
