//! A glTF or GLB file in, its JSON and its binary chunk out.
//!
//! The `gltf` crate's reader refuses chunks of other kinds, which the format says to pass over.

use alloc::format;

use super::invalid;
use crate::MeshError;

pub(super) struct Container<'a> {
    pub(super) json: &'a [u8],
    pub(super) binary: Option<&'a [u8]>,
}

impl<'a> Container<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self, MeshError> {
        const HEADER: usize = 12;
        if !bytes.starts_with(b"glTF") {
            return Ok(Self { json: bytes, binary: None });
        }
        if number_at(bytes, 4).is_some_and(|version| version != 2) {
            return Err(MeshError::UnsupportedFormat { found: "not version 2 of glTF" });
        }
        let length = number_at(bytes, 8).unwrap_or(HEADER);
        let chunks = bytes.get(HEADER..length).ok_or_else(|| {
            invalid(format!("the GLB file has {} bytes, but should have {length}", bytes.len()))
        })?;
        let json = find_chunk(chunks, b"JSON")?;
        let json = json.ok_or_else(|| invalid("the GLB file has no JSON chunk"))?;
        Ok(Self { json, binary: find_chunk(chunks, b"BIN\0")? })
    }
}

/// The content of the first chunk of a kind. A chunk is its length, its kind and its content.
fn find_chunk<'a>(mut chunks: &'a [u8], kind: &[u8; 4]) -> Result<Option<&'a [u8]>, MeshError> {
    while let Some((head, rest)) = chunks.split_first_chunk::<8>() {
        let content;
        (content, chunks) = number_at(head, 0)
            .and_then(|length| rest.split_at_checked(length))
            .ok_or_else(|| invalid("a chunk of the GLB file ends beyond the file"))?;
        if head.ends_with(kind) {
            return Ok(Some(content));
        }
    }
    Ok(None)
}

fn number_at(bytes: &[u8], offset: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?) as usize)
}
