//! The village from above: a walking range in green, walls in black, drops in orange, and in blue the ways
//! to cover from a threat in red.

use recast_test_levels::mesh_path;
use waymark_scene::{Border, Navigator, Request, Scene, Threat, Vec3};

fn shape(tag: &str, points: &[Vec3], style: &str) {
    let points: Vec<_> = points.iter().map(|at| format!("{:.2},{:.2}", at.x, at.z)).collect();
    println!("<{tag} points='{}' {style}/>", points.join(" "));
}

fn dot(at: Vec3, color: &str) {
    println!("<circle cx='{}' cy='{}' r='0.5' fill='{color}'/>", at.x, at.z);
}

pub fn print() {
    let navigator =
        Navigator::from_scene(&Scene::from_level(mesh_path("village.obj")).unwrap()).unwrap();
    let (request, start) = (&Request::default(), Vec3::new(10.0, 0.0, 32.0));
    println!("<svg xmlns='http://www.w3.org/2000/svg' viewBox='-2 -2 104 84' stroke-width='0.05'>");
    for poly in navigator.profiles()[0].nav_mesh().polys() {
        shape("polygon", &poly.corners(), "fill='#8883' stroke='#ccc'");
    }
    for piece in navigator.walking_range(start, 45.0, request).unwrap().pieces() {
        shape("polygon", &piece.corners, "fill='#2a46' stroke='#273'");
    }
    for edge in navigator.borders_near(start, f32::INFINITY, request).unwrap() {
        let color = if edge.border == Border::Wall { "black" } else { "orange" };
        shape("polyline", &[edge.start, edge.end], &format!("stroke='{color}' stroke-width='0.2'"));
    }
    for walker in (0..60).map(|seed| navigator.random_point(seed, request).unwrap()) {
        if let Some(cover) = navigator.find_cover(walker, Threat::at(start), 25.0, request).unwrap()
        {
            let way = navigator.find_path(walker, cover.position, request).unwrap();
            shape("polyline", &way.points, "fill='none' stroke='blue' stroke-width='0.15'");
            dot(cover.position, "blue");
        }
    }
    dot(start, "red");
    println!("</svg>");
}
