//! Reuse of large arrays from one tile to the next.

use alloc::vec::Vec;

/// Makes `buffer` hold `len` copies of `value`.
pub(crate) fn refill<T: Clone>(buffer: &mut Vec<T>, len: usize, value: T) {
    if buffer.capacity() < len {
        // Growing in place would copy what is about to be overwritten, and zeros come for free.
        *buffer = Vec::new();
        *buffer = alloc::vec![value; len];
    } else {
        buffer.clear();
        buffer.resize(len, value);
    }
}

/// Makes `buffer` hold `len` items of any value, for a caller that writes each before reading it.
pub(crate) fn resize<T: Clone + Default>(buffer: &mut Vec<T>, len: usize) {
    if buffer.capacity() < len {
        refill(buffer, len, T::default());
    } else {
        buffer.resize(len, T::default());
    }
}
