//! Judges generated links by the source triangles alone: it moves a cylinder along an arc in small steps,
//! and finds the edges of the ground by dropping plumb lines.

use std::collections::HashMap;

use landmark::AgentProfile;
use landmark_common::TriMesh;
use recast_test_levels::Random;
use waymark::{
    ArcShape, LinkArc, LinkKind, NavMesh, NavMeshQuery, OffMeshConnection, QueryFilter, Vec3,
};

use super::{shortest_way, triangles_of};

/// A body may sink into things by this share of its radius, which is what the mesh itself allows.
const SKIN: f32 = 0.06;

pub(super) struct Oracle {
    agent: AgentProfile,
    triangles: Vec<[Vec3; 3]>,
    by_cell: HashMap<[i32; 2], Vec<usize>>,
}

/// Of the moves that the oracle found possible and worth making.
#[derive(Debug, Default)]
pub(super) struct Coverage {
    pub possible: usize,
    /// Those whose ends the links join by a short way.
    pub found: usize,
    /// Those whose ends they join at all.
    pub connected: usize,
    pub missed: Vec<[Vec3; 2]>,
}

impl Oracle {
    pub(super) fn new(level: &TriMesh, agent: AgentProfile) -> Self {
        let mut oracle = Self { agent, triangles: triangles_of(level), by_cell: HashMap::new() };
        for (index, [a, b, c]) in oracle.triangles.iter().copied().enumerate() {
            let [min, max] = [a.min(b).min(c) - agent.radius, a.max(b).max(c) + agent.radius];
            let [min, max] = [min, max].map(|corner| oracle.cell(corner));
            for cell in (min[0]..=max[0]).flat_map(|x| (min[1]..=max[1]).map(move |z| [x, z])) {
                oracle.by_cell.entry(cell).or_default().push(index);
            }
        }
        oracle
    }

    fn cell(&self, point: Vec3) -> [i32; 2] {
        [point.x, point.z].map(|at| (at / self.agent.height).floor() as i32)
    }

    fn near(&self, point: Vec3) -> impl Iterator<Item = [Vec3; 3]> {
        self.by_cell
            .get(&self.cell(point))
            .into_iter()
            .flatten()
            .map(|&index| self.triangles[index])
    }

    /// Where a body on this arc first touches something. At each end, it steps over what is low.
    pub(super) fn collision(&self, arc: &LinkArc) -> Option<Vec3> {
        let AgentProfile { radius, height, max_climb, cell_height, .. } = self.agent;
        let steps = (12.0 * arc.start.distance(arc.end) / radius) as usize + 1;
        (0..=steps).map(|step| arc.point_at(step as f32 / steps as f32)).find(|&feet| {
            let stands_by = |end: &Vec3| {
                (*end - feet).with_y(0.0).length() <= 3.2 * radius && feet.y >= end.y - max_climb
            };
            let knees =
                [arc.start, arc.end].into_iter().filter(stands_by).map(|end| end.y + max_climb);
            let heights = [
                knees.fold(feet.y, f32::max) + cell_height / 2.0,
                feet.y + height - cell_height / 2.0,
            ];
            self.near(feet)
                .any(|triangle| distance_to_axis(triangle, feet, heights) < (1.0 - SKIN) * radius)
        })
    }

    /// The height of the highest walkable face at a point, within a step of its height.
    fn floor(&self, point: Vec3) -> Option<f32> {
        let height_of = |[a, b, c]: [Vec3; 3]| {
            let normal = (b - a).cross(c - a).normalize_or_zero();
            let sides =
                [(a, b), (b, c), (c, a)].map(|(p, q)| (q - p).cross(point - p).y * normal.y);
            let is_over = sides.iter().all(|&side| side >= -1e-6);
            (is_over && normal.y >= self.agent.max_slope.to_radians().cos())
                .then(|| point.y - normal.dot(point - a) / normal.y)
        };
        let heights = self.near(point).filter_map(height_of);
        heights
            .filter(|height| (height - point.y).abs() <= self.agent.max_climb.max(0.5))
            .reduce(f32::max)
    }

