//! The stages in order, for one heightfield, with the memory that they reuse from tile to tile.

use alloc::vec::Vec;
use core::mem::take;

use crate::compact::{Chamfer, Spans};
use crate::contour::{Tolerance, Tracer};
use crate::detail::{Detailer, Fitted, Sampling};
use crate::exact::{ExactMesher, Extent, Sources};
use crate::frame::Frame;
use crate::heightfield::Row;
use crate::input::Triangles;
use crate::parallel::join_if;
use crate::poly_mesh::Polygonizer;
use crate::region::{Partitioner, RegionSizes, distance_field};
use crate::solid::LevelSolids;
use crate::span_rules::SpanRules;
use crate::voxelize::Voxelizer;
use crate::{
    BakedTile, BuildError, CompactHeightfield, ConvexVolume, Heightfield, NULL_AREA, Partition,
    PolyMesh, PolyMeshDetail, RecastConfig, RecastContext, build_layer_regions,
    erode_walkable_area, mark_convex_poly_area,
};

/// A polygon holds only so many height samples. On uneven ground, a region whose polygons need more
/// is cut into squares of the first of these sides, in cells, and then of the next.
const SQUARE_SIDES: [usize; 3] = [64, 32, 16];

pub(crate) type Meshes = Result<(PolyMesh, PolyMeshDetail), BuildError>;

#[derive(Default)]
pub(crate) struct Scratch {
    pub(crate) rows: Vec<Row>,
    pub(crate) spans: Spans,
    chamfer: Chamfer,
    partitioner: Partitioner,
    pub(crate) mesher: Mesher,
    exact: ExactMesher,
}

/// The stages after regions.
#[derive(Default)]
pub(crate) struct Mesher {
    tracer: Tracer,
    polygonizer: Polygonizer,
    detailer: Detailer,
}

impl Mesher {
    pub(crate) fn build(
        &mut self,
        ctx: &RecastContext,
        config: &RecastConfig,
        field: &mut CompactHeightfield,
    ) -> Meshes {
        let tolerance = Tolerance {
            max_error: config.max_simplification_error,
            max_edge_len: config.max_edge_len,
        };
        let mut square_sides = SQUARE_SIDES.into_iter();
        loop {
            let contours = self.tracer.trace(ctx, field, tolerance);
            let corners = config.max_vertices_per_polygon as usize;
            let mesh = self.polygonizer.build(ctx, &contours, corners)?;
            let Fitted { detail, coarse_regions } =
                self.detailer.build(ctx, &mesh, field, Sampling::new(config));
            let side = square_sides.next().filter(|_| !coarse_regions.is_empty());
            if !side.is_some_and(|side| field.cut_regions(&coarse_regions, side)) {
                return Ok((mesh, detail));
            }
        }
    }
}

pub(crate) struct Pipeline<'a> {
    pub(crate) ctx: RecastContext,
    config: &'a RecastConfig,
    volumes: &'a [ConvexVolume],
    border_size: i32,
    /// The config's, unless small islands are to stay.
    pub(crate) min_region_area: i32,
    pub(crate) solids: LevelSolids,
    pub(crate) scratch: Scratch,
}

impl<'a> Pipeline<'a> {
    pub(crate) fn new(
        ctx: RecastContext,
        config: &'a RecastConfig,
        volumes: &'a [ConvexVolume],
        border_size: i32,
    ) -> Self {
        Self {
            ctx,
            config,
            volumes,
            border_size,
            min_region_area: config.min_region_area,
            solids: LevelSolids::Ignored,
            scratch: Scratch::default(),
        }
    }

    /// In the config's precision; `None` if nothing is walkable.
    pub(crate) fn bake_tile(
        &mut self,
        frame: Frame,
        triangles: Triangles,
    ) -> Result<Option<BakedTile>, BuildError> {
        if self.config.is_exact() {
            let sources = Sources { triangles, barriers: &[], volumes: self.volumes };
            return self.bake_exact(frame, sources, |_| ());
        }
        self.bake(frame, triangles).map(BakedTile::of_voxels)
    }

    pub(crate) fn bake_exact(
        &mut self,
        frame: Frame,
        sources: Sources,
        block: impl FnOnce(&mut CompactHeightfield),
    ) -> Result<Option<BakedTile>, BuildError> {
        let (ctx, config, mut mesher) =
            (self.ctx.clone(), self.config, take(&mut self.scratch.exact));
        let rules = SpanRules::lenient(config, &frame);
        let (field, ()) = join_if(
            ctx.threads(sources.triangles.len(), 512) > 1,
            || self.open_ground(frame, sources.triangles, rules),
            || mesher.index_faces(&ctx, config, &frame, &sources),
        );
        let mut field = field?;
        block(&mut field);
        let extent = Extent { border: self.border_size, min_island_cells: self.min_region_area };
        let mesh = mesher.build(&ctx, config, &mut field, sources.volumes, extent);
        self.scratch.exact = mesher;
        self.scratch.spans = field.spans;
        self.release(&frame);
        mesh.map(BakedTile::of_exact)
    }

