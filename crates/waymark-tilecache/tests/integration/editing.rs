//! Edits and updates: what is rebuilt, when, and what is reported.

use landmark::{AgentProfile, RecastConfig};
use recast_test_levels::Random;
use waymark::{NavMesh, NavMeshParams, OffMeshConnection};
use waymark_tilecache::{
    Obstacle, ObstacleRef, TileCache, TileCacheError, TileCacheLayer, TileCacheParams,
};

use crate::support::*;

fn edit_at_random(cache: &mut TileCache, random: &mut Random) {
    let handles: Vec<ObstacleRef> = cache.obstacles().map(|(handle, _)| handle).collect();
    let y = [0.0, 0.0, 4.0][random.below(3)];
    let obstacle = random_obstacle(random, y).with_area([0, 0, 3, 8][random.below(4)]);
    match (random.below(7), handles.get(random.below(handles.len().max(1)))) {
        (0, Some(&handle)) => cache.remove_obstacle(handle).unwrap(),
        (1, Some(&handle)) => cache.move_obstacle(handle, random_spot(random, y)).unwrap(),
        (2, Some(&handle)) => cache.replace_obstacle(handle, obstacle).unwrap(),
        (3, _) => {
            let layers = cache.remove_tile(random.below(3) as i32, random.below(2) as i32).unwrap();
            cache.update_tiles(random.below(3)).unwrap();
            cache.add_tiles(layers).unwrap();
        }
        _ => cache.insert_obstacle(obstacle).map(drop).unwrap(),
    }
    cache.update_tiles(random.below(4)).unwrap();
}

#[test]
fn any_edits_give_the_mesh_of_their_final_obstacles_and_undoing_them_the_first() {
    let open = cache_of(floor_with_deck());
    for seed in 0..25 {
        let (mut cache, mut random) = (open.clone(), Random::new(seed));
        (0..60).for_each(|_| edit_at_random(&mut cache, &mut random));
        cache.update().unwrap();

        let mut fresh = cache_of(floor_with_deck());
        let left: Vec<_> =
            cache.obstacles().map(|(handle, obstacle)| (handle, obstacle.clone())).collect();
        for (_, obstacle) in left.iter().rev() {
            fresh.insert_obstacle(obstacle.clone()).unwrap();
        }
        fresh.update().unwrap();
        assert!(polygons(cache.nav_mesh()) == polygons(fresh.nav_mesh()), "seed {seed}");
        assert!(polygons(cache.nav_mesh()) != polygons(open.nav_mesh()));

        left.iter().for_each(|&(handle, _)| cache.remove_obstacle(handle).unwrap());
        cache.update().unwrap();
        assert!(polygons(cache.nav_mesh()) == polygons(open.nav_mesh()), "seed {seed}");
    }
}

#[test]
fn an_update_reports_exactly_the_tiles_that_it_replaced() {
    let (mut cache, mut random) = (cache_of(floor_with_deck()), Random::new(9));
    for _ in 0..30 {
        let before = cache.nav_mesh().clone();
        cache.insert_obstacle(random_obstacle(&mut random, 0.0)).unwrap();
        let changes = cache.update().unwrap();
        let gone = cache.nav_mesh().tiles_gone_since(&before);
        let mut gone: Vec<_> = gone.map(|tile| [tile.header().x, tile.header().z]).collect();
        gone.sort_unstable();
        gone.dedup();
        assert_eq!(changes.tiles(), gone);
    }
}

#[test]
fn an_edit_that_is_undone_before_the_update_changes_nothing() {
    let mut cache = cache_of(floor(30.0, 30.0));
    let crate_ = cache.add_obstacle([5.0, 0.0, 5.0], 1.0, 2.0).unwrap();
    cache.update().unwrap();
    let before = cache.nav_mesh().clone();
    cache.move_obstacle(crate_, [20.0, 0.0, 20.0]).unwrap();
    cache.move_obstacle(crate_, [5.0, 0.0, 5.0]).unwrap();
    assert!(cache.update().unwrap().tiles().is_empty());
    assert!(cache.nav_mesh().is_same_snapshot(&before));
}

#[test]
fn a_budget_takes_the_oldest_tiles_and_says_what_is_left() {
    let mut cache = cache_of(floor(60.0, 10.0));
    let handles = [50.0, 7.0, 22.0].map(|x| cache.add_obstacle([x, 0.0, 5.0], 1.0, 2.0).unwrap());
    let changes = cache.update_tiles(1).unwrap();
    assert_eq!((changes.tiles(), changes.pending()), (&[[3, 0]][..], 2));
    cache.move_obstacle(handles[0], [51.0, 0.0, 5.0]).unwrap();
    assert_eq!(cache.update_tiles(2).unwrap().tiles(), [[0, 0], [1, 0]]);
    #[cfg(feature = "std")]
    assert_eq!(cache.update_for(std::time::Duration::ZERO).unwrap().tiles(), [[3, 0]]);
    assert!(cache.update().unwrap().is_up_to_date());
}

