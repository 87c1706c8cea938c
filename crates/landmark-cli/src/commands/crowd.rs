//! `crowd`: one default agent for each pair, stepped at 60 Hz, with a trace and a verdict.

use std::fmt;
use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use clap::ValueEnum;
use serde::Serialize;
use waymark::Vec3;
use waymark_crowd::{AgentParams, Crowd, CrowdAgent, CrowdError, MoveState, ProximityGrid};

use crate::mesh_file::{self, Loaded};
use crate::output::{Content, OutputFile, Replacing, counted, milliseconds, report};
use crate::pairs;
use crate::point::{Point, parse_extents};

const DT: f32 = 1.0 / 60.0;

/// An agent has arrived within this distance of its goal.
const NEAR: f32 = 1.2;

/// At about 40 bytes a row, more would be a slip that fills the disk.
const MAX_ROWS: u64 = 1_000_000_000;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The mesh file or artifact, in any format; several are joined
    #[arg(long, value_name = "MESH", required = true, num_args = 1..)]
    mesh: Vec<PathBuf>,
    /// A CSV file with six numbers a row: an agent's start and its goal
    #[arg(long, value_name = "CSV")]
    batch: PathBuf,
    /// How many steps to simulate; 60 make a second
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    steps: u32,
    /// How agents dodge each other
    #[arg(long, value_enum, default_value = "sampling")]
    avoidance: Avoidance,
    /// A CSV file for the trace: step, agent, x, y, z
    #[arg(long, value_name = "CSV")]
    output: Option<PathBuf>,
    /// The steps between two entries of the trace
    #[arg(long, value_name = "N", default_value = "6", allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    every: u32,
    /// Half the size of the box in which a point looks for the mesh; what it finds there counts as
    /// that point [default: from the mesh's agent]
    #[arg(long, value_name = "x,y,z", value_parser = parse_extents, allow_hyphen_values = true)]
    extents: Option<Vec3>,
    #[command(flatten)]
    replacing: Replacing,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Avoidance {
    /// Scores sampled velocities, as C++ DetourCrowd does
    Sampling,
    /// Optimal reciprocal collision avoidance
    Orca,
}

pub(crate) fn run(args: &Args, json: bool) -> Result<()> {
    let inputs = args.mesh.iter().chain([&args.batch]);
    let table = |path: &PathBuf| OutputFile::new(path, Content::Unmarked, inputs, args.replacing);
    let output = args.output.as_ref().map(table).transpose()?;
    let mesh = mesh_file::read(&args.mesh)?;
    if mesh.platforms.extent().is_some() {
        crate::output::warn(
            "nothing moves the platforms here, so agents cross their rides as plain links",
        );
    }
    let pairs = pairs::read(&args.batch)?;
    let rows = pairs.len() as u64 * u64::from(args.steps / args.every);
    ensure!(
        output.is_none() || rows <= MAX_ROWS,
        "the trace would have {rows} rows, and the limit is {MAX_ROWS}; raise --every"
    );
    let mut crowd = muster(&mesh, &pairs, args)?;
    let StepTimes { total, worst } = match output {
        Some(output) => output.write_with(|trace| simulate(&mut crowd, args, Some(trace)))?,
        None => simulate(&mut crowd, args, None)?,
    };
    let count = |test: fn(&&CrowdAgent) -> bool| crowd.agents().filter(test).count();
    let verdict = Verdict {
        agents: pairs.len(),
        steps: args.steps,
        step_ms: milliseconds(total) / f64::from(args.steps.max(1)),
        worst_step_ms: milliseconds(worst),
        arrived: count(|agent| {
            let is_near = |goal: Vec3| goal.distance(agent.get_pos()) <= NEAR;
            agent.target().is_some_and(is_near) && !agent.is_partial()
        }),
        waiting_for_path: count(|agent| agent.move_state() == MoveState::WaitingForPath),
        unreachable: count(|agent| agent.is_partial()),
        max_overlap: max_overlap(&crowd),
        state_hash: format!("{:016x}", crowd.state_hash()),
    };
    report(&verdict, json)
}

