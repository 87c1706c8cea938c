//! Ways that lead through something which has to be broken first.
//!
//! Two points go in. Out come the breakables on the cheapest way between them, where each costs a toll
//! that is paid once.
//!
//! 1. `toll_bound` floods back from the goal, to learn what any way still has to pay.
//! 2. `search` is an any-angle A* over `samples` of the portals. Each label knows its set of `tolls`.
//! 3. `way` lays the result across its portals, prices it, and finds where it meets each breakable.
//!
//! `filter` decides which ground is open once something is broken.

mod filter;
mod samples;
mod search;
mod toll_bound;
mod tolls;
mod way;

use alloc::vec::Vec;

use crate::search::Request;
use crate::{DetourError, IntoVec3, NavMeshQuery, PolyFilter, PolyRef, Result, Vec3};
use search::Search;
use toll_bound::TollBound;

/// Something that a way has to break.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Breach {
    /// The gate that stands for it.
    pub gate: u64,
    /// The last polygon of the ground before it. That is open once the way's earlier breaches are made.
    /// Of a way that starts under it, it is the first polygon.
    pub poly: PolyRef,
    /// Where on that polygon to stand.
    pub point: Vec3,
    /// What the whole way costs, from its start to its end, with all that it breaks.
    pub cost: f32,
}

impl NavMeshQuery<'_> {
    /// The first of [`find_breaches`](Self::find_breaches).
    pub fn find_breach(
        &mut self,
        from: PolyRef,
        to: PolyRef,
        start: impl IntoVec3,
        end: impl IntoVec3,
        filter: &impl PolyFilter,
        cost_without: f32,
    ) -> Result<Option<Breach>> {
        Ok(self.find_breaches(from, to, start, end, filter, cost_without)?.first().copied())
    }

    /// The [breakables](crate::NavMesh::set_break_cost) on the cheapest way, in order, if that way costs
    /// less than `cost_without`. A way costs its walk, and the break cost of each gate that it enters, once.
    ///
    /// `cost_without` is the cost of the [straight path](Self::path_cost) that breaks nothing, or infinity
    /// if there is none. It bounds the search. Other gates open as `filter` says. `to` may lie under a
    /// breakable; snap with [`filter_after_breaking`](crate::NavMesh::filter_after_breaking) to find it.
    ///
    /// The way is within a few per cent of the cheapest. Where it pays to cross one breakable twice, that
    /// is found among up to four choices of what to break. Without breakables this returns at once.
    ///
    /// # Errors
    /// A handle is stale, a point is not finite, or `cost_without` is negative or NaN.
    pub fn find_breaches(
        &mut self,
        from: PolyRef,
        to: PolyRef,
        start: impl IntoVec3,
        end: impl IntoVec3,
        filter: &impl PolyFilter,
        cost_without: f32,
    ) -> Result<Vec<Breach>> {
        let mesh = &*self.mesh;
        if !mesh.has_breakables() {
            return Ok(Vec::new());
        }
        let request = Request::new(&mesh.0, from, to, start.into_vec3(), end.into_vec3())?;
        if cost_without.is_nan() || cost_without < 0.0 {
            let problem = format_args!("is {cost_without}; it must be 0 or more, or infinite");
            return Err(DetourError::invalid("cost_without", problem));
        }
        filter.validate()?;
        let filter = mesh.filter_after_breaking(filter, |_| true);
        // Where there is a way round, the least that must be paid is nothing.
        let bound = match cost_without.is_finite() {
            true => Some(TollBound::default()),
            false => TollBound::flood(mesh, &mut self.nodes, &request, &filter),
        };
        let Some(bound) = bound else { return Ok(Vec::new()) };
        let way = Search::new(mesh, &filter, request, bound, cost_without).run()?;
        let mut breaches = way.map_or(Ok(Vec::new()), |way| way.breaches(mesh, &filter))?;
        breaches.retain(|breach| breach.cost < cost_without);
        Ok(breaches)
    }
}
