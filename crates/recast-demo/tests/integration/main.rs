//! The demo without a window. Expected values come from the geometry of a flat floor.

mod files;
#[cfg(feature = "window")]
mod program;
mod settings;
mod support;
mod tools;
