//! The artifacts of one profile in, one mesh out. A change touches only the tiles and links that
//! differ, so that corridors and crowds elsewhere keep their routes.

use std::collections::BTreeMap;
use std::sync::Arc;

use waymark::{IslandFilter, MAX_AREAS, OffMeshConnection, PolyFlags, PolyRef, TileData};

use super::BakedProfile;
use super::claims::Claims;
use crate::artifact::{BakedLink, PieceHash};
use crate::scene::check::MAX_COSTS;
use crate::{AgentProfile, Artifact, Result, SceneError};

/// A tile's x, z and layer.
type TileKey = [i32; 3];
/// A link's id and ends: two scenes may well both have a `ladder`.
type LinkKey = (String, [[u32; 3]; 2]);

#[derive(Clone)]
struct TileClaim {
    /// The generator and the inputs that made it.
    source: (u32, PieceHash),
    /// With the mesh's area ids, and with its small islands.
    tile: TileData,
    min_island_area: f32,
}

pub(super) struct Assembly {
    profile: Arc<BakedProfile>,
    tiles: Claims<TileKey, TileClaim>,
    links: Claims<LinkKey, BakedLink>,
    /// By bounds: a bit for each area id that it uses.
    areas: BTreeMap<String, u64>,
}

pub(super) struct Draft {
    next: Assembly,
    changed_tiles: usize,
}

impl Assembly {
    pub(super) fn new(agent: AgentProfile) -> Result<Self> {
        let (tiles, links, areas) = Default::default();
        Ok(Self { profile: Arc::new(BakedProfile::new(agent)?), tiles, links, areas })
    }

    pub(super) fn profile(&self) -> &Arc<BakedProfile> {
        &self.profile
    }

    /// What it would be with `new` in the place of `old`.
    pub(super) fn draft(
        &self,
        name: &str,
        old: Option<&Artifact>,
        new: Option<&Artifact>,
    ) -> Result<Draft> {
        let (mut profile, mut areas) = (BakedProfile::clone(&self.profile), self.areas.clone());
        areas.remove(name);
        let mut claims = Vec::new();
        let mut costs = *profile.mesh.area_costs();
        if let Some(new) = new {
            let ids = area_ids(&mut costs, new, in_use(&areas))?;
            areas.insert(name.into(), ids.values().fold(0, |all, id| all | 1 << id));
            claims = tile_claims(new, &ids)?;
        }
        let used = in_use(&areas);
        let cost_of = |id: usize| if used >> id & 1 == 1 { costs[id] } else { 1.0 };
        profile.mesh.set_area_costs(std::array::from_fn(cost_of))?;
        profile.bounds = areas.keys().cloned().collect();
        let old_tiles = old.into_iter().flat_map(Artifact::tiles).map(tile_key);
        let tiles = self.tiles.draft(name, old_tiles, claims);

        let [old, new] = [old, new].map(|held| held.into_iter().flat_map(Artifact::baked_links));
        let unplaced = |link: &BakedLink| BakedLink { elsewhere: [None, None], ..link.clone() };
        let claims = new.map(|link| (link_key(link), unplaced(link))).collect();
        let links = self.links.draft(name, old.map(link_key), claims);
        self.swap_links(&mut profile, &links)?;
        let changed_tiles = self.swap_tiles(&mut profile, &tiles, &links)?;

        profile.prepare()?;
        Ok(Draft { next: Self { profile: Arc::new(profile), tiles, links, areas }, changed_tiles })
    }

    pub(super) fn commit(&mut self, Draft { next, changed_tiles }: Draft) -> usize {
        (self.profile, self.areas) = (next.profile, next.areas);
        self.tiles.commit(next.tiles);
        self.links.commit(next.links);
        changed_tiles
    }

    /// Returns whether the profile has that link.
    pub(super) fn set_link_enabled(&mut self, id: &str, enabled: bool) -> Result<bool> {
        let is_named = |link: &OffMeshConnection| self.profile.link_name(link.id) == Some(id);
        let all = self.profile.mesh.off_mesh_connections();
        let links: Vec<_> =
            all.filter(|(_, link)| is_named(link)).map(|(at, link)| (at, link.flags)).collect();
        if links.iter().any(|&(_, present)| present != flags(enabled)) {
            let profile = Arc::make_mut(&mut self.profile);
            links
                .iter()
                .try_for_each(|&(link, _)| profile.mesh.set_poly_flags(link, flags(enabled)))?;
            profile.prepare()?;
        }
        Ok(!links.is_empty())
    }

