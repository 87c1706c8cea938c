//! Gates in a cache: locking rebuilds nothing, and no cut or save unlocks one.

use waymark::{Keys, NavMeshQuery, QueryFilter, WithKeys};
use waymark_tilecache::{Obstacle, ObstacleRef, TileCache};

use crate::support::*;

/// A floor of 30 by 12, and across it from x 14 to 16 the locked gate 1.
fn gatehouse() -> (TileCache, ObstacleRef) {
    let mut cache = cache_of(floor(30.0, 12.0));
    let band = Obstacle::new([14.0, -1.0, -1.0], [16.0, 1.0, 13.0]).with_area(63).into_area(0);
    let band = cache.insert_obstacle(band.with_gate(1)).unwrap();
    cache.nav_mesh_mut().set_gate(1, "red", true).unwrap();
    cache.update().unwrap();
    (cache, band)
}

/// Whether one gets across with no key, and with the red one.
fn who_passes(cache: &TileCache) -> [bool; 2] {
    [Keys::default(), Keys::from(["red"])].map(|keys| {
        let mut query = NavMeshQuery::new(cache.nav_mesh());
        let filter = WithKeys::new(cache.nav_mesh(), &keys, QueryFilter::default());
        let [(from, start), (to, end)] =
            [3.0, 27.0].map(|x| query.snap([x, 0.0, 6.0], &filter).unwrap());
        !query.find_path(from, to, start, end, &filter).unwrap().is_partial()
    })
}

#[test]
fn a_lock_replaces_no_tile_leaves_no_marking_and_outlasts_other_cuts() {
    let (mut cache, band) = gatehouse();
    for (round, is_locked) in [false, true, true, false, true].into_iter().enumerate() {
        let before = cache.nav_mesh().clone();
        cache.nav_mesh_mut().set_gate(1, "red", is_locked).unwrap();
        assert!(cache.update().unwrap().tiles().is_empty());
        assert_eq!(cache.nav_mesh().tiles_gone_since(&before).count(), 0);
        assert_eq!(who_passes(&cache), [!is_locked, true]);
        let rug = Obstacle::cylinder([15.0, 0.0, 2.0 + 2.0 * round as f32], 3.0, 1.0).with_area(9);
        let rug = cache.insert_obstacle(rug).unwrap();
        cache.update().unwrap();
        assert_eq!(who_passes(&cache), [!is_locked, true]);
        cache.remove_obstacle(rug).and(cache.update()).unwrap();
    }
    cache.remove_obstacle(band).and(cache.update()).unwrap();
    assert!(polygons(cache.nav_mesh()) == polygons(cache_of(floor(30.0, 12.0)).nav_mesh()));
}

#[test]
fn an_obstacle_that_blocks_ignores_its_gate() {
    let mut cache = cache_of(floor(30.0, 12.0));
    cache
        .insert_obstacle(Obstacle::new([14.0, 0.0, -1.0], [16.0, 1.0, 13.0]).with_gate(1))
        .unwrap();
    cache.nav_mesh_mut().set_gate(1, "red", false).unwrap();
    cache.update().unwrap();
    assert_eq!(who_passes(&cache), [false; 2]);
}

/// The samples hold the `gatehouse`. They must never be written again.
#[test]
#[cfg(feature = "serialization")]
fn saves_keep_gates_from_version_3_on() {
    let (cache, band) = gatehouse();
    let (json, postcard) = (cache.to_json_bytes().unwrap(), cache.to_postcard_bytes().unwrap());
    let edits = cache.edits_to_bytes().unwrap().unwrap();
    assert_eq!([postcard[4], edits[4]], [4, 2]);
    let samples =
        [&include_bytes!("../samples/v3.json")[..], include_bytes!("../samples/v3.postcard")];
    let whole = [&json[..], &postcard]
        .into_iter()
        .chain(samples)
        .map(|bytes| TileCache::from_bytes(bytes).unwrap());
    let restored = [&edits[..], include_bytes!("../samples/v2.edits")].map(|bytes| {
        let mut cache = cache_of(floor(30.0, 12.0));
        cache.restore_edits(bytes).and(cache.update()).unwrap();
        cache
    });
    for mut loaded in whole.chain(restored) {
        assert!(loaded.obstacles().map(|(handle, one)| (handle, one.gate())).eq([(band, Some(1))]));
        assert_eq!(who_passes(&loaded), [false, true]);
        loaded.nav_mesh_mut().set_gate(1, "red", false).unwrap();
        assert_eq!(who_passes(&loaded), [true; 2]);
    }
}

fn barricade() -> Obstacle {
    Obstacle::new([14.0, 0.0, -1.0], [16.0, 1.0, 13.0]).with_break_cost(5.0)
}

