//! The areas and links that have a key in, the gates of a mesh out.

use std::collections::BTreeMap;

use waymark::NavMesh;

use crate::{Artifact, GateName, Result};

/// An item's gate goes by its id, and one of the level by its name.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Gate {
    pub(super) name: GateName,
    pub(super) key: String,
}

impl Gate {
    pub(super) fn new(name: impl Into<GateName>, key: &str) -> Self {
        Self { name: name.into(), key: key.into() }
    }

    pub(super) fn all_of(artifact: &Artifact) -> impl Iterator<Item = Self> {
        let areas = artifact.markup().areas.iter().filter_map(|area| area.gate.as_ref());
        let links = artifact.links().filter_map(|link| Some(Self::new(&*link.id, &link.key?)));
        areas.map(|gate| Self::new(&*gate.name, &gate.key)).chain(links)
    }

    /// What the mesh knows it by. It follows from the gate alone, so artifacts that share one agree.
    pub(super) fn number(&self) -> u64 {
        match &self.name {
            GateName::Item(item) => item.to_bits(),
            GateName::Named(name) => {
                let mut bits = [0; 8];
                // Neither a name nor a key has a second line.
                let text = format!("{name}\n{}", self.key);
                blake3::Hasher::new().update(text.as_bytes()).finalize_xof().fill(&mut bits);
                u64::from_le_bytes(bits) | 1 << 63
            }
        }
    }
}

/// How many areas and links each gate of a mesh has.
#[derive(Default)]
pub(super) struct Gates(BTreeMap<Gate, usize>);

impl Gates {
    /// A new gate is locked.
    pub(super) fn hold(&mut self, mesh: &mut NavMesh, gate: Gate) -> Result<()> {
        if !self.0.contains_key(&gate) {
            mesh.set_gate(gate.number(), &gate.key, true)?;
        }
        *self.0.entry(gate).or_default() += 1;
        Ok(())
    }

    pub(super) fn release(&mut self, mesh: &mut NavMesh, gate: &Gate) {
        let Some(users) = self.0.get_mut(gate) else { return };
        *users -= 1;
        if *users == 0 {
            self.0.remove(gate);
            mesh.remove_gate(gate.number());
        }
    }

    /// Areas of one name can have different keys, so there may be several.
    pub(super) fn named<'a>(&'a self, name: &'a GateName) -> impl Iterator<Item = &'a Gate> {
        let from_first = self.0.range(Gate::new(name.clone(), "")..).map(|(gate, _)| gate);
        from_first.take_while(move |gate| gate.name == *name)
    }
}
