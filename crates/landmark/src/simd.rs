//! Which SIMD instructions a bake uses, and the few operations whose best form depends on that. The result is
//! the same with any.

use fearless_simd::Level;
use fearless_simd::prelude::*;

/// The widest that this processor has.
#[inline]
pub(crate) fn simd_level() -> Level {
    #[cfg(all(test, feature = "std", target_arch = "x86_64"))]
    if let Some(level) = tests::FORCED.get() {
        return level;
    }
    Level::try_detect().unwrap_or(Level::baseline())
}

/// Whether moving chosen lanes together takes a few instructions. With vectors of 128 bits, a loop over the
/// lanes is quicker.
#[inline(always)]
pub(crate) const fn compresses_quickly<S: Simd>() -> bool {
    S::f32s::LEN > 4
}

/// For whole numbers from 0 to 65,535. The sum has them in its lowest bits, and a conversion is slow on wasm.
#[inline(always)]
pub(crate) fn whole_numbers<S: Simd, F: SimdFloat<S, Element = f32>>(values: F) -> F::Bits
where
    F::Bits: SimdInt<S, Element = u32>,
{
    (values + (1 << 23) as f32).to_bits() & 0xffff
}

/// `min` and `max` for vectors that hold only numbers. Those of wasm also look for what is not one, and take
/// three times as long.
pub(crate) trait Extremum<S: Simd>: SimdFloat<S> {
    #[inline(always)]
    fn lesser(self, other: impl SimdInto<Self, S>) -> Self {
        let other = other.simd_into(self.token());
        if cfg!(target_family = "wasm") {
            self.simd_lt(other).select(self, other)
        } else {
            self.min(other)
        }
    }

    #[inline(always)]
    fn greater(self, other: impl SimdInto<Self, S>) -> Self {
        let other = other.simd_into(self.token());
        if cfg!(target_family = "wasm") {
            self.simd_gt(other).select(self, other)
        } else {
            self.max(other)
        }
    }
}

impl<S: Simd, F: SimdFloat<S>> Extremum<S> for F {}

#[cfg(all(test, feature = "std", target_arch = "x86_64"))]
mod tests {
    use core::cell::Cell;

    use recast_test_levels::{mesh_path, town};

    use super::*;
    use crate::{Precision, RecastBuilder, RecastConfig, on_this_thread};

    std::thread_local! {
        pub(super) static FORCED: Cell<Option<Level>> = const { Cell::new(None) };
    }

    #[test]
    fn every_width_gives_the_same_mesh() {
        let widest = simd_level();
        let narrower = [
            Some(Level::baseline()),
            widest.as_sse4_2().map(Level::Sse4_2),
            widest.as_avx2().map(Level::Avx2),
        ];
        let village = landmark_common::TriMesh::from_obj(mesh_path("village.obj")).unwrap();
        let plain = RecastConfig::default().with_tile_size(96);
        for level in [village, town(70.0, 3)] {
            for config in [
                plain.clone(),
                plain.clone().with_precision(Precision::Voxel),
                plain.clone().with_compat(true),
            ] {
                let bake = |width| {
                    FORCED.set(Some(width));
                    let builder = RecastBuilder::new(config.clone());
                    on_this_thread(|| builder.tiled(&level.vertices, &level.indices)?.build_all())
                };
                let expected = bake(widest).unwrap();
                assert!(!expected.is_empty());
                for width in narrower.into_iter().flatten() {
                    assert!(bake(width).unwrap() == expected, "{width:?} differs from {widest:?}");
                }
            }
        }
    }
}
