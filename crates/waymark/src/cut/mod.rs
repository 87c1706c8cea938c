//! The cutter: a tile and convex outlines in, the tile with those outlines blocked or marked out.
//!
//! 1. `footprint` finds the part of each outline that is at the height of each polygon.
//! 2. `split` divides the polygons along the outlines, which `intersect` clips to them, and drops or
//!    marks what is inside. It works on a half-edge mesh (`subdivision`), so neighbours always share
//!    whole edges.
//! 3. `tidy` makes few, well-shaped convex polygons of the pieces.
//! 4. `assemble` writes the new tile, with heights that `detail` clips from the old surface.
//!
//! A line that passes very near a vertex goes through it. So rounding can shift an edge by a hair,
//! but never unlink it.

mod assemble;
mod detail;
mod footprint;
mod gate_sets;
mod intersect;
mod marking;
mod plane;
mod shape;
mod split;
mod subdivision;
mod tidy;

use alloc::sync::Weak;
use alloc::vec::Vec;

use crate::prefetch::prefetch_small;
use crate::tile::TileGeometry;
use crate::{Poly, Result, TileData, check, plan};
use footprint::Footprint;
use intersect::Intersection;
pub use marking::{Label, Marking};
pub(crate) use plane::Clipper;
pub use shape::{Cut, Effect};
use subdivision::Subdivision;

/// Where the polygons and the new walls of a cut tile came from.
#[derive(Debug, Default)]
pub(crate) struct Provenance {
    /// The tile that was cut, for as long as somebody else keeps it.
    pub base: Weak<TileGeometry>,
    /// For each polygon, the one that it is a piece of.
    base_polygons: Vec<u32>,
    /// Sorted by polygon.
    walls: Vec<CutWall>,
}

#[derive(Debug)]
struct CutWall {
    polygon: usize,
    edge: usize,
    item: u64,
}

/// Two small distances, which grow with the tile's distance from the origin.
#[derive(Debug, Clone, Copy)]
struct Precision {
    /// How far a stored vertex may lie from where it was computed.
    rounding: f64,
    /// A line that passes a vertex this near goes through it.
    snap: f64,
}

impl Precision {
    fn of(tile: &TileGeometry) -> Self {
        let slack = f64::from(plan::slack(tile.bounds.min.abs().max(tile.bounds.max.abs())));
        Self { rounding: slack / 2.0, snap: slack + 4e-4 }
    }
}

impl TileData {
    /// This tile with the ground inside each of `cuts` blocked or marked; `None` if none is left.
    ///
    /// The result does not depend on their order. Pieces keep their polygon's heights, flags, area and gates.
    /// Outlines are true to half a millimetre, and to 4 cm at 100 km from the origin; one that blocks
    /// errs on the large side. To move or remove a cut, start again from the uncut tile.
    ///
    /// ```
    /// use waymark::{Cut, NavMesh, NavMeshCreateParamsBuilder, TileData};
    ///
    /// let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 8.0], [8.0, 0.0, 8.0], [8.0, 0.0, 0.0]];
    /// let floor = TileData::from(NavMeshCreateParamsBuilder::from_polygons(corners, [[0, 1, 2, 3]]).build()?);
    /// let east_half = Cut::new([[4.0, 0.0, -1.0], [4.0, 0.0, 9.0], [20.0, 0.0, 9.0], [20.0, 0.0, -1.0]])?;
    /// let mesh = NavMesh::from_tile(floor.cut(&[east_half])?.expect("the west half is left"))?;
    /// assert!(mesh.polys().all(|poly| poly.corners().iter().all(|corner| corner.x <= 4.0)));
    /// # Ok::<(), waymark::DetourError>(())
    /// ```
    ///
    /// # Errors
    /// An area id is not below 64, or the result has more polygons than a tile holds.
    pub fn cut(&self, cuts: &[Cut]) -> Result<Option<Self>> {
        for cut in cuts {
            if let Effect::Mark { area: Some(area), .. } = cut.effect {
                check::area("area", area)?;
            }
        }
        // In a large world, a tile that is cut for the first time is not in cache.
        prefetch_small(&self.geometry.outlines);
        prefetch_small(&self.geometry.polygons);
        prefetch_small(&self.geometry.vertices);
        self.geometry.prefetch_surfaces();
        let mut cuts: Vec<&Cut> = cuts.iter().collect();
        cuts.sort_unstable_by(|a, b| a.precedence(b));

        let precision = Precision::of(&self.geometry);
        let footprints = Footprint::all(&self.geometry, &cuts, precision);
        if footprints.is_empty() {
            return Ok(Some(self.clone()));
        }
        let (mut ground, mut inside) = (Subdivision::of(self, precision), Intersection::new());
        for on_one_polygon in footprints.chunk_by(|a, b| a.polygon == b.polygon) {
            ground.split_by(on_one_polygon, &cuts, &mut inside);
        }
        ground.tidy();
        assemble::tile(self, ground, &cuts)
    }

    /// The index of the polygon of the uncut tile that polygon `index` is a piece of.
    pub fn base_polygon(&self, index: usize) -> usize {
        let base = self.provenance.as_ref().and_then(|from| from.base_polygons.get(index));
        base.map_or(index, |&base| base as usize)
    }

    /// For each wall that a cut made, in the order of the polygons, that cut's [item](Cut::with_item).
    pub fn blocking_items(&self) -> impl Iterator<Item = u64> {
        self.provenance.iter().flat_map(|from| &from.walls).map(|wall| wall.item)
    }
}

impl Poly<'_> {
    /// The [item](Cut::with_item) whose cut made a wall of `edge`, which runs from that corner to the
    /// next. A mesh's files do not keep this.
    pub fn blocked_by(&self, edge: usize) -> Option<u64> {
        let walls = &self.tile()?.data.provenance.as_ref()?.walls;
        let wanted = (self.reference().index(), edge);
        let found = walls.binary_search_by_key(&wanted, |wall| (wall.polygon, wall.edge));
        found.ok().map(|at| walls[at].item)
    }
}
