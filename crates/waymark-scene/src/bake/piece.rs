//! One cut and what is near it in, a hash of that and its tiles out.

use std::collections::BTreeMap;

use landmark::{
    CompactHeightfield, CompactSpan, NULL_AREA, Partition, PolyMesh, PolyMeshDetail, RecastBuilder,
    RecastContext, WALKABLE_AREA, mark_convex_poly_area,
};
use landmark_common::math::round;
use waymark::{Islands, NavMesh, NavMeshCreateParamsBuilder, Poly, QueryFilter, TileData};

use super::cuts::Cut;
use super::grid::{Floors, Grid};
use super::inputs::{Effect, Mark, Near};
use super::solid::block_insides;
use crate::Result;
use crate::artifact::{Piece, PieceHash, agent_numbers};

pub(super) struct Job<'a> {
    pub(super) grid: &'a Grid,
    pub(super) cut: Cut,
    pub(super) near: Near<'a>,
}

impl Job<'_> {
    /// Jobs with equal hashes give equal pieces.
    pub(super) fn hash(&self) -> PieceHash {
        let (Cut { rect, own, storeys }, Near { triangles, marks }) = (&self.cut, &self.near);
        let (lowest, _) = self.grid.reach(self.cut.block());
        let counts = [storeys.len(), triangles.len()].map(|count| count as i32);
        let mut words: Vec<u32> = Vec::with_capacity(10 * triangles.len() + 32);
        let whole = [&counts, &rect.min, &rect.max, own].into_iter().chain(storeys).flatten();
        words.extend(whole.map(|number| number.cast_unsigned()));
        words.extend(agent_numbers(self.grid.agent).map(f32::to_bits));
        for triangle in triangles {
            words.extend(triangle.corners.iter().flat_map(|c| c.to_array()).map(f32::to_bits));
            words.push(triangle.solid_from.max(lowest.y).to_bits());
        }
        for mark in marks {
            let effect = match mark.effect {
                Effect::Cost(cost) => cost,
                Effect::Block => -1.0,
                Effect::Close => -2.0,
                Effect::Reopen => -3.0,
            };
            let head = [effect, mark.extent.0.y, mark.extent.1.y];
            let outline = mark.outline.iter().flat_map(|corner| [corner.x, corner.z]);
            words.push(mark.outline.len() as u32);
            words.extend(head.into_iter().chain(outline).map(f32::to_bits));
        }
        // No mark has so many corners, so these cannot be taken for one.
        let reversed = triangles.iter().zip(0..).filter(|(triangle, _)| triangle.is_reversed);
        words.extend(reversed.flat_map(|(_, number)| [u32::MAX, number]));
        digest(words)
    }

    pub(super) fn bake(&self, hash: PieceHash) -> Result<Piece> {
        let (Grid { config, .. }, marks) = (self.grid, &self.near.marks);
        let mut costs: Vec<f32> = marks.iter().filter_map(|mark| mark.effect.cost()).collect();
        costs.sort_by(f32::total_cmp);
        costs.dedup();
        let id = |cost: f32| 1 + costs.partition_point(|&other| other < cost) as u8;
        let volumes: Vec<_> =
            marks.iter().filter_map(|mark| mark.volume(id(mark.effect.cost()?))).collect();
        let cells = [0, 1].map(|axis| self.cut.rect.min[axis]..self.cut.rect.max[axis]);
        // A watershed starts no region beside the border, so it would leave a narrow piece bare.
        let is_narrow = cells.iter().any(|side| side.len() < 8);
        let partition = if is_narrow { Partition::Monotone } else { Partition::Watershed };
        // Small islands are dropped when the pieces are joined, unless a link ends on them.
        let config = config.clone().with_partition(partition).with_min_region_area(0);
        let builder = RecastBuilder::new(config.clone()).with_volumes(&volumes);

        let (vertices, indices) = self.near.soup();
        let [bottom, top] = self.heights();
        let heights = bottom as f32 * config.ch..top as f32 * config.ch;
        let meshes = builder.build_patch(&vertices, &indices, cells, heights, |field| {
            self.block_other_floors(field);
            block_insides(field, &self.near.triangles, self.grid.agent.max_climb + config.ch);
            block_marked(builder.context(), field, marks);
        })?;
        Ok(Piece { hash, costs, tiles: self.tiles(&meshes)? })
    }

    /// No more than the triangles need, so that a bounds may be of any height.
    fn heights(&self) -> [i32; 2] {
        let (min, max) = self.grid.reach(self.cut.block());
        let ys = self.near.triangles.iter().flat_map(|t| t.corners).map(|corner| corner.y);
        let (low, high) = ys.fold((max.y, min.y), |(low, high), y| (low.min(y), high.max(y)));
        [self.grid.floor_of(low.max(min.y)), self.grid.floor_of(high.min(max.y)) + 1]
    }

    fn block_other_floors(&self, field: &mut CompactHeightfield) {
        let ([lowest, highest], [_, top]) = (self.cut.block().floors, self.heights());
        let bottom = round(field.lattice().origin().y / self.grid.config.ch) as i32;
        if lowest <= bottom && top <= highest {
            return;
        }
        block_spans(field, |span| !(lowest..=highest).contains(&(bottom + i32::from(span.y))));
    }

    /// With several storeys, each connected patch of ground goes to the bounds that it reaches into.
    fn tiles(&self, meshes: &(PolyMesh, PolyMeshDetail)) -> Result<Vec<TileData>> {
        let Cut { own, storeys, .. } = &self.cut;
        if meshes.0.is_empty() {
            return Ok(Vec::new());
        } else if storeys.len() == 1 {
            return Ok(vec![self.tile(meshes, storeys)?]);
        }
        let mesh_for = |owners: &[Floors]| -> Result<NavMesh> {
            let mut mesh = NavMesh::new(self.grid.params())?;
            mesh.add_tile(self.tile(meshes, owners)?)?;
            Ok(mesh)
        };
        let (whole, filter) = (mesh_for(storeys)?, QueryFilter::default());
        let islands = Islands::new(&whole, &filter)?;
        let mut patches: BTreeMap<_, Vec<Poly>> = BTreeMap::new();
        for poly in whole.polys() {
            patches.entry(islands.island(poly.reference())?).or_default().push(poly);
        }
        let mut seeds: BTreeMap<Vec<Floors>, Vec<_>> = BTreeMap::new();
        for patch in patches.values() {
            let owners = storeys.iter().copied().filter(|&floors| self.reaches(patch, floors));
            seeds.entry(owners.collect()).or_default().extend(patch.first().map(Poly::reference));
        }
        let mut tiles = Vec::new();
        for (owners, seeds) in seeds.iter().filter(|(owners, _)| owners.contains(own)) {
            let mut mesh = mesh_for(owners)?;
            mesh.prune_unreachable(seeds, &filter)?;
            tiles.extend(mesh.tiles().map(|tile| tile.data().clone()));
        }
        Ok(tiles)
    }

    fn reaches(&self, patch: &[Poly], [lowest, highest]: Floors) -> bool {
        let points = patch.iter().flat_map(Poly::detail_triangles).flatten();
        let floors = points.map(|point| self.grid.floor_of(point.y - self.grid.config.ch / 2.0));
        let (low, high) = floors.fold((i32::MAX, i32::MIN), |(l, h), at| (l.min(at), h.max(at)));
        low <= highest && lowest <= high
    }

    /// The layer tells apart the pieces of a tile, and is the same in each bounds that has this one.
    fn tile(&self, meshes: &(PolyMesh, PolyMeshDetail), owners: &[Floors]) -> Result<TileData> {
        let rect = self.cut.rect;
        let place = [&rect.min, &rect.max].into_iter().chain(owners).flatten();
        let [a, b, c, d, ..] = digest(place.map(|number| number.cast_unsigned()).collect());
        let layer = i32::from_le_bytes([a, b, c, d]) & i32::MAX;
        let [x, z] = self.grid.tiles(rect).map(|tiles| tiles.start);
        let builder = NavMeshCreateParamsBuilder::from_recast(&meshes.0, &meshes.1);
        Ok(builder.with_tile(x, z, layer).build()?.into())
    }
}

