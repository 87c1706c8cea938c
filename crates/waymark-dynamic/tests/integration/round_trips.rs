//! Whatever is saved as voxels, with voxel precision, loads as the same world, or the save is refused.

use landmark::{AgentProfile, GridLimits, Precision, RecastConfig};
use recast_test_levels::{Random, Scene};
use waymark::{OffMeshConnection, PolyFlags};
use waymark_dynamic::{DynamicNavMesh, DynamicNavMeshConfig, Obstacle, VoxelFile};

use crate::support::*;

fn random_world(random: &mut Random) -> DynamicNavMesh {
    let recast = RecastConfig::default()
        .with_precision(landmark::Precision::Voxel)
        .with_max_edge_len(random.below(60) as i32)
        .with_min_region_area(random.below(200) as i32)
        .with_merge_region_area(random.below(900) as i32)
        .with_max_vertices_per_polygon(3 + random.below(4) as i32)
        .with_detail_sample_dist(random.range(0.0, 9.0));
    let swim = random.below(8) as u8;
    let config = if random.chance(0.5) { config() } else { DynamicNavMeshConfig::default() }
        .with_cell_size(random.range(0.25, 0.6))
        .with_cell_height(random.range(0.1, 0.4))
        .with_walkable_radius(random.range(0.0, 1.2))
        .with_recast(recast)
        .with_area_flags(|area| if area == swim { PolyFlags::SWIM } else { PolyFlags::WALK });
    DynamicNavMesh::with_tile_size(config, [(); 2].map(|()| 20 + random.below(60) as i32)).unwrap()
}

/// New ground, a new link, a new obstacle, or a new cost.
fn edit(world: &mut DynamicNavMesh, random: &mut Random) {
    let (from, to) = (random_point(random), random_point(random));
    match random.below(4) {
        0 => {
            let level = Scene::new().floor([0.0; 2], [from.x + 2.0, 20.0], 0.0);
            let level = level.ramp(from.into(), to.into(), 4.0).build();
            world.set_static_geometry(&level.vertices, &level.indices).unwrap();
        }
        1 => {
            let link = OffMeshConnection::new(from, to).with_id(random.below(99) as u32);
            let link =
                link.with_cost(random.range(0.0, 3.0)).with_bidirectional(random.chance(0.5));
            world.nav_mesh_mut().add_off_mesh_connection(link.with_area(9)).unwrap();
        }
        2 => world.insert_obstacle(Obstacle::cylinder(from, 1.0, 4.0)).map(drop).unwrap(),
        _ => world.nav_mesh_mut().set_area_cost(9, random.range(0.0, 9.0)).unwrap(),
    }
}

#[test]
fn a_save_changes_nothing_that_later_edits_give() {
    for seed in 0..40 {
        let mut random = Random::new(seed);
        let mut unsaved = random_world(&mut random);
        (0..3).for_each(|_| edit(&mut unsaved, &mut random));
        let [saved, unsaved] =
            [saved_and_loaded(&unsaved, seed % 2 == 0), unsaved].map(|mut world| {
                let mut random = Random::new(1000 + seed);
                edit(&mut world, &mut random);
                for _ in 0..4 {
                    world.add_collider(random_collider(&mut random)).unwrap();
                }
                world.update().unwrap();
                world.nav_mesh().clone()
            });
        assert!(polygons(&saved) == polygons(&unsaved), "seed {seed}");
        assert!(saved.off_mesh_connections().eq(unsaved.off_mesh_connections()), "seed {seed}");
        assert_eq!(saved.area_costs(), unsaved.area_costs(), "seed {seed}");
    }
}

#[test]
fn colliders_load_as_the_ground_that_they_made() {
    for seed in 0..40 {
        let mut random = Random::new(seed);
        let mut world = random_world(&mut random);
        for _ in 0..6 {
            edit(&mut world, &mut random);
            world.add_collider(random_collider(&mut random)).unwrap();
        }
        let loaded = saved_and_loaded(&world, true);
        world.update().unwrap();
        assert!(polygons(loaded.nav_mesh()) == polygons(world.nav_mesh()), "seed {seed}");
    }
}

#[test]
fn a_world_for_an_agent_of_over_100_cells_loads() {
    let level = Scene::new().floor([0.0; 2], [12.0, 12.0], 0.0).build();
    let config = DynamicNavMeshConfig::default().with_bounds_around(&level.vertices, 3.0);
    let config = with_voxel_precision(config).with_cell_size(0.05).with_walkable_radius(5.1);
    let mut world = DynamicNavMesh::with_tile_grid(config, 2, 2).unwrap();
    world.set_static_geometry(&level.vertices, &level.indices).and(world.update()).unwrap();
    let loaded = saved_and_loaded(&world, true);
    assert_eq!(area_at(loaded.nav_mesh(), [6.1, 0.0, 6.1]), Some(0));
    assert!(polygons(loaded.nav_mesh()) == polygons(world.nav_mesh()));
}

#[test]
fn what_would_not_load_is_not_saved() {
    let limits = GridLimits::default().with_max_axis_cells(20_000);
    let long = config().with_recast(RecastConfig { limits, ..Default::default() });
    let long = DynamicNavMesh::with_tile_size(long, [10_000, 10]).unwrap().to_voxel_file();
    let mut wide = banks().to_voxel_file();
    wide.config.walkable_radius = 40.0;
    for (file, name) in [(long, "recast.limits"), (wide, "walkable_radius")] {
        let error = file.to_bytes().unwrap_err().to_string();
        assert!(error.contains(name), "{error}");
    }
}

/// It has no bounds, a floor from (-20, 0) to (0, 20), a pond in the middle of that, and a link.
#[test]
fn a_file_with_a_trailer_still_loads() {
    let file = VoxelFile::from_bytes(include_bytes!("../samples/trailer-v1.voxels")).unwrap();
    assert_eq!(
        (file.config.world_max.x, file.config.area_flags[4]),
        (f32::INFINITY, PolyFlags::SWIM)
    );
    let world = DynamicNavMesh::from_voxel_file(&file).unwrap();
    let mesh = world.nav_mesh();
    assert_eq!(
        [-18.0, -10.0, 1.0].map(|x| area_at(mesh, [x, 0.0, 10.0])),
        [Some(0), Some(4), None]
    );
    assert!(mesh.off_mesh_connections().map(|(_, link)| link.id).eq([3]));
    assert_eq!(mesh.area_costs()[4], 2.5);
}

#[test]
fn the_second_version_of_the_trailer_keeps_the_precision() {
    let agent = AgentProfile::default().with_precision(Precision::Voxel);
    let world = DynamicNavMesh::new(DynamicNavMeshConfig::for_agent(agent)).unwrap();
    let written = world.to_voxel_file().to_bytes().unwrap();
    for bytes in [&written[..], include_bytes!("../samples/trailer-v2.voxels")] {
        assert_eq!(VoxelFile::from_bytes(bytes).unwrap().config.recast.precision, Precision::Voxel);
    }
}
