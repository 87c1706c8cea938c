//! Reads the tile cache sets (TSET) of RecastDemo, recast4j and DotRecast.
//!
//! Their layers are flat grids that meet at portals. Those of a tile are stacked into one
//! heightfield again, and meshed once, into a base tile.

mod fastlz;
mod record;

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use landmark::{
    AgentProfile, CompactHeightfield, Partition, Rebaker, RecastConfig, RecastContext, TileGrid,
};
use waymark::file_kit::{Reader, wrong_magic};
use waymark::{DetourError, TileData};

use crate::layer::Rules;
use crate::{Result, TileCache, TileCacheError, TileCacheLayer, TileCacheParams, Vec3};
use record::Record;

pub(crate) const MAGIC: [u8; 4] = *b"TSET";
const RECAST_DEMO: u32 = 1;
const RECAST4J: u32 = 0x8801;

/// Each tile is read with a border of the agent's radius, which no file may make huge.
const MAX_RADIUS_CELLS: i32 = 100;

impl TileCache {
    /// Reads a tile cache set (TSET) of RecastDemo, recast4j or DotRecast, in either byte order,
    /// with FastLZ of either level or LZ4. The mesh is ready for queries.
    ///
    /// Such a file holds no obstacles, links or flags. [`init`](Self::init) can set flags.
    pub fn from_tset_bytes(bytes: &[u8]) -> Result<Self> {
        let mut file = Reader::with_magic(bytes, MAGIC)
            .ok_or_else(|| wrong_magic("a tile cache set (TSET)", bytes))?;
        let mut head = file.take("the header", 92)?;
        let (version, count) = (head.skip(4).u32(), head.u32());
        if ![RECAST_DEMO, RECAST4J].contains(&version) {
            let (format, supported) = ("tile cache set", "1 and 0x8801");
            return Err(DetourError::WrongVersion { format, found: version, supported }.into());
        }
        let (mut params, config) = read_settings(head.skip(28))?;
        let mut tiles = BTreeMap::<[i32; 2], Vec<Record>>::new();
        for _ in 0..count {
            let Some(record) = Record::read(&mut file, version == RECAST4J, &params)? else {
                break;
            };
            tiles.entry(record.tile).or_default().push(record);
        }
        // The grid starts at tile (0, 0), so tiles before that move its origin.
        let first = [0, 1].map(|axis| tiles.keys().map(|tile| tile[axis]).fold(0, i32::min));
        let sides = params.tile_sides();
        [0, 1]
            .into_iter()
            .for_each(|axis| params.origin[2 * axis] += first[axis] as f32 * sides[axis]);

        let (mut cache, mut layers, mut rebaker) = (Self::new(params)?, Vec::new(), Rebaker::new());
        cache.init(config.clone())?;
        // The file's islands all stay.
        let rules = Rules { min_island_area: 0.0, ..cache.settings().rules() };
        let meshing = config.clone().with_partition(Partition::Layers).with_min_region_area(0);
        for ([x, z], records) in tiles {
            let place = [x.saturating_sub(first[0]), z.saturating_sub(first[1])];
            if let Some(tile) =
                rebaker.bake_ground(&meshing, restack(&params, &config, place, &records)?)?
            {
                layers.push(TileCacheLayer::new(&TileData::try_from(&tile)?, rules)?);
            }
        }
        cache.add_tiles(layers)?;
        cache.update()?;
        Ok(cache)
    }
}

fn read_settings(head: &mut Reader) -> Result<(TileCacheParams, RecastConfig)> {
    let (origin, cs, ch) = (head.vec3().to_array(), head.f32(), head.f32());
    let (width, height) = (head.i32(), head.i32());
    let agent = AgentProfile::default().with_cell_size(cs).with_cell_height(ch);
    let agent = agent.with_height(head.f32()).with_radius(head.f32()).with_max_climb(head.f32());
    // The file's layers were linked with the climb rounded down.
    let config = RecastConfig::for_agent(agent)
        .with_true_climb(None)
        .with_max_simplification_error(head.f32())
        .with_tile_size(width);
    let params =
        TileCacheParams { origin, cs, ch, width, height, max_obstacles: head.skip(4).i32() };
    params.validate()?;
    agent.validate()?;
    if config.walkable_radius > MAX_RADIUS_CELLS {
        return Err(TileCacheError::InvalidRegionData("the agent's radius is above 100 cells"));
    }
    Ok((params, config))
}

/// The file's layers of one tile, as ground that is ready to be meshed.
fn restack(
    params: &TileCacheParams,
    config: &RecastConfig,
    [x, z]: [i32; 2],
    records: &[Record],
) -> Result<CompactHeightfield> {
    // A span needs a cell below its top.
    let bottom = records.iter().map(|record| record.base).fold(f32::MAX, f32::min) - params.ch;
    let (origin, [width, depth]) = (Vec3::from(params.origin).with_y(bottom), params.tile_sides());
    let end = origin + Vec3::new((x as f32 + 1.0) * width, params.ch, (z as f32 + 1.0) * depth);
    let grid =
        TileGrid::new(&config.clone().with_bounds(origin, end), [params.width, params.height])?
            .between(config, origin.y, end.y)?;
    let (mut solid, border) = (grid.heightfield(x, z)?, config.tile_border());
    records.iter().try_for_each(|record| record.add_to(&mut solid, border))?;

    // Headroom was checked in the bake. Asking for more than the climb gives a span one match.
    let (ctx, climb) = (RecastContext::new(), config.walkable_climb);
    Ok(CompactHeightfield::build(&ctx, &solid, config.walkable_height.min(climb + 1), climb)?)
}
