//! A set of agents' slots as bits. A pass over a few agents among many then reads none of the others.

use alloc::vec::Vec;

/// The slots that one word covers, which are the agents in one task of a thread.
pub(crate) const CHUNK: usize = u64::BITS as usize;

#[derive(Debug, Clone, Default)]
pub(crate) struct SlotSet {
    words: Vec<Chunk>,
}

/// The members among the [`CHUNK`] slots of one word, counted from the first of those.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Chunk(u64);

impl Chunk {
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub(crate) fn insert_if(&mut self, at: usize, is_member: bool) {
        self.0 |= u64::from(is_member) << at;
    }
}

impl Iterator for Chunk {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let lowest = (self.0 != 0).then_some(self.0.trailing_zeros() as usize);
        self.0 &= self.0.wrapping_sub(1);
        lowest
    }
}

impl SlotSet {
    /// Makes room for so many slots.
    pub(crate) fn reserve(&mut self, slots: usize) {
        self.words.resize(self.words.len().max(slots.div_ceil(CHUNK)), Chunk(0));
    }

    pub(crate) fn insert(&mut self, slot: usize) {
        self.set(slot, true);
    }

    #[inline]
    pub(crate) fn set(&mut self, slot: usize, is_member: bool) {
        self.reserve(slot + 1);
        let (word, bit) = (&mut self.words[slot / CHUNK].0, 1 << (slot % CHUNK));
        *word = if is_member { *word | bit } else { *word & !bit };
    }

    #[inline]
    pub(crate) fn contains(&self, slot: usize) -> bool {
        self.words.get(slot / CHUNK).is_some_and(|word| word.0 >> (slot % CHUNK) & 1 == 1)
    }

    pub(crate) fn len(&self) -> usize {
        self.words.iter().map(|word| word.0.count_ones() as usize).sum()
    }

    pub(crate) fn clear(&mut self) {
        self.words.fill(Chunk(0));
    }

    pub(crate) fn insert_all(&mut self, other: &Self) {
        self.insert_chunks(other, |_| true);
    }

    /// Adds the members of `other` in the chunks whose numbers `is_wanted` picks.
    pub(crate) fn insert_chunks(&mut self, other: &Self, is_wanted: impl Fn(usize) -> bool) {
        self.reserve(other.words.len() * CHUNK);
        for (number, (word, &added)) in self.words.iter_mut().zip(&other.words).enumerate() {
            if !added.is_empty() && is_wanted(number) {
                word.0 |= added.0;
            }
        }
    }

    pub(crate) fn retain(&mut self, mut keeps: impl FnMut(usize) -> bool) {
        for (number, word) in self.words.iter_mut().enumerate() {
            for bit in (*word).filter(|bit| !keeps(number * CHUNK + bit)) {
                word.0 &= !(1 << bit);
            }
        }
    }

    pub(crate) fn chunks(&self) -> impl Iterator<Item = Chunk> + Clone + Send {
        self.words.iter().copied()
    }

    /// Empties it, and gives its chunks out for threads to fill.
    pub(crate) fn cleared_chunks(&mut self) -> impl Iterator<Item = &mut Chunk> + Send {
        self.clear();
        self.words.iter_mut()
    }

    /// In rising order.
    #[inline]
    pub(crate) fn iter(&self) -> Slots<'_> {
        Slots { words: &self.words, chunk: Chunk(0), next_word: 0 }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Slots<'a> {
    words: &'a [Chunk],
    /// What is left of the word before the next.
    chunk: Chunk,
    next_word: usize,
}

impl Iterator for Slots<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        while self.chunk.is_empty() {
            self.chunk = *self.words.get(self.next_word)?;
            self.next_word += 1;
        }
        self.chunk.next().map(|bit| (self.next_word - 1) * CHUNK + bit)
    }
}
