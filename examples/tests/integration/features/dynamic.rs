//! `waymark-dynamic`.

use std::sync::Arc;

use waymark_dynamic::colliders::*;
use waymark_dynamic::*;

use super::{Outcome, floor, is_owned};

fn empty_world() -> Result<DynamicNavMesh> {
    let config = DynamicNavMeshConfig { cell_size: 0.5, ..Default::default() }
        .with_world_min(Vec3::new(0.0, -2.0, 0.0))
        .with_world_max(Vec3::new(20.0, 8.0, 20.0))
        .with_cell_size(0.3)
        .with_cell_height(0.2)
        .with_walkable_height(2.0)
        .with_walkable_radius(0.6)
        .with_walkable_climb(0.9)
        .with_walkable_slope_angle(45.0);
    DynamicNavMesh::with_tile_grid(config, 2, 2)
}

#[test]
fn colliders_make_ground_and_stop_rays() -> Outcome {
    let (mut world, level) = (empty_world()?, floor()?);
    let checkpoints = CheckpointManager::new();
    let empty: Checkpoint = checkpoints.create_checkpoint(&world)?;
    let (low, high) = (Vec3::new(15.0, 0.0, 15.0), Vec3::new(15.0, 2.0, 15.0));
    let parts: Vec<Arc<dyn Collider>> = vec![
        Arc::new(SphereCollider::new(low, 1.0, 0, 0.5)),
        Arc::new(CapsuleCollider::new(low, high, 1.0, 0, 0.5)),
        Arc::new(CylinderCollider::new(low, high, 1.0, 0, 0.5)),
        Arc::new(TrimeshCollider::new(&level.vertices, &level.indices, 63, 0.5)),
        Arc::new(ConvexTrimeshCollider::new(&level.vertices, &level.indices, 63, 0.5)),
    ];
    world.add_collider(Arc::new(CompositeCollider::new(parts)))?;
    let block = BoxCollider::new(Vec3::new(5.0, 1.0, 5.0), Vec3::ONE, 0_u8, 0.5);
    let block = world.add_collider(Arc::new(block))?;
    world.update()?;
    assert!(world.nav_mesh().poly_count() > 0);

    let (sky, ground) = (Vec3::new(5.0, 7.0, 5.0), Vec3::new(5.0, -1.0, 5.0));
    assert!(world.voxel_query().raycast(sky, ground).is_some_and(|hit| hit.position.y > 1.9));
    let mut own = VoxelQuery::from_single_heightfield(Vec3::ZERO, 20.0, 20.0);
    assert!(own.raycast(sky, ground).is_none());
    let builder = landmark::RecastBuilder::default();
    own.set_heightfield(0, 0, builder.build_heightfield(&level.vertices, &level.indices)?);
    assert!(own.raycast(sky, ground).is_some_and(|hit| hit.position.y.abs() < 0.21));
    world.remove_collider(block)?;
    checkpoints.restore_checkpoint(&mut world, &empty)?;
    assert_eq!(world.nav_mesh().poly_count(), 0);
    is_owned(&world);
    Ok(())
}

#[test]
fn jobs_files_and_errors() -> Outcome {
    let (mut world, mut jobs) = (empty_world()?, JobProcessor::new());
    jobs.push(ColliderAdditionJob::new(Arc::new(SphereCollider::new([5.0; 3], 1.0, 0, 0.5))))?;
    let id = jobs.process(&mut world, 1).remove(0)?;
    jobs.push(ColliderRemovalJob::new(id))?;
    assert_eq!(jobs.process(&mut world, 1).remove(0)?, id);

    let tiles: Vec<VoxelTile> = VoxelFile::from_bytes(&world.to_voxel_file().to_bytes()?)?.tiles;
    assert!(tiles.is_empty());
    assert!(matches!(world.remove_collider(id), Err(DynamicError::ColliderNotFound)));
    let no_room = JobProcessor::with_limit(0).push(ColliderRemovalJob::new(id));
    assert!(matches!(no_room, Err(DynamicError::JobQueueFull)));
    Ok(())
}
