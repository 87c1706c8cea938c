//! The state of the whole demo, and the things that a user can do to it.

use std::task::Poll;

use anyhow::{Result, ensure};
use landmark::{LogLevel, RecastConfig};
use waymark::NavMesh;

use super::bake::Order;
use super::job::Job;
use super::{Baked, Level, Markup, Settings, Source, World, level};
use crate::tools::{Click, Tools};

const MAX_LOG_LINES: usize = 200;

/// The demo without its window.
#[derive(Debug, Default)]
pub struct Demo {
    /// What is open.
    pub level: Level,
    /// For the next bake.
    pub settings: Settings,
    /// Whether a level on the disk may name files outside its folder. A scene says so itself.
    pub allow_outside_files: bool,
    /// What has been authored. Change it through [`edit`](Self::edit).
    pub markup: Markup,
    /// `None` until the level's first bake is done.
    pub world: Option<World>,
    /// Each tool's options and results.
    pub tools: Tools,
    /// What went wrong last, until it is dismissed or put right.
    pub problem: Option<String>,
    /// What the last action has to say for itself, such as where a file went.
    pub notice: Option<String>,
    /// What has happened, oldest first.
    pub log: Vec<(LogLevel, String)>,
    /// Counts the changes of `level`, for those who keep a picture of it.
    pub level_revision: u64,
    /// Counts the changes of `world`.
    pub world_revision: u64,
    job: Option<Job>,
}

impl Demo {
    /// Runs an action, and turns its error into a message in the window.
    pub fn attempt(&mut self, action: impl FnOnce(&mut Self) -> Result<()>) {
        (self.problem, self.notice) = (None, None);
        if let Err(error) = action(self) {
            self.note(LogLevel::Error, format!("{error:#}"));
        }
    }

    /// Adds a line to the log. An error also becomes the [`problem`](Self::problem).
    pub fn note(&mut self, level: LogLevel, text: String) {
        if level == LogLevel::Error {
            self.problem = Some(text.clone());
        }
        self.log.drain(..self.log.len().saturating_sub(MAX_LOG_LINES));
        self.log.push((level, text));
    }

    /// Shows a [`notice`](Self::notice), and logs it.
    pub fn announce(&mut self, text: String) {
        self.notice = Some(text.clone());
        self.note(LogLevel::Debug, text);
    }

    /// Opens a file and starts to bake it. If the file is bad, everything stays as it is.
    pub fn open(&mut self, source: &Source) -> Result<()> {
        let opened = level::open(source, &self.settings, self.allow_outside_files)
            .map_err(|error| source.explain(error))?;
        (self.level, self.markup, self.settings) = (opened.level, opened.markup, opened.settings);
        self.forget_level();
        self.note(LogLevel::Debug, format!("Opened {}", self.level.name));
        let Some(baked) = opened.baked else { return self.bake() };
        let obstacles = baked.cache.iter().flat_map(|cache| cache.obstacles());
        self.markup.obstacles = obstacles.map(|(_, obstacle)| obstacle.clone()).collect();
        self.adopt(baked)
    }

    /// Starts a bake with the current settings, in place of any that is under way.
    pub fn bake(&mut self) -> Result<()> {
        let config = self.settings.config()?;
        if self.level.import.as_ref().is_some_and(|import| *import != self.settings.import) {
            self.level = self.level.reimported(&self.settings.import)?;
            self.forget_level();
        }
        self.tools.crowd.fit(self.settings.agent);
        self.start(config)
    }

    /// Stops the bake that is under way. The last mesh stays.
    pub fn cancel(&mut self) {
        if self.job.take().is_some() {
            self.note(LogLevel::Warning, "The bake was cancelled".into());
        }
    }

    /// How far the bake under way has come, from 0 to 1.
    pub fn progress(&self) -> Option<f32> {
        self.job.as_ref().map(Job::progress)
    }

