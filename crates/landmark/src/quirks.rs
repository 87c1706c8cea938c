//! Each way in which Recast 1.6.0 differs from the default bake, as a predicate.
//!
//! A stage asks for the quirk that it means, so this file is the whole list. All are true under
//! [`compat`](crate::RecastConfig::compat), and none otherwise.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Quirks {
    #[default]
    None,
    Recast,
}

impl Quirks {
    pub(crate) fn of(config: &crate::RecastConfig) -> Self {
        if config.compat { Self::Recast } else { Self::None }
    }
}

macro_rules! predicates {
    ($($(#[$doc:meta])+ $name:ident,)*) => {
        impl Quirks {$(
            $(#[$doc])+
            #[inline]
            pub(crate) fn $name(self) -> bool {
                self == Self::Recast
            }
        )*}
    };
}

// The grid.
predicates! {
    /// Vertices that no triangle uses stretch the bounds.
    bounds_unused_vertices,
    /// Cells start at the level's lowest corner, so a floor there lies a whole cell too high.
    starts_cells_at_level_corner,
    /// The last tiles reach beyond the bounds.
    overshoots_bounds,
    /// Each tile has an origin of its own, so rounding differs between tiles.
    restarts_lattice_in_each_tile,
    /// Spans have 13 bits of height, and what lies above is flattened.
    flattens_tall_levels,
}

// Spans and areas.
predicates! {
    /// Each cut of a triangle starts from what the last one left, in world units.
    clips_incrementally,
    /// A joined span keeps the newer area, however deeply that is buried.
    keeps_buried_areas,
    /// Closed pieces are hollow, so the ground inside a box stays.
    keeps_ground_inside_solids,
    /// The climb is rounded down to whole cells, so a step within it can be refused.
    rounds_climb_down,
    /// A smooth slope counts as a ledge once it rises more than the climb over two cells.
    limits_slopes_by_climb,
    /// A steep face with no ground under it blocks, however low it is.
    blocks_at_low_steep_faces,
    /// Headroom is kept in a byte.
    caps_headroom,
    /// Links reach only the lowest 63 spans of a column, and need not have one back.
    makes_one_way_links,
    /// The agent's radius is measured in a byte.
    wraps_wide_radius,
    /// Erosion counts a diagonal as 1.5 cells, so ground stays nearer than the radius to a turned wall.
    overrates_diagonal_distances,
    /// A shape's cells are rounded towards zero, so one just before the grid marks its first cells.
    truncates_marked_cells,
    /// A volume of area 0 is marked after erosion, so agents come right up to it.
    lets_agents_touch_blocked_volumes,
}

// Regions and layers.
predicates! {
    /// Ground that is nowhere three cells wide gets no region.
    skips_narrow_ground,
    /// A small island stays if a tile's border crosses it.
    keeps_islands_across_tiles,
    /// A region can spread up a spiral until it lies over itself.
    keeps_overlapping_regions,
    /// The layer partition joins different areas, which loses all but one.
    joins_layers_across_areas,
    /// A small layer is dropped even in the middle of a large island, which leaves a hole.
    drops_small_layers,
    /// Heightfield layers have arrays of fixed sizes, and heights in bytes.
    limits_heightfield_layers,
}

// Contours.
predicates! {
    /// The walk round a region stops after 39,999 steps.
    abandons_long_outlines,
    /// A region of one cell has no outline, though its neighbours may go round it.
    skips_one_cell_regions,
    /// Where an obstacle touches a shared edge at one corner, only one region keeps that corner.
    cuts_off_touching_corners,
    /// Simplified outlines may cross each other.
    leaves_outlines_tangled,
    /// Areas are rounded, so the very smallest holes pass for outlines.
    overlooks_tiny_holes,
    /// A hole's diagonal is not tested against two edges, picked by the wrong index.
    lets_hole_diagonals_cross,
}

// Polygons and detail.
predicates! {
    /// A diagonal is tested at one end only, which fails where an outline meets itself.
    tests_diagonals_at_one_end,
    /// Polygons may be flat, upside down, on top of each other, or concave in world units.
    keeps_unsound_polygons,
    /// There is room for as many polygons as there were triangles, and the rest are dropped.
    drops_surplus_polygons,
    /// Meshes that are merged are taken to start at one height.
    merges_at_one_height,
    /// Heights are sampled by Recast's own method, and placed a cell above the spans.
    samples_heights_sparsely,
}
