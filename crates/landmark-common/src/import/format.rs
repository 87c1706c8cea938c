//! Tells a level file's format from its first bytes.

use alloc::borrow::Cow;

use super::gset;
use crate::{MeshError, decode_text};

#[cfg_attr(not(feature = "gltf"), expect(dead_code, reason = "only the glTF reader wants bytes"))]
pub(super) enum Format<'a> {
    Obj(Cow<'a, str>),
    Gset(Cow<'a, str>),
    /// JSON, or the GLB container.
    Gltf(&'a [u8]),
}

/// Files that people mistake for one that we read. Naming them saves a puzzling "no faces".
const LOOKALIKES: [(&[u8], &str); 13] = [
    (b"Kaydara FBX", "an FBX file"),
    (b"; FBX", "an FBX file"),
    (b"BLENDER", "a Blender project"),
    (b"PXR-USDC", "a USD file"),
    (b"#usda", "a USD file"),
    (b"ply\n", "a PLY file"),
    (b"ply\r", "a PLY file"),
    (b"solid", "an STL file"),
    (b"<", "XML or a web page"),
    (b"PK\x03\x04", "a zip archive, which must be unpacked"),
    (b"\x1F\x8B", "a gzip archive, which must be unpacked"),
    (b"TESM", "a baked navigation mesh, not a level"),
    (b"version https://git-lfs", "a Git LFS pointer, which `git lfs pull` replaces with the file"),
];

impl<'a> Format<'a> {
    pub(super) fn of(bytes: &'a [u8]) -> Result<Self, MeshError> {
        let unsupported = |found| Err(MeshError::UnsupportedFormat { found });
        if bytes.starts_with(b"glTF") {
            return Ok(Self::Gltf(bytes));
        }
        if let Some((_, found)) = LOOKALIKES.iter().find(|(magic, _)| bytes.starts_with(magic)) {
            return unsupported(found);
        }
        let text = decode_text(bytes);
        let head = head(&text)?;
        if head.is_empty() {
            unsupported("an empty file")
        } else if head.starts_with("{\\rtf") {
            unsupported("rich text, not plain text")
        } else if head.starts_with('{') {
            Ok(Self::Gltf(bytes))
        } else if gset::recognizes(head) {
            Ok(Self::Gset(text))
        } else {
            Ok(Self::Obj(text))
        }
    }
}

/// The start of a text, without the blanks before it. A NUL there shows that it is no text, or
/// that it was not decoded.
pub(super) fn head(text: &str) -> Result<&str, MeshError> {
    let content = text.trim_start();
    let head = &content[..content.floor_char_boundary(4096)];
    if head.trim_end_matches('\0').contains('\0') {
        return Err(MeshError::UnsupportedFormat {
            found: "not UTF-8 text, since it holds NUL bytes: either an unknown binary format, or \
                    UTF-32 or UTF-16 without a byte order mark, which must be saved as UTF-8",
        });
    }
    Ok(head)
}
