//! The result of baking one bounds: enough to navigate, to validate, and to tell when it is stale.

mod bytes;
mod head;
mod jumps;
mod markup;
mod platforms;
mod schema_1;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, OnceLock};

use waymark_dynamic::Zone;

pub(crate) use bytes::content_hash;
pub(crate) use head::{BakedLink, Head};
use jumps::Jumps;
pub(crate) use jumps::reach_of_jumps;
pub(crate) use markup::{BakedArea, Effect, Markup};
use platforms::Platforms;

use crate::mesh::{Numbering, ProfileMesh};
use crate::{Bounds, Geometry, ItemId, Link, Obstacle, Platform, Result, Scene};

/// One baked bounds, with its obstacles, areas, links and samples. A clone costs a reference count.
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
    bounds: Bounds,
    head: Head,
    /// The ground, before anything is cut from it.
    zone: Zone,
    markup: Markup,
    /// The geometry that generated links must clear. There is none unless the agent makes any.
    solids: Vec<Geometry>,
    /// In the order of their names.
    platforms: Vec<Platform>,
    /// These two cost as much as the bounds is large, so an edit does not work them out.
    fingerprint: OnceLock<Fingerprint>,
    /// `None` if a navigator refuses it.
    poly_count: OnceLock<Option<usize>>,
    /// The index among the obstacles of each that can be broken.
    breakables: OnceLock<BTreeMap<ItemId, usize>>,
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
    /// The version of the bytes' layout. An artifact is written in the lowest that holds it, so that
    /// earlier releases read what they can: 7 with platforms, else 6 with jumps or with links that are not plain, else 5
    /// with the names of areas, speeds, capacities or break costs, else 4 for a voxel mesh, else 3 with keys, and else 2.
    pub const SCHEMA: u32 = 7;
    /// The version of the bake. It changes exactly when the same scene gives another artifact.
    pub const GENERATOR: u32 = 5;

    pub(crate) fn new(head: Head, zone: Zone, markup: Markup, solids: Vec<Geometry>) -> Self {
        Self(Arc::new(Contents { solids, ..Contents::new(Self::GENERATOR, head, zone, markup) }))
    }

    /// The name, extent, profile and samples of the bounds that was baked.
    pub fn bounds(&self) -> &Bounds {
        &self.0.bounds
    }

    /// The links with an end in the bounds, in world space and in the order of their ids.
    pub fn links(&self) -> impl ExactSizeIterator<Item = Link> {
        self.baked_links().iter().map(BakedLink::link)
    }

    /// The platforms with a dock in the bounds, and those with a dock in no bounds of the scene.
    pub fn platforms(&self) -> &[Platform] {
        &self.0.platforms
    }

    /// The [`GENERATOR`](Self::GENERATOR) that baked it.
    pub fn generator(&self) -> u32 {
        self.0.generator
    }

    /// What [`Scene::fingerprint`] gave when it was baked.
    pub fn fingerprint(&self) -> Fingerprint {
        *self.0.fingerprint.get_or_init(|| {
            let Contents { head, zone, markup, .. } = &*self.0;
            // Only a serializer that runs out of room fails, and this one grows.
            let mut bytes = bytes::encode(&(head.precision, head, markup.in_stored_order()))
                .unwrap_or_default();
            bytes.extend(zone.hashes().flatten());
            bytes.extend(Jumps::of(self).iter().flat_map(bytes::encode).flatten());
            bytes.extend(Platforms::of(self.platforms()).iter().flat_map(bytes::encode).flatten());
            Fingerprint(blake3::hash(&bytes).into())
        })
    }

    /// The number of polygons that a navigator has with only this bounds in it; 0 if it refuses it.
    pub fn poly_count(&self) -> usize {
        self.polygons_in_a_mesh().unwrap_or(0)
    }

    fn polygons_in_a_mesh(&self) -> Option<usize> {
        let count = || {
            let mut mesh = ProfileMesh::new(self.zone().grid(), &Numbering::default())?;
            mesh.set_bounds(&self.bounds().name, Some((self, self.zone())))?;
            mesh.update()?;
            Result::<_>::Ok(mesh.nav_mesh().poly_count())
        };
        *self.0.poly_count.get_or_init(|| landmark::on_this_thread(count).ok())
    }

    /// Whether nothing in the bounds is walkable. [`Scene::explain_empty`] says why.
    pub fn is_empty(&self) -> bool {
        self.polygons_in_a_mesh() == Some(0)
    }

    /// Compares it with the bounds of its name in `scene`, without baking.
    ///
    /// # Errors
    /// The scene is not valid or has no such bounds.
    pub fn freshness(&self, scene: &Scene) -> Result<Freshness> {
        let current = scene.layout()?.unbaked(&self.bounds().name)?;
        // Names shape no mesh, so they are not in the fingerprint.
        let [ours, theirs] = [self, &current].map(Self::markup);
        let is_same =
            current.fingerprint() == self.fingerprint() && ours.area_names() == theirs.area_names();
        Ok(match (self.generator(), is_same) {
            (Self::GENERATOR, true) => Freshness::Fresh,
            (Self::GENERATOR, false) => Freshness::Stale,
            _ => Freshness::OtherGenerator,
        })
    }

    /// The obstacle with this id, which only one that can be broken has.
    pub(crate) fn breakable(&self, id: ItemId) -> Option<&Obstacle> {
        self.markup().obstacles.get(*self.breakables().get(&id)?)
    }

    /// Twins have one id. The dearest stands for them, as in the mesh.
    pub(crate) fn breakables(&self) -> &BTreeMap<ItemId, usize> {
        self.0.breakables.get_or_init(|| {
            let all = self.markup().obstacles.iter().enumerate();
            let mut all = Vec::from_iter(all.filter_map(|(index, one)| {
                Some((one.break_cost()?.to_bits(), ItemId::of_level(one)?, index))
            }));
            all.sort_unstable();
            all.into_iter().map(|(_, id, index)| (id, index)).collect()
        })
    }

    /// Whether one is a clone of the other.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// The same with other ground.
    pub(crate) fn with_zone(&self, zone: Zone) -> Self {
        Self::new(self.0.head.clone(), zone, self.0.markup.clone(), self.0.solids.clone())
            .with_platforms(self.0.platforms.clone())
    }

    /// For one that has just been made, and has no clones.
    pub(crate) fn with_platforms(mut self, platforms: Vec<Platform>) -> Self {
        if let Some(contents) = Arc::get_mut(&mut self.0) {
            contents.platforms = platforms;
        }
        self
    }

    pub(crate) fn baked_links(&self) -> &[BakedLink] {
        &self.0.head.links
    }

    pub(crate) fn zone(&self) -> &Zone {
        &self.0.zone
    }

    pub(crate) fn solids(&self) -> &[Geometry] {
        &self.0.solids
    }

    pub(crate) fn markup(&self) -> &Markup {
        &self.0.markup
    }
}

impl Contents {
    fn new(generator: u32, head: Head, zone: Zone, markup: Markup) -> Self {
        let (fingerprint, poly_count, breakables) = Default::default();
        Self {
            generator,
            bounds: head.bounds(),
            head,
            zone,
            markup,
            solids: Vec::new(),
            platforms: Vec::new(),
            fingerprint,
            poly_count,
            breakables,
        }
    }
}

impl fmt::Debug for Artifact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Artifact({:?}, {} polygons)", self.0.head.name, self.poly_count())
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        blake3::Hash::from(self.0).fmt(f)
    }
}
