//! What an artifact holds beside its tiles. These types are the format: postcard depends on the
//! order of their fields.

use serde::{Deserialize, Serialize};

use crate::stored_link_form::StoredLinkForm;
use crate::stored_precision::StoredPrecision;
use crate::{AgentProfile, Bounds, Link, Sample, Vec3};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Head {
    pub(super) name: String,
    extent: Option<[[f32; 3]; 2]>,
    agent: [f32; 6],
    /// Schema 4 stores it before the head, whose layout is the same in every schema.
    #[serde(skip)]
    pub(super) precision: StoredPrecision,
    /// The jump distance, the drop height and the climb height, which are stored with the `Jumps`.
    #[serde(skip)]
    pub(super) leaps: [f32; 3],
    pub(super) links: Vec<BakedLink>,
    samples: Vec<BakedSample>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredLink", into = "StoredLink")]
pub(crate) struct BakedLink {
    pub(crate) id: String,
    pub(crate) ends: [[f32; 3]; 2],
    pub(crate) bidirectional: bool,
    pub(crate) cost: f32,
    pub(crate) enabled: bool,
    /// For an end that is outside this bounds, another of the profile that holds it.
    pub(crate) elsewhere: [Option<String>; 2],
    pub(crate) key: Option<String>,
    pub(crate) capacity: Option<u32>,
    /// It is stored with the `Jumps`.
    pub(super) form: StoredLinkForm,
}

#[derive(Serialize, Deserialize)]
struct StoredLink {
    id: String,
    ends: [[f32; 3]; 2],
    bidirectional: bool,
    cost: f32,
    access: StoredAccess,
    elsewhere: [Option<String>; 2],
}

/// The first two have the bytes of the `bool` that schemas 1 and 2 have here. The last needs schema 5.
#[derive(Serialize, Deserialize)]
enum StoredAccess {
    Disabled,
    Enabled,
    Gate { enabled: bool, key: String },
    Limited { enabled: bool, key: Option<String>, capacity: u32 },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct BakedSample {
    name: String,
    ends: [[f32; 3]; 2],
    enabled: bool,
}

/// Adding zero makes a negative zero plain, so that equal scenes have equal bytes.
fn plain(points: [Vec3; 2]) -> [[f32; 3]; 2] {
    points.map(|point| (point + Vec3::ZERO).into())
}

impl Head {
    pub(crate) fn new(bounds: &Bounds, links: Vec<BakedLink>) -> Self {
        let sample = |sample: &Sample| BakedSample {
            name: sample.name.clone(),
            ends: plain([sample.start, sample.end]),
            enabled: sample.enabled,
        };
        // Every field is named, so that a new setting cannot be left out of the fingerprint unseen.
        let AgentProfile {
            radius,
            height,
            max_climb,
            max_slope,
            cell_size,
            cell_height,
            precision,
            jump_distance,
            drop_height,
            climb_height,
            _more,
        } = bounds.agent;
        Self {
            name: bounds.name.clone(),
            extent: bounds.extent.map(|(min, max)| plain([min, max])),
            agent: [radius, height, max_climb, max_slope, cell_size, cell_height]
                .map(|number| number + 0.0),
            precision: precision.into(),
            leaps: [jump_distance, drop_height, climb_height].map(|number| number + 0.0),
            links,
            samples: bounds.samples.iter().map(sample).collect(),
        }
    }

    pub(super) fn bounds(&self) -> Bounds {
        let [radius, height, max_climb, max_slope, cell_size, cell_height] = self.agent;
        let sample = |BakedSample { name, ends, enabled }: &BakedSample| {
            Sample::new(name, ends[0], ends[1]).with_enabled(*enabled)
        };
        let ([jump_distance, drop_height, climb_height], _more) = (self.leaps, ());
        Bounds {
            extent: self.extent.map(|[min, max]| (min.into(), max.into())),
            agent: AgentProfile {
                radius,
                height,
                max_climb,
                max_slope,
                cell_size,
                cell_height,
                precision: self.precision.into(),
                jump_distance,
                drop_height,
                climb_height,
                _more,
            },
            samples: self.samples.iter().map(sample).collect(),
            max_cells: u64::MAX,
            ..Bounds::everywhere(&self.name)
        }
    }
}

impl BakedLink {
    pub(crate) fn new(link: &Link, elsewhere: [Option<String>; 2]) -> Self {
        let Link { bidirectional, cost, enabled, capacity, .. } = *link;
        let (id, ends) = (link.id.clone(), plain([link.start, link.end]));
        let (key, form) = (link.key.clone(), StoredLinkForm::of(link));
        Self { id, ends, bidirectional, cost, enabled, elsewhere, key, capacity, form }
    }

    pub(crate) fn link(&self) -> Link {
        let link = Link::new(&self.id, self.ends[0], self.ends[1])
            .with_bidirectional(self.bidirectional)
            .with_cost(self.cost)
            .with_enabled(self.enabled);
        self.form.given_to(Link { key: self.key.clone(), capacity: self.capacity, ..link })
    }
}

impl From<BakedLink> for StoredLink {
    fn from(link: BakedLink) -> Self {
        let BakedLink { id, ends, bidirectional, cost, enabled, elsewhere, key, capacity, form: _ } =
            link;
        let access = match (key, capacity) {
            (key, Some(capacity)) => StoredAccess::Limited { enabled, key, capacity },
            (Some(key), None) => StoredAccess::Gate { enabled, key },
            (None, None) if enabled => StoredAccess::Enabled,
            (None, None) => StoredAccess::Disabled,
        };
        Self { id, ends, bidirectional, cost, access, elsewhere }
    }
}

impl From<StoredLink> for BakedLink {
    fn from(link: StoredLink) -> Self {
        let StoredLink { id, ends, bidirectional, cost, access, elsewhere } = link;
        let (enabled, key, capacity) = match access {
            StoredAccess::Disabled => (false, None, None),
            StoredAccess::Enabled => (true, None, None),
            StoredAccess::Gate { enabled, key } => (enabled, Some(key), None),
            StoredAccess::Limited { enabled, key, capacity } => (enabled, key, Some(capacity)),
        };
        let form = StoredLinkForm::default();
        Self { id, ends, bidirectional, cost, enabled, elsewhere, key, capacity, form }
    }
}