fn block_marked(context: &RecastContext, field: &mut CompactHeightfield, marks: &[&Mark]) {
    // Closed ground has this id until the last mark has had its turn. Costs get theirs later.
    const CLOSED_AREA: u8 = 1;
    let volumes = marks.iter().filter_map(|mark| match mark.effect {
        Effect::Cost(_) => None,
        Effect::Block => mark.volume(NULL_AREA),
        Effect::Close => mark.volume(CLOSED_AREA),
        Effect::Reopen => mark.volume(WALKABLE_AREA),
    });
    volumes.for_each(|volume| mark_convex_poly_area(context, field, &volume));
    if marks.iter().any(|mark| mark.effect == Effect::Close) {
        block_spans(field, |span| span.area == CLOSED_AREA);
    }
}

fn block_spans(field: &mut CompactHeightfield, is_blocked: impl Fn(&CompactSpan) -> bool) {
    let cells = (0..field.height()).flat_map(|z| (0..field.width()).map(move |x| (x, z)));
    let spans = cells.flat_map(|(x, z)| field.column(x, z));
    let blocked: Vec<usize> = spans.filter(is_blocked).map(|span| span.index).collect();
    blocked.into_iter().for_each(|span| field.block_span(span));
}

fn digest(words: Vec<u32>) -> PieceHash {
    let bytes: Vec<[u8; 4]> = words.into_iter().map(u32::to_le_bytes).collect();
    let mut hash = PieceHash::default();
    blake3::Hasher::new().update(bytes.as_flattened()).finalize_xof().fill(&mut hash);
    hash
}
