//! A probed cell in, the parts of its faces that lie between the climb and head height out.

use glam::{DVec2, DVec3};

use super::probe::Probe;
use crate::exact::convex::{Convex, Line, Plane, edges};
use crate::exact::face::{Face, Kind};
use crate::exact::interval::Interval;

impl Probe<'_> {
    /// Adds what lies in the band.
    pub(super) fn find_obstacles(&mut self) {
        let (rules, base) = (self.ground.rules, self.base);
        // A ceiling that clears the base can still be too low over a step.
        let treads = self.floors.iter().filter(|floor| self.is_tread(floor));
        let highest_tread = treads.map(|floor| floor.gaps[1]).fold(0.0, f64::max);
        let top = rules.height + highest_tread.min(self.tread_reach);
        for index in 0..self.floors.len() {
            let floor = self.floors[index];
            if floor.gaps[1] > self.tread_reach && floor.gaps[0] <= top {
                self.add_in_band(floor.face, self.beside, self.tread_reach, top);
            }
        }
        for index in 0..self.others.len() {
            let face = self.others[index];
            let [least, most] = base.gaps(face.corners());
            let bottom = match face.kind {
                Kind::Volume => {
                    self.add_volume(face, face.heights()[1]);
                    continue;
                }
                // One that is flush with the ground is not in the way.
                Kind::Barrier => rules.height / 200.0,
                _ if most <= rules.climb => continue,
                Kind::Steep => self.bottom_of_band_on(face),
                _ => rules.climb,
            };
            if most < bottom || least > top {
                continue;
            }
            if face.is_upright && least <= rules.height {
                self.add_upright(face, [bottom, rules.height]);
            } else {
                self.add_in_band(face, base, bottom, top);
            }
        }
    }

    /// Adds the highest point of the steep faces, for a cell in which they stay below the band.
    pub(super) fn find_top_of_flank(&mut self) {
        let (base, mut top) = (self.base, (self.ground.rules.climb / 4.0, None));
        for index in 0..self.others.len() {
            if self.others[index].kind == Kind::Steep {
                let part = self.part_of(self.others[index]);
                for &corner in &self.arena[part] {
                    let rank = (base.gap(corner), Some(corner.truncate().to_array()));
                    top = if rank > top && rank.0 <= self.ground.rules.climb { rank } else { top };
                }
            }
        }
        // A thinner agent would get onto the face.
        if self.ground.rules.keeps_off_border_cells() {
            self.found.extend(top.1.map(DVec2::from));
        }
    }

    /// The height above the base from which a steep face is in the way.
    fn bottom_of_band_on(&self, steep: &Face) -> f64 {
        let rules = self.ground.rules;
        // An agent that stands downhill meets a leaning wall lower down, and so nearer.
        let touched = 0.9 * rules.climb - self.base.gradient.length() * (rules.radius + 1.0);
        // However thin it is, it must not stand on the face itself.
        let over_its_foot = (steep.plane().gradient - self.base.gradient).length() * rules.radius;
        touched.min(over_its_foot).max(0.0)
    }

    /// In the plan, an upright face is only its first edge.
    #[inline]
    fn add_upright(&mut self, face: &Face, [bottom, top]: [f64; 2]) {
        let &[start, end, apex] = face.corners();
        let (from, along) = (start.truncate(), (end - start).truncate());
        let mut part = Interval::WHOLE.within_box([from, from + along], self.square());
        if part.is_empty() {
            return;
        }
        let apex_share =
            (apex.truncate() - from).dot(along) / along.length_squared().max(f64::MIN_POSITIVE);
        let corners = [(0.0, start), (1.0, end), (apex_share, apex)]
            .map(|(share, at)| [share, self.base.gap(at)]);
        part = part.and(Interval::of_triangle(corners, [bottom, top]));
        if !part.is_empty() {
            self.found.extend(part.ends().map(|share| from + along * share));
        }
    }

    /// Adds the part of a face that is more than `bottom` above `ground`, and too low to pass under.
    fn add_in_band(&mut self, face: &Face, ground: Plane, bottom: f64, top: f64) {
        let (rules, base, part) = (self.ground.rules, self.base, self.part_of(face));
        if self.arena[part].is_empty() {
            return;
        }
        let part = self.arena.clip(part, |at| bottom - ground.gap(at));
        let in_band = self.arena.clip(part, |at| base.gap(at) - rules.height);
        self.add(in_band);
        if top <= rules.height + rules.crack || in_band == part {
            return;
        }
        for index in 0..self.floors.len() {
            let floor = self.floors[index];
            if self.is_tread(&floor)
                && floor.gaps[1] > rules.crack
                && !core::ptr::eq(floor.face, face)
            {
                let ceiling = self.arena.clip(part, |at| rules.height - base.gap(at));
                let low = self.arena.clip(ceiling, |at| floor.face.plane().gap(at) - rules.height);
                let over_tread = edges(floor.face.corners()).fold(low, |part, ends| {
                    let [from, to] = ends.map(DVec3::truncate);
                    let side = Line::through(from, to);
                    self.arena.clip(part, |at| side.outside(at))
                });
                self.add(over_tread);
            }
        }
    }

    fn add_volume(&mut self, bottom: &Face, top: f64) {
        let (base, slack) = (self.base, self.ground.rules.crack);
        let part = self.part_of(bottom);
        let part = self.arena.clip(part, |at| base.gap(at) - slack);
        let part = self.arena.clip(part, |at| base.height(at.truncate()) - top - slack);
        self.add(part);
    }

    #[inline]
    fn part_of(&mut self, face: &Face) -> Convex {
        self.arena.truncate(0);
        let whole = self.arena.add(*face.corners());
        self.arena.clip_to_square(whole, self.square())
    }

    #[inline]
    fn add(&mut self, obstacle: Convex) {
        self.found.extend(self.arena[obstacle].iter().map(|corner| corner.truncate()));
    }
}
