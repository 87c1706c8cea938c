//! What VOXL has no place for, after the last tile, where recast4j and DotRecast stop reading.
//!
//! A file that needs none of it has no trailer. Every field is a big-endian word.
//!
//! | Field | Holds |
//! |---|---|
//! | magic, version | `WVOX`; 1, or 2 if the precision is not the default |
//! | precision | only in version 2: 0 for exact, and 1 for voxel |
//! | cell height | VOXL has it only in the tiles, and there may be none |
//! | area flags | one for each of the 64 area ids |
//! | endless | 1 if the world has no bounds; then the x and z of the tile that the file calls (0, 0) |
//! | edits | a length, and that many bytes of the tile cache's: obstacles, links, costs and markings |

use alloc::vec::Vec;

use waymark::file_kit::Reader;
use waymark::{DetourError, MAX_AREAS, PolyFlags};

use super::write::words;
use crate::{DynamicNavMeshConfig, Precision, Result, VoxelFile};

const MAGIC: [u8; 4] = *b"WVOX";

#[derive(Default)]
pub(super) struct Trailer {
    /// Only a world without bounds has one.
    pub(super) first_tile: Option<[i32; 2]>,
    pub(super) edits: Option<Vec<u8>>,
}

pub(super) fn write(file: &VoxelFile, first_tile: Option<[i32; 2]>, out: &mut Vec<u8>) {
    let VoxelFile { config, tiles, edits, .. } = file;
    let assumed = DynamicNavMeshConfig::default();
    let has_cell_height = !tiles.is_empty() || config.cell_height == assumed.cell_height;
    let has_usual_precision = config.recast.precision == assumed.recast.precision;
    if has_cell_height
        && has_usual_precision
        && config.area_flags == assumed.area_flags
        && edits.is_none()
        && first_tile.is_none()
    {
        return;
    }
    let edits = edits.as_deref().unwrap_or_default();
    out.extend(MAGIC);
    match has_usual_precision {
        true => words(out, [1]),
        false => words(out, [2, (config.recast.precision == Precision::Voxel).into()]),
    }
    words(out, [config.cell_height.to_bits()]);
    words(out, config.area_flags.map(|flags| flags.bits().into()));
    words(out, [first_tile.is_some().into()]);
    words(out, first_tile.unwrap_or_default().map(i32::cast_unsigned));
    words(out, [edits.len() as u32]);
    out.extend(edits);
}

/// Completes `config` too.
pub(super) fn read(after_tiles: Reader, config: &mut DynamicNavMeshConfig) -> Result<Trailer> {
    const WHAT: &str = "the obstacles, links and areas";
    let Some(mut file) = Reader::with_magic(after_tiles.rest, MAGIC) else {
        return Ok(Trailer::default());
    };
    match file.take(WHAT, 8)?.skip(4).u32() {
        1 => {}
        2 => {
            let is_voxel = file.take("the precision", 4)?.u32() != 0;
            config.recast.precision = if is_voxel { Precision::Voxel } else { Precision::Exact };
        }
        found => {
            let format = "voxel file trailer";
            return Err(DetourError::WrongVersion { format, found, supported: "1 and 2" }.into());
        }
    }
    let mut head = file.take(WHAT, 4 * (MAX_AREAS as u64 + 5))?;
    config.cell_height = head.f32();
    config.area_flags = core::array::from_fn(|_| PolyFlags::from_bits_retain(head.u32() as u16));
    let first_tile = (head.u32() != 0).then_some([head.i32(), head.i32()]);
    let edits = file.take(WHAT, head.u32().into())?.rest;
    Ok(Trailer { first_tile, edits: (!edits.is_empty()).then(|| edits.into()) })
}
