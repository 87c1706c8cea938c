//! A point on the mesh's border in, wall or drop out.
//!
//! The border is an agent's radius inside the real edge. With solids, rays straight down look for that
//! edge, the lip, and level rays through the body's cross-section look for whatever guards it. Without
//! them, only the polygons beyond the border can be asked.
//!
//! ```text
//!   point        lip
//!     o----------->|------------->     the body's way out
//!   ===============+  <- diameter ->
//!     <- radius -> |
//!                  +================   where it lands
//! ```

use core::ops::ControlFlow;

use crate::bounds::Bounds;
use crate::{DetourError, NavMesh, Poly, PolyRef, Result, Solids, TileHeader, Vec3, check, plan};

/// What lies beyond a border edge of the mesh.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Border {
    /// Nothing to fall from: a wall, a railing, a blocked area, a locked gate or more level ground.
    Wall,
    /// A ledge that is higher than the agent's climb.
    Drop {
        /// How far below the floor is; `None` if there is none within a thousand times the agent's height.
        height: Option<f32>,
    },
}

/// How many rays look for the lip, evenly spaced.
const LIP_SAMPLES: u8 = 8;
/// The rays through the body form a Fibonacci lattice. No two share a height or a sideways offset, so
/// few of them find both thin rails and thin bars.
const BODY_RAYS: u16 = 34;
const LATTICE_STRIDE: u16 = 21;
/// The share of the body's width that those rays span. The rest lets it graze a wall at its side.
const BODY_WIDTH: f32 = 0.8;
/// How far down a floor is looked for, in agent heights.
const DEEPEST_DROP: f32 = 1000.0;

impl NavMesh {
    /// Whether an agent that left the mesh here would meet a wall or fall. `point` is on a border edge
    /// of `poly`, and `outward` is the horizontal normal that points out of the mesh.
    ///
    /// With `solids`, it is a drop if the agent's body can pass the real edge, with nothing higher than
    /// its climb in the way, and the floor there is more than its climb below.
    ///
    /// Without them, or where they are not known, it is a drop only if lower ground lies within two radii
    /// and two cells, and no other ground is in the way. So the rim of the world is a wall. A railing goes
    /// unnoticed if it is thinner than those two cells, or if lower ground passes under it.
    ///
    /// The edges that obstacles, blocked areas and locked gates make are always walls.
    ///
    /// # Errors
    /// `poly` is not ground of this mesh, `point` is not finite, or `outward` has no horizontal direction.
    pub fn border_at(
        &self,
        poly: PolyRef,
        point: Vec3,
        outward: Vec3,
        solids: Option<&dyn Solids>,
    ) -> Result<Border> {
        let poly = self.poly(poly)?;
        let Some(tile) = poly.tile() else {
            return Err(DetourError::invalid("poly", "is an off-mesh connection; give ground"));
        };
        let point = poly.on_surface(check::position("point", point)?);
        let Some(outward) = outward.with_y(0.0).try_normalize() else {
            let problem = format_args!("is {outward}; give a horizontal unit vector");
            return Err(DetourError::invalid("outward", problem));
        };
        let way_out = WayOut { poly, agent: tile.header(), point, outward };
        if way_out.crosses_a_cut() {
            return Ok(Border::Wall);
        }
        let beyond = way_out.ground_beyond(self);
        let is_known = |solids: &&dyn Solids| {
            solids.is_known_at(point) && solids.is_known_at(way_out.at(way_out.furthest_ray()))
        };
        Ok(match (solids.filter(is_known), beyond) {
            (_, Beyond { adjoins: true, .. }) => Border::Wall,
            (Some(solids), _) => way_out.judge_by(solids),
            (None, Beyond { is_in_the_way: false, least_drop: Some(height), .. }) => {
                Border::Drop { height: Some(height) }
            }
            (None, _) => Border::Wall,
        })
    }
}

/// The straight line on which an agent would leave the mesh.
struct WayOut<'a> {
    poly: Poly<'a>,
    agent: &'a TileHeader,
    /// On the surface of `poly`.
    point: Vec3,
    outward: Vec3,
}

/// The polygons that a way out passes in plan view.
#[derive(Default)]
struct Beyond {
    /// One on the same level begins at the border itself, as a locked gate does.
    adjoins: bool,
    /// One lies between the agent's climb below and its height above.
    is_in_the_way: bool,
    /// How far down the highest of the lower ones is, where the body would be clear of the real edge.
    least_drop: Option<f32>,
}

/// The last floor before a drop.
struct Lip {
    distance: f32,
    height: f32,
}

