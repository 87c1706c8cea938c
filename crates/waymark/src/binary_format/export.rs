//! Puts the mesh's off-mesh connections back into tiles, and reports those that do not go.
//!
//! Detour stores a connection in the tile of its start, and looks for its end in that tile or in
//! one of the eight around it.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::vec::Vec;
use core::fmt;

use crate::nav_mesh::{LiveConnection, World};
use crate::tile::Side;
use crate::{
    DetourError, LinkKind, MeshTile, OffMeshConnection, Result, TileHeader, TileRef, Vec3, plan,
};

/// Something of a mesh that a C++ navmesh set cannot hold.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum ExportLoss {
    /// The connection ends beyond the tiles next to its start. It is left out.
    TooLong(OffMeshConnection),
    /// The connection starts where there is no tile to store it in. It is left out.
    NoTile(OffMeshConnection),
    /// The connection has a cost other than 1. It is kept, at cost 1.
    Cost(OffMeshConnection),
    /// The area has a cost other than 1. Its polygons keep their area id, at cost 1.
    AreaCost {
        /// The area's id.
        area: u8,
        /// What it costs in the mesh.
        cost: f32,
    },
    /// The mesh has gates or breakables, of which this is the first. What is locked is written without flags, so
    /// that nobody can enter it, and the rest as plain ground.
    Gates(u64),
    /// The connection has a capacity. It is kept, for any number of agents.
    Capacity(OffMeshConnection),
    /// The area has a speed other than 1. Its polygons keep their area id, at speed 1.
    AreaSpeed {
        /// The area's id.
        area: u8,
        /// Its speed in the mesh.
        speed: f32,
    },
    /// The connection is wide. It becomes connections between points, all with its id: at least one for each
    /// pair of polygons that it joins, and no further apart than points snap.
    Wide(OffMeshConnection),
    /// The connection has a kind or an arc. It is kept, as a plain one.
    Kind(OffMeshConnection),
}

impl fmt::Display for ExportLoss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = |c: &OffMeshConnection| {
            format!("off-mesh connection {} from {} to {}", c.id, c.start, c.end)
        };
        match self {
            Self::TooLong(c) => write!(f, "{} reaches beyond the next tile", named(c)),
            Self::NoTile(c) => write!(f, "{} starts outside every tile", named(c)),
            Self::Cost(c) => write!(f, "{} has the cost {}", named(c), c.cost),
            Self::AreaCost { area, cost } => write!(f, "area {area} has the cost {cost}"),
            Self::Gates(first) => write!(f, "there are gates, such as number {first}"),
            Self::Capacity(c) => write!(f, "{} has a capacity", named(c)),
            Self::AreaSpeed { area, speed } => write!(f, "area {area} has the speed {speed}"),
            Self::Wide(c) => write!(f, "{} is wide", named(c)),
            Self::Kind(c) => write!(f, "{} has a kind or an arc", named(c)),
        }
    }
}

/// The error for a mesh that has these losses, if it has any.
pub(super) fn refuse(losses: &[ExportLoss]) -> Result<()> {
    let Some(first) = losses.first() else { return Ok(()) };
    let more = if losses.len() > 1 {
        format!(" (and {} more like it)", losses.len() - 1)
    } else {
        "".into()
    };
    Err(DetourError::Unrepresentable(format!(
        "{first}{more}, which a Detour file cannot hold; save as JSON or postcard, or ask for a lossy export"
    )))
}

pub(super) struct Exported {
    pub connection: OffMeshConnection,
    /// Where its end lies; `None` for the same cell.
    pub side: Option<Side>,
}

#[derive(Default)]
pub(super) struct Share {
    pub stored: Vec<Exported>,
    pub landings: usize,
}

