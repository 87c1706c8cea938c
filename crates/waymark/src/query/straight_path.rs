//! Waypoints through a corridor: the result type and the calls. `funnel` does the work.

use alloc::vec::Vec;
use core::ops::{Deref, Range};

use super::funnel::{Bend, Funnel};
use crate::nav_mesh::World;
use crate::{
    ArcShape, DetourError, IntoVec3, LinkArc, LinkCrossing, LinkKind, NavMeshQuery, PolyFilter,
    PolyRef, Result, Step, StraightPathFlags, Vec3, check,
};

/// Where a straight path gets waypoints besides its corners.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
#[doc(alias = "dtStraightPathOptions")]
pub enum Crossings {
    /// Nowhere. The corners are Detour's to the bit, and so is the rare false one on a tile's border.
    #[default]
    None,
    /// Where it passes from one area id into another.
    Areas,
    /// At every edge between two polygons.
    All,
    /// At every edge of the detail surface too, and each waypoint gets the surface's height: the
    /// path follows the ground.
    Ground,
    /// Like `Ground`, but only where the slope changes: the fewest waypoints that follow the ground.
    Slopes,
    /// Nowhere, and the corners are the true ones, as with `Ground` and `Slopes`.
    Corners,
}

/// The points to walk through, in straight legs. Derefs to the waypoints.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct StraightPath {
    pub(crate) waypoints: Vec<Vec3>,
    pub(crate) flags: Vec<StraightPathFlags>,
    pub(crate) polygons: Vec<PolyRef>,
    pub(crate) links: Vec<u32>,
    /// For each of those, its kind and the shape that it was given.
    pub(crate) moves: Vec<(LinkKind, Option<ArcShape>)>,
}

impl StraightPath {
    /// The points, from the start to the end.
    #[inline]
    pub fn waypoints(&self) -> &[Vec3] {
        &self.waypoints
    }

    /// What each waypoint is.
    pub fn flags(&self) -> &[StraightPathFlags] {
        &self.flags
    }

    /// The polygon or off-mesh connection that is entered at each waypoint; null at the end.
    pub fn polygons(&self) -> &[PolyRef] {
        &self.polygons
    }

    /// The ids of the off-mesh connections taken, in order.
    pub fn links(&self) -> &[u32] {
        &self.links
    }

    /// The legs that cross those connections, in order. A corridor's corners end where the first begins,
    /// and so have none.
    pub fn link_crossings(&self) -> impl Iterator<Item = LinkCrossing> + '_ {
        let legs = self.waypoints.windows(2).zip(&self.polygons).enumerate();
        let in_air = legs.filter(|(_, (_, poly))| poly.is_off_mesh());
        let links = self.links.iter().zip(&self.moves);
        in_air.zip(links).map(|((waypoint, (leg, _)), (&id, &(kind, shape)))| {
            let shape = shape.or_else(|| ArcShape::usual(kind, leg[0], leg[1]));
            LinkCrossing { waypoint, id, kind, arc: LinkArc::new(leg[0], leg[1], shape) }
        })
    }

    /// The sum of the legs' lengths in three dimensions.
    pub fn length(&self) -> f32 {
        self.waypoints.windows(2).fold(0.0, |sum, leg| sum + f64::from(leg[0].distance(leg[1])))
            as f32
    }

    /// Each leg is priced in the polygon where it starts.
    pub(crate) fn cost(&self, world: &World, filter: &impl PolyFilter) -> Result<f32> {
        let (mut total, mut previous) = (0.0, PolyRef::NULL);
        for (leg, polys) in self.windows(2).zip(self.polygons.windows(2)) {
            let poly = world.argument("path", polys[0])?;
            let step =
                Step { from: leg[0], to: leg[1], poly: poly.info(), previous, next: polys[1] };
            total += world.cost(filter, poly, &step)?;
            previous = polys[0];
        }
        Ok(total)
    }

    pub(crate) fn clear(&mut self) {
        self.waypoints.clear();
        self.flags.clear();
        self.polygons.clear();
        self.links.clear();
        self.moves.clear();
    }

    /// Keeps a range of the waypoints. No connection may start before it.
    pub(crate) fn keep(&mut self, range: Range<usize>) {
        fn keep<T>(list: &mut Vec<T>, range: &Range<usize>) {
            list.truncate(range.end);
            list.drain(..range.start);
        }
        keep(&mut self.waypoints, &range);
        keep(&mut self.flags, &range);
        keep(&mut self.polygons, &range);
        self.links.truncate(self.polygons.iter().filter(|poly| poly.is_off_mesh()).count());
        self.moves.truncate(self.links.len());
    }

    /// Drops the last waypoint if the way to `next` does not bend there, as seen from above.
    pub(crate) fn drop_last_if_in_line_with(&mut self, next: Vec3) {
        let (&[.., before, last], &[.., first, second]) = (&self.waypoints[..], &self.polygons[..])
        else {
            return;
        };
        let near = crate::plan::slack(last) * crate::plan::slack(last);
        let is_in_line = crate::plan::to_segment(last, before, next).0 <= near
            && crate::plan::distance_squared(last, next) > near;
        if is_in_line && !first.is_off_mesh() && !second.is_off_mesh() {
            self.pop();
        }
    }

    pub(super) fn pop(&mut self) {
        self.waypoints.pop();
        self.flags.pop();
        self.polygons.pop();
    }

    /// Appends a waypoint. One that repeats the last replaces its flags and polygon instead, unless
    /// that would lose the start of a connection.
    #[inline]
    pub(crate) fn push(&mut self, point: Vec3, flags: StraightPathFlags, poly: PolyRef) {
        let repeats = self.waypoints.last().is_some_and(|&last| coincide(last, point));
        match (self.flags.last_mut(), self.polygons.last_mut()) {
            (Some(old), Some(old_poly)) if repeats && !old_poly.is_off_mesh() => {
                (*old, *old_poly) = (flags | *old & StraightPathFlags::START, poly);
            }
            _ => {
                self.waypoints.push(point);
                self.flags.push(flags);
                self.polygons.push(poly);
            }
        }
    }
}

