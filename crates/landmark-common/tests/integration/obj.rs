use std::fmt::Write;

use landmark_common::geometry::polygon_area_xz;
use landmark_common::{ImportOptions, MeshError, TriMesh, Vec3, validate_triangles};
use proptest::prelude::*;

use crate::{assert_refused, seeded};

const CLEAN: &str = "# floor\nv 0 0 0\nv 0 0.5 4\nv -3.25 0 4\nv -3.25 0 0\nf 1 2 3 4\n";

fn read(bytes: impl AsRef<[u8]>) -> Result<TriMesh, MeshError> {
    TriMesh::from_bytes(bytes.as_ref(), &ImportOptions::default())
}

fn read_compat(text: &str) -> TriMesh {
    TriMesh::from_bytes(text.as_bytes(), &ImportOptions::default().with_compat(true)).unwrap()
}

#[track_caller]
fn assert_reads_as_clean(bytes: impl AsRef<[u8]>) {
    let text = String::from_utf8_lossy(bytes.as_ref()).into_owned();
    let mesh = read(bytes).unwrap_or_else(|error| panic!("{text:?}: {error}"));
    let vertices = [0.0, 0.0, 0.0, 0.0, 0.5, 4.0, -3.25, 0.0, 4.0, -3.25, 0.0, 0.0];
    assert_eq!(mesh.vertices, vertices, "{text:?}");
    assert_eq!(mesh.indices, [0, 1, 2, 0, 2, 3], "{text:?}");
    assert_eq!((mesh.vert_count, mesh.tri_count), (4, 2));
}

#[test]
fn layout_and_spelling_make_no_difference() {
    let changes = [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "\r\r\n"),
        ("\n", "  \n\n\t"),
        ("\n", " # note\n"),
        ("\n", "#note\n"),
        ("\nv", "\n\u{FEFF}v"),
        ("\nv", "\nV"),
        (" ", "\t"),
        (" ", "   "),
        (" ", "\u{A0}"),
        ("-", "\u{2212}"),
        (".", ","),
        ("0.5", ".5"),
        ("0.5", "+5E-1"),
        ("0.5 4", "0.5, 4."),
        ("0.5 4", "0.5 4 1.0"),
        ("0.5 4", "0.5 4 0.2 0.3 0.4"),
        ("0.5 4", "0.5 \\\n4"),
        ("2 3", "2\\ \r\n  3"),
        ("3 4\n", "3 4"),
        ("3 4\n", "3 4\n\x1A"),
        ("1 2 3 4", "-4 -3 -2 -1"),
        ("1 2 3 4", "1/1 2//7 3/2/1 4/"),
        ("# floor", "# C:\\levels\\"),
        ("# floor", "o a # C:\\levels \\"),
        ("# floor", "mtllib C:\\levels\\"),
        (
            "# floor",
            "mtllib missing.mtl\nusemtl\no a\ng b\ns 1\nvt 0 1\nvn 0 1 0\nvp 1\nl 1 2\np 1",
        ),
    ];
    for (from, to) in changes {
        assert_reads_as_clean(CLEAN.replace(from, to));
    }
}

#[test]
fn a_line_that_continues_another_record_is_no_vertex_or_face() {
    for record in [
        "g a \\\nf b",
        "g a\\\nf b",
        "g a \\ \r\nv 1 2 3",
        "g \\\n  f \\\nv\\\nv",
        "vn 0 \\\n1 0",
        "l 1 \\\r2",
    ] {
        assert_reads_as_clean(CLEAN.replace("# floor", record));
        assert_reads_as_clean(CLEAN.replace("f 1", &format!("{record}\nf 1")));
    }
    assert_reads_as_clean(format!("{CLEAN}g a \\"));
}

