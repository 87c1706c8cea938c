use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use landmark::{Precision, RecastBuilder, RecastConfig};
use landmark_common::geometry::polygon_area_xz;
use landmark_common::{Color, DebugDraw, DebugLine};
use recast_test_levels::Scene;

use crate::{ColorBy, NavMesh, NavMeshQuery, OffMeshConnection, QueryFilter};

fn bake(scene: Scene, tile_size: i32) -> NavMesh {
    let config = RecastConfig::default().with_precision(Precision::Voxel).with_tile_size(tile_size);
    let level = scene.build();
    NavMesh::bake(&RecastBuilder::new(config), &level.vertices, &level.indices).unwrap()
}

/// Each side loses three whole cells, which leaves squares of 13.2 and of 4.2.
fn two_floors() -> NavMesh {
    bake(Scene::new().floor([0.0; 2], [15.0; 2], 0.0).floor([0.0; 2], [6.0; 2], 5.0), 32)
}

fn area_in(draw: &DebugDraw, color: Color) -> f32 {
    draw.triangles().iter().filter(|t| t.color == color).map(|t| polygon_area_xz(&t.corners)).sum()
}

fn length_in(draw: &DebugDraw, color: Color) -> f32 {
    draw.lines().iter().filter(|l| l.color == color).map(|l| l.start.distance(l.end)).sum()
}

#[test]
fn walls_are_drawn_round_each_floor_and_not_along_tile_seams() {
    let draw = DebugDraw::of(&two_floors());
    assert!((area_in(&draw, Color::GROUND) - (13.2 * 13.2 + 4.2 * 4.2)).abs() < 0.01);
    assert!((length_in(&draw, Color::WALL) - 4.0 * (13.2 + 4.2)).abs() < 0.01);
    assert!((length_in(&draw, Color::EDGE) - 2.0 * 13.2).abs() < 0.01);
}

#[test]
fn the_largest_island_is_plain_and_a_link_joins_the_other_to_it() {
    let mut mesh = two_floors();
    let colors = |mesh: &NavMesh, by| -> BTreeSet<_> {
        DebugDraw::of(&mesh.debug_view(by)).triangles().iter().map(|t| t.color).collect()
    };
    assert_eq!([ColorBy::Island, ColorBy::Tile].map(|by| colors(&mesh, by).len()), [2, 4]);
    let islands = DebugDraw::of(&mesh.debug_view(ColorBy::Island));
    assert!((area_in(&islands, Color::GROUND) - 13.2 * 13.2).abs() < 0.01);
    let ladder = OffMeshConnection::new([8.0, 0.0, 3.0], [4.0, 5.0, 3.0]).with_id(7);
    mesh.add_off_mesh_connection(ladder).unwrap();
    assert_eq!(colors(&mesh, ColorBy::Island).len(), 1);
    assert_eq!(DebugDraw::of(&mesh).texts()[0].text, "7");
}

#[test]
fn edges_follow_the_ground() {
    let height = |x: f32, _| 2.0 * (x / 5.0).sin();
    let draw = DebugDraw::of(&bake(Scene::new().terrain([0.0; 2], [40.0; 2], 1.0, height), 0));
    let middles: Vec<_> =
        draw.lines().iter().map(|line: &DebugLine| line.start.midpoint(line.end)).collect();
    assert!(middles.len() > 4 && middles.iter().all(|p| (p.y - height(p.x, p.z)).abs() < 0.7));
}

#[test]
fn a_path_is_drawn_at_its_length_and_its_corridor_covers_its_polygons() {
    let (mesh, filter) = (two_floors(), QueryFilter::default());
    let mut query = NavMeshQuery::new(&mesh);
    let [(a, start), (b, end)] = [2.0, 13.0].map(|x| query.snap([x, 0.0, 8.0], &filter).unwrap());
    let corridor = query.find_path(a, b, start, end, &filter).unwrap();
    let path = query.find_straight_path(start, end, &corridor).unwrap();
    assert_eq!(length_in(&DebugDraw::of(&path), Color::PATH), 11.0);
    let draw = DebugDraw::of(&mesh.debug_corridor(&corridor));
    assert!((area_in(&draw, Color::PATH.with_alpha(90)) - 13.2 * 8.7).abs() < 0.01);
}
