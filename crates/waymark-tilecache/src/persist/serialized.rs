//! The cache as JSON, with its layers in base64, and as postcard.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use waymark::file_kit::{Envelope, is_json};

use super::document::Document;
use crate::{Result, TileCache, TileCacheError};

pub(super) const ENVELOPE: Envelope = Envelope {
    name: "waymark-tilecache",
    magic: *b"WAYC",
    newest: 2,
    supported: "1 and 2",
    as_json: "tile cache in JSON",
    as_postcard: "a postcard tile cache",
};

#[derive(Serialize, Deserialize)]
struct Body<L> {
    cache: Document<L>,
    /// What version 2 adds, by area id. A cache whose areas all cost 1 is written as version 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    area_costs: Option<Vec<f32>>,
}

#[derive(Deserialize)]
struct Json {
    version: u32,
    cache: Document<String>,
    area_costs: Option<Vec<f32>>,
}

impl<L> Body<L> {
    fn of(cache: &TileCache, wrap: impl Fn(Vec<u8>) -> L) -> Self {
        let costs = cache.nav_mesh().area_costs();
        let area_costs = costs.iter().any(|&cost| cost != 1.0).then(|| costs.to_vec());
        Self { cache: Document::of(cache, wrap), area_costs }
    }

    fn version(&self) -> u32 {
        if self.area_costs.is_some() { 2 } else { 1 }
    }

    fn into_cache(self, unwrap: impl Fn(L) -> Result<Vec<u8>>) -> Result<TileCache> {
        let mut cache = self.cache.into_cache(unwrap)?;
        if let Some(costs) = self.area_costs {
            let costs = costs.try_into().map_err(|costs: Vec<f32>| {
                let problem = format!("there are {} area costs, and not 64", costs.len());
                TileCacheError::Serialization(problem)
            })?;
            cache.nav_mesh_mut().set_area_costs(costs)?;
        }
        Ok(cache)
    }
}

/// `None` if the bytes are in neither format.
pub(super) fn read_any(bytes: &[u8]) -> Option<Result<TileCache>> {
    if bytes.starts_with(&ENVELOPE.magic) {
        return Some(TileCache::from_postcard_bytes(bytes));
    }
    is_json(bytes).then(|| TileCache::from_json_bytes(bytes))
}

impl TileCache {
    /// The grid, settings, layers, obstacles, off-mesh connections and area costs, with a checksum.
    /// Obstacles keep their handles. Polygons are not stored: loading builds them, pending edits
    /// included.
    pub fn to_postcard_bytes(&self) -> Result<Vec<u8>> {
        let body = Body::of(self, |layer| layer);
        Ok(ENVELOPE.to_postcard(body.version(), &body)?)
    }

    /// Reads what [`to_postcard_bytes`](Self::to_postcard_bytes) wrote.
    pub fn from_postcard_bytes(bytes: &[u8]) -> Result<Self> {
        let body: Body<Vec<u8>> = match ENVELOPE.open_postcard(bytes)? {
            (1, body) => Body { cache: ENVELOPE.read_postcard(body)?, area_costs: None },
            (_, body) => ENVELOPE.read_postcard(body)?,
        };
        body.into_cache(Ok)
    }

    /// The same as [`to_postcard_bytes`](Self::to_postcard_bytes), as JSON.
    pub fn to_json_bytes(&self) -> Result<Vec<u8>> {
        let body = Body::of(self, |layer| BASE64_STANDARD.encode(layer));
        Ok(ENVELOPE.to_json(body.version(), &body)?)
    }

    /// Reads what [`to_json_bytes`](Self::to_json_bytes) wrote.
    pub fn from_json_bytes(bytes: &[u8]) -> Result<Self> {
        let Json { version, cache, area_costs } = ENVELOPE.read_json(bytes)?;
        let body = Body { cache, area_costs };
        if body.version() != version {
            let problem = format!(
                "`area_costs` must be in version 2 and no other, and this is version {version}"
            );
            return Err(TileCacheError::Serialization(problem));
        }
        body.into_cache(|layer| {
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
