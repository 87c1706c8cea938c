//! A mesh and the level's triangles in, links for jumps, drops and climbs out.
//!
//! | Stage | Gives |
//! |---|---|
//! | `border` | the mesh's border in straight pieces, across tiles |
//! | `landings` | for each, where lanes at a right angle to it could land |
//! | `section` | for a lane, the real edges of the ground, and from those the kind of move |
//! | `sweep` | the lanes on which the body touches nothing |
//! | `ledge`, `corners` | runs of such lanes, and single jumps off corners |
//! | `savings` | those that save enough walking |
//!
//! Each `chain` of border remembers which part of its `surroundings` it has read. So after an edit, only
//! those that meet the `changes` are done again, and the links are those that a fresh start would give.

mod border;
mod candidates;
mod chain;
mod changes;
mod clipped_face;
mod corners;
mod frame;
mod landings;
mod ledge;
mod limits;
mod loose_grid;
mod savings;
mod section;
mod straight;
mod surroundings;
mod sweep;
mod walk;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::fmt;

use landmark::{AgentProfile, Rebaker};

use crate::bounds::Bounds;
use crate::{DetourError, LinkKind, NavMesh, OffMeshConnection, Result, Vec3};
use border::{BorderTracer, StretchKey};
use candidates::Candidates;
use chain::Verdict;
use changes::ChangedPlaces;
use frame::{Triangle, bounds_of};
use limits::Limits;
use loose_grid::LooseGrid;
use surroundings::Surroundings;

/// The bits of all that tells one generated link from another.
type LinkKey = [[u32; 3]; 5];

/// Finds where an agent can jump, drop and climb, and keeps a mesh's links true to that through edits.
///
/// For a mesh that never changes, [`NavMesh::generate_links`] is one call. Here you name each solid
/// thing by a key of type `K`, and [`update`](Self::update) the mesh after it or the solids have changed.
pub struct LinkGenerator<K> {
    limits: Limits,
    solids: BTreeMap<K, Vec<Triangle>>,
    triangles: LooseGrid<Triangle>,
    changed: ChangedPlaces,
    /// The mesh as of the last update.
    seen: NavMesh,
    /// Those that no wall closes, by their first stretches.
    chains: BTreeMap<StretchKey, JudgedChain>,
    /// The same, by what they have read.
    bases: LooseGrid<StretchKey>,
    candidates: Candidates,
}

struct JudgedChain {
    /// Its verdict holds until something changes in this box.
    basis: Bounds,
    links: Vec<LinkKey>,
}

impl<K: Ord> LinkGenerator<K> {
    /// A generator for the `jump_distance`, `drop_height` and `climb_height` of the agent that the mesh
    /// was baked for.
    ///
    /// # Errors
    /// The profile is not valid.
    pub fn new(agent: &AgentProfile) -> Result<Self> {
        agent
            .validate()
            .map_err(|why| DetourError::invalid("agent", format_args!("is not valid: {why}")))?;
        let limits = Limits::new(agent);
        let cell_size = limits.reach().x;
        Ok(Self {
            limits,
            solids: BTreeMap::new(),
            triangles: LooseGrid::new(0.75 * cell_size),
            changed: ChangedPlaces::new(2.0 * cell_size),
            seen: NavMesh::default(),
            chains: BTreeMap::new(),
            bases: LooseGrid::new(2.0 * cell_size),
            candidates: Candidates::new(2.0 * cell_size),
        })
    }

    /// Sets the triangles of one solid thing, or removes it if there are none. The floors must be among
    /// the solids. Which way a triangle faces makes no difference, and one that is not finite is left out.
    pub fn set_solid(&mut self, key: K, triangles: impl IntoIterator<Item = [Vec3; 3]>) {
        let is_finite = |triangle: &Triangle| triangle.iter().all(|corner| corner.is_finite());
        let mut new: Vec<_> = triangles.into_iter().filter(is_finite).collect();
        let mut old = self.solids.remove(&key).unwrap_or_default();
        // A level that is set again after an edit has most of its triangles still.
        let order = |triangle: &Triangle| triangle.map(bits);
        if !old.is_empty() && !new.is_empty() {
            [&mut old, &mut new].into_iter().for_each(|all| all.sort_unstable_by_key(order));
        }
        let (is_new, mut old, mut gone) = (old.is_empty(), old.into_iter().peekable(), Vec::new());
        for triangle in &new {
            gone.extend(core::iter::from_fn(|| {
                old.next_if(|earlier| order(earlier) < order(triangle))
            }));
            if old.next_if(|same| order(same) == order(triangle)).is_none() {
                self.triangles.insert(bounds_of(triangle), *triangle);
                if !is_new {
                    self.changed.add(bounds_of(triangle));
                }
            }
        }
        gone.extend(old);
        gone.iter().for_each(|triangle| self.changed.add(bounds_of(triangle)));
        self.triangles.remove_each(gone.iter().map(|one| (bounds_of(one), order(one))), order);
        if is_new && !new.is_empty() {
            self.changed.add(new.iter().map(bounds_of).fold(Bounds::EMPTY, Bounds::union));
        }
        if !new.is_empty() {
            self.solids.insert(key, new);
        }
    }

