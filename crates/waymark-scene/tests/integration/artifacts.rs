//! An artifact's bytes, and when it is stale.

use proptest::prelude::*;
use recast_test_levels::Random;

use crate::worlds::*;

/// The hash is at 44, and covers all else.
fn resealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let hash = blake3::Hasher::new().update(&bytes[..44]).update(&bytes[76..]).finalize();
    bytes[44..76].copy_from_slice(hash.as_bytes());
    bytes
}

/// Where the first piece of a bounds named `all` has its hash: after the name, the agent, six empty
/// parts, the count of pieces and its place.
const PIECE_HASH: std::ops::Range<usize> = 113..129;

fn sample_bytes() -> Vec<u8> {
    include_bytes!("../samples/human-v1.nav").into()
}

/// It was baked from `scene-v2.toml`.
const SECOND_VERSION: &[u8] = include_bytes!("../samples/human-v2.nav");

fn loaded(bytes: &[u8]) -> Navigator {
    let navigator = Navigator::new();
    navigator.load(&Artifact::from_bytes(bytes).unwrap()).unwrap();
    navigator
}

#[test]
fn the_second_version_loads_with_its_obstacles_and_areas() {
    let navigator = loaded(SECOND_VERSION);
    let is_free = [at(10.0, 7.0), at(10.0, 7.2), at(21.0, 4.0), at(47.0, 4.0)];
    assert_eq!(is_free.map(|point| is_on_mesh(&navigator, point)), [false, true, false, false]);
    assert_near(area_that_costs(&navigator, 4.0), 9.0 * std::f32::consts::PI, 1.0);
    assert_eq!(path(&navigator, at(3.0, 1.0), at(57.0, 1.0)).status, PathStatus::Full);
}

#[test]
fn the_first_version_keeps_its_costs_beside_others_and_through_a_save() {
    let again = Artifact::from_bytes(&sample_bytes()).unwrap().to_bytes().unwrap();
    let elsewhere = scene_of(Shapes::new().floor([0.0, 50.0], [20.0, 70.0], 0.0))
        .with_area(Area::new("road", [5.0, -1.0, 55.0], [9.0, 1.0, 59.0]).with_cost(0.5));
    for bytes in [sample_bytes(), again] {
        let navigator = baked(&elsewhere);
        navigator.load(&Artifact::from_bytes(&bytes).unwrap()).unwrap();
        // The mud is 2 by 4 in whole cells, less the radius along the floor's edge.
        assert_near(area_that_costs(&navigator, 5.0), 2.0 * 3.4, 1.2);
        assert_near(area_that_costs(&navigator, 0.5), 16.0, 0.01);
        assert!(!is_on_mesh(&navigator, at(4.5, 1.5)));
    }
}

#[test]
fn ground_that_the_first_version_shares_with_a_fresh_bounds_is_there_once() {
    let mut scene = read_sample(SAMPLE).unwrap();
    (scene.bounds[0].name, scene.links) = ("fresh".into(), Vec::new());
    scene.obstacles.push(Obstacle::new([44.0, 0.0, -1.0], [45.0, 3.0, 11.0]));
    let navigator = loaded(&sample_bytes());
    navigator.bake(&scene, "fresh").into_result().unwrap();
    assert_near(area_that_costs(&navigator, 1.0), area_that_costs(&baked(&scene), 1.0), 5.0);
    assert!(!is_on_mesh(&navigator, at(44.5, 5.0)));

    // A storey above has the same rectangles, but not the same ground.
    let storey = scene_of(Shapes::new().floor([0.0; 2], [60.0, 10.0], 10.0));
    let navigator = loaded(&sample_bytes());
    navigator.bake(&Scene { bounds: scene.bounds, ..storey }, "fresh").into_result().unwrap();
    assert_eq!([0.0, 10.0].map(|y| is_on_mesh(&navigator, Vec3::new(10.0, y, 5.0))), [true; 2]);
}

