//! Things that several bounds can hold at once: the tile in an overlap, the link between two.
//! The latest claim to a key counts, and when it goes the one before is back.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

type Stacks<K, V> = BTreeMap<K, Vec<(String, V)>>;

pub(super) struct Claims<K, V>(Stacks<K, V>);

impl<K, V> Default for Claims<K, V> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<K: Ord + Clone, V: Clone> Claims<K, V> {
    /// The claims to the keys that change if `owner` gives up `old` and claims `new`. Nothing changes
    /// until they are passed to [`commit`](Self::commit).
    pub(super) fn draft(
        &self,
        owner: &str,
        old: impl Iterator<Item = K>,
        new: Vec<(K, V)>,
    ) -> Self {
        let others = |key: K| {
            let claims = self.0.get(&key).into_iter().flatten();
            (key, claims.filter(|(name, _)| name != owner).cloned().collect())
        };
        let keys = old.chain(new.iter().map(|(key, _)| key.clone()));
        let mut draft: Stacks<K, V> = keys.map(others).collect();
        for (key, value) in new {
            draft.entry(key).or_default().push((owner.into(), value));
        }
        Self(draft)
    }

    /// Each key of `draft`, with what counts for it now and what would.
    pub(super) fn changes<'a>(
        &'a self,
        draft: &'a Self,
    ) -> impl Iterator<Item = (&'a K, Option<&'a V>, Option<&'a V>)> {
        draft.0.keys().map(|key| (key, self.latest(key), draft.latest(key)))
    }

    /// What would count for each key in `range` once `draft` is committed.
    pub(super) fn drafted_in<'a>(
        &'a self,
        draft: &'a Self,
        range: RangeInclusive<K>,
    ) -> impl Iterator<Item = (&'a K, &'a V)> {
        let untouched = self.0.range(range.clone()).filter(|(key, _)| !draft.0.contains_key(key));
        untouched
            .chain(draft.0.range(range))
            .filter_map(|(key, claims)| Some((key, &claims.last()?.1)))
    }

    pub(super) fn commit(&mut self, draft: Self) {
        for (key, claims) in draft.0 {
            if claims.is_empty() {
                self.0.remove(&key)
            } else {
                self.0.insert(key, claims)
            };
        }
    }

    pub(super) fn latest(&self, key: &K) -> Option<&V> {
        self.0.get(key)?.last().map(|(_, value)| value)
    }
}
