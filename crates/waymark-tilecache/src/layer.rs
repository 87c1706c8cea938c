//! The unit in which a cache stores and rebuilds ground.

use alloc::vec::Vec;

use landmark::GroundLayer;

use crate::{Result, Vec3};

/// Where a [`TileCacheLayer`] lies.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
#[doc(alias = "dtTileCacheLayerHeader")]
pub struct TileCacheLayerHeader {
    /// Its tile's place on x.
    pub x: i32,
    /// Its tile's place on z.
    pub z: i32,
    /// The lowest corner of the box around its floors.
    pub bmin: Vec3,
    /// The highest corner of that box.
    pub bmax: Vec3,
}

/// One island of a tile's walkable ground, compressed with LZ4. Clones share their data.
///
/// Each layer becomes one tile of the navigation mesh. They are numbered from 0 in the order in
/// which the cache was given them.
#[derive(Debug, Clone, PartialEq)]
#[doc(alias = "dtTileCacheLayer", alias = "dtCompressedTile")]
pub struct TileCacheLayer(pub(crate) GroundLayer);

impl TileCacheLayer {
    /// Where it lies.
    pub fn header(&self) -> TileCacheLayerHeader {
        let ([x, z], (bmin, bmax)) = (self.0.tile(), self.0.bounds());
        TileCacheLayerHeader { x, z, bmin, bmax }
    }

    /// The length of [`to_bytes`](Self::to_bytes), which is about the memory that it takes.
    pub fn byte_len(&self) -> usize {
        self.0.byte_len()
    }

    /// The layer as versioned bytes, to stream it.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    /// Reads and checks what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Ok(Self(GroundLayer::from_bytes(bytes)?))
    }
}

impl From<GroundLayer> for TileCacheLayer {
    fn from(layer: GroundLayer) -> Self {
        Self(layer)
    }
}
