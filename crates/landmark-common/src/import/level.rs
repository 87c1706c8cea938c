//! All that a level file can hold: triangles and, in a RecastDemo `.gset`, settings and markup.

use alloc::string::ToString;
use alloc::vec::Vec;
#[cfg(feature = "std")]
use std::path::{Path, PathBuf};

use glam::Vec3;

use super::format::Format;
use super::references::References;
use super::source::{Source, Supplied};
use super::{gset, obj};
use crate::{ImportOptions, MeshError, Sides, TriMesh, UpAxis};

// RecastDemo's polygon flags.
const WALK: u16 = 1;
const SWIM: u16 = 2;
const DOOR: u16 = 4;
const DISABLED: u16 = 16;

/// A level as read from a file. Only a `.gset` has settings, links and volumes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
#[doc(alias = "InputGeom", alias = "gset")]
pub struct Level {
    /// The triangles.
    pub mesh: TriMesh,
    /// For each triangle, whether it is double-sided. Empty if none is.
    pub sides: Vec<Sides>,
    /// The settings that it was saved with.
    pub settings: Option<DemoSettings>,
    /// Its off-mesh links.
    pub links: Vec<LevelLink>,
    /// Its area markings.
    pub volumes: Vec<LevelVolume>,
    #[cfg(feature = "std")]
    files: Vec<PathBuf>,
}

/// Levels are equal if they hold the same, wherever they were read from.
impl PartialEq for Level {
    fn eq(&self, other: &Self) -> bool {
        self.mesh == other.mesh
            && self.sides == other.sides
            && self.settings == other.settings
            && self.links == other.links
            && self.volumes == other.volumes
    }
}

/// RecastDemo's bake settings, in the units of its panel.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[doc(alias = "BuildSettings")]
pub struct DemoSettings {
    /// The width of a cell, in world units.
    pub cell_size: f32,
    /// The height of a cell, in world units.
    pub cell_height: f32,
    /// In world units.
    pub agent_height: f32,
    /// In world units.
    pub agent_radius: f32,
    /// In world units.
    pub agent_max_climb: f32,
    /// In degrees.
    pub agent_max_slope: f32,
    /// The square root of the least area of an island, in cells.
    pub region_min_size: f32,
    /// The square root of the area below which regions merge, in cells.
    pub region_merge_size: f32,
    /// In world units.
    pub max_edge_len: f32,
    /// In cells.
    pub max_edge_error: f32,
    /// The most corners of a polygon.
    pub vertices_per_polygon: i32,
    /// In cells.
    pub detail_sample_dist: f32,
    /// In cell heights.
    pub detail_sample_max_error: f32,
    /// 0 for watershed, 1 for monotone, 2 for layers.
    pub partition: u8,
    /// The least and greatest corner of the part to bake.
    pub bounds: (Vec3, Vec3),
    /// In cells; 0 if it was saved from the sample without tiles.
    pub tile_size: i32,
}

/// An off-mesh link in a level file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LevelLink {
    /// Links count from 1000 in file order, as in RecastDemo.
    pub id: u32,
    /// Where it is entered.
    pub start: Vec3,
    /// Where it is left.
    pub end: Vec3,
    /// How far from the mesh each end may be.
    pub radius: f32,
    /// Whether it can be taken backwards too.
    pub bidirectional: bool,
    /// Its area id, 0 to 63.
    pub area: u8,
    /// Its polygon flags.
    pub flags: u16,
}

impl LevelLink {
    /// A two-way link for walking, in area 0.
    pub fn new(id: u32, start: Vec3, end: Vec3, radius: f32) -> Self {
        Self { id, start, end, radius, bidirectional: true, area: 0, flags: WALK }
    }

    /// Whether a path may take it: it has a flag, and not the one for "disabled".
    pub fn is_open(&self) -> bool {
        self.flags != 0 && self.flags & DISABLED == 0
    }
}

/// An upright prism in a level file, which gives the ground in it an area id.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LevelVolume {
    /// Its corners as seen from above.
    pub outline: Vec<Vec3>,
    /// The height of its bottom.
    pub min_y: f32,
    /// The height of its top.
    pub max_y: f32,
    /// The area id, 0 to 63. Area 0 is unwalkable.
    pub area: u8,
}

impl LevelVolume {
    /// The area id of RecastDemo's Jump.
    pub const JUMP_AREA: u8 = 5;

    /// The prism over `outline` from `min_y` to `max_y`.
    pub fn new(outline: Vec<Vec3>, min_y: f32, max_y: f32, area: u8) -> Self {
        Self { outline, min_y, max_y, area }
    }

