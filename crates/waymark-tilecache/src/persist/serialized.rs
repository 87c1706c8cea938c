//! The cache as JSON and as postcard.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use waymark::file_kit::{Envelope, is_json};

use super::document::{Accuracy, Document, Version1};
use super::edits::Edits;
use crate::{Result, TileCache};

pub(super) const ENVELOPE: Envelope = Envelope {
    name: "waymark-tilecache",
    magic: *b"WAYC",
    newest: 5,
    supported: "1 to 5",
    as_json: "tile cache in JSON",
    as_postcard: "a postcard tile cache",
};

const EDITS: Envelope = Envelope {
    name: "waymark-edits",
    magic: *b"WAYE",
    newest: 3,
    supported: "1 to 3",
    as_json: "list of edits in JSON",
    as_postcard: "a list of edits",
};

#[derive(Serialize, Deserialize)]
struct Body<D> {
    cache: D,
    #[serde(skip_serializing_if = "Option::is_none")]
    accuracy: Option<Accuracy>,
}

#[derive(Deserialize)]
struct Head {
    version: u32,
}

/// `None` if the bytes are in neither format.
pub(super) fn read_any(bytes: &[u8]) -> Option<Result<TileCache>> {
    if bytes.starts_with(&ENVELOPE.magic) {
        return Some(TileCache::from_postcard_bytes(bytes));
    }
    is_json(bytes).then(|| TileCache::from_json_bytes(bytes))
}

impl TileCache {
    /// The lowest that holds the cache, so that earlier releases read what they can.
    fn version(&self) -> u32 {
        match (self.accuracy(), self.has_gates()) {
            _ if self.has_breakable_obstacles() => 5,
            (Some(_), _) => 4,
            (None, true) => 3,
            (None, false) => 2,
        }
    }

    /// `None` if it goes without saying. Version 5 has the layout of version 4, and so always has it.
    fn accuracy(&self) -> Option<Accuracy> {
        let own = Accuracy::of(self.settings().config());
        (own != Accuracy::default() || self.has_breakable_obstacles()).then_some(own)
    }

    fn has_breakable_obstacles(&self) -> bool {
        self.obstacles().any(|(_, obstacle)| obstacle.break_cost.is_some())
    }

    fn has_gates(&self) -> bool {
        let mesh = self.nav_mesh();
        mesh.gates().len() > 0
            || self.obstacles().any(|(_, obstacle)| obstacle.gate.is_some())
            || mesh.off_mesh_connections().any(|(_, link)| link.gate.is_some())
    }

    /// The whole cache, with a checksum. Obstacles and off-mesh connections keep their handles. Only
    /// base tiles are stored: loading cuts them again, pending edits included.
    pub fn to_postcard_bytes(&self) -> Result<Vec<u8>> {
        let (version, document) = (self.version(), Document::of(self)?);
        Ok(match self.accuracy() {
            Some(accuracy) => ENVELOPE.to_postcard(version, &(document, accuracy))?,
            None => ENVELOPE.to_postcard(version, &document)?,
        })
    }

    /// Reads what [`to_postcard_bytes`](Self::to_postcard_bytes) wrote.
    pub fn from_postcard_bytes(bytes: &[u8]) -> Result<Self> {
        match ENVELOPE.open_postcard(bytes)? {
            (1, body) => ENVELOPE.read_postcard::<Version1>(body)?.into_cache(),
            (2 | 3, body) => {
                ENVELOPE.read_postcard::<Document>(body)?.into_cache(Accuracy::default())
            }
            (_, body) => {
                let (document, accuracy) = ENVELOPE.read_postcard::<(Document, Accuracy)>(body)?;
                document.into_cache(accuracy)
            }
        }
    }

    /// The same as [`to_postcard_bytes`](Self::to_postcard_bytes), as JSON.
    pub fn to_json_bytes(&self) -> Result<Vec<u8>> {
        let body = Body { cache: Document::of(self)?, accuracy: self.accuracy() };
        Ok(ENVELOPE.to_json(self.version(), &body)?)
    }

    /// Reads what [`to_json_bytes`](Self::to_json_bytes) wrote.
    pub fn from_json_bytes(bytes: &[u8]) -> Result<Self> {
        match ENVELOPE.read_json::<Head>(bytes)?.version {
            1 => ENVELOPE.read_json::<Body<Version1>>(bytes)?.cache.into_cache(),
            _ => {
                let Body { cache, accuracy } = ENVELOPE.read_json::<Body<Document>>(bytes)?;
                cache.into_cache(accuracy.unwrap_or_default())
            }
        }
    }

    /// All but the settings and the base tiles, for a caller that keeps the ground in a form of its
    /// own: obstacles, off-mesh connections, gates, costs, and what was set on polygons. `None` if there are none.
    pub fn edits_to_bytes(&self) -> Result<Option<Vec<u8>>> {
        let edits = Some(Edits::of(self)?).filter(|edits| !edits.are_none(self));
        let version = match (self.has_breakable_obstacles(), self.has_gates()) {
            (true, _) => 3,
            (false, true) => 2,
            (false, false) => 1,
        };
        Ok(edits.map(|edits| EDITS.to_postcard(version, &edits)).transpose()?)
    }

    /// Takes what [`edits_to_bytes`](Self::edits_to_bytes) wrote, in the place of its own. The mesh
    /// has its ground again after the next update. On an error nothing changes.
    pub fn restore_edits(&mut self, bytes: &[u8]) -> Result<()> {
        EDITS.read_postcard::<Edits>(EDITS.open_postcard(bytes)?.1)?.restore(self)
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
