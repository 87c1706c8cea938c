//! Pictures of a mesh and of paths, as [`DebugDraw`](landmark_common::DebugDraw) lists.

mod link;
mod mesh;
mod path;
#[cfg(test)]
mod tests;

pub use mesh::ColorBy;
