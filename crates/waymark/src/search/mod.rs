//! Searches over the polygon graph, and the scratch space that they share.

mod astar;
mod dijkstra;
mod estimate;
mod inner_links;
mod nearest_reached;
mod nodes;
mod open_list;
mod path;
mod sliced;

pub(crate) use astar::{AStar, Request};
pub(crate) use dijkstra::Flood;
pub(crate) use nearest_reached::may_be_within;
pub(crate) use nodes::{NO_NODE, Node, Nodes};
pub use path::{PathOutcome, PolyPath};
pub use sliced::{SlicedPathfindingQuery, Status};
