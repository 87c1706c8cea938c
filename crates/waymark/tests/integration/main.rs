//! `waymark` from outside. Expected values come from geometry, brute force or C++ Detour.

mod allocation;
mod baking;
mod borders;
mod changes;
mod connections;
mod corridor;
mod costs;
mod cutting;
mod damaged_files;
mod exact;
mod filters;
mod flow;
mod foreign_files;
mod formats;
mod gates;
mod goals;
mod hierarchy;
mod islands;
mod jumps;
mod keyed_paths;
mod link_scale;
mod living_mesh;
mod nearest;
mod paths;
mod planar;
mod random_points;
mod rays;
mod ready_made;
#[cfg(feature = "std")]
mod real_files;
mod repair;
mod round_trips;
#[cfg(feature = "std")]
mod saving;
mod shards;
mod shortest;
mod support;
mod tile_links;
mod walls;
mod wide_links;
