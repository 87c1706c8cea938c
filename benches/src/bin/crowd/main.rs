//! Crowds beside C++ DetourCrowd: how fast they step, and how well they walk.
//!
//! `crowd [NAME..] [--ours] [--plots FOLDER]` runs the scenes whose names are given, or all of them
//! but `100000` and `far`. With `--ours` the C++ is not timed. `hard:Door` runs the hard scenes of one kind.

mod far;
mod hard;
mod plot;
mod quality;
mod scaling;
mod scenes;
mod sides;
mod speed;

use std::path::PathBuf;

fn main() {
    let mut names: Vec<String> = std::env::args().skip(1).collect();
    let flag = names.iter().position(|name| name == "--plots");
    let plots = flag.and_then(|at| names.drain(at..).nth(1)).map(PathBuf::from);
    let with_cpp = names.extract_if(.., |name| name == "--ours").count() == 0;
    let is_wanted = |name: &str| names.is_empty() || names.iter().any(|wanted| wanted == name);

    let timed: Vec<_> = speed::RUNS.iter().filter(|run| is_wanted(run.name)).collect();
    if !timed.is_empty() {
        speed::print_header();
        timed.into_iter().for_each(|run| run.print(with_cpp));
        println!();
    }
    if names.iter().any(|name| name == scaling::NAME) {
        scaling::print();
        println!();
    }
    if names.iter().any(|name| name == far::NAME) {
        far::print();
        println!();
    }
    let judged: Vec<_> = scenes::JUDGED.iter().filter(|scene| is_wanted(scene.0)).collect();
    if !judged.is_empty() {
        quality::print_header();
        judged.into_iter().for_each(|(name, make)| quality::print(name, &make(), plots.as_deref()));
        println!();
    }
    let prefix = names.iter().find_map(|name| name.strip_prefix("hard:"));
    if is_wanted("hard") || prefix.is_some() {
        hard::print(prefix.unwrap_or(""), plots.as_deref());
    }
}
