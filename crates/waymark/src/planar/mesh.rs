//! Cells and portals with their indexes: which cells are at a point, and which are connected.

use alloc::vec;
use alloc::vec::Vec;
use core::fmt;
use core::ops::ControlFlow;

use super::{Cell, CellPortal, IntoVec2, Vec2, to_world};
use crate::bounds::Bounds;
use crate::tile::BoxTree;
use crate::union_find::UnionFind;

/// Convex cells and the portals between them. Cells and portals are named by their index.
///
/// No method panics on a mesh that is not [valid](Self::validate): a cell with fewer than three
/// corners or one that is not finite holds no point, and a portal with a bad index joins nothing.
#[derive(Clone)]
pub struct CellMesh {
    cells: Vec<Cell>,
    portals: Vec<CellPortal>,
    /// For each cell, the indices of its portals.
    exits: Vec<Vec<usize>>,
    /// For each cell, the lowest one that it is connected to.
    islands: Vec<u32>,
    tree: BoxTree,
}

/// Whether one point can be reached from another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CellQuery {
    /// No cell holds the start.
    InvalidStart,
    /// A cell holds the start, but none holds the goal.
    InvalidGoal,
    /// Portals lead from the start to the goal.
    Connected {
        /// The lowest cell that holds the start and leads to the goal.
        start_cell: usize,
        /// The lowest cell that holds the goal and is reached from `start_cell`.
        goal_cell: usize,
    },
    /// Both points are on the mesh, but no portals lead from one to the other.
    NoPath {
        /// The lowest cell that holds the start.
        start_cell: usize,
        /// The lowest cell that holds the goal.
        goal_cell: usize,
    },
}

impl CellQuery {
    /// Whether the answer is [`Connected`](Self::Connected).
    pub fn is_connected(&self) -> bool {
        matches!(self, Self::Connected { .. })
    }
}

impl CellMesh {
    /// Indexes cells and portals. It does not [`validate`](Self::validate) them.
    pub fn new(
        cells: impl IntoIterator<Item = Cell>,
        portals: impl IntoIterator<Item = CellPortal>,
    ) -> Self {
        let (cells, portals) = (Vec::from_iter(cells), Vec::from_iter(portals));
        let (mut exits, mut sets) = (vec![Vec::new(); cells.len()], UnionFind::new(cells.len()));
        for (index, [a, b]) in portals.iter().map(CellPortal::cells).enumerate() {
            if a.max(b) < cells.len() {
                exits[a].push(index);
                exits[b].extend((a != b).then_some(index));
                sets.join(a as u32, b as u32);
            }
        }
        let islands = (0..cells.len() as u32).map(|cell| sets.root(cell)).collect();
        let tree = BoxTree::over(&cells.iter().map(bounds_of).collect::<Vec<_>>());
        Self { cells, portals, exits, islands, tree }
    }

    /// The cells, as they were given.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }

    /// The portals, as they were given.
    pub fn portals(&self) -> &[CellPortal] {
        &self.portals
    }

    /// The lowest cell that holds a point. The boundary counts.
    pub fn locate_point(&self, point: impl IntoVec2) -> Option<usize> {
        let mut lowest = usize::MAX;
        self.for_cells_at(point.into_vec2(), |cell| lowest = lowest.min(cell));
        (lowest < usize::MAX).then_some(lowest)
    }

    /// All cells that hold a point, in ascending order. The boundary counts.
    pub fn locate_cells(&self, point: impl IntoVec2) -> Vec<usize> {
        let mut cells = Vec::new();
        self.for_cells_at(point.into_vec2(), |cell| cells.push(cell));
        cells.sort_unstable();
        cells
    }

    /// Whether any cell holds a point.
    pub fn is_walkable(&self, point: impl IntoVec2) -> bool {
        self.locate_point(point).is_some()
    }

    /// The cell across each of a cell's portals, in portal order; empty if there is no such cell.
    pub fn neighbors(&self, cell: usize) -> Vec<usize> {
        self.exits(cell).map(|portal| portal.across_from(cell)).collect()
    }

    /// A cell's portals, in their order; empty if there is no such cell.
    pub fn portals_from(&self, cell: usize) -> Vec<&CellPortal> {
        self.exits(cell).collect()
    }

    /// The indices of [`portals_from`](Self::portals_from).
    pub fn portal_indices(&self, cell: usize) -> &[usize] {
        self.exits.get(cell).map_or(&[], Vec::as_slice)
    }

    /// Whether portals lead from any cell that holds `start` to any that holds `goal`.
    ///
    /// For the path itself, see [`to_nav_mesh`](Self::to_nav_mesh).
    pub fn query(&self, start: impl IntoVec2, goal: impl IntoVec2) -> CellQuery {
        let (starts, goals) = (self.locate_cells(start), self.locate_cells(goal));
        let Some(&start_cell) = starts.first() else { return CellQuery::InvalidStart };
        let Some(&goal_cell) = goals.first() else { return CellQuery::InvalidGoal };
        let connected = starts.iter().find_map(|&start_cell| {
            let island = self.islands[start_cell];
            let &goal_cell = goals.iter().find(|&&cell| self.islands[cell] == island)?;
            Some(CellQuery::Connected { start_cell, goal_cell })
        });
        connected.unwrap_or(CellQuery::NoPath { start_cell, goal_cell })
    }

    pub(super) fn exits(&self, cell: usize) -> impl Iterator<Item = &CellPortal> {
        self.portal_indices(cell).iter().map(|&portal| &self.portals[portal])
    }

    /// The tolerance of a portal whose indices are good.
    pub(super) fn tolerance(&self, portal: &CellPortal) -> f64 {
        let [a, b] = portal.cells().map(|cell| self.cells[cell].tolerance());
        a.max(b)
    }

    fn for_cells_at(&self, point: Vec2, mut visit: impl FnMut(usize)) {
        if !point.is_finite() {
            return;
        }
        let _: ControlFlow<()> = self.tree.touching(&Bounds::of([to_world(point)]), &mut |cell| {
            if self.cells[cell].contains(point) {
                visit(cell);
            }
            ControlFlow::Continue(())
        });
    }
}

fn bounds_of(cell: &Cell) -> Bounds {
    if !cell.is_polygon() {
        return Bounds::EMPTY;
    }
    Bounds::of(cell.corners().iter().map(to_world)).grown(2.0 * cell.tolerance() as f32)
}

impl PartialEq for CellMesh {
    fn eq(&self, other: &Self) -> bool {
        (&self.cells, &self.portals) == (&other.cells, &other.portals)
    }
}

impl fmt::Debug for CellMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("CellMesh");
        fields.field("cells", &self.cells).field("portals", &self.portals).finish_non_exhaustive()
    }
}
