//! The plugin in an app without a window.

mod agents;
mod baking;
mod game;
mod paths;