    /// The polygon flags of ground with this area id, as bits of `waymark::PolyFlags`. Water (1)
    /// is for swimming and a door (3) is a door too. Jump (5) has none, so that no path crosses it,
    /// and any other is for walking.
    pub fn flags_of_area(area: u8) -> u16 {
        const WATER_AREA: u8 = 1;
        const DOOR_AREA: u8 = 3;
        match area {
            WATER_AREA => SWIM,
            DOOR_AREA => WALK | DOOR,
            Self::JUMP_AREA => 0,
            _ => WALK,
        }
    }

    /// Whether a path may cross its ground.
    pub fn is_open(&self) -> bool {
        self.area != 0 && Self::flags_of_area(self.area) != 0
    }

    /// Each corner of its outline, at its bottom and at its top.
    pub fn corners(&self) -> impl Iterator<Item = Vec3> {
        self.outline.iter().flat_map(|corner| [self.min_y, self.max_y].map(|y| corner.with_y(y)))
    }
}

impl Level {
    /// Reads a level file, and the files that it refers to.
    ///
    /// # Errors
    /// What is wrong with the options or with one of the files.
    #[cfg(feature = "std")]
    pub fn load(path: impl AsRef<Path>, options: &ImportOptions) -> Result<Self, MeshError> {
        let mut disk = super::disk::Disk::new(path.as_ref());
        let level = Self::read(&disk.read_level()?, options, &mut disk)?;
        Ok(Self { files: disk.files, ..level })
    }

    /// The files that [`load`](Self::load) read, by the paths that it opened: the level itself
    /// first, then a `.gset`'s mesh and a glTF's buffers. A tool should not write over them.
    #[cfg(feature = "std")]
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Reads the content of a level file. `other_file` is asked for each file that it refers to, by
    /// its path from the level's folder, with `/` between the parts. A `.gset`'s mesh is asked for in
    /// each place where [`load`](Self::load) would look, until it is supplied.
    ///
    /// # Errors
    /// What is wrong with the options or the content; [`MeshError::Referenced`] for `None`.
    pub fn from_bytes(
        bytes: &[u8],
        options: &ImportOptions,
        other_file: impl FnMut(&str) -> Option<Vec<u8>>,
    ) -> Result<Self, MeshError> {
        Self::read(bytes, options, &mut Supplied(other_file))
    }

    fn read(
        bytes: &[u8],
        options: &ImportOptions,
        source: &mut dyn Source,
    ) -> Result<Self, MeshError> {
        options.validate()?;
        let references = &mut References::new(source, options.allow_outside_files);
        let text = match Format::of(bytes)? {
            Format::Gset(text) => text,
            other => return read_model(other, options, references),
        };
        if options.up != UpAxis::Y || options.scale != 1.0 {
            return Err(MeshError::InapplicableOption {
                option: "an up axis or a scale",
                reason: "a .gset's numbers are in its mesh's own coordinates; \
                         read the mesh file by itself",
            });
        }
        let (path, markup) = gset::read(&text)?;
        let bytes = references.mesh(&path)?;
        let Self { mesh, sides, .. } = Format::of(&bytes)
            .and_then(|format| read_model(format, options, references))
            .map_err(|error| MeshError::Referenced { path, detail: error.to_string() })?;
        Ok(Self { mesh, sides, ..markup })
    }
}

/// A level of triangles alone.
#[cfg_attr(not(feature = "gltf"), expect(unused_variables, reason = "only glTF has buffers"))]
fn read_model(
    format: Format,
    options: &ImportOptions,
    references: &mut References,
) -> Result<Level, MeshError> {
    let (mesh, sides) = match format {
        Format::Obj(_) if !options.nodes.is_empty() => Err(MeshError::InapplicableOption {
            option: "a node name",
            reason: "this is an OBJ file, and only glTF and GLB have nodes",
        }),
        Format::Obj(text) => obj::read(&text, options.compat).map(|mesh| (mesh, Vec::new())),
        Format::Gset(_) => Err(MeshError::UnsupportedFormat { found: "another .gset" }),
        #[cfg(feature = "gltf")]
        Format::Gltf(bytes) => super::gltf::read(bytes, &options.nodes, references),
        #[cfg(not(feature = "gltf"))]
        Format::Gltf(_) => Err(MeshError::UnsupportedFormat {
            found: "glTF, which is read only with the `gltf` feature of landmark-common",
        }),
    }?;
    let mut level = Level { mesh, sides, ..Level::default() };
    options.apply(&mut level.mesh)?;
    level.turn_double_sided_faces_up();
    Ok(level)
}
