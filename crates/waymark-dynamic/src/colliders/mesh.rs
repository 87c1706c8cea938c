//! A collider in, what an exact bake reads of it out: its triangles, and the marks of its area ids.

use alloc::vec::Vec;

use landmark::{ConvexVolume, FillRule, RecastConfig};
use landmark_common::geometry::{bounds, boxes_touch};

use super::marks::{Mark, marks_of};
use super::tessellation::Part;
use super::{Collider, Tessellation};
use crate::zone::Triangle;
use crate::{Result, Vec3, check};

/// Round colliders get flat sides that lie at most 1/32 of a cell inside them, which is 1 cm by default.
const DETAILS_PER_CELL: f32 = 8.0;

/// Triangles in a row are usually near each other, so a tile can pass over this many at once.
const RUN: usize = 64;

/// In the collider's own place, before any move.
#[derive(Debug)]
pub(crate) struct ColliderMesh {
    triangles: Vec<Triangle>,
    /// The box around each [`RUN`] of them.
    runs: Vec<(Vec3, Vec3)>,
    marks: Vec<Mark>,
}

impl ColliderMesh {
    /// `None` if some of the collider exists only as voxels.
    pub(crate) fn of(collider: &dyn Collider, config: &RecastConfig) -> Result<Option<Self>> {
        let Some(parts) = Tessellation::true_parts(collider, config.cs / DETAILS_PER_CELL)? else {
            return Ok(None);
        };
        let (mut triangles, mut marks) = (Vec::new(), Vec::new());
        let bottom = collider.bounds().0.y;
        for part @ Part { faces, surface, is_sheet } in &parts {
            surface.validate()?;
            faces.as_flattened().iter().try_for_each(|&at| check::position("a corner", at))?;
            triangles.extend(faces.iter().map(|&corners| Triangle {
                corners,
                solid_from: if *is_sheet { f32::INFINITY } else { bottom },
                fill_rule: FillRule::NonZero,
                is_reversed: false,
                only_blocks: surface.only_blocks(),
            }));
            marks.extend(marks_of(part, config));
        }
        let around = |run: &[Triangle]| bounds(run.iter().flat_map(|one| one.corners));
        let runs = triangles.chunks(RUN).filter_map(around).collect();
        Ok(Some(Self { triangles, runs, marks }))
    }

    /// Those that touch `area` once they are moved by `offset`.
    pub(crate) fn triangles_in(
        &self,
        area: (Vec3, Vec3),
        offset: Vec3,
    ) -> impl Iterator<Item = Triangle> {
        let runs = self.triangles.chunks(RUN).zip(&self.runs);
        let near =
            runs.filter(move |(_, (min, max))| boxes_touch((min + offset, max + offset), area));
        let moved = near.flat_map(|(run, _)| run).map(move |triangle| Triangle {
            corners: triangle.corners.map(|corner| corner + offset),
            solid_from: triangle.solid_from + offset.y,
            ..*triangle
        });
        moved.filter(move |triangle| boxes_touch(triangle.bounds(), area))
    }

    /// The same for its marks.
    pub(crate) fn marks_in(
        &self,
        area: (Vec3, Vec3),
        offset: Vec3,
    ) -> impl Iterator<Item = (f32, ConvexVolume)> {
        self.marks.iter().filter_map(move |mark| mark.placed_in(area, offset))
    }
}
