//! Whether what was baked is fit to be written: it has ground, and its links, docks and samples work.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use waymark_scene::{Artifact, Bounds, Failure, validate};

use super::Outcome;
use crate::output::{counted, warn};

/// An artifact with polygons is never replaced by one without.
pub(super) fn keeps_its_ground(Outcome { target, stored, current, .. }: &Outcome) -> Result<()> {
    let Some(stored) = stored.as_ref().filter(|old| current.is_empty() && !old.is_empty()) else {
        return Ok(());
    };
    bail!(
        "{}: nothing is walkable: {}; {} keeps its {} (delete it if the bounds is meant to be empty)",
        target.label(),
        target.source.scene.explain_empty(&target.bounds.name)?,
        target.output.display(),
        counted(stored.poly_count(), "polygon"),
    )
}

/// What fails in each scene. Empty bounds beside others that have ground only get a warning.
pub(super) fn failures(all: &[Outcome]) -> Result<Vec<String>> {
    let mut failures = Vec::new();
    for scene in all.chunk_by(|a, b| std::ptr::eq(a.target.source, b.target.source)) {
        let has_ground = scene.iter().any(|outcome| !outcome.current.is_empty());
        for Outcome { target, .. } in scene.iter().filter(|outcome| outcome.current.is_empty()) {
            let cause = target.source.scene.explain_empty(&target.bounds.name)?;
            let empty = format!("{} is empty: {cause}", target.label());
            if has_ground { warn(empty) } else { failures.push(empty) }
        }
        let path = scene[0].target.source.path.display();
        let broken = broken_routes(scene, all)?.into_iter();
        failures.extend(broken.map(|route| format!("{path}: bounds {:?}: {route}", route.bounds)));
    }
    Ok(failures)
}

/// A route may lead into the bounds of another scene, so what fails alone is tried with those too.
fn broken_routes(scene: &[Outcome], all: &[Outcome]) -> Result<Vec<Failure>> {
    let mut world: Vec<_> = scene.iter().map(|outcome| outcome.current.clone()).collect();
    let has_routes = |own: &Artifact| {
        own.links().len() > 0 || !own.platforms().is_empty() || !own.bounds().samples.is_empty()
    };
    if !world.iter().any(has_routes) {
        return Ok(Vec::new());
    }
    let alone = validate(&world)?.failures;
    if alone.is_empty() {
        return Ok(alone);
    }
    let own_names: BTreeSet<_> = scene.iter().map(|own| &own.target.bounds.name).collect();
    for other in all.iter().map(|outcome| &outcome.current) {
        if world.iter().all(|held| can_be_one_world(held.bounds(), other.bounds())) {
            world.push(other.clone());
        }
    }
    let together = validate(&world)?.failures;
    Ok(together.into_iter().filter(|failure| own_names.contains(&failure.bounds)).collect())
}

/// Scenes whose bounds share a name or overlap are separate levels.
fn can_be_one_world(a: &Bounds, b: &Bounds) -> bool {
    let are_apart = a.extent.zip(b.extent).is_some_and(|((a_min, a_max), (b_min, b_max))| {
        a_max.cmple(b_min).any() || b_max.cmple(a_min).any()
    });
    a.name != b.name && (are_apart || a.agent != b.agent)
}
