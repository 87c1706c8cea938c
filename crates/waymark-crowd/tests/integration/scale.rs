use std::sync::LazyLock;

use waymark::NavMesh;
use waymark_crowd::{Crowd, CrowdConfig, Formation, MoveState, Wander};

use crate::support::*;

fn town() -> &'static NavMesh {
    static TOWN: LazyLock<NavMesh> =
        LazyLock::new(|| bake_mesh(&recast_test_levels::town(320.0, 1), 64));
    &TOWN
}

fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

fn waiting(crowd: &Crowd) -> usize {
    let waits =
        |agent: &&waymark_crowd::CrowdAgent| agent.move_state() == MoveState::WaitingForPath;
    crowd.agents().filter(waits).count()
}

#[test]
fn a_thousand_far_goals_all_have_their_route_within_a_second() {
    let mut crowd = crowd_on(town(), &trips(town(), 1_000, 250.0));
    crowd.update(DT).unwrap();
    assert!(waiting(&crowd) > 900, "the first step keeps to its budget");
    run(&mut crowd, 1.0 - DT);
    assert!(crowd.agents().all(|agent| Some(agent.corridor().target()) == agent.target()));
}

#[test]
fn the_smallest_budget_still_serves_everybody_in_turn() {
    let mut crowd = crowd_on(small_town(), &trips(small_town(), 40, 20.0));
    crowd
        .set_config(CrowdConfig::default().with_plan_budget(1).with_plan_budget_per_agent(0.0))
        .unwrap();
    crowd.update(DT).unwrap();
    assert!(waiting(&crowd) > 30);
    run(&mut crowd, 1.0);
    assert_eq!(waiting(&crowd), 0);
}

#[test]
fn those_who_share_a_goal_get_routes_that_lead_there() {
    let trips = trips(town(), 400, 100.0);
    let goal = trips[0][1];
    let mut crowd = crowd_on(town(), &trips.iter().map(|trip| [trip[0], goal]).collect::<Vec<_>>());
    run(&mut crowd, 0.5);
    let (mut query, filter) = (waymark::NavMeshQuery::new(town()), waymark::QueryFilter::default());
    let (mut walked, mut shortest) = (0.0, 0.0);
    for corridor in crowd.agents().map(|agent| agent.corridor()) {
        let (start, end) = (corridor.position(), corridor.target());
        assert!(end.distance(goal) < 1e-3);
        walked += query.find_straight_path(start, end, corridor.path()).unwrap().length();
        let (from, to) = (corridor.first_poly(), corridor.last_poly());
        shortest +=
            query.find_shortest_path(from, to, start, end, &filter).unwrap().straight().length();
    }
    assert!(walked < 1.05 * shortest, "{walked} against {shortest}");
}

#[test]
fn the_state_is_the_same_for_any_number_of_threads() {
    let trips = trips(town(), 800, 0.0);
    let hashes = [1, 2, 3].map(|threads| {
        on_threads(threads, || {
            let (mut mesh, mut crowd, formation) =
                (town().clone(), crowd_on(town(), &trips), Formation::new());
            let ids: Vec<_> = crowd.agents().map(|agent| agent.id()).collect();
            ids[..5].iter().for_each(|&id| crowd.assign_formation(id, &formation).unwrap());
            ids[5..20].iter().for_each(|&id| crowd.add_behavior(id, Wander::new(1), 0.5).unwrap());
            for (step, tile) in (0..1_000).zip(town().tiles().cycle()) {
                if step % 50 == 0 {
                    mesh.replace_tiles([], [tile.data().clone()]).unwrap();
                    crowd.set_nav_mesh(&mesh);
                }
                if step == 500 {
                    crowd.enable_rvo();
                }
                crowd.update(DT).unwrap();
            }
            crowd.state_hash()
        })
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}

#[test]
fn a_steady_step_allocates_nothing() {
    for mut crowd in with_each_method(crowd_on(town(), &trips(town(), 1_000, 100.0))) {
        let allocations = on_threads(1, || {
            run(&mut crowd, 3.0);
            allocation_counter::measure(|| (0..300).for_each(|_| crowd.update(DT).unwrap()))
        });
        assert_eq!(allocations.count_total, 0);
    }
}
