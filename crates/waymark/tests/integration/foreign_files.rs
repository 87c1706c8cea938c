//! Layouts that no writer here produces, made by rearranging a set as their documentation says.

use waymark::binary_format::{EMULATOR_STEEP, FileFormat, RefWidth, detect, read_mmap};
use waymark::{DetourError, NavMesh, PolyFlags, QueryFilter, TileData};

use crate::formats::{assert_same, sample};
use crate::support::*;

fn word(bytes: &[u8], at: usize) -> usize {
    u32::from_le_bytes(bytes[at..at + 4].try_into().unwrap()) as usize
}

/// The header of a 64-bit set, and each tile's handle and bytes.
fn take_apart(mesh: &NavMesh) -> (Vec<u8>, Vec<[Vec<u8>; 2]>) {
    let (set, mut at) = (mesh.to_binary_bytes_with(RefWidth::Bits64).unwrap(), 40);
    let next = |_| {
        let (start, size) = (at, word(&set, at + 8));
        at += 16 + size;
        [set[start..start + 8].to_vec(), set[start + 16..at].to_vec()]
    };
    (set[..40].to_vec(), (0..mesh.tile_count()).map(next).collect())
}

#[derive(Clone, Copy)]
struct Dialect {
    set: u32,
    tile: u32,
    big_endian: bool,
    padding: usize,
}

impl Dialect {
    /// Copies fields of these sizes. A negative size skips that many bytes.
    fn copy(self, from: &mut &[u8], sizes: &[i32], out: &mut Vec<u8>) {
        for &size in sizes {
            let mut field = from.split_off(..size.unsigned_abs() as usize).unwrap().to_vec();
            if self.big_endian {
                field.reverse();
            }
            out.extend(field.into_iter().filter(|_| size > 0));
        }
    }

    fn tile(self, tile: &[u8]) -> Vec<u8> {
        let count = |field: usize| word(tile, 24 + 4 * field);
        let (source, mut out) =
            ([&tile[..4], &self.tile.to_le_bytes(), &tile[8..]].concat(), Vec::new());
        let from = &mut &source[..];
        let keep = |until: u32, size: i32| if self.tile < until { size } else { -size };
        let polygon = [&[keep(0x8808, 4)][..], &[2; 13], &[1, 1]].concat();
        let sections: [(usize, &[i32]); 6] = [
            (25 + 3 * count(1), &[4]),
            (count(0), &polygon),
            (count(2), &[keep(0x8807, 16)]),
            (count(3), &[4, 4, 1, 1, keep(0x8807, 2)]),
            (3 * count(4), &[4]),
            (4 * count(5), &[1]),
        ];
        sections
            .iter()
            .for_each(|&(count, sizes)| (0..count).for_each(|_| self.copy(from, sizes, &mut out)));
        for _ in 0..count(6) {
            for _ in 0..6 {
                let wide = [from.split_off(..2).unwrap(), &[0, 0]].concat();
                self.copy(&mut &wide[..], &[if self.tile == 0x8809 { 4 } else { 2 }], &mut out);
            }
            self.copy(from, &[4], &mut out);
        }
        (0..count(7)).for_each(|_| self.copy(from, &[4, 4, 4, 4, 4, 4, 4, 2, 1, 1, 4], &mut out));
        out
    }

    fn set(self, mesh: &NavMesh) -> Vec<u8> {
        let ((header, tiles), mut out) = (take_apart(mesh), Vec::new());
        let header =
            [&header[..4], &self.set.to_le_bytes(), &header[8..], &6u32.to_le_bytes()].concat();
        self.copy(&mut &header[..], &vec![4; if self.set == 0x8802 { 11 } else { 10 }], &mut out);
        for [handle, tile] in tiles {
            let tile = self.tile(&tile);
            self.copy(
                &mut &[handle, (tile.len() as u32).to_le_bytes().to_vec()].concat()[..],
                &[8, 4],
                &mut out,
            );
            out.extend(&[0xff, 0x7f, 0, 0][..self.padding]);
            out.extend(tile);
        }
        out
    }
}

pub(crate) fn dialects_of(mesh: &NavMesh) -> impl Iterator<Item = Vec<u8>> {
    let layouts = [
        (1, 7, 4),
        (1, 7, 0),
        (0x8801, 7, 0),
        (0x8801, 0x8807, 0),
        (0x8802, 0x8808, 0),
        (0x8802, 0x8809, 0),
    ];
    layouts.into_iter().flat_map(|(set, tile, padding)| {
        [false, true].map(|big_endian| Dialect { set, tile, big_endian, padding }.set(mesh))
    })
}

#[test]
fn every_dialect_of_a_set_loads_in_either_byte_order() {
    for mesh in [&sample(), &towns()[1]] {
        dialects_of(mesh)
            .for_each(|bytes| assert_same(&NavMesh::from_binary_bytes(&bytes).unwrap(), mesh));
    }
}

pub(crate) fn mmtile(tile: &[u8], settings: usize) -> Vec<u8> {
    let header = [0x4d4d_4150, 7, 15, tile.len() as u32, 1].map(u32::to_le_bytes).concat();
    [&header[..], &vec![0xcc; settings], tile].concat()
}

