//! Which clusters can be reached from which.
//!
//! Islands are the strongly connected components of the cluster graph, by Kosaraju's algorithm.
//! Only one-way connections lead between islands, and each island that one touches has a row of bits
//! for the others that it leads to.
//!
//! After an edit, `patch` first checks whether anything has changed for the clusters around it.

mod patch;

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use super::clusters::Clusters;
use crate::nav_mesh::SharedTable;
use crate::{Result, check};

const NONE: u32 = u32::MAX;

/// The rows take the square of this in bits, which is 128 MB.
const MAX_LINKED: usize = 1 << 15;

#[derive(Clone, Default)]
pub(super) struct Reach {
    /// By cluster: the label of its island.
    labels: SharedTable<u32>,
    /// Every label is below this.
    label_limit: u32,
    /// The labels below that which no island has, in order.
    free_labels: Vec<u32>,
    /// By label: its row, if it has one.
    rows: Arc<[u32]>,
    bits: Arc<[u64]>,
    row_len: usize,
}

impl Reach {
    pub(super) fn new(clusters: &Clusters) -> Result<Self> {
        let mut edges: Vec<_> = clusters
            .iter()
            .flat_map(|from| from.portals.iter().map(|portal| (portal.cluster, from.id)))
            .collect();
        edges.sort_unstable();
        let (islands, count) = label(clusters, &edges);
        let between = edges
            .iter()
            .map(|&(to, from)| (islands[from as usize] as usize, islands[to as usize] as usize));
        let mut between: Vec<_> = between.filter(|(from, to)| from != to).collect();
        between.sort_unstable();

        let (mut rows, mut linked) = (vec![NONE; count], 0);
        for island in between.iter().flat_map(|&(from, to)| [from, to]) {
            if rows[island] == NONE {
                (rows[island], linked) = (linked as u32, linked + 1);
            }
        }
        check::limit(
            "islands joined one way",
            linked,
            MAX_LINKED,
            "make some connections two-way",
        )?;
        let row_len = linked.div_ceil(64);
        let mut bits = vec![0; linked * row_len];
        // Edges lead to higher numbers, so going backwards finds each target's row complete.
        for (from, to) in
            between.iter().rev().map(|&(from, to)| (rows[from] as usize, rows[to] as usize))
        {
            (0..row_len).for_each(|word| bits[from * row_len + word] |= bits[to * row_len + word]);
            bits[from * row_len + to / 64] |= 1 << (to % 64);
        }
        let mut labels = SharedTable::default();
        islands
            .into_iter()
            .enumerate()
            .for_each(|(cluster, label)| *labels.get_mut(cluster) = label);
        let (label_limit, free_labels) = (count as u32, Vec::new());
        Ok(Self { labels, label_limit, free_labels, rows: rows.into(), bits: bits.into(), row_len })
    }

    pub(super) fn count(&self) -> usize {
        self.label_limit as usize - self.free_labels.len()
    }

    /// The number of a cluster's island, below `count`.
    pub(super) fn island(&self, cluster: u32) -> usize {
        let label = self.label_of(cluster);
        label as usize - self.free_labels.partition_point(|&free| free < label)
    }

    #[inline]
    fn label_of(&self, cluster: u32) -> u32 {
        self.labels.get(cluster as usize).copied().unwrap_or(NONE)
    }

    #[inline]
    pub(super) fn leads(&self, from_cluster: u32, to_cluster: u32) -> bool {
        let [from, to] = [from_cluster, to_cluster].map(|cluster| self.label_of(cluster) as usize);
        let [row, column] =
            [from, to].map(|island| self.rows.get(island).filter(|&&row| row != NONE));
        from == to
            || row.zip(column).is_some_and(|(&row, &column)| {
                self.bits[row as usize * self.row_len + column as usize / 64] >> (column % 64) & 1
                    == 1
            })
    }
}

/// Each cluster's island, numbered so that edges lead upwards, and the count. `edges` holds the
/// target and then the source of each, sorted.
fn label(clusters: &Clusters, edges: &[(u32, u32)]) -> (Vec<u32>, usize) {
    let (mut islands, mut count, mut stack) =
        (vec![NONE; clusters.id_limit as usize], 0, Vec::new());
    for first in finishing_order(clusters).into_iter().rev() {
        if islands[first as usize] != NONE {
            continue;
        }
        stack.push(first);
        while let Some(cluster) = stack.pop() {
            if islands[cluster as usize] == NONE {
                islands[cluster as usize] = count;
                let incoming = edges[edges.partition_point(|edge| edge.0 < cluster)..].iter();
                stack.extend(incoming.take_while(|edge| edge.0 == cluster).map(|edge| edge.1));
            }
        }
        count += 1;
    }
    (islands, count as usize)
}

/// The clusters in the order in which a depth-first search leaves them.
fn finishing_order(clusters: &Clusters) -> Vec<u32> {
    let (mut seen, mut order, mut stack) =
        (vec![false; clusters.id_limit as usize], Vec::new(), Vec::new());
    let mut is_new = |id: u32| !core::mem::replace(&mut seen[id as usize], true);
    for first in clusters.iter() {
        stack.extend(is_new(first.id).then(|| (first.id, first.portals.iter())));
        while let Some((id, portals)) = stack.last_mut() {
            match portals.find(|portal| is_new(portal.cluster)) {
                Some(next) => {
                    stack.push((next.cluster, clusters.get(next.cluster).portals.iter()));
                }
                None => {
                    order.push(*id);
                    stack.pop();
                }
            }
        }
    }
    order
}
