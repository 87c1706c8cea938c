//! The exact mesh: voxels find the storeys and what connects, and the triangles give outlines and heights.
//!
//! It takes the place of the ledge filter, erosion, regions, contours and detail:
//!
//! 1. [`faces`] indexes the triangles by cell.
//! 2. [`border`] keeps the spans that are wholly clear, and traces the true border beside them.
//! 3. [`sheets`] divides the ground so that no part lies over itself.
//! 4. [`polygons`] takes the agent's radius off each sheet, and joins the sheets again.
//! 5. [`heights`] clips the level's surface to each polygon, and [`output`] stores the result.

mod border;
mod convex;
mod face;
mod faces;
mod ground;
mod heights;
mod interval;
mod output;
mod patches;
mod polygons;
mod sheets;
mod space;

use glam::IVec2;
use landmark_common::Vec3;
use landmark_common::geometry::boxes_touch;

use crate::frame::Frame;
use crate::input::Triangles;
use crate::span_rules::SpanRules;
use crate::{
    AgentSize, BuildError, CompactHeightfield, ConvexVolume, NULL_AREA, RecastConfig,
    RecastContext, TimerCategory,
};
use border::{unclear_spans, unlink_unwalkable};
use faces::Faces;
use ground::{Cells, Ground};
pub use output::{ExactMesh, ExactPolygon};
use patches::{BLOCK, Patch};
use polygons::{Crop, Limits};
use sheets::Sheets;
use space::{Rules, Space, UNITS_PER_CELL};

/// The most that a polygon of a tile can have.
const MAX_CORNERS: usize = 6;

/// All that an exact bake reads besides the spans.
#[derive(Clone, Copy)]
pub(crate) struct Sources<'a> {
    pub(crate) triangles: Triangles<'a>,
    /// Triangles that nobody walks on or steps over. They have no voxels.
    pub(crate) barriers: &'a [[Vec3; 3]],
    pub(crate) volumes: &'a [ConvexVolume],
}

/// The stages, with the memory that they reuse from tile to tile.
#[derive(Default)]
pub(crate) struct ExactMesher {
    faces: Faces,
}

/// The part of a grid to mesh.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    /// The cells on each side that belong to other tiles.
    pub(crate) border: i32,
    /// Islands with fewer cells than this are dropped, unless they reach another tile.
    pub(crate) min_island_cells: i32,
}

impl ExactMesher {
    /// The first stage. It needs no spans, so it can run while they are made.
    pub(crate) fn index_faces(
        &mut self,
        ctx: &RecastContext,
        config: &RecastConfig,
        frame: &Frame,
        sources: &Sources,
    ) {
        let (space, slope) = (Space::of(frame), SpanRules::lenient(config, frame).slope);
        ctx.timed(TimerCategory::Filter, || self.faces.fill(&space, frame.size(), slope, sources));
    }

    /// The other stages. `field` must follow the [lenient](SpanRules::lenient) rules.
    pub(crate) fn build(
        &self,
        ctx: &RecastContext,
        config: &RecastConfig,
        field: &mut CompactHeightfield,
        volumes: &[ConvexVolume],
        Extent { border, min_island_cells }: Extent,
    ) -> Result<ExactMesh, BuildError> {
        let (frame, faces) = (field.frame, &self.faces);
        let space = Space::of(&frame);
        let (rules, crop) = (Rules::new(config, &space), Crop::new(&frame, border));
        let window = Cells::inside(frame.size(), (border - rules.reach_in_cells()).max(0));
        let limits = Limits {
            min_island_area: f64::from(min_island_cells) - 0.5,
            max_wall_length: config.max_edge_len.into(),
        };
        let clearing = ctx.timed(TimerCategory::Filter, || {
            unlink_unwalkable(&mut field.spans);
            let ground = Ground { field, space: &space, rules: &rules, window };
            unclear_spans(ctx, ground, faces).block(&mut field.spans)
        });
        let ground = Ground { field, space: &space, rules: &rules, window };
        let sheets = ctx.timed(TimerCategory::Regions, || {
            Sheets::new(ground, |piece| can_have_polygons(piece, &rules, &crop, limits))
        });
        let rings = ctx.timed(TimerCategory::Contours, || {
            border::rings(ctx, ground, faces, &clearing, &sheets)
        });
        drop(clearing);
        let triangles = polygons::triangulate(ctx, ground, (&sheets, &rings), &crop, limits);
        let max_corners = (config.max_vertices_per_polygon as usize).min(MAX_CORNERS);
        let mut mesh = output::finish(ctx, (ground, faces), triangles, max_corners)?;

        // The tiles on either side of a step need some climb between them to be joined.
        let climb = frame.agent.climb.max(config.ch);
        let agent =
            AgentSize { height: config.agent_height(), radius: config.agent_radius(), climb };
        mesh.frame = Frame { agent, ..frame.without_border(border as usize) };
        let bounds = mesh.bounds();
        let marks =
            |one: &&ConvexVolume| one.area() != NULL_AREA && boxes_touch(one.bounds(), bounds);
        mesh.volumes = volumes.iter().filter(marks).cloned().collect();
        Ok(mesh)
    }
}

/// Whether a piece of ground is worth tracing: it reaches into the tile, and is no small island.
fn can_have_polygons(
    piece: &mut dyn Iterator<Item = Patch>,
    rules: &Rules,
    crop: &Crop,
    limits: Limits,
) -> bool {
    let (mut cells, mut min, mut max) = (0, IVec2::MAX, IVec2::MIN);
    for patch in piece {
        (cells, min, max) =
            (cells + patch.cells.count_ones(), min.min(patch.block), max.max(patch.block));
    }
    let [min, max] = [min, max + 1].map(|block| block * BLOCK * UNITS_PER_CELL);
    let is_outside =
        crop.min.cmpge(crop.max).any() || min.cmpge(crop.max).any() || max.cmple(crop.min).any();
    let is_enclosed = min.cmpgt(crop.min).all() && max.cmplt(crop.max).all();
    let is_small = rules.keeps_off_border_cells() && f64::from(cells) < limits.min_island_area;
    // The rings round two such specks can overlap, if the agent is thin enough to keep them.
    let is_speck = cells <= 2 && limits.min_island_area > 9.0 * f64::from(cells);
    !(is_outside || is_speck || (is_enclosed && is_small))
}
