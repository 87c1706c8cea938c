//! Where the edge of one face lies against that of another, as seen from above.

use core::ops::Range;

use glam::Vec4;

use super::faces::{Edge, Faces};
use super::window::Window;
use crate::nav_mesh::World;
use crate::tile::SEAM_TOLERANCE;
use crate::{Poly, Vec3, plan};

#[derive(Debug, Clone, Copy)]
pub(super) struct Contact {
    /// The other face's edge, which runs the other way.
    pub edge: u32,
    /// The stretch of that edge that is shared.
    pub span: [f32; 2],
    /// The sum of a shared point's distances along the two edges.
    offset: f32,
    /// The difference in height between them.
    step: f32,
}

impl Contact {
    /// A window on the first edge, in the frame of the other. Where it misses the shared stretch, the way
    /// walks along the edge to that, and the two ends of this walk are returned too.
    #[inline(always)]
    pub(super) fn carry(&self, window: &Window) -> (Window, Option<[f32; 2]>) {
        let (source, span) = (window.source.with_x(self.offset - window.source.x), self.span);
        let seen = [self.offset - window.span[1], self.offset - window.span[0]];
        let cost_at_source = window.cost_at_source + window.rate * self.step;
        let turned = Window { source, cost_at_source, rate: window.rate, span: seen };
        let shared = [seen[0].max(span[0]), seen[1].min(span[1])];
        if shared[0] <= shared[1] {
            return (Window { span: shared, ..turned }, None);
        }
        let nearest = if seen[1] < span[0] { span[0] } else { span[1] };
        let last_seen = turned.clamp(nearest);
        let cost_at_source = turned.cost_at(last_seen) + window.rate * (nearest - last_seen).abs();
        let source = [nearest, 0.0].into();
        (
            Window { source, cost_at_source, rate: window.rate, span: [nearest; 2] },
            Some([last_seen, nearest]),
        )
    }
}

impl Faces {
    #[inline]
    pub(super) fn contacts_of(&mut self, world: &World, edge: u32) -> Range<u32> {
        let known = self.edges[edge as usize].contacts.clone();
        known.unwrap_or_else(|| self.find_contacts(world, edge))
    }

    fn find_contacts(&mut self, world: &World, index: u32) -> Range<u32> {
        let (edge, first) = (self.edges[index as usize].clone(), self.contacts.len() as u32);
        let (slack, owner) = (4.0 * plan::slack(edge.start), self.faces[edge.face as usize].poly);
        let on_seam = slack.max(SEAM_TOLERANCE);
        if let Some(behind) = world.poly(edge.behind) {
            self.add_contacts(world, &edge, behind, on_seam);
        } else if let Some(poly) = world.poly(owner.reference) {
            self.add_contacts(world, &edge, poly, slack);
            for link in poly.links() {
                if let Some((left, right)) = world.exact_portal(poly, link)
                    && overlap(&edge, [right, left], on_seam).is_some()
                    && let Some(behind) = world.poly(link.target)
                {
                    self.add_contacts(world, &edge, behind, on_seam);
                }
            }
        }
        let contacts = first..self.contacts.len() as u32;
        self.edges[index as usize].contacts = Some(contacts.clone());
        contacts
    }

    fn add_contacts(&mut self, world: &World, edge: &Edge, poly: Poly<'_>, tolerance: f32) {
        let (faces, owner) = (self.of(world, poly), self.faces[edge.face as usize].poly.reference);
        let [first, last] =
            [faces.start, faces.end - 1].map(|face| &self.faces[face as usize].edges);
        let [from, to] = edge.ends();
        let (min, max) = (from.min(to), from.max(to));
        let reach = Vec4::new(max.x, max.z, -min.x, -min.z) + tolerance;
        let boxes = (first.start..).zip(&self.edge_boxes[first.start as usize..last.end as usize]);
        for (index, _) in boxes.filter(|(_, other)| other.cmple(reach).all()) {
            let other = &self.edges[index as usize];
            let may_touch =
                other.face != edge.face && (other.behind.is_null() || other.behind == owner);
            let shared = may_touch.then(|| overlap(edge, other.ends(), tolerance)).flatten();
            let Some([near, far]) = shared else { continue };
            let middle = 0.5 * (near + far);
            let [start, center, end] =
                [far, middle, near].map(|x| along(other, edge.point(x)).max(0.0).min(other.length));
            let step = (edge.point(middle).y - other.point(center).y).abs();
            self.contacts.push(Contact {
                edge: index,
                span: [start, end.max(start)],
                offset: middle + center,
                step,
            });
        }
    }
}

/// How far along an edge a point is that lies over or under it.
#[inline]
fn along(edge: &Edge, point: Vec3) -> f32 {
    plan::dot(point - edge.start, edge.direction) / plan::dot(edge.direction, edge.direction)
}

/// The stretch of `edge` against which a segment lies that runs the other way.
#[inline(always)]
fn overlap(edge: &Edge, [start, end]: [Vec3; 2], tolerance: f32) -> Option<[f32; 2]> {
    let [first, last] = [start, end].map(|point| plan::cross(edge.direction, point - edge.start));
    let is_aside = (first.min(last) > tolerance) | (first.max(last) < -tolerance);
    let advance = -plan::dot(edge.direction, end - start);
    let is_parallel = (first - last).abs() * edge.length.min(advance) <= 4.0 * tolerance * advance;
    (!is_aside & is_parallel & (advance > 0.0))
        .then(|| shared_stretch(edge, [start, end], tolerance))
        .flatten()
}

fn shared_stretch(edge: &Edge, [start, end]: [Vec3; 2], tolerance: f32) -> Option<[f32; 2]> {
    let [near, far] = [along(edge, end).max(0.0), along(edge, start).min(edge.length)];
    let is_close = |x: f32| plan::to_segment(edge.point(x), start, end).0 <= tolerance * tolerance;
    let least = 0.25 * edge.length.min(tolerance).min(start.distance(end));
    (far - near > least && is_close(near) && is_close(far)).then_some([near, far])
}
