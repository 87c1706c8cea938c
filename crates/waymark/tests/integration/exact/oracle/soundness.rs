//! Whether a mesh is well formed, whatever level it was made from.

use glam::DVec3;

use super::findings::Findings;
use super::level::Level;
use super::surface::{Polygon, Surface};
use super::{HEIGHT_SLACK, plan};

/// A square as wide as heights may be off. Detail may miss so much, or cover it twice.
const SPECK: f64 = HEIGHT_SLACK * HEIGHT_SLACK;

pub(super) fn measure(level: &Level, mesh: &Surface) -> Findings {
    let mut findings = Findings::new("unsound", mesh.polygons.len());
    for (index, polygon) in mesh.polygons.iter().enumerate() {
        let mut add = |position, what: &str| {
            let corners: Vec<_> = polygon.corners.iter().map(|at| format!("{at:.4}")).collect();
            findings.add(position, 0.0, format!("{what}; polygon {}", corners.join(" ")));
        };
        if let Some(what) = shape_fault(polygon, level.rounding) {
            add(polygon.corners[0], &what);
        }
        for neighbour in polygon.neighbours.iter().map(|&other| &mesh.polygons[other]) {
            if neighbour.tile == polygon.tile && !neighbour.neighbours.contains(&index) {
                add(neighbour.corners[0], "a link has no reverse");
            }
        }
        let ([min, max], storey) = (polygon.bounds(), DVec3::Y * level.height / 2.0);
        for other in mesh.grid.touching([min - storey, max + storey]) {
            if other > index
                && let Some(place) = overlap(level, polygon, &mesh.polygons[other])
            {
                add(place, "another polygon overlaps it");
            }
        }
    }
    findings
}

fn shape_fault(polygon: &Polygon, rounding: f64) -> Option<String> {
    let corners = &polygon.corners;
    // Rounding moves an outline's area by as much as it moves each edge.
    let slack = |of: &[DVec3]| plan::edges(of).map(|(a, b)| plan::distance(a, b) * rounding).sum();
    let is_reflex = |i: usize| {
        let [before, corner, after] = [0, 1, 2].map(|k| corners[(i + k) % corners.len()]);
        plan::depth(before, after, corner) > rounding
    };
    let (area, covered) =
        (polygon.area(), polygon.detail.iter().map(|t| plan::area(t)).sum::<f64>());
    if area <= 0.0 {
        Some("it does not face up".into())
    } else if (0..corners.len()).any(is_reflex) {
        Some("it is not convex".into())
    } else if let Some([a, b, c]) = polygon.detail.iter().find(|t| -plan::area(*t) > slack(*t)) {
        Some(format!("the detail triangle {a:.4} {b:.4} {c:.4} faces down"))
    } else if (covered - area).abs() > 2.0 * slack(corners) + SPECK {
        Some(format!("its detail covers {covered:.5} of {area:.5}"))
    } else {
        None
    }
}

/// A point that is well inside both polygons, if they are on one storey there.
fn overlap(level: &Level, one: &Polygon, other: &Polygon) -> Option<DVec3> {
    let mut shared = one.corners.clone();
    for (a, b) in plan::edges(&one.corners).chain(plan::edges(&other.corners)) {
        if plan::distance(a, b) > 0.0 {
            shared = plan::clip(&shared, |point| plan::depth(a, b, point) - level.rounding);
        }
    }
    if shared.is_empty() {
        return None;
    }
    let middle = shared.iter().sum::<DVec3>() / shared.len() as f64;
    let (here, there) = (one.nearest(middle), other.nearest(middle));
    ((here.y - there.y).abs() < level.height / 2.0).then_some(here)
}
