//! A set of small integers that is cleared in constant time.
//!
//! After Briggs and Torczon, "An Efficient Representation for Sparse Sets", 1993.

use alloc::vec::Vec;

#[derive(Debug, Clone, Default)]
pub(crate) struct SparseSet {
    members: Vec<u32>,
    /// By integer: its place in `members`, or anything if it is not there.
    places: Vec<u32>,
}

impl SparseSet {
    pub(crate) fn clear(&mut self) {
        self.members.clear();
    }

    /// In the order in which they were added.
    #[inline]
    pub(crate) fn members(&self) -> &[u32] {
        &self.members
    }

    #[inline(always)]
    pub(crate) fn position(&self, member: u32) -> Option<usize> {
        let place = *self.places.get(member as usize)? as usize;
        (self.members.get(place) == Some(&member)).then_some(place)
    }

    #[inline(always)]
    pub(crate) fn contains(&self, member: u32) -> bool {
        self.position(member).is_some()
    }

    /// Adds an integer that is not in the set, and returns its position.
    #[inline(always)]
    pub(crate) fn push(&mut self, member: u32) -> usize {
        if self.places.len() <= member as usize {
            self.grow_for(member);
        }
        self.places[member as usize] = self.members.len() as u32;
        self.members.push(member);
        self.members.len() - 1
    }

    /// Returns whether the integer is new.
    #[inline(always)]
    pub(crate) fn insert(&mut self, member: u32) -> bool {
        let is_new = !self.contains(member);
        if is_new {
            self.push(member);
        }
        is_new
    }

    /// Fresh zeroed memory costs nothing until it is touched, unlike the memory of a resize.
    #[cold]
    fn grow_for(&mut self, member: u32) {
        self.places = alloc::vec![0; (member as usize + 1).next_power_of_two().max(64)];
        for (&member, place) in self.members.iter().zip(0..) {
            self.places[member as usize] = place;
        }
    }
}
