//! Numbers in and out of bytes. Reading takes either byte order; writing is little-endian.

use alloc::vec::Vec;

use crate::{DetourError, NavMeshParams, Result, Vec3};

/// A cursor whose `take` checks lengths. Fields are then read from what was taken, so they need no
/// check of their own; past the end they are zero.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Reader<'a> {
    pub rest: &'a [u8],
    big_endian: bool,
}

#[doc(hidden)]
impl<'a> Reader<'a> {
    pub fn little_endian(rest: &'a [u8]) -> Self {
        Self { rest, big_endian: false }
    }

    /// A reader in the byte order in which the data starts with `magic`, if it does.
    pub fn with_magic(rest: &'a [u8], magic: [u8; 4]) -> Option<Self> {
        let start = u32::from_be_bytes(*rest.first_chunk()?);
        let magic = u32::from_be_bytes(magic);
        (start == magic || start == magic.swap_bytes())
            .then_some(Self { rest, big_endian: start == magic })
    }

    pub fn is_big_endian(&self) -> bool {
        self.big_endian
    }

    /// Splits off the next `len` bytes.
    pub fn take(&mut self, what: &'static str, len: u64) -> Result<Self> {
        let split = usize::try_from(len).ok().and_then(|len| self.rest.split_at_checked(len));
        let (taken, rest) = split.ok_or(DetourError::BufferTooSmall {
            what,
            needed: len,
            available: self.rest.len(),
        })?;
        self.rest = rest;
        Ok(Self { rest: taken, ..*self })
    }

    /// Splits off `count` records, and gives a reader for each.
    pub fn records(
        &mut self,
        what: &'static str,
        count: u32,
        size: usize,
    ) -> Result<impl ExactSizeIterator<Item = Self> + use<'a>> {
        let section = self.take(what, u64::from(count) * size as u64)?;
        Ok(section.rest.chunks_exact(size).map(move |rest| Self { rest, ..section }))
    }

    pub fn skip(&mut self, len: usize) -> &mut Self {
        self.rest = self.rest.get(len..).unwrap_or_default();
        self
    }

    /// The next `N` bytes, lowest first.
    fn number<const N: usize>(&mut self) -> [u8; N] {
        let mut bytes = self.rest.first_chunk().copied().unwrap_or([0; N]);
        if self.skip(N).big_endian {
            bytes.reverse();
        }
        bytes
    }

    pub fn u8(&mut self) -> u8 {
        self.number::<1>()[0]
    }

    pub fn u16(&mut self) -> u16 {
        u16::from_le_bytes(self.number())
    }

    pub fn u32(&mut self) -> u32 {
        u32::from_le_bytes(self.number())
    }

    pub fn i32(&mut self) -> i32 {
        i32::from_le_bytes(self.number())
    }

    pub fn u64(&mut self) -> u64 {
        u64::from_le_bytes(self.number())
    }

    pub fn f32(&mut self) -> f32 {
        f32::from_le_bytes(self.number())
    }

    pub fn vec3(&mut self) -> Vec3 {
        Vec3::new(self.f32(), self.f32(), self.f32())
    }

    /// The 28-byte block that sets and `.mmap` files share.
    pub fn params(&mut self) -> NavMeshParams {
        NavMeshParams {
            origin: self.vec3().to_array(),
            tile_width: self.f32(),
            tile_height: self.f32(),
            max_tiles: self.i32(),
            max_polys_per_tile: self.i32(),
        }
    }
}

/// The error for data that does not start as `expected` does.
pub fn wrong_magic(expected: &'static str, bytes: &[u8]) -> DetourError {
    match bytes.first_chunk() {
        Some(&found) => DetourError::WrongMagic { expected, found },
        None => DetourError::BufferTooSmall {
            what: "the magic number",
            needed: 4,
            available: bytes.len(),
        },
    }
}

#[derive(Default)]
pub(super) struct Writer(pub Vec<u8>);

impl Writer {
    pub(super) fn magic(&mut self, magic: [u8; 4]) -> &mut Self {
        self.u32s([u32::from_be_bytes(magic)])
    }

    pub(super) fn bytes(&mut self, bytes: impl IntoIterator<Item = u8>) -> &mut Self {
        self.0.extend(bytes);
        self
    }

    pub(super) fn u16s(&mut self, values: impl IntoIterator<Item = u16>) -> &mut Self {
        self.bytes(values.into_iter().flat_map(u16::to_le_bytes))
    }

    pub(super) fn u32s(&mut self, values: impl IntoIterator<Item = u32>) -> &mut Self {
        self.bytes(values.into_iter().flat_map(u32::to_le_bytes))
    }

    pub(super) fn f32s(&mut self, values: impl IntoIterator<Item = f32>) -> &mut Self {
        self.bytes(values.into_iter().flat_map(f32::to_le_bytes))
    }

    pub(super) fn points(&mut self, points: &[Vec3]) -> &mut Self {
        self.f32s(points.iter().flat_map(Vec3::to_array))
    }
}
