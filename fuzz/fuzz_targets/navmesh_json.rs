//! Navmeshes in JSON. `crates/waymark/tests/samples` has a seed.

#![no_main]

mod navmesh;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    navmesh::load_and_use(bytes, waymark::NavMesh::from_json_bytes);
});
