//! Derives one tile's links from its polygons, the tiles around it and the off-mesh connections.
//!
//! The result depends on what is in the mesh, never on the order in which it arrived. The order of
//! a polygon's links breaks ties in searches; it is the one that Detour has after loading tiles row
//! by row.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::World;
use super::cell_map::Cell;
use super::mesh_tile::Head;
use crate::tile::{Across, BorderEdge, Seam, Side, TileGeometry};
use crate::{Link, MeshTile, Result, check};

/// The links of all polygons, and where each polygon's start. Tiles have come or gone only in the
/// `changed` cells, which are sorted, so links that lead elsewhere are kept.
pub(super) fn links_of(
    world: &World,
    tile: &MeshTile,
    changed: &[Cell],
) -> Result<(Vec<Link>, Vec<Head>)> {
    let mut outer = world.links_onto_connections(tile);
    outer.reserve(2 * tile.geometry().border.len());
    across_borders(world, tile, changed, &mut outer)?;
    outer.reverse();
    outer.sort_by_key(|&(polygon, _)| polygon);

    let (polygons, is_new) = (&tile.geometry().polygons, tile.heads.is_empty());
    let is_inner = |link: &&Link| !link.crosses_border && link.edge().is_some();
    let inner = if is_new {
        polygons.iter().flat_map(|p| p.across()).filter(|a| matches!(a, Across::Polygon(_))).count()
    } else {
        tile.links.iter().filter(is_inner).count()
    };
    let mut links = Vec::with_capacity(outer.len() + inner);
    let mut heads = Vec::with_capacity(polygons.len() + 1);
    let mut outer = outer.into_iter().peekable();
    for (polygon, shape) in polygons.iter().enumerate() {
        heads.push(Head { first_link: links.len() as u32, tag: tile.data.tags[polygon] });
        while let Some((_, link)) = outer.next_if(|&(owner, _)| owner as usize == polygon) {
            links.push(link);
        }
        if is_new {
            links.extend((0..shape.len).filter_map(|edge| within_tile(tile, polygon, edge)));
        } else {
            links.extend(tile.links_of(polygon).iter().filter(is_inner));
        }
    }
    heads.push(Head { first_link: links.len() as u32, tag: Default::default() });
    Ok((links, heads))
}

/// The tile's links with new targets across its borders to the `changed` cells; `None` unless they
/// cross the same edges as before. That is so for most neighbours of a tile that was replaced.
pub(super) fn retargeted_links(
    world: &World,
    tile: &MeshTile,
    changed: &[Cell],
) -> Result<Option<Box<[Link]>>> {
    if !keeps_links_within_cell(world, tile, changed) {
        return Ok(None);
    }
    let (mut links, mut found) = (tile.links.clone(), Vec::with_capacity(16));
    for side in Side::STRAIGHT {
        let beyond =
            side.of(tile.header().cell()).filter(|cell| changed.binary_search(cell).is_ok());
        let Some(beyond) = beyond else { continue };
        found.clear();
        join_column(world, tile, (side, beyond), &mut found, link_limit(tile))?;
        found.reverse();
        found.sort_by_key(|&(polygon, _)| polygon);
        let mut found = found.iter();
        for edges in tile.geometry().border.on(side).chunk_by(|a, b| a.polygon == b.polygon) {
            let polygon = edges[0].polygon;
            for link in links[tile.link_range(polygon as usize)]
                .iter_mut()
                .filter(|link| link.leaves_by(side))
            {
                match found.next() {
                    Some(&(owner, new)) if owner == polygon && new.edge() == link.edge() => {
                        *link = new;
                    }
                    _ => return Ok(None),
                }
            }
        }
        if found.next().is_some() {
            return Ok(None);
        }
    }
    Ok(Some(links))
}

/// Without links to other layers, a link's side tells which cell it leads to.
fn keeps_links_within_cell(world: &World, tile: &MeshTile, changed: &[Cell]) -> bool {
    let links_to = |slot: u32| {
        slot != tile.reference.slot() && tile.links.iter().any(|link| link.target.slot() == slot)
    };
    let cell = tile.header().cell();
    changed.binary_search(&cell).is_err() && !world.columns.at(cell).any(|(_, slot)| links_to(slot))
}

/// Real borders have about one link an edge. A file could ask for one for each pair of edges.
fn link_limit(tile: &MeshTile) -> usize {
    16 * tile.geometry().border.len() + 1024
}

/// Joins a side to the tiles of the cell beyond it, in the order in which Detour would.
fn join_column(
    world: &World,
    tile: &MeshTile,
    (side, beyond): (Side, Cell),
    links: &mut Vec<(u32, Link)>,
    limit: usize,
) -> Result<()> {
    let join = |other| join_side(tile, other, side, links, limit);
    match side {
        Side::POS_X | Side::POS_Z => world.column(beyond).rev().try_for_each(join),
        _ => world.column(beyond).try_for_each(join),
    }
}

