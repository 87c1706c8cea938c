//! A polygon's facets in, its detail triangles out, in world units.

use alloc::vec::Vec;

use glam::DVec3;
use landmark_common::Vec3;
use landmark_common::geometry::upward_area2;

use crate::exact::convex::Line;
use crate::exact::space::Space;

/// A tile counts a polygon's triangles, and numbers its vertices, in a byte.
pub(super) const CAPACITY: usize = 255;

const EMPTY: u8 = u8::MAX;
const SLOTS: usize = 512;

/// The detail of one polygon, as a [`SubMesh`](crate::SubMesh) has it.
#[derive(Clone, Default)]
pub(in crate::exact) struct Surface {
    pub(in crate::exact) vertices: Vec<Vec3>,
    pub(in crate::exact) triangles: Vec<[u8; 4]>,
}

pub(super) struct Welder<'a> {
    space: &'a Space,
    /// The polygon's edges.
    sides: &'a [Line],
    /// Vertices in one place are the same if their heights are this near, in world units.
    tolerance: f32,
    surface: Surface,
    /// For each vertex, a bit for each edge of the polygon that it lies on.
    on_sides: [u16; CAPACITY],
    /// A hash table of the vertices, by their place in the plan.
    slots: [u8; SLOTS],
}

impl<'a> Welder<'a> {
    pub(super) fn new(space: &'a Space, sides: &'a [Line], tolerance: f64) -> Self {
        let (surface, tolerance) = (Surface::default(), space.world_length(tolerance));
        Self { space, sides, tolerance, surface, on_sides: [0; CAPACITY], slots: [EMPTY; SLOTS] }
    }

    /// `None` if there is too much for one polygon. What comes in runs counter-clockwise in the plan,
    /// and so is reversed to face up.
    pub(super) fn weld<'b>(
        mut self,
        corners: &[DVec3],
        facets: impl Iterator<Item = &'b [DVec3]> + Clone,
    ) -> Option<Surface> {
        let triangles: usize = facets.clone().map(|facet| facet.len().saturating_sub(2)).sum();
        self.surface.triangles.reserve(triangles.min(CAPACITY));
        self.surface.vertices.reserve((triangles + 2).min(CAPACITY));
        for &corner in corners.iter().rev() {
            self.vertex(corner)?;
        }
        for facet in facets.filter(|facet| facet.len() >= 3) {
            let (first, mut previous) = (self.vertex(facet[0])?, self.vertex(facet[1])?);
            for &corner in &facet[2..] {
                let vertex = self.vertex(corner)?;
                self.triangle([first, vertex, core::mem::replace(&mut previous, vertex)]);
            }
        }
        if self.surface.triangles.is_empty() {
            (2..corners.len() as u8).for_each(|corner| self.triangle([0, corner - 1, corner]));
        }
        (self.surface.triangles.len() <= CAPACITY).then_some(self.surface)
    }

    fn vertex(&mut self, local: DVec3) -> Option<u8> {
        // Two clips of one edge differ in their last bits, and adding this rounds those away.
        const COARSEN: glam::DVec2 = glam::DVec2::splat(1.5 * (1_u64 << 32) as f64);
        let world = self.space.world((local.truncate() + COARSEN - COARSEN).extend(local.z));
        let hash =
            (world.x.to_bits().rotate_left(15) ^ world.z.to_bits()).wrapping_mul(0x9e37_79b1);
        let mut slot = (hash >> 23) as usize;
        while let Some(known) = self.surface.vertices.get(usize::from(self.slots[slot])) {
            if known.x == world.x
                && known.z == world.z
                && (known.y - world.y).abs() <= self.tolerance
            {
                return Some(self.slots[slot]);
            }
            slot = (slot + 1) % SLOTS;
        }
        let index = self.surface.vertices.len();
        let sides = self.sides.iter().map(|side| side.outside(local) > -1e-4);
        *self.on_sides.get_mut(index)? = sides.fold(0, |bits, is_on| bits << 1 | u16::from(is_on));
        self.surface.vertices.push(world);
        self.slots[slot] = index as u8;
        Some(index as u8)
    }

    /// One that rounding has flattened is left out.
    fn triangle(&mut self, corners @ [a, b, c]: [u8; 3]) {
        if upward_area2(corners.map(|corner| self.surface.vertices[usize::from(corner)])) > 0.0 {
            let on_outline = |from: u8, to: u8| {
                u8::from(self.on_sides[usize::from(from)] & self.on_sides[usize::from(to)] != 0)
            };
            let flags = on_outline(a, b) | on_outline(b, c) << 2 | on_outline(c, a) << 4;
            self.surface.triangles.push([a, b, c, flags]);
        }
    }
}
