//! Solids that are inside out behind a double-sided material.

use landmark_common::{ImportOptions, Level, Vec3};

/// A tetrahedron that faces inwards, with its corners split as exporters split them. Meshes: 0 all
/// of it, double-sided; 1 all of it, one-sided; 2 three of its faces, double-sided.
const SCENE: &str = r#"{"asset":{"version":"2.0"},"nodes":[NODES],
"materials":[{"doubleSided":true},{}],
"meshes":[{"primitives":[{"attributes":{"POSITION":0},"material":0}]},
{"primitives":[{"attributes":{"POSITION":0},"material":1}]},
{"primitives":[{"attributes":{"POSITION":1},"material":0}]}],
"accessors":[{"bufferView":0,"componentType":5126,"count":12,"type":"VEC3"},
{"bufferView":0,"componentType":5126,"count":9,"type":"VEC3"}],
"bufferViews":[{"buffer":0,"byteLength":144}],"buffers":[{"byteLength":144,"uri":"b"}]}"#;

const MIRRORED: &str = r#"{"mesh":0,"scale":[-1,1,1]}"#;
const PLAIN: &str = r#"{"mesh":0,"translation":[5,0,0]}"#;

/// For each node, whether the sloping top of its tetrahedron faces up.
fn tops_face_up(nodes: &[&str]) -> Vec<bool> {
    let [o, x, y, z] = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|corner| corner.to_array());
    let corners = [x, z, y, o, x, y, o, y, z, o, z, x];
    let bytes: Vec<_> = corners.as_flattened().iter().flat_map(|v| v.to_le_bytes()).collect();
    let json = SCENE.replace("NODES", &nodes.join(","));
    let level =
        Level::from_bytes(json.as_bytes(), &ImportOptions::default(), |_| Some(bytes.clone()));
    let mesh = level.unwrap().mesh;
    let normals = mesh.triangles().map(|[a, b, c]| (b - a).cross(c - a));
    normals.filter(|normal| normal.x != 0.0 && normal.y != 0.0).map(|top| top.y > 0.0).collect()
}

#[test]
fn a_mirrored_solid_is_turned_and_so_is_its_unmirrored_twin() {
    assert_eq!(tops_face_up(&[MIRRORED, PLAIN]), [true, true]);
}

#[test]
fn what_is_one_sided_or_open_keeps_its_winding() {
    let one_sided = r#"{"mesh":1,"scale":[-1,1,1],"translation":[5,0,0]}"#;
    let open = r#"{"mesh":2,"scale":[-1,1,1],"translation":[9,0,0]}"#;
    assert_eq!(tops_face_up(&[MIRRORED, one_sided, open]), [true, false, false]);
}

#[test]
fn what_may_be_a_sealed_room_keeps_its_winding() {
    let room = r#"{"mesh":0,"scale":[40,40,40],"translation":[-5,0,-5]}"#;
    assert_eq!(tops_face_up(&[room, MIRRORED]), [false, true]);
    assert_eq!(tops_face_up(&[MIRRORED]), [false]);
    assert_eq!(tops_face_up(&[PLAIN, r#"{"mesh":0}"#]), [false, false]);
}
