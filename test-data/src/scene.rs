//! A builder of levels from a few shapes. Pairs are (x, z) and triples (x, y, z).

use landmark_common::{TriMesh, Vec3};

/// A level under construction.
///
/// ```
/// let level = recast_test_levels::Scene::new()
///     .floor([0.0, 0.0], [30.0, 30.0], 0.0)
///     .cuboid([10.0, 0.0, 10.0], [20.0, 1.5, 20.0])
///     .build();
/// assert_eq!(level.tri_count, 2 + 12);
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Scene(TriMesh);

impl Scene {
    /// An empty level.
    pub fn new() -> Self {
        Self::default()
    }

    /// The finished level.
    pub fn build(self) -> TriMesh {
        self.0
    }

    /// A convex face, walkable from the side on which its corners run counter-clockwise.
    pub fn face(self, corners: &[[f32; 3]]) -> Self {
        let fan = (2..corners.len() as u32).flat_map(|i| [0, i - 1, i]);
        self.shape(corners, fan.collect())
    }

    /// A level rectangle that faces up.
    pub fn floor(self, [x0, z0]: [f32; 2], [x1, z1]: [f32; 2], y: f32) -> Self {
        self.face(&[[x0, y, z0], [x0, y, z1], [x1, y, z1], [x1, y, z0]])
    }

    /// A closed box.
    pub fn cuboid(self, [x0, y0, z0]: [f32; 3], [x1, y1, z1]: [f32; 3]) -> Self {
        let ring = |y| [[x0, y, z0], [x0, y, z1], [x1, y, z1], [x1, y, z0]];
        self.prism(&ring(y0), &ring(y1))
    }

    /// A slope that faces up, `width` wide, with its centre line from `from` to `to`.
    pub fn ramp(self, from: [f32; 3], to: [f32; 3], width: f32) -> Self {
        let (from, to) = (Vec3::from(from), Vec3::from(to));
        let (dx, dz) = (to.x - from.x, to.z - from.z);
        let length = libm::sqrtf(dx * dx + dz * dz);
        let side = Vec3::new(-dz / length, 0.0, dx / length) * (width / 2.0);
        self.face(&[from - side, from + side, to + side, to - side].map(Vec3::into))
    }

    /// An upright wall of no thickness that stands on the line from `from` to `to`.
    pub fn wall(self, from: [f32; 3], to: [f32; 3], height: f32) -> Self {
        let raised = |[x, y, z]: [f32; 3]| [x, y + height, z];
        self.face(&[from, to, raised(to), raised(from)])
    }

    /// Ground at `height(x, z)`, on a grid of squares at most `step` wide.
    pub fn terrain(
        self,
        min: [f32; 2],
        max: [f32; 2],
        step: f32,
        mut height: impl FnMut(f32, f32) -> f32,
    ) -> Self {
        let [columns, rows] = [0, 1].map(|k| libm::ceilf((max[k] - min[k]) / step) as u32);
        let line = |k: usize, i: u32| (min[k] + i as f32 * step).min(max[k]);
        let grid = |columns, rows| (0..rows).flat_map(move |z| (0..columns).map(move |x| (x, z)));
        let points: Vec<_> = grid(columns + 1, rows + 1)
            .map(|(x, z)| (line(0, x), line(1, z)))
            .map(|(x, z)| [x, height(x, z), z])
            .collect();
        let squares = grid(columns, rows).flat_map(|(x, z)| {
            let (near, far) = (z * (columns + 1) + x, (z + 1) * (columns + 1) + x);
            [near, far, far + 1, near, far + 1, near + 1]
        });
        self.shape(&points, squares.collect())
    }

    /// A closed solid between two convex rings of equal length, both wound to face up.
    pub fn prism(self, bottom: &[[f32; 3]], top: &[[f32; 3]]) -> Self {
        let n = bottom.len() as u32;
        let caps = (2..n).flat_map(|i| [0, i, i - 1, n, n + i - 1, n + i]);
        let sides =
            (0..n).map(|i| (i, (i + 1) % n)).flat_map(|(i, j)| [i, j, n + j, i, n + j, n + i]);
        self.shape(&[bottom, top].concat(), caps.chain(sides).collect())
    }

    /// Another scene, turned by `radians` about the y axis and then moved by `offset`.
    pub fn place(mut self, mut part: Self, radians: f32, offset: [f32; 3]) -> Self {
        let (sin, cos) = libm::sincosf(radians);
        let turn = |p: Vec3| Vec3::new(p.x * cos + p.z * sin, p.y, p.z * cos - p.x * sin);
        part.0.transform(|p| turn(p) + Vec3::from(offset));
        self.0.append(&part.0);
        self
    }

    /// The level with each coordinate rounded to a millimetre, as an exporter would print it.
    pub fn rounded(mut self) -> Self {
        for coordinate in &mut self.0.vertices {
            // Adding zero turns a negative zero into a plain one.
            *coordinate = (libm::round(f64::from(*coordinate) * 1000.0) / 1000.0) as f32 + 0.0;
        }
        self
    }

    fn shape(mut self, points: &[[f32; 3]], indices: Vec<u32>) -> Self {
        let (vert_count, tri_count) = (points.len(), indices.len() / 3);
        self.0.append(&TriMesh { vertices: points.concat(), indices, vert_count, tri_count });
        self
    }
}
