//! Derives one tile's links from its polygons, the tiles around it and the off-mesh connections.
//!
//! The result depends on what is in the mesh, never on the order in which it arrived. The order of
//! a polygon's links breaks ties in searches; it is the one that Detour has after loading tiles row
//! by row: those that leave the tile, the last found first, and then those within it.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::World;
use super::cell_map::Cell;
use super::mesh_tile::Head;
use crate::tile::{Across, BorderEdge, Seam, Side, TileGeometry};
use crate::{Link, MeshTile, Result, check};

/// The links of all polygons of a tile, and where each polygon's start.
pub(super) struct TileLinks {
    pub links: Box<[Link]>,
    pub heads: Box<[Head]>,
}

/// A link to put in the place of one that crosses the same edge.
pub(super) struct NewTarget {
    /// Of the tile that owns it.
    pub slot: u32,
    pub polygon: u32,
    /// Its place among the tile's links.
    pub index: u32,
    pub link: Link,
}

pub(super) struct Linker<'a> {
    world: &'a World,
    /// Tiles have come or gone only in these cells, so links that lead elsewhere are kept. Sorted.
    changed: &'a [Cell],
    /// The links that leave the tile in hand, each with its polygon, in the order of finding.
    outer: Vec<(u32, Link)>,
}

impl<'a> Linker<'a> {
    pub(super) fn new(world: &'a World, changed: &'a [Cell]) -> Self {
        Self { world, changed, outer: Vec::with_capacity(24) }
    }

    pub(super) fn links_of(&mut self, tile: &MeshTile) -> Result<TileLinks> {
        self.outer.clear();
        self.outer.extend(self.world.links_onto_connections(tile));
        self.join_borders(tile)?;
        self.outer.sort_by_key(|&(polygon, _)| polygon);

        let polygons = &tile.geometry().polygons;
        let is_inner = |across| matches!(across, Across::Polygon(_));
        let inner: usize = polygons.iter().map(|shape| shape.edges_where(is_inner).len()).sum();
        let mut links = Vec::with_capacity(self.outer.len() + inner);
        let mut heads = Vec::with_capacity(polygons.len() + 1);
        let mut outer = &self.outer[..];
        for (polygon, (shape, &tag)) in polygons.iter().zip(&tile.data.tags).enumerate() {
            heads.push(Head { first_link: links.len() as u32, tag });
            let count = outer.iter().take_while(|&&(owner, _)| owner as usize == polygon).count();
            links.extend(outer[..count].iter().rev().map(|&(_, link)| link));
            outer = &outer[count..];
            if tile.is_linked() {
                let known = tile.links_of(polygon).iter();
                links.extend(known.filter(|link| !link.crosses_border && link.edge().is_some()));
                continue;
            }
            for edge in shape.edges_where(is_inner) {
                if let Some(link) = within_tile(tile, polygon, edge) {
                    links.push(link);
                }
            }
        }
        heads.push(Head { first_link: links.len() as u32, tag: Default::default() });
        Ok(TileLinks { links: links.into(), heads: heads.into() })
    }

