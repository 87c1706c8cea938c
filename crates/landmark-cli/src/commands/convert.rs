//! `convert`: any readable meshes in, one mesh out.

use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use waymark::NavMesh;
use waymark::binary_format::{RefWidth, detect};

use crate::mesh_file::{self, Loaded, SetOptions};
use crate::output::{OutputFile, note, warn};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The mesh files; several (shards, or a .mmap and its .mmtile files) are merged
    #[arg(long, value_name = "MESH", required = true, num_args = 1..)]
    input: Vec<PathBuf>,
    /// The file to write: .json, .postcard, or any other name for a C++ navmesh set
    #[arg(long, value_name = "MESH")]
    output: PathBuf,
    /// The width of polygon refs in a C++ navmesh set [default: 32 if the mesh fits]
    #[arg(long, value_enum, value_name = "BITS")]
    refs: Option<Refs>,
    /// Leave out what a C++ navmesh set cannot hold, with a warning for each, instead of failing
    #[arg(long)]
    lossy: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Refs {
    #[value(name = "32")]
    Narrow,
    #[value(name = "64")]
    Wide,
}

pub(crate) fn run(args: &Args, json: bool) -> Result<()> {
    // The output may be an input: it is replaced only by a mesh that holds it.
    let output = OutputFile::new(&args.output, [])?;
    let refs = match args.refs {
        None => RefWidth::Auto,
        Some(Refs::Narrow) => RefWidth::Bits32,
        Some(Refs::Wide) => RefWidth::Bits64,
    };
    if args.refs.is_some() && !mesh_file::is_set(&args.output) {
        note("--refs matters only to a C++ navmesh set, not to .json or .postcard");
    }
    let Loaded { mesh, profile, .. } = mesh_file::read(&args.input)?;
    if profile.is_some() {
        note(
            "a mesh file keeps an artifact's area ids and link numbers, not their costs and names",
        );
    }
    if mesh.poly_count() == 0 {
        warn("the mesh has no polygons; if these are shards, a build without --shard says why");
    }
    let bytes = mesh_file::write(&mesh, &output, SetOptions { refs, lossy: args.lossy })?;
    // The report is of the file, which may now hold less than the input did.
    let written = if args.lossy { NavMesh::from_bytes(&bytes)? } else { mesh };
    super::info::describe(&written, detect(&bytes)?.to_string(), json)
}
