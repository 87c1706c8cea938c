//! All that the stages read: the mesh and the solids. It notes where they have looked, so that their
//! results can be kept until something changes there.

use alloc::vec::Vec;
use core::cell::Cell;
use core::ops::ControlFlow;

use super::frame::{Face, Frame, Lane, Triangle, bounds_of};
use super::limits::Limits;
use super::loose_grid::{LooseGrid, touch};
use crate::bounds::Bounds;
use crate::nav_mesh::World;
use crate::{Poly, Vec3};

pub(super) struct Surroundings<'a> {
    pub world: &'a World,
    pub limits: &'a Limits,
    triangles: &'a LooseGrid<Triangle>,
    looked_at: Cell<Bounds>,
}

impl<'a> Surroundings<'a> {
    pub(super) fn new(
        world: &'a World,
        triangles: &'a LooseGrid<Triangle>,
        limits: &'a Limits,
    ) -> Self {
        Self { world, limits, triangles, looked_at: Cell::new(Bounds::EMPTY) }
    }

    /// The box around all that has been read.
    pub(super) fn looked_at(&self) -> Bounds {
        self.looked_at.get()
    }

    pub(super) fn note(&self, area: Bounds) {
        self.looked_at.set(self.looked_at.get().union(area));
    }

    /// Visits the polygons whose boxes touch `area`.
    pub(super) fn visit_polys(&self, area: Bounds, mut visit: impl FnMut(Poly<'a>)) {
        self.note(area);
        let _ = self.world.polys_within::<()>(&area, |tile, index| {
            visit(Poly::ground(tile, index));
            ControlFlow::Continue(())
        });
    }

    /// Visits the solid triangles that touch a box of a frame.
    pub(super) fn visit_faces(&self, frame: &Frame, area: Bounds, mut visit: impl FnMut(Face)) {
        let in_world = frame.world_bounds(area);
        self.note(in_world);
        self.triangles.touching(&in_world, |&[a, b, c]| {
            let corners = [frame.local(a), frame.local(b), frame.local(c)];
            let bounds = bounds_of(&corners);
            if touch(&bounds, &area) {
                visit(Face { corners, bounds });
            }
        });
    }

    /// The triangles that can bear on some lanes, and on all between them.
    pub(super) fn faces_near(&self, frame: &Frame, lanes: impl Iterator<Item = Lane>) -> Vec<Face> {
        let Limits { agent, radius, step, .. } = *self.limits;
        let Bounds { min, max } = Bounds::of(lanes.flat_map(|lane| [lane.start, lane.end]));
        let below = Vec3::splat(radius).with_y(step.max(2.0 * agent.cell_height) + radius / 2.0);
        let above = Vec3::splat(radius).with_y(agent.height + self.limits.jump_arc(0.0).height);
        let mut faces = Vec::with_capacity(USUAL_FACES);
        self.visit_faces(frame, Bounds { min: min - below, max: max + above }, |face| {
            faces.push(face);
        });
        faces
    }
}

/// Few landings have more triangles near them.
const USUAL_FACES: usize = 64;
