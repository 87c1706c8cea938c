//! A scene with its includes in, and its items checked and in world space.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use super::check;
use crate::{Geometry, Link, Platform, Result, Scene, SceneError, Transform};

pub(crate) const MAX_DEPTH: usize = 64;
/// A few files that each include the next twice can describe more than any memory holds.
const MAX_ITEMS: usize = 1 << 21;

impl Scene {
    /// The result has no includes and no bounds.
    pub(super) fn flatten(&self) -> Result<Self> {
        count(self, 0, &mut 0)?;
        let mut flat = Self::new();
        flat.add(self, &Transform::default(), "")?;
        Ok(flat)
    }

    /// Includes come first, so that a scene's own areas win over those of its prefabs.
    fn add(&mut self, scene: &Scene, outer: &Transform, prefix: &str) -> Result<()> {
        for include in &scene.includes {
            let prefix = format!("{prefix}{}/", include.prefix);
            check::name("prefix", &include.prefix)
                .and(include.transform.validate().map_err(|error| error.to_string()))
                .map_err(invalid("include", &prefix, ""))?;
            self.add(&include.scene, &outer.after(&include.transform), &prefix)?;
        }
        self.add_geometry(scene, outer, prefix)?;
        for (number, obstacle) in (1..).zip(&scene.obstacles) {
            check::obstacle(obstacle).map_err(invalid("obstacle", prefix, number))?;
            self.obstacles.push(obstacle.clone().with_transform(outer.after(&obstacle.transform)));
        }
        for area in &scene.areas {
            area.check().map_err(invalid("area", prefix, &area.name))?;
            let mut placed = area.clone().with_transform(outer.after(&area.transform));
            // A gate is known by its name, as a link is by its id, so each prefab's gets its own.
            if area.key.is_some() {
                placed.name.insert_str(0, prefix);
            }
            self.areas.push(placed.with_cost(area.cost + 0.0));
        }
        for link in &scene.links {
            link.check().map_err(invalid("link", prefix, &link.id))?;
            let id = format!("{prefix}{}", link.id);
            let mut placed = Link { id, cost: link.cost + 0.0, ..link.clone() };
            placed.points_mut().for_each(|point| *point = outer.apply(*point));
            self.links.push(placed);
        }
        for platform in &scene.platforms {
            platform.check().map_err(invalid("platform", prefix, &platform.name))?;
            let mut placed = platform.within(outer);
            placed.check().map_err(invalid("platform", prefix, &platform.name))?;
            placed.name.insert_str(0, prefix);
            self.platforms.push(placed);
        }
        Ok(())
    }

    /// A `.gset`'s links are named after its file, with `#2`, `#3` and so on for further copies. A
    /// link of the scene's own takes the place of one with the same id.
    fn add_geometry(&mut self, scene: &Scene, outer: &Transform, prefix: &str) -> Result<()> {
        let (mut copies, mut own_ids) = (BTreeMap::new(), None);
        for (number, geometry) in (1..).zip(&scene.geometry) {
            geometry.validate().map_err(invalid("geometry", prefix, number))?;
            let placed = geometry.clone().with_transform(outer.after(&geometry.transform));
            for link in links_of(&placed, &mut copies) {
                let own_ids: &BTreeSet<_> =
                    own_ids.get_or_insert_with(|| scene.links.iter().map(|own| &own.id).collect());
                if !own_ids.contains(&link.id) {
                    link.check().map_err(invalid("link", prefix, &link.id))?;
                    self.links.push(Link { id: format!("{prefix}{}", link.id), ..link });
                }
            }
            self.geometry.push(placed.without_links());
        }
        Ok(())
    }
}

/// Each is named `file/number`. One that ends where it starts leads nowhere, and is left out.
fn links_of(geometry: &Geometry, copies: &mut BTreeMap<String, usize>) -> Vec<Link> {
    if geometry.links().len() == 0 {
        return Vec::new();
    }
    let file = geometry.file().and_then(|(file, _)| file.trim().rsplit(['/', '\\']).next());
    let file = numbered(file.unwrap_or("level"), copies);
    let links = geometry.links().map(|link| {
        Link::new(format!("{file}/{}", link.id), link.start, link.end)
            .with_bidirectional(link.bidirectional)
            .with_enabled(link.is_open())
    });
    links.filter(|link| link.start != link.end).collect()
}

/// `name` for the first copy of something, and from the second on with `#2`, `#3` and so on.
pub(crate) fn numbered(name: &str, copies: &mut BTreeMap<String, usize>) -> String {
    match copies.entry(name.into()).and_modify(|count| *count += 1).or_insert(1) {
        1 => name.into(),
        count => format!("{name}#{count}"),
    }
}

fn invalid<E: Display>(kind: &str, prefix: &str, name: impl Display) -> impl Fn(E) -> SceneError {
    move |problem| SceneError::invalid(format_args!("{kind} \"{prefix}{name}\""), problem)
}

fn count(scene: &Scene, depth: usize, items: &mut usize) -> Result<()> {
    let Scene { geometry, includes, obstacles, areas, links, platforms, .. } = scene;
    *items += geometry.len() + includes.len() + obstacles.len() + areas.len() + links.len();
    *items += geometry.iter().map(|one| one.links().len() + one.volumes().len()).sum::<usize>();
    let parts = |one: &Platform| 1 + one.geometry.len() + one.obstacles.len() + one.docks.len();
    *items += platforms.iter().map(parts).sum::<usize>();
    if depth > MAX_DEPTH || *items > MAX_ITEMS {
        let problem = format!(
            "with its includes it is over {MAX_DEPTH} scenes deep or has over {MAX_ITEMS} items; \
             split it, or merge the smallest prefabs"
        );
        return Err(SceneError::invalid("the scene", problem));
    }
    includes.iter().try_for_each(|include| count(&include.scene, depth + 1, items))
}
