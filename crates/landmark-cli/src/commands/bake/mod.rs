//! `bake`: scenes in, an artifact for each bounds out. Everything is checked and baked before
//! anything is written.

mod scenes;
mod summary;
mod targets;

use std::path::PathBuf;
use std::process::ExitCode;
use std::{fs, io};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressIterator};
use landmark::RecastConfig;
use waymark_scene::{Artifact, Freshness};

use crate::output::{OutputFile, report, tell, warn};
use scenes::SceneFile;
use summary::{Done, Row, Status, Summary};
use targets::Target;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Scene files, or folders to search for them
    #[arg(value_name = "SCENE", required = true)]
    scenes: Vec<PathBuf>,
    /// Write nothing, and fail unless every artifact equals a fresh bake
    #[arg(long)]
    check: bool,
    /// Bake everything anew, fresh or not
    #[arg(long, conflicts_with = "check")]
    force: bool,
}

pub(crate) fn run(args: &Args, json: bool) -> Result<ExitCode> {
    let scenes = scenes::read(&args.scenes)?;
    let targets = targets::of(&scenes)?;
    scenes.iter().try_for_each(warn_of_slips)?;
    let bar = ProgressBar::new(targets.len() as u64).with_finish(ProgressFinish::AndClear);
    let work = |target: &Target| {
        let done = if args.check { check(target) } else { bake(target, args.force) };
        done.with_context(|| target.source.path.display().to_string())
    };
    let results = targets.iter().progress_with(bar).map(work).collect::<Result<Vec<_>>>()?;

    let mut writes = Vec::new();
    for (target, (_, artifact)) in
        targets.iter().zip(&results).filter(|(_, r)| r.0 == Status::Baked)
    {
        let folder = target.output.parent().unwrap_or(&target.output);
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        writes.extend(artifact.as_ref().zip(Some(OutputFile::new(&target.output, [])?)));
    }
    writes.iter().try_for_each(|(artifact, file)| file.write(&artifact.to_bytes()?))?;

    let rows = targets.iter().zip(results).map(|(target, done)| Row::new(target, done));
    let summary = Summary::of(rows.collect::<Result<_>>()?);
    report(&summary, json)?;
    for row in &summary.artifacts {
        row.reason
            .iter()
            .for_each(|reason| tell("error", format_args!("{}: {reason}", row.output)));
    }
    Ok(if summary.failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// What is on the disk, judged without baking.
fn inspect(Target { source, bounds, output }: &Target) -> Result<Done> {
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

fn bake(target: &Target, force: bool) -> Result<Done> {
    let (status, old) = if force { (Status::Missing, None) } else { inspect(target)? };
    if status == Status::Fresh {
        return Ok((status, old));
    }
    Ok((Status::Baked, Some(target.source.scene.rebake(&target.bounds.name, old.as_ref())?)))
}

fn check(target: &Target) -> Result<Done> {
    let (status, artifact) = inspect(target)?;
    let differs = status == Status::Fresh
        && target.source.scene.bake(&target.bounds.name)?.to_bytes()? != fs::read(&target.output)?;
    Ok((if differs { Status::Different } else { status }, artifact))
}

/// What is allowed, but is seldom meant.
fn warn_of_slips(SceneFile { path, scene }: &SceneFile) -> Result<()> {
    for bounds in &scene.bounds {
        for warning in RecastConfig::for_agent(bounds.agent).warnings() {
            warn(format_args!("{}: bounds {:?}: {warning}", path.display(), bounds.name));
        }
    }
    for link in scene.flattened()?.links.iter().filter(|_| !scene.bounds.is_empty()) {
        if !scene.bounds.iter().any(|b| b.contains(link.start) || b.contains(link.end)) {
            warn(format_args!(
                "{}: link {:?} is in no bounds, and is left out",
                path.display(),
                link.id
            ));
        }
    }
    Ok(())
}
