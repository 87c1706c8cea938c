//! The faces of solids in, the spans inside them taken away.
//!
//! A ray goes straight up from each span and counts the faces that it leaves through, less those that
//! it enters through. That winding number is zero outside, for any shape and for overlapping shells.

use alloc::vec::Vec;
use core::ops::Range;

use fearless_simd::dispatch;
use glam::DVec3;
use landmark_common::Vec3;

use crate::frame::Frame;
use crate::heightfield::{Band, Crossing, Windings};
use crate::simd::simd_level;
use crate::{CompactHeightfield, Heightfield, RecastContext};

/// A triangle of a solid's surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SolidFace {
    /// They run counter-clockwise when seen from outside.
    pub corners: [Vec3; 3],
    /// The height below which nothing is inside the solid. All its faces must have the same.
    pub bottom: f32,
}

/// Which winding numbers are inside.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FillRule {
    /// Those above zero, so a part that faces inwards is a room.
    Positive,
    /// All but zero, so it does not matter which way a solid faces.
    NonZero,
}

/// Makes the spans unwalkable that are inside the solids with these faces. Only the faces over the
/// field are needed.
pub fn block_inside_solids(
    field: &mut CompactHeightfield,
    faces: impl IntoIterator<Item = SolidFace>,
    rule: FillRule,
) {
    let mut windings = Vec::new();
    for face in faces {
        windings.resize(field.span_count(), 0);
        for_each_crossing(&field.frame, 0..field.height(), &face, |z, crossing| {
            for x in crossing.columns.clone() {
                let below = crossing.bottom..crossing.height_at(x);
                for span in field.column(x, z).filter(|span| below.contains(&span.y.into())) {
                    windings[span.index] += i32::from(crossing.sign);
                }
            }
        });
    }
    for (span, &winding) in windings.iter().enumerate() {
        if winding > 0 || (winding < 0 && rule == FillRule::NonZero) {
            field.block_span(span);
        }
    }
}

impl Heightfield {
    /// Closes the gaps inside the closed solids with these faces, as a bake of a whole level does. Only
    /// the faces over the field are needed.
    pub fn fill_solids(&mut self, faces: &[SolidFace]) {
        let band = Band { frame: &self.frame, first_row: 0, rows: &mut self.rows };
        fill_solids(&RecastContext::new(), band, faces);
    }
}

/// Closes the gaps inside closed solids.
///
/// The spans there are raised as well as made unwalkable, or a filter could take one for a kerb.
pub(crate) fn fill_solids(ctx: &RecastContext, band: Band, faces: &[SolidFace]) {
    if faces.is_empty() {
        return;
    }
    let parts = ctx.threads(band.cell_count(), 8192);
    band.for_each_part(parts, |band| {
        let Frame { bmin, bmax, lattice, .. } = *band.frame;
        let mut windings = alloc::vec![Windings::default(); band.rows.len()];
        dispatch!(simd_level(), simd => {
            for face in faces {
                for_each_crossing(band.frame, band.range(), face, #[inline(always)] |z, crossing| {
                    let row = z - band.first_row;
                    windings[row].cross(simd, &band.rows[row], crossing);
                });
            }
        });
        let top = libm::ceilf((bmax.y - bmin.y) / lattice.ch) as u16;
        band.rows.iter_mut().zip(&windings).for_each(|(row, windings)| windings.fill(row, top));
    });
}

/// Visits each row that a face passes over. Heights are less half a cell, so a ray starts that far above its span.
///
/// It measures from the level's origin and not from the tile's, so that tiles agree on every cell.
#[inline(always)]
fn for_each_crossing(
    frame: &Frame,
    rows: Range<usize>,
    face: &SolidFace,
    mut visit: impl FnMut(usize, &Crossing),
) {
    // Only the spans above the solid's bottom count, so a face that lies there has nothing under it.
    if face.corners.iter().all(|corner| corner.y <= face.bottom) {
        return;
    }
    let lattice = frame.lattice;
    let cell = DVec3::new(lattice.cs.into(), lattice.ch.into(), lattice.cs.into());
    let (origin, per_cell) = (lattice.origin.as_dvec3(), cell.recip());
    let in_cells = |point: Vec3| (point.as_dvec3() - origin) * per_cell - 0.5;
    let corners @ [a, b, c] =
        [in_cells(face.corners[0]), in_cells(face.corners[1]), in_cells(face.corners[2])];
    if upward_area(corners) == 0.0 {
        return;
    }
    let bottom = in_cells(Vec3::Y * face.bottom).y as f32;
    let [west, south] = lattice.offset.map(f64::from);
    let cells = |from: f64, to: f64, offset: f64, limits: Range<usize>| {
        let cell = |at: f64| {
            (ceil(at.max(offset - 1.0).min(offset + 65_536.0)) - offset).max(0.0) as u32 as usize
        };
        cell(from).max(limits.start)..cell(to).min(limits.end)
    };
    for z in cells(a.z.min(b.z).min(c.z), a.z.max(b.z).max(c.z), south, rows) {
        let Some(section) = Section::of(corners, z as f64 + south) else { continue };
        let Section { left, right, sign } = section;
        let columns = cells(left.x, right.x, west, 0..frame.width);
        if !columns.is_empty() {
            // The clamp keeps the numbers small under a face that is far larger than any level.
            let first = ceil(left.x.max(f64::from(i32::MIN / 2)));
            let (first_column, first_height) =
                ((first - west) as i32, section.height_at(first) as f32);
            let slope = ((right.y - left.y) / (right.x - left.x)) as f32;
            visit(z, &Crossing { columns, sign, bottom, first_column, first_height, slope });
        }
    }
}

/// Where a face meets the plane of one z. It is over the points from `left` up to but not including `right`.
#[derive(Clone, Copy)]
pub(super) struct Section {
    pub(super) left: DVec3,
    pub(super) right: DVec3,
    /// 1 if the face looks up, and -1 if down.
    pub(super) sign: i16,
}

impl Section {
    /// Two faces get the same point from an edge that they share, so no ray slips between them.
    #[inline(always)]
    pub(super) fn of([a, b, c]: [DVec3; 3], z: f64) -> Option<Self> {
        let cut = |(low, high): (DVec3, DVec3)| {
            (low.z <= z && z < high.z)
                .then(|| low + (high - low) * ((z - low.z) / (high.z - low.z)))
        };
        let rising = cut((a, b)).or_else(|| cut((b, c))).or_else(|| cut((c, a)))?;
        let falling = cut((b, a)).or_else(|| cut((c, b))).or_else(|| cut((a, c)))?;
        Some(match rising.x < falling.x {
            true => Self { left: rising, right: falling, sign: 1 },
            false => Self { left: falling, right: rising, sign: -1 },
        })
    }

    pub(super) fn height_at(&self, x: f64) -> f64 {
        let Self { left, right, .. } = *self;
        left.y + (right.y - left.y) * (x - left.x) / (right.x - left.x)
    }
}

fn upward_area([a, b, c]: [DVec3; 3]) -> f64 {
    (b - a).cross(c - a).y
}

/// For a number that an `i32` can hold, without the library call that `f64::ceil` is on baseline x86-64.
#[inline(always)]
fn ceil(value: f64) -> f64 {
    let towards_zero = f64::from(value as i32);
    towards_zero + f64::from(u8::from(towards_zero < value))
}