#[test]
fn the_first_version_loads_without_a_scene() {
    let artifact = Artifact::from_bytes(&sample_bytes()).unwrap();
    assert_eq!(artifact.bounds().samples, [Sample::new("across", at(3.0, 5.0), at(57.0, 5.0))]);
    assert_eq!(
        artifact.links().map(|link| link.id).collect::<Vec<_>>(),
        ["gatehouse/ladder", "zipline"]
    );
    let navigator = loaded(&sample_bytes());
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

    // With the same hashes, it has the polygons of a narrower floor.
    let [wide, narrow] =
        [15.0, 11.0].map(|z| scene_of(Shapes::new().floor([5.0; 2], [15.0, z], 0.0)));
    let (mut forged, real) = (bytes(&narrow, "all"), bytes(&wide, "all"));
    forged[PIECE_HASH].copy_from_slice(&real[PIECE_HASH]);
    for (generator, is_reused) in [(Artifact::GENERATOR, true), (Artifact::GENERATOR - 1, false)] {
        forged[8..12].copy_from_slice(&generator.to_le_bytes());
        let navigator = loaded(&resealed(forged.clone()));
        navigator.bake(&wide, "all").into_result().unwrap();
        assert_eq!(is_on_mesh(&navigator, at(9.0, 13.0)), !is_reused);
    }
}

#[test]
fn an_artifact_is_saved_and_loaded_and_a_missing_file_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("human.nav");
    assert_says(Artifact::load(&file), &["human.nav"]);
    Artifact::from_bytes(SECOND_VERSION).unwrap().save(&file).unwrap();
    assert_eq!(Artifact::load(&file).unwrap().to_bytes().unwrap(), SECOND_VERSION);
}

#[test]
fn a_newer_schema_is_refused_as_such() {
    let mut newer = sample_bytes();
    newer[4] = 8;
    assert_says(Artifact::from_bytes(&resealed(newer)), &["schema 8", "upgrade"]);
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
    #![proptest_config(cases(400))]

    #[test]
    fn whatever_loads_despite_its_hash_is_safe_to_use(at in 76usize..600, byte: u8, is_first: bool) {
        let mut forged = if is_first { sample_bytes() } else { SECOND_VERSION.into() };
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

/// Adds an obstacle, an area or a link to a floor of 60 by 30, or takes the oldest away.
fn edit(scene: &mut Scene, random: &mut Random) {
    let corner = at(random.range(0.0, 55.0), random.range(0.0, 25.0)) - Vec3::Y;
    let far = corner + Vec3::new(random.range(0.5, 9.0), 3.0, random.range(0.5, 9.0));
    let name = format!("item {}", random.next_u64());
    match random.below(5) {
        0 => scene.obstacles.push(Obstacle::new(corner, far)),
        1 => scene.areas.push(Area::new(name, corner, far).with_cost(random.range(0.0, 9.0))),
        2 => {
            let link = Link::new(name, corner.with_y(0.0), at(3.0, 3.0));
            scene
                .links
                .push(link.with_cost(random.range(0.0, 2.0)).with_enabled(random.chance(0.7)));
        }
        3 => drop(scene.obstacles.drain(..scene.obstacles.len().min(1))),
        _ => drop(scene.areas.drain(..scene.areas.len().min(1))),
    }
}

#[test]
fn saving_a_scene_and_its_artifact_changes_nothing_that_later_edits_give() {
    let level = recast_test_levels::to_obj(&floor(60.0, 30.0).build());
    let read =
        |toml: &str| Scene::from_toml("a.toml", toml, |_| Some(level.clone().into())).unwrap();
    for seed in 0..12 {
        let mut scene = read("geometry = [{ file = 'a.obj' }]\nbounds = [{ name = 'all' }]");
        let mut random = Random::new(seed);
        (0..8).for_each(|_| edit(&mut scene, &mut random));
        let artifact = scene.bake("all").unwrap();
        let saved =
            (read(&scene.to_toml().unwrap()), Artifact::from_bytes(&bytes(&scene, "all")).unwrap());
        assert_eq!(saved.1.freshness(&saved.0).unwrap(), Freshness::Fresh);
        let [saved, unsaved] = [saved, (scene, artifact)].map(|(mut scene, artifact)| {
            let (navigator, mut random) = (Navigator::new(), Random::new(1000 + seed));
            navigator.load(&artifact).unwrap();
            (0..3).for_each(|_| edit(&mut scene, &mut random));
            navigator.bake(&scene, "all").into_result().unwrap();
            let bytes = navigator.artifact("all").unwrap().to_bytes().unwrap();
            (bytes, path(&navigator, at(58.0, 28.0), at(2.0, 2.0)))
        });
        assert!(saved == unsaved, "seed {seed}");
    }
}
