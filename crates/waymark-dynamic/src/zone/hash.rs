//! Numbers in, a BLAKE3 hash that is the same on every platform out.

use alloc::vec::Vec;

use super::grid::Rect;
use super::overlaps::Storey;

/// A hash of all that one piece of a zone is baked from.
pub type PieceHash = [u8; 16];

/// Little-endian words.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Words(Vec<[u8; 4]>);

impl Words {
    pub(super) fn with_capacity(words: usize) -> Self {
        Self(Vec::with_capacity(words))
    }

    /// Those that say where a piece lies, and whose it is.
    pub(super) fn of_place<'a>(rect: Rect, storeys: impl Iterator<Item = &'a Storey>) -> Self {
        let mut words = Self::default();
        words.integers([rect.min, rect.max].into_iter().flatten());
        for Storey { floors: [lowest, highest], zone } in storeys {
            words.integers([zone.len() as i32, *lowest, *highest]);
            words.integers(zone.bytes().map(i32::from));
        }
        // No name has this length, so the list ends here.
        words.integers([-1]);
        words
    }

    pub(super) fn integers(&mut self, numbers: impl IntoIterator<Item = i32>) {
        self.0.extend(numbers.into_iter().map(i32::to_le_bytes));
    }

    /// Adding zero makes a negative zero plain.
    pub(super) fn floats(&mut self, numbers: impl IntoIterator<Item = f32>) {
        self.0.extend(numbers.into_iter().map(|number| (number + 0.0).to_le_bytes()));
    }

    pub(super) fn digest<'a>(all: impl IntoIterator<Item = &'a Self>) -> PieceHash {
        let (mut hasher, mut hash) = (blake3::Hasher::new(), PieceHash::default());
        for words in all {
            hasher.update(words.0.as_flattened());
        }
        hasher.finalize_xof().fill(&mut hash);
        hash
    }
}
