//! The mesh as JSON: `{"format": "waymark-navmesh", "version": 1, "mesh": {..}}`.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::document::{Document, VERSION};
use crate::binary_format::JSON_NAME;
use crate::{DetourError, NavMesh, Result};

#[derive(Serialize, Deserialize)]
struct Envelope<M> {
    format: String,
    version: u32,
    mesh: M,
}

impl NavMesh {
    /// The whole mesh as JSON. Reading it back gives the same numbers and the same handles.
    pub fn to_json_bytes(&self) -> Result<Vec<u8>> {
        let envelope =
            Envelope { format: JSON_NAME.into(), version: VERSION, mesh: Document::of(self) };
        serde_json::to_vec(&envelope)
            .map_err(|error| DetourError::Serialization(format!("cannot write JSON: {error}")))
    }

    /// Reads what [`to_json_bytes`](Self::to_json_bytes) wrote.
    pub fn from_json_bytes(bytes: &[u8]) -> Result<Self> {
        let bytes = bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes);
        let unreadable =
            |error| DetourError::Serialization(format!("not a navmesh in JSON: {error}"));
        // The version is read first, so that a newer file is not reported as a malformed one.
        let head: Envelope<Option<serde::de::IgnoredAny>> =
            serde_json::from_slice(bytes).map_err(unreadable)?;
        if head.format != JSON_NAME {
            return Err(DetourError::Serialization(format!(
                "the JSON has the format {:?}, not {JSON_NAME:?}",
                head.format
            )));
        }
        if head.version != VERSION {
            return Err(DetourError::WrongVersion {
                format: "navmesh JSON",
                found: head.version,
                supported: "1",
            });
        }
        serde_json::from_slice::<Envelope<Document>>(bytes).map_err(unreadable)?.mesh.into_mesh()
    }
}
