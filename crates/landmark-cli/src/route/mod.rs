//! A path between two points as the user gave them: snapped, searched, and explained if it fails.

mod explain;

use std::fmt;

use anyhow::{Result, bail};
use clap::ValueEnum;
use serde::Serialize;
use waymark::{
    Crossings, DetourError, HierarchicalPathfinder, NavMeshQuery, PolyFlags, PolyPath, PolyRef,
    QueryFilter, ShortestPath, Snap, StraightPath, Vec3,
};

use crate::mesh_file::Loaded;
use crate::point::parse_extents;

#[derive(clap::Args)]
#[command(next_help_heading = "Searching")]
pub(crate) struct RouteArgs {
    /// How to search
    #[arg(long, value_enum, default_value = "shortest")]
    method: Method,
    /// Half the size of the box in which a point looks for the mesh; what it finds there counts as
    /// that point [default: from the mesh's agent]
    #[arg(long, value_name = "x,y,z", value_parser = parse_extents, allow_hyphen_values = true)]
    extents: Option<Vec3>,
    /// Give only the corners, as `detour` always does, instead of following the ground
    #[arg(long)]
    corners: bool,
    /// Walk only on polygons with one of these flags
    #[arg(long, value_name = "BITS", default_value = "0xffff", value_parser = parse_flags)]
    include_flags: PolyFlags,
    /// Never walk on polygons with one of these flags; 16 is "disabled"
    #[arg(long, value_name = "BITS", default_value = "16", value_parser = parse_flags)]
    exclude_flags: PolyFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Method {
    /// The shortest path, at any angle
    Shortest,
    /// The corridor that C++ Detour finds
    Detour,
    /// Hierarchical: prepares first, then is the quickest on a large world
    Fast,
}

/// A method, with what it keeps between queries.
#[derive(Clone)]
enum Search {
    Shortest(ShortestPath),
    Detour,
    Fast(HierarchicalPathfinder),
}

fn parse_flags(text: &str) -> Result<PolyFlags> {
    let bits =
        text.strip_prefix("0x").map_or_else(|| text.parse(), |hex| u16::from_str_radix(hex, 16));
    let Ok(bits) = bits else { bail!("give a number from 0 to 65535, such as 3 or 0x3") };
    Ok(PolyFlags::from_bits_retain(bits))
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    Full,
    Partial,
    None,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Full => "full",
            Self::Partial => "partial",
            Self::None => "none",
        })
    }
}

/// Answers one query after another in the same memory. A clone shares what was prepared.
#[derive(Clone)]
pub(crate) struct Router<'a> {
    query: NavMeshQuery<'a>,
    search: Search,
    snap: Snap,
    filter: QueryFilter,
    crossings: Crossings,
    corridor: PolyPath,
    path: StraightPath,
}

impl<'a> Router<'a> {
    pub(crate) fn new(loaded: &'a Loaded, args: &RouteArgs) -> Result<Self> {
        let mesh = &loaded.mesh;
        let (query, snap) = (NavMeshQuery::new(mesh), Snap::from(args.extents));
        let filter = QueryFilter::default()
            .with_include_flags(args.include_flags)
            .with_exclude_flags(args.exclude_flags);
        let (corridor, path) = Default::default();
        let search = match args.method {
            Method::Shortest => Search::Shortest(ShortestPath::default()),
            Method::Detour => Search::Detour,
            Method::Fast => {
                Search::Fast(HierarchicalPathfinder::new(mesh, &filter, Default::default())?)
            }
        };
        let crossings = match args.method {
            Method::Detour => Crossings::None,
            _ if args.corners => Crossings::Corners,
            _ => Crossings::Slopes,
        };
        Ok(Self { query, search, snap, filter, crossings, corridor, path })
    }

    /// Builds the search index, which only many queries repay. The fast search checks its paths against it.
    pub(crate) fn prepare_for_many(&self) {
        if !matches!(self.search, Search::Detour) {
            self.query.nav_mesh().prepare_shortest_paths();
        }
    }

    /// The last path found; empty after [`Status::None`].
    pub(crate) fn path(&self) -> &StraightPath {
        &self.path
    }

    /// A partial path ends on the ground, not at the height of a goal on another floor.
    pub(crate) fn route(&mut self, [from, to]: [Vec3; 2]) -> Result<Status> {
        let (Some((start_ref, start)), Some((end_ref, end))) = (self.snap(from)?, self.snap(to)?)
        else {
            self.path = StraightPath::default();
            return Ok(Status::None);
        };
        let Self { query, search, snap, filter, crossings, corridor, path } = self;
        let (corridor, shortest) = match search {
            Search::Shortest(shortest) => {
                query.find_shortest_path_into(start_ref, end_ref, start, end, filter, shortest)?;
                (shortest.corridor(), Some(&*shortest))
            }
            Search::Detour => {
                query.find_path_into(start_ref, end_ref, start, end, filter, corridor)?;
                (&*corridor, None)
            }
            Search::Fast(fast) => {
                fast.find_path_into(query, start_ref, end_ref, start, end, corridor)?;
                (&*corridor, None)
            }
        };
        let stop = match corridor.last() {
            Some(&last) if last != end_ref => query.closest_point_on_poly(last, end)?.0,
            _ => end,
        };
        match shortest {
            Some(shortest) if *crossings == Crossings::Corners => {
                path.clone_from(shortest.straight());
            }
            Some(shortest) => query.find_waypoints_into(shortest, *crossings, path)?,
            None => query.find_straight_path_into(start, stop, corridor, *crossings, path)?,
        }
        let is_full = !corridor.is_partial() && snap.reaches(query.nav_mesh(), (end_ref, end), to);
        Ok(if is_full { Status::Full } else { Status::Partial })
    }

    fn snap(&self, point: Vec3) -> Result<Option<(PolyRef, Vec3)>> {
        found(self.snap.ground(self.query.nav_mesh(), point, &self.filter))
    }
}

fn found<T>(result: Result<T, DetourError>) -> Result<Option<T>> {
    match result {
        Err(DetourError::NotFound) => Ok(None),
        other => Ok(Some(other?)),
    }
}
