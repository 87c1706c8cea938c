//! The links that were opened or closed by hand. Each stays so, also while its bounds is cleared and in
//! profiles that are baked later, until a bake of its bounds changes it or leaves it out.

use std::collections::BTreeMap;

use crate::{Artifact, Link};

/// By the id of a link.
#[derive(Default)]
pub(crate) struct Switches(pub(crate) BTreeMap<String, Switch>);

pub(crate) struct Switch {
    pub(crate) enabled: bool,
    /// The links that it acts on, each with the name of a bounds that has or had it.
    pub(crate) links: Vec<(String, Link)>,
}

impl Switches {
    /// `links` are all that have the id now.
    pub(super) fn set(&mut self, id: &str, enabled: bool, mut links: Vec<(String, Link)>) {
        // It also acts on those of bounds that are cleared at the moment.
        let mut earlier = self.0.remove(id).map_or(Vec::new(), |switch| switch.links);
        earlier.retain(|held| !links.contains(held));
        links.extend(earlier);
        links.retain(|(_, link)| link.enabled != enabled);
        if !links.is_empty() {
            self.0.insert(id.into(), Switch { enabled, links });
        }
    }

    /// Whether a link is open now.
    pub(super) fn is_open(&self, link: &Link) -> bool {
        let switch = self.0.get(&link.id);
        let switch = switch.filter(|switch| switch.links.iter().any(|(_, other)| other == link));
        switch.map_or(link.enabled, |switch| switch.enabled)
    }

    /// Takes note of the links that a bounds has now.
    pub(super) fn follow(&mut self, artifact: &Artifact) {
        let (name, links) = (&artifact.bounds().name, artifact.baked_links());
        self.0.retain(|id, switch| {
            let present = links.binary_search_by(|link| link.id.cmp(id)).map(|at| links[at].link());
            let present =
                present.ok().filter(|link| switch.links.iter().any(|(_, old)| old == link));
            switch.links.retain(|(bounds, _)| bounds != name);
            switch.links.extend(present.map(|link| (name.clone(), link)));
            !switch.links.is_empty()
        });
    }

    pub(super) fn has(&self, id: &str) -> bool {
        self.0.contains_key(id)
    }
}
