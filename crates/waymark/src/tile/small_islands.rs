//! Drops the islands that are too small to matter, such as the top of a crate, wherever tiles fall.
//!
//! A bake drops those that lie within one tile. One that crosses a border can be measured only once
//! its neighbours are there. From each polygon a search spreads until it has found enough ground,
//! which for nearly all is at once.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
use alloc::vec::Vec;

use super::{Across, Seam, TileData};
use crate::lanes::Lanes;
use crate::{NavMesh, Result, Vec3, plan};

/// Says what is left of a tile without its small islands.
///
/// An island stays if a link ends on it, or if it leads to ground that is not there to be measured.
/// So does one that spans three tiles, so the answer for a tile depends only on those around it.
#[derive(Debug, Clone)]
pub struct IslandFilter {
    /// The least area of an island that stays, in square world units.
    pub min_area: f32,
    /// Sorted by x.
    link_ends: Vec<Vec3>,
}

/// A polygon of a tile.
type Place<'a> = (&'a TileData, u32);

impl IslandFilter {
    /// Drops islands below `min_area`, in square world units, unless they are within a link's reach of
    /// one of `link_ends`. See [`RecastConfig::min_island_area`](landmark::RecastConfig::min_island_area).
    pub fn new(min_area: f32, link_ends: impl IntoIterator<Item = Vec3>) -> Self {
        let mut link_ends: Vec<Vec3> = link_ends.into_iter().collect();
        link_ends.sort_unstable_by(|a, b| a.x.total_cmp(&b.x));
        Self { min_area, link_ends }
    }

    /// Like [`new`](Self::new), with the ends of those of `mesh`'s off-mesh connections that can bear
    /// on the tiles of one grid cell.
    pub fn for_cell(min_area: f32, mesh: &NavMesh, cell: [i32; 2]) -> Self {
        let range = [-2, 2].map(|step| cell.map(|at| at.saturating_add(step)));
        let near = mesh.0.connection_index.touching(range).into_iter();
        let near = near.filter_map(|slot| mesh.0.connections.get(slot));
        let spacing = 0.5 * mesh.0.snap_reach.get().map_or(1.0, |reach| reach.sideways);
        let ends = |lanes: Lanes| lanes.middles(spacing).flat_map(move |share| lanes.at(share));
        Self::new(min_area, near.flat_map(|live| ends(live.connection.lanes())))
    }

    /// What is left of `tile`; `None` if nothing is. `tiles_at` gives the unfiltered tiles of a grid cell.
    pub fn apply<'a, I: IntoIterator<Item = &'a TileData>>(
        &self,
        tile: &'a TileData,
        tiles_at: impl Fn([i32; 2]) -> I,
    ) -> Result<Option<TileData>> {
        let keep = self.polygons_to_keep(tile, tiles_at);
        match (keep.contains(&false), keep.contains(&true)) {
            (false, _) => Ok(Some(tile.clone())),
            (true, false) => Ok(None),
            (true, true) => tile.subset(&keep).map(Some),
        }
    }

    /// Whether each polygon of `tile` stays, for [`TileData::subset`].
    pub fn polygons_to_keep<'a, I: IntoIterator<Item = &'a TileData>>(
        &self,
        tile: &'a TileData,
        tiles_at: impl Fn([i32; 2]) -> I,
    ) -> Vec<bool> {
        let mut keep = vec![true; tile.poly_count()];
        for polygon in 0..tile.poly_count() as u32 {
            if keep[polygon as usize] && area_of((tile, polygon)) < self.min_area {
                let island = self.small_island((tile, polygon), &tiles_at).unwrap_or_default();
                let own = island
                    .into_iter()
                    .filter(|(other, _)| other.header().order() == tile.header().order());
                own.for_each(|(_, polygon)| keep[polygon as usize] = false);
            }
        }
        keep
    }

    /// The grid cells whose tiles may come out differently after a change in the `changed` ones.
    pub fn cells_around(changed: impl IntoIterator<Item = [i32; 2]>) -> BTreeSet<[i32; 2]> {
        let around = |[x, z]: [i32; 2]| {
            (0..9).map(move |at| [x.saturating_add(at % 3 - 1), z.saturating_add(at / 3 - 1)])
        };
        changed.into_iter().flat_map(around).collect()
    }

    /// What is left of each of `tiles`, which are all that there is.
    pub fn apply_to_all(&self, tiles: &[TileData]) -> Result<Vec<Option<TileData>>> {
        let mut by_cell = BTreeMap::<_, Vec<_>>::new();
        tiles.iter().for_each(|tile| by_cell.entry(tile.header().cell()).or_default().push(tile));
        let tiles_at = |cell| by_cell.get(&cell).into_iter().flatten().copied();
        tiles.iter().map(|tile| self.apply(tile, tiles_at)).collect()
    }

