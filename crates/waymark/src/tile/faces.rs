//! Ready-made faces become a tile's parts: weld the vertices, split the faces, join shared edges.

use alloc::collections::BTreeSet;
use alloc::vec;
use alloc::vec::Vec;

use super::{Across, Polygon, Side, TileHeader, TileParts, junctions, split};
use crate::bounds::Bounds;
use crate::flags::Tag;
use crate::{DetourError, PolyFlags, Result, Vec3, check, plan};

pub(crate) const WELD_DISTANCE: f32 = 1e-3;

/// Splitting a concave face takes time cubic in this.
pub(crate) const MAX_FACE_CORNERS: usize = 512;

/// Whether polygons that share only part of an edge are joined there.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Junctions {
    Join,
    /// The caller has put corners wherever it wants a join.
    Ignore,
}

/// The parts, and the index of the face that each polygon came from.
pub(crate) fn convert(
    vertices: &[Vec3],
    faces: &[&[u32]],
    junctions: Junctions,
) -> Result<(TileParts, Vec<u32>)> {
    check_input(vertices, faces)?;
    let (mut welder, mut pieces) = (Welder::default(), Pieces::default());
    for (face, source) in faces.iter().zip(0..) {
        let mut ring: Vec<u32> =
            face.iter().map(|&v| welder.index_of(vertices[v as usize])).collect();
        ring.dedup();
        if ring.len() > 1 && ring.first() == ring.last() {
            ring.pop();
        }
        pieces.add(ring, source, &welder.vertices)?;
    }
    if pieces.polygons.is_empty() {
        return Err(DetourError::invalid("faces", "has no face with three distinct corners"));
    }
    let mut vertices = welder.vertices;
    join(&mut pieces.polygons);
    if junctions == Junctions::Join {
        pieces = pieces.split_at_junctions(&mut vertices)?;
    }
    let header = header(Bounds::of(vertices.iter().copied()));
    Ok((flat_parts(header, vertices, pieces.polygons), pieces.sources))
}

/// Plain ground, with no height samples.
pub(super) fn flat_parts(
    header: TileHeader,
    vertices: Vec<Vec3>,
    polygons: Vec<Polygon>,
) -> TileParts {
    let tags = vec![Tag::new(PolyFlags::WALK, 0); polygons.len()];
    let mut parts = TileParts { header, vertices, tags, ..TileParts::default() };
    polygons.iter().for_each(|polygon| parts.push_fan(polygon.len));
    TileParts { polygons, ..parts }
}

/// Convex polygons, and the face that each came from.
#[derive(Default)]
struct Pieces {
    polygons: Vec<Polygon>,
    sources: Vec<u32>,
}

impl Pieces {
    fn add(&mut self, ring: Vec<u32>, source: u32, vertices: &[Vec3]) -> Result<()> {
        let pieces = split::into_convex(ring, vertices).ok_or_else(|| {
            let problem = format_args!(
                "has face {source} crossing itself as seen from above; triangulate it"
            );
            DetourError::invalid("faces", problem)
        })?;
        for piece in pieces {
            let mut polygon = Polygon { len: piece.len() as u8, ..Polygon::default() };
            polygon.vertices[..piece.len()].copy_from_slice(&piece);
            self.polygons.push(polygon);
            self.sources.push(source);
        }
        Ok(())
    }

    /// The polygons must be joined, and are again afterwards.
    fn split_at_junctions(self, vertices: &mut Vec<Vec3>) -> Result<Self> {
        let mut rings =
            junctions::rings_with_junctions(&self.polygons, vertices).into_iter().peekable();
        if rings.peek().is_none() {
            return Ok(self);
        }
        let mut pieces = Self::default();
        for (index, (polygon, source)) in self.polygons.iter().zip(self.sources).enumerate() {
            let Some((_, ring)) = rings.next_if(|&(split, _)| split == index) else {
                pieces.add(polygon.vertices().to_vec(), source, vertices)?;
                continue;
            };
            // A fan from the middle has one edge of the ring in each triangle. So no two polygons
            // meet along two edges, which a corridor could not tell apart.
            let corners = polygon.vertices().iter().map(|&corner| vertices[corner as usize]);
            let hub = vertices.len() as u32;
            vertices.push(corners.sum::<Vec3>() / f32::from(polygon.len));
            for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
                pieces.add(vec![from, to, hub], source, vertices)?;
            }
        }
        join(&mut pieces.polygons);
        Ok(pieces)
    }
}

