//! A C++ navmesh, saved and loaded as RecastDemo does it.

use recastnavigation_sys::*;
use waymark::{PolyRef, decode_poly_ref, encode_poly_ref};

use crate::recast::Owned;

const SET_MAGIC: u32 = u32::from_be_bytes(*b"MSET");

pub struct CppMesh {
    pub(super) raw: Owned<dtNavMesh>,
}

impl CppMesh {
    pub fn new(raw: Owned<dtNavMesh>) -> Self {
        Self { raw }
    }

    /// Loads a set with 32-bit refs, and panics if Detour refuses any of it.
    pub fn load(file: &[u8]) -> Self {
        let word = |at: usize| u32::from_le_bytes(file[at..at + 4].try_into().unwrap());
        assert_eq!([word(0), word(4)], [SET_MAGIC, 1]);
        // SAFETY: the slices cover what is read, and the mesh owns the memory from `dtAlloc`.
        unsafe {
            let mut raw = Owned::new(dtAllocNavMesh(), dtFreeNavMesh);
            assert_eq!(
                raw.init(&file[12..40].as_ptr().cast::<dtNavMeshParams>().read_unaligned()),
                DT_SUCCESS
            );
            let mut at = 40;
            for _ in 0..word(8) {
                let tile = &file[at + 8..][..word(at + 4) as usize];
                let data = dtAlloc(tile.len(), dtAllocHint_DT_ALLOC_PERM).cast::<u8>();
                data.copy_from_nonoverlapping(tile.as_ptr(), tile.len());
                let flags = dtTileFlags_DT_TILE_FREE_DATA as i32;
                assert_eq!(
                    raw.addTile(data, tile.len() as i32, flags, word(at), std::ptr::null_mut()),
                    DT_SUCCESS
                );
                at += 8 + tile.len();
            }
            assert_eq!(at, file.len());
            Self { raw }
        }
    }

    /// The live mesh as a set, with its run-time links still in it.
    pub fn save(&self) -> Vec<u8> {
        let mut file = [SET_MAGIC, 1, self.tiles().count() as u32].map(u32::to_le_bytes).concat();
        // SAFETY: the parameters have no padding, and each tile has `dataSize` bytes.
        unsafe {
            file.extend(std::slice::from_raw_parts(self.raw.getParams().cast::<u8>(), 28));
            for tile in self.tiles() {
                file.extend(
                    [self.raw.getTileRef(tile), tile.dataSize as u32]
                        .map(u32::to_le_bytes)
                        .concat(),
                );
                file.extend(std::slice::from_raw_parts(tile.data, tile.dataSize as usize));
            }
        }
        file
    }

    /// Each tile's bytes, swapped to big-endian by Detour.
    pub fn big_endian_tiles(&self) -> Vec<Vec<u8>> {
        // SAFETY: each swap works on a copy of a whole tile.
        let swap = |tile: &dtMeshTile| unsafe {
            let mut copy = std::slice::from_raw_parts(tile.data, tile.dataSize as usize).to_vec();
            assert!(dtNavMeshDataSwapEndian(copy.as_mut_ptr(), tile.dataSize));
            assert!(dtNavMeshHeaderSwapEndian(copy.as_mut_ptr(), tile.dataSize));
            copy
        };
        self.tiles().map(swap).collect()
    }

    /// What `storeTileState` writes for the tile of a polygon.
    pub fn tile_state(&self, poly: PolyRef) -> Vec<u8> {
        // SAFETY: the buffer has the size that Detour asks for.
        unsafe {
            let tile = self.raw.getTileByRef(self.theirs(poly));
            let mut state = vec![0; self.raw.getTileStateSize(tile) as usize];
            assert_eq!(
                self.raw.storeTileState(tile, state.as_mut_ptr(), state.len() as i32),
                DT_SUCCESS
            );
            state
        }
    }

    pub fn set_flags_and_area(&mut self, poly: PolyRef, flags: u16, area: u8) {
        let poly = self.theirs(poly);
        // SAFETY: Detour checks the ref.
        unsafe {
            assert_eq!(
                [self.raw.setPolyFlags(poly, flags), self.raw.setPolyArea(poly, area)],
                [DT_SUCCESS; 2]
            )
        }
    }

    /// The target and the edge of each of a polygon's links, in the order of its list.
    pub fn links(&self, poly: PolyRef) -> Vec<(PolyRef, u8)> {
        let (mut tile, mut record, mut links) = (std::ptr::null(), std::ptr::null(), Vec::new());
        // SAFETY: Detour checks the ref, and its list ends with the null link.
        unsafe {
            assert_eq!(
                self.raw.getTileAndPolyByRef(self.theirs(poly), &mut tile, &mut record),
                DT_SUCCESS
            );
            let mut next = (*record).firstLink;
            while next != DT_NULL_LINK {
                let link = &*(*tile).links.add(next as usize);
                links.push((self.ours(link.ref_), link.edge));
                next = link.next;
            }
        }
        links
    }

    /// The user id of an off-mesh connection; `None` for ground.
    pub fn connection_id(&self, poly: PolyRef) -> Option<u32> {
        // SAFETY: Detour checks the ref, and returns null for ground.
        unsafe { self.raw.getOffMeshConnectionByRef(self.theirs(poly)).as_ref().map(|c| c.userId) }
    }

    fn tiles(&self) -> impl Iterator<Item = &dtMeshTile> {
        // SAFETY: the table has `m_maxTiles` entries.
        let all =
            unsafe { std::slice::from_raw_parts(self.raw.m_tiles, self.raw.m_maxTiles as usize) };
        all.iter().filter(|tile| !tile.header.is_null())
    }

    /// The same salt, slot and index in 32 bits.
    pub fn theirs(&self, poly: PolyRef) -> dtPolyRef {
        let (salt, tile, index) = decode_poly_ref(poly);
        (salt << self.raw.m_tileBits | tile) << self.raw.m_polyBits | index
    }

    /// The same salt, slot and index in 64 bits.
    pub fn ours(&self, poly: dtPolyRef) -> PolyRef {
        let (tile_bits, poly_bits) = (self.raw.m_tileBits, self.raw.m_polyBits);
        let low = |value: u32, bits: u32| value & ((1 << bits) - 1);
        encode_poly_ref(
            poly >> (tile_bits + poly_bits),
            low(poly >> poly_bits, tile_bits),
            low(poly, poly_bits),
        )
    }
}
