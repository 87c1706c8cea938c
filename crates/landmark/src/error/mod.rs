//! What can go wrong in a bake. Each message names the cause and the remedy.

mod build;
mod config;
mod volume;

pub use build::BuildError;
pub use config::ConfigError;
pub use volume::ConvexVolumeError;
