//! Pictures of each stage of a bake, as [`DebugDraw`](landmark_common::DebugDraw) lists.

mod fields;
mod meshes;
#[cfg(test)]
mod tests;

pub use fields::SpanColor;
