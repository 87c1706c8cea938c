//! A mesh in, its pieces out, with those that are solid marked.

use alloc::vec;
use alloc::vec::Vec;

use glam::Vec3A;
use landmark_common::Vec3;

use super::shell::{Extremes, Shell, is_within};
use super::weld::{Welded, weld};
use super::winding::SolidFace;
use crate::BuildError;
use crate::input::Triangles;
use crate::lists::Lists;

/// Volumes are summed as whole numbers, so that their order does not matter. This is a piece's box.
const WHOLE_BOX: f64 = (1_u64 << 40) as f64;
/// A closed piece that fills less of its box than this is a sheet with two sides.
const LEAST_VOLUME: i64 = 1 << 16;

/// The connected pieces of a mesh, where vertices at one position are one, and which of them are solid.
///
/// A closed piece that faces outwards is solid, unless it holds a whole other piece, as a sky box does.
/// A [`RecastBuilder`](crate::RecastBuilder) finds them by itself. This is for a level that is kept as
/// several meshes: see [`Shell`] and [`block_inside_solids`](crate::block_inside_solids).
#[derive(Clone, Debug, Default)]
pub struct MeshPieces {
    piece_of_vertex: Vec<u32>,
    pieces: Vec<Piece>,
}

#[derive(Clone, Debug)]
struct Piece {
    min: Vec3A,
    max: Vec3A,
    is_solid: bool,
}

impl MeshPieces {
    /// The pieces of these triangles.
    ///
    /// # Errors
    /// The triangles are not valid.
    pub fn new(vertices: &[f32], indices: &[u32]) -> Result<Self, BuildError> {
        Triangles::new(vertices, indices).map(Self::of)
    }

    pub(crate) fn of(triangles: Triangles) -> Self {
        let Welded { piece_of_vertex, is_closed } = weld(triangles);
        let unmeasured =
            |is_solid| Piece { min: Vec3A::INFINITY, max: Vec3A::NEG_INFINITY, is_solid };
        let mut found =
            Self { piece_of_vertex, pieces: is_closed.into_iter().map(unmeasured).collect() };
        if found.has_solids() {
            found.measure(triangles.points());
            found.keep_outward_solids(triangles);
            found.keep_empty_solids(triangles);
        }
        found
    }

    /// Whether any is solid.
    pub fn has_solids(&self) -> bool {
        self.pieces.iter().any(|piece| piece.is_solid)
    }

    /// The number of the piece that a vertex belongs to, if any.
    pub fn piece_of(&self, vertex: u32) -> Option<usize> {
        let piece = *self.piece_of_vertex.get(vertex as usize)? as usize;
        (piece < self.pieces.len()).then_some(piece)
    }

    /// The box around a piece, if it is solid.
    pub fn solid_bounds(&self, piece: usize) -> Option<(Vec3, Vec3)> {
        self.pieces.get(piece).filter(|piece| piece.is_solid).map(Piece::bounds)
    }

    /// Those of each piece, given the `vertices` that it was made from.
    pub fn extremes(&self, vertices: &[f32]) -> Vec<Extremes> {
        let groups = self.groups(self.piece_of_vertex.iter().copied());
        let of_piece = |piece| extremes_of(groups.of(piece as u32), vertices.as_chunks().0);
        (0..self.pieces.len()).map(of_piece).collect()
    }

    /// Those of `triangles` that bound a solid.
    pub(crate) fn solid_faces(&self, triangles: Triangles) -> Vec<SolidFace> {
        let face = |&corners: &[u32; 3]| {
            let (min, _) = self.solid_bounds(self.piece_of(corners[0])?)?;
            Some(SolidFace { corners: corners_of(corners, triangles), bottom: min.y })
        };
        if self.has_solids() {
            triangles.indices.iter().filter_map(face).collect()
        } else {
            Vec::new()
        }
    }

    fn measure(&mut self, points: &[[f32; 3]]) {
        for (&piece, &point) in self.piece_of_vertex.iter().zip(points) {
            if let Some(Piece { min, max, .. }) = self.pieces.get_mut(piece as usize) {
                (*min, *max) = (min.min(point.into()), max.max(point.into()));
            }
        }
    }

    /// A closed piece faces outwards if its signed volume is positive.
    fn keep_outward_solids(&mut self, triangles: Triangles) {
        let mut volumes = vec![0_i64; self.pieces.len()];
        for &corners in triangles.indices {
            let piece = self.piece_of_vertex[corners[0] as usize] as usize;
            if let Piece { min, max, is_solid: true } = self.pieces[piece] {
                let [a, b, c] =
                    corners_of(corners, triangles).map(|at| at.as_dvec3() - min.as_dvec3());
                let share = a.dot(b.cross(c)) / (6.0 * (max - min).as_dvec3().element_product());
                volumes[piece] = volumes[piece].wrapping_add((share * WHOLE_BOX) as i64);
            }
        }
        for (piece, volume) in self.pieces.iter_mut().zip(volumes) {
            piece.is_solid &= volume >= LEAST_VOLUME;
        }
    }

    /// A solid that holds another piece is only a cover for it.
    fn keep_empty_solids(&mut self, triangles: Triangles) {
        let mut from_west: Vec<_> = self.pieces.iter().map(Piece::bounds).enumerate().collect();
        from_west.sort_unstable_by(|(_, a), (_, b)| a.0.x.total_cmp(&b.0.x));
        let mut groups = None;
        for outer in 0..self.pieces.len() {
            let Some(bounds @ (min, max)) = self.solid_bounds(outer) else { continue };
            let first = from_west.partition_point(|(_, inner)| inner.0.x < min.x);
            let near = from_west[first..].iter().take_while(|(_, inner)| inner.0.x <= max.x);
            let mut within = near
                .filter(|&&(piece, inner)| piece != outer && is_within(inner, bounds))
                .peekable();
            if within.peek().is_none() {
                continue;
            }
            let (of_vertices, of_triangles) = groups.get_or_insert_with(|| {
                let piece_of = |corners: &[u32; 3]| self.piece_of_vertex[corners[0] as usize];
                (
                    self.groups(self.piece_of_vertex.iter().copied()),
                    self.groups(triangles.indices.iter().map(piece_of)),
                )
            });
            let corners =
                |&triangle: &u32| corners_of(triangles.indices[triangle as usize], triangles);
            let shell = Shell::new(of_triangles.of(outer as u32).iter().map(corners).collect());
            self.pieces[outer].is_solid = !within.any(|&(piece, _)| {
                shell.holds(&extremes_of(of_vertices.of(piece as u32), triangles.points()))
            });
        }
    }

    /// For each piece, the numbers of the items that have it among `pieces`.
    fn groups(
        &self,
        pieces: impl DoubleEndedIterator<Item = u32> + ExactSizeIterator + Clone,
    ) -> Lists {
        let items = pieces.enumerate().filter(|&(_, piece)| (piece as usize) < self.pieces.len());
        Lists::new(self.pieces.len(), items.map(|(item, piece)| [piece, item as u32]))
    }
}

impl Piece {
    fn bounds(&self) -> (Vec3, Vec3) {
        (self.min.into(), self.max.into())
    }
}

fn corners_of(corners: [u32; 3], triangles: Triangles) -> [Vec3; 3] {
    corners.map(|corner| triangles.points()[corner as usize].into())
}

fn extremes_of(vertices: &[u32], points: &[[f32; 3]]) -> Extremes {
    Extremes::of(vertices.iter().filter_map(|&vertex| Some((*points.get(vertex as usize)?).into())))
}
