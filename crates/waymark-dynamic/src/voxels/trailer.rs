//! What VOXL has no place for, after the last tile, where recast4j and DotRecast stop reading.
//!
//! A file that needs none of it has no trailer. Every field is a big-endian word.
//!
//! | Field | Holds |
//! |---|---|
//! | magic, version | `WVOX`, 1 |
//! | cell height | VOXL has it only in the tiles, and there may be none |
//! | area flags | one for each of the 64 area ids |
//! | area costs | the same |
//! | connections | a count; for each, its start, end, radius, cost, id, flags, area and whether it is two-way |

use alloc::vec::Vec;

use waymark::file_kit::Reader;
use waymark::{DetourError, MAX_AREAS, OffMeshConnection, PolyFlags};

use super::write::{floats, words};
use crate::{DynamicNavMeshConfig, Result, VoxelFile};

const MAGIC: [u8; 4] = *b"WVOX";
const VERSION: u32 = 1;
const CONNECTION_SIZE: usize = 48;

pub(super) fn write(file: &VoxelFile, out: &mut Vec<u8>) {
    let VoxelFile { config, tiles, connections, area_costs, .. } = file;
    let assumed = DynamicNavMeshConfig::default();
    let has_cell_height = !tiles.is_empty() || config.cell_height == assumed.cell_height;
    let has_plain_areas =
        config.area_flags == assumed.area_flags && *area_costs == [1.0; MAX_AREAS];
    if has_cell_height && has_plain_areas && connections.is_empty() {
        return;
    }
    out.extend(MAGIC);
    words(out, [VERSION, config.cell_height.to_bits()]);
    words(out, config.area_flags.map(|flags| flags.bits().into()));
    floats(out, *area_costs);
    words(out, [connections.len() as u32]);
    for link in connections {
        floats(out, [link.start, link.end].into_iter().flat_map(|end| end.to_array()));
        floats(out, [link.radius, link.cost]);
        words(
            out,
            [link.id, link.flags.bits().into(), link.area.into(), link.bidirectional.into()],
        );
    }
}

/// Completes `config`, and returns the areas' costs and the connections.
pub(super) fn read(
    after_tiles: Reader,
    config: &mut DynamicNavMeshConfig,
) -> Result<([f32; MAX_AREAS], Vec<OffMeshConnection>)> {
    const WHAT: &str = "the links and areas";
    let Some(mut file) = Reader::with_magic(after_tiles.rest, MAGIC) else {
        return Ok(([1.0; MAX_AREAS], Vec::new()));
    };
    let found = file.take(WHAT, 8)?.skip(4).u32();
    if found != VERSION {
        let format = "voxel file trailer";
        return Err(DetourError::WrongVersion { format, found, supported: "1" }.into());
    }
    let flags = |record: &mut Reader| PolyFlags::from_bits_retain(record.u32() as u16);
    let mut head = file.take(WHAT, 4 * (2 * MAX_AREAS as u64 + 2))?;
    config.cell_height = head.f32();
    config.area_flags = core::array::from_fn(|_| flags(&mut head));
    let area_costs = core::array::from_fn(|_| head.f32());
    let connection = |mut record: Reader| {
        OffMeshConnection::new(record.vec3(), record.vec3())
            .with_radius(record.f32())
            .with_cost(record.f32())
            .with_id(record.u32())
            .with_flags(flags(&mut record))
            .with_area(record.u32() as u8)
            .with_bidirectional(record.u32() != 0)
    };
    Ok((area_costs, file.records(WHAT, head.u32(), CONNECTION_SIZE)?.map(connection).collect()))
}
