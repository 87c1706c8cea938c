//! One module for each command: its flags, its steps and its report.

pub(crate) mod bake;
pub(crate) mod build;
pub(crate) mod completions;
pub(crate) mod convert;
pub(crate) mod crowd;
pub(crate) mod find_path;
pub(crate) mod info;
pub(crate) mod render;
pub(crate) mod validate;
