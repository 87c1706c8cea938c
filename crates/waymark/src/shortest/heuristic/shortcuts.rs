//! The straight-line bound among off-mesh connections that cost less than their length.
//!
//! Without walls, the shortest way goes straight to the goal or straight to such a shortcut. So the bound
//! is the least of a few straight lines, and a shortcut far from the path does not weaken it. Where there
//! are many, those that begin near each other count as one with wide ends.

use alloc::vec::Vec;

use crate::bounds::Bounds;
use crate::nav_mesh::World;
use crate::shortest::point::Point;
use crate::{Poly, PolyFilter, Vec3, plan};

/// Many shortcuts are grouped on a grid of so many cells a side.
const GRID: usize = 4;

#[derive(Clone, Copy)]
struct Disc {
    center: Point,
    radius: f64,
}

#[derive(Clone, Copy)]
pub(in crate::shortest) struct Shortcut {
    entrance: Disc,
    exit: Disc,
    length: f64,
    /// A lower bound on the way from its entrance, through it, to the goal.
    remaining: f64,
}

/// Some connections, each in one direction.
#[derive(Clone, Copy)]
struct Group {
    entrances: Bounds,
    exits: Bounds,
    least_length: f32,
}

impl Shortcut {
    #[inline]
    pub(super) fn distance_by(&self, distance_to: impl Fn(Point) -> f64) -> f64 {
        (distance_to(self.entrance.center) - self.entrance.radius).max(0.0) + self.remaining
    }
}

impl From<Bounds> for Disc {
    fn from(Bounds { min, max }: Bounds) -> Self {
        let (min, max) = (Point::from(min), Point::from(max));
        Self { center: (min + max) * 0.5, radius: 0.5 * min.distance(max) }
    }
}

impl From<Group> for Shortcut {
    fn from(group: Group) -> Self {
        let (entrance, exit) = (group.entrances.into(), group.exits.into());
        Self { entrance, exit, length: group.least_length.into(), remaining: 0.0 }
    }
}

/// Replaces `shortcuts` with those that beat the straight line to `goal` from somewhere.
pub(super) fn find(
    world: &World,
    filter: &impl PolyFilter,
    goal: Point,
    shortcuts: &mut Vec<Shortcut>,
) {
    shortcuts.clear();
    let open = world.connection_pieces().filter(|live| {
        live.connection.cost < 1.0
            && !live.links.is_empty()
            && filter.admits(Poly::off_mesh(live).info())
    });
    let singles = open.flat_map(|live| {
        let ends = [0, 1].map(|end| Poly::off_mesh(live).bounds_of_end(end));
        let gap = (ends[0].min - ends[1].max).max(ends[1].min - ends[0].max).max(Vec3::ZERO);
        // The ground under an edge is not quite straight, so only its plan is sure.
        let gap = if live.lanes.is_some() { gap.with_y(0.0) } else { gap };
        (0..1 + usize::from(live.connection.bidirectional)).map(move |from| Group {
            entrances: ends[from],
            exits: ends[1 - from],
            least_length: gap.length() * live.connection.cost,
        })
    });
    if singles.clone().nth(GRID * GRID).is_none() {
        shortcuts.extend(singles.map(Shortcut::from));
    } else {
        shortcuts.extend(grouped(singles).into_iter().flatten().map(Shortcut::from));
    }
    measure(shortcuts, goal);
    let can_help = |Shortcut { entrance, remaining, .. }: &Shortcut| {
        *remaining < entrance.center.distance(goal) + entrance.radius
    };
    shortcuts.retain(can_help);
}

fn grouped(singles: impl Iterator<Item = Group> + Clone) -> [Option<Group>; GRID * GRID] {
    let all = singles.clone().fold(Bounds::EMPTY, |all, single| all.union(single.entrances));
    let cell_size = (all.max - all.min + Vec3::splat(plan::slack(all.max))) / GRID as f32;
    let mut groups = [None; GRID * GRID];
    for single in singles {
        let cell = (single.entrances.min - all.min) / cell_size;
        let [x, z] = [cell.x, cell.z].map(|at| (at as usize).min(GRID - 1));
        let group = groups[z * GRID + x].get_or_insert(single);
        group.entrances = group.entrances.union(single.entrances);
        group.exits = group.exits.union(single.exits);
        group.least_length = group.least_length.min(single.least_length);
    }
    groups
}

/// Dijkstra's search backwards from the goal, since one shortcut may lead to another.
fn measure(shortcuts: &mut [Shortcut], goal: Point) {
    let gap = |disc: Disc, point: Point| (disc.center.distance(point) - disc.radius).max(0.0);
    for shortcut in shortcuts.iter_mut() {
        shortcut.remaining = shortcut.length + gap(shortcut.exit, goal);
    }
    for settled in 0..shortcuts.len() {
        shortcuts[settled..].sort_unstable_by(|a, b| a.remaining.total_cmp(&b.remaining));
        let next = shortcuts[settled];
        for earlier in &mut shortcuts[settled + 1..] {
            let onwards = next.distance_by(|entrance| gap(earlier.exit, entrance));
            earlier.remaining = earlier.remaining.min(earlier.length + onwards);
        }
    }
}
