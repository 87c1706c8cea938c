//! The interactive demo of recast-rs, in a window or in a browser.
//!
//! [`model`] and [`tools`] hold the state and the logic, and need no window. `picture` turns them
//! into shapes, `render` draws those, `ui` has the panels, and `shell` the window and the files.

pub mod model;
#[cfg(feature = "window")]
mod picture;
#[cfg(feature = "window")]
mod render;
#[cfg(feature = "window")]
pub mod shell;
pub mod tools;
#[cfg(feature = "window")]
mod ui;
