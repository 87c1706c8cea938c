//! The mesh as JSON and as postcard.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::document::Document;
use super::envelope::Envelope;
use super::extras::Extras;
use super::gates::SavedGates;
use super::link_forms::LinkForms;
use super::traversal::Traversal;
use crate::binary_format::{JSON_NAME, POSTCARD_MAGIC};
use crate::{NavMesh, Result};

const ENVELOPE: Envelope = Envelope {
    name: JSON_NAME,
    magic: POSTCARD_MAGIC,
    newest: 5,
    supported: "1 to 5",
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
    #[serde(skip_serializing_if = "Option::is_none")]
    traversal: Option<Traversal>,
    #[serde(skip_serializing_if = "Option::is_none")]
    link_forms: Option<LinkForms>,
}

impl Body {
    fn of(mesh: &NavMesh) -> Self {
        let link_forms = LinkForms::of(mesh);
        // Postcard has no names for its fields, so only the last ones can be left out.
        let traversal =
            Traversal::of(mesh).or_else(|| link_forms.is_some().then(Traversal::default));
        let gates = SavedGates::of(mesh).or_else(|| traversal.is_some().then(SavedGates::default));
        let extras = Extras::of(mesh).or_else(|| gates.is_some().then(Extras::default));
        Self { mesh: Document::of(mesh), extras, gates, traversal, link_forms }
    }

    fn version(&self) -> u32 {
        let parts = [
            self.extras.is_some(),
            self.gates.is_some(),
            self.traversal.is_some(),
            self.link_forms.is_some(),
        ];
        1 + parts.into_iter().map(u32::from).sum::<u32>()
    }

    fn into_mesh(self) -> Result<NavMesh> {
        let origins = self.extras.as_ref().map(Extras::origins).transpose()?;
        let mut mesh = self.mesh.into_mesh(
            &origins.unwrap_or_default(),
            &self.gates.unwrap_or_default(),
            &self.traversal.unwrap_or_default(),
            &self.link_forms.unwrap_or_default(),
        )?;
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
            (1, body) => Body {
                mesh: ENVELOPE.read_postcard(body)?,
                extras: None,
                gates: None,
                traversal: None,
                link_forms: None,
            },
            (2, body) => {
                let (mesh, extras) = ENVELOPE.read_postcard(body)?;
                Body { mesh, extras, gates: None, traversal: None, link_forms: None }
            }
            (3, body) => {
                let (mesh, extras, gates) = ENVELOPE.read_postcard(body)?;
                Body { mesh, extras, gates, traversal: None, link_forms: None }
            }
            (4, body) => {
                let (mesh, extras, gates, traversal) = ENVELOPE.read_postcard(body)?;
                Body { mesh, extras, gates, traversal, link_forms: None }
            }
            (_, body) => ENVELOPE.read_postcard(body)?,
        };
        body.into_mesh()
    }
}
