//! The areas that the meshes show and the agents' positions in, events on entering and leaving out.
//!
//! Area ids cannot tell this, since areas share them and hide each other. So the `catalog` keeps each
//! area's `outline`, and each agent has a `track`, which tests its moves against the few areas nearby.
//! Only agents that have moved, or near which an area has changed, are looked at. While there are no
//! areas, there are no tracks.

mod catalog;
mod outline;
mod track;

use std::mem::take;

use serde::{Deserialize, Serialize};
use waymark_dynamic::BoxIndex;

use crate::navigator::registry::Registry;
use crate::{AgentId, Crowd, CrowdAgent, Vec3, WorldEvent};
use catalog::Catalog;
use track::{Track, Visit};

#[derive(Default)]
pub(super) struct AreaWatch {
    catalog: Catalog,
    /// `None` while there is no area, and nobody has yet to leave one.
    tracks: Option<Tracks>,
}

struct Tracks {
    /// By the agents' indices. That of a removed agent stays until it is next looked at.
    by_index: Vec<Option<Track>>,
    /// Each track's neighbourhood.
    neighbourhoods: BoxIndex<usize>,
    /// The indices of those to look at even if they have not moved.
    due: Vec<usize>,
}

/// What a save holds of one agent, unless that is in no area and stands where it was last seen. The
/// names of these fields are the format.
#[derive(Serialize, Deserialize)]
pub(super) struct TrackRecord {
    agent: AgentId,
    /// `None` if it has yet to be seen.
    seen_at: Option<Vec3>,
    visits: Vec<Visit>,
}

impl AreaWatch {
    /// Takes note of the items that these events are about.
    pub(super) fn note_items(&mut self, events: &[WorldEvent], registry: &Registry) {
        for event in events {
            if let WorldEvent::ItemApplied { item, .. } | WorldEvent::ItemRemoved { item, .. } =
                event
            {
                self.catalog.follow_item(*item, registry);
            }
        }
    }

    /// Takes note of all other changes. It must come before the agents move.
    pub(super) fn note_level(&mut self, registry: &Registry, crowd: &Crowd) {
        self.catalog.follow_level(registry);
        let changed = self.catalog.take_changed_places();
        match &mut self.tracks {
            None if self.catalog.is_empty() => {}
            None => self.tracks = Some(Tracks::of(crowd)),
            Some(tracks) => {
                for index in changed.into_iter().flat_map(|place| tracks.neighbourhoods.near(place))
                {
                    if tracks.by_index[index].as_mut().is_some_and(Track::forget_nearby_areas) {
                        tracks.due.push(index);
                    }
                }
            }
        }
    }

    /// So that an agent's first move counts from where it was added.
    pub(super) fn note_agent(&mut self, agent: &CrowdAgent) {
        if let Some(tracks) = &mut self.tracks {
            tracks.start(Track::new(agent.id(), agent.get_pos(), Vec::new()));
        }
    }

    /// The events of an update of the crowd by `dt`, in the order of the agents' indices.
    pub(super) fn tell(
        &mut self,
        crowd: &Crowd,
        dt: f32,
    ) -> impl Iterator<Item = WorldEvent> + use<> {
        let mut told = Vec::new();
        if let Some(tracks) = &mut self.tracks {
            let mut look_at = |tracks: &mut Tracks, agent: &CrowdAgent| {
                let tell = |event| told.push((agent.id().index(), event));
                tracks.follow(
                    agent,
                    &self.catalog,
                    |length| is_a_walk(length, agent, crowd, dt),
                    tell,
                );
            };
            crowd.moved_agents().for_each(|agent| look_at(tracks, agent));
            for index in take(&mut tracks.due) {
                match tracks.by_index[index].as_ref().and_then(|track| crowd.get_agent(track.agent))
                {
                    Some(agent) => look_at(tracks, agent),
                    None => tracks.end(index),
                }
            }
        }
        self.tracks.take_if(|_| self.catalog.is_empty());
        told.sort_by_key(|&(index, _)| index);
        told.into_iter().map(|(_, event)| event)
    }