/// The obstacle that a way across has to break, and what that way costs.
fn breach(cache: &TileCache) -> Option<(ObstacleRef, f32)> {
    let (mut query, filter) = (NavMeshQuery::new(cache.nav_mesh()), QueryFilter::default());
    let [(from, start), (to, end)] =
        [3.0, 27.0].map(|x| query.snap([x, 0.0, 6.0], &filter).unwrap());
    let breach = query.find_breach(from, to, start, end, &filter, f32::INFINITY).unwrap()?;
    Some((ObstacleRef::from_gate(breach.gate), breach.cost.round()))
}

#[test]
fn the_mesh_knows_a_break_cost_for_as_long_as_its_obstacle_is_there() {
    let mut cache = cache_of(floor(30.0, 12.0));
    let handle = cache.insert_obstacle(barricade()).unwrap();
    cache.nav_mesh_mut().set_gate(handle.to_gate(), "red", false).unwrap();
    cache.update().unwrap();
    assert_eq!((who_passes(&cache), breach(&cache)), ([false; 2], Some((handle, 29.0))));
    cache.replace_obstacle(handle, barricade().with_break_cost(7.0)).and(cache.update()).unwrap();
    assert_eq!(breach(&cache), Some((handle, 31.0)));
    let twin = cache.insert_obstacle(barricade().with_gate(handle.to_gate())).unwrap();
    assert_eq!(cache.nav_mesh().break_cost(handle.to_gate()), Some(7.0));
    cache.remove_obstacle(handle).unwrap();
    cache.attach_to_nav_mesh(waymark::NavMesh::default());
    cache.update().unwrap();
    assert_eq!(breach(&cache), Some((handle, 29.0)));
    cache.remove_obstacle(twin).and(cache.update()).unwrap();
    assert!(who_passes(&cache) == [true; 2] && !cache.nav_mesh().has_breakables());
    for bad in [barricade().with_break_cost(f32::NAN), barricade().with_area(3)] {
        assert!(cache.insert_obstacle(bad).unwrap_err().to_string().contains("break_cost"));
    }
}

#[test]
fn breakable_obstacles_leave_the_same_ground_open_as_any_others() {
    let mut random = recast_test_levels::Random::new(3);
    let (mut solid, mut breakable) = (cache_of(floor_with_deck()), cache_of(floor_with_deck()));
    for index in 0..40 {
        let obstacle = random_obstacle(&mut random, [0.0, 4.0, 1.5][index % 3]);
        breakable.insert_obstacle(obstacle.clone().with_break_cost(1.0)).unwrap();
        solid.insert_obstacle(obstacle).unwrap();
    }
    solid.update().and(breakable.update()).unwrap();
    let open_area = |cache: &TileCache| -> f32 {
        let open = cache.nav_mesh().polys().filter(|poly| !poly.info().is_locked);
        open.flat_map(|poly| poly.detail_triangles())
            .map(|[a, b, c]| (b - a).cross(c - a).y.abs() / 2.0)
            .sum()
    };
    assert!((open_area(&solid) - open_area(&breakable)).abs() < 0.05);
    for index in 0..3000 {
        let point = random_spot(&mut random, [0.0, 4.0][index % 2]);
        assert_eq!(is_open(&solid, point), is_open(&breakable, point), "at {point}");
    }
}

/// The samples hold the `barricade`, and area 3 has the speed 0.5. They must never be written again.
#[test]
#[cfg(feature = "serialization")]
fn saves_keep_break_costs_from_version_5_on() {
    let mut cache = cache_of(floor(30.0, 12.0));
    cache.nav_mesh_mut().set_area_speed(3, 0.5).unwrap();
    assert!(cache.edits_to_bytes().unwrap().is_some());
    let handle = cache.insert_obstacle(barricade()).unwrap();
    let (json, postcard) = (cache.to_json_bytes().unwrap(), cache.to_postcard_bytes().unwrap());
    let edits = cache.edits_to_bytes().unwrap().unwrap();
    assert_eq!([postcard[4], edits[4]], [5, 3]);
    let samples =
        [&include_bytes!("../samples/v5.json")[..], include_bytes!("../samples/v5.postcard")];
    let whole = [&json[..], &postcard].into_iter().chain(samples);
    let restored = [&edits[..], include_bytes!("../samples/v3.edits")].map(|bytes| {
        let mut cache = cache_of(floor(30.0, 12.0));
        cache.restore_edits(bytes).and(cache.update()).unwrap();
        cache
    });
    for loaded in whole.map(|bytes| TileCache::from_bytes(bytes).unwrap()).chain(restored) {
        assert_eq!(loaded.obstacle(handle).unwrap(), &barricade());
        assert_eq!(breach(&loaded), Some((handle, 29.0)));
        assert_eq!(loaded.nav_mesh().area_speeds()[3], 0.5);
    }
}
