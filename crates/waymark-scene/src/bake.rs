//! One bounds of a scene in, an artifact out.
//!
//! The geometry that reaches into the bounds becomes a [`Zone`], which `waymark-dynamic` bakes. The
//! obstacles, areas and links go with it as they are: a mesh cuts and links them when it gets the zone.

use landmark::{RecastConfig, diagnose_empty_bake, diagnose_level};
use landmark_common::geometry::{bounds as box_around, boxes_touch, convex_hull_xz};
use waymark_dynamic::{Zone, ZoneBounds};

use crate::artifact::{BakedArea, BakedLink, Head, Markup, reach_of_jumps};
use crate::file::as_in_a_file;
use crate::scene::{Layout, PlacedBounds};
use crate::{
    Artifact, Fingerprint, Geometry, Link, Obstacle, Platform, Result, Scene, SceneError, Vec3,
};

/// Beyond this many cells from the origin, an `f32` is too coarse to say where a slanted side runs.
const FARTHEST_CORNER: f32 = (1 << 22) as f32;

impl Scene {
    /// Bakes one bounds, on all cores. With nothing walkable in it, the artifact
    /// [is empty](Artifact::is_empty).
    ///
    /// # Errors
    /// The scene is not valid or has no such bounds, or a tile holds too much for one.
    pub fn bake(&self, bounds: &str) -> Result<Artifact> {
        self.rebake(bounds, None)
    }

    /// Gives the same artifact as [`bake`](Self::bake), but takes from `earlier` each tile near which
    /// the geometry has not changed.
    ///
    /// # Errors
    /// Those of [`bake`](Self::bake).
    pub fn rebake(&self, bounds: &str, earlier: Option<&Artifact>) -> Result<Artifact> {
        self.layout()?.bake(bounds, earlier)
    }

    /// A hash of one bounds' settings and of what bears on its mesh, without baking it.
    ///
    /// # Errors
    /// The scene is not valid or has no such bounds.
    pub fn fingerprint(&self, bounds: &str) -> Result<Fingerprint> {
        Ok(Plan::new(&*self.layout()?, bounds)?.unbaked(None)?.fingerprint())
    }

    /// The likeliest reason why a bounds bakes empty, with the remedy.
    ///
    /// # Errors
    /// The scene is not valid or has no such bounds.
    pub fn explain_empty(&self, bounds: &str) -> Result<String> {
        Plan::new(&*self.layout()?, bounds)?.explain_empty()
    }
}

impl Layout {
    pub(crate) fn bake(&self, bounds: &str, earlier: Option<&Artifact>) -> Result<Artifact> {
        let artifact = Plan::new(self, bounds)?.unbaked(earlier)?;
        artifact.zone().bake().map_err(|error| SceneError::in_bounds(bounds, error))?;
        Ok(artifact)
    }

    /// The same before any tile is baked.
    pub(crate) fn unbaked(&self, bounds: &str) -> Result<Artifact> {
        Plan::new(self, bounds)?.unbaked(None)
    }
}

/// A bounds, and what bears on its ground.
struct Plan<'a> {
    layout: &'a Layout,
    own: &'a PlacedBounds,
    /// The other bounds of its profile that it shares a tile with.
    neighbours: Vec<ZoneBounds>,
    geometry: Vec<Geometry>,
}

impl<'a> Plan<'a> {
    fn new(layout: &'a Layout, name: &str) -> Result<Self> {
        let own @ PlacedBounds { bounds, grid, zone } = layout.bounds_named(name)?;
        let invalid = |problem: String| SceneError::in_bounds(name, problem);
        if bounds.extent.is_none() {
            let extents = layout.flat.geometry.iter().filter_map(Geometry::bounds);
            if let Some((min, max)) = box_around(extents.flat_map(<[Vec3; 2]>::from)) {
                let tiles =
                    grid.tiles_under(min, max).map_err(|error| invalid(error.to_string()))?;
                bounds.check_budget(grid, tiles).map_err(invalid)?;
            }
        }
        let near = layout
            .bounds_near(own)
            .filter(|peer| peer.is_peer_of(own) && grid.share_a_tile(peer.zone.block, zone.block));
        let neighbours = near.map(|peer| peer.zone.clone()).collect();
        Ok(Self { layout, own, neighbours, geometry: layout.geometry_in(own).cloned().collect() })
    }

    /// An artifact whose zone has only the polygons that it takes from `earlier`.
    fn unbaked(self, earlier: Option<&Artifact>) -> Result<Artifact> {
        let PlacedBounds { bounds, grid, zone } = self.own;
        let (head, markup) = (Head::new(bounds, self.links()), self.markup()?);
        let platforms = self.platforms();
        let earlier = earlier.filter(|earlier| earlier.generator() == Artifact::GENERATOR);
        let earlier = earlier.map(Artifact::zone);
        let zone = Zone::new(grid, zone.clone(), self.neighbours, self.geometry, earlier);
        let zone = zone.map_err(|error| SceneError::in_bounds(&bounds.name, error))?;
        let solids = reach_of_jumps(bounds).map(|reach| self.layout.geometry_touching(reach));
        Ok(Artifact::new(head, zone, markup, solids.into_iter().flatten().cloned().collect())
            .with_platforms(platforms))
    }

