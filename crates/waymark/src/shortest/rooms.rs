//! The mesh as the any-angle search sees it: convex rooms in plan view, and the doors between them.
//!
//! A door is the exact stretch that two polygons share, so a T-junction on a tile border is just a
//! point where two doors meet. Every door that meets at a point is given the same coordinates for
//! it, however the tiles rounded it, which lets the search compare without tolerances. Rooms are
//! worked out when first entered and kept until the mesh changes near them. Nothing here depends on a filter.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::point::Point;
use crate::nav_mesh::World;
use crate::{IslandFilter, PolyFilter, PolyInfo, PolyRef, plan};

pub(super) const LEFT: usize = 0;
pub(super) const RIGHT: usize = 1;
pub(super) const NO_DOOR: u32 = u32::MAX;

/// After a larger edit, all rooms are forgotten.
const MAX_CHANGED_TILES: usize = 1024;

/// More doors than this around one point can only be a corrupt mesh.
const MAX_FAN: usize = 1024;

#[derive(Clone, Copy)]
pub(super) struct Room {
    pub poly: PolyRef,
    first_door: u32,
    end_door: u32,
    is_ready: bool,
    pub has_connections: bool,
    /// Whether rounding has left a line of its doors not quite convex.
    pub is_bent: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Door {
    /// The left and the right end, as seen on the way out.
    pub ends: [[f32; 2]; 2],
    /// The room behind it, and the same door as seen from there.
    pub room: u32,
    pub reverse: u32,
    pub target: PolyInfo,
    /// Whether the room behind it has no other way out.
    pub is_dead_end: bool,
    pub posts: [Post; 2],
}

/// The point at one end of a door.
#[derive(Clone, Copy, Default)]
pub(super) struct Post {
    /// The same for every door there, and below twice the number of doors.
    pub id: u32,
    /// The polygons that surround it; none if a wall touches it.
    around: [u32; 2],
}

/// A door as its own polygon knows it.
#[derive(Clone, Copy)]
struct Opening {
    ends: [[f32; 2]; 2],
    owner: PolyRef,
    edges: [u8; 2],
    /// How far its ends may be from those of the doors next to it.
    play: f32,
}

#[derive(Clone, Default)]
pub(super) struct Rooms {
    /// By node number: the room's index plus one.
    index: Vec<u32>,
    pub rooms: Vec<Room>,
    pub doors: Vec<Door>,
    openings: Vec<Opening>,
    around: Vec<PolyInfo>,
    /// How many rooms edits have outdated. Their entries stay in the lists above.
    outdated: usize,
}

impl Room {
    #[inline]
    pub(super) fn doors(&self) -> Range<u32> {
        self.first_door..self.end_door
    }
}

impl Rooms {
    /// Goes from describing `old` to describing `new`. It forgets the rooms of the tiles that differ, and
    /// what the rooms around those know of their neighbours.
    pub(super) fn follow(&mut self, old: &World, new: &World) {
        if self.rooms.is_empty() {
            return;
        }
        let changed: Vec<_> =
            old.tiles.differences(&new.tiles).take(MAX_CHANGED_TILES + 1).collect();
        if changed.len() > MAX_CHANGED_TILES || self.outdated > self.index.len() + 4096 {
            *self = Self::default();
            return;
        }
        let cells = changed.iter().flatten().flatten().map(|tile| tile.header().cell());
        for tile in IslandFilter::cells_around(cells).into_iter().flat_map(|cell| old.column(cell))
        {
            (tile.first_node..)
                .take(tile.poly_count())
                .for_each(|node| self.forget_neighbors(node));
        }
        for tile in changed.iter().filter_map(|[old, _]| *old) {
            self.index[tile.first_node as usize..][..tile.poly_count()].fill(0);
        }
        self.index.resize(self.index.len().max(new.node_count as usize), 0);
    }

    fn forget_neighbors(&mut self, node: u32) {
        let Some(room) = self.index[node as usize].checked_sub(1) else { return };
        let room = &mut self.rooms[room as usize];
        (room.is_ready, self.outdated) = (false, self.outdated + 1);
        for door in room.doors().map(|door| door as usize) {
            self.doors[door] =
                Door { ends: self.openings[door].ends, reverse: NO_DOOR, ..self.doors[door] };
        }
    }

    /// The room of a ground polygon. Its doors are not usable before `enter`.
    pub(super) fn of(&mut self, world: &World, reference: PolyRef) -> Option<u32> {
        let poly = world.poly(reference)?;
        if self.index.is_empty() {
            self.index = vec![0; world.node_count as usize];
        }
        if let Some(known) = self.index[poly.node() as usize].checked_sub(1) {
            return Some(known);
        }
        let first_door = self.doors.len() as u32;
        for link in poly.links() {
            let (Some(edge), Some((left, right))) = (link.edge(), world.exact_portal(poly, link))
            else {
                continue;
            };
            let ends = [left, right].map(|end| [end.x, end.z]);
            let play = if link.crosses_border { (2.0 * plan::slack(left)).max(0.011) } else { 0.0 };
            self.openings.push(Opening {
                ends,
                owner: reference,
                edges: [edge as u8, link.target_edge() as u8],
                play,
            });
            self.doors.push(Door {
                ends,
                room: 0,
                reverse: NO_DOOR,
                target: link.info(),
                is_dead_end: false,
                posts: Default::default(),
            });
        }
        let end_door = self.doors.len() as u32;
        let has_connections = poly.links().len() > (end_door - first_door) as usize;
        self.rooms.push(Room {
            poly: reference,
            first_door,
            end_door,
            is_ready: false,
            is_bent: false,
            has_connections,
        });
        self.index[poly.node() as usize] = self.rooms.len() as u32;
        Some(self.rooms.len() as u32 - 1)
    }

