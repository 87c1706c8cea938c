//! A zone's geometry in, what it has in each tile out. An edit costs only the tiles that it touches.
//!
//! Each tile that loses or gains a share of some geometry is hashed again, and all others are shared
//! between the two versions. Ground that was loaded ready-made cannot be baked, so it keeps the blockers
//! of added geometry instead.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::iter::repeat_n;
use core::ops::Range;
use core::sync::atomic::{AtomicBool, Ordering};

use landmark::Rebaker;
use landmark_common::geometry::boxes_touch;

use super::covers::Covers;
use super::grid::{Block, ZoneGrid};
use super::instance::{Instance, Share, TileFinder};
use super::overlaps::ZoneBounds;
use super::sources::{Changes, Multiset, ZoneSources, apply, changes_by, changes_to};
use super::tile::ZoneTile;
use crate::geometry::Identity;
use crate::mesh::{Colliders, Place};
use crate::shared_map::SharedMap;
use crate::{Geometry, Obstacle, Result, Vec3};

/// One version of a zone's ground. It never changes, but for the polygons that its pieces remember.
#[derive(Debug, Default)]
pub(crate) struct Ground {
    pub(crate) tiles: SharedMap<Place, Arc<ZoneTile>>,
    /// `None` if it was loaded ready-made.
    sources: Option<Sources>,
    /// Those of the geometry that was added to ready-made ground.
    pub(crate) blockers: Multiset<[Obstacle]>,
    /// The only tiles that can lack polygons, if it was edited from a version that had them all.
    new_tiles: Option<Vec<Place>>,
    is_baked: AtomicBool,
}

#[derive(Clone, Debug)]
struct Sources {
    own: ZoneBounds,
    neighbours: Arc<[ZoneBounds]>,
    instances: Multiset<Instance>,
    /// Those of the instances that have volumes.
    with_volumes: SharedMap<Identity, Arc<Instance>>,
    covers: Covers,
}

impl Ground {
    pub(super) fn ready_made(tiles: BTreeMap<Place, ZoneTile>) -> Self {
        let mut ground = Self::default();
        tiles.into_iter().for_each(|(place, tile)| ground.tiles.set(place, Some(Arc::new(tile))));
        ground
    }

    pub(super) fn new(
        grid: &ZoneGrid,
        own: ZoneBounds,
        neighbours: Vec<ZoneBounds>,
        geometry: &[Geometry],
        earlier: &Arc<Self>,
    ) -> Result<Arc<Self>> {
        if let Some(sources) = &earlier.sources
            && (&sources.own, &*sources.neighbours) == (&own, &*neighbours)
        {
            return earlier.changed(grid, sources, changes_to(&sources.instances, geometry));
        }
        // With other bounds every tile is made anew, and only takes polygons from the earlier one.
        let (instances, with_volumes, covers) = Default::default();
        let sources =
            Sources { own, neighbours: neighbours.into(), instances, with_volumes, covers };
        let empty = Arc::new(Self { sources: Some(sources.clone()), ..Self::default() });
        let ground = empty.changed(grid, &sources, changes_to(&sources.instances, geometry))?;
        ground.take_polygons_from(earlier);
        Ok(ground)
    }

    pub(super) fn edited(
        self: &Arc<Self>,
        grid: &ZoneGrid,
        removed: &[Geometry],
        added: &[Geometry],
    ) -> Result<Arc<Self>> {
        if let Some(sources) = &self.sources {
            return self.changed(grid, sources, changes_by(&sources.instances, removed, added));
        }
        let mut blockers = self.blockers.clone();
        apply(&mut blockers, changes_by(&self.blockers, removed, added), |geometry| {
            geometry.validate()?;
            let reaches = geometry.bounds().and_then(|area| self.tiles_near(grid, area).next());
            Ok(reaches.map(|_| geometry.blockers(grid.agent()).into()))
        })?;
        Ok(self.with_blockers(blockers))
    }

    /// For ready-made ground.
    pub(super) fn with_blockers(&self, blockers: Multiset<[Obstacle]>) -> Arc<Self> {
        Arc::new(Self { tiles: self.tiles.clone(), blockers, ..Self::default() })
    }

    /// `old` are its own sources.
    fn changed(
        self: &Arc<Self>,
        grid: &ZoneGrid,
        old: &Sources,
        changes: Changes<'_>,
    ) -> Result<Arc<Self>> {
        let (mut sources, mut by_tile) = (old.clone(), BTreeMap::<Place, Vec<Share>>::new());
        let has_changed = apply(&mut sources.instances, changes, |geometry| {
            let (instance, shares) = Instance::new(geometry, grid, old.own.block)?;
            for (place, share) in shares {
                by_tile.entry(place).or_default().push(share);
            }
            Ok(instance.reaches(grid, old.own.block).then_some(instance))
        })?;
        if !has_changed {
            return Ok(self.clone());
        }
        let mut exchanged = Vec::new();
        for (identity, pair) in sources.instances.differences(&old.instances) {
            let ([Some(held), None] | [None, Some(held)]) = pair else { continue };
            let has_come_with_volumes = pair[0].is_some() && held.value.volume_bounds.is_some();
            sources.with_volumes.set(identity, has_come_with_volumes.then(|| held.value.clone()));
            exchanged.push(held.value.clone());
        }
        self.add_remaining_shares(grid, exchanged, &mut by_tile);
        for identity in sources.covers.update(&by_tile) {
            for &place in sources.instances.get(identity).iter().flat_map(|held| &held.value.tiles)
            {
                by_tile
                    .entry(place)
                    .or_insert_with(|| self.shares_with_triangles(place).cloned().collect());
            }
        }

        let shares = Vec::from_iter(by_tile);
        let made = Rebaker::new().map(&shares, |_, (place, shares)| {
            sources.tile(grid, *place, shares, self.tiles.get(*place)).map(Arc::new)
        });
        let (mut tiles, places) = (self.tiles.clone(), shares.iter().map(|(place, _)| *place));
        places.clone().zip(made).for_each(|(place, tile)| tiles.set(place, tile));
        let new_tiles = self.is_baked.load(Ordering::Acquire).then(|| places.collect());
        Ok(Arc::new(Self { tiles, sources: Some(sources), new_tiles, ..Self::default() }))
    }

