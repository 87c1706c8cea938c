//! Which tiles of different zones are copies of one piece, so that a mesh shows only one of them.

use waymark::{NavMesh, NavMeshQuery, QueryFilter, TileData};

use crate::{Vec3, ZoneGrid};

/// Zones that know of each other give a piece the same layer, and others can happen to bake it alike.
/// A negative layer says that the piece is not known, so it is told by its ground.
pub(crate) fn is_same_ground(grid: &ZoneGrid, a: &TileData, b: &TileData) -> bool {
    let layers = [a, b].map(|tile| tile.header().layer);
    let is_unknown = layers.iter().any(|&layer| layer < 0);
    layers[0] == layers[1]
        || a.vertices() == b.vertices()
        || (is_unknown && has_same_rectangle(grid, a, b) && (lies_on(a, b) || lies_on(b, a)))
}

fn has_same_rectangle(grid: &ZoneGrid, a: &TileData, b: &TileData) -> bool {
    let (a, b) = (a.header(), b.header());
    let is_close = |a: Vec3, b: Vec3, by: f32| (a - b).with_y(0.0).abs().max_element() < by;
    let half_a_cell = grid.config().cs / 2.0;
    is_close(a.bmin, b.bmin, half_a_cell) && is_close(a.bmax, b.bmax, half_a_cell)
}

/// Whether the middle of one of its polygons is on the ground of `other`.
fn lies_on(tile: &TileData, other: &TileData) -> bool {
    let [Ok(mesh), Ok(ground)] = [tile, other].map(|tile| NavMesh::from_tile(tile.clone())) else {
        return false;
    };
    let (query, filter) = (NavMeshQuery::new(&ground), QueryFilter::default());
    let reach = Vec3::new(0.0, tile.header().walkable_height / 2.0, 0.0);
    mesh.polys().any(|poly| {
        let nearest = query.find_nearest_poly(poly.center(), reach, &filter);
        nearest.is_ok_and(|(_, at)| (at - poly.center()).abs().cmple(reach + 1e-3).all())
    })
}
