//! The C++ oracle, and what the comparisons of output and of speed share.

pub mod detour;
pub mod levels;
pub mod recast;
#[path = "../../crates/landmark/tests/integration/reference_cases.rs"]
pub mod reference_cases;
pub mod rerecast;
#[path = "../../crates/landmark/tests/integration/stages.rs"]
pub mod stages;
pub mod timing;
