//! The part of the world that one bake covers. Each stage hands it on to the next.

use landmark_common::Vec3;
use landmark_common::geometry::grid_size;
use landmark_common::math::ceil;

use crate::config::FLOOR_SLACK;
use crate::quirks::Quirks;
use crate::{AgentSize, ConfigError, Lattice, RecastConfig};

/// Heights are 16-bit, and the agent's headroom must fit above the highest floor.
const HEIGHT_CELLS: i32 = 65_534;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frame {
    pub(crate) lattice: Lattice,
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) bmin: Vec3,
    pub(crate) bmax: Vec3,
    pub(crate) tile: [i32; 2],
    pub(crate) agent: AgentSize,
    pub(crate) quirks: Quirks,
    pub(crate) voxel_rules: VoxelRules,
}

/// What only the stages up to erosion need to know. A stored layer is past them, and has the default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct VoxelRules {
    /// The cell heights that the steepest walkable slope rises from one cell to the next.
    pub(crate) slope_rise: f32,
    /// The cells on each side that belong to other tiles.
    pub(crate) border: usize,
    /// On x and z, the first of the level's cells that is not wholly within its bounds.
    pub(crate) level_end: Option<[i32; 2]>,
}

impl Frame {
    /// The whole level that a valid `config` with bounds describes, whatever its size.
    ///
    /// Cell heights count from the world's y = 0, so ground gets the same floor in every bake. The
    /// grid starts below the bounds, since a span needs a cell under its top.
    pub(crate) fn level(config: &RecastConfig) -> Result<Self, ConfigError> {
        if Quirks::of(config).starts_cells_at_level_corner() {
            return Self::at_bounds(config);
        }
        let RecastConfig { bmin, ch, .. } = *config;
        let lowest_floor = ceil(bmin.y / ch - FLOOR_SLACK);
        let mut frame = Self::at_bounds(config)?;
        frame.bmin.y = ((lowest_floor - 1.0) * ch).min(bmin.y);
        frame.lattice.origin = frame.bmin;
        Ok(frame)
    }

    /// The same, with cells that start exactly at the lowest corner of the bounds.
    pub(crate) fn at_bounds(config: &RecastConfig) -> Result<Self, ConfigError> {
        let RecastConfig { bmin, bmax, cs, ch, .. } = *config;
        let derived = grid_size(bmin, bmax, cs);
        // A size that is far from the bounds' was left behind by a change of cells or bounds.
        let or_derived = |given: i32, axis: usize| {
            if given > 0 && given.abs_diff(derived[axis]) <= 1 {
                given
            } else {
                derived[axis].max(1)
            }
        };
        Ok(Self {
            lattice: Lattice { origin: bmin, offset: [0, 0], cs, ch },
            width: or_derived(config.width, 0) as usize,
            height: or_derived(config.height, 1) as usize,
            bmin,
            bmax,
            tile: [0, 0],
            agent: config.agent_size(),
            quirks: Quirks::of(config),
            voxel_rules: VoxelRules { slope_rise: config.slope_rise(), ..VoxelRules::default() },
        })
        .and_then(|frame| frame.check_height_range(config))
    }

    fn check_height_range(self, config: &RecastConfig) -> Result<Self, ConfigError> {
        let max_range = (HEIGHT_CELLS - config.walkable_height - 2) as f32 * config.ch;
        if !self.quirks.flattens_tall_levels() && self.bmax.y - self.bmin.y > max_range {
            let (min, max) = (self.bmin.y, self.bmax.y);
            return Err(ConfigError::HeightRangeTooLarge { min, max, max_range });
        }
        Ok(self)
    }

    /// Tile (`x`, `z`) of this level, of `size` cells, with `border` more on each side.
    pub(crate) fn tile(&self, [x, z]: [i32; 2], size: [i32; 2], border: i32) -> Self {
        let [width, height] = size.map(|cells| (cells + 2 * border) as usize);
        // Bounds that end on a cell's side must not lose that cell to rounding.
        let whole_cells = (self.bmax - self.bmin) / self.lattice.cs + 0.05;
        let level_end = (!self.quirks.overshoots_bounds())
            .then_some([whole_cells.x as i32, whole_cells.z as i32]);
        let voxel_rules = VoxelRules { border: border as usize, level_end, ..self.voxel_rules };
        let tile = Self { width, height, tile: [x, z], voxel_rules, ..*self };
        if !self.quirks.restarts_lattice_in_each_tile() {
            return tile.moved_to([x * size[0] - border, z * size[1] - border]);
        }
        let [width, depth, pad] =
            [size[0], size[1], border].map(|cells| cells as f32 * self.lattice.cs);
        let corner = |x: i32, y: f32, z: i32, pad: f32| {
            Vec3::new(self.bmin.x + x as f32 * width + pad, y, self.bmin.z + z as f32 * depth + pad)
        };
        tile.restarted_at(corner(x, self.bmin.y, z, -pad), corner(x + 1, self.bmax.y, z + 1, pad))
    }

    /// What is left after taking `border` cells off each side.
    pub(crate) fn without_border(&self, border: usize) -> Self {
        if border == 0 {
            return *self;
        }
        let width = self.width.saturating_sub(2 * border);
        let inner = Self { width, height: self.height.saturating_sub(2 * border), ..*self };
        if !self.quirks.restarts_lattice_in_each_tile() {
            return inner.moved_to(self.lattice.offset.map(|cell| cell + border as i32));
        }
        let pad = border as f32 * self.lattice.cs;
        let pad = Vec3::new(pad, 0.0, pad);
        inner.restarted_at((self.bmin + pad).with_y(self.bmin.y), self.bmax - pad)
    }

    pub(crate) fn moved_to(mut self, offset: [i32; 2]) -> Self {
        self.lattice.offset = offset;
        self.bmin = self.lattice.position(0, 0, 0);
        self.bmax =
            self.lattice.position(self.width as i32, 0, self.height as i32).with_y(self.bmax.y);
        self
    }

    fn restarted_at(self, bmin: Vec3, bmax: Vec3) -> Self {
        Self { lattice: Lattice { origin: bmin, ..self.lattice }, bmin, bmax, ..self }
    }

    /// One of the agent's sizes, which are whole cells already.
    pub(crate) fn in_cell_heights(&self, size: f32) -> u16 {
        (size / self.lattice.ch + 0.5) as u16
    }

    /// The cells that a smooth walkable slope can rise over `run` cells, for an agent `height` cells
    /// tall. It stays below that height, or a slope would join one storey to the next.
    pub(crate) fn smooth_rise(&self, run: u16, height: u16) -> u16 {
        if self.quirks.limits_slopes_by_climb() {
            return 0;
        }
        let rise = ceil(f32::from(run) * self.voxel_rules.slope_rise - 1e-3) as u16;
        rise.min(height.saturating_sub(1).saturating_mul(run))
    }

    /// In a large grid each stage frees its memory for the next: the peak then matters more than
    /// the cost of asking again for the next tile.
    pub(crate) fn reuses_memory(&self) -> bool {
        self.cell_count() <= 200 * 200
    }

    /// The cells on x and on z.
    pub(crate) fn size(&self) -> glam::IVec2 {
        glam::IVec2::new(self.width as i32, self.height as i32)
    }

    pub(crate) fn cell_count(&self) -> usize {
        self.width * self.height
    }
}