    /// The last point of the floor on the way from one point towards another.
    fn edge(&self, from: Vec3, to: Vec3) -> Vec3 {
        let way = (to - from).with_y(0.0);
        let steps = (50.0 * way.length() / self.agent.radius) as usize + 1;
        let mut last = from;
        for step in 0..=steps {
            let point = (from + way * (step as f32 / steps as f32)).with_y(last.y);
            let Some(height) = self.floor(point) else { break };
            last = point.with_y(height);
        }
        last
    }

    /// The gap between the real edges under a lane, and how far the second is below the first.
    pub(super) fn gap_and_fall(&self, start: Vec3, end: Vec3) -> (f32, f32) {
        let lip = self.edge(start, end);
        let far_edge = self.edge(end, lip);
        ((far_edge - lip).with_y(0.0).length(), lip.y - far_edge.y)
    }

    /// What is wrong with the lanes of these links.
    pub(super) fn faults(&self, mesh: &NavMesh) -> Vec<String> {
        let (query, agent) = (NavMeshQuery::new(mesh), &self.agent);
        let ground = |point: Vec3| {
            let near = query
                .query_polygons(
                    point,
                    [agent.radius, agent.max_climb, agent.radius],
                    &QueryFilter::default(),
                )
                .unwrap();
            let points =
                near.iter().map(|&poly| query.closest_point_on_poly(poly, point).unwrap().0);
            let beside = |ground: &Vec3| (*ground - point).with_y(0.0).length();
            points
                .filter(|ground| (ground.y - point.y).abs() <= agent.max_climb.max(0.5))
                .min_by(|a, b| beside(a).total_cmp(&beside(b)))
        };
        let fault_of = |link: &OffMeshConnection, share: f32| {
            let ends = link.lane(share);
            let [Some(start), Some(end)] = ends.map(ground) else {
                return Some("has no ground".into());
            };
            if ends
                .iter()
                .zip([start, end])
                .any(|(a, b)| (*a - b).with_y(0.0).length() > SKIN * agent.radius)
            {
                return Some("is beside the mesh".into());
            }
            let (gap, fall) = self.gap_and_fall(start, end);
            let highest = if link.bidirectional { agent.climb_height } else { agent.drop_height };
            let slack = agent.radius / 4.0;
            if link.kind == LinkKind::Jump && gap > agent.jump_distance + slack {
                return Some(format!("has a gap of {gap}"));
            } else if fall.abs().min((start.y - end.y).abs()) > highest.max(agent.max_climb) + slack
            {
                return Some(format!("falls by {fall}"));
            }
            self.collision(&link.arc_between(start, end)).map(|at| format!("collides at {at}"))
        };
        let faults = mesh.off_mesh_connections().filter_map(|(_, link)| {
            let lanes = (2.0 * link.spans[0].length() / agent.radius) as usize + 1;
            (0..=lanes).map(|lane| lane as f32 / lanes as f32).find_map(|share| {
                fault_of(link, share)
                    .map(|fault| format!("{:?} {:?} {fault}", link.kind, link.lane(share)))
            })
        });
        faults.collect()
    }

    /// Tries moves from random points of the border, in any direction, to the first point of each stretch
    /// of ground on the way. `plain` is the same mesh without links.
    pub(super) fn coverage(&self, plain: &NavMesh, linked: &NavMesh, tries: usize) -> Coverage {
        let (radius, mut random) = (self.agent.radius, Random::new(7));
        let (mut on_foot, mut by_links) = (NavMeshQuery::new(plain), NavMeshQuery::new(linked));
        let (border, mut coverage) = (border_of(plain), Coverage::default());
        let total = border.last().map_or(0.0, |&(_, reached)| reached);
        for _ in 0..tries {
            let place = random.range(0.0, total);
            let ([a, b], _) = border[border.partition_point(|&(_, reached)| reached < place)];
            let Ok((_, start)) =
                on_foot.snap(a.lerp(b, random.range(0.0, 1.0)), &QueryFilter::default())
            else {
                continue;
            };
            let (sin, cos) = random.range(0.0, std::f32::consts::TAU).sin_cos();
            for end in self.landings(&on_foot, start, Vec3::new(cos, 0.0, sin)) {
                let length = (end - start).with_y(0.0).length();
                let short = 2.0 * length + 4.0 * radius;
                if !self.is_possible(start, end)
                    || shortest_way(&mut on_foot, start, end).is_some_and(|walk| walk <= short)
                {
                    continue;
                }
                let way = shortest_way(&mut by_links, start, end);
                coverage.possible += 1;
                coverage.connected += usize::from(way.is_some());
                match way.is_some_and(|way| way <= short + length) {
                    true => coverage.found += 1,
                    false => coverage.missed.push([start, end]),
                }
            }
        }
        coverage
    }

