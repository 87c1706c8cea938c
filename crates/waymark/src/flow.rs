//! One search for any number of walkers: Dijkstra's, backwards from the goals, over all polygons.

use alloc::collections::BinaryHeap;
use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use crate::query::Funnel;
use crate::search::Traversal;
use crate::{
    DetourError, IntoVec3, NavMesh, PathOutcome, Poly, PolyFilter, PolyPath, PolyRef, QueryFilter,
    Result, Step, Vec3, check, plan,
};

/// The polygons that a direction looks ahead.
const LOOK_AHEAD: usize = 24;

/// The way to the nearest of some goals, from anywhere on a mesh. On a polygon that holds a goal, it
/// leads to that one.
///
/// It describes the snapshot that it was made from. After an edit, make a new one.
#[derive(Debug, Clone)]
pub struct FlowField<F = QueryFilter> {
    mesh: NavMesh,
    filter: F,
    /// By node number.
    exits: Vec<Option<Exit>>,
    goals: Vec<(PolyRef, Vec3)>,
    open: BinaryHeap<Reverse<(u32, PolyRef)>>,
    /// The polygon on which each one-way connection ends, and that connection: no link leads back.
    landings: Vec<(PolyRef, PolyRef)>,
}

/// Where to leave a polygon, for which other, and the cost from there. A goal has no next polygon.
#[derive(Debug, Clone, Copy)]
struct Exit {
    next: PolyRef,
    position: Vec3,
    cost: f32,
}

impl<F: PolyFilter + Clone> FlowField<F> {
    /// Floods the mesh from the goals, each a polygon and a point on it.
    pub fn new(mesh: &NavMesh, goals: &[(PolyRef, Vec3)], filter: &F) -> Result<Self> {
        let mut field = Self::begin(mesh, goals, filter)?;
        field.advance(usize::MAX).map(|_| field)
    }

    /// A field that is yet to be flooded by [`advance`](Self::advance). Until it
    /// [is complete](Self::is_complete), it knows only some ways, and not always the best.
    pub fn begin(mesh: &NavMesh, goals: &[(PolyRef, Vec3)], filter: &F) -> Result<Self> {
        filter.validate()?;
        let (mut exits, mut open) = (vec![None; mesh.0.node_count as usize], BinaryHeap::new());
        for &(reference, position) in goals {
            let (poly, position) =
                (mesh.0.argument("goals", reference)?, check::position("goals", position)?);
            let exit = Exit { next: PolyRef::NULL, position, cost: 0.0 };
            exits[poly.node() as usize].get_or_insert(exit);
            open.push(Reverse((0, reference)));
        }
        let one_way = mesh.0.connections.iter().filter(|live| !live.connection.bidirectional);
        let mut landings: Vec<_> =
            one_way.filter_map(|live| Some((live.links.first()?.target, live.reference))).collect();
        landings.sort_unstable();
        let (mesh, filter, goals) = (mesh.clone(), filter.clone(), goals.to_vec());
        Ok(Self { mesh, filter, exits, goals, open, landings })
    }

    /// Floods up to `budget` more polygons, and returns how many it did.
    pub fn advance(&mut self, budget: usize) -> Result<usize> {
        let (mesh, mut spent) = (self.mesh.clone(), 0);
        while spent < budget
            && let Some(Reverse((cost, reference))) = self.open.pop()
        {
            let poly = mesh.poly(reference)?;
            let exit = self.exits[poly.node() as usize]
                .filter(|exit| exit.cost.to_bits() == cost && self.filter.admits(poly.info()));
            let Some(exit) = exit else { continue };
            spent += 1;
            for link in poly.links() {
                self.offer(mesh.poly(link.target)?, poly, exit)?;
            }
            let mut at = self.landings.partition_point(|landing| landing.0 < reference);
            while let Some(&(_, source)) = self.landings.get(at).filter(|on| on.0 == reference) {
                self.offer(mesh.poly(source)?, poly, exit)?;
                at += 1;
            }
        }
        Ok(spent)
    }

    /// Whether the flood has reached all that it can.
    pub fn is_complete(&self) -> bool {
        self.open.is_empty()
    }

    /// Lets `source` leave for `poly` if it can and that is cheaper.
    fn offer(&mut self, source: Poly<'_>, poly: Poly<'_>, exit: Exit) -> Result<()> {
        let Some(link) = source.link_to(poly.reference()) else { return Ok(()) };
        // A one-way connection also has a link back to its start, which is no way to anywhere.
        if source.off_mesh_connection().is_some_and(|c| !c.bidirectional)
            && source.links().first() != Some(link)
        {
            return Ok(());
        }
        let step = Step {
            from: link.midpoint,
            to: exit.position,
            poly: poly.info(),
            previous: source.reference(),
            next: exit.next,
        };
        // Looking through a polygon's connections for each of them would take the square of their number.
        let across = match link.edge() {
            Some(_) => self.mesh.0.traverse(&self.filter, poly, &step)?.cost,
            None => self.mesh.0.cost(&self.filter, poly, &step)?,
        };
        let cost = exit.cost + across;
        let known = &mut self.exits[source.node() as usize];
        if known.is_none_or(|known| cost < known.cost) {
            *known = Some(Exit { next: poly.reference(), position: link.midpoint, cost });
            self.open.push(Reverse((cost.to_bits(), source.reference())));
        }
        Ok(())
    }

