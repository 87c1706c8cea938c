//! The artifacts of one profile and the game's `items` in, one mesh out.
//!
//! Each artifact is a zone of a [`DynamicNavMesh`], which changes only the tiles that differ. What is
//! left to do here is to give `costs` area ids, to keep one copy of the `links` that bounds share, and
//! to number the `gates`, and to have `jumps` generated.

mod costs;
mod gates;
mod items;
mod jumps;
mod links;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use waymark::{LinkGenerator, MeshHandles, NavMesh};
use waymark_dynamic::{DynamicNavMesh, Zone, ZoneGrid};

use crate::scene::Terrain;
use crate::{AgentProfile, Artifact, GateName, Item, ItemId, Link, Result, SceneError};
use costs::AreaIds;
use gates::{Gate, Gates};
use jumps::Generator;
use links::{Links, only_in};
pub(crate) use links::{Owner, Wanted};

pub(crate) struct ProfileMesh {
    agent: AgentProfile,
    world: DynamicNavMesh,
    /// By their names.
    bounds: BTreeMap<String, MarkedBounds>,
    /// The obstacles, areas and links among them.
    items: BTreeMap<ItemId, Arc<Item>>,
    area_ids: AreaIds,
    links: Links,
    generator: Generator,
    gates: Gates,
    /// Those among the `gates` that are held for items that wait.
    stand_in_gates: BTreeMap<ItemId, Gate>,
    /// The obstacles of the level that are left out.
    broken: BTreeSet<ItemId>,
    /// It is replaced whenever `bounds` gets or loses an artifact.
    level_stamp: Arc<()>,
}

struct MarkedBounds {
    artifact: Artifact,
    /// Its ground, with its obstacles and areas.
    zone: Zone,
}

/// The numbers in a mesh that follow from the order of edits, and not from its content. A crowd's
/// routes hold them, so a world that is loaded must get the same. These types are part of a save.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Numbering {
    area_costs: Vec<Option<f32>>,
    /// By their places among the costs, those that are not 1.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    area_speeds: BTreeMap<usize, f32>,
    links: Vec<(String, u32)>,
    handles: Option<MeshHandles>,
    /// For each tile that bounds share, the order in which they have changed there.
    #[serde(default)]
    bounds_orders: Vec<([i32; 2], Vec<String>)>,
}

impl ProfileMesh {
    /// An empty mesh, whose areas and links will get the numbers of `numbering`.
    pub(crate) fn new(grid: &ZoneGrid, numbering: &Numbering) -> Result<Self> {
        let mut world =
            DynamicNavMesh::on_grid(grid).map_err(|why| SceneError::invalid("profile", why))?;
        let links = Links::reserved_for(world.nav_mesh_mut(), &numbering.links)?;
        let speed = |at| numbering.area_speeds.get(&at).copied().unwrap_or(1.0);
        let costs = numbering.area_costs.iter().enumerate();
        let area_ids =
            AreaIds::reserved_for(costs.map(|(at, &cost)| Some(Terrain::new(cost?, speed(at)))));
        let (bounds, items, gates, stand_in_gates, broken, level_stamp) = Default::default();
        Ok(Self {
            agent: grid.agent(),
            world,
            bounds,
            items,
            area_ids,
            links,
            generator: grid
                .agent()
                .generates_links()
                .then(|| LinkGenerator::new(&grid.agent()))
                .transpose()?,
            gates,
            stand_in_gates,
            broken,
            level_stamp,
        })
    }

    pub(crate) fn nav_mesh(&self) -> &NavMesh {
        self.world.nav_mesh()
    }

    /// While a mesh gives the very same one, it has the same artifacts.
    pub(crate) fn level_stamp(&self) -> &Arc<()> {
        &self.level_stamp
    }

