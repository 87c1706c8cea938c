use landmark_common::{ImportOptions, Level, MeshError, Vec3};
use proptest::prelude::*;

use crate::{assert_refused, seeded};

const MESH: &str = "v 0 0 0\nv 0 0 9\nv 9 0 0\nf 1 2 3\n";
const SET: &str = "f Meshes/my level.obj
s 0.25 0.1 1.8 0.4 0.5 40 7 19 11 1.2 5.000000 4 2 1 -1 -2 -3 10 20 30 48.000000
c 1 0 2  3 0.5 4  0.6 1 5 8
v 3 2 -1.5 2
0 0 0
0 0 4
4 0 0
";

fn read(text: &str) -> Result<Level, MeshError> {
    let mesh = |path: &str| (path == "Meshes/my level.obj").then(|| MESH.into());
    Level::from_bytes(text.as_bytes(), &ImportOptions::default(), mesh)
}

#[test]
fn every_field_is_read() {
    let level = read(SET).unwrap();
    assert_eq!(level.mesh.tri_count, 1);
    let s = level.settings.unwrap();
    assert_eq!([s.cell_size, s.cell_height, s.agent_height, s.agent_radius], [0.25, 0.1, 1.8, 0.4]);
    assert_eq!([s.agent_max_climb, s.agent_max_slope], [0.5, 40.0]);
    assert_eq!([s.region_min_size, s.region_merge_size, s.max_edge_len], [7.0, 19.0, 11.0]);
    assert_eq!(
        [s.max_edge_error, s.detail_sample_dist, s.detail_sample_max_error],
        [1.2, 4.0, 2.0]
    );
    assert_eq!((s.vertices_per_polygon, s.partition, s.tile_size), (5, 1, 48));
    assert_eq!(s.bounds, (Vec3::new(-1.0, -2.0, -3.0), Vec3::new(10.0, 20.0, 30.0)));
    let ([link], [volume]) = (&level.links[..], &level.volumes[..]) else { panic!() };
    assert_eq!((link.start, link.end), (Vec3::new(1.0, 0.0, 2.0), Vec3::new(3.0, 0.5, 4.0)));
    assert_eq!((link.radius, link.bidirectional, link.area, link.flags), (0.6, true, 5, 8));
    assert_eq!(volume.outline, [Vec3::ZERO, Vec3::Z * 4.0, Vec3::X * 4.0]);
    assert_eq!((volume.area, volume.min_y, volume.max_y), (2, -1.5, 2.0));
}

#[test]
fn layout_makes_no_difference() {
    let changes = [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", " # note\n\n  "),
        ("f Meshes/my level.obj", "\u{FEFF}Castle\nf \"Meshes/my level.obj\""),
        ("5.000000", "5"),
        ("0.25 ", "0,25\t"),
    ];
    for (from, to) in changes {
        assert_eq!(read(&SET.replace(from, to)).unwrap(), read(SET).unwrap(), "{to:?}");
    }
}

#[test]
fn errors_give_the_line_and_the_cause() {
    let faults: [(&str, &str, &[&str]); 7] = [
        (" 48.000000", "", &["line 2:", "21 numbers", "found 20"]),
        ("0.25", "fine", &["line 2:", "`fine`"]),
        ("1 5 8", "1 64 8", &["line 3:", "area is 64", "0 to 63"]),
        ("4 0 0\n", "", &["line 4:", "2 of 3 corners"]),
        ("4 0 0\n", "4 0 0\n4 0 4\n", &["line 8:", "as many lines"]),
        ("f Meshes/my level.obj", "", &["names no mesh"]),
        ("my level", "other", &["Meshes/other.obj", "not supplied"]),
    ];
    for (from, to, parts) in faults {
        assert_refused(read(&SET.replace(from, to)), parts);
    }
}

#[test]
fn a_path_in_an_8_bit_encoding_is_refused_by_name() {
    let set =
        Level::from_bytes(b"# caf\xE9\nf caf\xE9.obj", &Default::default(), |_| Some(MESH.into()));
    assert_refused(set, &["line 2:", "not UTF-8"]);
}

#[test]
fn a_scale_that_would_part_the_markup_from_the_mesh_is_refused() {
    let options = ImportOptions::default().with_scale(2.0);
    assert_refused(Level::from_bytes(SET.as_bytes(), &options, |_| None), &["scale", ".gset"]);
}

#[test]
#[cfg(feature = "std")]
fn the_mesh_is_found_beside_the_set_below_it_or_from_the_folder_above() {
    for (set, mesh) in [
        ("a/x.gset", "a/my level.obj"),
        ("a/x.gset", "a/Meshes/my level.obj"),
        ("a/x.gset", "Meshes/my level.obj"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        };
        let load = || Level::load(folder.path().join(set), &ImportOptions::default());
        write(set, &SET.replace('/', "\\"));
        assert_refused(load(), &["my level.obj", "not found"]);
        write(mesh, "v 0 0");
        assert_refused(load(), &["my level.obj", "line 1:"]);
        write(mesh, MESH);
        assert_eq!(load().unwrap(), read(SET).unwrap());
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn a_damaged_set_is_refused_or_holds_only_numbers_in_range(
        edits in prop::collection::vec((0..SET.len(), "[-0-9cvfs/#.e \r\né]|1e39|nan"), 1..4),
    ) {
        let mut chars: Vec<String> = SET.chars().map(String::from).collect();
        edits.into_iter().for_each(|(at, new)| chars[at] = new);
        let Ok(level) = read(&chars.concat()) else { return Ok(()) };
        for (link, id) in level.links.iter().zip(1000..) {
            prop_assert!(link.id == id && link.area < 64 && (link.start + link.end).is_finite());
        }
        for volume in &level.volumes {
            prop_assert!(volume.area < 64 && volume.outline.len() >= 3);
            prop_assert!(volume.outline.iter().all(|corner| corner.is_finite()));
        }
    }
}
