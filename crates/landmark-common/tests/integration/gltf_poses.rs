//! Skins and morph targets, in the pose that a viewer first shows.

use gltf::json::{Value, deserialize};
use landmark_common::{ImportOptions, Level, MeshError, TriMesh, Vec3, validate_triangles};
use proptest::prelude::*;

use crate::gltf::upward_area;
use crate::{assert_refused, seeded};

/// A floor of 10 by 10 whose node is at x = 100, and whose only joint, `bone`, is at the origin.
const SKINNED: &str = include_str!("../samples/skin_node_transform.gltf");
/// That floor with one morph target, which lifts it by 5 and has the weight 1.
const MORPHED: &str = include_str!("../samples/morph_default_weight.gltf");

fn read(json: &str) -> Result<TriMesh, MeshError> {
    TriMesh::from_bytes(json.as_bytes(), &ImportOptions::default())
}

#[test]
fn joints_place_a_skin_and_its_node_does_not() {
    let floor = |min: [f32; 3]| (Vec3::from(min), Vec3::from(min) + Vec3::new(10.0, 0.0, 10.0));
    let bone = r#"{"name": "bone"}"#;
    let cases = [
        (bone, bone, floor([0.0, 0.0, 0.0])),
        (bone, r#"{"translation": [1, 2, 3]}"#, floor([1.0, 2.0, 3.0])),
        (bone, r#"{"scale": [-1, 1, 1]}"#, floor([-10.0, 0.0, 0.0])),
        (r#""translation": [100, 0, 0]"#, r#""scale": [-1, 1, 1]"#, floor([0.0, 0.0, 0.0])),
        (r#", "inverseBindMatrices": 4"#, "", floor([0.0, 0.0, 0.0])),
        (r#", "JOINTS_0": 0, "WEIGHTS_0": 1"#, "", floor([100.0, 0.0, 0.0])),
    ];
    for (from, to, bounds) in cases {
        assert!(SKINNED.contains(from));
        let mesh = read(&SKINNED.replace(from, to)).unwrap();
        assert_eq!((mesh.calculate_bounds(), upward_area(&mesh)), (bounds, 100.0), "{to}");
    }
}

#[test]
fn a_quantized_figure_gets_its_size_from_its_inverse_bind_matrix() {
    let bytes = include_bytes!("../samples/floor_and_npc.quantized.glb");
    let mesh = TriMesh::from_bytes(bytes, &ImportOptions::default()).unwrap();
    let figure = mesh.triangles().take(12).flatten();
    let (min, max) = landmark_common::geometry::bounds(figure).unwrap();
    assert!(min.abs_diff_eq(Vec3::new(4.0, 0.0, 4.0), 1e-3), "{min}");
    assert!(max.abs_diff_eq(Vec3::new(4.6, 1.8, 4.6), 1e-3), "{max}");
}

#[test]
fn default_weights_apply_and_a_nodes_own_come_first() {
    let heights = |nodes: &str| {
        let json = MORPHED.replace(r#"[{"mesh": 0}]"#, nodes).replace(r#""scenes""#, r#""x""#);
        read(&json).unwrap().positions().step_by(4).map(|p| p.y).collect::<Vec<_>>()
    };
    assert_eq!(heights(r#"[{"mesh": 0}]"#), [5.0]);
    let nodes = r#"[{"mesh": 0, "weights": [0]}, {"mesh": 0, "weights": [-0.5]},
        {"mesh": 0, "scale": [2, 2, 2]}, {"mesh": 0, "weights": [0]}]"#;
    assert_eq!(heights(nodes), [0.0, -2.5, 10.0, 0.0]);
    assert_eq!(read(&MORPHED.replace(r#", "weights": [1]"#, "")).unwrap().vertices[1], 0.0);
}

/// One triangle with a morph target, shared by two joints that are in different sets. The second
/// joint is a child of the first, and neither is in the scene.
const ARM: &str = r#"{"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],
"nodes":[{"mesh":0,"skin":0},{"translation":[0,4,0],"children":[2]},{"scale":[3,1,1]}],
"skins":[{"joints":[1,2]}],
"meshes":[{"weights":[1],"primitives":[{"targets":[{"POSITION":0}],
"attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":3,"JOINTS_1":2,"WEIGHTS_1":3}}]}],
"accessors":[{"bufferView":0,"componentType":5121,"count":3,"type":"VEC3"},
{"componentType":5121,"count":3,"type":"VEC4"},
{"bufferView":0,"byteOffset":9,"componentType":5121,"count":3,"type":"VEC4"},
{"bufferView":0,"byteOffset":21,"componentType":5121,"normalized":true,"count":3,"type":"VEC4"}],
"bufferViews":[{"buffer":0,"byteLength":33}],"buffers":[{"byteLength":33,"uri":"arm.bin"}]}"#;

fn read_arm(json: &str) -> Result<TriMesh, MeshError> {
    let buffer =
        [vec![0, 0, 0, 0, 0, 1, 1, 0, 0], [1, 0, 0, 0].repeat(3), [127, 0, 0, 0].repeat(3)];
    let level = Level::from_bytes(json.as_bytes(), &Default::default(), |_| Some(buffer.concat()));
    level.map(|level| level.mesh)
}

#[test]
fn a_vertex_is_morphed_and_then_blended_between_its_joints() {
    // The target doubles each position. Along x, the mean of the joints' scales doubles it again.
    assert_eq!(read_arm(ARM).unwrap().vertices, [0.0, 4.0, 0.0, 0.0, 4.0, 2.0, 4.0, 4.0, 0.0]);
}

#[test]
fn a_pose_that_contradicts_itself_is_refused_with_the_part_at_fault() {
    let faults = [
        (r#""skin":0"#, r#""skin":3"#, "skin 3"),
        ("[1,2]", "[1]", "joint 1 of a skin of 1"),
        ("[1,2]", "[1,9]", "node 9"),
        (r#""scale""#, r#""children":[1],"scale""#, "cycle"),
        (r#"true,"count":3"#, r#"true,"count":2"#, "accessor 3 has 2 elements"),
    ];
    for (from, to, part) in faults {
        assert_refused(read_arm(&ARM.replace(from, to)), &[part]);
    }
}

#[test]
fn morph_targets_count_towards_the_limit() {
    let mut json: Value = deserialize::from_str(ARM).unwrap();
    let mesh = &mut json["meshes"][0];
    mesh["weights"] = vec![1; 200].into();
    mesh["primitives"][0]["targets"] =
        vec![mesh["primitives"][0]["targets"][0].clone(); 200].into();
    json["accessors"][0]["count"] = 1_000_000.into();
    assert_refused(read_arm(&json.to_string()), &["morph target", "limit of 100000000"]);
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_pose_with_wrong_numbers_is_refused_or_gives_a_sound_mesh(
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0_u8..5), 1..4),
    ) {
        let mut bytes = ARM.as_bytes().to_vec();
        let digits: Vec<_> = (0..bytes.len()).filter(|&i| bytes[i].is_ascii_digit()).collect();
        edits.into_iter().for_each(|(place, digit)| bytes[*place.get(&digits)] = b'0' + digit);
        if let Ok(mesh) = read_arm(std::str::from_utf8(&bytes).unwrap()) {
            prop_assert!(validate_triangles(&mesh.vertices, &mesh.indices).is_ok());
        }
    }
}
