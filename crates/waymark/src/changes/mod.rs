//! What differs between two snapshots of a mesh, for whoever keeps routes or walkers on it.
//!
//! Two snapshots go in. Out come the polygons that went, each paired with the new one of the same
//! outline if there is one. Storage that the snapshots share is skipped and the rest is compared by
//! content, so the answer does not depend on the edits or the files that led to either.
//!
//! `openings` finds where routes may have become cheaper, `gates` where only with keys, and `way_out` where a walker goes whose
//! ground was taken. Both compare old and new ground by `overlap`.

mod gates;
mod openings;
mod overlap;
mod walls;
mod way_out;

use alloc::vec::Vec;

pub use openings::Opening;

use crate::bounds::Bounds;
use crate::nav_mesh::{LiveConnection, World};
use crate::{MeshTile, NavMesh, Poly, PolyRef, Vec3};

/// The difference between two snapshots of a mesh. See [`NavMesh::changes_since`].
pub struct MeshChanges<'a> {
    old: &'a World,
    new: &'a World,
    /// Sorted by the old handle.
    replacements: Vec<Replacement>,
    /// Sorted by handle.
    arrivals: Vec<Arrival<'a>>,
    places: Vec<Bounds>,
}

/// What has become of a polygon or an off-mesh connection.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serialization", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Replacement {
    /// Its handle in the earlier snapshot.
    pub old: PolyRef,
    /// The one that has the same corners now, or null. Its flags, area, locks and links may differ.
    pub new: PolyRef,
}

/// A polygon that is new or has changed, and the earlier one with the same corners.
#[derive(Clone, Copy)]
struct Arrival<'a> {
    poly: Poly<'a>,
    predecessor: Option<Poly<'a>>,
}

impl NavMesh {
    /// The polygons and off-mesh connections that differ from those of `earlier`. If one mesh was
    /// edited from the other, the cost follows the size of the edits and not that of the mesh.
    ///
    /// [Area costs](Self::area_costs), speeds and [break costs](Self::has_same_breakables) are not compared.
    pub fn changes_since<'a>(&'a self, earlier: &'a Self) -> MeshChanges<'a> {
        let (old, new) = (&*earlier.0, &*self.0);
        let mut differing = Differing::default();
        differing.add_tiles(old, new);
        differing.add_connections(old, new);
        let Differing { mut gone, mut arrived, places } = differing;
        gone.sort_unstable_by_key(Poly::reference);
        arrived.sort_unstable_by_key(Poly::reference);
        let mut arrivals: Vec<_> =
            arrived.into_iter().map(|poly| Arrival { poly, predecessor: None }).collect();
        let replacements = pair_by_corners(&gone, &mut arrivals);
        MeshChanges { old, new, replacements, arrivals, places }
    }
}

impl MeshChanges<'_> {
    /// Whether both snapshots have the same polygons and connections under the same handles.
    pub fn is_empty(&self) -> bool {
        self.replacements.is_empty() && self.arrivals.is_empty()
    }

    /// All that went or changed, in the order of the old handles. Other handles mean what they did.
    pub fn replacements(&self) -> &[Replacement] {
        &self.replacements
    }

    /// Whether an old handle now names something else, as it can if the two meshes were made or
    /// edited apart. Otherwise an old handle is either good or refused.
    pub fn reuses_handles(&self) -> bool {
        self.replacements.iter().any(|one| one.old != one.new && self.new.poly(one.old).is_some())
    }

    /// The lowest and highest corners of some boxes that hold all that went, came or changed.
    pub fn places(&self) -> impl ExactSizeIterator<Item = (Vec3, Vec3)> {
        self.places.iter().map(|place| (place.min, place.max))
    }
}

impl core::fmt::Debug for MeshChanges<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        write!(f, "MeshChanges({} old, {} new)", self.replacements.len(), self.arrivals.len())
    }
}

/// What each snapshot has that the other lacks.
#[derive(Default)]
struct Differing<'a> {
    gone: Vec<Poly<'a>>,
    arrived: Vec<Poly<'a>>,
    places: Vec<Bounds>,
}