    pub(crate) fn numbering(&self) -> Numbering {
        let terrains = self.area_ids.reservations().enumerate();
        let speeds = terrains.filter_map(|(at, terrain)| Some((at, terrain?.speed())));
        Numbering {
            area_costs: self.area_ids.reservations().map(|one| one.map(Terrain::cost)).collect(),
            area_speeds: speeds.filter(|&(_, speed)| speed != 1.0).collect(),
            links: self.links.reservations(),
            handles: Some(self.nav_mesh().handles()),
            bounds_orders: self.world.zone_orders(),
        }
    }

    /// It shows after the next update.
    pub(crate) fn restore_order_of_bounds(&mut self, numbering: &Numbering) {
        for (tile, names) in &numbering.bounds_orders {
            self.world.set_zone_order(*tile, names);
        }
    }

    /// Another release may cut the same content into other tiles. The mesh then keeps the handles that
    /// it has, and a crowd on it plans again.
    pub(crate) fn restore_handles(&mut self, numbering: &Numbering) {
        if numbering.handles.as_ref().is_some_and(|saved| self.world.restore_handles(saved).is_ok())
        {
            self.links.renew_handles(self.world.nav_mesh());
            self.generator.iter_mut().for_each(|one| one.renew_handles(self.world.nav_mesh()));
        }
    }

    /// Sets or clears a bounds: the markup and the links of an artifact, on some ground. After an
    /// error, set what it had.
    pub(crate) fn set_bounds(&mut self, name: &str, new: Option<(&Artifact, &Zone)>) -> Result<()> {
        let invalid = |problem: &dyn std::fmt::Display| SceneError::in_bounds(name, problem);
        let old = self.bounds.get(name).map(|held| held.artifact.clone());
        let artifact = new.map(|(artifact, _)| artifact);
        let area_ids =
            self.area_ids.after_exchange(old.as_ref(), artifact).map_err(|why| invalid(&why))?;
        self.level_stamp = Arc::new(());
        match new {
            Some((artifact, ground)) => {
                let zone = area_ids
                    .marked_zone(artifact, ground, &self.broken)
                    .map_err(|why| invalid(&why))?;
                self.world.set_zone(&zone).map_err(|why| invalid(&why))?;
                self.bounds.insert(name.into(), MarkedBounds { artifact: artifact.clone(), zone });
            }
            None => {
                self.bounds.remove(name);
                self.world.remove_zone(name);
            }
        }
        self.area_ids = area_ids;
        self.show_solids_of_bounds(name, old.as_ref());
        self.show_terrains()?;
        self.exchange_links_and_gates(name, old.as_ref(), artifact)
    }

    fn exchange_links_and_gates(
        &mut self,
        name: &str,
        old: Option<&Artifact>,
        new: Option<&Artifact>,
    ) -> Result<()> {
        for gate in new.into_iter().flat_map(Gate::all_of) {
            self.gates.hold(self.world.nav_mesh_mut(), gate)?;
        }
        for gate in old.into_iter().flat_map(Gate::all_of) {
            self.gates.release(self.world.nav_mesh_mut(), &gate);
        }
        let [old, new] = [old, new].map(|held| held.map_or(&[][..], Artifact::baked_links));
        if old == new {
            return Ok(());
        }
        let (mesh, owner) = (self.world.nav_mesh_mut(), Owner::Bounds(name.into()));
        self.links.exchange(mesh, &owner, only_in(old, new), only_in(new, old))
    }

    /// Gives a bounds other ground under the same obstacles and areas.
    pub(crate) fn set_ground(&mut self, name: &str, ground: &Zone) -> Result<()> {
        let invalid = |why| SceneError::in_bounds(name, why);
        let Some(held) = self.bounds.get_mut(name) else { return Ok(()) };
        held.zone = match held.artifact.markup().ground_costs.is_empty() {
            true => held.zone.with_ground_of(ground),
            false => {
                self.area_ids.marked_zone(&held.artifact, ground, &self.broken).map_err(invalid)?
            }
        };
        self.world.set_zone(&held.zone).map_err(invalid)
    }

