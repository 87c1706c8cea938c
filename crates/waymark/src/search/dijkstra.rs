//! Dijkstra's search outwards from a point, through the portals that the caller lets it pass.

use super::{Node, Nodes};
use crate::nav_mesh::World;
use crate::{Link, Poly, PolyFilter, Result, Step, Vec3, plan};

/// Yields polygons in order of cost. The caller spreads from each one that it wants to go on from.
pub(crate) struct Flood<'a, 'n> {
    world: &'a World,
    pub nodes: &'n mut Nodes,
}

impl<'a, 'n> Flood<'a, 'n> {
    pub(crate) fn new(
        world: &'a World,
        nodes: &'n mut Nodes,
        start: Poly<'_>,
        center: Vec3,
    ) -> Self {
        nodes.restart(world, start, center);
        nodes.open.push_new(0.0);
        Self { world, nodes }
    }

    /// The cheapest node that has not been yielded, and its polygon.
    #[inline]
    pub(crate) fn pop(&mut self) -> Option<(u32, Poly<'a>)> {
        let index = self.nodes.open.pop()?;
        Some((index, self.world.poly(self.nodes.list[index as usize].poly)?))
    }

    /// Offers the neighbours behind the links and portals that `is_open` accepts.
    #[inline]
    pub(crate) fn spread(
        &mut self,
        (index, poly): (u32, Poly<'_>),
        filter: &impl PolyFilter,
        is_open: impl Fn(&Link, Vec3, Vec3) -> bool,
    ) -> Result<()> {
        let from = self.nodes.list[index as usize];
        let previous = self.nodes.previous(&from);
        for link in
            poly.links().iter().filter(|link| link.target != previous && filter.admits(link.info()))
        {
            let (left, right) = link.portal(poly.outline());
            let known = self.nodes.find(link.node());
            if known.is_some_and(|node| !self.nodes.open.contains(node))
                || !is_open(link, left, right)
            {
                continue;
            }
            let position = known.map_or(plan::lerp(left, right, 0.5), |node| {
                self.nodes.list[node as usize].position
            });
            let step = Step {
                from: from.position,
                to: position,
                poly: poly.info(),
                previous,
                next: link.target,
            };
            let cost = from.cost + self.world.cost(filter, poly, &step)?;
            let node = Node { poly: link.target, position, cost, remaining: 0.0, parent: index };
            match known {
                None => {
                    self.nodes.insert(link.node(), node);
                    self.nodes.open.push_new(cost);
                }
                Some(known) if cost < self.nodes.list[known as usize].cost => {
                    self.nodes.list[known as usize] = node;
                    self.nodes.open.lower(known, cost);
                }
                Some(_) => {}
            }
        }
        Ok(())
    }
}
