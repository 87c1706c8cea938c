//! Artifacts where a mesh is wanted.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use waymark::NavMesh;
use waymark_scene::{Artifact, Navigator};

use crate::mesh_file::Loaded;

/// The one mesh that these artifacts make. `files` holds the content of each of `paths`.
pub(crate) fn join(paths: &[PathBuf], files: &[&[u8]]) -> Result<Loaded> {
    let (navigator, mut names, mut first) = (Navigator::new(), BTreeMap::new(), None);
    for (path, file) in paths.iter().map(|path| path.display()).zip(files) {
        if !Artifact::is_artifact(file) {
            bail!("{path} is not an artifact, so it cannot be joined with those that are");
        }
        let artifact = Artifact::from_bytes(file).with_context(|| path.to_string())?;
        let bounds = artifact.bounds();
        if *first.get_or_insert(bounds.agent) != bounds.agent {
            let first = paths[0].display();
            bail!("{path} is for another agent than {first}; give artifacts of one profile");
        }
        if let Some(other) = names.insert(bounds.name.clone(), path.to_string()) {
            bail!("{path} and {other} both hold the bounds {:?}; give one of them", bounds.name);
        }
        navigator.load(&artifact).with_context(|| path.to_string())?;
    }
    let Some(profile) = navigator.profiles().pop() else {
        return Ok(Loaded::new(NavMesh::new(Default::default())?, "artifact"));
    };
    let mut loaded = Loaded::new(profile.nav_mesh().clone(), "artifact");
    navigator.draw_platforms(profile.agent(), &mut loaded.platforms)?;
    Ok(loaded)
}
