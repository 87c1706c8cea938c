//! `NavMesh::rebake` changes the ground that was edited, and loses nothing else.

use landmark::ConvexVolume;
use waymark::{OffMeshConnection, PolyFlags};

use super::*;

fn builder() -> RecastBuilder {
    RecastBuilder::new(
        RecastConfig::default().with_tile_size(48).with_bounds([0.0; 3], [50.0, 9.0, 25.0]),
    )
}

fn rebake(mesh: &mut NavMesh, builder: &RecastBuilder, level: Level, [min, max]: [[f32; 3]; 2]) {
    let level = level.build();
    mesh.rebake(&builder.tiled(&level.vertices, &level.indices).unwrap().touching(min, max))
        .unwrap();
}

fn flags_at(mesh: &NavMesh, point: [f32; 3]) -> PolyFlags {
    let found = NavMeshQuery::new(mesh).snap(point, &QueryFilter::all());
    mesh.poly(found.unwrap().0).unwrap().flags()
}

#[test]
fn areas_keep_the_flags_that_the_bake_gave_them_also_after_a_save() {
    let river = [[18.0, 0.0, -1.0], [18.0, 0.0, 26.0], [20.0, 0.0, 26.0], [20.0, 0.0, -1.0]];
    let builder = builder().with_volumes(&[ConvexVolume::new(river, -1.0, 1.0, 2).unwrap()]);
    let level = floor(40.0, 6.0).build();
    let flags_of = |area| if area == 2 { PolyFlags::SWIM } else { PolyFlags::WALK };
    let bake = builder.tiled(&level.vertices, &level.indices).unwrap();
    let mesh = NavMesh::from_tiled_bake_with(&bake, flags_of).unwrap();
    for mut mesh in [NavMesh::from_bytes(&mesh.to_binary_bytes().unwrap()).unwrap(), mesh] {
        let block = [[25.0, 0.0, 2.0], [26.0, 2.0, 3.0]];
        rebake(&mut mesh, &builder, floor(40.0, 6.0).cuboid(block[0], block[1]), block);
        assert_eq!([16.0, 19.0].map(|x| flags_at(&mesh, [x, 0.0, 3.0])), [0, 2].map(flags_of));
    }
}

#[test]
fn tiles_that_were_streamed_out_stay_out() {
    let mut mesh = bake(&floor(50.0, 25.0).build(), builder().config().clone());
    let others = (0..4).flat_map(|x| [[x, 0], [x, 1]]).filter(|&cell| cell != [1, 0]);
    mesh.replace_ground(others, []).unwrap();
    rebake(&mut mesh, &builder(), floor(50.0, 25.0), [[21.0, 0.0, 7.0], [22.0, 1.0, 8.0]]);
    assert_eq!(mesh.tile_count(), 1);
}

/// The platform joins a walkway to more ground, so its far end comes back in the next tile.
#[test]
fn flags_stay_in_the_tiles_that_are_baked_and_in_those_that_regain_an_island() {
    let walkway = || floor(50.0, 25.0).cuboid([25.0, 0.0, 8.5], [30.5, 1.5, 11.0]);
    let (mut mesh, spots) = (bake(&walkway().build(), builder().config().clone()), [16.0, 38.0]);
    for x in spots {
        mesh.set_poly_flags(ground_at(&mesh, [x, 0.0, 4.0]).unwrap().0, PolyFlags::DOOR).unwrap();
    }
    let platform = [[19.0, 0.0, 6.0], [25.0, 1.5, 13.0]];
    rebake(&mut mesh, &builder(), walkway().cuboid(platform[0], platform[1]), platform);
    assert!(ground_at(&mesh, [29.4, 1.5, 9.75]).is_some());
    assert_eq!(spots.map(|x| flags_at(&mesh, [x, 0.0, 4.0])), [PolyFlags::DOOR; 2]);
    assert_eq!(flags_at(&mesh, [22.0, 1.5, 9.0]), PolyFlags::WALK);
}

#[test]
fn a_small_island_on_which_a_link_ends_stays() {
    for x in [7.0, 14.4] {
        let (block, builder) = ([[x - 1.5, 0.0, 5.5], [x + 1.5, 3.0, 8.5]], builder());
        let level = || floor(50.0, 25.0).cuboid(block[0], block[1]);
        let (triangles, top) = (level().build(), [x, 3.0, 7.0]);
        let bake = builder.tiled(&triangles.vertices, &triangles.indices).unwrap();
        let ladder = OffMeshConnection::new([x - 3.0, 0.0, 7.0], top);
        let mut mesh =
            NavMesh::from_tiled_bake_with_links(&bake, |_| PolyFlags::WALK, &[ladder]).unwrap();
        rebake(&mut mesh, &builder, level(), block);
        assert!(way(&mesh, [2.0, 0.0, 2.0], top).is_some(), "{x}");
    }
}
