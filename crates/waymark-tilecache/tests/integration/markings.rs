//! Flags and areas that are set on polygons stay with their ground.

use recast_test_levels::{Random, Scene};
use waymark::{Poly, PolyFlags, PolyRef};
use waymark_tilecache::{Obstacle, TileCache, TileCacheBuilder, Vec3};

use crate::support::*;

const LOCKED: PolyFlags = PolyFlags::WALK.union(PolyFlags::DISABLED);

fn set_flags(cache: &mut TileCache, flags: PolyFlags, is_wanted: impl Fn(&Poly) -> bool) {
    let polys: Vec<PolyRef> =
        cache.nav_mesh().polys().filter(is_wanted).map(|poly| poly.reference()).collect();
    polys.into_iter().for_each(|poly| cache.nav_mesh_mut().set_poly_flags(poly, flags).unwrap());
}

fn is_across(x: f32) -> impl Fn(&Poly) -> bool {
    move |poly| {
        poly.corners().iter().any(|at| at.x <= x) && poly.corners().iter().any(|at| at.x >= x)
    }
}

fn can_pass(cache: &mut TileCache) -> bool {
    cache.update().unwrap();
    path_length(cache.nav_mesh(), [3.0, 0.0, 3.0], [37.0, 0.0, 3.0]).is_some()
}

#[test]
fn a_locked_door_stays_locked_under_obstacles_and_streaming_until_it_is_unlocked() {
    let mut cache = cache_of(floor(40.0, 6.0));
    let open = polygons(cache.nav_mesh());
    set_flags(&mut cache, LOCKED, is_across(19.0));
    let barrel = cache.add_obstacle([26.0, 0.0, 0.5], 0.5, 2.0).unwrap();
    let mud =
        cache.insert_obstacle(Obstacle::cylinder([19.0, 0.0, 3.0], 9.0, 1.0).with_area(4)).unwrap();
    assert!(!can_pass(&mut cache));

    let layers = cache.remove_tile(1, 0).unwrap();
    cache.update().and(cache.add_tiles(layers)).unwrap();
    cache.remove_obstacle(mud).unwrap();
    assert!(!can_pass(&mut cache));

    set_flags(&mut cache, PolyFlags::WALK, |_| true);
    cache.remove_obstacle(barrel).unwrap();
    assert!(can_pass(&mut cache));
    assert!(polygons(cache.nav_mesh()) == open);
}

#[test]
fn a_door_that_is_locked_around_a_barrel_stays_shut_when_that_goes() {
    let mut random = Random::new(2);
    for round in 0..60 {
        // Some barrels stand on the border between two tiles.
        let (mut cache, x) = (cache_of(floor(40.0, 24.0)), random.range(17.0, 26.0));
        let spot = [x + random.range(-1.0, 1.0), 0.0, random.range(12.0, 17.0)];
        let barrel = cache.add_obstacle(spot, random.range(0.5, 2.0), 2.0).unwrap();
        cache.update().unwrap();
        set_flags(&mut cache, LOCKED, is_across(x));
        cache.remove_obstacle(barrel).unwrap();
        assert!(!can_pass(&mut cache), "round {round}");
    }
}

#[test]
fn what_is_set_on_a_ramp_or_a_deck_stays_off_the_floor_below() {
    let ramp = Scene::new().floor([0.0; 2], [14.0, 14.0], 0.0).ramp(
        [13.0, 8.0, 7.0],
        [2.0, 0.0, 7.0],
        4.0,
    );
    for scene in [floor_with_deck(), ramp] {
        let (mut cache, mut random) = (cache_of(scene), Random::new(4));
        let raised = cache.nav_mesh().polys().filter(|poly| poly.center().y > 1.0);
        for poly in raised.map(|poly| poly.reference()).collect::<Vec<_>>() {
            cache.nav_mesh_mut().set_poly_area(poly, 9).unwrap();
        }
        let before = cache.nav_mesh().clone();
        for _ in 0..12 {
            cache.add_obstacle(random_spot(&mut random, -1.0), 0.2, 12.0).unwrap();
        }
        cache.add_obstacle([9.0, -1.0, 8.5], 0.1, 12.0).unwrap();
        cache.update().unwrap();
        for piece in cache.nav_mesh().polys() {
            let inner: Vec3 = piece.center();
            assert_eq!(piece.area(), ground_at(&before, inner).unwrap().0.area(), "{piece:?}");
        }
    }
}

