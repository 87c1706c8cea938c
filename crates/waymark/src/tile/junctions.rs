//! Finds T-junctions among ready-made polygons: a corner of one that lies on an edge of another.
//!
//! ```text
//!   +-------+---+
//!   |       | B |      A's right edge needs a corner at T,
//!   |   A   T---+      since polygons join along whole edges only.
//!   |       | C |
//!   +-------+---+
//! ```

use alloc::vec::Vec;

use super::{Across, Polygon, WELD_DISTANCE};
use crate::{Vec3, plan};

/// One end of an edge that no other polygon shares.
#[derive(Clone, Copy)]
struct OpenEnd {
    point: Vec3,
    vertex: u32,
    other_end: Vec3,
}

/// For each polygon that needs more corners, its index and its ring with them.
pub(super) fn rings_with_junctions(
    polygons: &[Polygon],
    vertices: &[Vec3],
) -> Vec<(usize, Vec<u32>)> {
    let point = |vertex: u32| vertices[vertex as usize];
    let end = |vertex, other| OpenEnd { point: point(vertex), vertex, other_end: point(other) };
    let open = polygons.iter().flat_map(edges).filter(|&(_, is_open)| is_open);
    let mut ends: Vec<_> = open.flat_map(|([a, b], _)| [end(a, b), end(b, a)]).collect();
    sort_as_tree(&mut ends, 0);

    let (mut rings, mut found) = (Vec::new(), Vec::new());
    for (index, polygon) in
        polygons.iter().enumerate().filter(|(_, p)| p.across().contains(&Across::Wall))
    {
        let mut ring = Vec::new();
        for (edge @ [from, _], is_open) in edges(polygon) {
            found.clear();
            if is_open {
                let segment = Segment::new(edge.map(point));
                segment.find_ends(&ends, 0, &mut found);
            }
            found.retain(|(_, vertex)| !polygon.vertices().contains(vertex));
            found.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            found.dedup();
            ring.extend([from].into_iter().chain(found.iter().map(|&(_, vertex)| vertex)));
        }
        if ring.len() > polygon.vertices().len() {
            rings.push((index, ring));
        }
    }
    rings
}

/// The vertices of each edge, and whether it is open.
fn edges(polygon: &Polygon) -> impl Iterator<Item = ([u32; 2], bool)> {
    let ring = polygon.vertices();
    let edge = move |at: usize| {
        ([ring[at], ring[(at + 1) % ring.len()]], polygon.across[at] == Across::Wall)
    };
    (0..ring.len()).map(edge)
}

/// A k-d tree in place: the middle end divides the others on `axis`, and each half goes on with the
/// other of x and z.
fn sort_as_tree(ends: &mut [OpenEnd], axis: usize) {
    if ends.len() > 1 {
        let (before, _, after) = ends
            .select_nth_unstable_by(ends.len() / 2, |a, b| a.point[axis].total_cmp(&b.point[axis]));
        sort_as_tree(before, 2 - axis);
        sort_as_tree(after, 2 - axis);
    }
}

struct Segment {
    from: Vec3,
    along: Vec3,
    tolerance: f32,
}

impl Segment {
    fn new([from, to]: [Vec3; 2]) -> Self {
        Self { from, along: to - from, tolerance: WELD_DISTANCE + plan::slack(from) }
    }

    /// Adds the ends that lie on it and whose edges run along it, each with its share of the way.
    fn find_ends(&self, tree: &[OpenEnd], axis: usize, found: &mut Vec<(f32, u32)>) {
        let Some(end) = tree.get(tree.len() / 2) else { return };
        let share = (end.point - self.from).dot(self.along) / self.along.length_squared();
        if 0.0 < share && share < 1.0 && self.is_in_line(end.point, 1.0) {
            // An edge that leaves the segment may stray in proportion to its length.
            let lever = end.other_end.distance(self.from) / self.along.length();
            found.extend(
                self.is_in_line(end.other_end, 1.0 + 2.0 * lever).then_some((share, end.vertex)),
            );
        }
        let (start, stop) = (self.from[axis], self.from[axis] + self.along[axis]);
        if start.min(stop) - self.tolerance <= end.point[axis] {
            self.find_ends(&tree[..tree.len() / 2], 2 - axis, found);
        }
        if start.max(stop) + self.tolerance >= end.point[axis] {
            self.find_ends(&tree[tree.len() / 2 + 1..], 2 - axis, found);
        }
    }

    fn is_in_line(&self, point: Vec3, tolerances: f32) -> bool {
        (point - self.from).cross(self.along).length()
            <= tolerances * self.tolerance * self.along.length()
    }
}
