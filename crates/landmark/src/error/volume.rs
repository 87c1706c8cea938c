//! Faults of a convex volume.

use thiserror::Error;

/// An outline is no [`ConvexVolume`](crate::ConvexVolume).
#[derive(Clone, Debug, PartialEq, Error)]
#[non_exhaustive]
pub enum ConvexVolumeError {
    /// The outline has too few corners.
    #[error("the volume has {count} corners; it needs at least {min}")]
    TooFewVertices {
        /// How many it has.
        count: usize,
        /// The fewest allowed.
        min: usize,
    },
    /// The outline has too many corners.
    #[error("the volume has {count} corners and may have {max}; split it")]
    TooManyVertices {
        /// How many it has.
        count: usize,
        /// The most allowed.
        max: usize,
    },
    /// The heights are in the wrong order, or not numbers.
    #[error("the volume's height runs from {min} to {max}; give two numbers, the lower one first")]
    InvalidHeight {
        /// The bottom.
        min: f32,
        /// The top.
        max: f32,
    },
    /// The outline is concave, or has no area.
    #[error("the volume's outline is not convex, or has no area; take its convex hull or split it")]
    NotConvex,
    /// A corner holds NaN or infinity.
    #[error("corner {index} of the volume is not finite")]
    NonFiniteVertex {
        /// The corner, counted from 0.
        index: usize,
    },
    /// The area id is above 63.
    #[error("area {area} is above the highest id, 63")]
    InvalidArea {
        /// The id.
        area: u8,
    },
}
