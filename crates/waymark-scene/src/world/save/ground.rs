//! A bounds' ground as it is stored: the geometry that it is baked from, and the polygons that have
//! been baked, in the form of an artifact. The names of these fields are the format.
//!
//! A zone that is loaded takes each piece whose hash it has. So nothing is baked again, unless this
//! release bakes differently from the one that saved.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use waymark_dynamic::{BakedPiece, Block, PieceHash, Zone, ZoneBounds, ZoneGrid, ZoneSources};

use super::malformed;
use super::records::{Reader, Writer};
use crate::artifact::{Head, Markup};
use crate::navigator::registry::HeldBounds;
use crate::{Artifact, Bounds, Geometry, ItemId, Result, Vec3};

#[derive(Serialize, Deserialize)]
pub(super) struct BoundsRecord {
    item: Option<ItemId>,
    /// The level's part, with its obstacles, areas and links.
    artifact: usize,
    /// `None` if the level came without triangles.
    with_triangles: Option<Triangles>,
}

#[derive(Serialize, Deserialize)]
struct Triangles {
    of_level: SourcesRecord,
    with_items: SourcesRecord,
    /// The pieces in which the two differ.
    polygons_with_items: usize,
}

#[derive(Serialize, Deserialize)]
struct SourcesRecord {
    bounds: (String, [i32; 6]),
    neighbours: Vec<(String, [i32; 6])>,
    geometry: Vec<u32>,
}

impl SourcesRecord {
    fn of(
        ZoneSources { bounds, neighbours, geometry, .. }: ZoneSources,
        writer: &mut Writer,
    ) -> Self {
        let record = |bounds: ZoneBounds| (bounds.name.to_string(), bounds.block.to_array());
        Self {
            bounds: record(bounds),
            neighbours: neighbours.into_iter().map(record).collect(),
            geometry: geometry.iter().map(|one| writer.geometry.insert(one)).collect(),
        }
    }

    fn sources(&self, reader: &Reader<'_>) -> Result<(ZoneBounds, Vec<ZoneBounds>, Vec<Geometry>)> {
        let bounds = |(name, block): &(String, [i32; 6])| {
            Ok(ZoneBounds { name: name.as_str().into(), block: Block::from_array(*block)? })
        };
        let neighbours = self.neighbours.iter().map(bounds).collect::<Result<_>>()?;
        let geometry = self.geometry.iter().map(|&index| reader.geometry(index));
        Ok((bounds(&self.bounds)?, neighbours, geometry.collect::<Result<_>>()?))
    }
}

/// A zone makes a piece for each tile under its triangles, and the save has them all. So a triangle
/// that is far too large for those is refused before it takes the time and the memory.
fn check_size(geometry: &[Geometry], grid: &ZoneGrid, pieces: usize) -> Result<()> {
    let side = grid.nav_mesh_params().tile_width;
    let is_too_large = |corners: [Vec3; 3]| {
        let [a, b, c] = corners.map(|corner| corner.with_y(0.0) / side);
        let (area, length) =
            ((b - a).cross(c - a).length() / 2.0, a.distance(b).max(a.distance(c)));
        // Another release may have had larger tiles.
        area.max(length) > 16.0 * (pieces + 1) as f32
    };
    match geometry.iter().flat_map(Geometry::triangles).any(is_too_large) {
        true => Err(malformed("its triangles cover more ground than it holds")),
        false => Ok(()),
    }
}

impl BoundsRecord {
    pub(super) fn of(held: &HeldBounds, writer: &mut Writer) -> Result<Self> {
        let HeldBounds { base, ground, item, .. } = held;
        let Some((of_level, with_items)) = base.zone().sources().zip(ground.sources()) else {
            return Ok(Self {
                item: *item,
                artifact: writer.artifact(base)?,
                with_triangles: None,
            });
        };
        ground.bake()?;
        let mut stored = StoredPieces::default();
        let artifact = writer.artifact(&base.with_zone(stored.new_pieces_of(base.zone())?))?;
        let triangles = Triangles {
            of_level: SourcesRecord::of(of_level, writer),
            with_items: SourcesRecord::of(with_items, writer),
            polygons_with_items: stored.write_polygons(ground, writer)?,
        };
        Ok(Self { item: *item, artifact, with_triangles: Some(triangles) })
    }

