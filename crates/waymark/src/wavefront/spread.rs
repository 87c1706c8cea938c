//! Takes the ways of one label across one face.

use glam::Vec2;

use super::faces::{Edge, NONE, Sample};
use super::window::Window;
use super::{Entry, Front, Label, Prices, Wavefront};
use crate::{PolyFilter, PolyInfo, Result, Vec3};

/// A way takes a sample from another only if it costs less than this times as much.
const GAIN: f32 = 1.0 - 2e-5;

/// Entering dearer ground costs up to as much as walking on the cheaper for this fraction of the samples' spacing.
const TOLL: f32 = 0.001;

/// The ways of an entry, in the frame of the edge by which they come into the face.
pub(crate) struct Inflow {
    frame: Frame,
    window: Window,
    poly: PolyInfo,
    /// The least that a unit of distance costs on the face.
    pub rate: f32,
    /// Whether the filter may charge more than that, as by the direction.
    is_uneven: bool,
    is_backwards: bool,
}

enum Frame {
    Edge(Edge),
    /// The ways start from a point on the face.
    Point(Vec3),
}

/// The cheapest of an inflow's ways to some point.
pub(super) struct Way {
    /// Where it comes into the face.
    pub x: f32,
    pub cost: f32,
    /// Whether the filter charges more for it than the least for its length.
    has_surcharge: bool,
}

impl Inflow {
    /// Where its cheapest way comes into the face.
    pub(crate) fn cheapest_point(&self) -> Vec3 {
        self.point(self.window.clamp(self.window.source.x))
    }

    /// What its cheapest way to a point of the face costs.
    #[inline]
    pub(crate) fn cost_to<F: PolyFilter>(
        &self,
        prices: &Prices<'_, F>,
        point: Vec3,
    ) -> Result<f32> {
        Ok(self.way_to(prices, point)?.cost)
    }

    #[inline(always)]
    fn unfold(&self, point: Vec3) -> Vec2 {
        match &self.frame {
            Frame::Edge(edge) => edge.unfold(point),
            Frame::Point(source) => Vec2::new(0.0, point.distance(*source)),
        }
    }

    #[inline(always)]
    pub(super) fn point(&self, x: f32) -> Vec3 {
        match &self.frame {
            Frame::Edge(edge) => edge.point(x),
            Frame::Point(source) => *source,
        }
    }

    /// The window on an edge of this `length` whose `ends` are given in the inflow's frame. It has the same
    /// source, unless the ways `bend` at a point where they come into the face, which is then the new one.
    #[inline(always)]
    fn continued(&self, bend: Option<f32>, ends: [Vec2; 2], length: f32) -> Window {
        let window = &self.window;
        let (source, cost_at_source, part) = match bend {
            Some(x) => (Vec2::new(x, 0.0), window.cost_at(x), [0.0, 1.0]),
            None => (window.source, window.cost_at_source, window.visible_part(ends)),
        };
        let (direction, middle) =
            ((ends[1] - ends[0]).normalize_or(Vec2::X), ends[0].midpoint(ends[1]));
        let (along, across) = (direction.dot(source - middle), direction.perp_dot(source - middle));
        let source = Vec2::new(0.5 * length + along, -across.abs());
        Window { source, cost_at_source, rate: self.rate, span: part.map(|share| share * length) }
    }

    #[inline(always)]
    pub(super) fn way_to<F: PolyFilter>(&self, prices: &Prices<'_, F>, point: Vec3) -> Result<Way> {
        self.way_to_unfolded(prices, point, self.unfold(point))
    }

    #[inline(always)]
    fn way_to_unfolded<F: PolyFilter>(
        &self,
        prices: &Prices<'_, F>,
        point: Vec3,
        target: Vec2,
    ) -> Result<Way> {
        let x = self.window.crossing(target, self.rate);
        let (cost, mut surcharge) = (self.window.cost_via(x, target, self.rate), 0.0);
        if self.is_uneven {
            let (from, poly) = (self.point(x), self.poly.reference);
            let charged = prices.of_move(poly, [from, point], self.is_backwards)?;
            surcharge = (charged - 1.001 * self.rate * from.distance(point)).max(0.0);
        }
        Ok(Way { x, cost: cost + surcharge, has_surcharge: surcharge > 0.0 })
    }
}

