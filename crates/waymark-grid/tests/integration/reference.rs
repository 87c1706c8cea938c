//! Random maps, and their distances by brute force from the rules as the manual states them.

use recast_test_levels::Random;
use waymark_grid::{Cell, DISTANCE_MAX, Gradient, Source2D, Source3D};

pub(crate) struct Map {
    pub size: [usize; 3],
    pub cells: Vec<Cell>,
    pub cuts_corners: bool,
    /// Whether a step may change layer and move sideways at once.
    pub is_volume: bool,
}

pub(crate) fn random_cell(random: &mut Random, weighted: bool) -> Cell {
    match random.below(12) {
        0..3 => Cell::Wall,
        3 if weighted => Cell::Weighted(random.range(0.2, 5.0)),
        4 if weighted => Cell::Weighted(random.range(5.0, 200.0)),
        _ => Cell::Floor,
    }
}

impl Map {
    pub(crate) fn random(random: &mut Random, max_depth: usize, is_volume: bool) -> Self {
        let size = [12, 9, max_depth].map(|most| 1 + random.below(most));
        let weighted = random.chance(0.5);
        let clutter = [0.1, 1.0][random.below(2)];
        let cell =
            |_| if random.chance(clutter) { random_cell(random, weighted) } else { Cell::Floor };
        let cells = (0..size.iter().product()).map(cell).collect();
        Self { size, cells, cuts_corners: random.chance(0.3), is_volume }
    }

    pub(crate) fn position(&self, index: usize) -> [usize; 3] {
        let [width, height, _] = self.size;
        [index % width, index / width % height, index / width / height]
    }

    fn weight(&self, [x, y, z]: [usize; 3]) -> Option<f64> {
        match Source3D::cell(self, x, y, z) {
            Cell::Floor => Some(1.0),
            Cell::Wall => None,
            Cell::Weighted(weight) => Some(weight.into()),
        }
    }

    pub(crate) fn cost(&self, from: usize, to: usize) -> Option<f64> {
        let (a, b) = (self.position(from), self.position(to));
        let apart = [0, 1, 2].map(|axis| a[axis].abs_diff(b[axis]));
        let axes: usize = apart.iter().sum();
        if axes == 0
            || apart.iter().any(|&d| d > 1)
            || (!self.is_volume && apart[2] == 1 && axes > 1)
        {
            return None;
        }
        let mut beside = (0..8).map(|pick| [0, 1, 2].map(|axis| [a, b][pick >> axis & 1][axis]));
        (self.cuts_corners || beside.all(|cell| self.weight(cell).is_some())).then_some(())?;
        Some((axes as f64).sqrt() * (self.weight(a)? + self.weight(b)?) / 2.0)
    }

    /// Bellman and Ford, over all pairs of cells.
    pub(crate) fn distances(
        &self,
        targets: &[(usize, f32)],
        allowed: impl Fn(usize, usize) -> bool,
    ) -> Vec<f64> {
        let len = self.cells.len();
        let pairs = (0..len).flat_map(|from| (0..len).map(move |to| (from, to)));
        let moves: Vec<_> = (pairs.filter(|&(from, to)| allowed(from, to)))
            .filter_map(|(from, to)| Some((from, to, self.cost(from, to)?)))
            .collect();
        let mut distances = vec![f64::INFINITY; len];
        for &(index, distance) in targets.iter().filter(|t| self.cells[t.0] != Cell::Wall) {
            distances[index] = distance.into();
        }
        loop {
            let before = distances.clone();
            for &(from, to, cost) in &moves {
                distances[from] = distances[from].min(distances[to] + cost);
            }
            if distances == before {
                return distances;
            }
        }
    }
}

impl Source2D for Map {
    fn width(&self) -> usize {
        self.size[0]
    }
    fn height(&self) -> usize {
        self.size[1]
    }
    fn cell(&self, x: usize, y: usize) -> Cell {
        Source3D::cell(self, x, y, 0)
    }
}

impl Source3D for Map {
    fn width(&self) -> usize {
        self.size[0]
    }
    fn height(&self) -> usize {
        self.size[1]
    }
    fn depth(&self) -> usize {
        self.size[2]
    }
    fn cell(&self, x: usize, y: usize, z: usize) -> Cell {
        self.cells[x + self.size[0] * (y + self.size[1] * z)]
    }
}

#[track_caller]
pub(crate) fn assert_near(actual: f32, expected: f64) {
    if expected.is_infinite() {
        return assert_eq!(actual, DISTANCE_MAX);
    }
    let error = (f64::from(actual) - expected).abs();
    assert!(error <= 1e-4 + 1e-5 * expected.abs(), "{actual} is not {expected}");
}

#[track_caller]
pub(crate) fn assert_field(field: &Gradient, expected: &[f64]) {
    assert_eq!(field.distances().len(), expected.len());
    for (index, &expected) in expected.iter().enumerate() {
        assert_near(field.get_distance(index), expected);
    }
}
