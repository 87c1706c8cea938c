//! `find-path --batch`: a row of results for each pair, in order, on all threads.

use std::fmt::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use anyhow::{Context, Result};
use serde::Serialize;
use waymark::Vec3;

use crate::mesh_file::Loaded;
use crate::output::{OutputFile, milliseconds, print, report};
use crate::pairs;
use crate::route::{RouteArgs, Router, Status};

struct Answer {
    row: usize,
    status: Status,
    length: f32,
    waypoints: usize,
}

pub(super) fn run(
    mesh: &Loaded,
    path: &Path,
    args: &RouteArgs,
    output: Option<OutputFile>,
    json: bool,
) -> Result<ExitCode> {
    let pairs = pairs::read(path)?;
    let started = Instant::now();
    let router = Router::new(mesh, args)?;
    router.prepare_for_many();
    let prepare_ms = milliseconds(started.elapsed());
    let started = Instant::now();
    let answers = answer_all(&router, &pairs).with_context(|| path.display().to_string())?;
    let query_ms = milliseconds(started.elapsed());

    let mut table = String::from("status,length,waypoints\n");
    for Answer { status, length, waypoints, .. } in &answers {
        writeln!(table, "{status},{length},{waypoints}")?;
    }
    let count = |status| answers.iter().filter(|answer| answer.status == status).count();
    let [full, partial, none] = [Status::Full, Status::Partial, Status::None].map(count);
    let totals = Totals { queries: pairs.len(), full, partial, none, query_ms, prepare_ms };
    match output {
        Some(output) => output.write(table.as_bytes()).and_then(|()| report(&totals, json)),
        None if json => report(&totals, json),
        None => print(table.trim_end()),
    }?;
    Ok(ExitCode::SUCCESS)
}

/// Each thread keeps one router, whose memory grows with the mesh, and takes the next free row.
fn answer_all(router: &Router, pairs: &[[Vec3; 2]]) -> Result<Vec<Answer>> {
    let next = AtomicUsize::new(0);
    let shares = rayon::broadcast(|_| {
        let mut router = router.clone();
        let rows = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let answer = |row: usize| {
            let status = router.route(pairs[row]).with_context(|| format!("pair {}", row + 1))?;
            Ok(Answer {
                row,
                status,
                length: router.path().length(),
                waypoints: router.path().len(),
            })
        };
        rows.take_while(|&row| row < pairs.len()).map(answer).collect::<Result<Vec<_>>>()
    });
    let shares = shares.into_iter().collect::<Result<Vec<_>>>()?;
    let mut answers: Vec<_> = shares.into_iter().flatten().collect();
    answers.sort_by_key(|answer| answer.row);
    Ok(answers)
}

#[derive(Serialize)]
struct Totals {
    queries: usize,
    full: usize,
    partial: usize,
    none: usize,
    query_ms: f64,
    prepare_ms: f64,
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { queries, full, partial, none, query_ms, .. } = self;
        write!(f, "{full} of {queries} paths are full and {partial} partial; ")?;
        write!(f, "{none} have a point off the mesh ({query_ms:.1} ms)")
    }
}