    fn landings(&self, query: &NavMeshQuery<'_>, start: Vec3, direction: Vec3) -> Vec<Vec3> {
        let AgentProfile { radius, jump_distance, drop_height, climb_height, max_climb, .. } =
            self.agent;
        let (filter, mut landings) = (QueryFilter::default(), Vec::<Vec3>::new());
        let reach = Vec3::new(0.0, drop_height.max(climb_height).max(max_climb), 0.0);
        for step in 9..(4.0 * (jump_distance / radius + 4.0)) as usize {
            let point = start + direction * (step as f32 * radius / 4.0);
            for &poly in query.query_polygons(point, reach + 0.001, &filter).unwrap().iter() {
                let (ground, is_over) = query.closest_point_on_poly(poly, point).unwrap();
                if is_over && landings.iter().all(|known| (known.y - ground.y).abs() > max_climb) {
                    landings.push(ground);
                }
            }
        }
        landings
    }

    fn is_possible(&self, start: Vec3, end: Vec3) -> bool {
        let agent = &self.agent;
        let (high, low) = if start.y >= end.y { (start, end) } else { (end, start) };
        let (gap, fall) = self.gap_and_fall(high, low);
        let highest = if high == start {
            agent.drop_height.max(agent.climb_height)
        } else {
            agent.climb_height
        };
        let (is_level, has_gap) = (fall <= agent.max_climb, gap > agent.radius / 8.0);
        let height = if has_gap { agent.jump_distance.min(agent.height) / 4.0 } else { 0.0 };
        let to_lip = (self.edge(high, low) - high).with_y(0.0).length();
        let lead = if is_level { 0.0 } else { to_lip + 1.1 * agent.radius };
        gap <= agent.jump_distance
            && if is_level { has_gap } else { fall.max(high.y - low.y) <= highest }
            && self.collision(&LinkArc::new(start, end, Some(ArcShape { height, lead }))).is_none()
    }
}

/// The edges without a neighbour, each with the length of all up to its end.
fn border_of(mesh: &NavMesh) -> Vec<([Vec3; 2], f32)> {
    let (mut border, mut reached) = (Vec::new(), 0.0);
    for poly in mesh.polys() {
        let corners = poly.corners();
        for edge in (0..corners.len())
            .filter(|&edge| poly.links().iter().all(|link| link.edge() != Some(edge)))
        {
            let ends = [corners[edge], corners[(edge + 1) % corners.len()]];
            reached += ends[0].distance(ends[1]);
            border.push((ends, reached));
        }
    }
    border
}

/// How near, in plan view, the part of a triangle between two heights comes to a point.
fn distance_to_axis(triangle: [Vec3; 3], axis: Vec3, [bottom, top]: [f32; 2]) -> f32 {
    // That part is the hull of the corners between the heights and of the edges' crossings.
    let mut points: Vec<_> =
        triangle.into_iter().filter(|corner| (bottom..=top).contains(&corner.y)).collect();
    for (a, b) in [(0, 1), (1, 2), (2, 0)].map(|(a, b)| (triangle[a], triangle[b])) {
        let crossed = [bottom, top].into_iter().filter(|&y| (a.y < y) != (b.y < y));
        points.extend(crossed.map(|y| a.lerp(b, (y - a.y) / (b.y - a.y))));
    }
    let points: Vec<_> = points.into_iter().map(|point| (point - axis).with_y(0.0)).collect();
    let is_beside = |p: &Vec3| points.iter().all(|q| p.cross(*q).y >= -1e-9);
    if points.len() >= 3 && !points.iter().any(is_beside) {
        return 0.0;
    }
    let to_segment = |a: Vec3, b: Vec3| {
        a.lerp(b, (-a.dot(b - a) / (b - a).length_squared().max(1e-12)).clamp(0.0, 1.0)).length()
    };
    points
        .iter()
        .flat_map(|&a| points.iter().map(move |&b| to_segment(a, b)))
        .fold(f32::INFINITY, f32::min)
}
