//! A tile's flags and areas (DNMS version 1), as `dtNavMesh::storeTileState` lays them out.

use alloc::vec::Vec;

use super::NarrowRefs;
use super::bytes::{Reader, Writer, wrong_magic};
use crate::flags::Tag;
use crate::{DetourError, MAX_AREAS, MeshTile, NavMeshParams, PolyFlags, Result, TileRef};

const MAGIC: [u8; 4] = *b"DNMS";
const VERSION: u32 = 1;

pub(crate) fn write(tile: &MeshTile) -> Vec<u8> {
    let mut out = Writer::default();
    out.magic(MAGIC).u32s([VERSION]).bytes(tile.reference.to_bits().to_le_bytes());
    for tag in &tile.data.tags {
        out.u16s([tag.flags.bits()]).bytes([tag.area, 0]);
    }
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
    let tag = |mut r: Reader<'_>| match (PolyFlags::from_bits_retain(r.u16()), r.u8()) {
        (flags, area) if usize::from(area) < MAX_AREAS => Ok(Tag { flags, area }),
        (_, area) => {
            Err(DetourError::corrupt(format_args!("a tile state has area id {area}, above 63")))
        }
    };
    file.records("the tile state's polygons", tile.poly_count() as u32, 4)?.map(tag).collect()
}
