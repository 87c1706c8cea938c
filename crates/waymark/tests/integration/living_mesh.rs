use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use recast_test_levels::Random;
use waymark::{
    NavMesh, NavMeshCreateParamsBuilder, NavMeshParams, NavMeshQuery, OffMeshConnection, PolyFlags,
    QueryFilter, Vec3,
};

use crate::support::*;

#[test]
fn after_any_edits_links_are_symmetric_and_as_if_built_afresh() {
    for (source, seed) in towns()[1..].iter().zip(1..) {
        let (mut mesh, mut random, mut shelf) = (source.clone(), Random::new(seed), Vec::new());
        let ends = spots(source, 60, seed);
        for step in 0..400 {
            let polys: Vec<_> = mesh.polys().map(|poly| poly.reference()).collect();
            let connections: Vec<_> = mesh.off_mesh_connections().map(|(poly, _)| poly).collect();
            let (poly, [start, end]) =
                (polys[random.below(polys.len())], [(); 2].map(|()| ends[random.below(60)].1));
            match random.below(7) {
                0 | 1 if mesh.tile_count() > 5 => {
                    shelf.push(mesh.remove_tile(poly.tile()).unwrap());
                }
                2 | 3 if !shelf.is_empty() => {
                    mesh.add_tile(shelf.swap_remove(random.below(shelf.len()))).map(drop).unwrap();
                }
                4 if connections.len() > 8 => {
                    mesh.remove_off_mesh_connection(connections[random.below(8)])
                        .map(drop)
                        .unwrap();
                }
                5 => mesh.set_poly_area(poly, random.below(64) as u8).unwrap(),
                _ => mesh
                    .add_off_mesh_connection(OffMeshConnection::new(start, end))
                    .map(drop)
                    .unwrap(),
            }
            if step % 20 == 0 {
                assert_symmetric(&mesh);
                let mut fresh = NavMesh::new(*mesh.params()).unwrap();
                fresh.add_tiles(mesh.tiles().map(|tile| tile.data().clone())).unwrap();
                fresh
                    .add_off_mesh_connections(
                        mesh.off_mesh_connections().map(|(_, connection)| *connection),
                    )
                    .unwrap();
                assert!(graph(&mesh) == graph(&fresh), "seed {seed}, step {step}");
            }
        }
    }
}

fn assert_symmetric(mesh: &NavMesh) {
    for poly in mesh.polys() {
        for link in poly.links() {
            assert!(
                mesh.poly(link.target())
                    .unwrap()
                    .links()
                    .iter()
                    .any(|back| back.target() == poly.reference()),
                "{poly:?}"
            );
        }
    }
}

#[test]
fn handles_of_a_removed_or_replaced_tile_are_refused_by_name() {
    let mut mesh = bake(floor(30.0, 30.0), 32);
    let ((old, start), (other, end)) = (snap(&mesh, at(5.0, 5.0)), snap(&mesh, at(25.0, 25.0)));
    let (corridor, _) = route(&mesh, start, end);
    let tile = mesh.remove_tile(old.tile()).unwrap();
    for replaced in [false, true] {
        if replaced {
            assert_ne!(mesh.add_tile(tile.clone()).unwrap(), old.tile());
        }
        let (mut query, filter) = (NavMeshQuery::new(&mesh), QueryFilter::default());
        assert_names(query.find_path(old, other, start, end, &filter), "start_ref");
        assert_names(query.find_path(other, old, end, start, &filter), "end_ref");
        assert_names(query.find_straight_path(start, end, &corridor), "path");
        assert_names(query.raycast(old, start, end, &filter), "start_ref");
        assert_names(query.get_poly_height(old, start), "poly");
        assert_names(mesh.set_poly_flags(old, PolyFlags::WALK), "poly");
        assert_names(mesh.remove_tile(old.tile()), "tile");
    }
    mesh.remove_tile(snap(&mesh, start).0.tile()).unwrap();
    mesh.add_tile_as(tile, old.tile()).unwrap();
    assert_eq!(route(&mesh, start, end).0, corridor);
}

