//! How well each side walks, judged from positions alone.

use std::path::Path;

use waymark::{NavMeshQuery, QueryFilter, Vec3};
use waymark_crowd::AvoidanceMethod;

use crate::plot;
use crate::scenes::Scene;
use crate::sides::{DT, STEPS_PER_SECOND, Side};

const SECONDS: usize = 120;

/// An agent has arrived within this distance of its goal.
const NEAR: f32 = 1.2;

/// The steps between two samples of the positions.
const EVERY: usize = 6;

/// Everybody's position, ten times a second.
pub type Trace = Vec<Vec<Vec3>>;

pub fn print_header() {
    println!(
        "| Scene | Side | Arrived | Mean time, s | Last, s | Deepest overlap | Mean overlap | Turning, °/s | Off the mesh |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
}

pub fn print(name: &str, scene: &Scene, plots: Option<&Path>) {
    let sides = [
        ("C++", Side::cpp(scene, true)),
        ("C++, no separation", Side::cpp(scene, false)),
        ("sampling", Side::ours(scene, AvoidanceMethod::Sampling)),
        ("ORCA", Side::ours(scene, AvoidanceMethod::Orca)),
    ];
    let traces = sides.map(|(label, side)| (label, &scene.twins.ours, record(scene, side)));
    for (label, _, trace) in &traces {
        let times = arrival_times(scene, trace);
        let (deepest, mean_overlap) = overlaps(trace);
        println!(
            "| {name} | {label} | {} of {} | {:.1} | {:.1} | {deepest:.2} | {mean_overlap:.4} | {:.0} | {} |",
            times.len(),
            scene.trips.len(),
            times.iter().sum::<f32>() / times.len() as f32,
            times.iter().copied().fold(0.0, f32::max),
            turning(trace),
            off_mesh(scene, trace),
        );
    }
    if let Some(folder) = plots {
        let picture = plot::svg(&traces);
        std::fs::write(folder.join(format!("{name}.svg")), picture).expect("the folder exists");
    }
}

fn record(scene: &Scene, mut side: Side<'_>) -> Trace {
    let sample = |_| {
        (0..EVERY).for_each(|_| side.step());
        (0..scene.trips.len()).map(|agent| side.position(agent)).collect()
    };
    (0..SECONDS * STEPS_PER_SECOND / EVERY).map(sample).collect()
}

/// When each of those who end near their goal first came there.
fn arrival_times(scene: &Scene, trace: &Trace) -> Vec<f32> {
    let time = |(agent, [_, (_, goal)]): (usize, &[(_, Vec3); 2])| {
        let is_near = |all: &Vec<Vec3>| all[agent].distance(*goal) <= NEAR;
        let sample =
            trace.iter().position(is_near).filter(|_| trace.last().is_some_and(is_near))?;
        Some((sample + 1) as f32 * EVERY as f32 * DT)
    };
    scene.trips.iter().enumerate().filter_map(time).collect()
}

/// The deepest overlap of any pair, and the sum over pairs for each agent and sample of the first
/// minute. The first second is left out, since random starts can overlap.
fn overlaps(trace: &Trace) -> (f32, f32) {
    let (mut deepest, mut total) = (0.0_f32, 0.0);
    for (sample, all) in
        trace.iter().enumerate().skip(10).filter(|&(at, all)| *all != trace[at - 1])
    {
        for (index, a) in all.iter().enumerate() {
            let level = all[..index].iter().filter(|b| (a.y - b.y).abs() < 2.0);
            for depth in level.map(|b| (1.2 - (a - b).with_y(0.0).length()).max(0.0)) {
                deepest = deepest.max(depth);
                total += if sample < 610 { depth } else { 0.0 };
            }
        }
    }
    (deepest, total / (600 * trace[0].len()) as f32)
}

/// How fast the direction of those who move changes. Jitter shows here.
fn turning(trace: &Trace) -> f32 {
    let moves = trace.windows(3).flat_map(|three| {
        let leg =
            |from: usize, agent: usize| (three[from + 1][agent] - three[from][agent]).with_y(0.0);
        (0..three[0].len()).map(move |agent| [leg(0, agent), leg(1, agent)])
    });
    let moves = moves.filter(|legs| legs.iter().all(|leg| leg.length() > 0.005));
    let (count, degrees) = moves.fold((0.0, 0.0), |(count, degrees), [a, b]| {
        (count + 1.0, degrees + f64::from(a.cross(b).length().atan2(a.dot(b)).to_degrees()))
    });
    (degrees / count) as f32 / (EVERY as f32 * DT)
}

/// The samples with no polygon within a centimetre sideways.
fn off_mesh(scene: &Scene, trace: &Trace) -> usize {
    let (query, filter) = (NavMeshQuery::new(&scene.twins.ours), QueryFilter::default());
    let is_on = |point: Vec3| {
        let polys = query.query_polygons(point, [0.01, 1.5, 0.01], &filter).expect("it is finite");
        let rim =
            |&poly| query.closest_point_on_poly_boundary(poly, point).expect("it is in the mesh");
        polys.iter().map(rim).any(|nearest| (nearest - point).with_y(0.0).length() < 0.01)
    };
    let moves = trace.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]));
    moves.filter(|(before, now)| before != now && !is_on(**now)).count()
}
