//! Erosion: takes the agent's radius off the walkable ground, so that the agent can be a point.
//!
//! A span goes if any part of its cell is nearer than the radius to a cell that it cannot step into.
//! The work starts from the spans on the boundary, so open ground costs next to nothing.

use alloc::vec::Vec;
use core::iter::successors;

use fearless_simd::dispatch;

use crate::compact::{Boundary, Chamfer, NONE, Spans, set_bits};
use crate::lattice::{NEG_X, NEG_Z, POS_X, POS_Z, turn};
use crate::simd::simd_level;
use crate::{CompactHeightfield, NULL_AREA, RecastContext, TimerCategory};

/// Makes every span unwalkable that is closer than `radius` cells to a wall or a ledge.
#[doc(alias = "rcErodeWalkableArea")]
pub fn erode_walkable_area(ctx: &RecastContext, field: &mut CompactHeightfield, radius: i32) {
    let (radius, quirks) = (radius.clamp(0, 30_000) as u16, field.frame.quirks);
    let radius = if quirks.wraps_wide_radius() { radius & 0x7f } else { radius };
    if radius == 0 {
        return;
    }
    ctx.timed(TimerCategory::Erode, || {
        field.find_packets();
        if radius == 2 && field.two_way {
            erode_two_cells(field);
        } else if quirks.overrates_diagonal_distances() {
            erode_by_chamfer(field, radius);
        } else {
            erode_by_disc(field, radius);
        }
    });
}

/// The spans that are unwalkable, or cannot step to every side.
fn boundary(Spans { packets, areas, .. }: &Spans) -> Vec<u32> {
    let mut spans = packets.rim.clone();
    if areas[1..].contains(&NULL_AREA) {
        dispatch!(simd_level(), simd => for packet in &packets.linked {
            let lanes = packet.lanes() & !packet.within_walkable(simd, areas);
            spans.extend(set_bits(lanes.into()).map(|lane| packet.first + lane as u32));
        });
    }
    spans
}

/// Takes the boundary, and the eight spans round each of its own.
///
/// That is the chamfer's result. The exact disc is a square at this size, which would narrow every
/// diagonal passage by most of the radius. The two differ only in that the chamfer keeps the corner
/// cells, whose middles are 2.12 cells away.
fn erode_two_cells(field: &mut CompactHeightfield) {
    let boundary = boundary(&field.spans);
    // Asking for the areas is what outdates the distance field.
    let len = field.areas_mut().len();
    let (links, areas) = (&field.spans.links[..len], &mut field.spans.areas[..len]);
    for span in boundary {
        areas[span as usize] = NULL_AREA;
        for (dir, side) in links[span as usize].into_iter().enumerate() {
            areas[side as usize] = NULL_AREA;
            areas[links[side as usize][turn(dir)] as usize] = NULL_AREA;
        }
    }
}

fn erode_by_chamfer(field: &mut CompactHeightfield, radius: u16) {
    let mut chamfer = Chamfer::default();
    chamfer.measure(field, Boundary::OfWalkable);
    for (area, half_cells) in field.areas_mut().iter_mut().zip(chamfer.distances) {
        *area = if half_cells < 2 * radius { NULL_AREA } else { *area };
    }
}

/// Euclidean distance is separable (Saito and Toriwaki, 1994): the gap to the nearest blocked cell of
/// its row gives each span a chord of the agent's disc, which then spreads along z.
fn erode_by_disc(field: &mut CompactHeightfield, radius: u16) {
    let mut chords = Chords::along_rows(&field.spans, radius);
    chords.spread_along_z(&field.spans.links);
    for (area, reach) in field.areas_mut().iter_mut().zip(chords.reach) {
        *area = if reach > 0 { NULL_AREA } else { *area };
    }
}

struct Chords {
    /// For each span, the cells on either side along z that go with it, itself included.
    reach: Vec<u16>,
    /// The spans in the middle of a chord.
    middles: Vec<u32>,
}

impl Chords {
    fn along_rows(spans: &Spans, radius: u16) -> Self {
        let Spans { areas, links, .. } = spans;
        let is_walkable = |span: &u32| areas[*span as usize] != NULL_AREA;
        let step = |span: u32, dir: usize| Some(links[span as usize][dir]).filter(is_walkable);
        let reach_by_gap: Vec<u16> = (0..radius).map(|gap| half_chord(radius, gap) + 1).collect();
        let mut chords = Self { reach: alloc::vec![0; areas.len()], middles: Vec::new() };
        for span in boundary(spans).into_iter().filter(is_walkable) {
            if step(span, NEG_Z).is_none() || step(span, POS_Z).is_none() {
                chords.add(span, radius);
            }
            for (blocked, away) in [(NEG_X, POS_X), (POS_X, NEG_X)] {
                if step(span, blocked).is_none() {
                    let row = successors(Some(span), |&span| step(span, away));
                    row.zip(&reach_by_gap).for_each(|(span, &reach)| chords.add(span, reach));
                }
            }
        }
        chords
    }

    fn add(&mut self, middle: u32, reach: u16) {
        let known = &mut self.reach[middle as usize];
        if *known == 0 {
            self.middles.push(middle);
        }
        *known = reach.max(*known);
    }

    /// A chord stops where it meets one that reaches as far.
    fn spread_along_z(&mut self, links: &[[u32; 4]]) {
        for &middle in &self.middles {
            for dir in [POS_Z, NEG_Z] {
                let mut span = middle;
                for reach in (1..self.reach[middle as usize]).rev() {
                    span = links[span as usize][dir];
                    if span == NONE || self.reach[span as usize] >= reach {
                        break;
                    }
                    self.reach[span as usize] = reach;
                }
            }
        }
    }
}

/// The rows on each side in which a cell is within `radius` of one that is `gap` whole cells away on x.
fn half_chord(radius: u16, gap: u16) -> u16 {
    let square = u32::from(radius).pow(2) - u32::from(gap).pow(2);
    (square - 1).isqrt() as u16 + 1
}
