//! Where grids come from: text, Moving AI maps, images, and the user's own types.

#[cfg(feature = "image")]
mod images;
mod moving_ai;
mod rows;
mod source;
mod text;

#[cfg(feature = "image")]
pub use images::DEFAULT_THRESHOLD;
pub use source::{Source2D, Source3D};
