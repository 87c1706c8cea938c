//! The game from above, as SVG: the guards' mesh, the items, and where everybody has walked.

use std::collections::BTreeMap;
use std::fmt::Write;

use waymark_scene::{AgentId, ItemKind, Vec3, World};

use crate::{Result, Walker};

const LABELS: [(&str, f32, f32); 7] = [
    ("guards", 1.5, 12.5),
    ("goblins", 1.5, 26.5),
    ("ogre", 55.5, 2.5),
    ("gate", 21.0, 16.5),
    ("drain", 39.5, 32.0),
    ("breach", 46.5, 22.5),
    ("cart", 16.0, 38.0),
];

pub(crate) fn draw(world: &World, walkers: &BTreeMap<AgentId, Walker>) -> Result<String> {
    let mut svg = String::from(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 64 40' width='896' height='560' \
         font-family='sans-serif' font-size='1.3' stroke-linejoin='round'>\n\
         <rect width='64' height='40' fill='#b9c4b0'/>\n",
    );
    for poly in world.navigator().profile("guard")?.nav_mesh().polys() {
        let fill = if poly.gates().is_empty() { "#f1f4ec" } else { "#f2c94c" };
        let outline = points(&poly.corners());
        writeln!(
            svg,
            "<polygon points='{outline}' fill='{fill}' stroke='#d3dacb' stroke-width='.05'/>"
        )?;
    }
    for item in world.navigator().items() {
        let (extent, fill) = match world.navigator().item(item)?.kind {
            ItemKind::Geometry(geometry) => (geometry.bounds(), "#4a4f57"),
            ItemKind::Obstacle(obstacle) => (Some(obstacle.bounds()), "#8a5a2b"),
            _ => continue,
        };
        if let Some((min, max)) = extent.filter(|(_, max)| max.y > 0.0) {
            let outline = points(&[min, min.with_x(max.x), max, max.with_x(min.x)]);
            writeln!(svg, "<polygon points='{outline}' fill='{fill}'/>")?;
        }
    }
    for agent in world.crowd().agents() {
        let Walker { kind, trail } = &walkers[&agent.id()];
        let colour = match *kind {
            "guard" => "#2f6fd0",
            "goblin" => "#2c9a4b",
            _ => "#d0442f",
        };
        let (trail, Vec3 { x, z, .. }, radius) =
            (points(trail), agent.get_pos(), agent.params().radius);
        writeln!(
            svg,
            "<polyline points='{trail}' fill='none' stroke='{colour}' stroke-width='.12'/>"
        )?;
        writeln!(svg, "<circle cx='{x:.2}' cy='{z:.2}' r='{radius}' fill='{colour}'/>")?;
    }
    for (text, x, z) in LABELS {
        writeln!(svg, "<text x='{x}' y='{z}'>{text}</text>")?;
    }
    Ok(svg + "</svg>\n")
}

fn points(line: &[Vec3]) -> String {
    let mut points: Vec<_> = line.iter().map(|at| format!("{:.2},{:.2}", at.x, at.z)).collect();
    points.dedup();
    points.join(" ")
}