#[test]
fn a_server_emulators_map_loads_from_its_header_and_tiles() {
    let mesh = &towns()[1];
    let (header, tiles) = take_apart(mesh);
    let plain = [&header[12..36], &0x8000_0000u32.to_le_bytes()].concat();
    let newer =
        [&b"PAMM"[..], &16u32.to_le_bytes(), &plain, &1u32.to_le_bytes(), &[0; 44]].concat();
    for (map, settings) in [(plain, 0), (newer, 36)] {
        let mut files: Vec<_> =
            tiles.iter().rev().map(|[_, tile]| mmtile(tile, settings)).collect();
        assert_eq!(
            [detect(&map).unwrap(), detect(&files[0]).unwrap()],
            [FileFormat::Mmap, FileFormat::MmTile]
        );
        let mut streamed = NavMesh::new(read_mmap(&map).unwrap()).unwrap();
        files.iter().for_each(|file| {
            streamed.add_tile(TileData::from_bytes(file).unwrap()).map(drop).unwrap();
        });
        assert!(graph(&streamed) == graph(mesh));
        assert_same(&NavMesh::from_files(&files).unwrap(), mesh);
        files.push(map);
        let merged = NavMesh::from_files(&files).unwrap();
        assert_same(&NavMesh::from_bytes(&merged.to_binary_bytes().unwrap()).unwrap(), mesh);
    }
}

#[test]
fn a_bare_tile_from_the_middle_of_a_grid_is_a_mesh_of_its_own() {
    for width in [RefWidth::Bits32, RefWidth::Bits64] {
        let mesh = NavMesh::from_binary_bytes(&square_tile(5, -3, 0, 1.0).to_bytes(width).unwrap())
            .unwrap();
        assert_eq!(mesh.tile_coordinates(at(170.0, -90.0)).unwrap(), (5, -3));
        assert_eq!(snap(&mesh, at(170.0, -90.0)).1.y, 1.0);
    }
}

#[test]
fn other_files_are_refused_for_what_they_are() {
    assert!(matches!(
        NavMesh::from_bytes(b"v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 3 2\n"),
        Err(DetourError::WrongMagic { .. })
    ));
    assert!(NavMesh::from_bytes(b"TEST\x01\0\0\0").unwrap_err().to_string().contains("tile cache"));
    let mut future = sample().to_binary_bytes().unwrap();
    future[4] = 3;
    assert!(matches!(
        NavMesh::from_bytes(&future),
        Err(DetourError::WrongVersion { found: 3, .. })
    ));
}

fn foreign(name: &str) -> Vec<u8> {
    std::fs::read(recast_test_levels::mesh_path("../foreign").join(name)).unwrap()
}

#[test]
fn the_links_of_every_emulator_are_open_until_they_are_disabled() {
    for emulator in ["azerothcore", "cmangos", "mangoszero", "tc_335", "tc_master", "vmangos"] {
        let files =
            ["000.mmap", "0003232.mmtile"].map(|f| foreign(&format!("emulators/{emulator}/{f}")));
        let mut mesh = NavMesh::from_files(&files).unwrap();
        let is_open = |mesh: &NavMesh| !route(mesh, at(2.0, 5.0), at(20.0, 5.0)).0.is_partial();
        assert!(is_open(&mesh), "{emulator}");
        for (format, bytes) in crate::formats::files_of(&mesh) {
            assert!(is_open(&NavMesh::from_bytes(&bytes).unwrap()), "{emulator} as {format}");
        }
        let (link, flags) =
            mesh.off_mesh_connections().map(|(at, c)| (at, c.flags)).next().unwrap();
        mesh.set_poly_flags(link, flags | PolyFlags::DISABLED).unwrap();
        assert!(!is_open(&mesh), "{emulator}");
    }
}

#[test]
fn an_emulators_steep_ground_is_walkable_and_can_be_ruled_out() {
    let mut mesh = NavMesh::new(Default::default()).unwrap();
    mesh.add_tiles([0, 1, 2].map(|x| square_tile(x, 0, 0, 0.0))).unwrap();
    mesh.set_poly_flags(snap(&mesh, at(48.0, 9.0)).0, PolyFlags::from_bits_retain(0x11)).unwrap();
    let files: Vec<_> = take_apart(&mesh).1.iter().map(|[_, tile]| mmtile(tile, 0)).collect();
    let (mesh, from, to) = (NavMesh::from_files(&files).unwrap(), at(9.0, 9.0), at(90.0, 9.0));
    assert!(!route(&mesh, from, to).0.is_partial());
    let level_only = QueryFilter::default().with_exclude_flags(EMULATOR_STEEP);
    assert!(route_with(&mesh, from, to, &level_only).0.is_partial());
}

#[test]
fn the_sets_of_habitat_and_kbengine_load() {
    let habitat = NavMesh::from_bytes(&foreign("habitat_v2.navmesh")).unwrap();
    assert_eq!(habitat.poly_count(), 1);
    assert_near(route(&habitat, at(2.0, 2.0), at(5.0, 6.0)).1.length(), 5.0, 1e-4);
    for width in [RefWidth::Bits32, RefWidth::Bits64] {
        let set = sample().to_binary_bytes_with(width).unwrap();
        let habitat = [&set[..4], &2u32.to_le_bytes(), &set[8..40], &[1; 56], &set[40..]].concat();
        assert_same(&NavMesh::from_bytes(&habitat).unwrap(), &sample());
    }
    let kbengine = &sample().to_binary_bytes().unwrap()[4..];
    assert_same(&NavMesh::from_bytes(kbengine).unwrap(), &sample());
}

#[test]
#[cfg(feature = "serialization")]
fn json_loads_as_windows_saves_it() {
    let text =
        format!("\u{feff}\r\n{}", String::from_utf8(sample().to_json_bytes().unwrap()).unwrap());
    let utf16 = |unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect::<Vec<_>>();
    for bytes in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), text.clone().into_bytes()] {
        assert_same(&NavMesh::from_bytes(&bytes).unwrap(), &sample());
    }
}
