//! Stages that change the areas of a compact heightfield.

mod convex_volume;
mod erode;
mod level_end;
mod mark;
mod median;

pub use convex_volume::ConvexVolume;
pub use erode::erode_walkable_area;
pub use mark::{mark_box_area, mark_convex_poly_area, mark_cylinder_area};
pub use median::median_filter_walkable_area;
