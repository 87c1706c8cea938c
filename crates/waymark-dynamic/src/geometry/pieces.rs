//! The connected pieces of a geometry, and the solids among them, in the world.

use alloc::boxed::Box;
use alloc::vec::Vec;

use landmark::{Extremes, MeshPieces, Shell};
use landmark_common::Placement;
use once_cell::race::OnceBox;

use super::Geometry;
use crate::Vec3;

/// In the mesh's own space. Each part is found when it is first asked for.
#[derive(Debug, Default)]
pub(super) struct Pieces {
    found: OnceBox<MeshPieces>,
    extremes: OnceBox<Vec<Extremes>>,
    /// The triangles of the solids, as (piece, triangle) in order.
    solid_triangles: OnceBox<Vec<(usize, u32)>>,
}

impl Geometry {
    /// Whether it has pieces that are solid by their shape alone. If all of it is [`solid`](Self::solid),
    /// its shape is not asked.
    pub(crate) fn has_closed_solids(&self) -> bool {
        !self.solid && self.pieces().has_solids()
    }

    pub(crate) fn piece_of(&self, triangle: u32) -> Option<usize> {
        self.pieces().piece_of(self.mesh.indices[3 * triangle as usize])
    }

    /// A box around a piece, if that is solid within this geometry.
    pub(crate) fn solid_bounds(&self, piece: usize) -> Option<(Vec3, Vec3)> {
        self.placed_box(self.pieces().solid_bounds(piece)?, &Placement::of(&self.transform))
    }

    /// Gives those of a piece.
    pub(crate) fn extremes(&self) -> impl Fn(usize) -> Extremes {
        let find = || Box::new(self.pieces().extremes(&self.mesh.vertices));
        let (all, place) = (self.details.pieces.extremes.get_or_init(find), self.place());
        move |piece| Extremes(all[piece].0.map(&place))
    }

    /// That of a piece that is solid within this geometry.
    pub(crate) fn shell(&self, piece: usize) -> Shell {
        let all = self.details.pieces.solid_triangles.get_or_init(|| {
            let triangles = 0..(self.mesh.indices.len() / 3) as u32;
            let all = triangles.filter_map(|triangle| Some((self.piece_of(triangle)?, triangle)));
            let mut all: Vec<_> =
                all.filter(|one| self.pieces().solid_bounds(one.0).is_some()).collect();
            all.sort_unstable();
            Box::new(all)
        });
        let from_first = all[all.partition_point(|one| one.0 < piece)..].iter();
        let faces = from_first.take_while(|one| one.0 == piece).map(|one| one.1).map(self.faces());
        let as_in_mesh = |face: super::Face| {
            let [a, b, c] = face.corners;
            if face.is_turned { [a, c, b] } else { face.corners }
        };
        Shell::new(faces.map(as_in_mesh).collect())
    }

    fn pieces(&self) -> &MeshPieces {
        let find = || MeshPieces::new(&self.mesh.vertices, &self.mesh.indices).unwrap_or_default();
        self.details.pieces.found.get_or_init(|| Box::new(find()))
    }
}
