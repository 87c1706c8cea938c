//! Merging the shards of a bake.

use landmark::{RecastBuilder, RecastConfig};
use recast_test_levels::Scene;
use waymark::{DetourError, NavMesh};

use crate::formats::{assert_same, files_of};
use crate::support::*;

fn shard_of(level: Scene, config: RecastConfig, shard: u32, count: u32) -> NavMesh {
    let (level, builder) = (level.build(), RecastBuilder::new(config.with_tile_size(64)));
    let bake = builder.tiled(&level.vertices, &level.indices).unwrap();
    NavMesh::from_tiled_bake(&bake.shard(shard, count)).unwrap()
}

fn shard(shard: u32) -> NavMesh {
    shard_of(floor(60.0, 60.0), RecastConfig::default(), shard, 4)
}

fn set(mesh: &NavMesh) -> Vec<u8> {
    mesh.to_binary_bytes().unwrap()
}

#[test]
fn a_missing_shard_is_named_in_every_format() {
    let [one, two, four] = [1, 2, 4].map(|index| files_of(&shard(index)));
    for at in 0..one.len() {
        let error = NavMesh::from_files(&[&four[at].1, &one[at].1, &two[at].1]).unwrap_err();
        assert!(error.to_string().starts_with("shard 3 of 4 is missing"), "{error}");
        let error = NavMesh::from_files(&[&two[at].1]).unwrap_err();
        assert!(error.to_string().starts_with("shards 1, 3, 4 of 4 are missing"), "{error}");
    }
}

#[test]
fn a_stranger_is_named_wherever_it_stands() {
    let (usual, level) = (RecastConfig::default, || floor(60.0, 60.0));
    let mut unlabelled = shard(3);
    unlabelled.set_shard_label(None).unwrap();
    let strangers = [
        (shard_of(level().cuboid([9.0, 0.0, 9.0], [10.0; 3]), usual(), 3, 4), "another level"),
        (shard_of(level(), usual().with_walkable_radius(3), 3, 4), "other settings"),
        (shard_of(level(), usual(), 3, 5), "one of 5"),
        (unlabelled, "does not say"),
    ];
    for (stranger, cause) in strangers {
        for place in [0, 3] {
            let mut files = [1, 2, 4].map(|index| set(&shard(index))).to_vec();
            files.insert(place, set(&stranger));
            let error = NavMesh::from_files(&files).unwrap_err();
            assert!(
                matches!(error, DetourError::InFile { index, .. } if index == place),
                "{error}"
            );
            assert!(error.to_string().contains(cause), "{error}");
        }
    }
    let twice = NavMesh::from_files(&[1, 2, 2, 3, 4].map(|index| set(&shard(index))));
    assert!(twice.unwrap_err().to_string().contains("shard 2 of 4 is given twice"));
}

#[test]
fn shards_can_be_merged_in_stages() {
    let half = |shards: [u32; 2]| {
        set(&NavMesh::from_some_files(&shards.map(|index| set(&shard(index)))).unwrap())
    };
    let merged = NavMesh::from_files(&[half([4, 1]), half([2, 3])]).unwrap();
    assert_same(&merged, &bake(floor(60.0, 60.0), 64));
}

#[test]
fn a_shard_that_is_cut_short_in_its_label_is_refused() {
    let mut whole = shard(1);
    let labelled = set(&whole);
    whole.set_shard_label(None).unwrap();
    assert!(labelled.starts_with(&set(&whole)));
    for len in set(&whole).len() + 4..labelled.len() {
        assert!(NavMesh::from_bytes(&labelled[..len]).is_err(), "{len}");
    }
}
