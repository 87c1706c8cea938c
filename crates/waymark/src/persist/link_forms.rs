//! What version 5 of JSON and postcard stores after all of version 4: the widths, kinds and arcs of
//! connections.
//!
//! A mesh that has only plain connections between points is written as an earlier version. These types are
//! the format, and postcard depends on the order of their fields and variants.

use alloc::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{ArcShape, LinkKind, NavMesh, OffMeshConnection, Vec3};

/// By the connection's slot.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct LinkForms(BTreeMap<u32, Form>);

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Form {
    spans: [[f32; 3]; 2],
    kind: Kind,
    arc: Option<Shape>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    #[default]
    Plain,
    Jump,
    Drop,
    Climb,
    Ride,
    Custom(u32),
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Shape {
    height: f32,
    lead: f32,
}

impl LinkForms {
    /// `None` if the mesh has none.
    pub(super) fn of(mesh: &NavMesh) -> Option<Self> {
        let all =
            mesh.off_mesh_connections().map(|(poly, one)| (poly.index() as u32, Form::of(one)));
        let forms: BTreeMap<_, _> = all.filter(|(_, form)| *form != Form::default()).collect();
        (!forms.is_empty()).then_some(Self(forms))
    }

    /// Gives the connection in a slot its form.
    pub(super) fn restore(&self, slot: u32, plain: OffMeshConnection) -> OffMeshConnection {
        let Some(form) = self.0.get(&slot) else { return plain };
        let kind = match form.kind {
            Kind::Plain => LinkKind::Plain,
            Kind::Jump => LinkKind::Jump,
            Kind::Drop => LinkKind::Drop,
            Kind::Climb => LinkKind::Climb,
            Kind::Ride => LinkKind::Ride,
            Kind::Custom(number) => LinkKind::Custom(number),
        };
        let arc = form.arc.map(|Shape { height, lead }| ArcShape { height, lead });
        OffMeshConnection { spans: form.spans.map(Vec3::from), kind, arc, ..plain }
    }
}

impl Form {
    fn of(connection: &OffMeshConnection) -> Self {
        let kind = match connection.kind {
            LinkKind::Plain => Kind::Plain,
            LinkKind::Jump => Kind::Jump,
            LinkKind::Drop => Kind::Drop,
            LinkKind::Climb => Kind::Climb,
            LinkKind::Ride => Kind::Ride,
            LinkKind::Custom(number) => Kind::Custom(number),
        };
        let arc = connection.arc.map(|ArcShape { height, lead }| Shape { height, lead });
        Self { spans: connection.spans.map(Vec3::into), kind, arc }
    }
}
