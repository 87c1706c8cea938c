//! Adding, replacing and removing zones. Each costs the tiles and obstacles in which it differs.

use alloc::collections::BTreeMap;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use alloc::vec::Vec;

use waymark_tilecache::Scope;

use super::Place;
use super::zone_obstacles::{HeldBlockers, HeldObstacle};
use crate::zone::{ZoneTile, is_same_ground};
use crate::{DynamicError, DynamicNavMesh, Result, Zone, ZoneGrid};

/// By their names.
pub(crate) type Zones = BTreeMap<Arc<str>, Arc<HeldZone>>;

/// A zone in a mesh.
#[derive(Debug)]
pub(crate) struct HeldZone {
    pub(super) zone: Zone,
    /// That of its base tiles and of its obstacles in the cache.
    pub(super) scope: Scope,
    /// One for each of the zone's.
    pub(super) obstacles: Arc<[HeldObstacle]>,
    pub(super) blockers: HeldBlockers,
}

/// What one zone adds to the contents of a tile.
#[derive(Clone, Debug)]
pub(super) struct ZonePart {
    pub(super) grid: ZoneGrid,
    pub(super) scope: Scope,
    pub(super) keeps_small_islands: bool,
    pub(super) tile: Arc<ZoneTile>,
}

impl PartialEq for ZonePart {
    fn eq(&self, other: &Self) -> bool {
        (self.scope, self.keeps_small_islands) == (other.scope, other.keeps_small_islands)
            && (Arc::ptr_eq(&self.tile, &other.tile) || self.tile == other.tile)
    }
}

/// The tiles that several zones have, each with those zones from the back to the front.
pub(super) type Orders = Vec<(Place, Vec<ZonePart>)>;

impl DynamicNavMesh {
    /// An empty world without bounds, for the zones of `grid`.
    pub fn on_grid(grid: &ZoneGrid) -> Result<Self> {
        Self::in_space((*grid.space).clone())
    }

    /// Adds a zone, in the place of any that has its name. Only the tiles where its ground or its
    /// obstacles differ from that one's become pending.
    ///
    /// Where zones share ground, the mesh has that of the one that has changed there last.
    ///
    /// # Errors
    /// The mesh was not made [on its grid](Self::on_grid).
    pub fn set_zone(&mut self, zone: &Zone) -> Result<()> {
        if *zone.grid.space != *self.space {
            let problem = "lies on another grid; make the mesh with `DynamicNavMesh::on_grid`";
            return Err(DynamicError::invalid("zone", problem));
        }
        let old = self.zones.get(&zone.name).cloned();
        self.last_scope += u64::from(old.is_none());
        let scope = old.as_ref().map_or(Scope(self.last_scope), |old| old.scope);
        let (obstacles, mut disturbed) = self.exchange_obstacles(old.as_deref(), zone, scope)?;
        let blockers = self.exchange_blockers(old.as_deref(), zone, scope, &mut disturbed)?;
        let new = Arc::new(HeldZone { zone: zone.clone(), scope, obstacles, blockers });
        self.exchange_ground(old.as_deref(), Some(&new));
        if self.zones.len() > usize::from(old.is_some()) {
            let tiles =
                disturbed.into_iter().flat_map(|area| zone.ground.tiles_near(&zone.grid, area));
            tiles.for_each(|place| self.bring_to_front(place, &new));
        }
        self.zones.insert(zone.name.clone(), new);
        Ok(())
    }

    /// Removes a zone with its obstacles. Returns whether there was one of this name.
    pub fn remove_zone(&mut self, name: &str) -> bool {
        let Some(old) = self.zones.remove(name) else { return false };
        self.exchange_ground(Some(&old), None);
        old.obstacles.iter().for_each(|held| self.withdraw_obstacle(held));
        old.blockers.iter().flat_map(|(_, all)| all).for_each(|held| self.withdraw_obstacle(held));
        true
    }

    /// Whether any polygon of this zone's own ground is in the mesh, as of the last update. Obstacles
    /// can cover all of it, and its islands can all be too small.
    pub fn zone_has_ground(&self, name: &str) -> bool {
        let Some(held) = self.zones.get(name) else { return false };
        held.zone.ground.tiles.iter().any(|(place @ [x, z], own)| {
            let parts = self.tiles.contents(place).into_iter().flat_map(|contents| &contents.zones);
            let mut shown = parts
                .flat_map(|part| part.tile.baked())
                .filter(|tile| self.nav_mesh().tile_at(x, z, tile.header().layer).is_some());
            let is_baked_only_with_colliders =
                self.cache.layers_at(x, z).any(|layer| layer.scope() == held.scope)
                    && own.baked().next().is_none()
                    && self.nav_mesh().tiles_at(x, z).next().is_some();
            is_baked_only_with_colliders
                || shown.any(|shown| {
                    own.baked().any(|tile| is_same_ground(&held.zone.grid, shown, tile))
                })
        })
    }

