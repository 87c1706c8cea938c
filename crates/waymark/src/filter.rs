//! Which polygons a query may enter, and what walking on them costs.

use crate::flags::Tag;
use crate::{DetourError, MAX_AREAS, MAX_COST, PolyFlags, PolyRef, Result, Vec3};

/// What a filter is told about a polygon.
///
/// A filter that needs geometry keeps a clone of the mesh and looks [`reference`](Self::reference) up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct PolyInfo {
    /// The polygon or off-mesh connection.
    pub reference: PolyRef,
    /// Its flags.
    pub flags: PolyFlags,
    /// Its area id, below 64.
    pub area: u8,
    /// Whether it belongs to a [gate](crate::NavMesh::set_gate) that is locked.
    pub is_locked: bool,
    /// Whether its breakables count as gone, so that keys need open only its other gates.
    pub(crate) is_broken_open: bool,
}

impl PolyInfo {
    #[inline]
    pub(crate) fn new(reference: PolyRef, tag: Tag) -> Self {
        Self {
            reference,
            flags: tag.flags,
            area: tag.area,
            is_locked: tag.is_locked,
            is_broken_open: false,
        }
    }

    /// What a filter would be told if its gates were unlocked.
    #[inline]
    #[must_use]
    pub fn unlocked(self) -> Self {
        Self { is_locked: false, ..self }
    }
}

/// A straight move within one polygon, for a filter to price.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Step {
    /// Where the move starts.
    pub from: Vec3,
    /// Where it ends.
    pub to: Vec3,
    /// The polygon crossed.
    pub poly: PolyInfo,
    /// The polygon before it; null at the start of a path.
    pub previous: PolyRef,
    /// The polygon after it; null at the end of a path.
    pub next: PolyRef,
}

/// A rule of your own for where to walk. Queries are compiled for each filter type, so the calls
/// are inlined.
///
/// ```
/// use waymark::{PolyFilter, PolyInfo, Step};
///
/// /// Keeps out of area 3 and pays extra to go uphill.
/// struct Hiker;
///
/// impl PolyFilter for Hiker {
///     fn passes(&self, poly: PolyInfo) -> bool {
///         poly.area != 3
///     }
///
///     fn cost(&self, step: &Step) -> f32 {
///         step.from.distance(step.to) + 4.0 * (step.to.y - step.from.y).max(0.0)
///     }
/// }
/// ```
#[doc(alias = "DT_VIRTUAL_QUERYFILTER")]
pub trait PolyFilter {
    /// Whether the polygon may be entered.
    #[doc(alias = "passFilter")]
    fn passes(&self, poly: PolyInfo) -> bool;

    /// What queries ask: whether the polygon passes and is not locked. So a filter that knows nothing
    /// of keys never opens a gate. [`WithKeys`](crate::WithKeys) replaces this, and a filter that
    /// wraps another should pass it on.
    #[inline]
    fn admits(&self, poly: PolyInfo) -> bool {
        !poly.is_locked && self.passes(poly)
    }

    /// The cost of a move, which the [mesh's cost](crate::NavMesh::set_area_cost) for the area then
    /// multiplies. One that is not from 0 to 1e30 fails the query. The default is the distance.
    #[doc(alias = "getCost")]
    fn cost(&self, step: &Step) -> f32 {
        step.from.distance(step.to)
    }

    /// The least and the most that a unit of distance can cost in `area`.
    ///
    /// A search misses cheap routes if the first is too high. The default, `(1, infinity)`, suits
    /// any filter that never charges less than the distance.
    fn cost_range(&self, area: u8) -> (f32, f32) {
        let _ = area;
        (1.0, f32::INFINITY)
    }

    /// Called before each query that uses costs.
    fn validate(&self) -> Result<()> {
        Ok(())
    }
}

impl<F: PolyFilter + ?Sized> PolyFilter for &F {
    #[inline]
    fn passes(&self, poly: PolyInfo) -> bool {
        (**self).passes(poly)
    }

    #[inline]
    fn admits(&self, poly: PolyInfo) -> bool {
        (**self).admits(poly)
    }

