//! 2,000 agents of three sizes on a square kilometre, with many edits and with none.

use recast_rs_benches::timing::time;
use waymark_scene::{Geometry, Transform, WorldEvent};

use crate::town::{Frames, Town, baked};

const CARTS: usize = 100;
const SECONDS: usize = 10;

/// Everybody has a route by then.
const WARM_UP: usize = 120;

pub fn print() {
    let (baked, mut frames) = (baked(1_000.0, 3), <[Frames; 2]>::default());
    let (mut moves, mut wall_frames) = (0, 0);
    for _ in 0..3 {
        for (frames, has_edits) in frames.iter_mut().zip([false, true]) {
            let mut town = Town::new(&baked, 2_000);
            let mut places: Vec<_> =
                (0..CARTS + SECONDS).map(|_| town.trip("ogre", 20.0)[0]).collect();
            places.drain(..CARTS).filter(|_| has_edits).for_each(|place| town.add_cart(place));
            town.world.update().expect("the carts fit");
            (0..WARM_UP).for_each(|_| town.frame());
            let mut wall = None;
            (moves, wall_frames) = (0, 0);
            frames.add_round((0..60 * SECONDS).map(|frame| {
                let elapsed = time(|| {
                    if has_edits && frame % 60 == 0 {
                        let place = Transform::at(places[frame / 60]).with_yaw(frame as f32);
                        let new = Geometry::cuboid([-3.0, -0.5, -0.25], [3.0, 3.0, 0.25]);
                        wall = town.world.add(new.with_transform(place)).ok();
                    }
                    town.frame();
                });
                wall_frames += usize::from(wall.is_some());
                for event in town.world.events() {
                    match event {
                        WorldEvent::ItemApplied { item, .. } if Some(item) == wall => wall = None,
                        WorldEvent::ItemApplied { .. } => moves += 1,
                        _ => {}
                    }
                }
                elapsed
            }));
        }
    }
    println!("| 2,000 agents, three profiles | Mean, ms | Median | Worst |\n|---|---|---|---|");
    for (name, frames) in ["no edits", "100 carts and a wall a second"].iter().zip(&frames) {
        println!(
            "| {name} | {:.2} | {:.2} | {:.2} |",
            frames.mean(),
            frames.median(),
            frames.worst()
        );
    }
    let [calm, busy] = frames;
    println!(
        "The median is {:.2} times that without edits, and the worst {:.2} times the median. A cart is \
         cut again every {:.0} frames, and a wall is baked in {:.1}.",
        busy.median() / calm.median(),
        busy.worst() / busy.median(),
        (CARTS * 60 * SECONDS) as f64 / f64::from(moves),
        wall_frames as f64 / SECONDS as f64,
    );
}
