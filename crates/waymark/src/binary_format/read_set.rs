//! Reads a navmesh set (MSET): a grid, then a handle, a size and the bytes of each tile.

use super::bytes::{Reader, wrong_magic};
use super::{FileFormat, NarrowRefs, read_tile, trailer};
use crate::{DetourError, NavMesh, NavMeshParams, Result, TileRef};

pub(super) const MAGIC: [u8; 4] = *b"MSET";
pub(super) const VERSION: u32 = 1;
/// Habitat's, which has its bake's settings after the header.
const HABITAT: u32 = 2;
const HABITAT_SETTINGS_SIZE: u64 = 56;
const RECAST4J_1: u32 = 0x8801;
const RECAST4J_2: u32 = 0x8802;
/// The version, the number of tiles and the grid.
const HEADER_SIZE: u64 = 36;

struct Header {
    format: FileFormat,
    tile_count: u32,
    params: NavMeshParams,
    corners: u32,
    /// The bytes before each tile.
    prefix: u64,
    /// Whether a tile was seen, to show that `prefix` is right.
    has_tile: bool,
}

pub(super) fn is_set(bytes: &[u8]) -> bool {
    after_magic(bytes).is_some()
}

/// KBEngine writes 32-bit sets without their magic. The version and the first tile give them away.
fn after_magic(bytes: &[u8]) -> Option<Reader<'_>> {
    if let Some(mut file) = Reader::with_magic(bytes, MAGIC) {
        return Some(*file.skip(MAGIC.len()));
    }
    let file = Reader::little_endian(bytes);
    let has_tile = bytes.get(HEADER_SIZE as usize + 8..).is_some_and(is_tile);
    ({ file }.u32() == VERSION && has_tile).then_some(file)
}

fn is_tile(bytes: &[u8]) -> bool {
    Reader::with_magic(bytes, read_tile::MAGIC).is_some()
}

fn header(bytes: &[u8]) -> Result<(Header, Reader<'_>)> {
    let mut file = after_magic(bytes).ok_or_else(|| wrong_magic("a navmesh set", bytes))?;
    let mut fields = file.take("the set's header", HEADER_SIZE)?;
    let (version, tile_count, params) = (fields.u32(), fields.u32(), fields.params());
    let corners = match version {
        VERSION | RECAST4J_1 => read_tile::DEFAULT_CORNERS,
        HABITAT => {
            file.take("the set's settings", HABITAT_SETTINGS_SIZE)?;
            read_tile::DEFAULT_CORNERS
        }
        RECAST4J_2 => file.take("the set's header", 4)?.u32(),
        found => {
            return Err(DetourError::WrongVersion {
                format: "navmesh set",
                found,
                supported: "1, 2, 0x8801 and 0x8802",
            });
        }
    };
    // C++ does not say how wide its handles are, but the first tile's magic shows it.
    let tile_at = |offset: &u64| file.rest.get(*offset as usize..).is_some_and(is_tile);
    let narrow = if NarrowRefs::new(&params).is_some() { 8 } else { 16 };
    let seen = [8, 16, 12].into_iter().find(tile_at);
    let (format, prefix) = match seen.unwrap_or(narrow) {
        _ if matches!(version, RECAST4J_1 | RECAST4J_2) => (FileFormat::Recast4jSet, 12),
        8 => (FileFormat::Set32, 8),
        prefix => (FileFormat::Set64, prefix),
    };
    Ok((Header { format, tile_count, params, corners, prefix, has_tile: seen.is_some() }, file))
}

pub(super) fn format(bytes: &[u8]) -> Result<FileFormat> {
    Ok(header(bytes)?.0.format)
}

pub(super) fn read(bytes: &[u8]) -> Result<NavMesh> {
    let (header, mut file) = header(bytes)?;
    if i32::try_from(header.tile_count).is_err() {
        return Err(DetourError::corrupt(format_args!(
            "the set claims {} tiles",
            header.tile_count as i32
        )));
    }
    let mut mesh = NavMesh::new(header.params).map_err(DetourError::corrupt)?;
    let loaded = mesh.edit(|edit| {
        for _ in 0..header.tile_count {
            let Some((reference, size)) = header.tile_prefix(&mut file)? else { break };
            let tile = read_tile::read(file.take("a tile", size.into())?.rest, header.corners)?;
            edit.add_tile(tile, Some(reference))?;
        }
        Ok(())
    });
    let labelled = loaded.and_then(|()| trailer::read(file.rest, &mut mesh));
    labelled.map_err(DetourError::blaming_the_data).map(|()| mesh)
}

impl Header {
    /// `None` for the empty record that ends a list early.
    fn tile_prefix(&self, file: &mut Reader<'_>) -> Result<Option<(TileRef, u32)>> {
        let mut prefix = file.take("a tile's handle and size", self.prefix)?;
        let is_narrow = self.format == FileFormat::Set32;
        let (bits, size) =
            (if is_narrow { prefix.u32().into() } else { prefix.u64() }, prefix.u32());
        if bits == 0 || size == 0 {
            // Tiles after the marker would be lost without a word. And a 64-bit set that is cut
            // short before its first tile looks like a null 32-bit handle with a size.
            if file.rest.windows(4).any(is_tile) || (size != 0 && !self.has_tile) {
                return Err(DetourError::corrupt("a tile has a null handle or no size"));
            }
            return Ok(None);
        }
        if !is_narrow {
            return Ok(Some((TileRef::from_bits(bits), size)));
        }
        let NavMeshParams { max_tiles, max_polys_per_tile, .. } = self.params;
        let refs = NarrowRefs::new(&self.params).ok_or_else(|| {
            DetourError::corrupt(format_args!(
                "{max_tiles} tiles of {max_polys_per_tile} polygons do not fit 32-bit handles"
            ))
        })?;
        Ok(Some((refs.widen(bits as u32), size)))
    }
}
