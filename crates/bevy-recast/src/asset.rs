//! Baked artifacts as assets.

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, Handle, LoadContext};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use waymark_scene::Artifact;

use crate::NavmeshError;

/// A `.nav` file from `landmark-cli bake`, with its areas and links.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct NavmeshAsset(pub(crate) Artifact);

impl NavmeshAsset {
    /// Reads the content of such a file.
    ///
    /// # Errors
    /// It is damaged, or is no artifact.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NavmeshError> {
        Artifact::from_bytes(bytes).map(Self).map_err(NavmeshError::of)
    }
}

/// Makes its entity a navigation mesh that comes from an asset, and follows that when it is reloaded.
/// Despawning it removes the mesh. The assets that are in use at once need different bounds names.
///
/// An entity that also has [`NavmeshSettings`](crate::NavmeshSettings) is baked instead.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq)]
pub struct NavmeshHandle(pub Handle<NavmeshAsset>);

#[derive(TypePath)]
pub(crate) struct NavmeshLoader;

impl AssetLoader for NavmeshLoader {
    type Asset = NavmeshAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        _: &mut LoadContext<'_>,
    ) -> Result<NavmeshAsset> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(NavmeshAsset::from_bytes(&bytes)?)
    }

    fn extensions(&self) -> &[&str] {
        &["nav"]
    }
}
