//! What a frame costs a `World` with 100 moving platforms, beside one with 1,000 walking agents.
//!
//! `platforms` times them on one thread. `platforms NAME` only plays `platforms`, `riders` or `agents`, for
//! a tool that counts instructions.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;
use recast_rs_benches::timing::{race, threads, time};
use waymark_scene::{
    AgentProfile, Bounds, Dock, Geometry, ItemId, Platform, Transform, Vec3, World,
};

const FRAME: f32 = 1.0 / 60.0;
const FRAMES: u32 = 600;

/// The length of the two quays, and the width of the water between them.
const LENGTH: f32 = 1000.0;
const WATER: f32 = 30.0;

#[derive(Clone, Copy)]
struct Setting {
    name: &'static str,
    title: &'static str,
    platforms: u16,
    riders_on_each: u16,
    walkers: u16,
}

const SETTINGS: [Setting; 3] = [
    Setting {
        name: "platforms",
        title: "100 platforms that move and turn",
        platforms: 100,
        riders_on_each: 0,
        walkers: 0,
    },
    Setting {
        name: "riders",
        title: "the same, with 2 riders on each",
        platforms: 100,
        riders_on_each: 2,
        walkers: 0,
    },
    Setting {
        name: "agents",
        title: "1,000 agents that walk",
        platforms: 0,
        riders_on_each: 0,
        walkers: 1000,
    },
];

/// Where the ferry of a line is at a share of its way across.
fn pose(line: u16, share: f32) -> Transform {
    let place = [4.2 + (WATER - 8.4) * share, 0.0, 5.0 + 10.0 * f32::from(line)];
    Transform::at(place).with_yaw(360.0 * share)
}

fn world_of(setting: Setting) -> (World, Vec<ItemId>) {
    let mut world = World::new();
    let bounds = Bounds::everywhere("default").with_agent(AgentProfile::sized(0.4, 1.8));
    world.add(bounds).expect("it is valid");
    for x in [-60.0, WATER] {
        world.add(Geometry::cuboid([x, -1.0, 0.0], [x + 60.0, 0.0, LENGTH])).expect("it is valid");
    }
    let deck = Geometry::cuboid([-4.0, -0.5, -2.5], [4.0, 0.0, 2.5]);
    let ferries = Vec::from_iter((0..setting.platforms).map(|line| {
        let z = pose(line, 0.0).translation.z;
        let ferry = Platform::new(format!("ferry {line}"), deck.clone())
            .with_dock(Dock::new(pose(line, 0.0), [-3.5, 0.0, 0.0], [-0.5, 0.0, z]))
            .with_dock(Dock::new(pose(line, 1.0), [3.5, 0.0, 0.0], [WATER + 0.5, 0.0, z]))
            .with_transform(pose(line, 0.0));
        world.add(ferry).expect("it is valid")
    }));
    world.update().expect("it bakes");
    let mut send = |from: Vec3, to: Vec3| {
        let agent = world.add_agent("default", from).expect("there is ground");
        world.crowd_mut().move_to(agent, to).expect("there is ground");
    };
    for line in 0..setting.platforms {
        for rider in 0..setting.riders_on_each {
            let from = pose(line, 0.0).apply([f32::from(rider), 0.0, 1.0]);
            send(from, from.with_x(WATER + 10.0));
        }
    }
    // They have the open quay to themselves, which makes them as cheap as walking agents get.
    let mut random = Pcg32::new(1, 1);
    let mut within = |size: f32| random.next_u32() as f32 / u32::MAX as f32 * size;
    for _ in 0..setting.walkers {
        let from = Vec3::new(-1.0 - within(58.0), 0.0, 1.0 + within(LENGTH - 102.0));
        send(from, Vec3::new(-1.0 - within(58.0), 0.0, from.z + 100.0));
    }
    (world, ferries)
}

fn play((world, ferries): &mut (World, Vec<ItemId>)) {
    for frame in 0..FRAMES {
        let share = 0.1 + 0.8 * frame as f32 / FRAMES as f32;
        for (&ferry, line) in ferries.iter().zip(0..) {
            world.set_transform(ferry, pose(line, share)).expect("it is there");
        }
        world.step(FRAME).expect("it is valid");
    }
}

fn main() {
    let wanted = std::env::args().nth(1);
    threads(1).install(|| {
        if let Some(wanted) = wanted {
            let setting = SETTINGS.into_iter().find(|setting| setting.name == wanted);
            return play(&mut world_of(setting.expect("it is `platforms`, `riders` or `agents`")));
        }
        let [mut a, mut b, mut c] = SETTINGS.map(|setting| {
            move || {
                let mut world = world_of(setting);
                time(|| play(&mut world))
            }
        });
        println!("| A world with | A frame, µs |\n|---|---|");
        for (setting, milliseconds) in SETTINGS.iter().zip(race(3, [&mut a, &mut b, &mut c])) {
            println!("| {} | {:.0} |", setting.title, 1e3 * milliseconds / f64::from(FRAMES));
        }
    });
}
