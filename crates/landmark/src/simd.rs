//! Which SIMD instructions a bake uses. Its result is the same with any.

use fearless_simd::Level;

/// The widest that this processor has.
#[inline]
pub(crate) fn simd_level() -> Level {
    #[cfg(all(test, feature = "std", target_arch = "x86_64"))]
    if let Some(level) = tests::FORCED.get() {
        return level;
    }
    Level::try_detect().unwrap_or(Level::baseline())
}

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
