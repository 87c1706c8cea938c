//! The targets inside a polygon: the goal, and the ends of off-mesh connections.

use super::labels::Place;
use super::{Arrival, Interval, Objective, Polyanya, Root};
use crate::PolyFilter;
use crate::shortest::graph::{LEFT, Polygon, Portal};
use crate::shortest::point::Point;

impl<F: PolyFilter, O: Objective> Polyanya<'_, F, O> {
    /// `root` is in the polygon, or else looks into it through an interval of a portal.
    #[cold]
    pub(super) fn walk_to_targets(
        &mut self,
        polygon: &Polygon,
        root: Root,
        through: Option<(&Interval, &Portal)>,
        step: u32,
    ) {
        let length_to = |target: Point| match through {
            Some((interval, portal)) => root.length + interval.distance_to(portal, target),
            None => root.walked_to(target).length,
        };
        let (goal_polygon, goal) = self.objective.goal();
        if polygon.reference == goal_polygon {
            self.reach_goal(Arrival { length: length_to(goal), step });
        }
        for index in polygon.link_ends() {
            let end = &self.graph.link_ends[index];
            let position = end.position.into();
            if O::IS_SURVEY {
                let is_in_sight =
                    through.is_none_or(|(interval, _)| interval.covers(position, self.slack));
                self.objective.note(root, end.vertex, position - root.position, is_in_sight);
            } else if end.is_entrance && self.filter.admits(end.connection) {
                let length = length_to(position);
                if self.objective.may_take_link(length, &self.graph, end.vertex) {
                    self.take_link(polygon, index, Arrival { length, step });
                }
            }
        }
    }

    fn take_link(&mut self, polygon: &Polygon, entrance: usize, arrival: Arrival) {
        let near = self.graph.link_ends[entrance];
        let span = f64::from(near.length) * self.objective.surcharge(near.connection.area);
        let root = Root { position: near.far.into(), length: arrival.length + span };
        if self.objective.bound_from_point(root) >= self.ceiling {
            return;
        }
        let Some(ground) = self.graph.world.poly(near.far_polygon) else { return };
        let Some((far_polygon, far)) = self.graph.far_end(&near) else { return };
        let is_no_gain = near.far_polygon == polygon.reference
            && span >= near.position.distance(far.position).into();
        let place = Place::Vertex(far.vertex);
        if is_no_gain
            || !self.filter.admits(ground.info())
            || self.memory.labels.is_beaten(place, root.length)
        {
            return;
        }
        let step = self.memory.trail.take_link(entrance, arrival.step);
        let (records, arrival) =
            ((&self.graph, &self.memory.trail), Arrival { length: root.length, step });
        if let Some(ticket) = self.memory.labels.offer(records, place, LEFT, arrival) {
            self.queue_landing(root, far.vertex, far_polygon, step, ticket);
        }
    }
}
