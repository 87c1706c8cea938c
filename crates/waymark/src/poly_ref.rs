//! Handles to polygons and tiles: 16 bits of salt, 28 of tile slot and 20 of polygon index.
//!
//! A slot's salt changes whenever its occupant leaves, which is how a stale handle is recognised.

use core::fmt;

const POLY_BITS: u32 = 20;
const TILE_BITS: u32 = 28;

/// The most polygons in one tile, and the most off-mesh connections in one mesh.
pub(crate) const MAX_POLYS: usize = 1 << POLY_BITS;

/// The tile slot under which off-mesh connections are numbered.
pub(crate) const OFF_MESH_SLOT: u32 = (1 << TILE_BITS) - 1;

/// So many slots from there down tell the pieces of a wide connection apart.
pub(crate) const MAX_PIECES: u32 = 1 << 16;

/// Tiles get the slots below this.
pub(crate) const MAX_TILES: u32 = (1 << TILE_BITS) - MAX_PIECES;

/// A handle to a polygon or an off-mesh connection. It goes stale when its tile is removed or
/// replaced, and every call then refuses it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serialization", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "dtPolyRef")]
pub struct PolyRef(u64);

impl PolyRef {
    /// The handle that names nothing.
    pub const NULL: Self = Self(0);

    /// The handle with these bits, which are laid out as in a 64-bit build of Detour.
    #[inline]
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// The handle as a number, to store or send.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// Whether this is [`PolyRef::NULL`].
    #[inline]
    pub const fn is_null(self) -> bool {
        self.0 == 0
    }

    /// Whether this names an off-mesh connection rather than a piece of ground.
    #[inline]
    pub const fn is_off_mesh(self) -> bool {
        self.slot() >= MAX_TILES
    }

    /// The handle that an off-mesh connection got when it was added. A [wide](crate::OffMeshConnection::spans)
    /// one has a *piece* for each pair of polygons that it joins, and corridors and filters see the handles
    /// of those. Any other handle is returned as it is.
    #[inline]
    #[must_use]
    pub const fn whole(self) -> Self {
        if self.is_off_mesh() { self.with_piece_number(0) } else { self }
    }

    #[inline]
    pub(crate) const fn piece_number(self) -> u32 {
        OFF_MESH_SLOT - self.slot()
    }

    #[inline]
    pub(crate) const fn with_piece_number(self, number: u32) -> Self {
        encode_poly_ref(self.salt() as u32, OFF_MESH_SLOT - number, self.index() as u32)
    }

    /// The tile of a ground polygon.
    #[inline]
    pub const fn tile(self) -> TileRef {
        TileRef(self.0 >> POLY_BITS << POLY_BITS)
    }

    #[inline]
    pub(crate) const fn salt(self) -> u16 {
        (self.0 >> (POLY_BITS + TILE_BITS)) as u16
    }

    #[inline]
    pub(crate) const fn slot(self) -> u32 {
        (self.0 >> POLY_BITS) as u32 & OFF_MESH_SLOT
    }

    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize & (MAX_POLYS - 1)
    }
}

impl fmt::Debug for PolyRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (salt, tile, poly) = decode_poly_ref(*self);
        match self {
            _ if self.is_null() => f.write_str("PolyRef(null)"),
            _ if tile == OFF_MESH_SLOT => write!(f, "PolyRef(off-mesh {poly}, salt {salt})"),
            _ if self.is_off_mesh() => {
                write!(f, "PolyRef(off-mesh {poly}, piece {}, salt {salt})", self.piece_number())
            }
            _ => write!(f, "PolyRef(tile {tile}, polygon {poly}, salt {salt})"),
        }
    }
}

/// A handle to a tile of a mesh. It goes stale when the tile is removed or replaced.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serialization", derive(serde::Serialize, serde::Deserialize))]
#[doc(alias = "dtTileRef")]
pub struct TileRef(u64);

impl TileRef {
    /// The handle with these bits, which are those of the tile's polygon 0.
    pub const fn from_bits(bits: u64) -> Self {
        PolyRef(bits).tile()
    }

    /// The handle as a number, to store or send.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    pub(crate) const fn new(salt: u16, slot: u32) -> Self {
        encode_poly_ref(salt as u32, slot, 0).tile()
    }

    #[inline]
    pub(crate) const fn poly(self, index: usize) -> PolyRef {
        PolyRef(self.0 | index as u64)
    }

    #[inline]
    pub(crate) const fn salt(self) -> u16 {
        PolyRef(self.0).salt()
    }

    #[inline]
    pub(crate) const fn slot(self) -> u32 {
        PolyRef(self.0).slot()
    }
}

impl fmt::Debug for TileRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TileRef(tile {}, salt {})", self.slot(), self.salt())
    }
}

/// Packs a handle from the low 16 bits of `salt`, 28 of `tile` and 20 of `poly`.
#[doc(alias = "encodePolyId")]
pub const fn encode_poly_ref(salt: u32, tile: u32, poly: u32) -> PolyRef {
    let (salt, tile) = (salt as u16 as u64, (tile & OFF_MESH_SLOT) as u64);
    PolyRef((salt << TILE_BITS | tile) << POLY_BITS | poly as u64 & (MAX_POLYS as u64 - 1))
}

/// Unpacks a handle into its salt, tile slot and polygon index.
#[doc(alias = "decodePolyId")]
pub const fn decode_poly_ref(poly: PolyRef) -> (u32, u32, u32) {
    (poly.salt() as u32, poly.slot(), poly.index() as u32)
}
