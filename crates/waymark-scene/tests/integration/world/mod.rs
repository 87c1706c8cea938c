//! Items by id, and the world that steps them with a crowd.

mod areas;
mod blows;
mod breaking;
mod damage;
mod game;
mod gates;
mod ground;
mod items;
mod jumps;
mod mishaps;
mod platforms;
mod saves;
mod steps;
mod streaming;
mod waiting;

pub(crate) use crate::worlds::*;

const FRAME: f32 = 1.0 / 60.0;

fn human() -> AgentProfile {
    AgentProfile::sized(0.4, 1.8)
}

fn ogre() -> AgentProfile {
    AgentProfile::sized(1.0, 3.0)
}

fn slab(width: f32, depth: f32) -> Geometry {
    Geometry::cuboid([0.0, -1.0, 0.0], [width, 0.0, depth])
}

/// A wall 3 high and 1 thick at `x`, from one z to another.
fn wall(x: f32, from: f32, to: f32) -> Geometry {
    Geometry::cuboid([x, 0.0, from], [x + 1.0, 3.0, to])
}

/// A floor with meshes for a `human` and an `ogre`.
fn yard(width: f32, depth: f32) -> World {
    let mut world = World::new();
    world.add(Bounds::everywhere("human").with_agent(human())).unwrap();
    world.add(Bounds::everywhere("ogre").with_agent(ogre())).unwrap();
    world.add(slab(width, depth)).unwrap();
    world.update().unwrap();
    world
}

fn with_budget(mut world: World, budget: usize) -> World {
    world.set_config(WorldConfig::default().with_rebuild_budget(budget)).unwrap();
    world
}

#[track_caller]
fn way(navigator: &Navigator, request: &Request, start: Vec3, goal: Vec3) -> Path {
    navigator.find_path(start, goal, request).unwrap()
}

#[track_caller]
fn connects(world: &World, profile: &str, start: Vec3, goal: Vec3) -> bool {
    way(world.navigator(), &Request::for_profile(profile), start, goal).status == PathStatus::Full
}

fn has_ground(world: &World, profile: &str, point: Vec3) -> bool {
    let ground = world.navigator().project_point(point, &Request::for_profile(profile)).unwrap();
    ground.is_some_and(|ground| ground.distance(point) < 0.2)
}

fn position(world: &World, agent: AgentId) -> Vec3 {
    world.crowd().get_agent(agent).unwrap().get_pos()
}

/// Steps until every edit is in, and shows `watch` each frame. Returns how many it took.
#[track_caller]
fn settle(world: &mut World, mut watch: impl FnMut(&mut World)) -> usize {
    for frame in 1..5_000 {
        world.step(FRAME).unwrap();
        watch(world);
        if world.navigator().is_up_to_date() {
            return frame;
        }
    }
    panic!("the edits never came in");
}

fn run(world: &mut World, seconds: u32) {
    (0..seconds * 20).for_each(|_| world.step(0.05).unwrap());
}
