//! The values of `--precision`.

use landmark::Precision;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum PrecisionFlag {
    /// Outlines and heights follow the level's triangles
    Exact,
    /// They follow the voxels, as in Recast: quicker, and true to about a cell
    Voxel,
}

impl From<PrecisionFlag> for Precision {
    fn from(flag: PrecisionFlag) -> Self {
        match flag {
            PrecisionFlag::Exact => Self::Exact,
            PrecisionFlag::Voxel => Self::Voxel,
        }
    }
}
