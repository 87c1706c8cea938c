//! Voxel files: our own, and ones put together here as the ports write them.

use recast_test_levels::Random;
use waymark_dynamic::{DynamicError, DynamicNavMesh, VoxelFile};

use crate::support::*;

fn mesh_of(bytes: &[u8]) -> Result<DynamicNavMesh, DynamicError> {
    DynamicNavMesh::from_voxel_file(&VoxelFile::from_bytes(bytes)?)
}

#[test]
fn saved_voxels_give_the_same_mesh_under_the_same_colliders() {
    let (mut original, file) = (banks_in(with_voxel_precision(config())), banks().to_voxel_file());
    original.add_collider(block(14.0, 7.0)).and(original.update()).unwrap();
    let (packed, plain) = (file.to_bytes().unwrap(), file.to_uncompressed_bytes().unwrap());
    assert!(packed.len() * 20 < plain.len());
    for bytes in [&packed[..], &plain] {
        let mut world = mesh_of(bytes).unwrap();
        assert_eq!(world.to_voxel_file(), file);
        world.add_collider(block(14.0, 7.0)).and(world.update()).unwrap();
        assert!(polygons(world.nav_mesh()) == polygons(original.nav_mesh()));
    }
}

/// Its floors were rounded to a cell above the level's, and stay there.
#[test]
fn a_stored_file_gives_the_same_ground_at_its_own_height() {
    let corners = |world: DynamicNavMesh, lift: f32| -> Vec<_> {
        let tiles = polygons(world.nav_mesh());
        let all = tiles.iter().flat_map(|tile| tile.vertices());
        all.map(|corner| (corner.with_y(corner.y - lift) * 1e3).round()).collect()
    };
    let stored = mesh_of(include_bytes!("../samples/banks.voxels")).unwrap();
    assert_eq!(stored.config(), banks().config());
    assert_eq!(corners(stored, 0.2), corners(banks_in(with_voxel_precision(config())), 0.0));
}

#[test]
#[cfg(feature = "std")]
fn files_on_disk_load_and_what_they_cannot_hold_is_named() {
    let (mut file, path) =
        (banks().to_voxel_file(), format!("{}/banks.voxels", env!("CARGO_TARGET_TMPDIR")));
    file.save(&path).unwrap();
    file.config.recast = file.config.recast.with_partition(landmark::Partition::Layers);
    assert!(matches!(file.save(&path), Err(DynamicError::InvalidPartitionType)));
    assert_eq!(VoxelFile::load(&path).unwrap(), banks().to_voxel_file());
    assert!(matches!(VoxelFile::load("no-such-voxels"), Err(DynamicError::Io { .. })));
}

type Word = fn(u32) -> [u8; 4];

/// One untiled floor of 40 by 40 cells from (100, 100), with its top at y = 3.
fn foreign(version: u32, [word, voxel]: [Word; 2], pack: impl Fn(Vec<u8>) -> Vec<u8>) -> Vec<u8> {
    let words = |values: &[u32]| values.iter().flat_map(|&value| word(value)).collect::<Vec<_>>();
    let floats =
        |values: &[f32]| words(&values.iter().map(|value| value.to_bits()).collect::<Vec<_>>());
    let count = if voxel(1)[0] == 1 { [1, 0] } else { [0, 1] };
    let payload = pack([&count[..], &voxel(4), &voxel(5), &voxel(63)].concat().repeat(1600));
    let (extra, bounds, corner) = match version & 0x1000 {
        0 => (vec![], [106.0, 5.0, 106.0, 12.0, 10.0, 12.0], 0.0),
        _ => (
            [floats(&[36.0]), words(&[6]), vec![1], floats(&[6.0, 1.0])].concat(),
            [100.0, 0.0, 100.0, 112.0, 10.0, 112.0],
            100.0,
        ),
    };
    let parts = [
        words(&[u32::from_be_bytes(*b"VOXL"), version]),
        floats(&[0.6, 2.0, 0.9, 45.0, 0.3, 1.3, 12.0, 5.0]),
        [extra, vec![0], words(&[0, 0]), floats(&[0.0; 3]), floats(&bounds)].concat(),
        words(&[1, 0, 0, 40, 40, 0]),
        floats(&[corner, 2.0, corner, corner + 12.0, 10.0, corner + 12.0, 0.3, 0.2]),
        [words(&[payload.len() as u32]), payload].concat(),
    ];
    parts.concat()
}

fn prefixed(len: usize, rest: &[u8]) -> Vec<u8> {
    [&(len as u32).to_be_bytes(), rest].concat()
}

#[test]
fn files_load_in_every_dialect() {
    let (big, little): (Word, Word) = (u32::to_be_bytes, u32::to_le_bytes);
    let pickle = |plain: Vec<u8>| {
        let block = lz4_flex::block::compress(&plain);
        let pickle =
            [&[2 << 6][..], &((plain.len() - block.len()) as u16).to_le_bytes(), &block].concat();
        prefixed(pickle.len(), &pickle)
    };
    let files = [
        foreign(0x1000, [big; 2], |plain| plain),
        foreign(0, [little; 2], |plain| plain),
        foreign(0x1000, [little, big], |plain| plain),
        foreign(0x100, [big; 2], |plain| prefixed(plain.len(), &lz4_flex::block::compress(&plain))),
        foreign(0x1100, [big; 2], pickle),
        foreign(0x1100, [big; 2], |plain| prefixed(plain.len() + 1, &[&[0], &plain[..]].concat())),
    ];
    for (case, file) in files.iter().enumerate() {
        let world = mesh_of(file).unwrap();
        let areas = [[106.0, 3.0, 106.0], [106.0, 1.0, 106.0], [100.2, 3.0, 106.0]]
            .map(|at| area_at(world.nav_mesh(), at));
        assert_eq!(areas, [Some(0), None, None], "case {case}");
    }
}

#[test]
fn a_damaged_file_is_refused_or_loads() {
    let file = foreign(0x1100, [u32::to_be_bytes; 2], |plain| {
        prefixed(plain.len(), &lz4_flex::block::compress(&plain))
    });
    assert!((0..file.len()).all(|len| VoxelFile::from_bytes(&file[..len]).is_err()));
    let mut random = Random::new(8);
    let loads = |_: &u32| {
        let (mut file, at) = (file.clone(), random.below(file.len()));
        file[at] = random.next_u64() as u8;
        mesh_of(&file).is_ok()
    };
    assert!((50..550).contains(&(0..600).filter(loads).count()));
}
