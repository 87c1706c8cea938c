//! Navmesh sets in every dialect, bare tiles, `.mmap` and `.mmtile` files, and tile states.

#![no_main]

mod navmesh;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    navmesh::load_and_use(bytes, waymark::NavMesh::from_binary_bytes);
});
