//! 500 agents and 50 gates on a square kilometre, with one set of keys among them and with 50.

use recast_rs_benches::timing::time;
use waymark_scene::{Area, Request, Vec3};

use crate::town::{Frames, Town, baked};

const GATES: usize = 50;

pub fn print() {
    let (baked, mut frames, mut megabytes) =
        (baked(1_000.0, 1), <[Frames; 2]>::default(), [0.0; 2]);
    for _ in 0..3 {
        for ((frames, megabytes), sets) in frames.iter_mut().zip(&mut megabytes).zip([1, GATES]) {
            let mut town = Town::new(&baked, 500);
            for gate in 0..GATES {
                let ([place, _], half) = (town.trip("person", 20.0), Vec3::splat(3.0));
                let area = Area::new("gate", place - half, place + half).with_key(gate.to_string());
                town.world.add(area).expect("it is valid");
            }
            // Each set opens half of the gates.
            let keys =
                |set: usize| (set % sets..).take(GATES / 2).map(|key| (key % GATES).to_string());
            let requests: Vec<_> =
                (0..GATES).map(|set| Request::default().with_keys(keys(set))).collect();
            for (agent, request) in town.agents().into_iter().zip(requests.iter().cycle()) {
                town.world.crowd_mut().set_keys(agent, request.keys.clone()).expect("it is there");
            }
            let trips: Vec<_> = (0..GATES).map(|_| town.trip("person", 600.0)).collect();
            town.add_cart(trips[0][0]);
            (0..60).for_each(|_| town.frame());
            frames.add_round((0..60).map(|_| {
                time(|| {
                    town.frame();
                    for (&[from, to], request) in trips.iter().zip(&requests) {
                        town.world.navigator().find_path(from, to, request).expect("it is valid");
                    }
                })
            }));
            *megabytes = -allocation_counter::measure(|| drop(town)).bytes_current as f64 / 1e6;
        }
    }
    println!(
        "| Sets of keys | An edit, a step and 50 long paths, ms | The world, MB |\n|---|---|---|"
    );
    let [one, many] = frames.map(|frames| frames.mean());
    println!(
        "| 1 | {one:.2} | {:.1} |\n| {GATES} | {many:.2} | {:.1} |",
        megabytes[0], megabytes[1]
    );
    println!("| ratio | {:.2} | {:.2} |", many / one, megabytes[1] / megabytes[0]);
}
