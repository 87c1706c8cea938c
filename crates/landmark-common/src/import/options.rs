//! How a level file is to be read, and the change of axes and units that follows.

use alloc::string::String;
use alloc::vec::Vec;

use glam::Vec3;

use crate::{MeshError, TriMesh};

/// The axis that points up in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum UpAxis {
    /// As in glTF, and in every mesh of this library.
    #[default]
    Y,
    /// As in 3ds Max, Blender's own scenes and most CAD. (x, y, z) becomes (x, z, -y).
    Z,
}

/// How to read a level.
#[derive(Clone, Debug, PartialEq)]
pub struct ImportOptions {
    /// The file's up axis. Default: Y.
    pub up: UpAxis,
    /// What every coordinate is multiplied by: 0.01 for centimetres. Above 0; default 1.
    pub scale: f32,
    /// Reverses the winding of every face. Default: off.
    pub flip: bool,
    /// Reads OBJ as RecastDemo does: concave faces are fanned too, faces of under three corners are
    /// skipped, and vertices that no face uses are kept. Default: off.
    pub compat: bool,
    /// The names of the glTF nodes to read, each with all below it. Default: empty, the whole scene.
    pub nodes: Vec<String>,
    /// Lets the level name files outside its folder: a glTF's buffers, a `.gset`'s mesh. It could
    /// then read any file of the machine, so this is for levels that you trust. Default: off.
    pub allow_outside_files: bool,
    #[doc(hidden)]
    pub _more: (),
}

impl Default for ImportOptions {
    fn default() -> Self {
        Self {
            up: UpAxis::Y,
            scale: 1.0,
            flip: false,
            compat: false,
            nodes: Vec::new(),
            allow_outside_files: false,
            _more: (),
        }
    }
}

impl ImportOptions {
    crate::setters! {
        with_up => up: UpAxis,
        with_scale => scale: f32,
        with_flip => flip: bool,
        with_compat => compat: bool,
        with_allow_outside_files => allow_outside_files: bool,
    }

    /// Sets [`nodes`](Self::nodes).
    #[must_use]
    pub fn with_nodes(self, nodes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { nodes: nodes.into_iter().map(Into::into).collect(), ..self }
    }

    /// Checks the options.
    ///
    /// # Errors
    /// [`MeshError::InvalidScale`].
    pub fn validate(&self) -> Result<(), MeshError> {
        if self.scale > 0.0 && self.scale.is_finite() {
            return Ok(());
        }
        Err(MeshError::InvalidScale { scale: self.scale })
    }

    /// Turns, scales and flips a mesh that is already in memory.
    ///
    /// # Errors
    /// [`MeshError::InvalidScale`], which leaves the mesh as it was.
    pub fn apply(&self, mesh: &mut TriMesh) -> Result<(), MeshError> {
        self.validate()?;
        let overflows = |v: &f32| v.is_finite() && !(v * self.scale).is_finite();
        if self.scale > 1.0 && mesh.vertices.iter().any(overflows) {
            return Err(MeshError::InvalidScale { scale: self.scale });
        }
        if self.up == UpAxis::Z {
            // Subtracting from zero, unlike negating, never makes a negative zero.
            mesh.transform(|p| Vec3::new(p.x, p.z, 0.0 - p.y));
        }
        if self.scale != 1.0 {
            mesh.transform(|p| p * self.scale);
        }
        if self.flip {
            mesh.flip();
        }
        Ok(())
    }
}
