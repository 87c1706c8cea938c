//! The volumes that get a mesh, and the routes that must work in them.

use landmark_common::casting::Segment;
use waymark_dynamic::{Block, ZoneGrid};

use super::check;
use crate::{AgentProfile, IntoVec3, Vec3};

/// A volume in which the ground gets a mesh for one kind of agent. It adds no ground of its own.
///
/// Bounds with equal profiles share a mesh, and paths run between those that touch or overlap.
#[derive(Clone, Debug, PartialEq)]
pub struct Bounds {
    /// What bakes and queries call it. Unique in a scene and in a navigator.
    pub name: String,
    /// Its least and greatest corner; the sides move to the nearest cell's. `None` is everywhere.
    pub extent: Option<(Vec3, Vec3)>,
    /// Who walks in it.
    pub agent: AgentProfile,
    /// The artifact's file, inside the scene's folder and relative to it.
    pub output: Option<String>,
    /// Routes for [`validate`](crate::validate) to check.
    pub samples: Vec<Sample>,
    /// The most cells that its bake may cover, the tiles' borders included. Default: 2²⁹, which at
    /// the default profile is 6 km by 6 km.
    pub max_cells: u64,
    #[doc(hidden)]
    pub _more: (),
}

impl Bounds {
    /// The most triangles in the geometry that reaches into one bounds, counting each copy.
    pub const MAX_TRIANGLES: u64 = 1 << 25;

    pub(crate) const DEFAULT_MAX_CELLS: u64 = 1 << 29;

    /// The box from `min` to `max`, for the default agent.
    pub fn new(name: impl Into<String>, min: impl IntoVec3, max: impl IntoVec3) -> Self {
        Self { extent: Some((min.into_vec3(), max.into_vec3())), ..Self::everywhere(name) }
    }

    /// All of the scene's geometry, wherever that is at each bake, for the default agent.
    pub fn everywhere(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            extent: None,
            agent: AgentProfile::default(),
            output: None,
            samples: Vec::new(),
            max_cells: Self::DEFAULT_MAX_CELLS,
            _more: (),
        }
    }

    landmark_common::setters! {
        with_agent => agent: AgentProfile,
        with_output => output: String,
        with_max_cells => max_cells: u64,
    }

    /// Adds to [`samples`](Self::samples).
    #[must_use]
    pub fn with_sample(mut self, sample: Sample) -> Self {
        self.samples.push(sample);
        self
    }

    /// Whether `point` is inside, give or take a cell.
    pub fn contains(&self, point: impl IntoVec3) -> bool {
        let point = point.into_vec3();
        let cell = Vec3::splat(self.agent.cell_size).with_y(self.agent.cell_height);
        self.extent.is_none_or(|(min, max)| point.clamp(min - cell, max.max(min) + cell) == point)
    }

    /// Whether some of the straight line between two points is inside, give or take a cell.
    pub fn touches(&self, [start, end]: [Vec3; 2]) -> bool {
        let cell = Vec3::splat(self.agent.cell_size).with_y(self.agent.cell_height);
        let enters = |(min, max): (Vec3, Vec3)| {
            Segment::new(start, end).enters((min - cell, max + cell), 1.0)
        };
        self.contains(start) || (start != end && self.extent.and_then(enters).is_some())
    }

    fn cells(&self) -> Result<(ZoneGrid, Block), String> {
        let grid = ZoneGrid::new(self.agent).map_err(|error| error.to_string())?;
        let Some((min, max)) = self.extent else { return Ok((grid, Block::EVERYWHERE)) };
        check::extent(min, max)?;
        if min.y == max.y {
            return Err(format!("min and max both have y = {}; give it some height", min.y));
        }
        let block = grid.block(min, max).map_err(|error| error.to_string())?;
        self.check_budget(&grid, block).map(|()| (grid, block))
    }

    pub(crate) fn check_budget(&self, grid: &ZoneGrid, block: Block) -> Result<(), String> {
        let [across, down] = grid.cells_to_bake(block);
        if across * down <= self.max_cells {
            return Ok(());
        }
        Err(format!(
            "its grid of {across} x {down} cells is over the budget of {}; shrink it, raise \
             cell_size, or raise max_cells",
            self.max_cells
        ))
    }

    /// Returns the grid of its profile, and its cells on that.
    pub(crate) fn check(&self) -> Result<(ZoneGrid, Block), String> {
        check::name("name", &self.name)?;
        let cells = self.cells()?;
        if let Some(output) = &self.output {
            check::output(output)?;
        }
        for sample in &self.samples {
            sample.check().map_err(|problem| format!("sample {:?}: {problem}", sample.name))?;
        }
        match check::repeated(self.samples.iter().map(|sample| &sample.name)) {
            Some(name) => Err(format!("two samples are named {name:?}; rename one")),
            None => Ok(cells),
        }
    }
}

/// Two points between which there must be a full path.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    /// What a failure calls it.
    pub name: String,
    /// Where the path starts.
    pub start: Vec3,
    /// Where it ends.
    pub end: Vec3,
    /// Whether it is checked. Default: true.
    pub enabled: bool,
    #[doc(hidden)]
    pub _more: (),
}

impl Sample {
    /// A sample that is checked.
    pub fn new(name: impl Into<String>, start: impl IntoVec3, end: impl IntoVec3) -> Self {
        let (start, end) = (start.into_vec3(), end.into_vec3());
        Self { name: name.into(), start, end, enabled: true, _more: () }
    }

    landmark_common::setters! { with_enabled => enabled: bool, }

    pub(crate) fn check(&self) -> Result<(), String> {
        check::name("name", &self.name)?;
        check::point("start", self.start)?;
        check::point("end", self.end)
    }
}