    /// By Recast's stages, whatever the config's precision.
    pub(crate) fn bake(&mut self, frame: Frame, triangles: Triangles) -> Meshes {
        let field = self.walkable_ground(frame, triangles)?;
        self.partition_and_mesh(field)
    }

    /// The rest of a bake, from what [`voxels`](Self::voxels) gave.
    pub(crate) fn bake_voxels(
        &mut self,
        mut solid: Heightfield,
        before_erosion: impl FnOnce(&mut CompactHeightfield),
    ) -> Meshes {
        let rules = SpanRules::strict(self.config);
        rules.filter(&self.ctx, &mut solid);
        let mut field = CompactHeightfield::unfilled(
            solid.frame,
            rules.headroom,
            take(&mut self.scratch.spans),
        );
        field.gather(&self.ctx, 0, solid.row_bands(&self.ctx))?;
        self.scratch.rows = solid.rows;
        self.release(&field.frame);
        field.link(&self.ctx, rules.headroom, rules.link_climb);
        before_erosion(&mut field);
        self.erode_and_mark(&mut field);
        self.partition_and_mesh(field)
    }

    pub(crate) fn partition_and_mesh(&mut self, mut field: CompactHeightfield) -> Meshes {
        self.partition(&mut field)?;
        self.release(&field.frame);
        if !field.frame.reuses_memory() {
            field.spans.distances = Vec::new();
        }
        let meshes = self.scratch.mesher.build(&self.ctx, self.config, &mut field);
        self.scratch.spans = field.spans;
        meshes
    }

    /// The solid spans, with low steep faces made walkable.
    pub(crate) fn voxels(&mut self, frame: Frame, triangles: Triangles) -> Heightfield {
        let rules = SpanRules::strict(self.config);
        Voxelizer { ctx: &self.ctx, frame: &frame, triangles, solids: &self.solids, rules }
            .solid_spans(take(&mut self.scratch.rows))
    }

    pub(crate) fn filter(&self, field: &mut Heightfield) {
        SpanRules::strict(self.config).filter(&self.ctx, field);
    }

    /// The compact heightfield, eroded and with its areas marked.
    pub(crate) fn walkable_ground(
        &mut self,
        frame: Frame,
        triangles: Triangles,
    ) -> Result<CompactHeightfield, BuildError> {
        let mut field = self.open_ground(frame, triangles, SpanRules::strict(self.config))?;
        self.erode_and_mark(&mut field);
        Ok(field)
    }

    fn open_ground(
        &mut self,
        frame: Frame,
        triangles: Triangles,
        rules: SpanRules,
    ) -> Result<CompactHeightfield, BuildError> {
        let mut field =
            Voxelizer { ctx: &self.ctx, frame: &frame, triangles, solids: &self.solids, rules }
                .open_spans(&mut self.scratch.rows, take(&mut self.scratch.spans))?;
        self.release(&frame);
        field.link(&self.ctx, rules.headroom, rules.link_climb);
        Ok(field)
    }

    fn erode_and_mark(&self, field: &mut CompactHeightfield) {
        let keeps_clear = !field.frame.quirks.lets_agents_touch_blocked_volumes();
        for volume in self.volumes.iter().filter(|volume| keeps_clear && volume.area() == NULL_AREA)
        {
            mark_convex_poly_area(&self.ctx, field, volume);
        }
        erode_walkable_area(&self.ctx, field, self.config.walkable_radius);
        field.block_beyond_level();
        self.volumes.iter().for_each(|volume| mark_convex_poly_area(&self.ctx, field, volume));
    }

    fn partition(&mut self, field: &mut CompactHeightfield) -> Result<(), BuildError> {
        let border = self.border_size;
        let sizes = RegionSizes::new(self.min_region_area, self.config.merge_region_area);
        match self.config.partition {
            Partition::Watershed => {
                distance_field(&self.ctx, field, &mut self.scratch.chamfer);
                self.release(&field.frame);
                self.scratch.partitioner.watershed(&self.ctx, field, border, sizes)
            }
            Partition::Monotone => {
                self.scratch.partitioner.monotone(&self.ctx, field, border, sizes)
            }
            Partition::Layers => {
                build_layer_regions(&self.ctx, field, border, self.min_region_area)
            }
        }
    }

    fn release(&mut self, frame: &Frame) {
        if !frame.reuses_memory() {
            self.scratch = Scratch::default();
        }
    }
}
