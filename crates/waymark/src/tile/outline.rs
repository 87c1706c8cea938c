//! A polygon's corners, copied out of the vertex list and laid out for vector arithmetic.

use core::ops::Deref;

use glam::Vec4;

use super::MAX_CORNERS;
use crate::bounds::Bounds;
use crate::prefetch::prefetch;
use crate::{Vec3, plan};

const LANES: usize = 8;

/// The corners of a polygon, clockwise as seen with x to the right and z up the page. Derefs to a
/// slice.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Corners {
    points: [Vec3; MAX_CORNERS],
    len: usize,
}

impl Deref for Corners {
    type Target = [Vec3];

    #[inline]
    fn deref(&self) -> &[Vec3] {
        &self.points[..self.len]
    }
}

/// The lanes after the last corner repeat the first, so edge `i` always ends at lane `i + 1`.
#[derive(Debug, Clone, PartialEq)]
#[repr(C, align(16))] // `x` and `z`, all that most queries read, stay together.
pub(crate) struct Outline {
    x: [f32; LANES],
    z: [f32; LANES],
    y: [f32; LANES],
    len: u8,
    /// The lowest and highest point of the surface, detail included.
    pub heights: [f32; 2],
}

impl Outline {
    pub(super) const BLANK: Self =
        Self { x: [0.0; LANES], z: [0.0; LANES], y: [0.0; LANES], len: 0, heights: [0.0; 2] };

    /// Of an off-mesh connection.
    pub(crate) fn of_segment([start, end]: [Vec3; 2]) -> Self {
        let mut outline = Self { heights: [start.y.min(end.y), start.y.max(end.y)], ..Self::BLANK };
        outline.set_corners(&[start, end, start, start, start, start], 2);
        outline
    }

    /// Of `corners`, those from `len` on repeat the first.
    #[inline(always)]
    pub(super) fn set_corners(&mut self, corners: &[Vec3; MAX_CORNERS], len: u8) {
        for lane in 0..LANES {
            let corner = *corners.get(lane).unwrap_or(&corners[0]);
            (self.x[lane], self.y[lane], self.z[lane]) = (corner.x, corner.y, corner.z);
        }
        self.len = len;
    }

    #[inline(always)]
    pub(crate) fn bounds_of_corners(&self) -> Bounds {
        let least = |all| lanes(all, 0).min(lanes(all, 4)).min_element();
        let most = |all| lanes(all, 0).max(lanes(all, 4)).max_element();
        Bounds {
            min: Vec3::new(least(&self.x), least(&self.y), least(&self.z)),
            max: Vec3::new(most(&self.x), most(&self.y), most(&self.z)),
        }
    }

    /// Its signed area in plan view, summed in the order of [`plan::area`].
    #[inline(always)]
    pub(super) fn area(&self) -> f32 {
        let [ax, az, bx, bz] = self.edge_lanes(1);
        let (x, z) = (self.x[0], self.z[0]);
        let fan = (az - z) * (bx - x) - (ax - x) * (bz - z);
        (fan.x + fan.y + fan.z + fan.w) / 2.0
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self) {
        [&self.x[0], &self.y[0]].into_iter().for_each(|lane| prefetch(Some(lane)));
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.len.into()
    }

    #[inline]
    pub(crate) fn corner(&self, index: usize) -> Vec3 {
        Vec3::new(self.x[index % LANES], self.y[index % LANES], self.z[index % LANES])
    }

    #[inline]
    pub(crate) fn edge(&self, index: usize) -> (Vec3, Vec3) {
        (self.corner(index), self.corner(index + 1))
    }

    #[inline]
    pub(crate) fn corners(&self) -> Corners {
        Corners { points: self.padded_corners(), len: self.len() }
    }

    /// The lanes after the last corner repeat the first.
    #[inline]
    pub(crate) fn padded_corners(&self) -> [Vec3; MAX_CORNERS] {
        core::array::from_fn(|index| self.corner(index))
    }

    /// The edge indices in the order that breaks ties as Detour does: the closing edge first.
    #[inline]
    pub(crate) fn edge_order(&self) -> impl Iterator<Item = usize> + use<> {
        let last = self.len().saturating_sub(1);
        (0..self.len()).map(move |step| if step == 0 { last } else { step - 1 })
    }

    /// Whether `p` is inside in plan view, by counting crossings. Of two polygons that share an
    /// edge, one claims the points on it.
    #[inline]
    pub(crate) fn contains(&self, p: Vec3) -> bool {
        let crossed = |at: usize| {
            let [ax, az, bx, bz] = self.edge_lanes(at);
            let (px, pz) = (Vec4::splat(p.x), Vec4::splat(p.z));
            let straddles = az.cmpgt(pz) ^ bz.cmpgt(pz);
            (straddles & px.cmplt((ax - bx) * (pz - bz) / (az - bz) + bx)).bitmask() << at
        };
        // Bit `n` of the constant is the parity of `n`.
        0x6996_9669_9669_6996_u64 >> (crossed(0) | crossed(2)) & 1 == 1
    }

    /// Whether `p` is more than about `margin` outside the line of some edge.
    #[inline]
    pub(crate) fn excludes(&self, p: Vec3, margin: f32) -> bool {
        let outside = |at: usize| {
            let [ax, az, bx, bz] = self.edge_lanes(at);
            let (dx, dz) = (bx - ax, bz - az);
            (dx * (p.z - az) - dz * (p.x - ax)).cmpgt((dx.abs() + dz.abs()) * margin)
        };
        (outside(0) | outside(2)).any()
    }

    /// A bit for each lane to the left of a line and one for each to the right, by more than
    /// `margin` divided by the length of `direction`.
    #[inline]
    pub(crate) fn sides(&self, origin: Vec3, direction: Vec3, margin: f32) -> (u32, u32) {
        let offsets = |at: usize| {
            (lanes(&self.x, at) - origin.x) * direction.z
                - (lanes(&self.z, at) - origin.z) * direction.x
        };
        let (low, high) = (offsets(0), offsets(4));
        let (left, right) = (Vec4::splat(-margin), Vec4::splat(margin));
        (
            low.cmplt(left).bitmask() | high.cmplt(left).bitmask() << 4,
            low.cmpgt(right).bitmask() | high.cmpgt(right).bitmask() << 4,
        )
    }

    /// The point of the outline that is nearest to `p` in plan view.
    pub(crate) fn nearest_on_edges(&self, p: Vec3) -> Vec3 {
        plan::nearest_on(p, (0..self.len()).map(|edge| self.edge(edge))).unwrap_or(self.corner(0))
    }

    /// `p` if it is inside in plan view, and else the nearest point of the outline.
    #[inline]
    pub(crate) fn clamp(&self, p: Vec3) -> Vec3 {
        if self.contains(p) { p } else { self.nearest_on_edges(p) }
    }

    /// The x and z of the starts, then of the ends, of four edges from `at`.
    #[inline]
    fn edge_lanes(&self, at: usize) -> [Vec4; 4] {
        [lanes(&self.x, at), lanes(&self.z, at), lanes(&self.x, at + 1), lanes(&self.z, at + 1)]
    }
}

#[inline]
fn lanes(values: &[f32; LANES], at: usize) -> Vec4 {
    Vec4::from_slice(&values[at..at + 4])
}