/// Each tile's share of the connections.
pub(super) fn distribute(world: &World) -> (BTreeMap<TileRef, Share>, Vec<ExportLoss>) {
    let (mut shares, mut losses) = (BTreeMap::<_, Share>::new(), Vec::new());
    for live in world.connections.iter() {
        let lanes = live.as_point_links(world);
        let is_whole = !live.connection.is_wide();
        let (mut is_stored, mut left_out) = (false, None);
        for part in lanes.iter().chain(is_whole.then_some(live)) {
            match store(world, part, &mut shares) {
                Ok(()) => is_stored = true,
                Err(loss) => left_out = Some(loss),
            }
        }
        if is_stored || !is_whole {
            losses.extend(settings_lost(live.connection));
        }
        losses.extend(left_out.map(|loss| loss(live.connection)));
    }
    (shares, losses)
}

/// Gives a connection between two points to the tile of its start, or says why it cannot.
fn store(
    world: &World,
    live: &LiveConnection,
    shares: &mut BTreeMap<TileRef, Share>,
) -> core::result::Result<(), fn(OffMeshConnection) -> ExportLoss> {
    let Some(home) = tile_under(world, live, 0) else { return Err(ExportLoss::NoTile) };
    let landing = tile_under(world, live, 1);
    let from = home.header().cell();
    let to = landing.map_or(world.grid.cell(live.connection.end), |tile| tile.header().cell());
    if (0..2).any(|axis| from[axis].abs_diff(to[axis]) > 1) {
        return Err(ExportLoss::TooLong);
    }
    shares.entry(home.reference).or_default().stored.push(Exported {
        connection: reaching_its_ground(live, world),
        side: Side::between(from, to),
    });
    for tile in landing.into_iter().chain([home]) {
        shares.entry(tile.reference).or_default().landings += 1;
    }
    Ok(())
}

/// What Detour's record of a connection has no field for.
fn settings_lost(connection: OffMeshConnection) -> impl Iterator<Item = ExportLoss> {
    let cost = (connection.cost != 1.0).then_some(ExportLoss::Cost(connection));
    let capacity = connection.capacity.map(|_| ExportLoss::Capacity(connection));
    let width = connection.is_wide().then_some(ExportLoss::Wide(connection));
    let has_form = connection.kind != LinkKind::Plain || connection.arc.is_some();
    [width, cost, capacity, has_form.then_some(ExportLoss::Kind(connection))].into_iter().flatten()
}

/// Detour lets an end reach only as far as the connection's radius, so that is widened if the ground
/// is further off.
fn reaching_its_ground(live: &LiveConnection, world: &World) -> OffMeshConnection {
    let mut connection = live.connection.with_flags(live.tag().flags_for_detour());
    for (ground, end) in
        live.ground(world).into_iter().flatten().zip([connection.start, connection.end])
    {
        let radius = live.connection.radius;
        if plan::distance_squared(ground.point, end) >= radius * radius {
            connection.radius = connection.radius.max(ground.tile.header().link_reach().sideways);
        }
    }
    connection
}

/// The tile that an end stands on, or else one in its cell.
fn tile_under<'a>(world: &'a World, live: &LiveConnection, end: usize) -> Option<&'a MeshTile> {
    let point = [live.connection.start, live.connection.end][end];
    let standing = live.footings[end].and_then(|(poly, _)| world.tile(poly.tile()));
    standing.or_else(|| world.column(world.grid.cell(point)).next_back())
}

/// For a tile on its own: the cell of a point, counted from the tile by its bounds.
fn cell_beside(point: Vec3, header: &TileHeader) -> [i32; 2] {
    [0, 2].map(|axis| {
        let (at, min, max) = (point[axis], header.bmin[axis], header.bmax[axis]);
        let past = [at >= max, at >= max + (max - min)].map(i32::from);
        let before = [at < min, at < min - (max - min)].map(i32::from);
        past[0] + past[1] - before[0] - before[1]
    })
}

pub(super) fn side_of_point(point: Vec3, header: &TileHeader) -> Option<Side> {
    Side::between([0, 0], cell_beside(point, header))
}

pub(super) fn check_fits_beside(connection: &OffMeshConnection, header: &TileHeader) -> Result<()> {
    if cell_beside(connection.end, header).iter().any(|offset| offset.abs() > 1) {
        return refuse(&[ExportLoss::TooLong(*connection)]);
    }
    refuse(&Vec::from_iter(settings_lost(*connection)))
}
