//! The top surface at each pixel. Floors are stacked and ramps cross, so no order of painting is
//! right everywhere; 2D libraries have no depth test, hence this small one.

use landmark_common::{Color, DebugDraw, DebugLine, DebugTriangle, Vec2};

use super::view::{Shading, View, facing_up};

pub(super) struct TopSurface {
    view: View,
    shading: Shading,
    /// The height and the lit colour at each pixel, row by row.
    samples: Vec<(f32, Color)>,
}

/// A line, or a part of one, in pixels.
pub(super) struct Stroke {
    pub(super) ends: [Vec2; 2],
    pub(super) color: Color,
    pub(super) width: f32,
}

impl Stroke {
    pub(super) fn whole(line: &DebugLine, view: View) -> Self {
        Self {
            ends: [line.start, line.end].map(|p| view.pixel(p)),
            color: line.color,
            width: line.width,
        }
    }
}

impl TopSurface {
    pub(super) fn new(draw: &DebugDraw, view: View, shading: Shading) -> Self {
        let nothing = (f32::NEG_INFINITY, Color::BLACK);
        let samples = vec![nothing; view.width as usize * view.height as usize];
        let mut surface = Self { view, shading, samples };
        facing_up(draw).for_each(|triangle| surface.fill(triangle));
        surface
    }

    /// Row by row, between the two edges that cross the middle of each row.
    fn fill(&mut self, triangle: &DebugTriangle) {
        let color = self.shading.lit(triangle);
        let mut corners = triangle.corners.map(|p| self.view.pixel(p).extend(p.y));
        corners.sort_by(|a, b| a.y.total_cmp(&b.y));
        let [top, middle, bottom] = corners;
        let covered = |from: f32, to: f32, limit: u32| {
            (from - 0.5).ceil() as u32..((to - 0.5).ceil() as u32).min(limit)
        };
        for row in covered(top.y, bottom.y, self.view.height) {
            let y = row as f32 + 0.5;
            let short = if y < middle.y { (top, middle) } else { (middle, bottom) };
            let [a, b] = [(top, bottom), short].map(|(a, b)| a.lerp(b, (y - a.y) / (b.y - a.y)));
            let (left, right) = if a.x < b.x { (a, b) } else { (b, a) };
            for column in covered(left.x, right.x, self.view.width) {
                let height =
                    left.lerp(right, (column as f32 + 0.5 - left.x) / (right.x - left.x)).z;
                let sample = &mut self.samples[(row * self.view.width + column) as usize];
                if height > sample.0 {
                    *sample = (height, color);
                }
            }
        }
    }

    /// The colour of each pixel that something covers.
    pub(super) fn colors(&self) -> impl Iterator<Item = Option<Color>> {
        let shade =
            |&(y, color): &(f32, Color)| y.is_finite().then(|| self.shading.at_height(color, y));
        self.samples.iter().map(shade)
    }

    /// The parts of the lines that lie no more than `depth` under the surface, in `view`'s pixels.
    pub(super) fn visible(&self, lines: &[DebugLine], depth: f32, view: View) -> Vec<Stroke> {
        let mut strokes = Vec::new();
        for line in lines {
            let length = self.view.pixel(line.start).distance(self.view.pixel(line.end));
            let steps = (length as u32).clamp(1, self.view.width + self.view.height);
            let at = |step: f32| line.start.lerp(line.end, step / steps as f32);
            let shows = |step: u32| {
                let point = at(step as f32 + 0.5);
                self.height_at(self.view.pixel(point)) <= point.y + depth
            };
            let mut from = 0;
            while let Some(start) = (from..steps).find(|&step| shows(step)) {
                from = (start..steps).find(|&step| !shows(step)).unwrap_or(steps);
                let ends = [start, from].map(|step| view.pixel(at(step as f32)));
                strokes.push(Stroke { ends, ..Stroke::whole(line, view) });
            }
        }
        strokes
    }

    fn height_at(&self, pixel: Vec2) -> f32 {
        let column = (pixel.x as u32).min(self.view.width - 1);
        let row = (pixel.y as u32).min(self.view.height - 1);
        self.samples[(row * self.view.width + column) as usize].0
    }
}
