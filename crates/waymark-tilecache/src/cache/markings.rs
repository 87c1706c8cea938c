//! Keeps the flags and areas that callers set on polygons, so that they outlast a rebuild.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem::discriminant;

use waymark::{Label, Marking, NavMesh, Poly};

use super::Place;
use super::rebuild::Sources;

/// A marking, and what its ground had before any was set on it.
#[derive(Debug, PartialEq)]
pub(crate) struct Override {
    pub(crate) marking: Marking,
    pub(crate) original: Label,
}

/// By tile, the oldest first. A later one wins.
#[derive(Clone, Default)]
pub(crate) struct Markings(pub(crate) BTreeMap<Place, Vec<Arc<Override>>>);

/// One label that a caller has changed.
#[derive(Clone, Copy)]
struct Change<'a> {
    poly: Poly<'a>,
    place: Place,
    label: Label,
    original: Label,
}

impl Markings {
    pub(super) fn at(&self, place: Place) -> &[Arc<Override>] {
        self.0.get(&place).map_or(&[], Vec::as_slice)
    }

    /// Takes in what was set on the polygons of the cache's mesh since it was `earlier`. Returns the
    /// tiles in which a marking was withdrawn.
    pub(super) fn absorb(&mut self, cache: &Sources<'_>, earlier: &NavMesh) -> Vec<Place> {
        let mesh = cache.mesh;
        let mut changes = Vec::new();
        for [poly, was] in mesh.polys_relabelled_since(earlier) {
            let place = poly.tile().map(|tile| [tile.header().x, tile.header().z]);
            let Some(place) = place.filter(|&place| cache.tiles.has(place)) else { continue };
            let labels = [Label::Area(poly.area()), Label::Flags(poly.flags())];
            let all = labels.map(|label| Change { poly, place, label, original: label.on(was) });
            changes.extend(all.into_iter().filter(|change| change.label != change.original));
        }
        for at in 0..changes.len() {
            let sets_area =
                at > 0 && changes[at - 1].poly.reference() == changes[at].poly.reference();
            changes[at].original = self.original_under(&changes[at], sets_area, cache);
        }
        let withdrawn = changes.iter().filter(|change| self.withdraw_outdated(mesh, change));
        let withdrawn = withdrawn.map(|change| change.place).collect();
        // A door that is unlocked again leaves nothing behind.
        changes.retain(|change| {
            change.label != change.original || self.covering(change).next().is_some()
        });

        let labels: Vec<_> = changes.iter().map(|change| (change.poly, change.label)).collect();
        for (Change { poly, place, original, .. }, mut marking) in
            changes.into_iter().zip(Marking::of_each(&labels))
        {
            if (0..poly.corners().len()).any(|edge| poly.blocked_by(edge).is_some()) {
                for (base, blocks) in cache.bases_and_blocks(place) {
                    marking.take_in_hidden_ground(base, &blocks);
                }
            }
            self.0.entry(place).or_default().push(Arc::new(Override { marking, original }));
        }
        withdrawn
    }

    /// What the changed polygon would have without markings. `sets_area` is whether its area has
    /// changed along with its flags.
    fn original_under(&self, change: &Change<'_>, sets_area: bool, cache: &Sources<'_>) -> Label {
        let Some(oldest) = self.covering(change).next() else { return change.original };
        let area = Change { label: Label::Area(0), ..*change };
        let has_own_area = !sets_area && self.covering(&area).next().is_none();
        // An obstacle that gave the ground its flags may have come or gone since.
        let by_area = cache.baked_flags(change.place, change.poly.area()).filter(|_| has_own_area);
        match (oldest.original, by_area) {
            (Label::Flags(_), Some(flags)) => Label::Flags(flags),
            (original, _) => original,
        }
    }

    fn covering(&self, change: &Change<'_>) -> impl Iterator<Item = &Arc<Override>> {
        self.at(change.place).iter().filter(|kept| change.is_on(&kept.marking))
    }

    /// Drops the markings under a changed polygon that no polygon shows any longer, and returns whether
    /// there were any.
    fn withdraw_outdated(&mut self, mesh: &NavMesh, change: &Change<'_>) -> bool {
        let (Some(kept), [x, z]) = (self.0.get_mut(&change.place), change.place) else {
            return false;
        };
        let count = kept.len();
        let is_shown = |marking: &Marking| {
            let mut polys = mesh.tiles_at(x, z).flat_map(|tile| tile.polys());
            polys.any(|poly| marking.label.on(poly) == marking.label && marking.covers(poly))
        };
        kept.retain(|kept| !change.is_on(&kept.marking) || is_shown(&kept.marking));
        let has_withdrawn = kept.len() < count;
        if kept.is_empty() {
            self.0.remove(&change.place);
        }
        has_withdrawn
    }
}

impl Change<'_> {
    fn is_on(&self, marking: &Marking) -> bool {
        discriminant(&marking.label) == discriminant(&self.label) && marking.covers(self.poly)
    }
}
