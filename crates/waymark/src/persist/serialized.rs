//! The mesh as JSON and as postcard.

use alloc::vec::Vec;

use serde::Deserialize;

use super::document::Document;
use super::envelope::Envelope;
use crate::binary_format::{JSON_NAME, POSTCARD_MAGIC};
use crate::{NavMesh, Result};

const ENVELOPE: Envelope = Envelope {
    name: JSON_NAME,
    key: "mesh",
    magic: POSTCARD_MAGIC,
    as_json: "navmesh in JSON",
    as_postcard: "a postcard navmesh",
};

#[derive(Deserialize)]
struct Json {
    mesh: Document,
}

impl NavMesh {
    /// The whole mesh as JSON. Reading it back gives the same numbers and the same handles.
    pub fn to_json_bytes(&self) -> Result<Vec<u8>> {
        ENVELOPE.to_json(&Document::of(self))
    }

    /// Reads what [`to_json_bytes`](Self::to_json_bytes) wrote.
    pub fn from_json_bytes(bytes: &[u8]) -> Result<Self> {
        ENVELOPE.read_json::<Json>(bytes)?.mesh.into_mesh()
    }

    /// The whole mesh in the most compact format, with a checksum. Reading it back gives the same
    /// numbers and the same handles.
    pub fn to_postcard_bytes(&self) -> Result<Vec<u8>> {
        ENVELOPE.to_postcard(&Document::of(self))
    }

    /// Reads what [`to_postcard_bytes`](Self::to_postcard_bytes) wrote.
    pub fn from_postcard_bytes(bytes: &[u8]) -> Result<Self> {
        ENVELOPE.read_postcard::<Document>(bytes)?.into_mesh()
    }
}
