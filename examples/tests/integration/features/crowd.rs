//! `waymark-crowd`.

use waymark::NavMeshQuery;
use waymark_crowd::*;

use super::{Outcome, floor_mesh, is_owned};

#[test]
fn an_agent_walks_to_its_target() -> Outcome {
    let params = AgentParams {
        radius: 0.6,
        height: 2.0,
        max_acceleration: 8.0,
        max_speed: 3.5,
        update_flags: UpdateFlags::default(),
        ..Default::default()
    };
    assert_eq!((params, params), (AgentParams::default(), AgentParamsBuilder::new().build()?));

    let mesh = floor_mesh()?;
    let mut crowd = Crowd::new(&mesh, 10_usize, 0.6);
    let id: AgentId = crowd.add_agent(&[3.0, 0.0, 3.0], params)?;
    let (poly, goal) = NavMeshQuery::new(&mesh).snap([9.0, 0.0, 3.0], &QueryFilter::default())?;
    crowd.enable_rvo();
    crowd.assign_formation(id, &Formation::new().with_spacing(3.0))?;
    crowd.request_move_target(id, poly, goal)?;
    crowd.set_nav_mesh(&mesh);
    crowd.update(5.0)?;
    let agent: &CrowdAgent = crowd.get_agent(id).ok_or("no agent")?;
    assert!(agent.get_pos().distance(goal) < 0.2 && agent.get_vel() == Vec3::ZERO);
    assert!(agent.is_active() && agent.get_state() == AgentState::Walking);
    assert_eq!(PathCorridor::target(agent.corridor()), goal);
    is_owned(&crowd);
    crowd.remove_agent(id)?;
    assert!(matches!(crowd.move_to(id, goal), Err(CrowdError::AgentNotFound { index: 0 })));
    Ok(())
}

#[test]
fn the_parts_of_a_crowd_work_alone() -> Outcome {
    let (mut grid, mut near) = (ProximityGrid::new(4.0)?, Vec::new());
    grid.rebuild([(7, [1.0, 0.0, 0.0]), (8, [9.0, 0.0, 0.0])]);
    grid.for_each_within([0.0; 3], 5.0, |id, _| near.push(id));
    assert_eq!(near, [7]);

    let (mesh, filter, mut boundary) =
        (floor_mesh()?, QueryFilter::default(), LocalBoundary::new());
    let mut query = NavMeshQuery::new(&mesh);
    let (poly, by_the_wall) = query.snap([2.0, 0.0, 10.0], &filter)?;
    boundary.update(&mut query, poly, by_the_wall, 3.0, &filter)?;
    assert!(!boundary.segments().is_empty());
    assert!(boundary.segments().as_flattened().iter().all(|end| end.x < 1.0));

    let walker =
        Mover { radius: 0.5, velocity: Vec3::X, desired_velocity: Vec3::X, ..Default::default() };
    let mut avoidance = ObstacleAvoidanceQuery::new();
    avoidance.add_circle(Mover { position: Vec3::X * 1.1, radius: 0.5, ..Default::default() })?;
    let velocity =
        avoidance.find_velocity(&walker, 1.0, AvoidanceMethod::Orca, &Default::default())?;
    assert!(velocity.x < 0.5, "{velocity}");
    Ok(())
}
