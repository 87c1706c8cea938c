//! DetourTileCache, set up as RecastDemo does it, with LZ4 in place of its slower FastLZ.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::slice::{from_raw_parts, from_raw_parts_mut};

use landmark::{RecastConfig, Vec3};
use landmark_common::TriMesh;
use recast_rs_benches::recast::{Job, Layout, Owned, walkable_ground};
use recastnavigation_sys::*;

/// RecastDemo's bump allocator.
struct Arena {
    words: Vec<u64>,
    used: usize,
}

pub struct CppCache {
    cache: Owned<dtTileCache>,
    mesh: Owned<dtNavMesh>,
    compressor: Owned<dtTileCacheCompressor>,
    process: Owned<dtTileCacheMeshProcess>,
    alloc: Owned<dtTileCacheAlloc>,
    _arena: Box<Arena>,
    pub bytes: usize,
}

impl CppCache {
    pub fn new(level: &TriMesh, config: &RecastConfig, max_obstacles: usize) -> Self {
        let layout = Layout::new(level, config);
        let max_tiles = layout.params.maxTiles * 3;
        let params = dtTileCacheParams {
            orig: layout.params.orig,
            cs: config.cs,
            ch: config.ch,
            width: config.tile_size,
            height: config.tile_size,
            walkableHeight: config.walkable_height as f32 * config.ch,
            walkableRadius: config.walkable_radius as f32 * config.cs,
            walkableClimb: (config.walkable_climb as f32 + 0.5) * config.ch,
            maxSimplificationError: config.max_simplification_error,
            maxTiles: max_tiles,
            maxObstacles: max_obstacles as i32,
        };
        let mut arena = Box::new(Arena { words: vec![0; 1 << 17], used: 0 });
        // SAFETY: the callbacks' objects live in `this`, which drops the cache before them.
        unsafe {
            let mut this = Self {
                cache: Owned::new(dtAllocTileCache(), dtFreeTileCache),
                mesh: Owned::new(dtAllocNavMesh(), dtFreeNavMesh),
                compressor: Owned::new(
                    CreateForwardedTileCacheCompressor(
                        null_mut(),
                        Some(most),
                        Some(compress),
                        Some(expand),
                    ),
                    DeleteTileCacheCompressor,
                ),
                process: Owned::new(
                    CreateForwardedTileCacheMeshProcess(null_mut(), Some(set_flags)),
                    DeleteTileCacheMeshProcess,
                ),
                alloc: Owned::new(
                    CreateForwardedTileCacheAlloc(
                        (&raw mut *arena).cast(),
                        Some(reset),
                        Some(bump),
                        Some(keep),
                    ),
                    DeleteTileCacheAlloc,
                ),
                _arena: arena,
                bytes: 0,
            };
            let grid = dtNavMeshParams { maxTiles: max_tiles, maxPolys: 128, ..layout.params };
            assert_eq!(this.mesh.init(&grid), DT_SUCCESS);
            let (alloc, compressor, process) =
                (this.alloc.as_ptr(), this.compressor.as_ptr(), this.process.as_ptr());
            assert_eq!(this.cache.init(&params, alloc, compressor, process), DT_SUCCESS);
            layout.jobs.iter().for_each(|job| this.add_layers(&level.vertices, job, config));
            this
        }
    }

    fn add_layers(&mut self, vertices: &[f32], job: &Job, config: &RecastConfig) {
        let ground = walkable_ground(vertices, job, config).expect("C++ bakes it");
        // SAFETY: each layer's arrays have its size, and the cache takes over each blob.
        unsafe {
            let ctx = Owned::new(CreateContext(false), DeleteContext);
            let mut set = Owned::new(rcAllocHeightfieldLayerSet(), rcFreeHeightfieldLayerSet);
            assert!(rcBuildHeightfieldLayers(
                ctx.as_ptr(),
                &*ground,
                job.border,
                config.walkable_height,
                &mut *set
            ));
            for number in 0..set.nlayers {
                let layer = &*set.layers.add(number as usize);
                let (mut header, mut data, mut size) =
                    (header(layer, job.tile, number), null_mut(), 0);
                let (heights, areas, cons) = (layer.heights, layer.areas, layer.cons);
                let built = dtBuildTileCacheLayer(
                    self.compressor.as_ptr(),
                    &mut header,
                    heights,
                    areas,
                    cons,
                    &mut data,
                    &mut size,
                );
                let owned = dtCompressedTileFlags_DT_COMPRESSEDTILE_FREE_DATA as u8;
                assert_eq!(
                    [built, self.cache.addTile(data, size, owned, null_mut())],
                    [DT_SUCCESS; 2]
                );
                self.bytes += size as usize;
            }
            assert_eq!(
                self.cache.buildNavMeshTilesAt(job.tile[0], job.tile[1], self.mesh.as_ptr()),
                DT_SUCCESS
            );
        }
    }

