//! Several colliders as one.

use alloc::sync::Arc;
use alloc::vec::Vec;

use landmark_common::geometry::bounds;

use super::{Canvas, Collider, Tessellation};
use crate::{Result, Vec3, check};

/// Colliders that are added, moved and removed together. Each keeps its own area.
#[derive(Debug, Clone)]
pub struct CompositeCollider(Vec<((Vec3, Vec3), Arc<dyn Collider>)>);

impl CompositeCollider {
    /// The union of `parts`.
    pub fn new(parts: Vec<Arc<dyn Collider>>) -> Self {
        Self(parts.into_iter().map(|part| (part.bounds(), part)).collect())
    }
}

impl Collider for CompositeCollider {
    fn bounds(&self) -> (Vec3, Vec3) {
        bounds(self.0.iter().flat_map(|&((min, max), _)| [min, max])).unwrap_or_default()
    }

    fn rasterize(&self, canvas: &mut Canvas<'_>) -> Result<()> {
        for (bounds, part) in &self.0 {
            if canvas.reaches(*bounds) {
                part.rasterize(canvas)?;
            }
        }
        Ok(())
    }

    fn tessellate(&self, mesh: &mut Tessellation) -> Result<()> {
        self.0.iter().try_for_each(|(_, part)| part.tessellate(mesh))
    }

    fn validate(&self) -> Result<()> {
        self.0.iter().try_for_each(|((min, max), part)| {
            part.validate()?;
            check::position("bounds", *min).and(check::position("bounds", *max))
        })
    }
}
