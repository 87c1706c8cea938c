//! The same frame in a small town and in one of ten times the area.

use recast_rs_benches::timing::time;
use waymark_scene::Request;

use crate::town::{Frames, Town, baked};

const SIDES: [f32; 2] = [320.0, 1_000.0];

pub fn print() {
    let (towns, mut frames) = (SIDES.map(|side| baked(side, 1)), <[Frames; 2]>::default());
    for _ in 0..5 {
        for (baked, frames) in towns.iter().zip(&mut frames) {
            let mut town = Town::new(baked, 200);
            let trips: Vec<_> = (0..600).map(|_| town.trip("person", 60.0)).collect();
            town.add_cart(trips[0][0]);
            (0..60).for_each(|_| town.frame());
            frames.add_round(trips.iter().map(|&[from, to]| {
                // What a cut costs depends on the place, so the cart visits many.
                if town.frame.is_multiple_of(10) {
                    town.carts[0].1 = from;
                }
                time(|| {
                    town.frame();
                    town.world.navigator().find_path(from, to, &Request::default())
                })
            }));
        }
    }
    println!(
        "| A moving obstacle, 200 agents and a path | Mean, ms | Median | Worst |\n|---|---|---|---|"
    );
    let rows = frames.map(|frames| [frames.mean(), frames.median(), frames.worst()]);
    let ratios = std::array::from_fn(|column| rows[1][column] / rows[0][column]);
    for (name, [mean, median, worst]) in [("320 m", rows[0]), ("1 km²", rows[1]), ("ratio", ratios)]
    {
        println!("| {name} | {mean:.3} | {median:.3} | {worst:.3} |");
    }
}
