//! Builds an index, a bounded amount of work at a time. Work is counted in steps of the search.

use alloc::collections::BTreeMap;
use alloc::sync::{Arc, Weak};
use alloc::vec;
use alloc::vec::Vec;

use super::heading::{Heading, NO_LENGTH, Wedge};
use super::landmarks::{LejaPoints, Measurement};
use super::survey::Surveyor;
use super::visibility::{self, Corner, LinkArc, MAX_CORNERS, VisibilityGraph};
use super::{
    COLUMNS, IndexedPiece, IndexedPieces, IndexedTile, Landmarks, SearchIndex, components,
};
use crate::flags::Tag;
use crate::nav_mesh::World;
use crate::shortest::graph::{Graph, LazyGraph};
use crate::{MeshTile, NavMesh, PolyRef, TileData, TileRef, Vec3};

/// Where corners see more than this, as among a few pillars on a plain, the straight line is a good bound
/// already, and the arcs would not fit in the mesh's own memory.
const MAX_ARCS_A_POLYGON: usize = 48;
/// A small mesh has room for the arcs of this many polygons.
const LEAST_ALLOWANCE: usize = 16384;

/// Each corner may look round for so many steps on average. Those of a town take about a tenth of that.
const STEPS_A_CORNER: usize = 2048;
/// The first corners may borrow those of so many, and of a sixteenth of the others.
const STEPS_IN_ADVANCE: usize = 256;

const STEPS_TO_RESTORE_A_TILE: usize = 2048;
const STEPS_TO_SURVEY_A_POLYGON: usize = 32;
const STEPS_TO_SETTLE_A_CORNER: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    RestoreTiles,
    ListTiles,
    Survey {
        polygon: usize,
    },
    LookAround {
        row: usize,
    },
    /// The first round measures from anywhere, to find the rim and the size of the map.
    Measure {
        round: usize,
    },
    /// The graph has only the ways that come to a corner along a tangent. This adds the last arcs of the others.
    Extend {
        row: usize,
    },
    Done,
}

pub(super) struct Builder {
    stage: Stage,
    /// Once its tiles are restored, the uncut mesh.
    mesh: NavMesh,
    snapshot: Weak<World>,
    /// Those that the current stage has yet to handle, from the last to the first.
    waiting_tiles: Vec<TileRef>,
    graph: Arc<Graph>,
    tiles: BTreeMap<usize, IndexedTile>,
    /// The pieces of wide connections that stood on cut tiles.
    cut_pieces: Vec<IndexedPiece>,
    pieces: IndexedPieces,
    visibility: VisibilityGraph,
    /// What the last corner saw.
    seen: Vec<visibility::Arc>,
    surveyor: Surveyor,
    steps_left: usize,
    leja_points: LejaPoints,
    /// The arcs of the current landmarks.
    seeds: Vec<visibility::Arc>,
    measurement: Measurement,
    landmarks: Landmarks,
}

impl Builder {
    pub(super) fn new(mesh: &NavMesh) -> Self {
        let cut = mesh.tiles().filter(|tile| tile.data.provenance.is_some());
        let is_cut = |(poly, _): &(PolyRef, Vec3)| {
            mesh.0.tile(poly.tile()).is_some_and(|tile| tile.data.provenance.is_some())
        };
        let wide = mesh.0.connection_pieces().filter(|piece| piece.lanes.is_some());
        let on_cut_tiles = wide.filter(|piece| piece.footings.iter().flatten().any(is_cut));
        // The slot holds the builder, so the builder's mesh must not hold the slot.
        let world = World { index: Arc::default(), ..World::clone(&mesh.0) };
        Self {
            stage: Stage::RestoreTiles,
            mesh: NavMesh(Arc::new(world)),
            snapshot: Arc::downgrade(&mesh.0),
            waiting_tiles: cut.map(MeshTile::reference).collect(),
            graph: Arc::default(),
            tiles: BTreeMap::new(),
            cut_pieces: on_cut_tiles.map(|piece| IndexedPiece::of(&mesh.0, piece)).collect(),
            pieces: IndexedPieces::default(),
            visibility: VisibilityGraph::default(),
            seen: Vec::new(),
            surveyor: Surveyor::default(),
            steps_left: STEPS_A_CORNER.saturating_mul(STEPS_IN_ADVANCE + mesh.poly_count() / 16),
            leja_points: LejaPoints::default(),
            seeds: Vec::new(),
            measurement: Measurement::default(),
            landmarks: Landmarks::default(),
        }
    }

