//! A mesh that is built afresh and given saved handles, against the one that had the history.

use recast_test_levels::Random;
use waymark::{NavMesh, OffMeshConnection};
use waymark_dynamic::{DynamicNavMesh, Geometry, MeshHandles, Obstacle, ObstacleRef, Zone};

use crate::support::*;

const OWN: u64 = 1 << 63;

fn floor() -> Zone {
    zone_of(&[Geometry::cuboid([0.0, -1.0, 0.0], [40.0, 0.0, 20.0])])
}

fn edit(world: &mut DynamicNavMesh, zone: &mut Zone, random: &mut Random) {
    let [spot, other] = [(); 2].map(|()| random_point(random).with_y(0.0));
    let handle = ObstacleRef::from_bits(OWN + random.below(6) as u64);
    let barrel = Obstacle::cylinder(spot.with_y(-0.5), random.range(0.3, 3.0), 2.0);
    match random.below(8) {
        0 | 1 => world.set_obstacle(handle, barrel).unwrap(),
        2 => world.set_obstacle(handle, barrel.with_area(63).into_area(0).with_gate(1)).unwrap(),
        3 => drop(world.remove_obstacle(handle)),
        4 => {
            // A slab far off adds tiles, and a later edit takes them away again.
            let spot = spot * [1.0, 3.0][random.below(2)];
            let mut boxes = zone.sources().unwrap().geometry;
            boxes.retain(|one| one.bounds().unwrap().0.y == 0.0 && random.chance(0.5));
            let slab = Geometry::cuboid(spot, (spot + 8.0).with_y(1.5));
            *zone = zone.edited(&boxes, &[slab]).unwrap();
            world.set_zone(zone).unwrap();
        }
        5 | 6 => {
            // The twins have one id and the same ends, and both start on one polygon.
            let link = OffMeshConnection::new(spot, other);
            let twins = [link.with_cost(2.0), link.with_gate(1)];
            world.nav_mesh_mut().add_off_mesh_connections(twins).unwrap();
        }
        _ => {
            let links = world.nav_mesh().off_mesh_connections().map(|(handle, _)| handle);
            let gone: Vec<_> = links.filter(|_| random.chance(0.4)).collect();
            world.nav_mesh_mut().remove_off_mesh_connections(gone).unwrap();
        }
    }
    world.update_tiles(random.below(4)).unwrap();
}

/// The same content, which has come in another order.
fn rebuilt(world: &DynamicNavMesh, zone: &Zone) -> DynamicNavMesh {
    let mut fresh = DynamicNavMesh::on_grid(&grid()).unwrap();
    fresh.set_zone(&Zone::from_pieces(&grid(), "all", zone.pieces().unwrap()).unwrap()).unwrap();
    for (handle, obstacle) in world.tile_cache().obstacles() {
        fresh.set_obstacle(handle, obstacle.clone()).unwrap();
    }
    let links: Vec<_> = world.nav_mesh().off_mesh_connections().map(|(_, link)| *link).collect();
    fresh.nav_mesh_mut().add_off_mesh_connections(links.into_iter().rev()).unwrap();
    fresh.nav_mesh_mut().set_gate(1, "red", true).unwrap();
    fresh.set_zone(zone).and(fresh.update()).unwrap();
    fresh
}

fn described(mesh: &NavMesh) -> Vec<String> {
    let connections = mesh.off_mesh_connections().map(|(handle, _)| mesh.poly(handle).unwrap());
    let polygons = mesh.polys().chain(connections).map(|poly| {
        let corners = poly.corners().to_vec();
        let walls: Vec<_> = (0..corners.len()).map(|edge| poly.blocked_by(edge)).collect();
        let links = poly.links().iter().map(|link| (link.target(), link.edge(), link.midpoint()));
        let (links, link) = (links.collect::<Vec<_>>(), poly.off_mesh_connection());
        format!("{:?} {corners:?} {walls:?} {links:?} {:?} {link:?}", poly.info(), poly.gates())
    });
    polygons.chain(mesh.polys_of_gate(1).map(|member| format!("{member:?}"))).collect()
}

