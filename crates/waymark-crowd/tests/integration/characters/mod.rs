//! What games ask of characters. Default agents have a radius of 0.6, a speed of 3.5 and an acceleration of 8,
//! and each expected place and time follows from those and the level.

mod areas;
mod blows;
mod bodies;
mod breaches;
mod chases;
mod escapes;
mod facing;
mod far;
mod link_queues;
mod nearby;
mod rings;
mod saves;
mod waypoints;

use waymark::{Cut, Effect, NavMesh};
use waymark_crowd::{AgentId, Crowd, CrowdEventKind, Vec3};

use crate::edits::block;
use crate::support::*;

const RADIUS: f32 = 0.6;
const SPEED: f32 = 3.5;
const ACCELERATION: f32 = 8.0;
const GRAVITY: f32 = 9.81;

/// What a walk from rest to rest takes longer than one at full speed. It brakes at 0.8 of its acceleration.
const START_AND_STOP: f32 = SPEED / (2.0 * ACCELERATION) + SPEED / (2.0 * 0.8 * ACCELERATION);

/// A floor of 40 by 20, with a block 4 high on it that covers x 0..15.
fn roof() -> NavMesh {
    bake(floor(40.0, 20.0).cuboid([0.0, 0.0, 0.0], [15.0, 4.0, 20.0]), 0)
}

/// Gives all ground between two x an area.
fn strip([from, to]: [f32; 2], area: u8) -> Cut {
    block([from, -1.0], [to, 100.0]).with_effect(Effect::Mark {
        area: Some(area),
        flags: None,
        priority: 0,
    })
}

/// An event, with when and where it happened.
#[derive(Debug, Clone, Copy)]
struct Told {
    kind: CrowdEventKind,
    time: f32,
    place: Vec3,
}

/// Runs, calls `each_frame` after each step, and returns one agent's events.
fn story(
    crowd: &mut Crowd,
    id: AgentId,
    seconds: f32,
    mut each_frame: impl FnMut(&mut Crowd),
) -> Vec<Told> {
    let (mut told, mut time) = (Vec::new(), 0.0);
    watch(crowd, seconds, |crowd| {
        time += DT;
        let own = crowd.events().iter().filter(|event| event.agent == id);
        told.extend(own.map(|event| Told { kind: event.kind, time, place: position(crowd, id) }));
        each_frame(crowd);
    });
    told
}

fn kinds(story: &[Told]) -> Vec<CrowdEventKind> {
    story.iter().map(|told| told.kind).collect()
}

fn speed_of(crowd: &Crowd, id: AgentId) -> f32 {
    crowd.get_agent(id).unwrap().get_vel().length()
}

#[track_caller]
fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found}, not {expected} ± {tolerance}");
}