fn check_input(vertices: &[Vec3], faces: &[&[u32]]) -> Result<()> {
    if let Some(index) = vertices.iter().position(|&vertex| !check::is_position(vertex)) {
        let problem = format_args!(
            "has vertex {index} at {}; coordinates must be finite and within ±1e9",
            vertices[index]
        );
        return Err(DetourError::invalid("vertices", problem));
    }
    for (index, face) in faces.iter().enumerate() {
        check::limit("corners in a face", face.len(), MAX_FACE_CORNERS, "triangulate it")?;
        if let Some(vertex) = face.iter().find(|&&vertex| vertex as usize >= vertices.len()) {
            let problem =
                format_args!("has face {index} using vertex {vertex} of {}", vertices.len());
            return Err(DetourError::invalid("faces", problem));
        }
    }
    Ok(())
}

pub(super) fn header(bounds: Bounds) -> TileHeader {
    // There are no cells, so the BV tree gets steps of 0.1, or what makes the tile fit 16 bits.
    let size = (bounds.max - bounds.min).max_element();
    TileHeader {
        walkable_height: 2.0,
        walkable_radius: 0.6,
        walkable_climb: 0.9,
        bmin: bounds.min,
        bmax: bounds.max,
        bv_quant_factor: (65_000.0 / size).min(10.0),
        ..TileHeader::default()
    }
}

#[derive(Default)]
struct Welder {
    vertices: Vec<Vec3>,
    by_cell: BTreeSet<([i64; 3], u32)>,
}

impl Welder {
    fn index_of(&mut self, point: Vec3) -> u32 {
        // Cells far wider than the distance: most points then need to look in one only.
        let cell = |p: Vec3| p.to_array().map(|v| (v * 16.0 + 0.5) as i64);
        let (low, high) = (cell(point - WELD_DISTANCE), cell(point + WELD_DISTANCE));
        let cells = (low[0]..=high[0]).flat_map(|x| {
            (low[1]..=high[1]).flat_map(move |y| (low[2]..=high[2]).map(move |z| [x, y, z]))
        });
        let nearby = cells.flat_map(|cell| self.by_cell.range((cell, 0)..=(cell, u32::MAX)));
        let same = |&index: &u32| self.vertices[index as usize].distance(point) <= WELD_DISTANCE;
        nearby.map(|&(_, index)| index).find(same).unwrap_or_else(|| {
            let index = self.vertices.len() as u32;
            self.vertices.push(point);
            self.by_cell.insert((cell(point), index));
            index
        })
    }
}

/// Pairs the edges that have the same two vertices.
fn join(polygons: &mut [Polygon]) {
    let mut edges = Vec::new();
    for (index, polygon) in polygons.iter().enumerate() {
        let ring = polygon.vertices();
        for (edge, &from) in ring.iter().enumerate() {
            let to = ring[(edge + 1) % ring.len()];
            edges.push(([from.min(to), from.max(to)], from < to, index, edge));
        }
    }
    edges.sort_unstable();
    // Taking the two ends of a group pairs opposite directions first.
    for mut group in edges.chunk_by(|a, b| a.0 == b.0) {
        while let [(_, _, a, a_edge), rest @ .., (_, _, b, b_edge)] = group {
            polygons[*a].across[*a_edge] = Across::Polygon(*b as u32);
            polygons[*b].across[*b_edge] = Across::Polygon(*a as u32);
            group = rest;
        }
    }
}

/// Asks `keep` about each join from both of its sides.
pub(crate) fn retain_joins(
    parts: &mut TileParts,
    sources: &[u32],
    mut keep: impl FnMut([usize; 2], [Vec3; 2]) -> bool,
) {
    for (polygon, &source) in parts.polygons.iter_mut().zip(sources) {
        let len = usize::from(polygon.len);
        for edge in 0..len {
            let Across::Polygon(other) = polygon.across[edge] else { continue };
            let ends =
                [edge, (edge + 1) % len].map(|i| parts.vertices[polygon.vertices[i] as usize]);
            if !keep([source, sources[other as usize]].map(|face| face as usize), ends) {
                polygon.across[edge] = Across::Wall;
            }
        }
    }
}

/// Opens the unshared edges that lie on a side of the tile's bounds, and closes the others.
pub(super) fn mark_border(parts: &mut TileParts) {
    let TileHeader { bmin, bmax, .. } = parts.header;
    for polygon in &mut parts.polygons {
        let len = usize::from(polygon.len);
        for edge in (0..len)
            .filter(|&edge| !matches!(polygon.across[edge], Across::Polygon(_)))
            .collect::<Vec<_>>()
        {
            let ends = [edge, (edge + 1) % len]
                .map(|corner| parts.vertices[polygon.vertices[corner] as usize]);
            let lies_on = |&(side, corner): &(Side, Vec3)| {
                let near = WELD_DISTANCE + plan::slack(corner);
                ends.iter().all(|&end| (side.split(end).0 - side.split(corner).0).abs() <= near)
            };
            let side = Side::STRAIGHT.into_iter().zip([bmax, bmax, bmin, bmin]).find(lies_on);
            polygon.across[edge] = side.map_or(Across::Wall, |(side, _)| Across::Border(side));
        }
    }
}