    /// Works for about `budget` steps, and returns whether the index is ready.
    pub(super) fn advance(&mut self, mut budget: usize) -> bool {
        while budget > 0 && self.stage != Stage::Done {
            let spent = match self.stage {
                Stage::RestoreTiles => self.restore_tile(),
                Stage::ListTiles => self.list_tile(),
                Stage::Survey { polygon } => self.survey(polygon),
                Stage::LookAround { row } => self.look_around(row),
                Stage::Measure { round } => self.measure(round, budget),
                Stage::Extend { row } => self.extend(row),
                Stage::Done => 0,
            };
            budget = budget.saturating_sub(spent);
        }
        self.stage == Stage::Done
    }

    pub(super) fn finish(mut self) -> SearchIndex {
        Arc::make_mut(&mut self.graph).seal(&self.mesh.0);
        self.visibility.arcs.shrink_to_fit();
        self.visibility.corners.shrink_to_fit();
        let Self { graph, snapshot, tiles, pieces, visibility, landmarks, .. } = self;
        let area: f64 = self.mesh.tiles().map(|tile| tile.geometry().area()).sum();
        let polygon_area = (area / graph.polygons.len().max(1) as f64) as f32;
        let cut_pieces = IndexedPieces::new(self.cut_pieces);
        SearchIndex {
            polygon_area,
            graph,
            snapshot,
            tiles,
            pieces,
            cut_pieces,
            visibility,
            landmarks,
        }
    }

    /// Puts an uncut tile in the place of a cut one. Where that is gone, the cut one is indexed.
    fn restore_tile(&mut self) -> usize {
        let Some(reference) = self.waiting_tiles.pop() else {
            self.add_cut_pieces();
            // Polygons that are near each other in the world should be so in memory.
            let mut tiles: Vec<_> = self.mesh.tiles().collect();
            tiles.sort_unstable_by_key(|tile| core::cmp::Reverse(tile.header().cell()));
            self.waiting_tiles = tiles.into_iter().map(MeshTile::reference).collect();
            self.stage = Stage::ListTiles;
            return self.waiting_tiles.len();
        };
        if let Some(base) = self.mesh.0.tile(reference).and_then(uncut)
            && self.mesh.exchange_ground([reference], [base]).is_ok()
        {
            self.snapshot = Weak::new();
        }
        STEPS_TO_RESTORE_A_TILE
    }

    /// The uncut mesh divides wide connections into other pieces, with other lanes. The index must know those of
    /// both, or it would be out of date from the start.
    fn add_cut_pieces(&mut self) {
        let (world, mut cut) = (&*self.mesh.0, self.cut_pieces.clone());
        if cut.is_empty() {
            return;
        }
        let uncut = world.connection_pieces().map(|piece| IndexedPiece::of(world, piece));
        let uncut = IndexedPieces::new(uncut.collect());
        cut.retain(|piece| uncut.find(piece).is_none());
        let connections = cut.iter().map(IndexedPiece::as_connection);
        if !cut.is_empty() && self.mesh.add_off_mesh_connections(connections).is_ok() {
            self.snapshot = Weak::new();
        }
    }

    fn list_tile(&mut self) -> usize {
        let world = &*self.mesh.0;
        let Some(tile) = self.waiting_tiles.pop().and_then(|tile| world.tile(tile)) else {
            self.stage = Stage::Survey { polygon: 0 };
            return 0;
        };
        let mut graph = LazyGraph { world, graph: &mut self.graph };
        let (geometry, first_polygon) = (&tile.data.geometry, graph.polygons.len() as u32);
        let entry = IndexedTile { _geometry: Arc::downgrade(geometry), first_polygon };
        self.tiles.insert(Arc::as_ptr(geometry).addr(), entry);
        for poly in tile.polys() {
            graph.polygon_of(poly.reference()).map(|polygon| graph.climb(polygon));
        }
        STEPS_TO_SURVEY_A_POLYGON * tile.poly_count()
    }

