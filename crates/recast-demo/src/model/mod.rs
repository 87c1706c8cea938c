//! What the demo knows: a level, the settings, what was authored on it, and the mesh of all three.

mod bake;
mod demo;
mod job;
mod level;
mod markup;
mod pick;
mod prism;
mod save;
mod settings;
mod source;
mod stages;
mod world;

pub use bake::Baked;
pub use demo::Demo;
pub use level::Level;
pub use markup::{AreaKind, Markup, Volume};
pub use prism::Prism;
pub use save::MeshFormat;
pub use settings::Settings;
pub use source::{File, SAMPLES, Source};
pub use stages::Stages;
pub use world::World;
