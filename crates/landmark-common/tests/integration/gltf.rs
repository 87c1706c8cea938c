use base64::Engine;
use landmark_common::{ImportOptions, Level, MeshError, TriMesh, Vec3, validate_triangles};
use proptest::prelude::*;

use crate::{assert_refused, seeded};

/// Accessors: 0 a unit square's corners in strip order, 1 its indices as a list, 2 as a fan,
/// 3 the corners as normalised bytes, 4 the corners with the last replaced by the first.
const SCENE: &str = r#"{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]},{}],"nodes":NODES,
"meshes":[{"primitives":[{"attributes":{"POSITION":0},"indices":1}]}],
"accessors":[{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3"},
{"bufferView":1,"componentType":5121,"count":6,"type":"SCALAR"},
{"bufferView":1,"byteOffset":6,"componentType":5121,"count":4,"type":"SCALAR"},
{"bufferView":2,"componentType":5121,"normalized":true,"count":4,"type":"VEC3"},
{"bufferView":0,"componentType":5126,"count":4,"type":"VEC3","sparse":{"count":1,
"indices":{"bufferView":1,"byteOffset":5,"componentType":5121},"values":{"bufferView":0}}}],
"bufferViews":[{"buffer":0,"byteLength":48},{"buffer":0,"byteOffset":48,"byteLength":12},
{"buffer":0,"byteOffset":60,"byteLength":16,"byteStride":4}],"buffers":[{"byteLength":76}]}"#;

pub(crate) fn buffer() -> Vec<u8> {
    let corners = [0.0_f32, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0, 1.0];
    let mut bytes: Vec<u8> = corners.iter().flat_map(|v| v.to_le_bytes()).collect();
    bytes.extend([0, 1, 2, 2, 1, 3, 0, 1, 3, 2, 0, 0]);
    bytes.extend([0, 0, 0, 9, 0, 0, 255, 9, 255, 0, 0, 9, 255, 0, 255, 9]);
    bytes
}

fn with_nodes(nodes: &str) -> String {
    SCENE.replace("NODES", nodes)
}

pub(crate) fn square() -> String {
    with_nodes(r#"[{"mesh":0}]"#)
}

fn glb(json: &str) -> Vec<u8> {
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    gltf::Glb { header, json: json.as_bytes().into(), bin: Some(buffer().into()) }.to_vec().unwrap()
}

fn read(json: &str) -> Result<TriMesh, MeshError> {
    TriMesh::from_bytes(&glb(json), &ImportOptions::default())
}

/// The area of the faces that point up, less that of those that point down.
pub(crate) fn upward_area(mesh: &TriMesh) -> f32 {
    mesh.triangles().map(|[a, b, c]| (b - a).cross(c - a).y / 2.0).sum()
}

#[test]
fn lists_strips_fans_and_quantized_positions_give_the_same_square() {
    for primitive in [
        r#""POSITION":0},"indices":1"#,
        r#""POSITION":0},"mode":5"#,
        r#""POSITION":0},"mode":6,"indices":2"#,
        r#""POSITION":3},"indices":1"#,
        r#""POSITION":0},"mode":1},{"attributes":{"POSITION":0},"indices":1"#,
    ] {
        let mesh = read(&square().replace(r#""POSITION":0},"indices":1"#, primitive)).unwrap();
        assert_eq!((mesh.tri_count, upward_area(&mesh)), (2, 1.0), "{primitive}");
        assert_eq!(mesh.calculate_bounds(), (Vec3::ZERO, Vec3::new(1.0, 0.0, 1.0)));
    }
}

#[test]
fn sparse_values_replace_the_plain_ones() {
    let mesh = read(&square().replace(r#""POSITION":0"#, r#""POSITION":4"#)).unwrap();
    assert_eq!(mesh.positions().collect::<Vec<_>>(), [Vec3::ZERO, Vec3::Z, Vec3::X, Vec3::ZERO]);
}

#[test]
fn transforms_apply_from_child_to_parent() {
    let nodes = r#"[{"children":[1],"matrix":[2,0,0,0,0,2,0,0,0,0,2,0,10,20,30,1]},
        {"mesh":0,"translation":[1,0,0],"rotation":[0,0.7071068,0,0.7071068],"scale":[3,1,1]}]"#;
    let (min, max) = read(&with_nodes(nodes)).unwrap().calculate_bounds();
    assert!(min.abs_diff_eq(Vec3::new(12.0, 20.0, 24.0), 1e-5), "{min}");
    assert!(max.abs_diff_eq(Vec3::new(14.0, 20.0, 30.0), 1e-5), "{max}");
}

#[test]
fn a_floor_mirrored_once_or_twice_still_faces_up() {
    let nodes = r#"[{"mesh":0,"scale":[-1,1,1],"children":[1]},{"mesh":0,"scale":[1,1,-2]}]"#;
    assert_eq!(upward_area(&read(&with_nodes(nodes)).unwrap()), 3.0);
}

#[test]
fn gpu_instances_are_all_placed() {
    let nodes = r#"[{"mesh":0,"scale":[2,2,2],
        "extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":0}}}}]"#;
    let mesh = read(&with_nodes(nodes)).unwrap();
    assert_eq!((mesh.tri_count, mesh.calculate_bounds().1), (8, Vec3::new(4.0, 0.0, 4.0)));
}

