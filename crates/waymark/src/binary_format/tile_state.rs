//! A tile's flags and areas (DNMS version 1), as `dtNavMesh::storeTileState` lays them out.
//!
//! Detour must not read a locked polygon as open, so that has no flags, and a mark in its record's
//! spare byte. The flags of all such polygons follow the last record.

use alloc::vec::Vec;

use super::NarrowRefs;
use super::bytes::{Reader, Writer, wrong_magic};
use crate::flags::Tag;
use crate::{DetourError, MAX_AREAS, MeshTile, NavMeshParams, PolyFlags, Result, TileRef};

const MAGIC: [u8; 4] = *b"DNMS";
const VERSION: u32 = 1;
const LOCKED: u8 = b'L';

pub(crate) fn write(tile: &MeshTile) -> Vec<u8> {
    let mut out = Writer::default();
    out.magic(MAGIC).u32s([VERSION]).bytes(tile.reference.to_bits().to_le_bytes());
    for tag in &tile.data.tags {
        let mark = if tag.is_locked { LOCKED } else { 0 };
        out.u16s([tag.flags_for_detour().bits()]).bytes([tag.area, mark]);
    }
    out.u16s(tile.data.tags.iter().filter(|tag| tag.is_locked).map(|tag| tag.flags.bits()));
    out.0
}

/// Also reads the state that a 32-bit build stored. Entries after the ground polygons' are those of
/// off-mesh connections, which are not part of a tile here.
pub(crate) fn read(bytes: &[u8], tile: &MeshTile, params: &NavMeshParams) -> Result<Vec<Tag>> {
    let mut file =
        Reader::with_magic(bytes, MAGIC).ok_or_else(|| wrong_magic("a tile state", bytes))?;
    let found = file.take("the tile state's header", 8)?.skip(4).u32();
    if found != VERSION {
        return Err(DetourError::WrongVersion { format: "tile state", found, supported: "1" });
    }
    let mut handle = { file }.take("the tile state's handle", 8)?;
    if TileRef::from_bits({ handle }.u64()) == tile.reference {
        file.skip(8);
    } else if NarrowRefs::new(params)
        .is_some_and(|refs| refs.narrow(tile.reference) == handle.u32())
    {
        file.skip(4);
    } else {
        let problem = format_args!(
            "was not stored from {:?}; a state does not outlive its tile",
            tile.reference
        );
        return Err(DetourError::invalid("state", problem));
    }
    let records = file.records("the tile state's polygons", tile.poly_count() as u32, 4)?;
    let tag = |(polygon, mut record): (usize, Reader<'_>)| {
        let (mut flags, area) = (record.u16(), record.u8());
        if usize::from(area) >= MAX_AREAS {
            let problem = format_args!("a tile state has area id {area}, above 63");
            return Err(DetourError::corrupt(problem));
        }
        // Detour leaves the spare byte as it finds it, so the mark alone proves nothing.
        if flags == 0 && record.u8() == LOCKED && !tile.data.gates.of(polygon).is_empty() {
            flags = file.take("the flags of a locked polygon", 2)?.u16();
        }
        Ok(Tag { flags: PolyFlags::from_bits_retain(flags), area, ..tile.tag(polygon) })
    };
    records.enumerate().map(tag).collect()
}
