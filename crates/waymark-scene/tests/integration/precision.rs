//! A profile's precision in scene files, artifacts and saves.

use waymark_scene::{Precision, World};

use crate::worlds::*;

const FOURTH_VERSION: &str = include_str!("../samples/scene-v4.toml");

fn voxel_agent() -> AgentProfile {
    AgentProfile::default().with_precision(Precision::Voxel)
}

fn scene(precision: &str) -> Scene {
    read_sample(FOURTH_VERSION.replace("voxel", precision)).unwrap()
}

#[test]
fn a_scene_file_keeps_the_precision_and_names_a_wrong_one() {
    assert_eq!(scene("exact").bounds[0].agent, AgentProfile::default());
    assert!(!scene("exact").to_toml().unwrap().contains("precision"));
    let written = scene("voxel").to_toml().unwrap();
    assert!(written.starts_with("version = 4"));
    assert_eq!(read_sample(&written).unwrap().bounds[0].agent, voxel_agent());
    let wrong = read_sample(FOURTH_VERSION.replace("voxel", "fine"));
    assert_says(wrong, &["line 9", "fine", "exact", "voxel"]);
}

#[test]
fn an_artifact_keeps_the_precision_and_is_stale_for_the_other() {
    for has_ground in [true, false] {
        let mut scenes = ["exact", "voxel"].map(scene);
        scenes.iter_mut().for_each(|scene| scene.geometry.retain(|_| has_ground));
        for (own, other) in [(&scenes[0], &scenes[1]), (&scenes[1], &scenes[0])] {
            let artifact = Artifact::from_bytes(&bytes(own, "human")).unwrap();
            assert_eq!(artifact.bounds().agent, own.bounds[0].agent);
            assert_eq!(artifact.freshness(own).unwrap(), Freshness::Fresh);
            assert_eq!(artifact.freshness(other).unwrap(), Freshness::Stale);
        }
    }
}

#[test]
fn the_fourth_schema_loads_as_a_voxel_mesh() {
    let stored = include_bytes!("../samples/human-v4.nav");
    let artifact = Artifact::from_bytes(stored).unwrap();
    assert_eq!((stored[4], artifact.bounds().agent), (4, voxel_agent()));
    assert_eq!(artifact.to_bytes().unwrap(), stored);
}

#[test]
fn a_saved_world_keeps_two_profiles_that_differ_only_in_precision() {
    let both = scene("voxel").with_bounds(Bounds::everywhere("exact"));
    let saved = World::from_scene(&both).unwrap().to_bytes().unwrap();
    let world = World::from_bytes(&saved).unwrap();
    let agents = ["human", "exact"].map(|name| world.navigator().profile(name).unwrap().agent());
    assert_eq!(agents, [voxel_agent(), AgentProfile::default()]);
}
