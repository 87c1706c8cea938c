//! Cuts footprints out of one polygon, each from the faces that the last one left.
//!
//! Wherever the outline of the intersection crosses a face, the pocket beyond it is split off. An
//! outline that touches no edge is first bridged to a corner. Only convex faces can be cut, so while
//! more footprints are to come, one side is taken at a time, which leaves convex pockets.
//!
//! ```text
//!   +---+####+---+      +------------+
//!   |   |####|   |      |     1      |
//!   |   +----+   |      +--+------+--+
//!   |   pocket   |      |2 |######| 4|
//!   |            |      |  +------+--+
//!   +------------+      +--+---3-----+
//!      at once            side by side
//! ```

use alloc::vec::Vec;

use super::footprint::Footprint;
use super::intersect::{Corner, Intersection, Site};
use super::plane::{HalfPlane, Rectangle};
use super::subdivision::Subdivision;
use super::{Cut, Effect};

/// A face, and what is still to be done to it.
struct Task<'a> {
    face: usize,
    /// The next one is last.
    footprints: Vec<&'a Footprint>,
    /// What a mark with a higher priority has set.
    settled: Settled,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Settled {
    area: bool,
    flags: bool,
}

impl Subdivision {
    /// `footprints` lie on one polygon, and those that win come first.
    pub(super) fn split_by(
        &mut self,
        footprints: &[Footprint],
        cuts: &[&Cut],
        inside: &mut Intersection,
    ) {
        let Some(first) = footprints.first() else { return };
        let footprints = footprints.iter().rev().collect();
        let mut whole = Some(Task { face: first.polygon, footprints, settled: Settled::default() });
        let mut tasks = Vec::new();
        while let Some(mut task) = whole.take().or_else(|| tasks.pop()) {
            while let Some(footprint) = task.footprints.pop() {
                let Cut { effect, gate, .. } = *cuts[footprint.cut];
                let gates = self.faces[task.face].gates;
                let new_gate = gate.filter(|gate| !self.gate_sets.gates(gates).contains(gate));
                if !(task.settled.leaves_room_for(effect) || new_gate.is_some())
                    || !self.trim(&task, footprint, inside, &mut tasks)
                {
                    continue;
                }
                let Effect::Mark { area, flags, .. } = effect else {
                    self.remove_face(task.face, footprint.cut);
                    break;
                };
                if let Some(gate) = new_gate {
                    self.faces[task.face].gates = self.gate_sets.adding(gates, gate);
                }
                let tag = &mut self.faces[task.face].tag;
                tag.area = area.filter(|_| !task.settled.area).unwrap_or(tag.area);
                tag.flags = flags.filter(|_| !task.settled.flags).unwrap_or(tag.flags);
                task.settled.area |= area.is_some();
                task.settled.flags |= flags.is_some();
            }
        }
    }

