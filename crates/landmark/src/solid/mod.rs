//! Finds the solids among a level's triangles, and takes away the ground inside them.
//!
//! A closed piece that faces outwards is solid, unless it holds a whole other piece, as a sky box does.
//! `weld` finds the pieces, `pieces` judges them with the help of `shell`, and `winding` finds the
//! ground inside. `level` does all that for a bake.

mod level;
mod pieces;
mod shell;
mod weld;
mod winding;

pub(crate) use level::LevelSolids;
pub use pieces::MeshPieces;
pub use shell::{Extremes, Shell};
pub use winding::{FillRule, SolidFace, block_inside_solids};
