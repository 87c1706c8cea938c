//! Gates: ground and links that admit only those who hold a key.
//!
//! Tiles and connections say which gates they belong to, and the mesh's table says what each gate
//! asks for. Whether a polygon is locked follows from both. It is kept in the polygon's tag, so that a
//! query looks a gate up only when somebody with keys meets a locked one.

use alloc::sync::Arc;
use alloc::vec::Vec;

use rpds::{RedBlackTreeMapSync, RedBlackTreeSetSync};

use super::World;
use crate::flags::Tag;
use crate::{DetourError, Keys, NavMesh, Poly, PolyRef, Result, TileData};

/// What a gate asks for. See [`NavMesh::set_gate`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Gate {
    key: Arc<str>,
    is_locked: bool,
}

impl Gate {
    /// The key that opens it.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// Whether the key is needed. If not, it admits everybody.
    pub fn is_locked(&self) -> bool {
        self.is_locked
    }
}

/// Snapshots share all that they have in common.
#[derive(Clone, Default)]
pub(crate) struct Gates {
    table: RedBlackTreeMapSync<u64, Gate>,
    /// Each gate with each polygon and connection that belongs to it.
    members: RedBlackTreeSetSync<(u64, PolyRef)>,
    /// How many locked gates each key opens.
    lock_counts: RedBlackTreeMapSync<Arc<str>, usize>,
    /// The gates that can be broken. They are shut to everybody, whatever the table says.
    pub(super) break_costs: RedBlackTreeMapSync<u64, f32>,
    /// The same by the bits of their costs, so that the cheapest is first.
    pub(super) by_break_cost: RedBlackTreeSetSync<(u32, u64)>,
}

/// A polygon or a connection that an edit has added to a gate, or taken from it.
pub(super) struct Membership {
    pub gate: u64,
    pub poly: PolyRef,
    pub is_added: bool,
}

impl Gates {
    /// Whether somebody without keys is kept from ground that belongs to these gates.
    pub(super) fn lock(&self, gates: &[u64]) -> bool {
        self.keys_for(gates).next().is_some()
    }

    /// The key of each of these gates that is locked; `None` for one that is shut to everybody.
    fn keys_for<'a>(&'a self, gates: &'a [u64]) -> impl Iterator<Item = Option<&'a str>> {
        let entry = |gate| self.table.get(gate).filter(|_| !self.break_costs.contains_key(gate));
        let entries = gates.iter().map(entry);
        entries.filter(|gate| gate.is_none_or(Gate::is_locked)).map(|gate| gate.map(Gate::key))
    }

    /// The same for just those that cannot be broken.
    pub(crate) fn keys_once_broken<'a>(
        &'a self,
        gates: &'a [u64],
    ) -> impl Iterator<Item = Option<&'a str>> {
        let others = gates.iter().filter(|gate| !self.break_costs.contains_key(gate));
        others.flat_map(|gate| self.keys_for(core::slice::from_ref(gate)))
    }

    /// Locks and unlocks the polygons of a tile that is about to join the mesh.
    pub(super) fn apply_to(&self, tile: &mut TileData) {
        for (polygon, _) in tile.gates.pairs() {
            tile.tags[polygon].is_locked = self.lock(tile.gates.of(polygon));
        }
    }

    fn replace(&mut self, gate: u64, entry: Option<Gate>) {
        let old = self.table.get(&gate).cloned();
        for (gate, change) in [(old, -1), (entry.clone(), 1)] {
            let Some(Gate { key, is_locked: true }) = gate else { continue };
            match self.lock_counts.get(&key).unwrap_or(&0).saturating_add_signed(change) {
                0 => _ = self.lock_counts.remove_mut(&key),
                count => self.lock_counts.insert_mut(key, count),
            }
        }
        match entry {
            Some(entry) => self.table.insert_mut(gate, entry),
            None => _ = self.table.remove_mut(&gate),
        }
    }

    pub(super) fn record(&mut self, changes: Vec<Membership>) {
        for Membership { gate, poly, is_added } in changes {
            if is_added {
                self.members.insert_mut((gate, poly));
            } else {
                self.members.remove_mut(&(gate, poly));
            }
        }
    }
}

