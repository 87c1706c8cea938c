//! Triangles in, the finished [`ExactMesh`] out: convex polygons, each with a surface that it can hold.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use glam::DVec3;
use landmark_common::Vec3;

use super::faces::Faces;
use super::ground::{Foothold, Ground};
use super::heights::{Heights, Surface, TooRough};
use super::polygons::{Mesh, Polygons, merge, split_large_triangles};
use super::space::{UNITS_PER_CELL, to_cells};
use crate::frame::Frame;
use crate::parallel::{map, ranges};
use crate::poly_mesh::{MAX_POLYGONS, MAX_VERTICES};
use crate::{
    AgentSize, BuildError, ConvexVolume, Neighbor, PolyMeshDetail, RecastContext, TimerCategory,
};

/// The polygons of one tile and their heights, true to the level's triangles. All is in world units.
#[derive(Clone, Debug, PartialEq)]
pub struct ExactMesh {
    pub(super) frame: Frame,
    vertices: Vec<Vec3>,
    /// Where each polygon's corners start, and then where the last one's end.
    starts: Vec<u32>,
    corners: Vec<u16>,
    neighbors: Vec<Neighbor>,
    detail: PolyMeshDetail,
    pub(super) volumes: Vec<ConvexVolume>,
}

/// A convex polygon of an [`ExactMesh`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExactPolygon<'a> {
    /// Its corners, as indices of the mesh's vertices, wound to face up.
    pub vertices: &'a [u16],
    /// What lies across the edge from each corner to the next.
    pub neighbors: &'a [Neighbor],
}

impl ExactMesh {
    /// The corners of all polygons.
    pub fn vertices(&self) -> &[Vec3] {
        &self.vertices
    }

    /// The polygons, in order.
    pub fn polygons(&self) -> impl ExactSizeIterator<Item = ExactPolygon<'_>> + Clone {
        self.starts.windows(2).map(|ends| {
            let range = ends[0] as usize..ends[1] as usize;
            ExactPolygon {
                vertices: &self.corners[range.clone()],
                neighbors: &self.neighbors[range],
            }
        })
    }

    /// The surface of each polygon. It jumps where the level has a step.
    pub fn detail(&self) -> &PolyMeshDetail {
        &self.detail
    }

    /// The volumes that give an area to some of this ground, in order. The polygons do not follow them
    /// yet: `waymark` cuts them in as it makes a tile, as it does every area.
    pub fn volumes(&self) -> &[ConvexVolume] {
        &self.volumes
    }

    /// The tile's x and z in its grid.
    pub fn tile(&self) -> [i32; 2] {
        self.frame.tile
    }

    /// The box that the tile covers.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        (self.frame.bmin, self.frame.bmax)
    }

    /// The agent that it was baked for.
    pub fn agent(&self) -> AgentSize {
        self.frame.agent
    }

    /// The width of the cells that found its storeys.
    pub fn cs(&self) -> f32 {
        self.frame.lattice.cs
    }
}

/// A polygon's corners, by which its surface is found again after other polygons have been divided.
type Shape = Vec<([i32; 2], Foothold)>;

pub(super) fn finish(
    ctx: &RecastContext,
    (ground, faces): (Ground, &Faces),
    mut mesh: Mesh,
    max_corners: usize,
) -> Result<ExactMesh, BuildError> {
    let mut known = BTreeMap::<Shape, Surface>::new();
    loop {
        let polygons =
            ctx.timed(TimerCategory::PolyMesh, || merge(&mut mesh, ground.space, max_corners));
        check_counts(&polygons)?;
        let (vertices, surfaces) = ctx
            .timed(TimerCategory::DetailMesh, || surfaces(ctx, (ground, faces), &polygons, &known));
        if surfaces.iter().all(Result::is_ok) {
            return Ok(assemble(ground, &polygons, &vertices, surfaces.into_iter().flatten()));
        }
        for (max_area, &polygon) in mesh.max_areas.iter_mut().zip(&polygons.of_triangle) {
            if let Some(Err(rough)) = surfaces.get(polygon as usize) {
                *max_area = (rough.max_area * f64::from(UNITS_PER_CELL * UNITS_PER_CELL)) as f32;
            }
        }
        let fitting = surfaces.into_iter().enumerate();
        known.extend(
            fitting.filter_map(|(index, surface)| Some((shape(&polygons, index), surface.ok()?))),
        );
        ctx.timed(TimerCategory::PolyMesh, || split_large_triangles(&mut mesh, ground));
    }
}

