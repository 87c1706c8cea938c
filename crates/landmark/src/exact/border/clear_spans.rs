//! Spans in, only the *clear* ones out: those on all of whose cell an agent of no radius can stand.
//!
//! The voxel stages let through whatever rounding could have closed. Here the spans that rounding
//! leaves in [doubt](super::doubts) are checked against the triangles. The level's true border then lies in the cells
//! next to the clear spans.

use alloc::vec::Vec;

use super::blocking::{Clearing, Unclear, spans_outside};
use super::doubts::{Doubt, Doubts};
use super::findings::Findings;
use super::gather::Scope;
use super::ledges::Cracks;
use super::probe::Probe;
use crate::exact::faces::{Class, Faces};
use crate::exact::ground::{Foothold, Ground};
use crate::lattice::turn;
use crate::parallel::{map, ranges};
use crate::{NULL_AREA, RecastContext};

/// Checks the spans that are in doubt.
pub(in crate::exact) fn unclear_spans(
    ctx: &RecastContext,
    ground: Ground,
    faces: &Faces,
) -> Unclear {
    let marks = Doubts::new(ground).marks();
    let mut checks = map(ranges(ground.field.height(), ground.field.parts(ctx)), |rows| {
        let mut check = Check::new(ground, faces);
        ground.for_each_marked(rows, &marks, |at| check.settle(at, &marks));
        check
    })
    .into_iter();
    let mut check = checks.next().unwrap_or_else(|| Check::new(ground, faces));
    for other in checks {
        check.unclear.extend(other.unclear);
        check.searched.extend(other.searched);
        check.leads.extend(other.leads);
        check.findings.append(other.findings);
    }
    check.add_leads_from(faces);
    check.follow_leads();
    check.findings.index();
    check.unclear.extend(spans_outside(ground));
    Unclear { spans: check.unclear, clearing: Clearing { findings: check.findings, marks } }
}

struct Check<'a> {
    ground: Ground<'a>,
    probe: Probe<'a>,
    doubts: Doubts<'a>,
    unclear: Vec<u32>,
    findings: Findings,
    /// Spans in whose cells everything has been looked at.
    searched: Vec<u32>,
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
            searched: Vec::new(),
            leads: Vec::new(),
        }
    }

    #[inline(never)]
    fn settle(&mut self, at: Foothold, marks: &[u8]) {
        if !self.ground.window.contains(at.cell()) {
            return;
        }
        let Some(doubt) = self.doubts.of(at.span, marks) else { return self.unclear.push(at.span) };
        let is_unclear = match doubt {
            Doubt::Ledge => self.probe_span(at, Scope::OnlyGround, Cracks::Narrow),
            Doubt::Rise => {
                self.may_be_on_flank(at) && self.probe_span(at, Scope::Everything, Cracks::Wide)
            }
            Doubt::Anything => {
                let cracks =
                    if self.doubts.is_inside(at.span) { Cracks::Wide } else { Cracks::Narrow };
                self.probe_span(at, Scope::Everything, cracks)
            }
        };
        if !is_unclear && doubt != Doubt::Ledge {
            self.probe_lintels(at);
        }
    }

    /// A steep flank can pass for several steps.
    fn may_be_on_flank(&self, at: Foothold) -> bool {
        let floor = self.ground.floor(at);
        let heights = [floor - self.ground.space.cell_height, floor];
        self.probe.faces.has_any(at.cell(), Class::Steep, heights)
            && self.doubts.is_uneven_around(at)
    }

    fn probe_lintels(&mut self, at: Foothold) {
        let (ground, doubts) = (self.ground, self.doubts);
        if doubts.has_ample_headroom(at.span) {
            return;
        }
        let neighbours = (0..4).filter_map(|side| ground.neighbour(at, side));
        for next in neighbours.filter(|next| doubts.may_have_lintel(at.span, next.span)) {
            if let Some(tread) = self.probe.face_of(next) {
                self.probe.enter(at.cell(), tread.plane());
                self.probe.search_band();
                self.reject_if_found(at);
            }
        }
    }

    /// Notes the result, and returns whether the span is unclear.
    fn probe_span(&mut self, at: Foothold, scope: Scope, cracks: Cracks) -> bool {
        if !self.probe.enter_span(at, scope) {
            return false;
        }
        self.probe.search(cracks);
        if self.reject_if_found(at) {
            self.findings.add(at.cell(), &self.probe);
            return true;
        }
        self.searched.extend(matches!(scope, Scope::Everything).then_some(at.span));
        let is_steep = self.probe.steep_faces().next().is_some();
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
        let (ground, extents) = (self.ground, self.probe.extremes().extents());
        let is_reached = |side: usize| extents[side] >= 0.5 - 2.0 * ground.rules.crack;
        for side in (0..4).filter(|&side| is_reached(side)) {
            let next = ground.neighbour(at, side);
            let diagonal = next
                .filter(|_| is_reached(turn(side)))
                .and_then(|next| ground.neighbour(next, turn(side)));
            self.leads.extend(next.into_iter().chain(diagonal));
        }
        true
    }

    /// Barriers and volumes are not rasterized, so the spans that they may reach must be probed.
    fn add_leads_from(&mut self, faces: &Faces) {
        let (ground, mut is_lead) = (self.ground, Vec::new());
        let [under, over] = ground.heights_about_floor();
        for face in faces.markup() {
            is_lead.resize(ground.field.len(), false);
            let [bottom, top] = face.heights();
            let floors = bottom - ground.rules.height - over..=top - under;
            faces.for_each_cell(face, |cell| {
                let reached = ground.column(cell).filter(|&at| floors.contains(&ground.floor(at)));
                self.leads.extend(
                    reached.filter(|at| !core::mem::replace(&mut is_lead[at.span as usize], true)),
                );
            });
        }
    }

    /// Follows all that is in the way into cells where the voxels may have taken it for a step.
    fn follow_leads(&mut self) {
        let mut is_seen = alloc::vec![false; self.ground.field.len()];
        self.unclear.iter().chain(&self.searched).for_each(|&span| is_seen[span as usize] = true);
        while let Some(at) = self.leads.pop() {
            let matters = self.ground.window.contains(at.cell())
                && self.ground.field.spans.areas[at.span as usize] != NULL_AREA;
            if matters && !core::mem::replace(&mut is_seen[at.span as usize], true) {
                self.probe_span(at, Scope::Everything, Cracks::Wide);
            }
        }
    }
}