    pub fn add(&mut self, base: Vec3, radius: f32, height: f32) -> dtObstacleRef {
        let mut handle = 0;
        // SAFETY: the position has three floats.
        let status =
            unsafe { self.cache.addObstacle(base.as_ref().as_ptr(), radius, height, &mut handle) };
        assert_eq!(status, DT_SUCCESS);
        handle
    }

    pub fn remove(&mut self, handle: dtObstacleRef) {
        // SAFETY: any handle will do.
        assert_eq!(unsafe { self.cache.removeObstacle(handle) }, DT_SUCCESS);
    }

    pub fn update(&mut self) {
        let mut done = false;
        while !done {
            // SAFETY: both objects are initialised.
            assert_eq!(
                unsafe { self.cache.update(0.0, self.mesh.as_ptr(), &mut done) },
                DT_SUCCESS
            );
        }
    }
}

fn header(layer: &rcHeightfieldLayer, [tx, ty]: [i32; 2], tlayer: i32) -> dtTileCacheLayerHeader {
    dtTileCacheLayerHeader {
        magic: DT_TILECACHE_MAGIC,
        version: DT_TILECACHE_VERSION,
        tx,
        ty,
        tlayer,
        bmin: layer.bmin,
        bmax: layer.bmax,
        hmin: layer.hmin as u16,
        hmax: layer.hmax as u16,
        width: layer.width as u8,
        height: layer.height as u8,
        minx: layer.minx as u8,
        maxx: layer.maxx as u8,
        miny: layer.miny as u8,
        maxy: layer.maxy as u8,
    }
}

unsafe extern "C" fn reset(arena: *mut c_void) {
    unsafe { (*arena.cast::<Arena>()).used = 0 }
}

unsafe extern "C" fn bump(arena: *mut c_void, size: usize) -> *mut c_void {
    let arena = unsafe { &mut *arena.cast::<Arena>() };
    let start = arena.used;
    arena.used += size.div_ceil(8);
    assert!(arena.used <= arena.words.len());
    unsafe { arena.words.as_mut_ptr().add(start).cast() }
}

unsafe extern "C" fn keep(_: *mut c_void, _: *mut c_void) {}

unsafe extern "C" fn most(_: *mut c_void, size: i32) -> i32 {
    lz4_flex::block::get_maximum_output_size(size as usize) as i32
}

unsafe extern "C" fn compress(
    _: *mut c_void,
    from: *const u8,
    len: i32,
    to: *mut u8,
    room: i32,
    written: *mut i32,
) -> dtStatus {
    unsafe {
        let (from, to) =
            (from_raw_parts(from, len as usize), from_raw_parts_mut(to, room as usize));
        *written = lz4_flex::block::compress_into(from, to).expect("there is room") as i32;
    }
    DT_SUCCESS
}

unsafe extern "C" fn expand(
    _: *mut c_void,
    from: *const u8,
    len: i32,
    to: *mut u8,
    room: i32,
    written: *mut i32,
) -> dtStatus {
    unsafe {
        let (from, to) =
            (from_raw_parts(from, len as usize), from_raw_parts_mut(to, room as usize));
        *written = lz4_flex::block::decompress_into(from, to).expect("it is LZ4") as i32;
    }
    DT_SUCCESS
}

unsafe extern "C" fn set_flags(
    _: *mut c_void,
    tile: *mut dtNavMeshCreateParams,
    areas: *mut u8,
    flags: *mut u16,
) {
    unsafe {
        from_raw_parts_mut(areas, (*tile).polyCount as usize).fill(0);
        from_raw_parts_mut(flags, (*tile).polyCount as usize).fill(1);
    }
}
