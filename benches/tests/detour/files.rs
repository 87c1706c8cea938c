use landmark::{RecastBuilder, RecastConfig};
use recast_rs_benches::detour::{CppMesh, Twins};
use recast_rs_benches::{levels, recast};
use waymark::binary_format::RefWidth;
use waymark::{NavMesh, PolyFlags, QueryFilter, TileData};

use crate::paths::assert_same_paths;
use crate::{FILES, on_every_mesh};

#[test]
fn links_are_the_same_and_in_the_same_order() {
    on_every_mesh(|name, twins, _| {
        for poly in twins.ours.polys() {
            let links: Vec<_> = poly
                .links()
                .iter()
                .map(|link| (link.target(), link.edge().unwrap() as u8))
                .collect();
            assert_eq!(links, twins.cpp.links(poly.reference()), "{name}: {poly:?}");
        }
    });
}

#[test]
fn detour_loads_what_we_write_and_finds_the_same_paths() {
    for (name, file) in &*FILES {
        let twins = Twins::saved_by_us(NavMesh::from_binary_bytes(file).unwrap());
        assert_eq!(&twins.cpp.save(), file, "{name}");
        assert_same_paths(name, &twins, &QueryFilter::default(), 10_000);
    }
}

#[test]
fn a_tile_is_written_back_byte_for_byte() {
    for tile in recast::bake(
        &levels::demo("nav_test"),
        &RecastConfig { tile_size: 32, ..Default::default() },
    )
    .tiles
    {
        assert_eq!(TileData::from_bytes(&tile).unwrap().to_bytes(RefWidth::Bits32).unwrap(), tile);
    }
}

#[test]
fn tiles_that_detour_swapped_to_big_endian_are_the_same_tiles() {
    for (name, file) in &*FILES {
        let mesh = NavMesh::from_binary_bytes(file).unwrap();
        let swapped = CppMesh::load(file).big_endian_tiles();
        assert_eq!(swapped.len(), mesh.tile_count());
        for (bytes, tile) in swapped.iter().zip(mesh.tiles()) {
            assert_eq!(&TileData::from_bytes(bytes).unwrap(), tile.data(), "{name}");
        }
    }
}

#[test]
fn a_tile_state_that_detour_stored_is_restored() {
    let mut twins = Twins::baked_by_cpp(&levels::demo("dungeon"), 32);
    let poly = twins.ours.polys().nth(70).unwrap().reference();
    twins.cpp.set_flags_and_area(poly, 0x8002, 9);
    twins.ours.restore_tile_state(poly.tile(), &twins.cpp.tile_state(poly)).unwrap();
    let changed: Vec<_> = twins
        .ours
        .polys()
        .filter(|poly| poly.area() != 0)
        .map(|poly| (poly.reference(), poly.flags(), poly.area()))
        .collect();
    assert_eq!(changed, [(poly, PolyFlags::from_bits_retain(0x8002), 9)]);
}

#[test]
fn a_compat_bake_gives_the_bytes_of_detours_tiles() {
    for (name, level) in crate::levels() {
        for tile_size in [0, 32] {
            let config = RecastConfig { tile_size, compat: true, ..Default::default() };
            let theirs = recast::bake(&level, &config);
            let ours = NavMesh::bake(&RecastBuilder::new(config), &level.vertices, &level.indices)
                .unwrap();
            let (a, b) = (ours.params(), theirs.params);
            assert_eq!(
                (a.origin, a.tile_width, a.tile_height, a.max_tiles),
                (b.orig, b.tileWidth, b.tileHeight, b.maxTiles),
                "{name}"
            );
            let tiles = ours.tiles().map(|tile| tile.data().to_bytes(RefWidth::Bits32).unwrap());
            assert!(tiles.eq(theirs.tiles), "{name}, tiles of {tile_size}");
        }
    }
}

#[test]
fn detour_finds_the_same_paths_on_our_default_bake() {
    for (name, level) in crate::levels() {
        for tile_size in [0, 48] {
            let builder = RecastBuilder::new(RecastConfig { tile_size, ..Default::default() });
            let mesh = NavMesh::bake(&builder, &level.vertices, &level.indices).unwrap();
            let name = format!("{name}, tiles of {tile_size}");
            assert_same_paths(&name, &Twins::saved_by_us(mesh), &QueryFilter::default(), 10_000);
        }
    }
}