#[derive(Default)]
struct StepTimes {
    total: Duration,
    worst: Duration,
}

fn simulate(
    crowd: &mut Crowd,
    args: &Args,
    mut trace: Option<&mut dyn Write>,
) -> Result<StepTimes> {
    if let Some(trace) = &mut trace {
        writeln!(trace, "step,agent,x,y,z")?;
    }
    let mut times = StepTimes::default();
    for step in 1..=args.steps {
        let started = Instant::now();
        crowd.update(DT)?;
        let time = started.elapsed();
        times = StepTimes { total: times.total + time, worst: times.worst.max(time) };
        if let Some(trace) = trace.as_mut().filter(|_| step % args.every == 0) {
            for (agent, Vec3 { x, y, z }) in crowd.agents().map(CrowdAgent::get_pos).enumerate() {
                writeln!(trace, "{step},{agent},{x},{y},{z}")?;
            }
        }
    }
    Ok(times)
}

fn muster(loaded: &Loaded, pairs: &[[Vec3; 2]], args: &Args) -> Result<Crowd> {
    let params = AgentParams::default();
    let mut crowd = Crowd::new(&loaded.mesh, pairs.len(), params.radius);
    if let Some(extents) = args.extents {
        crowd.set_query_extent(extents).context("--extents")?;
    }
    if args.avoidance == Avoidance::Orca {
        crowd.enable_rvo();
    }
    for (row, &[start, goal]) in (1..).zip(pairs) {
        let off_mesh = |name: &str, point: Vec3, error: CrowdError| match error {
            CrowdError::InvalidParam { .. } => anyhow!(
                "{}: pair {row}: the {name} {} is not on the mesh; move it, or widen --extents",
                args.batch.display(),
                Point(point)
            ),
            other => other.into(),
        };
        let id = crowd.add_agent(start, params).map_err(|error| off_mesh("start", start, error))?;
        crowd.move_to(id, goal).map_err(|error| off_mesh("goal", goal, error))?;
    }
    Ok(crowd)
}

/// By how much the nearest two agents on one floor are too near.
fn max_overlap(crowd: &Crowd) -> f32 {
    let AgentParams { radius, height, .. } = AgentParams::default();
    let positions: Vec<_> = crowd.agents().map(CrowdAgent::get_pos).collect();
    let (mut grid, mut deepest) = (ProximityGrid::default(), 0.0_f32);
    grid.rebuild((0..).zip(&positions));
    for (agent, position) in (0..).zip(&positions) {
        grid.for_each_within(position, 2.0 * radius, |other, distance_squared| {
            if other != agent && (positions[other as usize].y - position.y).abs() < height {
                deepest = deepest.max(2.0 * radius - distance_squared.sqrt());
            }
        });
    }
    deepest
}

#[derive(Serialize)]
struct Verdict {
    agents: usize,
    steps: u32,
    step_ms: f64,
    worst_step_ms: f64,
    arrived: usize,
    waiting_for_path: usize,
    unreachable: usize,
    max_overlap: f32,
    /// As text, since many readers of JSON round numbers of 64 bits.
    state_hash: String,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { arrived, waiting_for_path, unreachable, step_ms, worst_step_ms, .. } = self;
        let (agents, steps) = (counted(self.agents, "agent"), counted(self.steps as usize, "step"));
        write!(f, "{arrived} of {agents} arrived in {steps}; ")?;
        writeln!(
            f,
            "{waiting_for_path} still without a route, {unreachable} with an unreachable goal"
        )?;
        writeln!(f, "a step took {step_ms:.3} ms, and the worst {worst_step_ms:.3} ms")?;
        write!(f, "deepest overlap at the end {:.3}; state {}", self.max_overlap, self.state_hash)
    }
}
