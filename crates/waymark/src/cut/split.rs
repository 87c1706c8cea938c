//! Cuts footprints out of one polygon. A line divides a convex face into two convex ones, so each side
//! of a footprint in turn takes off what lies outside it, and what remains is inside.
//!
//! ```text
//!   +----------+
//!   |    1     |
//!   +--+----+--+     The pieces that four sides take off, in order.
//!   |  |####| 4|
//!   | 2+----+--+
//!   |  |   3   |
//!   +--+-------+
//! ```

use alloc::vec;
use alloc::vec::Vec;

use super::footprint::Footprint;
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

/// Where a face lies, seen from one side of a footprint.
enum Placement {
    Inside,
    Outside,
    /// With the half-edge that starts furthest outside.
    Astride(usize),
}

impl Subdivision {
    /// `footprints` lie on one polygon, and those that win come first.
    pub(super) fn split_by(&mut self, footprints: &[Footprint], cuts: &[&Cut]) {
        let Some(first) = footprints.first() else { return };
        let footprints = footprints.iter().rev().collect();
        let mut tasks = vec![Task { face: first.polygon, footprints, settled: Settled::default() }];
        while let Some(mut task) = tasks.pop() {
            while let Some(footprint) = task.footprints.pop() {
                let effect = cuts[footprint.cut].effect;
                if !task.settled.leaves_room_for(effect) || !self.trim(&task, footprint, &mut tasks)
                {
                    continue;
                }
                let Effect::Mark { area, flags, .. } = effect else {
                    self.remove_face(task.face, footprint.cut);
                    break;
                };
                let tag = &mut self.faces[task.face].tag;
                tag.area = area.filter(|_| !task.settled.area).unwrap_or(tag.area);
                tag.flags = flags.filter(|_| !task.settled.flags).unwrap_or(tag.flags);
                task.settled.area |= area.is_some();
                task.settled.flags |= flags.is_some();
            }
        }
    }

    /// Splits off all of the task's face that is outside `footprint`, as new tasks. Returns whether
    /// what is left of it is inside.
    fn trim<'a>(
        &mut self,
        task: &Task<'a>,
        footprint: &Footprint,
        tasks: &mut Vec<Task<'a>>,
    ) -> bool {
        let is_outside = |side| matches!(self.placement(task.face, side), Placement::Outside);
        if footprint.sides.iter().any(is_outside) {
            return false;
        }
        for side in &footprint.sides {
            match self.placement(task.face, side) {
                Placement::Inside => (),
                Placement::Outside => return false,
                Placement::Astride(outermost) => {
                    let closing = self.split_off(outermost, side);
                    tasks.extend(self.task_for_piece(closing, task));
                }
            }
        }
        true
    }

    /// The task for a piece of `whole`'s face, given one of its half-edges, unless nothing reaches it.
    fn task_for_piece<'a>(&self, edge: usize, whole: &Task<'a>) -> Option<Task<'a>> {
        whole.footprints.first()?;
        let bounds = Rectangle::around(self.ring_from(edge).map(|edge| self.start(edge)))
            .grown(self.precision.snap);
        let reaching =
            whole.footprints.iter().filter(|footprint| footprint.bounds.touches(&bounds));
        let footprints = reaching.copied().collect();
        Some(Task { face: self.edges[edge].face, footprints, settled: whole.settled })
    }

    fn placement(&self, face: usize, side: &HalfPlane) -> Placement {
        let (mut least, mut most, mut outermost) = (f64::MAX, f64::MIN, 0);
        for edge in self.ring_from(self.faces[face].edge.unwrap_or_default()) {
            let distance = side.distance(self.start(edge));
            least = least.min(distance);
            if distance > most {
                (most, outermost) = (distance, edge);
            }
        }
        if most <= self.precision.snap {
            Placement::Inside
        } else if least >= -self.precision.snap {
            Placement::Outside
        } else {
            Placement::Astride(outermost)
        }
    }

    /// Makes a new face of the part around `outermost` that is outside `side`, and returns one of its
    /// half-edges.
    fn split_off(&mut self, outermost: usize, side: &HalfPlane) -> usize {
        let snap = self.precision.snap;
        let mut leaving = outermost;
        while side.distance(self.start(leaving)) > snap {
            leaving = self.edges[leaving].previous;
        }
        if side.distance(self.start(leaving)) < -snap {
            leaving = self.split_edge_on(leaving, side);
        }
        let mut returning = outermost;
        while side.distance(self.end(returning)) > snap {
            returning = self.edges[returning].next;
        }
        if side.distance(self.end(returning)) < -snap {
            self.split_edge_on(returning, side);
        }
        self.split_face(leaving, self.edges[returning].next)
    }

    fn split_edge_on(&mut self, edge: usize, line: &HalfPlane) -> usize {
        let (start, end) = (self.start(edge), self.end(edge));
        let share = line.distance(start) / (line.distance(start) - line.distance(end));
        self.split_edge(edge, start + (end - start) * share)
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
