//! Triangles, and their place in a scene.

use std::sync::Arc;

use landmark_common::geometry::bounds;
use landmark_common::validate_triangles;

use super::Placement;
use crate::{ImportOptions, Transform, TriMesh, Vec3};

/// A triangle mesh in a scene. Clones share the triangles, so place a clone for each copy.
#[derive(Clone, Debug, PartialEq)]
pub struct Geometry {
    mesh: Arc<TriMesh>,
    /// The box around the mesh, or what is wrong with it: found once, not for each bake.
    extent: Result<(Vec3, Vec3), String>,
    file: Option<(String, ImportOptions)>,
    /// A factor along each axis, applied before the transform. A mirrored mesh keeps its outside.
    pub scale: Vec3,
    /// Where it stands.
    pub transform: Transform,
    /// Whether it is filled, so that ground inside it gets no mesh. Its top is still walkable. It
    /// need not be convex, and may lack a bottom.
    pub solid: bool,
}

impl Geometry {
    /// These triangles where they stand, hollow.
    pub fn new(mesh: impl Into<Arc<TriMesh>>) -> Self {
        let mesh = mesh.into();
        let extent = validate_triangles(&mesh.vertices, &mesh.indices)
            .map(|()| bounds(mesh.triangles().flatten()).unwrap_or_default())
            .map_err(|error| error.to_string());
        let transform = Transform::default();
        Self { mesh, extent, file: None, scale: Vec3::ONE, transform, solid: false }
    }

    landmark_common::setters! {
        with_scale => scale: Vec3,
        with_transform => transform: Transform,
        with_solid => solid: bool,
    }

    /// Records which file the mesh came from, relative to the scene's, and how it was read. Only
    /// [`Scene::to_toml`](crate::Scene::to_toml) needs it.
    #[must_use]
    pub fn with_file(self, file: impl Into<String>, options: ImportOptions) -> Self {
        Self { file: Some((file.into(), options)), ..self }
    }

    /// The triangles, before the scale and the transform.
    pub fn mesh(&self) -> &Arc<TriMesh> {
        &self.mesh
    }

    /// What [`with_file`](Self::with_file) recorded.
    pub fn file(&self) -> Option<(&str, &ImportOptions)> {
        self.file.as_ref().map(|(file, options)| (file.as_str(), options))
    }

    /// The corners of each triangle, after the scale and the transform.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let placement = Placement::of(&self.transform);
        let is_mirrored = self.scale.is_negative_bitmask().count_ones() % 2 == 1;
        self.mesh.triangles().map(move |[a, b, c]| {
            let corners = if is_mirrored { [a, c, b] } else { [a, b, c] };
            corners.map(|corner| placement.place(corner * self.scale))
        })
    }

    /// A box around [`triangles`](Self::triangles), if there are any.
    pub(crate) fn extent(&self) -> Option<(Vec3, Vec3)> {
        let &(min, max) = self.extent.as_ref().ok().filter(|_| !self.mesh.indices.is_empty())?;
        bounds(Placement::of(&self.transform).corners(min * self.scale, max * self.scale))
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        let (min, max) = self.extent.clone()?;
        if !self.scale.is_finite() || self.scale.abs().min_element() == 0.0 {
            return Err(format!("scale is {}; give finite factors other than 0", self.scale));
        }
        super::check::point("a vertex", min * self.scale)?;
        super::check::point("a vertex", max * self.scale)?;
        self.transform.check()
    }
}
