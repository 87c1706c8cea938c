//! An artifact's bytes, and when it is stale.

use proptest::prelude::*;

use crate::worlds::*;

/// The hash is at 44, and covers all else.
fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let hash = blake3::Hasher::new().update(&bytes[..44]).update(&bytes[76..]).finalize();
    bytes[44..76].copy_from_slice(hash.as_bytes());
    bytes
}

fn sample_bytes() -> Vec<u8> {
    include_bytes!("../samples/human-v1.nav").into()
}

#[test]
fn the_first_version_loads_without_a_scene_and_is_written_back_the_same() {
    let artifact = Artifact::from_bytes(&sample_bytes()).unwrap();
    assert_eq!(artifact.bounds().samples, [Sample::new("across", at(3.0, 5.0), at(57.0, 5.0))]);
    assert_eq!(
        artifact.links().map(|link| link.id).collect::<Vec<_>>(),
        ["gatehouse/ladder", "zipline"]
    );
    assert_eq!(artifact.to_bytes().unwrap(), sample_bytes());

    let navigator = Navigator::new();
    navigator.load(&artifact).unwrap();
    let found = path(&navigator, at(3.0, 5.0), at(57.0, 5.0));
    assert_eq!((found.length, found.links), (54.0, vec!["zipline".into()]));
}

#[test]
fn another_generators_artifact_loads_but_is_not_fresh_and_is_not_reused() {
    let scene = read_sample(SAMPLE).unwrap();
    let mut older = bytes(&scene, "human");
    older[8..12].copy_from_slice(&(Artifact::GENERATOR - 1).to_le_bytes());
    let older = Artifact::from_bytes(&resealed(older)).unwrap();
    assert_eq!(older.freshness(&scene).unwrap(), Freshness::OtherGenerator);

    let navigator = Navigator::new();
    navigator.load(&older).unwrap();
    assert!(is_on_mesh(&navigator, at(10.0, 5.0)));
    assert!(matches!(navigator.bake(&scene, "human"), BakeOutcome::Baked { changed_tiles: 4 }));
}

#[test]
fn an_artifact_is_saved_and_loaded_and_a_missing_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("human.nav");
    assert_says(Artifact::load(&file), &["human.nav"]);
    Artifact::from_bytes(&sample_bytes()).unwrap().save(&file).unwrap();
    assert_eq!(Artifact::load(&file).unwrap().to_bytes().unwrap(), sample_bytes());
}

#[test]
fn a_newer_schema_is_refused_as_such() {
    let mut newer = sample_bytes();
    newer[4] = 2;
    assert_says(Artifact::from_bytes(&resealed(newer)), &["schema 2", "upgrade"]);
}

#[test]
fn a_cut_or_a_changed_byte_anywhere_is_noticed() {
    let whole = sample_bytes();
    for at in 0..whole.len() {
        let mut changed = whole.clone();
        changed[at] ^= 0x10;
        assert_says(Artifact::from_bytes(&changed), &["malformed"]);
        assert_says(Artifact::from_bytes(&whole[..at]), &["malformed"]);
    }
}

fn near_and_far() -> Scene {
    let bounds = vec![Bounds::new("near", [0.0, -2.0, 0.0], [30.0, 5.0, 10.0])];
    Scene { bounds, ..scene_of(floor(30.0, 10.0).floor([100.0, 0.0], [130.0, 10.0], 0.0)) }
}

/// One edit of each kind, at `place`.
fn edits(place: Vec3) -> [Scene; 5] {
    let (scene, max) = (near_and_far, place + 2.0);
    let mut one_file = scene();
    let mut mesh = TriMesh::clone(one_file.geometry[0].mesh());
    mesh.append(&Shapes::new().cuboid(place.into(), max.into()).build());
    one_file.geometry[0] = Geometry::new(mesh);
    [
        one_file,
        scene().with_geometry(
            geometry(Shapes::new().cuboid(place.into(), max.into())).with_solid(true),
        ),
        scene().with_obstacle(Obstacle::new(place, max)),
        scene().with_area(Area::new("mud", place, max).with_cost(2.0)),
        scene().with_link(Link::new("hop", place, max)),
    ]
}

#[test]
fn a_distant_edit_leaves_an_artifact_fresh_and_its_bytes_the_same() {
    let artifact = near_and_far().bake("near").unwrap();
    let mut renamed = near_and_far().with_bounds(strip("far", 100.0, 130.0));
    renamed.bounds[0].output = Some("elsewhere.nav".into());
    let places =
        [at(110.0, 4.0), at(33.0, 4.0), Vec3::new(10.0, 30.0, 4.0), Vec3::new(10.0, -30.0, 4.0)];
    for scene in places.into_iter().flat_map(edits).chain([renamed]) {
        assert_eq!(artifact.freshness(&scene).unwrap(), Freshness::Fresh);
        assert_eq!(bytes(&scene, "near"), artifact.to_bytes().unwrap());
    }
}

#[test]
fn an_edit_in_the_bounds_or_to_its_settings_makes_it_stale() {
    let artifact = near_and_far().bake("near").unwrap();
    let changed = |change: fn(Bounds) -> Bounds| Scene {
        bounds: vec![change(near_and_far().bounds.remove(0))],
        ..near_and_far()
    };
    let settings = [
        changed(|bounds| bounds.with_agent(AgentProfile::default().with_max_slope(44.0))),
        changed(|bounds| bounds.with_sample(Sample::new("s", Vec3::ZERO, Vec3::ONE))),
        changed(|_| Bounds::new("near", [0.0, -2.0, 0.0], [31.0, 5.0, 10.0])),
    ];
    for scene in edits(at(10.0, 4.0)).into_iter().chain(settings) {
        assert_eq!(artifact.freshness(&scene).unwrap(), Freshness::Stale);
    }
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn whatever_loads_despite_its_hash_is_safe_to_use(at in 76usize..400, byte: u8) {
        let mut forged = sample_bytes();
        forged[at] = byte;
        match Artifact::from_bytes(&resealed(forged)) {
            Ok(artifact) => prop_assert!(validate(&[artifact]).is_ok()),
            Err(error) => prop_assert!(matches!(error, SceneError::MalformedArtifact(_))),
        }
    }

    /// A kept tile is right only if its hash holds everything that its bake reads.
    #[test]
    fn a_rebake_after_any_edit_equals_a_fresh_bake(
        kind in 0usize..5, x in -5f32..35.0, y in -6f32..9.0, z in -5f32..13.0, nudge in -0.4f32..0.4,
    ) {
        let [before, after] = [0.0, nudge].map(|by| edits(Vec3::new(x, y, z) + by)[kind].clone());
        for earlier in [near_and_far(), before] {
            let rebaked = after.rebake("near", Some(&earlier.bake("near").unwrap())).unwrap();
            prop_assert!(rebaked.to_bytes().unwrap() == bytes(&after, "near"));
        }
    }
}
