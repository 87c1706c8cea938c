//! A straight piece of border in, the runs of lanes that an agent can take from it out.
//!
//! Each landing is divided into narrow strips. The lanes at their sides are judged in `section`, and the
//! strips that pass are swept. What stays free is joined again, as far as it is straight.

use alloc::vec::Vec;

use super::Surroundings;
use super::border::{Stretch, surface_near};
use super::frame::{Face, Frame, Lane, Span};
use super::landings::{Landing, Outlook};
use super::savings::saves_walking;
use super::section::{Crossing, Move, Wanted, judge};
use super::straight::{rows_of, straight_parts};
use super::sweep::{free_spans, unwalled_spans};
use crate::bounds::Bounds;
use crate::{OffMeshConnection, Poly, Vec3, plan};

/// Polygons and triangles are gathered for this many radii of a ledge at a time.
const RADII_AT_A_TIME: f32 = 32.0;

/// A strip is halved down to this share of the radius, to find where a move begins or ends.
const FINEST_STRIP: f32 = 0.25;

/// How often a sloping part of a ledge is halved to find its walls.
const BISECTIONS: u8 = 4;

/// More strips than this in one part would add nothing but time.
const MOST_STRIPS: f32 = 256.0;

pub(super) struct Ledge<'a> {
    pub frame: Frame,
    stretches: &'a [Stretch<'a>],
    length: f32,
    /// The parts that no wall closes, in order.
    open: Vec<Span>,
    around: &'a Surroundings<'a>,
}

/// Lanes side by side with the same move, from the first to the last.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub lanes: [Lane; 2],
    pub movement: Move,
}

#[derive(Clone, Copy)]
struct Sample {
    lane: Lane,
    crossing: Option<Crossing>,
}

