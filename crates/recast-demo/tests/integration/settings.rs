//! Settings, bakes and stages.

use landmark::{Partition, RecastBuilder, RecastConfig};
use landmark_common::UpAxis;
use recast_demo::model::{SAMPLES, Settings, Source};
use recast_demo::tools::{Click, Tool};
use waymark::NavMesh;

use crate::support::*;

#[test]
fn the_default_settings_are_the_librarys() {
    assert_eq!(Settings::default().config().unwrap(), RecastConfig::default().with_tile_size(48));
}

#[test]
fn the_command_line_names_what_differs_in_cells() {
    let mut settings =
        Settings { partition: Partition::Layers, max_edge_length: 6.0, ..Settings::default() };
    (settings.agent.radius, settings.import.up) = (0.4, UpAxis::Z);
    assert_eq!(
        settings.command_line("Ann's level.obj").unwrap(),
        "landmark-cli build --input 'Ann'\\''s level.obj' --output navmesh.bin --agent-radius 0.4 \
         --partition layers --max-edge-len 20 --tile-size 48 --up z"
    );
}

#[test]
fn a_bake_in_shares_equals_a_bake_in_one_go() {
    let mut demo = on(FLOOR);
    demo.settings.tile_size = 2.4;
    demo.open(&Source::sample(SAMPLES[3])).unwrap();
    finish(&mut demo);
    let (builder, level) =
        (RecastBuilder::new(demo.settings.config().unwrap()), &demo.level.triangles);
    let whole = NavMesh::bake(&builder, &level.vertices, &level.indices).unwrap();
    assert!(whole.tile_count() > 64 && world(&demo).summary.tiles == whole.tile_count());
    for tile in whole.tiles() {
        assert_eq!(
            world(&demo).mesh.tile_at(tile.header().x, tile.header().z, 0).unwrap().data(),
            tile.data()
        );
    }
}

#[test]
fn a_cancelled_or_refused_bake_keeps_the_mesh() {
    let mut demo = on(FLOOR);
    let before = world(&demo).mesh.clone();
    demo.settings.agent.radius = 2.0;
    demo.bake().unwrap();
    demo.cancel();
    demo.settings.agent.cell_size = 0.0;
    assert!(demo.bake().is_err());
    finish(&mut demo);
    assert!(demo.is_out_of_date() && world(&demo).mesh.is_same_snapshot(&before));
}

#[test]
fn an_obstacle_placed_during_a_bake_keeps_its_settings_and_waits_if_it_is_cancelled() {
    let mut demo = on(FLOOR);
    demo.tools.current = Tool::Obstacles;
    demo.click(Click::Primary(at(9.0, 9.0))).unwrap();
    demo.cancel();
    assert!(demo.is_out_of_date());
    demo.settings.agent.radius = 1.2;
    demo.bake().unwrap();
    click(&mut demo, Tool::Obstacles, &[[30.0, 9.0]]);
    assert!(!demo.is_out_of_date() && demo.tools.crowd.params.radius == 1.2);
}

#[test]
fn an_empty_bake_names_its_cause_and_a_setting_mends_it() {
    let mut demo = on(FLOOR);
    demo.open(
        &Source::from_files(vec![file("z.obj", "v 0 0 0\nv 20 0 0\nv 20 20 0\nf 1 2 3")]).unwrap(),
    )
    .unwrap();
    finish(&mut demo);
    assert!(
        demo.problem.as_ref().is_some_and(|text| text.contains("Nothing is walkable")),
        "{:?}",
        demo.problem
    );
    demo.settings.import.up = UpAxis::Z;
    demo.attempt(|demo| demo.bake());
    finish(&mut demo);
    assert!(demo.problem.is_none() && world(&demo).summary.area > 100.0 && !demo.is_out_of_date());
}

#[test]
fn the_stages_of_a_large_level_are_those_around_the_focus() {
    let whole = on(FLOOR).stages(at(0.0, 0.0)).unwrap();
    assert_eq!(
        (whole.is_partial, whole.solid.width(), whole.polygons.is_empty()),
        (false, 133, false)
    );
    let part = on(&FLOOR.replace("40", "300")).stages(at(299.0, 0.0)).unwrap();
    assert!(part.is_partial && part.polygons.position(0).x > 190.0);
}
