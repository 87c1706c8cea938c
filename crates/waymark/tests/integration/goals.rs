//! How points and the ends of links find the ground, and where a path ends that cannot arrive.

use landmark::{AgentProfile, RecastConfig};
use waymark::{
    Crossings, DetourError, NavMesh, NavMeshQuery, OffMeshConnection, PolyFlags, QueryFilter, Snap,
    Vec3,
};

use crate::support::*;

/// Radius, height and cell size: a rat, the default, and a person in centimetres.
const AGENTS: [[f32; 3]; 3] = [[0.2, 0.6, 0.1], [0.6, 2.0, 0.3], [40.0, 180.0, 20.0]];

/// A floor of 100 cells each way, and the middle of the edge of its mesh that faces +x.
fn floor_for([radius, height, cell]: [f32; 3]) -> (NavMesh, Vec3) {
    let agent = AgentProfile::default().with_radius(radius).with_height(height);
    let agent =
        agent.with_cell_size(cell).with_cell_height(height / 10.0).with_max_climb(height / 5.0);
    let mesh =
        bake_mesh(&floor(100.0 * cell, 100.0 * cell).build(), RecastConfig::for_agent(agent));
    let edge = mesh.bounds().unwrap().1.with_z(50.0 * cell);
    (mesh, edge)
}

#[test]
fn a_point_looks_for_ground_and_a_goal_is_reached_by_the_size_of_the_agent() {
    for agent @ [radius, height, cell] in AGENTS {
        let ((mesh, edge), filter) = (floor_for(agent), QueryFilter::default());
        let outcome = |snap: Snap, offset: Vec3| {
            let ground = snap.ground(&mesh, edge + offset, &filter).ok()?;
            Some(snap.reaches(&mesh, ground, edge + offset))
        };
        let (reach, sight) = (Vec3::X * (radius + 2.0 * cell), Vec3::X * 2.0 * (radius + cell));
        for (limit, within, beyond) in [
            (reach, Some(true), Some(false)),
            (sight, Some(false), None),
            (Vec3::Y * height, Some(true), None),
            (Vec3::NEG_Y * height, Some(true), None),
        ] {
            let found = [0.99, 1.01].map(|part| outcome(Snap::ForAgent, limit * part));
            assert_eq!(found, [within, beyond], "{agent:?} at {limit}");
            assert_eq!(outcome(Snap::Within(Vec3::splat(9.0 * height)), limit * 2.0), Some(true));
        }
        let query = NavMeshQuery::new(&mesh);
        assert!(matches!(query.snap(edge + sight * 1.01, &filter), Err(DetourError::NotFound)));
    }
}

#[test]
fn a_goal_far_above_a_long_ramp_is_not_reached() {
    let mesh = bake(recast_test_levels::Scene::new().ramp([0.0; 3], [40.0, 12.0, 0.0], 6.0), 0);
    let goal = Vec3::new(4.0, 8.0, 0.0);
    let ground = Snap::ForAgent.ground(&mesh, goal, &QueryFilter::default());
    assert!(!ground.is_ok_and(|ground| Snap::ForAgent.reaches(&mesh, ground, goal)));
}

#[test]
fn the_box_follows_the_tiles_that_are_in_the_mesh_now() {
    let (mut mesh, _) = floor_for(AGENTS[0]);
    let before = Snap::ForAgent.extents(&mesh);
    let wide = mesh.add_tile(square_tile(1, 1, 0, 0.0)).unwrap();
    assert!(Snap::ForAgent.extents(&mesh).cmpgt(before).all());
    mesh.remove_tile(wide).unwrap();
    assert_eq!(Snap::ForAgent.extents(&mesh), before);
}

#[test]
fn the_end_of_a_link_reaches_the_radius_and_three_cells() {
    for agent @ [radius, _, cell] in AGENTS {
        let (mesh, edge) = floor_for(agent);
        let is_attached = |distance: f32, link_radius: f32| {
            let mut mesh = mesh.clone();
            let link =
                OffMeshConnection::new(edge - Vec3::X * 9.0 * cell, edge + Vec3::X * distance);
            mesh.add_off_mesh_connection(link.with_radius(link_radius)).unwrap();
            mesh.summary().unattached_connections == 0
        };
        let reach = radius + 3.0 * cell;
        assert!(is_attached(0.99 * reach, 0.0) && !is_attached(1.01 * reach, 0.0), "{agent:?}");
        assert!(
            is_attached(49.0 * reach, 50.0 * reach) && !is_attached(51.0 * reach, 50.0 * reach)
        );
    }
}

