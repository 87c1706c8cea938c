//! Voxels at rest, in files, and under rays.

mod file;
mod query;
mod read;
mod tile;
mod trailer;
mod traverse;
mod write;

pub use file::VoxelFile;
pub use query::{VoxelHit, VoxelQuery};
pub use tile::VoxelTile;
