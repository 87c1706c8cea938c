//! The tool, run as a user runs it.

mod artifacts;
mod bake;
mod batch;
mod build;
mod completions;
mod convert;
mod crowd;
mod diagnosis;
mod files;
mod find_path;
mod gset;
mod overwriting;
mod real_files;
mod released;
mod render;
mod wide_links;
mod workshop;