    fn survey(&mut self, polygon: usize) -> usize {
        if polygon < self.graph.polygons.len() {
            LazyGraph { world: &self.mesh.0, graph: &mut self.graph }.enter(polygon as u32);
            self.stage = Stage::Survey { polygon: polygon + 1 };
            return STEPS_TO_SURVEY_A_POLYGON;
        }
        self.give_rows_to_link_ends();
        let graph = Arc::make_mut(&mut self.graph);
        for vertex in 0..graph.vertices.len() {
            if let Some(corner) = Corner::at(&self.mesh.0, graph, vertex as u32) {
                graph.vertices[vertex].row = self.visibility.corners.len() as u32;
                self.visibility.corners.push(corner);
            }
        }
        if self.visibility.corners.len() > MAX_CORNERS {
            return self.give_up();
        }
        self.stage = Stage::LookAround { row: 0 };
        graph.vertices.len()
    }

    /// They get the first rows, and of those the first go to the ends at which paths can only land.
    fn give_rows_to_link_ends(&mut self) {
        let (world, graph) = (&*self.mesh.0, Arc::make_mut(&mut self.graph));
        let polygons = graph.polygons.iter().zip(0..);
        let ends = polygons.flat_map(|(polygon, index)| {
            graph.link_ends[polygon.link_ends()].iter().map(move |end| (end, index))
        });
        let mut ends: Vec<_> = ends.collect();
        ends.sort_by_key(|(end, _)| end.is_entrance);
        self.visibility.first_entrance = ends.partition_point(|(end, _)| !end.is_entrance) as u32;
        let mut pieces = BTreeMap::new();
        for (&(end, polygon), row) in ends.iter().zip(0..) {
            graph.vertices[end.vertex as usize].row = row;
            self.visibility.corners.push(Corner::without_walls(polygon, end.position));
            let reference = end.connection.reference;
            if let Some(live) = world.connection(reference).filter(|_| end.lane == 0) {
                let piece =
                    pieces.entry(reference).or_insert_with(|| IndexedPiece::of(world, live));
                piece.rows[end.which] = row;
            }
        }
        let arcs = ends.iter().map(|(end, _)| {
            let first = pieces[&end.connection.reference].rows[1 - end.which];
            let arc = visibility::Arc::new(first + u32::from(end.lane), Heading(0), end.length);
            LinkArc { arc, leads_there: end.is_entrance, leads_here: end.is_exit }
        });
        self.visibility.links = arcs.collect();
        self.pieces = IndexedPieces::new(pieces.into_values().collect());
    }

    /// Replaces `seen`, and returns the steps that this took; `None` if the mesh has used up its allowance.
    fn survey_from(&mut self, corner: Corner) -> Option<usize> {
        let graph = LazyGraph { world: &self.mesh.0, graph: &mut self.graph };
        let outcome = self.surveyor.look(graph, corner.viewpoint(), self.steps_left);
        let is_tangent = |arc: &visibility::Arc| {
            corner.wedge.is_tangent(arc.heading()) || arc.length < NO_LENGTH
        };
        self.seen.clear();
        self.seen.extend(self.surveyor.arcs(&self.graph).filter(is_tangent));
        self.steps_left =
            self.steps_left.saturating_sub(outcome.steps).saturating_add(STEPS_A_CORNER);
        outcome.is_complete.then_some(outcome.steps)
    }

