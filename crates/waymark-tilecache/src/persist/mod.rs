//! Caches as bytes and as files.

#[cfg(feature = "serialization")]
mod blob;
#[cfg(feature = "serialization")]
mod document;
#[cfg(feature = "serialization")]
mod edits;
#[cfg(feature = "serialization")]
mod obstacle;
#[cfg(feature = "serialization")]
mod serialized;

use waymark::file_kit::Reader;

use crate::{Result, TileCache};

impl TileCache {
    /// Whether the bytes are in a format that [`from_bytes`](Self::from_bytes) reads.
    pub fn is_tile_cache(bytes: &[u8]) -> bool {
        #[cfg(feature = "serialization")]
        if serialized::ENVELOPE.holds(bytes) {
            return true;
        }
        Reader::with_magic(bytes, crate::tset::MAGIC).is_some()
    }

    /// Reads a RecastDemo tile cache set (TSET), or with the `serialization` feature also this
    /// crate's postcard or JSON, whichever the bytes hold. The mesh is ready for queries.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        #[cfg(feature = "serialization")]
        if let Some(cache) = serialized::read_any(bytes) {
            return cache;
        }
        Self::from_tset_bytes(bytes)
    }

    /// Loads a file of any format that [`from_bytes`](Self::from_bytes) reads.
    #[cfg(feature = "std")]
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self> {
        Self::from_bytes(&waymark::files::read(path)?)
    }
}
