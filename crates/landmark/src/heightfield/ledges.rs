//! The ledge filter: compares each walkable span with the four columns beside it.

use alloc::vec::Vec;

use super::{Node, Row, SKY};
use crate::parallel::{map, ranges};
use crate::{Heightfield, NULL_AREA, RecastContext, TimerCategory};

/// Makes spans unwalkable that lie beside a drop of more than `walkable_climb` cells, or on a
/// slope that rises more than that from one side of them to the other.
///
/// A drop counts only where the agent, `walkable_height` cells tall, fits over its edge.
#[doc(alias = "rcFilterLedgeSpans")]
pub fn filter_ledge_spans(
    ctx: &RecastContext,
    field: &mut Heightfield,
    walkable_height: i32,
    walkable_climb: i32,
) {
    ctx.timed(TimerCategory::Filter, || {
        let agent = Agent { height: walkable_height, climb: walkable_climb.max(0) };
        let found = map(ranges(field.height(), field.bands(ctx)), |band| {
            let mut ledges = Vec::new();
            band.for_each(|z| agent.find_in_row(field, z, &mut ledges));
            ledges
        });
        for [z, index] in found.into_iter().flatten() {
            field.rows[z as usize].node_mut(index as usize).set_area(NULL_AREA);
        }
    });
}

#[derive(Clone, Copy)]
struct Agent {
    height: i32,
    climb: i32,
}

impl Agent {
    fn find_in_row(self, field: &Heightfield, z: usize, ledges: &mut Vec<[u32; 2]>) {
        let width = field.width();
        let outside = Row::default();
        let [south, row, north] =
            [z.wrapping_sub(1), z, z + 1].map(|z| field.rows.get(z).unwrap_or(&outside));
        let [below, here, above] = [south, row, north].map(|row| row.lowest(width));
        for (x, lowest) in here.iter().enumerate() {
            if lowest.is_highest() && lowest.area == NULL_AREA {
                continue;
            }
            let sides = (here.get(x.wrapping_sub(1)), here.get(x + 1), below.get(x), above.get(x));
            let mut span = Some((x, lowest));
            if let (Some(west), Some(east), Some(south), Some(north)) = sides
                && self.is_plain_ground(lowest, [west, east, south, north])
            {
                continue;
            }
            let on_rim = x == 0 || z == 0 || x + 1 == width || z + 1 == field.height();
            while let Some((index, node)) = span {
                span = row.above(node);
                let gap = [node.max, span.map_or(SKY, |(_, above)| above.min)].map(i32::from);
                let beside = || [(row, x - 1), (row, x + 1), (south, x), (north, x)];
                if node.area != NULL_AREA && (on_rim || self.is_ledge(gap, beside())) {
                    ledges.push([z as u32, index as u32]);
                }
            }
        }
    }

    /// The usual case in one test: five single spans whose tops are all within a step.
    #[inline]
    fn is_plain_ground(self, centre: &Node, sides: [&Node; 4]) -> bool {
        let (mut low, mut high, mut single) = (centre.max, centre.max, centre.is_highest());
        for side in sides {
            (low, high) = (low.min(side.max), high.max(side.max));
            single &= side.is_highest();
        }
        // No side can then hang more than the agent's height above the centre.
        single & (low > 0) & (i32::from(high - low) <= self.climb.min(self.height))
    }

    #[inline]
    fn is_ledge(self, [floor, ceiling]: [i32; 2], beside: [(&Row, usize); 4]) -> bool {
        let fits =
            |bottom: i32, top: u16| ceiling.min(top.into()) - floor.max(bottom) > self.height;
        let (mut low, mut high) = (floor, floor);
        for (row, x) in beside {
            let mut node = row.nodes().get(x).unwrap_or(&Node::EMPTY);
            // Below the lowest span, or in an empty column, there is nothing to land on.
            if fits(floor, node.min) {
                return true;
            }
            while !node.is_empty() {
                let next = row.above(node).map_or(&Node::EMPTY, |(_, above)| above);
                let side = i32::from(node.max);
                if side - floor > self.climb {
                    break;
                }
                if fits(side, next.min) {
                    (low, high) = (low.min(side), high.max(side));
                }
                node = next;
            }
        }
        high - low > self.climb
    }
}
