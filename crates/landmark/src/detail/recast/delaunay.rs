//! The Delaunay triangulation of a surface's vertices, grown edge by edge from its hull.
//!
//! Each open edge takes the vertex whose circle through it is empty. The order of the triangles
//! and of their corners is part of Recast's output, so the growth is repeated for each new vertex.
//! But each edge remembers the search for its apex, and so only has to look at that new vertex.

use alloc::vec::Vec;

use landmark_common::Vec2;

use super::surface::{Surface, plan};
use crate::outline::edges;

/// A map from two vertex indices that is emptied in constant time (Briggs and Torczon, 1993).
pub(super) struct PairMap<T> {
    slots: Vec<u16>,
    entries: Vec<(u16, T)>,
}

impl<T> Default for PairMap<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), entries: Vec::new() }
    }
}

impl<T> PairMap<T> {
    #[inline]
    fn key(a: u8, b: u8) -> u16 {
        u16::from(a) << 7 | u16::from(b)
    }

    pub(super) fn clear(&mut self) {
        self.entries.clear();
    }

    #[inline]
    fn find(&self, a: u8, b: u8) -> Option<usize> {
        let key = Self::key(a, b);
        let slot = usize::from(*self.slots.get(usize::from(key))?);
        (self.entries.get(slot)?.0 == key).then_some(slot)
    }

    #[inline]
    pub(super) fn get(&self, a: u8, b: u8) -> Option<&T> {
        self.find(a, b).map(|slot| &self.entries[slot].1)
    }

    /// Returns the slot of the entry.
    #[inline]
    pub(super) fn insert(&mut self, a: u8, b: u8, value: T) -> usize {
        if let Some(slot) = self.find(a, b) {
            self.entries[slot].1 = value;
            return slot;
        }
        let key = Self::key(a, b);
        if self.slots.len() <= usize::from(key) {
            self.slots.resize(usize::from(key | 127) + 1, 0);
        }
        self.slots[usize::from(key)] = self.entries.len() as u16;
        self.entries.push((key, value));
        self.entries.len() - 1
    }
}

const OPEN: u16 = u16::MAX;
const OUTSIDE: u16 = u16::MAX - 1;
const NO_VERTEX: u8 = u8::MAX;

#[derive(Clone, Copy)]
struct Edge {
    ends: [u8; 2],
    /// The triangle on the left when starting from each end.
    faces: [u16; 2],
}

/// The best apex for an edge among the vertices before `searched`, and their circle.
#[derive(Clone, Copy)]
struct Search {
    searched: u8,
    apex: u8,
    centre: Vec2,
    radius: f32,
}

#[derive(Default)]
pub(super) struct Delaunay {
    points: Vec<Vec2>,
    /// By lower and higher end, in the order that they were made.
    edges: PairMap<Edge>,
    searches: PairMap<Search>,
}

impl Delaunay {
    /// To be called before the vertices change other than by growing.
    pub(super) fn forget(&mut self) {
        self.searches.clear();
        self.points.clear();
    }

    pub(super) fn triangulate(&mut self, surface: &mut Surface) {
        self.points.extend(surface.vertices[self.points.len()..].iter().copied().map(plan));
        self.edges.clear();
        for (from, to) in edges(&surface.hull) {
            self.attach(from, to, OUTSIDE);
        }
        let (mut next, mut faces) = (0, 0);
        while next < self.edges.entries.len() {
            for side in 0..2 {
                let edge = self.edges.entries[next].1;
                if edge.faces[side] == OPEN {
                    let (from, to) = (edge.ends[side], edge.ends[1 - side]);
                    let apex = self.find_apex(from, to);
                    self.edges.entries[next].1.faces[side] =
                        if apex == NO_VERTEX { OUTSIDE } else { faces };
                    if apex != NO_VERTEX {
                        self.attach(apex, from, faces);
                        self.attach(to, apex, faces);
                        faces += 1;
                    }
                }
            }
            next += 1;
        }
        self.assemble(faces.into(), &mut surface.triangles);
    }

