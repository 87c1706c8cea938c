//! What surrounds a body, so that a reader knows its kind and version.
//!
//! JSON is `{"format": NAME, "version": 1, ..}` with the body's keys. Postcard is a magic, the
//! version, the body, and a CRC-64 of all that.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::binary_format::detect::is_json;
use crate::{DetourError, Result};

static CRC: crc::Crc<u64, crc::Table<16>> = crc::Crc::<u64, crc::Table<16>>::new(&crc::CRC_64_XZ);

/// One kind of document.
#[derive(Clone, Copy, Debug)]
pub struct Envelope {
    /// The value of `format` in JSON.
    pub name: &'static str,
    /// The first bytes in postcard.
    pub magic: [u8; 4],
    /// Every version from 1 to this is read.
    pub newest: u32,
    /// Those versions, as messages list them.
    pub supported: &'static str,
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

#[derive(Serialize)]
struct Wrapped<'a, T> {
    format: &'static str,
    version: u32,
    #[serde(flatten)]
    body: &'a T,
}

impl Envelope {
    /// Wraps `body` in JSON.
    pub fn to_json(self, version: u32, body: &impl Serialize) -> Result<Vec<u8>> {
        serde_json::to_vec(&Wrapped { format: self.name, version, body })
            .map_err(|error| DetourError::Serialization(format!("cannot write JSON: {error}")))
    }

    /// Checks the kind and the version, and then reads the body.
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
        self.check_version(self.as_json, version)?;
        serde_json::from_str(&text).map_err(unreadable)
    }

    /// Whether the bytes are a document of this kind, in either form and of any version.
    pub fn holds(self, bytes: &[u8]) -> bool {
        let head = || serde_json::from_str::<Head>(&landmark_common::decode_text(bytes));
        bytes.starts_with(&self.magic)
            || (is_json(bytes) && head().is_ok_and(|head| head.format == self.name))
    }

    /// Wraps `body` in postcard.
    pub fn to_postcard(self, version: u32, body: &impl Serialize) -> Result<Vec<u8>> {
        let head = [self.magic, version.to_le_bytes()].concat();
        let mut bytes = postcard::to_extend(body, head).map_err(|error| {
            DetourError::Serialization(format!("cannot write postcard: {error}"))
        })?;
        bytes.extend(CRC.checksum(&bytes).to_le_bytes());
        Ok(bytes)
    }

    /// Checks the kind, the version and the checksum. Returns the version and the body.
    pub fn open_postcard(self, bytes: &[u8]) -> Result<(u32, &[u8])> {
        let what = self.as_postcard;
        let short = || DetourError::BufferTooSmall { what, needed: 16, available: bytes.len() };
        let (checked, checksum) = bytes.split_last_chunk().ok_or_else(short)?;
        let (&found, rest) = checked.split_first_chunk().ok_or_else(short)?;
        if found != self.magic {
            return Err(DetourError::WrongMagic { expected: what, found });
        }
        let (&version, body) = rest.split_first_chunk().ok_or_else(short)?;
        let version = u32::from_le_bytes(version);
        self.check_version(what.trim_start_matches("a "), version)?;
        if CRC.checksum(checked) != u64::from_le_bytes(*checksum) {
            return Err(DetourError::corrupt(
                "the checksum does not match, so the file was damaged or cut short",
            ));
        }
        Ok((version, body))
    }

    /// Reads a body that [`open_postcard`](Self::open_postcard) gave.
    pub fn read_postcard<T: DeserializeOwned>(self, body: &[u8]) -> Result<T> {
        postcard::from_bytes(body).map_err(|error| {
            DetourError::Serialization(format!("not {}: {error}", self.as_postcard))
        })
    }

    fn check_version(self, format: &'static str, found: u32) -> Result<()> {
        if (1..=self.newest).contains(&found) {
            return Ok(());
        }
        Err(DetourError::WrongVersion { format, found, supported: self.supported })
    }
}
