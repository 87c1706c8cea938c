//! An obstacle course with a link of each kind, and a squad that runs it side by side.
//!
//! `cargo run --example links` prints the crossings. Give it a file name, and it draws them there as SVG.

use std::fmt::Write;

use waymark_scene::{
    AgentProfile, ArcShape, Bounds, Geometry, Link, LinkKind, Path, Request, Vec3, World,
};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const DEPTH: f32 = 10.0;
const RUNNERS: [f32; 4] = [2.0, 4.0, 6.0, 8.0];

/// Each block as its first x, its last, and the height of its top.
const BLOCKS: [[f32; 3]; 5] =
    [[0.0, 8.0, 3.0], [10.5, 17.0, 3.0], [17.0, 24.0, 0.0], [24.0, 31.0, 1.4], [37.0, 44.0, 1.4]];

/// A post in the gap, which splits the jump: two corners.
const POST: [[f32; 3]; 2] = [[9.0, -2.0, 4.8], [9.4, 6.0, 5.2]];

fn course() -> Result<World> {
    let athlete = AgentProfile::sized(0.4, 1.8)
        .with_jump_distance(3.0)
        .with_drop_height(4.0)
        .with_climb_height(1.5);
    let mut world = World::new();
    world.add(Bounds::everywhere("default").with_agent(athlete))?;
    for [from, to, top] in BLOCKS {
        world.add(Geometry::cuboid([from, -2.0, 0.0], [to, top, DEPTH]))?;
    }
    world.add(Geometry::cuboid(POST[0], POST[1]))?;
    // The last gap is too wide to jump, so it has a trampoline.
    let [near, far] = [30.5, 37.5].map(|x| [[x, 1.4, 3.0], [x, 1.4, 7.0]]);
    let trampoline = Link::between_edges("trampoline", near, far).with_kind(LinkKind::Custom(1));
    world.add(trampoline.with_arc(ArcShape { height: 3.0, lead: 0.0 }))?;
    world.update()?;
    Ok(world)
}

fn way_through(world: &World) -> Result<Path> {
    Ok(world.navigator().find_path([1.0, 3.0, 2.0], [43.0, 1.4, 8.0], &Request::default())?)
}

/// Returns each runner's trail.
fn run(world: &mut World) -> Result<Vec<Vec<Vec3>>> {
    for z in RUNNERS {
        let runner = world.add_agent("default", [1.0, 3.0, z])?;
        world.crowd_mut().move_to(runner, [43.0, 1.4, z])?;
    }
    let mut trails = vec![Vec::new(); RUNNERS.len()];
    for _ in 0..25 * 30 {
        world.step(1.0 / 30.0)?;
        for (trail, runner) in trails.iter_mut().zip(world.crowd().agents()) {
            trail.push(runner.get_pos());
        }
    }
    Ok(trails)
}

fn main() -> Result<()> {
    let mut world = course()?;
    let path = way_through(&world)?;
    for crossing in &path.crossings {
        println!("{:?} from {:.1} to {:.1}", crossing.kind, crossing.arc.start, crossing.arc.end);
    }
    let trails = run(&mut world)?;
    if let Some(file) = std::env::args().nth(1) {
        let (side, above) = (from_the_side(&path)?, from_above(&world, &trails)?);
        let head = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='-1 -8 46 22.5' font-family='sans-serif' \
                    font-size='1' text-anchor='middle'><rect x='-1' y='-8' width='46' height='23' fill='white'/>";
        std::fs::write(
            file,
            format!("{head}\n{side}<g transform='translate(0 3.5)'>\n{above}</g></svg>\n"),
        )?;
    }
    Ok(())
}

fn color_of(kind: LinkKind) -> &'static str {
    match kind {
        LinkKind::Jump => "#b9770e",
        LinkKind::Drop => "#c0392b",
        LinkKind::Climb => "#1e8449",
        _ => "#8e44ad",
    }
}

fn points(all: impl IntoIterator<Item = [f32; 2]>) -> String {
    all.into_iter().map(|[x, y]| format!("{x:.2},{y:.2} ")).collect()
}

fn from_the_side(path: &Path) -> Result<String> {
    let mut svg = String::new();
    for [from, to, top] in BLOCKS {
        let corners = points([[from, 2.0], [from, -top], [to, -top], [to, 2.0]]);
        writeln!(svg, "<polygon points='{corners}' fill='#c3ccd1'/>")?;
    }
    for crossing in &path.crossings {
        let (arc, color) = (crossing.arc, color_of(crossing.kind));
        let curve =
            points((0..=60).map(|step| arc.point_at(step as f32 / 60.0)).map(|at| [at.x, -at.y]));
        writeln!(
            svg,
            "<polyline points='{curve}' fill='none' stroke='{color}' stroke-width='0.15'/>"
        )?;
        let middle = arc.start.x.midpoint(arc.end.x);
        writeln!(svg, "<text x='{middle:.1}' y='-6' fill='{color}'>{:?}</text>", crossing.kind)?;
    }
    Ok(svg)
}

fn from_above(world: &World, trails: &[Vec<Vec3>]) -> Result<String> {
    let (mut svg, plan) = (String::new(), |at: Vec3| [at.x, at.z]);
    let outlines = BLOCKS.map(|[from, to, _]| [[from, 0.0], [to, DEPTH]]);
    for [[x, z], [far_x, far_z]] in outlines.into_iter().chain([POST.map(|at| plan(at.into()))]) {
        let corners = points([[x, z], [far_x, z], [far_x, far_z], [x, far_z]]);
        writeln!(
            svg,
            "<polygon points='{corners}' fill='#e8ecee' stroke='#8a979e' stroke-width='0.06'/>"
        )?;
    }
    for (_, link) in world.navigator().profile("default")?.nav_mesh().off_mesh_connections() {
        let ([a, b], [c, d]) = (link.lane(0.0), link.lane(1.0));
        let corners = points([a, b, d, c].map(plan));
        writeln!(
            svg,
            "<polygon points='{corners}' fill='{}' fill-opacity='0.35'/>",
            color_of(link.kind)
        )?;
    }
    for trail in trails {
        let mut places: Vec<_> = trail.iter().step_by(4).map(|&at| plan(at)).collect();
        places.dedup();
        writeln!(
            svg,
            "<polyline points='{}' fill='none' stroke='#1f6fb2' stroke-width='0.08'/>",
            points(places)
        )?;
    }
    Ok(svg)
}

#[test]
fn the_way_takes_one_link_of_each_kind_and_every_runner_arrives() {
    let mut world = course().unwrap();
    let kinds = way_through(&world).unwrap().crossings.into_iter().map(|crossing| crossing.kind);
    assert!(kinds.eq([LinkKind::Jump, LinkKind::Drop, LinkKind::Climb, LinkKind::Custom(1)]));
    for (trail, z) in run(&mut world).unwrap().iter().zip(RUNNERS) {
        assert!(trail.last().unwrap().distance(Vec3::new(43.0, 1.4, z)) < 0.5);
    }
}
