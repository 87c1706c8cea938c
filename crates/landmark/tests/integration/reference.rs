//! `compat` equals C++ Recast, by the counts and hashes that the C++ wrote for our own levels.

use landmark::RecastConfig;
use recast_test_levels::town;

use crate::geometry::{bake, voxel};
use crate::reference_cases::{HEADER, cases, row};
use crate::stages::{self, Stage};

fn final_stages(level: &landmark_common::TriMesh, config: RecastConfig) -> Vec<Stage> {
    bake(level, config)
        .iter()
        .map(|tile| tile.voxel_meshes().unwrap())
        .flat_map(|(mesh, detail)| stages::meshes(mesh, detail))
        .collect()
}

#[test]
fn every_stage_equals_what_recast_recorded() {
    let file = include_str!("../../../../test-data/reference/recast.tsv").replace("\r\n", "\n");
    let rows: Vec<&str> = file.strip_prefix(HEADER).unwrap().lines().collect();
    assert_eq!(rows.len(), cases().len());
    for (case, expected) in cases().iter().zip(rows) {
        let stages = match case.config.tile_size {
            0 => stages::run(
                &case.level.vertices,
                &case.level.indices,
                &case.config,
                case.marks.as_ref(),
            ),
            _ => final_stages(&case.level, case.config.clone()),
        };
        let (ours, expected): (_, Vec<&str>) = (row(case, &stages), expected.split('\t').collect());
        let first_difference =
            ours.iter().zip(&expected).skip(5).find(|(ours, expected)| ours != expected);
        assert_eq!(first_difference, None, "{}", case.name);
        assert_eq!(ours, expected);
    }
}

/// The default mode has no oracle, so its output is pinned: the same on every platform.
#[test]
fn voxel_precision_gives_the_same_bits_everywhere() {
    let hashes = [0, 48].map(|tile_size| {
        let stages = final_stages(&town(90.0, 1), voxel().with_tile_size(tile_size));
        stages::hash(&stages.into_iter().flat_map(|stage| stage.1).collect::<Vec<_>>())
    });
    assert_eq!(hashes, [14_658_649_038_725_469_297, 8_352_658_103_693_014_314]);
}
