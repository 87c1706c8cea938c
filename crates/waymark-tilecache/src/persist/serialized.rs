//! The cache as JSON, with its layers in base64, and as postcard.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use waymark::file_kit::{Envelope, is_json};

use super::document::Document;
use crate::{Result, TileCache, TileCacheError};

const VERSION: u32 = 1;

pub(super) const ENVELOPE: Envelope = Envelope {
    name: "waymark-tilecache",
    magic: *b"WAYC",
    newest: VERSION,
    supported: "1",
    as_json: "tile cache in JSON",
    as_postcard: "a postcard tile cache",
};

#[derive(Serialize, Deserialize)]
struct Json {
    cache: Document<String>,
}

/// `None` if the bytes are in neither format.
pub(super) fn read_any(bytes: &[u8]) -> Option<Result<TileCache>> {
    if bytes.starts_with(&ENVELOPE.magic) {
        return Some(TileCache::from_postcard_bytes(bytes));
    }
    is_json(bytes).then(|| TileCache::from_json_bytes(bytes))
}

impl TileCache {
    /// The grid, settings, layers, obstacles and off-mesh connections, with a checksum. Obstacles
    /// keep their handles. Polygons are not stored: loading builds them, pending edits included.
    pub fn to_postcard_bytes(&self) -> Result<Vec<u8>> {
        Ok(ENVELOPE.to_postcard(VERSION, &Document::of(self, |layer| layer))?)
    }

    /// Reads what [`to_postcard_bytes`](Self::to_postcard_bytes) wrote.
    pub fn from_postcard_bytes(bytes: &[u8]) -> Result<Self> {
        let (_, body) = ENVELOPE.open_postcard(bytes)?;
        ENVELOPE.read_postcard::<Document<Vec<u8>>>(body)?.into_cache(Ok)
    }

    /// The same as [`to_postcard_bytes`](Self::to_postcard_bytes), as JSON.
    pub fn to_json_bytes(&self) -> Result<Vec<u8>> {
        let cache = Document::of(self, |layer| BASE64_STANDARD.encode(layer));
        Ok(ENVELOPE.to_json(VERSION, &Json { cache })?)
    }

    /// Reads what [`to_json_bytes`](Self::to_json_bytes) wrote.
    pub fn from_json_bytes(bytes: &[u8]) -> Result<Self> {
        ENVELOPE.read_json::<Json>(bytes)?.cache.into_cache(|layer| {
            BASE64_STANDARD.decode(layer).map_err(|error| {
                TileCacheError::Serialization(format!("a layer is not base64: {error}"))
            })
        })
    }

    /// Saves [`to_postcard_bytes`](Self::to_postcard_bytes), whole or not at all.
    #[cfg(feature = "std")]
    pub fn save_to_postcard(&self, path: impl AsRef<std::path::Path>) -> Result<()> {
        Ok(waymark::files::write(path, &self.to_postcard_bytes()?)?)
    }

    /// Saves [`to_json_bytes`](Self::to_json_bytes), whole or not at all.
    #[cfg(feature = "std")]
    pub fn save_to_json(&self, path: impl AsRef<std::path::Path>) -> Result<()> {
        Ok(waymark::files::write(path, &self.to_json_bytes()?)?)
    }
}
