//! A whole game in small: bakes a glTF level for two sizes of agent, saves and loads the meshes,
//! sends a crowd of each size across, and drops a crate in their way.
//!
//! Takes the path of an OBJ, glTF or GLB level in metres, or uses the courtyard.

use std::error::Error;
use std::process::ExitCode;

use waymark_crowd::{AgentParams, Crowd, MoveState};
use waymark_scene::{
    AgentProfile, Artifact, Bounds, Navigator, Obstacle, Path, PathStatus, Request, Scene, Vec3,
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
    let navigator = bake_save_and_load(&scene)?;
    let route = long_route(&navigator)?;
    let mut crowds = [send(&navigator, SIZES[0].0, &route)?, send(&navigator, SIZES[1].0, &route)?];

    let longest = route.windows(2).max_by_key(|leg| leg[0].distance(leg[1]) as u32);
    let spot = longest.map_or(route[0], |leg| leg[0].midpoint(leg[1]));
    let mut outcome = Outcome { arrived: 0, clearance: f32::INFINITY };
    for frame in 0..180 * 60 {
        if frame == 30 {
            // Only the tiles near it are baked again. `bake_async` would keep that off this thread.
            scene.obstacles.push(Obstacle::new(spot - Vec3::ONE, spot + Vec3::ONE));
            for (name, ..) in SIZES {
                navigator.bake(&scene, name).into_result()?;
            }
        }
        for (crowd, (name, ..)) in crowds.iter_mut().zip(SIZES) {
            crowd.set_nav_mesh(navigator.profile(name)?.nav_mesh());
            crowd.update(FRAME)?;
            for event in crowd.events() {
                let (time, number) = (frame as f32 * FRAME, event.agent.index());
                println!("{time:5.1} s: {name} {number} {:?}", event.kind);
            }
        }
        let agents = crowds.iter().flat_map(Crowd::agents);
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
fn bake_save_and_load(scene: &Scene) -> Result<Navigator> {
    let navigator = Navigator::new();
    for Bounds { name, .. } in &scene.bounds {
        let file = std::env::temp_dir().join(format!("{name}-{}.nav", std::process::id()));
        let artifact = scene.bake(name)?;
        if artifact.is_empty() {
            return Err(format!("no ground for the {name}: {}", scene.explain_empty(name)?).into());
        }
        artifact.save(&file)?;
        navigator.load(&Artifact::load(&file)?)?;
        std::fs::remove_file(file)?;
    }
    Ok(navigator)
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

/// Four agents of one size, on their way from one end of the route to the other.
fn send(navigator: &Navigator, name: &str, route: &[Vec3]) -> Result<Crowd> {
    let profile = navigator.profile(name)?;
    let AgentProfile { radius, height, .. } = profile.agent();
    let params = AgentParams::builder().radius(radius).height(height).build()?;
    let mut crowd = Crowd::new(profile.nav_mesh(), 100, radius);
    for _ in 0..4 {
        let agent = crowd.add_agent(route[0], params)?;
        crowd.move_to(agent, route[route.len() - 1])?;
    }
    Ok(crowd)
}

#[test]
fn both_sizes_go_round_the_crate_and_arrive() {
    let Outcome { arrived, clearance } = play(COURTYARD).unwrap();
    assert_eq!(arrived, 8);
    assert!((1.0..4.0).contains(&clearance), "{clearance}");
}
