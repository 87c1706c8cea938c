//! Adding, moving and removing colliders. Each costs what its own tiles cost, in any size of world.

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::sync::Arc;
use core::ops::Range;

use landmark::RecastConfig;
use once_cell::race::OnceBox;

use super::Place;
use crate::colliders::{Collider, ColliderMesh};
use crate::{DynamicError, DynamicNavMesh, IntoVec3, Result, Vec3, check};

/// The handle of a collider. A mesh never gives out the same one twice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ColliderId(u64);

impl ColliderId {
    /// The id as one number.
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The id that gave this number.
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

/// A collider that was checked, where it is now.
#[derive(Debug)]
pub(crate) struct Placed {
    id: ColliderId,
    pub(crate) collider: Arc<dyn Collider>,
    pub(crate) offset: Vec3,
    pub(crate) bounds: (Vec3, Vec3),
    /// Those on x and z that it bears on.
    tiles: [Range<i32>; 2],
    mesh: LazyMesh,
}

/// A collider's triangles, once a bake has asked for them. They stay when it moves.
type LazyMesh = Arc<OnceBox<Option<ColliderMesh>>>;

impl Placed {
    /// `None` if some of it exists only as voxels.
    pub(crate) fn mesh(&self, config: &RecastConfig) -> Result<Option<&ColliderMesh>> {
        let make = || ColliderMesh::of(&*self.collider, config).map(Box::new);
        self.mesh.get_or_try_init(make).map(Option::as_ref)
    }

    /// Equal ones have the same. No result depends on it.
    pub(super) fn checksum(&self) -> usize {
        let offset = (self.offset + 0.0).to_array().map(|by| by.to_bits() as usize);
        let mix = |sum: usize, word: usize| (sum.rotate_left(13) ^ word).wrapping_mul(0x9e37_79b9);
        offset.into_iter().fold(Arc::as_ptr(&self.collider).addr(), mix)
    }
}

impl PartialEq for Placed {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.collider, &other.collider)
            && (self.id, self.offset) == (other.id, other.offset)
    }
}

impl DynamicNavMesh {
    /// Adds a collider. What lies outside the world's bounds, if it has any, is left out.
    pub fn add_collider(&mut self, collider: Arc<dyn Collider>) -> Result<ColliderId> {
        let id = ColliderId(self.last_collider + 1);
        collider.validate()?;
        self.place(id, collider, Vec3::ZERO)?;
        self.last_collider = id.0;
        Ok(id)
    }

    /// Moves a collider so that the middle of its bounds lies at `center`.
    pub fn move_collider(&mut self, id: ColliderId, center: impl IntoVec3) -> Result<()> {
        let (collider, center) = (self.collider(id)?.clone(), center.into_vec3());
        check::position("center", center)?;
        let (min, max) = collider.bounds();
        self.place(id, collider, center - (min + max) / 2.0)
    }

    /// Gives an id another collider: to turn it, resize it or change its area. Earlier moves do not
    /// apply to the new one.
    pub fn replace_collider(&mut self, id: ColliderId, collider: Arc<dyn Collider>) -> Result<()> {
        self.collider(id).and(collider.validate())?;
        self.place(id, collider, Vec3::ZERO)
    }

    /// Removes a collider.
    pub fn remove_collider(&mut self, id: ColliderId) -> Result<()> {
        self.collider(id)?;
        self.set(id, None);
        Ok(())
    }

    /// The collider with this id, as it was given.
    pub fn collider(&self, id: ColliderId) -> Result<&Arc<dyn Collider>> {
        self.colliders.get(&id).map(|placed| &placed.collider).ok_or(DynamicError::ColliderNotFound)
    }

    /// Every collider, oldest first, with the corners of the box around where it is now.
    pub fn colliders(&self) -> impl ExactSizeIterator<Item = (ColliderId, (Vec3, Vec3))> {
        self.colliders.iter().map(|(&id, placed)| (id, placed.bounds))
    }

    fn place(&mut self, id: ColliderId, collider: Arc<dyn Collider>, offset: Vec3) -> Result<()> {
        let (min, max) = collider.bounds();
        let (min, max) = (min + offset, max + offset);
        check::position("bounds", min).and(check::position("bounds", max))?;
        let tiles = self.space.tiles_under((min, max))?;
        let same = self.colliders.get(&id).filter(|old| Arc::ptr_eq(&old.collider, &collider));
        let mesh = same.map_or_else(LazyMesh::default, |old| old.mesh.clone());
        let placed = Placed { id, collider, offset, bounds: (min, max), tiles, mesh };
        self.set(id, Some(Arc::new(placed)));
        Ok(())
    }

    /// Each tile is edited once. In two steps it could pass through the state that the mesh has, and
    /// a collider that moves in every frame would outdate every rebuild that is under way.
    pub(super) fn set(&mut self, id: ColliderId, new: Option<Arc<Placed>>) {
        let old = self.colliders.remove(&id);
        let [left, entered] = [&old, &new].map(|placed| tiles_under(placed.as_deref()));
        for &place in left.union(&entered) {
            let here = new.as_ref().filter(|_| entered.contains(&place));
            self.edit_tile(place, |contents| contents.set_collider(id, here));
        }
        self.colliders.extend(new.map(|new| (id, new)));
    }
}

fn tiles_under(placed: Option<&Placed>) -> BTreeSet<Place> {
    let [xs, zs] = placed.map_or([0..0, 0..0], |placed| placed.tiles.clone());
    xs.flat_map(|x| zs.clone().map(move |z| [x, z])).collect()
}