    fn look_around(&mut self, row: usize) -> usize {
        let Some(&corner) = self.visibility.corners.get(row) else {
            let graph = LazyGraph { world: &self.mesh.0, graph: &mut self.graph };
            self.leja_points =
                LejaPoints::new(components::candidates(graph, &self.visibility.corners));
            let is_directed = self.visibility.first_entrance > 0;
            self.landmarks = Landmarks::new(self.visibility.corners.len(), is_directed);
            return self.begin_round(0);
        };
        let max_arcs =
            MAX_ARCS_A_POLYGON.saturating_mul(self.graph.polygons.len().max(LEAST_ALLOWANCE));
        let has_room = self.visibility.arcs.len() <= max_arcs.min(1 << 31);
        let Some(steps) = self.survey_from(corner).filter(|_| has_room) else {
            return self.give_up();
        };
        let graph = &mut self.visibility;
        self.seen.retain(|&arc| arc.to() as usize != row && graph.arrives_along_tangent(arc));
        self.seen.sort_unstable_by_key(|arc| (arc.to(), arc.length.to_bits()));
        self.seen.dedup_by_key(|arc| arc.to());
        graph.corners[row].arcs = [0, self.seen.len()].map(|end| (graph.arcs.len() + end) as u32);
        graph.arcs.extend(&self.seen);
        self.stage = Stage::LookAround { row: row + 1 };
        steps
    }

    /// Leaves an index that has only its graph.
    fn give_up(&mut self) -> usize {
        (self.visibility, self.landmarks) = Default::default();
        self.stage = Stage::Done;
        0
    }

    fn begin_round(&mut self, round: usize) -> usize {
        self.seeds.clear();
        for row in self.leja_points.next() {
            // Its ways leave it in all directions, so a goal that sees it must be joined to it.
            self.visibility.corners[row].wedge = Wedge::NONE;
            if self.survey_from(self.visibility.corners[row]).is_none() {
                return self.give_up();
            }
            self.seeds.extend(&self.seen);
            self.seeds.push(visibility::Arc::new(row as u32, Heading(0), 0.0));
        }
        self.measurement.begin(self.visibility.corners.len(), &self.seeds, false);
        self.stage = Stage::Measure { round };
        self.seeds.len() + self.visibility.corners.len()
    }

    fn extend(&mut self, row: usize) -> usize {
        let Some(&corner) = self.visibility.corners.get(row) else {
            self.stage = Stage::Done;
            return 0;
        };
        // These steps were within the allowance the first time.
        self.steps_left = usize::MAX;
        let steps = self.survey_from(corner).unwrap_or(0);
        self.seen.iter().for_each(|&arc| self.landmarks.extend(row, arc));
        self.stage = Stage::Extend { row: row + 1 };
        steps
    }

    fn measure(&mut self, round: usize, budget: usize) -> usize {
        if !self.measurement.is_complete() {
            let corners = budget.div_ceil(STEPS_TO_SETTLE_A_CORNER);
            return STEPS_TO_SETTLE_A_CORNER * self.measurement.advance(&self.visibility, corners);
        }
        let (measurement, landmarks) = (&mut self.measurement, &mut self.landmarks);
        if let Some(column) = round.checked_sub(1) {
            landmarks.store(column, measurement);
            if !measurement.is_reversed && !landmarks.to.is_empty() {
                measurement.begin(landmarks.to.len(), &self.seeds, true);
                return landmarks.to.len();
            }
        } else {
            // No two corners are further apart than twice their greatest distance from a third.
            let finite =
                measurement.distances.iter().copied().filter(|distance| distance.is_finite());
            landmarks.unit = 2.0 * finite.fold(1e-3, f32::max) / f32::from(u16::MAX);
        }
        self.leja_points.add(&measurement.distances, landmarks.unit * f32::from(u16::MAX / 2));
        if round == COLUMNS {
            self.stage = Stage::Extend { row: 0 };
            return 0;
        }
        self.begin_round(round + 1)
    }
}

/// The ground that a tile was cut from.
fn uncut(tile: &MeshTile) -> Option<TileData> {
    let geometry = tile.data.provenance.as_ref()?.base.upgrade()?;
    (geometry.header.layer == tile.header().layer).then(|| TileData {
        tags: vec![Tag::default(); geometry.polygons.len()],
        geometry,
        gates: Default::default(),
        connections: Vec::new(),
        provenance: None,
    })
}
