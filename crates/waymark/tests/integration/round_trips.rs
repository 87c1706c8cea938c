//! Random edits, a save, a load and more edits give what the edits alone would have given.

use recast_test_levels::Random;
use waymark::binary_format::RefWidth;
use waymark::{
    DetourError, NavMesh, NavMeshParams, OffMeshConnection, PolyFlags, TileData, TileRef, Vec3,
};

use crate::support::*;

/// One edit that depends on nothing but `seed` and what is in the mesh, whatever its handles.
/// `removed` holds the tiles that can come back under their old handles.
fn edit(mesh: &mut NavMesh, seed: u64, removed: &mut Vec<(TileData, TileRef)>) {
    let mut random = Random::new(seed);
    let [x, z] = [(); 2].map(|()| random.below(3) as i32);
    let here = Vec3::new(32.0 * x as f32 + random.range(2.0, 30.0), 0.0, 32.0 * z as f32 + 9.0);
    let tile = mesh.tile_at(x, z, 0).map(|tile| tile.reference());
    let poly = mesh.tile_at(x, z, 0).and_then(|tile| tile.polys().next()).map(|p| p.reference());
    let mut links: Vec<_> = mesh.off_mesh_connections().map(|(at, link)| (link.id, at)).collect();
    links.sort();
    let link = links.get(random.below(links.len().max(1))).map(|&(_, at)| at);
    let flags = PolyFlags::from_bits_retain(random.below(1 << 16) as u16);
    match (random.below(9), tile, poly, link) {
        (0 | 1, Some(tile), ..) => removed.push((mesh.remove_tile(tile).unwrap(), tile)),
        (2, _, Some(poly), _) | (3, .., Some(poly)) => {
            mesh.set_poly_flags(poly, flags).unwrap();
            mesh.set_poly_area(poly, random.below(64) as u8).unwrap();
        }
        (4, .., Some(link)) => drop(mesh.remove_off_mesh_connection(link).unwrap()),
        (5, ..) => {
            let link = OffMeshConnection::new(here, here + at(0.0, random.range(-40.0, 40.0)))
                .with_id(seed as u32)
                .with_bidirectional(random.below(2) == 0)
                .with_cost(if random.below(9) == 0 { 0.5 } else { 1.0 });
            mesh.add_off_mesh_connection(link).unwrap();
            mesh.set_connection_name(link.id, format!("stair \"{seed}\" é"));
        }
        // This is refused if the tile's place or slot has been taken.
        (6, ..) => drop(removed.pop().map(|(data, tile)| mesh.add_tile_as(data, tile))),
        _ => drop(mesh.replace_ground([], [square_tile(x, z, 0, 0.0)]).unwrap()),
    }
}

/// The edited mesh that was never saved and the one that was, for each seed whose save succeeds.
fn histories(
    save: impl Fn(&NavMesh) -> waymark::Result<Vec<u8>>,
    keeps_handles: bool,
) -> impl Iterator<Item = [NavMesh; 2]> {
    (0..300).filter_map(move |round| {
        let (mut mesh, mut removed) = (NavMesh::new(NavMeshParams::default()).unwrap(), Vec::new());
        let (first, saved_at) = (1000 * round, 1000 * round + 1 + round % 60);
        (first..saved_at).for_each(|seed| edit(&mut mesh, seed, &mut removed));
        let loaded = match save(&mesh) {
            Err(DetourError::Unrepresentable(why)) if why.contains("connection") => return None,
            bytes => NavMesh::from_bytes(&bytes.unwrap()).unwrap(),
        };
        Some([mesh, loaded].map(|mut mesh| {
            let mut removed = removed.clone();
            for seed in saved_at..saved_at + 25 {
                removed.retain(|_| keeps_handles);
                edit(&mut mesh, seed, &mut removed);
            }
            mesh
        }))
    })
}

#[test]
#[cfg(feature = "serialization")]
fn json_and_postcard_change_nothing_that_later_edits_give() {
    for save in [NavMesh::to_json_bytes, NavMesh::to_postcard_bytes] {
        let same = |[unsaved, saved]: &[NavMesh; 2]| crate::formats::assert_same(saved, unsaved);
        assert_eq!(histories(save, true).inspect(same).count(), 300);
    }
}

#[test]
fn a_set_changes_nothing_but_handles_or_is_refused() {
    let links = |mesh: &NavMesh| {
        let mut links: Vec<_> = mesh.off_mesh_connections().map(|(_, link)| *link).collect();
        links.sort_by_key(|link| link.id);
        links
    };
    for width in [RefWidth::Bits32, RefWidth::Bits64] {
        let same = |[unsaved, saved]: &[NavMesh; 2]| {
            assert_eq!((graph(saved), links(saved)), (graph(unsaved), links(unsaved)));
            assert!(saved.connection_names().eq(unsaved.connection_names()));
        };
        let saves = histories(|mesh| mesh.to_binary_bytes_with(width), false).inspect(same).count();
        assert!((100..300).contains(&saves), "{saves}");
    }
}

#[test]
fn a_tiles_state_comes_back_after_any_changes_to_it() {
    let (mut mesh, mut random) = (towns()[1].clone(), Random::new(5));
    let mut scramble = |mesh: &mut NavMesh| {
        for poly in towns()[1].polys().map(|poly| poly.reference()) {
            let flags = PolyFlags::from_bits_retain(random.below(1 << 16) as u16);
            mesh.set_poly_flags(poly, flags).unwrap();
            mesh.set_poly_area(poly, random.below(64) as u8).unwrap();
        }
    };
    scramble(&mut mesh);
    let stored = mesh.clone();
    scramble(&mut mesh);
    for tile in stored.tiles().map(|tile| tile.reference()) {
        mesh.restore_tile_state(tile, &stored.store_tile_state(tile).unwrap()).unwrap();
    }
    crate::formats::assert_same(&mesh, &stored);
}

#[test]
#[cfg(feature = "serialization")]
fn handles_that_were_stale_at_a_save_stay_stale() {
    for save in [NavMesh::to_json_bytes, NavMesh::to_postcard_bytes] {
        let mut mesh = bake(floor(40.0, 40.0), 32);
        let hop = OffMeshConnection::new(at(15.0, 15.0), at(25.0, 15.0));
        let mut stale = vec![snap(&mesh, at(5.0, 5.0)).0, snap(&mesh, at(34.0, 34.0)).0];
        let far = mesh.remove_tile(stale[1].tile()).unwrap();
        mesh.remove_tile(stale[0].tile()).unwrap();
        stale.push(mesh.add_off_mesh_connection(hop).unwrap());
        mesh.remove_off_mesh_connection(stale[2]).unwrap();

        let mut loaded = NavMesh::from_bytes(&save(&mesh).unwrap()).unwrap();
        loaded.add_tile(far).unwrap();
        loaded.add_off_mesh_connection(hop).unwrap();
        assert!(stale.iter().all(|&poly| !loaded.is_valid_poly_ref(poly)));
    }
}
