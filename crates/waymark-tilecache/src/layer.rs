//! A base tile at rest: its polygons before any obstacle, compressed.
//!
//! As bytes it is a head of little-endian words and then one LZ4 block, which holds a Detour tile:
//!
//! | Word | Holds |
//! |---|---|
//! | magic | `WBT2`, which ends in the version |
//! | origin | 0 for ground that a cache's settings baked, 1 for a tile from a ready-made mesh |
//! | radius, least island | two floats, in world units |
//! | length | of the tile once it is unpacked |
//! | scope | two words, the low one first |
//!
//! Version 1 is a [`GroundLayer`]: voxels, which become polygons when a cache takes them.

use alloc::sync::Arc;
use alloc::vec::Vec;

use landmark::{GroundLayer, Rebaker, RecastConfig};
use waymark::binary_format::RefWidth;
use waymark::file_kit::Reader;
use waymark::{DetourError, MAX_COORDINATE, TileData};

use crate::{Result, Scope, TileCacheError, Vec3};

const MAGIC: [u8; 4] = *b"WBT2";
const HEAD_LEN: usize = 28;
/// LZ4 cannot shrink anything further than this.
const MAX_RATIO: usize = 255;
const MAX_TILE_LEN: usize = 1 << 28;

/// A tile that was baked elsewhere, for [`TileCache::replace_base`](crate::TileCache::replace_base).
/// A plain [`TileData`] converts into it.
#[derive(Debug, Clone)]
pub struct BaseTile {
    /// The polygons.
    pub tile: TileData,
    /// With a scope other than the world's, it may fill only part of its cell.
    pub scope: Scope,
    /// Whether all its islands stay, however small. Default: false.
    pub keeps_small_islands: bool,
    #[doc(hidden)]
    pub _more: (),
}

impl From<TileData> for BaseTile {
    fn from(tile: TileData) -> Self {
        Self { tile, scope: Scope::WORLD, keeps_small_islands: false, _more: () }
    }
}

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

/// A base tile: the polygons of one tile of the mesh before any obstacle is cut from them,
/// compressed with LZ4. Clones share their data.
#[derive(Debug, Clone, PartialEq)]
#[doc(alias = "dtTileCacheLayer", alias = "dtCompressedTile")]
pub struct TileCacheLayer {
    header: TileCacheLayerHeader,
    pub(crate) rules: Rules,
    body: Body,
}

/// How a cache treats a base tile. It is fixed when the tile is made.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Rules {
    pub(crate) origin: Origin,
    /// What obstacles keep clear.
    pub(crate) radius: f32,
    /// Smaller islands that it shares with other tiles are dropped.
    pub(crate) min_island_area: f32,
    pub(crate) scope: Scope,
}

