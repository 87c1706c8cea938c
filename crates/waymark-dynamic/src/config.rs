//! The settings of a dynamic mesh.

use landmark::{AgentProfile, RecastConfig};
use landmark_common::geometry::bounds;
use waymark::{MAX_AREAS, PolyFlags};

use crate::{DynamicError, IntoVec3, Result, Vec3};

/// Where a world that needs bounds ends, unless it says otherwise.
const USUAL_BOUNDS: (Vec3, Vec3) =
    (Vec3::new(-100.0, -20.0, -100.0), Vec3::new(100.0, 80.0, 100.0));

/// The world, the cells and the agent, in world units. The defaults suit a person in metres.
#[derive(Debug, Clone, PartialEq)]
pub struct DynamicNavMeshConfig {
    /// The lowest corner of the world. By default both corners are infinite, and the world is as large
    /// as what is in it. If only the other is set, this one is (-100, -20, -100).
    pub world_min: Vec3,
    /// The highest corner. Leave room for what colliders will add. If only the other is set, this one
    /// is (100, 80, 100).
    pub world_max: Vec3,
    /// The width of a cell. Above 0. Default: 0.3.
    pub cell_size: f32,
    /// The height of a cell. Above 0. Default: 0.2.
    pub cell_height: f32,
    /// The headroom that the agent needs. Above 0. Default: 2.
    pub walkable_height: f32,
    /// How far the agent's centre stays from walls. 0 or more. Default: 0.6.
    pub walkable_radius: f32,
    /// The highest step that the agent takes. 0 or more. Default: 0.9.
    pub walkable_climb: f32,
    /// The steepest walkable slope, in degrees. 0 to 90. Default: 45.
    pub walkable_slope_angle: f32,
    /// The precision, the settings of regions, contours, polygons and detail, and the limits. Its own
    /// bounds, cells, agent, tile size and `compat` are not used.
    pub recast: RecastConfig,
    /// The flags for each area id of the mesh, where plain ground is 0. Default: `WALK` for all.
    pub area_flags: [PolyFlags; MAX_AREAS],
    #[doc(hidden)]
    pub _more: (),
}

impl Default for DynamicNavMeshConfig {
    fn default() -> Self {
        Self::for_agent(AgentProfile::default())
    }
}

impl DynamicNavMeshConfig {
    /// The default settings, with the size and the cells of this agent.
    pub fn for_agent(agent: AgentProfile) -> Self {
        Self {
            world_min: Vec3::NEG_INFINITY,
            world_max: Vec3::INFINITY,
            cell_size: agent.cell_size,
            cell_height: agent.cell_height,
            walkable_height: agent.height,
            walkable_radius: agent.radius,
            walkable_climb: agent.max_climb,
            walkable_slope_angle: agent.max_slope,
            recast: RecastConfig::default()
                .with_precision(agent.precision)
                .with_min_region_area(RecastConfig::for_agent(agent).min_region_area),
            area_flags: [PolyFlags::WALK; MAX_AREAS],
            _more: (),
        }
    }

    landmark_common::setters! {
        with_world_min => world_min: impl IntoVec3 = world_min.into_vec3(),
        with_world_max => world_max: impl IntoVec3 = world_max.into_vec3(),
        with_cell_size => cell_size: f32,
        with_cell_height => cell_height: f32,
        with_walkable_height => walkable_height: f32,
        with_walkable_radius => walkable_radius: f32,
        with_walkable_climb => walkable_climb: f32,
        with_walkable_slope_angle => walkable_slope_angle: f32,
        with_recast => recast: RecastConfig,
        with_area_flags => area_flags: impl Fn(u8) -> PolyFlags = core::array::from_fn(|area| area_flags(area as u8)),
    }

    /// Sets both corners of the world.
    #[must_use]
    pub fn with_bounds(self, min: impl IntoVec3, max: impl IntoVec3) -> Self {
        self.with_world_min(min).with_world_max(max)
    }

    /// Fits the world to `vertices` (x, y, z), with `headroom` above them for colliders. It gets the
    /// cells that any other bake of them has, so set the cell size first.
    #[must_use]
    pub fn with_bounds_around(self, vertices: &[f32], headroom: f32) -> Self {
        let (min, max) = bounds(vertices.as_chunks::<3>().0).unwrap_or_default();
        let cells = RecastConfig::default().with_cell_size(self.cell_size);
        let cells = cells.with_bounds_around(min, max + Vec3::Y * headroom);
        self.with_bounds(cells.bmin, cells.bmax)
    }

    /// Checks every field, and names the first that is out of range.
    pub fn validate(&self) -> Result<()> {
        self.in_cells().map(drop)
    }

    pub(crate) fn is_endless(&self) -> bool {
        (self.world_min, self.world_max) == (Vec3::NEG_INFINITY, Vec3::INFINITY)
    }

    /// The settings of every tile's bake. An endless world has the usual bounds in them, but never
    /// uses those.
    pub(crate) fn in_cells(&self) -> Result<RecastConfig> {
        let min =
            Vec3::select(self.world_min.cmpeq(Vec3::NEG_INFINITY), USUAL_BOUNDS.0, self.world_min);
        let max =
            Vec3::select(self.world_max.cmpeq(Vec3::INFINITY), USUAL_BOUNDS.1, self.world_max);
        if !(min.x < max.x && min.y <= max.y && min.z < max.z) {
            let problem =
                format_args!("is {min} and `world_max` is {max}; give the lowest corner first");
            return Err(DynamicError::invalid("world_min", problem));
        }
        if self.recast.max_vertices_per_polygon > 6 {
            let problem = "is above 6, which is all that a navigation mesh takes";
            return Err(DynamicError::invalid("recast.max_vertices_per_polygon", problem));
        }
        let agent = AgentProfile {
            radius: self.walkable_radius,
            height: self.walkable_height,
            max_climb: self.walkable_climb,
            max_slope: self.walkable_slope_angle,
            cell_size: self.cell_size,
            cell_height: self.cell_height,
            ..AgentProfile::default()
        };
        agent.validate()?;
        let cells = RecastConfig::for_agent(agent);
        let config =
            RecastConfig { cs: cells.cs, ch: cells.ch, compat: false, ..self.recast.clone() }
                .with_walkable_slope_angle(cells.walkable_slope_angle)
                .with_walkable_height(cells.walkable_height)
                .with_true_height(cells.true_height)
                .with_walkable_climb(cells.walkable_climb)
                .with_true_climb(cells.true_climb)
                .with_walkable_radius(cells.walkable_radius)
                .with_true_radius(cells.true_radius)
                .with_bounds(min, max);
        config.validate()?;
        Ok(config)
    }
}
