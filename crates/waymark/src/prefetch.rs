//! Asks for memory before it is needed. In a large mesh, searches mostly wait for it otherwise.

/// Starts loading the cache line of `value`. Only x86 offers that to safe code.
#[inline(always)]
pub(crate) fn prefetch<T>(value: Option<&T>) {
    #[cfg(target_feature = "sse")]
    value.into_iter().for_each(safe_arch::prefetch_t0);
    #[cfg(not(target_feature = "sse"))]
    let _ = value;
}

/// Starts loading all of `values`, unless they are so many that a query would read few of them.
#[inline(always)]
pub(crate) fn prefetch_small<T>(values: &[T]) {
    if size_of_val(values) <= 2048 {
        values.iter().step_by((64 / size_of::<T>()).max(1)).for_each(|value| prefetch(Some(value)));
    }
}
