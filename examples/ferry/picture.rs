//! The moments from above, as one SVG: the library's own drawing of the ground, and a disc for each agent.

use std::fmt::Write;

use landmark_common::Color;
use waymark_scene::Vec3;

use crate::{DEPTH, Moment, Result, WIDTH};

const COLUMNS: usize = 2;

/// The room for a panel, with its title.
const PANEL: [f32; 2] = [WIDTH + 2.0, DEPTH + 3.0];

/// The width of a pixel of the debug drawing.
const PIXEL: f32 = 0.07;

pub(crate) fn svg(moments: &[Moment]) -> Result<String> {
    let (width, height) =
        (PANEL[0] * COLUMNS as f32, PANEL[1] * moments.len().div_ceil(COLUMNS) as f32);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}' font-family='sans-serif' \
         font-size='1.4' stroke-linecap='round'>\n<rect width='100%' height='100%' fill='white'/>\n"
    );
    for (index, moment) in moments.iter().enumerate() {
        let (x, y) = (PANEL[0] * (index % COLUMNS) as f32, PANEL[1] * (index / COLUMNS) as f32);
        writeln!(svg, "<g transform='translate({} {})'>", x + 1.0, y + 2.0)?;
        writeln!(svg, "<text x='0.4' y='-0.3'>{}</text>", moment.title)?;
        draw(moment, &mut svg)?;
        svg += "</g>\n";
    }
    Ok(svg + "</svg>\n")
}

fn points(all: impl IntoIterator<Item = Vec3>) -> String {
    all.into_iter().map(|point| format!("{:.2},{:.2} ", point.x, point.z)).collect()
}

fn draw(Moment { ground, agents, .. }: &Moment, svg: &mut String) -> Result<()> {
    for triangle in ground.triangles() {
        let paint = "fill='#e8ecee' stroke='#e8ecee' stroke-width='0.05'";
        writeln!(svg, "<polygon points='{}' {paint}/>", points(triangle.corners))?;
    }
    // The edges inside a mesh say nothing here.
    for line in ground.lines().iter().filter(|line| line.color != Color::EDGE) {
        let [r, g, b, a] = line.color.to_array();
        let (ends, width) = (points([line.start, line.end]), line.width * PIXEL);
        let paint = format!("stroke='#{r:02x}{g:02x}{b:02x}{a:02x}' stroke-width='{width:.2}'");
        writeln!(svg, "<polyline points='{ends}' {paint}/>")?;
    }
    for agent in agents {
        let goes_east = agent.target().is_some_and(|target| target.x > WIDTH / 2.0);
        let (feet, color) = (agent.get_pos(), if goes_east { "#c0392b" } else { "#1f6fb2" });
        write!(svg, "<circle cx='{:.2}' cy='{:.2}' r='0.4' fill='{color}'/>", feet.x, feet.z)?;
        let nose = points([feet, feet + agent.facing() * 0.35]);
        writeln!(svg, "<polyline points='{nose}' stroke='white' stroke-width='0.1'/>")?;
    }
    Ok(())
}
