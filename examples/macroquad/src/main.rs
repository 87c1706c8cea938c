//! Click, and the walker goes there: `cargo run --release -p recast-macroquad-example`.

mod context;

use std::collections::VecDeque;
use std::error::Error;

use context::NavMeshContext;
use landmark_common::TriMesh;
use macroquad::prelude::*;

const FLOOR: Rect = Rect::new(0.0, 0.0, 40.0, 30.0);
const WALLS: [Rect; 5] = [
    Rect::new(8.0, 0.0, 1.0, 20.0),
    Rect::new(16.0, 10.0, 1.0, 20.0),
    Rect::new(22.0, 6.0, 12.0, 1.0),
    Rect::new(22.0, 14.0, 1.0, 10.0),
    Rect::new(28.0, 20.0, 12.0, 1.0),
];
const WALL_HEIGHT: f32 = 1.5;
const SPEED: f32 = 6.0;

#[macroquad::main("recast-rs in macroquad")]
async fn main() -> Result<(), Box<dyn Error>> {
    let mut navigation = NavMeshContext::bake(&level()?)?;
    let (mut walker, mut route) = (vec2(4.0, 4.0), VecDeque::new());
    loop {
        let camera = camera();
        if is_mouse_button_pressed(MouseButton::Left) {
            // A click far from the floor finds no ground, which stops the walker.
            let goal = camera.screen_to_world(mouse_position().into());
            route = navigation.path(walker, goal).unwrap_or_default().into();
        }
        walk(&mut walker, &mut route, SPEED * get_frame_time());
        set_camera(&camera);
        draw(&navigation, walker, &route);
        set_default_camera();
        draw_text("Click to walk", 10.0, 20.0, 24.0, WHITE);
        next_frame().await;
    }
}

/// The floor and the top of each wall. That is enough: the walker fits neither under nor onto them.
fn level() -> Result<TriMesh, Box<dyn Error>> {
    let (mut vertices, mut indices) = (Vec::new(), Vec::new());
    for (rect, y) in WALLS.map(|wall| (wall, WALL_HEIGHT)).into_iter().chain([(FLOOR, 0.0)]) {
        let (first, x, z) = (vertices.len() as u32 / 3, rect.right(), rect.bottom());
        vertices.extend([rect.x, y, rect.y, rect.x, y, z, x, y, z, x, y, rect.y]);
        indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }
    Ok(TriMesh::new(vertices, indices)?)
}

/// Shows the whole floor, undistorted.
fn camera() -> Camera2D {
    let screen = vec2(screen_width(), screen_height());
    let pixels_per_unit = (screen / (FLOOR.size() + 3.0)).min_element();
    Camera2D { target: FLOOR.center(), zoom: 2.0 * pixels_per_unit / screen, ..Default::default() }
}

fn walk(walker: &mut Vec2, route: &mut VecDeque<Vec2>, mut distance: f32) {
    while let Some(&corner) = route.front() {
        let gap = walker.distance(corner);
        if gap > distance {
            *walker = walker.lerp(corner, distance / gap);
            return;
        }
        (*walker, distance) = (corner, distance - gap);
        route.pop_front();
    }
}

fn draw(navigation: &NavMeshContext, walker: Vec2, route: &VecDeque<Vec2>) {
    let line = |a: Vec2, b: Vec2, width, color| draw_line(a.x, a.y, b.x, b.y, width, color);
    clear_background(Color::from_hex(0x1d2330));
    for corners in navigation.polygons() {
        for pair in corners[1..].windows(2) {
            draw_triangle(corners[0], pair[0], pair[1], Color::from_hex(0x2f6f9f));
        }
        for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            line(a, b, 0.08, SKYBLUE);
        }
    }
    for wall in WALLS {
        draw_rectangle(wall.x, wall.y, wall.w, wall.h, LIGHTGRAY);
    }
    for (&a, &b) in std::iter::once(&walker).chain(route).zip(route) {
        line(a, b, 0.2, GOLD);
    }
    draw_circle(walker.x, walker.y, 0.6, ORANGE);
}