    /// `None` if there are no tracks.
    pub(super) fn records(&self, crowd: &Crowd) -> Option<Vec<TrackRecord>> {
        let tracks = self.tracks.as_ref()?;
        let record = |agent: &CrowdAgent| {
            let track = tracks.by_index.get(agent.id().index()).and_then(Option::as_ref);
            let track = track.filter(|track| track.agent == agent.id());
            let seen_at = track.map(|track| track.seen_at);
            let visits = track.map_or(Vec::new(), |track| track.visits.clone());
            let goes_without_saying = visits.is_empty() && seen_at == Some(agent.get_pos());
            (!goes_without_saying).then_some(TrackRecord { agent: agent.id(), seen_at, visits })
        };
        Some(crowd.agents().filter_map(record).collect())
    }

    /// A watch for a crowd that has been loaded. Unless that `is_exact`, its agents may have been put
    /// elsewhere, which is no move.
    pub(super) fn restored(
        records: Option<Vec<TrackRecord>>,
        crowd: &Crowd,
        is_exact: bool,
    ) -> Self {
        let tracks = records.map(|records| {
            let mut tracks = Tracks::of(crowd);
            for TrackRecord { agent: id, seen_at, visits } in records {
                let Some(agent) = crowd.get_agent(id) else { continue };
                match seen_at.filter(|point| point.is_finite()) {
                    Some(point) if is_exact => tracks.start(Track::new(id, point, visits)),
                    None if is_exact => tracks.end(id.index()),
                    _ => tracks.start(Track::new(id, agent.get_pos(), visits)),
                }
            }
            tracks
        });
        Self { catalog: Catalog::default(), tracks }
    }
}

impl Tracks {
    fn of(crowd: &Crowd) -> Self {
        let tile_width = crowd.nav_mesh().params().tile_width;
        let neighbourhoods = BoxIndex::new(tile_width);
        let mut tracks = Self { by_index: Vec::new(), neighbourhoods, due: Vec::new() };
        for agent in crowd.agents() {
            tracks.start(Track::new(agent.id(), agent.get_pos(), Vec::new()));
        }
        tracks
    }

    /// It takes the place of any with its index.
    fn start(&mut self, track: Track) {
        let index = track.agent.index();
        self.by_index.resize_with(self.by_index.len().max(index + 1), || None);
        self.end(index);
        self.by_index[index] = Some(track);
        self.due.push(index);
    }

    fn end(&mut self, index: usize) {
        if let Some(old) = self.by_index[index].take().and_then(|track| track.neighbourhood) {
            self.neighbourhoods.remove(index, old);
        }
    }

    fn follow(
        &mut self,
        agent: &CrowdAgent,
        catalog: &Catalog,
        is_a_walk: impl Fn(f32) -> bool,
        tell: impl FnMut(WorldEvent),
    ) {
        let (index, to) = (agent.id().index(), agent.get_pos());
        if !matches!(self.by_index.get(index), Some(Some(track)) if track.agent == agent.id()) {
            self.start(Track::new(agent.id(), to, Vec::new()));
        }
        let Some(track) = &mut self.by_index[index] else { return };
        if !is_a_walk(track.seen_at.distance(to)) {
            track.seen_at = to;
        }
        if !track.knows_areas_up_to(to) {
            track.neighbourhood.inspect(|&old| self.neighbourhoods.remove(index, old));
            self.neighbourhoods.insert(index, track.survey(to, agent.params().radius, catalog));
        }
        track.move_to(to, agent.params(), tell);
    }
}

/// Whether an agent can have come so far by itself. One that was put elsewhere passed nothing on the way.
fn is_a_walk(length: f32, agent: &CrowdAgent, crowd: &Crowd, dt: f32) -> bool {
    /// For pushes, and for the game's own nudges. In radii.
    const LEEWAY: f32 = 6.0;
    let params = agent.params();
    let beyond_leeway = length - LEEWAY * params.radius;
    // A far agent can make up for a step in which it had to wait.
    let time = dt + if params.far { 2.0 * crowd.config().far_step } else { 0.0 };
    let on_fastest_ground = || {
        let speeds = crowd.nav_mesh_of(params.mesh).into_iter().flat_map(|mesh| mesh.area_speeds());
        params.max_speed * speeds.copied().fold(1.0, f32::max)
    };
    beyond_leeway <= time * params.max_speed
        || beyond_leeway <= time * agent.get_vel().length().max(on_fastest_ground())
}

impl std::fmt::Debug for AreaWatch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("AreaWatch").finish_non_exhaustive()
    }
}
