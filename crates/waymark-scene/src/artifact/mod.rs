//! The result of baking one bounds: enough to navigate, to validate, and to tell when it is stale.

mod bytes;
mod head;

use std::fmt;
use std::sync::Arc;

use landmark::RecastConfig;
use waymark::{IslandFilter, TileData};

pub(crate) use head::{BakedLink, Head, agent_numbers};

use crate::{Bounds, Link, Result, Scene, Vec3};

pub(crate) type PieceHash = [u8; 16];

/// The bake of one rectangle within a tile.
#[derive(Clone)]
pub(crate) struct Piece {
    /// Of all that it was baked from.
    pub(crate) hash: PieceHash,
    /// Area id `n` in its tiles costs entry `n - 1`.
    pub(crate) costs: Vec<f32>,
    pub(crate) tiles: Vec<TileData>,
}

/// One baked bounds, with its links and samples. A clone costs a reference count.
///
/// The same scene gives the same bytes on any platform and any number of threads.
///
/// ```
/// # use waymark_scene::*;
/// # let scene = Scene::from_level(recast_test_levels::mesh_path("stairs.obj"))?;
/// let bytes = scene.bake("default")?.to_bytes()?;
///
/// let artifact = Artifact::from_bytes(&bytes)?;
/// assert_eq!(artifact.freshness(&scene)?, Freshness::Fresh);
/// let navigator = Navigator::new();
/// navigator.load(&artifact)?;
/// assert!(navigator.is_baked("default"));
/// # Ok::<(), SceneError>(())
/// ```
#[derive(Clone)]
pub struct Artifact(Arc<Contents>);

struct Contents {
    generator: u32,
    fingerprint: Fingerprint,
    bounds: Bounds,
    head: Head,
    pieces: Vec<Piece>,
}

/// A hash of a bounds' settings, samples and links, and of what is near enough to shape its mesh.
/// It displays as hexadecimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint([u8; 32]);

/// Whether an artifact is what its scene would give now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Freshness {
    /// It is.
    Fresh,
    /// Its settings, or something in or next to its bounds, have changed.
    Stale,
    /// A version of this crate that bakes differently made it. It still loads.
    OtherGenerator,
}

impl Artifact {
    /// The version of the bytes' layout.
    pub const SCHEMA: u32 = 1;
    /// The version of the bake. It changes exactly when the same scene gives another artifact.
    pub const GENERATOR: u32 = 2;

    pub(crate) fn new(head: Head, pieces: Vec<Piece>) -> Result<Self> {
        let fingerprint = Fingerprint::of(&head, pieces.iter().map(|piece| piece.hash))?;
        let (generator, bounds) = (Self::GENERATOR, head.bounds());
        Ok(Self(Arc::new(Contents { generator, fingerprint, bounds, head, pieces })))
    }

    /// The name, extent, profile and samples of the bounds that was baked.
    pub fn bounds(&self) -> &Bounds {
        &self.0.bounds
    }

    /// The links with an end in the bounds, in world space and in the order of their ids.
    pub fn links(&self) -> impl ExactSizeIterator<Item = Link> {
        self.baked_links().iter().map(BakedLink::link)
    }

    /// The [`GENERATOR`](Self::GENERATOR) that baked it.
    pub fn generator(&self) -> u32 {
        self.0.generator
    }

    /// What [`Scene::fingerprint`] gave when it was baked.
    pub fn fingerprint(&self) -> Fingerprint {
        self.0.fingerprint
    }

    /// The number of polygons, without the small islands that a navigator drops.
    pub fn poly_count(&self) -> usize {
        let tiles: Vec<_> = self.tiles().cloned().collect();
        let link_ends = self.baked_links().iter().flat_map(|link| link.ends.map(Vec3::from));
        let left = IslandFilter::new(self.min_island_area(), link_ends).apply_to_all(&tiles);
        let left = left.map_or(tiles, |left| left.into_iter().flatten().collect());
        left.iter().map(TileData::poly_count).sum()
    }

    /// The first generator dropped small islands in the bake, and what it kept stays.
    pub(crate) fn min_island_area(&self) -> f32 {
        match self.generator() {
            1 => 0.0,
            _ => RecastConfig::for_agent(self.bounds().agent).min_island_area(),
        }
    }

    /// Whether nothing in the bounds is walkable. [`Scene::explain_empty`] says why.
    pub fn is_empty(&self) -> bool {
        self.poly_count() == 0
    }

    /// Compares it with the bounds of its name in `scene`, without baking.
    ///
    /// # Errors
    /// The scene is not valid or has no such bounds.
    pub fn freshness(&self, scene: &Scene) -> Result<Freshness> {
        let is_same = scene.fingerprint(&self.bounds().name)? == self.fingerprint();
        Ok(match (self.generator(), is_same) {
            (Self::GENERATOR, true) => Freshness::Fresh,
            (Self::GENERATOR, false) => Freshness::Stale,
            _ => Freshness::OtherGenerator,
        })
    }

    pub(crate) fn baked_links(&self) -> &[BakedLink] {
        &self.0.head.links
    }

    pub(crate) fn pieces(&self) -> &[Piece] {
        &self.0.pieces
    }

    pub(crate) fn tiles(&self) -> impl Iterator<Item = &TileData> {
        self.pieces().iter().flat_map(|piece| &piece.tiles)
    }
}

impl fmt::Debug for Artifact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Artifact({:?}, {} polygons)", self.0.head.name, self.poly_count())
    }
}

impl Fingerprint {
    pub(crate) fn of(head: &Head, pieces: impl IntoIterator<Item = PieceHash>) -> Result<Self> {
        let mut bytes = bytes::encode(head)?;
        bytes.extend(pieces.into_iter().flatten());
        Ok(Self(blake3::hash(&bytes).into()))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        blake3::Hash::from(self.0).fmt(f)
    }
}
