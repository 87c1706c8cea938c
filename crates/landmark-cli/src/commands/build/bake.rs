//! A level and its settings in, a mesh out: tiled if need be, with a progress bar.

use std::ops::ControlFlow;
use std::str::FromStr;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use landmark::{AgentProfile, ConvexVolume, RecastBuilder, RecastConfig, RecastContext, TileGrid};
use landmark_common::{Level, LevelLink, LevelVolume};
use waymark::{DetourError, NavMesh, OffMeshConnection, PolyFlags};

use crate::output::note;

#[derive(Clone, Copy)]
pub(super) struct Shard {
    index: u32,
    count: u32,
}

impl FromStr for Shard {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.split_once('/').map(|(k, n)| (k.trim().parse(), n.trim().parse())) {
            Some((Ok(index), Ok(count))) if (1..=count).contains(&index) => {
                Ok(Self { index, count })
            }
            _ => bail!("give K/N with K from 1 to N, such as 2/8"),
        }
    }
}

pub(super) struct Job<'a> {
    pub(super) level: &'a Level,
    pub(super) volumes: &'a [ConvexVolume],
    pub(super) config: &'a RecastConfig,
    pub(super) shard: Option<Shard>,
}

pub(super) struct Baked {
    pub(super) mesh: NavMesh,
    pub(super) grid: TileGrid,
    pub(super) context: RecastContext,
    pub(super) time: Duration,
}

impl Baked {
    pub(super) fn generate_links(&mut self, agent: &AgentProfile, level: &Level) -> Result<()> {
        let started = Instant::now();
        self.mesh.generate_links(agent, &level.mesh.vertices, &level.mesh.indices)?;
        self.time += started.elapsed();
        Ok(())
    }
}

impl Job<'_> {
    /// One tile if the level fits one, else tiles.
    pub(super) fn bake_in_fewest_tiles(&self) -> Result<Baked, DetourError> {
        let started = Instant::now();
        // Only a bake shows whether it fits, so each shard tries it all, and all decide alike.
        let baked = match (Job { shard: None, ..*self }).bake() {
            Err(DetourError::Build(error)) if error.needs_tiles() => self.bake_in_tiles(),
            Ok(_) if self.shard.is_some() => {
                note("the level fits one tile, which shards cannot share; give --tile-size");
                self.bake()
            }
            other => other,
        }?;
        Ok(Baked { time: started.elapsed(), ..baked })
    }

    fn bake_in_tiles(&self) -> Result<Baked, DetourError> {
        let tile_size = self.config.automatic_tile_size();
        let (min, max) = self.level.mesh.calculate_bounds();
        note(format_args!(
            "the level, {:.0} x {:.0} units, outgrows one tile: baking tiles of {tile_size} cells \
             (choose with --tile-size; if it is not in metres, give --scale)",
            max.x - min.x,
            max.z - min.z
        ));
        Job { config: &self.config.clone().with_tile_size(tile_size), ..*self }.bake()
    }

    pub(super) fn bake(&self) -> Result<Baked, DetourError> {
        let bar = progress_bar();
        let started = Instant::now();
        let context = RecastContext::new();
        let builder = RecastBuilder::new(self.config.clone())
            .with_volumes(self.volumes)
            .with_context(context.clone());
        let mut bake = builder.tiled(&self.level.mesh.vertices, &self.level.mesh.indices)?;
        if let Some(Shard { index, count }) = self.shard {
            bake = bake.shard(index, count);
        }
        let bake = bake.on_progress(|progress| {
            bar.set_length(progress.total as u64);
            bar.inc(1);
            ControlFlow::Continue(())
        });
        let (grid, links) = (bake.grid(), Vec::from_iter(self.level.links.iter().map(connection)));
        let mesh = NavMesh::from_tiled_bake_with_links(&bake, flags_of_area, &links)?;
        Ok(Baked { mesh, grid, context, time: started.elapsed() })
    }
}

pub(super) fn volumes(level: &Level) -> Result<Vec<ConvexVolume>> {
    let volumes = level.volumes.iter().zip(1..).map(|(v, number)| {
        ConvexVolume::new(&v.outline, v.min_y, v.max_y, v.area)
            .with_context(|| format!("volume {number}"))
    });
    volumes.collect()
}

fn connection(link: &LevelLink) -> OffMeshConnection {
    OffMeshConnection::new(link.start, link.end)
        .with_id(link.id)
        .with_radius(link.radius)
        .with_bidirectional(link.bidirectional)
        .with_area(link.area)
        .with_flags(PolyFlags::from_bits_retain(link.flags))
}

/// Only a `.gset` marks areas, so their ids mean what they do in RecastDemo.
fn flags_of_area(area: u8) -> PolyFlags {
    PolyFlags::from_bits_retain(LevelVolume::flags_of_area(area))
}

/// Shown only on a terminal, and gone when it is dropped.
fn progress_bar() -> ProgressBar {
    let style = ProgressStyle::with_template("baking {wide_bar} {pos}/{len} tiles, {eta} left");
    ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr())
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}
