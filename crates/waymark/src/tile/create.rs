//! The builder that describes a tile, from a bake or from ready-made polygons.

use alloc::vec::Vec;

use landmark::{PolyMesh, PolyMeshDetail};

use super::{
    BVNode, NavMeshCreateParams, TileData, TileHeader, TileParts, bv_tree, faces, from_recast,
};
use crate::bounds::Bounds;
use crate::{DetourError, IntoVec3, OffMeshConnection, PolyFlags, Result, Vec3, check};

/// Describes a tile. Mistakes are reported by [`build`](Self::build).
///
/// ```
/// use waymark::{NavMesh, NavMeshCreateParamsBuilder};
///
/// let corners = [[0.0, 0.0, 0.0], [0.0, 0.0, 8.0], [8.0, 0.0, 8.0], [8.0, 0.0, 0.0]];
/// let tile = NavMeshCreateParamsBuilder::from_polygons(&corners, [[0, 1, 2], [0, 2, 3]])
///     .with_poly_areas(&[0, 5])
///     .build()?;
/// assert_eq!(NavMesh::from_tile(tile)?.poly_count(), 2);
/// # Ok::<(), waymark::DetourError>(())
/// ```
#[derive(Debug)]
#[must_use]
pub struct NavMeshCreateParamsBuilder {
    draft: Result<Draft>,
}

#[derive(Debug)]
struct Draft {
    parts: TileParts,
    bounds: Vec<Bounds>,
    /// For ready-made polygons: how many faces were given, and the one that each polygon came from.
    faces: Option<(usize, Vec<u32>)>,
    bv_tree: bool,
    /// Detour stores one node more than its tree has, and `compat` means its very bytes.
    spare_node: bool,
}

impl NavMeshCreateParamsBuilder {
    /// Starts from the result of a bake. Area 63 becomes 0, and every polygon gets `WALK`.
    pub fn from_recast(poly_mesh: &PolyMesh, detail: &PolyMeshDetail) -> Self {
        let draft = from_recast::convert(poly_mesh, detail).map(|(parts, bounds)| Draft {
            parts,
            bounds,
            faces: None,
            bv_tree: true,
            spare_node: poly_mesh.compat(),
        });
        Self { draft }
    }

    /// Starts from polygons that were modelled or generated elsewhere, as lists of vertex indices.
    ///
    /// Vertices within a millimetre are welded, and faces that then share an edge, or part of one, are
    /// joined. Either winding will do. A face that is concave or has more than six corners is split. Every polygon
    /// gets area 0 and `WALK`, and the agent is 2 high, 0.6 in radius and climbs 0.9.
    pub fn from_polygons<P: IntoVec3, F: AsRef<[u32]>>(
        vertices: impl IntoIterator<Item = P>,
        faces: impl IntoIterator<Item = F>,
    ) -> Self {
        let vertices: Vec<Vec3> = vertices.into_iter().map(P::into_vec3).collect();
        let faces: Vec<F> = faces.into_iter().collect();
        let faces: Vec<&[u32]> = faces.iter().map(F::as_ref).collect();
        let draft =
            faces::convert(&vertices, &faces, faces::Junctions::Join).map(|(parts, sources)| {
                Draft {
                    bounds: parts
                        .polygons
                        .iter()
                        .map(|polygon| Bounds::of(parts.corners(polygon)))
                        .collect(),
                    parts,
                    faces: Some((faces.len(), sources)),
                    bv_tree: true,
                    spare_node: false,
                }
            });
        Self { draft }
    }

    /// Places the tile in the mesh's grid.
    pub fn with_tile(self, x: i32, z: i32, layer: i32) -> Self {
        self.header(|header| *header = TileHeader { x, z, layer, ..*header })
    }

    /// Sets the tile's bounds. Open edges of ready-made polygons that lie on the four sides of the
    /// box then join the neighbouring tiles.
    pub fn with_bounds(self, min: impl IntoVec3, max: impl IntoVec3) -> Self {
        let (min, max) = (min.into_vec3(), max.into_vec3());
        self.edit(|draft| {
            check::extents(
                "max - min",
                check::position("max", max)? - check::position("min", min)?,
            )?;
            (draft.parts.header.bmin, draft.parts.header.bmax) = (min, max);
            if draft.faces.is_some() {
                faces::mark_border(&mut draft.parts);
            }
            Ok(())
        })
    }