    /// Lists the links of the tile that lead elsewhere now, if its links cross the same edges as
    /// before, and returns whether they do. That is so for most neighbours of a replaced tile.
    pub(super) fn retarget(
        &mut self,
        tile: &MeshTile,
        changes: &mut Vec<NewTarget>,
    ) -> Result<bool> {
        if !self.keeps_links_within_cell(tile) {
            return Ok(false);
        }
        let count = changes.len();
        for side in Side::STRAIGHT {
            let beyond = side.of(tile.header().cell()).filter(|&cell| self.has_changed(cell));
            let Some(beyond) = beyond else { continue };
            self.outer.clear();
            self.join_column(tile, side, beyond, link_limit(tile))?;
            self.outer.sort_by_key(|&(polygon, _)| polygon);
            if !self.pair_with_links_across(tile, side, changes) {
                changes.truncate(count);
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Returns whether each link that was found has its like among the tile's, and the other way round.
    fn pair_with_links_across(
        &self,
        tile: &MeshTile,
        side: Side,
        changes: &mut Vec<NewTarget>,
    ) -> bool {
        let (slot, mut found) = (tile.reference.slot(), self.outer.iter());
        for polygon in polygons_on(tile, side) {
            for index in tile.link_range(polygon as usize).rev() {
                let old = &tile.links[index];
                if !old.leaves_by(side) {
                    continue;
                }
                match found.next() {
                    Some(&(owner, link)) if owner == polygon && link.edge() == old.edge() => {
                        changes.push(NewTarget { slot, polygon, index: index as u32, link });
                    }
                    _ => return false,
                }
            }
        }
        found.next().is_none()
    }

    fn has_changed(&self, cell: Cell) -> bool {
        self.changed.binary_search(&cell).is_ok()
    }

    /// Without links to other layers, a link's side tells which cell it leads to.
    fn keeps_links_within_cell(&self, tile: &MeshTile) -> bool {
        let links_to = |slot: u32| {
            slot != tile.reference.slot()
                && tile.links.iter().any(|link| link.target.slot() == slot)
        };
        let cell = tile.header().cell();
        !self.has_changed(cell) && !self.world.columns.at(cell).any(|(_, slot)| links_to(slot))
    }

    fn join_borders(&mut self, tile: &MeshTile) -> Result<()> {
        let (world, cell, layer) = (self.world, tile.header().cell(), tile.header().layer);
        let limit = self.outer.len() + link_limit(tile);
        let keeps = self.keeps_links_within_cell(tile);
        let layers = world.column(cell).filter(|_| !keeps);

        let lower = layers.clone().filter(|other| other.header().layer < layer);
        self.join_layers(tile, lower, limit)?;
        self.join_cells(tile, [Side::NEG_X, Side::NEG_Z], keeps, limit)?;
        self.join_layers(tile, layers.rev().filter(|other| other.header().layer > layer), limit)?;
        self.join_cells(tile, [Side::POS_X, Side::POS_Z], keeps, limit)
    }

    fn join_layers(
        &mut self,
        tile: &MeshTile,
        layers: impl Iterator<Item = &'a MeshTile>,
        limit: usize,
    ) -> Result<()> {
        for other in layers {
            for side in Side::STRAIGHT {
                self.join_side(tile, other, side, limit)?;
            }
        }
        Ok(())
    }

    /// If the tile `keeps` its links, those into a cell that has not changed are copied.
    fn join_cells(
        &mut self,
        tile: &MeshTile,
        sides: [Side; 2],
        keeps: bool,
        limit: usize,
    ) -> Result<()> {
        for side in sides {
            match side.of(tile.header().cell()) {
                Some(beyond) if !keeps || self.has_changed(beyond) => {
                    self.join_column(tile, side, beyond, limit)?;
                }
                _ if tile.is_linked() => self.keep_side(tile, side),
                _ => (),
            }
        }
        Ok(())
    }

    /// The links that the tile has across `side`, in the order in which they were found.
    fn keep_side(&mut self, tile: &MeshTile, side: Side) {
        for polygon in polygons_on(tile, side) {
            let links = tile.links_of(polygon as usize).iter().rev();
            self.outer
                .extend(links.filter(|link| link.leaves_by(side)).map(|&link| (polygon, link)));
        }
    }

    /// Joins a side to the tiles of the cell beyond it, in the order in which Detour would.
    fn join_column(
        &mut self,
        tile: &MeshTile,
        side: Side,
        beyond: Cell,
        limit: usize,
    ) -> Result<()> {
        let mut column = self.world.column(beyond);
        let join = |other| self.join_side(tile, other, side, limit);
        match side {
            Side::POS_X | Side::POS_Z => column.rev().try_for_each(join),
            _ => column.try_for_each(join),
        }
    }

    fn join_side(
        &mut self,
        tile: &MeshTile,
        other: &MeshTile,
        side: Side,
        limit: usize,
    ) -> Result<()> {
        let theirs = other.geometry().border.on(side.opposite());
        let seam = Seam::between(tile.geometry(), other.geometry());
        for ours in tile.geometry().border.on(side) {
            for facing in theirs {
                if seam.joins(ours, facing) {
                    let (edges, span) = ([ours.edge, facing.edge], shared_span(ours, facing));
                    let target = other.target(facing.polygon as usize);
                    let link =
                        Link::across((ours.start, ours.end), edges, span, Some(side), target);
                    self.outer.push((ours.polygon, link));
                }
            }
            if self.outer.len() > limit {
                let remedy = "remove the tiles that overlap it";
                check::limit("links across one tile's border", self.outer.len(), limit, remedy)?;
            }
        }
        Ok(())
    }
}

/// Real borders have about one link an edge. A file could ask for one for each pair of edges.
fn link_limit(tile: &MeshTile) -> usize {
    16 * tile.geometry().border.len() + 1024
}

/// Each polygon that has an edge on that side, in order.
fn polygons_on(tile: &MeshTile, side: Side) -> impl Iterator<Item = u32> {
    let edges = tile.geometry().border.on(side);
    edges.chunk_by(|a, b| a.polygon == b.polygon).map(|edges| edges[0].polygon)
}

/// A neighbour counts only if it agrees, so that every link has its reverse.
#[inline]
fn within_tile(tile: &MeshTile, polygon: usize, edge: usize) -> Option<Link> {
    let geometry = tile.geometry();
    let Across::Polygon(other) = geometry.polygons[polygon].across[edge] else { return None };
    let (ends, other) = (tile.outlines[polygon].edge(edge), other as usize);
    let back = geometry.polygons[other].edges_towards(polygon);
    let back = back.preferring(|back| tile.outlines[other].corner(back) == ends.1)?;
    let edges = [edge as u8, back as u8];
    (other != polygon).then(|| Link::across(ends, edges, Link::WHOLE, None, tile.target(other)))
}

/// Whether any link can cross `side` of `ours` to `theirs`, or come back.
pub(super) fn touch(ours: &TileGeometry, theirs: &TileGeometry, side: Side) -> bool {
    let seam = Seam::between(ours, theirs);
    let facing = theirs.border.on(side.opposite());
    ours.border.on(side).iter().any(|edge| facing.iter().any(|facing| seam.joins(edge, facing)))
}

/// The overlap, in 255ths of our edge.
#[inline]
fn shared_span(ours: &BorderEdge, facing: &BorderEdge) -> [u8; 2] {
    if facing.extent[0] <= ours.extent[0] && ours.extent[1] <= facing.extent[1] {
        return Link::WHOLE;
    }
    let (start, end) = (ours.side.split(ours.start).1, ours.side.split(ours.end).1);
    let share = |at: f32| {
        let scaled = ((at - start) / (end - start)).clamp(0.0, 1.0) * 255.0;
        (f64::from(scaled) + 0.5) as u8
    };
    let [a, b] = ours.overlap(facing);
    let (a, b) = (share(a), share(b));
    [a.min(b), a.max(b)]
}