    /// Whether a bake would change the mesh: after new settings, or one that was cancelled.
    pub fn is_out_of_date(&self) -> bool {
        let is_current = |baked: &Baked| {
            baked.config == self.settings.config().ok()
                && baked.volumes == self.markup.volumes
                && (baked.cache.is_some() || self.markup.obstacles.is_empty())
                && self.level.import.as_ref().is_none_or(|import| *import == self.settings.import)
        };
        self.level.has_triangles()
            && !self.world.as_ref().is_some_and(|world| is_current(&world.baked))
    }

    /// Lets `seconds` pass: takes a finished bake, and moves the crowd.
    pub fn update(&mut self, seconds: f32) {
        if let Some(Poll::Ready(result)) = self.job.as_mut().map(Job::poll) {
            self.job = None;
            if let Err(error) = result.and_then(|baked| self.adopt(baked)) {
                self.note(LogLevel::Error, format!("{error:#}"));
            }
        }
        if let Err(error) = self.tools.crowd.update(seconds) {
            self.tools.crowd.is_paused = true;
            self.note(LogLevel::Error, format!("{error:#}"));
        }
    }

    /// Hands a click on the level to the current tool.
    pub fn click(&mut self, click: Click) -> Result<()> {
        self.edit(|tools, markup, world| tools.click(click, markup, world))
    }

    /// Changes tools or markup, and brings the mesh and the tools' results up to date.
    /// Markup that cannot be applied is taken back.
    pub fn edit(
        &mut self,
        change: impl FnOnce(&mut Tools, &mut Markup, &World) -> Result<()>,
    ) -> Result<()> {
        let Some(world) = &self.world else {
            anyhow::bail!("There is no mesh yet; bake one first")
        };
        let before = self.markup.clone();
        let outcome =
            change(&mut self.tools, &mut self.markup, world).and_then(|()| self.follow(&before));
        if outcome.is_err() {
            self.markup = before;
        }
        outcome
    }

    fn follow(&mut self, before: &Markup) -> Result<()> {
        let Some(world) = &mut self.world else { return Ok(()) };
        let lacks_cache =
            world.baked.cache.is_none() && self.markup.obstacles.len() > before.obstacles.len();
        if lacks_cache || self.markup.volumes != before.volumes {
            // A bake that is under way has the newer settings.
            let under_way = self.job.as_ref().map(|job| job.config.clone());
            let config = under_way.or_else(|| world.baked.config.clone()).unwrap_or_default();
            return self.start(config);
        }
        if self.markup != *before {
            world.apply(&self.markup)?;
            self.world_revision += 1;
        }
        self.tools.refresh(world, &self.markup)
    }

    fn start(&mut self, config: RecastConfig) -> Result<()> {
        ensure!(
            self.level.has_triangles(),
            "This needs a level, and {} is only a navmesh",
            self.level.name
        );
        self.job = Some(Job::start(Order::new(&self.level, config, &self.markup)?));
        Ok(())
    }

    fn adopt(&mut self, baked: Baked) -> Result<()> {
        baked.context.messages().into_iter().for_each(|(level, text)| self.note(level, text));
        if let Some(config) = &baked.config {
            let (polygons, ms) = (baked.mesh.poly_count(), baked.time.as_secs_f32() * 1e3);
            self.note(LogLevel::Debug, format!("Baked {polygons} polygons in {ms:.0} ms"));
            // Obstacles that were placed during the bake need layers that it did not make.
            if baked.cache.is_none() && !self.markup.obstacles.is_empty() {
                self.start(config.clone())?;
            }
        }
        let grid = |mesh: &NavMesh| (mesh.params().origin, mesh.params().tile_width);
        if self.world.as_ref().is_some_and(|old| grid(&old.baked.mesh) != grid(&baked.mesh)) {
            self.markup.removed_tiles.clear();
        }
        self.world_revision += 1;
        let world = self.world.insert(World::new(baked));
        world.apply(&self.markup)?;
        self.tools.refresh(world, &self.markup)
    }

    fn forget_level(&mut self) {
        (self.world, self.job) = (None, None);
        self.tools.forget_places();
        self.level_revision += 1;
        self.world_revision += 1;
    }
}
