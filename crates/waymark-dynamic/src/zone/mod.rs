//! Zones: boxes of the world with triangles, obstacles and areas of their own.
//!
//! Each geometry is sorted into the tiles of the `grid` (`instance`, `ground`). Where zones overlap, a
//! `tile` is divided into pieces (`overlaps`). Each `piece` has a hash of all that it reads, by which a
//! later version of the zone keeps its polygons. Its geometry (`sources`) can change a few at a time (`edits`).

mod covers;
mod edits;
mod grid;
mod ground;
mod hash;
mod instance;
mod overlaps;
mod piece;
mod sharing;
mod solid;
mod sources;
mod storeys;
mod tile;
mod volumes;

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use landmark::{CompactHeightfield, CompactSpan};
use waymark::TileData;
use waymark_tilecache::Scope;

use crate::{DynamicError, Geometry, Obstacle, Result};
pub use grid::{Block, ZoneGrid};
pub(crate) use ground::Ground;
pub use hash::PieceHash;
pub(crate) use instance::Triangle;
pub use overlaps::ZoneBounds;
pub(crate) use sharing::is_same_ground;
pub(crate) use solid::block_insides;
pub use sources::ZoneSources;
use tile::Piece;
pub(crate) use tile::{ZoneTile, colliders_beside};
pub(crate) use volumes::ClosedVolume;

/// A box of the world with ground, obstacles and areas of its own, for
/// [`DynamicNavMesh::set_zone`](crate::DynamicNavMesh::set_zone).
///
/// It is a value: clones cost a few reference counts, and it can be made and baked on any thread.
///
/// ```
/// use landmark_common::TriMesh;
/// use waymark_dynamic::{AgentProfile, Block, DynamicNavMesh, Geometry, Transform, Zone, ZoneBounds, ZoneGrid};
///
/// let grid = ZoneGrid::new(AgentProfile::default())?;
/// let floor = Geometry::new(TriMesh::from_obj_str("v 5 0 5\nv 5 0 15\nv 15 0 15\nv 15 0 5\nf 1 2 3 4")?);
/// let bounds = ZoneBounds { name: "town".into(), block: Block::EVERYWHERE };
/// let town = Zone::new(&grid, bounds.clone(), vec![], vec![floor.clone()], None)?;
/// let mut world = DynamicNavMesh::on_grid(&grid)?;
/// world.set_zone(&town)?;
/// assert_eq!(world.update()?.tiles(), [[0, 0]]);
///
/// let annex = floor.clone().with_transform(Transform::at([96.0, 0.0, 0.0]));
/// world.set_zone(&Zone::new(&grid, bounds, vec![], vec![floor, annex], Some(&town))?)?;
/// assert_eq!(world.update()?.tiles(), [[5, 0]]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Zone {
    pub(crate) grid: ZoneGrid,
    pub(crate) name: Arc<str>,
    pub(crate) ground: Arc<Ground>,
    pub(crate) obstacles: Arc<[Obstacle]>,
    pub(crate) keeps_small_islands: bool,
}

/// The polygons of one rectangle within a tile, before any obstacle is cut from them.
#[derive(Clone, Debug)]
pub struct BakedPiece {
    /// The x and z of the tile that it is in.
    pub tile: [i32; 2],
    /// Of all that it was baked from.
    pub hash: PieceHash,
    /// Several if zones are stacked there. Zones that share one give it the same layer. One with
    /// a negative layer is shared with any tile that has the same rectangle and some of the same ground.
    pub polygons: Vec<TileData>,
}

impl Zone {
    /// The part of `geometry` that lies within `bounds`. Nothing is baked yet.
    ///
    /// To join a zone that overlaps it or is stacked with it, each must have the other among its
    /// `neighbours`, and both the same geometry there. Zones that only touch always join.
    ///
    /// Whatever is as it was in the `earlier` version is taken from that, so an edit costs only the
    /// tiles that it touches. The result is the same without.
    pub fn new(
        grid: &ZoneGrid,
        bounds: ZoneBounds,
        neighbours: Vec<ZoneBounds>,
        geometry: Vec<Geometry>,
        earlier: Option<&Self>,
    ) -> Result<Self> {
        let earlier = earlier.filter(|earlier| earlier.grid == *grid);
        let earlier = earlier.map_or_else(Arc::default, |earlier| earlier.ground.clone());
        let name = bounds.name.clone();
        Ok(Self::of(grid, name, Ground::new(grid, bounds, neighbours, &geometry, &earlier)?))
    }

