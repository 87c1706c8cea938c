//! A million edits of every kind, in a world that holds a hundred items at a time.

use std::collections::VecDeque;

use recast_rs_benches::timing::time;
use recast_test_levels::Random;
use waymark_scene::{Area, Geometry, Item, Link, Obstacle, Transform, Vec3};

use crate::town::{Town, baked};

const EDITS_A_STEP: usize = 10;
const ITEMS: usize = 100;

/// One in a hundred is baked.
fn item(number: usize, place: Transform) -> Item {
    let (name, min, max) =
        (number.to_string(), Vec3::new(-1.0, -0.5, -0.5), Vec3::new(1.0, 2.0, 0.5));
    match number % 100 {
        0 => Geometry::cuboid(min, max).with_transform(place).into(),
        1..10 => Area::new(&name, min, max).with_key(&name).with_transform(place).into(),
        10..20 => Link::new(name, place.translation, place.translation + Vec3::X * 4.0).into(),
        _ => Obstacle::new(min, max).with_transform(place).into(),
    }
}

pub fn print() {
    let mut town = Town::new(&baked(320.0, 1), 50);
    let places: Vec<_> = (0..500).map(|_| town.trip("person", 20.0)[0]).collect();
    town.add_cart(places[0]);
    let (mut random, mut items, mut number, mut bytes) = (Random::new(2), VecDeque::new(), 0, 0);
    let mut step = || {
        for _ in 0..EDITS_A_STEP / 2 {
            number += 1;
            let place = Transform::at(places[random.below(places.len())])
                .with_yaw(random.range(0.0, 360.0));
            items.push_back(town.world.add(item(number, place)).expect("it is valid"));
            for oldest in items.drain(..items.len().saturating_sub(ITEMS)) {
                town.world.remove(oldest).expect("it is there");
            }
        }
        town.frame();
    };
    println!("| Edits | An edit, µs | Growth of the heap so far, MB |\n|---|---|---|");
    for tenth in 1..=10 {
        let mut elapsed = 0.0;
        // On one thread, since the counter sees no other.
        let steps =
            || landmark::on_this_thread(|| (0..100_000 / EDITS_A_STEP).for_each(|_| step()));
        bytes += allocation_counter::measure(|| elapsed = time(steps).as_secs_f64()).bytes_current;
        println!("| {} | {:.0} | {:.2} |", tenth * 100_000, elapsed * 10.0, bytes as f64 / 1e6);
    }
}
