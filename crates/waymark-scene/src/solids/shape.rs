//! One geometry or obstacle and a segment in, where they first meet out.
//!
//! The segment is taken into the thing's own space. An obstacle is convex, so there each of its faces
//! cuts a piece off the segment, and what is left is inside (Cyrus and Beck, 1978).

use glam::{DVec2, Vec3Swizzles};
use landmark_common::Placement;
use landmark_common::casting::Segment;
use landmark_common::geometry::polygon_area_xz;

use crate::item::Extent;
use crate::{Geometry, Item, ItemKind, Obstacle, Shape, Vec3};

pub(super) struct Solid {
    pub(super) extent: Extent,
    placement: Placement,
    form: Form,
}

enum Form {
    Triangles(Geometry),
    /// An obstacle: a section in plan view, between two heights.
    Extruded {
        section: Section,
        heights: [f32; 2],
    },
}

#[derive(PartialEq)]
enum Section {
    Circle {
        center: DVec2,
        radius: f64,
    },
    /// Each side as a point on it and a normal that points out.
    Polygon(Vec<[DVec2; 2]>),
}

/// The shares of a segment's length at which it enters something and leaves it.
type Stretch = [f64; 2];

impl Solid {
    /// Roughly where an item is, if it is solid. It measures no shape.
    pub(super) fn place_of(item: &Item) -> Option<Vec3> {
        match &item.kind {
            ItemKind::Geometry(geometry) => geometry.bounds().map(|(min, max)| min.midpoint(max)),
            ItemKind::Obstacle(obstacle) => Some(obstacle.transform.apply(obstacle.position())),
            _ => None,
        }
    }

    pub(super) fn of_item(item: &Item) -> Option<Self> {
        match &item.kind {
            ItemKind::Geometry(geometry) => Self::of_geometry(geometry),
            ItemKind::Obstacle(obstacle) => Some(Self::of_obstacle(obstacle)),
            _ => None,
        }
    }

    pub(super) fn of_geometry(geometry: &Geometry) -> Option<Self> {
        let (extent, placement) = (geometry.bounds()?, Placement::of(&geometry.transform));
        Some(Self { extent, placement, form: Form::Triangles(geometry.clone()) })
    }

    pub(super) fn of_obstacle(obstacle: &Obstacle) -> Self {
        let shape = obstacle.shape();
        let form = Form::Extruded { section: Section::of(&shape), heights: shape.heights() };
        Self { extent: obstacle.bounds(), placement: Placement::of(&obstacle.transform), form }
    }

    /// Whether every segment meets both at the same place.
    pub(super) fn is_same(&self, other: &Self) -> bool {
        use Form::{Extruded, Triangles};
        let is_same_form = || match (&self.form, &other.form) {
            (Triangles(a), Triangles(b)) => a == b,
            (
                Extruded { section, heights },
                Extruded { section: theirs, heights: their_heights },
            ) => (section, heights) == (theirs, their_heights),
            _ => false,
        };
        self.placement == other.placement && is_same_form()
    }

    /// The share of the segment at which it first meets this, unless that is beyond `limit`. One that
    /// starts inside an obstacle meets it at once.
    pub(super) fn cast(&self, segment: &Segment, limit: f64) -> Option<f64> {
        segment.enters(self.extent, limit)?;
        let (section, [bottom, top]) = match &self.form {
            Form::Triangles(geometry) => return geometry.cast(&self.placement, segment, limit),
            Form::Extruded { section, heights } => (section, heights.map(f64::from)),
        };
        let Segment { start, along, .. } = segment.before(&self.placement, Vec3::ONE);
        let stretch = clip([0.0, limit], start.y - top, along.y)?;
        let stretch = clip(stretch, bottom - start.y, -along.y)?;
        section.clip(stretch, start.xz(), along.xz()).map(|[enter, _]| enter)
    }
}

impl Section {
    fn of(shape: &Shape) -> Self {
        if let Shape::Cylinder { base, radius, .. } = *shape {
            return Self::Circle { center: base.xz().as_dvec2(), radius: radius.into() };
        }
        let outline = shape.outline();
        let outward = if polygon_area_xz(&outline) < 0.0 { -1.0 } else { 1.0 };
        let corners = outline.iter().map(|corner| corner.xz().as_dvec2());
        let edges = corners.clone().zip(corners.clone().cycle().skip(1));
        let mut sides: Vec<_> =
            edges.map(|(from, to)| [from, (to - from).perp() * outward]).collect();
        // A box without thickness has sides of no length, which would not end it.
        let (min, max) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        let (min, max) =
            corners.fold((min, max), |all, corner| (all.0.min(corner), all.1.max(corner)));
        sides.extend([[min, -DVec2::X], [min, -DVec2::Y], [max, DVec2::X], [max, DVec2::Y]]);
        Self::Polygon(sides)
    }

    fn clip(&self, stretch: Stretch, start: DVec2, along: DVec2) -> Option<Stretch> {
        match *self {
            Self::Polygon(ref sides) => {
                sides.iter().try_fold(stretch, |stretch, &[point, normal]| {
                    clip(stretch, normal.dot(start - point), normal.dot(along))
                })
            }
            Self::Circle { center, radius } => {
                let speed_squared = along.length_squared();
                let nearest = if speed_squared > 0.0 {
                    along.dot(center - start) / speed_squared
                } else {
                    0.0
                };
                let depth = radius * radius - center.distance_squared(start + along * nearest);
                if speed_squared == 0.0 || depth < 0.0 {
                    return (depth >= 0.0).then_some(stretch);
                }
                let half = (depth / speed_squared).sqrt();
                let [enter, leave] =
                    [stretch[0].max(nearest - half), stretch[1].min(nearest + half)];
                (enter <= leave).then_some([enter, leave])
            }
        }
    }
}

/// The part of a stretch behind a plane. The segment starts `height` above that, and rises by `rise`.
fn clip([mut enter, mut leave]: Stretch, height: f64, rise: f64) -> Option<Stretch> {
    if rise < 0.0 {
        enter = enter.max(-height / rise);
    } else if rise > 0.0 {
        leave = leave.min(-height / rise);
    } else if height > 0.0 {
        return None;
    }
    (enter <= leave).then_some([enter, leave])
}
