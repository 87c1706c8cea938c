//! The causes that can be told apart, each with its remedy.

use landmark_common::Vec3;

/// A likely cause of an empty or odd mesh. It displays as the cause and the remedy.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Diagnosis {
    /// Every triangle is a line or a point.
    #[error("no triangle has any area; check the export")]
    NoArea,
    /// The ground faces down.
    #[error("the ground faces down, so the level seems wound the other way; reverse its winding")]
    WoundTheOtherWay,
    /// The ground faces along z.
    #[error(
        "the ground faces along z, so the level seems Z-up{}; turn it so that y is up",
        if *flipped { " and wound the other way" } else { "" }
    )]
    ZUp {
        /// Whether it is also wound the other way.
        flipped: bool,
    },
    /// The level seems to be in a smaller unit than the agent.
    #[error(
        "the level is {:.0} x {:.0} units, huge for its detail and for an agent {height:.2} tall; if \
         it is in centimetres scale it by 0.01, in millimetres by 0.001, in inches by 0.0254",
        size.x, size.z
    )]
    LevelTooLarge {
        /// The level's size.
        size: Vec3,
        /// The agent's height.
        height: f32,
    },
    /// The level has no room for the agent.
    #[error(
        "the level is only {:.3} x {:.3} units, and this agent needs about {needed:.1} x {needed:.1}; \
         scale the level up, or make the agent and the cells smaller",
        size.x, size.z
    )]
    LevelTooSmall {
        /// The level's size.
        size: Vec3,
        /// The side of the smallest floor that would do.
        needed: f32,
    },
    /// Something lies far from the rest of the level.
    #[error(
        "geometry at {:?} lies far from all the rest and stretches the grid; remove it",
        position.to_array()
    )]
    StrayGeometry {
        /// One of its corners.
        position: Vec3,
    },
    /// Most of the ground is above the slope limit.
    #[error("the ground is steeper than the slope limit of {limit} degrees; raise it to {needed}")]
    TooSteep {
        /// The limit, in degrees.
        limit: f32,
        /// A limit that allows nine tenths of the ground.
        needed: f32,
    },
    /// No surface faces up.
    #[error("all the surfaces are walls; check that the export includes the ground")]
    NoGround,
    /// The bounds miss all the walkable ground.
    #[error("no walkable triangle lies inside the bounds of the bake; widen them")]
    OutsideBounds,
    /// A smaller radius would leave ground.
    #[error("no ground is wide enough for an agent of radius {radius:.2}; lower the radius")]
    AgentTooWide {
        /// The radius, in world units.
        radius: f32,
    },
    /// A smaller height would leave ground.
    #[error("no ground has headroom for an agent {height:.2} tall; lower the height")]
    AgentTooTall {
        /// The height, in world units.
        height: f32,
    },
    /// A higher climb would leave ground.
    #[error(
        "the ground rises between cells by more than the climb of {climb:.2}, so it all counts as \
         ledges; raise the climb"
    )]
    GroundTooRough {
        /// The climb, in world units.
        climb: f32,
    },
    /// All the ground is dropped as small islands.
    #[error("every island is smaller than min_region_area, {min_area} cells; lower it")]
    IslandsTooSmall {
        /// The least area, in cells.
        min_area: i32,
    },
    /// Smaller cells would leave ground.
    #[error("the ground is too narrow for cells of {cs}; lower the cell size (cs)")]
    CellsTooLarge {
        /// The cell size.
        cs: f32,
    },
    /// None of the other causes fits.
    #[error(
        "no one setting is to blame; check the level's scale, or try a smaller agent and cells"
    )]
    Unknown,
}
