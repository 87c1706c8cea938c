//! What `build` reports when it is done.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use landmark::TimerCategory;
use landmark_common::Level;
use serde::Serialize;

use super::bake::Baked;
use crate::output::{counted, milliseconds};

#[derive(Serialize)]
pub(super) struct Summary<'a> {
    #[serde(skip)]
    output: &'a Path,
    #[serde(skip)]
    pub(super) loose_links: usize,
    triangles: usize,
    tiles: usize,
    grid_width: u64,
    grid_height: u64,
    vertices: usize,
    polygons: usize,
    /// As Recast counts them: each polygon's corners, and its height samples.
    detail_vertices: usize,
    detail_triangles: usize,
    links: usize,
    islands: usize,
    area: f64,
    threads: usize,
    bake_ms: f64,
    /// Summed over the threads.
    stage_ms: BTreeMap<&'static str, f64>,
}

impl<'a> Summary<'a> {
    pub(super) fn new(output: &'a Path, level: &Level, baked: &Baked) -> Self {
        let mesh = baked.mesh.summary();
        let corners: usize = baked.mesh.polys().map(|poly| poly.corners().len()).sum();
        let time =
            |&stage: &TimerCategory| (stage.name(), milliseconds(baked.context.elapsed(stage)));
        Self {
            output,
            loose_links: mesh.unattached_connections,
            triangles: level.mesh.tri_count,
            tiles: mesh.tiles,
            grid_width: baked.grid.width() as u64,
            grid_height: baked.grid.height() as u64,
            vertices: mesh.vertices,
            polygons: mesh.polygons,
            detail_vertices: corners + mesh.detail_vertices,
            detail_triangles: mesh.detail_triangles,
            links: mesh.off_mesh_connections,
            islands: mesh.islands,
            area: mesh.area,
            threads: rayon::current_num_threads(),
            bake_ms: milliseconds(baked.time),
            stage_ms: TimerCategory::ALL.iter().map(time).collect(),
        }
    }
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { grid_width, grid_height, bake_ms, area, .. } = self;
        let (triangles, threads) =
            (counted(self.triangles, "triangle"), counted(self.threads, "thread"));
        writeln!(
            f,
            "baked {triangles} on {grid_width} x {grid_height} cells in {bake_ms:.0} ms ({threads})"
        )?;
        let (polygons, tiles) = (counted(self.polygons, "polygon"), counted(self.tiles, "tile"));
        let (output, islands) = (self.output.display(), counted(self.islands, "island"));
        write!(f, "wrote {output}: {polygons} in {tiles}, {islands}, area {area:.1}")?;
        match self.links {
            0 => Ok(()),
            links => write!(f, ", {}", counted(links, "link")),
        }
    }
}
