//! `build`: a level in, a mesh file out, and the likely cause if there is no mesh.

mod advice;
mod bake;
mod settings;
mod summary;

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use clap::error::ErrorKind;
use landmark::{
    Diagnosis, LogLevel, NULL_AREA, Precision, RecastConfig, diagnose_empty_bake, diagnose_level,
    mark_walkable_triangles,
};
use landmark_common::Level;
use waymark::binary_format::RefWidth;

use crate::level::LevelArgs;
use crate::mesh_file::{self, SetOptions};
use crate::output::{Replacing, note, report, warn};
use crate::precision::PrecisionFlag;
use bake::{Baked, Job, Shard};
use settings::Settings;
use summary::Summary;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub(crate) struct Args {
    /// The level: OBJ, glTF, GLB or a RecastDemo .gset
    #[arg(long, value_name = "LEVEL")]
    input: PathBuf,
    /// The file to write: .json, .postcard, or any other name for a C++ navmesh set
    #[arg(long, value_name = "MESH")]
    output: PathBuf,
    /// What the mesh follows [default: exact, or voxel with --compat]
    #[arg(long, value_enum)]
    precision: Option<PrecisionFlag>,
    /// Give the output of Recast 1.6.0 bit for bit, its faults included
    #[arg(long)]
    compat: bool,
    /// Bake only the Kth of N shares of the tiles; `convert` merges them
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Write a C++ navmesh set although its wide links become point links
    #[arg(long)]
    lossy: bool,
    #[command(flatten)]
    replacing: Replacing,
    #[command(flatten)]
    level: LevelArgs,
    #[command(flatten)]
    settings: Settings,
}

impl Args {
    pub(crate) fn check_usage(&self) -> Result<(), clap::Error> {
        if self.compat && self.precision == Some(PrecisionFlag::Exact) {
            let problem = "--compat gives Recast's voxel mesh, so it cannot be used with \
                           --precision exact; leave out one of them\n";
            return Err(clap::Error::raw(ErrorKind::ArgumentConflict, problem));
        }
        if self.shard.is_some() && self.settings.generates_links() {
            let problem = "generated links cross from one shard into the next, so --shard cannot be \
                           used with --jump-distance, --drop-height or --climb-height; bake the level \
                           in one run, or as the bounds of a scene\n";
            return Err(clap::Error::raw(ErrorKind::ArgumentConflict, problem));
        }
        Ok(())
    }

    fn precision(&self) -> Precision {
        let usual = if self.compat { Precision::Voxel } else { Precision::Exact };
        self.precision.map_or(usual, Precision::from)
    }
}

pub(crate) fn run(args: &Args, json: bool) -> Result<()> {
    let level = args.level.read(&args.input, args.compat)?;
    let output = mesh_file::output(&args.output, level.files(), args.replacing)?;
    let config = args.settings.config(level.settings.as_ref())?;
    let config = config.with_compat(args.compat).with_precision(args.precision());
    let unused = args.settings.voxel_flags();
    if config.is_exact() && !unused.is_empty() {
        note(format_args!(
            "an exact mesh does not use {}; give --precision voxel for a mesh that does",
            unused.join(", ")
        ));
    }
    config.warnings().iter().map(|doubt| args.settings.advice(doubt, &config)).for_each(warn);

    let leaping_agent = args.settings.leaping_agent(&config)?;
    let mut baked =
        bake(args, &level, &config).with_context(|| args.input.display().to_string())?;
    leaping_agent.map(|agent| baked.generate_links(&agent, &level)).transpose()?;
    mesh_file::write(&baked.mesh, &output, SetOptions { refs: RefWidth::Auto, lossy: args.lossy })?;
    warn_of_messages(&baked);
    let summary = Summary::new(&args.output, &level, &baked);
    if args.shard.is_none() {
        super::info::warn_of_loose_links(summary.loose_links);
    }
    // The process ends next, and freeing a large mesh tile by tile would only delay that.
    std::mem::forget(baked);
    report(&summary, json)
}

fn bake(args: &Args, level: &Level, config: &RecastConfig) -> Result<Baked> {
    let (vertices, indices) = (&level.mesh.vertices, &level.mesh.indices);
    let advise = |diagnosis: &Diagnosis| {
        args.settings.without_conflicts(advice::for_diagnosis(diagnosis, &args.level))
    };
    // A wide level that faces the wrong way would take minutes to bake to nothing.
    let is_too_steep = |indices: &[u32]| {
        let areas = mark_walkable_triangles(config.walkable_slope_angle, vertices, indices);
        areas.is_ok_and(|areas| areas.iter().all(|&area| area == NULL_AREA))
    };
    // Nearly every level shows some ground among its first triangles.
    let first_few = &indices[..indices.len().min(3 * 1024)];
    // Coordinates so large that they spoil the normals are left to the bake, which names them.
    let in_range = || level.mesh.vertices.iter().all(|v| v.abs() < 1e12);
    if is_too_steep(first_few) && is_too_steep(indices) && in_range() {
        return Err(nothing_walkable(args, level, config));
    }
    // A level that looks too large is reported at once, since its bake may take minutes. Other
    // doubts wait, so that one that turns out to be the cause of an error is said only once.
    let (urgent, doubts): (Vec<_>, Vec<_>) =
        diagnose_level(vertices, indices, config).into_iter().partition(|d| {
            matches!(d, Diagnosis::LevelTooLarge { .. } | Diagnosis::StrayGeometry { .. })
        });
    urgent.iter().map(advise).for_each(warn);

    let job = Job { level, volumes: &bake::volumes(level)?, config, shard: args.shard };
    let tiles_are_chosen = args.settings.gives_tile_size() || config.tile_size > 0;
    let baked = if tiles_are_chosen { job.bake() } else { job.bake_in_fewest_tiles() };
    if baked.as_ref().is_ok_and(|baked| baked.mesh.poly_count() == 0) && args.shard.is_none() {
        return Err(nothing_walkable(args, level, config));
    }
    doubts.iter().map(advise).for_each(warn);
    baked.map_err(|error| anyhow!(args.settings.without_conflicts(advice::for_error(&error))))
}

fn nothing_walkable(args: &Args, level: &Level, config: &RecastConfig) -> anyhow::Error {
    let cause = match diagnose_empty_bake(&level.mesh.vertices, &level.mesh.indices, config) {
        Diagnosis::Unknown if !level.volumes.is_empty() => {
            "its volumes may cover all the ground; one with area 0 makes it unwalkable".into()
        }
        cause => advice::for_diagnosis(&cause, &args.level),
    };
    anyhow!("nothing is walkable: {}", args.settings.without_conflicts(cause))
}

/// A large level can raise the same warning in thousands of tiles.
fn warn_of_messages(baked: &Baked) {
    const SHOWN: usize = 5;
    let mut messages = baked.context.messages();
    messages.retain(|(level, _)| *level != LogLevel::Debug);
    messages.sort_by(|a, b| a.1.cmp(&b.1));
    messages.iter().take(SHOWN).map(|(_, text)| advice::with_flags(text)).for_each(warn);
    if messages.len() > SHOWN {
        warn(format_args!("and {} more", messages.len() - SHOWN));
    }
}
