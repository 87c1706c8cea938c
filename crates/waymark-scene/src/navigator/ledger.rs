//! Which artifacts a navigator holds, and the mesh that those of each profile make together.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::BakedProfile;
use super::assembly::Assembly;
use crate::artifact::BakedLink;
use crate::{Artifact, Link, Result, SceneError};

#[derive(Default)]
pub(super) struct Ledger {
    /// None is ever removed, so that a handle into an earlier mesh never passes for a current one.
    assemblies: Vec<Assembly>,
    /// By bounds: its artifact, and which assembly holds it.
    artifacts: BTreeMap<String, (Artifact, usize)>,
    /// By bounds: the ticket of its last change.
    tickets: BTreeMap<String, u64>,
    /// By the id of a link.
    switches: BTreeMap<String, Switch>,
}

/// That a link was opened or closed. It holds for as long as bakes leave the link as it was.
struct Switch {
    enabled: bool,
    /// The links that had the id then.
    links: Vec<Link>,
}

impl Ledger {
    pub(super) fn artifact(&self, bounds: &str) -> Option<&Artifact> {
        self.artifacts.get(bounds).map(|(artifact, _)| artifact)
    }

    pub(super) fn profiles(&self) -> Vec<Arc<BakedProfile>> {
        self.assemblies.iter().map(|assembly| assembly.profile().clone()).collect()
    }

    /// Sets or clears a bounds, wholly or not at all. Returns how many tiles changed.
    pub(super) fn put(&mut self, name: &str, new: Option<&Artifact>, ticket: u64) -> Result<usize> {
        if self.tickets.get(name).is_some_and(|&last| last > ticket) {
            return Err(SceneError::Superseded(name.into()));
        }
        let new = new.map(|new| self.assembly_for(new).map(|at| (new.clone(), at))).transpose()?;
        let old = self.artifacts.get(name);
        let mut drafts = Vec::new();
        for (at, assembly) in self.assemblies.iter().enumerate() {
            let [old, new] = [old, new.as_ref()]
                .map(|held| held.filter(|(_, place)| *place == at).map(|(artifact, _)| artifact));
            if old.or(new).is_some() {
                drafts.push((at, assembly.draft(name, old, new)?));
            }
        }
        let commit = |(at, draft): (usize, _)| self.assemblies[at].commit(draft);
        let changed = drafts.into_iter().map(commit).sum();
        if let Some((artifact, at)) = &new {
            self.restore_switches(artifact, *at)?;
        }
        match new {
            Some(new) => self.artifacts.insert(name.into(), new),
            None => self.artifacts.remove(name),
        };
        self.tickets.insert(name.into(), ticket);
        Ok(changed)
    }

    pub(super) fn set_link_enabled(&mut self, id: &str, enabled: bool) -> Result<()> {
        let mut is_known = false;
        for assembly in &mut self.assemblies {
            is_known |= assembly.set_link_enabled(id, enabled)?;
        }
        if !is_known {
            return Err(SceneError::UnknownLink(id.into()));
        }
        let baked = self.artifacts.values().flat_map(|(artifact, _)| artifact.baked_links());
        let links = baked.filter(|link| link.id == id).map(BakedLink::link).collect();
        self.switches.insert(id.into(), Switch { enabled, links });
        Ok(())
    }

    /// Opens and closes the links of an artifact that has come into an assembly.
    fn restore_switches(&mut self, artifact: &Artifact, assembly: usize) -> Result<()> {
        for link in artifact.baked_links() {
            match self.switches.get(&link.id) {
                Some(Switch { enabled, links }) if links.contains(&link.link()) => {
                    self.assemblies[assembly].set_link_enabled(&link.id, *enabled)?;
                }
                _ => drop(self.switches.remove(&link.id)),
            }
        }
        Ok(())
    }

    fn assembly_for(&mut self, artifact: &Artifact) -> Result<usize> {
        let agent = artifact.bounds().agent;
        let known = self.assemblies.iter().position(|assembly| assembly.profile().agent == agent);
        if known.is_none() {
            self.assemblies.push(Assembly::new(agent)?);
        }
        Ok(known.unwrap_or(self.assemblies.len() - 1))
    }
}
