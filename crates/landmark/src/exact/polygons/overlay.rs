//! One sheet's walls and seams in, triangles out: its ground less the agent's radius, within the tile.
//!
//! `i_overlay` and `i_triangle` do the work. They use integers, so every platform gets the same result.

use alloc::vec;
use alloc::vec::Vec;

use glam::{DVec2, IVec2};
use i_triangle::i_overlay::i_float::int::point::IntPoint;
use i_triangle::i_overlay::vector::edge::DataVectorShape;
use i_triangle::int::unchecked::IntUncheckedTriangulatable;

use super::drawing::Drawing;
use super::mesh::{Beyond, HalfEdge, Mesh, Vertex, next};
use super::offset::Offset;
use super::{Crop, MAX_OUTWARD_DRIFT, Stretch};
use crate::exact::ground::{Foothold, Ground};
use crate::exact::sheets::{Seam, Sheets};
use crate::exact::space::{UNITS_PER_CELL, cell_of, to_cells};

pub(super) struct Sheet<'a> {
    pub(super) number: u32,
    pub(super) ground: Ground<'a>,
    pub(super) sheets: &'a Sheets,
}

impl Sheet<'_> {
    pub(super) fn triangulate<'a>(
        &self,
        stretches: impl Iterator<Item = Stretch<'a>>,
        seams: impl Iterator<Item = (u32, Seam)>,
        crop: &Crop,
    ) -> Mesh {
        let rules = self.ground.rules;
        let radius = rules.radius
            + rules.crack
            + f64::from(MAX_OUTWARD_DRIFT + 2.0) / f64::from(UNITS_PER_CELL);
        let mut drawing = Drawing::new(crop);
        let mut offset = Offset::default();
        for stretch in stretches {
            // The ground's own edges would cancel those of the strips that are taken from it.
            for [from, to] in stretch.foreign_edges(self.number, self.sheets) {
                drawing.add([to, from], Beyond::Wall);
            }
            offset.of(stretch.corners(), stretch.is_ring(), radius);
            offset.curve.windows(2).for_each(|edge| drawing.add([edge[0], edge[1]], Beyond::Wall));
        }
        for (number, Seam { from, to, left, .. }) in seams {
            let ends = if left == self.number { [from, to] } else { [to, from] };
            drawing.add(ends, Beyond::Seam(number));
        }
        let mut mesh = Mesh::default();
        for shape in drawing.shapes() {
            let first = mesh.edges.len();
            add_triangles(&mut mesh, &shape);
            if !self.find_footholds(&mut mesh, first) {
                mesh.edges.truncate(first);
            }
        }
        mesh.max_areas = vec![f32::INFINITY; mesh.edges.len() / 3];
        mesh.make_delaunay();
        mesh
    }

    /// Gives a foothold to each vertex of the shape that starts at the half-edge `first`. Returns
    /// `false` if it has no clear span: then it is a scrap from behind a wall, which only an agent
    /// thinner than a cell leaves over.
    fn find_footholds(&self, mesh: &mut Mesh, first: usize) -> bool {
        let own = |at: &Foothold| self.sheets.of_span(at.span) == Some(self.number);
        let span_in = |cell: IVec2| self.ground.column(cell).find(own);
        let middle =
            |edge: usize| (0..3).map(|at| to_cells(mesh.start(edge + at))).sum::<DVec2>() / 3.0;
        let mut triangles = (first..mesh.edges.len()).step_by(3);
        let Some(anywhere) = triangles.find_map(|edge| span_in(cell_of(middle(edge)))) else {
            return false;
        };
        for edge in first..mesh.edges.len() {
            if mesh.twin(edge).is_some() {
                continue;
            }
            let at = mesh.start(edge);
            let cell = cell_of(to_cells(at));
            let nearest_inside = || {
                let sides = [mesh.border_before(edge), edge];
                let [a, b] = sides
                    .map(|side| to_cells(mesh.end(side) - mesh.start(side)).normalize().perp());
                let inside = to_cells(at) + (a + b).normalize_or_zero();
                let around =
                    (0..25).filter_map(|at| span_in(cell + IVec2::new(at % 5, at / 5) - 2));
                around.min_by(|a, b| {
                    a.centre()
                        .distance_squared(inside)
                        .total_cmp(&b.centre().distance_squared(inside))
                })
            };
            let foothold = span_in(cell).or_else(nearest_inside).unwrap_or(anywhere);
            mesh.set_vertex(edge, Vertex::new(at, foothold));
        }
        true
    }
}

fn add_triangles(mesh: &mut Mesh, shape: &DataVectorShape<i32, Beyond>) {
    let contours: Vec<Vec<IntPoint<i32>>> =
        shape.iter().map(|contour| contour.iter().map(|edge| edge.a).collect()).collect();
    let triangles = contours.uncheck_triangulate();
    let (points, indices) = (triangles.points(), triangles.triangle_indices::<u32>());
    let first = mesh.edges.len();
    mesh.edges.extend(indices.iter().map(|&index| {
        let IntPoint { x, y } = points[index as usize];
        let origin = Vertex::new(IVec2::new(x, y), Foothold::default());
        HalfEdge { origin, beyond: Beyond::Wall, ..HalfEdge::default() }
    }));

    let openings = shape.iter().flatten().filter(|edge| edge.data != Beyond::Wall);
    let mut openings: Vec<_> =
        openings.map(|edge| ([edge.a.x, edge.a.y, edge.b.x, edge.b.y], edge.data)).collect();
    openings.sort_unstable_by_key(|&(ends, _)| ends);
    for (triangle, neighbours) in triangles.triangle_neighbors().into_iter().enumerate() {
        for (apex, neighbour) in neighbours.into_iter().enumerate() {
            let edge = next(first + 3 * triangle + apex);
            let (from, to) = (mesh.start(edge), mesh.end(edge));
            if neighbour < indices.len() / 3 {
                let mut theirs = (0..3).map(|side| first + 3 * neighbour + side);
                if let Some(twin) = theirs.find(|&side| mesh.start(side) == to) {
                    mesh.make_twins(edge, twin);
                }
            } else if let Ok(found) =
                openings.binary_search_by_key(&[from.x, from.y, to.x, to.y], |&(ends, _)| ends)
            {
                mesh.edges[edge].beyond = openings[found].1;
            }
        }
    }
}