    /// Lists each tile on which an `exchanged` instance bears, and gives it the shares of the others.
    fn add_remaining_shares(
        &self,
        grid: &ZoneGrid,
        mut exchanged: Vec<Arc<Instance>>,
        by_tile: &mut BTreeMap<Place, Vec<Share>>,
    ) {
        for instance in &exchanged {
            let under_volumes = instance.volume_bounds.map(|area| self.tiles_near(grid, area));
            for place in under_volumes.into_iter().flatten().chain(instance.tiles.iter().copied()) {
                by_tile.entry(place).or_default();
            }
        }
        exchanged.sort_unstable_by_key(Arc::as_ptr);
        let stays = |share: &&Share| {
            let found = exchanged.binary_search_by_key(&Arc::as_ptr(&share.instance), Arc::as_ptr);
            found.is_err()
        };
        for (&place, shares) in by_tile {
            shares.extend(self.shares_with_triangles(place).filter(stays).cloned());
        }
    }

    fn shares_with_triangles(&self, place: Place) -> impl Iterator<Item = &Share> {
        let shares = self.tiles.get(place).into_iter().flat_map(|tile| &tile.shares);
        shares.filter(|share| !share.triangles.is_empty())
    }

    /// Those of its tiles on which something in `area` can bear.
    pub(crate) fn tiles_near(
        &self,
        grid: &ZoneGrid,
        (min, max): (Vec3, Vec3),
    ) -> impl Iterator<Item = Place> + use<'_> {
        let finder = TileFinder::new(grid, Block::EVERYWHERE);
        let xs = finder.tiles(0, [min.x, max.x]);
        let Range { start, end } = finder.tiles(1, [min.z, max.z]);
        xs.flat_map(move |x| self.tiles.range([x, start]..=[x, end - 1])).map(|(place, _)| place)
    }

    pub(super) fn has_sources(&self) -> bool {
        self.sources.is_some()
    }

    pub(super) fn sources(&self) -> Option<ZoneSources> {
        let Sources { own, neighbours, instances, .. } = self.sources.as_ref()?;
        let all = instances.iter().flat_map(|(_, held)| repeat_n(&held.value.geometry, held.count));
        let geometry = all.cloned().collect();
        Some(ZoneSources { bounds: own.clone(), neighbours: neighbours.to_vec(), geometry })
    }

    pub(super) fn take_polygons_from(&self, other: &Self) {
        for (_, pair) in self.tiles.differences(&other.tiles) {
            if let [Some(own), Some(theirs)] = pair {
                own.take_polygons_from(theirs);
            }
        }
    }

    /// Bakes the pieces that have no polygons yet, on all cores.
    pub(super) fn bake(&self, grid: &ZoneGrid) -> Result<()> {
        if self.sources.is_none() || self.is_baked.load(Ordering::Acquire) {
            return Ok(());
        }
        let all = || self.tiles.iter().map(|(place, _)| place).collect();
        let places = self.new_tiles.clone().unwrap_or_else(all);
        let results =
            Rebaker::new().map(&places, |rebaker, &place| self.bake_tile(grid, place, rebaker));
        results.into_iter().collect::<Result<()>>()?;
        self.is_baked.store(true, Ordering::Release);
        Ok(())
    }

    pub(super) fn bake_tile(
        &self,
        grid: &ZoneGrid,
        place: Place,
        rebaker: &mut Rebaker,
    ) -> Result<()> {
        let Some(tile) = self.tiles.get(place) else { return Ok(()) };
        tile.polygons(grid, place, &Colliders::new(), rebaker).map(drop)
    }
}

impl Sources {
    /// `None` if it has no triangles.
    fn tile(
        &self,
        grid: &ZoneGrid,
        place: Place,
        shares: &[Share],
        earlier: Option<&Arc<ZoneTile>>,
    ) -> Option<ZoneTile> {
        if shares.is_empty() {
            return None;
        }
        let rect = grid.rect_of(place);
        let reach = grid.reach(Block { rect, ..Block::EVERYWHERE });
        // Volumes act on all ground, also where their own geometry has no triangles.
        let lacks_share = |instance: &&Arc<Instance>| {
            instance.volume_bounds.is_some_and(|volumes| boxes_touch(volumes, reach))
                && instance.tiles.binary_search(&place).is_err()
        };
        let only_volumes =
            (self.with_volumes.iter().map(|(_, one)| one).filter(lacks_share)).map(|instance| {
                Share { instance: instance.clone(), triangles: Arc::default(), covers: None }
            });
        let shares =
            shares.iter().map(|share| self.covers.marked(share)).chain(only_volumes).collect();
        let outlines = self.own.pieces_in(rect, &self.neighbours);
        Some(ZoneTile::new(grid, outlines, shares, earlier.map(Arc::as_ref)))
    }
}
