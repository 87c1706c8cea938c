//! The C++ oracle, and what the comparisons of output and of speed share.

pub mod levels;
pub mod recast;
pub mod timing;
