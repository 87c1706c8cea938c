//! Eight points or triangles side by side, one a SIMD lane. Each lane does the float operations of scalar
//! code in the same order, so the results are the same at any SIMD width.
//!
//! Whatever takes a SIMD token is inlined, or it would be compiled without that token's instructions.

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, mask32x8};
use glam::{Vec3, Vec3A};

pub(crate) const LANES: usize = 8;

pub(crate) type Floats<S> = f32x8<S>;
pub(crate) type Mask<S> = mask32x8<S>;

/// A point or a direction in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Points<S: Simd> {
    pub(crate) x: Floats<S>,
    pub(crate) y: Floats<S>,
    pub(crate) z: Floats<S>,
}

impl<S: Simd> Points<S> {
    #[inline(always)]
    pub(crate) fn minus(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }

    #[inline(always)]
    pub(crate) fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    /// Measured from `origin`, and then scaled.
    #[inline(always)]
    pub(crate) fn measured(self, origin: Vec3, scale: Vec3) -> Self {
        Self {
            x: (self.x - origin.x) * scale.x,
            y: (self.y - origin.y) * scale.y,
            z: (self.z - origin.z) * scale.z,
        }
    }

    /// These points, with those of `other` in the lanes of `mask`.
    #[inline(always)]
    pub(crate) fn replaced(self, mask: Mask<S>, other: Self) -> Self {
        Self {
            x: mask.select(other.x, self.x),
            y: mask.select(other.y, self.y),
            z: mask.select(other.z, self.z),
        }
    }
}

/// A triangle for each lane, by corner and axis.
#[derive(Default)]
pub(crate) struct TriangleLanes([[[f32; LANES]; 3]; 3]);

impl TriangleLanes {
    #[inline(always)]
    pub(crate) fn set(&mut self, lane: usize, corners: [Vec3A; 3]) {
        for ([x, y, z], corner) in self.0.iter_mut().zip(corners) {
            (x[lane], y[lane], z[lane]) = (corner.x, corner.y, corner.z);
        }
    }

    #[inline(always)]
    pub(crate) fn point(&self, lane: usize, corner: usize) -> Vec3 {
        let [x, y, z] = &self.0[corner];
        Vec3::new(x[lane], y[lane], z[lane])
    }

    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S) -> [Points<S>; 3] {
        [self.corner(simd, 0), self.corner(simd, 1), self.corner(simd, 2)]
    }

    #[inline(always)]
    fn corner<S: Simd>(&self, simd: S, corner: usize) -> Points<S> {
        let [x, y, z] = &self.0[corner];
        Points {
            x: Floats::load_array_ref(simd, x),
            y: Floats::load_array_ref(simd, y),
            z: Floats::load_array_ref(simd, z),
        }
    }
}

/// The lanes that have a bit in `mask`, in order.
#[inline(always)]
pub(crate) fn lanes_in(mut mask: u64) -> impl Iterator<Item = usize> + Clone {
    core::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// The corners of each lane in the order of their z if `BY_Z`, and else of their x.
#[inline(always)]
pub(crate) fn sorted<S: Simd, const BY_Z: bool>(&[a, b, c]: &[Points<S>; 3]) -> [Points<S>; 3] {
    let [a, b] = in_order::<S, BY_Z>(a, b);
    let [b, c] = in_order::<S, BY_Z>(b, c);
    let [a, b] = in_order::<S, BY_Z>(a, b);
    [a, b, c]
}

#[inline(always)]
fn in_order<S: Simd, const BY_Z: bool>(one: Points<S>, other: Points<S>) -> [Points<S>; 2] {
    let swaps = if BY_Z { one.z.simd_gt(other.z) } else { one.x.simd_gt(other.x) };
    [one.replaced(swaps, other), other.replaced(swaps, one)]
}
