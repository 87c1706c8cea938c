//! An off-mesh connection as its arcs, in the colour of its kind.

use alloc::string::ToString;

use landmark_common::{Color, DebugDraw, DebugVisualize};

use crate::lanes::Lanes;
use crate::nav_mesh::{LiveConnection, World};
use crate::{LinkArc, LinkKind, OffMeshConnection, Vec3};

/// The arcs of a wide connection are about so far apart, in world units.
const ARC_SPACING: f32 = 2.5;

impl LinkKind {
    /// The colour in which pictures show it.
    pub fn color(self) -> Color {
        match self {
            Self::Plain => Color::LINK,
            Self::Jump => Color::rgb(250, 200, 20),
            Self::Drop => Color::rgb(225, 40, 110),
            Self::Climb => Color::rgb(30, 130, 40),
            Self::Ride => Color::rgb(30, 80, 230),
            Self::Custom(_) => Color::rgb(130, 80, 40),
        }
    }
}

impl LinkArc {
    /// Enough points to draw it by, from its start to its end.
    pub(super) fn outline(self) -> impl Iterator<Item = Vec3> + Clone {
        let steps: u8 = if self.shape.is_some() { 16 } else { 1 };
        (0..=steps).map(move |step| self.point_at(f32::from(step) / f32::from(steps)))
    }
}

/// Its arcs, with an arrowhead at each end that can be reached, and its id unless it was generated. A wide
/// one has both its edges too, and one between points the circles in which its ends reach for ground.
impl DebugVisualize for OffMeshConnection {
    fn debug_draw(&self, draw: &mut DebugDraw) {
        if self.is_wide() {
            self.draw_edges(self.lanes(), draw);
            self.draw_arcs(self.lanes(), draw);
        } else {
            self.draw_arc([self.start, self.end], 2.0, draw);
            draw.circle(self.start, self.radius, self.kind.color());
            draw.circle(self.end, self.radius, self.kind.color());
        }
        self.draw_id(draw);
    }
}

impl LiveConnection {
    /// Of a wide one, only the lanes that have ground are drawn in full, and where they stand.
    pub(super) fn debug_draw(&self, world: &World, draw: &mut DebugDraw) {
        let connection = &self.connection;
        if !connection.is_wide() {
            return connection.debug_draw(draw);
        }
        for [first, last] in [connection.lanes().entry, connection.lanes().exit] {
            draw.line(first, last, connection.kind.color());
        }
        for piece in self.pieces().filter(|piece| piece.lanes.is_some()) {
            let [first, last] = [0.0, 1.0].map(|share| piece.lane_on_ground(world, share));
            let lanes = Lanes { entry: [first[0], last[0]], exit: [first[1], last[1]] };
            connection.draw_edges(lanes, draw);
            connection.draw_arcs(lanes, draw);
        }
        connection.draw_id(draw);
    }
}

impl OffMeshConnection {
    fn draw_edges(&self, Lanes { entry, exit }: Lanes, draw: &mut DebugDraw) {
        for [first, last] in [entry, exit] {
            draw.wide_line(first, last, self.kind.color(), 3.5);
        }
    }

    fn draw_arcs(&self, lanes: Lanes, draw: &mut DebugDraw) {
        lanes.middles(ARC_SPACING).for_each(|share| self.draw_arc(lanes.at(share), 1.5, draw));
    }

    fn draw_arc(&self, ends: [Vec3; 2], width: f32, draw: &mut DebugDraw) {
        const STEPS: u8 = 16;
        let points =
            (0..=STEPS).map(|step| self.drawn_at(ends, f32::from(step) / f32::from(STEPS)));
        draw.polyline(points, self.kind.color(), width);
        draw_arrowhead(ends, self.kind.color(), draw);
        if self.bidirectional {
            draw_arrowhead([ends[1], ends[0]], self.kind.color(), draw);
        }
    }

    fn draw_id(&self, draw: &mut DebugDraw) {
        if self.id != Self::GENERATED {
            let middle = self.drawn_at([self.start, self.end], 0.5);
            draw.text(middle, self.id.to_string(), self.kind.color());
        }
    }

    /// A plain connection is drawn with a bow, which keeps it out of the ground.
    fn drawn_at(&self, [from, to]: [Vec3; 2], share: f32) -> Vec3 {
        let arc = self.arc_between(from, to);
        let is_plain = arc.shape.is_none() && self.kind == LinkKind::Plain;
        let bow = if is_plain { from.distance(to) * share * (1.0 - share) } else { 0.0 };
        arc.point_at(share) + Vec3::Y * bow
    }
}

/// Two barbs at the `tip` of a lane. They follow its chord, so they show from above even where its arc comes
/// straight down.
fn draw_arrowhead([tail, tip]: [Vec3; 2], color: Color, draw: &mut DebugDraw) {
    let back = (0.2 * (tail - tip)).clamp_length_max(1.0);
    let across = back.cross(Vec3::Y).normalize_or(Vec3::X) * (0.5 * back.length());
    draw.polyline([tip + back + across, tip, tip + back - across], color, 2.0);
}