impl Wavefront {
    #[inline(always)]
    pub(super) fn inflow<F: PolyFilter>(
        &self,
        prices: &Prices<'_, F>,
        entry: u32,
    ) -> Result<Inflow> {
        let Entry { label, contact, .. } = self.entries[entry as usize];
        let mut walk = None;
        let (face, frame, mut window) = match self.labels[label as usize].front {
            Front::Window { window, .. } => {
                let contact = &self.ground.contacts[contact as usize];
                let edge = self.ground.edges[contact.edge as usize].clone();
                let (window, along) = contact.carry(&window);
                walk = along.map(|ends| ends.map(|x| edge.point(x)));
                (edge.face, Frame::Edge(edge), window)
            }
            Front::Point { face, position, cost, .. } => {
                let window =
                    Window { source: Vec2::ZERO, cost_at_source: cost, rate: 0.0, span: [0.0; 2] };
                (face, Frame::Point(position), window)
            }
        };
        let poly = self.ground.faces[face as usize].poly;
        let (rate, most) = prices.world.cost_range(prices.filter, poly.area);
        if matches!(frame, Frame::Point(_)) {
            window.rate = rate;
        }
        if let Some(walk) = walk.filter(|_| rate != most) {
            let charged = prices.of_move(poly.reference, walk, self.is_backwards)?;
            window.cost_at_source += (charged - rate * walk[0].distance(walk[1])).max(0.0);
        }
        // Without a toll, a way could touch dear ground for nothing, and a string through its corridor cross it.
        window.cost_at_source +=
            (rate - window.rate).min(window.rate).max(0.0) * TOLL * self.ground.resolution.spacing;
        Ok(Inflow {
            frame,
            window,
            poly,
            rate,
            is_uneven: rate != most,
            is_backwards: self.is_backwards,
        })
    }

    pub(super) fn enter<F: PolyFilter>(
        &mut self,
        prices: &Prices<'_, F>,
        face: u32,
        label: u32,
        contact: u32,
    ) -> Result<()> {
        let entry = self.entries.len() as u32;
        let earlier = core::mem::replace(&mut self.ground.faces[face as usize].last_entry, entry);
        self.entries.push(Entry { label, contact, earlier });
        if earlier == NONE {
            self.entered_faces.push(face);
        }
        let inflow = self.inflow(prices, entry)?;
        if let Some(goal) = self.goal.as_mut().filter(|goal| goal.face == face) {
            let cost = inflow.way_to(prices, goal.position)?.cost;
            if cost < goal.cost {
                (goal.cost, goal.entry) = (cost, entry);
            }
        }
        for end in self.ground.faces[face as usize].link_ends.clone() {
            if self.ground.link_ends[end as usize].face == face {
                self.take_link(prices, &inflow, entry, end)?;
            }
        }
        let way_in = self.ground.contacts.get(contact as usize).copied();
        let is_even = !inflow.is_uneven && inflow.rate == inflow.window.rate && inflow.rate > 0.0;
        let merged_from = match &inflow.frame {
            Frame::Edge(frame) if is_even && self.ground.resolution.merges_windows => {
                Some((&inflow.window, frame))
            }
            _ => None,
        };
        for edge in self.ground.faces[face as usize].edges.clone() {
            // Going back over the same edge pays only after a walk along its cheaper side.
            match way_in.filter(|way_in| way_in.edge == edge && inflow.rate >= inflow.window.rate) {
                Some(_) if inflow.is_uneven => {}
                Some(way_in) => self.bar_return(&inflow.window, edge, way_in.span),
                None if merged_from
                    .is_some_and(|from| self.reach_edge_merged(from, entry, edge)) => {}
                None => self.reach_edge(prices, &inflow, entry, edge)?,
            }
        }
        Ok(())
    }

