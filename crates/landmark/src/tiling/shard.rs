//! What a shard says about itself, so that a merge can tell a gap or a stranger.

use alloc::collections::BTreeSet;
use alloc::format;

use crc::{CRC_64_XZ, Crc, Table};

use crate::{GridLimits, TiledBake};

static CRC: Crc<u64, Table<16>> = Crc::<u64, Table<16>>::new(&CRC_64_XZ);

/// Which shards of which bake a mesh holds.
#[derive(Clone, Debug, PartialEq)]
pub struct ShardLabel {
    /// The shards that it holds, counted from 1.
    pub held: BTreeSet<u32>,
    /// How many shards the bake has.
    pub count: u32,
    /// A hash of the triangles, the volumes and whatever else the level holds.
    pub level: u64,
    /// A hash of the settings and of this crate's version.
    pub settings: u64,
    /// The [least area](crate::RecastConfig::min_island_area) of an island, for the merge.
    pub min_island_area: f32,
}

impl ShardLabel {
    /// The shards that it lacks, in order.
    pub fn missing(&self) -> impl Iterator<Item = u32> {
        (1..=self.count).filter(|shard| !self.held.contains(shard))
    }

    /// Counts more of the level, such as its links, into [`level`](Self::level).
    #[must_use]
    pub fn also_made_from(self, bytes: &[u8]) -> Self {
        let mut digest = CRC.digest_with_initial(self.level);
        digest.update(bytes);
        Self { level: digest.finalize(), ..self }
    }
}

impl TiledBake<'_> {
    /// The label of the [`shard`](Self::shard) that this bakes; `None` for a whole bake.
    pub fn shard_label(&self) -> Option<ShardLabel> {
        let (shard, count) = self.shard;
        if count == 1 {
            return None;
        }
        let mut level = CRC.digest();
        for corners in self.triangles.iter() {
            let coordinates = corners.map(|corner| corner.to_array().map(f32::to_le_bytes));
            level.update(coordinates.as_flattened().as_flattened());
        }
        level.update(format!("{:?}", self.builder.volumes()).as_bytes());
        // Limits decide whether a bake runs, and never what it gives.
        let mut config = self.builder.config().clone();
        config.limits = GridLimits::default();
        let settings = format!("{} {config:?}", env!("CARGO_PKG_VERSION"));
        Some(ShardLabel {
            held: [shard].into(),
            count,
            level: level.finalize(),
            min_island_area: config.min_island_area(),
            settings: CRC.checksum(settings.as_bytes()),
        })
    }
}