#[test]
fn encodings_make_no_difference() {
    let marked = format!("\u{FEFF}{CLEAN}o 床\n");
    assert_reads_as_clean(&marked);
    assert_reads_as_clean(marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_reads_as_clean(marked.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    // Latin-1, then Shift JIS with a second byte that looks like a backslash.
    assert_reads_as_clean([b"o Stra\xDFe\ng \x95\x5C\n", &CLEAN.as_bytes()[8..]].concat());
}

#[test]
fn unmarked_utf16_and_utf32_are_refused_by_name() {
    let marked = format!("\u{FEFF}{CLEAN}");
    let files: [Vec<u8>; 4] = [
        CLEAN.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        CLEAN.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        marked.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
        marked.chars().flat_map(|c| u32::from(c).to_be_bytes()).collect(),
    ];
    for bytes in files {
        let parts = ["UTF-32", "UTF-16 without a byte order mark", "saved as UTF-8"];
        assert_refused(read(&bytes), &parts);
        assert_refused(TriMesh::from_obj_str(&landmark_common::decode_text(&bytes)), &parts);
    }
}

#[test]
fn faces_may_come_before_their_vertices() {
    assert_reads_as_clean(format!("f 1 2 3 4\n{}", CLEAN.replace("f 1 2 3 4", "")));
}

#[test]
fn unused_vertices_are_dropped_except_under_compat() {
    let text = format!("v 9e9 0 0\n{}v nan 0 0\n", CLEAN.replace("1 2 3 4", "2 3 4 5"));
    assert_reads_as_clean(&text);
    assert_eq!(read_compat(&text).vert_count, 6);
    assert_eq!(read_compat(&text).calculate_bounds().1.x, 9e9);
}

#[test]
fn errors_give_the_line_and_the_cause() {
    let faults: [(&str, &str, &[&str]); 12] = [
        ("0 0.5 4", "0 0.5", &["line 3:", "3 numbers", "has 2"]),
        ("0.5", "1.#QNAN", &["line 3:", "`1.#QNAN`"]),
        ("0.5", "0.5m", &["line 3:", "`0.5m`"]),
        ("0.5", "nan", &["line 3:", "vertex 2 is not finite"]),
        ("0.5", "1e39", &["line 3:", "not finite"]),
        ("v 0 0.5", "v0 0.5", &["line 3:", "blank"]),
        ("0.5 4\n", "0.5 4 ", &["line 3:", "`v`", "own line"]),
        ("3 4\n", "3 5\n", &["line 6:", "vertex 5", "4 vertices"]),
        ("f 1", "f 0", &["line 6:", "vertex 0", "from 1"]),
        ("f 1", "f -5", &["line 6:", "vertex -5"]),
        (" 3 4\n", "", &["line 6:", "has 2"]),
        ("3 4\n", "3\n4\n", &["line 7:", "`\\`"]),
    ];
    for (from, to, parts) in faults {
        for ending in ["\n", "\r\n", "\r"] {
            assert_refused(read(CLEAN.replace(from, to).replace('\n', ending)), parts);
        }
    }
    assert_refused(read(CLEAN.replace("f 1", "l 1")), &["4 vertices", "no faces"]);
}

fn face_text(outline: &[Vec3]) -> String {
    let mut text = String::new();
    outline.iter().for_each(|p| writeln!(text, "v {} {} {}", p.x, p.y, p.z).unwrap());
    (1..=outline.len()).fold(text + "f", |text, i| format!("{text} {i}"))
}

#[test]
fn a_concave_face_is_fanned_only_under_compat() {
    let dart = [(4.0, 0.0), (0.0, 0.0), (0.0, 4.0), (1.0, 1.0)].map(|(x, z)| Vec3::new(x, 0.0, z));
    let text = face_text(&dart) + "\nf 1 2 4";
    assert_eq!(read(&text).unwrap().surface_area(), 4.0 + 2.0);
    assert_eq!(read(&text).unwrap().indices[6..], [0, 1, 3]);
    assert_eq!(read_compat(&text).indices, [0, 1, 2, 0, 2, 3, 0, 1, 3]);
}

#[test]
fn only_a_concave_face_has_a_limit_on_its_corners() {
    let mut outline: Vec<_> = (0..9000).map(|i| Vec3::new(i as f32, 0.0, (i * i) as f32)).collect();
    assert_eq!(read(face_text(&outline)).unwrap().tri_count, 8998);
    outline[4000].z = 3.5e7;
    assert_refused(read(face_text(&outline)), &["line 9001:", "9000 corners", "8192"]);
}

fn plan(corners: &[(f32, f32)]) -> Vec<Vec3> {
    corners.iter().map(|&(x, z)| Vec3::new(x, 0.0, z)).collect()
}

#[test]
fn a_face_that_reaches_its_hole_by_a_slit_leaves_the_hole_open() {
    let outer = [(0.0, 0.0), (0.0, 9.0), (9.0, 9.0), (9.0, 0.0), (0.0, 0.0)];
    let hole = [(3.0, 3.0), (6.0, 3.0), (6.0, 6.0), (3.0, 6.0), (3.0, 3.0)];
    let mesh = read(face_text(&plan(&[outer, hole].concat()))).unwrap();
    assert_eq!(mesh.surface_area(), 81.0 - 9.0);
    assert!(mesh.raycast([4.0, 1.0, 5.0], [4.0, -1.0, 5.0]).is_none());
}

#[test]
fn a_face_that_crosses_itself_covers_both_its_lobes() {
    // The sides cross at (2, 4), on a slope of one in two.
    let bow_tie = plan(&[(0.0, 0.0), (3.0, 6.0), (1.0, 6.0), (4.0, 0.0)]);
    let sloping: Vec<_> = bow_tie.iter().map(|p| p.with_y(p.z / 2.0)).collect();
    let mesh = read(face_text(&sloping)).unwrap();
    assert_eq!(mesh.triangles().map(|corners| polygon_area_xz(&corners)).sum::<f32>(), 8.0 + 2.0);
    assert!(mesh.positions().any(|p| p == Vec3::new(2.0, 2.0, 4.0)));
}

#[test]
fn a_tangle_is_refused_before_it_is_cut() {
    let mut random = recast_test_levels::Random::new(1);
    let corner = |_| Vec3::new(random.range(0.0, 99.0), 0.0, random.range(0.0, 99.0));
    let tangle: Vec<_> = (0..8000).map(corner).collect();
    assert_refused(read(face_text(&tangle)), &["line 8001:", "cross", "limit of 8000"]);
    let mut folded = plan(&[(0.0, 9.0), (1.0, 1.0), (9.0, 9.0)]);
    folded.extend(tangle.iter().map(|corner| corner.with_z(0.0)));
    assert_refused(read(face_text(&folded)), &["cross", "limit of 8003"]);
}

#[test]
fn numbers_next_to_a_tie_round_to_the_nearer_float() {
    for word in [
        "8388608.5",
        "8388609.5",
        "8388608.5000001",
        "8388609.4999999",
        "-0.0000001",
        "7.0064923216240854e-46",
    ] {
        let mesh = read(format!("v {word} 0 0\nf 1 1 1\n")).unwrap();
        assert_eq!(mesh.vertices[0], word.parse::<f32>().unwrap(), "{word}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn triangles_cover_a_concave_face_once_in_any_plane(
        radii in prop::collection::vec(1.0_f32..9.0, 4..120),
        axes in prop::sample::select(vec![[0, 1, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0], [1, 0, 2]]),
    ) {
        let step = std::f32::consts::TAU / radii.len() as f32;
        let ray = |i: usize| Vec3::new((i as f32 * step).sin(), 0.0, (i as f32 * step).cos());
        let star: Vec<_> = radii.iter().enumerate().map(|(i, r)| ray(i) * r).collect();
        let turn = |p: Vec3| Vec3::from_array(axes.map(|k| p[k]));
        let mesh = read(face_text(&star.iter().copied().map(turn).collect::<Vec<_>>())).unwrap();
        let front = turn(Vec3::Z).cross(turn(Vec3::X));
        prop_assert!((mesh.surface_area() / polygon_area_xz(&star) - 1.0).abs() < 1e-4);
        prop_assert!(mesh.triangles().all(|[a, b, c]| (b - a).cross(c - a).dot(front) > -1e-3));
    }

    /// A histogram's outline has many corners in line, and each may have its own height.
    #[test]
    fn no_corner_of_a_concave_face_is_lost(
        bars in prop::collection::vec(1_u8..4, 1..30),
        first in any::<prop::sample::Index>(),
    ) {
        let bars = [&[4, 1, 4], &bars[..]].concat();
        let tops = bars.iter().zip(0_u8..).flat_map(|(&z, x)| [(x, z), (x + 1, z)]);
        let base = (0..=bars.len() as u8).rev().map(|x| (x, 0));
        let mut outline = plan(&tops.chain(base).map(|(x, z)| (x.into(), z.into())).collect::<Vec<_>>());
        outline.dedup();
        outline.iter_mut().for_each(|p| p.y = (p.x * 7.0 + p.z) % 3.0 / 100.0);
        let first = first.index(outline.len());
        outline.rotate_left(first);
        let mesh = read(face_text(&outline)).unwrap();
        prop_assert_eq!(mesh.positions().collect::<Vec<_>>(), outline);
        let area: f32 = mesh.triangles().map(|corners| polygon_area_xz(&corners)).sum();
        prop_assert_eq!(area, f32::from(bars.iter().sum::<u8>()));
    }

    /// Corners on a small grid repeat, line up and cross in every way.
    #[test]
    fn any_outline_gives_sound_triangles_within_its_box(
        corners in prop::collection::vec((0_u8..6, 0_u8..2, 0_u8..6), 4..=8),
        scale in prop::sample::select(vec![1.0, 0.1, 1e-40, 1e30]),
    ) {
        let point = |&(x, y, z): &(u8, u8, u8)| Vec3::new(x.into(), y.into(), z.into()) * scale;
        let mesh = read(face_text(&corners.iter().map(point).collect::<Vec<_>>()) + "\nf 1 1 1").unwrap();
        prop_assert!(validate_triangles(&mesh.vertices, &mesh.indices).is_ok());
        prop_assert!(mesh.vertices.iter().all(|v| (0.0..=5.0 * scale).contains(v)));
    }

    #[test]
    fn numbers_round_as_the_standard_library_rounds_them(
        word in "-?([0-9]{1,8}(\\.[0-9]{1,8})?|[0-9]{1,12}\\.[0-9]{0,25}(e-?[0-2]?[0-5])?)",
    ) {
        let mesh = read(format!("v {word} 0 0\nf 1 1 1")).unwrap();
        prop_assert_eq!(mesh.vertices[0].to_bits(), word.parse::<f32>().unwrap().to_bits());
    }

    #[test]
    fn damaged_text_is_refused_or_gives_a_sound_mesh(
        edits in prop::collection::vec((0..CLEAN.len(), "[-0-9vf/\\\\#.e \r\né]"), 1..5),
    ) {
        let mut chars: Vec<String> = CLEAN.chars().map(String::from).collect();
        edits.into_iter().for_each(|(at, new)| chars[at] = new);
        match read(chars.concat()) {
            Ok(mesh) => prop_assert!(validate_triangles(&mesh.vertices, &mesh.indices).is_ok()),
            Err(MeshError::Syntax { line, .. }) => prop_assert!((1..=11).contains(&line)),
            Err(other) => prop_assert!(other.to_string().contains("no faces"), "{}", other),
        }
    }
}