    /// Keeps dearer ways from leaving by the edge that a window has just come through.
    #[inline]
    fn bar_return(&mut self, window: &Window, edge: u32, shared: [f32; 2]) {
        let Edge { length, samples, .. } = self.ground.edges[edge as usize].clone();
        // Other faces may lie behind the rest of the edge.
        if shared[1] - shared[0] < 0.999 * length {
            return;
        }
        if self.ground.resolution.merges_windows && self.bar_return_merged(window, edge) {
            return;
        }
        let spacing = length / (samples.len() - 1) as f32;
        for (sample, index) in samples.zip(0_u16..) {
            let x = spacing * f32::from(index);
            let cost = window.cost_via(window.clamp(x), Vec2::new(x, 0.0), window.rate);
            let sample = &mut self.ground.samples[sample as usize];
            if cost < sample.cost {
                *sample = Sample { cost, label: NONE };
            }
        }
    }

    /// Offers the inflow's ways to each sample of an edge. Those that win and have one source share a label.
    #[inline(always)]
    fn reach_edge<F: PolyFilter>(
        &mut self,
        prices: &Prices<'_, F>,
        inflow: &Inflow,
        entry: u32,
        index: u32,
    ) -> Result<()> {
        let edge = self.ground.edges[index as usize].clone();
        let ends = match inflow.frame {
            Frame::Edge(ref frame) => edge.ends().map(|end| frame.unfold(end)),
            Frame::Point(source) => [0.0, edge.length]
                .map(|x| Vec2::new(x, 0.0) - edge.unfold(source) * Vec2::new(1.0, -1.0)),
        };
        let (window, pieces) = (&inflow.window, (edge.samples.len() - 1) as f32);
        let (least, mut last) = (window.cost_at(window.clamp(window.source.x)), None);
        let mut is_plain = true;
        for (end, unfolded) in edge.ends().into_iter().zip(ends).filter(|_| inflow.is_uneven) {
            is_plain &= !inflow.way_to_unfolded(prices, end, unfolded)?.has_surcharge;
        }
        for (sample, number) in edge.samples.clone().zip(0_u16..) {
            let (share, known) =
                (f32::from(number) / pieces, self.ground.samples[sample as usize].cost);
            if least >= known * GAIN {
                continue;
            }
            let target = ends[0].lerp(ends[1], share);
            let way = inflow.way_to_unfolded(prices, edge.point(share * edge.length), target)?;
            if way.cost >= known * GAIN {
                continue;
            }
            let goes_straight =
                inflow.rate == window.rate && way.x == window.straight_crossing(target);
            let bend = (!goes_straight).then_some(way.x);
            let is_point = way.has_surcharge || !is_plain;
            if is_point || last != Some(bend) {
                let at = share * edge.length;
                // A price that depends on the direction says nothing of the points beside the sample.
                let window = match is_point {
                    true => Window {
                        source: Vec2::new(at, 0.0),
                        cost_at_source: way.cost,
                        rate: inflow.rate,
                        span: [at; 2],
                    },
                    false => inflow.continued(bend, ends, edge.length).widened_to(at),
                };
                self.queue(Label { front: Front::Window { edge: index, window }, entry });
                last = (!is_point).then_some(bend);
            }
            self.ground.samples[sample as usize] =
                Sample { cost: way.cost, label: self.labels.len() as u32 - 1 };
        }
        Ok(())
    }

    fn take_link<F: PolyFilter>(
        &mut self,
        prices: &Prices<'_, F>,
        inflow: &Inflow,
        entry: u32,
        link_end: u32,
    ) -> Result<()> {
        let (near, Prices { world, filter }) = (self.ground.link_ends[link_end as usize], prices);
        let Some(live) = world.connection(near.connection) else { return Ok(()) };
        let Some((far, _)) = live.footings[1 - near.which] else { return Ok(()) };
        let (far, position) = (world.argument("mesh", far)?, near.far);
        let is_open = (live.connection.bidirectional
            || near.which == usize::from(self.is_backwards))
            && filter.admits(PolyInfo::new(live.reference, live.tag()))
            && filter.admits(if self.is_backwards { inflow.poly } else { far.info() });
        let cost = inflow.way_to(prices, near.position)?.cost;
        if is_open && cost < near.cost * GAIN {
            self.ground.link_ends[link_end as usize].cost = cost;
            let cost = cost
                + prices.of_move(near.connection, [near.position, position], self.is_backwards)?;
            let face = self.ground.at(world, far, position);
            self.queue(Label { front: Front::Point { face, position, cost, link_end }, entry });
        }
        Ok(())
    }
}
