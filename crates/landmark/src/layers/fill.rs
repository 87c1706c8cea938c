//! Writes each span into the grids of its layer.

use alloc::vec;
use alloc::vec::Vec;

use super::HeightfieldLayer;
use super::assign::Assignment;
use crate::region::FloorRange;
use crate::{CompactHeightfield, NULL_AREA};

pub(super) fn fill(
    field: &CompactHeightfield,
    border: usize,
    assignment: &Assignment,
) -> Vec<HeightfieldLayer> {
    let frame = field.frame.without_border(border);
    let cells = frame.cell_count();
    let empty = |&FloorRange { low, high }| HeightfieldLayer {
        frame,
        height_range: [low, high],
        used: [[frame.width, frame.height], [0, 0]],
        heights: vec![HeightfieldLayer::EMPTY; cells],
        areas: vec![NULL_AREA; cells],
        connections: vec![0; cells],
    };
    let mut layers: Vec<HeightfieldLayer> = assignment.heights.iter().map(empty).collect();
    for (x, z) in (0..frame.height).flat_map(|z| (0..frame.width).map(move |x| (x, z))) {
        for span in field.cell(x + border, z + border) {
            if let Some(layer) = usize::from(assignment.layer_of[span]).checked_sub(1) {
                layers[layer].write(field, &assignment.layer_of, span, [x, z]);
            }
        }
    }
    layers
}

impl HeightfieldLayer {
    fn write(
        &mut self,
        field: &CompactHeightfield,
        layer_of: &[u16],
        span: usize,
        [x, z]: [usize; 2],
    ) {
        // Recast's heights are bytes, and wrap round on a tall slope.
        let mask = if field.frame.quirks.limits_heightfield_layers() { 0xff } else { u16::MAX };
        let height_of = |span: usize| field.floor(span).saturating_sub(self.height_range[0]) & mask;
        let (mut height, mut connections) = (height_of(span), 0);
        for (dir, side) in field.spans.links[span].map(|side| side as usize).into_iter().enumerate()
        {
            if layer_of[side] == layer_of[span] {
                connections |= 1 << dir;
            } else if field.spans.areas[side] != NULL_AREA {
                connections |= 16 << dir;
                height = height.max(height_of(side));
            }
        }
        let cell = x + z * self.frame.width;
        (self.heights[cell], self.areas[cell], self.connections[cell]) =
            (height, field.spans.areas[span], connections);
        let [min, max] = self.used;
        self.used = [[min[0].min(x), min[1].min(z)], [max[0].max(x), max[1].max(z)]];
    }
}
