//! The tile cache from outside.

mod carving;
mod crowd;
mod editing;
mod ground;
#[cfg(feature = "serialization")]
mod saving;
mod support;
mod tset;
