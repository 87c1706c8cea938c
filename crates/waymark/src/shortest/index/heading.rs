//! Directions in plan view as small integers, so that a search can tell a taut turn without any geometry.

use crate::shortest::point::Point;

/// A heading has so many bits, and the rest of a word is free for a row.
pub(super) const HEADING_BITS: u32 = 9;

/// An arc that is shorter than this may join two points that are one but for rounding, and has no direction.
pub(super) const NO_LENGTH: f32 = 0.05;

const HALF_TURN: i32 = 1 << 15;

/// Headings that differ by less may be the same but for rounding.
const TOLERANCE: i32 = 2 << (16 - HEADING_BITS);

/// It grows, though not evenly, as a direction turns to the left. Opposite directions differ by exactly half of its range.
#[derive(Clone, Copy)]
pub(super) struct Heading(pub u16);

/// The directions from a corner that its walls enclose.
#[derive(Clone, Copy)]
pub(super) struct Wedge {
    middle: Heading,
    half_width: u16,
}

/// The directions in which a path may go on.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Sector {
    first: u16,
    width: u16,
}

impl Heading {
    #[inline(always)]
    pub(super) fn of(way: Point) -> Self {
        let [x, z] = way.to_array();
        let within_half = 1.0 - x / (x.abs() + z.abs());
        Self((within_half.copysign(z) * (HALF_TURN / 2) as f32) as i32 as u16)
    }

    /// From less than half a turn one way to as much the other.
    #[inline(always)]
    fn turn_to(self, other: Self) -> i32 {
        (other.0.wrapping_sub(self.0) as i16).into()
    }
}

impl Wedge {
    /// That of a point with no walls, which paths pass in any direction.
    pub(super) const NONE: Self = Self { middle: Heading(0), half_width: u16::MAX };

    /// From the wall that arrives at a corner, turning right, to the wall that leaves it.
    pub(super) fn between(walls: [Point; 2]) -> Self {
        let [next, previous] = walls.map(Heading::of);
        // Rounding can put the two sides of a thin wall the wrong way round.
        let width =
            Some(previous.0.wrapping_sub(next.0)).filter(|&width| width < 3 << 14).unwrap_or(0);
        Self { middle: Heading(next.0.wrapping_add(width / 2)), half_width: width / 2 }
    }

    #[inline(always)]
    pub(super) fn has_walls(self) -> bool {
        self.half_width != u16::MAX
    }

    /// Whether a ray leaves the corner with the wedge behind it, and so is no tangent.
    #[inline(always)]
    pub(super) fn faces_away(self, ray: Heading) -> bool {
        !self.is_tangent(ray) & (ray.turn_to(self.middle).abs() > HALF_TURN / 2)
    }

    /// Whether a line has the wedge on one side.
    #[inline(always)]
    pub(super) fn is_tangent(self, line: Heading) -> bool {
        let from_square = (line.turn_to(self.middle).abs() - HALF_TURN / 2).abs();
        !self.has_walls() | (from_square <= HALF_TURN / 2 - i32::from(self.half_width) + TOLERANCE)
    }

    /// A shortest path that arrives along a tangent goes straight on, or turns towards the wedge.
    #[inline(always)]
    pub(super) fn taut_after(self, arrival: Heading) -> Sector {
        let turn = arrival.turn_to(self.middle);
        if !self.has_walls() || turn.abs() > HALF_TURN - 2 * TOLERANCE {
            return Sector::ALL;
        }
        let first = arrival.0.wrapping_add((turn.min(0) - TOLERANCE) as u16);
        Sector { first, width: (turn.abs() + 2 * TOLERANCE) as u16 }
    }
}

impl Sector {
    pub(super) const ALL: Self = Self { first: 0, width: u16::MAX };

    #[inline(always)]
    pub(super) fn straight_on(heading: Heading) -> Self {
        Self { first: heading.0, width: 0 }
    }

    /// One that holds both.
    #[inline]
    pub(super) fn joined_with(self, other: Self) -> Self {
        let stretched = |from: Self, over: Self| {
            let width = u32::from(over.first.wrapping_sub(from.first)) + u32::from(over.width);
            u16::try_from(width)
                .map_or(Self::ALL, |width| Self { first: from.first, width: width.max(from.width) })
        };
        let [a, b] = [stretched(other, self), stretched(self, other)];
        if b.width < a.width { b } else { a }
    }

    #[inline(always)]
    pub(super) fn holds(self, heading: Heading) -> bool {
        heading.0.wrapping_sub(self.first) <= self.width
    }
}
