//! The levels are what reference hashes and other crates' tests take them for.

use recast_test_levels::{Scene, TriMesh, mesh_path, small_levels, to_obj, town};

fn fingerprint(mesh: &TriMesh) -> u64 {
    let words = mesh.vertices.iter().map(|v| v.to_bits()).chain(mesh.indices.iter().copied());
    words.fold(0xCBF2_9CE4_8422_2325, |hash, w| (hash ^ u64::from(w)).wrapping_mul(0x100_0000_01B3))
}

#[test]
fn a_town_is_the_same_on_every_platform_and_differs_by_seed() {
    assert_eq!(fingerprint(&town(320.0, 1)), 14937929709255246721);
    assert_ne!(town(64.0, 1), town(64.0, 2));
}

#[test]
fn a_town_has_half_a_triangle_a_square_metre() {
    let triangles = town(320.0, 2).tri_count as f32;
    assert!((0.45..0.55).contains(&(triangles / (320.0 * 320.0))), "{triangles}");
}

#[test]
fn a_town_reads_back_from_obj_unchanged() {
    let mesh = town(96.0, 3);
    assert_eq!(TriMesh::from_obj_str(&to_obj(&mesh)).unwrap(), mesh);
}

#[test]
fn the_files_in_meshes_match_their_code() {
    for (name, _, scene) in small_levels() {
        let file = std::fs::read_to_string(mesh_path(name)).unwrap();
        assert!(TriMesh::from_obj_str(&file).unwrap() == scene.build(), "{name}");
    }
}

#[test]
fn floors_ramps_and_terrain_face_up() {
    let scene = Scene::new()
        .floor([0.0; 2], [2.0; 2], 0.0)
        .ramp([0.0; 3], [-3.0, 1.0, 2.0], 2.0)
        .terrain([0.0; 2], [5.0; 2], 2.0, |x, z| x - z);
    assert!(scene.build().triangles().all(|[a, b, c]| (b - a).cross(c - a).y > 0.0));
}

#[test]
fn a_box_faces_outwards() {
    let mesh = Scene::new().cuboid([1.0; 3], [3.0, 4.0, 5.0]).build();
    let volume: f32 = mesh.triangles().map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
    assert!((volume - 24.0).abs() < 1e-4, "{volume}");
}
