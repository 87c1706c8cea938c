//! What the tools author on a level. It outlives a bake.

use std::collections::BTreeSet;

use landmark::{NULL_AREA, WALKABLE_AREA};
use landmark_common::{LevelVolume, Vec3};
use waymark::PolyFlags;
use waymark_scene::{Area, Geometry, Link, Scene};
use waymark_tilecache::Obstacle;

use super::Prism;

/// A kind of ground.
#[derive(Debug, Clone, PartialEq)]
pub struct AreaKind {
    /// Its area id.
    pub id: u8,
    /// What the panels call it.
    pub name: String,
    /// What a unit of distance costs on it.
    pub cost: f32,
    /// What a scene gave as its speed, which is saved again.
    pub speed: f32,
    /// What a scene gave as its key, which is saved again. The demo itself locks nothing.
    pub key: Option<String>,
}

/// A prism whose ground is of one kind.
#[derive(Debug, Clone, PartialEq)]
pub struct Volume {
    /// Where it is.
    pub prism: Prism,
    /// The id of an [`AreaKind`], or [`NULL_AREA`] for no ground at all.
    pub area: u8,
}

impl Volume {
    fn of(volume: &LevelVolume) -> Self {
        Self {
            prism: Prism::around(&volume.outline, volume.min_y, volume.max_y),
            area: volume.area,
        }
    }

    /// Whether no path crosses it.
    pub(super) fn is_blocked(&self) -> bool {
        self.area == NULL_AREA || Markup::flags_of_area(self.area).is_empty()
    }
}

/// Everything that was placed, marked or removed.
#[derive(Debug, Clone, PartialEq)]
pub struct Markup {
    /// The kinds of ground, besides plain ground.
    pub kinds: Vec<AreaKind>,
    /// Marked in the bake.
    pub volumes: Vec<Volume>,
    /// Cut from the baked mesh.
    pub obstacles: Vec<Obstacle>,
    /// Added to the mesh.
    pub links: Vec<Link>,
    /// The x and z of the tiles that are left out.
    pub removed_tiles: BTreeSet<[i32; 2]>,
    /// If there are any, only ground that can be reached from one of these is kept.
    pub prune_seeds: Vec<Vec3>,
}

impl Default for Markup {
    /// The area ids are RecastDemo's, so that a `.gset` means the same here.
    fn default() -> Self {
        let kinds = [(1, "Water", 10.0), (2, "Road", 0.5), (3, "Door", 1.0), (4, "Grass", 2.0)];
        Self {
            kinds: kinds
                .map(|(id, name, cost)| AreaKind {
                    id,
                    name: name.into(),
                    cost,
                    speed: 1.0,
                    key: None,
                })
                .into(),
            volumes: Vec::new(),
            obstacles: Vec::new(),
            links: Vec::new(),
            removed_tiles: BTreeSet::new(),
            prune_seeds: Vec::new(),
        }
    }
}

impl Markup {
    pub(super) fn flags_of_area(area: u8) -> PolyFlags {
        PolyFlags::from_bits_retain(LevelVolume::flags_of_area(area))
    }

    pub(super) fn of_level(level: &landmark_common::Level) -> Self {
        let mut markup =
            Self { volumes: level.volumes.iter().map(Volume::of).collect(), ..Self::default() };
        for link in &level.links {
            let placed = Link::new(link.id.to_string(), link.start, link.end);
            markup
                .links
                .push(placed.with_bidirectional(link.bidirectional).with_enabled(link.is_open()));
        }
        markup
    }

    pub(super) fn of_scene(scene: &Scene) -> Self {
        let mut markup = Self { links: scene.links.clone(), ..Self::default() };
        let volumes = scene.geometry.iter().flat_map(Geometry::volumes);
        markup.volumes.extend(volumes.map(|volume| Volume::of(&volume)));
        markup.obstacles.clone_from(&scene.obstacles);
        for area in &scene.areas {
            let prism = Prism::of_corners(&area.corners());
            let id = if area.blocked { NULL_AREA } else { markup.kind_for(area) };
            markup.volumes.push(Volume { prism, area: id });
        }
        markup
    }

    /// Joins two points, under a name that no other link has.
    pub fn add_link(&mut self, start: Vec3, end: Vec3, bidirectional: bool) {
        let mut names = (self.links.len() + 1..).map(|number| format!("link{number}"));
        let name = names.find(|name| self.links.iter().all(|link| link.id != *name));
        self.links.push(
            Link::new(name.unwrap_or_default(), start, end).with_bidirectional(bidirectional),
        );
    }

    /// A kind of this area's name, cost, speed and key; when the ids run out, the one with its key whose cost
    /// is nearest.
    fn kind_for(&mut self, area: &Area) -> u8 {
        let Area { name, cost, speed, key, .. } = area.clone();
        let with_id = |id| AreaKind { id, name: name.clone(), cost, speed, key: key.clone() };
        let is_unused = |id| self.volumes.iter().all(|volume| volume.area != id);
        let fits = |kind: &&mut AreaKind| {
            **kind == with_id(kind.id) || (kind.name == name && is_unused(kind.id))
        };
        if let Some(kind) = self.kinds.iter_mut().find(fits) {
            *kind = with_id(kind.id);
            return kind.id;
        }
        let is_free = |&id: &u8| {
            self.kinds.iter().all(|kind| kind.id != id)
                && self.volumes.iter().all(|volume| volume.area != id)
        };
        if let Some(id) = (LevelVolume::JUMP_AREA + 1..WALKABLE_AREA).find(is_free) {
            self.kinds.push(with_id(id));
            return id;
        }
        let gap = |kind: &&AreaKind| (kind.cost - cost).abs();
        self.kinds
            .iter()
            .filter(|kind| kind.key == key)
            .min_by(|a, b| gap(a).total_cmp(&gap(b)))
            .map_or(WALKABLE_AREA, |kind| kind.id)
    }
}
