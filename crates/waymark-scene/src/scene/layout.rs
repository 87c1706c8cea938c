//! A scene in, all of it checked, in world space and with a box around each item out.
//!
//! A world of many bounds is baked with one call for each. So a scene remembers its last layout, and a
//! call that finds it unchanged does not check and place every item again.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use arc_swap::ArcSwapOption;
use landmark_common::geometry::boxes_touch;
use waymark_dynamic::{ZoneBounds, ZoneGrid};

use crate::item::Extent;
use crate::{Area, Bounds, Geometry, LevelVolume, Link, Obstacle, Result, Scene, SceneError, Vec3};

pub(crate) struct Layout {
    /// The scene as it was given.
    source: Scene,
    /// Its items, and those of its includes.
    pub(crate) flat: Scene,
    /// One for each of the scene's.
    pub(crate) bounds: Vec<PlacedBounds>,
    by_name: BTreeMap<Arc<str>, usize>,
    /// One for each item of `flat`; `None` for geometry without triangles.
    geometry_extents: Vec<Option<Extent>>,
    obstacle_extents: Vec<Extent>,
    area_extents: Vec<Extent>,
    link_extents: Vec<Extent>,
    /// Around the whole tiles of each of `bounds`.
    bounds_extents: Vec<Extent>,
}

/// A bounds on the grid of its profile.
pub(crate) struct PlacedBounds {
    pub(crate) bounds: Bounds,
    pub(crate) grid: ZoneGrid,
    pub(crate) zone: ZoneBounds,
}

#[derive(Default)]
pub(super) struct LastLayout(ArcSwapOption<Layout>);

impl Scene {
    pub(crate) fn layout(&self) -> Result<Arc<Layout>> {
        let last = &self._more.last_layout.0;
        if let Some(layout) = last.load_full().filter(|layout| layout.source == *self) {
            return Ok(layout);
        }
        let layout = Arc::new(Layout::of(self)?);
        last.store(Some(layout.clone()));
        Ok(layout)
    }
}

impl Layout {
    fn of(scene: &Scene) -> Result<Self> {
        let (bounds, flat) = (scene.checked_bounds()?, scene.flatten()?);
        let layout = Self {
            source: Scene { _more: Default::default(), ..scene.clone() },
            by_name: bounds.iter().map(|placed| placed.zone.name.clone()).zip(0..).collect(),
            bounds_extents: bounds.iter().map(PlacedBounds::extent_of_tiles).collect(),
            bounds,
            geometry_extents: flat.geometry.iter().map(extent_with_volumes).collect(),
            obstacle_extents: flat.obstacles.iter().map(Obstacle::bounds).collect(),
            area_extents: flat.areas.iter().map(|area| area.volume().bounds()).collect(),
            link_extents: flat.links.iter().map(Link::extent).collect(),
            flat,
        };
        layout.check_triangles()?;
        layout.flat.check_together()?;
        Ok(layout)
    }

    pub(crate) fn bounds_named(&self, name: &str) -> Result<&PlacedBounds> {
        self.by_name.get(name).map(|&index| &self.bounds[index]).ok_or_else(|| {
            let known = self.source.bounds.iter().map(|bounds| bounds.name.clone()).collect();
            SceneError::UnknownBounds { name: name.into(), known }
        })
    }

    /// The geometry that reaches into a bounds, at any height.
    pub(crate) fn geometry_in(&self, bounds: &PlacedBounds) -> impl Iterator<Item = &Geometry> {
        self.geometry_touching(bounds.grid.reach(bounds.zone.block.at_all_heights()))
    }

    pub(crate) fn geometry_touching(&self, area: Extent) -> impl Iterator<Item = &Geometry> {
        let all = self.flat.geometry.iter().zip(&self.geometry_extents);
        all.filter(move |(_, extent)| extent.is_some_and(|extent| boxes_touch(extent, area)))
            .map(|(geometry, _)| geometry)
    }

