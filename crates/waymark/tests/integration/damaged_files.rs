use recast_test_levels::Random;
use waymark::NavMesh;
use waymark::binary_format::RefWidth;

use crate::allocation::bytes_allocated_by;
use crate::foreign_files::{dialects_of, mmtile};
use crate::formats::{files_of, sample};
use crate::support::*;

fn small_files() -> Vec<Vec<u8>> {
    let tile = bake(floor_with_deck(), 0)
        .tiles()
        .next()
        .unwrap()
        .data()
        .to_bytes(RefWidth::Bits64)
        .unwrap();
    let ours = files_of(&sample()).into_iter().map(|(_, bytes)| bytes);
    ours.chain(dialects_of(&sample()).step_by(5)).chain([mmtile(&tile, 0), tile]).collect()
}

#[test]
fn a_file_cut_at_any_length_is_an_error() {
    for file in small_files() {
        for len in 0..file.len() {
            assert!(NavMesh::from_bytes(&file[..len]).is_err(), "{len} of {} bytes", file.len());
        }
    }
}

#[test]
fn extreme_counts_and_indices_cost_little_and_leave_a_mesh_that_is_safe() {
    let (mut loaded, mut refused) = (0, 0);
    for file in small_files() {
        for at in (0..file.len() - 3).step_by(2) {
            for value in [0, 0x7fff_ffff, 0xffff_ffff, 0x00ff_0007, 0x4e00_0000u32] {
                let mut damaged = file.clone();
                damaged[at..at + 4].copy_from_slice(&value.to_le_bytes());
                let (bytes, result) = bytes_allocated_by(|| NavMesh::from_bytes(&damaged));
                assert!(bytes < 400_000, "{bytes} bytes for {value:#x} at {at}");
                *(if result.is_ok() { &mut loaded } else { &mut refused }) += 1;
                result.iter().for_each(exercise);
            }
        }
    }
    assert!(loaded > 1_000 && refused > 1_000, "{loaded} loaded and {refused} were refused");
}

#[test]
fn whatever_loads_after_random_damage_is_safe_to_query() {
    let (file, mut random) =
        (bake(floor_with_deck(), 32).to_binary_bytes().unwrap(), Random::new(1));
    let loaded = (0..3_000).filter_map(|_| NavMesh::from_bytes(&damage(&file, &mut random)).ok());
    assert!(loaded.inspect(exercise).count() > 100);
}

fn damage(file: &[u8], random: &mut Random) -> Vec<u8> {
    let mut damaged = file.to_vec();
    for _ in 0..4 {
        let at = random.below(file.len());
        damaged[at] = file[at] ^ (1 + random.below(255) as u8);
    }
    damaged
}

#[test]
#[cfg(feature = "serialization")]
fn the_checksum_refuses_postcard_with_four_bytes_changed() {
    let (file, mut random) =
        (bake(floor_with_deck(), 32).to_postcard_bytes().unwrap(), Random::new(2));
    assert!((0..5_000).all(|_| NavMesh::from_bytes(&damage(&file, &mut random)).is_err()));
}

#[test]
fn tiles_piled_up_to_multiply_their_links_are_refused() {
    let triangles = (0..400).flat_map(|i| {
        [
            [32.0, 0.002 * i as f32, 0.0],
            [32.0, 0.002 * i as f32, 32.0],
            [31.0, 0.002 * i as f32, 16.0],
        ]
    });
    let pile = |x: i32| {
        let corners =
            triangles.clone().map(|[px, y, z]| [if x == 0 { px } else { 64.0 - px }, y, z]);
        let builder = waymark::NavMeshCreateParamsBuilder::from_polygons(
            corners,
            (0..400).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]),
        );
        builder
            .with_tile(x, 0, 0)
            .with_bounds(at(32.0 * x as f32, 0.0), at(32.0 * x as f32 + 32.0, 32.0))
            .build()
            .unwrap()
            .into()
    };
    let mut mesh = NavMesh::new(Default::default()).unwrap();
    assert!(matches!(
        mesh.add_tiles([pile(0), pile(1)]),
        Err(waymark::DetourError::OutOfMemory { .. })
    ));
}
