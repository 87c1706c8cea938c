//! What a release showed keeps working, and what it stored keeps opening.
//!
//! Each release has a folder, which is never written again. Its manual's samples run here as
//! doctests, the Bevy one in `bevy-recast` and the commands in `landmark-cli`. `tests/` opens its
//! files, which `examples/write_files.rs` wrote when it was built on that release.

#[cfg(doctest)]
#[doc = include_str!("../0.2.0/manual-samples.md")]
mod release_0_2_0 {}
