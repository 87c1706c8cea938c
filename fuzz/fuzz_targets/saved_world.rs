//! Saved worlds of both kinds. Each input gets a good checksum, or none would get past it.
//!
//! Start it from `crates/waymark-scene/tests/samples`, since no random bytes get far.

#![no_main]

use waymark_scene::{Request, World};

static CRC: crc::Crc<u64> = crc::Crc::<u64>::new(&crc::CRC_64_XZ);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let body = &bytes[..bytes.len().saturating_sub(8)];
    let signed = [body, &CRC.checksum(body).to_le_bytes()].concat();
    let with_progress = |_| {
        let mut world = World::new();
        world.load_progress(&signed).map(|()| world)
    };
    let Ok(mut world) = World::from_bytes(&signed).or_else(with_progress) else { return };
    // Errors are fine from here on. Panics and hangs are what it looks for.
    _ = world.step(0.05);
    _ = world.navigator().find_path([4.0, 0.0, 4.0], [44.0, 0.0, 44.0], &Request::any_profile());
    for item in world.navigator().items() {
        _ = world.remove(item).and_then(|()| world.step(0.05));
    }
    _ = world.to_bytes();
});
