//! Spans in, only the *clear* ones out: those on all of whose cell an agent of no radius can stand.
//!
//! The voxel stages let through whatever rounding could have closed. Here the spans that rounding
//! leaves in [doubt](super::doubts) are checked against the triangles. The level's true border then lies in the cells
//! next to the clear spans.

use alloc::vec::Vec;
use core::ops::Range;

use glam::IVec2;

use super::doubts::{Doubt, Doubts};
use super::findings::Findings;
use super::ledges::Cracks;
use super::probe::{Probe, Scope};
use crate::compact::NONE;
use crate::exact::face::Kind;
use crate::exact::faces::Faces;
use crate::exact::ground::{Foothold, Ground, step};
use crate::lattice::turn;
use crate::parallel::{map, ranges};
use crate::{CompactHeightfield, NULL_AREA, RecastContext};

/// Makes spans unwalkable, and takes away their links.
pub(in crate::exact) fn block(
    field: &mut CompactHeightfield,
    spans: impl IntoIterator<Item = u32>,
) {
    for span in spans {
        field.spans.areas[span as usize] = NULL_AREA;
        let links = core::mem::replace(&mut field.spans.links[span as usize], [NONE; 4]);
        for (direction, neighbour) in links.into_iter().enumerate() {
            field.spans.links[neighbour as usize][direction ^ 2] = NONE;
        }
    }
}

/// The walkable spans that are not clear, and what makes them so.
pub(in crate::exact) fn unclear_spans(
    ctx: &RecastContext,
    ground: Ground,
    faces: &Faces,
) -> (Vec<u32>, Findings) {
    let bands = ranges(ground.field.height(), ground.field.parts(ctx));
    let mut checks = map(bands, |rows| {
        let mut check = Check::new(ground, faces);
        check.rows(rows);
        check
    })
    .into_iter();
    let mut check = checks.next().unwrap_or_else(|| Check::new(ground, faces));
    for other in checks {
        check.unclear.extend(other.unclear);
        check.leads.extend(other.leads);
        check.findings.append(other.findings);
    }
    check.add_leads_from(faces);
    check.follow_leads();
    check.findings.index(ground.field.len());
    (check.unclear, check.findings)
}

struct Check<'a> {
    ground: Ground<'a>,
    probe: Probe<'a>,
    doubts: Doubts<'a>,
    unclear: Vec<u32>,
    findings: Findings,
    /// Spans to look at, since something in the way goes on into their cells.
    leads: Vec<Foothold>,
}

impl<'a> Check<'a> {
    fn new(ground: Ground<'a>, faces: &'a Faces) -> Self {
        Self {
            ground,
            probe: Probe::new(ground, faces),
            doubts: Doubts::new(ground),
            unclear: Vec::new(),
            findings: Findings::default(),
            leads: Vec::new(),
        }
    }

    fn rows(&mut self, rows: Range<usize>) {
        let (ground, doubts) = (self.ground, self.doubts);
        // A tile's outermost cells are too far out to bear on its mesh.
        let rim = i32::from(ground.field.frame.voxel_rules.border > 0);
        let inner = [IVec2::splat(rim), ground.size() - rim];
        ground.for_each_span(rows, |at| {
            let doubt = doubts.of(at.span);
            if doubt != Doubt::None && (at.cell().cmpge(inner[0]) & at.cell().cmplt(inner[1])).all()
            {
                self.settle(at, doubt);
            }
        });
    }

    #[inline(never)]
    fn settle(&mut self, at: Foothold, doubt: Doubt) {
        match doubt {
            Doubt::None => (),
            Doubt::Hopeless => self.unclear.push(at.span),
            Doubt::Ledge if self.is_on_one_face(at) => (),
            Doubt::Ledge => _ = self.probe_span(at, Scope::OnlyGround, Cracks::Narrow),
            Doubt::Lintel => self.probe_lintels(at),
            Doubt::Anything => {
                let cracks =
                    if self.doubts.is_inside(at.span) { Cracks::Wide } else { Cracks::Narrow };
                if !self.probe_span(at, Scope::Everything, cracks) {
                    self.probe_lintels(at);
                }
            }
        }
    }

