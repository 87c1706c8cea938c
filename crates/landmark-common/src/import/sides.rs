//! Double-sided faces, which are ground from whichever side is up.
//!
//! A bake walks on a triangle's front only, so each such face is wound to have its front up. That
//! depends on how the level is turned, so it is decided again after every turn.

use glam::Vec3;

use crate::Level;

/// From which sides a file shows a triangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sides {
    /// From the side on which its corners run counter-clockwise.
    #[default]
    Front,
    /// From both, and it is wound as in the file.
    Both,
    /// From both, and its winding has been reversed. A solid's outside is then at its back.
    BothReversed,
}

impl Sides {
    /// For a double-sided triangle whose front is down, what it is once it has been reversed. A wall
    /// is left alone, though rounding may have tilted it.
    pub fn turned_up(self, [a, b, c]: [Vec3; 3]) -> Option<Self> {
        const WALL_TILT: f64 = 1e-4;
        let reversed = match self {
            Self::Front => return None,
            Self::Both => Self::BothReversed,
            Self::BothReversed => Self::Both,
        };
        let normal = (b.as_dvec3() - a.as_dvec3()).cross(c.as_dvec3() - a.as_dvec3());
        let is_wall = normal.y * normal.y <= WALL_TILT * WALL_TILT * normal.length_squared();
        (normal.y < 0.0 && !is_wall).then_some(reversed)
    }
}

impl Level {
    /// Winds each double-sided triangle so that its front is up. Reading a level does this; call it
    /// again after you turn or flip the [`mesh`](Self::mesh).
    pub fn turn_double_sided_faces_up(&mut self) {
        let points = self.mesh.vertices.as_chunks().0;
        let position =
            |index: u32| points.get(index as usize).map_or(Vec3::NAN, |&p| Vec3::from_array(p));
        let triangles = self.mesh.indices.as_chunks_mut::<3>().0;
        for (triangle, sides) in triangles.iter_mut().zip(&mut self.sides) {
            if let Some(reversed) = sides.turned_up(triangle.map(position)) {
                triangle.swap(1, 2);
                *sides = reversed;
            }
        }
    }
}
