//! One mesh from several files: the shards of a bake, or a map header and its tiles.

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::{FileFormat, detect, shards};
use crate::{DetourError, IslandFilter, NavMesh, NavMeshParams, Result};

impl NavMesh {
    /// Reads several files of any formats into one mesh. What is wrong with one of them comes as
    /// [`DetourError::InFile`].
    ///
    /// Files that state a grid must agree on it. If none does, it is inferred from the first tile.
    /// Shards must be of one bake, and all of them must be there. The tiles are numbered afresh,
    /// row by row, so the order of the files does not matter and the shards of a bake give the same
    /// mesh as the whole bake.
    pub fn from_files<B: AsRef<[u8]>>(files: &[B]) -> Result<Self> {
        let mesh = Self::from_some_files(files)?;
        mesh.shard_label().map_or(Ok(()), shards::refuse_gaps).map(|()| mesh)
    }

    /// Like [`from_files`](Self::from_files), but shards may be missing. The result's
    /// [label](Self::shard_label) then says which it holds, and it can be merged with the rest later.
    pub fn from_some_files<B: AsRef<[u8]>>(files: &[B]) -> Result<Self> {
        if let [only] = files {
            return Self::from_bytes(only.as_ref()).map_err(in_file(0));
        }
        let read = |(index, bytes): (usize, &B)| {
            let format = detect(bytes.as_ref()).map_err(in_file(index))?;
            let mesh = Self::from_bytes(bytes.as_ref()).map_err(in_file(index))?;
            Ok(Part {
                index,
                mesh,
                states_grid: !matches!(format, FileFormat::Tile | FileFormat::MmTile),
            })
        };
        merge(&files.iter().enumerate().map(read).collect::<Result<Vec<_>>>()?)
    }
}

struct Part {
    index: usize,
    mesh: NavMesh,
    states_grid: bool,
}

pub(super) fn in_file(index: usize) -> impl Fn(DetourError) -> DetourError {
    move |error| DetourError::InFile { index, error: Box::new(error) }
}

fn merge(parts: &[Part]) -> Result<NavMesh> {
    let mut tiles: Vec<_> =
        parts.iter().flat_map(|part| part.mesh.tiles().map(move |tile| (tile, part))).collect();
    tiles.sort_by_key(|(tile, _)| tile.header().order());
    let lead = parts.iter().find(|part| part.states_grid).or(tiles.first().map(|&(_, part)| part));
    let lead = lead.ok_or_else(|| DetourError::invalid("files", "is empty; give at least one"))?;
    let labels: Vec<_> = parts.iter().map(|part| part.mesh.shard_label()).collect();
    let label = shards::merged_label(&labels)?;
    let mut params = common_grid(parts, *lead.mesh.params())?;
    // Only the whole of a bake shows how large its islands are.
    let shard = labels.iter().flatten().next().filter(|_| label.is_none());
    let links = parts.iter().flat_map(|part| part.mesh.off_mesh_connections());
    let link_ends = links.flat_map(|(_, link)| [link.start, link.end]);
    let filter = IslandFilter::new(shard.map_or(0.0, |shard| shard.min_island_area), link_ends);
    let left =
        filter.apply_to_all(&Vec::from_iter(tiles.iter().map(|(tile, _)| tile.data.clone())))?;
    if shard.is_some() {
        // It grows with the tiles that are added, and some may have lost polygons.
        params.max_polys_per_tile = NavMeshParams::default().max_polys_per_tile;
    }
    let mut mesh = NavMesh::new(params)?;
    mesh.set_shard_label(label)?;
    for part in parts {
        add_names(&part.mesh, &mut mesh).map_err(in_file(part.index))?;
        add_costs(&part.mesh, &mut mesh).map_err(in_file(part.index))?;
        add_speeds(&part.mesh, &mut mesh).map_err(in_file(part.index))?;
        add_gates(&part.mesh, &mut mesh).map_err(in_file(part.index))?;
    }
    mesh.edit(|edit| {
        for (tile, (_, part)) in left.into_iter().zip(tiles) {
            tile.map(|tile| edit.add_ground(tile, None))
                .transpose()
                .map_err(in_file(part.index))?;
        }
        // Shards that were saved with all of a world's connections each repeat them.
        let mut earlier = BTreeSet::new();
        for part in parts {
            let connections = part.mesh.0.connections.iter();
            for live in connections.clone() {
                if !earlier.contains(&live.connection.identity()) {
                    edit.add_connection(live.connection, None, live.origin)?;
                }
            }
            earlier.extend(connections.map(|live| live.connection.identity()));
        }
        Ok(())
    })?;
    Ok(mesh)
}