impl<'a> Differing<'a> {
    fn add_tiles(&mut self, old: &'a World, new: &'a World) {
        for [before, after] in old.tiles.differences(&new.tiles) {
            let is_kept = |(before, after): &(&MeshTile, &MeshTile)| {
                before.reference == after.reference
                    && (before.has_same_geometry(after) || before.geometry() == after.geometry())
            };
            let Some((before, after)) = before.zip(after).filter(is_kept) else {
                self.gone.extend(before.into_iter().flat_map(MeshTile::polys));
                self.arrived.extend(after.into_iter().flat_map(MeshTile::polys));
                self.places.extend(before.iter().chain(&after).map(|tile| tile.geometry().bounds));
                continue;
            };
            if before.data.tags == after.data.tags && after.data.gates.is_empty() {
                continue;
            }
            let known = self.gone.len();
            for (gone, arrived) in before.polys().zip(after.polys()) {
                if !old.has_same_state(gone, new, arrived) {
                    self.gone.push(gone);
                    self.arrived.push(arrived);
                }
            }
            self.places.extend((self.gone.len() > known).then_some(after.geometry().bounds));
        }
    }

    fn add_connections(&mut self, old: &'a World, new: &'a World) {
        for [before, after] in old.connections.differences(&new.connections) {
            let is_kept = |(before, after): (&LiveConnection, &LiveConnection)| {
                before.connection == after.connection
                    && before.stands_like(after)
                    && old.has_same_state(Poly::off_mesh(before), new, Poly::off_mesh(after))
            };
            if before.zip(after).is_some_and(is_kept) {
                continue;
            }
            let [gone, arrived] = [before, after]
                .map(|live| live.into_iter().flat_map(LiveConnection::pieces).map(Poly::off_mesh));
            let both = gone.clone().chain(arrived.clone());
            self.places.extend(both.flat_map(|piece| [0, 1].map(|end| piece.bounds_of_end(end))));
            self.gone.extend(gone);
            self.arrived.extend(arrived);
        }
    }
}

/// Finds the arrival with the same corners for each polygon that is `gone`, and tells it so.
fn pair_by_corners<'a>(gone: &[Poly<'a>], arrivals: &mut [Arrival<'a>]) -> Vec<Replacement> {
    let mut index: Vec<(u64, usize)> =
        arrivals.iter().map(|arrival| hash_of_corners(arrival.poly)).zip(0..).collect();
    index.sort_unstable();
    let replace = |&old: &Poly<'a>| {
        let hash = hash_of_corners(old);
        let alike = index[index.partition_point(|entry| entry.0 < hash)..].iter();
        let mut alike = alike.take_while(|entry| entry.0 == hash).map(|entry| entry.1);
        let is_match = |&at: &usize| have_same_corners(old, arrivals[at].poly);
        // Several connections can have the same ends, and each should keep its own handle.
        let same_handle =
            arrivals.binary_search_by_key(&old.reference(), |one| one.poly.reference());
        let found = same_handle.ok().filter(is_match).or_else(|| alike.find(is_match));
        let new = found.map_or(PolyRef::NULL, |at| {
            arrivals[at].predecessor = Some(old);
            arrivals[at].poly.reference()
        });
        Replacement { old: old.reference(), new }
    };
    gone.iter().map(replace).collect()
}

/// A connection goes by the ends that it was given, since those on the ground move with the ground.
/// The pieces of a wide one go by where they begin.
fn have_same_corners(a: Poly<'_>, b: Poly<'_>) -> bool {
    match (a.off_mesh_connection(), b.off_mesh_connection()) {
        (None, None) => *a.corners() == *b.corners(),
        (Some(first), Some(second)) => {
            (first.start, first.end, first.spans) == (second.start, second.end, second.spans)
                && a.reference().piece_number() == b.reference().piece_number()
        }
        _ => false,
    }
}

/// Of two corners only, which is enough to tell nearly all polygons apart.
fn hash_of_corners(poly: Poly<'_>) -> u64 {
    let given = poly.off_mesh_connection().map(|connection| (connection.start, connection.end));
    let (first, second) = given.unwrap_or_else(|| poly.outline().edge(0));
    [first.x, first.y, first.z, second.x, second.z].into_iter().fold(0, |hash: u64, number| {
        (hash.rotate_left(23) ^ u64::from(number.to_bits())).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    })
}