    /// Sets [`TileHeader::user_id`].
    pub fn with_user_id(self, user_id: u32) -> Self {
        self.header(|header| header.user_id = user_id)
    }

    /// Sets the agent's size, in world units.
    pub fn with_agent(self, height: f32, radius: f32, climb: f32) -> Self {
        self.edit(|draft| {
            let header = &mut draft.parts.header;
            header.walkable_height = check::non_negative("height", height)?;
            header.walkable_radius = check::non_negative("radius", radius)?;
            header.walkable_climb = check::non_negative("climb", climb)?;
            Ok(())
        })
    }

    /// Sets the area id of each polygon, or of each face given.
    pub fn with_poly_areas(self, areas: &[u8]) -> Self {
        self.edit(|draft| {
            areas.iter().try_for_each(|&area| check::area("areas", area).map(drop))?;
            draft.assign("areas", areas, |tag, area| tag.area = area)
        })
    }

    /// Sets the flags of each polygon, or of each face given.
    pub fn with_poly_flags(self, flags: &[PolyFlags]) -> Self {
        self.edit(|draft| draft.assign("flags", flags, |tag, flags| tag.flags = flags))
    }

    /// Sets each polygon's flags from the area id that it has now.
    pub fn with_area_flags(self, flags_of: impl Fn(u8) -> PolyFlags) -> Self {
        self.edit(|draft| {
            draft.parts.tags.iter_mut().for_each(|tag| tag.flags = flags_of(tag.area));
            Ok(())
        })
    }

    /// Adds a connection, which the mesh takes over when the tile is added.
    pub fn with_off_mesh_connection(self, connection: OffMeshConnection) -> Self {
        self.edit(|draft| {
            draft.parts.connections.push(connection);
            Ok(())
        })
    }

    /// Whether to build Detour's bounding-volume tree. Default: true.
    pub fn with_bv_tree(self, bv_tree: bool) -> Self {
        Self { draft: self.draft.map(|draft| Draft { bv_tree, ..draft }) }
    }

    /// Checks the description.
    pub fn build(self) -> Result<NavMeshCreateParams> {
        let Draft { mut parts, bounds, bv_tree, spare_node, .. } = self.draft?;
        if bv_tree && !bounds.is_empty() {
            parts.bv_nodes = bv_tree::build(&parts.header, &bounds);
            parts.bv_nodes.extend(spare_node.then(BVNode::default));
        }
        parts.validate()
    }

    fn edit(self, change: impl FnOnce(&mut Draft) -> Result<()>) -> Self {
        Self { draft: self.draft.and_then(|mut draft| change(&mut draft).map(|()| draft)) }
    }

    fn header(self, change: impl FnOnce(&mut TileHeader)) -> Self {
        self.edit(|draft| {
            change(&mut draft.parts.header);
            Ok(())
        })
    }
}

impl Draft {
    fn assign<T: Copy>(
        &mut self,
        argument: &'static str,
        values: &[T],
        set: impl Fn(&mut crate::flags::Tag, T),
    ) -> Result<()> {
        let expected = self.faces.as_ref().map_or(self.parts.tags.len(), |(count, _)| *count);
        if values.len() != expected {
            let problem = format_args!("has {} entries for {expected} polygons", values.len());
            return Err(DetourError::invalid(argument, problem));
        }
        for (index, tag) in self.parts.tags.iter_mut().enumerate() {
            let source = self.faces.as_ref().map_or(index, |(_, sources)| sources[index] as usize);
            set(tag, values[source]);
        }
        Ok(())
    }
}

impl TileData {
    /// The tile of a bake, with the defaults of [`NavMeshCreateParamsBuilder::from_recast`].
    pub fn from_recast(poly_mesh: &PolyMesh, detail: &PolyMeshDetail) -> Result<Self> {
        NavMeshCreateParamsBuilder::from_recast(poly_mesh, detail).build().map(Self::from)
    }
}
