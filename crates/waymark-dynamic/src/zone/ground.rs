//! A zone's geometry in, what it has in each tile out. An edit costs only the tiles that it touches.
//!
//! The geometry is compared with that of an earlier version. Each tile that loses or gains a share of
//! one is hashed again, and all others are shared between the two versions.

use alloc::collections::BTreeMap;
use alloc::sync::{Arc, Weak};
use alloc::vec::Vec;
use core::ops::Range;
use core::sync::atomic::{AtomicBool, Ordering};

use landmark::Rebaker;
use landmark_common::geometry::boxes_touch;
use rpds::RedBlackTreeMapSync;

use super::grid::{Block, ZoneGrid};
use super::instance::{Instance, Share, TileFinder};
use super::overlaps::ZoneBounds;
use super::tile::ZoneTile;
use crate::geometry::Identity;
use crate::mesh::{Colliders, Place};
use crate::{Geometry, Result, Vec3};

/// One version of a zone's ground. It never changes, but for the polygons that its pieces remember.
#[derive(Debug, Default)]
pub(crate) struct Ground {
    pub(crate) tiles: RedBlackTreeMapSync<Place, Arc<ZoneTile>>,
    /// `None` if it was loaded ready-made.
    sources: Option<Sources>,
    /// The version that it was derived from, and the tiles that it does not share with that.
    parent: Weak<Ground>,
    changed: Vec<Place>,
    /// Whether the tiles that it shares had been baked.
    inherits_polygons: bool,
    is_baked: AtomicBool,
}

#[derive(Debug)]
struct Sources {
    own: ZoneBounds,
    neighbours: Vec<ZoneBounds>,
    geometry: Vec<Geometry>,
    instances: BTreeMap<Identity, Arc<Instance>>,
}

impl Ground {
    pub(super) fn ready_made(tiles: BTreeMap<Place, ZoneTile>) -> Self {
        let tiles = tiles.into_iter().map(|(place, tile)| (place, Arc::new(tile))).collect();
        Self { tiles, ..Self::default() }
    }

    pub(super) fn new(
        grid: &ZoneGrid,
        own: ZoneBounds,
        neighbours: Vec<ZoneBounds>,
        geometry: Vec<Geometry>,
        earlier: &Arc<Self>,
    ) -> Result<Arc<Self>> {
        // With other bounds every tile is made anew, and only takes polygons from the earlier one.
        let before = earlier.sources.as_ref();
        let before =
            before.filter(|before| (&before.own, &before.neighbours) == (&own, &neighbours));
        if before.is_some_and(|before| before.geometry == geometry) {
            return Ok(earlier.clone());
        }
        let mut ground = Self::default();
        if before.is_some() {
            (ground.tiles, ground.parent) = (earlier.tiles.clone(), Arc::downgrade(earlier));
            ground.inherits_polygons = earlier.is_baked.load(Ordering::Acquire);
        }
        let mut sources = Sources { own, neighbours, geometry, instances: BTreeMap::new() };
        let none = BTreeMap::new();
        let shares =
            ground.exchange(grid, before.map_or(&none, |old| &old.instances), &mut sources)?;

        let with_volumes: Vec<_> =
            sources.instances.values().filter(|one| one.volume_bounds.is_some()).collect();
        let tiles = Rebaker::new().map(&shares, |_, (place, shares)| {
            sources.tile(grid, *place, shares, &with_volumes, earlier.tiles.get(place))
        });
        for ((place, _), tile) in shares.into_iter().zip(tiles) {
            match tile {
                Some(tile) => ground.tiles.insert_mut(place, Arc::new(tile)),
                None => drop(ground.tiles.remove_mut(&place)),
            }
            ground.changed.push(place);
        }
        ground.sources = Some(sources);
        Ok(Arc::new(ground))
    }