    /// The polygons of the island that holds `start`, if it is to be dropped.
    fn small_island<'a, I: IntoIterator<Item = &'a TileData>>(
        &self,
        start: Place<'a>,
        tiles_at: &impl Fn([i32; 2]) -> I,
    ) -> Option<Vec<Place<'a>>> {
        let key = |(tile, polygon): Place| (tile.header().order(), polygon);
        // Most small polygons lie beside a large one, which spares the search its memory.
        if within_tile(start).any(|beside| area_of(beside) >= self.min_area) {
            return None;
        }
        let (mut island, mut seen) = (vec![start], BTreeSet::from([key(start)]));
        let (mut area, mut next, mut cells) = (0.0, 0, [start.0.header().cell(); 2]);
        while let Some(&place) = island.get(next) {
            let cell = place.0.header().cell();
            cells = [
                [0, 1].map(|i| cells[0][i].min(cell[i])),
                [0, 1].map(|i| cells[1][i].max(cell[i])),
            ];
            (area, next) = (area + area_of(place), next + 1);
            if area >= self.min_area || (0..2).any(|i| cells[0][i].abs_diff(cells[1][i]) > 1) {
                return None;
            }
            let beside = within_tile(place).chain(across_borders(place, tiles_at)?);
            island.extend(beside.filter(|&beside| seen.insert(key(beside))));
        }
        (!island.iter().any(|&place| self.has_link_end(place))).then_some(island)
    }

    fn has_link_end(&self, (tile, polygon): Place) -> bool {
        let (reach, surface) =
            (tile.header().link_reach(), tile.geometry.surface(polygon as usize));
        let corners = tile.geometry.outlines[polygon as usize].corners();
        let (west, east) =
            corners.iter().fold((f32::MAX, f32::MIN), |(w, e), c| (w.min(c.x), e.max(c.x)));
        let first = self.link_ends.partition_point(|end| end.x < west - reach.sideways);
        let mut near =
            self.link_ends[first..].iter().take_while(|end| end.x <= east + reach.sideways);
        near.any(|&end| {
            let (ground, _) = surface.closest_point(end);
            plan::distance_squared(ground, end) <= reach.sideways * reach.sideways
                && (ground.y - end.y).abs() <= reach.vertical
        })
    }
}

impl TileData {
    /// This tile with the flags and areas of `present`, if it is that tile and some small islands more.
    pub(crate) fn into_restored(mut self, present: Option<&Self>, min_area: f32) -> Option<Self> {
        let known =
            present.into_iter().flat_map(|tile| tile.geometry.outlines.iter().zip(&tile.tags));
        let (mut known, mut is_new) = (known.peekable(), Vec::new());
        for (outline, tag) in self.geometry.outlines.iter().zip(&mut self.tags) {
            let same = known.next_if(|(known, _)| *known == outline);
            *tag = same.map_or(*tag, |(_, &tag)| tag);
            is_new.push(same.is_none());
        }
        if let Some(present) = present.filter(|present| !present.gates.is_empty()) {
            let old = Vec::from_iter((0..is_new.len()).filter(|&polygon| !is_new[polygon]));
            let gates = present.gates.pairs();
            self = self.with_gates(gates.filter_map(|(at, gate)| Some((*old.get(at)?, gate))));
        }
        while let Some(first) = is_new.iter().position(|&is_new| is_new) {
            let (mut island, mut seen, mut area) = (vec![first as u32], BTreeSet::new(), 0.0);
            while let Some(polygon) = island.pop() {
                if seen.insert(polygon) {
                    area += area_of((&self, polygon));
                    if area >= min_area || !core::mem::take(&mut is_new[polygon as usize]) {
                        return None;
                    }
                    island.extend(within_tile((&self, polygon)).map(|(_, beside)| beside));
                }
            }
        }
        known.next().is_none().then_some(self)
    }
}

fn area_of((tile, polygon): Place) -> f32 {
    let sums = &tile.geometry.area_sums[..=polygon as usize];
    (sums[polygon as usize] - sums.iter().rev().nth(1).unwrap_or(&0.0)) as f32
}

fn within_tile((tile, polygon): Place<'_>) -> impl Iterator<Item = Place<'_>> {
    tile.geometry.polygons[polygon as usize].across().iter().filter_map(
        move |across| match across {
            &Across::Polygon(other) => Some((tile, other)),
            _ => None,
        },
    )
}

/// The polygons of other tiles that it leads to; `None` if one of its portals leads nowhere.
fn across_borders<'a, I: IntoIterator<Item = &'a TileData>>(
    (tile, polygon): Place<'a>,
    tiles_at: &impl Fn([i32; 2]) -> I,
) -> Option<Vec<Place<'a>>> {
    let (cell, mut found) = (tile.header().cell(), Vec::new());
    for edge in tile.geometry.border.iter().filter(|edge| edge.polygon == polygon) {
        let count = found.len();
        for other in [cell, edge.side.of(cell)?].into_iter().flat_map(tiles_at) {
            let seam = Seam::between(&tile.geometry, &other.geometry);
            let facing = other.geometry.border.on(edge.side.opposite()).iter();
            found.extend(
                facing
                    .filter(|facing| seam.joins(edge, facing))
                    .map(|facing| (other, facing.polygon)),
            );
        }
        if found.len() == count {
            return None;
        }
    }
    Some(found)
}
