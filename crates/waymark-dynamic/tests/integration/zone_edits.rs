//! Zones that change one geometry at a time, against those that are made whole.

use std::sync::Arc;

use landmark::Rebaker;
use recast_test_levels::Random;
use waymark_dynamic::{
    BakedPiece, Block, DynamicNavMesh, Geometry, Obstacle, PieceHash, Transform, Zone, ZoneBounds,
};

use crate::support::*;

fn hashes(zone: &Zone) -> Vec<PieceHash> {
    zone.hashes().collect()
}

fn floor() -> Geometry {
    Geometry::cuboid([0.0, -1.0, 0.0], [40.0, 0.0, 20.0])
}

fn wall() -> Geometry {
    Geometry::cuboid([28.0, 0.0, -1.0], [29.0, 3.0, 21.0])
}

fn ready_made(zone: &Zone) -> Zone {
    Zone::from_pieces(&grid(), "all", zone.pieces().unwrap()).unwrap()
}

#[test]
fn after_any_edits_a_zone_is_the_one_that_its_geometry_makes() {
    let bounds = ZoneBounds {
        name: "west".into(),
        block: grid().block([-3.0, -5.0, -3.0], [31.0, 9.0, 23.0]).unwrap(),
    };
    let whole = |geometry| Zone::new(&grid(), bounds.clone(), vec![], geometry, None).unwrap();
    for seed in 0..8 {
        let mut random = Random::new(seed);
        // Each is made anew when it is used, so equal ones never share an address.
        let spots: Vec<_> = (0..6).map(|_| random_point(&mut random) * 1.2).collect();
        let make = |&kind: &usize| match kind {
            6 => floor(),
            7 => level_with_markup(),
            _ => Geometry::cuboid(spots[kind], spots[kind] + 3.0),
        };
        let (mut kinds, mut versions) = (vec![6], vec![whole(vec![floor()])]);
        let mut world = world_of(&versions[0]);
        for _ in 0..20 {
            let [removed, added] =
                [(); 2].map(|()| (0..random.below(3)).map(|_| random.below(8)).collect::<Vec<_>>());
            for gone in &removed {
                kinds.iter().position(|kind| kind == gone).map(|at| kinds.remove(at));
            }
            kinds.extend(&added);
            let [removed, added, all] =
                [&removed, &added, &kinds].map(|list| list.iter().map(make).collect::<Vec<_>>());
            let zone = versions[versions.len() - 1].edited(&removed, &added).unwrap();
            let fresh = whole(all);
            assert_eq!(hashes(&zone), hashes(&fresh), "seed {seed}");
            assert!(zone.sources() == fresh.sources(), "seed {seed}");
            if random.chance(0.4) {
                world.set_zone(&zone).and(world.update()).unwrap();
                assert!(polygons(world.nav_mesh()) == polygons(world_of(&fresh).nav_mesh()));

                let earlier = &versions[random.below(versions.len())];
                let mut pieces = fresh.pieces().unwrap();
                pieces.retain(|piece| !hashes(earlier).contains(&piece.hash));
                let expected: Vec<_> = pieces.iter().map(|piece| piece.tile).collect();
                assert_eq!(zone.tiles_changed_since(Some(earlier)), expected);
                assert_eq!(fresh.tiles_changed_since(Some(earlier)), expected);
            }
            versions.push(zone);
        }
    }
}

#[test]
fn equal_geometry_is_counted_and_what_is_removed_is_freed() {
    let (bare, first) = (zone_of(&[floor()]), wall());
    let mesh = Arc::downgrade(first.mesh());
    let far = wall().with_transform(Transform::at([1e8, 0.0, 0.0]));
    let one = bare.edited(&[], &[first, wall(), far]).unwrap().edited(&[wall()], &[]).unwrap();
    assert_eq!(one.sources().unwrap().geometry.len(), 2);
    assert!(!can_cross(&world_of(&one)));
    let none = one.edited(&[wall(), wall()], &[]).unwrap();
    drop(one);
    assert_eq!((hashes(&none), mesh.strong_count()), (hashes(&bare), 0));
    let reversed = Geometry::cuboid([0.0, 2.0, 0.0], [1.0; 3]);
    assert!(bare.edited(&[], &[reversed]).unwrap_err().to_string().contains("on y"));
}