impl Rules {
    /// For a tile of the world's scope that keeps all its islands.
    pub(crate) fn new(origin: Origin, radius: f32) -> Self {
        Self { origin, radius, min_island_area: 0.0, scope: Scope::WORLD }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Origin {
    /// It lies on the cache's grid, and gets its flags from the cache's settings.
    Baked,
    /// It came with a mesh, whose grid it lies on, and has flags of its own.
    Adopted,
}

#[derive(Debug, Clone, PartialEq)]
enum Body {
    Polygons(Packed),
    Voxels(GroundLayer),
}

#[derive(Debug, Clone)]
struct Packed {
    block: Arc<[u8]>,
    unpacked_len: usize,
}

impl Packed {
    fn unpack(&self) -> Option<Vec<u8>> {
        let bytes = lz4_flex::block::decompress(&self.block, self.unpacked_len).ok()?;
        (bytes.len() == self.unpacked_len).then_some(bytes)
    }

    fn tile(&self) -> waymark::Result<TileData> {
        let damaged = || DetourError::Serialization("a stored layer does not decompress".into());
        Ok(TileData::from_bytes(&self.unpack().ok_or_else(damaged)?)?
            .without_off_mesh_connections())
    }
}

/// LZ4 packs differently where pointers have 32 bits.
impl PartialEq for Packed {
    fn eq(&self, other: &Self) -> bool {
        self.block == other.block || self.unpack() == other.unpack()
    }
}

impl TileCacheLayer {
    /// `tile` has no off-mesh connections.
    pub(crate) fn new(tile: &TileData, rules: Rules) -> waymark::Result<Self> {
        let bytes = tile.to_bytes(RefWidth::Bits32)?;
        let packed =
            Packed { block: lz4_flex::block::compress(&bytes).into(), unpacked_len: bytes.len() };
        Ok(Self { header: header_of(tile), rules, body: Body::Polygons(packed) })
    }

    /// Its polygons; `None` if it is voxels that give none. Those are meshed by `config`.
    pub(crate) fn tile(&self, config: &RecastConfig) -> waymark::Result<Option<TileData>> {
        match &self.body {
            Body::Polygons(packed) => packed.tile().map(Some),
            Body::Voxels(ground) => Rebaker::new()
                .bake_layer(config, ground)?
                .as_ref()
                .map(TileData::try_from)
                .transpose(),
        }
    }

    pub(crate) fn holds_polygons(&self) -> bool {
        matches!(self.body, Body::Polygons(_))
    }

    /// Where it lies.
    pub fn header(&self) -> TileCacheLayerHeader {
        self.header
    }

    /// The obstacles that are confined to this scope act on it.
    pub fn scope(&self) -> Scope {
        self.rules.scope
    }

    /// The length of [`to_bytes`](Self::to_bytes), which is about the memory that it takes.
    pub fn byte_len(&self) -> usize {
        match &self.body {
            Body::Polygons(packed) => HEAD_LEN + packed.block.len(),
            Body::Voxels(ground) => ground.byte_len(),
        }
    }

    /// The layer as versioned bytes, to stream it.
    pub fn to_bytes(&self) -> Vec<u8> {
        let packed = match &self.body {
            Body::Polygons(packed) => packed,
            Body::Voxels(ground) => return ground.to_bytes(),
        };
        let Rules { origin, radius, min_island_area, scope } = self.rules;
        let is_adopted = u32::from(origin == Origin::Adopted);
        let words =
            [is_adopted, radius.to_bits(), min_island_area.to_bits(), packed.unpacked_len as u32];
        let words = words.map(u32::to_le_bytes);
        [&MAGIC, words.as_flattened(), &scope.0.to_le_bytes(), &packed.block].concat()
    }

    /// Reads and checks what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let Some(mut file) = bytes.strip_prefix(&MAGIC).map(Reader::little_endian) else {
            return Self::from_version_1(bytes);
        };
        let damaged = TileCacheError::InvalidRegionData;
        let mut head = file.take("a layer's head", (HEAD_LEN - MAGIC.len()) as u64)?;
        let origin = [Origin::Baked, Origin::Adopted].get(head.u32() as usize).copied();
        let origin = origin.ok_or(damaged("its origin is unknown"))?;
        let (radius, min_island_area) = (head.f32(), head.f32());
        if !((0.0..=MAX_COORDINATE).contains(&radius) && min_island_area >= 0.0) {
            return Err(damaged("its sizes are out of range"));
        }
        let unpacked_len = head.u32() as usize;
        let scope = Scope(u64::from(head.u32()) | u64::from(head.u32()) << 32);
        let rules = Rules { origin, radius, min_island_area, scope };
        if unpacked_len > file.rest.len().saturating_mul(MAX_RATIO).min(MAX_TILE_LEN) {
            return Err(damaged("it claims more data than it can hold"));
        }
        let packed = Packed { block: file.rest.into(), unpacked_len };
        Ok(Self { header: header_of(&packed.tile()?), rules, body: Body::Polygons(packed) })
    }

    fn from_version_1(bytes: &[u8]) -> Result<Self> {
        if let [b'W', b'B', b'T', version, ..] = *bytes {
            let (format, found) = ("tile cache layer", version.wrapping_sub(b'0').into());
            return Err(DetourError::WrongVersion { format, found, supported: "1 and 2" }.into());
        }
        let ground = GroundLayer::from_bytes(bytes)?;
        let ([x, z], (bmin, bmax)) = (ground.tile(), ground.bounds());
        // It has the islands that were kept then, and all of them stay.
        let rules = Rules::new(Origin::Baked, ground.agent().radius);
        Ok(Self {
            header: TileCacheLayerHeader { x, z, bmin, bmax },
            rules,
            body: Body::Voxels(ground),
        })
    }
}

fn header_of(tile: &TileData) -> TileCacheLayerHeader {
    let (bmin, bmax) = tile.bounds();
    TileCacheLayerHeader { x: tile.header().x, z: tile.header().z, bmin, bmax }
}
