//! One bounds of a scene in, an artifact out.
//!
//! The bounds is halved again and again, each half keeping the `inputs` near it, down to the tiles
//! of its profile's `grid`. `cuts` divides a tile where bounds overlap. Each `piece` has a hash of
//! all that it reads: those make the fingerprint, and let a rebake keep what an edit did not touch.

mod budget;
mod cuts;
mod grid;
mod inputs;
mod piece;
mod solid;

use std::collections::BTreeMap;

use landmark::{diagnose_empty_bake, diagnose_level};
use landmark_common::geometry::bounds as box_around;

pub(crate) use budget::check_triangles;
use grid::Block;
pub(crate) use grid::Grid;
use inputs::{Inputs, Near};
use piece::Job;

use crate::artifact::{BakedLink, Head, Piece};
use crate::scene::Flat;
use crate::{Artifact, Bounds, Fingerprint, Link, Result, Scene, SceneError};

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
    /// nothing has changed.
    ///
    /// # Errors
    /// Those of [`bake`](Self::bake).
    pub fn rebake(&self, bounds: &str, earlier: Option<&Artifact>) -> Result<Artifact> {
        let plan = Plan::new(self, bounds)?;
        let earlier = earlier.filter(|earlier| earlier.generator() == Artifact::GENERATOR);
        let kept: BTreeMap<_, &Piece> =
            earlier.into_iter().flat_map(Artifact::pieces).map(|old| (old.hash, old)).collect();
        let pieces = plan.each_job(&|job| {
            let hash = job.hash();
            kept.get(&hash).map_or_else(|| job.bake(hash), |&piece| Ok(piece.clone()))
        });
        let pieces = pieces.map_err(|error| invalid(plan.bounds, error))?;
        Artifact::new(plan.head, pieces)
    }

    /// A hash of one bounds' settings and of what bears on its mesh, without baking it.
    ///
    /// # Errors
    /// The scene is not valid or has no such bounds.
    pub fn fingerprint(&self, bounds: &str) -> Result<Fingerprint> {
        let plan = Plan::new(self, bounds)?;
        Fingerprint::of(&plan.head, plan.each_job(&|job| Ok(job.hash()))?)
    }

    /// The likeliest reason why a bounds bakes empty, with the remedy.
    ///
    /// # Errors
    /// The scene is not valid or has no such bounds.
    pub fn explain_empty(&self, bounds: &str) -> Result<String> {
        let plan = Plan::new(self, bounds)?;
        let near = plan.own.map(|own| plan.inputs.all().within(plan.grid.reach(own)));
        let Some(near) = near.filter(|near| !near.triangles.is_empty()) else {
            return Ok(
                "no geometry is inside it, and bounds add no floor; move it over some".into()
            );
        };
        let ((vertices, indices), mut config) = (near.soup(), plan.grid.config.clone());
        if let Some((min, max)) = plan.bounds.extent {
            config.calculate_grid_size(min, max);
        }
        let is_covered = near.marks.iter().any(|mark| mark.effect.takes_ground())
            && diagnose_level(&vertices, &indices, &config).is_empty();
        let cause = diagnose_empty_bake(&vertices, &indices, &config);
        let or_covered = if is_covered { "; or obstacles and blocked areas cover it" } else { "" };
        Ok(format!("{cause}{or_covered}"))
    }
}

fn invalid(bounds: &Bounds, problem: impl std::fmt::Display) -> SceneError {
    SceneError::invalid(format_args!("bounds {:?}", bounds.name), problem)
}

struct Plan<'a> {
    bounds: &'a Bounds,
    grid: Grid,
    head: Head,
    /// `None` for bounds around all the geometry of a scene that has none.
    own: Option<Block>,
    /// The other bounds of the profile.
    others: Vec<Block>,
    inputs: Inputs,
}

