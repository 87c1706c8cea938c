//! `validate`: whether artifacts are whole, their links attached and their samples walkable.

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use serde::Serialize;
use waymark_scene::{Artifact, validate};

use crate::output::{counted, note, report, tell, warn};
use crate::point::Point;

/// The rest are in the JSON.
const COMPONENTS_SHOWN: usize = 10;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The artifact; several are checked as one world
    #[arg(value_name = "ARTIFACT", required = true)]
    artifacts: Vec<PathBuf>,
}

pub(crate) fn run(args: &Args, json: bool) -> Result<ExitCode> {
    let artifacts = args.artifacts.iter().map(Artifact::load).collect::<Result<Vec<_>, _>>()?;
    let found = validate(&artifacts)?;
    let files = || args.artifacts.iter().map(|path| path.display()).zip(&artifacts);
    let empty = files().filter(|(_, artifact)| artifact.is_empty());
    let mut empty: Vec<_> = empty.map(|(path, _)| format!("{path} has no polygons")).collect();
    // A world may have empty bounds, but a world of nothing else has failed.
    if empty.len() < artifacts.len() {
        empty.drain(..).for_each(warn);
    }
    for (link, bounds) in &found.unchecked_ends {
        note(format_args!(
            "link {link:?} ends in bounds {bounds:?}; add its artifact to check that"
        ));
    }
    let failures = files().flat_map(|(path, artifact)| {
        let own = found.failures.iter().filter(|failure| failure.bounds == artifact.bounds().name);
        own.map(move |failure| format!("{path}: {failure}"))
    });
    let components = found.components.iter().map(|part| Component {
        profile: &part.profile,
        polygons: part.polygons,
        area: part.area,
        point: part.point.into(),
    });
    let verdict = Verdict {
        ok: found.failures.is_empty() && empty.is_empty(),
        links: found.links,
        samples: found.samples,
        platforms: found.platforms,
        failures: empty.into_iter().chain(failures).collect(),
        components: components.collect(),
    };
    report(&verdict, json)?;
    verdict.failures.iter().for_each(|failure| tell("error", failure));
    Ok(if verdict.ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

#[derive(Serialize)]
struct Verdict<'a> {
    ok: bool,
    links: usize,
    samples: usize,
    platforms: usize,
    failures: Vec<String>,
    components: Vec<Component<'a>>,
}

#[derive(Serialize)]
struct Component<'a> {
    profile: &'a str,
    polygons: usize,
    area: f32,
    point: [f32; 3],
}

impl fmt::Display for Verdict<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (links, samples) = (counted(self.links, "link"), counted(self.samples, "sample"));
        let result = if self.ok { "ok".into() } else { counted(self.failures.len(), "failure") };
        let platforms = match self.platforms {
            0 => String::new(),
            count => format!("{}, ", counted(count, "platform")),
        };
        write!(f, "{result}: checked the hash, {platforms}{links} and {samples}")?;
        for parts in self.components.chunk_by(|a, b| a.profile == b.profile) {
            let profile = parts[0].profile;
            if parts.len() == 1 {
                write!(f, "\n{profile}: 1 component")?;
                continue;
            }
            write!(f, "\n{profile}: {} components stay disconnected after links", parts.len())?;
            for Component { polygons, area, point, .. } in parts.iter().take(COMPONENTS_SHOWN) {
                let (polygons, point) = (counted(*polygons, "polygon"), Point((*point).into()));
                write!(f, "\n  area {area:.1} in {polygons}, at {point}")?;
            }
            if parts.len() > COMPONENTS_SHOWN {
                write!(f, "\n  and {} smaller; --json lists all", parts.len() - COMPONENTS_SHOWN)?;
            }
        }
        Ok(())
    }
}
