//! The polygons that can be walked to within a circle or a convex shape.

use alloc::vec::Vec;
use core::ops::Deref;

use crate::search::{Flood, NO_NODE, Node};
use crate::{
    DetourError, IntoVec3, NavMeshQuery, Poly, PolyFilter, PolyRef, Result, Vec3, check, plan,
};

/// A polygon that a search around a point came to.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct ReachedPoly {
    /// The polygon or off-mesh connection.
    pub poly: PolyRef,
    /// The one from which it was entered; `None` for the start.
    pub parent: Option<PolyRef>,
    /// The cost from the centre to the edge by which it was entered.
    pub cost: f32,
}

/// The polygons around a point, each after its parent. Derefs to a slice.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ReachedPolys(Vec<ReachedPoly>);

impl ReachedPolys {
    /// The corridor from the start to `poly`, if that was reached.
    #[doc(alias = "getPathFromDijkstraSearch")]
    pub fn path_to(&self, poly: PolyRef) -> Option<Vec<PolyRef>> {
        let (mut path, mut wanted) = (Vec::new(), poly);
        for reached in self.0.iter().rev() {
            if reached.poly == wanted {
                path.push(wanted);
                wanted = reached.parent.unwrap_or_default();
            }
        }
        path.reverse();
        (!path.is_empty()).then_some(path)
    }

    fn push(&mut self, nodes: &[Node], node: &Node) {
        let parent = (node.parent != NO_NODE).then(|| nodes[node.parent as usize].poly);
        self.0.push(ReachedPoly { poly: node.poly, parent, cost: node.cost });
    }
}

impl Deref for ReachedPolys {
    type Target = [ReachedPoly];

    fn deref(&self) -> &[ReachedPoly] {
        &self.0
    }
}

impl NavMeshQuery<'_> {
    /// The polygons that can be reached from `center` on `start_ref` through openings that touch a
    /// circle, in order of cost.
    #[doc(alias = "findPolysAroundCircle")]
    pub fn find_polys_around_circle(
        &mut self,
        start_ref: PolyRef,
        center: impl IntoVec3,
        radius: f32,
        filter: &impl PolyFilter,
    ) -> Result<ReachedPolys> {
        let mut found = ReachedPolys::default();
        self.find_polys_around_circle_into(start_ref, center, radius, filter, &mut found)
            .map(|()| found)
    }

    /// Like [`find_polys_around_circle`](Self::find_polys_around_circle), reusing `found`.
    pub fn find_polys_around_circle_into(
        &mut self,
        start_ref: PolyRef,
        center: impl IntoVec3,
        radius: f32,
        filter: &impl PolyFilter,
        found: &mut ReachedPolys,
    ) -> Result<()> {
        let (center, radius) = (
            check::position("center", center.into_vec3())?,
            check::non_negative("radius", radius)?,
        );
        self.flood(start_ref, center, filter, found, |left, right| {
            plan::to_segment(center, left, right).0 <= radius * radius
        })
    }

    /// The same within a convex shape of either winding. Costs count from the mean of its corners.
    #[doc(alias = "findPolysAroundShape")]
    pub fn find_polys_around_shape<P: IntoVec3 + Copy>(
        &mut self,
        start_ref: PolyRef,
        shape: &[P],
        filter: &impl PolyFilter,
    ) -> Result<ReachedPolys> {
        let corners = shape.iter().map(|corner| check::position("shape", corner.into_vec3()));
        let mut corners = corners.collect::<Result<Vec<_>>>()?;
        if corners.len() < 3 {
            return Err(DetourError::invalid(
                "shape",
                format_args!("has {} corners; it needs at least 3", corners.len()),
            ));
        }
        let center = corners.iter().sum::<Vec3>() * (1.0 / corners.len() as f32);
        if plan::area(&corners) < 0.0 {
            corners.reverse();
        }
        let mut found = ReachedPolys::default();
        self.flood(start_ref, center, filter, &mut found, |left, right| {
            plan::segment_touches(left, right, &corners)
        })?;
        Ok(found)
    }

    fn flood(
        &mut self,
        start_ref: PolyRef,
        center: Vec3,
        filter: &impl PolyFilter,
        found: &mut ReachedPolys,
        touches: impl Fn(Vec3, Vec3) -> bool,
    ) -> Result<()> {
        let world = &*self.mesh.0;
        let start = world.argument("start_ref", start_ref)?;
        filter.validate()?;
        let mut flood = Flood::new(world, &mut self.nodes, start, center);
        found.0.clear();
        while let Some(current @ (index, _)) = flood.pop() {
            found.push(&flood.nodes.list, &flood.nodes.list[index as usize]);
            flood.spread(current, filter, |_, left, right| touches(left, right))?;
        }
        Ok(())
    }

    /// The ground polygons within a circle that do not overlap each other as seen from above: the
    /// local floor, for collision against walls. They come breadth first, with a cost of 0.
    #[doc(alias = "findLocalNeighbourhood")]
    pub fn find_local_neighbourhood(
        &mut self,
        start_ref: PolyRef,
        center: impl IntoVec3,
        radius: f32,
        filter: &impl PolyFilter,
    ) -> Result<ReachedPolys> {
        let mut found = ReachedPolys::default();
        self.find_local_neighbourhood_into(start_ref, center, radius, filter, &mut found)
            .map(|()| found)
    }

    /// Like [`find_local_neighbourhood`](Self::find_local_neighbourhood), reusing `found`.
    pub fn find_local_neighbourhood_into(
        &mut self,
        start_ref: PolyRef,
        center: impl IntoVec3,
        radius: f32,
        filter: &impl PolyFilter,
        found: &mut ReachedPolys,
    ) -> Result<()> {
        let (world, nodes) = (&*self.mesh.0, &mut self.nodes);
        let (center, radius) = (
            check::position("center", center.into_vec3())?,
            check::non_negative("radius", radius)?,
        );
        nodes.restart(world, world.argument("start_ref", start_ref)?, center);
        found.0.clear();
        // A crowd reuses the list for every agent, and should not meet its largest need mid-game.
        found.0.reserve(64);
        found.push(&nodes.list, &nodes.list[0]);
        let mut index = 0;
        while let Some(poly) = found.get(index).and_then(|reached| world.poly(reached.poly)) {
            for link in poly
                .links()
                .iter()
                .filter(|link| link.edge().is_some() && filter.admits(link.info()))
            {
                let (left, right) = link.portal(poly.outline());
                if nodes.find(link.node()).is_some()
                    || plan::to_segment(center, left, right).0 > radius * radius
                {
                    continue;
                }
                // The nodes only mark what has been looked at; `found` is the queue.
                nodes.insert(link.node(), nodes.list[0]);
                let strangers = found.iter().filter(|other| poly.link_to(other.poly).is_none());
                let mut strangers = strangers.filter_map(|other| world.poly(other.poly));
                if world
                    .poly(link.target)
                    .is_some_and(|next| !strangers.any(|other| overlap(next, other)))
                {
                    found.0.push(ReachedPoly {
                        poly: link.target,
                        parent: Some(poly.reference()),
                        cost: 0.0,
                    });
                }
            }
            index += 1;
        }
        Ok(())
    }
}

/// Linked polygons are side by side, even where two tiles round their border into an overlap.
fn overlap(a: Poly<'_>, b: Poly<'_>) -> bool {
    a.link_to(b.reference()).is_none() && plan::polygons_overlap(&a.corners(), &b.corners())
}
