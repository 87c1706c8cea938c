//! The traces of each side over the mesh, as one SVG.

use landmark_common::Color;
use waymark::{NavMesh, Vec3};

use crate::quality::Trace;

/// Four panels, each with a label.
pub fn svg(traces: &[(&str, &NavMesh, Trace)]) -> String {
    let bounds = traces.iter().filter_map(|(_, mesh, _)| mesh.bounds());
    let (min, max) =
        bounds.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).expect("they have polygons");
    let (width, unit) = (max.x - min.x, (max.x - min.x) / 800.0);
    let (across, down) = (width + 20.0 * unit, max.z - min.z + 40.0 * unit);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='1640' height='{:.0}' viewBox='0 0 {} {}'>\
         <rect width='100%' height='100%' fill='white' stroke='none'/>",
        2.0 * down / unit,
        2.0 * across,
        2.0 * down
    );
    for (panel, (label, mesh, trace)) in traces.iter().enumerate() {
        let corner =
            Vec3::new((panel % 2) as f32 * across, 0.0, (panel / 2) as f32 * down + 30.0 * unit);
        let place = |point: Vec3| point - min + corner;
        let pair = |point: &Vec3| format!("{:.2},{:.2} ", place(*point).x, place(*point).z);
        let (x, y, size) = (corner.x, corner.z - 6.0 * unit, 20.0 * unit);
        svg += &format!(
            "<text x='{x}' y='{y}' font-size='{size}' font-family='sans-serif' stroke='none'>{label}</text>"
        );
        for poly in mesh.polys() {
            let points: String = poly.corners().iter().map(pair).collect();
            svg += &format!("<polygon points='{points}' fill='#e4e8ea' stroke='none'/>");
        }
        for agent in 0..trace[0].len() {
            let mut points: Vec<_> = trace.iter().map(|all| all[agent]).collect();
            points.dedup();
            let (Color { r, g, b, .. }, end) =
                (Color::for_id(agent as u32 + 1), place(points[points.len() - 1]));
            let style = format!("fill='none' stroke='rgb({r},{g},{b})' stroke-width='{unit}'");
            svg += &format!(
                "<polyline points='{}' {style}/>",
                points.iter().map(pair).collect::<String>()
            );
            svg += &format!("<circle cx='{}' cy='{}' r='0.6' {style}/>", end.x, end.z);
        }
    }
    svg + "</svg>\n"
}
