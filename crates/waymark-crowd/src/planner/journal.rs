//! The recent changes of the meshes, kept until every agent has been audited against them.
//!
//! Each entry says what has become of the polygons that changed, and where routes may have become
//! cheaper. An agent knows the revision that it has seen, so a change writes to no agent.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use waymark::{MeshChanges, NavMesh, PolyRef, QueryFilter, Replacement};

use super::Graph;
use crate::{FilterId, MeshId, Result, Vec3};

/// The bits of a handle's hash.
const HASH_BITS: u32 = 16;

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
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Journal {
    /// The number of changes so far.
    revision: u64,
    /// Oldest first.
    entries: Vec<Entry>,
    /// A bit for the hash of each old handle in the entries. It rules out most of a route at a glance.
    #[serde(skip)]
    mentioned: Vec<u64>,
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
        self.entries.push(Entry { revision: self.revision, mesh, age: 0, replacements, openings });
        self.mark_handles();
    }

    /// Counts some rounds of the audit, and drops the entries that have been through `lifetime`.
    pub(super) fn age(&mut self, rounds: usize, lifetime: usize) {
        let before = self.entries.len();
        self.entries.retain_mut(|entry| {
            entry.age = entry.age.saturating_add(rounds);
            entry.age < lifetime
        });
        if self.entries.len() < before {
            self.mark_handles();
        }
    }

    fn mark_handles(&mut self) {
        self.mentioned.clear();
        self.mentioned.resize((1 << HASH_BITS) / 64, 0);
        for replacement in self.entries.iter().flat_map(|entry| &entry.replacements) {
            let bit = hash(replacement.old);
            self.mentioned[bit / 64] |= 1 << (bit % 64);
        }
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
        let bit = hash(poly);
        self.mentioned.get(bit / 64).filter(|&word| word >> (bit % 64) & 1 == 1)?;
        self.since(revision, mesh).fold(None, |replaced, entry| {
            let now = replaced.unwrap_or(poly);
            let found = entry.replacements.binary_search_by_key(&now, |one| one.old);
            found.map_or(replaced, |at| Some(entry.replacements[at].new))
        })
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
        self.mark_handles();
        Ok(())
    }
}

#[inline]
fn hash(poly: PolyRef) -> usize {
    (poly.to_bits().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - HASH_BITS)) as usize
}