#[inline]
pub(super) fn coincide(a: Vec3, b: Vec3) -> bool {
    a.distance_squared(b) < 1.0 / (16384.0 * 16384.0)
}

impl Deref for StraightPath {
    type Target = [Vec3];

    #[inline]
    fn deref(&self) -> &[Vec3] {
        &self.waypoints
    }
}

impl NavMeshQuery<'_> {
    /// The shortest way through a corridor, as seen from above.
    ///
    /// `start` is moved onto the first polygon and `end` onto the last, so a partial corridor gives
    /// a path that stops short. Wide connections are crossed on the lanes that make it shortest.
    #[doc(alias = "findStraightPath")]
    pub fn find_straight_path(
        &self,
        start: impl IntoVec3,
        end: impl IntoVec3,
        path: &[PolyRef],
    ) -> Result<StraightPath> {
        self.find_straight_path_with(start, end, path, Crossings::None)
    }

    /// Like [`find_straight_path`](Self::find_straight_path), with waypoints at crossings too.
    pub fn find_straight_path_with(
        &self,
        start: impl IntoVec3,
        end: impl IntoVec3,
        path: &[PolyRef],
        crossings: Crossings,
    ) -> Result<StraightPath> {
        let mut straight = StraightPath::default();
        self.find_straight_path_into(start, end, path, crossings, &mut straight).map(|()| straight)
    }

    /// Like [`find_straight_path_with`](Self::find_straight_path_with), reusing `straight`.
    pub fn find_straight_path_into(
        &self,
        start: impl IntoVec3,
        end: impl IntoVec3,
        path: &[PolyRef],
        crossings: Crossings,
        straight: &mut StraightPath,
    ) -> Result<()> {
        self.pull_string(start.into_vec3(), end.into_vec3(), path, crossings, straight)
    }

    /// What it costs to walk the straight path through a corridor. That path is left in `straight`.
    pub fn path_cost(
        &self,
        start: impl IntoVec3,
        end: impl IntoVec3,
        path: &[PolyRef],
        filter: &impl PolyFilter,
        straight: &mut StraightPath,
    ) -> Result<f32> {
        filter.validate()?;
        self.find_straight_path_into(start, end, path, Crossings::Areas, straight)?;
        straight.cost(self.world(), filter)
    }

    /// What a path costs, with each leg priced in the polygon where it starts. So where areas differ
    /// in cost, find it with [`Crossings::Areas`] or [`Crossings::All`].
    pub fn straight_path_cost(&self, path: &StraightPath, filter: &impl PolyFilter) -> Result<f32> {
        filter.validate()?;
        path.cost(self.world(), filter)
    }

    fn pull_string(
        &self,
        start: Vec3,
        end: Vec3,
        path: &[PolyRef],
        crossings: Crossings,
        straight: &mut StraightPath,
    ) -> Result<()> {
        let (start, end) = (check::position("start", start)?, check::position("end", end)?);
        // Detour has none of these, so they need not share its rounding.
        if matches!(crossings, Crossings::Ground | Crossings::Slopes | Crossings::Corners) {
            return pull_exactly(self.world(), path, ([start, end], &[]), crossings, straight);
        }
        let outcome =
            Funnel::new(self.world(), path, crossings, usize::MAX, straight).run(start, end);
        outcome.or_else(|at| fail(self.world(), path, at, straight))
    }
}

/// The way through a corridor between two ends and by some bends, on the true ends of its portals.
pub(crate) fn pull_exactly(
    world: &World,
    path: &[PolyRef],
    (ends, bends): ([Vec3; 2], &[Bend]),
    crossings: Crossings,
    straight: &mut StraightPath,
) -> Result<()> {
    let crossings = if crossings == Crossings::Corners { Crossings::None } else { crossings };
    let outcome =
        Funnel::new(world, path, crossings, usize::MAX, straight).exact(true).run_by(ends, bends);
    outcome.or_else(|at| fail(world, path, at, straight))?;
    if matches!(crossings, Crossings::Ground | Crossings::Slopes) {
        super::ground_path::drape(world, straight, path, crossings);
    }
    Ok(())
}

/// Empties `straight`, and says what is wrong with the corridor `at` this index.
#[cold]
fn fail(world: &World, path: &[PolyRef], at: usize, straight: &mut StraightPath) -> Result<()> {
    straight.clear();
    let Some(&poly) = path.get(at) else {
        return Err(DetourError::invalid(
            "path",
            "is empty; it needs at least the start's polygon",
        ));
    };
    world.argument("path", poly)?;
    Err(DetourError::invalid(
        "path",
        format_args!("has {poly:?} at index {at}, not linked from the polygon before"),
    ))
}