#[test]
fn a_rebuilt_mesh_is_the_saved_one_and_goes_on_as_it_does() {
    for seed in 0..25 {
        let (mut random, mut zone) = (Random::new(seed), floor());
        let mut world = world_of(&zone);
        world.nav_mesh_mut().set_gate(1, "red", true).unwrap();
        (0..30).for_each(|_| edit(&mut world, &mut zone, &mut random));
        world.update().unwrap();
        let bytes = postcard::to_allocvec(&world.nav_mesh().handles()).unwrap();
        let mut loaded = rebuilt(&world, &zone);
        assert_ne!(described(loaded.nav_mesh()), described(world.nav_mesh()));
        loaded.restore_handles(&postcard::from_bytes(&bytes).unwrap()).unwrap();
        assert_eq!(described(loaded.nav_mesh()), described(world.nav_mesh()), "seed {seed}");

        let mut both = [world, loaded].map(|one| (one, zone.clone(), Random::new(100 + seed)));
        for _ in 0..15 {
            let [saved, loaded] = both.each_mut().map(|(world, zone, random)| {
                edit(world, zone, random);
                (described(world.nav_mesh()), world.nav_mesh().handles())
            });
            assert_eq!(saved, loaded, "seed {seed}");
        }
    }
}

#[test]
fn handles_of_other_content_or_with_damage_change_nothing() {
    let (mut random, mut zone) = (Random::new(3), floor());
    let mut world = world_of(&zone);
    (0..30).for_each(|_| edit(&mut world, &mut zone, &mut random));
    world.update().unwrap();
    let (before, handles) = (world.nav_mesh().clone(), world.nav_mesh().handles());
    let mut other = rebuilt(&world, &zone);
    other.insert_obstacle(Obstacle::new([0.0, -1.0, 9.0], [40.0, 3.0, 9.5])).unwrap();
    other.update().unwrap();
    assert!(other.restore_handles(&handles).unwrap_err().to_string().contains("other tiles"));

    let bytes = postcard::to_allocvec(&handles).unwrap();
    for (at, byte) in (0..bytes.len()).flat_map(|at| [0, 1, 0x7f, 0xff].map(|byte| (at, byte))) {
        let mut damaged = bytes.clone();
        damaged[at] = byte;
        let Ok(damaged) = postcard::from_bytes::<MeshHandles>(&damaged) else { continue };
        let mut mesh = before.clone();
        match mesh.restore_handles(&damaged) {
            Ok(()) => assert_eq!(mesh.handles(), damaged),
            Err(_) => assert!(mesh.is_same_snapshot(&before)),
        }
    }
}

#[test]
fn the_callers_own_handles_never_move_the_counter() {
    let (mut world, barrel) = (world_of(&floor()), |x| Obstacle::cylinder([x, 0.0, 9.0], 1.0, 2.0));
    for handle in [OWN, u64::MAX].map(ObstacleRef::from_bits) {
        world.set_obstacle(handle, barrel(5.0)).unwrap();
        world.set_obstacle(handle, barrel(9.0)).unwrap();
        assert!(world.set_obstacle(handle, barrel(f32::NAN)).is_err());
    }
    world.update().unwrap();
    let is_free = [5.0, 9.0].map(|x| area_at(world.nav_mesh(), [x, 0.0, 9.0]).is_some());
    assert_eq!(is_free, [true, false]);
    assert_eq!(world.insert_obstacle(barrel(1.0)).unwrap().to_bits(), 1);
    assert!(world.set_obstacle(ObstacleRef::from_bits(0), barrel(1.0)).is_err());
    world.set_obstacle(ObstacleRef::from_bits(OWN - 1), barrel(1.0)).unwrap();
    assert!(world.insert_obstacle(barrel(1.0)).is_err());
}
