//! Reads VOXL files: either byte order, either exporter, and both ports' kinds of LZ4.

use alloc::vec::Vec;

use landmark::{RecastConfig, Span, WALKABLE_AREA};
use landmark_common::geometry::grid_size;
use landmark_common::math::round;
use waymark::DetourError;
use waymark::file_kit::{Reader, wrong_magic};

use super::tile::{Columns, Shape};
use super::trailer::{self, Trailer};
use crate::{DynamicError, DynamicNavMeshConfig, Result, Vec3, VoxelFile, VoxelTile};

pub(super) const MAGIC: [u8; 4] = *b"VOXL";
/// The bits of the version word. The other exporter is the A* Pathfinding Project's.
pub(super) const FROM_RECAST4J: u32 = 0x1000;
pub(super) const LZ4: u32 = 0x100;

/// LZ4 cannot shrink anything further than this.
const MAX_RATIO: usize = 255;
pub(super) const MAX_PAYLOAD: usize = 1 << 28;

impl VoxelFile {
    /// Reads a file of recast4j, DotRecast or this crate, compressed or not.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut file = Reader::with_magic(bytes, MAGIC)
            .ok_or_else(|| wrong_magic("a voxel file (VOXL)", bytes))?;
        let version = file.take("the version", 8)?.skip(4).u32();
        if version & !(FROM_RECAST4J | LZ4) != 0 {
            let (format, supported) = ("voxel file", "0, 0x100, 0x1000 and 0x1100");
            return Err(DetourError::WrongVersion { format, found: version, supported }.into());
        }
        let from_recast4j = version & FROM_RECAST4J != 0;
        let mut head = file.take("the header", if from_recast4j { 98 } else { 81 })?;
        let mut config = read_settings(&mut head, from_recast4j);
        let (is_tiled, size, rotation) =
            (head.u8() != 0, [head.i32(), head.i32()], head.vec3().into());
        let (a, b) = (head.vec3(), head.vec3());
        let (min, max) = if from_recast4j { (a, b) } else { (a - b / 2.0, a + b / 2.0) };
        config = config.with_bounds(min, max);

        let origin = if from_recast4j { Vec3::ZERO } else { min };
        let tiles = (0..head.u32()).map(|_| read_tile(&mut file, origin, version & LZ4 != 0));
        let mut tiles = tiles.collect::<Result<Vec<_>>>()?;
        let Trailer { first_tile, edits } = trailer::read(file, &mut config)?;
        for VoxelTile { shape, .. } in &tiles {
            config.cell_height = shape.ch;
            // Our own tiles start up to a cell below the world.
            if shape.bounds.0.y < config.world_min.y - 1.5 * shape.ch {
                config.world_min.y = shape.bounds.0.y;
            }
            config.world_max.y = config.world_max.y.max(shape.bounds.1.y);
        }
        if let Some(first) = first_tile {
            config = config.with_bounds(Vec3::NEG_INFINITY, Vec3::INFINITY);
            for VoxelTile { shape, .. } in &mut tiles {
                shape.tile = [0, 1].map(|axis| shape.tile[axis].saturating_add(first[axis]));
            }
        }
        config.validate()?;
        let tile_size = if is_tiled { size } else { grid_size(min, max, config.cell_size) };
        Ok(Self { config, tile_size, rotation, tiles, edits, failure: None })
    }
}

/// The file has the edge length and the regions' areas in world units.
fn read_settings(head: &mut Reader, from_recast4j: bool) -> DynamicNavMeshConfig {
    let [radius, height, climb, slope, cs, error, edge, least] = [(); 8].map(|()| head.f32());
    let cells = |area: f32| round(area / (cs * cs)) as i32;
    let recast = RecastConfig::default()
        .with_max_simplification_error(error)
        .with_max_edge_len(round(edge / cs) as i32)
        .with_min_region_area(cells(least));
    let (merge, corners, has_detail, spacing, detail_error) = match from_recast4j {
        true => (head.f32(), head.i32(), head.u8() != 0, head.f32(), head.f32()),
        false => (6.0 * least, 6, true, edge / 2.0, 0.8 * error),
    };
    let recast = recast
        .with_merge_region_area(cells(merge))
        .with_max_vertices_per_polygon(corners.min(6))
        .with_detail_sample_dist(if has_detail { spacing } else { 0.0 })
        .with_detail_sample_max_error(detail_error);
    DynamicNavMeshConfig {
        walkable_radius: radius,
        walkable_height: height,
        walkable_climb: climb,
        walkable_slope_angle: slope,
        cell_size: cs,
        recast,
        ..Default::default()
    }
}

