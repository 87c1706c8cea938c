//! RecastDemo's grid of tiles, with the triangles that reach each tile.
//!
//! RecastDemo finds those through a tree of chunks, which hands each tile many that miss it. Exact
//! lists are kinder to the C++, and keep the input's order.

use landmark::RecastConfig;
use landmark_common::TriMesh;
use recastnavigation_sys::{dtNavMeshParams, rcCalcBounds, rcCalcGridSize};

/// One heightfield to bake.
pub struct Job {
    pub tile: [i32; 2],
    pub size: [i32; 2],
    pub border: i32,
    pub bmin: [f32; 3],
    pub bmax: [f32; 3],
    pub indices: Vec<u32>,
}

/// The jobs of a level in row-major order, without those that no triangle reaches.
pub struct Layout {
    pub params: dtNavMeshParams,
    pub jobs: Vec<Job>,
}

impl Layout {
    pub fn new(mesh: &TriMesh, config: &RecastConfig) -> Self {
        let (mut bmin, mut bmax) = (config.bmin.to_array(), config.bmax.to_array());
        let (mut width, mut height) = (0, 0);
        // SAFETY: the pointers cover three floats each, and the vertices their count.
        unsafe {
            if bmin == bmax {
                let count = mesh.vertices.len() as i32 / 3;
                rcCalcBounds(mesh.vertices.as_ptr(), count, bmin.as_mut_ptr(), bmax.as_mut_ptr());
            }
            rcCalcGridSize(bmin.as_ptr(), bmax.as_ptr(), config.cs, &mut width, &mut height);
        }
        let (size, border) = ([width, height], config.border_size);
        let level = Job { tile: [0, 0], size, border, bmin, bmax, indices: Vec::new() };
        if config.tile_size > 0 {
            return Self::tiled(mesh, config, &level);
        }
        let params = grid(bmin, [bmax[0] - bmin[0], bmax[2] - bmin[2]], 1);
        Self { params, jobs: vec![Job { indices: mesh.indices.clone(), ..level }] }
    }

    fn tiled(mesh: &TriMesh, config: &RecastConfig, level: &Job) -> Self {
        let [across, down] =
            level.size.map(|cells| (cells + config.tile_size - 1) / config.tile_size);
        let (side, border) = (config.tile_size as f32 * config.cs, config.walkable_radius + 3);
        let pad = border as f32 * config.cs;
        let edge = |axis: usize, tile: i32| level.bmin[axis] + tile as f32 * side;
        let job = |x: i32, z: i32| Job {
            tile: [x, z],
            size: [config.tile_size + 2 * border; 2],
            border,
            bmin: [edge(0, x) - pad, level.bmin[1], edge(2, z) - pad],
            bmax: [edge(0, x + 1) + pad, level.bmax[1], edge(2, z + 1) + pad],
            indices: Vec::new(),
        };
        let mut jobs: Vec<Job> = (0..across * down).map(|i| job(i % across, i / across)).collect();
        for (indices, [a, b, c]) in mesh.indices.chunks(3).zip(mesh.triangles()) {
            let (min, max) = (a.min(b).min(c), a.max(b).max(c));
            let reach = |axis: usize, count: i32| {
                let tile = |at: f32| ((at - level.bmin[axis]) / side) as i32;
                ((tile(min[axis] - pad) - 1).max(0)..(tile(max[axis] + pad) + 2).min(count)).filter(
                    move |&t| {
                        min[axis] <= edge(axis, t + 1) + pad && max[axis] >= edge(axis, t) - pad
                    },
                )
            };
            for z in reach(2, down) {
                for x in reach(0, across) {
                    jobs[(z * across + x) as usize].indices.extend(indices);
                }
            }
        }
        jobs.retain(|job| !job.indices.is_empty());
        Self { params: grid(level.bmin, [side; 2], across * down), jobs }
    }
}

fn grid(orig: [f32; 3], [width, depth]: [f32; 2], tiles: i32) -> dtNavMeshParams {
    dtNavMeshParams { orig, tileWidth: width, tileHeight: depth, maxTiles: tiles, maxPolys: 1 }
}
