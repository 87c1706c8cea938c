//! `bake`: scenes in, an artifact for each bounds out. Everything is checked and baked before
//! anything is written.

mod scenes;
mod summary;
mod targets;
mod verify;

use std::path::PathBuf;
use std::process::ExitCode;
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressIterator};
use landmark::RecastConfig;
use waymark_scene::{Artifact, Freshness};

use crate::output::{Content, OutputFile, Replacing, report, tell, warn};
use crate::precision::PrecisionFlag;
use scenes::SceneFile;
use summary::{Row, Status, Summary};
use targets::Target;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Scene files, or folders to search for them
    #[arg(value_name = "SCENE", required = true)]
    scenes: Vec<PathBuf>,
    /// Write nothing, and fail unless every artifact equals a fresh bake
    #[arg(long)]
    check: bool,
    /// Bake everything anew, fresh or not, and replace outputs that are not artifacts
    #[arg(long, conflicts_with = "check")]
    force: bool,
    /// Only warn of a sample without a route, a link or a dock off the mesh, or a scene without ground
    #[arg(long)]
    skip_validation: bool,
    /// What the mesh of every bounds follows [default: what its scene says, or else exact]
    #[arg(long, value_enum)]
    precision: Option<PrecisionFlag>,
}

/// What became of one bounds.
struct Outcome<'a> {
    target: &'a Target<'a>,
    status: Status,
    /// What its file holds now, if that is an artifact.
    stored: Option<Artifact>,
    /// What the scene gives.
    current: Artifact,
}

pub(crate) fn run(args: &Args, json: bool) -> Result<ExitCode> {
    let mut scenes = scenes::read(&args.scenes)?;
    for bounds in scenes.iter_mut().flat_map(|file| &mut file.scene.bounds) {
        bounds.agent.precision = args.precision.map_or(bounds.agent.precision, Into::into);
    }
    let targets = targets::of(&scenes)?;
    for target in targets.iter().filter(|_| !args.check && !args.force) {
        OutputFile::check_kind(&target.output, Content::Artifact).with_context(|| {
            format!("{}: cannot write {}", target.label(), target.output.display())
        })?;
    }
    scenes.iter().try_for_each(warn_of_slips)?;
    let bar = ProgressBar::new(targets.len() as u64).with_finish(ProgressFinish::AndClear);
    let work = |target| {
        let outcome = if args.check { check(target) } else { bake(target, args.force) };
        outcome.with_context(|| target.source.path.display().to_string())
    };
    let outcomes = targets.iter().progress_with(bar).map(work).collect::<Result<Vec<_>>>()?;

    let mut failures = verify::failures(&outcomes)?;
    if args.skip_validation {
        failures.drain(..).for_each(warn);
    }
    if !args.check {
        outcomes.iter().try_for_each(verify::keeps_its_ground)?;
        ensure!(
            failures.is_empty(),
            "{}; nothing was written (--skip-validation writes all the same)",
            failures.join("\nerror: ")
        );
        write(&outcomes)?;
    }
    let summary = Summary::of(outcomes.iter().map(Row::new).collect(), failures);
    report(&summary, json)?;
    summary.errors().for_each(|error| tell("error", error));
    Ok(if summary.errors().next().is_none() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn write(outcomes: &[Outcome]) -> Result<()> {
    let mut files = Vec::new();
    for Outcome { target, current, .. } in outcomes.iter().filter(|o| o.status == Status::Baked) {
        let folder = target.output.parent().unwrap_or(&target.output);
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        // What each output may replace was checked before the bake.
        let (inputs, replacing) = (None::<PathBuf>, Replacing { force: true });
        files.push((
            OutputFile::new(&target.output, Content::Artifact, inputs, replacing)?,
            current,
        ));
    }
    files.iter().try_for_each(|(file, artifact)| file.write(&artifact.to_bytes()?))
}

/// What is on the disk, judged without baking.
fn inspect(Target { source, bounds, output }: &Target) -> Result<(Status, Option<Artifact>)> {
    let bytes = match fs::read(output) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            return Ok((Status::Missing, None));
        }
        bytes => bytes.with_context(|| format!("cannot read {}", output.display()))?,
    };
    let Ok(artifact) = Artifact::from_bytes(&bytes) else { return Ok((Status::Malformed, None)) };
    let is_own = artifact.bounds().name == bounds.name;
    let status = match is_own.then(|| artifact.freshness(&source.scene)).transpose()? {
        Some(Freshness::Fresh) => Status::Fresh,
        Some(Freshness::OtherGenerator) => Status::OtherGenerator,
        _ => Status::Stale,
    };
    Ok((status, Some(artifact)))
}

fn bake<'a>(target: &'a Target, force: bool) -> Result<Outcome<'a>> {
    let (status, stored) = inspect(target)?;
    let (status, current) = match stored.as_ref().filter(|_| !force) {
        Some(fresh) if status == Status::Fresh => (status, fresh.clone()),
        earlier => (Status::Baked, target.source.scene.rebake(&target.bounds.name, earlier)?),
    };
    Ok(Outcome { target, status, stored, current })
}

fn check<'a>(target: &'a Target) -> Result<Outcome<'a>> {
    let (status, stored) = inspect(target)?;
    let current = target.source.scene.bake(&target.bounds.name)?;
    let differs = status == Status::Fresh && current.to_bytes()? != fs::read(&target.output)?;
    Ok(Outcome {
        target,
        status: if differs { Status::Different } else { status },
        stored,
        current,
    })
}

/// What is allowed, but is seldom meant.
fn warn_of_slips(SceneFile { path, scene }: &SceneFile) -> Result<()> {
    for bounds in &scene.bounds {
        let config = RecastConfig::for_agent(bounds.agent);
        for warning in config.warnings() {
            let advice = in_scene_keys(warning.in_world_units(&config));
            warn(format_args!("{}: bounds {:?}: {advice}", path.display(), bounds.name));
        }
    }
    for link in scene.flattened()?.links.iter().filter(|_| !scene.bounds.is_empty()) {
        if !scene.bounds.iter().any(|b| link.edges().into_iter().any(|edge| b.touches(edge))) {
            warn(format_args!(
                "{}: link {:?} is in no bounds, and is left out",
                path.display(),
                link.id
            ));
        }
    }
    Ok(())
}

fn in_scene_keys(advice: String) -> String {
    let keys = [
        ("walkable_climb", "max_climb"),
        ("walkable_height", "height"),
        ("walkable_radius", "radius"),
        ("walkable_slope_angle", "max_slope"),
    ];
    keys.iter().fold(advice, |advice, (setting, key)| advice.replace(setting, key))
}
