//! Saves that are damaged, by accident or with a checksum to match.

use recast_test_levels::Random;

use super::game::{level, seeds};
use super::*;

const WHOLE: &[u8] = include_bytes!("../../samples/world-v1.bin");
const PROGRESS: &[u8] = include_bytes!("../../samples/progress-v1.bin");

pub(super) fn signed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() - 8);
    bytes.extend(crc::Crc::<u64>::new(&crc::CRC_64_XZ).checksum(&bytes).to_le_bytes());
    bytes
}

#[test]
fn any_flipped_bit_or_lost_tail_is_an_error_that_changes_nothing() {
    let (mut random, mut world) = (Random::new(1), World::from_scene(&level()).unwrap());
    let before = world.to_bytes().unwrap();
    for bytes in [WHOLE, PROGRESS].repeat(100) {
        let (place, mut flipped) = (random.below(bytes.len()), bytes.to_vec());
        flipped[place] ^= 1 << random.below(8);
        for damaged in [&flipped, &bytes[..place]] {
            assert_says(World::from_bytes(damaged), &["not a usable saved world"]);
            assert_says(world.load_progress(damaged), &["not a usable saved world"]);
        }
    }
    assert!(world.to_bytes().unwrap() == before);
    let later = signed([&WHOLE[..4], &[3, 0, 0, 0], &WHOLE[8..]].concat());
    assert_says(World::from_bytes(&later), &["version 3"]);
}

#[test]
fn other_numbers_under_a_good_checksum_never_panic() {
    let artifact = level().bake("human").unwrap();
    let mut loaded = 0;
    for seed in seeds(150) {
        let (mut random, bytes) = (Random::new(seed), [WHOLE, WHOLE, PROGRESS][seed as usize % 3]);
        println!("seed {seed}");
        // The description comes first. Most other parts have checksums of their own.
        let text = bytes[12..].iter().position(|byte| !(b' '..=b'~').contains(byte)).unwrap() + 12;
        let digits: Vec<_> = (12..text).filter(|&place| bytes[place].is_ascii_digit()).collect();
        let mut changed = bytes.to_vec();
        for _ in 0..=random.below(4) {
            changed[digits[random.below(digits.len())]] = b'0' + random.below(10) as u8;
        }
        // Progress with a wall of some kilometres is valid, and takes as long to bake as that does.
        if bytes == WHOLE && random.chance(0.3) {
            changed[text + random.below(400)] = random.next_u64() as u8;
        }
        let (changed, mut world) = (signed(changed), World::new());
        let outcome = match seed % 3 {
            2 => world.navigator().load(&artifact).and_then(|()| world.load_progress(&changed)),
            _ => World::from_bytes(&changed).map(|whole| world = whole),
        };
        if outcome.is_ok() {
            loaded += 1;
            world.step(FRAME).unwrap();
            world.navigator().items().into_iter().for_each(|item| world.remove(item).unwrap());
            _ = world.update();
            world.step(FRAME).and_then(|()| world.to_bytes()).unwrap();
        }
    }
    assert!(loaded > 15, "{loaded}");
}
