//! The cost along an edge, as that of a straight walk from one source.
//!
//! All is in the frame of the edge: `x` runs along it and `y` into the face that is entered. The source lies
//! in the same plane, as if the faces that the walk has crossed were unfolded.
//!
//! ```text
//!                   target
//!                  /
//!   0 ------[=====o=====]------ x       the span is the part that the source sees
//!                /
//!          source
//! ```

use glam::Vec2;

/// Halvings that find a refracted crossing, to a ten-thousandth of the span. The cost is far more exact.
const BISECTIONS: usize = 13;

#[derive(Debug, Clone, Copy)]
pub(super) struct Window {
    /// Its `y` is not above 0.
    pub source: Vec2,
    pub cost_at_source: f32,
    /// What a unit of distance costs between the source and the edge.
    pub rate: f32,
    pub span: [f32; 2],
}

impl Window {
    #[inline(always)]
    pub(super) fn cost_at(&self, x: f32) -> f32 {
        self.cost_at_source + self.rate * self.source.distance(Vec2::new(x, 0.0))
    }

    #[inline(always)]
    pub(super) fn clamp(&self, x: f32) -> f32 {
        let x = if x > self.span[0] { x } else { self.span[0] };
        if x < self.span[1] { x } else { self.span[1] }
    }

    /// With a span that holds `x`, which only rounding can have left out.
    #[inline(always)]
    pub(super) fn widened_to(self, x: f32) -> Self {
        Self { span: [self.span[0].min(x), self.span[1].max(x)], ..self }
    }

    /// Where the straight line to `target` meets the edge's line.
    #[inline(always)]
    pub(super) fn straight_crossing(&self, target: Vec2) -> f32 {
        let depth = target.y - self.source.y;
        let share = if depth > 0.0 { -self.source.y / depth } else { 0.0 };
        self.source.x + (target.x - self.source.x) * share
    }

    /// The point of the span on the cheapest way to `target`, if a unit costs `rate` beyond the edge.
    #[inline(always)]
    pub(super) fn crossing(&self, target: Vec2, rate: f32) -> f32 {
        if rate == self.rate {
            self.clamp(self.straight_crossing(target))
        } else {
            self.refracted_crossing(target, rate)
        }
    }

    /// By Snell's law, the sines of the two angles at the crossing are in the inverse ratio of the rates.
    fn refracted_crossing(&self, target: Vec2, rate: f32) -> f32 {
        let [before, beyond] = [self.rate, rate].map(|each| each / self.rate.max(rate));
        let is_drawn_to_source = |x: f32| {
            let (back, on) = (Vec2::new(x, 0.0) - self.source, target - Vec2::new(x, 0.0));
            let (back_pull, on_pull) = (before * back.x, beyond * on.x);
            back_pull * back_pull * on.length_squared() > on_pull * on_pull * back.length_squared()
        };
        let (mut near_source, mut near_target) = (self.clamp(self.source.x), self.clamp(target.x));
        let first = [near_source, near_target];
        if near_source == near_target {
            return near_source;
        }
        for _ in 0..BISECTIONS {
            let middle = 0.5 * (near_source + near_target);
            let is_past = is_drawn_to_source(middle);
            near_target = if is_past { middle } else { near_target };
            near_source = if is_past { near_source } else { middle };
        }
        if near_target == first[1] { near_target } else { near_source }
    }

    /// The cost of the way to `target` that crosses at `x`.
    #[inline(always)]
    pub(super) fn cost_via(&self, x: f32, target: Vec2, rate: f32) -> f32 {
        self.cost_at(x) + rate * target.distance(Vec2::new(x, 0.0))
    }

    /// The part of the segment between two points that the source sees through the span, as fractions of it.
    /// It is empty if the first is the greater.
    #[inline]
    pub(super) fn visible_part(&self, ends: [Vec2; 2]) -> [f32; 2] {
        let mut part = [0.0_f32, 1.0_f32];
        for (limit, inwards) in [(self.span[0], 1.0), (self.span[1], -1.0)] {
            let ray = Vec2::new(limit, 0.0) - self.source;
            let [first, last] = ends.map(|end| inwards * (end - self.source).perp_dot(ray));
            match (first < 0.0, last < 0.0) {
                (true, true) => return [1.0, 0.0],
                (true, false) => part[0] = part[0].max(first / (first - last)),
                (false, true) => part[1] = part[1].min(first / (first - last)),
                (false, false) => {}
            }
        }
        part
    }
}