    /// The x and z of each tile that several zones have, with their names in the order in which they
    /// have changed there. It decides whose copy of shared ground shows, so a save needs it.
    pub fn zone_orders(&self) -> Vec<([i32; 2], Vec<String>)> {
        let names: BTreeMap<_, _> =
            self.zones.iter().map(|(name, held)| (held.scope, name)).collect();
        let name_of = |part: &ZonePart| names.get(&part.scope).map(ToString::to_string);
        let orders = self.orders_of_zones().into_iter();
        orders.map(|(place, parts)| (place, parts.iter().filter_map(name_of).collect())).collect()
    }

    /// Gives the zones of one tile an order from [`zone_orders`](Self::zone_orders). Names of zones
    /// that do not have the tile are ignored. The tile is then pending if its order was another.
    pub fn set_zone_order(&mut self, tile: [i32; 2], names: &[String]) {
        for name in names {
            if let Some(held) = self.zones.get(name.as_str()).cloned() {
                self.bring_to_front(tile, &held);
            }
        }
    }

    pub(super) fn orders_of_zones(&self) -> Orders {
        let tiles = (self.zones.len() > 1).then(|| self.tiles.all()).into_iter().flatten();
        let shared = tiles.filter(|(_, version)| version.contents.zones.len() > 1);
        shared.map(|(place, version)| (place, version.contents.zones.clone())).collect()
    }

    /// Their obstacles must be in the cache already.
    pub(super) fn restore_zones(&mut self, zones: &Zones, orders: &Orders) {
        let present = core::mem::replace(&mut self.zones, zones.clone());
        let is_in = |zones: &Zones, held: &HeldZone| {
            zones.get(&held.zone.name).is_some_and(|other| other.scope == held.scope)
        };
        for old in present.values().filter(|old| !is_in(zones, old)) {
            self.exchange_ground(Some(old), None);
        }
        for (name, new) in zones {
            let old = present.get(name).filter(|_| is_in(&present, new));
            self.exchange_ground(old.map(Arc::as_ref), Some(new));
        }
        for (place, parts) in orders {
            self.edit_tile(*place, |contents| contents.zones.clone_from(parts));
        }
    }

    /// Both have the same scope.
    fn exchange_ground(&mut self, old: Option<&HeldZone>, new: Option<&HeldZone>) {
        let Some(either) = new.or(old) else { return };
        let places: Vec<Place> = match old.zip(new).map(|(old, new)| (&old.zone, &new.zone)) {
            Some((old, new)) if old.keeps_small_islands == new.keeps_small_islands => {
                new.ground.tiles.differences(&old.ground.tiles).map(|(place, _)| place).collect()
            }
            _ => old
                .iter()
                .chain(&new)
                .flat_map(|held| held.zone.ground.tiles.iter())
                .map(|(place, _)| place)
                .collect(),
        };
        places.into_iter().for_each(|place| self.set_part(place, either.scope, new));
    }

    /// An obstacle of a zone shows only on the copy of shared ground that is the zone's own.
    fn bring_to_front(&mut self, place: Place, held: &HeldZone) {
        let parts = self.tiles.contents(place).map_or(&[][..], |contents| &contents.zones);
        let at = parts.iter().position(|part| part.scope == held.scope);
        if let Some(at) = at.filter(|at| at + 1 < parts.len()) {
            self.edit_tile(place, |contents| contents.zones[at..].rotate_left(1));
        }
    }

    fn set_part(&mut self, place: Place, scope: Scope, new: Option<&HeldZone>) {
        let part = new.and_then(|HeldZone { zone, .. }| {
            let (grid, tile) = (zone.grid.clone(), zone.ground.tiles.get(place)?.clone());
            Some(ZonePart { grid, scope, keeps_small_islands: zone.keeps_small_islands, tile })
        });
        self.edit_tile(place, |contents| {
            // An equal part keeps its turn, or that would depend on which versions share memory.
            let equal = contents.zones.iter_mut().find(|old| Some(&**old) == part.as_ref());
            match (equal, part) {
                (Some(old), Some(part)) => *old = part,
                (_, part) => {
                    contents.zones.retain(|old| old.scope != scope);
                    contents.zones.extend(part);
                }
            }
        });
    }
}
