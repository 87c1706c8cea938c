//! Flow fields on 2D, layered and 3D grids: one search serves every agent that has the same target.
//!
//! ```
//! use waymark_grid::{Compact2D, Gradient};
//!
//! let grid = Compact2D::from_text(
//!     "..#..
//!      ..#..
//!      .....",
//! )?;
//! let (agent, target) = (grid.xy_to_index(0, 0)?, grid.xy_to_index(4, 0)?);
//!
//! let mut field = Gradient::from_mesh(&grid);
//! field.set_distance(target, 0.0);
//! field.spread(&grid);
//!
//! assert!((field.get_distance(agent) - (4.0 + 2.0 * 2f32.sqrt())).abs() < 1e-5);
//! let path = field.follow(&grid, agent, false);
//! assert_eq!((path.len(), path[5].target), (6, target));
//! # Ok::<(), waymark_grid::GridError>(())
//! ```
//!
//! | Neighbours | With walls and weights | All open, in no memory |
//! |---|---|---|
//! | 8 | [`Compact2D`] | [`Full2D`] |
//! | 8, and 2 vertical | [`Compact25D`] | [`Full25D`] |
//! | 26 | [`Compact3D`] | [`Full3D`] |
//!
//! All six are a [`Grid`], where their methods are listed, and a [`Mesh`], which is what a
//! [`Gradient`] spreads over. [`Mesh::only_if`] adds doors and one-way passages. [`mesh_source`] reads
//! maps that are drawn as free-form text.
//!
//! | Feature | Default | Adds |
//! |---|---|---|
//! | `std` | yes | reading from paths |
//! | `parallel` | yes | nothing: a field spreads on one thread, and several fields can share a grid |
//! | `image` | no | grids from PNG and JPEG files, and from images in memory |
//! | `serde` | no | `Serialize` and `Deserialize` for grids and gradients |

#![no_std]
#![forbid(unsafe_code)]
#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod conditional;
mod error;
mod gradient;
mod grid;
mod mesh;
pub mod mesh_source;
mod read;

pub use conditional::Conditional;
pub use error::{GridError, Result};
pub use gradient::{DISTANCE_MAX, Gradient};
pub use grid::{
    Cell, Compact2D, Compact3D, Compact25D, Flat, Full2D, Full3D, Full25D, Grid, Layered,
    MAX_CELLS, Open, Volume, Walled,
};
#[cfg(feature = "image")]
pub use image;
pub use mesh::{Gate, Mesh};
#[cfg(feature = "image")]
pub use read::DEFAULT_THRESHOLD;
pub use read::{Source2D, Source3D};
