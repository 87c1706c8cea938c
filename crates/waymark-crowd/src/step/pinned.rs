//! Ways round pinned agents, which routes do not know of and which nobody can push aside.
//!
//! An agent that one of them holds up cuts the pinned agents near it out of a copy of its mesh, and
//! searches that. The copy is dropped, and the corners of the way stay as a `detour`.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use waymark::{Cut, NavMesh, NavMeshQuery, SlicedPathfindingQuery, Status};

use super::{Body, Neighbors, Stance, Step, Stepper};
use crate::agent::AgentFilter;
use crate::flat::{flat, raised};
use crate::{CrowdAgent, MoveState, Result, Vec3};

/// Pinned agents within this many radii are walked round.
const RANGE: f32 = 40.0;

/// The most of them, nearest first.
const MAX_PINNED: usize = 64;

/// The detour joins the route again after at most this many of its polygons.
const REJOIN_AFTER: usize = 32;

/// The polygons that the search may expand.
const SEARCH_BUDGET: usize = 1024;

/// The room that it leaves beside a pinned agent, in radii. With less, avoidance would dodge.
const CLEARANCE: f32 = 0.12;

impl CrowdAgent {
    /// Searches for a detour if it is held up by a pinned agent, or on the detour that it has.
    #[inline]
    pub(super) fn go_round_pinned(
        &mut self,
        step: &Step<'_>,
        stepper: &Stepper,
        neighbors: &Neighbors<'_>,
    ) -> Result<()> {
        if !self.progress.is_held_up()
            || self.move_state != MoveState::Moving
            || !self.detour.may_search(step)
        {
            return Ok(());
        }
        let is_in_the_way =
            |other: &Body| other.stance == Stance::Pinned && !self.is_end_covered_by(other);
        let blocker = neighbors.within(self.params.radius).find(|near| is_in_the_way(near.body));
        if let Some(near) = blocker {
            self.detour.note_blocker(near.slot, near.body.position);
        } else if self.detour.waypoints().is_empty() {
            return Ok(());
        }
        self.detour.postpone_search(step.time + f64::from(step.config.stuck_time));
        let mesh = self.mesh_without_pinned(&step.meshes[self.params.mesh.0], stepper)?;
        self.take_detour(self.search_detour(&mesh, step).unwrap_or_default());
        Ok(())
    }

    fn mesh_without_pinned(&self, mesh: &NavMesh, stepper: &Stepper) -> Result<NavMesh> {
        let (radius, mut pinned) = (self.params.radius, Vec::new());
        stepper.grid_of(self).visit(
            flat(self.position),
            RANGE * radius + stepper.widest,
            |slot, distance_squared| {
                let body = &stepper.bodies[slot as usize];
                if body.stance == Stance::Pinned && !self.has_end_under(body) {
                    pinned.push((distance_squared, body));
                }
            },
        );
        pinned.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut cuts, mut cells) = (Vec::new(), BTreeSet::new());
        for (_, body) in pinned.into_iter().take(MAX_PINNED) {
            let (center, reach) =
                (raised(body.position, body.y), body.radius + (1.0 + CLEARANCE) * radius);
            let cut = Cut::around([center], reach, 0.1 * radius)?;
            cuts.push(cut.between(body.y - self.params.height, body.y + body.height));
            let [low, high] = [-1.1, 1.1].map(|side| mesh.tile_coordinates(center + side * reach));
            let ((x0, z0), (x1, z1)) = (low?, high?);
            cells.extend((x0..=x1).flat_map(|x| (z0..=z1).map(move |z| (x, z))).take(MAX_PINNED));
        }
        let tiles = || cells.iter().flat_map(|&(x, z)| mesh.tiles_at(x, z));
        let pieces = tiles().filter_map(|tile| tile.data().cut(&cuts).transpose());
        let (pieces, mut copy) = (pieces.collect::<Result<Vec<_>, _>>(), mesh.clone());
        // A mesh with no room for the pieces is searched as it is, and a refused edit changes nothing.
        _ = pieces
            .and_then(|pieces| copy.exchange_ground(tiles().map(|tile| tile.reference()), pieces));
        Ok(copy)
    }

    /// The corners of a way over `mesh` to a point further along the route, up to the first link.
    fn search_detour(&self, mesh: &NavMesh, step: &Step<'_>) -> Option<Vec<Vec3>> {
        let (query, filter) =
            (NavMeshQuery::new(mesh), &AgentFilter { mesh, ..step.ground(self).filter });
        let near = Vec3::splat(2.0 * self.params.radius).with_y(0.5 * self.params.height);
        let (from, start) = query.find_nearest_poly(self.position, near, filter).ok()?;
        let (to, end) = query.find_nearest_poly(self.rejoining_point(step)?, near, filter).ok()?;
        let mut search = SlicedPathfindingQuery::default();
        search.init_sliced_find_path(&query, from, to, start, end, filter).ok()?;
        (search.update_sliced_find_path(&query, SEARCH_BUDGET).ok()? == Status::Found)
            .then_some(())?;
        let path = search.finalize_sliced_find_path(&query).ok()?;
        let way = query.find_straight_path(start, end, &path).ok()?;
        let before_link = way.polygons().iter().position(|poly| poly.is_off_mesh());
        Some(
            way.iter()
                .take(before_link.map_or(usize::MAX, |link| link + 1))
                .skip(1)
                .copied()
                .collect(),
        )
    }

    fn rejoining_point(&self, step: &Step<'_>) -> Option<Vec3> {
        let path = self.corridor.path();
        if path.len() <= REJOIN_AFTER {
            return Some(self.corridor.target());
        }
        let ground = path[REJOIN_AFTER..].iter().find(|poly| !poly.is_off_mesh())?;
        Some(step.meshes[self.params.mesh.0].poly(*ground).ok()?.center())
    }
}