#[test]
fn a_failed_edit_changes_nothing_and_a_clone_never_changes() {
    let mut mesh = NavMesh::new(NavMeshParams::default()).unwrap();
    let first = mesh.add_tile(square_tile(0, 0, 0, 0.0)).unwrap();
    let snapshot = mesh.clone();
    assert_names(mesh.add_tiles([square_tile(1, 0, 0, 0.0), square_tile(0, 0, 0, 9.0)]), "tile");
    assert_names(mesh.add_tile_as(square_tile(1, 0, 0, 0.0), first), "reference");
    assert!(mesh.is_same_snapshot(&snapshot));

    mesh.add_tile(square_tile(1, 0, 0, 0.0)).unwrap();
    assert_eq!(mesh.tiles_gone_since(&snapshot).count(), 0);
    mesh.replace_tiles([], [square_tile(0, 0, 0, 0.5)]).unwrap();
    assert!(mesh.tiles_gone_since(&snapshot).map(|tile| tile.reference()).eq([first]));
    assert_eq!((snapshot.tile_count(), snap(&snapshot, at(5.0, 5.0)).1.y), (1, 0.0));
    assert!(snapshot.polys().all(|poly| poly.links().is_empty()));
}

#[test]
fn layers_join_those_at_their_own_height_however_many() {
    let mut mesh = NavMesh::new(NavMeshParams::default()).unwrap();
    for storey in 0..40 {
        mesh.add_tiles([
            square_tile(0, 0, storey, 5.0 * storey as f32),
            square_tile(1, 0, 39 - storey, 5.0 * storey as f32),
        ])
        .unwrap();
    }
    assert_eq!((mesh.summary().islands, mesh.tiles_at(0, 0).count()), (40, 40));
    let (path, straight) = route(&mesh, Vec3::new(5.0, 195.0, 5.0), Vec3::new(60.0, 195.0, 5.0));
    assert_eq!((path.len(), straight.length()), (2, 55.0));
}

#[test]
fn one_long_edge_joins_every_polygon_that_faces_it() {
    let rungs: Vec<_> =
        (0..=16).flat_map(|i| [at(32.0, 2.0 * i as f32), at(40.0, 2.0 * i as f32)]).collect();
    let ladder = NavMeshCreateParamsBuilder::from_polygons(
        rungs,
        (0..16).map(|i| [2 * i, 2 * i + 2, 2 * i + 3, 2 * i + 1]),
    );
    let mut mesh = NavMesh::new(NavMeshParams::default()).unwrap();
    mesh.add_tile(
        ladder.with_tile(1, 0, 0).with_bounds(at(32.0, 0.0), at(64.0, 32.0)).build().unwrap(),
    )
    .unwrap();
    let square = mesh.add_tile(square_tile(0, 0, 0, 0.0)).unwrap();
    assert_eq!(mesh.tile(square).unwrap().polys().next().unwrap().links().len(), 16);
}

#[test]
fn a_stored_state_restores_flags_and_areas_of_its_own_tile_only() {
    let mut mesh = towns()[1].clone();
    let (before, poly) = (graph(&mesh), spots(&mesh, 1, 1)[0].0);
    let state = mesh.store_tile_state(poly.tile()).unwrap();
    mesh.set_poly_flags(poly, PolyFlags::SWIM).unwrap();
    mesh.set_poly_area(poly, 9).unwrap();
    assert_names(mesh.set_poly_area(poly, 64), "area");
    assert!(
        (0..state.len()).all(|len| mesh.restore_tile_state(poly.tile(), &state[..len]).is_err())
    );
    assert!(graph(&mesh) != before);
    mesh.restore_tile_state(poly.tile(), &state).unwrap();
    assert!(graph(&mesh) == before);
    let other =
        mesh.tiles().map(|tile| tile.reference()).find(|&tile| tile != poly.tile()).unwrap();
    assert_names(mesh.restore_tile_state(other, &state), "state");
}

