//! The rules for the files that a level names: where each is looked for, and where it may be.
//!
//! A level may come from anywhere, so it must not get at the other files of the machine, nor pick up
//! a file of the same name that belongs to another model.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::gset::has_mesh_extension;
use super::source::{Source, Unavailable, is_absolute, leaves};
use crate::MeshError;

pub(super) struct References<'a> {
    source: &'a mut dyn Source,
    allow_outside_files: bool,
    /// The folder of the file that holds the triangles. For a `.gset` it may not be the level's.
    model_folder: String,
}

impl<'a> References<'a> {
    pub(super) fn new(source: &'a mut dyn Source, allow_outside_files: bool) -> Self {
        Self { source, allow_outside_files, model_folder: String::new() }
    }

    /// A glTF's buffer is where its path says, and nowhere else.
    #[cfg(feature = "gltf")]
    pub(super) fn buffer(&mut self, written: &str) -> Result<Vec<u8>, MeshError> {
        let (path, folder) = (written.replace('\\', "/"), &self.model_folder);
        let path = if is_absolute(&path) { path } else { format!("{folder}{path}") };
        let within = (!self.allow_outside_files).then_some(folder.as_str());
        self.source.read(&path, within).map_err(|why| refusal(written, why))
    }

    /// A `.gset`'s mesh. RecastDemo writes `Meshes/name.obj`, from the parent of the folder that it
    /// saves in, and files that were mailed arrive side by side; so three places are tried.
    pub(super) fn mesh(&mut self, written: &str) -> Result<Vec<u8>, MeshError> {
        let path = written.replace('\\', "/");
        let (folder, name) = split(&path);
        let is_as_recast_demo = !folder.trim_start_matches("./").is_empty()
            && !leaves("", &path)
            && has_mesh_extension(name);
        let from_above = (is_as_recast_demo || self.allow_outside_files && !is_absolute(&path))
            .then(|| format!("../{path}"));
        let places = [(Some(&*path), ""), (from_above.as_deref(), "../")];
        let mut is_outside = false;
        for (place, within) in places {
            let Some(place) = place else { continue };
            match self.read_mesh(place, within) {
                Err(Unavailable::Missing(_)) => {}
                // It may be a path on the machine that the set was made on.
                Err(Unavailable::Outside) if !self.source.exists(place) => is_outside = true,
                found => return found.map_err(|why| refusal(written, why)),
            }
        }
        self.read_mesh(name, "").map_err(|why| match why {
            Unavailable::Missing(_) if is_outside => refusal(written, Unavailable::Outside),
            why => refusal(written, why),
        })
    }

    fn read_mesh(&mut self, path: &str, within: &str) -> Result<Vec<u8>, Unavailable> {
        self.model_folder = split(path).0.into();
        self.source.read(path, (!self.allow_outside_files).then_some(within))
    }
}

/// A path's folder, with its last `/`, and its file name.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

fn refusal(path: &str, why: Unavailable) -> MeshError {
    let detail = match why {
        Unavailable::Missing(detail) | Unavailable::Unreadable(detail) => detail,
        Unavailable::Outside => "it is outside the model's folder; keep it in that folder, or, if \
                                 you trust the model, set allow_outside_files"
            .into(),
    };
    MeshError::Referenced { path: path.into(), detail }
}
