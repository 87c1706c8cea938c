//! What a scene must satisfy before anything is baked. A problem names the value and the remedy.

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use waymark::MAX_COORDINATE;
use waymark_dynamic::{Scope, ZoneBounds};

use super::PlacedBounds;
use crate::file::normalized;
use crate::{Area, Bounds, NavMesh, Obstacle, Result, Scene, SceneError, Shape, Vec3};

/// A mesh has 64 area ids. Plain ground takes one, and a bake another.
pub(crate) const MAX_COSTS: usize = 62;
const MAX_COST: f32 = 1e9;

impl Scene {
    /// Checks everything, included scenes too, and names the first thing that is wrong. Reading and
    /// baking do this themselves.
    ///
    /// # Errors
    /// [`SceneError::Invalid`].
    pub fn validate(&self) -> Result<()> {
        self.layout().map(drop)
    }

    /// What only a scene with its includes in can be checked for.
    pub(super) fn check_together(&self) -> Result<()> {
        if let Some(id) = repeated(self.links.iter().map(|link| &link.id)) {
            let problem = "two links have this id; rename one, or give each include its own prefix";
            return Err(SceneError::invalid(format_args!("link {id:?}"), problem));
        }
        if let Some(name) = repeated(self.platforms.iter().map(|platform| &platform.name)) {
            let problem =
                "two platforms have this name; rename one, or give each include its own prefix";
            return Err(SceneError::in_platform(name, problem));
        }
        let triangles = self.platforms.iter().flat_map(|platform| &platform.geometry);
        let triangles: u64 = triangles.map(|one| one.mesh().indices.len() as u64 / 3).sum();
        if triangles > Bounds::MAX_TRIANGLES {
            let problem = format!(
                "they hold {triangles} triangles, counting each copy; use {} at most",
                Bounds::MAX_TRIANGLES
            );
            return Err(SceneError::invalid("platforms", problem));
        }
        let costs = self.areas.iter().filter_map(Area::terrain).collect::<BTreeSet<_>>().len();
        if costs > MAX_COSTS {
            let problem =
                format!("they have {costs} different costs and speeds; use {MAX_COSTS} at most");
            return Err(SceneError::invalid("areas", problem));
        }
        Ok(())
    }

    pub(super) fn checked_bounds(&self) -> Result<Vec<PlacedBounds>> {
        let mut placed = Vec::with_capacity(self.bounds.len());
        let (mut names, mut outputs) = (BTreeSet::new(), BTreeMap::new());
        for bounds in &self.bounds {
            let invalid = |problem| SceneError::in_bounds(&bounds.name, problem);
            let (grid, block) = bounds.check().map_err(invalid)?;
            // Windows and macOS do not tell names apart by case.
            if let Some(output) = &bounds.output
                && let Some(other) = outputs.insert(normalized(output).to_lowercase(), &bounds.name)
            {
                return Err(invalid(format!(
                    "its output {output:?} is also that of bounds {other:?}; give each its own"
                )));
            }
            if !names.insert(&bounds.name) {
                return Err(invalid("two bounds have this name; rename one".into()));
            }
            let zone = ZoneBounds { name: bounds.name.as_str().into(), block };
            placed.push(PlacedBounds { bounds: bounds.clone(), grid, zone });
        }
        Ok(placed)
    }
}

pub(super) fn repeated<T: Ord + Copy>(mut items: impl Iterator<Item = T>) -> Option<T> {
    let mut seen = BTreeSet::new();
    items.find(|&item| !seen.insert(item))
}

pub(crate) fn name(key: &str, name: &str) -> Result<(), String> {
    if name.trim().is_empty() || name.chars().any(char::is_control) {
        return Err(format!("{key} is {name:?}; give it one line of text"));
    }
    Ok(())
}

pub(crate) fn point(key: &str, point: Vec3) -> Result<(), String> {
    if point.abs().cmple(Vec3::splat(MAX_COORDINATE)).all() {
        return Ok(());
    }
    Err(format!("{key} is {point}; give finite numbers within {MAX_COORDINATE:e} of zero"))
}

/// A box may be flat, but must cover some ground.
pub(super) fn extent(min: Vec3, max: Vec3) -> Result<(), String> {
    point("min", min)?;
    point("max", max)?;
    let axes = [("x", min.x < max.x), ("y", min.y <= max.y), ("z", min.z < max.z)];
    match axes.into_iter().find(|&(_, is_ordered)| !is_ordered) {
        Some((axis, _)) => Err(format!("min {min} must be below max {max}, and is not on {axis}")),
        None => Ok(()),
    }
}

pub(crate) fn obstacle(obstacle: &Obstacle) -> Result<(), String> {
    obstacle.transform.validate().map_err(|error| error.to_string())?;
    match *obstacle.shape() {
        Shape::Box { min, max } => extent(min, max)?,
        Shape::Cylinder { radius: 0.0, .. } => return Err("radius is 0; give more".into()),
        _ => {}
    }
    if obstacle.area() != 0 || obstacle.area_rank().is_some() || obstacle.scope() != Scope::WORLD {
        return Err("a scene's obstacles only block; to mark ground, add an `Area`".into());
    }
    obstacle.validate().map_err(|error| error.to_string())
}

pub(crate) fn cost(cost: f32) -> Result<(), String> {
    if (0.0..=MAX_COST).contains(&cost) {
        return Ok(());
    }
    Err(format!("cost is {cost}; give a number from 0 to {MAX_COST:e}"))
}

pub(crate) fn speed(speed: f32) -> Result<(), String> {
    if NavMesh::AREA_SPEED_RANGE.contains(&speed) {
        return Ok(());
    }
    Err(format!("speed is {speed}; give a factor from 0.01 to 100"))
}

/// The same on every platform, so that a scene which bakes on one bakes on all.
pub(super) fn output(output: &str) -> Result<(), String> {
    let path = normalized(output);
    if path.starts_with('/') || path.contains(':') || path.split('/').next() == Some("..") {
        return Err(format!(
            "output {output:?} is outside the scene's folder; give a relative path inside it"
        ));
    }
    if path.is_empty() || output.ends_with(['/', '\\']) {
        return Err(format!("output {output:?} is a folder; give the name of a file"));
    }
    name("output", output)
}

pub(crate) fn key(key: Option<&str>) -> Result<(), String> {
    key.map_or(Ok(()), |key| name("key", key))
}
