//! Bakes, queries, converts and draws navigation meshes. The libraries do the work; this crate
//! turns flags into calls, and results into files and words.

#![deny(clippy::unwrap_used, clippy::expect_used, clippy::panic, clippy::print_stdout)]

mod artifacts;
mod commands;
mod level;
mod mesh_file;
mod output;
mod pairs;
mod picture;
mod point;
mod precision;
mod route;

use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{CommandFactory, Parser, Subcommand};
use rayon::{ThreadPool, ThreadPoolBuilder};

use commands::{bake, build, completions, convert, crowd, find_path, info, render, validate};

/// Bakes, queries, converts and draws navigation meshes.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object and nothing else on standard output
    #[arg(long, global = true, help_heading = "Everywhere")]
    json: bool,
    /// How many threads to work on [default: all cores]
    #[arg(long, global = true, value_name = "N", help_heading = "Everywhere")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

const EXAMPLES: &str = "\
Examples:
  landmark-cli build --input level.obj --output level.bin
  landmark-cli find-path --mesh level.bin --start -5,0,3 --end 20,0,15
  landmark-cli render --mesh level.bin --input level.obj --output level.png
  landmark-cli bake scenes/ --check

Exit codes: 0 done, 1 error or failed check, 2 wrong usage, 3 no complete path";

#[derive(Subcommand)]
enum Command {
    /// Bake a level into a navigation mesh
    Build(build::Args),
    /// Find a path between two points, or between many pairs
    FindPath(find_path::Args),
    /// Describe and verify a mesh file
    Info(info::Args),
    /// Simulate a crowd: one agent for each pair of points
    Crowd(crowd::Args),
    /// Write a mesh in another format, or merge several into one
    Convert(convert::Args),
    /// Draw a mesh from above, or as an overlay for a 3D tool
    Render(render::Args),
    /// Bake scenes into artifacts, or check that those are up to date
    Bake(bake::Args),
    /// Check an artifact's hash, links and samples
    Validate(validate::Args),
    /// Print the script with which a shell completes these commands
    Completions(completions::Args),
}

impl Cli {
    /// Refuses the wrong usage that depends on a flag's value, which clap cannot express.
    fn checked(self) -> Result<Self, clap::Error> {
        if let Command::Build(args) = &self.command {
            args.check_usage()?;
        }
        Ok(self)
    }
}

fn main() -> ExitCode {
    let cli = Cli::try_parse().and_then(Cli::checked).unwrap_or_else(|usage| {
        if usage.use_stderr() && std::env::args_os().any(|argument| argument == "--json") {
            let text = usage.to_string();
            let cause = text.split("\n\n").next().unwrap_or_default();
            print_error_object(cause.trim_start_matches("error: "));
        }
        usage.exit()
    });
    let json = cli.json;
    run(cli).unwrap_or_else(|error| {
        let message = format!("{error:#}");
        if json {
            print_error_object(&message);
        }
        output::tell("error", message);
        ExitCode::FAILURE
    })
}

fn print_error_object(message: &str) {
    // The message goes to standard error too, so nothing is lost if this fails.
    let _ = output::print(serde_json::json!({ "error": message }));
}

/// Where no thread can start, this one becomes a pool, which lasts as long as the result is kept.
fn start_threads(asked: Option<u16>) -> Result<Option<ThreadPool>> {
    match ThreadPoolBuilder::new().num_threads(asked.unwrap_or(0).into()).build_global() {
        Ok(()) => Ok(None),
        Err(_) if asked.is_none_or(|threads| threads == 1) => {
            Ok(Some(ThreadPoolBuilder::new().num_threads(1).use_current_thread().build()?))
        }
        Err(error) => Err(error).context("cannot start the threads; lower --threads"),
    }
}

fn run(Cli { command, json, threads }: Cli) -> Result<ExitCode> {
    let _pool = start_threads(threads)?;
    let done = |()| ExitCode::SUCCESS;
    match command {
        Command::Build(args) => build::run(&args, json).map(done),
        Command::FindPath(args) => find_path::run(&args, json),
        Command::Info(args) => info::run(&args, json).map(done),
        Command::Crowd(args) => crowd::run(&args, json).map(done),
        Command::Convert(args) => convert::run(&args, json).map(done),
        Command::Render(args) => render::run(&args, json).map(done),
        Command::Bake(args) => bake::run(&args, json),
        Command::Validate(args) => validate::run(&args, json),
        Command::Completions(args) => completions::run(&args, Cli::command(), json).map(done),
    }
}
