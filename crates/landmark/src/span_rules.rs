//! Which spans are walkable and which are linked. A voxel mesh must decide that from the spans alone. An
//! exact one asks the triangles later, so it lets through all that rounding could have closed.

use crate::frame::Frame;
use crate::heightfield::cells;
use crate::rasterize::SlopeLimit;
use crate::{
    Heightfield, RecastConfig, RecastContext, filter_ledge_spans,
    filter_low_hanging_walkable_obstacles, filter_walkable_low_height_spans,
};

/// Heights count cells.
#[derive(Clone, Copy)]
pub(crate) struct SpanRules {
    pub(crate) slope: SlopeLimit,
    pub(crate) headroom: i32,
    /// The greatest rise between linked spans.
    pub(crate) link_climb: i32,
    pub(crate) climb: i32,
    filters_ledges: bool,
}

impl SpanRules {
    pub(crate) fn strict(config: &RecastConfig) -> Self {
        let climb = config.climb_in_cells();
        Self {
            slope: SlopeLimit::new(config.walkable_slope_angle),
            headroom: config.walkable_height,
            link_climb: climb,
            climb,
            filters_ledges: true,
        }
    }

    pub(crate) fn lenient(config: &RecastConfig, frame: &Frame) -> Self {
        let (headroom, climb) = ((config.walkable_height - 2).max(1), config.climb_in_cells());
        let on_a_slope = climb.saturating_add(frame.smooth_rise(1, cells(headroom)).into());
        Self {
            // Levels are full of ramps at just the limit. A hundredth of a degree more keeps rounding
            // from making some of their triangles too steep.
            slope: SlopeLimit::new((config.walkable_slope_angle + 0.01).min(90.0)),
            headroom,
            link_climb: on_a_slope.min(headroom - 1).max(climb),
            climb,
            filters_ledges: false,
        }
    }

    pub(crate) fn filter(&self, ctx: &RecastContext, field: &mut Heightfield) {
        filter_low_hanging_walkable_obstacles(ctx, field, self.climb);
        if self.filters_ledges {
            filter_ledge_spans(ctx, field, self.headroom, self.climb);
        }
        filter_walkable_low_height_spans(ctx, field, self.headroom);
    }
}
