//! RecastDemo's tile cache sets: real ones, and ones put together here.

use recast_test_levels::Random;
use waymark::{Islands, NavMesh, QueryFilter};
use waymark_tilecache::TileCache;

use crate::support::*;

const SIDE: usize = 32;

/// A flat layer at y = 1 with portals towards +x or -x.
fn planes(portal_column: usize, portal: u8) -> Vec<u8> {
    let connections =
        (0..SIDE * SIDE).map(|cell| if cell % SIDE == portal_column { portal } else { 0 });
    [vec![5; SIDE * SIDE], vec![63; SIDE * SIDE], connections.collect()].concat()
}

/// Literals, and a copy of the byte before for each run.
fn fastlz(level: u8, bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    for run in bytes
        .chunk_by(|a, b| a == b)
        .flat_map(|run| run.chunks(if level == 1 { 200 } else { 2000 }))
    {
        match run.len().checked_sub(10) {
            Some(more) => packed.extend(
                [&[0, run[0], 0xe0][..], &vec![255; more / 255], &[(more % 255) as u8, 0]].concat(),
            ),
            None => packed.extend([&[run.len() as u8 - 1], run].concat()),
        }
    }
    packed[0] |= (level - 1) << 5;
    packed
}

/// Two tiles side by side, the first at `first_x`.
fn set(
    version: u32,
    word: fn(u32) -> [u8; 4],
    first_x: i32,
    pack: impl Fn(&[u8]) -> Vec<u8>,
) -> Vec<u8> {
    let (magic, side) = (|name: &[u8; 4]| u32::from_be_bytes(*name), SIDE as u32);
    let floats = |values: &[f32]| values.iter().map(|value| value.to_bits()).collect::<Vec<_>>();
    let head = [
        vec![magic(b"TSET"), version, 2],
        floats(&[0.0, 0.0, 0.0, 9.6, 9.6]),
        vec![16, 64],
        floats(&[0.0, 0.0, 0.0, 0.3, 0.2]),
        vec![side, side],
        floats(&[2.0, 0.6, 0.9, 1.3]),
        vec![16, 128],
    ];
    let mut file: Vec<u8> = head.concat().into_iter().flat_map(word).collect();
    for (x, planes) in [(first_x, planes(SIDE - 1, 0x40)), (first_x + 1, planes(0, 0x10))] {
        let words = [vec![magic(b"DTLR"), 1, x as u32, 0, 0], floats(&[0.0; 6]), vec![0]];
        let mut layer: Vec<u8> = words.concat().into_iter().flat_map(word).collect();
        layer.extend([32, 32, 0, 31, 0, 31, 0xcc, 0xcc].iter().take(if version == 1 {
            8
        } else {
            6
        }));
        layer.extend(pack(&planes));
        file.extend([&word(1)[..], &word(layer.len() as u32), &layer].concat());
    }
    file
}

#[test]
fn sets_load_in_every_dialect() {
    let (little, big) = (u32::to_le_bytes, u32::to_be_bytes);
    let files = [
        (0, set(1, little, 0, |planes| fastlz(1, planes))),
        (0, set(1, big, 0, |planes| fastlz(2, planes))),
        (-3, set(0x8801, little, -3, |planes| fastlz(2, planes))),
        (5, set(0x8801, big, 5, lz4_flex::block::compress)),
    ];
    for (first_x, file) in files {
        let (mut cache, x) = (TileCache::from_bytes(&file).unwrap(), first_x as f32 * 9.6);
        let length = |cache: &TileCache| {
            path_length(cache.nav_mesh(), [x + 1.0, 1.0, 5.0], [x + 18.0, 1.0, 5.0])
        };
        assert!((length(&cache).unwrap() - 17.0).abs() < 0.01);
        assert!((ground_at(cache.nav_mesh(), [x + 3.0, 1.0, 3.0]).unwrap().1 - 1.1).abs() < 0.11);
        cache.add_obstacle([x + 9.6, 1.0, 5.0], 2.0, 2.0).unwrap();
        cache.update().unwrap();
        assert!(length(&cache).unwrap() > 17.5);
    }
}

#[test]
fn a_damaged_set_is_refused_or_loads() {
    let (file, mut random) =
        (set(1, u32::to_le_bytes, 0, |planes| fastlz(1, planes)), Random::new(3));
    assert!((0..file.len()).all(|len| TileCache::from_bytes(&file[..len]).is_err()));
    let loads = |_: &u32| {
        let (mut file, at) = (file.clone(), random.below(file.len()));
        file[at] = random.next_u64() as u8;
        TileCache::from_bytes(&file).is_ok()
    };
    assert!((50..950).contains(&(0..1000).filter(loads).count()));
}

#[test]
#[ignore = "needs third-party files; set RECAST_DATA"]
fn real_sets_give_the_routes_of_the_meshes_baked_from_their_levels() {
    let folder =
        std::path::PathBuf::from(std::env::var_os("RECAST_DATA").expect("RECAST_DATA is set"));
    let read = |name: String| std::fs::read(folder.join("navmeshes").join(name)).unwrap();
    for name in ["all_tiles", "dungeon_all_tiles"] {
        let cache = TileCache::from_bytes(&read(format!("{name}_tilecache.bin"))).unwrap();
        let baked = NavMesh::from_bytes(&read(format!("{name}_navmesh.bin"))).unwrap();
        let is_large = |poly: &waymark::Poly| {
            landmark_common::geometry::polygon_area_xz(&poly.corners()) > 8.0
        };
        let spots: Vec<_> = baked.polys().filter(is_large).collect();
        let (islands, mut joined) = (Islands::new(&baked, &QueryFilter::default()).unwrap(), 0);
        for (from, to) in spots.iter().zip(spots.iter().rev()) {
            let length = path_length(cache.nav_mesh(), from.center(), to.center());
            assert_eq!(
                length.is_some(),
                islands.can_reach(from.reference(), to.reference()).unwrap(),
                "{name}"
            );
            if let Some(expected) = path_length(&baked, from.center(), to.center()) {
                assert!(
                    (length.unwrap() - expected).abs() <= 0.2 * expected + 1.0,
                    "{name}: {length:?}, {expected}"
                );
                joined += 1;
            }
        }
        assert!(joined > 20, "{name}: {joined}");
    }
}
