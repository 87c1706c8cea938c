//! Recognises a file by its content, and hands it to the right reader.

use core::fmt;

use super::bytes::{Reader, wrong_magic};
use super::{mmap, read_set, read_tile};
use crate::{DetourError, NavMesh, Result, TileData};

pub(crate) const POSTCARD_MAGIC: [u8; 4] = *b"WAYM";

/// The value of a JSON file's `format` key.
pub(crate) const JSON_NAME: &str = "waymark-navmesh";

/// A kind of navmesh file. It displays as a short lower-case name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileFormat {
    /// A navmesh set with 32-bit handles.
    Set32,
    /// A navmesh set with 64-bit handles.
    Set64,
    /// A navmesh set in one of recast4j's own layouts.
    Recast4jSet,
    /// One tile, as `dtCreateNavMeshData` makes it.
    Tile,
    /// A server emulator's map header: a grid without tiles.
    Mmap,
    /// A server emulator's tile.
    MmTile,
    /// This crate's JSON.
    Json,
    /// This crate's postcard.
    Postcard,
}

impl fmt::Display for FileFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Set32 => "mset32",
            Self::Set64 => "mset64",
            Self::Recast4jSet => "mset-recast4j",
            Self::Tile => "tile",
            Self::Mmap => "mmap",
            Self::MmTile => "mmtile",
            Self::Json => "json",
            Self::Postcard => "postcard",
        })
    }
}

/// The format of a whole file. This looks only at headers, so reading the file can still fail.
pub fn detect(bytes: &[u8]) -> Result<FileFormat> {
    let has_magic = |magic| Reader::with_magic(bytes, magic).is_some();
    if read_set::is_set(bytes) {
        read_set::format(bytes)
    } else if has_magic(read_tile::MAGIC) {
        Ok(FileFormat::Tile)
    } else if bytes.starts_with(&POSTCARD_MAGIC) {
        Ok(FileFormat::Postcard)
    } else if has_magic(*b"TSET") || bytes.starts_with(b"WAYC") {
        Err(DetourError::Failure(
            "this is a tile cache, which holds layers and no navmesh; load it with `TileCache`"
                .into(),
        ))
    } else if let Some(format) = mmap::format(bytes) {
        Ok(format)
    } else if is_json(bytes) {
        Ok(FileFormat::Json)
    } else {
        Err(wrong_magic(
            "a navmesh file (a Detour set or tile, .mmap, .mmtile, JSON or postcard)",
            bytes,
        ))
    }
}

/// Whether the bytes start as a JSON object does.
pub fn is_json(bytes: &[u8]) -> bool {
    landmark_common::decode_text(&bytes[..bytes.len().min(1024)]).trim_start().starts_with('{')
}

impl NavMesh {
    /// Reads a file of any [`FileFormat`]. JSON and postcard need the `serialization` feature.
    ///
    /// Tiles keep the slot and salt that the file gives them, so stored polygon handles stay valid.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        match detect(bytes)? {
            FileFormat::Set32 | FileFormat::Set64 | FileFormat::Recast4jSet => {
                read_set::read(bytes)
            }
            FileFormat::Tile | FileFormat::MmTile => Self::from_tile(TileData::from_bytes(bytes)?),
            FileFormat::Mmap => Self::new(mmap::read_mmap(bytes)?),
            #[cfg(feature = "serialization")]
            FileFormat::Json => Self::from_json_bytes(bytes),
            #[cfg(feature = "serialization")]
            FileFormat::Postcard => Self::from_postcard_bytes(bytes),
            #[cfg(not(feature = "serialization"))]
            format => Err(DetourError::Serialization(alloc::format!(
                "reading a {JSON_NAME} file in {format} needs the `serialization` feature of waymark"
            ))),
        }
    }

    /// Reads a C++ navmesh set, or anything else that [`from_bytes`](Self::from_bytes) does.
    pub fn from_binary_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_bytes(bytes)
    }
}

impl TileData {
    /// Reads a bare Detour tile or an `.mmtile` file, with either handle size and byte order.
    ///
    /// An emulator's flag 16 becomes [`EMULATOR_STEEP`](super::EMULATOR_STEEP).
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        if bytes.starts_with(mmap::MAGIC) {
            return mmap::read_mmtile(bytes);
        }
        read_tile::read(bytes, read_tile::DEFAULT_CORNERS)
    }
}
