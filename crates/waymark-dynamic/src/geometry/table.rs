//! Geometries in, a list that serde can store out, and back.
//!
//! These types are a file format, and postcard depends on the order of their fields and variants.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::sync::Arc;
use alloc::vec::Vec;

use landmark_common::{ImportOptions, LevelLink, LevelVolume, Sides, TriMesh, UpAxis};
use serde::{Deserialize, Serialize};

use super::{Geometry, Identity, Role};
use crate::{DynamicError, Result, Rotation, Transform, Vec3};

/// Geometries in the form in which a save holds them. Each mesh is stored once, however many copies of
/// it are placed, and the same insertions always give the same bytes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct GeometryTable {
    shapes: Numbered<StoredShape>,
    link_lists: Numbered<Vec<StoredLink>>,
    copies: Numbered<StoredCopy>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
struct Numbered<T> {
    entries: Vec<T>,
    #[serde(skip)]
    numbers: BTreeMap<Identity, u32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct StoredShape {
    vertices: Vec<f32>,
    indices: Vec<u32>,
    sides: Vec<StoredSides>,
    roles: Vec<StoredRole>,
    volumes: Vec<StoredVolume>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum StoredSides {
    Front,
    Both,
    BothReversed,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct StoredRole {
    only_blocks: bool,
    is_sheet: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct StoredVolume {
    outline: Vec<[f32; 3]>,
    min_y: f32,
    max_y: f32,
    area: u8,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct StoredLink {
    id: u32,
    start: [f32; 3],
    end: [f32; 3],
    radius: f32,
    bidirectional: bool,
    area: u8,
    flags: u16,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct StoredCopy {
    shape: u32,
    link_list: u32,
    file: Option<StoredFile>,
    scale: [f32; 3],
    translation: [f32; 3],
    rotation: StoredRotation,
    solid: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct StoredFile {
    name: String,
    is_z_up: bool,
    scale: f32,
    flip: bool,
    compat: bool,
    nodes: Vec<String>,
    allow_outside_files: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum StoredRotation {
    Degrees([f32; 3]),
    Quaternion([f64; 4]),
}

impl GeometryTable {
    /// Stores a geometry, and returns its index. One that equals an earlier insertion gets that one's.
    pub fn insert(&mut self, geometry: &Geometry) -> u32 {
        let Self { shapes, link_lists, copies } = self;
        let links = || geometry.links.iter().map(StoredLink::of).collect();
        copies.number_of(geometry.identity(), || StoredCopy {
            shape: shapes.number_of(geometry.identity_of_shape(), || StoredShape::of(geometry)),
            link_list: link_lists.number_of(geometry.identity_of_links(), links),
            file: geometry.file().map(StoredFile::of),
            scale: geometry.scale.into(),
            translation: geometry.transform.translation.into(),
            rotation: match geometry.transform.rotation {
                Rotation::Degrees(angles) => StoredRotation::Degrees(angles.into()),
                other => StoredRotation::Quaternion(other.to_quaternion()),
            },
            solid: geometry.solid,
        })
    }

    /// Each geometry, at the index that [`insert`](Self::insert) gave. Copies share their mesh.
    ///
    /// # Errors
    /// The table is damaged, or a geometry is not [valid](Geometry::validate).
    pub fn into_geometry(self) -> Result<Vec<Geometry>> {
        let shapes: Vec<_> = self.shapes.entries.into_iter().map(StoredShape::restore).collect();
        let link_lists: Vec<Arc<[LevelLink]>> = (self.link_lists.entries.iter())
            .map(|links| links.iter().map(StoredLink::restore).collect())
            .collect();
        let restore = |copy: StoredCopy| {
            let parts =
                shapes.get(copy.shape as usize).zip(link_lists.get(copy.link_list as usize));
            let (shape, links) = parts.ok_or_else(|| {
                DynamicError::invalid(
                    "table",
                    "is damaged: it lacks the mesh or the links of a copy",
                )
            })?;
            let rotation = match copy.rotation {
                StoredRotation::Degrees(angles) => Rotation::Degrees(angles.into()),
                StoredRotation::Quaternion(parts) => Rotation::Quaternion(parts),
            };
            let geometry = Geometry {
                links: links.clone(),
                file: copy.file.map(|file| Arc::new(file.restore())),
                scale: copy.scale.into(),
                transform: Transform { translation: copy.translation.into(), rotation },
                solid: copy.solid,
                ..shape.clone()
            };
            geometry.validate().map(|()| geometry)
        };
        self.copies.entries.into_iter().map(restore).collect()
    }
}

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), numbers: BTreeMap::new() }
    }
}

impl<T> Numbered<T> {
    fn number_of(&mut self, identity: Identity, make: impl FnOnce() -> T) -> u32 {
        *self.numbers.entry(identity).or_insert_with(|| {
            self.entries.push(make());
            self.entries.len() as u32 - 1
        })
    }
}

impl StoredShape {
    fn of(Geometry { mesh, details, .. }: &Geometry) -> Self {
        let sides = details.sides.iter().map(|sides| match sides {
            Sides::Front => StoredSides::Front,
            Sides::Both => StoredSides::Both,
            Sides::BothReversed => StoredSides::BothReversed,
        });
        let roles = details
            .roles
            .iter()
            .map(|&Role { only_blocks, is_sheet }| StoredRole { only_blocks, is_sheet });
        let volumes = details.volumes.iter().map(|volume| StoredVolume {
            outline: volume.outline.iter().map(Vec3::to_array).collect(),
            min_y: volume.min_y,
            max_y: volume.max_y,
            area: volume.area,
        });
        let (vertices, indices) = (mesh.vertices.clone(), mesh.indices.clone());
        Self {
            vertices,
            indices,
            sides: sides.collect(),
            roles: roles.collect(),
            volumes: volumes.collect(),
        }
    }

    fn restore(self) -> Geometry {
        let Self { vertices, indices, sides, roles, volumes } = self;
        let sides = sides.into_iter().map(|sides| match sides {
            StoredSides::Front => Sides::Front,
            StoredSides::Both => Sides::Both,
            StoredSides::BothReversed => Sides::BothReversed,
        });
        let roles = roles
            .into_iter()
            .map(|StoredRole { only_blocks, is_sheet }| Role { only_blocks, is_sheet });
        let volumes = volumes.into_iter().map(|StoredVolume { outline, min_y, max_y, area }| {
            LevelVolume::new(outline.into_iter().map(Vec3::from).collect(), min_y, max_y, area)
        });
        let (vert_count, tri_count) = (vertices.len() / 3, indices.len() / 3);
        let mesh = TriMesh { vertices, indices, vert_count, tri_count };
        Geometry::of_parts(mesh.into(), sides.collect(), roles.collect(), volumes.collect())
    }
}

impl StoredLink {
    fn of(link: &LevelLink) -> Self {
        let LevelLink { id, start, end, radius, bidirectional, area, flags, .. } = *link;
        Self { id, start: start.into(), end: end.into(), radius, bidirectional, area, flags }
    }

    fn restore(&self) -> LevelLink {
        let mut link = LevelLink::new(self.id, self.start.into(), self.end.into(), self.radius);
        (link.bidirectional, link.area, link.flags) = (self.bidirectional, self.area, self.flags);
        link
    }
}

impl StoredFile {
    fn of((name, options): (&str, &ImportOptions)) -> Self {
        let ImportOptions { up, scale, flip, compat, nodes, allow_outside_files, _more } =
            options.clone();
        let (name, is_z_up) = (name.into(), up == UpAxis::Z);
        Self { name, is_z_up, scale, flip, compat, nodes, allow_outside_files }
    }

    fn restore(self) -> (String, ImportOptions) {
        let Self { name, is_z_up, scale, flip, compat, nodes, allow_outside_files } = self;
        let up = if is_z_up { UpAxis::Z } else { UpAxis::Y };
        (name, ImportOptions { up, scale, flip, compat, nodes, allow_outside_files, _more: () })
    }
}
