//! Each tool, by the clicks that a user makes.

use landmark_common::Vec3;
use recast_demo::model::Demo;
use recast_demo::tools::{Click, Probe, Shape, Tool};
use waymark::PolyFlags;
use waymark_crowd::FormationShape;

use crate::support::*;

fn with_path(level: &str, goal_x: f32) -> Demo {
    let mut demo = on(level);
    click(&mut demo, Tool::Path, &[[5.0, 10.0], [goal_x, 10.0]]);
    demo
}

fn set_probe(demo: &mut Demo, probe: Probe) {
    demo.tools.path.probe = probe;
    demo.edit(|_, _, _| Ok(())).unwrap();
}

#[test]
fn two_clicks_give_paths_a_ray_and_a_distance_to_the_wall() {
    let mut demo = with_path(FLOOR, 35.0);
    assert_near(length(&demo), 30.0, 0.01);
    assert_eq!(demo.tools.path.routes.iter().filter(|route| route.length >= 29.99).count(), 3);
    set_probe(&mut demo, Probe::Raycast);
    assert!(demo.tools.path.ray.as_ref().unwrap().1.reached_goal());
    set_probe(&mut demo, Probe::Wall);
    assert_near(demo.tools.path.wall.as_ref().map(|(_, hit)| hit.distance), 5.0 - 0.6, 0.5);
}

#[test]
fn a_click_passes_the_backs_of_triangles() {
    let demo = on(FLOOR);
    assert_eq!(demo.pick(Vec3::new(4.0, 2.0, 5.0), Vec3::new(1.0, -1.0, 0.0)), Some(at(6.0, 5.0)));
    assert_eq!(demo.pick(Vec3::new(4.0, -2.0, 5.0), Vec3::Y), None);
}

#[test]
fn each_shape_of_obstacle_bends_the_path_until_it_is_removed() {
    let mut demo = with_path(FLOOR, 35.0);
    (demo.tools.obstacle.size, demo.tools.obstacle.turn) = (Vec3::new(8.0, 2.0, 6.0), 90.0);
    // Round half the obstacle's breadth, plus the agent's radius.
    for (shape, expected) in [(Shape::Cylinder, 31.4), (Shape::Box, 31.2), (Shape::TurnedBox, 31.8)]
    {
        demo.tools.obstacle.shape = shape;
        click(&mut demo, Tool::Obstacles, &[[20.0, 10.0]]);
        assert_near(length(&demo), expected, 0.4);
        assert!(world(&demo).rebuilt.0.contains(&[1, 0]));
        right_click(&mut demo, 21.0, 10.0);
        assert_near(length(&demo), 30.0, 0.01);
    }
}

#[test]
fn an_obstacle_that_is_refused_leaves_no_trace() {
    let mut demo = on(FLOOR);
    (demo.tools.current, demo.tools.obstacle.size.x) = (Tool::Obstacles, -1.0);
    demo.attempt(|demo| demo.click(Click::Primary(at(9.0, 9.0))));
    assert!(
        demo.problem.is_some_and(|text| text.contains("radius"))
            && demo.markup.obstacles.is_empty()
    );
}

#[test]
fn a_volume_of_water_stops_those_who_cannot_swim() {
    let mut demo = with_path(FLOOR, 35.0);
    click(
        &mut demo,
        Tool::Volumes,
        &[[18.0, -1.0], [22.0, 21.0], [22.0, -1.0], [18.0, 21.0], [18.1, -1.0]],
    );
    assert!(length(&demo).is_some() && demo.markup.volumes.len() == 1);
    demo.tools.path.excluded = PolyFlags::SWIM;
    set_probe(&mut demo, Probe::Paths);
    assert_eq!(length(&demo), None);
    right_click(&mut demo, 20.0, 10.0);
    assert_near(length(&demo), 30.0, 0.01);
}

#[test]
fn a_path_goes_round_ground_that_costs_more() {
    let mut demo = with_path(FLOOR, 35.0);
    let pond = [[16.0, 6.0], [24.0, 6.0], [24.0, 14.0], [16.0, 14.0], [16.0, 6.0]];
    click(&mut demo, Tool::Volumes, &pond);
    // The best way round is 31.4 long. With costs, the search promises only a good one.
    assert!((31.0..34.0).contains(&length(&demo).unwrap()));
    demo.edit(|_, markup, _| {
        markup.kinds[0].cost = 1.0;
        Ok(())
    })
    .unwrap();
    assert_near(length(&demo), 30.0, 0.01);
}

