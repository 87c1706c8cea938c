//! The geometry and the obstacles of the level, in trees that are built by the first ray.
//!
//! The scene that was baked last has nearly all of them, also those between its bounds. A bounds adds
//! only what that lacks, as when it came from an artifact or from an earlier scene. So a wall is met
//! once, however many profiles it bears on.

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use landmark_common::casting::{BoxTree, Segment};

use super::Hit;
use super::shape::Solid;
use super::trie::Spatial;
use crate::item::Extent;
use crate::scene::Layout;
use crate::{Artifact, Geometry, ItemId, Obstacle};

pub(super) struct LevelSolids {
    pub(super) layout: Arc<Layout>,
    group: OnceLock<Group>,
}

pub(super) struct BoundsSolids {
    base: Artifact,
    level: Option<Arc<LevelSolids>>,
    group: OnceLock<Group>,
}

pub(super) struct Group {
    /// In the order of their [`extent_bits`], by which one can be looked up.
    solids: Vec<Member>,
    tree: BoxTree,
}

struct Member {
    solid: Solid,
    /// That of an obstacle which can be broken.
    id: Option<ItemId>,
}

impl LevelSolids {
    pub(super) fn new(layout: Arc<Layout>) -> Self {
        Self { layout, group: OnceLock::new() }
    }

    pub(super) fn group(&self) -> &Group {
        let scene = &self.layout.flat;
        self.group.get_or_init(|| Group::new(solids_of(&scene.geometry, &scene.obstacles)))
    }
}

impl BoundsSolids {
    pub(super) fn new(base: Artifact, level: Option<Arc<LevelSolids>>) -> Self {
        Self { base, level, group: OnceLock::new() }
    }

    pub(super) fn group(&self) -> &Group {
        self.group.get_or_init(|| {
            let geometry = self.base.zone().sources().map_or(Vec::new(), |all| all.geometry);
            let level = self.level.as_ref().map(|level| level.group());
            let is_new = |one: &Member| level.is_none_or(|level| !level.contains(one));
            Group::new(solids_of(&geometry, &self.base.markup().obstacles).filter(is_new))
        })
    }
}

impl Spatial for BoundsSolids {
    fn extent(&self) -> Option<Extent> {
        self.group().tree.extent()
    }
}

impl Group {
    fn new(solids: impl Iterator<Item = Member>) -> Self {
        let mut solids: Vec<_> = solids.collect();
        solids.sort_by_cached_key(extent_bits);
        Self { tree: BoxTree::new(solids.iter().map(|one| one.solid.extent)), solids }
    }

    fn contains(&self, wanted: &Member) -> bool {
        let bits = extent_bits(wanted);
        let rest = &self.solids[self.solids.partition_point(|solid| extent_bits(solid) < bits)..];
        rest.iter()
            .take_while(|solid| extent_bits(solid) == bits)
            .any(|one| one.id == wanted.id && one.solid.is_same(&wanted.solid))
    }

    pub(super) fn cast(
        &self,
        segment: &Segment,
        mut limit: f64,
        broken: &BTreeSet<ItemId>,
    ) -> Option<Hit> {
        let mut first = None;
        self.tree.cast(segment, &mut limit, &mut |index, limit| {
            let Member { solid, id } = &self.solids[index];
            if id.is_none_or(|id| !broken.contains(&id))
                && let Some(share) = solid.cast(segment, *limit)
            {
                (*limit, first) = (share, Some(Hit { share, item: *id }));
            }
        });
        first
    }
}

fn solids_of(geometry: &[Geometry], obstacles: &[Obstacle]) -> impl Iterator<Item = Member> {
    let obstacles = obstacles
        .iter()
        .map(|one| Member { solid: Solid::of_obstacle(one), id: ItemId::of_level(one) });
    let geometry = geometry.iter().filter_map(Solid::of_geometry);
    geometry.map(|solid| Member { solid, id: None }).chain(obstacles)
}

fn extent_bits(Member { solid, .. }: &Member) -> [[u32; 3]; 2] {
    [solid.extent.0, solid.extent.1].map(|corner| corner.to_array().map(f32::to_bits))
}
