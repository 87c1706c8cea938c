//! The greatest of a changing set of values, without a scan of the set at each change.

#[derive(Clone, Copy, Default)]
pub(crate) struct Maximum<T> {
    value: Option<T>,
    /// How many members have that value. At 0 it is out of date, and no member is greater.
    holders: usize,
}

impl<T: Copy + PartialOrd + Default> Maximum<T> {
    /// `None` for an empty set.
    #[inline]
    pub(crate) fn get(&self) -> Option<T> {
        self.value
    }

    pub(super) fn insert(&mut self, member: T) {
        if Some(member) > self.value {
            *self = Self { value: Some(member), holders: 0 };
        }
        self.holders += usize::from(Some(member) == self.value);
    }

    pub(super) fn remove(&mut self, member: T) {
        self.holders -= usize::from(Some(member) == self.value);
    }

    /// Call it after removals. It reads `members` only if the last of the greatest has gone.
    pub(super) fn refresh(&mut self, members: impl Iterator<Item = T>) {
        if self.holders == 0 {
            *self = Self::default();
            members.for_each(|member| self.insert(member));
        }
    }
}
