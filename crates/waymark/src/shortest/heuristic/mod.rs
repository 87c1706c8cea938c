//! Lower bounds on the length of the way to a goal.
//!
//! A search begins with the straight line. One that goes on for long is worth informing: `shortcuts`
//! mend the straight line where off-mesh connections cost less than their length, and the landmarks of
//! the index know about walls.

mod shortcuts;

pub(super) use shortcuts::Shortcut;

use super::graph::{Graph, Portal};
use super::indexed::Advice;
use super::point::Point;
use super::polyanya::{Interval, Objective, Root};
use crate::nav_mesh::World;
use crate::{PolyFilter, PolyRef};

pub(super) struct ToGoal<'a, F> {
    world: &'a World,
    filter: &'a F,
    polygon: PolyRef,
    goal: Point,
    /// The least that a unit of distance costs in any area. Lengths are costs divided by this.
    least_cost: f32,
    /// The least cost factor of any connection, up to 1.
    scale: f64,
    /// Those that could help on the way to the goal, once they are known.
    shortcuts: Option<&'a [Shortcut]>,
    pub advice: Option<Advice<'a>>,
}

impl<'a, F: PolyFilter> ToGoal<'a, F> {
    pub(super) fn new(
        (world, filter): (&'a World, &'a F),
        (polygon, goal): (PolyRef, Point),
        least_cost: f32,
    ) -> Self {
        let scale = world.cheapest_connection_factor().into();
        Self { world, filter, polygon, goal, least_cost, scale, shortcuts: None, advice: None }
    }

    /// Looks at every connection, if any costs less than its length.
    pub(super) fn find_shortcuts(&mut self, memory: &'a mut alloc::vec::Vec<Shortcut>) {
        if self.scale < 1.0 {
            shortcuts::find(self.world, self.filter, self.goal, memory);
            self.shortcuts = Some(memory);
        }
    }

    /// The way to the goal if there were no walls, given the like `distance_to` any point.
    #[inline(always)]
    fn without_walls(&self, distance_to: impl Fn(Point) -> f64) -> f64 {
        let direct = distance_to(self.goal);
        let Some(shortcuts) = self.shortcuts else { return direct * self.scale };
        let by = |shortcut: &Shortcut| shortcut.distance_by(&distance_to);
        shortcuts.iter().map(by).fold(direct, f64::min).max(direct * self.scale)
    }
}

impl<F: PolyFilter> Objective for ToGoal<'_, F> {
    const IS_SURVEY: bool = false;

    #[inline(always)]
    fn goal(&self) -> (PolyRef, Point) {
        (self.polygon, self.goal)
    }

    #[inline(always)]
    fn bound_through(&self, interval: &Interval, portal: &Portal) -> f64 {
        interval.root.length + self.without_walls(|target| interval.distance_to(portal, target))
    }

    #[inline(always)]
    fn bound_from(&self, root: Root, graph: &Graph, vertex: u32) -> f64 {
        let straight = self.bound_from_point(root);
        let Some(advice) = &self.advice else { return straight };
        let by_landmarks =
            root.length + f64::from(advice.bounds.remaining(graph.vertices[vertex as usize].row));
        let by_new_links = advice
            .prospects
            .iter()
            .map(|link| link.bound_from(root.position, root.length, self.scale));
        straight.max(by_new_links.fold(by_landmarks.min(advice.beyond_prospects), f64::min))
    }

    #[inline(always)]
    fn bound_from_point(&self, root: Root) -> f64 {
        root.length + self.without_walls(|target| root.position.distance(target))
    }

    fn surcharge(&self, area: u8) -> f64 {
        let cost = self.world.cost_range(self.filter, area).0;
        if self.least_cost > 0.0 { f64::from(cost) / f64::from(self.least_cost) } else { 1.0 }
    }
}
