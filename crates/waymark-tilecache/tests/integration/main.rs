//! The tile cache from outside.

mod crowd;
mod cutting;
mod editing;
mod gates;
mod ground;
mod markings;
mod ready_made;
#[cfg(feature = "serialization")]
mod saving;
mod support;
mod tset;