#[test]
fn a_tile_that_cannot_be_rebuilt_keeps_its_polygons_and_holds_up_no_other() {
    let config = RecastConfig::default().with_tile_size(100).with_walkable_radius(0);
    let mut cache = cache_with(floor(89.0, 29.0), config);
    let before = cache.nav_mesh().tile_at(1, 0, 0).unwrap().reference();
    // Each stripe adds four edges to the borders of the middle tile, which holds 16,384.
    let stripe = |at: f32| Obstacle::new([30.0, 0.0, at], [60.0, 1.0, at + 0.003]).with_area(1);
    let stripes: Vec<_> = (0..4200)
        .map(|at| cache.insert_obstacle(stripe(1.0 + at as f32 * 0.006)).unwrap())
        .collect();
    cache.add_obstacle([75.0, 0.0, 15.0], 1.0, 2.0).unwrap();
    let error = cache.update().unwrap_err();
    assert!(matches!(error, TileCacheError::Rebuild { x: 1, z: 0, .. }), "{error}");
    assert!(error.to_string().contains("smaller tiles"), "{error}");
    assert_eq!(cache.nav_mesh().tile_at(1, 0, 0).unwrap().reference(), before);
    assert!(!is_open(&cache, [75.0, 0.0, 15.0]) && cache.pending().eq([[1, 0]]));

    stripes[1..].iter().for_each(|&stripe| cache.remove_obstacle(stripe).unwrap());
    assert_eq!(cache.update().unwrap().tiles(), [[1, 0], [2, 0]]);
}

#[test]
fn tiles_stream_out_and_in_under_their_obstacles() {
    let mut cache = cache_of(floor(40.0, 10.0));
    let saved: Vec<_> =
        cache.remove_tile(1, 0).unwrap().iter().map(TileCacheLayer::to_bytes).collect();
    assert!(matches!(cache.remove_tile(1, 0), Err(TileCacheError::TileNotFound { x: 1, y: 0 })));
    cache.add_obstacle([21.0, 0.0, 5.0], 1.0, 2.0).unwrap();
    assert_eq!(cache.update().unwrap().tiles(), [[1, 0]]);
    assert_eq!(path_length(cache.nav_mesh(), [3.0, 0.0, 5.0], [37.0, 0.0, 5.0]), None);

    cache.add_tiles(saved.iter().map(|bytes| TileCacheLayer::from_bytes(bytes).unwrap())).unwrap();
    cache.update().unwrap();
    assert!(path_length(cache.nav_mesh(), [3.0, 0.0, 5.0], [37.0, 0.0, 5.0]).unwrap() > 34.05);
    assert!(!is_open(&cache, [21.0, 0.0, 5.0]));
}

#[test]
fn an_attached_mesh_keeps_its_links_and_must_fit_the_grid() {
    let mut cache = cache_of(floor(30.0, 30.0));
    let mut empty = NavMesh::new(NavMeshParams::default()).unwrap();
    empty
        .add_off_mesh_connection(OffMeshConnection::new([2.0, 0.0, 2.0], [9.0, 0.0, 9.0]))
        .unwrap();
    cache.attach_to_nav_mesh(empty);
    assert_eq!(cache.update().unwrap().tiles().len(), 9);
    assert_eq!(cache.nav_mesh().off_mesh_connections().count(), 1);

    let other = cache_with(floor(30.0, 30.0), RecastConfig::default().with_tile_size(32));
    assert!(
        cache.add_tiles(other.layers().cloned()).unwrap_err().to_string().contains("build_layers")
    );
    cache.attach_to_nav_mesh(other.nav_mesh().clone());
    assert!(cache.update().unwrap_err().to_string().contains("nav_mesh_params"));
}

#[test]
fn mistakes_are_named_and_change_nothing() {
    let mut cache = TileCache::new(TileCacheParams::default()).unwrap();
    assert!(cache.update().unwrap().is_up_to_date());
    let (at, dent) =
        ([1.0, 0.0, 1.0], [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [1.0, 0.0, 1.0], [0.0, 0.0, 4.0]]);
    let good = cache.add_obstacle(at, 1.0, 2.0).unwrap();
    let errors = [
        (cache.add_obstacle([f32::NAN; 3], 1.0, 2.0).err(), "position"),
        (cache.add_obstacle(at, -1.0, 2.0).err(), "radius"),
        (cache.add_obstacle(at, 1.0, f32::INFINITY).err(), "height"),
        (cache.add_box_obstacle(at, [0.0; 3]).err(), "min"),
        (cache.add_oriented_box_obstacle(at, at, f32::NAN).err(), "y_radians"),
        (cache.insert_obstacle(Obstacle::prism(dent, 0.0, 1.0)).err(), "convex"),
        (cache.insert_obstacle(Obstacle::cylinder(at, 1.0, 1.0).with_area(64)).err(), "area"),
        (cache.move_obstacle(good, [f32::INFINITY; 3]).err(), "position"),
        (cache.remove_obstacle(ObstacleRef::from_bits(77)).err(), "not in this cache"),
        (cache.init(AgentProfile::default().with_cell_size(0.1)).err(), "cell size"),
        (TileCache::new(TileCacheParams { width: 0, ..Default::default() }).err(), "width"),
        (TileCache::new(TileCacheParams { cs: 0.0, ..Default::default() }).err(), "cs"),
    ];
    for (error, word) in errors {
        assert!(error.unwrap().to_string().contains(word), "{word}");
    }
    assert!(cache.obstacles().eq([(good, &Obstacle::cylinder(at, 1.0, 2.0))]));
    cache.remove_obstacle(good).unwrap();
    assert_ne!(cache.add_obstacle(at, 1.0, 2.0).unwrap(), good);
}

#[test]
fn a_cache_can_move_between_threads() {
    fn shareable<T: Send + Sync + 'static>(_: &T) {}
    let cache = cache_of(floor(10.0, 10.0));
    shareable(&cache);
    assert_eq!(std::thread::spawn(move || cache.nav_mesh().tile_count()).join().unwrap(), 1);
}