    #[inline]
    fn cost(&self, step: &Step) -> f32 {
        (**self).cost(step)
    }

    #[inline]
    fn cost_range(&self, area: u8) -> (f32, f32) {
        (**self).cost_range(area)
    }

    #[inline]
    fn validate(&self) -> Result<()> {
        (**self).validate()
    }
}

/// The standard filter: flags choose the polygons, and each area has a cost per unit of distance.
///
/// The default admits all that is neither disabled nor locked.
#[derive(Debug, Clone, PartialEq)]
#[doc(alias = "dtQueryFilter")]
pub struct QueryFilter {
    /// A polygon needs at least one of these. Default: all.
    pub include_flags: PolyFlags,
    /// A polygon must have none of these. Default: `DISABLED`.
    pub exclude_flags: PolyFlags,
    /// By area id, a factor from 0 to 1e9 on the [mesh's cost](crate::NavMesh::set_area_cost).
    /// Default: 1.
    pub area_cost: [f32; MAX_AREAS],
}

impl Default for QueryFilter {
    fn default() -> Self {
        Self {
            include_flags: PolyFlags::all(),
            exclude_flags: PolyFlags::DISABLED,
            area_cost: [1.0; MAX_AREAS],
        }
    }
}

impl QueryFilter {
    /// Admits a polygon with any flag, unless it is `DISABLED`, as the default does.
    pub fn all() -> Self {
        Self::default()
    }

    /// Sets [`include_flags`](Self::include_flags).
    #[must_use]
    pub fn with_include_flags(self, include_flags: PolyFlags) -> Self {
        Self { include_flags, ..self }
    }

    /// Sets [`exclude_flags`](Self::exclude_flags).
    #[must_use]
    pub fn with_exclude_flags(self, exclude_flags: PolyFlags) -> Self {
        Self { exclude_flags, ..self }
    }

    /// Sets the cost of one area.
    pub fn with_area_cost(mut self, area: u8, cost: f32) -> Result<Self> {
        self.area_cost[usize::from(crate::check::area("area", area)?)] = cost;
        self.validate().map(|()| self)
    }
}

impl PolyFilter for QueryFilter {
    #[inline]
    fn passes(&self, poly: PolyInfo) -> bool {
        poly.flags.intersects(self.include_flags)
            & !poly.flags.intersects(self.exclude_flags)
            & !poly.is_locked
    }

    #[inline]
    fn admits(&self, poly: PolyInfo) -> bool {
        self.passes(poly)
    }

    #[inline]
    fn cost(&self, step: &Step) -> f32 {
        step.from.distance(step.to) * self.cost_range(step.poly.area).0
    }

    #[inline]
    fn cost_range(&self, area: u8) -> (f32, f32) {
        let cost = self.area_cost[usize::from(area) % MAX_AREAS];
        (cost, cost)
    }

    fn validate(&self) -> Result<()> {
        let usable = |cost: &f32| (*cost >= 0.0) & (*cost <= MAX_COST);
        // This runs before every search. Without an early exit the loop is vectorised.
        if self.area_cost.iter().fold(true, |all, cost| all & usable(cost)) {
            return Ok(());
        }
        let area = self.area_cost.iter().take_while(|cost| usable(cost)).count();
        let cost = self.cost_range(area as u8).0;
        let problem = format_args!(
            "has area_cost[{area}] = {cost:e}; a cost must be from 0 to 1e9 \
             (use flags to forbid polygons)"
        );
        Err(DetourError::invalid("filter", problem))
    }
}

/// The filter's price for a step, refused if it could keep a search from ending or make a path
/// cost infinity.
#[inline]
pub(crate) fn checked_cost(filter: &impl PolyFilter, step: &Step) -> Result<f32> {
    let cost = filter.cost(step);
    if (0.0..=1e30).contains(&cost) { Ok(cost) } else { Err(bad_cost(cost, step.poly.reference)) }
}

#[cold]
fn bad_cost(cost: f32, poly: PolyRef) -> DetourError {
    DetourError::invalid(
        "filter",
        format_args!("gave the cost {cost:e} on {poly:?}; a step must cost from 0 to 1e30"),
    )
}