    #[inline]
    pub(super) fn enter(&mut self, world: &World, room: u32) -> Room {
        if !self.rooms[room as usize].is_ready {
            self.furnish(world, room);
        }
        self.rooms[room as usize]
    }

    #[cold]
    fn furnish(&mut self, world: &World, room: u32) {
        for door in self.rooms[room as usize].doors() {
            self.cross(world, door);
            let posts = [LEFT, RIGHT].map(|side| self.survey(world, room, door, side));
            let behind = self.rooms[self.doors[door as usize].room as usize];
            let door = &mut self.doors[door as usize];
            (door.posts, door.ends) = (posts.map(|post| post.0), posts.map(|post| post.1));
            door.is_dead_end = behind.doors().len() == 1 && !behind.has_connections;
        }
        let room = &mut self.rooms[room as usize];
        let doors = &self.doors[room.first_door as usize..room.end_door as usize];
        let is_behind = |end: Point| doors.iter().any(|door| door.spread(end) < 0.0);
        room.is_bent =
            doors.iter().any(|door| is_behind(door.end(LEFT)) || is_behind(door.end(RIGHT)));
        room.is_ready = true;
    }

    /// The room behind a door and the door's reverse, which only a corrupt tile lacks.
    fn cross(&mut self, world: &World, door: u32) -> Option<(u32, u32)> {
        let Door { target, reverse, room, .. } = self.doors[door as usize];
        if reverse != NO_DOOR {
            return Some((room, reverse));
        }
        let (room, ours) = (self.of(world, target.reference)?, self.openings[door as usize]);
        self.doors[door as usize].room = room;
        let reverse = self.rooms[room as usize].doors().find(|&other| {
            self.doors[other as usize].target.reference == ours.owner
                && self.openings[other as usize].edges == [ours.edges[1], ours.edges[0]]
        })?;
        self.doors[door as usize].reverse = reverse;
        Some((room, reverse))
    }

    /// The door of a room that carries on from one end of `door`, if one is nearer than all others.
    fn adjoining(&self, room: u32, door: u32, side: usize) -> Option<u32> {
        let (ours, mut nearest, mut least) = (&self.openings[door as usize], None, f32::MAX);
        for other in self.rooms[room as usize].doors().filter(|&other| other != door) {
            let theirs = &self.openings[other as usize];
            let apart = |axis: usize| (ours.ends[side][axis] - theirs.ends[1 - side][axis]).abs();
            let gap = apart(0).max(apart(1));
            if gap <= ours.play.max(theirs.play) && gap <= least {
                (nearest, least) = ((gap < least).then_some(other), gap);
            }
        }
        nearest
    }

    /// Walks round one end of a door, both ways if a wall is met.
    fn survey(&mut self, world: &World, room: u32, door: u32, side: usize) -> (Post, [f32; 2]) {
        let (first, mut lowest) = (self.around.len(), (door, side));
        let onwards = self.circle(world, door, side, &mut lowest);
        if !onwards {
            if let Some(back) = self.adjoining(room, door, side) {
                self.circle(world, back, 1 - side, &mut lowest);
            }
            self.around.truncate(first);
        }
        let post = Post {
            id: lowest.0 * 2 + lowest.1 as u32,
            around: [first as u32, self.around.len() as u32],
        };
        (post, self.openings[lowest.0 as usize].ends[lowest.1])
    }

    /// Whether it came full circle. `lowest` becomes the door end that stands for the point, chosen
    /// by the mesh alone and not by the order in which rooms were met.
    fn circle(
        &mut self,
        world: &World,
        first: u32,
        side: usize,
        lowest: &mut (u32, usize),
    ) -> bool {
        let mut door = first;
        for _ in 0..MAX_FAN {
            let Some((room, reverse)) = self.cross(world, door) else { return false };
            let rank =
                |&(door, side): &(u32, usize)| (self.openings[door as usize].owner, door, side);
            *lowest = [(door, side), (reverse, 1 - side), *lowest]
                .into_iter()
                .min_by_key(rank)
                .unwrap_or(*lowest);
            self.around.push(self.doors[door as usize].target);
            match self.adjoining(room, reverse, 1 - side) {
                Some(next) if next != first => door = next,
                next => return next.is_some(),
            }
        }
        false
    }

    /// Whether a shortest path could bend there: it touches a wall or a polygon that is refused.
    #[inline]
    pub(super) fn is_corner(&self, post: Post, filter: &impl PolyFilter) -> bool {
        let around = &self.around[post.around[0] as usize..post.around[1] as usize];
        around.is_empty() || around.iter().any(|&poly| !filter.admits(poly))
    }
}

impl Door {
    /// Twice the area between the door and a point; negative if that is behind it.
    #[inline]
    pub(super) fn spread(&self, eye: Point) -> f64 {
        (self.end(LEFT) - eye).cross(self.end(RIGHT) - eye)
    }

    /// Whether a ray meets all of `other` first. Where rounding has bent a line of doors, a view
    /// along it could otherwise turn back, and go round for ever.
    #[inline]
    pub(super) fn is_beyond(&self, other: &Self, ray: Point) -> bool {
        let [[a, b], [c, d]] =
            [self, other].map(|door| [LEFT, RIGHT].map(|side| door.end(side).dot(ray)));
        let nearest = if a < b { a } else { b };
        (c <= nearest) & (d <= nearest) & (c != d)
    }

    #[inline]
    pub(super) fn end(&self, side: usize) -> Point {
        Point::new(self.ends[side][0].into(), self.ends[side][1].into())
    }
}
