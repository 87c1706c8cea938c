//! Double-sided faces are ground from whichever side is up.

use landmark_common::geometry::polygon_area_xz;
use landmark_common::{ImportOptions, Level, Sides, UpAxis};

/// Two closed rooms of 10 by 3 by 10, wound to face inwards. The second is a mirror of the first.
const ROOMS: &str = include_str!("../samples/rooms_mirrored.gltf");
/// The same, each with a pillar of 1 by 3 by 1 and a cupboard of 1 by 1 by 2.
const FURNISHED: &str = include_str!("../samples/rooms_furnished.gltf");

fn read(json: &str, options: &ImportOptions) -> Level {
    Level::from_bytes(json.as_bytes(), options, |_| None).unwrap()
}

/// The area at a height that faces up, less that which faces down.
fn ground_at(level: &Level, y: f32) -> f32 {
    let there = level.mesh.triangles().filter(|corners| corners.iter().all(|p| p.y == y));
    there.map(|corners| polygon_area_xz(&corners)).sum()
}

#[test]
fn the_floors_of_mirrored_rooms_are_ground_and_so_are_their_roofs() {
    let rooms = read(ROOMS, &ImportOptions::default());
    assert_eq!([0.0, 3.0].map(|y| ground_at(&rooms, y)), [200.0, 200.0]);
    let furnished = read(FURNISHED, &ImportOptions::default());
    assert_eq!([0.0, 1.0, 3.0].map(|y| ground_at(&furnished, y)), [206.0, 4.0, 202.0]);
}

#[test]
fn up_is_what_it_is_after_the_options() {
    let flipped = read(ROOMS, &ImportOptions::default().with_flip(true));
    assert_eq!([0.0, 3.0].map(|y| ground_at(&flipped, y)), [200.0, 200.0]);
    let on_its_side = read(ROOMS, &ImportOptions::default().with_up(UpAxis::Z));
    assert_eq!([0.0, 10.0].map(|y| ground_at(&on_its_side, y)), [60.0, 60.0]);
}

#[test]
fn one_sided_faces_keep_their_winding_and_the_sides_tell_which_were_turned() {
    let one_sided = read(&ROOMS.replace("true", "false"), &ImportOptions::default());
    assert_eq!([0.0, 3.0].map(|y| ground_at(&one_sided, y)), [200.0, -200.0]);
    assert!(one_sided.sides.is_empty());

    let rooms = read(ROOMS, &ImportOptions::default());
    assert_eq!(rooms.sides.len(), 24);
    let pairs = rooms.mesh.triangles().zip(one_sided.mesh.triangles());
    for ((found, [a, b, c]), &sides) in pairs.zip(&rooms.sides) {
        let is_roof = [a, b, c].iter().all(|p| p.y == 3.0);
        let expected =
            if is_roof { ([a, c, b], Sides::BothReversed) } else { ([a, b, c], Sides::Both) };
        assert_eq!((found, sides), expected);
    }
}
