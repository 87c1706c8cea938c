//! What kind of move a link is, and the curve that an agent's feet follow over it.
//!
//! ```text
//!                    .-""-.  - - - - -
//!   higher          /      \          height
//!     o------------+        \  - - - -
//!     <--- lead --->         \
//!                             o lower
//! ```

use crate::{Result, Vec3, check, plan};

/// What an agent does to cross a link. It changes no route: it tells the game what to animate.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serialization", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum LinkKind {
    /// Nothing in particular.
    #[default]
    Plain,
    /// It leaps over a gap.
    Jump,
    /// It steps off a ledge.
    Drop,
    /// It climbs up a ledge, or down.
    Climb,
    /// It rides on a moving platform.
    Ride,
    /// One of the game's own.
    Custom(u32),
}

/// Its name in lower case; the game's own are `custom` and their number.
impl core::fmt::Display for LinkKind {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        match self {
            Self::Plain => f.write_str("plain"),
            Self::Jump => f.write_str("jump"),
            Self::Drop => f.write_str("drop"),
            Self::Climb => f.write_str("climb"),
            Self::Ride => f.write_str("ride"),
            Self::Custom(number) => write!(f, "custom {number}"),
        }
    }
}

/// The form of a link's [`LinkArc`], as seen from its higher end. It is the same in both directions.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serialization", derive(serde::Serialize, serde::Deserialize))]
pub struct ArcShape {
    /// How far above the higher end its top is. In world units, 0 or more.
    pub height: f32,
    /// How far it stays level with the higher end before the parabola begins. In world units, 0 or more.
    pub lead: f32,
}

impl ArcShape {
    /// What a link of this kind has between two points, unless it is given another.
    pub(crate) fn usual(kind: LinkKind, start: Vec3, end: Vec3) -> Option<Self> {
        let run = plan::distance(start, end);
        match kind {
            LinkKind::Jump => Some(Self { height: run / 4.0, lead: 0.0 }),
            LinkKind::Drop | LinkKind::Climb => Some(Self { height: 0.0, lead: run }),
            _ => None,
        }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        check::non_negative("connection.arc.height", self.height)?;
        check::non_negative("connection.arc.lead", self.lead).map(drop)
    }
}

/// The curve that an agent's feet follow over a link, for an animation.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct LinkArc {
    /// Where it leaves the ground.
    pub start: Vec3,
    /// Where it is on the ground again.
    pub end: Vec3,
    /// `None` for a straight line.
    pub shape: Option<ArcShape>,
}

impl LinkArc {
    /// The curve of this shape between two points.
    pub fn new(start: Vec3, end: Vec3, shape: Option<ArcShape>) -> Self {
        Self { start, end, shape }
    }

    /// The point at `share` of the crossing, from 0 at the start to 1 at the end. Equal steps of
    /// `share` move along the parabola as a thrown body does in equal times.
    pub fn point_at(&self, share: f32) -> Vec3 {
        let share = share.clamp(0.0, 1.0);
        match self.shape {
            _ if share == 0.0 => self.start,
            _ if share == 1.0 => self.end,
            None => plan::lerp(self.start, self.end, share),
            Some(shape) if self.start.y >= self.end.y => {
                Descent::new(self.start, self.end, shape).point_at(share)
            }
            Some(shape) => Descent::new(self.end, self.start, shape).point_at(1.0 - share),
        }
    }
}

/// An arc from its higher end to its lower.
#[derive(Clone, Copy)]
pub(crate) struct Descent {
    high: Vec3,
    /// Where the level part ends and the flight begins.
    pub brink: Vec3,
    low: Vec3,
    height: f32,
}

impl Descent {
    pub(crate) fn new(high: Vec3, low: Vec3, ArcShape { height, lead }: ArcShape) -> Self {
        let run = plan::distance(high, low);
        let brink = plan::lerp(high, low, if lead < run { lead / run } else { 1.0 }).with_y(high.y);
        Self { high, brink, low, height }
    }

    fn point_at(&self, share: f32) -> Vec3 {
        let level = plan::distance(self.high, self.brink);
        let flight = self.brink.distance(self.low) + self.height;
        let along = share * (level + flight);
        match along <= level {
            true if level > 0.0 => plan::lerp(self.high, self.brink, along / level),
            true => self.high,
            false => self.in_flight((along - level) / flight),
        }
    }

    /// The point at a share of the flight's time.
    pub(crate) fn in_flight(&self, time: f32) -> Vec3 {
        let (rise, fall) = self.roots_of_heights();
        let from_top = time * (rise + fall) - rise;
        let y = self.high.y + self.height - from_top * from_top;
        plan::lerp(self.brink, self.low, time).with_y(y)
    }

    /// The share of the flight's time after which it is highest.
    pub(crate) fn time_of_top(&self) -> f32 {
        let (rise, fall) = self.roots_of_heights();
        if rise > 0.0 { rise / (rise + fall) } else { 0.0 }
    }

    /// The times that a thrown body takes to rise and to fall are in this proportion.
    fn roots_of_heights(&self) -> (f32, f32) {
        let fall = self.height + (self.high.y - self.low.y).max(0.0);
        (landmark_common::math::sqrt(self.height), landmark_common::math::sqrt(fall))
    }
}
