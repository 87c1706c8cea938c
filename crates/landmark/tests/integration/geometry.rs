//! Measurements of baked meshes, by plain geometry.

use landmark::{
    BakedTile, PolyMesh, Polygon, Precision, RecastBuilder, RecastConfig, TileMesh, Vec3,
    WALKABLE_AREA,
};
use landmark_common::TriMesh;

pub(crate) fn voxel() -> RecastConfig {
    RecastConfig::default().with_precision(Precision::Voxel)
}

pub(crate) fn bake(level: &TriMesh, config: RecastConfig) -> Vec<BakedTile> {
    RecastBuilder::new(config).tiled(&level.vertices, &level.indices).unwrap().build_all().unwrap()
}

/// Twice the area from above; positive if the triangle faces up.
pub(crate) fn area2(a: Vec3, b: Vec3, c: Vec3) -> f64 {
    let from_a = |point: Vec3, axis: usize| f64::from(point[axis]) - f64::from(a[axis]);
    from_a(b, 2) * from_a(c, 0) - from_a(b, 0) * from_a(c, 2)
}

pub(crate) fn corners(mesh: &PolyMesh, polygon: Polygon) -> Vec<Vec3> {
    polygon.vertices().iter().map(|&vertex| mesh.position(vertex.into())).collect()
}

pub(crate) fn area(corners: &[Vec3]) -> f64 {
    corners.windows(2).map(|edge| area2(corners[0], edge[0], edge[1])).sum::<f64>() / 2.0
}

/// The polygons of a bake in world units, each with its area id.
pub(crate) struct Ground(pub(crate) Vec<(Vec<Vec3>, u8)>);

impl Ground {
    pub(crate) fn of<'a>(meshes: impl IntoIterator<Item = &'a PolyMesh>) -> Self {
        let polygons = |mesh: &'a PolyMesh| {
            mesh.polygons().map(move |polygon| (corners(mesh, polygon), polygon.area()))
        };
        Self(meshes.into_iter().flat_map(polygons).collect())
    }

    pub(crate) fn baked(level: &TriMesh, config: RecastConfig) -> Self {
        Self::of_tiles(&bake(level, config))
    }

    pub(crate) fn of_tiles(tiles: &[BakedTile]) -> Self {
        let polygons = |tile: &BakedTile| match &tile.mesh {
            TileMesh::Voxel(mesh, _) => Self::of([mesh]).0,
            TileMesh::Exact(mesh) => {
                let corners =
                    |of: &[u16]| of.iter().map(|&at| mesh.vertices()[usize::from(at)]).collect();
                mesh.polygons().map(|polygon| (corners(polygon.vertices), WALKABLE_AREA)).collect()
            }
        };
        Self(tiles.iter().flat_map(polygons).collect())
    }

    /// The height and area id of each polygon over a point.
    pub(crate) fn at(&self, x: f32, z: f32) -> impl Iterator<Item = (f32, u8)> {
        let holds = move |corners: &[Vec3]| {
            let mut edges = corners.iter().zip(corners.iter().cycle().skip(1));
            edges.all(|(&from, &to)| area2(from, to, Vec3::new(x, 0.0, z)) >= -1e-4)
        };
        self.0
            .iter()
            .filter(move |(corners, _)| holds(corners))
            .map(|(corners, area)| (corners[0].y, *area))
    }

    pub(crate) fn covers(&self, x: f32, z: f32) -> bool {
        self.at(x, z).next().is_some()
    }

    pub(crate) fn area(&self) -> f64 {
        self.0.iter().map(|(corners, _)| area(corners)).sum()
    }
}

/// The seeds of a property test. `RECAST_SEEDS` multiplies their number.
pub(crate) fn seeds(count: u64) -> std::ops::Range<u64> {
    0..count * std::env::var("RECAST_SEEDS").map_or(1, |factor| factor.parse().unwrap())
}
