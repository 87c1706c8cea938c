//! What the tools have placed and found. Things stay in sight when another tool is chosen; the
//! aids of a tool go with it.

use landmark_common::{Color, DebugDraw, DebugVisualize, Vec3};
use waymark::{Islands, QueryFilter};
use waymark_crowd::{CrowdAgent, MoveState};

use super::area_color;
use crate::model::{Demo, Markup, Prism, World};
use crate::tools::{CrowdTool, Method, PathTool, Tool, VolumeTool};

const OBSTACLE: Color = Color::rgb(245, 184, 60);
const HIGHLIGHT: Color = Color::rgb(255, 226, 90);
const GONE: Color = Color::rgb(215, 40, 50);

pub(crate) fn method_color(method: Method) -> Color {
    match method {
        Method::Shortest => Color::PATH,
        Method::Detour => Color::rgb(40, 84, 214),
        Method::Fast => Color::rgb(255, 216, 64),
    }
}

#[derive(Debug, Default)]
pub(crate) struct Overlay {
    /// Lit like the level.
    pub solids: DebugDraw,
    /// Laid over everything, and seen faintly through walls.
    pub marks: DebugDraw,
}

impl Overlay {
    pub(crate) fn of(demo: &Demo) -> Self {
        let (mut overlay, tools, markup) = (Self::default(), &demo.tools, &demo.markup);
        let Some(world) = &demo.world else { return overlay };
        for obstacle in &markup.obstacles {
            fill(&mut overlay.solids, &Prism::of_obstacle(obstacle), OBSTACLE);
        }
        let marks = &mut overlay.marks;
        match tools.current {
            Tool::Path => corridor(marks, &tools.path, world),
            Tool::Crowd => tools.crowd.crowd.iter().for_each(|crowd| crowd.debug_draw(marks)),
            Tool::Obstacles => {
                world.rebuilt.0.iter().for_each(|&at| tile(marks, world, at, HIGHLIGHT));
            }
            Tool::Volumes => volumes(marks, &tools.volume, markup),
            Tool::Links => {
                tools.link.start.iter().for_each(|&start| dot(marks, start, Color::LINK));
            }
            Tool::Prune => pruned(marks, world, markup),
            Tool::TileEdit => tile_grid(marks, world, markup),
            Tool::TileHighlight => {
                if let Some((point, Ok(at))) =
                    tools.highlight.map(|point| (point, world.tile_at(point)))
                {
                    tile(marks, world, at, HIGHLIGHT);
                    marks.text(point, format!("tile {}, {}", at[0], at[1]), Color::WHITE);
                }
            }
        }
        probes(marks, &tools.path);
        overlay.agents(&tools.crowd);
        overlay
    }

    fn agents(&mut self, tool: &CrowdTool) {
        for agent in tool.agents() {
            let (params, color) = (agent.params(), agent_color(agent));
            let (radius, shoulders) = (params.radius, 0.7 * params.height);
            fill(&mut self.solids, &Prism::round(agent.get_pos(), 0.8 * radius, shoulders), color);
            let head = Prism::round(
                agent.get_pos() + Vec3::Y * shoulders,
                0.5 * radius,
                params.height - shoulders,
            );
            fill(&mut self.solids, &head, color.mix(Color::WHITE, 0.6));
        }
        if let Some(target) = tool.target {
            self.marks.circle(target, 2.0 * tool.params.radius, Color::WHITE);
            dot(&mut self.marks, target, Color::AGENT_WALKING);
        }
    }
}

fn agent_color(agent: &CrowdAgent) -> Color {
    match agent.move_state() {
        _ if agent.link().is_some() => Color::AGENT_OFF_MESH,
        MoveState::Moving | MoveState::Velocity => Color::AGENT_WALKING,
        MoveState::WaitingForPath => Color::AGENT_WAITING,
        MoveState::Unreachable => Color::AGENT_INVALID,
        _ => Color::AGENT_IDLE,
    }
}

fn fill(draw: &mut DebugDraw, prism: &Prism, color: Color) {
    prism.triangles().for_each(|corners| draw.triangle(corners, color));
}

fn wire(draw: &mut DebugDraw, prism: &Prism, color: Color) {
    for [a, b] in prism.edges() {
        draw.polyline([b, a, a.with_y(prism.max_y), b.with_y(prism.max_y)], color, 2.0);
    }
}

fn dot(draw: &mut DebugDraw, point: Vec3, color: Color) {
    draw.wide_line(point, point, Color::WHITE, 16.0);
    draw.wide_line(point, point, color, 11.0);
}