    /// The links must be in place, since an island on which one ends stays however small it is.
    fn swap_tiles(
        &self,
        to: &mut BakedProfile,
        tiles: &Claims<TileKey, TileClaim>,
        links: &Claims<LinkKey, BakedLink>,
    ) -> Result<usize> {
        let (mut added, mut gone, mut changed_cells) = (Vec::new(), Vec::new(), Vec::new());
        for (&key @ [x, z, _], old, new) in self.tiles.changes(tiles) {
            if old.map(|claim| claim.source) != new.map(|claim| claim.source) {
                changed_cells.push([x, z]);
                gone.extend(new.is_none().then_some(key));
            }
        }
        for (_, old, new) in self.links.changes(links).filter(|(_, old, new)| old != new) {
            for end in old.or(new).into_iter().flat_map(|link| link.ends) {
                // A link reaches less far than a tile is wide, and its island may span one more.
                changed_cells
                    .extend(IslandFilter::cells_around([to.mesh.tile_coordinates(end)?.into()]));
            }
        }
        let claims_at =
            |[x, z]: [i32; 2]| self.tiles.drafted_in(tiles, [x, z, i32::MIN]..=[x, z, i32::MAX]);
        let link_ends = to.mesh.off_mesh_connections().flat_map(|(_, link)| [link.start, link.end]);
        let mut filter = IslandFilter::new(0.0, link_ends);
        for (&key @ [x, z, layer], claim) in
            IslandFilter::cells_around(changed_cells).into_iter().flat_map(claims_at)
        {
            filter.min_area = claim.min_island_area;
            let left =
                filter.apply(&claim.tile, |cell| claims_at(cell).map(|(_, claim)| &claim.tile))?;
            let is_same_bake =
                self.tiles.latest(&key).is_some_and(|old| old.source == claim.source);
            let present = to.mesh.tile_at(x, z, layer).map(|tile| tile.data().vertices());
            match left {
                Some(tile) if is_same_bake && present == Some(tile.vertices()) => {}
                Some(tile) => added.push(tile),
                None => gone.push(key),
            }
        }
        let mut removed = 0;
        for [x, z, layer] in gone {
            if let Some(tile) = to.mesh.tile_at(x, z, layer).map(|tile| tile.reference()) {
                to.mesh.remove_tile(tile)?;
                removed += 1;
            }
        }
        let changed = removed + added.len();
        if !added.is_empty() {
            to.mesh.replace_tiles([], added)?;
        }
        Ok(changed)
    }

    fn swap_links(&self, to: &mut BakedProfile, draft: &Claims<LinkKey, BakedLink>) -> Result<()> {
        let changes: Vec<_> =
            self.links.changes(draft).filter(|(_, old, new)| old != new).collect();
        if changes.is_empty() {
            return Ok(());
        }
        let key = |link: &OffMeshConnection| {
            let name = to.link_name(link.id).unwrap_or_default().to_owned();
            (name, [link.start, link.end].map(|end| end.to_array().map(f32::to_bits)))
        };
        let present: BTreeMap<LinkKey, PolyRef> =
            to.mesh.off_mesh_connections().map(|(at, link)| (key(link), at)).collect();
        let mut numbers: BTreeMap<String, u32> =
            to.mesh.connection_names().map(|(number, name)| (name.into(), number)).collect();
        let outdated = changes.iter().filter_map(|(key, ..)| present.get(key).copied());
        to.mesh.remove_off_mesh_connections(outdated)?;
        let mut added = Vec::new();
        for (_, _, new) in changes {
            let Some(link) = new else { continue };
            let unused = numbers.len() as u32;
            let id = *numbers.entry(link.id.clone()).or_insert_with(|| {
                to.mesh.set_connection_name(unused, &link.id);
                unused
            });
            added.push(OffMeshConnection {
                id,
                // The agent's own reach is all that it gets.
                radius: 0.0,
                bidirectional: link.bidirectional,
                cost: link.cost,
                flags: flags(link.enabled),
                ..OffMeshConnection::new(link.ends[0], link.ends[1])
            });
        }
        to.mesh.add_off_mesh_connections(added)?;
        Ok(())
    }
}

/// A bit for each area id that any bounds uses.
fn in_use(areas: &BTreeMap<String, u64>) -> u64 {
    areas.values().fold(0, |all, ids| all | ids)
}

fn flags(enabled: bool) -> PolyFlags {
    if enabled { PolyFlags::WALK } else { PolyFlags::WALK | PolyFlags::DISABLED }
}

fn tile_key(tile: &TileData) -> TileKey {
    [tile.header().x, tile.header().z, tile.header().layer]
}

fn link_key(link: &BakedLink) -> LinkKey {
    (link.id.clone(), link.ends.map(|end| end.map(f32::to_bits)))
}

/// An area id for the bits of each cost in `artifact`. A cost keeps the id that it has, and the ids
/// that are `taken` keep their costs.
fn area_ids(
    prices: &mut [f32; MAX_AREAS],
    artifact: &Artifact,
    mut taken: u64,
) -> Result<BTreeMap<u32, u8>> {
    let all = 1..=MAX_COSTS as u8;
    let costs = artifact.pieces().iter().flat_map(|piece| &piece.costs);
    let mut ids: BTreeMap<u32, u8> = costs.map(|cost| (cost.to_bits(), 0)).collect();
    for (&cost, id) in ids.iter_mut().filter(|(cost, _)| **cost != 1f32.to_bits()) {
        *id = all.clone().find(|&id| prices[usize::from(id)].to_bits() == cost).unwrap_or(0);
        taken |= 1 << *id;
    }
    for (&cost, id) in ids.iter_mut().filter(|(cost, id)| **cost != 1f32.to_bits() && **id == 0) {
        *id = all.clone().find(|id| taken & 1 << id == 0).ok_or_else(|| {
            let problem =
                format!("with it, its profile's areas have over {MAX_COSTS} costs; use fewer");
            SceneError::invalid(format_args!("bounds {:?}", artifact.bounds().name), problem)
        })?;
        taken |= 1 << *id;
        prices[usize::from(*id)] = f32::from_bits(cost);
    }
    Ok(ids)
}

fn tile_claims(artifact: &Artifact, ids: &BTreeMap<u32, u8>) -> Result<Vec<(TileKey, TileClaim)>> {
    let (mut claims, min_island_area) = (Vec::new(), artifact.min_island_area());
    for piece in artifact.pieces() {
        let id = |area: u8| ids.get(&piece.costs.get(usize::from(area).checked_sub(1)?)?.to_bits());
        for tile in &piece.tiles {
            let mapped = tile.clone().map_areas(|area| id(area).copied().unwrap_or(0))?;
            let source = (artifact.generator(), piece.hash);
            claims.push((tile_key(tile), TileClaim { source, tile: mapped, min_island_area }));
        }
    }
    Ok(claims)
}
