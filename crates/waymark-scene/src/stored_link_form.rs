//! A link's width, kind and arc as artifacts and saves store them. The names and the order of the fields
//! and variants are the format.

use serde::{Deserialize, Serialize};

use crate::{ArcShape, Link, LinkKind, Vec3};

/// The default is that of a plain link between two points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredLinkForm {
    last_lane: Option<[[f32; 3]; 2]>,
    kind: StoredKind,
    /// The height and the lead.
    arc: Option<[f32; 2]>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredKind {
    #[default]
    Plain,
    Jump,
    Drop,
    Climb,
    Custom(u32),
}

impl StoredLinkForm {
    /// Adding zero makes a negative zero plain, so that equal links have equal bytes.
    pub(crate) fn of(link: &Link) -> Self {
        let kind = match link.kind {
            LinkKind::Jump => StoredKind::Jump,
            LinkKind::Drop => StoredKind::Drop,
            LinkKind::Climb => StoredKind::Climb,
            LinkKind::Custom(number) => StoredKind::Custom(number),
            // A link of any other kind fails its check.
            _ => StoredKind::Plain,
        };
        Self {
            last_lane: link.last_lane.map(|lane| lane.map(|end| (end + Vec3::ZERO).into())),
            kind,
            arc: link.arc.map(|arc| [arc.height + 0.0, arc.lead + 0.0]),
        }
    }

    pub(crate) fn is_plain(&self) -> bool {
        *self == Self::default()
    }

    /// The same link in this form.
    pub(crate) fn given_to(self, link: Link) -> Link {
        let kind = match self.kind {
            StoredKind::Plain => LinkKind::Plain,
            StoredKind::Jump => LinkKind::Jump,
            StoredKind::Drop => LinkKind::Drop,
            StoredKind::Climb => LinkKind::Climb,
            StoredKind::Custom(number) => LinkKind::Custom(number),
        };
        Link {
            last_lane: self.last_lane.map(|lane| lane.map(Vec3::from)),
            kind,
            arc: self.arc.map(|[height, lead]| ArcShape { height, lead }),
            ..link
        }
    }
}
