//! How far a mesh reaches, and how large a level may be.

use super::*;

#[test]
fn tiles_end_at_the_bounds() {
    let (level, min, max) = (floor(60.0, 60.0).build(), [0.0, -1.0, 0.0], [20.0, 5.0, 20.0]);
    let config = RecastConfig::default().with_tile_size(48).with_bounds(min, max);
    let cache =
        TileCacheBuilder::new(config.clone()).build(&level.vertices, &level.indices).unwrap();
    let world = DynamicNavMeshConfig::default().with_bounds(min, max);
    let world = DynamicNavMesh::from_triangles(world, &level.vertices, &level.indices).unwrap();
    for mesh in [&bake(&level, config), cache.nav_mesh(), world.nav_mesh()] {
        let corners = mesh.tiles().flat_map(|tile| tile.data().vertices().iter().copied());
        let far = corners.fold(Vec3::MIN, Vec3::max);
        assert!([far.x, far.z].iter().all(|at| (19.7..=20.0).contains(at)), "{far}");
    }
}

#[test]
fn a_level_that_outgrows_one_tile_is_baked_in_several() {
    let mesh = bake(&floor(700.0, 700.0).build(), RecastConfig::default());
    let length = way(&mesh, [5.0, 0.0, 350.0], [695.0, 0.0, 350.0]).unwrap();
    assert!(mesh.tile_count() > 1 && (length - 690.0).abs() < 0.01, "{length}");
}

#[test]
fn a_thousand_storeys_are_all_there_in_any_order() {
    for stride in [1, 999, 377] {
        let heights = (0..1000).map(|turn| 3.0 * (turn * stride % 1000) as f32);
        // Each is a slab, so there is an underside between any two floors.
        let level =
            heights.fold(Level::new(), |level, y| level.cuboid([0.0, y - 0.5, 0.0], [6.0, y, 6.0]));
        let mesh = bake(&level.build(), RecastConfig::default());
        assert_eq!(mesh.poly_count(), 1000);
        assert!(
            (0..1000).all(|storey| ground_at(&mesh, [3.0, 3.0 * storey as f32, 3.0]).is_some())
        );
    }
}
