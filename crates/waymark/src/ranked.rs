//! An entry of a search's heap, in one word so that it compares and moves quickly.

/// A number, ordered by a rank that is not negative and then by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Ranked(u64);

impl Ranked {
    /// The bits of a float that is not negative sort as it does.
    #[inline(always)]
    pub(crate) fn new(rank: f32, number: u32) -> Self {
        Self(u64::from(rank.to_bits()) << 32 | u64::from(number))
    }

    #[inline(always)]
    pub(crate) fn rank(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }

    #[inline(always)]
    pub(crate) fn number(self) -> u32 {
        self.0 as u32
    }
}
