//! The mesh as postcard: the magic `WAYM`, a version, the document, and a CRC-64 of all that.

use alloc::format;
use alloc::vec::Vec;

use super::document::{Document, VERSION};
use crate::binary_format::POSTCARD_MAGIC;
use crate::{DetourError, NavMesh, Result};

static CRC: crc::Crc<u64, crc::Table<16>> = crc::Crc::<u64, crc::Table<16>>::new(&crc::CRC_64_XZ);

impl NavMesh {
    /// The whole mesh in the most compact format, with a checksum. Reading it back gives the same
    /// numbers and the same handles.
    pub fn to_postcard_bytes(&self) -> Result<Vec<u8>> {
        let head = [POSTCARD_MAGIC, VERSION.to_le_bytes()].concat();
        let mut bytes = postcard::to_extend(&Document::of(self), head).map_err(|error| {
            DetourError::Serialization(format!("cannot write postcard: {error}"))
        })?;
        bytes.extend(CRC.checksum(&bytes).to_le_bytes());
        Ok(bytes)
    }

    /// Reads what [`to_postcard_bytes`](Self::to_postcard_bytes) wrote.
    pub fn from_postcard_bytes(bytes: &[u8]) -> Result<Self> {
        let short = || DetourError::BufferTooSmall {
            what: "a postcard navmesh",
            needed: 16,
            available: bytes.len(),
        };
        let (checked, checksum) = bytes.split_last_chunk().ok_or_else(short)?;
        let (&found, rest) = checked.split_first_chunk().ok_or_else(short)?;
        if found != POSTCARD_MAGIC {
            return Err(DetourError::WrongMagic { expected: "a postcard navmesh", found });
        }
        let (&version, body) = rest.split_first_chunk().ok_or_else(short)?;
        let found = u32::from_le_bytes(version);
        if found != VERSION {
            return Err(DetourError::WrongVersion {
                format: "postcard navmesh",
                found,
                supported: "1",
            });
        }
        if CRC.checksum(checked) != u64::from_le_bytes(*checksum) {
            return Err(DetourError::corrupt(
                "the checksum does not match, so the file was damaged or cut short",
            ));
        }
        postcard::from_bytes::<Document>(body)
            .map_err(|error| {
                DetourError::Serialization(format!("not a navmesh in postcard: {error}"))
            })?
            .into_mesh()
    }
}
