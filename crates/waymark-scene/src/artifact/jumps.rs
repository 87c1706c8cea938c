//! What schema 6 stores before all else: the agent's jumps, the triangles that those must clear, and the
//! forms of links. These types are the format: postcard depends on the order of their fields.
//!
//! Generated links are not stored. They cross from one bounds into the next and follow obstacles, so the
//! navigator makes them, and for that it needs the triangles.

use std::collections::BTreeMap;

use landmark_common::geometry::{bounds, boxes_touch};
use serde::{Deserialize, Serialize};
use waymark::LinkGenerator;

use super::bytes::malformed;
use super::{Artifact, Head};
use crate::item::Extent;
use crate::scene::check;
use crate::stored_link_form::StoredLinkForm;
use crate::{Bounds, Geometry, Result, TriMesh, Vec3};

#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Jumps {
    leaps: [f32; 3],
    /// By the index of the link, those that are not plain.
    link_forms: BTreeMap<u32, StoredLinkForm>,
    vertices: Vec<[f32; 3]>,
    /// Sorted, so that the order of a scene's geometry has no effect on the bytes.
    triangles: Vec<[u32; 3]>,
}

impl Jumps {
    /// `None` if the artifact has none of it.
    pub(super) fn of(artifact: &Artifact) -> Option<Self> {
        let head = &artifact.0.head;
        let forms = (0..).zip(&head.links).map(|(index, link)| (index, link.form));
        let bits = |corner: Vec3| (corner + Vec3::ZERO).to_array().map(f32::to_bits);
        let mut triangles = Vec::from_iter(artifact.solid_triangles().map(|all| all.map(bits)));
        triangles.sort_unstable();
        triangles.dedup();
        let mut vertices = triangles.as_flattened().to_vec();
        vertices.sort_unstable();
        vertices.dedup();
        let index_of = |corner| vertices.partition_point(|&vertex| vertex < corner) as u32;
        let jumps = Self {
            leaps: head.leaps,
            link_forms: forms.filter(|(_, form)| !form.is_plain()).collect(),
            triangles: triangles.into_iter().map(|corners| corners.map(index_of)).collect(),
            vertices: vertices.iter().map(|vertex| vertex.map(f32::from_bits)).collect(),
        };
        (jumps != Self::default()).then_some(jumps)
    }

    /// Completes the head, and returns the triangles.
    pub(super) fn restore(self, head: &mut Head) -> Result<Vec<Geometry>> {
        head.leaps = self.leaps;
        for (index, form) in self.link_forms {
            let link = head.links.get_mut(index as usize);
            link.ok_or_else(|| malformed("it has the form of a link that it lacks"))?.form = form;
        }
        if self.triangles.is_empty() {
            return Ok(Vec::new());
        }
        let mut vertices = self.vertices.iter();
        vertices
            .try_for_each(|&vertex| check::point("a vertex", vertex.into()))
            .map_err(malformed)?;
        let mesh = TriMesh::new(self.vertices.into_flattened(), self.triangles.into_flattened());
        let geometry = Geometry::new(mesh.map_err(malformed)?);
        geometry.validate().map_err(malformed)?;
        Ok(vec![geometry])
    }
}

/// The box in which things can be in the way of a link that is generated from a bounds' ground.
pub(crate) fn reach_of_jumps(bounds: &Bounds) -> Option<Extent> {
    let (min, max) = bounds.extent.unwrap_or((Vec3::NEG_INFINITY, Vec3::INFINITY));
    let reach = LinkGenerator::reach(&bounds.agent);
    bounds.agent.generates_links().then_some((min - reach, max + reach))
}

impl Artifact {
    /// The triangles that its generated links must clear.
    pub(crate) fn solid_triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        let reach = reach_of_jumps(self.bounds());
        let all = self.solids().iter().flat_map(Geometry::triangles);
        all.filter(move |corners| {
            bounds(corners).zip(reach).is_some_and(|(a, b)| boxes_touch(a, b))
        })
    }
}
