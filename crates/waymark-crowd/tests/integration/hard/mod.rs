//! Everybody arrives in every hard scene, by every method, at 20 and at 60 Hz.

mod outcome;
mod scenes;

use landmark::{AgentProfile, RecastBuilder, RecastConfig};
use waymark::NavMesh;
use waymark_crowd::AvoidanceMethod::{GridSampling, Orca, Sampling};
use waymark_crowd::{AgentParams, AvoidanceMethod, Crowd, CrowdConfig};

use crate::support::*;
use outcome::{Outcome, Sample};
use scenes::{HardScene, Kind, RADIUS, Traffic};

fn walk(scene: &HardScene, method: AvoidanceMethod, rate: f32) -> Outcome {
    let mut crowd = crowd_on(&scene.mesh, &scene.trips);
    crowd.set_config(CrowdConfig::default().with_avoidance(method)).unwrap();
    Outcome::of(scene, 1.0 / rate, || {
        crowd.update(1.0 / rate).unwrap();
        let agents = crowd.agents();
        agents
            .map(|one| Sample { position: one.get_pos(), is_on_link: one.link().is_some() })
            .collect()
    })
}

/// Each run has a seed of its own. `RECAST_SEEDS` multiplies them.
fn check(is_wanted: impl Fn(Kind) -> bool, deepest_overlap: f32) {
    let rounds = std::env::var("RECAST_SEEDS").map_or(1, |rounds| rounds.parse().unwrap());
    let setups = [Sampling, Orca, GridSampling].map(|method| [(method, 20.0), (method, 60.0)]);
    let setups = setups.as_flattened().iter().cycle().take(6 * rounds);
    for kind in Kind::all().into_iter().filter(|&kind| is_wanted(kind)) {
        for (&(method, rate), seed) in setups.clone().zip(1..) {
            let outcome = walk(&kind.scene(seed), method, rate);
            assert!(
                outcome.missing == 0 && outcome.deepest_overlap < deepest_overlap,
                "{kind:?}, seed {seed}, {method:?} at {rate} Hz: {outcome:?}"
            );
        }
    }
}

#[test]
fn doors_one_way() {
    check(|kind| matches!(kind, Kind::Door(_, Traffic::OneWay)), 0.75 * RADIUS);
}

#[test]
fn doors_both_ways() {
    check(|kind| matches!(kind, Kind::Door(_, Traffic::BothWays)), 0.75 * RADIUS);
}

#[test]
fn passages_for_one() {
    check(
        |kind| matches!(kind, Kind::CorridorWithBay | Kind::TJunction | Kind::SpiralStair(_)),
        0.75 * RADIUS,
    );
}

#[test]
fn of_two_in_a_closed_corridor_one_steps_into_the_bay() {
    check(|kind| kind == Kind::DeadEndsWithBay, 0.1 * RADIUS);
}

#[test]
fn a_bridge() {
    check(|kind| kind == Kind::Bridge, 0.5 * RADIUS);
}

/// One who leaves a link can land on another, as in DetourCrowd, so only arriving is checked.
#[test]
fn a_ladder() {
    check(|kind| matches!(kind, Kind::Ladder(_)), f32::INFINITY);
}

#[test]
fn agents_pass_through_each_other_where_nothing_else_can_help() {
    let mesh = rectangle(20.0, 0.2);
    for starts in [&[0.2, 19.8][..], &[3.0, 17.0], &[1.0, 3.0, 17.0, 19.0]] {
        let swaps: Vec<_> = starts.iter().map(|x| [at(*x, 0.1), at(20.0 - x, 0.1)]).collect();
        for mut crowd in with_each_method(crowd_on(&mesh, &swaps)) {
            run_until_all_arrive(&mut crowd, 60.0);
            assert!(
                crowd.agents().all(|agent| gap(agent.get_pos(), agent.target().unwrap()) <= 0.6)
            );
        }
    }
}

#[test]
fn a_throng_with_one_goal_forms_no_arch_at_a_door_for_one() {
    let human = AgentParams::builder().radius(0.4).height(1.8).build().unwrap();
    for (door, baked, cell, params, count) in
        [(1.0, 0.3, 0.1, human, 60), (1.8, 0.6, 0.15, AgentParams::default(), 100)]
    {
        let level = floor(70.0, 30.0).cuboid([30.0, 0.0, 0.0], [30.3, 3.0, 15.0 - door / 2.0]);
        let level = level.cuboid([30.0, 0.0, 15.0 + door / 2.0], [30.3, 3.0, 30.0]).build();
        let profile = AgentProfile::default().with_radius(baked).with_cell_size(cell);
        let builder = RecastBuilder::new(RecastConfig::for_agent(profile));
        let mesh = NavMesh::bake(&builder, &level.vertices, &level.indices).unwrap();
        for mut crowd in with_each_method(empty_crowd(&mesh)) {
            for i in 0..count {
                let start = at(8.0 + (i / 10) as f32 * 2.0, 6.0 + (i % 10) as f32 * 2.0);
                send_with(&mut crowd, start, at(58.0, 15.0), params);
            }
            // One a second is a third of what a file at full speed would do.
            run_until_all_arrive(&mut crowd, 20.0 + count as f32);
            assert!(crowd.agents().all(|agent| gap(agent.get_pos(), at(58.0, 15.0)) < 12.0));
        }
    }
}

#[test]
fn an_endless_stream_through_a_door_lets_the_other_side_through() {
    let mut crowd: Crowd = empty_crowd(&bake(two_rooms(2.1), 0));
    let start = |i: usize| at(12.0 + (i / 5 % 6) as f32 * 2.0, 11.0 + (i % 5) as f32 * 2.0);
    let stream: Vec<_> = (0..30).map(|i| send(&mut crowd, start(i), at(58.0, 15.0))).collect();
    let send_round = |crowd: &mut Crowd| {
        for (i, &id) in stream.iter().enumerate() {
            if position(crowd, id).x > 42.0 {
                crowd.teleport_agent(id, start(i) - at(8.0, 0.0)).unwrap();
            }
        }
    };
    watch(&mut crowd, 15.0, send_round);
    let against = send(&mut crowd, at(36.0, 22.0), at(3.0, 27.0));
    watch(&mut crowd, 75.0, send_round);
    assert_at(&crowd, against, at(3.0, 27.0), 0.6);
}
