//! A bake as a future that pauses after each share of the tiles.
//!
//! A browser has no second thread, so there the pauses are what keeps the page alive.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::task::Poll;
use std::time::Duration;

use anyhow::{Context, Result};
use landmark::{ConvexVolume, LogLevel, RecastBuilder, RecastConfig, RecastContext, TiledBake};
use landmark_common::TriMesh;
use waymark::{NavMesh, TileData};
use waymark_tilecache::{TileCache, TileCacheBuilder, TileCacheParams};
use web_time::Instant;

use super::{Level, Markup, Volume};

const TILES_A_SHARE: usize = if cfg!(target_family = "wasm") { 2 } else { 32 };
const MAX_SHARES: usize = 2000;

/// The result of a bake, or a mesh from a file.
#[derive(Debug, Clone)]
pub struct Baked {
    /// Without obstacles, links or edits.
    pub mesh: NavMesh,
    /// The same ground as layers, if obstacles have been asked for.
    pub cache: Option<TileCache>,
    /// The settings; `None` for a mesh from a file.
    pub config: Option<RecastConfig>,
    /// The volumes that are marked in it.
    pub volumes: Vec<Volume>,
    /// The time of each stage, and the messages.
    pub context: RecastContext,
    /// From triangles to `mesh`, without the pauses.
    pub time: Duration,
}

impl Baked {
    pub(super) fn loaded(mesh: NavMesh, cache: Option<TileCache>) -> Self {
        let (volumes, context, time) = (Vec::new(), RecastContext::new(), Duration::ZERO);
        Self { mesh, cache, config: None, volumes, context, time }
    }
}

/// What to bake.
pub(super) struct Order {
    triangles: Arc<TriMesh>,
    pub config: RecastConfig,
    volumes: Vec<Volume>,
    convex_volumes: Vec<ConvexVolume>,
    with_cache: bool,
    /// The bits of the fraction that is done.
    pub progress: Arc<AtomicU32>,
}

impl Order {
    pub(super) fn new(level: &Level, config: RecastConfig, markup: &Markup) -> Result<Self> {
        Ok(Self {
            triangles: level.triangles.clone(),
            config,
            volumes: markup.volumes.clone(),
            convex_volumes: markup.convex_volumes()?,
            with_cache: !markup.obstacles.is_empty(),
            progress: Arc::default(),
        })
    }

    pub(super) async fn run(self) -> Result<Baked> {
        let (context, started) = (RecastContext::new(), Instant::now());
        let builder = self.builder(self.config.clone()).with_context(context.clone());
        let mut bake = builder.tiled(&self.triangles.vertices, &self.triangles.indices)?;
        let shares = shares_of(&bake);
        bake = bake.shard(1, shares);
        let mut mesh = NavMesh::from_tiled_bake_with(&bake, Markup::flags_of_area)?;
        let mut time = started.elapsed();
        for share in 2..=shares {
            self.pause((share - 1) as f32 / shares as f32).await;
            let resumed = Instant::now();
            bake = bake.shard(share, shares);
            mesh.rebake_with(&bake, Markup::flags_of_area)?;
            time += resumed.elapsed();
        }
        if mesh.poly_count() == 0 {
            let TriMesh { vertices, indices, .. } = &*self.triangles;
            let cause = landmark::diagnose_empty_bake(vertices, indices, &self.config);
            context.log(LogLevel::Error, format_args!("Nothing is walkable: {cause}"));
        }
        self.config.warnings().iter().for_each(|warning| context.log(LogLevel::Warning, warning));
        let cache = if self.with_cache { Some(self.cache().await?) } else { None };
        Ok(Baked {
            mesh,
            cache,
            config: Some(self.config.clone()),
            volumes: self.volumes.clone(),
            context,
            time,
        })
    }

    /// What `TileCacheBuilder::build` makes, with pauses.
    async fn cache(&self) -> Result<TileCache> {
        let settings =
            TileCacheBuilder::new(self.config.clone()).with_area_flags(Markup::flags_of_area);
        let &RecastConfig { cs, ch, tile_size, .. } = settings.config();
        let builder = self.builder(settings.config().clone());
        let mut bake = builder.tiled(&self.triangles.vertices, &self.triangles.indices)?;
        let (origin, shares) = (bake.grid().origin().to_array(), shares_of(&bake));
        let (width, height) = (tile_size, tile_size);
        let mut cache = TileCache::new(TileCacheParams {
            origin,
            cs,
            ch,
            width,
            height,
            ..Default::default()
        })?;
        cache.init(settings)?;
        for share in 1..=shares {
            self.pause(1.0 + (share - 1) as f32 / shares as f32).await;
            bake = bake.shard(share, shares);
            for tile in bake.build_each(|tile| TileData::try_from(&tile))? {
                cache.replace_base([tile.header().x, tile.header().z], Some(tile))?;
            }
            cache.update()?;
        }
        Ok(cache)
    }

    fn builder(&self, config: RecastConfig) -> RecastBuilder {
        RecastBuilder::new(config).with_volumes(&self.convex_volumes)
    }

    /// `passes` counts the mesh as 1 and the cache as another.
    async fn pause(&self, passes: f32) {
        let fraction = if self.with_cache { passes / 2.0 } else { passes };
        self.progress.store(fraction.to_bits(), Ordering::Relaxed);
        let mut polls = [Poll::Pending].into_iter();
        std::future::poll_fn(|_| polls.next().unwrap_or(Poll::Ready(()))).await;
    }
}

fn shares_of(bake: &TiledBake<'_>) -> u32 {
    (bake.tiles().count() / TILES_A_SHARE).clamp(1, MAX_SHARES) as u32
}

impl Markup {
    pub(super) fn convex_volumes(&self) -> Result<Vec<ConvexVolume>> {
        let volumes = self.volumes.iter().zip(1..).map(|(volume, number)| {
            let prism = &volume.prism;
            ConvexVolume::new(&prism.outline, prism.min_y, prism.max_y, volume.area)
                .with_context(|| format!("volume {number}"))
        });
        volumes.collect()
    }
}
