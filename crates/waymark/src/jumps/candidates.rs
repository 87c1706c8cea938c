//! The links that chains of border have given, and which of them are in the mesh.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use super::changes::ChangedPlaces;
use super::loose_grid::{LooseGrid, touch};
use super::savings::{is_narrow, replaces};
use super::walk::reach_of_walks;
use super::{LinkKey, Surroundings, key_of};
use crate::bounds::Bounds;
use crate::{NavMesh, OffMeshConnection, PolyRef, Result, plan};

pub(super) struct Candidates {
    by_key: BTreeMap<LinkKey, Candidate>,
    by_place: LooseGrid<LinkKey>,
    /// Those that may have to enter the mesh or leave it.
    unsettled: BTreeSet<LinkKey>,
}

struct Candidate {
    link: OffMeshConnection,
    /// How many chains give it. A jump between two corners comes from both.
    sources: u32,
    is_needed: bool,
    handle: Option<PolyRef>,
}

impl Candidates {
    pub(super) fn new(cell_size: f32) -> Self {
        Self {
            by_key: BTreeMap::new(),
            by_place: LooseGrid::new(cell_size),
            unsettled: BTreeSet::new(),
        }
    }

    /// Notes in `changed` where a link has come or gone. One that goes and comes again has not.
    pub(super) fn exchange(
        &mut self,
        gone: &[LinkKey],
        come: Vec<OffMeshConnection>,
        changed: &mut ChangedPlaces,
    ) {
        for link in come {
            let key = key_of(&link);
            let new = Candidate { link, sources: 0, is_needed: false, handle: None };
            let candidate = self.by_key.entry(key).or_insert(new);
            candidate.sources += 1;
            if candidate.sources == 1 {
                candidate.is_needed = true;
                self.by_place.insert(bounds_of(&link), key);
                self.unsettled.insert(key);
                changed.add(bounds_of(&link));
            }
        }
        for key in gone {
            let Some(candidate) = self.by_key.get_mut(key) else { continue };
            candidate.sources -= 1;
            if candidate.sources == 0 {
                candidate.is_needed = false;
                self.by_place.remove_each([(bounds_of(&candidate.link), *key)], |key| *key);
                self.unsettled.insert(*key);
                changed.add(bounds_of(&candidate.link));
            }
        }
    }

    /// Decides again about each narrow link on which a change can bear.
    pub(super) fn thin_out(&mut self, changed: &ChangedPlaces, around: &Surroundings<'_>) {
        let (limits, mut narrow) = (around.limits, BTreeMap::new());
        let surroundings_of = |link: &OffMeshConnection| {
            let limit = limits.longest_short_walk(plan::distance(link.start, link.end));
            reach_of_walks([link.start, link.end], limit).grown(limits.waviness).at_all_heights()
        };
        let furthest = limits.longest_short_walk(limits.reach().x) / 2.0;
        for area in changed.grown(0.0) {
            self.by_place.touching(&area.grown(furthest), |key| {
                let link = self.by_key.get(key).map(|candidate| candidate.link);
                let is_near =
                    |link: &_| is_narrow(link, limits) && touch(&surroundings_of(link), &area);
                narrow.extend(link.filter(is_near).map(|link| (*key, link)));
            });
        }
        for (key, link) in narrow {
            let mut is_needed = true;
            self.by_place.touching(&surroundings_of(&link), |other| {
                let is_better = |other: &Candidate| replaces(&other.link, &link, around);
                is_needed = is_needed && !self.by_key.get(other).is_some_and(is_better);
            });
            if let Some(candidate) =
                self.by_key.get_mut(&key).filter(|one| one.is_needed != is_needed)
            {
                candidate.is_needed = is_needed;
                self.unsettled.insert(key);
            }
        }
    }

    /// Makes the mesh's links those that are needed. After an error, the next call goes on with it.
    pub(super) fn settle(&mut self, mesh: &mut NavMesh) -> Result<()> {
        let unsettled =
            || self.unsettled.iter().filter_map(|key| Some((*key, self.by_key.get(key)?)));
        let outdated = unsettled().filter_map(|(_, one)| one.handle.filter(|_| !one.is_needed));
        let outdated: Vec<_> = outdated.filter(|&handle| mesh.is_valid_poly_ref(handle)).collect();
        let missing = unsettled().filter(|(_, one)| one.is_needed && one.handle.is_none());
        let (keys, links): (Vec<_>, Vec<_>) = missing.map(|(key, one)| (key, one.link)).unzip();
        if !outdated.is_empty() {
            mesh.remove_off_mesh_connections(outdated)?;
        }
        for key in &self.unsettled {
            match self.by_key.get_mut(key) {
                Some(Candidate { sources: 0, .. }) => _ = self.by_key.remove(key),
                Some(Candidate { is_needed: false, handle, .. }) => *handle = None,
                _ => {}
            }
        }
        if !links.is_empty() {
            for (key, handle) in keys.into_iter().zip(mesh.add_off_mesh_connections(links)?) {
                self.by_key.entry(key).and_modify(|one| one.handle = Some(handle));
            }
        }
        self.unsettled.clear();
        Ok(())
    }

    pub(super) fn renew_handles(&mut self, mesh: &NavMesh) {
        for (handle, link) in
            mesh.off_mesh_connections().filter(|(_, link)| link.id == OffMeshConnection::GENERATED)
        {
            self.by_key.entry(key_of(link)).and_modify(|one| one.handle = Some(handle));
        }
    }
}

fn bounds_of(link: &OffMeshConnection) -> Bounds {
    Bounds::of([0.0, 1.0].into_iter().flat_map(|share| link.lane(share)))
}
