//! One geometry in, the triangles that bear on each tile of a zone out.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use landmark::FillRule;
use landmark_common::Sides;
use landmark_common::geometry::{bounds, boxes_touch};

use super::covers::Shells;
use super::grid::{Block, ZoneGrid};
use super::volumes::{ClosedVolume, closed_volumes};
use crate::mesh::Place;
use crate::{DynamicError, Geometry, Result, Vec3};

/// The most tiles under one geometry: 78 km by 78 km at the default cells.
const MAX_TILES: usize = 1 << 24;

/// A geometry in a zone.
#[derive(Debug)]
pub(super) struct Instance {
    pub(super) geometry: Geometry,
    /// Its bottom if it is solid, and else infinite.
    solid_from: f32,
    /// The bottom of each piece that is solid by its shape alone.
    closed_solids: BTreeMap<usize, f32>,
    pub(super) shells: Shells,
    pub(super) volumes: Vec<ClosedVolume>,
    /// The box around those, if there are any.
    pub(super) volume_bounds: Option<(Vec3, Vec3)>,
    /// The tiles that have a share of it.
    pub(super) tiles: Vec<Place>,
}

/// The triangles of an instance that lie in one tile or its border.
#[derive(Clone, Debug)]
pub(super) struct Share {
    pub(super) instance: Arc<Instance>,
    pub(super) triangles: Arc<[u32]>,
    /// Its keys are the closed pieces that are not solid, because of what other geometry they hold.
    pub(super) covers: Option<Arc<BTreeMap<usize, usize>>>,
}

/// Each with its tile.
pub(super) type Shares = Vec<(Place, Share)>;

#[derive(Debug)]
pub(crate) struct Triangle {
    pub(crate) corners: [Vec3; 3],
    /// The bottom of the solid that it belongs to; infinite if it belongs to none.
    pub(crate) solid_from: f32,
    pub(crate) fill_rule: FillRule,
    /// It is double-sided and has been turned to face up, so its solid's outside is at its back.
    pub(crate) is_reversed: bool,
    /// Nobody walks on it or steps over it.
    pub(crate) only_blocks: bool,
}

impl Triangle {
    pub(crate) fn bounds(&self) -> (Vec3, Vec3) {
        let [a, b, c] = self.corners;
        (a.min(b).min(c), a.max(b).max(c))
    }

    /// A solid's roof bears on the ground inside it, however high it is.
    pub(super) fn bears_on(&self, area: (Vec3, Vec3)) -> bool {
        let (min, max) = self.bounds();
        boxes_touch((min.with_y(min.y.min(self.solid_from)), max), area)
    }
}

impl Share {
    pub(super) fn triangles(&self) -> impl Iterator<Item = Triangle> {
        let Instance { geometry, solid_from, .. } = &*self.instance;
        let faces = geometry.faces();
        self.triangles.iter().map(move |&triangle| {
            let face = faces(triangle);
            let (solid_from, fill_rule, is_reversed) = match self.closed_solid_from(triangle) {
                Some(bottom) => (bottom, FillRule::Positive, face.is_turned),
                None => (
                    if face.role.is_sheet { f32::INFINITY } else { *solid_from },
                    FillRule::NonZero,
                    geometry.solid && face.sides == Sides::BothReversed,
                ),
            };
            let only_blocks = face.role.only_blocks;
            Triangle { corners: face.corners, solid_from, fill_rule, is_reversed, only_blocks }
        })
    }

    /// The bottom of a triangle's piece, if that is solid by its shape alone.
    fn closed_solid_from(&self, triangle: u32) -> Option<f32> {
        let Instance { geometry, closed_solids, .. } = &*self.instance;
        let piece = (!closed_solids.is_empty()).then(|| geometry.piece_of(triangle))??;
        let is_cover = self.covers.as_ref().is_some_and(|covers| covers.contains_key(&piece));
        closed_solids.get(&piece).copied().filter(|_| !is_cover)
    }
}

