//! A demo on a floor of 40 by 20, and clicks on it.

use landmark_common::Vec3;
use recast_demo::model::{Demo, File, Source, World};
use recast_demo::tools::{Click, Tool};

pub(crate) const FLOOR: &str = "v 0 0 0\nv 0 0 20\nv 40 0 20\nv 40 0 0\nf 1 2 3 4\n";
/// With a second floor that is not joined to the first, at x from 50 to 60.
pub(crate) const TWO_FLOORS: &str = "v 0 0 0\nv 0 0 20\nv 40 0 20\nv 40 0 0\nf 1 2 3 4\nv 50 0 0\nv 50 0 20\nv 60 0 20\nv 60 0 0\nf 5 6 7 8\n";

pub(crate) fn file(name: &str, content: impl Into<Vec<u8>>) -> File {
    File { name: name.into(), bytes: content.into() }
}

pub(crate) fn finish(demo: &mut Demo) {
    while demo.progress().is_some() {
        std::thread::sleep(std::time::Duration::from_millis(1));
        demo.update(0.0);
    }
}

pub(crate) fn opened(files: Vec<File>) -> Demo {
    let mut demo = Demo::default();
    demo.open(&Source::from_files(files).unwrap()).unwrap();
    finish(&mut demo);
    assert_eq!(demo.problem, None);
    demo
}

pub(crate) fn on(level: &str) -> Demo {
    opened(vec![file("floor.obj", level)])
}

pub(crate) fn at(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

pub(crate) fn click(demo: &mut Demo, tool: Tool, points: &[[f32; 2]]) {
    demo.tools.current = tool;
    for &[x, z] in points {
        demo.click(Click::Primary(at(x, z))).unwrap();
        finish(demo);
    }
}

pub(crate) fn right_click(demo: &mut Demo, x: f32, z: f32) {
    demo.click(Click::Secondary(at(x, z))).unwrap();
    finish(demo);
}

pub(crate) fn world(demo: &Demo) -> &World {
    demo.world.as_ref().unwrap()
}

/// Of the shortest path; `None` if it does not reach the goal.
pub(crate) fn length(demo: &Demo) -> Option<f32> {
    demo.tools.path.routes.first().filter(|route| !route.is_partial).map(|route| route.length)
}

#[track_caller]
pub(crate) fn assert_near(actual: Option<f32>, expected: f32, tolerance: f32) {
    assert!(
        actual.is_some_and(|actual| (actual - expected).abs() <= tolerance),
        "{actual:?}, not {expected}"
    );
}
