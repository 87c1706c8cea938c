//! The mesh as JSON and as postcard.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::document::Document;
use super::envelope::Envelope;
use super::extras::Extras;
use super::gates::SavedGates;
use crate::binary_format::{JSON_NAME, POSTCARD_MAGIC};
use crate::{NavMesh, Result};

const ENVELOPE: Envelope = Envelope {
    name: JSON_NAME,
    magic: POSTCARD_MAGIC,
    newest: 3,
    supported: "1 to 3",
    as_json: "navmesh in JSON",
    as_postcard: "a postcard navmesh",
};

#[derive(Serialize, Deserialize)]
struct Body {
    mesh: Document,
    #[serde(skip_serializing_if = "Option::is_none")]
    extras: Option<Extras>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gates: Option<SavedGates>,
}

impl Body {
    fn of(mesh: &NavMesh) -> Self {
        let gates = SavedGates::of(mesh);
        // Postcard has no names for its fields, so only the last ones can be left out.
        let extras = Extras::of(mesh).or_else(|| gates.is_some().then(Extras::default));
        Self { mesh: Document::of(mesh), extras, gates }
    }

    fn version(&self) -> u32 {
        1 + u32::from(self.extras.is_some()) + u32::from(self.gates.is_some())
    }

    fn into_mesh(self) -> Result<NavMesh> {
        let origins = self.extras.as_ref().map(Extras::origins).transpose()?;
        let mut mesh =
            self.mesh.into_mesh(&origins.unwrap_or_default(), &self.gates.unwrap_or_default())?;
        self.extras.map(|extras| extras.restore(&mut mesh)).transpose()?;
        Ok(mesh)
    }
}

impl NavMesh {
    /// The whole mesh as JSON. What is read back has the same numbers and the same handles, and
    /// later edits give it the handles that they would have given this one.
    pub fn to_json_bytes(&self) -> Result<Vec<u8>> {
        let body = Body::of(self);
        ENVELOPE.to_json(body.version(), &body)
    }

    /// Reads what [`to_json_bytes`](Self::to_json_bytes) wrote.
    pub fn from_json_bytes(bytes: &[u8]) -> Result<Self> {
        ENVELOPE.read_json::<Body>(bytes)?.into_mesh()
    }

    /// The same as [`to_json_bytes`](Self::to_json_bytes), in the most compact format, with a
    /// checksum.
    pub fn to_postcard_bytes(&self) -> Result<Vec<u8>> {
        let body = Body::of(self);
        ENVELOPE.to_postcard(body.version(), &body)
    }

    /// Reads what [`to_postcard_bytes`](Self::to_postcard_bytes) wrote.
    pub fn from_postcard_bytes(bytes: &[u8]) -> Result<Self> {
        let body = match ENVELOPE.open_postcard(bytes)? {
            (1, body) => Body { mesh: ENVELOPE.read_postcard(body)?, extras: None, gates: None },
            (2, body) => {
                let (mesh, extras) = ENVELOPE.read_postcard(body)?;
                Body { mesh, extras, gates: None }
            }
            (_, body) => ENVELOPE.read_postcard(body)?,
        };
        body.into_mesh()
    }
}
