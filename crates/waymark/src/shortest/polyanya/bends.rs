//! New roots: where a path may bend, and what is seen from there.

use super::Polyanya;
use crate::PolyFilter;
use crate::shortest::frontier::{Root, Task, View};
use crate::shortest::point::Point;
use crate::shortest::rooms::{Door, LEFT, RIGHT, Room};

impl<F: PolyFilter> Polyanya<'_, F> {
    /// Bends round one end of the entrance, into the shadow behind it.
    pub(super) fn turn(
        &mut self,
        view: &View,
        entrance: &Door,
        room: &Room,
        side: usize,
        trail: u32,
    ) {
        if !self.memory.rooms.is_corner(entrance.posts[side], self.filter) {
            if !room.is_bent {
                self.skim(view, entrance, room, trail);
            }
            return;
        }
        let Some(root) = self.bend(view.root, view.door, side) else { return };
        let (ray, inwards) = (view.rays[side], if side == LEFT { 1.0 } else { -1.0 });
        for index in room.doors() {
            let door = &self.memory.rooms.doors[index as usize];
            let [outer, inner] =
                [side, 1 - side].map(|end| inwards * ray.cross(door.end(end) - root.at));
            if (outer < 0.0 || inner <= 0.0)
                && index != entrance.reverse
                && self.is_worth_passing(door)
            {
                self.pass(root, index, (inner > 0.0).then_some((1 - side, ray)), trail);
            }
        }
        self.fan_out(root);
    }

    /// Goes to the doors that are in line with the root, which no view passes: those behind a point
    /// at which no path bends, and those that rounding has turned away.
    #[cold]
    pub(super) fn skim(&mut self, view: &View, entrance: &Door, room: &Room, trail: u32) {
        for index in room.doors().filter(|&index| index != entrance.reverse) {
            let door = &self.memory.rooms.doors[index as usize];
            let [a, b] = [LEFT, RIGHT].map(|side| door.end(side) - view.root.at);
            let near = if b.dot(b) < a.dot(a) { b } else { a };
            // Through an entrance that is seen edge on, the rays also cover what lies before it,
            // on the other side of a thin wall.
            let is_past_entrance = || {
                [LEFT, RIGHT]
                    .into_iter()
                    .any(|side| (entrance.end(side) - view.root.at).dot(near) <= near.dot(near))
            };
            let faces_away = a.cross(b) <= 0.0
                && view.rays[LEFT].cross(near) > 0.0
                && near.cross(view.rays[RIGHT]) > 0.0
                && is_past_entrance();
            let is_on_ray = |side: usize| {
                let ray = view.rays[side];
                let reach = self.slack * self.slack * ray.dot(ray);
                view.grazes[side]
                    && near.dot(ray) >= ray.dot(ray)
                    && [a, b].iter().all(|&end| ray.cross(end) * ray.cross(end) <= reach)
            };
            if (faces_away || is_on_ray(LEFT) || is_on_ray(RIGHT)) && self.is_worth_passing(door) {
                self.sidle(view.root, index, trail);
            }
        }
    }

    /// The root at one end of a door, if no shorter path has come to it.
    #[inline(always)]
    fn bend(&mut self, from: Root, index: u32, side: usize) -> Option<Root> {
        let door = &self.memory.rooms.doors[index as usize];
        let root =
            Root { at: door.end(side), length: from.length + from.at.distance(door.end(side)) };
        let (spread, frontier) = (door.spread(from.at), &mut self.memory.frontier);
        let extent = (door.end(LEFT) - from.at).dot(door.end(RIGHT) - from.at);
        // A path along a door sees one side of a wall without thickness, and an equally long path
        // may see the other. So it competes only with those along the same door.
        let is_worth_it = if spread * spread <= 16.0 * self.slack * self.slack * extent {
            frontier.corners.admits(door.posts[side].id, root.length)
                && frontier.door_ends.claim(2 * index + side as u32, side, root.length)
        } else {
            frontier.corners.claim(door.posts[side].id, side, root.length)
        };
        is_worth_it.then_some(root)
    }

    /// Looks through a door from a root that is in the same room, perhaps cut off on one side.
    #[inline]
    fn pass(&mut self, root: Root, index: u32, cut: Option<(usize, Point)>, trail: u32) {
        let door = &self.memory.rooms.doors[index as usize];
        let mut rays = [LEFT, RIGHT].map(|side| door.end(side) - root.at);
        let (spread, along) = (rays[LEFT].cross(rays[RIGHT]), rays[RIGHT] - rays[LEFT]);
        let is_between = rays[LEFT].dot(rays[RIGHT]) <= 0.0;
        if is_between
            && (spread <= 0.0 || spread * spread <= self.slack * self.slack * along.dot(along))
        {
            if self.memory.fan.iter().all(|&(room, ..)| room != door.room) {
                self.memory.fan.push((door.room, door.reverse, trail));
            }
        } else if spread > 0.0 {
            let mut grazes = [true; 2];
            if let Some((side, ray)) = cut {
                (rays[side], grazes[side]) = (ray, false);
            }
            self.memory.views.push(View { root, rays, grazes, door: index, trail });
        } else {
            self.sidle(root, index, trail);
        }
    }

    /// Whether a path that runs along a door may get a new root at one of its ends.
    ///
    /// Along thin walls that end need not be a corner: rounding can split a line of sight there, and
    /// leave each part short of the corner that the line leads to. Stopping at every such point of
    /// a baked mesh, where tile borders are full of them, would double the work.
    #[inline]
    fn may_stop_at(&self, door: &Door, side: usize) -> bool {
        self.world.thin_walled_tiles > 0
            || self.memory.rooms.is_corner(door.posts[side], self.filter)
    }

    /// Walks to the nearer end of a door that is seen edge on, and sees the room from there.
    #[cold]
    pub(super) fn sidle(&mut self, root: Root, index: u32, trail: u32) {
        let door = self.memory.rooms.doors[index as usize];
        let [left, right] = [LEFT, RIGHT].map(|side| root.at.distance(door.end(side)));
        let near = usize::from(right < left);
        if self.may_stop_at(&door, near)
            && let Some(root) = self.bend(root, index, near)
        {
            self.land(root, door.room, trail);
        }
    }

    pub(super) fn land(&mut self, root: Root, room: u32, trail: u32) {
        self.memory.frontier.push(
            root.length + root.at.distance(self.end) * self.scale,
            Task::Land { root, room, trail },
        );
    }

    /// Empties the list of rooms that touch the root. Each is in full view, and may add others.
    #[inline]
    pub(super) fn fan_out(&mut self, root: Root) {
        let mut next = 0;
        while let Some(&(room, entrance, previous)) = self.memory.fan.get(next) {
            let room = self.memory.rooms.enter(self.world, room);
            let trail = self.memory.frontier.step(room.poly, previous);
            if room.poly == self.goal || room.has_connections {
                self.visit_points(&room, trail, |point| root.length + root.at.distance(point));
            }
            for index in room.doors() {
                if index != entrance
                    && self.is_worth_passing(&self.memory.rooms.doors[index as usize])
                {
                    self.pass(root, index, None, trail);
                }
            }
            next += 1;
        }
        self.memory.fan.clear();
    }
}
