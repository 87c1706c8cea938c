//! A route in, the docks at which it boards a platform and leaves it out.

use waymark::{LinkKind, NavMesh, PolyRef};

use super::{Place, Platforms, Queueing, Stage, Stop};
use crate::step::Step;
use crate::{CrowdAgent, MeshId, Vec3};

/// An agent joins the queue at a dock from this many radii away.
const QUEUE_RANGE: f32 = 24.0;

/// One who is held up joins it from this many, since it may have come to the back of a long one.
const LONGEST_QUEUE: f32 = 120.0;

/// A link of a route that stands for a platform.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Ride {
    pub link: PolyRef,
    /// The feet of the two docks.
    pub from: Vec3,
    pub to: Vec3,
}

impl Ride {
    /// Those of a route that starts at `start`, in order.
    pub(crate) fn all_along<'a>(
        path: &'a [PolyRef],
        start: Vec3,
        mesh: &'a NavMesh,
    ) -> impl Iterator<Item = Self> + Clone + 'a {
        path.windows(3).filter(|three| three[1].is_off_mesh()).filter_map(move |three| {
            let link = mesh.poly(three[1]).ok()?.off_mesh_connection()?;
            let (entry, _) = mesh.off_mesh_end_points(three[0], three[1]).ok()?;
            // With both ends on one polygon, it is taken from the nearer.
            let entry = if three[0] == three[2] { start } else { entry };
            let is_reversed = link.end.distance(entry) < link.start.distance(entry);
            let (from, to) =
                if is_reversed { (link.end, link.start) } else { (link.start, link.end) };
            (link.kind == LinkKind::Ride).then_some(Self { link: three[1], from, to })
        })
    }
}

impl Platforms {
    /// Where to board for the first of a route's rides, and at which dock to get off. A route that rides
    /// the same platform again, as past a lift's middle floor, stays on it.
    pub(crate) fn stops_for(
        &self,
        mut rides: impl Iterator<Item = Ride> + Clone,
        ground: MeshId,
    ) -> Option<(Stop, usize)> {
        let first = rides.next()?;
        self.stops_at(first.from).find_map(|stop| {
            let platform = self.get(stop.platform).filter(|one| one.deck_for(ground).is_some())?;
            let later = rides.clone().filter(|ride| platform.dock_at(ride.from).is_some());
            let last = later.filter_map(|ride| platform.dock_at(ride.to)).last();
            let next = platform.dock_at(first.to)?;
            Some((stop, last.unwrap_or(next)))
        })
    }
}

impl CrowdAgent {
    /// Whether it is near enough to a dock's foot to queue there.
    pub(crate) fn is_in_range_of_queue(&self, foot: Vec3) -> bool {
        let range = if self.progress.is_held_up() { LONGEST_QUEUE } else { QUEUE_RANGE };
        self.position.distance(foot) <= range * self.params.radius
    }

    /// Whether the link at its next corner stands for a platform, and so is not to be crossed. Near that,
    /// it joins the queue.
    #[inline]
    pub(crate) fn meets_ride(&mut self, step: &Step<'_>) -> bool {
        !self.corners.link.is_null() && !step.platforms.is_empty() && self.queue_for_ride(step)
    }

    #[inline(never)]
    fn queue_for_ride(&mut self, step: &Step<'_>) -> bool {
        let (mesh, link) = (&step.meshes[self.params.mesh.0], self.corners.link);
        let rides = Ride::all_along(self.corridor.path(), self.position, mesh);
        let rides = rides.skip_while(|ride| ride.link != link);
        let Some((stop, exit)) = step.platforms.stops_for(rides, self.params.mesh) else {
            return false;
        };
        let foot = step.platforms.dock(stop).map(|dock| dock.on_ground);
        let is_near = foot.is_some_and(|foot| self.is_in_range_of_queue(foot));
        if !is_near || !matches!(self.stage(), None | Some(Stage::Approaching(_))) {
            return true;
        }
        if self.journey.is_none() {
            let point = self.goal.requested;
            self.begin_journey(Place { platform: None, point }, point);
        }
        let exit = (self.platform_of_order() != Some(stop.platform)).then_some(exit);
        self.set_stage(Stage::Queueing(Queueing::new(stop, exit, step.number)));
        true
    }
}
