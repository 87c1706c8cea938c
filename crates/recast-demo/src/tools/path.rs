//! The path tester: the three methods side by side, a ray along the ground, and the nearest wall.

use std::time::Duration;

use anyhow::Result;
use landmark_common::Vec3;
use waymark::{
    Crossings, HierarchicalConfig, HierarchicalPathfinder, NavMesh, NavMeshQuery, PolyFlags,
    PolyPath, PolyRef, QueryFilter, RaycastHit, Snap, StraightPath, WallHit,
};
use web_time::Instant;

use super::Click;
use crate::model::Markup;

/// A way to find a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// The shortest there is.
    Shortest,
    /// What C++ Detour finds.
    Detour,
    /// Hierarchical.
    Fast,
}

/// What is asked about the two points.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Probe {
    /// A path by each method.
    #[default]
    Paths,
    /// Whether the straight line is free.
    Raycast,
    /// How far the last point is from a wall.
    Wall,
}

/// One method's answer.
#[derive(Debug, Clone)]
pub struct Route {
    /// The method.
    pub method: Method,
    /// The polygons that it crosses.
    pub corridor: PolyPath,
    /// Whether it stops short of the goal.
    pub is_partial: bool,
    /// Its length from corner to corner.
    pub length: f32,
    /// The path, with enough points to follow the ground.
    pub line: StraightPath,
    /// The best of a few runs.
    pub time: Duration,
}

/// Two points, and the answers about them.
#[derive(Debug, Default)]
pub struct PathTool {
    /// Where paths start.
    pub start: Option<Vec3>,
    /// Where they lead.
    pub goal: Option<Vec3>,
    /// What is asked.
    pub probe: Probe,
    /// The ground and the links that paths and agents avoid.
    pub excluded: PolyFlags,
    /// For [`Probe::Paths`]; none if a point is off the mesh.
    pub routes: Vec<Route>,
    /// For [`Probe::Raycast`], with the start on the mesh.
    pub ray: Option<(Vec3, RaycastHit)>,
    /// For [`Probe::Wall`], with the point on the mesh.
    pub wall: Option<(Vec3, WallHit)>,
    /// It follows the mesh by itself, but is prepared for one filter.
    hierarchy: Option<(QueryFilter, HierarchicalPathfinder)>,
}

type Spot = (PolyRef, Vec3);

impl PathTool {
    pub(super) fn click(&mut self, click: Click) {
        match click {
            Click::Primary(point) if self.start.is_some() => self.goal = Some(point),
            Click::Primary(point) | Click::Secondary(point) => self.start = Some(point),
        }
    }

    /// Forgets the points and the answers.
    pub fn clear(&mut self) {
        *self = Self { probe: self.probe, excluded: self.excluded, ..Self::default() };
    }

    /// A mesh that was opened with a cost for an area keeps it.
    pub(super) fn filter(&self, markup: &Markup, mesh: &NavMesh) -> Result<QueryFilter> {
        let filter = QueryFilter::default().with_exclude_flags(self.excluded | PolyFlags::DISABLED);
        let has_no_cost = |id: u8| mesh.area_costs().get(usize::from(id)) == Some(&1.0);
        let mut kinds = markup.kinds.iter().filter(|kind| has_no_cost(kind.id));
        Ok(kinds.try_fold(filter, |filter, kind| filter.with_area_cost(kind.id, kind.cost))?)
    }

    pub(super) fn refresh(&mut self, mesh: &NavMesh, filter: &QueryFilter) -> Result<()> {
        (self.routes, self.ray, self.wall) = (Vec::new(), None, None);
        let mut query = NavMeshQuery::new(mesh);
        let [start, goal, last] = [self.start, self.goal, self.goal.or(self.start)]
            .map(|point| query.snap(point?, filter).ok());
        match (self.probe, start.zip(goal), last) {
            (Probe::Paths, Some(ends), _) => {
                for method in [Method::Shortest, Method::Detour, Method::Fast] {
                    let route = self.route(&mut query, method, ends, filter)?;
                    self.routes.push(route);
                }
            }
            (Probe::Raycast, Some(((poly, from), (_, to))), _) => {
                self.ray = Some((from, query.raycast(poly, from, to, filter)?));
            }
            (Probe::Wall, _, Some((poly, at))) => {
                let reach = mesh.bounds().map_or(0.0, |(min, max)| min.distance(max));
                self.wall =
                    query.find_distance_to_wall(poly, at, reach, filter)?.map(|hit| (at, hit));
            }
            _ => {}
        }
        Ok(())
    }

    fn route(
        &mut self,
        query: &mut NavMeshQuery<'_>,
        method: Method,
        ((from, start), (to, goal)): (Spot, Spot),
        filter: &QueryFilter,
    ) -> Result<Route> {
        let hierarchy = match &mut self.hierarchy {
            Some((prepared_for, hierarchy)) if prepared_for == filter => hierarchy,
            slot => {
                let new = HierarchicalPathfinder::new(
                    query.nav_mesh(),
                    filter,
                    HierarchicalConfig::default(),
                )?;
                &mut slot.insert((filter.clone(), new)).1
            }
        };
        let (mut corridor, mut time) = (PolyPath::default(), Duration::MAX);
        let mut shortest = None;
        // The first run also fills the query's buffers, which a game would have done long before.
        for _ in 0..3 {
            let started = Instant::now();
            corridor = match method {
                Method::Shortest => shortest
                    .insert(query.find_shortest_path(from, to, start, goal, filter)?)
                    .corridor()
                    .clone(),
                Method::Detour => query.find_path(from, to, start, goal, filter)?,
                Method::Fast => hierarchy.find_path(query, from, to, start, goal)?,
            };
            time = time.min(started.elapsed());
        }
        let waypoints = |crossings| match &shortest {
            Some(shortest) => query.find_waypoints(shortest, crossings),
            None => query.find_straight_path_with(start, goal, &corridor, crossings),
        };
        let (length, line) = (waypoints(Crossings::None)?.length(), waypoints(Crossings::Ground)?);
        let reaches = |clicked| Snap::ForAgent.reaches(query.nav_mesh(), (to, goal), clicked);
        let is_partial = corridor.is_partial() || !self.goal.is_some_and(reaches);
        Ok(Route { method, corridor, is_partial, length, line, time })
    }
}
