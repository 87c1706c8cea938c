//! This crate's own formats, which hold everything that a mesh does, and files on disk.

#[cfg(feature = "serialization")]
mod document;
#[cfg(feature = "serialization")]
pub(crate) mod envelope;
#[cfg(feature = "serialization")]
mod extras;
#[cfg(feature = "serialization")]
mod gates;
#[cfg(feature = "serialization")]
mod link_forms;
#[cfg(feature = "std")]
mod on_disk;
#[cfg(feature = "serialization")]
mod serialized;
#[cfg(feature = "serialization")]
mod traversal;