fn corridor(draw: &mut DebugDraw, tool: &PathTool, world: &World) {
    let of_route = tool.routes.first().map(|route| &route.corridor[..]);
    let polys = of_route.or(tool.ray.as_ref().map(|(_, hit)| hit.path())).unwrap_or_default();
    for poly in polys.iter().filter_map(|&poly| world.mesh.poly(poly).ok()) {
        poly.detail_triangles()
            .for_each(|corners| draw.triangle(corners, Color::WHITE.with_alpha(48)));
    }
}

/// The shortest path is on top and the thinnest of the three, so all show where they agree.
fn probes(draw: &mut DebugDraw, tool: &PathTool) {
    for (route, width) in tool.routes.iter().rev().zip([8.0, 6.0, 4.0]) {
        draw.polyline(route.line.waypoints(), method_color(route.method), width);
    }
    if let Some((start, hit)) = &tool.ray {
        draw.wide_line(start, hit.position(), Color::PATH, 4.0);
        if let (Some(normal), Some(goal)) = (hit.normal(), tool.goal) {
            draw.wide_line(hit.position(), goal, Color::WHITE.with_alpha(150), 1.5);
            draw.arrow(hit.position(), hit.position() + 2.0 * normal, Color::WHITE);
            dot(draw, hit.position(), GONE);
        }
    }
    if let Some((point, hit)) = &tool.wall {
        draw.circle(point, hit.distance, Color::WHITE);
        draw.wide_line(point, hit.position, Color::PATH, 4.0);
    }
    for (point, name) in [(tool.start, "start"), (tool.goal, "goal")] {
        if let Some(point) = point {
            dot(draw, point, Color::PATH);
            draw.text(point, name, Color::WHITE);
        }
    }
}

fn volumes(draw: &mut DebugDraw, tool: &VolumeTool, markup: &Markup) {
    let color_of = |area| if area == landmark::NULL_AREA { GONE } else { area_color(area) };
    for volume in &markup.volumes {
        fill(draw, &volume.prism, color_of(volume.area).with_alpha(40));
        wire(draw, &volume.prism, color_of(volume.area));
    }
    wire(draw, &tool.prism(), Color::WHITE);
    tool.corners.iter().for_each(|&corner| dot(draw, corner, color_of(tool.area)));
}

fn pruned(draw: &mut DebugDraw, world: &World, markup: &Markup) {
    let whole = &world.unpruned;
    let seeds =
        Vec::from_iter(markup.prune_seeds.iter().filter_map(|&seed| World::poly_at(whole, seed)));
    let Some(Ok(islands)) = seeds.first().map(|_| Islands::new(whole, &QueryFilter::all())) else {
        return;
    };
    let stays = |poly| seeds.iter().any(|&seed| matches!(islands.can_reach(seed, poly), Ok(true)));
    for poly in whole.polys().filter(|poly| !stays(poly.reference())) {
        poly.detail_triangles().for_each(|corners| draw.triangle(corners, GONE.with_alpha(170)));
    }
    markup.prune_seeds.iter().for_each(|&seed| dot(draw, seed, Color::AGENT_WALKING));
}

fn tile_box(world: &World, at: [i32; 2]) -> Option<Prism> {
    let (min, max) = world.tile_bounds(at)?;
    Some(Prism::around(&[min, min.with_x(max.x), max, min.with_z(max.z)], min.y, max.y + 0.5))
}

fn tile(draw: &mut DebugDraw, world: &World, at @ [x, z]: [i32; 2], color: Color) {
    for poly in world.mesh.tiles_at(x, z).flat_map(|tile| tile.polys()) {
        poly.detail_triangles().for_each(|corners| draw.triangle(corners, color.with_alpha(80)));
    }
    tile_box(world, at).iter().for_each(|prism| wire(draw, prism, color));
}

/// The seams between tiles, along the ground, and a box for each tile that is gone.
fn tile_grid(draw: &mut DebugDraw, world: &World, markup: &Markup) {
    let place =
        |poly: waymark::Poly<'_>| poly.tile().map(|tile| (tile.header().x, tile.header().z));
    for poly in world.mesh.polys() {
        let corners = poly.corners();
        for link in poly.links().iter().filter(|link| link.target() > poly.reference()) {
            let across = world.mesh.poly(link.target()).ok().and_then(place);
            if let Some(edge) = link.edge().filter(|_| across.is_some() && across != place(poly)) {
                draw.wide_line(
                    corners[edge],
                    corners[(edge + 1) % corners.len()],
                    Color::WHITE,
                    1.5,
                );
            }
        }
    }
    let gone = markup.removed_tiles.iter().filter_map(|&at| tile_box(world, at));
    gone.for_each(|prism| wire(draw, &prism, GONE));
}
