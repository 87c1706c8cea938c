//! `find_cover`, against geometry and against a dense sample of the ground.

use super::*;

fn cover(navigator: &Navigator, start: Vec3, threat: Threat, limit: f32) -> Option<Place> {
    navigator.find_cover(start, threat, limit, &Request::default()).unwrap()
}

/// A wall on x 20..21 and z 10..30, of this height.
fn with_wall(height: f32) -> Scene {
    scene_of(floor(40.0, 40.0))
        .with_obstacle(Obstacle::new([20.0, 0.0, 10.0], [21.0, height, 30.0]))
}

#[test]
fn it_is_the_nearest_point_of_the_shadow() {
    let (navigator, threat, start) =
        (baked(&with_wall(3.0)), Threat::at(at(5.0, 10.0)), at(30.0, 4.0));
    // The shadow's edge runs along z = 10, and the body has to be inside by its radius.
    let place = cover(&navigator, start, threat, 20.0).unwrap();
    assert_near(place.cost, 6.6, 0.08);
    assert_near(place.position.z, 10.63, 0.04);
    assert_near(
        cover(&navigator, start, threat.with_body_radius(0.0), 20.0).unwrap().cost,
        6.0,
        0.08,
    );
    assert_eq!(cover(&navigator, start, threat, 6.4), None);
    let hidden = at(30.0, 20.0);
    assert_eq!(
        cover(&navigator, hidden, threat, 0.0).map(|place| (place.position, place.cost)),
        Some((hidden, 0.0))
    );
}

#[test]
fn a_low_wall_hides_only_those_who_crouch_from_an_eye_that_is_low() {
    let (navigator, threat, start) =
        (baked(&with_wall(1.3)), Threat::at(at(5.0, 20.0)), at(24.0, 4.0));
    assert_eq!(cover(&navigator, start, threat, f32::INFINITY), None);
    let crouching = threat.with_body_height(1.0);
    assert!(cover(&navigator, start, crouching, 20.0).unwrap().position.x > 21.0);
    assert_eq!(cover(&navigator, start, crouching.with_eye_height(15.0), 60.0), None);
}

#[test]
fn legs_that_show_under_a_screen_are_not_hidden() {
    let screen = Obstacle::new([20.0, 1.7, 10.0], [21.0, 5.0, 30.0]);
    let navigator = baked(&scene_of(floor(40.0, 40.0)).with_obstacle(screen));
    assert_eq!(cover(&navigator, at(23.0, 20.0), Threat::at(at(5.0, 20.0)), 10.0), None);
}

#[test]
fn near_is_by_walking_and_keys_count() {
    let fence = Area::new("fence", [22.0, -1.0, 7.0], [41.0, 1.0, 8.0]).with_key("red");
    let (navigator, threat) = (baked(&with_wall(3.0).with_area(fence)), Threat::at(at(5.0, 10.0)));
    let start = at(35.0, 5.0);
    // Round the fence's end at (22, 7), and from there straight into the shadow.
    assert_near(cover(&navigator, start, threat, 30.0).unwrap().cost, 13.15 + 3.6, 0.1);
    let with_key =
        navigator.find_cover(start, threat, 30.0, &Request::default().with_keys(["red"]));
    assert_near(with_key.unwrap().unwrap().cost, 5.65, 0.1);
}

#[test]
fn in_a_town_it_is_hidden_and_no_wide_shadow_is_nearer() {
    let scene = town(64.0, 1, 0.0);
    let (navigator, level) = (baked(&scene), scene.geometry[0].mesh());
    let (ground, mut searches) = (spots(&navigator, 1000..4000), 0);
    for &[start, enemy] in spots(&navigator, 0..80).as_chunks().0 {
        let place = cover(&navigator, start, Threat::at(enemy), 25.0);
        let eye = enemy + Vec3::Y * 1.8;
        if let Some(Place { position, cost, .. }) = place {
            assert!(
                [0.2, 1.0, 2.0]
                    .iter()
                    .all(|&y| level.raycast(eye, position + Vec3::Y * y).is_some())
            );
            assert_as_promised(&navigator, [start, position], Some(cost));
        }
        let found = place.map_or(25.0, |place| place.cost);
        searches += usize::from(found > 1.0);
        let is_deep_in_shadow = |point: Vec3| {
            let box_point =
                |at: u8| Vec3::new((at % 5).into(), (at / 25).into(), (at / 5 % 5).into());
            let mut around = (0..175)
                .map(|index| point + box_point(index) * Vec3::new(0.6, 0.35, 0.6) - at(1.2, 1.2));
            around.all(|point| !navigator.line_of_sight(eye, point).unwrap().is_clear())
        };
        let costs = navigator.path_costs(start, &ground, &Request::default()).unwrap();
        for (&point, cost) in ground.iter().zip(costs) {
            assert!(
                cost.is_none_or(|cost| cost > found - 0.3) || !is_deep_in_shadow(point),
                "{point}"
            );
        }
    }
    assert!(searches > 5, "{searches}");
}
