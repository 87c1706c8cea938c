//! The artifacts of one profile in, one mesh out.
//!
//! Each artifact is a zone of a [`DynamicNavMesh`], which changes only the tiles that differ. What is
//! left to do here is to give `costs` area ids, and to keep one copy of the `links` that bounds share.

mod costs;
mod links;

use std::collections::BTreeMap;

use waymark::NavMesh;
use waymark_dynamic::{DynamicNavMesh, Zone, ZoneGrid};

use crate::{Artifact, Link, Result, SceneError};
use costs::AreaIds;
use links::Links;

pub(crate) struct ProfileMesh {
    world: DynamicNavMesh,
    /// By the names of their bounds.
    artifacts: BTreeMap<String, Artifact>,
    area_ids: AreaIds,
    links: Links,
}

impl ProfileMesh {
    pub(crate) fn new(grid: &ZoneGrid) -> Result<Self> {
        let world =
            DynamicNavMesh::on_grid(grid).map_err(|why| SceneError::invalid("profile", why))?;
        let (artifacts, area_ids, links) = Default::default();
        Ok(Self { world, artifacts, area_ids, links })
    }

    pub(crate) fn nav_mesh(&self) -> &NavMesh {
        self.world.nav_mesh()
    }

    pub(crate) fn artifact(&self, bounds: &str) -> Option<&Artifact> {
        self.artifacts.get(bounds)
    }

    /// Sets or clears a bounds, wholly or not at all. One that gives the mesh no ground is cleared.
    /// Returns how many tiles have changed.
    pub(crate) fn replace(&mut self, name: &str, new: Option<&Artifact>) -> Result<usize> {
        let old = self.artifacts.get(name).cloned();
        match self.exchange(name, new) {
            Err(error) => self.exchange(name, old.as_ref()).and(Err(error)),
            Ok(changed) if new.is_none() || self.world.zone_has_ground(name) => Ok(changed),
            Ok(changed) => Ok(changed + self.exchange(name, None)?),
        }
    }

    /// Each with the name of its bounds.
    pub(crate) fn links_with_id(&self, id: &str) -> &[(String, Link)] {
        self.links.with_id(id)
    }

    /// Opens and closes the links with this id.
    pub(crate) fn open_links(&mut self, id: &str, is_open: impl Fn(&Link) -> bool) -> Result<()> {
        for (connection, flags) in self.links.flags(id, is_open) {
            if self.nav_mesh().poly(connection)?.flags() != flags {
                self.world.nav_mesh_mut().set_poly_flags(connection, flags)?;
            }
        }
        Ok(())
    }

    fn exchange(&mut self, name: &str, new: Option<&Artifact>) -> Result<usize> {
        let invalid = |problem: &dyn std::fmt::Display| SceneError::in_bounds(name, problem);
        let old = self.artifacts.get(name);
        let area_ids = self.area_ids.after_exchange(old, new).map_err(|why| invalid(&why))?;
        let zone: Option<Zone> =
            new.map(|new| area_ids.marked_zone(new)).transpose().map_err(|why| invalid(&why))?;

        let [old_links, new_links] =
            [old, new].map(|held| held.map_or(&[][..], Artifact::baked_links));
        if old_links != new_links {
            self.links.exchange(self.world.nav_mesh_mut(), name, old_links, new_links)?;
        }
        if *self.nav_mesh().area_costs() != area_ids.costs() {
            self.world.nav_mesh_mut().set_area_costs(area_ids.costs())?;
        }
        self.area_ids = area_ids;
        match new.zip(zone) {
            Some((new, zone)) => {
                self.artifacts.insert(name.into(), new.clone());
                self.world.set_zone(&zone).map_err(|why| invalid(&why))?;
            }
            None => {
                self.artifacts.remove(name);
                self.world.remove_zone(name);
            }
        }
        Ok(self.world.update().map_err(|why| invalid(&why))?.tiles().len())
    }
}