fn add_names(part: &NavMesh, merged: &mut NavMesh) -> Result<()> {
    for (id, name) in part.connection_names() {
        if let Some(other) = merged.connection_name(id).filter(|&other| other != name) {
            return Err(DetourError::Failure(alloc::format!(
                "its link {id} is named {name:?}, and that of an earlier file {other:?}; \
                 merge the artifacts that they came from"
            )));
        }
        merged.set_connection_name(id, name);
    }
    Ok(())
}

fn add_gates(part: &NavMesh, merged: &mut NavMesh) -> Result<()> {
    for (number, gate) in part.gates() {
        if let Some(other) = merged.gate(number).filter(|&other| other != gate) {
            return Err(DetourError::Failure(alloc::format!(
                "its gate {number} is {gate:?}, and that of an earlier file {other:?}; \
                 give different gates different numbers"
            )));
        }
        merged.set_gate(number, gate.key(), gate.is_locked())?;
    }
    for (number, cost) in part.breakables() {
        if let Some(other) = merged.break_cost(number).filter(|&other| other != cost) {
            return Err(DetourError::Failure(alloc::format!(
                "its gate {number} costs {cost} to break, and that of an earlier file {other}; \
                 give different gates different numbers"
            )));
        }
        merged.set_break_cost(number, cost)?;
    }
    Ok(())
}

/// A cost of 1 is no claim, since most formats can hold no other.
fn add_costs(part: &NavMesh, merged: &mut NavMesh) -> Result<()> {
    for (area, cost) in part.priced_areas() {
        let other = merged.0.area_cost(area);
        if other != 1.0 && other != cost {
            return Err(DetourError::Failure(alloc::format!(
                "its area {area} costs {cost}, and that of an earlier file {other}; \
                 merge the artifacts that they came from"
            )));
        }
        merged.set_area_cost(area, cost)?;
    }
    Ok(())
}

/// As with costs, a speed of 1 is no claim.
fn add_speeds(part: &NavMesh, merged: &mut NavMesh) -> Result<()> {
    for (area, speed) in part.areas_with_a_speed() {
        let other = merged.area_speeds()[usize::from(area)];
        if other != 1.0 && other != speed {
            return Err(DetourError::Failure(alloc::format!(
                "its area {area} has the speed {speed}, and that of an earlier file {other}; \
                 merge the artifacts that they came from"
            )));
        }
        merged.set_area_speed(area, speed)?;
    }
    Ok(())
}

fn common_grid(parts: &[Part], mut common: NavMeshParams) -> Result<NavMeshParams> {
    let grid = |p: &NavMeshParams| [p.origin[0], p.origin[2], p.tile_width, p.tile_height];
    for part in parts.iter().filter(|part| part.states_grid) {
        let params = part.mesh.params();
        if grid(params) != grid(&common) {
            return Err(in_file(part.index)(DetourError::Failure(alloc::format!(
                "its grid origin x, z and tile size are {:?}, not {:?} as before; only parts of one bake can be merged",
                grid(params),
                grid(&common)
            ))));
        }
        common.max_tiles = common.max_tiles.max(params.max_tiles);
        common.max_polys_per_tile = common.max_polys_per_tile.max(params.max_polys_per_tile);
    }
    Ok(common)
}