#[test]
fn a_name_selects_a_node_with_its_children_where_they_stand() {
    let nodes = r#"[{"name":"world","mesh":0,"translation":[5,0,0],"children":[1,3]},
        {"name":"level","children":[2]},{"mesh":0},{"name":"sky","mesh":0}]"#;
    let select = |name| {
        TriMesh::from_bytes(&glb(&with_nodes(nodes)), &ImportOptions::default().with_nodes([name]))
    };
    let mesh = select("level").unwrap();
    assert_eq!((mesh.tri_count, mesh.calculate_bounds().0.x), (2, 5.0));
    assert_refused(select("Level"), &["\"Level\"", "world, level, sky"]);
}

#[test]
fn buffers_may_be_embedded_or_in_another_file() {
    let with_uri = |uri: &str| square().replace(":76", &format!(r#":76,"uri":"{uri}""#));
    let load = |json: String| {
        let file = |path: &str| (path == "a b.bin").then(buffer);
        Level::from_bytes(json.as_bytes(), &ImportOptions::default(), file).map(|level| level.mesh)
    };
    let data = base64::engine::general_purpose::STANDARD.encode(buffer());
    let expected = read(&square()).unwrap();
    assert_eq!(
        load(with_uri(&format!("data:application/gltf-buffer;base64,{data}"))).unwrap(),
        expected
    );
    assert_eq!(load(format!("\u{FEFF}{}", with_uri("a%20b.bin"))).unwrap(), expected);
    assert_refused(load(with_uri("lost.bin")), &["lost.bin"]);
}

#[test]
fn only_extensions_that_shape_geometry_matter() {
    let requiring = |name| {
        let broken_looks = r#""textures":[{}],"materials":7,"images":[{"uri":"lost.png"}]"#;
        let extra = format!(r#""extensionsRequired":["{name}"],{broken_looks},"scenes""#);
        read(&square().replace(r#""scenes""#, &extra))
    };
    for name in [
        "KHR_texture_basisu",
        "KHR_materials_sheen",
        "KHR_mesh_quantization",
        "GODOT_single_root",
        "KHR_node_selectability",
    ] {
        assert_eq!(requiring(name).unwrap().tri_count, 2);
    }
    for name in ["KHR_draco_mesh_compression", "EXT_meshopt_compression"] {
        assert_refused(requiring(name), &[name]);
    }
}

#[test]
fn what_the_format_allows_is_read() {
    let files: [(&[u8], usize); 4] = [
        // A hidden node still stands in the way.
        (include_bytes!("../samples/hidden_node_required.gltf"), 2 + 12),
        (include_bytes!("../samples/physics_shapes.gltf"), 2),
        (include_bytes!("../samples/integers_as_decimals.gltf"), 2),
        (include_bytes!("../samples/second_chunk_unknown.glb"), 2),
    ];
    for (bytes, triangles) in files {
        let mesh = TriMesh::from_bytes(bytes, &ImportOptions::default()).unwrap();
        assert_eq!((mesh.tri_count, upward_area(&mesh)), (triangles, 100.0));
    }
}

#[test]
fn any_integer_may_be_written_as_a_decimal() {
    let changes = [(":0", ":0.0"), (":4,", ":4e0,"), (":5126", ":5.126E3"), ("[0]", "[0.0]")];
    let json = changes.iter().fold(square(), |json, (from, to)| json.replace(from, to));
    assert_eq!(read(&json).unwrap(), read(&square()).unwrap());
    assert_refused(read(&square().replace(":4,", ":4.5,")), &["4.5"]);
}

#[test]
fn a_chunk_of_an_unknown_kind_is_passed_over_wherever_it_is() {
    let plain = glb(&square());
    for place in [plain.len() - 8 - buffer().len(), plain.len()] {
        let mut bytes = [&plain[..place], b"\x04\0\0\0NOTEtext", &plain[place..]].concat();
        let length = bytes.len() as u32;
        bytes[8..12].copy_from_slice(&length.to_le_bytes());
        let mesh = TriMesh::from_bytes(&bytes, &ImportOptions::default());
        assert_eq!(mesh.unwrap(), read(&square()).unwrap());
    }
}

#[test]
fn a_file_that_contradicts_itself_is_refused_with_the_part_at_fault() {
    let faults = [
        (r#"{"mesh":0}"#, r#"{"mesh":7}"#, "mesh 7"),
        (r#"{"mesh":0}"#, r#"{"mesh":0,"children":[0]}"#, "node 0"),
        (r#""count":6"#, r#""count":60"#, "accessor 1"),
        (r#""count":4"#, r#""count":3"#, "only 3"),
        (r#""count":6"#, r#""count":6000000000"#, "limit of 100000000"),
        (r#""byteLength":48"#, r#""byteLength":480"#, "buffer view 0"),
        ("2.0", "1.0", "version 2"),
    ];
    for (from, to, part) in faults {
        assert_refused(read(&square().replace(from, to)), &[part]);
    }
}

#[test]
fn a_glb_cut_at_any_length_is_refused() {
    let bytes = glb(&square());
    assert!(
        (0..bytes.len()).all(|n| TriMesh::from_bytes(&bytes[..n], &Default::default()).is_err())
    );
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_glb_with_wrong_numbers_is_refused_or_gives_a_sound_mesh(
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0_u8..10), 1..4),
    ) {
        let mut bytes = glb(&square());
        let numbers: Vec<_> = (0..bytes.len()).filter(|&i| matches!(bytes[i], 0..9 | b'0'..=b'9')).collect();
        for (place, digit) in edits {
            let byte = &mut bytes[*place.get(&numbers)];
            *byte = if byte.is_ascii_digit() { b'0' + digit } else { digit };
        }
        if let Ok(mesh) = TriMesh::from_bytes(&bytes, &ImportOptions::default()) {
            prop_assert!(validate_triangles(&mesh.vertices, &mesh.indices).is_ok());
        }
    }
}
