//! One agent's moves in, the areas that it enters and leaves out, in the order in which it does so.
//!
//! It has entered an area when it is a hair inside, and has left when it is outside. So one who stands on
//! the very edge, as before a locked gate, tells nothing.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::catalog::{AreaKey, Catalog, WatchedArea};
use super::outline::Margins;
use crate::item::Extent;
use crate::{AgentId, AgentParams, ItemId, Vec3, WorldEvent};

/// How far an agent can go before the catalog is asked again, in radii.
const NEIGHBOURHOOD: f32 = 32.0;

/// How far inside an area has been entered, in radii.
const HAIR: f32 = 0.01;

/// How far below and above an area its ground can be in a mesh, as shares of the agent's height.
const BELOW: f32 = 0.02;
const ABOVE: f32 = 0.15;

pub(super) struct Track {
    pub(super) agent: AgentId,
    pub(super) seen_at: Vec3,
    /// The areas that it has entered and not left, in the order of their keys.
    pub(super) visits: Vec<Visit>,
    /// The box in which it has last asked for areas.
    pub(super) neighbourhood: Option<Extent>,
    /// The answer, in the order of their keys; `None` if that is out of date.
    nearby: Option<Vec<Arc<WatchedArea>>>,
}

/// It has the area's name, since that is told even if the area is gone.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Visit {
    area: AreaKey,
    name: String,
}

/// That an agent passes an area's border.
struct Crossing {
    /// The share of the move at which it does.
    when: f64,
    is_entry: bool,
    visit: Visit,
}

impl Track {
    pub(super) fn new(agent: AgentId, seen_at: Vec3, visits: Vec<Visit>) -> Self {
        Self { agent, seen_at, visits, neighbourhood: None, nearby: None }
    }

    /// Returns whether it knew any.
    pub(super) fn forget_nearby_areas(&mut self) -> bool {
        self.nearby.take().is_some()
    }

    #[inline]
    pub(super) fn knows_areas_up_to(&self, to: Vec3) -> bool {
        let holds = |(min, max): Extent| {
            [self.seen_at, to]
                .iter()
                .all(|end| (min.x..=max.x).contains(&end.x) && (min.z..=max.z).contains(&end.z))
        };
        self.nearby.is_some() && self.neighbourhood.is_some_and(holds)
    }

    /// Asks for the areas around its move to a point, and returns its new neighbourhood.
    pub(super) fn survey(&mut self, to: Vec3, radius: f32, catalog: &Catalog) -> Extent {
        let reach = NEIGHBOURHOOD * radius;
        let neighbourhood = (self.seen_at.min(to) - reach, self.seen_at.max(to) + reach);
        self.nearby = Some(catalog.near(neighbourhood));
        *self.neighbourhood.insert(neighbourhood)
    }

    /// It must know the areas up to there.
    pub(super) fn move_to(
        &mut self,
        to: Vec3,
        params: &AgentParams,
        mut tell: impl FnMut(WorldEvent),
    ) {
        let mut crossings = self.crossings(to, params);
        self.seen_at = to;
        // The sort is stable, so an area is never left before it is entered.
        crossings.sort_by(|a, b| a.when.total_cmp(&b.when));
        for Crossing { is_entry, visit, .. } in crossings {
            let (agent, name, item) = (self.agent, visit.name.clone(), visit.item());
            if is_entry {
                self.visits
                    .insert(self.visits.partition_point(|other| other.area < visit.area), visit);
                tell(WorldEvent::EnteredArea { agent, name, item });
            } else {
                self.visits.retain(|other| other.area != visit.area);
                tell(WorldEvent::LeftArea { agent, name, item });
            }
        }
    }

    /// Those out of the areas that it is in come first.
    fn crossings(&self, to: Vec3, params: &AgentParams) -> Vec<Crossing> {
        let (from, nearby) = (self.seen_at, self.nearby.as_deref().unwrap_or_default());
        let outer =
            Margins { inset: 0.0, below: BELOW * params.height, above: ABOVE * params.height };
        // Far from the origin, the mesh's edge is rounded by more than a hair.
        let rounding = 8.0 * f32::EPSILON * to.abs().max_element();
        let inner = Margins { inset: HAIR * params.radius + rounding, ..outer };
        let exit = |area: &WatchedArea| match area.outline.clip(to, to, outer) {
            Some(_) => None,
            None => Some(area.outline.clip(from, to, outer).map_or(0.0, |inside| inside.last)),
        };
        let mut crossings = Vec::new();
        for visit in &self.visits {
            let found = nearby.binary_search_by_key(&visit.area, |area| area.key);
            let when = found.map_or(Some(0.0), |at| exit(&nearby[at]));
            crossings.extend(when.map(|when| Crossing {
                when,
                is_entry: false,
                visit: visit.clone(),
            }));
        }
        for area in nearby {
            if let Some(inside) = area.outline.clip(from, to, inner)
                && self.visits.iter().all(|visit| visit.area != area.key)
            {
                let visit = || Visit { area: area.key, name: area.name.clone() };
                let left_at = exit(area).map(|when| when.max(inside.first));
                crossings.push(Crossing { when: inside.first, is_entry: true, visit: visit() });
                crossings.extend(left_at.map(|when| Crossing {
                    when,
                    is_entry: false,
                    visit: visit(),
                }));
            }
        }
        crossings
    }
}

impl Visit {
    fn item(&self) -> Option<ItemId> {
        if let AreaKey::Item(item) = self.area { Some(item) } else { None }
    }
}