    pub(crate) fn obstacles_in(&self, area: Extent) -> impl Iterator<Item = &Obstacle> {
        touching(&self.flat.obstacles, &self.obstacle_extents, area)
    }

    pub(crate) fn areas_in(&self, area: Extent) -> impl Iterator<Item = &Area> {
        touching(&self.flat.areas, &self.area_extents, area)
    }

    /// Those with an end in a bounds, and some more.
    pub(crate) fn links_near(&self, bounds: &PlacedBounds) -> impl Iterator<Item = &Link> {
        touching(&self.flat.links, &self.link_extents, bounds.extent_of_tiles())
    }

    /// Those that share a tile with a bounds, and some more.
    pub(crate) fn bounds_near(&self, bounds: &PlacedBounds) -> impl Iterator<Item = &PlacedBounds> {
        touching(&self.bounds, &self.bounds_extents, bounds.extent_of_tiles())
    }

    /// Those that hold some of an edge, and some more.
    pub(crate) fn bounds_along(&self, [a, b]: [Vec3; 2]) -> impl Iterator<Item = &PlacedBounds> {
        touching(&self.bounds, &self.bounds_extents, (a.min(b), a.max(b)))
    }

    /// A few files that each include the next twice can place a level more often than any memory holds.
    fn check_triangles(&self) -> Result<()> {
        let count = |geometry: &Geometry| geometry.mesh().indices.len() as u64 / 3;
        let total: u64 = self.flat.geometry.iter().map(count).sum();
        if total <= Bounds::MAX_TRIANGLES {
            return Ok(());
        }
        let problem = |count: u64| {
            format!(
                "it holds {count} triangles, counting each copy, which is above the limit of {} for \
                 one bounds; place fewer copies, or divide the world among smaller bounds",
                Bounds::MAX_TRIANGLES
            )
        };
        if self.bounds.is_empty() {
            return Err(SceneError::invalid("the scene", problem(total)));
        }
        self.bounds.iter().try_for_each(|bounds| match self.geometry_in(bounds).map(count).sum() {
            ..=Bounds::MAX_TRIANGLES => Ok(()),
            inside => Err(SceneError::in_bounds(&bounds.zone.name, problem(inside))),
        })
    }
}

impl PlacedBounds {
    /// Whether it is another bounds of the same profile.
    pub(crate) fn is_peer_of(&self, other: &Self) -> bool {
        self.bounds.agent == other.bounds.agent && self.zone.name != other.zone.name
    }

    fn extent_of_tiles(&self) -> Extent {
        let tiles = self.bounds.extent.and_then(|(min, max)| self.grid.tiles_under(min, max).ok());
        tiles.map_or((Vec3::NEG_INFINITY, Vec3::INFINITY), |tiles| self.grid.reach(tiles))
    }
}

/// A `.gset`'s volumes act on all ground, also where their own level has no triangles.
pub(crate) fn extent_with_volumes(geometry: &Geometry) -> Option<Extent> {
    let volumes: Vec<_> = geometry.volumes().collect();
    let triangles = geometry.bounds().into_iter().flat_map(<[Vec3; 2]>::from);
    landmark_common::geometry::bounds(
        triangles.chain(volumes.iter().flat_map(LevelVolume::corners)),
    )
}

fn touching<'a, T>(
    items: &'a [T],
    extents: &'a [Extent],
    area: Extent,
) -> impl Iterator<Item = &'a T> {
    let all = items.iter().zip(extents);
    all.filter(move |&(_, &extent)| boxes_touch(extent, area)).map(|(item, _)| item)
}

impl Clone for LastLayout {
    fn clone(&self) -> Self {
        Self(ArcSwapOption::new(self.0.load_full()))
    }
}

impl fmt::Debug for LastLayout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("LastLayout")
    }
}

// A layout is stored whole or not at all, and never changes.
impl std::panic::RefUnwindSafe for LastLayout {}
impl std::panic::UnwindSafe for LastLayout {}
