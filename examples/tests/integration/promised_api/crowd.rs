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
    is_owned(&crowd);

    let _: (&PathCorridor, ProximityGrid) = (agent.corridor(), ProximityGrid::new(4.0)?);
    let _: DtLocalBoundary = LocalBoundary::new();
    let _: DtObstacleAvoidanceQuery = ObstacleAvoidanceQuery::new();
    has_variants!(CrowdError:
        CrowdError::InvalidParam { .. },
        CrowdError::AgentNotFound { index: _ },
        CrowdError::CorridorFailed,
        CrowdError::Detour(_),
    );
    Ok(())
}
