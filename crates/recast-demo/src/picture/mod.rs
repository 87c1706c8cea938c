//! The state as shapes, for any renderer.

mod overlay;
mod view;

use landmark_common::{Color, DebugDraw, Vec3};

pub(crate) use overlay::{Overlay, method_color};
pub(crate) use view::View;

use crate::model::Demo;

const WALL: Color = Color::rgb(226, 216, 198);
const TOO_STEEP: Color = Color::rgb(196, 128, 96);

/// The library gives each area id an arbitrary colour. The demo's first ids have a meaning.
const NAMED_AREAS: [(u8, Color); 4] = [
    (1, Color::rgb(44, 104, 214)),
    (2, Color::rgb(232, 214, 160)),
    (3, Color::rgb(230, 140, 60)),
    (4, Color::rgb(116, 186, 72)),
];

pub(crate) fn area_color(area: u8) -> Color {
    NAMED_AREAS.iter().find(|named| named.0 == area).map_or(Color::for_area(area), |named| named.1)
}

/// A picture that is coloured by area, in the colours of [`area_color`].
fn with_named_areas(picture: &DebugDraw) -> DebugDraw {
    let swaps = NAMED_AREAS.map(|(area, color)| (Color::for_area(area), color));
    let mut draw = DebugDraw::new();
    for triangle in picture.triangles() {
        let swap = swaps.iter().find(|swap| swap.0 == triangle.color);
        draw.triangle(triangle.corners, swap.map_or(triangle.color, |swap| swap.1));
    }
    for line in picture.lines() {
        draw.wide_line(line.start, line.end, line.color, line.width);
    }
    draw
}

/// The level, with the slopes that are too steep to walk in a colour of their own.
pub(crate) fn level(demo: &Demo) -> DebugDraw {
    let least_rise = demo.settings.agent.max_slope.to_radians().cos();
    let mut draw = DebugDraw::new();
    for corners @ [a, b, c] in demo.level.triangles.triangles() {
        let color = match (b - a).cross(c - a).normalize_or_zero().dot(Vec3::Y) {
            rise if rise > least_rise => Color::LEVEL,
            rise if rise > 0.05 => TOO_STEEP,
            _ => WALL,
        };
        draw.triangle(corners, color);
    }
    draw
}