#[test]
fn tiles_are_baked_one_by_one_and_saved_pieces_spare_a_bake() {
    let bare = zone_of(&[floor()]);
    let walled = bare.edited(&[], &[wall()]).unwrap();
    let tiles = |pieces: &[BakedPiece]| pieces.iter().map(|piece| piece.tile).collect::<Vec<_>>();
    bare.bake_tile([0, 0], &mut Rebaker::new()).unwrap();
    bare.bake_tile([1, 0], &mut Rebaker::new()).unwrap();
    assert_eq!(tiles(&bare.baked_pieces()), [[0, 0], [1, 0]]);
    assert_eq!(tiles(&walled.baked_pieces()), [[0, 0]]);
    assert_eq!(walled.tiles_changed_since(Some(&bare)), [[1, -1], [1, 0], [1, 1]]);

    let both = [bare.pieces().unwrap(), walled.pieces().unwrap()].concat();
    let saved = Zone::from_pieces(&grid(), "saved", both).unwrap();
    for zone in [bare, walled] {
        let sources = zone.sources().unwrap();
        let block = Block::from_array(sources.bounds.block.to_array()).unwrap();
        let bounds = ZoneBounds { block, ..sources.bounds };
        let loaded =
            Zone::new(&grid(), bounds, sources.neighbours, sources.geometry, None).unwrap();
        assert!(loaded.baked_pieces().is_empty());
        loaded.take_polygons_from(&saved);
        let [now, then] = [loaded.baked_pieces(), zone.baked_pieces()];
        assert!(now.iter().map(|one| &one.polygons).eq(then.iter().map(|one| &one.polygons)));
        assert_eq!(loaded.tiles_changed_since(None), tiles(&then));
    }
    for cells in [[0, 0, 0, 0, 1, 1], [0, 2, 0, 1, 1, 1], [i32::MIN, 0, 0, 1, 1, 1]] {
        assert!(Block::from_array(cells).is_err());
    }
}

#[test]
fn new_ground_under_the_same_obstacles_keeps_their_handles() {
    let barrel = Obstacle::cylinder([5.0, 0.0, 5.0], 1.0, 2.0);
    let shown = zone_of(&[floor()]).with_obstacles([barrel]).unwrap();
    let mut world = world_of(&shown);
    let handles = |world: &DynamicNavMesh| {
        world.tile_cache().obstacles().map(|(handle, _)| handle).collect::<Vec<_>>()
    };
    let before = handles(&world);
    world.set_zone(&shown.with_ground_of(&zone_of(&[floor(), wall()]))).unwrap();
    assert!(world.update().unwrap().tiles().iter().all(|tile| tile[0] == 1));
    assert_eq!((handles(&world), area_at(world.nav_mesh(), [5.0, 0.0, 5.0])), (before, None));
    assert!(!can_cross(&world));
}

#[test]
fn geometry_blocks_ready_made_ground_for_as_long_as_it_is_there() {
    let bare = ready_made(&zone_of(&[floor()]));
    let mut world = world_of(&bare);
    let open = polygons(world.nav_mesh());
    let two = bare.edited(&[], &[wall(), wall()]).unwrap().with_obstacles([]).unwrap();
    let one = two.edited(&[wall()], &[]).unwrap();
    for zone in [&two, &one, &bare.with_ground_of(&one)] {
        world.set_zone(zone).and(world.update()).unwrap();
        assert!(!can_cross(&world) && zone.sources().is_none());
        assert_eq!(world.tile_cache().obstacles().len(), 1);
    }
    world.set_zone(&one.edited(&[wall()], &[]).unwrap()).and(world.update()).unwrap();
    assert!(polygons(world.nav_mesh()) == open);
    world.set_zone(&two).unwrap();
    world.remove_zone("all");
    assert_eq!(world.tile_cache().obstacles().len(), 0);
}
