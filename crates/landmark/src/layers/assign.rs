//! Walkable spans in, a layer for each out.
//!
//! Swept regions that touch are joined while they do not overlap. Then layers at about the same
//! height are joined too, even if they do not touch, since fewer layers are cheaper to store.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use crate::region::{FloorRange, Labels, RegionGraph, add_new, sweep};
use crate::{BuildError, CompactHeightfield, NULL_AREA};

/// Layers are not joined beyond this height in cells, so that most fit a byte.
const MAX_HEIGHT: u16 = 255;

/// The sizes of Recast's arrays, which `compat` keeps.
#[derive(Clone, Copy)]
struct Capacity {
    regions: usize,
    stacked: usize,
    beside: usize,
    queue: usize,
}

const RECAST: Capacity = Capacity { regions: 255, stacked: 63, beside: 16, queue: 64 };
const ANY: Capacity =
    Capacity { regions: usize::MAX, stacked: usize::MAX, beside: usize::MAX, queue: usize::MAX };

pub(super) struct Assignment {
    /// Each span's layer, counted from 1; 0 for none.
    pub(super) layer_of: Vec<u16>,
    /// By layer.
    pub(super) heights: Vec<FloorRange>,
}

#[derive(Default)]
struct Layer {
    members: Vec<u16>,
    heights: FloorRange,
    stacked: Vec<u16>,
}

impl Layer {
    fn of(label: u16, graph: &RegionGraph) -> Self {
        let heights = graph.regions[usize::from(label)].heights;
        Self { members: alloc::vec![label], heights, stacked: graph.stacked_with(label) }
    }

    fn can_take(&self, members: &[u16], heights: FloorRange) -> bool {
        let FloorRange { low, high } = self.heights.union(heights);
        high - low < MAX_HEIGHT && !members.iter().any(|label| self.stacked.contains(label))
    }

    fn take(&mut self, other: Self) {
        self.heights = self.heights.union(other.heights);
        self.members.extend(other.members);
        other.stacked.into_iter().for_each(|label| add_new(&mut self.stacked, label));
    }
}

pub(super) fn assign(
    field: &CompactHeightfield,
    border: usize,
    walkable_height: i32,
) -> Result<Assignment, BuildError> {
    let walkable: Vec<u8> =
        field.spans.areas.iter().map(|&area| u8::from(area != NULL_AREA)).collect();
    let (mut labelled, mut labels) = (alloc::vec![0; field.len()], Labels::from_one());
    sweep(field, border, &walkable, &mut labelled, &mut labels)?;
    let graph = RegionGraph::new(field, &labelled, labels.table_len() - 1);
    let regions = &graph.regions;

    let capacity = if field.frame.quirks.limits_heightfield_layers() { RECAST } else { ANY };
    let mut layers = join_touching(&graph, capacity);
    join_level(&mut layers, (walkable_height.clamp(0, 16_000) * 4) as u32);
    if regions.len() - 1 > capacity.regions
        || layers.iter().any(|layer| layer.stacked.len() > capacity.stacked)
    {
        let [x, y] = field.frame.tile;
        return Err(BuildError::LayerOverflow { x, y });
    }

    let mut by_label = alloc::vec![0; regions.len()];
    for (number, layer) in (1..).zip(&layers) {
        layer.members.iter().for_each(|&label| by_label[usize::from(label)] = number);
    }
    labelled.iter_mut().for_each(|label| *label = by_label[usize::from(*label)]);
    Ok(Assignment {
        layer_of: labelled,
        heights: layers.iter().map(|layer| layer.heights).collect(),
    })
}

fn join_touching(graph: &RegionGraph, capacity: Capacity) -> Vec<Layer> {
    let regions = &graph.regions;
    let (mut layers, mut placed) = (Vec::new(), alloc::vec![false; regions.len()]);
    for first in 1..regions.len() {
        if core::mem::replace(&mut placed[first], true) {
            continue;
        }
        let (mut layer, mut queue) = (Layer::of(first as u16, graph), VecDeque::from([first]));
        while let Some(member) = queue.pop_front() {
            for &label in regions[member].beside.iter().take(capacity.beside) {
                let (at, region) = (usize::from(label), &regions[usize::from(label)]);
                if !placed[at]
                    && queue.len() < capacity.queue
                    && layer.can_take(&[label], region.heights)
                {
                    placed[at] = true;
                    queue.push_back(at);
                    layer.take(Layer::of(label, graph));
                }
            }
        }
        layers.push(layer);
    }
    layers
}

/// Each layer in turn takes every other that it can, always the first of them.
fn join_level(layers: &mut Vec<Layer>, reach: u32) {
    for at in 0..layers.len() {
        let mut layer = core::mem::take(&mut layers[at]);
        let near =
            |a: &Layer, b: &Layer| u32::from(a.heights.low) <= u32::from(b.heights.high) + reach;
        while !layer.members.is_empty()
            && let Some(other) = layers.iter_mut().find(|other| {
                !other.members.is_empty()
                    && near(&layer, other)
                    && near(other, &layer)
                    && layer.can_take(&other.members, other.heights)
            })
        {
            layer.take(core::mem::take(other));
        }
        layers[at] = layer;
    }
    layers.retain(|layer| !layer.members.is_empty());
}
