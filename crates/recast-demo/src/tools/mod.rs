//! What a click on the level does, tool by tool. Nothing here draws.

mod crowd;
mod link;
mod obstacle;
mod path;
mod volume;

use anyhow::{Result, ensure};
use landmark_common::Vec3;

pub use crowd::CrowdTool;
pub use link::LinkTool;
pub use obstacle::{ObstacleTool, Shape};
pub use path::{Method, PathTool, Probe, Route};
pub use volume::VolumeTool;

use crate::model::{Markup, World};

/// A click on the level.
#[derive(Debug, Clone, Copy)]
pub enum Click {
    /// With the left button. It usually adds something.
    Primary(Vec3),
    /// With the right button, or with Shift. It usually takes something away.
    Secondary(Vec3),
}

/// The eight tools.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Tool {
    /// Paths, rays and walls.
    #[default]
    Path,
    /// Agents.
    Crowd,
    /// Temporary obstacles.
    Obstacles,
    /// Convex volumes.
    Volumes,
    /// Off-mesh links.
    Links,
    /// Keeps what can be reached.
    Prune,
    /// Removes tiles and puts them back.
    TileEdit,
    /// Describes a tile.
    TileHighlight,
}

/// The options and results of all tools, and which one takes clicks.
#[derive(Debug, Default)]
pub struct Tools {
    /// The one that takes clicks.
    pub current: Tool,
    /// The path tester.
    pub path: PathTool,
    /// The crowd.
    pub crowd: CrowdTool,
    /// The next obstacle.
    pub obstacle: ObstacleTool,
    /// The next volume.
    pub volume: VolumeTool,
    /// The next link.
    pub link: LinkTool,
    /// A point in the tile that is highlighted.
    pub highlight: Option<Vec3>,
}

impl Tools {
    pub(crate) fn click(&mut self, click: Click, markup: &mut Markup, world: &World) -> Result<()> {
        match (self.current, click) {
            (Tool::Path, _) => self.path.click(click),
            (Tool::Crowd, _) => self.crowd.click(click, world)?,
            (Tool::Obstacles, _) => self.obstacle.click(click, markup)?,
            (Tool::Volumes, _) => self.volume.click(click, markup)?,
            (Tool::Links, _) => self.link.click(click, markup),
            (Tool::Prune, Click::Primary(point)) => {
                let on_mesh = World::poly_at(&world.unpruned, point).is_some();
                ensure!(on_mesh, "There is no mesh there; click on ground that should stay");
                markup.prune_seeds.push(point);
            }
            (Tool::Prune, Click::Secondary(_)) => drop(markup.prune_seeds.pop()),
            (Tool::TileEdit, Click::Primary(point) | Click::Secondary(point)) => {
                let tile = world.tile_at(point)?;
                if !markup.removed_tiles.remove(&tile) {
                    markup.removed_tiles.insert(tile);
                }
            }
            (Tool::TileHighlight, Click::Primary(point)) => self.highlight = Some(point),
            (Tool::TileHighlight, Click::Secondary(_)) => self.highlight = None,
        }
        Ok(())
    }

    /// Brings the results up to date with the mesh and with the options.
    pub(crate) fn refresh(&mut self, world: &World, markup: &Markup) -> Result<()> {
        let filter = self.path.filter(markup, &world.mesh)?;
        self.path.refresh(&world.mesh, &filter)?;
        self.crowd.refresh(&world.mesh, &filter)
    }

    /// Keeps the options, for another level.
    pub(crate) fn forget_places(&mut self) {
        self.path.clear();
        self.crowd.clear();
        self.volume.corners.clear();
        (self.link.start, self.highlight) = (None, None);
    }
}
