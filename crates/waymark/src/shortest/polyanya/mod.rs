//! The optimal any-angle search of Cui, Harabor and Grastien, "Compromise-free Pathfinding on a
//! Navigation Mesh", IJCAI 2017.
//!
//! It is A* over views: a root, and the part of a door that is visible from it. A view is pushed
//! across the room behind its door. What stays in sight keeps the root. What lies in the shadow of
//! one of the door's ends gets that end as a new root, if a path can bend there. Rooms are told
//! apart by their links and not by position, so floors may overlap as seen from above.

mod bends;

use alloc::vec::Vec;

use super::frontier::{Frontier, NO_STEP, Root, Task, View};
use super::point::Point;
use super::rooms::{Door, LEFT, NO_DOOR, RIGHT, Room, Rooms};
use crate::nav_mesh::World;
use crate::search::Request;
use crate::{PolyFilter, PolyRef, plan};

#[derive(Clone, Default)]
pub(super) struct Memory {
    pub rooms: Rooms,
    pub frontier: Frontier,
    /// The views that the current step has produced.
    views: Vec<View>,
    /// The rooms that touch one root: each with the door it was entered by, and the step before.
    fan: Vec<(u32, u32, u32)>,
}

pub(super) enum Progress {
    /// The last step of the path.
    Found(u32),
    Unreachable,
    Unfinished,
}

pub(super) struct Polyanya<'a, F> {
    world: &'a World,
    filter: &'a F,
    pub memory: &'a mut Memory,
    goal: PolyRef,
    end: Point,
    /// Scales estimates down where connections are cheaper than their length.
    scale: f64,
    slack: f64,
    /// The length and the last step of the shortest path so far.
    best: (f64, u32),
}

impl<'a, F: PolyFilter> Polyanya<'a, F> {
    pub(super) fn start(
        world: &'a World,
        memory: &'a mut Memory,
        request: Request<'_>,
        filter: &'a F,
    ) -> Self {
        let (start, end) =
            (request.from.outline().clamp(request.start), request.to.outline().clamp(request.end));
        memory.frontier.restart();
        if let Some(room) = memory.rooms.of(world, request.from.reference()) {
            memory.frontier.push(
                0.0,
                Task::Land { root: Root { at: start.into(), length: 0.0 }, room, trail: NO_STEP },
            );
        }
        let (scale, slack) = (
            world.cheapest_connection_factor().into(),
            plan::slack(start).max(plan::slack(end)).into(),
        );
        Self {
            world,
            filter,
            memory,
            goal: request.to.reference(),
            end: end.into(),
            scale,
            slack,
            best: (f64::INFINITY, NO_STEP),
        }
    }

    /// Goes on until the search has entered rooms `limit` times in all.
    pub(super) fn advance(&mut self, limit: usize) -> Progress {
        while self.memory.frontier.steps() < limit {
            self.memory.views.clear();
            match self.memory.frontier.pop() {
                None => return Progress::Unreachable,
                Some(Task::Finish) => return Progress::Found(self.best.1),
                Some(Task::Land { root, room, trail }) => {
                    self.memory.fan.push((room, NO_DOOR, trail));
                    self.fan_out(root);
                }
                Some(Task::Look(view)) => self.look(&view),
            }
            // With one way on there is nothing to choose, so it skips the heap.
            while let ([only], true) =
                (&self.memory.views[..], self.memory.frontier.steps() < limit)
            {
                let only = *only;
                self.memory.views.clear();
                self.look(&only);
            }
            let Memory { views, rooms, frontier, .. } = &mut *self.memory;
            for view in views {
                let ahead = view.distance_to(&rooms.doors[view.door as usize], self.end);
                frontier.push(view.root.length + ahead * self.scale, Task::Look(*view));
            }
        }
        Progress::Unfinished
    }

    #[inline]
    fn is_worth_passing(&self, door: &Door) -> bool {
        (!door.is_dead_end || door.target.reference == self.goal) && self.filter.admits(door.target)
    }

    /// Pushes a view across the room behind its door.
    #[inline]
    fn look(&mut self, view: &View) {
        let entrance = self.memory.rooms.doors[view.door as usize];
        let room = self.memory.rooms.enter(self.world, entrance.room);
        let trail = self.memory.frontier.step(room.poly, view.trail);
        if room.poly == self.goal || room.has_connections {
            self.visit_points(&room, trail, |point| {
                view.root.length + view.distance_to(&entrance, point)
            });
        }
        let (root, mut shaded) = (view.root, [false; 2]);
        for index in room.doors() {
            let door = &self.memory.rooms.doors[index as usize];
            if index == entrance.reverse || !self.is_worth_passing(door) {
                continue;
            }
            let (a, b) = (door.end(LEFT) - root.at, door.end(RIGHT) - root.at);
            // How far each end is inside each ray.
            let (left, right) = (
                [a, b].map(|end| view.rays[LEFT].cross(end)),
                [a, b].map(|end| end.cross(view.rays[RIGHT])),
            );
            shaded[LEFT] |= (left[0] < 0.0) | (left[1] <= 0.0);
            shaded[RIGHT] |= (right[1] < 0.0) | (right[0] <= 0.0);
            if (left[1] > 0.0) & (right[0] > 0.0) & (a.cross(b) > 0.0) {
                let grazes = [left[0] >= 0.0, right[1] >= 0.0];
                let rays = [
                    if grazes[LEFT] { a } else { view.rays[LEFT] },
                    if grazes[RIGHT] { b } else { view.rays[RIGHT] },
                ];
                if !(room.is_bent && entrance.is_beyond(door, rays[LEFT])) {
                    self.memory.views.push(View { root, rays, grazes, door: index, trail });
                }
            }
        }
        if room.is_bent {
            self.skim(view, &entrance, &room, trail);
        }
        for side in [LEFT, RIGHT] {
            if shaded[side] & view.grazes[side] {
                self.turn(view, &entrance, &room, side, trail);
            }
        }
    }

    /// Walks to the goal and to the off-mesh connections in a room.
    #[cold]
    fn visit_points(&mut self, room: &Room, trail: u32, length_to: impl Fn(Point) -> f64) {
        if room.poly == self.goal {
            let length = length_to(self.end);
            if length < self.best.0 {
                self.best = (length, trail);
                // The heap rounds to single precision. Whatever might be as short must come first.
                self.memory.frontier.push(length * (1.0 + 1e-6), Task::Finish);
            }
        }
        let links = self.world.poly(room.poly).map_or(&[][..], |poly| poly.links());
        for link in
            links.iter().filter(|link| link.edge().is_none() && self.filter.admits(link.info()))
        {
            let Some(live) = self.world.connection(link.target) else { continue };
            let far = usize::from(live.footings[0] == Some((room.poly, link.midpoint)));
            let Some((poly, point)) = live.footings[far] else { continue };
            let span = f64::from(point.distance(link.midpoint) * live.connection.cost);
            let root = Root { at: point.into(), length: length_to(link.midpoint.into()) + span };
            let is_open = self.world.poly(poly).is_some_and(|poly| self.filter.admits(poly.info()));
            let landing = link.target.index() as u32 * 2 + far as u32;
            let can_pay = poly != room.poly || live.connection.cost < 1.0;
            if is_open && can_pay && self.memory.frontier.landings.claim(landing, LEFT, root.length)
            {
                let trail = self.memory.frontier.step(link.target, trail);
                self.memory
                    .rooms
                    .of(self.world, poly)
                    .into_iter()
                    .for_each(|room| self.land(root, room, trail));
            }
        }
    }
}