    /// The snapshot that it describes.
    pub fn nav_mesh(&self) -> &NavMesh {
        &self.mesh
    }

    /// The cost from `position` on `poly` to the nearest goal, in constant time. It goes through the
    /// middle of each edge, so the straight path costs a little less.
    ///
    /// Where no goal can be reached, this and the other calls fail with [`DetourError::PathNotFound`].
    pub fn distance(&self, poly: PolyRef, position: impl IntoVec3) -> Result<f32> {
        let (poly, from) =
            (self.mesh.poly(poly)?, check::position("position", position.into_vec3())?);
        let exit = self.exit(poly, from)?;
        Ok(exit.cost + self.traverse(poly, from, exit)?.cost)
    }

    fn traverse(&self, poly: Poly<'_>, from: Vec3, exit: Exit) -> Result<Traversal> {
        let (to, previous, next) = (exit.position, PolyRef::NULL, exit.next);
        self.mesh.0.traverse(
            &self.filter,
            poly,
            &Step { from, to, poly: poly.info(), previous, next },
        )
    }

    /// The horizontal unit vector to walk along from `position` on `poly`, towards the next corner.
    /// It is zero at a goal, and at the entrance of an off-mesh connection that is to be taken.
    pub fn direction(&self, poly: PolyRef, position: impl IntoVec3) -> Result<Vec3> {
        let position = check::position("position", position.into_vec3())?;
        let (mut ahead, mut len, mut end) = ([PolyRef::NULL; LOOK_AHEAD], 0, position);
        for (slot, (poly, exit)) in ahead.iter_mut().zip(self.steps(poly, position)?) {
            let from = core::mem::replace(&mut end, exit.position);
            (*slot, len) = (poly, len + 1);
            if self.mesh.0.connections.len() > 0
                && let Some(jump) = self.traverse(self.mesh.poly(poly)?, from, exit)?.jumps.first()
            {
                end = jump.entry;
                break;
            }
        }
        let corner =
            Funnel::first_corner(&self.mesh.0, &ahead[..len], position, end).unwrap_or(position);
        let is_there = plan::distance_squared(position, corner)
            <= plan::slack(position) * plan::slack(position);
        Ok(if is_there { Vec3::ZERO } else { (corner - position).with_y(0.0).normalize_or_zero() })
    }

    /// The whole corridor from `position` on `poly`, and the goal at its end.
    pub fn path(&self, poly: PolyRef, position: impl IntoVec3) -> Result<(PolyPath, Vec3)> {
        let mut path = PolyPath::default();
        self.path_into(poly, position, &mut path).map(|end| (path, end))
    }

    /// Like [`path`](Self::path), reusing `path`.
    pub fn path_into(
        &self,
        poly: PolyRef,
        position: impl IntoVec3,
        path: &mut PolyPath,
    ) -> Result<Vec3> {
        let start = position.into_vec3();
        let mut end = start;
        let (cost, steps) = (self.distance(poly, end)?, self.steps(poly, end)?);
        path.polys.clear();
        path.polys.extend(steps.inspect(|(_, exit)| end = exit.position).map(|(poly, _)| poly));
        self.mesh.0.take_inner_links(&self.filter, [start, end], path)?;
        (path.outcome, path.cost) = (PathOutcome::Reached, cost);
        Ok(end)
    }

    fn exit(&self, poly: Poly<'_>, from: Vec3) -> Result<Exit> {
        let mut exit = self.exits[poly.node() as usize].ok_or(DetourError::PathNotFound)?;
        if exit.next.is_null() {
            let here =
                self.goals.iter().filter(|goal| goal.0 == poly.reference()).map(|goal| goal.1);
            exit.position = here
                .min_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from)))
                .unwrap_or(exit.position);
        }
        Ok(exit)
    }

    fn steps(
        &self,
        poly: PolyRef,
        position: Vec3,
    ) -> Result<impl Iterator<Item = (PolyRef, Exit)> + use<'_, F>> {
        let first = (poly, self.exit(self.mesh.poly(poly)?, position)?);
        Ok(core::iter::successors(Some(first), |(_, exit)| {
            Some((exit.next, self.exit(self.mesh.0.poly(exit.next)?, exit.position).ok()?))
        }))
    }
}
