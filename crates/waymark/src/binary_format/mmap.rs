//! The wrappers that World of Warcraft server emulators put around Detour's data.
//!
//! Each project numbers its own versions, and the numbers collide, so layouts are told by shape.

use super::bytes::{Reader, wrong_magic};
use super::{FileFormat, read_tile};
use crate::{DetourError, NavMeshParams, PolyFlags, Result, TileData};

/// The flag that a polygon or a connection of an `.mmtile` has where the file sets 16.
///
/// Here 16 is [`PolyFlags::DISABLED`]. To vmangos it means steep ground, and four emulators set it
/// on every link, along with all other flags.
pub const EMULATOR_STEEP: PolyFlags = PolyFlags::from_bits_retain(0x8000);

pub(super) const MAGIC: &[u8] = b"PAMM";
const PARAMS_SIZE: usize = 28;
const TILE_HEADER_SIZE: usize = 20;

pub(super) fn format(bytes: &[u8]) -> Option<FileFormat> {
    if bytes.starts_with(MAGIC) {
        return Some(if has_map_shape(bytes) { FileFormat::Mmap } else { FileFormat::MmTile });
    }
    // The plain form has no magic: only its size and a believable, square grid give it away.
    let params = Reader::little_endian(bytes).params();
    let believable = params.validate().is_ok()
        && params.tile_width == params.tile_height
        && params.tile_width >= 1.0;
    (bytes.len() == PARAMS_SIZE && believable && (1..=1 << 28).contains(&params.max_tiles))
        .then_some(FileFormat::Mmap)
}

/// Magic, version, grid, and then a count of 44-byte records that fill the file.
fn has_map_shape(bytes: &[u8]) -> bool {
    let records = Reader::little_endian(bytes).skip(8 + PARAMS_SIZE).u32();
    let is_tile = Reader::little_endian(bytes).skip(4).u32() == read_tile::VERSION;
    !is_tile && bytes.len() as u64 == 40 + 44 * u64::from(records)
}

/// The grid in an `.mmap` file, for [`NavMesh::new`](crate::NavMesh::new).
///
/// Off-mesh records in the newer form are not read, since the tiles hold the same connections.
pub fn read_mmap(bytes: &[u8]) -> Result<NavMeshParams> {
    let start = match bytes.len() {
        PARAMS_SIZE => 0,
        _ if bytes.starts_with(MAGIC) && has_map_shape(bytes) => 8,
        _ => return Err(wrong_magic("an .mmap file", bytes)),
    };
    let mut params = Reader::little_endian(bytes).skip(start).params();
    // Nothing reads the origin's height, and the generators do not set it to anything meaningful.
    if !params.origin[1].is_finite() {
        params.origin[1] = 0.0;
    }
    params.validate().map_err(DetourError::corrupt).map(|()| params)
}

pub(super) fn read_mmtile(bytes: &[u8]) -> Result<TileData> {
    let mut tile = read_tile::read(tile_in(bytes)?, read_tile::DEFAULT_CORNERS)?;
    let ground = tile.tags.iter_mut().map(|tag| &mut tag.flags);
    for flags in ground.chain(tile.connections.iter_mut().map(|connection| &mut connection.flags)) {
        if flags.contains(PolyFlags::DISABLED) {
            *flags = flags.difference(PolyFlags::DISABLED) | EMULATOR_STEEP;
        }
    }
    Ok(tile)
}

fn tile_in(bytes: &[u8]) -> Result<&[u8]> {
    let mut file = Reader::little_endian(bytes);
    let mut header = file.take("the .mmtile header", TILE_HEADER_SIZE as u64)?;
    let found = header.skip(4).u32();
    if found != read_tile::VERSION {
        return Err(DetourError::WrongVersion { format: ".mmtile Detour", found, supported: "7" });
    }
    // Some versions put build settings after the header, so the tile is found from the end.
    let size = header.skip(4).u32();
    let settings = file.rest.len().saturating_sub(size as usize);
    Ok(file.skip(settings).take("the tile in the .mmtile file", size.into())?.rest)
}
