//! The scenes from above, as one SVG: the mesh, each agent's trail with a dot for every half second, and the
//! agent where it ends, with its facing.

use std::fmt::Write;

use waymark_scene::Vec3;

use crate::{DEPTH, Result, Stage, WIDTH};

const COLUMNS: usize = 3;
const COLORS: [&str; 5] = ["#c0392b", "#1f6fb2", "#1e8449", "#8e44ad", "#b9770e"];

/// The room for a panel, with its title.
const PANEL: [f32; 2] = [WIDTH + 1.0, DEPTH + 3.0];

pub(crate) fn svg(stages: &[(&str, Stage)]) -> Result<String> {
    let (width, height) =
        (PANEL[0] * COLUMNS as f32, PANEL[1] * stages.len().div_ceil(COLUMNS) as f32);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}' font-family='sans-serif' \
         font-size='1.3'>\n<rect width='100%' height='100%' fill='white'/>\n"
    );
    for (index, (title, stage)) in stages.iter().enumerate() {
        let (x, y) = (PANEL[0] * (index % COLUMNS) as f32, PANEL[1] * (index / COLUMNS) as f32);
        writeln!(
            svg,
            "<g transform='translate({} {})'><text x='0.4' y='-0.3'>{title}</text>",
            x + 0.5,
            y + 2.0
        )?;
        draw_ground(stage, &mut svg)?;
        draw_agents(stage, &mut svg)?;
        svg += "</g>\n";
    }
    Ok(svg + "</svg>\n")
}

fn points(all: impl Iterator<Item = Vec3>) -> String {
    all.map(|point| format!("{:.2},{:.2} ", point.x, point.z)).collect()
}

fn draw_ground(stage: &Stage, svg: &mut String) -> Result<()> {
    let profile = stage.world.navigator().profile("default")?;
    let mesh = profile.nav_mesh();
    for poly in mesh.polys().filter(|&poly| !mesh.is_under_breakable(poly)) {
        let color = match mesh.area_speeds()[usize::from(poly.area())] {
            _ if poly.center().y > 1.0 => "#c3ccd1",
            ..1.0 => "#d9c3a0",
            1.0 => "#e8ecee",
            _ => "#cfe3c8",
        };
        let corners = points(poly.corners().iter().copied());
        writeln!(
            svg,
            "<polygon points='{corners}' fill='{color}' stroke='{color}' stroke-width='0.05'/>"
        )?;
    }
    Ok(())
}

fn draw_agents(stage: &Stage, svg: &mut String) -> Result<()> {
    for (agent, color) in stage.world.crowd().agents().zip(COLORS.iter().cycle()) {
        let (trail, feet) = (&stage.trails[&agent.id()], agent.get_pos());
        let every = |frames| {
            let mut places: Vec<_> = trail.iter().copied().step_by(frames).chain([feet]).collect();
            places.dedup();
            places.into_iter()
        };
        writeln!(svg, "<g stroke='{color}' stroke-width='0.08' fill='none'>")?;
        // A far agent is nowhere between its steps.
        if !agent.params().far {
            writeln!(svg, "<polyline points='{}'/>", points(every(6)))?;
        }
        for Vec3 { x, z, .. } in every(30) {
            write!(svg, "<circle cx='{x:.1}' cy='{z:.1}' r='0.12' fill='{color}'/>")?;
        }
        let (radius, nose) = (agent.params().radius, feet + agent.facing() * 0.9);
        write!(svg, "<circle cx='{:.2}' cy='{:.2}' r='{radius}' fill='white'/>", feet.x, feet.z)?;
        writeln!(
            svg,
            "<polyline points='{}' stroke-width='0.15'/></g>",
            points([feet, nose].into_iter())
        )?;
    }
    Ok(())
}
