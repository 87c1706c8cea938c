//! A tile in its place in a mesh: its data, and the links of each polygon in one flat list.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::link::Target;
use super::slots::Place;
use crate::flags::Tag;
use crate::tile::TileGeometry;
use crate::{Link, Poly, TileData, TileHeader, TileRef};

/// A tile that is part of a mesh.
#[derive(Debug, Clone)]
#[doc(alias = "dtMeshTile")]
pub struct MeshTile {
    pub(crate) reference: TileRef,
    pub(crate) first_node: u32,
    pub(crate) data: TileData,
    pub(crate) links: Vec<Link>,
    /// Where each polygon's links start, and where the last one's end.
    pub(crate) first_link: Vec<u32>,
}

impl MeshTile {
    /// Without links until the edit that adds it is finished.
    pub(super) fn new(place: Place, data: TileData) -> Self {
        let reference = TileRef::new(place.salt, place.slot);
        Self {
            reference,
            first_node: place.first_node,
            data,
            links: Vec::new(),
            first_link: Vec::new(),
        }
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

    /// The tile's contents, with the flags and areas that it has now.
    pub fn data(&self) -> &TileData {
        &self.data
    }

    /// The number of polygons.
    #[inline]
    pub fn poly_count(&self) -> usize {
        self.data.tags.len()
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
        self.data.tags[polygon]
    }

    #[inline]
    pub(crate) fn links_of(&self, polygon: usize) -> &[Link] {
        &self.links[self.link_range(polygon)]
    }

    #[inline]
    pub(super) fn link_range(&self, polygon: usize) -> core::ops::Range<usize> {
        match self.first_link.get(polygon..polygon + 2) {
            Some(&[start, end]) => start as usize..end as usize,
            _ => 0..0,
        }
    }

    pub(super) fn target(&self, polygon: usize) -> Target {
        let node = self.first_node + polygon as u32;
        Target { reference: self.reference.poly(polygon), node, tag: self.tag(polygon) }
    }
}