    /// Puts `face` on the left of an edge, which is made if it is new.
    #[inline]
    fn attach(&mut self, from: u8, to: u8, face: u16) {
        let (low, high) = (from.min(to), from.max(to));
        if let Some(slot) = self.edges.find(low, high) {
            let edge = &mut self.edges.entries[slot].1;
            let left = &mut edge.faces[usize::from(edge.ends[0] != from)];
            *left = if *left == OPEN { face } else { *left };
        } else if self.edges.entries.len() < self.points.len() * 10 {
            self.edges.insert(low, high, Edge { ends: [from, to], faces: [face, OPEN] });
        }
    }

    #[inline]
    fn find_apex(&mut self, from: u8, to: u8) -> u8 {
        const FRESH: Search =
            Search { searched: 0, apex: NO_VERTEX, centre: Vec2::ZERO, radius: 0.0 };
        let slot =
            self.searches.find(from, to).unwrap_or_else(|| self.searches.insert(from, to, FRESH));
        let mut search = self.searches.entries[slot].1;
        let (start, end) = (self.points[usize::from(from)], self.points[usize::from(to)]);
        let mut before_tie = None;
        for (vertex, &point) in (0..).zip(&self.points).skip(search.searched.into()) {
            if (end - start).perp_dot(point - start) <= 1e-5 {
                continue;
            }
            if search.apex != NO_VERTEX {
                const TOLERANCE: f32 = 0.001;
                let distance = search.centre.distance(point);
                if distance > search.radius * (1.0 + TOLERANCE) {
                    continue;
                }
                if distance >= search.radius * (1.0 - TOLERANCE) {
                    // On the circle, the edges so far decide, so the next search resumes here.
                    before_tie.get_or_insert(Search { searched: vertex, ..search });
                    if self.crosses_an_edge(from, vertex) || self.crosses_an_edge(to, vertex) {
                        continue;
                    }
                }
            }
            (search.apex, (search.centre, search.radius)) =
                (vertex, circle_through(start, end, point));
        }
        search.searched = self.points.len() as u8;
        self.searches.entries[slot].1 = before_tie.unwrap_or(search);
        search.apex
    }

    fn crosses_an_edge(&self, from: u8, to: u8) -> bool {
        let point = |vertex: u8| self.points[usize::from(vertex)];
        let (c, d) = (point(from), point(to));
        self.edges.entries.iter().any(|(_, Edge { ends, .. })| {
            let (a, b) = (point(ends[0]), point(ends[1]));
            let (side_d, side_c) = ((b - a).perp_dot(d - a), (b - a).perp_dot(c - a));
            side_d * side_c < 0.0 && !ends.contains(&from) && !ends.contains(&to) && {
                let side_a = (d - c).perp_dot(a - c);
                side_a * (side_a + side_c - side_d) < 0.0
            }
        })
    }

    /// Each triangle starts with the oldest of its edges. One that lacks a corner is dropped.
    fn assemble(&self, count: usize, triangles: &mut Vec<[u8; 3]>) {
        crate::buffer::refill(triangles, count, [NO_VERTEX; 3]);
        for (_, Edge { ends, faces }) in &self.edges.entries {
            for side in [1, 0] {
                let (from, to) = (ends[1 - side], ends[side]);
                match triangles.get_mut(usize::from(faces[side])) {
                    Some([a, b, _]) if *a == NO_VERTEX => (*a, *b) = (from, to),
                    Some([a, _, c]) if *a == to => *c = from,
                    Some([_, b, c]) if *b == from => *c = to,
                    _ => {}
                }
            }
        }
        let mut at = 0;
        while let Some(triangle) = triangles.get(at) {
            if triangle[2] == NO_VERTEX {
                triangles.swap_remove(at);
            } else {
                at += 1;
            }
        }
    }
}

/// The centre and radius, for three points that are not in line.
fn circle_through(a: Vec2, b: Vec2, c: Vec2) -> (Vec2, f32) {
    let (b, c) = (b - a, c - a);
    let (bb, cc) = (b.length_squared(), c.length_squared());
    let centre = Vec2::new(bb * c.y - cc * b.y, cc * b.x - bb * c.x) / (2.0 * b.perp_dot(c));
    (centre + a, centre.length())
}