#[test]
fn a_jump_from_ledge_to_ledge_is_taken_by_default_and_in_a_file_for_detour() {
    for tile_size in [0, 16, 36] {
        let mut mesh = bake(floor(10.0, 10.0).floor([13.0, 0.0], [23.0, 10.0], 0.0), tile_size);
        let jump = OffMeshConnection::new(at(10.0, 5.0), at(13.0, 5.0)).with_flags(PolyFlags::JUMP);
        let handle = mesh.add_off_mesh_connection(jump).unwrap();
        for (corridor, straight) in routes(&mesh, at(2.0, 5.0), at(20.0, 5.0)) {
            assert!(!corridor.is_partial() && straight.links().len() == 1);
        }
        // Detour attaches an end only within the radius that the file states.
        let saved = NavMesh::from_bytes(&mesh.to_binary_bytes().unwrap()).unwrap();
        let radius = saved.off_mesh_connections().next().unwrap().1.radius;
        let feet = mesh.poly(handle).unwrap().corners();
        assert!(
            flat(feet[0] - jump.start).length().max(flat(feet[1] - jump.end).length()) < radius
        );
    }
}

#[test]
fn a_partial_path_ends_at_the_nearest_point_that_can_be_reached() {
    let level = floor(60.0, 40.0).cuboid([30.0, 0.0, 10.0], [32.0, 3.0, 12.0]);
    let mesh = bake(level.floor([17.0, 43.0], [23.0, 49.0], 0.0), 0);
    let found = routes(&mesh, at(5.0, 5.0), at(20.0, 46.0));
    for (corridor, straight) in [&found[0], &found[2]] {
        assert!(corridor.is_partial());
        // The mesh ends the agent's radius and up to a cell short of z = 40.
        assert_near(straight[straight.len() - 1].distance(at(20.0, 46.0)), 6.75, 0.2);
    }
}

#[test]
fn no_ground_that_can_be_reached_is_nearer_than_the_end_of_a_partial_path() {
    let mut partial = 0;
    for mesh in &towns()[..2] {
        let (mut mesh, ends) = (mesh.clone(), spots(mesh, 600, 8));
        let polys: Vec<_> = mesh.polys().map(|poly| poly.reference()).collect();
        for run in polys.chunks_exact(5) {
            mesh.set_poly_flags(run[0], PolyFlags::DISABLED)
                .and(mesh.set_poly_area(run[1], 1))
                .unwrap();
        }
        let mut query = NavMeshQuery::new(&mesh);
        let dear = QueryFilter::default().with_area_cost(1, 3.0).unwrap();
        for &[(from, start), (to, end)] in ends.as_chunks().0 {
            let path = query.find_shortest_path(from, to, start, end, &dear).unwrap();
            if !path.is_partial() {
                continue;
            }
            let reached = query.find_polys_around_circle(from, start, 1e3, &dear).unwrap();
            let gap = |poly| query.closest_point_on_poly(poly, end).unwrap().0.distance(end);
            let least = reached.iter().map(|reached| gap(reached.poly)).fold(f32::MAX, f32::min);
            let (last, stop) = (*path.corridor().last().unwrap(), *path.straight().last().unwrap());
            assert_near(gap(last), least, 1e-3);
            assert!(flat(query.closest_point_on_poly(last, end).unwrap().0 - stop).length() < 1e-3);
            partial += 1;
        }
    }
    assert!(partial > 50, "{partial}");
}

#[test]
fn a_path_by_slopes_is_the_ground_path_without_the_points_where_nothing_bends() {
    let (mesh, filter, mut dropped) = (&towns()[1], QueryFilter::default(), 0);
    let mut query = NavMeshQuery::new(mesh);
    for &[(from, start), (to, end)] in spots(mesh, 600, 9).as_chunks().0 {
        let corridor = query.find_path(from, to, start, end, &filter).unwrap();
        let [ground, slopes] = [Crossings::Ground, Crossings::Slopes].map(|crossings| {
            query.find_straight_path_with(start, end, &corridor, crossings).unwrap()
        });
        assert_near(slopes.length(), ground.length(), 0.01);
        assert_eq!([slopes.first(), slopes.last()], [ground.first(), ground.last()]);
        dropped += ground.len() - slopes.len();
    }
    assert!(dropped > 1_000, "{dropped}");
}