    /// Adds and removes links, so that the mesh has those that its ground and the solids allow now. It
    /// costs only what lies near the changes since the last call, which must have had the same mesh.
    ///
    /// # Errors
    /// The mesh cannot hold so many links.
    pub fn update(&mut self, mesh: &mut NavMesh) -> Result<()> {
        self.changed.add_differences(mesh, &self.seen);
        let (forgotten, gone) = self.forget_chains_near_changes();
        let (world, limits) = (&*mesh.0, &self.limits);
        let starts =
            forgotten.iter().map(|[start, _]| Bounds::of([Vec3::from(start.map(f32::from_bits))]));
        let areas = self
            .changed
            .grown(limits.wall_reach())
            .chain(starts.map(|at| at.grown(limits.waviness)));
        let mut chains = BorderTracer::new(world, limits).chains_in(areas);
        chains.retain(|chain| !self.chains.contains_key(&chain.key()));
        let around = || Surroundings::new(world, &self.triangles, limits);
        let verdicts = Rebaker::new().map(&chains, |_, chain| chain.judge(&around()));
        let mut come = Vec::new();
        for (chain, verdict) in chains.iter().zip(verdicts) {
            let Some(Verdict { links, basis }) = verdict else { continue };
            self.bases.insert(basis, chain.key());
            self.chains.insert(
                chain.key(),
                JudgedChain { basis, links: links.iter().map(key_of).collect() },
            );
            come.extend(links);
        }
        self.candidates.exchange(&gone, come, &mut self.changed);
        self.candidates.thin_out(&self.changed, &around());
        self.changed.clear();
        let outcome = self.candidates.settle(mesh);
        self.seen = mesh.clone();
        outcome
    }

    /// Returns their keys and their links.
    fn forget_chains_near_changes(&mut self) -> (BTreeSet<StretchKey>, Vec<LinkKey>) {
        let (mut keys, mut links) = (BTreeSet::new(), Vec::new());
        for area in self.changed.grown(2.0 * self.limits.waviness) {
            self.bases.touching(&area, |key| _ = keys.insert(*key));
        }
        for (key, chain) in keys.iter().filter_map(|key| self.chains.remove_entry(key)) {
            self.bases.remove_each([(chain.basis, key)], |key| *key);
            links.extend(chain.links);
        }
        (keys, links)
    }

    /// Looks its links up again, after the mesh has [been given other handles](NavMesh::restore_handles).
    pub fn renew_handles(&mut self, mesh: &NavMesh) {
        self.candidates.renew_handles(mesh);
        self.seen = mesh.clone();
    }
}

impl LinkGenerator<()> {
    /// How far from the ground, along each axis, a solid can be in the way of this agent's links.
    pub fn reach(agent: &AgentProfile) -> Vec3 {
        Limits::new(agent).reach()
    }
}

impl<K> fmt::Debug for LinkGenerator<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LinkGenerator").field("solids", &self.solids.len()).finish_non_exhaustive()
    }
}

impl NavMesh {
    /// Adds links for the jumps, drops and climbs that `agent` can make, in place of any that were
    /// [generated](OffMeshConnection::GENERATED) before. Give the agent and the triangles of the bake.
    ///
    /// An island that the bake has dropped for its size gets none, so bake with a `min_region_area` of 0,
    /// as [`RecastConfig::for_agent`](landmark::RecastConfig::for_agent) does for such an agent.
    ///
    /// # Errors
    /// The profile is not valid, or an index has no vertex.
    pub fn generate_links(
        &mut self,
        agent: &AgentProfile,
        vertices: &[f32],
        indices: &[u32],
    ) -> Result<()> {
        let (mut generator, vertices) = (LinkGenerator::new(agent)?, vertices.as_chunks::<3>().0);
        if let Some(index) = indices.iter().find(|&&index| index as usize >= vertices.len()) {
            let problem = format_args!("has {index}, but there are {} vertices", vertices.len());
            return Err(DetourError::invalid("indices", problem));
        }
        let earlier =
            self.off_mesh_connections().filter(|(_, link)| link.id == OffMeshConnection::GENERATED);
        self.remove_off_mesh_connections(Vec::from_iter(earlier.map(|(handle, _)| handle)))?;
        if !agent.generates_links() {
            return Ok(());
        }
        let corners =
            |triangle: &[u32; 3]| triangle.map(|index| Vec3::from(vertices[index as usize]));
        generator.set_solid((), indices.as_chunks().0.iter().map(corners));
        generator.update(self)
    }
}

/// Adding zero makes a negative zero plain.
fn bits(point: Vec3) -> [u32; 3] {
    (point + Vec3::ZERO).to_array().map(f32::to_bits)
}

fn key_of(link: &OffMeshConnection) -> LinkKey {
    let [start, end, near_span, far_span] =
        [link.start, link.end, link.spans[0], link.spans[1]].map(bits);
    let lead = link.arc.map_or(0, |arc| arc.lead.to_bits());
    [
        start,
        end,
        near_span,
        far_span,
        [(link.kind == LinkKind::Jump).into(), link.bidirectional.into(), lead],
    ]
}