/// The writer keeps all eight tiles at one height, so a path over two heights would be a torn mesh.
#[test]
fn threads_see_whole_snapshots_while_another_swaps_tiles() {
    let row = |y: f32| (0..8).map(move |x| square_tile(x, 0, 0, y));
    let mut mesh = NavMesh::new(NavMeshParams::default()).unwrap();
    mesh.add_tiles(row(0.0)).unwrap();
    let (latest, done) = (Mutex::new(mesh.clone()), AtomicBool::new(false));
    let read = || {
        for _ in 0..500 {
            let snapshot = latest.lock().unwrap().clone();
            let (path, straight) = route(&snapshot, at(1.0, 9.0), at(255.0, 9.0));
            assert_eq!((path.len(), straight.length()), (8, 254.0));
        }
    };
    std::thread::scope(|scope| {
        let readers = [(); 4].map(|()| scope.spawn(read));
        scope.spawn(|| {
            for turn in (1..).take_while(|_| !done.load(Ordering::Relaxed)) {
                row((turn % 2) as f32)
                    .for_each(|tile| drop(mesh.replace_tiles([], [tile]).unwrap()));
                *latest.lock().unwrap() = mesh.clone();
            }
        });
        let results = readers.map(|reader| reader.join());
        done.store(true, Ordering::Relaxed);
        assert!(results.iter().all(Result::is_ok));
    });
}

#[test]
fn owned_types_can_be_stored_and_shared() {
    fn shareable<T: Send + Sync + Clone + 'static>(value: T) -> T {
        std::thread::spawn(move || value).join().unwrap()
    }
    let mesh = shareable(NavMesh::from_tile(shareable(square_tile(0, 0, 0, 0.0))).unwrap());
    let (poly, point) =
        shareable(NavMeshQuery::owned(mesh)).snap(at(1.0, 1.0), &QueryFilter::default()).unwrap();
    assert_eq!(
        shareable(waymark::PathCorridor::new(poly, point).unwrap()).first_poly(),
        waymark::encode_poly_ref(1, 0, 0)
    );
    assert_eq!(shareable(waymark::SlicedPathfindingQuery::new()).iterations(), 0);
    assert_eq!(
        waymark::decode_poly_ref(waymark::PolyRef::from_bits(0xabcd_1234_5678_9abc)),
        (0xabcd, 0x123_4567, 0x8_9abc)
    );
}

#[test]
fn a_failed_edit_of_a_mesh_that_nobody_shares_is_taken_back_whole() {
    let square = |at: i32| square_tile(at % 12, at / 12, 0, 0.0);
    let make = || {
        let mut mesh = NavMesh::from_tile(square(0)).unwrap();
        let tiles = mesh.add_tiles((1..6).map(square)).unwrap();
        let centers: Vec<_> = mesh.polys().map(|poly| poly.center()).collect();
        mesh.add_off_mesh_connection(OffMeshConnection::new(centers[0], centers[5])).unwrap();
        mesh.remove_tile(tiles[2]).unwrap();
        mesh
    };
    let (mut edited, mut untouched) = (make(), make());
    // Enough to make the index of cells grow, and then a place that is taken.
    assert_names(edited.add_tiles((6..120).chain([0]).map(square)), "tile");
    let too_many_layers = (0..300).map(|layer| square_tile(1, 0, layer, 5.0 * layer as f32));
    assert!(edited.replace_tiles([[0, 0], [5, 0]], too_many_layers).is_err());

    // They must also behave alike from here on, down to the handles that they give out.
    for at in [3, 6, 7] {
        assert_eq!(graph(&edited), graph(&untouched));
        assert_eq!(edited.poly_count(), untouched.poly_count());
        let [ours, theirs] = [&mut edited, &mut untouched].map(|mesh| mesh.add_tile(square(at)));
        assert_eq!(ours.unwrap(), theirs.unwrap());
    }
    exercise(&edited);
}
