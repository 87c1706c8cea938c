//! `convert`: any readable meshes in, one mesh out.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use waymark::NavMesh;
use waymark::binary_format::{RefWidth, detect};

use crate::mesh_file::{self, SetOptions, Shards};
use crate::output::{Content, Replacing, note, warn};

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
    /// Leave out what the format cannot hold, with a warning for each, instead of failing
    #[arg(long)]
    lossy: bool,
    /// Merge shards although some are missing; the output can be merged with the rest later
    #[arg(long)]
    partial: bool,
    #[command(flatten)]
    replacing: Replacing,
}

#[derive(Clone, Copy, ValueEnum)]
enum Refs {
    #[value(name = "32")]
    Narrow,
    #[value(name = "64")]
    Wide,
}

pub(crate) fn run(args: &Args, json: bool) -> Result<()> {
    let output = mesh_file::output(&args.output, &args.input, args.replacing)?;
    let refs = match args.refs {
        None => RefWidth::Auto,
        Some(Refs::Narrow) => RefWidth::Bits32,
        Some(Refs::Wide) => RefWidth::Bits64,
    };
    if args.refs.is_some() && !mesh_file::is_set(&args.output) {
        note("--refs matters only to a C++ navmesh set, not to .json or .postcard");
    }
    let shards = if args.partial { Shards::Some } else { Shards::All };
    let mesh_file::Loaded { mesh, platforms, .. } = mesh_file::read_shards(&args.input, shards)?;
    if platforms.extent().is_some() {
        crate::output::warn(
            "a mesh file has no platforms; their rides stay as links, and their decks are left out",
        );
    }
    if mesh.poly_count() == 0 && mesh.shard_label().is_none() {
        let empty =
            "the mesh has no polygons; if these are shards, a build without --shard says why";
        let name = args.output.display();
        let is_safe = args.replacing.force || Content::of(&args.output)?.is_none();
        ensure!(is_safe, "{name} is kept, since {empty}; --force replaces it");
        warn(empty);
    }
    let bytes = mesh_file::write(&mesh, &output, SetOptions { refs, lossy: args.lossy })?;
    // The report is of the file, which may now hold less than the input did.
    let written = if args.lossy { NavMesh::from_bytes(&bytes)? } else { mesh };
    super::info::describe(&written, detect(&bytes)?.to_string(), json)
}
