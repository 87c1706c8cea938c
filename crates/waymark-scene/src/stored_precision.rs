//! A profile's precision as scene files, artifacts and saves store it. The names and the order of the
//! variants are the format.

use serde::{Deserialize, Serialize};

use crate::Precision;

/// What does not state one has the default, and so shares a mesh with bounds that are baked today.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum StoredPrecision {
    #[default]
    Exact,
    Voxel,
}

impl From<Precision> for StoredPrecision {
    fn from(precision: Precision) -> Self {
        match precision {
            Precision::Exact => Self::Exact,
            Precision::Voxel => Self::Voxel,
        }
    }
}

impl From<StoredPrecision> for Precision {
    fn from(stored: StoredPrecision) -> Self {
        match stored {
            StoredPrecision::Exact => Self::Exact,
            StoredPrecision::Voxel => Self::Voxel,
        }
    }
}
