//! Navmeshes in postcard. Each input gets a good checksum, or none would get past it.

#![no_main]

mod navmesh;

static CRC: crc::Crc<u64> = crc::Crc::<u64>::new(&crc::CRC_64_XZ);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let body = &bytes[..bytes.len().saturating_sub(8)];
    let signed = [body, &CRC.checksum(body).to_le_bytes()].concat();
    navmesh::load_and_use(&signed, waymark::NavMesh::from_postcard_bytes);
});