#[test]
fn a_tile_of_two_storeys_counts_once() {
    let bake = |y: f32| {
        let floor = [0.0, y, 0.0, 0.0, y, 20.0, 40.0, y, 20.0, 40.0, y, 0.0];
        waymark_tilecache::TileCacheBuilder::default().build(&floor, &[0, 1, 2, 0, 2, 3]).unwrap()
    };
    let mut cache = bake(0.0);
    let both: Vec<_> = cache.layers().chain(bake(5.0).layers()).cloned().collect();
    cache.add_tiles(both).unwrap();
    let demo = opened(vec![file("storeys.json", cache.to_json_bytes().unwrap())]);
    assert_eq!((world(&demo).tiles.len(), world(&demo).mesh.tile_count()), (6, 12));
}

#[test]
fn agents_can_grow_after_they_are_placed() {
    let mut demo = on(FLOOR);
    click(&mut demo, Tool::Crowd, &[[20.0, 10.0]]);
    demo.tools.crowd.params.radius = 2.0;
    set_probe(&mut demo, Probe::Paths);
    assert_eq!(demo.tools.crowd.agents().filter(|agent| agent.params().radius == 2.0).count(), 12);
}

#[test]
fn a_link_joins_two_floors_in_its_direction() {
    let mut demo = with_path(TWO_FLOORS, 55.0);
    demo.tools.link.is_one_way = true;
    click(&mut demo, Tool::Links, &[[52.0, 10.0], [38.0, 10.0]]);
    assert_eq!(length(&demo), None);
    right_click(&mut demo, 38.5, 10.0);
    click(&mut demo, Tool::Links, &[[38.0, 10.0], [52.0, 10.0]]);
    assert_near(length(&demo), 50.0, 0.1);
    assert_eq!(demo.markup.links.len(), 1);
}

#[test]
fn pruning_keeps_the_floor_that_was_clicked_through_a_new_bake() {
    let mut demo = on(TWO_FLOORS);
    click(&mut demo, Tool::Prune, &[[55.0, 10.0]]);
    demo.bake().unwrap();
    finish(&mut demo);
    assert!(world(&demo).summary.bounds.unwrap().0.x > 50.0);
    right_click(&mut demo, 0.0, 0.0);
    assert_eq!(world(&demo).summary.islands, 2);
}

#[test]
fn removed_tiles_cut_the_path_and_can_be_put_back() {
    let mut demo = with_path(FLOOR, 35.0);
    click(&mut demo, Tool::TileEdit, &[[20.0, 5.0], [20.0, 18.0]]);
    assert_eq!((length(&demo), world(&demo).summary.tiles), (None, 4));
    click(&mut demo, Tool::TileEdit, &[[20.0, 5.0]]);
    assert_near(length(&demo), 30.0, 0.01);

    click(&mut demo, Tool::TileHighlight, &[[20.0, 18.0]]);
    let tile = world(&demo).tile_at(demo.tools.highlight.unwrap()).unwrap();
    let (min, max) = world(&demo).tile_bounds(tile).unwrap();
    assert_near(Some(min.x + min.z + max.x + max.z), 6.0 * 14.4, 0.01);
}

#[test]
fn a_crowd_walks_to_its_target_alone_or_in_formation() {
    for formation in [None, Some(FormationShape::Wedge)] {
        let mut demo = on(FLOOR);
        (demo.tools.crowd.group_size, demo.tools.crowd.formation) = (5, formation);
        click(&mut demo, Tool::Crowd, &[[6.0, 10.0]]);
        right_click(&mut demo, 32.0, 10.0);
        demo.tools.crowd.is_paused = true;
        (0..80).for_each(|_| demo.update(0.25));
        assert!(demo.tools.crowd.agents().all(|agent| agent.get_pos().x < 10.0));
        demo.tools.crowd.is_paused = false;
        (0..80).for_each(|_| demo.update(0.25));
        let near = demo
            .tools
            .crowd
            .agents()
            .filter(|agent| agent.get_pos().distance(at(32.0, 10.0)) < 7.0);
        assert_eq!(near.count(), 5);
    }
}