    /// A zone of the [`pieces`](Self::pieces) that one gave. It has no triangles, so obstacles act
    /// on its ground, but colliders are baked beside it as if it were not there.
    pub fn from_pieces(
        grid: &ZoneGrid,
        name: impl Into<Arc<str>>,
        pieces: impl IntoIterator<Item = BakedPiece>,
    ) -> Result<Self> {
        let (params, mut tiles) = (grid.space.cache_params(), BTreeMap::<_, ZoneTile>::new());
        let [xs, zs] = grid.tiles_of(Block::EVERYWHERE.rect);
        for BakedPiece { tile: place @ [x, z], hash, polygons } in pieces {
            let mut headers = polygons.iter().map(TileData::header);
            if !(xs.contains(&x) && zs.contains(&z))
                || headers.clone().any(|at| [at.x, at.z] != place)
            {
                return Err(DynamicError::InvalidZone(String::from("a piece is not in its tile")));
            }
            headers.try_for_each(|header| params.check_tile(header, Scope(1)))?;
            tiles.entry(place).or_default().pieces.push(Piece::ready_made(hash, polygons));
        }
        Ok(Self::of(grid, name.into(), Arc::new(Ground::ready_made(tiles))))
    }

    /// The same zone with other ground, as in [`from_pieces`](Self::from_pieces). What was
    /// [added](Self::edited) to ready-made ground goes on blocking.
    pub fn with_pieces(&self, pieces: impl IntoIterator<Item = BakedPiece>) -> Result<Self> {
        let ground = Self::from_pieces(&self.grid, self.name.clone(), pieces)?.ground;
        Ok(Self { ground: ground.with_blockers(self.ground.blockers.clone()), ..self.clone() })
    }

    fn of(grid: &ZoneGrid, name: Arc<str>, ground: Arc<Ground>) -> Self {
        let (grid, obstacles) = (grid.clone(), Arc::default());
        Self { grid, name, ground, obstacles, keeps_small_islands: false }
    }

    /// The same ground with these obstacles, which act on no other. Of those that
    /// [are areas](Obstacle::into_area), the later wins.
    pub fn with_obstacles(self, obstacles: impl Into<Arc<[Obstacle]>>) -> Result<Self> {
        let obstacles = obstacles.into();
        obstacles.iter().try_for_each(Obstacle::validate)?;
        Ok(Self { obstacles, ..self })
    }

    /// Keeps all its islands, however small.
    #[must_use]
    pub fn keeping_small_islands(self) -> Self {
        Self { keeps_small_islands: true, ..self }
    }

    /// The grid that it lies on.
    pub fn grid(&self) -> &ZoneGrid {
        &self.grid
    }

    /// Bakes it now, on all cores, so that a mesh need not when it is updated.
    ///
    /// # Errors
    /// A tile holds too much for one.
    pub fn bake(&self) -> Result<()> {
        self.ground.bake(&self.grid)
    }

    /// The hash of each piece, by tile. It needs no bake.
    pub fn hashes(&self) -> impl Iterator<Item = PieceHash> {
        self.ground.tiles.iter().flat_map(|(_, tile)| &tile.pieces).map(|piece| piece.hash)
    }

    /// Its polygons, to store them.
    ///
    /// # Errors
    /// Those of [`bake`](Self::bake).
    pub fn pieces(&self) -> Result<Vec<BakedPiece>> {
        self.bake().map(|()| self.baked_pieces())
    }
}

fn block_spans(field: &mut CompactHeightfield, is_blocked: impl Fn(&CompactSpan) -> bool) {
    let cells = (0..field.height()).flat_map(|z| (0..field.width()).map(move |x| (x, z)));
    let spans = cells.flat_map(|(x, z)| field.column(x, z));
    let blocked: Vec<usize> = spans.filter(is_blocked).map(|span| span.index).collect();
    blocked.into_iter().for_each(|span| field.block_span(span));
}