#[test]
#[cfg(feature = "serialization")]
fn a_lock_is_saved_and_one_that_is_taken_back_leaves_nothing() {
    let mut cache = cache_of(floor(40.0, 6.0));
    for _ in 0..3 {
        set_flags(&mut cache, LOCKED, is_across(19.0));
        for bytes in [cache.to_json_bytes(), cache.to_postcard_bytes()] {
            assert!(!can_pass(&mut TileCache::from_bytes(&bytes.unwrap()).unwrap()));
        }
        assert!(!can_pass(&mut cache));
        set_flags(&mut cache, PolyFlags::WALK, is_across(19.0));
    }
    assert_eq!(cache.edits_to_bytes().unwrap(), None);
}

#[test]
fn a_door_that_is_locked_beside_barrels_at_its_wall_stays_shut_when_they_go() {
    let mut random = Random::new(7);
    for round in 0..150 {
        let mut cache = cache_of(floor(40.0, 6.0));
        for _ in 0..=round % 3 {
            let spot = [random.range(17.5, 20.5), 0.0, random.range(0.0, 1.8)];
            cache.add_obstacle(spot, random.range(0.2, 1.0), 2.0).unwrap();
        }
        cache.update().unwrap();
        set_flags(&mut cache, LOCKED, is_across(19.0));
        cache.set_obstacles([]).unwrap();
        assert!(!can_pass(&mut cache), "round {round}");
    }
}

fn with_water() -> TileCacheBuilder {
    TileCacheBuilder::default()
        .with_area_flags(|area| if area == 5 { PolyFlags::SWIM } else { PolyFlags::WALK })
}

fn water() -> Obstacle {
    Obstacle::new([17.0, 0.0, -1.0], [21.0, 1.0, 7.0]).with_area(5)
}

#[test]
fn water_has_its_flags_again_on_ground_that_was_locked_under_water_and_unlocked_dry() {
    let level = floor(40.0, 6.0).build();
    let mut cache = with_water().build(&level.vertices, &level.indices).unwrap();
    let pond = cache.insert_obstacle(water()).unwrap();
    cache.update().unwrap();
    set_flags(&mut cache, LOCKED, is_across(19.0));
    cache.remove_obstacle(pond).and(cache.update()).unwrap();
    set_flags(&mut cache, PolyFlags::WALK, |_| true);
    cache.insert_obstacle(water()).and(cache.update()).unwrap();
    assert_eq!(ground_at(cache.nav_mesh(), [19.0, 0.0, 3.0]).unwrap().0.flags(), PolyFlags::SWIM);
}

#[test]
fn water_does_not_open_a_door_that_came_locked_with_a_mesh() {
    let mut locked = cache_of(floor(40.0, 6.0));
    set_flags(&mut locked, LOCKED, is_across(19.0));
    let mut cache = TileCache::from_nav_mesh(locked.nav_mesh().clone()).unwrap();
    let params = *cache.params();
    let config =
        with_water().config().clone().with_cell_size(params.cs).with_cell_height(params.ch);
    cache.init(TileCacheBuilder::new(config).with_area_flags(|_| PolyFlags::SWIM)).unwrap();
    cache.insert_obstacle(Obstacle::new([9.0, 0.0, -1.0], [33.0, 1.0, 7.0]).with_area(5)).unwrap();
    assert!(!can_pass(&mut cache));
    set_flags(&mut cache, PolyFlags::WALK, |_| true);
    cache.add_obstacle([26.0, 0.0, 0.5], 0.5, 2.0).unwrap();
    assert!(can_pass(&mut cache));
}
