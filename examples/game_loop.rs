//! A frame loop on your own level: bakes it for two sizes of agent, saves and loads the meshes, sends
//! some of each size across, and drops a crate in their way.
//!
//! Takes the path of an OBJ, glTF or GLB level in metres, or uses the courtyard.

use std::error::Error;
use std::process::ExitCode;

use waymark_scene::{
    AgentProfile, Artifact, Bounds, MoveState, Navigator, Obstacle, Path, PathStatus, Request,
    Scene, Vec3, World, WorldEvent,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const COURTYARD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../test-data/meshes/courtyard.gltf");
/// Each one's name, radius and height.
const SIZES: [(&str, f32, f32); 2] = [("person", 0.4, 1.8), ("ogre", 1.2, 3.0)];
const FRAME: f32 = 1.0 / 60.0;

fn main() -> ExitCode {
    match play(&std::env::args().nth(1).unwrap_or(COURTYARD.into())) {
        Ok(Outcome { arrived, clearance }) => {
            println!("{arrived} of 8 arrived, passing {clearance:.1} m from the crate's middle");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

struct Outcome {
    arrived: usize,
    clearance: f32,
}

fn play(level: &str) -> Result<Outcome> {
    let mut scene = Scene::from_level(level)?;
    scene.bounds = Vec::from(SIZES.map(|(name, radius, height)| {
        let agent = AgentProfile::default().with_radius(radius).with_height(height);
        Bounds::everywhere(name).with_agent(agent)
    }));
    let mut world = bake_save_and_load(&scene)?;
    let route = long_route(world.navigator())?;
    for (name, ..) in SIZES.repeat(4) {
        let agent = world.add_agent(name, route[0])?;
        world.crowd_mut().move_to(agent, route[route.len() - 1])?;
    }

    let longest = route.windows(2).max_by_key(|leg| leg[0].distance(leg[1]) as u32);
    let spot = longest.map_or(route[0], |leg| leg[0].midpoint(leg[1]));
    let mut outcome = Outcome { arrived: 0, clearance: f32::INFINITY };
    for frame in 0..180 * 60 {
        if frame == 30 {
            world.add(Obstacle::new(spot - Vec3::ONE, spot + Vec3::ONE))?;
        }
        world.step(FRAME)?;
        for event in world.events() {
            if let WorldEvent::Crowd(event) = event {
                println!(
                    "{:5.1} s: agent {} {:?}",
                    frame as f32 * FRAME,
                    event.agent.index(),
                    event.kind
                );
            }
        }
        let agents = world.crowd().agents();
        let gaps = agents.clone().map(|agent| agent.get_pos().distance(spot));
        outcome.clearance = gaps.fold(outcome.clearance, f32::min);
        outcome.arrived = agents.filter(|agent| agent.move_state() == MoveState::Arrived).count();
        if outcome.arrived == 8 {
            break;
        }
    }
    Ok(outcome)
}

/// A game bakes and saves when it is built, and loads when it runs.
fn bake_save_and_load(scene: &Scene) -> Result<World> {
    let world = World::new();
    for Bounds { name, .. } in &scene.bounds {
        let file = std::env::temp_dir().join(format!("{name}-{}.nav", std::process::id()));
        let artifact = scene.bake(name)?;
        if artifact.is_empty() {
            return Err(format!("no ground for the {name}: {}", scene.explain_empty(name)?).into());
        }
        artifact.save(&file)?;
        world.navigator().load(&Artifact::load(&file)?)?;
        std::fs::remove_file(file)?;
    }
    Ok(world)
}

/// The longest of a few walks that an ogre can take, so that any level will do.
fn long_route(navigator: &Navigator) -> Result<Vec<Vec3>> {
    let (ogre, mut longest) = (Request::for_profile("ogre"), Path::default());
    for seed in 0..32 {
        let start = navigator.random_point(2 * seed, &ogre)?;
        let path =
            navigator.find_path(start, navigator.random_point(2 * seed + 1, &ogre)?, &ogre)?;
        if path.status == PathStatus::Full && path.length > longest.length {
            longest = path;
        }
    }
    if longest.points.is_empty() {
        Err("an ogre has nowhere to go".into())
    } else {
        Ok(longest.points)
    }
}

#[test]
fn both_sizes_go_round_the_crate_and_arrive() {
    let Outcome { arrived, clearance } = play(COURTYARD).unwrap();
    assert_eq!(arrived, 8);
    assert!((1.0..4.0).contains(&clearance), "{clearance}");
}
