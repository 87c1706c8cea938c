//! A platform and a profile in; the mesh of its deck, and the rides that it offers that profile, out.
//!
//! A deck is baked as a scene of its own. A ride is a link between the feet of two docks, for each two
//! whose heads the deck joins.

use std::collections::BTreeMap;
use std::sync::Arc;

use waymark::Islands;

use crate::mesh::{Numbering, ProfileMesh};
use crate::{
    AgentProfile, Bounds, ItemId, Link, LinkKind, NavMesh, Platform, PolyRef, QueryFilter, Result,
    Scene, SceneError,
};

/// Those of one profile, by their platforms' ids.
pub(crate) type Decks = BTreeMap<ItemId, Arc<BakedDeck>>;

#[derive(Debug)]
pub(crate) struct BakedDeck {
    pub(crate) platform: Arc<Platform>,
    /// It is empty if the profile fits nowhere on it.
    pub(crate) mesh: NavMesh,
    pub(crate) rides: Vec<Link>,
}

impl BakedDeck {
    pub(crate) fn new(platform: &Arc<Platform>, agent: AgentProfile) -> Result<Self> {
        let in_platform = |error| SceneError::in_platform(&platform.name, error);
        let mesh = bake(platform, agent).map_err(in_platform)?;
        let mut deck = Self { platform: platform.clone(), mesh, rides: Vec::new() };
        deck.rides = deck.find_rides()?;
        Ok(deck)
    }

    /// The polygon that a dock's gangway ends on.
    pub(crate) fn head_of(&self, dock: usize) -> Option<PolyRef> {
        let head = self.platform.docks.get(dock)?.on_deck;
        self.mesh.ground_at_link_end(head, &QueryFilter::default()).map(|(poly, _)| poly)
    }

    fn find_rides(&self) -> Result<Vec<Link>> {
        let Platform { name, docks, cost, .. } = &*self.platform;
        let islands = Islands::new(&self.mesh, &QueryFilter::default())?;
        let usable = docks.iter().enumerate();
        let usable = Vec::from_iter(
            usable.filter_map(|(at, dock)| Some((dock.on_ground, self.head_of(at)?))),
        );
        let mut rides = Vec::new();
        for (index, &(start, from)) in usable.iter().enumerate() {
            for &(end, to) in &usable[index + 1..] {
                if start != end && islands.can_reach(from, to)? && islands.can_reach(to, from)? {
                    rides.push(
                        Link::new(name, start, end).with_kind(LinkKind::Ride).with_cost(*cost),
                    );
                }
            }
        }
        Ok(rides)
    }
}

fn bake(platform: &Platform, agent: AgentProfile) -> Result<NavMesh> {
    const NAME: &str = "deck";
    let (geometry, obstacles) = (platform.geometry.clone(), platform.obstacles.clone());
    let scene = Scene { geometry, obstacles, ..Scene::new() };
    let artifact = scene.with_bounds(Bounds::everywhere(NAME).with_agent(agent)).bake(NAME)?;
    // The floor of a lift can be smaller than what a level drops as a small island.
    let ground = artifact.zone().clone().keeping_small_islands();
    let mut mesh = ProfileMesh::new(ground.grid(), &Numbering::default())?;
    mesh.set_bounds(NAME, Some((&artifact, &ground)))?;
    mesh.update()?;
    Ok(mesh.nav_mesh().clone())
}
