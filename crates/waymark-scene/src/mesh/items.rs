//! A game's obstacles, areas and links in, the cuts and connections of one profile's mesh out.
//!
//! Each call sets a state and does not add to one, so a change that fails is undone by setting the
//! earlier states. The mesh shows them after its next update.

use std::sync::Arc;

use landmark::WALKABLE_AREA;
use waymark_dynamic::ObstacleRef;

use super::ProfileMesh;
use super::gates::Gate;
use super::jumps::SolidName;
use super::links::Owner;
use crate::{Item, ItemId, ItemKind, Link, Obstacle, Result, SceneError};

/// An item's cuts are numbered in this many bits. The first is its own, and the others stand in for it.
const CUT_BITS: u32 = 9;

/// The areas of a level rank below this.
const FIRST_RANK: u64 = 1 << 62;

fn handle(item: ItemId, cut: u64) -> ObstacleRef {
    ObstacleRef::from_bits(1 << 63 | item.to_bits() << CUT_BITS | cut)
}

impl ProfileMesh {
    /// The ground of geometry and bounds is no business of this call.
    pub(crate) fn set_item(&mut self, id: ItemId, new: Option<&Arc<Item>>) -> Result<()> {
        self.show_solids_of_item(SolidName::Item(id), new.map(Arc::as_ref));
        let new = new.filter(|item| !item.needs_bake());
        let old = self.items.get(&id).cloned();
        match (&old, new) {
            (None, None) => return Ok(()),
            (Some(old), Some(new)) if Arc::ptr_eq(old, new) => return Ok(()),
            (None, Some(new)) => self.hold_terrain_and_gate(id, new)?,
            _ => {}
        }
        match new {
            Some(new) => self.items.insert(id, new.clone()),
            None => self.items.remove(&id),
        };
        match new.and_then(|item| self.cut_of(id, item)) {
            Some(cut) => self.world.set_obstacle(handle(id, 0), cut).map_err(invalid(id))?,
            None => drop(self.world.remove_obstacle(handle(id, 0))),
        }
        let [gone, come] = [old.as_ref(), new].map(|item| self.link_of(item?));
        if gone != come {
            self.links.exchange(self.world.nav_mesh_mut(), &Owner::Item(id), gone, come)?;
        }
        old.filter(|_| new.is_none()).map_or(Ok(()), |old| self.release_terrain_and_gate(id, &old))
    }

    /// Blocks what an item will block, while it waits for its turn.
    pub(crate) fn set_stand_in(&mut self, id: ItemId, item: Option<&Item>) -> Result<()> {
        self.set_stand_in_gate(id, item.and_then(Item::gate).map(|(_, key)| Gate::new(id, key)))?;
        self.show_solids_of_item(SolidName::StandIn(id), item);
        let cuts = item.map_or(Vec::new(), |item| self.stand_ins_for(id, item));
        let mut numbers = 1..1 << CUT_BITS;
        for (cut, number) in cuts.into_iter().zip(&mut numbers) {
            self.world.set_obstacle(handle(id, number), cut).map_err(invalid(id))?;
        }
        // They are numbered without gaps, so the first that is missing ends them.
        numbers.find(|&number| self.world.remove_obstacle(handle(id, number)).is_err());
        Ok(())
    }

    /// A gate that waits admits the same agents as it will later.
    fn set_stand_in_gate(&mut self, id: ItemId, gate: Option<Gate>) -> Result<()> {
        let earlier = match gate {
            Some(gate) => {
                self.gates.hold(self.world.nav_mesh_mut(), gate.clone())?;
                self.stand_in_gates.insert(id, gate)
            }
            None => self.stand_in_gates.remove(&id),
        };
        earlier.inspect(|gate| self.gates.release(self.world.nav_mesh_mut(), gate));
        Ok(())
    }

    fn stand_ins_for(&self, id: ItemId, item: &Item) -> Vec<Obstacle> {
        match &item.kind {
            ItemKind::Geometry(geometry) => geometry.blockers(self.agent),
            ItemKind::Obstacle(obstacle) => vec![cut_of_obstacle(id, obstacle)],
            ItemKind::Area(area) if area.blocked => vec![area.volume().into_area(0)],
            ItemKind::Area(area) if area.key.is_some() => {
                vec![area.volume().into_area(0).with_area(WALKABLE_AREA).with_gate(id.to_bits())]
            }
            _ => Vec::new(),
        }
    }

    fn cut_of(&self, id: ItemId, item: &Item) -> Option<Obstacle> {
        match &item.kind {
            ItemKind::Obstacle(obstacle) => Some(cut_of_obstacle(id, obstacle)),
            ItemKind::Area(area) => {
                let cut = area.volume().into_area(FIRST_RANK + id.to_bits());
                let Some(terrain) = area.terrain() else { return Some(cut) };
                let cut = cut.with_area(self.area_ids.id_of(terrain));
                Some(if area.key.is_some() { cut.with_gate(id.to_bits()) } else { cut })
            }
            _ => None,
        }
    }

    fn link_of(&self, item: &Item) -> Option<Link> {
        item.link().filter(|link| link.admits(self.agent)).cloned()
    }

    fn hold_terrain_and_gate(&mut self, id: ItemId, item: &Item) -> Result<()> {
        if let ItemKind::Area(area) = &item.kind
            && let Some(terrain) = area.terrain()
        {
            self.area_ids.hold(terrain).map_err(invalid(id))?;
            self.show_terrains()?;
        }
        let Some((_, key)) = item.gate() else { return Ok(()) };
        self.gates.hold(self.world.nav_mesh_mut(), Gate::new(id, key))
    }

    fn release_terrain_and_gate(&mut self, id: ItemId, item: &Item) -> Result<()> {
        if let ItemKind::Area(area) = &item.kind
            && let Some(terrain) = area.terrain()
        {
            self.area_ids.release(terrain);
            self.show_terrains()?;
        }
        if let Some((_, key)) = item.gate() {
            self.gates.release(self.world.nav_mesh_mut(), &Gate::new(id, key));
        }
        Ok(())
    }
}

/// One that can be broken is the gate with its item's number. Any other ignores that.
fn cut_of_obstacle(id: ItemId, obstacle: &Obstacle) -> Obstacle {
    obstacle.clone().with_gate(id.to_bits())
}

fn invalid<E: std::fmt::Display>(id: ItemId) -> impl Fn(E) -> SceneError {
    move |problem| SceneError::invalid(id, problem)
}
