//! How bounds come into a navigator, change and leave.

use std::sync::atomic::{AtomicBool, Ordering};

use futures_lite::future::block_on;

use crate::worlds::*;

fn wall() -> Obstacle {
    Obstacle::new([28.0, 0.0, -1.0], [30.0, 2.0, 7.0])
}

#[test]
fn a_bake_is_baked_or_empty_which_clears_or_failed_which_keeps() {
    let (navigator, scene) = (Navigator::new(), scene_of(floor(30.0, 10.0)));
    assert!(!navigator.is_baked("all"));
    assert!(matches!(navigator.bake(&scene, "all"), BakeOutcome::Baked { changed_tiles: 2 }));

    let too_tall = scene_of(floor(30.0, 10.0).floor([0.0; 2], [9.0; 2], 20_000.0));
    assert_says(navigator.bake(&too_tall, "all").into_result(), &["bounds \"all\"", "20000"]);
    assert_says(navigator.bake(&scene, "al").into_result(), &["\"al\"", "it has all"]);
    assert!(navigator.is_baked("all") && is_on_mesh(&navigator, at(5.0, 5.0)));

    assert!(matches!(navigator.bake(&scene_of(Shapes::new()), "all"), BakeOutcome::Empty));
    assert!(!navigator.is_baked("all") && navigator.profiles().is_empty());
    assert!(!navigator.clear("all").unwrap());
}

#[test]
fn a_scene_with_nothing_walkable_says_why() {
    let mut upside_down = floor(20.0, 20.0).build();
    upside_down.flip();
    let scene = Scene::new().with_geometry(Geometry::new(upside_down));
    assert_says(Navigator::from_scene(&scene), &["no bounds"]);
    assert_says(Navigator::from_scene(&scene.with_bounds(Bounds::everywhere("a"))), &["winding"]);

    let covered = scene_of(floor(20.0, 20.0)).with_obstacle(Obstacle::new([-1.0; 3], [21.0; 3]));
    assert_says(Navigator::from_scene(&covered), &["obstacles"]);
}

#[test]
fn a_rebake_replaces_only_the_tiles_that_an_edit_touches_and_equals_a_fresh_bake() {
    let scene = scene_of(floor(95.0, 95.0));
    let navigator = baked(&scene);
    let before = navigator.profile("all").unwrap();
    assert!(matches!(navigator.bake(&scene, "all"), BakeOutcome::Baked { changed_tiles: 0 }));

    let edited = scene.with_obstacle(wall());
    assert!(matches!(navigator.bake(&edited, "all"), BakeOutcome::Baked { changed_tiles: 1 }));
    let after = navigator.profile("all").unwrap();
    assert_eq!(after.nav_mesh().tiles_gone_since(before.nav_mesh()).count(), 1);
    assert_eq!(navigator.artifact("all").unwrap().to_bytes().unwrap(), bytes(&edited, "all"));
}

#[test]
fn a_bounds_that_changes_its_profile_leaves_the_old_one() {
    let mut scene = scene_of(floor(30.0, 10.0));
    let navigator = baked(&scene);
    scene.bounds[0].agent = small();
    assert!(navigator.bake(&scene, "all").into_result().unwrap());
    assert_eq!(navigator.profiles().iter().map(|p| p.agent()).collect::<Vec<_>>(), [small()]);
}

#[test]
fn costs_that_are_no_longer_used_make_room_and_too_many_change_nothing() {
    let priced = |name: &str, first: f32| {
        let area = |k: u8| {
            let x = f32::from(k);
            Area::new("", [x, -1.0, 0.0], [x + 1.0, 1.0, 10.0]).with_cost(first + x)
        };
        let bounds = vec![Bounds::everywhere(name)];
        Scene { areas: (0..40).map(area).collect(), bounds, ..scene_of(floor(40.0, 10.0)) }
    };
    let navigator = baked(&priced("a", 100.0));
    assert!(navigator.bake(&priced("a", 200.0), "a").into_result().unwrap());
    assert_says(navigator.bake(&priced("b", 300.0), "b").into_result(), &["62 costs"]);
    assert!(!navigator.is_baked("b"));
    assert!(navigator.profile("a").unwrap().nav_mesh().area_costs().contains(&239.0));
}

#[test]
fn a_background_bake_can_be_awaited_or_polled() {
    let (navigator, scene) = (Navigator::new(), scene_of(floor(60.0, 10.0)));
    assert!(block_on(navigator.bake_async(&scene, "all")).into_result().unwrap());
    assert!(navigator.is_baked("all"));

    let mut task = navigator.bake_async(&scene, "none");
    let outcome = std::iter::repeat_with(|| task.try_take()).flatten().next().unwrap();
    assert!(matches!(outcome, BakeOutcome::Failed(SceneError::UnknownBounds { .. })));
    assert!(task.try_take().is_none());
}

#[test]
fn a_background_bake_never_undoes_a_later_call() {
    let navigator = Navigator::new();
    let slow = navigator.bake_async(&scene_of(floor(150.0, 150.0)), "all");
    navigator.clear("all").unwrap();
    let outcome = block_on(slow);
    assert!(matches!(
        outcome,
        BakeOutcome::Baked { .. } | BakeOutcome::Failed(SceneError::Superseded(_))
    ));
    assert!(!navigator.is_baked("all"));
}

#[test]
fn threads_see_the_world_before_or_after_a_bake_and_never_between() {
    let open = scene_of(floor(60.0, 10.0));
    let walled = open.clone().with_obstacle(wall());
    let length = |navigator: &Navigator| path(navigator, at(3.0, 3.0), at(57.0, 3.0)).length;
    let lengths = [&open, &walled].map(|scene| length(&baked(scene)));
    let (navigator, is_done) = (baked(&open), AtomicBool::new(false));
    std::thread::scope(|threads| {
        for clone in std::iter::repeat_n(navigator.clone(), 4) {
            let is_done = &is_done;
            threads.spawn(move || {
                while !is_done.load(Ordering::Acquire) {
                    assert!(lengths.contains(&length(&clone)));
                }
                assert_eq!(length(&clone), lengths[1]);
            });
        }
        for scene in [&open, &walled].repeat(10) {
            drop(navigator.bake(scene, "all"));
        }
        is_done.store(true, Ordering::Release);
    });
}

#[test]
fn navigators_on_one_thread_stay_apart_and_a_dropped_one_frees_its_mesh() {
    let [wide, narrow] = [60.0, 10.0].map(|width| baked(&scene_of(floor(width, 10.0))));
    for _ in 0..2 {
        assert!(is_on_mesh(&wide, at(50.0, 5.0)) && !is_on_mesh(&narrow, at(50.0, 5.0)));
    }
    let profile = std::sync::Arc::downgrade(&wide.profile("all").unwrap());
    drop(wide);
    assert!(profile.upgrade().is_none() && is_on_mesh(&narrow, at(5.0, 5.0)));
}

#[test]
fn everything_can_be_shared_between_threads() {
    fn shareable<T: Send + Sync + 'static>() {}
    shareable::<(Navigator, NavCorridor, Scene, Artifact, BakeTask, SceneError)>();
    assert_eq!(size_of::<Navigator>(), size_of::<usize>());
}
