//! The hard scenes of the crowd's tests, beside C++, over many seeds and at 20 and 60 Hz.

#[path = "../../../../crates/waymark-crowd/tests/integration/hard/outcome.rs"]
mod outcome;
#[path = "../../../../crates/waymark-crowd/tests/integration/hard/scenes.rs"]
mod scenes;

use std::path::Path;

use rayon::prelude::*;
use waymark_crowd::AvoidanceMethod::{self, GridSampling, Orca, Sampling};

use crate::plot;
use crate::quality::Trace;
use crate::scenes::Scene;
use crate::sides::Side;
use outcome::{Outcome, Sample};
use scenes::{HardScene, Kind};

const SEEDS: u64 = 5;
const RATES: [usize; 2] = [20, 60];

#[derive(Clone, Copy)]
enum Contender {
    Cpp { separation: bool },
    Ours(AvoidanceMethod),
}

const CONTENDERS: [(&str, Contender); 5] = [
    ("C++", Contender::Cpp { separation: true }),
    ("C++, no separation", Contender::Cpp { separation: false }),
    ("sampling", Contender::Ours(Sampling)),
    ("ORCA", Contender::Ours(Orca)),
    ("grid", Contender::Ours(GridSampling)),
];

/// Runs the kinds whose names start with `prefix`. A plot shows each side's slowest run.
pub fn print(prefix: &str, plots: Option<&Path>) {
    println!(
        "| Scene | Side | Runs in which all arrive | Slowest, s | Arrivals a second | Deepest overlap |"
    );
    println!("|---|---|--:|--:|--:|--:|");
    for kind in Kind::all().into_iter().filter(|kind| format!("{kind:?}").starts_with(prefix)) {
        let scenes: Vec<_> = (1..=SEEDS).map(|seed| kind.scene(seed)).collect();
        let runs: Vec<_> =
            scenes.iter().flat_map(|scene| RATES.map(|rate| (scene, rate))).collect();
        let mut slowest_runs = Vec::new();
        for (label, contender) in CONTENDERS {
            let mut results: Vec<_> = runs
                .par_iter()
                .map(|&(scene, rate)| (run(scene, contender, rate), scene))
                .collect();
            let outcomes = || results.iter().map(|((outcome, _), _)| outcome);
            let arrivals: usize = outcomes().map(|run| scenes[0].trips.len() - run.missing).sum();
            println!(
                "| {kind:?} | {label} | {} of {} | {:.1} | {:.2} | {:.2} |",
                outcomes().filter(|run| run.missing == 0).count(),
                runs.len(),
                outcomes().map(|run| run.seconds).fold(0.0, f32::max),
                arrivals as f32 / outcomes().map(|run| run.seconds).sum::<f32>(),
                outcomes().map(|run| run.deepest_overlap).fold(0.0, f32::max),
            );
            results.sort_by(|((a, _), _), ((b, _), _)| a.seconds.total_cmp(&b.seconds));
            slowest_runs
                .extend(results.pop().map(|((_, trace), scene)| (label, &scene.mesh, trace)));
        }
        if let Some(folder) = plots {
            let name = format!("{kind:?}.svg").replace(['(', ')', ',', ' '], "");
            std::fs::write(folder.join(name), plot::svg(&slowest_runs[..4]))
                .expect("the folder exists");
        }
    }
}

fn run(hard: &HardScene, contender: Contender, rate: usize) -> (Outcome, Trace) {
    let (scene, dt) = (Scene::on(&hard.mesh, hard.trips.iter().copied()), 1.0 / rate as f32);
    let mut side = match contender {
        Contender::Cpp { separation } => Side::cpp(&scene, separation),
        Contender::Ours(method) => Side::ours(&scene, method),
    };
    let mut trace = Trace::new();
    let outcome = Outcome::of(hard, dt, || {
        side.step_by(dt);
        let sample =
            |agent| Sample { position: side.position(agent), is_on_link: side.is_on_link(agent) };
        let all: Vec<_> = (0..hard.trips.len()).map(sample).collect();
        trace.push(all.iter().map(|agent| agent.position).collect());
        all
    });
    (outcome, trace.into_iter().step_by(rate / 10).collect())
}