    /// Whether one walkable face covers a span's cell at the height of its floor, as most do beside a wall.
    fn is_on_one_face(&self, at: Foothold) -> bool {
        let (floor, half_side) = (self.ground.floor(at), 0.5 - self.ground.rules.crack);
        let lowest = floor - 1.01 * self.ground.space.cell_height;
        let (heights, mut is_covered) = ([lowest, floor + 0.01], false);
        self.probe.faces.for_each_facing_up(at.cell(), heights, |face| {
            let top = face.plane().height(at.centre()) + face.plane().spread(0.5);
            is_covered |= (face.kind == Kind::Walkable) & (heights[0] <= top) & (top <= heights[1])
                && face.overlap(at.centre(), half_side).is_whole;
        });
        is_covered
    }

    fn probe_lintels(&mut self, at: Foothold) {
        let (ground, doubts) = (self.ground, self.doubts);
        let neighbours = (0..4).filter_map(|side| ground.neighbour(at, side));
        for next in neighbours.filter(|next| doubts.may_have_lintel(at.span, next.span)) {
            if let Some(tread) = self.probe.face_of(next) {
                self.probe.enter(at.cell(), tread.plane());
                self.probe.find_obstacles();
                self.reject_if_found(at);
            }
        }
    }

    /// Notes the result, and returns whether the span is unclear.
    fn probe_span(&mut self, at: Foothold, scope: Scope, cracks: Cracks) -> bool {
        self.probe.enter_span(at, scope);
        self.probe.search(cracks);
        if self.reject_if_found(at) {
            self.findings.add(at.span, &self.probe);
            return true;
        }
        let is_steep = self.probe.others.iter().any(|face| face.kind == Kind::Steep);
        let is_in_the_air = (cracks == Cracks::Narrow || is_steep) && !self.probe.has_ground();
        self.unclear.extend(is_in_the_air.then_some(at.span));
        is_in_the_air
    }

    /// Notes a span as unclear if the probe has found anything, and the cells that that leads into.
    fn reject_if_found(&mut self, at: Foothold) -> bool {
        if self.probe.found.is_empty() {
            return false;
        }
        self.unclear.push(at.span);
        let (ground, [min, max]) =
            (self.ground, self.probe.found_bounds().map(|corner| corner - at.centre()));
        let is_reached = |side: usize| {
            let outwards = step(side).as_dvec2();
            min.dot(outwards).max(max.dot(outwards)) >= 0.5 - 2.0 * ground.rules.crack
        };
        for side in (0..4).filter(|&side| is_reached(side)) {
            let next = ground.neighbour(at, side);
            let diagonal = next
                .filter(|_| is_reached(turn(side)))
                .and_then(|next| ground.neighbour(next, turn(side)));
            // Those at the edge are probed anyway.
            let is_lead = |next: &Foothold| self.doubts.is_inside(next.span);
            self.leads.extend(next.into_iter().chain(diagonal).filter(is_lead));
        }
        true
    }

    /// Barriers and volumes are not rasterized, and a steep flank can pass for several steps.
    fn add_leads_from(&mut self, faces: &Faces) {
        let (ground, mut covered, mut flanks) = (self.ground, Vec::new(), Vec::new());
        for face in faces.iter() {
            let [bottom, top] = face.heights();
            match face.kind {
                Kind::Walkable | Kind::Wall => (),
                Kind::Steep => faces.for_each_cell(face, |cell| {
                    let floors = bottom..=top + ground.space.cell_height;
                    flanks.extend(
                        ground.column(cell).filter(|&at| floors.contains(&ground.floor(at))),
                    );
                }),
                Kind::Barrier | Kind::Volume => faces.for_each_cell(face, |cell| {
                    covered.extend(ground.column(cell).filter(|&at| {
                        let [low, high] = ground.heights(at);
                        bottom - ground.rules.height <= high && low <= top
                    }));
                }),
            }
        }
        for spans in [&mut covered, &mut flanks] {
            spans.sort_unstable();
            spans.dedup();
        }
        flanks.retain(|&at| self.doubts.is_uneven_around(at));
        self.leads.extend(covered.into_iter().chain(flanks));
    }

    /// Follows all that is in the way into cells where the voxels may have taken it for a step.
    fn follow_leads(&mut self) {
        let mut is_seen = alloc::vec![false; self.ground.field.len()];
        self.unclear.iter().for_each(|&span| is_seen[span as usize] = true);
        while let Some(at) = self.leads.pop() {
            if !core::mem::replace(&mut is_seen[at.span as usize], true) {
                self.probe_span(at, Scope::Everything, Cracks::Wide);
            }
        }
    }
}
