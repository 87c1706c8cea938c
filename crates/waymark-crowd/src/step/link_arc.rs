//! Carries an agent along the arc of a link, at its own speed on average and in the arc's own rhythm.

use waymark::LinkArc;

use crate::Vec3;

/// An arc's length is that of so many chords.
const CHORDS: u8 = 8;

/// Where a stride has led.
pub(super) enum Stride {
    /// To this point, and this share of the arc.
    To(Vec3, f32),
    /// To the end, which was so far away.
    Landed(f32),
}

/// Goes `length` further from `position`, which is at `share` of the arc. At 0 it may be beside the start,
/// and walks there first: an arc that was moved to where the agent stands could cut through the ledge.
pub(super) fn stride(arc: &LinkArc, (position, share): (Vec3, f32), length: f32) -> Stride {
    let approach = if share == 0.0 { position.distance(arc.start) } else { 0.0 };
    if length < approach {
        return Stride::To(position.move_towards(arc.start, length), 0.0);
    }
    let point = |chord: u8| arc.point_at(f32::from(chord) / f32::from(CHORDS));
    let whole: f32 = (0..CHORDS).map(|chord| point(chord).distance(point(chord + 1))).sum();
    let left = approach + (1.0 - share) * whole;
    if left <= length {
        return Stride::Landed(left);
    }
    let share = share + (length - approach) / whole;
    Stride::To(arc.point_at(share), share)
}