/// A neighbour counts only if it agrees, so that every link has its reverse.
fn within_tile(tile: &MeshTile, polygon: usize, edge: u8) -> Option<Link> {
    let geometry = tile.geometry();
    let Across::Polygon(other) = geometry.polygons[polygon].across[usize::from(edge)] else {
        return None;
    };
    let (outline, other) = (&geometry.outlines[polygon], other as usize);
    let back = geometry.polygons[other].across().iter().zip(0u8..);
    let back = back
        .filter(|&(&across, _)| across == Across::Polygon(polygon as u32))
        .map(|(_, edge)| edge);
    let end = outline.corner(usize::from(edge) + 1);
    let back = back.min_by_key(|&edge| geometry.outlines[other].corner(edge.into()) != end)?;
    (other != polygon)
        .then(|| Link::across(outline, [edge, back], Link::WHOLE, None, tile.target(other)))
}

fn across_borders(
    world: &World,
    tile: &MeshTile,
    changed: &[Cell],
    links: &mut Vec<(u32, Link)>,
) -> Result<()> {
    let (cell, layer) = (tile.header().cell(), tile.header().layer);
    let (limit, keeps) =
        (links.len() + link_limit(tile), keeps_links_within_cell(world, tile, changed));
    for (sides, is_upper) in
        [([Side::NEG_X, Side::NEG_Z], false), ([Side::POS_X, Side::POS_Z], true)]
    {
        if !keeps {
            let is_due = |other: &&MeshTile| {
                other.header().layer != layer && (other.header().layer > layer) == is_upper
            };
            let mut layers: Vec<_> = world.column(cell).filter(is_due).collect();
            if is_upper {
                layers.reverse();
            }
            for other in layers {
                Side::STRAIGHT
                    .into_iter()
                    .try_for_each(|side| join_side(tile, other, side, links, limit))?;
            }
        }
        for side in sides {
            match side.of(cell) {
                Some(beyond) if !keeps || changed.binary_search(&beyond).is_ok() => {
                    join_column(world, tile, (side, beyond), links, limit)?;
                }
                _ => keep_side(tile, side, links),
            }
        }
    }
    Ok(())
}

/// The links that the tile has across `side`, in the order in which they were found.
fn keep_side(tile: &MeshTile, side: Side, links: &mut Vec<(u32, Link)>) {
    let edges = if tile.heads.is_empty() { &[] } else { tile.geometry().border.on(side) };
    for polygon in edges.chunk_by(|a, b| a.polygon == b.polygon).map(|edges| edges[0].polygon) {
        let kept = tile.links_of(polygon as usize).iter().rev().filter(|link| link.leaves_by(side));
        links.extend(kept.map(|&link| (polygon, link)));
    }
}

fn join_side(
    tile: &MeshTile,
    other: &MeshTile,
    side: Side,
    links: &mut Vec<(u32, Link)>,
    limit: usize,
) -> Result<()> {
    if tile.geometry().border.on(side).is_empty() {
        return Ok(());
    }
    let theirs = other.geometry().border.on(side.opposite());
    let seam = Seam::between(tile.geometry(), other.geometry());
    for ours in tile.geometry().border.on(side) {
        let outline = &tile.geometry().outlines[ours.polygon as usize];
        for facing in theirs.iter().filter(|facing| seam.joins(ours, facing)) {
            let (start, end) = outline.edge(ours.edge.into());
            let span = shared_span(ours, facing, side.split(start).1, side.split(end).1);
            let target = other.target(facing.polygon as usize);
            links.push((
                ours.polygon,
                Link::across(outline, [ours.edge, facing.edge], span, Some(side), target),
            ));
        }
        check::limit(
            "links across one tile's border",
            links.len(),
            limit,
            "remove the tiles that overlap it",
        )?;
    }
    Ok(())
}

/// Whether any link can cross `side` of `ours` to `theirs`, or come back.
pub(super) fn touch(ours: &TileGeometry, theirs: &TileGeometry, side: Side) -> bool {
    let seam = Seam::between(ours, theirs);
    let facing = theirs.border.on(side.opposite());
    ours.border.on(side).iter().any(|edge| facing.iter().any(|facing| seam.joins(edge, facing)))
}

/// The overlap, in 255ths of our edge, which runs from `start` to `end` along the border.
fn shared_span(ours: &BorderEdge, facing: &BorderEdge, start: f32, end: f32) -> [u8; 2] {
    let overlap = ours.overlap(facing);
    let [a, b] = overlap.map(|at| {
        let scaled = ((at - start) / (end - start)).clamp(0.0, 1.0) * 255.0;
        (f64::from(scaled) + 0.5) as u8
    });
    [a.min(b), a.max(b)]
}
