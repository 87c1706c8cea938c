//! Generational slots for tiles and for off-mesh connections.
//!
//! Each slot also owns a block of node numbers, one for each polygon, by which a search finds its
//! record of a polygon without hashing.

use alloc::sync::Arc;

use super::table::{Revocable, SharedTable};
use crate::{DetourError, Result, check};

/// A search keeps five records for each node number, and counts them in 32 bits.
const MAX_NODES: usize = 1 << 29;

struct Slot<T> {
    value: Option<Arc<T>>,
    salt: u16,
    /// Whether the slot is on the free stack.
    listed: bool,
    first_node: u32,
    node_capacity: u32,
}

impl<T> Default for Slot<T> {
    fn default() -> Self {
        Self { value: None, salt: 1, listed: false, first_node: 0, node_capacity: 0 }
    }
}

impl<T> Clone for Slot<T> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), ..*self }
    }
}

impl<T> Slot<T> {
    fn reserve_nodes(&mut self, nodes: usize, node_count: &mut u32) -> Result<()> {
        if (self.node_capacity as usize) < nodes {
            // Doubling bounds the numbers that a slot abandons by the numbers that it keeps.
            let capacity = nodes.max(2 * self.node_capacity as usize);
            let total = *node_count as usize + capacity;
            check::limit("polygons", total, MAX_NODES, "split the world")?;
            (self.first_node, self.node_capacity) = (*node_count, capacity as u32);
            *node_count += capacity as u32;
        }
        Ok(())
    }
}

/// Where a new occupant goes.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub slot: u32,
    pub salt: u16,
    pub first_node: u32,
}

/// A slot on the free stack, with the salt that its next occupant gets.
#[derive(Clone, Copy)]
pub(crate) struct Vacancy {
    pub slot: u32,
    pub salt: u16,
}

#[derive(Clone)]
pub(crate) struct Slots<T> {
    table: SharedTable<Slot<T>>,
    free: SharedTable<u32>,
    free_len: usize,
    /// Every vacant slot below this is on the free stack.
    frontier: u32,
    len: usize,
    limit: u32,
    resource: &'static str,
    /// `free_len`, `frontier` and `len` before the current edit.
    saved: (usize, u32, usize),
}

impl<T: Clone> Revocable for Slots<T> {
    fn begin(&mut self) {
        self.saved = (self.free_len, self.frontier, self.len);
        self.table.begin();
        self.free.begin();
    }

    fn end(&mut self, keep: bool) {
        if !keep {
            (self.free_len, self.frontier, self.len) = self.saved;
        }
        self.table.end(keep);
        self.free.end(keep);
    }
}

impl<T: Clone> Slots<T> {
    pub(super) fn new(resource: &'static str, limit: u32) -> Self {
        let (table, free, saved) = Default::default();
        Self { table, free, free_len: 0, frontier: 0, len: 0, limit, resource, saved }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn get(&self, slot: u32) -> Option<&T> {
        self.table.get(slot as usize)?.value.as_deref()
    }

    #[inline]
    pub(super) fn prefetch(&self, slot: u32) {
        self.table.prefetch(slot as usize);
    }

    pub(super) fn get_mut(&mut self, slot: u32) -> Option<&mut T> {
        self.table.get_mut(slot as usize).value.as_mut().map(Arc::make_mut)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        self.table.iter().filter_map(|slot| slot.value.as_deref())
    }

    /// The occupants, here and in `other`, of each slot where they are not one and the same.
    pub(crate) fn differences<'a>(
        &'a self,
        other: &'a Self,
    ) -> impl Iterator<Item = [Option<&'a T>; 2]> {
        let occupants =
            self.table.unshared(&other.table).map(|pair| pair.map(|slot| slot?.value.as_deref()));
        occupants.filter(|[a, b]| a.map(core::ptr::from_ref) != b.map(core::ptr::from_ref))
    }

    /// Fills the wanted slot under the wanted salt, or else any slot. `node_count` is the mesh's
    /// count of node numbers, and grows if the slot's block holds fewer than `nodes`.
    pub(super) fn insert(
        &mut self,
        wanted: Option<(u32, u16)>,
        nodes: usize,
        node_count: &mut u32,
        make: impl FnOnce(Place) -> T,
    ) -> Result<Place> {
        let index = wanted.map_or_else(|| self.take_vacant(), |(slot, _)| slot);
        check::limit(self.resource, index as usize + 1, self.limit as usize, "remove some first")?;
        let slot = self.table.get_mut(index as usize);
        if slot.value.is_some() {
            let problem =
                format_args!("names slot {index} of the {}, which is in use", self.resource);
            return Err(DetourError::invalid("reference", problem));
        }
        slot.reserve_nodes(nodes, node_count)?;
        slot.salt = wanted.map_or(slot.salt, |(_, salt)| salt.max(1));
        let place = Place { slot: index, salt: slot.salt, first_node: slot.first_node };
        slot.value = Some(Arc::new(make(place)));
        self.len += 1;
        Ok(place)
    }

    /// Gives a slot another occupant under the same salt. `make` gets the first of its `nodes` numbers.
    pub(super) fn replace(
        &mut self,
        index: u32,
        nodes: usize,
        node_count: &mut u32,
        make: impl FnOnce(u32) -> T,
    ) -> Result<()> {
        let slot = self.table.get_mut(index as usize);
        slot.reserve_nodes(nodes, node_count)?;
        slot.value = Some(Arc::new(make(slot.first_node)));
        Ok(())
    }

    fn take_vacant(&mut self) -> u32 {
        while let Some(top) = self.free_len.checked_sub(1) {
            self.free_len = top;
            let index = self.free.get(top).copied().unwrap_or_default();
            self.table.get_mut(index as usize).listed = false;
            if self.get(index).is_none() {
                return index;
            }
        }
        while self.get(self.frontier).is_some() {
            self.frontier += 1;
        }
        self.frontier
    }

    pub(super) fn remove(&mut self, index: u32) -> Option<Arc<T>> {
        let slot = self.table.get_mut(index as usize);
        let value = slot.value.take()?;
        slot.salt = slot.salt.checked_add(1).unwrap_or(1);
        self.list_as_free(index);
        self.len -= 1;
        Some(value)
    }

    fn list_as_free(&mut self, index: u32) {
        if !core::mem::replace(&mut self.table.get_mut(index as usize).listed, true) {
            *self.free.get_mut(self.free_len) = index;
            self.free_len += 1;
        }
    }
}

/// The occupants and the free stack together decide every handle that is issued later.
impl<T: Clone> Slots<T> {
    /// The free stack, from the bottom up.
    pub(crate) fn vacancies(&self) -> impl Iterator<Item = Vacancy> {
        (0..self.free_len).filter_map(|at| {
            let slot = *self.free.get(at)?;
            Some(Vacancy { slot, salt: self.table.get(slot as usize)?.salt })
        })
    }

    /// Puts a slot back on the free stack. One that was filled by request stays filled.
    pub(crate) fn restore_vacancy(&mut self, Vacancy { slot, salt }: Vacancy) -> Result<()> {
        if slot >= self.limit {
            let problem = format_args!("there is no slot {slot} of the {}", self.resource);
            return Err(DetourError::corrupt(problem));
        }
        if self.get(slot).is_none() {
            self.table.get_mut(slot as usize).salt = salt.max(1);
        }
        self.list_as_free(slot);
        Ok(())
    }
}
