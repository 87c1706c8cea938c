//! The flags that say how to read a level.

use std::path::Path;

use anyhow::{Result, anyhow};
use clap::ValueEnum;
use landmark_common::{ImportOptions, Level, MeshError, UpAxis, Vec3};

#[derive(clap::Args)]
#[command(next_help_heading = "Reading the level")]
pub(crate) struct LevelArgs {
    /// The level's up axis
    #[arg(long, value_enum, ignore_case = true, default_value = "y")]
    pub(crate) up: Up,
    /// Multiply all coordinates: 0.01 for centimetres, 0.0254 for inches
    #[arg(long, value_name = "F", default_value_t = 1.0)]
    pub(crate) scale: f32,
    /// Reverse the winding of every face
    #[arg(long)]
    pub(crate) flip: bool,
    /// Read only this glTF node and those below it; may be repeated
    #[arg(long = "node", value_name = "NAME")]
    nodes: Vec<String>,
    /// Let the level name buffers or a mesh outside its folder; only for levels that you trust
    #[arg(long)]
    allow_outside_files: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(crate) enum Up {
    Y,
    Z,
}

impl LevelArgs {
    pub(crate) fn read(&self, path: &Path, compat: bool) -> Result<Level> {
        let options = ImportOptions::default()
            .with_up(if self.up == Up::Z { UpAxis::Z } else { UpAxis::Y })
            .with_scale(self.scale)
            .with_flip(self.flip)
            .with_compat(compat)
            .with_nodes(&self.nodes)
            .with_allow_outside_files(self.allow_outside_files);
        Level::load(path, &options).map_err(|error| match error {
            MeshError::Io(_) => anyhow!("{error}; check --input"),
            MeshError::InvalidScale { .. } => anyhow!("--{error}"),
            _ => {
                let message = error
                    .to_string()
                    .replace("set allow_outside_files", "give --allow-outside-files");
                anyhow!("{}: {message}", path.display())
            }
        })
    }

    /// Undoes `--up` and `--scale`.
    pub(crate) fn to_file_space(&self, p: Vec3) -> Vec3 {
        (if self.up == Up::Z { Vec3::new(p.x, -p.z, p.y) } else { p }) / self.scale
    }
}
