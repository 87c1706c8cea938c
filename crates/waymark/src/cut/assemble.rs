//! Writes the faces of a subdivision as a tile. A polygon that kept its shape keeps its vertices and
//! its detail mesh to the bit.

use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use super::detail::{DetailClipper, SAME_HEIGHT, TooDetailed};
use super::plane::in_world;
use super::subdivision::{Beyond, HalfEdge, Point, Subdivision};
use super::{Cut, CutWall, Provenance};
use crate::tile::{Across, MAX_CORNERS, Polygon, TileParts};
use crate::{DetourError, Result, TileData, Vec3};

/// How often a piece is divided to make its detail mesh fit. Each time about halves it.
const MAX_DIVISIONS: usize = 24;

/// Queries find a tile's polygons through the order of Detour's tree. Fewer than this need none.
const POLYGONS_WITHOUT_TREE: usize = 64;

/// Stands for no face, polygon or vertex.
const NONE: u32 = u32::MAX;

pub(super) fn tile(
    base: &TileData,
    mut ground: Subdivision,
    cuts: &[&Cut],
) -> Result<Option<TileData>> {
    for _ in 0..MAX_DIVISIONS {
        let mut writer = Writer::new(base, &ground, cuts);
        let too_detailed = writer.write_faces();
        if too_detailed.is_empty() {
            return writer.finish();
        }
        too_detailed.into_iter().for_each(|face| ground.divide(face));
    }
    let problem = "has a polygon whose detail triangles overlap too much to be cut; bake it again";
    Err(DetourError::invalid("tile", problem))
}

impl Subdivision {
    /// Makes triangles of a polygon, and halves a triangle at its longest edge.
    fn divide(&mut self, face: usize) {
        let Some(first) = self.faces[face].edge else { return };
        let length = |&edge: &usize| self.start(edge).distance_squared(self.end(edge));
        let longest = self.ring_from(first).max_by(|a, b| length(a).total_cmp(&length(b)));
        if let Some(longest) = longest.filter(|_| self.ring_from(first).count() == 3) {
            self.split_edge(longest, self.start(longest).midpoint(self.end(longest)));
            if let Some(twin) = self.twin(longest) {
                self.triangulate(self.edges[twin].face);
            }
        }
        self.triangulate(face);
    }
}

/// The vertex that a point became last, if any.
#[derive(Clone, Copy)]
struct Written {
    vertex: u32,
    /// The polygon on whose surface that was found to lie.
    base: u32,
}

struct Writer<'a> {
    base: &'a TileData,
    ground: &'a Subdivision,
    cuts: &'a [&'a Cut],
    /// The faces that are left, in the order of their polygons.
    faces: Vec<usize>,
    polygon_of_face: Vec<u32>,
    vertex_of_point: Vec<Written>,
    parts: TileParts,
    provenance: Provenance,
    has_new_shapes: bool,
}

