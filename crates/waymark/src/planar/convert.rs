//! A cell mesh becomes a `NavMesh`: of one tile if it fits, and else cut along a grid.
//!
//! Polygons of a tile join along whole edges only. So each cell's outline gains a corner wherever a
//! portal ends, and of the edges that then coincide, those that no portal covers are made walls.

use alloc::vec;
use alloc::vec::Vec;

use super::faces::Faces;
use super::geometry::{Segment, edges};
use super::portal_index::PortalIndex;
use super::{CellMesh, CellPortal, Vec2, to_plane, to_world};
use crate::tile::faces::{Junctions, convert, retain_joins};
use crate::tile::{MAX_FACE_CORNERS, WELD_DISTANCE, flat_tile};
use crate::{DetourError, NavMesh, Result};

impl CellMesh {
    /// The same ground as a [`NavMesh`], for shortest paths, raycasts and crowds. A point (x, y)
    /// lies at (x, 0, y); see [`to_world`] and [`to_plane`].
    ///
    /// Walls stay where they are, so draw the cells where an agent's centre may go. It fails if the
    /// mesh is not valid or has no cell, and for a portal that is narrower than 0.001 or joins
    /// cells that overlap.
    pub fn to_nav_mesh(&self) -> Result<NavMesh> {
        self.validate()?;
        if self.cells().is_empty() {
            return Err(DetourError::invalid("mesh", "has no cells"));
        }
        let mut faces = Faces::default();
        for (index, cell) in self.cells().iter().enumerate() {
            let outline = self.outline(index);
            let is_fanned = outline.len() > MAX_FACE_CORNERS || self.has_parallel_portals(index);
            faces.push(index, outline, is_fanned.then(|| cell.centre().as_vec2()));
        }
        let grid = faces.grid_if_needed();
        if let Some(grid) = grid {
            faces = faces.cut_along(grid);
        }
        let vertices: Vec<_> = faces.vertices.iter().map(to_world).collect();
        let (mut parts, sources) =
            convert(&vertices, &Vec::from_iter(faces.rings()), Junctions::Ignore)?;
        let (portals, mut joined) = (PortalIndex::new(self), vec![0.0; self.portals().len()]);
        retain_joins(&mut parts, &sources, |between, [from, to]| {
            let [a, b] = between.map(|face| faces.cells[face]);
            let edge = Segment::new(to_plane(from), to_plane(to));
            // A portal is credited with half of the edge, since the question comes from both sides.
            let credit = |portal: usize| joined[portal] += edge.vector().length() / 2.0;
            a == b || portals.holding([a, b], edge).map(credit).count() > 0
        });
        if let Some(portal) =
            (0..joined.len()).find(|&p| !self.is_joined(&self.portals()[p], joined[p]))
        {
            let problem = format_args!(
                "has portal {portal} narrower than {WELD_DISTANCE} or between cells that overlap"
            );
            return Err(DetourError::invalid("mesh", problem));
        }
        let Some(grid) = grid else { return NavMesh::from_tile(flat_tile(parts)?) };
        let mut mesh = NavMesh::new(grid.params())?;
        mesh.add_tiles(grid.share_out(&parts)?)?;
        Ok(mesh)
    }

    /// A corridor names polygons and not edges, so it could not tell two doors between the same
    /// two polygons apart. It is enough for the lower of the two cells to be cut up.
    fn has_parallel_portals(&self, cell: usize) -> bool {
        let mut neighbors = self.neighbors(cell);
        neighbors.sort_unstable();
        neighbors.windows(2).any(|pair| pair[0] == pair[1] && pair[0] > cell)
    }

    /// A cell's corners, with its portals' ends and the corners that its neighbours have on them.
    fn outline(&self, cell: usize) -> Vec<Vec2> {
        let corners = self.cells()[cell].corners();
        let added = self.exits(cell).flat_map(|portal| {
            let (span, tolerance) = (portal.segment(), self.tolerance(portal));
            let theirs = self.cells()[portal.across_from(cell)].corners().iter().copied();
            theirs.filter(move |c| span.distance(c.as_dvec2()) <= tolerance).chain(portal.ends())
        });
        let place = |point: Vec2| {
            let at = point.as_dvec2();
            let distances = edges(corners).zip(0..).map(|(edge, i)| (edge.distance(at), edge, i));
            let (_, edge, index) = distances.min_by(|a, b| a.0.total_cmp(&b.0))?;
            Some((f64::from(index) + edge.fraction_nearest(at), point))
        };
        let own = corners.iter().zip(0..).map(|(&corner, index)| (f64::from(index), corner));
        let mut outline: Vec<_> = own.chain(added.filter_map(place)).collect();
        outline.sort_by(|a, b| a.0.total_cmp(&b.0));
        outline.dedup_by_key(|&mut (_, point)| point);
        outline.into_iter().map(|(_, point)| point).collect()
    }

    fn is_joined(&self, portal: &CellPortal, length: f64) -> bool {
        let span = portal.segment();
        let [a, b] = portal.cells().map(|cell| span.side(self.cells()[cell].centre()));
        let missing = span.vector().length() - length;
        a * b < 0.0 && length > 0.0 && missing <= 2.0 * self.welded_tolerance(portal)
    }

    pub(super) fn welded_tolerance(&self, portal: &CellPortal) -> f64 {
        self.tolerance(portal) + f64::from(WELD_DISTANCE)
    }
}
