//! Ownership of C++ objects.

use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

/// A C++ object, freed on drop.
pub struct Owned<T> {
    object: NonNull<T>,
    free: unsafe extern "C" fn(*mut T),
}

impl<T> Owned<T> {
    /// # Safety
    ///
    /// `object` is null or a live object that nothing else owns, and `free` frees it.
    pub unsafe fn new(object: *mut T, free: unsafe extern "C" fn(*mut T)) -> Self {
        Self { object: NonNull::new(object).expect("C++ has memory"), free }
    }

    pub fn as_ptr(&self) -> *mut T {
        self.object.as_ptr()
    }
}

impl<T> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: the object lives until `self` drops.
        unsafe { self.object.as_ref() }
    }
}

impl<T> DerefMut for Owned<T> {
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as above, and `self` is its only owner.
        unsafe { self.object.as_mut() }
    }
}

impl<T> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: promised to `new`.
        unsafe { (self.free)(self.object.as_ptr()) }
    }
}
