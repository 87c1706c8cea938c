//! The `with_*` methods of the settings structs in all our crates.

/// Writes a setter for each `name => field: Type,`. With `= value` after the type, that is stored
/// instead of the argument. For our own crates only.
#[doc(hidden)]
#[macro_export]
macro_rules! setters {
    (@value $field:ident) => { $field.into() };
    (@value $field:ident $value:expr) => { $value };
    ($($name:ident => $field:ident: $type:ty $(= $value:expr)?,)*) => {$(
        #[doc = concat!("Sets [`", stringify!($field), "`](Self::", stringify!($field), ").")]
        #[must_use]
        pub fn $name(mut self, $field: $type) -> Self {
            self.$field = $crate::setters!(@value $field $($value)?);
            self
        }
    )*};
}
