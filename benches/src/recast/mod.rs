//! Recast 1.6.0, driven as RecastDemo drives it.

mod layout;
mod owned;
mod pipeline;
mod words;

use landmark::RecastConfig;
use landmark_common::TriMesh;
use recastnavigation_sys::*;

pub use layout::{Job, Layout};
pub use owned::Owned;
pub use pipeline::{Meshes, Observer, bake_tile, merge, walkable_ground};

/// The tile blobs of a level, as `dtCreateNavMeshData` writes them, and their grid.
pub struct Bake {
    pub params: dtNavMeshParams,
    /// In row-major order, without the empty ones.
    pub tiles: Vec<Vec<u8>>,
}

/// Bakes `mesh` in one tile, or in tiles if `config.tile_size` is above 0.
///
/// Area 63 becomes area 0, and every polygon gets flag 1.
pub fn bake(mesh: &TriMesh, config: &RecastConfig) -> Bake {
    bake_layout(mesh, config, &Layout::new(mesh, config), &mut ())
}

/// [`bake`], with the triangles already sorted into tiles.
pub fn bake_layout(
    mesh: &TriMesh,
    config: &RecastConfig,
    layout: &Layout,
    observer: &mut impl Observer,
) -> Bake {
    let mut params = layout.params;
    let mut tiles = Vec::new();
    for job in &layout.jobs {
        let meshes = bake_tile(&mesh.vertices, job, config, None, observer).expect("C++ bakes it");
        params.maxPolys = params.maxPolys.max(meshes.polygons.npolys);
        tiles.extend(tile_blob(meshes, job, config));
    }
    Bake { params, tiles }
}

impl Bake {
    /// A C++ navmesh that holds a copy of every tile.
    pub fn nav_mesh(&self) -> Owned<dtNavMesh> {
        // SAFETY: each blob is copied into memory from `dtAlloc`, which the mesh then owns.
        unsafe {
            let mut mesh = Owned::new(dtAllocNavMesh(), dtFreeNavMesh);
            assert_eq!(mesh.init(&self.params), DT_SUCCESS, "the mesh fits 32-bit refs");
            for tile in &self.tiles {
                let data = dtAlloc(tile.len(), dtAllocHint_DT_ALLOC_PERM).cast::<u8>();
                data.copy_from_nonoverlapping(tile.as_ptr(), tile.len());
                let flags = dtTileFlags_DT_TILE_FREE_DATA as i32;
                let status = mesh.addTile(data, tile.len() as i32, flags, 0, std::ptr::null_mut());
                assert_eq!(status, DT_SUCCESS);
            }
            mesh
        }
    }
}

fn tile_blob(
    Meshes { polygons, detail }: Meshes,
    job: &Job,
    config: &RecastConfig,
) -> Option<Vec<u8>> {
    if polygons.npolys == 0 {
        return None;
    }
    // SAFETY: the arrays have the lengths that Recast gave them, and outlive the call.
    unsafe {
        let areas = words::array(polygons.areas, polygons.npolys);
        let areas: Vec<u8> = areas.iter().map(|&area| if area == 63 { 0 } else { area }).collect();
        let flags = vec![1u16; areas.len()];
        let mut params = dtNavMeshCreateParams {
            verts: polygons.verts,
            vertCount: polygons.nverts,
            polys: polygons.polys,
            polyFlags: flags.as_ptr(),
            polyAreas: areas.as_ptr(),
            polyCount: polygons.npolys,
            nvp: polygons.nvp,
            detailMeshes: detail.meshes,
            detailVerts: detail.verts,
            detailVertsCount: detail.nverts,
            detailTris: detail.tris,
            detailTriCount: detail.ntris,
            tileX: job.tile[0],
            tileY: job.tile[1],
            bmin: polygons.bmin,
            bmax: polygons.bmax,
            walkableHeight: config.walkable_height as f32 * config.ch,
            walkableRadius: config.walkable_radius as f32 * config.cs,
            walkableClimb: config.walkable_climb as f32 * config.ch,
            cs: config.cs,
            ch: config.ch,
            buildBvTree: true,
            ..std::mem::zeroed()
        };
        let (mut data, mut size) = (std::ptr::null_mut(), 0);
        assert!(dtCreateNavMeshData(&mut params, &mut data, &mut size));
        let blob = words::array(data, size).to_vec();
        dtFree(data.cast());
        Some(blob)
    }
}
