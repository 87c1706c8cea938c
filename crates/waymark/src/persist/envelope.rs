//! What surrounds a document, so that a reader knows its kind and version.
//!
//! JSON is `{"format": NAME, "version": 1, KEY: {..}}`. Postcard is a magic, the version, the
//! document, and a CRC-64 of all that.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{DetourError, Result};

static CRC: crc::Crc<u64, crc::Table<16>> = crc::Crc::<u64, crc::Table<16>>::new(&crc::CRC_64_XZ);

const VERSION: u32 = 1;

/// One kind of document.
#[derive(Clone, Copy, Debug)]
pub struct Envelope {
    /// The value of `format` in JSON.
    pub name: &'static str,
    /// The key of the document in JSON.
    pub key: &'static str,
    /// The first bytes in postcard.
    pub magic: [u8; 4],
    /// What messages call it in JSON.
    pub as_json: &'static str,
    /// What messages call it in postcard.
    pub as_postcard: &'static str,
}

#[derive(Deserialize)]
struct Head {
    format: String,
    version: u32,
}

impl Envelope {
    /// Wraps `document` in JSON.
    pub fn to_json(self, document: &impl Serialize) -> Result<Vec<u8>> {
        let body = serde_json::to_vec(document)
            .map_err(|error| DetourError::Serialization(format!("cannot write JSON: {error}")))?;
        let head = format!(r#"{{"format":"{}","version":{VERSION},"{}":"#, self.name, self.key);
        Ok([head.as_bytes(), &body, b"}"].concat())
    }

    /// Checks the kind and the version, and then reads a `T` whose one field is named by the key.
    pub fn read_json<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T> {
        let text = landmark_common::decode_text(bytes);
        let unreadable =
            |error| DetourError::Serialization(format!("not a {}: {error}", self.as_json));
        // The version is read first, so that a newer file is not reported as a malformed one.
        let Head { format, version } = serde_json::from_str(&text).map_err(unreadable)?;
        if format != self.name {
            let problem = format!("the JSON has the format {format:?}, not {:?}", self.name);
            return Err(DetourError::Serialization(problem));
        }
        check_version(self.as_json, version)?;
        serde_json::from_str(&text).map_err(unreadable)
    }

    /// Wraps `document` in postcard.
    pub fn to_postcard(self, document: &impl Serialize) -> Result<Vec<u8>> {
        let head = [self.magic, VERSION.to_le_bytes()].concat();
        let mut bytes = postcard::to_extend(document, head).map_err(|error| {
            DetourError::Serialization(format!("cannot write postcard: {error}"))
        })?;
        bytes.extend(CRC.checksum(&bytes).to_le_bytes());
        Ok(bytes)
    }

    /// Checks the kind, the version and the checksum, and then reads the document.
    pub fn read_postcard<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T> {
        let what = self.as_postcard;
        let short = || DetourError::BufferTooSmall { what, needed: 16, available: bytes.len() };
        let (checked, checksum) = bytes.split_last_chunk().ok_or_else(short)?;
        let (&found, rest) = checked.split_first_chunk().ok_or_else(short)?;
        if found != self.magic {
            return Err(DetourError::WrongMagic { expected: what, found });
        }
        let (&version, body) = rest.split_first_chunk().ok_or_else(short)?;
        check_version(what.trim_start_matches("a "), u32::from_le_bytes(version))?;
        if CRC.checksum(checked) != u64::from_le_bytes(*checksum) {
            return Err(DetourError::corrupt(
                "the checksum does not match, so the file was damaged or cut short",
            ));
        }
        postcard::from_bytes(body)
            .map_err(|error| DetourError::Serialization(format!("not {what}: {error}")))
    }
}

fn check_version(format: &'static str, found: u32) -> Result<()> {
    match found {
        VERSION => Ok(()),
        _ => Err(DetourError::WrongVersion { format, found, supported: "1" }),
    }
}
