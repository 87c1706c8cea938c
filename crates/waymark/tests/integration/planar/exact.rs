//! Random meshes on whole numbers, and walkability by brute force in exact arithmetic.

use recast_test_levels::Random;
use waymark::planar::{Cell, CellMesh, CellPortal, Vec2};

pub(super) type Point = [i64; 2];

/// The side of a square. Portals end on multiples of 2, so odd points lie strictly between.
pub(super) const SIDE: i64 = 6;

pub(super) struct Exact {
    cells: Vec<Vec<Point>>,
    portals: Vec<([usize; 2], [Point; 2])>,
}

/// A point whose coordinates are divided by a common positive number.
#[derive(Clone, Copy)]
struct Fraction(Point, i64);

fn side(a: Point, b: Point, Fraction([x, y], by): Fraction) -> i64 {
    (b[0] - a[0]) * (y - a[1] * by) - (b[1] - a[1]) * (x - a[0] * by)
}

fn edges(ring: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    ring.iter().copied().zip(ring.iter().copied().cycle().skip(1))
}

fn holds(ring: &[Point], p: Fraction) -> bool {
    edges(ring).all(|(a, b)| side(a, b, p) >= 0) || edges(ring).all(|(a, b)| side(a, b, p) <= 0)
}

fn lies_on([a, b]: [Point; 2], p: Fraction) -> bool {
    side(a, b, p) == 0 && (0..2).all(|i| (p.0[i] - a[i] * p.1) * (p.0[i] - b[i] * p.1) <= 0)
}

impl Exact {
    /// Squares, triangles, long rooms and holes; shared edges are walls, doors or wide open.
    pub(super) fn random(random: &mut Random) -> Self {
        let mut cells = Vec::new();
        for y in (0..3).map(|row| row * SIDE) {
            let mut x = 0;
            while x < 4 * SIDE {
                let kind = random.below(8);
                let (to_x, to_y) = (x + if kind < 2 { 2 * SIDE } else { SIDE }, y + SIDE);
                let [a, b, c, d] = [[x, y], [to_x, y], [to_x, to_y], [x, to_y]];
                match kind {
                    0 => cells.push(vec![a, [x + SIDE, y], b, c, d]),
                    1 | 2 => cells.push(vec![a, b, c, d]),
                    3 => cells.push(vec![d, c, b, a]),
                    4 | 5 => cells.extend([vec![a, b, c], vec![a, d, c]]),
                    6 => cells.extend([vec![a, b, d], vec![b, c, d]]),
                    _ => {}
                }
                x = to_x;
            }
        }
        let (mut portals, even) =
            (Vec::new(), || lattice().filter(|p| p[0] % 2 == 0 && p[1] % 2 == 0));
        for (a, b) in (0..cells.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let is_shared = |&p: &Point| [a, b].iter().all(|&i| holds(&cells[i], Fraction(p, 1)));
            let shared: Vec<_> = even().filter(is_shared).collect();
            for _ in 0..if shared.len() > 1 { random.below(4) } else { 0 } {
                let ends = [0; 2].map(|_| shared[random.below(shared.len())]);
                portals.extend((ends[0] != ends[1]).then_some(([a, b], ends)));
            }
        }
        Self { cells, portals }
    }

    pub(super) fn mesh(&self, place: impl Fn(Point) -> Vec2) -> CellMesh {
        let cell = |(ring, id): (&Vec<Point>, u64)| Cell::new(id, ring.iter().map(|&p| place(p)));
        let portal = |&([a, b], [p, q]): &([usize; 2], [Point; 2])| {
            CellPortal::new(a, b, place(p), place(q))
        };
        CellMesh::new(self.cells.iter().zip(0..).map(cell), self.portals.iter().map(portal))
    }

    pub(super) fn cells_at(&self, p: Point) -> Vec<usize> {
        (0..self.cells.len()).filter(|&i| holds(&self.cells[i], Fraction(p, 1))).collect()
    }

    pub(super) fn are_connected(&self, a: Point, b: Point) -> bool {
        let mut cells = self.cells_at(a);
        self.flood(&mut cells, |_| true);
        self.cells_at(b).iter().any(|cell| cells.contains(cell))
    }

    /// Visits, in order, each point at which the path meets the line of any edge or passes any
    /// portal's end. There it drops the cells that it has left, and takes the portals that it is on.
    pub(super) fn is_walkable(&self, path: &[Point]) -> bool {
        let mut cells = self.cells_at(path[0]);
        for leg in path.windows(2) {
            let (a, b) = (leg[0], leg[1]);
            let ends = self.portals.iter().flat_map(|portal| portal.1);
            let across_ends = ends.map(|[x, y]| ([x, y], [x + a[1] - b[1], y + b[0] - a[0]]));
            let lines = self.cells.iter().flat_map(|ring| edges(ring)).chain(across_ends);
            let mut stops: Vec<_> = (lines
                .map(|(c, d)| [a, b].map(|p| side(c, d, Fraction(p, 1)))))
            .filter(|[at_a, at_b]| at_a * at_b < 0)
            .map(|[at_a, at_b]| (at_a.abs(), at_a.abs() + at_b.abs()))
            .chain([(0, 1), (1, 1)])
            .collect();
            stops.sort_by(|s, t| (s.0 * t.1).cmp(&(t.0 * s.1)));
            stops.dedup_by(|s, t| s.0 * t.1 == t.0 * s.1);
            for (part, whole) in stops {
                let p = Fraction([0, 1].map(|i| a[i] * whole + (b[i] - a[i]) * part), whole);
                cells.retain(|&cell| holds(&self.cells[cell], p));
                self.flood(&mut cells, |ends| lies_on(ends, p));
            }
        }
        !cells.is_empty()
    }

    fn flood(&self, cells: &mut Vec<usize>, usable: impl Fn([Point; 2]) -> bool) {
        let leads_on =
            |cells: &[usize], [a, b]: [usize; 2]| cells.contains(&a) != cells.contains(&b);
        while let Some((pair, _)) =
            self.portals.iter().find(|p| leads_on(cells, p.0) && usable(p.1))
        {
            cells.push(pair[usize::from(cells.contains(&pair[0]))]);
        }
    }
}

pub(super) fn lattice() -> impl Iterator<Item = Point> {
    (-1..=5 * SIDE + 1).flat_map(|x| (-1..=3 * SIDE + 1).map(move |y| [x, y]))
}
