//! A copy of a `NavMesh` in metres, with its islands, and points to test on it.

use std::collections::HashMap;

use glam::DVec3;
use recast_test_levels::Random;
use waymark::{NavMesh, NavMeshQuery, Poly, QueryFilter, Vec3};

use super::grid::Grid;
use super::plan;

pub(crate) struct Polygon {
    pub corners: Vec<DVec3>,
    pub area_id: u8,
    /// Equal for polygons that links join.
    pub island: usize,
    pub(super) detail: Vec<[DVec3; 3]>,
    /// The edges, and the parts of edges, that have no link.
    pub(super) walls: Vec<[DVec3; 2]>,
    pub(super) neighbours: Vec<usize>,
    pub(super) tile: waymark::TileRef,
}

pub(crate) struct Surface {
    pub polygons: Vec<Polygon>,
    pub(super) grid: Grid,
}

pub(super) struct BorderPoint {
    pub position: DVec3,
    pub outward: DVec3,
}

impl Polygon {
    /// The point of the detail surface that is nearest in plan view.
    pub(super) fn nearest(&self, point: DVec3) -> DVec3 {
        let inside = self.detail.iter().find_map(|&triangle| plan::project(triangle, point));
        let on_each = self.detail.iter().filter_map(|triangle| plan::nearest(triangle, point));
        inside.or_else(|| plan::nearest_of(on_each, point)).unwrap_or(self.corners[0])
    }

    pub(crate) fn area(&self) -> f64 {
        plan::area(&self.corners)
    }

    pub(super) fn bounds(&self) -> [DVec3; 2] {
        plan::bounds(&[&self.corners, self.detail.as_flattened()].concat())
    }
}

impl Surface {
    pub(crate) fn new(mesh: &NavMesh, units_per_metre: f64) -> Self {
        let metres = |point: Vec3| point.as_dvec3() / units_per_metre;
        let query = NavMeshQuery::new(mesh);
        let index_of: HashMap<_, _> = mesh.polys().map(|poly| poly.reference()).zip(0..).collect();
        let copy = |poly: Poly<'_>| {
            let segments = query.get_poly_wall_segments(poly.reference(), &QueryFilter::all());
            let walls = segments.unwrap().into_iter().filter(|segment| segment.neighbor.is_none());
            Polygon {
                corners: poly.corners().iter().copied().map(metres).collect(),
                area_id: poly.area(),
                island: usize::MAX,
                detail: poly.detail_triangles().map(|triangle| triangle.map(metres)).collect(),
                walls: walls.map(|wall| [wall.start, wall.end].map(metres)).collect(),
                neighbours: poly.links().iter().map(|link| index_of[&link.target()]).collect(),
                tile: poly.reference().tile(),
            }
        };
        let mut polygons: Vec<_> = mesh.polys().map(copy).collect();
        for first in 0..polygons.len() {
            let mut open = vec![first];
            while let Some(index) = open.pop() {
                if polygons[index].island == usize::MAX {
                    polygons[index].island = first;
                    open.extend(&polygons[index].neighbours);
                }
            }
        }
        Self { grid: Grid::new(polygons.iter().map(Polygon::bounds).collect()), polygons }
    }

    /// The nearest polygon in plan view, of those within `sideways` and `vertical` of a point.
    pub(crate) fn locate(&self, point: DVec3, sideways: f64, vertical: f64) -> Option<&Polygon> {
        let reach = |index: usize| {
            let near = self.polygons[index].nearest(point);
            let distance = plan::distance(near, point);
            (distance <= sideways && (near.y - point.y).abs() <= vertical)
                .then_some((distance, &self.polygons[index]))
        };
        let within = self.grid.around(point, sideways, vertical).into_iter().filter_map(reach);
        within.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, polygon)| polygon)
    }

    /// A corner of every wall, and about `count` more points evenly spread along the walls.
    pub(super) fn border_points(&self, count: usize) -> Vec<BorderPoint> {
        let walls = || self.polygons.iter().flat_map(|of| of.walls.iter().map(move |w| (of, *w)));
        let length: f64 = walls().map(|(_, [a, b])| plan::distance(a, b)).sum();
        let spacing = (length / count as f64).max(0.05);
        let mut points = Vec::new();
        for (polygon, [a, b]) in walls() {
            let outward = DVec3::new(a.z - b.z, 0.0, b.x - a.x).normalize_or(DVec3::X);
            let parts = (plan::distance(a, b) / spacing).ceil().max(2.0);
            points.extend((0..parts as u32).map(|i| {
                let point = a.lerp(b, f64::from(i) / parts);
                BorderPoint { position: point.with_y(polygon.nearest(point).y), outward }
            }));
        }
        points
    }

    /// Seeded points on the detail surface, weighted by area, each with its polygon.
    pub(crate) fn inner_points(&self, count: usize) -> Vec<(DVec3, &Polygon)> {
        let (mut total, mut triangles) = (0.0, Vec::new());
        for polygon in &self.polygons {
            for triangle in &polygon.detail {
                total += plan::area(triangle).abs();
                triangles.push((total, *triangle, polygon));
            }
        }
        let mut random = Random::new(1);
        let mut share = || f64::from(random.range(0.0, 1.0));
        let point = |_| {
            let (pick, across, along) = (share() * total, share(), share().sqrt());
            let index = triangles.partition_point(|&(sum, ..)| sum < pick);
            let &(_, [a, b, c], polygon) = triangles.get(index)?;
            Some((a.lerp(b.lerp(c, across), along), polygon))
        };
        (0..count).filter_map(point).collect()
    }
}