impl NavMesh {
    /// Says which key opens a gate, and whether it is needed. Ground joins a gate by
    /// [`Cut::with_gate`](crate::Cut::with_gate), and a link by
    /// [`OffMeshConnection::with_gate`](crate::OffMeshConnection::with_gate), before or after this.
    ///
    /// A locked gate admits only a filter [`WithKeys`](crate::WithKeys). One that was never set admits
    /// nobody. No tile is replaced, and handles stay valid.
    ///
    /// # Errors
    /// The key is empty.
    pub fn set_gate(&mut self, gate: u64, key: &str, is_locked: bool) -> Result<()> {
        if key.is_empty() {
            return Err(DetourError::invalid("key", "is empty; give it a name"));
        }
        let entry = Gate { key: key.into(), is_locked };
        if self.gate(gate) != Some(&entry) {
            Arc::make_mut(&mut self.0).gates.replace(gate, Some(entry));
            self.renew_locks(gate);
        }
        Ok(())
    }

    /// Forgets a gate and returns it. Whatever still belongs to it is then shut to everybody.
    pub fn remove_gate(&mut self, gate: u64) -> Option<Gate> {
        let old = self.gate(gate)?.clone();
        Arc::make_mut(&mut self.0).gates.replace(gate, None);
        self.renew_locks(gate);
        Some(old)
    }

    /// What was set for a gate.
    pub fn gate(&self, gate: u64) -> Option<&Gate> {
        self.0.gates.table.get(&gate)
    }

    /// Each gate that was set, in the order of their numbers.
    pub fn gates(&self) -> impl ExactSizeIterator<Item = (u64, &Gate)> {
        self.0.gates.table.iter().map(|(&number, gate)| (number, gate))
    }

    /// Whether any locked gate asks for this key.
    pub fn is_locked_by(&self, key: &str) -> bool {
        self.0.gates.lock_counts.contains_key(key)
    }

    /// The polygons and off-mesh connections that belong to a gate, in the order of their handles.
    pub fn polys_of_gate(&self, gate: u64) -> impl Iterator<Item = PolyRef> {
        let from_first = self.0.gates.members.range((gate, PolyRef::NULL)..);
        from_first.take_while(move |(other, _)| *other == gate).map(|&(_, poly)| poly)
    }

    /// Whether the keys open every locked gate of a polygon or connection; false for a stale handle.
    pub fn keys_open(&self, keys: &Keys, poly: PolyRef) -> bool {
        let is_held = |key: Option<&str>| key.is_some_and(|key| keys.contains(key));
        self.0.poly(poly).is_some_and(|poly| self.0.gates.keys_for(poly.gates()).all(is_held))
    }

    /// The same, if its breakables were gone.
    pub(crate) fn keys_open_once_broken(&self, keys: &Keys, poly: PolyRef) -> bool {
        let is_held = |key: Option<&str>| key.is_some_and(|key| keys.contains(key));
        self.0
            .poly(poly)
            .is_some_and(|poly| self.0.gates.keys_once_broken(poly.gates()).all(is_held))
    }

    /// The lowest gate that was set, or that anything belongs to.
    pub(crate) fn first_gate(&self) -> Option<u64> {
        let Gates { table, members, break_costs, .. } = &self.0.gates;
        let used = members.first().map(|&(gate, _)| gate);
        let breakable = break_costs.first().map(|(&gate, _)| gate);
        table.first().map(|(&gate, _)| gate).into_iter().chain(used).chain(breakable).min()
    }

    /// Writes each tag even if it stays the same. Snapshots are compared only where they share no
    /// storage, and a new key must be found too.
    pub(super) fn renew_locks(&mut self, gate: u64) {
        for reference in Vec::from_iter(self.polys_of_gate(gate)) {
            let Some(poly) = self.0.poly(reference) else { continue };
            let tag = Tag { is_locked: self.0.gates.lock(poly.gates()), ..poly.tag() };
            self.write_tag(reference, tag);
        }
    }
}

impl World {
    /// Whether `ours` has the flags, the area and the locks that `theirs` has in the `other` snapshot.
    pub(crate) fn has_same_state(&self, ours: Poly<'_>, other: &Self, theirs: Poly<'_>) -> bool {
        let has_same_keys =
            || self.gates.keys_for(ours.gates()).eq(other.gates.keys_for(theirs.gates()));
        ours.tag() == theirs.tag() && (!ours.tag().is_locked || has_same_keys())
    }
}
