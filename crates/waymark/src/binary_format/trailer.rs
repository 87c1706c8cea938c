//! A mesh's labels after the last tile of a set, where C++ and its ports stop reading.
//!
//! A mesh without labels has no trailer. Numbers are little-endian, and `u32` unless stated.
//!
//! | Field | Holds |
//! |---|---|
//! | magic, version | `WLBL`, 1 |
//! | shard | the bake's number of shards, or 0 for a whole mesh; the level's and the settings' hash, as `u64`; the least area of an island, as `f32`; a count, and that many shards |
//! | names | a count; for each, a connection's id, a length, and that many bytes of UTF-8 |

use super::bytes::{Reader, Writer};
use crate::nav_mesh::Labels;
use crate::{DetourError, NavMesh, Result, ShardLabel};

const MAGIC: [u8; 4] = *b"WLBL";
const VERSION: u32 = 1;

pub(super) fn write(mesh: &NavMesh, out: &mut Writer) {
    let labels = &*mesh.0.labels;
    if *labels == Labels::default() {
        return;
    }
    let whole =
        ShardLabel { held: [].into(), count: 0, level: 0, settings: 0, min_island_area: 0.0 };
    let ShardLabel { held, count, level, settings, min_island_area } =
        labels.shard.as_ref().unwrap_or(&whole);
    out.bytes(MAGIC).u32s([VERSION, *count]);
    out.bytes(level.to_le_bytes()).bytes(settings.to_le_bytes()).f32s([*min_island_area]);
    out.u32s([held.len() as u32]).u32s(held.iter().copied());
    out.u32s([labels.connection_names.size() as u32]);
    for (&id, name) in &labels.connection_names {
        out.u32s([id, name.len() as u32]).bytes(name.bytes());
    }
}

/// Whatever else follows the tiles is some other program's, and is passed over.
pub(super) fn read(bytes: &[u8], mesh: &mut NavMesh) -> Result<()> {
    const WHAT: &str = "the set's labels";
    let Some(mut file) = bytes.strip_prefix(&MAGIC).map(Reader::little_endian) else {
        return Ok(());
    };
    let found = file.take(WHAT, 4)?.u32();
    if found != VERSION {
        return Err(DetourError::WrongVersion { format: "set label", found, supported: "1" });
    }
    let mut head = file.take(WHAT, 28)?;
    let (count, level, settings) = (head.u32(), head.u64(), head.u64());
    let min_island_area = head.f32();
    let held = file.records(WHAT, head.u32(), 4)?.map(|mut record| record.u32()).collect();
    let label = ShardLabel { held, count, level, settings, min_island_area };
    mesh.set_shard_label((count > 0).then_some(label))?;
    for _ in 0..file.take(WHAT, 4)?.u32() {
        let mut head = file.take(WHAT, 8)?;
        let (id, name) = (head.u32(), file.take(WHAT, head.u32().into())?.rest);
        mesh.set_connection_name(id, str::from_utf8(name).map_err(DetourError::corrupt)?);
    }
    Ok(())
}