impl<'a> Writer<'a> {
    fn new(base: &'a TileData, ground: &'a Subdivision, cuts: &'a [&'a Cut]) -> Self {
        let faces = faces_by_base(ground, base.poly_count());
        let mut polygon_of_face = vec![NONE; ground.faces.len()];
        faces.iter().zip(0..).for_each(|(&face, polygon)| polygon_of_face[face] = polygon);
        let parts = TileParts {
            header: *base.header(),
            vertices: Vec::with_capacity(ground.point_count),
            polygons: Vec::with_capacity(faces.len()),
            tags: faces.iter().map(|&face| ground.faces[face].tag).collect(),
            detail_meshes: Vec::with_capacity(faces.len()),
            detail_triangles: Vec::with_capacity(base.detail_tri_count() + 4 * faces.len()),
            detail_vertices: Vec::with_capacity(base.detail_vert_count() + 2 * faces.len()),
            connections: base.connections.clone(),
            ..TileParts::default()
        };
        let base_polygons = faces.iter().map(|&face| ground.faces[face].base as u32).collect();
        Self {
            base,
            ground,
            cuts,
            faces,
            polygon_of_face,
            vertex_of_point: vec![Written { vertex: NONE, base: NONE }; ground.point_count],
            parts,
            provenance: Provenance {
                base: Arc::downgrade(&base.geometry),
                base_polygons,
                walls: Vec::with_capacity(24),
            },
            has_new_shapes: false,
        }
    }

    /// Returns the faces whose detail meshes do not fit.
    fn write_faces(&mut self) -> Vec<usize> {
        let (tile, mut too_detailed) = (&*self.base.geometry, Vec::new());
        let (mut detail, mut started) = (None, None);
        for at in 0..self.faces.len() {
            let face = self.faces[at];
            let (base, edge) = (self.ground.faces[face].base, self.ground.faces[face].edge);
            let whole = self.start_if_whole(face);
            let polygon = self.write_polygon(whole.or(edge).unwrap_or_default(), base);
            if whole.is_some() {
                self.parts.push_detail_of(tile, base);
                continue;
            }
            self.has_new_shapes = true;
            let [low, high] = tile.outlines[base].heights;
            if f64::from(high - low) <= SAME_HEIGHT || tile.detail_meshes[base].triangle_count < 2 {
                self.parts.push_fan(polygon.len);
                continue;
            }
            let rounding = self.ground.precision.rounding;
            let detail = detail.get_or_insert_with(|| DetailClipper::new(rounding));
            if started.replace(base) != Some(base) {
                detail.start_polygon(tile.surface(base), &tile.outlines[base]);
            }
            let corners = self.parts.padded_corners(&polygon);
            if let Err(TooDetailed) = detail.push(&mut self.parts, &corners, polygon.len) {
                too_detailed.push(face);
            }
        }
        too_detailed
    }

    /// If the face is all of its polygon, the half-edge that starts at that polygon's first corner.
    fn start_if_whole(&self, face: usize) -> Option<usize> {
        let (ground, face) = (self.ground, self.ground.faces[face]);
        if !face.is_reshaped {
            return face.edge;
        }
        let corners = self.base.geometry.polygons[face.base].vertices();
        let origin = |edge: usize| ground.edges[edge].origin.index;
        // Most pieces show by a new vertex that they are not whole.
        if ground.ring_from(face.edge?).any(|edge| origin(edge) >= ground.first_new_point) {
            return None;
        }
        ground.ring_from(face.edge?).find(|&first| {
            ground.ring_from(first).map(origin).eq(corners.iter().map(|&vertex| vertex as usize))
        })
    }

    fn write_polygon(&mut self, first: usize, base: usize) -> Polygon {
        let (edges, mut polygon, mut edge) = (&self.ground.edges[..], Polygon::default(), first);
        for corner in 0..MAX_CORNERS {
            let HalfEdge { origin, next, beyond, .. } = edges[edge];
            polygon.len += 1;
            polygon.vertices[corner] = self.vertex(origin, base);
            polygon.across[corner] = match beyond {
                Beyond::Twin(twin) => Across::Polygon(self.polygon_of_face[edges[twin].face]),
                Beyond::Border(side) => Across::Border(side),
                Beyond::Wall => Across::Wall,
                Beyond::Blocked(cut) => {
                    let (polygon, item) = (self.parts.polygons.len(), self.cuts[cut].item);
                    self.provenance.walls.push(CutWall { polygon, edge: corner, item });
                    Across::Wall
                }
            };
            edge = next;
            if edge == first {
                break;
            }
        }
        self.parts.polygons.push(polygon);
        polygon
    }

    #[inline]
    fn vertex(&mut self, point: Point, base: usize) -> u32 {
        let is_old = point.index < self.ground.first_new_point;
        let known = self.vertex_of_point[point.index];
        if (known.vertex != NONE) & (is_old | (known.base as usize == base)) {
            return known.vertex;
        }
        self.write_vertex(point, base)
    }

    /// Two polygons share a new vertex on their edge, unless their surfaces part there.
    fn write_vertex(&mut self, point: Point, base: usize) -> u32 {
        let position = self.base.vertices().get(point.index).copied();
        let position = position.unwrap_or_else(|| self.on_surface(point, base));
        let is_same = |&vertex: &u32| {
            let gap = self.parts.vertices[vertex as usize].y - position.y;
            f64::from(gap.abs()) <= SAME_HEIGHT
        };
        let known = Some(self.vertex_of_point[point.index].vertex).filter(|&vertex| vertex != NONE);
        let vertex = known.filter(is_same).unwrap_or_else(|| {
            self.parts.vertices.push(position);
            self.parts.vertices.len() as u32 - 1
        });
        self.vertex_of_point[point.index] = Written { vertex, base: base as u32 };
        vertex
    }

    fn on_surface(&self, point: Point, base: usize) -> Vec3 {
        let [low, high] = self.base.geometry.outlines[base].heights;
        let level = in_world(point.at, low);
        if low == high {
            level
        } else {
            level.with_y(self.base.geometry.surface(base).height(level))
        }
    }

    /// Each polygon with each of its gates.
    fn gates(&self) -> Vec<(usize, u64)> {
        let (sets, mut pairs) = (&self.ground.gate_sets, Vec::new());
        if !sets.is_empty() {
            for (polygon, &face) in self.faces.iter().enumerate() {
                let gates = sets.gates(self.ground.faces[face].gates);
                pairs.extend(gates.iter().map(|&gate| (polygon, gate)));
            }
        }
        pairs
    }

    fn finish(mut self) -> Result<Option<TileData>> {
        if self.faces.is_empty() {
            return Ok(None);
        }
        let gates = self.gates();
        if !self.has_new_shapes && self.faces.len() == self.base.poly_count() {
            return Ok(Some(
                TileData { tags: self.parts.tags, ..self.base.clone() }.with_gates(gates),
            ));
        }
        if self.faces.len() > POLYGONS_WITHOUT_TREE {
            self.parts.build_bv_tree();
        }
        let tile = TileData::from(self.parts.validate()?).with_gates(gates);
        Ok(Some(TileData { provenance: Some(Arc::new(self.provenance)), ..tile }))
    }
}

/// The faces that are left, sorted by the polygon that they are pieces of. Each of the first
/// `base_count` faces starts a chain of its polygon's pieces.
fn faces_by_base(ground: &Subdivision, base_count: usize) -> Vec<usize> {
    let mut next_piece = vec![NONE; ground.faces.len()];
    for (index, face) in ground.faces.iter().enumerate().skip(base_count).rev() {
        next_piece[index] = next_piece[face.base];
        next_piece[face.base] = if face.edge.is_some() { index as u32 } else { next_piece[index] };
    }
    let mut sorted = Vec::with_capacity(ground.faces.len());
    for base in 0..base_count {
        let mut piece =
            if ground.faces[base].edge.is_some() { base as u32 } else { next_piece[base] };
        while piece != NONE {
            sorted.push(piece as usize);
            piece = next_piece[piece as usize];
        }
    }
    sorted
}
