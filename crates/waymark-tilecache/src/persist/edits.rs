//! All that was done to a cache besides giving it ground. These types are part of the format.

use alloc::sync::Arc;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};
use waymark::{Label, MAX_AREAS, Marking, NavMesh, PolyFlags};

use super::blob::Blob;
use crate::cache::Override;
use crate::{Obstacle, ObstacleRef, Result, TileCache, TileCacheError, Vec3};

#[derive(Serialize, Deserialize)]
pub(super) struct Edits {
    last_obstacle: u64,
    obstacles: Vec<NumberedObstacle>,
    markings: Vec<SavedMarking>,
    /// The mesh without the cache's tiles, in its own postcard: links with their handles, gates and costs.
    mesh: Blob,
}

#[derive(Serialize, Deserialize)]
struct NumberedObstacle {
    handle: u64,
    obstacle: Obstacle,
}

#[derive(Serialize, Deserialize)]
struct SavedMarking {
    tile: [i32; 2],
    change: Change,
    corners: Vec<[f32; 3]>,
    heights: [f32; 2],
    surroundings: Vec<Vec<[f32; 3]>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Change {
    Area { from: u8, to: u8 },
    Flags { from: u16, to: u16 },
}

impl Edits {
    pub(super) fn of(cache: &TileCache) -> Result<Self> {
        let (markings, mut mesh) = (cache.latest_markings().0, cache.nav_mesh().clone());
        let markings =
            markings.iter().flat_map(|(&tile, all)| all.iter().map(move |kept| (tile, &**kept)));
        mesh.replace_ground(cache.places(), [])?;
        let numbered = |(handle, obstacle): (ObstacleRef, &Obstacle)| NumberedObstacle {
            handle: handle.0,
            obstacle: obstacle.clone(),
        };
        Ok(Self {
            last_obstacle: cache.obstacles.last_handle,
            obstacles: cache.obstacles().map(numbered).collect(),
            markings: markings.filter_map(SavedMarking::of).collect(),
            mesh: Blob(mesh.to_postcard_bytes()?),
        })
    }

    /// Whether `cache`, which these are of, is as its ground alone would make it.
    pub(super) fn are_none(&self, cache: &TileCache) -> bool {
        let mesh = cache.nav_mesh();
        let is_own = |tile: &waymark::MeshTile| {
            cache.layers_at(tile.header().x, tile.header().z).next().is_some()
        };
        self.last_obstacle == 0
            && self.obstacles.is_empty()
            && self.markings.is_empty()
            && mesh.off_mesh_connections().next().is_none()
            && mesh.connection_names().next().is_none()
            && mesh.gates().len() == 0
            && *mesh.area_costs() == [1.0; MAX_AREAS]
            && *mesh.area_speeds() == [1.0; MAX_AREAS]
            && !mesh.has_breakables()
            && mesh.tiles().all(is_own)
    }

    /// On an error nothing changes.
    pub(super) fn restore(self, cache: &mut TileCache) -> Result<()> {
        let mesh = NavMesh::from_postcard_bytes(&self.mesh.0)?;
        let markings =
            self.markings.into_iter().map(SavedMarking::restore).collect::<Result<Vec<_>>>()?;
        let obstacles = self.obstacles.into_iter();
        let obstacles = obstacles.map(|saved| (ObstacleRef(saved.handle), saved.obstacle));
        restore_obstacles(obstacles, self.last_obstacle, cache)?;
        cache.build_into(mesh);
        cache.markings.0.clear();
        for (tile, kept) in markings {
            cache.markings.0.entry(tile).or_default().push(Arc::new(kept));
        }
        Ok(())
    }
}

impl SavedMarking {
    fn of((tile, Override { marking, original }): ([i32; 2], &Override)) -> Option<Self> {
        let change = match (*original, marking.label) {
            (Label::Area(from), Label::Area(to)) => Change::Area { from, to },
            (Label::Flags(from), Label::Flags(to)) => {
                Change::Flags { from: from.bits(), to: to.bits() }
            }
            _ => return None,
        };
        let plain = |outline: &Vec<Vec3>| outline.iter().map(Vec3::to_array).collect();
        let (corners, surroundings) =
            (plain(&marking.corners), marking.surroundings.iter().map(plain).collect());
        Some(Self { tile, change, corners, heights: marking.heights, surroundings })
    }

    fn restore(self) -> Result<([i32; 2], Override)> {
        let [original, label] = match self.change {
            Change::Area { to, .. } if usize::from(to) >= MAX_AREAS => {
                return Err(TileCacheError::InvalidAreaData(to));
            }
            Change::Area { from, to } => [from, to].map(Label::Area),
            Change::Flags { from, to } => {
                [from, to].map(PolyFlags::from_bits_retain).map(Label::Flags)
            }
        };
        let points = |outline: Vec<[f32; 3]>| outline.into_iter().map(Vec3::from).collect();
        let (corners, surroundings) =
            (points(self.corners), self.surroundings.into_iter().map(points).collect());
        let marking = Marking { label, corners, heights: self.heights, surroundings };
        marking.cuts(0)?;
        Ok((self.tile, Override { marking, original }))
    }
}

pub(super) fn restore_obstacles(
    obstacles: impl Iterator<Item = (ObstacleRef, Obstacle)>,
    last_handle: u64,
    cache: &mut TileCache,
) -> Result<()> {
    cache.set_obstacles(obstacles)?;
    cache.obstacles.last_handle = cache.obstacles.last_handle.max(last_handle);
    Ok(())
}