fn check_counts(polygons: &Polygons) -> Result<(), BuildError> {
    match [polygons.vertices.len(), polygons.rings.len()] {
        [count, _] if count > MAX_VERTICES => {
            Err(BuildError::TooManyVertices { count, max: MAX_VERTICES })
        }
        [_, count] if count > MAX_POLYGONS => {
            Err(BuildError::TooManyPolygons { count, max: MAX_POLYGONS })
        }
        _ => Ok(()),
    }
}

fn shape(polygons: &Polygons, index: usize) -> Shape {
    let corners = polygons.corners[polygons.rings[index].clone()].iter();
    let vertices = corners.map(|&corner| polygons.vertices[corner as usize]);
    vertices.map(|vertex| (vertex.at.to_array(), vertex.foothold)).collect()
}

/// The vertices with their heights, and each polygon's surface.
fn surfaces(
    ctx: &RecastContext,
    (ground, faces): (Ground, &Faces),
    polygons: &Polygons,
    known: &BTreeMap<Shape, Surface>,
) -> (Vec<DVec3>, Vec<Result<Surface, TooRough>>) {
    let heights = Heights::new(ground, faces);
    let vertices = polygons.vertices.iter().map(|vertex| (to_cells(vertex.at), vertex.foothold));
    let vertices: Vec<_> =
        vertices.map(|(at, foothold)| at.extend(heights.at(at, foothold))).collect();
    let count = polygons.rings.len();
    let shares = map(ranges(count, ctx.parts(count, 8)), |share| {
        let (mut heights, mut corners) = (Heights::new(ground, faces), Vec::new());
        let surface = |index: usize| {
            if let Some(surface) =
                known.first_key_value().and_then(|_| known.get(&shape(polygons, index)))
            {
                return Ok(surface.clone());
            }
            let ring = &polygons.corners[polygons.rings[index].clone()];
            corners.clear();
            corners.extend(ring.iter().map(|&corner| vertices[corner as usize]));
            heights.surface(&corners, polygons.vertices[ring[0] as usize].foothold)
        };
        share.map(surface).collect::<Vec<_>>()
    });
    (vertices, shares.into_iter().flatten().collect())
}

fn assemble(
    ground: Ground,
    polygons: &Polygons,
    vertices: &[DVec3],
    surfaces: impl Iterator<Item = Surface>,
) -> ExactMesh {
    let mut mesh = ExactMesh {
        frame: ground.field.frame,
        vertices: vertices.iter().map(|&vertex| ground.space.world(vertex)).collect(),
        starts: alloc::vec![0],
        corners: Vec::with_capacity(polygons.corners.len()),
        neighbors: Vec::with_capacity(polygons.corners.len()),
        detail: PolyMeshDetail::default(),
        volumes: Vec::new(),
    };
    for (ring, surface) in polygons.rings.iter().zip(surfaces) {
        // Backwards, to face up. The edge from each corner is then the one that used to lead to it.
        mesh.corners
            .extend(polygons.corners[ring.clone()].iter().rev().map(|&corner| corner as u16));
        let backwards = polygons.neighbors[ring.clone()].iter().rev();
        mesh.neighbors.extend(backwards.cycle().skip(1).take(ring.len()));
        mesh.starts.push(mesh.corners.len() as u32);
        mesh.detail.add_sub_mesh(&surface.vertices, &surface.triangles);
    }
    mesh
}
