//! A ferry that takes eight at a time between two quays, driven by who wants what at its docks.
//!
//! `cargo run --release -p recast-rs-examples --example ferry [PICTURE.svg]` tells how long all take to get
//! across, and draws four moments of it if given a file.

mod picture;

use std::error::Error;

use waymark_scene::{
    AgentProfile, Bounds, DebugDraw, Dock, Geometry, ItemId, MoveState, Obstacle, Platform,
    Transform, World,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const FRAME: f32 = 1.0 / 60.0;

/// The size of the harbour.
const WIDTH: f32 = 50.0;
const DEPTH: f32 = 18.0;

/// The seconds that a crossing takes, and the least that the ferry lies at a dock.
const CROSSING: f32 = 6.0;
const DWELL: f32 = 2.0;

/// The frames that are drawn.
const MOMENTS: [(u32, &str); 4] = [
    (275, "Eight board in the west, and the rest wait"),
    (570, "The ferry carries them"),
    (790, "They get off, while those in the east keep clear"),
    (1320, "The way back"),
];

/// What a moment looked like.
struct Moment {
    title: &'static str,
    /// The quays, the deck and the gangways.
    ground: DebugDraw,
    agents: Vec<waymark_scene::CrowdAgent>,
}

/// The game's part: it moves the ferry.
struct Skipper {
    ferry: ItemId,
    /// The dock at which it lies, or from which it has set out.
    dock: usize,
    /// The seconds for which it has lain there.
    docked: f32,
    /// The seconds for which it has been under way.
    under_way: f32,
}

/// Where the ferry is at a share of the way east. It swings out in an arc.
fn pose(share: f32) -> Transform {
    let angle = std::f32::consts::PI * share;
    let place = [25.0 - 7.8 * angle.cos(), 0.0, 7.0 + 5.0 * angle.sin().powi(2)];
    Transform::at(place).with_yaw(-25.0 * (2.0 * angle).sin())
}

impl Skipper {
    fn steer(&mut self, world: &mut World) -> Result<()> {
        let status = world.platform_status(self.ferry)?;
        if self.under_way == 0.0 && (self.docked < DWELL || status.docks[self.dock].is_busy()) {
            self.docked += FRAME;
            return Ok(());
        }
        self.under_way += FRAME;
        let share = (self.under_way / CROSSING).min(1.0);
        world.set_transform(self.ferry, pose(if self.dock == 0 { share } else { 1.0 - share }))?;
        if share == 1.0 {
            (self.dock, self.docked, self.under_way) = (1 - self.dock, 0.0, 0.0);
        }
        Ok(())
    }
}

fn harbour() -> Result<(World, ItemId)> {
    let mut world = World::new();
    world.add(Bounds::everywhere("default").with_agent(AgentProfile::sized(0.4, 1.8)))?;
    world.add(Geometry::cuboid([0.0, -1.0, 0.0], [13.0, 0.0, DEPTH]))?;
    world.add(Geometry::cuboid([37.0, -1.0, 0.0], [WIDTH, 0.0, DEPTH]))?;
    let ferry = Platform::new("ferry", Geometry::cuboid([-4.0, -0.5, -2.5], [4.0, 0.0, 2.5]))
        .with_obstacle(Obstacle::cylinder([0.0, 0.0, 1.2], 0.3, 4.0))
        .with_dock(Dock::new(pose(0.0), [-3.5, 0.0, 0.0], [12.5, 0.0, 7.0]))
        .with_dock(Dock::new(pose(1.0), [3.5, 0.0, 0.0], [37.5, 0.0, 7.0]))
        .with_transform(pose(0.0))
        .with_capacity(8);
    let ferry = world.add(ferry)?;
    world.update()?;
    for index in 0..20_u8 {
        let (x, z) = (2.0 + 1.5 * f32::from(index / 7), 3.0 + 2.0 * f32::from(index % 7));
        let [from, to] = if index < 14 { [x, WIDTH - x] } else { [WIDTH - x, x] };
        let traveller = world.add_agent("default", [from, 0.0, z])?;
        world.crowd_mut().move_to(traveller, [to, 0.0, z])?;
    }
    Ok((world, ferry))
}

/// Returns the seconds until all have arrived, and the moments.
fn play() -> Result<(f32, Vec<Moment>)> {
    let (mut world, ferry) = harbour()?;
    let (mut skipper, mut moments) =
        (Skipper { ferry, dock: 0, docked: 0.0, under_way: 0.0 }, Vec::new());
    for frame in 0..6000 {
        skipper.steer(&mut world)?;
        world.step(FRAME)?;
        if let Some(&(_, title)) = MOMENTS.iter().find(|&&(at, _)| at == frame) {
            let mut ground = DebugDraw::of(world.navigator().profile("default")?.nav_mesh());
            world.navigator().draw_platforms("default", &mut ground)?;
            moments.push(Moment {
                title,
                ground,
                agents: world.crowd().agents().cloned().collect(),
            });
        }
        if world.crowd().agents().all(|agent| agent.move_state() == MoveState::Arrived) {
            return Ok((frame as f32 * FRAME, moments));
        }
    }
    Err("some never arrived".into())
}

fn main() -> Result<()> {
    let (seconds, moments) = play()?;
    println!("all 20 are across after {seconds:.1} s");
    if let Some(file) = std::env::args().nth(1) {
        std::fs::write(file, picture::svg(&moments)?)?;
    }
    Ok(())
}

#[test]
fn fourteen_need_two_trips_east() {
    let (seconds, _) = play().unwrap();
    assert!((3.0 * CROSSING..5.0 * CROSSING + 4.0 * DWELL + 20.0).contains(&seconds), "{seconds}");
}
