//! Small islands go, wherever the borders of tiles fall.

use std::sync::Arc;

use waymark::{OffMeshConnection, PolyFlags};
use waymark_dynamic::colliders::BoxCollider;
use waymark_scene::Link;

use super::*;

/// In the middle of a tile, and on the borders and corners of each route's tiles.
const CENTRES: [[f32; 2]; 6] =
    [[10.0, 10.0], [19.2, 10.0], [14.4, 10.0], [38.4, 10.0], [19.2, 19.2], [14.4, 14.4]];

fn floor_with_box([x, z]: [f32; 2], side: f32, height: f32) -> Level {
    let half = side / 2.0;
    floor(50.0, 25.0).cuboid([x - half, 0.0, z - half], [x + half, height, z + half])
}

#[test]
fn the_top_of_a_crate_goes_and_that_of_a_platform_stays() {
    for centre @ [x, z] in CENTRES {
        for (side, stays) in [(3.0, false), (5.4, true)] {
            for (route, mesh) in
                by_every_route(&floor_with_box(centre, side, 1.2).build(), AgentProfile::default())
            {
                assert_eq!(
                    ground_at(&mesh, [x, 1.2, z]).is_some(),
                    stays,
                    "{route}: {side} at {centre:?}"
                );
            }
        }
    }
}

#[test]
fn a_small_island_stays_while_a_link_ends_on_it() {
    for centre @ [x, z] in CENTRES {
        let level = floor_with_box(centre, 3.0, 3.0).build();
        let (foot, top) = ([x - 3.0, 0.0, z], [x, 3.0, z]);
        let plain = scene_of(&level, AgentProfile::default());
        let linked = plain.clone().with_link(Link::new("ladder", foot, top));
        let navigator = Navigator::new();
        for (scene, stays) in [(&plain, false), (&linked, true), (&plain, false)] {
            navigator.bake(scene, "default").into_result().unwrap();
            let mesh = navigator.profiles()[0].nav_mesh().clone();
            assert_eq!(way(&mesh, [2.0, 0.0, 2.0], top).is_some(), stays, "{centre:?}");
            assert_eq!(ground_at(&mesh, top).is_some(), stays, "{centre:?}");
            assert_eq!(navigator.artifact("default").unwrap().poly_count(), mesh.poly_count());
        }
        for tile_size in [0, 64] {
            let builder = RecastBuilder::new(RecastConfig::default().with_tile_size(tile_size));
            let bake = builder.tiled(&level.vertices, &level.indices).unwrap();
            let links = [OffMeshConnection::new(foot, top)];
            let mesh =
                NavMesh::from_tiled_bake_with_links(&bake, |_| PolyFlags::WALK, &links).unwrap();
            assert!(way(&mesh, [2.0, 0.0, 2.0], top).is_some(), "{centre:?}");
        }
    }
}

#[test]
fn shards_drop_a_small_island_when_they_are_merged() {
    let level = floor_with_box([19.2, 19.2], 3.0, 1.2).build();
    let builder = RecastBuilder::new(RecastConfig::default().with_tile_size(64));
    let shard = |index, count| {
        let bake = builder.tiled(&level.vertices, &level.indices).unwrap().shard(index, count);
        NavMesh::from_tiled_bake(&bake).unwrap().to_binary_bytes().unwrap()
    };
    let merged = NavMesh::from_files(&[shard(1, 2), shard(2, 2)]).unwrap();
    assert_eq!(ground_at(&merged, [19.2, 1.2, 19.2]), None);
    assert!(merged.to_binary_bytes().unwrap() == shard(1, 1));
}

/// A narrow walkway lies across a tile border at x = 28.8. A platform far from that border makes it
/// part of a large island, so the tile beyond the border changes though nothing in it was touched.
#[test]
fn a_small_island_comes_back_whole_when_an_edit_joins_it_to_more_ground() {
    let walkway = || floor(50.0, 25.0).cuboid([25.0, 0.0, 8.5], [30.5, 1.5, 11.0]);
    let (platform, far_end) = ([[19.0, 0.0, 6.0], [25.0, 1.5, 13.0]], [29.4, 1.5, 9.75]);
    let levels = [walkway().build(), walkway().cuboid(platform[0], platform[1]).build()];
    let config =
        RecastConfig::default().with_tile_size(48).with_bounds([0.0; 3], [50.0, 9.0, 25.0]);
    let (builder, mut mesh) =
        (RecastBuilder::new(config.clone()), bake(&levels[0], config.clone()));
    for (level, is_there) in [(&levels[1], true), (&levels[0], false)] {
        let edit = builder.tiled(&level.vertices, &level.indices).unwrap();
        mesh.rebake(&edit.touching(platform[0], platform[1])).unwrap();
        assert_eq!(ground_at(&mesh, far_end).is_some(), is_there);
        assert_eq!(mesh.poly_count(), bake(level, config.clone()).poly_count());
    }

    let mut world = dynamic(&levels[0], AgentProfile::default());
    let collider = BoxCollider::new([22.0, 0.75, 9.5], [3.0, 0.75, 3.5], 63, 0.0);
    let collider = world.add_collider(Arc::new(collider)).unwrap();
    assert!(world.update().unwrap().tiles().contains(&[2, 0]));
    assert!(way(world.nav_mesh(), [22.0, 1.5, 9.5], far_end).is_some());
    world.remove_collider(collider).unwrap();
    world.update().unwrap();
    assert_eq!(ground_at(world.nav_mesh(), far_end), None);
}
