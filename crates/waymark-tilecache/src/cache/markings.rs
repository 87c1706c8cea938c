//! Keeps the flags and areas that callers set on polygons, so that they outlast a rebuild.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem::discriminant;

use waymark::{Label, Marking, NavMesh, Poly};

use super::Place;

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

    /// Takes in what was set on the polygons of `mesh` since it was `earlier`, in the tiles that `is_ours`.
    pub(super) fn absorb(
        &mut self,
        mesh: &NavMesh,
        earlier: &NavMesh,
        is_ours: impl Fn(Place) -> bool,
    ) {
        let mut changes = Vec::new();
        for [poly, was] in mesh.polys_relabelled_since(earlier) {
            let place = poly.tile().map(|tile| [tile.header().x, tile.header().z]);
            let Some(place) = place.filter(|&place| is_ours(place)) else { continue };
            let labels = [Label::Area(poly.area()), Label::Flags(poly.flags())];
            let all = labels.map(|label| Change { poly, place, label, original: label.on(was) });
            changes.extend(all.into_iter().filter(|change| change.label != change.original));
        }
        for change in &mut changes {
            let oldest = self.covering(change).next().map(|oldest| oldest.original);
            change.original = oldest.unwrap_or(change.original);
        }
        changes.iter().for_each(|change| self.withdraw_outdated(mesh, change));
        // A door that is unlocked again leaves nothing behind.
        changes.retain(|change| {
            change.label != change.original || self.covering(change).next().is_some()
        });

        let labels: Vec<_> = changes.iter().map(|change| (change.poly, change.label)).collect();
        for (Change { place, original, .. }, marking) in
            changes.into_iter().zip(Marking::of_each(&labels))
        {
            self.0.entry(place).or_default().push(Arc::new(Override { marking, original }));
        }
    }

    fn covering(&self, change: &Change<'_>) -> impl Iterator<Item = &Arc<Override>> {
        self.at(change.place).iter().filter(|kept| change.is_on(&kept.marking))
    }

    /// Drops the markings under a changed polygon that no polygon shows any longer.
    fn withdraw_outdated(&mut self, mesh: &NavMesh, change: &Change<'_>) {
        let (Some(kept), [x, z]) = (self.0.get_mut(&change.place), change.place) else { return };
        let is_shown = |marking: &Marking| {
            let mut polys = mesh.tiles_at(x, z).flat_map(|tile| tile.polys());
            polys.any(|poly| marking.label.on(poly) == marking.label && marking.covers(poly))
        };
        kept.retain(|kept| !change.is_on(&kept.marking) || is_shown(&kept.marking));
        if kept.is_empty() {
            self.0.remove(&change.place);
        }
    }
}

impl Change<'_> {
    fn is_on(&self, marking: &Marking) -> bool {
        discriminant(&marking.label) == discriminant(&self.label) && marking.covers(self.poly)
    }
}
