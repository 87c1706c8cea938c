//! Many short lists in two arrays, made by a counting sort.

use alloc::vec;
use alloc::vec::Vec;

/// Lists of numbers, one after another.
#[derive(Default)]
pub(crate) struct Lists {
    /// Where each list starts, and then where the last ends.
    starts: Vec<u32>,
    items: Vec<u32>,
}

impl Lists {
    /// `count` lists, from pairs of a list and an item. Items keep their order.
    pub(crate) fn new(
        count: usize,
        pairs: impl DoubleEndedIterator<Item = [u32; 2]> + Clone,
    ) -> Self {
        let mut starts = vec![0; count + 1];
        pairs.clone().for_each(|[list, _]| starts[list as usize] += 1);
        let total = starts.iter_mut().fold(0, |sum, count| {
            *count += sum;
            *count
        });
        let mut items = vec![0; total as usize];
        for [list, item] in pairs.rev() {
            starts[list as usize] -= 1;
            items[starts[list as usize] as usize] = item;
        }
        Self { starts, items }
    }

    #[inline]
    pub(crate) fn of(&self, list: u32) -> &[u32] {
        &self.items[self.starts[list as usize] as usize..self.starts[list as usize + 1] as usize]
    }
}
