//! The generator's id changes exactly when the bake's output does.

use crate::worlds::*;

/// The hash of the reference bake under each generator, from 1. When the output changes, raise
/// `Artifact::GENERATOR` and add a line. Never edit one.
const HISTORY: [&str; 5] = [
    "20b4a4961df6a0e7f4c264e2ab1f4861",
    "88007c30feefb793c46069cc5ff2f59c",
    "454285a948eb145b0fa3d075f50f52a6",
    "81747b4d870f3d2213a573fc680ad905",
    "42cdec66296ee0bc73f7e831688fb79d",
];

/// Real levels with every kind of markup, in bounds that touch, overlap and stack.
fn reference() -> Scene {
    let level =
        |name| Geometry::new(TriMesh::from_obj(recast_test_levels::mesh_path(name)).unwrap());
    let tilt = Rotation::Degrees(Vec3::new(4.0, 25.0, -3.0));
    let tower = geometry(Shapes::new().cuboid([0.0, -3.0, 0.0], [7.0, 9.0, 6.0])).with_solid(true);
    let prefab = Scene { geometry: vec![tower], ..read_sample(SAMPLE).unwrap() };
    Scene::new()
        .with_geometry(level("village.obj"))
        .with_geometry(level("two_storeys.obj").with_transform(Transform::at(at(-40.0, -30.0))))
        .with_include(
            Include::new("p", prefab)
                .with_transform(Transform { translation: at(15.0, 40.0), rotation: tilt }),
        )
        .with_area(Area::new("pit", [20.0, -2.0, 20.0], [24.0, 2.0, 23.0]).with_blocked(true))
        .with_bounds(Bounds::new("low", [-50.0, -9.0, -50.0], [50.0, 2.0, 70.0]))
        .with_bounds(Bounds::new("high", [-50.0, 2.0, -50.0], [50.0, 30.0, 70.0]))
        .with_bounds(strip("east", 44.0, 100.0))
        .with_bounds(strip("sliver", 70.0, 70.4))
        .with_bounds(strip("rat", 5.0, 30.0).with_agent(small()))
}

fn output_hash() -> String {
    let (scene, mut hasher) = (reference(), blake3::Hasher::new());
    for bounds in &scene.bounds {
        // All but the generator's own id and the hash that covers it.
        let bytes = scene.bake(&bounds.name).unwrap().to_bytes().unwrap();
        hasher.update(&bytes[12..44]).update(&bytes[76..]);
    }
    hasher.finalize().to_hex()[..32].into()
}

#[test]
fn the_generator_changes_exactly_when_the_output_does() {
    assert_eq!(HISTORY.len(), Artifact::GENERATOR as usize, "each generator needs its hash");
    assert!(
        HISTORY.windows(2).all(|pair| pair[0] != pair[1]),
        "a new generator, but the same output"
    );
    assert_eq!(HISTORY.last(), Some(&&output_hash()[..]), "a new output needs a new generator");
}

#[cfg(all(feature = "parallel", not(target_family = "wasm")))]
#[test]
fn the_bytes_do_not_depend_on_the_threads() {
    let on = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    assert_eq!(on(1).install(output_hash), on(5).install(output_hash));
}
