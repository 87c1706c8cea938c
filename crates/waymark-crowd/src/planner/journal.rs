//! The recent changes of the meshes, kept until every agent has been audited against them.
//!
//! Each entry says what has become of the polygons that changed, and where routes may have become
//! cheaper. An agent knows the revision that it has seen, so a change writes to no agent.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use waymark::{MeshChanges, NavMesh, PolyRef, QueryFilter, Replacement};

use super::Graph;
use crate::{FilterId, MeshId, Result, Vec3};

/// The bits of a tile's hash.
const HASH_BITS: u32 = 12;

/// A box through which routes may have become cheaper by up to `saving`, under one filter.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct Opening {
    filter: FilterId,
    /// Whether it is of no use to those who hold no keys. One entry serves all who hold some.
    needs_keys: bool,
    min: Vec3,
    max: Vec3,
    /// `None` if there is no limit, and it may have joined islands.
    pub saving: Option<f32>,
}

impl Opening {
    pub(super) fn distance(&self, point: Vec3) -> f32 {
        point.max(self.min).min(self.max).distance(point)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Entry {
    /// The revision that it made.
    revision: u64,
    mesh: MeshId,
    /// The rounds of the audit that it has been through.
    age: usize,
    /// Sorted by the old handle.
    replacements: Vec<Replacement>,
    openings: Vec<Opening>,
    /// A bit for the hash of each tile that has replacements.
    #[serde(skip)]
    tiles: u64,
}

impl Entry {
    fn mark_tiles(&mut self, last_changed: &mut Vec<u64>) {
        last_changed.resize(1 << HASH_BITS, 0);
        for hash in self.replacements.iter().map(|one| hash_of_tile(one.old, self.mesh)) {
            last_changed[hash] = self.revision;
            self.tiles |= 1 << (hash % 64);
        }
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Journal {
    /// The number of changes so far.
    revision: u64,
    /// Oldest first.
    entries: Vec<Entry>,
    /// By the hash of a tile: the last revision that replaced anything in a tile with that hash. It
    /// rules out most of a route at a glance.
    #[serde(skip)]
    last_changed: Vec<u64>,
}

impl Journal {
    pub(super) fn revision(&self) -> u64 {
        self.revision
    }

    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn record(
        &mut self,
        mesh: MeshId,
        changes: &MeshChanges<'_>,
        filters: &[QueryFilter],
    ) {
        let mut openings = Vec::new();
        for (filter, id) in filters.iter().zip(0..) {
            let ordinary = changes.openings(filter);
            let for_keys = changes.openings_for_keys(filter, &ordinary);
            for (found, needs_keys) in [(ordinary, false), (for_keys, true)] {
                openings.extend(found.into_iter().map(|opening| Opening {
                    filter: FilterId(id),
                    needs_keys,
                    min: opening.min,
                    max: opening.max,
                    saving: Some(opening.saving).filter(|saving| saving.is_finite()),
                }));
            }
        }
        self.revision = self.revision.saturating_add(1);
        let replacements = changes.replacements().to_vec();
        let mut entry =
            Entry { revision: self.revision, mesh, age: 0, replacements, openings, tiles: 0 };
        entry.mark_tiles(&mut self.last_changed);
        self.entries.push(entry);
    }

    /// Counts some rounds of the audit, and drops the entries that have been through `lifetime`.
    pub(super) fn age(&mut self, rounds: usize, lifetime: usize) {
        self.entries.retain_mut(|entry| {
            entry.age = entry.age.saturating_add(rounds);
            entry.age < lifetime
        });
    }

    fn since(&self, revision: u64, mesh: MeshId) -> impl Iterator<Item = &Entry> + Clone {
        let unseen = &self.entries[self.entries.partition_point(|one| one.revision <= revision)..];
        unseen.iter().filter(move |entry| entry.mesh == mesh)
    }

    /// What has become of a polygon since `revision`: `None` if nothing, and null if it is gone.
    #[inline]
    pub(super) fn replacement(
        &self,
        poly: PolyRef,
        revision: u64,
        mesh: MeshId,
    ) -> Option<PolyRef> {
        let last = self.last_changed.get(hash_of_tile(poly, mesh));
        last.filter(|&&last| last > revision).and_then(|_| self.follow(poly, revision, mesh))
    }

    fn follow(&self, poly: PolyRef, revision: u64, mesh: MeshId) -> Option<PolyRef> {
        let (mut replaced, mut hash) = (None, hash_of_tile(poly, mesh));
        for entry in self.since(revision, mesh) {
            let now = replaced.unwrap_or(poly);
            if entry.tiles >> (hash % 64) & 1 == 1
                && let Ok(at) = entry.replacements.binary_search_by_key(&now, |one| one.old)
            {
                let new = entry.replacements[at].new;
                (replaced, hash) = (Some(new), hash_of_tile(new, mesh));
            }
        }
        replaced
    }

    pub(super) fn openings(
        &self,
        revision: u64,
        graph: Graph,
        has_keys: bool,
    ) -> impl Iterator<Item = &Opening> + Clone {
        let openings = self.since(revision, graph.mesh).flat_map(|entry| &entry.openings);
        openings.filter(move |opening| {
            opening.filter == graph.filter && (has_keys || !opening.needs_keys)
        })
    }

    pub(super) fn restore(&mut self, meshes: &[NavMesh], filters: &[QueryFilter]) -> Result<()> {
        for entry in &self.entries {
            let used = entry.openings.iter().map(|opening| opening.filter);
            for filter in used.chain([FilterId::DEFAULT]) {
                Graph { mesh: entry.mesh, filter }.look_up(meshes, filters)?;
            }
        }
        self.entries.iter_mut().for_each(|entry| entry.mark_tiles(&mut self.last_changed));
        Ok(())
    }
}

#[inline]
fn hash_of_tile(poly: PolyRef, mesh: MeshId) -> usize {
    let bits = poly.tile().to_bits().wrapping_add(mesh.0 as u64);
    (bits.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - HASH_BITS)) as usize
}
