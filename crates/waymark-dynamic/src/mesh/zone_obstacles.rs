//! Two versions of a zone's obstacles in, the few edits that take the cache from one to the other out.
//!
//! Obstacles are matched by value, so their order in the list does not matter. That of areas does. Their
//! ranks have gaps, so that one can come, go or move ahead while the others keep theirs.

use alloc::collections::{BTreeMap, VecDeque};
use alloc::sync::Arc;
use alloc::vec;
use alloc::vec::Vec;

use waymark_tilecache::Scope;

use super::zones::HeldZone;
use crate::geometry::Identity;
use crate::shared_map::SharedMap;
use crate::{DynamicNavMesh, Obstacle, ObstacleRef, Result, Vec3, Zone};

const RANK_GAP: u64 = 1 << 20;

/// One of a zone's obstacles in the cache.
#[derive(Clone, Copy, Debug)]
pub(super) struct HeldObstacle {
    handle: ObstacleRef,
    /// That of an area.
    rank: Option<u64>,
}

/// For each geometry that was added to a ready-made zone, its blockers in the cache.
pub(super) type HeldBlockers = SharedMap<Identity, Vec<HeldObstacle>>;

/// The least and the greatest corner.
type Bounds = (Vec3, Vec3);

impl DynamicNavMesh {
    /// Returns the obstacles of `new` as the cache has them, and the box around each that has come or gone.
    pub(super) fn exchange_obstacles(
        &mut self,
        old: Option<&HeldZone>,
        new: &Zone,
        scope: Scope,
    ) -> Result<(Arc<[HeldObstacle]>, Vec<Bounds>)> {
        if let Some(old) = old.filter(|old| Arc::ptr_eq(&old.zone.obstacles, &new.obstacles)) {
            return Ok((old.obstacles.clone(), Vec::new()));
        }
        let (old, held) =
            old.map_or((&[][..], &[][..]), |old| (&old.zone.obstacles, &old.obstacles));
        let twins = twins(old, &new.obstacles);
        let areas = new.obstacles.iter().zip(&twins).filter(|(one, _)| one.area_rank().is_some());
        let old_ranks: Vec<_> = areas.map(|(_, twin)| held[(*twin)?].rank).collect();
        let mut ranks = ranks(&old_ranks);

        let (mut now_held, mut disturbed) = (Vec::with_capacity(twins.len()), Vec::new());
        let mut stays = vec![false; old.len()];
        for (obstacle, twin) in new.obstacles.iter().zip(twins) {
            let rank = obstacle.area_rank().and_then(|_| ranks.next());
            if let Some(twin) = twin.filter(|&twin| held[twin].rank == rank) {
                stays[twin] = true;
                now_held.push(held[twin]);
                continue;
            }
            let scoped = obstacle.clone().within(scope);
            let handle = self.cache.insert_obstacle(match rank {
                Some(rank) => scoped.into_area(rank),
                None => scoped,
            })?;
            now_held.push(HeldObstacle { handle, rank });
            disturbed.push(obstacle.bounds());
        }
        for gone in (0..old.len()).filter(|&at| !stays[at]) {
            self.withdraw_obstacle(&held[gone]);
            disturbed.push(old[gone].bounds());
        }
        Ok((now_held.into(), disturbed))
    }

    /// Returns the blockers of `new` as the cache has them, and adds to `disturbed` likewise.
    pub(super) fn exchange_blockers(
        &mut self,
        old: Option<&HeldZone>,
        new: &Zone,
        scope: Scope,
        disturbed: &mut Vec<Bounds>,
    ) -> Result<HeldBlockers> {
        let mut held = old.map(|old| old.blockers.clone()).unwrap_or_default();
        let before = old.map(|old| old.zone.ground.blockers.clone()).unwrap_or_default();
        for (identity, pair) in new.ground.blockers.differences(&before) {
            let ([Some(blockers), None] | [None, Some(blockers)]) = pair else { continue };
            disturbed.extend(blockers.value.iter().map(Obstacle::bounds));
            held.get(identity).into_iter().flatten().for_each(|gone| self.withdraw_obstacle(gone));
            let mut insert = |blocker: &Obstacle| {
                let handle = self.insert_obstacle(blocker.clone().within(scope))?;
                Ok(HeldObstacle { handle, rank: None })
            };
            let added =
                pair[0].map(|_| blockers.value.iter().map(&mut insert).collect::<Result<_>>());
            held.set(identity, added.transpose()?);
        }
        Ok(held)
    }

    pub(super) fn withdraw_obstacle(&mut self, held: &HeldObstacle) {
        // The caller may have removed it by its handle.
        self.cache.remove_obstacle(held.handle).ok();
    }
}

/// For each of `new`, the index of an equal one in `old`, which no other has.
fn twins(old: &[Obstacle], new: &[Obstacle]) -> Vec<Option<usize>> {
    let is_pair = |(a, b): &(&Obstacle, &Obstacle)| a == b;
    let head = old.iter().zip(new).take_while(is_pair).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(is_pair).count();
    let spot = |one: &Obstacle| {
        [one.position(), one.transform.translation].map(|at| at.to_array().map(f32::to_bits))
    };
    let mut unmatched = BTreeMap::<_, VecDeque<usize>>::new();
    (head..old.len() - tail)
        .for_each(|at| unmatched.entry(spot(&old[at])).or_default().push_back(at));
    let middle = new[head..new.len() - tail].iter().map(|one| {
        let here = unmatched.get_mut(&spot(one))?;
        here.remove(here.iter().position(|&at| old[at] == *one)?)
    });
    (0..head).map(Some).chain(middle).chain((old.len() - tail..old.len()).map(Some)).collect()
}

/// Ranks that rise, and are the `old` ones wherever those are in order. With a gap of 10, a new area
/// between two old ones turns `[10, none, 20, none]` into `[10, 11, 20, 30]`.
fn ranks(old: &[Option<u64>]) -> impl Iterator<Item = u64> {
    let last_ranked = old.iter().rposition(Option::is_some);
    (0..old.len()).scan(0, move |latest, at| {
        let next = old.get(at + 1).copied().flatten();
        let kept = old[at].filter(|&rank| rank > *latest && next.is_none_or(|next| rank < next));
        *latest = kept.unwrap_or(*latest + if Some(at) < last_ranked { 1 } else { RANK_GAP });
        Some(*latest)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_area_that_comes_goes_or_moves_leaves_the_others_their_ranks() {
        let before: Vec<_> = ranks(&[None; 6]).map(Some).collect();
        for (from, to) in (0..=6).flat_map(|from| (0..6).map(move |to| (from, to))) {
            let mut edited = before.clone();
            let moved = if from < 6 { edited.remove(from) } else { None };
            assert!(ranks(&edited).map(Some).eq(edited.iter().copied()));
            edited.insert(to, moved);
            let after: Vec<_> = ranks(&edited).collect();
            assert!(after.is_sorted_by(|a, b| a < b));
            let changed = after.iter().zip(&edited).filter(|(now, was)| Some(**now) != **was);
            assert!(changed.count() <= 2, "{from} to {to}");
        }
    }
}
