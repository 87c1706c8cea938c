//! The files of C++ Detour and its ports: navmesh sets, bare tiles, and the `.mmap` and `.mmtile`
//! files of server emulators.
//!
//! Whole meshes are read and written through [`NavMesh`](crate::NavMesh), and single tiles through
//! [`TileData`](crate::TileData). This module holds the types that describe a file.

pub(crate) mod bytes;
pub(crate) mod detect;
mod export;
mod merge;
mod mmap;
mod read_set;
mod read_tile;
mod shards;
pub(crate) mod tile_state;
mod trailer;
mod write_set;
mod write_tile;

pub use detect::{FileFormat, detect};
#[cfg(feature = "serialization")]
pub(crate) use detect::{JSON_NAME, POSTCARD_MAGIC};
pub use export::ExportLoss;
pub use mmap::{EMULATOR_STEEP, read_mmap};

/// The size of polygon handles in a file. It must match the build of Detour that will load it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "DT_POLYREF64")]
pub enum RefWidth {
    /// 32 bits if the mesh fits them, and else 64.
    #[default]
    Auto,
    /// For a default build of Detour.
    Bits32,
    /// For a build with `DT_POLYREF64`, and for recast4j and DotRecast.
    Bits64,
}

/// How a 32-bit handle divides into salt, tile slot and polygon index.
#[derive(Clone, Copy)]
struct NarrowRefs {
    tile_bits: u32,
    poly_bits: u32,
}

impl NarrowRefs {
    /// `None` if that leaves fewer than the 10 bits of salt on which Detour insists.
    fn new(params: &crate::NavMeshParams) -> Option<Self> {
        let bits = |count: i32| u64::from(count as u32).next_power_of_two().trailing_zeros();
        let (tile_bits, poly_bits) = (bits(params.max_tiles), bits(params.max_polys_per_tile));
        (tile_bits + poly_bits <= 22).then_some(Self { tile_bits, poly_bits })
    }

    fn widen(self, bits: u32) -> crate::TileRef {
        let salt = bits >> (self.tile_bits + self.poly_bits);
        crate::TileRef::new(salt as u16, bits >> self.poly_bits & ((1 << self.tile_bits) - 1))
    }

    fn narrow(self, tile: crate::TileRef) -> u32 {
        let shift = self.tile_bits + self.poly_bits;
        let salt = (u32::from(tile.salt()) & u32::MAX >> shift).max(1);
        salt << shift | tile.slot() << self.poly_bits
    }
}