    /// Splits off all of the task's face that is outside `footprint`, and makes tasks of those pieces.
    /// Returns whether what is left of the face is inside.
    fn trim<'a>(
        &mut self,
        task: &Task<'a>,
        footprint: &Footprint,
        inside: &mut Intersection,
        tasks: &mut Vec<Task<'a>>,
    ) -> bool {
        if !inside.find(self, task.face, &footprint.sides) {
            return false;
        }
        let first_pocket = self.faces.len();
        if task.footprints.is_empty() {
            self.split_off_pockets(task.face, &mut inside.corners);
            return true;
        }
        let is_inside = footprint.sides.chunks(1).all(|side| {
            inside.find(self, task.face, side) && {
                self.split_off_pockets(task.face, &mut inside.corners);
                true
            }
        });
        tasks.extend((first_pocket..self.faces.len()).map(|face| self.task_for_piece(face, task)));
        is_inside
    }

    fn task_for_piece<'a>(&self, face: usize, whole: &Task<'a>) -> Task<'a> {
        let ring = self.ring_from(self.faces[face].edge.unwrap_or_default());
        let bounds =
            Rectangle::around(ring.map(|edge| self.start(edge))).grown(self.precision.snap);
        let reaching =
            whole.footprints.iter().filter(|footprint| footprint.bounds.touches(&bounds));
        Task { face, footprints: reaching.copied().collect(), settled: whole.settled }
    }

    /// Leaves the face with these corners, and makes new faces of the rest of it.
    fn split_off_pockets(&mut self, face: usize, corners: &mut [Corner]) {
        let is_on_rim = |corner: &Corner| corner.site != Site::Interior;
        corners.rotate_left(corners.iter().position(is_on_rim).unwrap_or(0));
        self.add_vertices_on_edges(corners);
        if !corners[1..].iter().any(is_on_rim) {
            self.bridge(face, corners);
        }
        let mut start = 0;
        while start < corners.len() {
            let end = (start + 1..corners.len())
                .find(|&at| is_on_rim(&corners[at]))
                .unwrap_or(corners.len());
            if let (Site::Vertex(from), Site::Vertex(to), None) =
                (corners[start].site, corners[end % corners.len()].site, corners[start].follows)
                // In a polygon without area, the outline can run along an edge without following it.
                && (end > start + 1 || self.edges[from].next != to)
            {
                let outline = self.split_along(from, to, &corners[start + 1..end]);
                // The last pocket ends at the first corner, where another half-edge starts now.
                corners[start].site = Site::Vertex(outline);
            }
            start = end;
        }
    }

    /// Splits off a first pocket around an outline that touches the rim at most with its first corner.
    /// Afterwards two or more of its corners are on the rim.
    ///
    /// The corner of the face that lies furthest beyond a side of the outline sees all of that side.
    fn bridge(&mut self, face: usize, corners: &mut [Corner]) {
        let ring = self.ring_from(self.faces[face].edge.unwrap_or_default());
        let side = HalfPlane::inside(corners[0].at, corners[1].at);
        let beyond = |edge: &usize| side.distance(self.start(*edge));
        let apex = ring.max_by(|a, b| beyond(a).total_cmp(&beyond(b))).unwrap_or_default();
        let sites = match corners[0].site {
            Site::Vertex(touching) if touching != apex => {
                let outline = self.split_along(touching, apex, &corners[1..2]);
                [outline, self.edges[outline].next]
            }
            _ => {
                let bridge = self.split_off_triangle(apex, [corners[0].at, corners[1].at]);
                let outline = self.edges[bridge].next;
                [outline, self.edges[outline].next]
            }
        };
        corners[0] = Corner { site: Site::Vertex(sites[0]), follows: Some(sites[0]), ..corners[0] };
        corners[1].site = Site::Vertex(sites[1]);
    }

    fn add_vertices_on_edges(&mut self, corners: &mut [Corner]) {
        for at in 0..corners.len() {
            let Site::OnEdge(edge) = corners[at].site else { continue };
            let rest = self.split_edge(edge, corners[at].at);
            corners[at].site = Site::Vertex(rest);
            // Of two corners on one edge, the first is the one from which the outline follows it.
            if let (Some(_), Some(next)) = (corners[at].follows, corners.get_mut(at + 1))
                && next.site == Site::OnEdge(edge)
            {
                next.site = Site::OnEdge(rest);
            }
        }
    }

    /// Splits off the part of a face from `from` up to `to`, along a path through `corners`. Returns
    /// the first half-edge of that path, in the part that stays.
    fn split_along(&mut self, from: usize, to: usize, corners: &[Corner]) -> usize {
        let closing = self.split_face(from, to);
        let first = self.twin(closing).unwrap_or(closing);
        corners.iter().fold(first, |edge, corner| self.split_edge(edge, corner.at));
        first
    }
}

impl Settled {
    fn leaves_room_for(self, effect: Effect) -> bool {
        match effect {
            Effect::Block => true,
            Effect::Mark { area, flags, .. } => {
                (area.is_some() && !self.area) || (flags.is_some() && !self.flags)
            }
        }
    }
}