    /// Gives `sources` their instances. Returns the shares of triangles in each tile that is not as it
    /// was with the `old` ones.
    fn exchange(
        &self,
        grid: &ZoneGrid,
        old: &BTreeMap<Identity, Arc<Instance>>,
        Sources { own, geometry, instances, .. }: &mut Sources,
    ) -> Result<Vec<(Place, Vec<Share>)>> {
        let (mut by_tile, mut exchanged) = (BTreeMap::<Place, Vec<Share>>::new(), Vec::new());
        for geometry in geometry {
            let identity = geometry.identity();
            if let Some(known) = old.get(&identity).or(instances.get(&identity)) {
                instances.insert(identity, known.clone());
                continue;
            }
            let (instance, shares) = Instance::new(geometry, grid, own.block)?;
            for (place, share) in shares {
                by_tile.entry(place).or_default().push(share);
            }
            exchanged.push(instance.clone());
            instances.insert(identity, instance);
        }
        let gone = old.iter().filter(|(identity, _)| !instances.contains_key(identity));
        exchanged.extend(gone.map(|(_, instance)| instance.clone()));
        for instance in &exchanged {
            let under_volumes = instance.volume_bounds.map(|area| self.tiles_near(grid, area));
            for place in under_volumes.into_iter().flatten().chain(instance.tiles.iter().copied()) {
                by_tile.entry(place).or_default();
            }
        }
        exchanged.sort_unstable_by_key(Arc::as_ptr);
        let stays = |share: &&Share| {
            let found = exchanged.binary_search_by_key(&Arc::as_ptr(&share.instance), Arc::as_ptr);
            found.is_err() && !share.triangles.is_empty()
        };
        for (place, shares) in &mut by_tile {
            let present = self.tiles.get(place).into_iter().flat_map(|tile| &tile.shares);
            shares.extend(present.filter(stays).cloned());
        }
        Ok(by_tile.into_iter().collect())
    }

    /// Those of its tiles on which something in `area` can bear.
    pub(crate) fn tiles_near(&self, grid: &ZoneGrid, (min, max): (Vec3, Vec3)) -> Vec<Place> {
        let (Some((first, _)), Some((last, _))) = (self.tiles.first(), self.tiles.last()) else {
            return Vec::new();
        };
        let finder = TileFinder::new(grid, Block::EVERYWHERE);
        let xs = finder.tiles(0, [min.x, max.x]);
        let Range { start, end } = finder.tiles(1, [min.z, max.z]);
        let columns = (xs.start.max(first[0])..xs.end.min(last[0] + 1)).filter(|_| start < end);
        columns
            .flat_map(|x| self.tiles.range([x, start]..[x, end]))
            .map(|(&place, _)| place)
            .collect()
    }

    /// All the tiles in which it can differ from `other`.
    pub(crate) fn differences(self: &Arc<Self>, other: &Arc<Self>) -> Vec<Place> {
        if Arc::ptr_eq(self, other) {
            return Vec::new();
        } else if self.parent.as_ptr() == Arc::as_ptr(other) {
            return self.changed.clone();
        }
        let only_there = other.tiles.keys().filter(|place| !self.tiles.contains_key(*place));
        self.tiles.keys().chain(only_there).copied().collect()
    }

    /// Bakes the pieces that have no polygons yet, on all cores.
    pub(super) fn bake(&self, grid: &ZoneGrid) -> Result<()> {
        if self.is_baked.load(Ordering::Acquire) {
            return Ok(());
        }
        let places = match self.inherits_polygons {
            true => self.changed.clone(),
            false => self.tiles.keys().copied().collect(),
        };
        let results = Rebaker::new().map(&places, |rebaker, place| match self.tiles.get(place) {
            Some(tile) => tile.polygons(grid, *place, &Colliders::new(), rebaker).map(drop),
            None => Ok(()),
        });
        results.into_iter().collect::<Result<()>>()?;
        self.is_baked.store(true, Ordering::Release);
        Ok(())
    }
}

impl Sources {
    /// `None` if it has no triangles.
    fn tile(
        &self,
        grid: &ZoneGrid,
        place: Place,
        shares: &[Share],
        with_volumes: &[&Arc<Instance>],
        earlier: Option<&Arc<ZoneTile>>,
    ) -> Option<ZoneTile> {
        if shares.is_empty() {
            return None;
        }
        let rect = grid.rect_of(place);
        let reach = grid.reach(Block { rect, ..Block::EVERYWHERE });
        // Volumes act on all ground, also where their own geometry has no triangles.
        let lacks_share = |instance: &&&Arc<Instance>| {
            instance.volume_bounds.is_some_and(|volumes| boxes_touch(volumes, reach))
                && instance.tiles.binary_search(&place).is_err()
        };
        let only_volumes = (with_volumes.iter().filter(lacks_share))
            .map(|&instance| Share { instance: instance.clone(), triangles: Arc::default() });
        let shares = shares.iter().cloned().chain(only_volumes).collect();
        let outlines = self.own.pieces_in(rect, &self.neighbours);
        Some(ZoneTile::new(grid, outlines, shares, earlier.map(Arc::as_ref)))
    }
}
