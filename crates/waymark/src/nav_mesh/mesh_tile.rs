//! A tile in its place in a mesh: its data, and the links of each polygon in one flat list.

use alloc::boxed::Box;
use alloc::sync::Arc;

use super::link::Target;
use super::slots::Place;
use crate::flags::Tag;
use crate::tile::{Outline, TileGeometry};
use crate::{Link, Poly, TileData, TileHeader, TileRef};

/// A tile that is part of a mesh.
#[derive(Debug, Clone)]
#[doc(alias = "dtMeshTile")]
#[repr(C)] // What every step of a search reads comes first, in one cache line.
pub struct MeshTile {
    pub(crate) reference: TileRef,
    /// One for each polygon, and one more that says where the last one's links end.
    pub(crate) heads: Box<[Head]>,
    pub(crate) links: Box<[Link]>,
    pub(crate) outlines: Arc<[Outline]>,
    pub(crate) first_node: u32,
    pub(crate) data: TileData,
}

/// The way to a polygon's links.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Head {
    pub first_link: u32,
    /// A copy of the one in the tile's data.
    pub tag: Tag,
}

impl MeshTile {
    /// Without links until the edit that adds it is finished.
    pub(super) fn new(place: Place, data: TileData) -> Self {
        let reference = TileRef::new(place.salt, place.slot);
        let ((heads, links), outlines) = (Default::default(), data.geometry.outlines.clone());
        Self { reference, heads, links, outlines, first_node: place.first_node, data }
    }

    /// Whether the edit that added it is finished.
    #[inline]
    pub(super) fn is_linked(&self) -> bool {
        !self.heads.is_empty()
    }

    /// The tile's handle.
    #[inline]
    pub fn reference(&self) -> TileRef {
        self.reference
    }

    /// Where the tile belongs, and the agent that it was baked for.
    #[inline]
    pub fn header(&self) -> &TileHeader {
        &self.geometry().header
    }

    /// The tile's contents, with the flags and areas that its polygons have now, and those of its
    /// off-mesh connections that are still in the mesh.
    pub fn data(&self) -> &TileData {
        &self.data
    }

    /// The number of polygons.
    #[inline]
    pub fn poly_count(&self) -> usize {
        self.outlines.len()
    }

    /// The polygons, in the order of their indices.
    pub fn polys(&self) -> impl ExactSizeIterator<Item = Poly<'_>> + Clone {
        (0..self.poly_count()).map(|index| Poly::ground(self, index))
    }

    /// Whether both were made from the same [`TileData`]. Two clones of a mesh can give one handle
    /// to different tiles, so compare tiles of different meshes by this.
    pub fn has_same_geometry(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.data.geometry, &other.data.geometry)
    }

    #[inline]
    pub(crate) fn geometry(&self) -> &TileGeometry {
        &self.data.geometry
    }

    #[inline]
    pub(crate) fn tag(&self, polygon: usize) -> Tag {
        self.heads[polygon].tag
    }

    #[inline]
    pub(crate) fn links_of(&self, polygon: usize) -> &[Link] {
        &self.links[self.link_range(polygon)]
    }

    #[inline]
    pub(super) fn link_range(&self, polygon: usize) -> core::ops::Range<usize> {
        self.heads[polygon].first_link as usize..self.heads[polygon + 1].first_link as usize
    }

    #[inline]
    pub(super) fn target(&self, polygon: usize) -> Target {
        let node = self.first_node + polygon as u32;
        Target { reference: self.reference.poly(polygon), node, tag: self.data.tags[polygon] }
    }
}
