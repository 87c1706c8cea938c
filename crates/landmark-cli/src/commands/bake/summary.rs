//! What became of each artifact, for people and as JSON.

use std::fmt;

use serde::Serialize;
use waymark_scene::Artifact;

use super::Outcome;
use crate::output::counted;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Status {
    Baked,
    Fresh,
    Missing,
    Malformed,
    Stale,
    OtherGenerator,
    Different,
}

impl Status {
    /// Its name, and why it fails a check.
    fn words(self) -> (&'static str, Option<&'static str>) {
        let failed = |name, reason| (name, Some(reason));
        match self {
            Self::Baked => ("baked", None),
            Self::Fresh => ("fresh", None),
            Self::Missing => failed("missing", "missing; run `bake`"),
            Self::Malformed => failed("malformed", "malformed or of another schema; run `bake`"),
            Self::Stale => failed(
                "stale",
                "stale, since the scene has changed in or near its bounds; run `bake`",
            ),
            Self::OtherGenerator => failed(
                "other_generator",
                "from another generator, which bakes differently; run `bake`",
            ),
            Self::Different => {
                failed("different", "different from a fresh bake; run `bake --force`")
            }
        }
    }
}

#[derive(Serialize)]
pub(super) struct Row {
    scene: String,
    bounds: String,
    output: String,
    status: &'static str,
    reason: Option<&'static str>,
    polygons: Option<usize>,
    fingerprint: Option<String>,
}

impl Row {
    pub(super) fn new(Outcome { target, status, stored, current }: &Outcome) -> Self {
        let artifact = if *status == Status::Baked { Some(current) } else { stored.as_ref() };
        let (status, reason) = status.words();
        Self {
            scene: target.source.path.display().to_string(),
            bounds: target.bounds.name.clone(),
            output: target.output.display().to_string(),
            status,
            reason,
            polygons: artifact.map(Artifact::poly_count),
            fingerprint: artifact.map(|artifact| artifact.fingerprint().to_string()),
        }
    }
}

#[derive(Serialize)]
pub(super) struct Summary {
    baked: usize,
    fresh: usize,
    failed: usize,
    artifacts: Vec<Row>,
    /// The samples and links that do not work, and the scenes without ground.
    failures: Vec<String>,
}

impl Summary {
    pub(super) fn of(artifacts: Vec<Row>, failures: Vec<String>) -> Self {
        let count = |status| artifacts.iter().filter(|row| row.status == status).count();
        let [baked, fresh] = ["baked", "fresh"].map(count);
        Self { baked, fresh, failed: artifacts.len() - baked - fresh, artifacts, failures }
    }

    pub(super) fn errors(&self) -> impl Iterator<Item = String> {
        let rows = self.artifacts.iter();
        let out_of_date = rows.filter_map(|row| Some(format!("{}: {}", row.output, row.reason?)));
        out_of_date.chain(self.failures.iter().cloned())
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = |Row { status, output, polygons, .. }: &Row| match polygons {
            Some(count) => format!("{status:<9} {output} ({})", counted(*count, "polygon")),
            None => format!("{status:<9} {output}"),
        };
        f.write_str(&self.artifacts.iter().map(line).collect::<Vec<_>>().join("\n"))
    }
}
