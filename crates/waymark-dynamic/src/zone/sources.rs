//! The geometry of a zone as a multiset, and the changes that take one version of it to the next.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::overlaps::ZoneBounds;
use crate::Geometry;
use crate::geometry::Identity;
use crate::shared_map::SharedMap;

/// All that [`Zone::new`](crate::Zone::new) needs to make a zone's ground again.
#[derive(Clone, Debug, PartialEq)]
pub struct ZoneSources {
    /// Where it lies, and what it is called.
    pub bounds: ZoneBounds,
    /// The zones that it joins.
    pub neighbours: Vec<ZoneBounds>,
    /// What reaches it, in an order that follows from the content. Equal ones are each listed.
    pub geometry: Vec<Geometry>,
}

/// What a zone has made of a geometry, and how many equal ones it holds.
#[derive(Debug)]
pub(crate) struct Counted<T: ?Sized> {
    pub(crate) value: Arc<T>,
    pub(super) count: usize,
}

impl<T: ?Sized> Clone for Counted<T> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), count: self.count }
    }
}

pub(crate) type Multiset<T> = SharedMap<Identity, Counted<T>>;

/// What becomes of one geometry.
pub(super) enum Change<'a> {
    Gone,
    Present { geometry: &'a Geometry, count: usize },
}

/// Only for the geometry whose count changes.
pub(super) type Changes<'a> = BTreeMap<Identity, Change<'a>>;

/// The changes that make `wanted` the content of `present`.
pub(super) fn changes_to<'a, T: ?Sized>(
    present: &Multiset<T>,
    wanted: &'a [Geometry],
) -> Changes<'a> {
    let mut counts = BTreeMap::new();
    for geometry in wanted {
        counts.entry(geometry.identity()).or_insert((geometry, 0)).1 += 1;
    }
    let gone = present.iter().filter(|(identity, _)| !counts.contains_key(identity));
    let gone: Vec<_> = gone.map(|(identity, _)| (identity, Change::Gone)).collect();
    changes_of_counts(present, counts).chain(gone).collect()
}

/// The changes that take `removed` out of `present`, as far as it is there, and then put `added` in.
pub(super) fn changes_by<'a, T: ?Sized>(
    present: &Multiset<T>,
    removed: &'a [Geometry],
    added: &'a [Geometry],
) -> Changes<'a> {
    let mut counts = BTreeMap::new();
    for (geometry, step) in [(removed, -1), (added, 1)] {
        for geometry in geometry {
            let identity = geometry.identity();
            let (_, count) =
                counts.entry(identity).or_insert_with(|| (geometry, count_in(present, identity)));
            *count = count.saturating_add_signed(step);
        }
    }
    changes_of_counts(present, counts).collect()
}

fn changes_of_counts<'a, T: ?Sized>(
    present: &Multiset<T>,
    counts: BTreeMap<Identity, (&'a Geometry, usize)>,
) -> impl Iterator<Item = (Identity, Change<'a>)> {
    let changed =
        counts.into_iter().filter(|&(identity, (_, count))| count != count_in(present, identity));
    changed.map(|(identity, (geometry, count))| {
        (identity, if count == 0 { Change::Gone } else { Change::Present { geometry, count } })
    })
}

fn count_in<T: ?Sized>(present: &Multiset<T>, identity: Identity) -> usize {
    present.get(identity).map_or(0, |held| held.count)
}

/// Applies `changes`. `make` gives the value for new geometry, or `None` if that is to be ignored.
/// Returns whether anything has changed.
pub(super) fn apply<T: ?Sized>(
    present: &mut Multiset<T>,
    changes: Changes<'_>,
    mut make: impl FnMut(&Geometry) -> crate::Result<Option<Arc<T>>>,
) -> crate::Result<bool> {
    let mut has_changed = false;
    for (identity, change) in changes {
        let held = match change {
            Change::Gone => None,
            Change::Present { geometry, count } => {
                let known = present.get(identity).map(|held| held.value.clone());
                let value = if known.is_some() { known } else { make(geometry)? };
                let Some(value) = value else { continue };
                Some(Counted { value, count })
            }
        };
        present.set(identity, held);
        has_changed = true;
    }
    Ok(has_changed)
}
