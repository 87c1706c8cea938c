//! The ground itself: what layers keep of a static bake.

use landmark::{ConvexVolume, RecastBuilder, RecastConfig};
use recast_test_levels::{Random, Scene, small_levels, town};
use waymark::{NavMesh, OffMeshConnection};
use waymark_tilecache::{TileCache, TileCacheBuilder, TileCacheLayer, TileCacheParams, Vec3};

use crate::support::*;

#[test]
fn a_hill_keeps_its_height_through_a_rebuild() {
    let height = |x: f32, z: f32| 3.0 * (-((x - 7.0).powi(2) + (z - 7.0).powi(2)) / 18.0).exp();
    let mut cache = cache_of(Scene::new().terrain([0.0; 2], [14.0; 2], 0.5, height));
    for z in [2.0, 11.0] {
        let (_, summit) = ground_at(cache.nav_mesh(), [7.0, 3.0, 7.0]).unwrap();
        assert!((summit - 3.0).abs() < 0.45, "the summit is at {summit}");
        cache.add_obstacle([2.0, 0.0, z], 0.5, 2.0).unwrap();
        assert_eq!(cache.update().unwrap().tiles(), [[0, 0]]);
    }
}

#[test]
fn without_obstacles_the_mesh_is_that_of_a_static_bake() {
    let levels =
        small_levels().map(|(_, _, scene)| scene.build()).into_iter().chain([town(70.0, 3)]);
    for (number, level) in levels.enumerate() {
        let config = RecastConfig::default().with_tile_size(48).with_max_simplification_error(0.5);
        let fixed =
            NavMesh::bake(&RecastBuilder::new(config.clone()), &level.vertices, &level.indices)
                .unwrap();
        let cache = TileCacheBuilder::new(config).build(&level.vertices, &level.indices).unwrap();
        assert!(polygons(cache.nav_mesh()) == polygons(&fixed), "level {number}");
    }
}

#[test]
fn volumes_and_links_survive_a_rebuild() {
    let level = floor(10.0, 10.0).floor([50.0, 0.0], [60.0, 10.0], 0.0).build();
    let pond =
        ConvexVolume::new([[1.0, 0.0, 6.0], [9.0, 0.0, 6.0], [5.0, 0.0, 10.0]], -1.0, 1.0, 4)
            .unwrap();
    let mut cache = TileCacheBuilder::default()
        .with_volumes(&[pond])
        .build(&level.vertices, &level.indices)
        .unwrap();
    let link = OffMeshConnection::new([5.0, 0.0, 3.0], [55.0, 0.0, 3.0]);
    cache.nav_mesh_mut().add_off_mesh_connection(link).unwrap();
    let length = |cache: &mut TileCache| {
        cache.update().unwrap();
        path_length(cache.nav_mesh(), [2.0, 0.0, 3.0], [58.0, 0.0, 3.0]).map(f32::round)
    };
    cache.add_obstacle([8.5, 0.0, 1.0], 0.3, 2.0).unwrap();
    assert_eq!(length(&mut cache), Some(56.0));
    assert_eq!(ground_at(cache.nav_mesh(), [5.0, 0.0, 7.5]).unwrap().0.area(), 4);
    let on_the_link = cache.add_obstacle([5.0, 0.0, 3.0], 1.3, 2.0).unwrap();
    assert_eq!(length(&mut cache), None);
    cache.remove_obstacle(on_the_link).unwrap();
    assert_eq!(length(&mut cache), Some(56.0));
}

#[test]
fn a_small_island_across_a_border_is_there_while_a_link_ends_on_it() {
    let mut cache = cache_of(floor(30.0, 12.0).cuboid([12.9, 0.0, 4.0], [15.9, 3.0, 7.0]));
    let top = [14.2, 3.0, 5.5];
    assert!(!is_open(&cache, top));
    let ladder = OffMeshConnection::new([10.0, 0.0, 5.5], top);
    let ladder = cache.nav_mesh_mut().add_off_mesh_connection(ladder).unwrap();
    assert_eq!(cache.update().unwrap().tiles(), [[0, 0], [1, 0]]);
    assert!(path_length(cache.nav_mesh(), [3.0, 0.0, 5.5], top).is_some());
    cache.nav_mesh_mut().remove_off_mesh_connection(ladder).unwrap();
    cache.update().unwrap();
    assert!(!is_open(&cache, top));
}

#[test]
fn oblong_tiles_join_and_ground_may_lie_below_the_origin() {
    let params =
        TileCacheParams { width: 20, height: 64, origin: [0.0, 7.0, 0.0], ..Default::default() };
    let (mut cache, level) = (TileCache::new(params).unwrap(), floor(30.0, 30.0).build());
    cache.add_tiles(cache.build_layers(&level.vertices, &level.indices).unwrap()).unwrap();
    assert_eq!(cache.update().unwrap().tiles().len(), 5 * 2);
    assert!(is_open(&cache, [15.0, 0.0, 15.0]));
    assert!(path_length(cache.nav_mesh(), [2.0, 0.0, 2.0], [28.0, 0.0, 28.0]).is_some());

    let before = Scene::new().floor([-9.0, 0.0], [9.0, 9.0], 0.0).build();
    let error = cache.build_layers(&before.vertices, &before.indices).unwrap_err();
    assert!(error.to_string().contains("params.origin"), "{error}");
}

#[test]
fn a_damaged_layer_is_refused_or_can_be_used() {
    let source = cache_of(floor_with_deck());
    let layers: Vec<_> = source.layers().map(TileCacheLayer::to_bytes).collect();
    let (mut random, mut used) = (Random::new(5), 0);
    for _ in 0..3000 {
        let mut bytes = layers[random.below(layers.len())].clone();
        let at = random.below(bytes.len());
        bytes[at] ^= 1 << random.below(8);
        let Ok(layer) = TileCacheLayer::from_bytes(&bytes) else { continue };
        let mut cache = TileCache::new(*source.params()).unwrap();
        cache
            .add_obstacle(layer.header().bmin.clamp(Vec3::ZERO, Vec3::splat(99.0)), 3.0, 2.0)
            .unwrap();
        used += usize::from(cache.add_tiles([layer]).and_then(|()| cache.update()).is_ok());
    }
    assert!((100..2900).contains(&used), "{used} were used");
}
