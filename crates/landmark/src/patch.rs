//! Bakes any rectangle of the one grid that is anchored at the world's origin.
//!
//! Patches that are baked at different times, from different levels, agree on every cell that they
//! share. So those that touch join like tiles, whatever their sizes.

use core::ops::Range;

use crate::frame::Frame;
use crate::input::Triangles;
use crate::{
    BuildError, CompactHeightfield, ConfigError, NULL_AREA, PolyMesh, PolyMeshDetail,
    RecastBuilder, RecastConfig, Vec3,
};

/// Beyond this, an `f32` no longer tells a cell's sides from its middle.
const FARTHEST_CELL: u32 = 1 << 23;

impl RecastBuilder {
    /// Bakes the `cells` on x and z, where cell (0, 0) starts at the world's origin, between two
    /// `heights`. The config's own bounds, tile size and `compat` are not used.
    ///
    /// Triangles within [`RecastConfig::tile_border`] cells of the patch are read too, and ground
    /// that carries on there ends in portals. `before_erosion` may mark or block ground.
    ///
    /// ```
    /// # use landmark::RecastBuilder;
    /// let floor = [-9.0, 0.0, -9.0, -9.0, 0.0, 9.0, 9.0, 0.0, 9.0, 9.0, 0.0, -9.0];
    /// let (builder, indices) = (RecastBuilder::default(), [0, 1, 2, 0, 2, 3]);
    /// let (mesh, _) = builder.build_patch(&floor, &indices, [-10..0, 0..20], -1.0..1.0, |_| ())?;
    /// assert_eq!((mesh.bounds().0.x, mesh.bounds().1.z), (-3.0, 6.0));
    /// # Ok::<(), landmark::BuildError>(())
    /// ```
    ///
    /// # Errors
    /// Bad settings, triangles or ranges, or a patch that holds too much for one tile.
    pub fn build_patch(
        &self,
        vertices: &[f32],
        indices: &[u32],
        cells: [Range<i32>; 2],
        heights: Range<f32>,
        before_erosion: impl FnOnce(&mut CompactHeightfield),
    ) -> Result<(PolyMesh, PolyMeshDetail), BuildError> {
        let config = RecastConfig { compat: false, ..self.config().clone() }
            .with_bounds(Vec3::Y * heights.start, Vec3::Y * heights.end);
        config.validate()?;
        let (frame, triangles) = (frame(&config, cells)?, Triangles::new(vertices, indices)?);
        let mut pipeline = self.pipeline(self.context().clone(), config.tile_border());
        pipeline.bake_with(frame, triangles, before_erosion)
    }
}

fn frame(config: &RecastConfig, cells: [Range<i32>; 2]) -> Result<Frame, ConfigError> {
    let is_near = |cell: i32| cell.unsigned_abs() <= FARTHEST_CELL;
    if !cells.iter().all(|range| !range.is_empty() && is_near(range.start) && is_near(range.end)) {
        let [width, height] = cells.map(|range| range.end.saturating_sub(range.start));
        return Err(ConfigError::InvalidGridSize { width, height });
    }
    let border = config.tile_border();
    let [width, height] = cells.each_ref().map(|range| range.len() + 2 * border as usize);
    config.limits.check_heightfield(width as u32, height as u32)?;
    let mut frame = Frame { width, height, ..Frame::level(config)? };
    frame.voxel_rules.border = border as usize;
    Ok(frame.moved_to(cells.map(|range| range.start - border)))
}

impl CompactHeightfield {
    /// Makes the span with this [`index`](crate::CompactSpan::index) unwalkable, if there is one.
    pub fn block_span(&mut self, index: usize) {
        if index < self.span_count() {
            self.areas_mut()[index + 1] = NULL_AREA;
        }
    }
}
