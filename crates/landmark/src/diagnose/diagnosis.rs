//! The causes that can be told apart, each with its remedy.

use landmark_common::Vec3;

/// A likely cause of an empty or odd mesh. It displays as the cause and the remedy.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message explains its fields")]
pub enum Diagnosis {
    #[error("no triangle has any area; check the export")]
    NoArea,
    #[error("the ground faces down, so the level seems wound the other way; reverse its winding")]
    WoundTheOtherWay,
    #[error(
        "the ground faces along z, so the level seems Z-up{}; turn it so that y is up",
        if *flipped { " and wound the other way" } else { "" }
    )]
    ZUp { flipped: bool },
    #[error(
        "the level is {:.0} x {:.0} units, huge for its detail and for an agent {height:.2} tall; if \
         it is in centimetres scale it by 0.01, in millimetres by 0.001, in inches by 0.0254",
        size.x, size.z
    )]
    LevelTooLarge { size: Vec3, height: f32 },
    #[error(
        "the level is only {:.3} x {:.3} units, and this agent needs about {needed:.1} x {needed:.1}; \
         scale the level up, or make the agent and the cells smaller",
        size.x, size.z
    )]
    LevelTooSmall { size: Vec3, needed: f32 },
    #[error(
        "geometry at {:?} lies far from all the rest and stretches the grid; remove it",
        position.to_array()
    )]
    StrayGeometry { position: Vec3 },
    #[error("the ground is steeper than the slope limit of {limit} degrees; raise it to {needed}")]
    TooSteep { limit: f32, needed: f32 },
    #[error("all the surfaces are walls; check that the export includes the ground")]
    NoGround,
    #[error("no walkable triangle lies inside the bounds of the bake; widen them")]
    OutsideBounds,
    #[error("no ground is wide enough for an agent of radius {radius:.2}; lower the radius")]
    AgentTooWide { radius: f32 },
    #[error("no ground has headroom for an agent {height:.2} tall; lower the height")]
    AgentTooTall { height: f32 },
    #[error(
        "the ground rises between cells by more than the climb of {climb:.2}, so it all counts as \
         ledges; raise the climb"
    )]
    GroundTooRough { climb: f32 },
    #[error("every island is smaller than min_region_area, {min_area} cells; lower it")]
    IslandsTooSmall { min_area: i32 },
    #[error("the ground is too narrow for cells of {cs}; lower the cell size (cs)")]
    CellsTooLarge { cs: f32 },
    #[error(
        "no one setting is to blame; check the level's scale, or try a smaller agent and cells"
    )]
    Unknown,
}
