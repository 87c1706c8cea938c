//! Boxes sorted into square cells in plan view, to find those that touch another box.

use glam::DVec3;

use super::plan;

pub(super) struct Grid {
    boxes: Vec<[DVec3; 2]>,
    origin: DVec3,
    cell_size: f64,
    /// The number of cells on x and on z.
    side: usize,
    cells: Vec<Vec<usize>>,
}

impl Grid {
    pub(super) fn new(boxes: Vec<[DVec3; 2]>) -> Self {
        let [origin, end] = plan::bounds(boxes.as_flattened());
        let side = (2 * boxes.len().isqrt()).clamp(1, 400);
        let cell_size = (end - origin).with_y(1.0).max_element() / side as f64;
        let mut grid = Self { boxes, origin, cell_size, side, cells: vec![vec![]; side * side] };
        for index in 0..grid.boxes.len() {
            for cell in grid.cells_under(grid.boxes[index]) {
                grid.cells[cell].push(index);
            }
        }
        grid
    }

    /// The boxes that touch this one, each once.
    pub(super) fn touching(&self, [min, max]: [DVec3; 2]) -> Vec<usize> {
        let listed = self.cells_under([min, max]).flat_map(|cell| &self.cells[cell]).copied();
        let touches = |&index: &usize| {
            let [low, high] = self.boxes[index];
            low.cmple(max).all() && high.cmpge(min).all()
        };
        let mut found: Vec<_> = listed.filter(touches).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    /// The boxes within `sideways` and `vertical` of a point.
    pub(super) fn around(&self, point: DVec3, sideways: f64, vertical: f64) -> Vec<usize> {
        let reach = DVec3::new(sideways, vertical, sideways);
        self.touching([point - reach, point + reach])
    }

    /// The boxes of the cell that holds a point, at any height.
    pub(super) fn column(&self, point: DVec3) -> &[usize] {
        let [x, z] = self.cell_of(point);
        &self.cells[z * self.side + x]
    }

    fn cell_of(&self, point: DVec3) -> [usize; 2] {
        let place = (point - self.origin) / self.cell_size;
        [(place.x as usize).min(self.side - 1), (place.z as usize).min(self.side - 1)]
    }

    fn cells_under(&self, [min, max]: [DVec3; 2]) -> impl Iterator<Item = usize> + use<> {
        let ([x0, z0], [x1, z1], side) = (self.cell_of(min), self.cell_of(max), self.side);
        (z0..=z1).flat_map(move |z| (x0..=x1).map(move |x| z * side + x))
    }
}