fn read_tile(file: &mut Reader, origin: Vec3, is_compressed: bool) -> Result<VoxelTile> {
    let mut head = file.take("a tile's header", 56)?;
    let (tile, size, border) = ([head.i32(), head.i32()], [head.u32(), head.u32()], head.i32());
    let (bounds, cs, ch) = ((head.vec3() + origin, head.vec3() + origin), head.f32(), head.f32());
    let mut payload = file.take("a tile's voxels", head.u32().into())?;
    let bad = |detail| DynamicError::bad_spans(tile, detail);
    if !(bounds.0.is_finite()
        && bounds.1.is_finite()
        && size.iter().all(|cells| (1..65_535).contains(cells)))
    {
        return Err(bad("its size or its bounds are out of range"));
    }
    let expanded;
    if is_compressed {
        expanded = expand(payload.rest).ok_or_else(|| bad("they are not LZ4"))?;
        payload.rest = &expanded;
    }
    let cells = u64::from(size[0]) * u64::from(size[1]);
    // DotRecast writes big-endian voxels into a little-endian file.
    let big_endian = Reader::with_magic(&MAGIC, MAGIC).map(|mut reader| {
        reader.rest = payload.rest;
        reader
    });
    let columns = read_columns(payload, cells).or_else(|| read_columns(big_endian?, cells));
    let columns = columns.ok_or_else(|| {
        bad("its columns do not fill it, or a span's height or area is out of range")
    })?;
    Ok(columns.into_tile(Shape {
        tile,
        size: size.map(|cells| cells as usize),
        border,
        bounds,
        cs,
        ch,
    }))
}

fn read_columns(mut payload: Reader, cells: u64) -> Option<Columns> {
    let (mut columns, mut spans) = (Columns::default(), Vec::<Span>::new());
    for _ in 0..cells {
        let count = payload.take("a column", 2).ok()?.u16();
        for mut span in payload.records("spans", count.into(), 12).ok()? {
            let [min, max, area] = [(); 3].map(|()| u16::try_from(span.u32()).ok());
            let span = Span { min: min?, max: max?, area: u8::try_from(area?).ok()? };
            let is_in_order = spans.last().is_none_or(|below| below.max <= span.min);
            (is_in_order && span.min < span.max && span.area <= WALKABLE_AREA).then_some(())?;
            spans.push(span);
        }
        columns.push(spans.drain(..));
    }
    payload.rest.is_empty().then_some(columns)
}

/// recast4j starts with the expanded length, and DotRecast with the length of a K4os "pickle".
fn expand(payload: &[u8]) -> Option<Vec<u8>> {
    let (&prefix, rest) = payload.split_first_chunk()?;
    let prefix = u32::from_be_bytes(prefix) as usize;
    (prefix == rest.len()).then(|| unpickle(rest)).flatten().or_else(|| expand_block(rest, prefix))
}

fn unpickle(pickle: &[u8]) -> Option<Vec<u8>> {
    let (&flags, rest) = pickle.split_first().filter(|&(flags, _)| flags & 7 == 0)?;
    let (gain, body) = rest.split_at_checked([0, 1, 2, 4][usize::from(flags >> 6)])?;
    match gain.iter().rev().fold(0, |gain, &byte| gain << 8 | usize::from(byte)) {
        0 => Some(body.into()),
        gain => expand_block(body, body.len().checked_add(gain)?),
    }
}

fn expand_block(block: &[u8], len: usize) -> Option<Vec<u8>> {
    let is_possible = len <= block.len().saturating_mul(MAX_RATIO).min(MAX_PAYLOAD);
    let bytes = is_possible.then(|| lz4_flex::block::decompress(block, len).ok())??;
    (bytes.len() == len).then_some(bytes)
}
