//! [`DebugDraw`] lists as files: SVG and PNG from above, OBJ and GLB in three dimensions.

mod depth;
mod glb;
mod obj;
mod png;
mod svg;
mod view;

use std::path::Path;

use anyhow::{Result, bail};
use landmark_common::{DebugDraw, Vec3};

use crate::output::{Content, extension};

#[derive(Clone, Copy)]
pub(crate) enum Format {
    Svg,
    Png,
    Obj,
    Glb,
}

impl Format {
    pub(crate) fn for_name(path: &Path) -> Result<Self> {
        Ok(match extension(path).as_str() {
            "svg" => Self::Svg,
            "png" => Self::Png,
            "obj" => Self::Obj,
            "glb" => Self::Glb,
            _ => bail!("cannot write {}: end the name in .svg, .png, .obj or .glb", path.display()),
        })
    }

    pub(crate) fn content(self) -> Content {
        match self {
            Self::Svg | Self::Png => Content::Unmarked,
            Self::Obj | Self::Glb => Content::Overlay,
        }
    }
}

/// Whether a file that starts so is an OBJ or a GLB from here. A modelling tool that saves one
/// again takes the mark away.
pub(crate) fn is_overlay(start: &[u8]) -> bool {
    start.starts_with(obj::START.as_bytes())
        || (start.starts_with(b"glTF")
            && String::from_utf8_lossy(start).contains(r#""generator":"landmark-cli""#))
}

/// Three layers. From above, each hides the one before it whatever their heights, so that a roof
/// never hides the mesh under it, nor the mesh a path.
pub(crate) struct Picture {
    pub(crate) level: DebugDraw,
    pub(crate) mesh: DebugDraw,
    pub(crate) path: DebugDraw,
    /// The user's text: any characters at all.
    pub(crate) title: String,
    /// Pixels along the longer side.
    pub(crate) size: u32,
    /// How far below the mesh's top surface one of its lines still shows.
    pub(crate) line_depth: f32,
}

impl Picture {
    /// `to_level` takes a point to the level file's own coordinates, for the 3D formats.
    pub(crate) fn encode(
        &self,
        format: Format,
        to_level: &dyn Fn(Vec3) -> Vec3,
    ) -> Result<Vec<u8>> {
        match format {
            Format::Svg => Ok(svg::encode(self)?.into_bytes()),
            Format::Png => png::encode(self),
            Format::Obj => Ok(obj::encode(self, to_level)?.into_bytes()),
            Format::Glb => glb::encode(self, to_level),
        }
    }

    /// The layers to lay over a level in a 3D tool, with their names.
    fn overlays(&self) -> [(&'static str, &DebugDraw); 2] {
        [("navmesh", &self.mesh), ("path", &self.path)]
    }
}

/// Text that stays on one line and that XML can hold.
fn printable(text: &str) -> String {
    let unfit = |c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}');
    text.replace(unfit, "\u{FFFD}")
}
