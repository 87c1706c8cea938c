//! An agent's profile in, every size and tolerance of the search for links out.

use landmark::{AgentProfile, Precision};

use crate::{ArcShape, Vec3, plan};

/// A face that is too steep to walk on counts as a ledge if it is steeper than this, in degrees.
const FLATTEST_CLIFF: f32 = 30.0;

#[derive(Debug, Clone, Copy)]
pub(super) struct Limits {
    pub agent: AgentProfile,
    /// The agent's radius, or half a cell if that is more. It sets the scale of most tolerances.
    pub radius: f32,
    /// The greatest difference in height that is still level ground.
    pub step: f32,
    /// How far the border of straight ground can stray from a straight line.
    pub waviness: f32,
    /// How much further than the radius the real edge can be from the mesh's border.
    border_error: f32,
    /// The least upward part of a walkable face's unit normal.
    pub flattest_normal: f32,
    /// How far a cliff's face may go sideways for each unit that it falls.
    cliff_batter: f32,
}

impl Limits {
    pub(super) fn new(agent: &AgentProfile) -> Self {
        let radius = agent.radius.max(agent.cell_size / 2.0);
        let voxel = if agent.precision == Precision::Voxel { agent.cell_size } else { 0.0 };
        Self {
            agent: *agent,
            radius,
            step: agent.max_climb + agent.cell_height / 64.0,
            waviness: radius / 8.0 + 1.5 * voxel,
            border_error: radius * (3.0 / 16.0) + 2.5 * voxel,
            flattest_normal: libm::cosf(agent.max_slope.to_radians()),
            cliff_batter: libm::tanf((90.0 - agent.max_slope.max(FLATTEST_CLIFF)).to_radians()),
        }
    }

    /// How far beside the mesh the end of a lane may lie, near `point`.
    pub(super) fn overhang(&self, point: Vec3) -> f32 {
        (self.radius / 64.0).min(0.01) + 2.0 * plan::slack(point)
    }

    /// How far the ground under an edge of a link may be above or below it.
    pub(super) fn unevenness(&self) -> f32 {
        self.agent.max_climb.max(self.agent.cell_height) / 2.0
    }

    /// How far from the mesh's border the real edge is looked for. A lane can meet it at a slant.
    pub(super) fn furthest_lip(&self) -> f32 {
        2.0 * self.radius + self.border_error
    }

    /// How far from the border a body must be before it can fall: first past a clean edge, and then
    /// past a rounded one or a cornice.
    pub(super) fn brinks(&self) -> [f32; 2] {
        let clean = 2.0 * self.radius + self.border_error;
        [clean, clean + self.radius]
    }

    /// The greatest difference in height that any link has.
    pub(super) fn deepest_fall(&self) -> f32 {
        self.step.max(self.agent.drop_height).max(self.agent.climb_height)
    }

    /// The same between the ends of a lane on the mesh, whose heights are true to a cell or two.
    pub(super) fn deepest_lane(&self) -> f32 {
        self.deepest_fall() + 2.0 * self.agent.cell_height
    }

    /// The furthest that the foot of a cliff of this height may be from its lip.
    pub(super) fn widest_cliff(&self, height: f32) -> f32 {
        (height * self.cliff_batter).min(2.0 * self.agent.height)
    }

    /// The longest lane, in plan view, whose ends differ by this height.
    pub(super) fn longest_lane(&self, fall: f32) -> f32 {
        let between_edges = self.agent.jump_distance.max(self.widest_cliff(fall));
        between_edges + 2.0 * self.furthest_lip()
    }

    /// How far the ends of a lane on the mesh can differ in height from the real edges.
    pub(super) fn height_error(&self) -> f32 {
        self.furthest_lip() + 2.0 * self.agent.cell_height
    }

    /// The greatest difference in height between the ends of a lane whose real edges are level.
    pub(super) fn steepest_level_lane(&self) -> f32 {
        self.step + self.radius + 2.0 * self.agent.cell_height
    }

    /// The shortest lane over a gap: the mesh keeps the radius from both edges.
    pub(super) fn shortest_jump(&self) -> f32 {
        (1.9 * self.agent.radius).max(self.radius / 32.0)
    }

    /// A jump rises by a quarter of the longest, as a throw at 45 degrees does, but never vaults a fence.
    pub(super) fn jump_arc(&self, lead: f32) -> ArcShape {
        ArcShape { height: self.agent.jump_distance.min(self.agent.height) / 4.0, lead }
    }

    /// A link is left out if its ends are no further apart than this by another way.
    pub(super) fn longest_short_walk(&self, lane_length: f32) -> f32 {
        2.0 * lane_length + 4.0 * self.radius
    }

    /// How far from a point of the border anything bears on the sweep of its lanes.
    pub(super) fn reach(&self) -> Vec3 {
        let sideways = self.longest_lane(self.deepest_fall()) + 2.0 * self.radius;
        let vertical = self.deepest_fall() + self.height_error() + 1.5 * self.agent.height;
        Vec3::splat(sideways).with_y(vertical)
    }

    /// How far from the border a change bears on whether a wall closes it, or on what its stretches are.
    pub(super) fn wall_reach(&self) -> f32 {
        3.0 * (self.radius + self.waviness)
    }
}
