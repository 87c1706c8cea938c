//! The labels of the files of a merge in; the label of the result out, or what does not fit.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::merge::in_file;
use crate::{DetourError, Result, ShardLabel};

/// `None` if the result is whole, or if no file says that it is a shard.
pub(super) fn merged_label(labels: &[Option<&ShardLabel>]) -> Result<Option<ShardLabel>> {
    let Some(common) = most_common_bake(labels) else { return Ok(None) };
    let mut merged = ShardLabel { held: [].into(), ..*common };
    let refuse = |index, problem| Err(in_file(index)(DetourError::Failure(problem)));
    for (index, label) in labels.iter().enumerate() {
        let Some(label) = label else { continue };
        if let Some(difference) = difference(label, common) {
            return refuse(index, format!("{difference}; only shards of one bake can be merged"));
        }
        if let Some(shard) = label.held.iter().find(|&&shard| !merged.held.insert(shard)) {
            let count = label.count;
            return refuse(index, format!("shard {shard} of {count} is given twice; give it once"));
        }
    }
    let Some(gap) = merged.missing().next() else { return Ok(None) };
    if let Some(index) = labels.iter().position(Option::is_none) {
        let count = merged.count;
        let problem = format!(
            "shard {gap} of {count} is missing, and this file does not say that it is a shard; \
             bake every shard with one version"
        );
        return refuse(index, problem);
    }
    Ok(Some(merged))
}

/// The stranger is whichever file disagrees with most of the others, even if it comes first.
fn most_common_bake<'a>(labels: &[Option<&'a ShardLabel>]) -> Option<&'a ShardLabel> {
    let bake = |label: &ShardLabel| (label.count, label.level, label.settings);
    let mut votes = BTreeMap::<_, usize>::new();
    labels.iter().flatten().for_each(|label| *votes.entry(bake(label)).or_default() += 1);
    labels.iter().flatten().copied().rev().max_by_key(|label| votes.get(&bake(label)))
}

fn difference(label: &ShardLabel, others: &ShardLabel) -> Option<String> {
    if label.level != others.level {
        Some("it was baked from another level than the other shards".into())
    } else if label.settings != others.settings {
        Some(
            "it was baked with other settings, or by another version, than the other shards".into(),
        )
    } else if label.count != others.count {
        Some(format!("it is one of {} shards, and the others of {}", label.count, others.count))
    } else {
        None
    }
}

pub(super) fn refuse_gaps(label: &ShardLabel) -> Result<()> {
    const SHOWN: usize = 10;
    let missing = label.count as usize - label.held.len();
    let shown: Vec<_> = label.missing().take(SHOWN).map(|shard| shard.to_string()).collect();
    let (shown, count) = (shown.join(", "), label.count);
    let subject = match missing {
        0 => return Ok(()),
        1 => format!("shard {shown} of {count} is"),
        2..=SHOWN => format!("shards {shown} of {count} are"),
        _ => format!("shards {shown} and {} more of {count} are", missing - SHOWN),
    };
    Err(DetourError::Failure(format!("{subject} missing; give every shard")))
}
