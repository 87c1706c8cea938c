//! Nine short scenes with characters: a patrol, a chase, an escape, a ring, a blast, mud, a queue, a breach
//! and a far agent.
//!
//! `cargo run --release -p recast-rs-examples --example characters [PICTURE.svg]` tells how each ends, and
//! draws them if given a file.

mod picture;

use std::collections::BTreeMap;
use std::error::Error;

use waymark_scene::{
    AgentId, AgentProfile, Area, Bounds, Geometry, Link, Obstacle, Vec3, World, WorldEvent,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The size of each scene's yard.
const WIDTH: f32 = 30.0;
const DEPTH: f32 = 20.0;

/// Each scene's title, and its script.
type Script = (&'static str, fn(&mut Stage) -> Result<()>);

const SCENES: [Script; 9] = [
    ("patrol", patrol),
    ("chase", chase),
    ("flee", flee),
    ("surround", surround),
    ("add_impulse, off a roof", blast),
    ("an area's speed", mud),
    ("a link for one", queue),
    ("breaking through, or going round", breach),
    ("near and far", far),
];

/// A world, and where its agents have been.
struct Stage {
    world: World,
    /// One position for each frame.
    trails: BTreeMap<AgentId, Vec<Vec3>>,
}

fn main() -> Result<()> {
    let stages = play()?;
    for (title, stage) in &stages {
        let states: Vec<_> = stage.world.crowd().agents().map(|agent| agent.move_state()).collect();
        println!("{title}: {states:?}");
    }
    if let Some(file) = std::env::args().nth(1) {
        std::fs::write(file, picture::svg(&stages)?)?;
    }
    Ok(())
}

fn play() -> Result<Vec<(&'static str, Stage)>> {
    let play_one = |(title, script): Script| {
        let mut world = World::new();
        world.add(Bounds::everywhere("default").with_agent(AgentProfile::sized(0.4, 1.8)))?;
        world.add(Geometry::cuboid([0.0, -1.0, 0.0], [WIDTH, 0.0, DEPTH]))?;
        let mut stage = Stage { world, trails: BTreeMap::new() };
        script(&mut stage).map(|()| (title, stage))
    };
    SCENES.into_iter().map(play_one).collect()
}

fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

impl Stage {
    fn build(&mut self, [x0, z0]: [f32; 2], [x1, z1]: [f32; 2]) -> Result<()> {
        self.world.add(Geometry::cuboid([x0, 0.0, z0], [x1, 3.0, z1]))?;
        Ok(())
    }

    fn spawn(&mut self, position: Vec3, speed: f32) -> Result<AgentId> {
        self.world.update()?;
        let params = self.world.agent_params("default")?.with_max_speed(speed).with_may_break(true);
        Ok(self.world.crowd_mut().add_agent(position, params)?)
    }

    /// Whatever an agent has to break, it breaks at once.
    fn run(&mut self, seconds: f32) -> Result<()> {
        for _ in 0..(seconds * 60.0) as usize {
            for agent in self.world.crowd().agents() {
                self.trails.entry(agent.id()).or_default().push(agent.get_pos());
            }
            self.world.step(1.0 / 60.0)?;
            for event in self.world.events() {
                if let WorldEvent::MustBreak { item, .. } = event {
                    // It is gone already if another agent broke it first.
                    _ = self.world.remove(item);
                }
            }
        }
        Ok(())
    }
}

fn patrol(stage: &mut Stage) -> Result<()> {
    stage.build([9.0, 7.0], [24.0, 13.0])?;
    let guard = stage.spawn(at(3.0, 3.0), 3.5)?;
    let round = [at(15.0, 2.0), at(27.0, 4.0), at(18.0, 17.0), at(4.0, 17.0), at(3.0, 3.0)];
    stage.world.crowd_mut().patrol(guard, round)?;
    stage.run(19.0)
}

fn chase(stage: &mut Stage) -> Result<()> {
    let (hunter, quarry) = (stage.spawn(at(8.0, 17.0), 3.5)?, stage.spawn(at(2.0, 4.0), 3.0)?);
    stage.world.crowd_mut().move_to(quarry, at(28.0, 4.0))?;
    stage.world.crowd_mut().chase(hunter, quarry)?;
    stage.run(6.0)
}

fn flee(stage: &mut Stage) -> Result<()> {
    stage.build([10.0, 7.5], [19.0, 8.0])?;
    stage.build([10.0, 11.0], [19.0, 11.5])?;
    stage.build([18.5, 8.0], [19.0, 11.0])?;
    let (_threat, deer) = (stage.spawn(at(5.0, 9.5), 0.0)?, stage.spawn(at(8.0, 9.5), 3.5)?);
    stage.world.crowd_mut().flee(deer, at(5.0, 9.5), 11.0)?;
    stage.run(5.0)
}

fn surround(stage: &mut Stage) -> Result<()> {
    stage.build([23.0, 3.0], [24.0, 17.0])?;
    let boar = stage.spawn(at(21.0, 10.0), 0.0)?;
    for z in [4.0, 6.0, 8.0, 10.0, 12.0, 14.0, 16.0] {
        let wolf = stage.spawn(at(3.0, z), 3.5)?;
        stage.world.crowd_mut().surround(wolf, boar, 4.0)?;
    }
    stage.run(8.0)
}

fn blast(stage: &mut Stage) -> Result<()> {
    stage.build([2.0, 2.0], [14.0, 18.0])?;
    stage.world.add(Geometry::cuboid([13.9, 3.0, 12.0], [14.0, 4.2, 18.0]))?;
    for (z, blow) in [(4.0, at(10.0, 0.0)), (8.0, Vec3::new(6.0, 6.0, 0.0)), (13.0, at(10.0, 3.0))]
    {
        let knight = stage.spawn(Vec3::new(11.0, 3.0, z), 3.5)?;
        stage.world.crowd_mut().add_impulse(knight, blow)?;
    }
    stage.run(3.0)
}

fn mud(stage: &mut Stage) -> Result<()> {
    stage.world.add(Area::new("mud", [10.0, -1.0, 0.0], [16.0, 1.0, 10.0]).with_speed(0.3))?;
    stage.world.add(Area::new("road", [6.0, -1.0, 10.0], [24.0, 1.0, 20.0]).with_speed(2.0))?;
    for z in [5.0, 15.0] {
        let walker = stage.spawn(at(2.0, z), 3.5)?;
        stage.world.crowd_mut().move_to(walker, at(28.0, z))?;
    }
    stage.run(13.0)
}

fn queue(stage: &mut Stage) -> Result<()> {
    stage.build([18.0, 0.0], [30.0, 20.0])?;
    stage.world.add(Link::new("ladder", at(17.4, 10.0), [18.6, 3.0, 10.0]).with_capacity(1))?;
    for z in (1..10).map(|row| 2.0 * row as f32) {
        let climber = stage.spawn(at(4.0, z), 3.5)?;
        stage.world.crowd_mut().move_to(climber, [27.0, 3.0, z])?;
    }
    stage.run(9.0)
}

fn breach(stage: &mut Stage) -> Result<()> {
    for (z, cost) in [(0.0, 3.0), (4.0, 50.0), (8.0, 50.0), (12.0, 50.0)] {
        stage
            .world
            .add(Obstacle::new([15.0, 0.0, z], [15.5, 2.0, z + 4.0]).with_break_cost(cost))?;
    }
    for z in [6.0, 12.0] {
        let raider = stage.spawn(at(5.0, z), 3.5)?;
        stage.world.crowd_mut().move_to(raider, at(25.0, z))?;
    }
    stage.run(9.0)
}

fn far(stage: &mut Stage) -> Result<()> {
    stage.build([9.0, 0.0], [11.0, 13.0])?;
    stage.build([19.0, 7.0], [21.0, 20.0])?;
    for (is_far, start, goal) in
        [(false, at(2.0, 9.0), at(28.0, 11.0)), (true, at(5.0, 2.0), at(25.0, 18.0))]
    {
        let walker = stage.spawn(start, 3.5)?;
        stage.world.crowd_mut().set_far(walker, is_far)?;
        stage.world.crowd_mut().move_to(walker, goal)?;
    }
    stage.run(13.0)
}

#[test]
fn the_blast_throws_two_off_the_roof_and_the_railing_holds_the_third() {
    let stages = play().unwrap();
    let heights: Vec<_> =
        stages[4].1.world.crowd().agents().map(|one| one.get_pos().y.round()).collect();
    assert_eq!(heights, [0.0, 0.0, 3.0]);
}