impl Instance {
    /// The instance, and its share in each of its [`tiles`](Self::tiles).
    pub(super) fn new(
        geometry: &Geometry,
        grid: &ZoneGrid,
        block: Block,
    ) -> Result<(Arc<Self>, Shares)> {
        geometry.validate()?;
        let (min, max) = geometry.bounds().unwrap_or_default();
        let finder = TileFinder::new(grid, block);
        let [xs, zs] = [finder.tiles(0, [min.x, max.x]), finder.tiles(1, [min.z, max.z])];
        if xs.len().saturating_mul(zs.len()) > MAX_TILES {
            return Err(DynamicError::InvalidZone(format!(
                "its geometry from {min} to {max} covers over {MAX_TILES} tiles; shrink it, or raise cell_size"
            )));
        }
        let (mut by_tile, face) = (BTreeMap::<Place, Vec<u32>>::new(), geometry.faces());
        for triangle in geometry.triangles_near(grid.reach(block.at_all_heights())) {
            finder.for_each_tile(face(triangle).corners, |place| {
                by_tile.entry(place).or_default().push(triangle);
            });
        }
        let volumes = closed_volumes(geometry, grid.config())?;
        let closed_solids = closed_solids(geometry, by_tile.values().flatten());
        let instance = Arc::new(Self {
            shells: Shells::of(closed_solids.keys().copied()),
            closed_solids,
            geometry: geometry.clone(),
            solid_from: if geometry.solid { min.y } else { f32::INFINITY },
            volume_bounds: bounds(volumes.iter().flat_map(|one| <[_; 2]>::from(one.bounds()))),
            volumes,
            tiles: by_tile.keys().copied().collect(),
        });
        let share = |all: Vec<u32>| Share {
            instance: instance.clone(),
            triangles: all.into(),
            covers: None,
        };
        let shares = by_tile.into_iter().map(|(place, all)| (place, share(all))).collect();
        Ok((instance, shares))
    }

    /// Whether it can bear on the ground of the block that it was made for.
    pub(super) fn reaches(&self, grid: &ZoneGrid, block: Block) -> bool {
        let reach = grid.reach(block.at_all_heights());
        !self.tiles.is_empty() || self.volume_bounds.is_some_and(|area| boxes_touch(area, reach))
    }
}

/// The bottom of each piece with some of these triangles that is solid by its shape alone.
fn closed_solids<'a>(
    geometry: &Geometry,
    triangles: impl Iterator<Item = &'a u32>,
) -> BTreeMap<usize, f32> {
    if !geometry.has_closed_solids() {
        return BTreeMap::new();
    }
    let mut pieces: Vec<_> =
        triangles.filter_map(|&triangle| geometry.piece_of(triangle)).collect();
    pieces.dedup();
    pieces.sort_unstable();
    pieces.dedup();
    pieces
        .into_iter()
        .filter_map(|piece| Some((piece, geometry.solid_bounds(piece)?.0.y)))
        .collect()
}

/// Finds the tiles of a block on which something bears.
pub(super) struct TileFinder<'a> {
    grid: &'a ZoneGrid,
    /// Those of the block, on x and z.
    limits: [Range<i32>; 2],
    /// In world units.
    reach: f32,
}

impl<'a> TileFinder<'a> {
    pub(super) fn new(grid: &'a ZoneGrid, block: Block) -> Self {
        // The cell more allows for rounding. A piece picks its triangles exactly.
        let reach = (grid.reach_in_cells() + 1) as f32 * grid.config().cs;
        Self { grid, limits: grid.tiles_of(block.rect), reach }
    }

    /// The tiles along an axis, 0 for x and 1 for z, that are in reach of a stretch of it.
    pub(super) fn tiles(&self, axis: usize, [from, to]: [f32; 2]) -> Range<i32> {
        let Range { start, end } = self.limits[axis];
        let [first, last] = [from - self.reach, to + self.reach].map(|at| self.grid.tile_at(at));
        first.max(start)..last.min(end - 1) + 1
    }

    /// A long triangle is followed row by row, since its box can hold far more tiles than it does.
    fn for_each_tile(&self, corners @ [a, b, c]: [Vec3; 3], mut visit: impl FnMut(Place)) {
        let (min, max) = (a.min(b).min(c), a.max(b).max(c));
        let (xs, zs) = (self.tiles(0, [min.x, max.x]), self.tiles(1, [min.z, max.z]));
        let is_small = xs.len() <= 2 || zs.len() <= 2;
        for z in zs {
            let [south, north] = [z, z + 1].map(|row| row as f32 * self.grid.tile_side());
            let in_row = match is_small {
                true => xs.clone(),
                false => {
                    self.tiles(0, span_of_row(corners, south - self.reach, north + self.reach))
                }
            };
            in_row.for_each(|x| visit([x, z]));
        }
    }
}

/// The least and the greatest x of the part of a triangle from `south` to `north` on z.
fn span_of_row([a, b, c]: [Vec3; 3], south: f32, north: f32) -> [f32; 2] {
    let mut span = [f32::INFINITY, f32::NEG_INFINITY];
    for edge in [[a, b], [b, c], [c, a]] {
        let [from, to] = edge.map(|corner| corner.as_dvec3());
        let (low, high) = (from.z.min(to.z).max(south.into()), from.z.max(to.z).min(north.into()));
        if low > high {
            continue;
        }
        let x_at = |z: f64| from.x + (to.x - from.x) * ((z - from.z) / (to.z - from.z));
        for x in if from.z == to.z { [from.x, to.x] } else { [x_at(low), x_at(high)] } {
            span = [span[0].min(x as f32), span[1].max(x as f32)];
        }
    }
    span
}
