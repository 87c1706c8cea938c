//! `find-path`: one path in full, or the status and length of many.

mod batch;
mod crossing;

use std::fmt;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, bail};
use serde::Serialize;
use serde_json::Value;
use waymark::Vec3;

use self::crossing::Crossing;
use crate::mesh_file::{self, Loaded};
use crate::output::{Content, OutputFile, Replacing, report, tell};
use crate::point::{Point, parse_point};
use crate::route::{RouteArgs, Router, Status};

const NO_COMPLETE_PATH: u8 = 3;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The mesh file or artifact, in any format; several are joined
    #[arg(long, value_name = "MESH", required = true, num_args = 1..)]
    mesh: Vec<PathBuf>,
    /// Where the path starts
    #[arg(long, value_name = "x,y,z", value_parser = parse_point, allow_hyphen_values = true)]
    #[arg(required_unless_present = "batch")]
    start: Option<Vec3>,
    /// Where it ends
    #[arg(long, value_name = "x,y,z", value_parser = parse_point, allow_hyphen_values = true)]
    #[arg(required_unless_present = "batch")]
    end: Option<Vec3>,
    /// A CSV file with six numbers a row: a start and an end
    #[arg(long, value_name = "CSV", conflicts_with_all = ["start", "end"])]
    batch: Option<PathBuf>,
    /// A CSV file for the waypoints or, with --batch, for a result a row
    #[arg(long, value_name = "CSV")]
    output: Option<PathBuf>,
    #[command(flatten)]
    replacing: Replacing,
    #[command(flatten)]
    route: RouteArgs,
}

pub(crate) fn run(args: &Args, json: bool) -> Result<ExitCode> {
    let inputs = args.batch.iter().chain(&args.mesh);
    let table = |path: &PathBuf| OutputFile::new(path, Content::Unmarked, inputs, args.replacing);
    let output = args.output.as_ref().map(table).transpose()?;
    let mesh = mesh_file::read(&args.mesh)?;
    match (&args.batch, args.start, args.end) {
        (Some(pairs), ..) => batch::run(&mesh, pairs, &args.route, output, json),
        (None, Some(start), Some(end)) => single(&mesh, [start, end], &args.route, output, json),
        _ => bail!("give --start and --end, or --batch"),
    }
}

fn single(
    mesh: &Loaded,
    points: [Vec3; 2],
    args: &RouteArgs,
    output: Option<OutputFile>,
    json: bool,
) -> Result<ExitCode> {
    let mut router = Router::new(mesh, args)?;
    let status = router.route(points)?;
    let reasons = if status == Status::Full { Vec::new() } else { router.explain(points)? };
    let path = router.path();
    if let Some(output) = output.filter(|_| status != Status::None) {
        let rows: String = path.iter().map(|p| format!("{},{},{}\n", p.x, p.y, p.z)).collect();
        output.write(rows.as_bytes())?;
    }
    let waypoints = path.iter().map(Vec3::to_array).collect();
    let name = |&id: &u32| mesh.mesh.connection_name(id).map_or(id.into(), Value::from);
    let links = path.links().iter().map(name).collect();
    let crossings = path.link_crossings().map(|one| Crossing::of(one, &mesh.mesh)).collect();
    report(&Found { status, length: path.length(), waypoints, links, crossings }, json)?;
    for reason in reasons {
        tell(if status == Status::None { "error" } else { "warning" }, reason);
    }
    Ok(if status == Status::Full { ExitCode::SUCCESS } else { NO_COMPLETE_PATH.into() })
}

#[derive(Serialize)]
struct Found {
    status: Status,
    length: f32,
    waypoints: Vec<[f32; 3]>,
    /// Their names, or the numbers of those that have none.
    links: Vec<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    crossings: Vec<Crossing>,
}

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "status     {}", self.status)?;
        writeln!(f, "length     {:.3}", self.length)?;
        if !self.links.is_empty() {
            let links: Vec<_> = self.links.iter().map(Value::to_string).collect();
            writeln!(f, "links      [{}]", links.join(", "))?;
        }
        self.crossings.iter().try_for_each(|crossing| writeln!(f, "  {crossing}"))?;
        write!(f, "waypoints  {}", self.waypoints.len())?;
        self.waypoints.iter().try_for_each(|&point| write!(f, "\n  {}", Point(point.into())))
    }
}