    /// The platforms with a dock in the bounds, by name. One that no bounds would have goes into all.
    fn platforms(&self) -> Vec<Platform> {
        let belongs = |platform: &&Platform| {
            let has_dock = |placed: &PlacedBounds| {
                platform.docks.iter().any(|dock| placed.bounds.contains(dock.on_ground))
            };
            has_dock(self.own) || !self.layout.bounds.iter().any(has_dock)
        };
        let baked = |platform: &Platform| Platform {
            obstacles: platform.obstacles.iter().map(as_in_a_file).collect(),
            ..platform.clone()
        };
        let mut platforms =
            Vec::from_iter(self.layout.flat.platforms.iter().filter(belongs).map(baked));
        platforms.sort_by(|a, b| a.name.cmp(&b.name));
        platforms
    }

    fn markup(&self) -> Result<Markup> {
        let PlacedBounds { bounds, grid, zone } = self.own;
        let reach = grid.reach(zone.block_with_storeys(&self.neighbours));
        let reach =
            reach_of_jumps(bounds).map_or(reach, |(min, max)| (min.min(reach.0), max.max(reach.1)));
        let markup = Markup {
            obstacles: self.layout.obstacles_in(reach).map(as_in_a_file).collect(),
            areas: self.layout.areas_in(reach).map(BakedArea::new).collect(),
            ground_costs: Vec::new(),
        };
        for volume in markup.volumes() {
            check_corners(volume, bounds.agent.cell_size)
                .map_err(|problem| SceneError::in_bounds(&bounds.name, problem))?;
        }
        Ok(markup)
    }

    /// The links with an end in the bounds, by id.
    fn links(&self) -> Vec<BakedLink> {
        let bounds = &self.own.bounds;
        let belongs = |link: &&Link| {
            link.admits(bounds.agent) && link.edges().into_iter().any(|edge| bounds.touches(edge))
        };
        let elsewhere = |edge: [Vec3; 2]| {
            if bounds.touches(edge) {
                return None;
            }
            let peer = self
                .layout
                .bounds_along(edge)
                .find(|peer| peer.is_peer_of(self.own) && peer.bounds.touches(edge));
            peer.map(|peer| peer.bounds.name.clone())
        };
        let baked = |link: &Link| BakedLink::new(link, link.edges().map(elsewhere));
        let mut links: Vec<_> =
            self.layout.links_near(self.own).filter(belongs).map(baked).collect();
        links.sort_by(|a, b| a.id.cmp(&b.id));
        links
    }

    fn explain_empty(&self) -> Result<String> {
        let PlacedBounds { bounds, grid, zone } = self.own;
        let reach = grid.reach(zone.block);
        let is_near =
            |corners: &[Vec3; 3]| box_around(corners).is_some_and(|at| boxes_touch(at, reach));
        let triangles = self.geometry.iter().flat_map(Geometry::triangles).filter(is_near);
        let vertices: Vec<f32> = triangles.flatten().flat_map(|corner| corner.to_array()).collect();
        let indices: Vec<u32> = (0..).take(vertices.len() / 3).collect();
        if indices.is_empty() {
            return Ok(
                "no geometry is inside it, and bounds add no floor; move it over some".into()
            );
        }
        let mut config = RecastConfig::for_agent(bounds.agent);
        if let Some((min, max)) = bounds.extent {
            config.calculate_grid_size(min, max);
        }
        let markup = self.markup()?;
        let blocks_ground = !markup.obstacles.is_empty()
            || markup.areas.iter().any(BakedArea::is_blocked)
            || self.geometry.iter().flat_map(Geometry::volumes).any(|volume| !volume.is_open());
        let is_covered = blocks_ground && diagnose_level(&vertices, &indices, &config).is_empty();
        let cause = diagnose_empty_bake(&vertices, &indices, &config);
        let or_covered = if is_covered { "; or obstacles and blocked areas cover it" } else { "" };
        Ok(format!("{cause}{or_covered}"))
    }
}

/// Refuses a shape that the rounding of its corners would move. Sides along the axes stay where they
/// are, however long.
fn check_corners(volume: &Obstacle, cell_size: f32) -> Result<(), String> {
    let (min, max) = volume.bounds();
    let is_far = min.abs().max(max.abs()).with_y(0.0).max_element() / cell_size > FARTHEST_CORNER;
    let is_slanted = |side: &[Vec3]| side[0].x != side[1].x && side[0].z != side[1].z;
    if !is_far || !convex_hull_xz(volume.corners()).windows(2).any(is_slanted) {
        return Ok(());
    }
    Err(format!(
        "the obstacle or area from x = {:.1}, z = {:.1} to x = {:.1}, z = {:.1} has corners too \
         far from the origin to be placed; shorten it to the level, or raise cell_size",
        min.x, min.z, max.x, max.z
    ))
}
