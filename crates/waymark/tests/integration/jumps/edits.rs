//! A generator that follows edits ends where a fresh one does.

use recast_test_levels::{Random, Scene};
use waymark::LinkGenerator;

use super::levels::ruins;
use super::*;

#[test]
fn after_tiles_and_solids_come_and_go_the_links_are_those_of_a_fresh_start() {
    let (level, mut random) = (ruins(11).build(), Random::new(3));
    let whole = bake_without_links(&level, athlete(), 24);
    let tiles: Vec<_> = whole.tiles().map(|tile| tile.data().clone()).collect();
    let (mut mesh, mut generator) = (whole, LinkGenerator::new(&athlete()).unwrap());
    let mut solids = vec![Vec::new(); 4];
    solids[0] = triangles_of(&level);
    generator.set_solid(0, solids[0].clone());
    let mut counts = std::collections::BTreeSet::new();
    for _ in 0..60 {
        if random.chance(0.5) {
            let tile = &tiles[random.below(tiles.len())];
            match mesh.tile_at(tile.header().x, tile.header().z, 0).map(|live| live.reference()) {
                Some(live) => _ = mesh.remove_tile(live).unwrap(),
                None => _ = mesh.add_tile(tile.clone()).unwrap(),
            }
        } else {
            let (which, [x, z]) = (1 + random.below(3), [(); 2].map(|()| random.range(0.0, 36.0)));
            solids[which] =
                triangles_of(&Scene::new().cuboid([x, 0.0, z], [x + 4.0, 9.0, z + 0.2]).build());
            generator.set_solid(which, solids[which].clone());
        }
        generator.update(&mut mesh).unwrap();

        let (mut fresh, mut start) =
            (NavMesh::new(*mesh.params()).unwrap(), LinkGenerator::new(&athlete()).unwrap());
        fresh
            .add_tiles(
                mesh.tiles().map(|tile| tile.data().clone()).collect::<Vec<_>>().into_iter().rev(),
            )
            .unwrap();
        start.set_solid((), solids.concat().into_iter().rev());
        start.update(&mut fresh).unwrap();
        assert_eq!(links_of(&mesh), links_of(&fresh));
        counts.insert(links_of(&mesh).len());
    }
    assert!(counts.len() > 10, "the edits must bear on the links");
}
