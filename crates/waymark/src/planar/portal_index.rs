//! Finds the portals that an edge between two cells lies in, however many those two have.

use alloc::vec::Vec;

use super::CellMesh;
use super::geometry::Segment;

/// Two convex cells touch along one line, so their portals can be sorted along it.
struct Entry {
    /// The lower first.
    cells: [usize; 2],
    /// The axis that the line is nearer to.
    axis: usize,
    /// Where the portal starts on that axis, with its tolerance.
    start: f64,
    /// The furthest end of this portal and of those before it.
    reach: f64,
    portal: usize,
}

pub(super) struct PortalIndex<'a> {
    mesh: &'a CellMesh,
    entries: Vec<Entry>,
}

impl<'a> PortalIndex<'a> {
    pub(super) fn new(mesh: &'a CellMesh) -> Self {
        let entry = |portal: usize| {
            let [a, b] = mesh.portals()[portal].cells();
            Entry { cells: [a.min(b), a.max(b)], axis: 0, start: 0.0, reach: 0.0, portal }
        };
        let mut entries: Vec<_> = (0..mesh.portals().len()).map(entry).collect();
        entries.sort_unstable_by_key(|entry| (entry.cells, entry.portal));
        for pair in entries.chunk_by_mut(|a, b| a.cells == b.cells) {
            let line = mesh.portals()[pair[0].portal].segment().vector().abs();
            let axis = usize::from(line.y > line.x);
            for entry in &mut *pair {
                let portal = &mesh.portals()[entry.portal];
                let (Segment { from, to }, tolerance) =
                    (portal.segment(), mesh.welded_tolerance(portal));
                (entry.axis, entry.start) = (axis, from[axis].min(to[axis]) - tolerance);
                entry.reach = from[axis].max(to[axis]) + tolerance;
            }
            pair.sort_by(|a, b| a.start.total_cmp(&b.start));
            for at in 1..pair.len() {
                pair[at].reach = pair[at].reach.max(pair[at - 1].reach);
            }
        }
        Self { mesh, entries }
    }

    /// The portals between two cells that hold all of `edge`.
    pub(super) fn holding(&self, [a, b]: [usize; 2], edge: Segment) -> impl Iterator<Item = usize> {
        let cells = [a.min(b), a.max(b)];
        let place = move |entry: &Entry| edge.from[entry.axis];
        let end = self
            .entries
            .partition_point(|entry| (entry.cells, entry.start) <= (cells, place(entry)));
        let before = self.entries[..end].iter().rev();
        let near =
            before.take_while(move |entry| entry.cells == cells && entry.reach >= place(entry));
        near.map(|entry| entry.portal).filter(move |&index| {
            let portal = &self.mesh.portals()[index];
            let holds = |end| portal.segment().distance(end) <= self.mesh.welded_tolerance(portal);
            holds(edge.from) && holds(edge.to)
        })
    }
}