    /// Leaves these obstacles of the level out from now on.
    pub(crate) fn leave_out(&mut self, broken: &BTreeSet<ItemId>) -> Result<()> {
        // Nothing is ever mended, so a set of the same size is the same set.
        if broken.len() == self.broken.len() {
            return Ok(());
        }
        let new = Vec::from_iter(broken.difference(&self.broken).copied());
        self.broken.extend(&new);
        let mut changed = Vec::new();
        for (name, held) in &mut self.bounds {
            if new.iter().any(|&id| held.artifact.breakable(id).is_some()) {
                let invalid = |why| SceneError::in_bounds(name, why);
                let cuts = self.area_ids.cuts(&held.artifact, broken);
                held.zone = held.zone.clone().with_obstacles(cuts).map_err(invalid)?;
                self.world.set_zone(&held.zone).map_err(invalid)?;
                changed.push((name.clone(), held.artifact.clone()));
            }
        }
        changed
            .iter()
            .for_each(|(name, artifact)| self.show_solids_of_bounds(name, Some(artifact)));
        Ok(())
    }

    /// How many tiles the next update will rebuild.
    pub(crate) fn pending_tiles(&self) -> usize {
        self.world.pending_tiles()
    }

    /// Returns the tiles that have changed.
    pub(crate) fn update(&mut self) -> Result<Vec<[i32; 2]>, waymark_dynamic::DynamicError> {
        let tiles = self.world.update()?.tiles().into();
        if let Some(generator) = &mut self.generator {
            generator.update(self.world.nav_mesh_mut())?;
        }
        Ok(tiles)
    }

    /// Whether any of a bounds' own ground is in the mesh, as of the last update.
    pub(crate) fn has_ground(&self, bounds: &str) -> bool {
        self.world.zone_has_ground(bounds)
    }

    /// Whether it would have any if the game had added nothing. It costs a cut of all its tiles.
    pub(crate) fn has_ground_alone(artifact: &Artifact) -> Result<bool> {
        let (name, zone) = (&artifact.bounds().name, artifact.zone());
        let mut mesh = Self::new(zone.grid(), &Numbering::default())?;
        mesh.set_bounds(name, Some((artifact, zone)))?;
        mesh.update().map_err(|why| SceneError::in_bounds(name, why))?;
        Ok(mesh.has_ground(name))
    }

    /// Replaces the links that stand for a platform.
    pub(crate) fn exchange_rides(
        &mut self,
        id: ItemId,
        gone: Vec<Link>,
        come: Vec<Link>,
    ) -> Result<()> {
        self.links.exchange(self.world.nav_mesh_mut(), &Owner::Item(id), gone, come)
    }

    pub(crate) fn links_with_id(&self, id: &str) -> &[(Owner, Link)] {
        self.links.with_id(id)
    }

    /// Opens and closes the links with this id.
    pub(crate) fn open_links(&mut self, id: &str, is_open: impl Fn(&Wanted) -> bool) -> Result<()> {
        self.links.open(self.world.nav_mesh_mut(), id, is_open)
    }

    pub(crate) fn has_gate(&self, name: &GateName) -> bool {
        self.gates.named(name).next().is_some()
    }

    pub(crate) fn set_locked(&mut self, name: &GateName, is_locked: bool) -> Result<()> {
        for gate in self.gates.named(name) {
            self.world.nav_mesh_mut().set_gate(gate.number(), &gate.key, is_locked)?;
        }
        Ok(())
    }

    fn show_terrains(&mut self) -> Result<()> {
        let terrains = self.area_ids.terrains();
        let (costs, speeds) = (terrains.map(Terrain::cost), terrains.map(Terrain::speed));
        if (self.nav_mesh().area_costs(), self.nav_mesh().area_speeds()) != (&costs, &speeds) {
            let mesh = self.world.nav_mesh_mut();
            mesh.set_area_costs(costs).and(mesh.set_area_speeds(speeds))?;
        }
        Ok(())
    }
}

/// The names of an artifact's gates.
pub(crate) fn gates_of(artifact: &Artifact) -> impl Iterator<Item = GateName> {
    Gate::all_of(artifact).map(|gate| gate.name)
}
