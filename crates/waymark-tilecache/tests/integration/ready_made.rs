//! Obstacles on a mesh that no cache has baked.

use landmark::{RecastBuilder, RecastConfig};
use waymark::{NavMesh, OffMeshConnection, PolyFlags};
use waymark_tilecache::{Obstacle, TileCache};

use crate::support::*;

fn baked(tile_size: i32) -> NavMesh {
    let (level, config) =
        (floor(40.0, 10.0).build(), RecastConfig::default().with_tile_size(tile_size));
    NavMesh::bake(&RecastBuilder::new(config), &level.vertices, &level.indices).unwrap()
}

#[test]
fn a_mesh_keeps_its_handles_flags_and_links_and_comes_back_after_an_obstacle() {
    for mut mesh in [baked(0), baked(20)] {
        let (all, flags): (Vec<_>, _) =
            (mesh.polys().map(|poly| poly.reference()).collect(), PolyFlags::DOOR);
        all.iter().for_each(|&poly| mesh.set_poly_flags(poly, flags).unwrap());
        let link = OffMeshConnection::new([3.0, 0.0, 2.0], [37.0, 0.0, 2.0]).with_cost(3.0);
        let link = mesh.add_off_mesh_connection(link).unwrap();
        let mut cache = TileCache::from_nav_mesh(mesh.clone()).unwrap();
        assert!(cache.nav_mesh().is_same_snapshot(&mesh) && cache.pending_tiles() == 0);

        let wall = cache.add_box_obstacle([19.0, 0.0, -1.0], [21.0, 2.0, 11.0]).unwrap();
        let mud = cache
            .insert_obstacle(Obstacle::cylinder([9.0, 0.0, 5.0], 2.0, 1.0).with_area(4))
            .unwrap();
        cache.update().unwrap();
        assert_eq!([18.39, 18.41].map(|x| is_open(&cache, [x, 0.0, 5.0])), [true, false]);
        assert!(cache.nav_mesh().polys().all(|poly| poly.flags() == flags));
        assert!(cache.nav_mesh().is_valid_poly_ref(link));
        assert!(path_length(cache.nav_mesh(), [3.0, 0.0, 5.0], [37.0, 0.0, 5.0]).is_some());

        #[cfg(feature = "serialization")]
        let mut cache = TileCache::from_bytes(&cache.to_postcard_bytes().unwrap()).unwrap();
        [wall, mud].into_iter().for_each(|obstacle| cache.remove_obstacle(obstacle).unwrap());
        cache.update().unwrap();
        assert!(polygons(cache.nav_mesh()) == polygons(&mesh));
    }
}

#[test]
fn the_other_tiles_of_an_attached_mesh_take_obstacles_and_are_saved() {
    let mut cache = cache_of(floor(40.0, 10.0));
    let whole = cache.nav_mesh().clone();
    cache.remove_tile(2, 0).and(cache.update()).unwrap();
    cache.attach_to_nav_mesh(whole);
    cache.add_obstacle([35.0, 0.0, 5.0], 1.0, 2.0).unwrap();
    cache.update().unwrap();
    #[cfg(feature = "serialization")]
    let cache = TileCache::from_bytes(&cache.to_json_bytes().unwrap()).unwrap();
    assert_eq!([32.0, 35.0].map(|x| is_open(&cache, [x, 0.0, 5.0])), [true, false]);
}

#[test]
#[ignore = "needs third-party files; set RECAST_DATA"]
fn the_files_of_cpp_take_obstacles() {
    let folder =
        std::path::PathBuf::from(std::env::var_os("RECAST_DATA").expect("RECAST_DATA is set"));
    for name in
        ["all_tiles_navmesh", "dungeon_all_tiles_navmesh_32bit", "offmeshcons", "solo_navmesh"]
    {
        let bytes = std::fs::read(folder.join(format!("navmeshes/{name}.bin"))).unwrap();
        let mesh = NavMesh::from_bytes(&bytes).unwrap();
        let mut cache = TileCache::from_nav_mesh(mesh.clone()).unwrap();
        let spots: Vec<_> = mesh.polys().step_by(5).map(|poly| poly.center()).collect();
        for spot in &spots {
            cache.add_obstacle(spot.with_y(spot.y - 1.0), 0.5, 3.0).unwrap();
        }
        cache.update().unwrap();
        assert!(!spots.iter().any(|&spot| is_open(&cache, spot)), "{name}");
        cache.set_obstacles([]).and(cache.update()).unwrap();
        assert!(polygons(cache.nav_mesh()) == polygons(&mesh), "{name}");
    }
}
