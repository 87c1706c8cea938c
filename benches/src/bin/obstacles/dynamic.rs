//! Boxes are added, moved and removed one at a time. C++ bakes the tiles that we rebuild, from
//! triangles that are sorted into tiles for free, and does not link them into a mesh.

use std::sync::Arc;
use std::time::Duration;

use landmark::{RecastConfig, Vec3};
use landmark_common::TriMesh;
use recast_rs_benches::recast::{Job, Layout, bake_layout};
use recast_rs_benches::timing::time;
use recast_test_levels::Scene;
use waymark_dynamic::colliders::BoxCollider;
use waymark_dynamic::{DynamicNavMesh, DynamicNavMeshConfig};

use crate::{ROUNDS, STEP, Times, spots};

const COUNT: usize = 20;
const HALF: Vec3 = Vec3::ONE;

/// The tiles of each change, for adding, moving and removing.
type Rebuilt = [Vec<Vec<[i32; 2]>>; 3];

pub fn run(name: &str, level: &TriMesh, config: &RecastConfig) {
    let settings = DynamicNavMeshConfig::default().with_bounds_around(&level.vertices, 3.0);
    let config = config.clone().with_bounds(settings.world_min, settings.world_max);
    let mut ours = DynamicNavMesh::from_triangles(settings, &level.vertices, &level.indices)
        .expect("it bakes");
    let centres: Vec<Vec3> =
        spots(ours.nav_mesh(), COUNT).iter().map(|spot| spot + Vec3::Y * 0.7).collect();
    let (_, rebuilt) = our_round(&mut ours, &centres);

    let (layout, mut with_boxes) = (Layout::new(level, &config), level.clone());
    let work = [0, 1, 2].map(|change| {
        let changes = rebuilt[change].iter().zip(&centres);
        let jobs = changes.flat_map(|(tiles, centre)| {
            let centre = [Some(*centre), Some(centre + STEP), None][change];
            jobs(
                &layout,
                tiles,
                &centre.map_or(Vec::new(), |centre| add_box(&mut with_boxes, centre)),
            )
        });
        Layout { params: layout.params, jobs: jobs.collect() }
    });
    let mut times = Times::default();
    for _ in 0..ROUNDS {
        let cpp =
            work.each_ref().map(|work| time(|| bake_layout(&with_boxes, &config, work, &mut ())));
        times.keep_best(
            [cpp, our_round(&mut ours, &centres).0].map(|side| side.map(|all| vec![all])),
        );
    }
    times.print(name, COUNT);
    let bytes: usize = ours.to_voxel_file().tiles.iter().map(|tile| tile.byte_len()).sum();
    eprintln!("voxels: {} kB", bytes / 1000);
}

/// Returns the indices of its triangles.
fn add_box(level: &mut TriMesh, centre: Vec3) -> Vec<u32> {
    let first = level.indices.len();
    level.append(&Scene::new().cuboid((centre - HALF).into(), (centre + HALF).into()).build());
    level.indices[first..].into()
}

fn jobs(layout: &Layout, tiles: &[[i32; 2]], more_indices: &[u32]) -> Vec<Job> {
    let jobs = layout.jobs.iter().filter(|job| tiles.contains(&job.tile));
    jobs.map(|job| Job { indices: [&job.indices, more_indices].concat(), ..*job }).collect()
}

fn our_round(mesh: &mut DynamicNavMesh, centres: &[Vec3]) -> ([Duration; 3], Rebuilt) {
    let (mut ids, mut rebuilt) = (Vec::new(), Rebuilt::default());
    let times = [0, 1, 2].map(|change| {
        time(|| {
            for (at, centre) in centres.iter().enumerate() {
                let edit = match change {
                    0 => mesh
                        .add_collider(Arc::new(BoxCollider::new(centre, HALF, 63, 0.9)))
                        .map(|id| ids.push(id)),
                    1 => mesh.move_collider(ids[at], centre + STEP),
                    _ => mesh.remove_collider(ids[at]),
                };
                rebuilt[change].push(mesh.tile_cache().pending().collect());
                edit.and(mesh.update()).expect("it rebuilds");
            }
        })
    });
    (times, rebuilt)
}
