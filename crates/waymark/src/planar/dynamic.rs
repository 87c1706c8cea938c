//! Cells and portals that open and close while the game runs.

use alloc::vec;
use alloc::vec::Vec;

use super::{CellMesh, CellMeshError, CellPortal};
use crate::{DetourError, Result};

/// A [`CellMesh`] with a switch on each cell and portal. All start open.
///
/// A switch costs nothing; queries go to a [`snapshot`](Self::snapshot).
#[derive(Debug, Clone, PartialEq)]
pub struct DynamicCellMesh {
    base: CellMesh,
    open_cells: Vec<bool>,
    open_portals: Vec<bool>,
}

impl DynamicCellMesh {
    /// Starts with everything open.
    pub fn new(base: CellMesh) -> Self {
        let (cells, portals) = (base.cells().len(), base.portals().len());
        Self { base, open_cells: vec![true; cells], open_portals: vec![true; portals] }
    }

    /// The mesh with everything open, whose indices the switches go by.
    pub fn base(&self) -> &CellMesh {
        &self.base
    }

    /// Opens or closes a cell. Its portals keep their own switches, but lead nowhere while it is closed.
    pub fn set_cell_open(&mut self, cell: usize, open: bool) -> Result<()> {
        set(&mut self.open_cells, "cell", cell, open)
    }

    /// Opens or closes a portal.
    pub fn set_portal_open(&mut self, portal: usize, open: bool) -> Result<()> {
        set(&mut self.open_portals, "portal", portal, open)
    }

    /// Whether the cell exists and is open.
    pub fn is_cell_open(&self, cell: usize) -> bool {
        self.open_cells.get(cell) == Some(&true)
    }

    /// Whether the portal exists and its own switch is open.
    pub fn is_portal_open(&self, portal: usize) -> bool {
        self.open_portals.get(portal) == Some(&true)
    }

    /// A validated mesh of what is open now. Later switches do not affect it.
    ///
    /// Its cells keep their ids and their order, but the indices close up over the gaps. An error
    /// names indices of the [`base`](Self::base).
    pub fn snapshot(&self) -> Result<CellMesh, CellMeshError> {
        let (cells, portals) = (self.base.cells(), self.base.portals());
        let is_closed = |cell: usize| self.open_cells.get(cell) == Some(&false);
        let is_usable = |portal: usize| {
            self.open_portals[portal] && !portals[portal].cells().into_iter().any(is_closed)
        };
        self.base.validate_where(|cell| !is_closed(cell), is_usable)?;

        let kept: Vec<usize> = (0..cells.len()).filter(|&cell| !is_closed(cell)).collect();
        let renumbered = |portal: usize| {
            let [a, b] = portals[portal].cells().map(|cell| kept.partition_point(|&k| k < cell));
            let [from, to] = portals[portal].ends();
            CellPortal::new(a, b, from, to)
        };
        Ok(CellMesh::new(
            kept.iter().map(|&cell| cells[cell].clone()),
            (0..portals.len()).filter(|&portal| is_usable(portal)).map(renumbered),
        ))
    }
}

fn set(switches: &mut [bool], argument: &'static str, index: usize, open: bool) -> Result<()> {
    let count = switches.len();
    let missing =
        || DetourError::invalid(argument, format_args!("is {index}; the mesh has {count}"));
    *switches.get_mut(index).ok_or_else(missing)? = open;
    Ok(())
}