impl<'a> Plan<'a> {
    fn new(scene: &'a Scene, name: &str) -> Result<Self> {
        let (flat, bounds) = (scene.checked()?, scene.bounds_named(name)?);
        let grid = Grid::new(bounds.agent).map_err(|problem| invalid(bounds, problem))?;
        let extents = flat.geometry.iter().filter_map(|geometry| geometry.extent());
        let everything = box_around(extents.flat_map(|(min, max)| [min, max]));
        let block = |bounds: &Bounds| {
            let block = match (bounds.extent, everything) {
                (Some((min, max)), _) => grid.block(min, max),
                (None, Some((min, max))) => grid.block_around(min, max),
                (None, None) => return Ok(None),
            };
            let afforded = |b: Block| grid.check_budget(b.rect, bounds.max_cells).map(|()| Some(b));
            block.and_then(afforded).map_err(|problem| invalid(bounds, problem))
        };
        let peers: Vec<&Bounds> =
            scene.bounds.iter().filter(|b| b.agent == bounds.agent && b.name != name).collect();
        let own = block(bounds)?;
        let others = peers.iter().filter_map(|peer| block(peer).transpose());
        let others = others.collect::<Result<_>>()?;
        let area = own.map(|own| grid.reach(Grid::all_heights(own.rect))).unwrap_or_default();
        let inputs =
            Inputs::within(&flat, &grid, area).map_err(|problem| invalid(bounds, problem))?;
        let head = Head::new(bounds, links(&flat, bounds, &peers));
        Ok(Self { bounds, grid, head, own, others, inputs })
    }

    /// The results come in an order that depends on nothing but the bounds.
    fn each_job<T: Send>(&self, work: &(impl Fn(Job) -> Result<T> + Sync)) -> Result<Vec<T>> {
        self.own.map_or(Ok(Vec::new()), |own| self.descend(own, &self.inputs.all(), work))
    }

    fn descend<T: Send>(
        &self,
        part: Block,
        near: &Near,
        work: &(impl Fn(Job) -> Result<T> + Sync),
    ) -> Result<Vec<T>> {
        let grid = &self.grid;
        let near = near.within(grid.reach(Grid::all_heights(part.rect)));
        if near.triangles.is_empty() {
            return Ok(Vec::new());
        }
        let Some([low, high]) = grid.halves(part.rect) else {
            let cuts = cuts::cuts(part, grid.tile_of(part.rect), &self.others).into_iter();
            let jobs =
                cuts.map(|cut| Job { grid, near: near.within(grid.reach(cut.block())), cut });
            return jobs.filter(|job| !job.near.triangles.is_empty()).map(work).collect();
        };
        let half = |rect| self.descend(Block { rect, ..part }, &near, work);
        let (low, high) = join(|| half(low), || half(high));
        let mut all = low?;
        all.extend(high?);
        Ok(all)
    }
}

/// The links with an end in `bounds`, by id.
fn links(flat: &Flat, bounds: &Bounds, peers: &[&Bounds]) -> Vec<BakedLink> {
    let belongs = |link: &&Link| {
        link.max_radius.is_none_or(|radius| bounds.agent.radius <= radius)
            && (bounds.contains(link.start) || bounds.contains(link.end))
    };
    let elsewhere = |end| {
        let peer = peers.iter().find(|peer| !bounds.contains(end) && peer.contains(end));
        peer.map(|peer| peer.name.clone())
    };
    let baked = |link: &Link| BakedLink::new(link, [link.start, link.end].map(elsewhere));
    let mut links: Vec<_> = flat.links.iter().filter(belongs).map(baked).collect();
    links.sort_by(|a, b| a.id.cmp(&b.id));
    links
}

fn join<T: Send>(one: impl FnOnce() -> T + Send, other: impl FnOnce() -> T + Send) -> (T, T) {
    #[cfg(all(feature = "parallel", not(target_family = "wasm")))]
    if landmark::thread_count() > 1 {
        return rayon::join(one, other);
    }
    (one(), other())
}
