//! This crate's own formats, which hold everything that a mesh does, and files on disk.

#[cfg(feature = "serialization")]
mod document;
#[cfg(feature = "std")]
mod files;
#[cfg(feature = "serialization")]
mod json;
#[cfg(feature = "serialization")]
mod postcard;
