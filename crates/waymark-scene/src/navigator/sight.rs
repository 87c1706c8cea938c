//! Two points in, what is between them out.

use std::sync::Arc;

use landmark_common::casting::Segment;
use waymark::Solids;

use super::arguments::position;
use super::session::Snapshot;
use crate::solids::SolidScene;
use crate::{IntoVec3, ItemId, Navigator, Result, SceneError, Vec3};

/// What a straight line through the air meets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Sight {
    /// Nothing.
    Clear,
    /// Something solid.
    #[non_exhaustive]
    Blocked {
        /// The first point of it.
        position: Vec3,
        /// The item that it is; `None` if it is a part of the level that cannot be broken.
        item: Option<ItemId>,
    },
}

impl Sight {
    /// Whether nothing is in the way.
    pub fn is_clear(&self) -> bool {
        *self == Self::Clear
    }
}

impl Navigator {
    /// What the straight line from `from` to `to` meets first: the geometry and the obstacles of the level
    /// and of the game, at their true size. Areas are not solid. The answer is the same for every profile.
    ///
    /// A triangle blocks from both sides, and so does a floor on which a point lies, so give the heights
    /// of eyes and not of feet. A line that starts inside an obstacle is blocked there.
    ///
    /// # Errors
    /// A coordinate is out of range, or [`SceneError::NoTriangles`] if the line comes to a bounds that was
    /// loaded without them.
    pub fn line_of_sight(&self, from: impl IntoVec3, to: impl IntoVec3) -> Result<Sight> {
        let (from, to) = (position("from", from)?, position("to", to)?);
        self.with_session(|session| session.snapshot.solids.sight(from, to))
    }

    /// What is solid now. It costs a reference count, and nothing is built before the first ray.
    pub(crate) fn solids(&self) -> impl Solids + Send + use<> {
        SnapshotSolids(self.snapshot())
    }
}

impl SolidScene {
    pub(super) fn sight(&self, from: Vec3, to: Vec3) -> Result<Sight> {
        let segment = Segment::new(from, to);
        let hit = self.cast(&segment);
        if let Some(bounds) = self.unknown_along(&segment, hit.map_or(1.0, |hit| hit.share)) {
            return Err(SceneError::NoTriangles { bounds: bounds.into() });
        }
        Ok(hit.map_or(Sight::Clear, |hit| Sight::Blocked {
            position: segment.point_at(hit.share),
            item: hit.item,
        }))
    }
}

impl Solids for SolidScene {
    fn first_hit(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let segment = Segment::new(from, to);
        self.cast(&segment).map(|hit| segment.point_at(hit.share))
    }

    fn is_known_at(&self, point: Vec3) -> bool {
        self.unknown_along(&Segment::new(point, point), 1.0).is_none()
    }
}

struct SnapshotSolids(Arc<Snapshot>);

impl Solids for SnapshotSolids {
    fn first_hit(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        self.0.solids.first_hit(from, to)
    }

    fn is_known_at(&self, point: Vec3) -> bool {
        self.0.solids.is_known_at(point)
    }
}
