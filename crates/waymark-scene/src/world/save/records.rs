//! Items as they are stored. The names of these fields are the format.
//!
//! Each version of an item is stored once and named by its index, since a world tells an edit that
//! still waits from one that has been applied by whether they are one and the same.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use waymark_dynamic::GeometryTable;

use super::malformed;
use crate::stored_link_form::StoredLinkForm;
use crate::stored_platform::StoredPlatform;
use crate::stored_precision::StoredPrecision;
use crate::{
    AgentProfile, Area, Bounds, Geometry, Item, ItemKind, Link, Obstacle, Result, Sample, Vec3,
};

#[derive(Serialize, Deserialize)]
pub(super) struct ItemRecord {
    user_data: u64,
    kind: KindRecord,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum KindRecord {
    Bounds(BoundsRecord),
    /// An index into the save's geometry.
    Geometry(u32),
    Obstacle(Obstacle),
    Area {
        name: String,
        volume: Obstacle,
        cost: f32,
        /// Without one, it is 1.
        #[serde(skip_serializing_if = "Option::is_none")]
        speed: Option<f32>,
        blocked: bool,
        key: Option<String>,
    },
    Link(LinkRecord),
    Platform(StoredPlatform),
}

impl ItemRecord {
    pub(super) fn needs_version_2(&self) -> bool {
        match &self.kind {
            KindRecord::Platform(_) => true,
            KindRecord::Link(link) => !link.form.is_plain(),
            KindRecord::Bounds(bounds) => bounds.agent.leaps.is_some(),
            _ => false,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct BoundsRecord {
    name: String,
    extent: Option<(Vec3, Vec3)>,
    agent: ProfileRecord,
    output: Option<String>,
    samples: Vec<SampleRecord>,
    max_cells: u64,
}

#[derive(Serialize, Deserialize)]
struct SampleRecord {
    name: String,
    ends: [Vec3; 2],
    enabled: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct ProfileRecord {
    radius: f32,
    height: f32,
    max_climb: f32,
    max_slope: f32,
    cell_size: f32,
    cell_height: f32,
    #[serde(default)]
    precision: StoredPrecision,
    /// The jump distance, the drop height and the climb height. Without them, all are 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    leaps: Option<[f32; 3]>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct LinkRecord {
    id: String,
    start: Vec3,
    end: Vec3,
    bidirectional: bool,
    cost: f32,
    enabled: bool,
    max_radius: Option<f32>,
    key: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    capacity: Option<u32>,
    #[serde(default, skip_serializing_if = "StoredLinkForm::is_plain")]
    form: StoredLinkForm,
}

// Each conversion names every field, so that a new one cannot be left out of saves unseen.

impl From<AgentProfile> for ProfileRecord {
    fn from(agent: AgentProfile) -> Self {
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
        } = agent;
        Self {
            radius,
            height,
            max_climb,
            max_slope,
            cell_size,
            cell_height,
            precision: precision.into(),
            leaps: agent.generates_links().then_some([jump_distance, drop_height, climb_height]),
        }
    }
}

impl From<ProfileRecord> for AgentProfile {
    fn from(record: ProfileRecord) -> Self {
        let ProfileRecord {
            radius,
            height,
            max_climb,
            max_slope,
            cell_size,
            cell_height,
            precision,
            leaps,
        } = record;
        let [jump_distance, drop_height, climb_height] = leaps.unwrap_or_default();
        let precision = precision.into();
        Self {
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
            _more: (),
        }
    }
}

impl From<Link> for LinkRecord {
    fn from(link: Link) -> Self {
        let form = StoredLinkForm::of(&link);
        let Link {
            id,
            start,
            end,
            last_lane: _,
            kind: _,
            arc: _,
            bidirectional,
            cost,
            enabled,
            max_radius,
            key,
            capacity,
            _more,
        } = link;
        Self { id, start, end, bidirectional, cost, enabled, max_radius, key, capacity, form }
    }
}

impl From<LinkRecord> for Link {
    fn from(record: LinkRecord) -> Self {
        let LinkRecord {
            id,
            start,
            end,
            bidirectional,
            cost,
            enabled,
            max_radius,
            key,
            capacity,
            form,
        } = record;
        let plain = Self::new(id, start, end);
        form.given_to(Self { bidirectional, cost, enabled, max_radius, key, capacity, ..plain })
    }
}

impl From<Bounds> for BoundsRecord {
    fn from(Bounds { name, extent, agent, output, samples, max_cells, _more }: Bounds) -> Self {
        let sample = |Sample { name, start, end, enabled, _more }| SampleRecord {
            name,
            ends: [start, end],
            enabled,
        };
        let samples = samples.into_iter().map(sample).collect();
        Self { name, extent, agent: agent.into(), output, samples, max_cells }
    }
}

impl From<BoundsRecord> for Bounds {
    fn from(
        BoundsRecord { name, extent, agent, output, samples, max_cells }: BoundsRecord,
    ) -> Self {
        let sample = |SampleRecord { name, ends: [start, end], enabled }| Sample {
            name,
            start,
            end,
            enabled,
            _more: (),
        };
        let samples = samples.into_iter().map(sample).collect();
        Self { name, extent, agent: agent.into(), output, samples, max_cells, _more: () }
    }
}

/// Gathers what the rest of a save names by index.
#[derive(Default)]
pub(super) struct Writer {
    pub(super) geometry: GeometryTable,
    pub(super) items: Vec<ItemRecord>,
    pub(super) artifacts: Vec<Vec<u8>>,
    /// By address. It is only ever looked up, so the bytes do not depend on addresses.
    versions: BTreeMap<usize, usize>,
}

impl Writer {
    pub(super) fn version(&mut self, item: &Arc<Item>) -> usize {
        let address = Arc::as_ptr(item).addr();
        let index =
            self.versions.get(&address).copied().unwrap_or_else(|| self.item(Item::clone(item)));
        self.versions.insert(address, index);
        index
    }

    pub(super) fn item(&mut self, Item { kind, user_data }: Item) -> usize {
        let kind = match kind {
            ItemKind::Bounds(bounds) => KindRecord::Bounds(bounds.into()),
            ItemKind::Geometry(geometry) => KindRecord::Geometry(self.geometry.insert(&geometry)),
            ItemKind::Obstacle(obstacle) => KindRecord::Obstacle(obstacle),
            ItemKind::Area(Area { name, shape, transform, cost, speed, blocked, key, _more }) => {
                let volume = Obstacle::from(shape).with_transform(transform);
                let speed = Some(speed).filter(|&speed| speed != 1.0);
                KindRecord::Area { name, volume, cost, speed, blocked, key }
            }
            ItemKind::Link(link) => KindRecord::Link(link.into()),
            ItemKind::Platform(platform) => {
                KindRecord::Platform(StoredPlatform::of(platform, &mut self.geometry))
            }
        };
        self.items.push(ItemRecord { user_data, kind });
        self.items.len() - 1
    }
}

/// Gives back what a [`Writer`] gathered, checked.
pub(super) struct Reader<'a> {
    geometry: Vec<Geometry>,
    items: Vec<Arc<Item>>,
    artifacts: Vec<&'a [u8]>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(
        geometry: GeometryTable,
        items: Vec<ItemRecord>,
        artifacts: Vec<&'a [u8]>,
    ) -> Result<Self> {
        let geometry = geometry.into_geometry().map_err(malformed)?;
        let mut reader = Self { geometry, items: Vec::new(), artifacts };
        reader.items =
            items.into_iter().map(|record| reader.read(record)).collect::<Result<_>>()?;
        Ok(reader)
    }

    fn read(&self, ItemRecord { user_data, kind }: ItemRecord) -> Result<Arc<Item>> {
        let kind = match kind {
            KindRecord::Bounds(bounds) => ItemKind::Bounds(bounds.into()),
            KindRecord::Geometry(index) => ItemKind::Geometry(self.geometry(index)?),
            KindRecord::Obstacle(obstacle) => ItemKind::Obstacle(obstacle),
            KindRecord::Area { name, volume, cost, speed, blocked, key } => {
                let speed = speed.unwrap_or(1.0);
                let (shape, transform) = (volume.shape().into_owned(), volume.transform);
                ItemKind::Area(Area {
                    name,
                    shape,
                    transform,
                    cost,
                    speed,
                    blocked,
                    key,
                    _more: (),
                })
            }
            KindRecord::Link(link) => ItemKind::Link(link.into()),
            KindRecord::Platform(stored) => {
                ItemKind::Platform(stored.platform(&self.geometry).map_err(malformed)?)
            }
        };
        let item = Item { kind, user_data };
        item.check().map(|()| Arc::new(item)).map_err(malformed)
    }

    pub(super) fn geometry(&self, index: u32) -> Result<Geometry> {
        self.geometry
            .get(index as usize)
            .cloned()
            .ok_or_else(|| malformed("it lacks some geometry"))
    }

    pub(super) fn item(&self, index: usize) -> Result<Arc<Item>> {
        self.items.get(index).cloned().ok_or_else(|| malformed("it lacks an item"))
    }

    pub(super) fn artifact(&self, index: usize) -> Result<crate::Artifact> {
        let bytes = self.artifacts.get(index).ok_or_else(|| malformed("it lacks some ground"))?;
        crate::Artifact::from_bytes(bytes).map_err(malformed)
    }
}
