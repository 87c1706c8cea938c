//! The costs of crossing a cluster, from each of its polygons to each of its portals.
//!
//! They are a function of the cluster, and are measured when a search first needs them. An edit only
//! forgets those that it outdates.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use once_cell::race::OnceBox;

use super::{Cluster, Islands};
use crate::keys::Unlocked;
use crate::search::{Flood, Nodes};
use crate::{NavMesh, PolyFilter, Result, Vec3};

/// Where to leave a polygon for a portal, and the cost from there.
#[derive(Debug, Clone, Copy)]
pub(super) struct Way {
    pub exit: Vec3,
    pub cost: f32,
}

impl<F: PolyFilter> Islands<F> {
    /// The way to each onward portal of a cluster from the polygon at `place`.
    #[inline]
    pub(super) fn ways_from<'a>(
        &self,
        cluster: &'a Cluster,
        place: u32,
        nodes: &mut Nodes,
    ) -> Result<&'a [Way]> {
        let width = cluster.onward_portals().len();
        if width == 0 {
            return Ok(&[]);
        }
        let ways = cluster.ways.get_or_try_init(|| self.measure(cluster, nodes).map(Box::new))?;
        Ok(ways.get(place as usize * width..).unwrap_or_default())
    }

    /// Floods a cluster from each of its portals.
    #[cold]
    fn measure(&self, cluster: &Cluster, nodes: &mut Nodes) -> Result<Arc<[Way]>> {
        let (world, clusters, width) =
            (&*self.mesh.0, &self.clusters, cluster.onward_portals().len());
        let mut ways =
            alloc::vec![Way { exit: Vec3::ZERO, cost: 0.0 }; cluster.polys.len() * width];
        for (column, portal) in cluster.onward_portals().iter().enumerate() {
            let mut flood =
                Flood::new(world, nodes, world.argument("mesh", portal.from)?, portal.position);
            while let Some(current @ (index, poly)) = flood.pop() {
                let node = flood.nodes.list[index as usize];
                let row = clusters.index_of(poly.node()).map_or(0, |index| index.place);
                ways[row as usize * width + column] = Way { exit: node.position, cost: node.cost };
                flood.spread(current, &Unlocked(&self.filter), |link, _, _| {
                    clusters.index_of(link.node()).is_some_and(|index| index.cluster == cluster.id)
                })?;
            }
        }
        Ok(ways.into())
    }
}

impl<F> Islands<F> {
    /// Forgets the ways over areas that cost something else in `mesh`.
    pub(super) fn reprice(&mut self, mesh: &NavMesh) {
        let costs = self.mesh.area_costs().iter().zip(mesh.area_costs()).zip(0..);
        let repriced =
            costs.fold(0, |areas, ((old, new), area)| areas | u64::from(old != new) << area);
        if repriced == 0 {
            return;
        }
        let outdated = self.clusters.iter().filter(|cluster| cluster.areas & repriced != 0);
        for id in Vec::from_iter(outdated.map(Cluster::id)) {
            if let Some(cluster) = self.clusters.get_mut(id) {
                cluster.ways = OnceBox::new();
            }
        }
    }
}
