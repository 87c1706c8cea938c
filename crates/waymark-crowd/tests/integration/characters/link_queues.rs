use waymark::OffMeshConnection;
use waymark_crowd::AgentParams;
use waymark_crowd::CrowdEventKind::{Arrived, EnteredLink, Stuck};

use super::*;

/// Two yards, and a rope of 7 between them that takes 2 s.
fn rope(capacity: u32) -> NavMesh {
    let mut mesh = bake(floor(30.0, 30.0).floor([35.0, 0.0], [65.0, 30.0], 0.0), 32);
    let link = OffMeshConnection::new(at(29.0, 15.0), at(36.0, 15.0)).with_capacity(capacity);
    mesh.add_off_mesh_connection(link).unwrap();
    mesh
}

fn on_link(crowd: &Crowd) -> usize {
    crowd.agents().filter(|agent| agent.link().is_some()).count()
}

#[test]
fn a_link_never_holds_more_than_its_capacity_and_everybody_gets_over() {
    for (capacity, is_two_way, far) in
        [(1, false, false), (1, true, false), (3, true, false), (2, true, true)]
    {
        let mut crowd = empty_crowd(&rope(capacity));
        // Half are on a mesh of their own, and share the link all the same.
        let meshes = [Default::default(), crowd.add_nav_mesh(&rope(capacity))];
        for index in 0..24 {
            let west = at(8.0 + 2.0 * (index / 6) as f32, 10.0 + 2.0 * (index % 6) as f32);
            let mut trip = [west, west + at(42.0, 0.0)];
            (is_two_way && index >= 12).then(|| trip.reverse());
            let params = AgentParams::default().with_mesh(meshes[index % 2]).with_far(far);
            send_with(&mut crowd, trip[0], trip[1], params);
        }
        // Each needs 2 s on the rope, and about one to step up to it or for its next long step.
        let (mut most, seconds) = (0, 18.0 + 24.0 * 3.2 / capacity as f32);
        let events = watch(&mut crowd, seconds, |crowd| most = most.max(on_link(crowd)));
        assert_eq!(most, capacity as usize);
        assert_eq!(
            events.iter().filter(|&&kind| kind == Arrived).count(),
            24,
            "{capacity} {is_two_way}"
        );
        assert!(!events.contains(&Stuck));
    }
}

#[test]
fn a_free_link_costs_no_time_and_a_queue_is_served_in_order() {
    let mut crowd = empty_crowd(&rope(1));
    let ids = [20.0, 17.0, 14.0, 11.0].map(|x| send(&mut crowd, at(x, 15.0), at(x + 40.0, 15.0)));
    let mut order = Vec::new();
    let told = story(&mut crowd, ids[0], 25.0, |crowd| {
        order.extend(
            crowd
                .events()
                .iter()
                .filter(|event| matches!(event.kind, EnteredLink(_)))
                .map(|event| event.agent),
        );
        assert!(overlap(crowd) < 0.05);
    });
    assert_eq!(order, ids);
    assert_near(told[2].time, 40.0 / SPEED + START_AND_STOP, 0.15);
}

#[test]
fn whoever_leaves_the_queue_or_the_link_frees_its_place() {
    type Leaver<'a> = &'a dyn Fn(&mut Crowd, AgentId);
    let leavers: [Leaver; 3] = [
        &|crowd, id| crowd.remove_agent(id).unwrap(),
        &|crowd, id| crowd.teleport_agent(id, at(60.0, 3.0)).unwrap(),
        &|crowd, id| crowd.finish_link(id).unwrap(),
    ];
    for leave in leavers {
        let mut crowd = empty_crowd(&rope(1));
        let climber = send_with(
            &mut crowd,
            at(27.0, 15.0),
            at(60.0, 5.0),
            AgentParams::default().with_manual_links(true),
        );
        let [paused, recalled, last] =
            [22.0, 19.0, 16.0].map(|x| send(&mut crowd, at(x, 15.0), at(50.0, 15.0)));
        assert!(!run(&mut crowd, 20.0).contains(&Stuck));
        assert!(on_link(&crowd) == 1 && speed_of(&crowd, last) == 0.0);
        crowd.set_paused(paused, true).unwrap();
        crowd.move_to(recalled, at(5.0, 5.0)).unwrap();
        leave(&mut crowd, climber);
        run(&mut crowd, 12.0);
        assert_at(&crowd, last, at(50.0, 15.0), 0.11);
    }
}
