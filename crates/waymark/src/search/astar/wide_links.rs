//! Takes A* over a wide connection in one step, on the lane that points at the goal.
//!
//! Where it lands depends on where it came from, so it must not take the point of an earlier record. The
//! polygon there has a key for landings, and gets a new record for each that is better than the last.

use super::{AStar, Origin};
use crate::nav_mesh::World;
use crate::search::{Node, Nodes};
use crate::{Link, Poly, PolyFilter, Result};

impl AStar {
    /// `onto` enters the connection at this `end`.
    #[inline(never)]
    pub(super) fn cross(
        &mut self,
        world: &World,
        nodes: &mut Nodes,
        filter: &impl PolyFilter,
        from: &Origin,
        (onto, end): (&Link, usize),
    ) -> Result<()> {
        let Some(piece) = world.connection(onto.target) else { return Ok(()) };
        let Some((lanes, off)) = piece.lanes_from(end).zip(piece.links.get(end)) else {
            return Ok(());
        };
        let key = 4 * world.node_count + off.node();
        let total_of = |known: u32| {
            let node = &nodes.list[known as usize];
            node.cost + node.remaining
        };
        let to_beat = nodes.find(key).map_or(f32::INFINITY, total_of);
        if off.target == from.node.poly
            || to_beat <= total_of(from.index)
            || !filter.admits(off.info())
        {
            return Ok(());
        }
        let [entry, exit] = lanes.at(lanes.guess_between(from.node.position, self.end));
        let (poly, cost) = (onto.target, self.cost(filter, from, onto, entry)?);
        let node = Node { poly, position: entry, cost, remaining: 0.0, parent: from.index };
        let (index, factor) = (nodes.list.len() as u32, world.cost_factor(Poly::off_mesh(piece)));
        let in_air = Origin { index, node, info: onto.info(), previous: from.node.poly, factor };
        let cost = self.cost(filter, &in_air, off, exit)?;
        let landing =
            Node { poly: off.target, position: exit, cost, remaining: 0.0, parent: index };
        let is_nearer_on_foot = |known: u32| {
            let node = &nodes.list[known as usize];
            let walk = node.position.distance(exit) * filter.cost_range(off.tag.area).1;
            node.cost + walk * world.area_cost(off.tag.area) <= cost
        };
        let mut on_foot = (0..4).filter_map(|side| nodes.find(off.node() << 2 | side));
        if cost + self.distance_left(&landing) * self.scale >= to_beat
            || on_foot.any(is_nearer_on_foot)
        {
            return Ok(());
        }
        nodes.insert(onto.key, node);
        nodes.open.skip_new();
        self.open_node(world, nodes, key, landing);
        Ok(())
    }
}
