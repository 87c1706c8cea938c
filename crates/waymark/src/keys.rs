//! Keys, and the filter that opens locked gates with them.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use crate::{NavMesh, PolyFilter, PolyInfo, Result, Step};

/// The keys that somebody holds: a set of names. A clone costs a reference count.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Keys(
    /// Sorted, and `None` if empty.
    Option<Arc<[Arc<str>]>>,
);

impl Keys {
    /// Whether `key` is one of them.
    pub fn contains(&self, key: &str) -> bool {
        self.names().binary_search_by(|held| (**held).cmp(key)).is_ok()
    }

    /// Each key once, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.names().iter().map(|key| &**key)
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    fn names(&self) -> &[Arc<str>] {
        self.0.as_deref().unwrap_or_default()
    }
}

impl<K: AsRef<str>> FromIterator<K> for Keys {
    fn from_iter<I: IntoIterator<Item = K>>(keys: I) -> Self {
        let mut names: Vec<Arc<str>> = keys.into_iter().map(|key| key.as_ref().into()).collect();
        names.sort_unstable();
        names.dedup();
        Self((!names.is_empty()).then(|| names.into()))
    }
}

impl<const N: usize> From<[&str; N]> for Keys {
    fn from(keys: [&str; N]) -> Self {
        keys.into_iter().collect()
    }
}

/// A list of strings.
#[cfg(feature = "serialization")]
impl serde::Serialize for Keys {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

#[cfg(feature = "serialization")]
impl<'de> serde::Deserialize<'de> for Keys {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<alloc::string::String>::deserialize(deserializer).map(Self::from_iter)
    }
}

impl fmt::Debug for Keys {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

/// A filter that also admits locked ground, if the keys open all of its locked gates and the inner
/// filter would admit it unlocked.
///
/// It looks gates up in the mesh that it was given, so make one for each snapshot. That costs nothing.
#[derive(Debug, Clone, Copy)]
pub struct WithKeys<'a, F> {
    mesh: &'a NavMesh,
    keys: &'a Keys,
    filter: F,
}

impl<'a, F: PolyFilter> WithKeys<'a, F> {
    /// `filter`, for somebody who holds `keys` on `mesh`.
    #[inline]
    pub fn new(mesh: &'a NavMesh, keys: &'a Keys, filter: F) -> Self {
        Self { mesh, keys, filter }
    }

    #[cold]
    fn opens(&self, poly: PolyInfo) -> bool {
        let has_the_keys = || match poly.is_broken_open {
            _ if self.keys.is_empty() => false,
            true => self.mesh.keys_open_once_broken(self.keys, poly.reference),
            false => self.mesh.keys_open(self.keys, poly.reference),
        };
        // The inner filter can have keys of its own.
        self.filter.admits(poly) || (self.filter.passes(poly.unlocked()) && has_the_keys())
    }
}

impl<F: PolyFilter> PolyFilter for WithKeys<'_, F> {
    #[inline]
    fn passes(&self, poly: PolyInfo) -> bool {
        if poly.is_locked { self.opens(poly) } else { self.filter.passes(poly) }
    }

    #[inline]
    fn admits(&self, poly: PolyInfo) -> bool {
        self.passes(poly)
    }

    #[inline]
    fn cost(&self, step: &Step) -> f32 {
        self.filter.cost(step)
    }

    #[inline]
    fn cost_range(&self, area: u8) -> (f32, f32) {
        self.filter.cost_range(area)
    }

    #[inline]
    fn validate(&self) -> Result<()> {
        self.filter.validate()
    }
}

/// A filter as it would be if no gate were locked.
pub(crate) struct Unlocked<F>(pub F);

impl<F: PolyFilter> PolyFilter for Unlocked<F> {
    #[inline]
    fn passes(&self, poly: PolyInfo) -> bool {
        self.0.passes(poly.unlocked())
    }

    #[inline]
    fn admits(&self, poly: PolyInfo) -> bool {
        self.passes(poly)
    }

    #[inline]
    fn cost(&self, step: &Step) -> f32 {
        self.0.cost(step)
    }
}