impl WayOut<'_> {
    fn at(&self, distance: f32) -> Vec3 {
        self.point + self.outward * distance
    }

    /// What rounding can do to a point of the border.
    fn margin(&self) -> f32 {
        8.0 * plan::slack(self.point)
    }

    /// A mesh made for a point still needs a body that rays can tell from one.
    fn radius(&self) -> f32 {
        self.agent.walkable_radius.max(self.agent.cell_size() / 2.0).max(4.0 * self.margin())
    }

    /// The real edge is no further out than the end of a link may be.
    fn furthest_lip(&self) -> f32 {
        self.agent.link_reach().sideways.max(self.radius())
    }

    fn furthest_ray(&self) -> f32 {
        self.furthest_lip() + 2.0 * self.radius()
    }

    fn crosses_a_cut(&self) -> bool {
        let outline = self.poly.outline();
        let holds_point = |&edge: &usize| {
            let (start, end) = outline.edge(edge);
            plan::to_segment(self.point, start, end).0 <= self.margin() * self.margin()
        };
        let alignment = |&edge: &usize| {
            let (start, end) = outline.edge(edge);
            -plan::inward_normal(start, end).dot(self.outward)
        };
        // At a corner, it is the edge that faces the way out.
        let edges = (0..outline.len()).filter(holds_point);
        let crossed = edges.max_by(|a, b| alignment(a).total_cmp(&alignment(b)));
        crossed.is_some_and(|edge| self.poly.blocked_by(edge).is_some())
    }

    fn ground_beyond(&self, mesh: &NavMesh) -> Beyond {
        let TileHeader { walkable_climb: climb, walkable_height: height, .. } = *self.agent;
        let (reach, margin) = (self.agent.snap_reach().sideways.max(self.radius()), self.margin());
        let mut area = Bounds::of([self.point, self.at(reach)]).grown(margin);
        (area.min.y, area.max.y) = (f32::MIN, area.max.y + height);
        let mut beyond = Beyond::default();
        let _ = mesh.0.polys_within::<()>(&area, |tile, index| {
            let other = Poly::ground(tile, index);
            let inside = plan::segment_inside(self.point, self.at(reach), &other.corners());
            let stretch = inside.map(|shares| shares.map(|share| share * reach));
            let Some([enter, leave]) = stretch.filter(|[enter, leave]| leave - enter > margin)
            else {
                return ControlFlow::Continue(());
            };
            let drop_at = |distance| self.point.y - other.on_surface(self.at(distance)).y;
            if (-height..=climb + margin).contains(&drop_at(enter)) {
                beyond.is_in_the_way = true;
                beyond.adjoins |= enter <= margin && leave > 4.0 * margin;
            } else if leave + margin >= (2.0 * self.radius()).min(reach) {
                let drop = drop_at((2.0 * self.radius()).max(enter).min(leave));
                if drop > climb && beyond.least_drop.is_none_or(|least| drop < least) {
                    beyond.least_drop = Some(drop);
                }
            }
            ControlFlow::Continue(())
        });
        beyond
    }

    fn judge_by(&self, solids: &dyn Solids) -> Border {
        // Most borders are walls, which one ray at the height of the head shows.
        let head = Vec3::Y * (0.95 * self.agent.walkable_height).max(self.step_height());
        let is_walled = |distance| solids.first_hit(self.point + head, self.at(distance) + head);
        if is_walled(2.0 * self.radius()).is_some() {
            return Border::Wall;
        }
        let Some(lip) = self.find_lip(solids).filter(|lip| self.body_passes(solids, lip)) else {
            return Border::Wall;
        };
        // The body falls only if the gap is as wide as it is.
        let depth = (DEEPEST_DROP * self.agent.walkable_height).max(DEEPEST_DROP * self.radius());
        let floor_at = |radii: f32| {
            self.floor(solids, lip.distance + radii * self.radius(), lip.height, depth)
        };
        let (centre, far_side) = (floor_at(1.5), floor_at(2.0));
        let holds = |floor: &f32| lip.height.max(self.point.y) - floor <= self.step_height();
        match [centre, far_side].iter().flatten().any(holds) {
            true => Border::Wall,
            false => Border::Drop { height: centre.map(|floor| (self.point.y - floor).max(0.0)) },
        }
    }

    /// The agent's climb, with room for rounding.
    fn step_height(&self) -> f32 {
        self.agent.walkable_climb + self.margin() + 4.0 * f32::EPSILON * self.point.y.abs()
    }

    /// The height of the floor at a distance, from a step above `level` down to `depth` below it.
    fn floor(&self, solids: &dyn Solids, distance: f32, level: f32, depth: f32) -> Option<f32> {
        let place = self.at(distance);
        let (top, bottom) = (level + self.step_height(), level - depth);
        solids.first_hit(place.with_y(top), place.with_y(bottom)).map(|hit| hit.y)
    }

    /// Follows the floor outward until it is more than a step below where the polygon's own slope leads,
    /// so that a hillside is no drop, but a slope that is too steep to walk on is one.
    fn find_lip(&self, solids: &dyn Solids) -> Option<Lip> {
        let descent = self.descent();
        let mut lip = Lip { distance: 0.0, height: self.point.y };
        for sample in 1..=LIP_SAMPLES {
            let distance = self.furthest_lip() * f32::from(sample) / f32::from(LIP_SAMPLES);
            let lowest = self.point.y - descent * distance - self.step_height();
            match self.floor(solids, distance, lip.height, lip.height - lowest) {
                Some(height) => lip = Lip { distance, height },
                None => return Some(lip),
            }
        }
        None
    }

    /// How much the polygon falls for each unit outward; 0 if it rises.
    fn descent(&self) -> f32 {
        let (inside, _) = self.poly.closest_point(self.at(-self.radius()));
        let run = plan::dot(self.point - inside, self.outward);
        if run > self.radius() / 8.0 { ((inside.y - self.point.y) / run).max(0.0) } else { 0.0 }
    }

    fn body_passes(&self, solids: &dyn Solids, lip: &Lip) -> bool {
        let knee = lip.height.max(self.point.y) + self.step_height();
        let head = (self.point.y + self.agent.walkable_height - self.margin()).max(knee);
        let width = Vec3::Y.cross(self.outward) * (2.0 * self.radius() * BODY_WIDTH);
        let travel = self.outward * (lip.distance + 2.0 * self.radius());
        (0..BODY_RAYS).all(|ray| {
            let share = |step: u16| f32::from(step % BODY_RAYS) / f32::from(BODY_RAYS);
            let sideways = share(ray * LATTICE_STRIDE + BODY_RAYS / 2) - 0.5;
            let start = (self.point + width * sideways).with_y(knee + (head - knee) * share(ray));
            solids.first_hit(start, start + travel).is_none()
        })
    }
}