impl<'a> Ledge<'a> {
    /// Its line passes through the innermost joint of the stretches, so that it lies on the mesh all along.
    pub(super) fn new(stretches: &'a [Stretch<'a>], around: &'a Surroundings<'a>) -> Option<Self> {
        let (start, end) = (stretches.first()?.start, stretches.last()?.end);
        let (frame, length) = (Frame::along(start, end)?, plan::distance(start, end));
        let joints = stretches.iter().flat_map(|one| [one.start, one.end]);
        let innermost = joints.map(|joint| frame.local(joint).z).fold(0.0, f32::min);
        let mut ledge =
            Self { frame: frame.moved_out(innermost), stretches, length, open: Vec::new(), around };
        for part in ledge.parts_of([0.0, length]) {
            ledge.add_open_spans(part, BISECTIONS);
        }
        Some(ledge)
    }

    /// Where the floor slopes, too little is left between the knee at the top and the head at the bottom.
    fn add_open_spans(&mut self, span @ [first, last]: Span, bisections: u8) {
        let floor = self.heights_of(span);
        if floor[1] - floor[0] > self.around.limits.agent.height / 4.0 && bisections > 0 {
            let middle = first.midpoint(last);
            return [[first, middle], [middle, last]]
                .into_iter()
                .for_each(|half| self.add_open_spans(half, bisections - 1));
        }
        for span in unwalled_spans(span, floor, &self.frame, self.around) {
            match self.open.last_mut().filter(|before| before[1] == span[0]) {
                Some(before) => before[1] = span[1],
                None => self.open.push(span),
            }
        }
    }

    pub(super) fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    pub(super) fn is_open_at_its_end(&self) -> bool {
        self.open.last().is_some_and(|span| span[1] == self.length)
    }

    /// Those that are worth a link.
    pub(super) fn runs(&self) -> Vec<Run> {
        let (limits, mut runs) = (self.around.limits, Vec::new());
        let [clean, rounded] = limits.brinks();
        for &span in &self.open {
            let landings = self.landings(span, limits.agent.jump_distance > 0.0, clean);
            landings.iter().for_each(|landing| self.add_runs(landing, &mut runs));
            if landings.iter().any(|landing| landing.wanted != Wanted::Level) {
                for span in self.spans_without_a_way_down(span, &runs) {
                    let landings = self.landings(span, false, rounded);
                    landings.iter().for_each(|landing| self.add_runs(landing, &mut runs));
                }
            }
        }
        runs
    }

    fn add_runs(&self, landing: &Landing<'_>, runs: &mut Vec<Run>) {
        let saves = |lanes, bidirectional, runs: &[Run]| {
            saves_walking(lanes, bidirectional, runs, &self.frame, self.around)
        };
        let (limits, sides) =
            (self.around.limits, landing.ends.map(|end| self.lane(landing, end.x)));
        let lanes = sides.map(|(lane, _)| lane);
        // Most landings are bits of a curve with a way round. That is quicker to find than a sweep.
        if lanes[1].x() - lanes[0].x() < 2.0 * limits.radius {
            let falls = lanes.map(|lane| lane.start.y - lane.end.y);
            let may_climb = falls[0].min(falls[1])
                <= limits.agent.climb_height + 2.0 * limits.agent.cell_height;
            if !landing.wanted.may_suit(falls, limits)
                || !saves(lanes, may_climb || landing.wanted == Wanted::Level, runs)
            {
                return;
            }
        }
        for run in self.joined(self.free_strips(landing, sides)) {
            if saves(run.lanes, run.movement.bidirectional, runs) {
                runs.push(run);
            }
        }
    }

    fn landings(&self, span: Span, wants_level_ground: bool, brink: f32) -> Vec<Landing<'a>> {
        let mut pieces = Vec::new();
        for span in self.parts_of(span) {
            let outlook = Outlook {
                frame: &self.frame,
                span,
                heights: self.heights_of(span),
                wants_level_ground,
                brink,
            };
            outlook.find_pieces(self.around, &mut pieces);
        }
        Landing::all_of(pieces, self.around.limits)
    }

    fn parts_of(&self, span: Span) -> impl Iterator<Item = Span> + use<> {
        let count = (span[1] - span[0]) / (RADII_AT_A_TIME * self.around.limits.radius);
        let joints = evenly(span, count);
        joints.clone().zip(joints.skip(1)).map(Span::from)
    }

    fn heights_of(&self, span: Span) -> [f32; 2] {
        let [first, last] = span.map(|x| self.stretch_at(x));
        let joints = self.stretches[first..last.max(first)].iter().map(|stretch| stretch.end);
        let ends = [first, last].into_iter().zip(span);
        let ends = ends
            .map(|(at, x)| surface_near(self.stretches[at].poly, self.frame.world(Vec3::X * x)));
        let bounds = Bounds::of(joints.chain(ends));
        [bounds.min.y, bounds.max.y]
    }

    fn stretch_at(&self, x: f32) -> usize {
        let before = self.stretches.partition_point(|stretch| self.frame.local(stretch.end).x < x);
        before.min(self.stretches.len() - 1)
    }

    /// The lane at `x`, and whether both its ends are on the mesh. A straightened line can leave that at a
    /// sharp corner.
    fn lane(&self, landing: &Landing<'_>, x: f32) -> (Lane, bool) {
        let grounded = |(point, poly): (Vec3, Poly<'_>)| {
            let place = self.frame.world(point);
            let is_on =
                |ground: Vec3| plan::distance(ground, place) <= self.around.limits.overhang(place);
            let mut ground = surface_near(poly, place);
            if !is_on(ground)
                && let Some(other) = self.around.ground_at(place.with_y(ground.y))
            {
                ground = surface_near(other, place);
            }
            (point.with_y(ground.y), is_on(ground))
        };
        let (start, has_start) = grounded((Vec3::X * x, self.stretches[self.stretch_at(x)].poly));
        let (end, has_end) = grounded(landing.at(x));
        (Lane { start, end }, has_start && has_end)
    }

    fn sample(&self, (lane, has_ground): (Lane, bool), wanted: Wanted, faces: &[Face]) -> Sample {
        let crossing = has_ground.then(|| judge(lane, faces, wanted, self.around.limits));
        Sample { lane, crossing: crossing.flatten() }
    }

    /// `sides` are the landing's first lane and its last.
    fn free_strips(&self, landing: &Landing<'_>, sides: [(Lane, bool); 2]) -> Vec<Run> {
        let lane_at = |x: f32| {
            sides
                .into_iter()
                .find(|(side, _)| side.x() == x)
                .unwrap_or_else(|| self.lane(landing, x))
        };
        let (limits, mut strips) = (self.around.limits, Vec::new());
        for span in self.parts_of(landing.ends.map(|end| end.x)) {
            // A strip is swept as the hull of its two lanes, so those must not differ by much.
            let [first, last] = span.map(|x| lane_at(x).0);
            let longer = (last.length() - first.length()).abs();
            let higher = (last.start.y - first.start.y).abs().max((last.end.y - first.end.y).abs());
            let count = (((span[1] - span[0]) / 4.0).max(4.0 * longer) / limits.radius)
                .max(higher / limits.unevenness());
            let lanes: Vec<_> = evenly(span, count.min(MOST_STRIPS)).map(lane_at).collect();

            let falls = Bounds::of(lanes.iter().map(|(lane, _)| lane.start - lane.end));
            if !landing.wanted.may_suit([falls.min.y, falls.max.y], limits) {
                continue;
            }
            let faces = self.around.faces_near(&self.frame, lanes.iter().map(|&(lane, _)| lane));
            let samples: Vec<_> =
                lanes.into_iter().map(|lane| self.sample(lane, landing.wanted, &faces)).collect();
            for pair in samples.windows(2) {
                self.sweep(landing, &faces, [pair[0], pair[1]], &mut strips);
            }
        }
        strips
    }

    fn sweep(
        &self,
        landing: &Landing<'_>,
        faces: &[Face],
        [first, last]: [Sample; 2],
        strips: &mut Vec<Run>,
    ) {
        let (lanes, limits) = ([first.lane, last.lane], self.around.limits);
        match (first.crossing, last.crossing) {
            (Some(a), Some(b)) if a.movement == b.movement => {
                let run = |span: Span| Run {
                    lanes: span.map(|x| Lane::between(lanes, x)),
                    movement: a.movement,
                };
                strips.extend(free_spans(lanes, [a, b], faces, limits).into_iter().map(run));
            }
            (None, None) => {}
            _ if last.lane.x() - first.lane.x()
                <= FINEST_STRIP * limits.radius + 2.0 * plan::slack(last.lane.start) => {}
            _ => {
                let lane = self.lane(landing, first.lane.x().midpoint(last.lane.x()));
                let middle = self.sample(lane, landing.wanted, faces);
                for half in [[first, middle], [middle, last]] {
                    self.sweep(landing, faces, half, strips);
                }
            }
        }
    }

    /// A second try is not worth it beside a way down, where it would only add a little width.
    fn spans_without_a_way_down(&self, [first, last]: Span, runs: &[Run]) -> Vec<Span> {
        let margin = 4.0 * self.around.limits.radius;
        let down = runs.iter().filter(|run| run.movement.arc.lead > 0.0);
        let mut taken: Vec<_> =
            down.map(|Run { lanes: [a, b], .. }| [a.x() - margin, b.x() + margin]).collect();
        taken.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let (mut spans, mut covered) = (Vec::new(), first);
        for [from, to] in taken.into_iter().chain([[last; 2]]) {
            spans.extend((from.min(last) > covered).then_some([covered, from.min(last)]));
            covered = covered.max(to);
        }
        spans
    }

    /// The strips come in order. A row of them is split where the ground is uneven.
    fn joined(&self, strips: Vec<Run>) -> Vec<Run> {
        let follows = |before: &Run, next: &Run| {
            let same = self.around.limits.radius / 1024.0;
            before.movement == next.movement
                && before.lanes[1].end.abs_diff_eq(next.lanes[0].end, same)
        };
        let mut runs = Vec::new();
        for row in rows_of(strips, follows) {
            let ends_of = |[first, last]: [usize; 2]| [row[first].lanes[0], row[last - 1].lanes[1]];
            let deviation = |joint: usize, ends| {
                let lane = row[joint].lanes[0];
                let line = Lane::between(ends_of(ends), lane.x());
                let height =
                    (line.start.y - lane.start.y).abs().max((line.end.y - lane.end.y).abs());
                let length = (line.length() - lane.length()).abs();
                let limits = self.around.limits;
                (height / limits.unevenness())
                    .max(length / limits.overhang(self.stretches[0].start))
            };
            let parts = straight_parts(row.len(), deviation).into_iter();
            runs.extend(parts.map(|part| Run { lanes: ends_of([part.start, part.end]), ..row[0] }));
        }
        runs
    }
}

/// The ends of a span, and the joints that divide it into at least `count` equal parts.
fn evenly([first, last]: Span, count: f32) -> impl Iterator<Item = f32> + Clone {
    let count = libm::ceilf(count).max(1.0);
    (0..count as u32).map(move |at| first + (last - first) * (at as f32 / count)).chain([last])
}

impl Run {
    pub(super) fn connection(&self, frame: &Frame) -> OffMeshConnection {
        let Move { kind, bidirectional, arc } = self.movement;
        let start = self.lanes.map(|lane| frame.world(lane.start));
        let end = self.lanes.map(|lane| frame.world(lane.end));
        OffMeshConnection {
            // On steep ground the edges can seem to run opposite ways, so they are not put in order.
            spans: [start[1] - start[0], end[1] - end[0]],
            kind,
            arc: Some(arc),
            radius: 0.0,
            bidirectional,
            id: OffMeshConnection::GENERATED,
            ..OffMeshConnection::new(start[0].midpoint(start[1]), end[0].midpoint(end[1]))
        }
    }
}
