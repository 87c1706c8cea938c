//! The faults that a hand-written mesh can have.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::f64::consts::{PI, TAU};

use super::geometry::{Segment, edges};
use super::{Cell, CellMesh, CellPortal, Vec2};
use crate::DetourError;

/// What is wrong with a [`CellMesh`]. Cells and portals are named by their index.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CellMeshError {
    /// A corner is NaN or infinite.
    #[error("cell {cell} has a corner that is not finite")]
    NonFiniteCell {
        /// The cell.
        cell: usize,
    },
    /// A cell has fewer than three corners, or they lie on a line.
    #[error("cell {cell} has no area; it needs three corners that are not on one line")]
    DegenerateCell {
        /// The cell.
        cell: usize,
    },
    /// A cell's outline turns both ways, or crosses itself.
    #[error("cell {cell} is not convex at {corner}; list its corners in order, or split it in two")]
    NonConvexCell {
        /// The cell.
        cell: usize,
        /// Where it goes wrong.
        corner: Vec2,
    },
    /// Two cells have the same id.
    #[error("cells {} and {} have the duplicate id {id}; give each its own", cells[0], cells[1])]
    DuplicateCellId {
        /// The id.
        id: u64,
        /// The two cells.
        cells: [usize; 2],
    },
    /// A portal names a cell that does not exist.
    #[error("portal {portal} names cell index {cell} of {count}; use indices from 0, not ids")]
    PortalCellOutOfRange {
        /// The portal.
        portal: usize,
        /// The index that it names.
        cell: usize,
        /// The number of cells.
        count: usize,
    },
    /// A portal names the same cell twice.
    #[error("portal {portal} joins cell {cell} to itself; name the cell on its other side")]
    PortalToSameCell {
        /// The portal.
        portal: usize,
        /// The cell.
        cell: usize,
    },
    /// A portal's ends are the same point.
    #[error("portal {portal} has zero length; move its ends apart along the shared edge")]
    ZeroLengthPortal {
        /// The portal.
        portal: usize,
    },
    /// An end of a portal is not on the boundary of one of its cells.
    #[error(
        "portal {portal} ends at {end}, off the boundary of cell {cell}; move it onto the edge"
    )]
    PortalOffBoundary {
        /// The portal.
        portal: usize,
        /// The cell.
        cell: usize,
        /// The end.
        end: Vec2,
    },
}

impl From<CellMeshError> for DetourError {
    fn from(error: CellMeshError) -> Self {
        Self::invalid("mesh", format_args!("is not valid: {error}"))
    }
}

impl CellMesh {
    /// Names the first fault: those of the cells in order, then those of the portals.
    pub fn validate(&self) -> Result<(), CellMeshError> {
        self.validate_where(|_| true, |_| true)
    }

    /// Checks only the cells and portals that are wanted.
    pub(super) fn validate_where(
        &self,
        wants_cell: impl Fn(usize) -> bool,
        wants_portal: impl Fn(usize) -> bool,
    ) -> Result<(), CellMeshError> {
        let mut owners = BTreeMap::new();
        for (index, cell) in self.cells().iter().enumerate().filter(|cell| wants_cell(cell.0)) {
            check_shape(index, cell)?;
            if let Some(owner) = owners.insert(cell.id(), index) {
                return Err(CellMeshError::DuplicateCellId {
                    id: cell.id(),
                    cells: [owner, index],
                });
            }
        }
        let mut portals = self.portals().iter().enumerate().filter(|portal| wants_portal(portal.0));
        portals.try_for_each(|(index, portal)| self.check_portal(index, portal))
    }

    fn check_portal(&self, index: usize, portal: &CellPortal) -> Result<(), CellMeshError> {
        let (cells, count) = (portal.cells(), self.cells().len());
        if let Some(cell) = cells.into_iter().find(|&cell| cell >= count) {
            return Err(CellMeshError::PortalCellOutOfRange { portal: index, cell, count });
        }
        if cells[0] == cells[1] {
            return Err(CellMeshError::PortalToSameCell { portal: index, cell: cells[0] });
        }
        if portal.segment().vector().length() <= self.tolerance(portal) {
            return Err(CellMeshError::ZeroLengthPortal { portal: index });
        }
        for cell in cells {
            let is_off = |end: &Vec2| !self.cells()[cell].has_on_boundary(end.as_dvec2());
            if let Some(end) = portal.ends().into_iter().find(is_off) {
                return Err(CellMeshError::PortalOffBoundary { portal: index, cell, end });
            }
        }
        Ok(())
    }
}

fn check_shape(index: usize, cell: &Cell) -> Result<(), CellMeshError> {
    if !cell.corners().iter().all(|corner| corner.is_finite()) {
        return Err(CellMeshError::NonFiniteCell { cell: index });
    }
    let (centre, tolerance) = (cell.centre(), cell.tolerance());
    let sides: Vec<_> = edges(cell.corners()).filter(|e| e.vector().length() > tolerance).collect();
    if sides.iter().all(|side| side.side(centre).abs() <= tolerance * side.vector().length()) {
        return Err(CellMeshError::DegenerateCell { cell: index });
    }
    let winding = 1f64.copysign(sides.iter().map(|side| side.side(centre)).sum());
    let mut turned = 0.0;
    for (before, after) in sides.iter().zip(sides.iter().cycle().skip(1)) {
        let chord = Segment { from: before.from, to: after.to };
        let is_dented = winding * chord.side(before.to) > tolerance * chord.vector().length();
        let (u, v) = (before.vector(), after.vector());
        let turn = libm::atan2(winding * u.perp_dot(v), u.dot(v));
        turned += turn;
        // A star turns one way only, but goes round twice. A spike turns straight back.
        if is_dented || turned > TAU + PI / 2.0 || turn.abs() > PI - 1e-9 {
            return Err(CellMeshError::NonConvexCell { cell: index, corner: before.to.as_vec2() });
        }
    }
    Ok(())
}
