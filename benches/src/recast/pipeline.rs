//! The C++ stages in RecastDemo's order, with a look at the data after each.

use landmark::{Partition, RecastConfig};
use recastnavigation_sys::*;

use super::{Job, Owned, words};
use crate::stages::{Marks, Stage};

/// Is told when a stage has ended, and may ask for its output.
pub trait Observer {
    fn begin_tile(&mut self) {}

    fn stage(&mut self, name: &'static str, output: impl FnOnce() -> Vec<u32>);
}

impl Observer for () {
    fn stage(&mut self, _: &'static str, _: impl FnOnce() -> Vec<u32>) {}
}

impl Observer for Vec<Stage> {
    fn stage(&mut self, name: &'static str, output: impl FnOnce() -> Vec<u32>) {
        self.push((name, output()));
    }
}

pub struct Meshes {
    pub polygons: Owned<rcPolyMesh>,
    pub detail: Owned<rcPolyMeshDetail>,
}

/// Runs every stage on one job, and with `marks` also marking, the median filter and layers.
/// `None` if a stage fails.
pub fn bake_tile(
    vertices: &[f32],
    job: &Job,
    config: &RecastConfig,
    marks: Option<&Marks>,
    observer: &mut impl Observer,
) -> Option<Meshes> {
    observer.begin_tile();
    // SAFETY: each object is allocated by Recast and filled by the stage before the one that reads it.
    unsafe {
        let context = Owned::new(CreateContext(false), DeleteContext);
        let mut run = Run { ctx: context.as_ptr(), job, config, observer };
        let mut compact = run.voxels(vertices)?;
        if let Some(marks) = marks {
            run.optional_stages(&mut compact, marks);
        }
        run.regions(&mut compact)?;
        run.meshes(&compact)
    }
}

/// The stages up to erosion.
pub fn walkable_ground(
    vertices: &[f32],
    job: &Job,
    config: &RecastConfig,
) -> Option<Owned<rcCompactHeightfield>> {
    // SAFETY: as in `bake_tile`.
    unsafe {
        let context = Owned::new(CreateContext(false), DeleteContext);
        Run { ctx: context.as_ptr(), job, config, observer: &mut () }.voxels(vertices)
    }
}

/// The output of `rcMergePolyMeshes` and `rcMergePolyMeshDetails`.
pub fn merge(tiles: &[Meshes]) -> Vec<Stage> {
    let mut polygons: Vec<_> = tiles.iter().map(|tile| tile.polygons.as_ptr()).collect();
    let mut details: Vec<_> = tiles.iter().map(|tile| tile.detail.as_ptr()).collect();
    let count = tiles.len() as i32;
    // SAFETY: both lists hold `count` finished meshes.
    unsafe {
        let ctx = Owned::new(CreateContext(false), DeleteContext);
        let mut mesh = Owned::new(rcAllocPolyMesh(), rcFreePolyMesh);
        let mut detail = Owned::new(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
        assert!(rcMergePolyMeshes(ctx.as_ptr(), polygons.as_mut_ptr(), count, &mut *mesh));
        assert!(rcMergePolyMeshDetails(ctx.as_ptr(), details.as_mut_ptr(), count, &mut *detail));
        vec![("polygons", words::polygons(&mesh)), ("detail", words::detail(&detail))]
    }
}

struct Run<'a, O> {
    ctx: *mut rcContext,
    job: &'a Job,
    config: &'a RecastConfig,
    observer: &'a mut O,
}

impl<O: Observer> Run<'_, O> {
    unsafe fn voxels(&mut self, vertices: &[f32]) -> Option<Owned<rcCompactHeightfield>> {
        let (ctx, job, config) = (self.ctx, self.job, self.config);
        let (height, climb) = (config.walkable_height, config.walkable_climb);
        let (verts, vert_count) = (vertices.as_ptr(), vertices.len() as i32 / 3);
        let (tris, count) = (job.indices.as_ptr().cast(), job.indices.len() as i32 / 3);
        let mut areas = vec![0; count as usize];
        let (areas, slope) = (areas.as_mut_ptr(), config.walkable_slope_angle);
        unsafe {
            let mut field = Owned::new(rcAllocHeightfield(), rcFreeHeightField);
            let ([w, h], bmin, bmax) = (job.size, job.bmin.as_ptr(), job.bmax.as_ptr());
            rcCreateHeightfield(ctx, &mut *field, w, h, bmin, bmax, config.cs, config.ch)
                .then_some(())?;
            rcMarkWalkableTriangles(ctx, slope, verts, vert_count, tris, count, areas);
            rcRasterizeTriangles(ctx, verts, vert_count, tris, areas, count, &mut *field, climb)
                .then_some(())?;
            self.observer.stage("rasterize", || words::spans(&field));
            rcFilterLowHangingWalkableObstacles(ctx, climb, &mut *field);
            self.observer.stage("low obstacles", || words::spans(&field));
            rcFilterLedgeSpans(ctx, height, climb, &mut *field);
            self.observer.stage("ledges", || words::spans(&field));
            rcFilterWalkableLowHeightSpans(ctx, height, &mut *field);
            self.observer.stage("low ceilings", || words::spans(&field));
            let mut compact = Owned::new(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
            rcBuildCompactHeightfield(ctx, height, climb, &*field, &mut *compact).then_some(())?;
            drop(field);
            self.observer.stage("compact", || words::compact(&compact));
            rcErodeWalkableArea(ctx, config.walkable_radius, &mut *compact).then_some(())?;
            self.observer.stage("erode", || words::areas(&compact));
            Some(compact)
        }
    }

    unsafe fn optional_stages(&mut self, compact: &mut rcCompactHeightfield, marks: &Marks) {
        let ctx = self.ctx;
        let Marks {
            cuboid: [min, max],
            cylinder: (base, radius, height),
            prism: (outline, bottom, top),
        } = marks;
        unsafe {
            rcMarkBoxArea(ctx, min.as_ptr(), max.as_ptr(), 1, compact);
            self.observer.stage("mark box", || words::areas(compact));
            rcMarkCylinderArea(ctx, base.as_ptr(), *radius, *height, 2, compact);
            self.observer.stage("mark cylinder", || words::areas(compact));
            let count = outline.len() as i32;
            rcMarkConvexPolyArea(ctx, outline.as_ptr().cast(), count, *bottom, *top, 3, compact);
            self.observer.stage("mark prism", || words::areas(compact));
            assert!(rcMedianFilterWalkableArea(ctx, compact));
            self.observer.stage("median", || words::areas(compact));
            // Recast counts a row's sweeps in a byte, and overruns its buffers on wider grids.
            if compact.width < 256 {
                let mut set = Owned::new(rcAllocHeightfieldLayerSet(), rcFreeHeightfieldLayerSet);
                let (border, height) = (self.job.border, self.config.walkable_height);
                let built = rcBuildHeightfieldLayers(ctx, compact, border, height, &mut *set);
                self.observer
                    .stage("layers", || if built { words::layers(&set) } else { Vec::new() });
            }
        }
    }

    unsafe fn regions(&mut self, compact: &mut rcCompactHeightfield) -> Option<()> {
        let (ctx, border) = (self.ctx, self.job.border);
        let (min, merge) = (self.config.min_region_area, self.config.merge_region_area);
        unsafe {
            let built = match self.config.partition {
                Partition::Monotone => rcBuildRegionsMonotone(ctx, compact, border, min, merge),
                Partition::Layers => rcBuildLayerRegions(ctx, compact, border, min),
                _ => {
                    rcBuildDistanceField(ctx, compact).then_some(())?;
                    self.observer.stage("distance field", || words::distances(compact));
                    rcBuildRegions(ctx, compact, border, min, merge)
                }
            };
            built.then(|| self.observer.stage("regions", || words::regions(compact)))
        }
    }

    unsafe fn meshes(&mut self, compact: &rcCompactHeightfield) -> Option<Meshes> {
        let (ctx, config) = (self.ctx, self.config);
        let (error, edge) = (config.max_simplification_error, config.max_edge_len);
        assert!(config.detail_sample_dist >= 0.9, "the C++ crashes without sampling");
        let (spacing, height_error) =
            (config.cs * config.detail_sample_dist, config.ch * config.detail_sample_max_error);
        unsafe {
            let mut contours = Owned::new(rcAllocContourSet(), rcFreeContourSet);
            let walls = rcBuildContoursFlags_RC_CONTOUR_TESS_WALL_EDGES as i32;
            rcBuildContours(ctx, compact, error, edge, &mut *contours, walls).then_some(())?;
            self.observer.stage("contours", || words::contours(&contours));
            let mut polygons = Owned::new(rcAllocPolyMesh(), rcFreePolyMesh);
            rcBuildPolyMesh(ctx, &*contours, config.max_vertices_per_polygon, &mut *polygons)
                .then_some(())?;
            self.observer.stage("polygons", || words::polygons(&polygons));
            let mut detail = Owned::new(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
            rcBuildPolyMeshDetail(ctx, &*polygons, compact, spacing, height_error, &mut *detail)
                .then_some(())?;
            self.observer.stage("detail", || words::detail(&detail));
            Some(Meshes { polygons, detail })
        }
    }
}
