//! Boxes and cylinders, as prisms whose faces go to the rasterizer.

use alloc::vec::Vec;

use glam::Quat;
use landmark_common::math::sqrt;

use super::{Canvas, Collider, Rod, Surface, Tessellation};
use crate::{DynamicError, IntoVec3, Result, Vec3, check};

/// How far a cylinder's flat sides may lie inside it, in cells.
const ROUNDNESS: f32 = 0.05;

/// A solid box, at any angle.
#[derive(Debug, Clone, PartialEq)]
pub struct BoxCollider {
    center: Vec3,
    half_extents: Vec3,
    rotation: Quat,
    surface: Surface,
}

impl BoxCollider {
    /// A box along the world's axes. See the [module](super) for the last two arguments.
    pub fn new(
        center: impl IntoVec3,
        half_extents: impl IntoVec3,
        area: u8,
        flag_merge_threshold: f32,
    ) -> Self {
        let (center, half_extents) = (center.into_vec3(), half_extents.into_vec3());
        let surface = Surface::new(area, flag_merge_threshold);
        Self { center, half_extents, rotation: Quat::IDENTITY, surface }
    }

    /// Turns it about its centre by a quaternion, given as x, y, z, w or as a `Quat` of glam.
    #[must_use]
    pub fn with_rotation(self, quaternion: impl Into<[f32; 4]>) -> Self {
        Self { rotation: Quat::from_array(quaternion.into()), ..self }
    }

    /// From its centre to the middle of three faces. Scalar code rounds alike on every platform.
    fn half_axes(&self) -> [Vec3; 3] {
        let (axis, w) = (self.rotation.xyz(), self.rotation.w);
        let scale = 2.0 / (axis.length_squared() + w * w);
        let turned = |v: Vec3| v + axis.cross(axis.cross(v) + v * w) * scale;
        Vec3::AXES.map(|unit| turned(unit * self.half_extents))
    }

    fn faces(&self) -> Vec<[Vec3; 3]> {
        let [x, y, z] = self.half_axes();
        prism(&[x + z, x - z, -x - z, z - x], self.center - y, self.center + y)
    }
}

impl Collider for BoxCollider {
    fn bounds(&self) -> (Vec3, Vec3) {
        let reach: Vec3 = self.half_axes().into_iter().map(Vec3::abs).sum();
        (self.center - reach, self.center + reach)
    }

    fn rasterize(&self, canvas: &mut Canvas<'_>) -> Result<()> {
        canvas.convex_solid(self.faces(), self.surface)
    }

    fn tessellate(&self, mesh: &mut Tessellation) -> Result<()> {
        mesh.solid(self.faces(), self.surface);
        Ok(())
    }

    fn validate(&self) -> Result<()> {
        check::position("center", self.center)?;
        self.half_extents
            .to_array()
            .into_iter()
            .try_for_each(|half| check::non_negative("half_extents", half))?;
        if !(0.25..4.0).contains(&self.rotation.length_squared()) {
            let problem = format_args!("is {}; it must have a length of 1", self.rotation);
            return Err(DynamicError::invalid("quaternion", problem));
        }
        self.surface.validate()
    }
}

/// A solid cylinder with flat ends, at any angle.
#[derive(Debug, Clone, PartialEq)]
pub struct CylinderCollider {
    rod: Rod,
    surface: Surface,
}

impl CylinderCollider {
    /// `start` and `end` are the centres of its ends. See the [module](super) for the last two
    /// arguments.
    pub fn new(
        start: impl IntoVec3,
        end: impl IntoVec3,
        radius: f32,
        area: u8,
        flag_merge_threshold: f32,
    ) -> Self {
        let rod = Rod { start: start.into_vec3(), end: end.into_vec3(), radius };
        Self { rod, surface: Surface::new(area, flag_merge_threshold) }
    }

    /// Its sides lie at most `tolerance` inside it. One of no length is a level disc.
    fn faces(&self, tolerance: f32) -> Vec<[Vec3; 3]> {
        prism(&self.rod.ring(self.rod.sides(tolerance)), self.rod.start, self.rod.end)
    }
}

impl Collider for CylinderCollider {
    fn bounds(&self) -> (Vec3, Vec3) {
        let across = (Vec3::ONE - self.rod.axis() * self.rod.axis()).max(Vec3::ZERO).map(sqrt);
        self.rod.bounds(across * self.rod.radius)
    }

    fn rasterize(&self, canvas: &mut Canvas<'_>) -> Result<()> {
        canvas.convex_solid(self.faces(ROUNDNESS * canvas.cell_size()), self.surface)
    }

    fn tessellate(&self, mesh: &mut Tessellation) -> Result<()> {
        mesh.solid(self.faces(mesh.tolerance()), self.surface);
        Ok(())
    }

    fn validate(&self) -> Result<()> {
        self.rod.validate().and(self.surface.validate())
    }
}

/// The faces of a convex `ring` that is swept from `start` to `end`, and wound to face that way.
fn prism(ring: &[Vec3], start: Vec3, end: Vec3) -> Vec<[Vec3; 3]> {
    let fan = ring[1..].windows(2).map(|edge| [ring[0], edge[0], edge[1]]);
    let caps = fan.flat_map(move |[a, b, c]| {
        [[end + a, end + b, end + c], [start + a, start + c, start + b]]
    });
    let edges = ring.iter().zip(ring.iter().cycle().skip(1));
    let sides =
        edges.flat_map(|(a, b)| [[start + a, start + b, end + b], [start + a, end + b, end + a]]);
    caps.chain(sides).collect()
}
