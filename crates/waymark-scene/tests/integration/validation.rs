//! `validate`.

use crate::worlds::*;

fn report(scene: &Scene, bounds: &[&str]) -> Report {
    validate(&bounds.iter().map(|name| scene.bake(name).unwrap()).collect::<Vec<_>>()).unwrap()
}

fn names(report: &Report) -> Vec<&str> {
    report.failures.iter().map(|failure| failure.name.as_str()).collect()
}

#[test]
fn a_link_with_an_end_off_the_mesh_fails_even_if_it_is_closed() {
    let scene = three_islands()
        .with_link(Link::new("ledge", at(10.0, 5.0), at(20.0, 5.0)))
        .with_link(Link::new("short", at(29.0, 5.0), at(36.0, 5.0)).with_enabled(false))
        .with_link(Link::new("high", Vec3::new(5.0, 4.0, 5.0), at(25.0, 5.0)));
    let report = report(&scene, &["all"]);
    assert_eq!((report.links, names(&report)), (3, vec!["high", "short"]));
    let said = report.failures[0].to_string();
    assert!(said.starts_with("link \"high\": its start [5, 4, 5] is 4.00 from the mesh"), "{said}");
}

#[test]
fn each_enabled_sample_needs_a_full_path() {
    let mut scene = three_islands()
        .with_link(Link::new("slide", at(9.0, 5.0), at(21.0, 5.0)).with_bidirectional(false));
    let sample = |name, from, to| Sample::new(name, at(from, 5.0), at(to, 5.0));
    scene.bounds[0].samples = vec![
        sample("down", 5.0, 25.0),
        sample("up", 25.0, 5.0),
        sample("void", 5.0, 35.0),
        sample("later", 5.0, 45.0).with_enabled(false),
    ];
    let found = report(&scene, &["all"]);
    assert_eq!((found.samples, names(&found)), (3, vec!["up", "void"]));

    scene.geometry.clear();
    assert_eq!(names(&report(&scene, &["all"])), ["slide", "slide", "down", "up", "void"]);
}

#[test]
fn components_are_what_open_links_leave_apart() {
    let scene = three_islands()
        .with_link(Link::new("slide", at(21.0, 5.0), at(9.0, 5.0)).with_bidirectional(false))
        .with_link(Link::new("gate", at(29.0, 5.0), at(41.0, 5.0)).with_enabled(false));
    let report = report(&scene, &["all"]);
    let [joined, apart] = &report.components[..] else { panic!("{report:?}") };
    assert!(report.failures.is_empty() && apart.point.x > 40.0);
    assert_near(joined.area / apart.area, 2.0, 0.1);
}

#[test]
fn an_end_in_another_bounds_is_checked_when_that_is_given() {
    let mut scene = three_islands().with_link(Link::new("far", at(9.0, 5.0), at(36.0, 5.0)));
    scene.bounds = vec![strip("west", 0.0, 30.0), strip("east", 30.0, 50.0)];
    let alone = report(&scene, &["west"]);
    assert_eq!(
        (alone.failures.len(), alone.unchecked_ends),
        (0, vec![("far".into(), "east".into())])
    );
    let both = report(&scene, &["west", "east"]);
    assert_eq!((both.links, names(&both), both.unchecked_ends.len()), (1, vec!["far"], 0));

    scene.bounds.pop();
    assert_eq!(names(&report(&scene, &["west"])), ["far"]);
    assert_says(validate(&vec![scene.bake("west").unwrap(); 2]), &["two artifacts"]);
}
