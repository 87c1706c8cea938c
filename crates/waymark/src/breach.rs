//! Ways that lead through something which has to be broken first.

/// The first thing that a way has to break.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Breach {
    /// The gate that stands for it.
    pub gate: u64,
}