    /// `added` is the game's geometry.
    pub(super) fn held(&self, added: &[Geometry], reader: &Reader<'_>) -> Result<HeldBounds> {
        let artifact = reader.artifact(self.artifact)?;
        let Some(Triangles { of_level, with_items, polygons_with_items }) = &self.with_triangles
        else {
            return HeldBounds::new(artifact, self.item)?.among([].into_iter(), added);
        };
        let stored = [artifact.clone(), reader.artifact(*polygons_with_items)?];
        let (grid, pieces) =
            (artifact.zone().grid(), stored.iter().flat_map(|one| one.zone().hashes()).count());
        let cells = HeldBounds::new(artifact.clone(), None)?.cells;
        let zone = |record: &SourcesRecord, earlier: Option<&Zone>| {
            let (bounds, neighbours, geometry) = record.sources(reader)?;
            if bounds != cells {
                return Err(malformed("a bounds and its ground differ in name or size"));
            } else if artifact.bounds().extent.is_none() {
                check_size(&geometry, grid, pieces)?;
            }
            let zone = Zone::new(grid, bounds, neighbours, geometry, earlier)?;
            stored.iter().filter_map(current_polygons).for_each(|one| zone.take_polygons_from(one));
            Ok(zone)
        };
        let mut held = HeldBounds::new(artifact.with_zone(zone(of_level, None)?), self.item)?;
        held.ground = zone(with_items, Some(held.base.zone()))?;
        let is_baked = held.ground.baked_pieces().len() == held.ground.hashes().count();
        if !is_baked && current_polygons(&artifact).is_some() {
            return Err(malformed("its polygons are not those of its triangles"));
        }
        Ok(held)
    }
}

/// The pieces that have been written. Bounds that overlap have some in common, and each stores its own.
#[derive(Default)]
pub(super) struct StoredPieces(BTreeSet<([i32; 2], PieceHash)>);

impl StoredPieces {
    /// Counts all the pieces of these zones as written.
    pub(super) fn of<'a>(zones: impl Iterator<Item = &'a Zone>) -> Self {
        let pieces = zones.flat_map(Zone::baked_pieces);
        Self(pieces.map(|piece| (piece.tile, piece.hash)).collect())
    }

    fn new_pieces_of(&mut self, zone: &Zone) -> Result<Zone> {
        let is_new = |piece: &BakedPiece| self.0.insert((piece.tile, piece.hash));
        Ok(Zone::from_pieces(
            zone.grid(),
            "pieces",
            zone.baked_pieces().into_iter().filter(is_new),
        )?)
    }

    /// Writes those that are new, and returns the index of their artifact.
    pub(super) fn write_polygons(&mut self, zone: &Zone, writer: &mut Writer) -> Result<usize> {
        let head =
            Head::new(&Bounds::everywhere("pieces").with_agent(zone.grid().agent()), Vec::new());
        writer.artifact(&Artifact::new(
            head,
            self.new_pieces_of(zone)?,
            Markup::default(),
            Vec::new(),
        ))
    }
}

/// `None` if another version of the bake made them.
pub(super) fn current_polygons(artifact: &Artifact) -> Option<&Zone> {
    (artifact.generator() == Artifact::GENERATOR).then(|| artifact.zone())
}

impl Writer {
    fn artifact(&mut self, artifact: &Artifact) -> Result<usize> {
        self.artifacts.push(artifact.to_bytes()?);
        Ok(self.artifacts.len() - 1)
    }
}
