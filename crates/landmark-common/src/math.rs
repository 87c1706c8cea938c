//! The float functions that `core` lacks, with the same results on every platform.
//!
//! IEEE 754 defines these exactly, so the hardware's version and `libm`'s agree. It does not define
//! the transcendental functions: call `libm` for those, never `std`.

macro_rules! exact {
    ($($(#[$doc:meta])* $name:ident = $portable:ident;)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $name(x: f32) -> f32 {
            #[cfg(feature = "std")]
            return x.$name();
            #[cfg(not(feature = "std"))]
            return libm::$portable(x);
        }
    )*};
}

exact! {
    /// The square root.
    sqrt = sqrtf;
    /// The largest whole number that is not above `x`.
    floor = floorf;
    /// The smallest whole number that is not below `x`.
    ceil = ceilf;
    /// The nearest whole number; halves round away from zero.
    round = roundf;
}
