//! `render`: a mesh, and perhaps its level and a path, as a picture or a 3D overlay.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;
use landmark_common::{Color, DebugDraw, DebugVisualize, ImportOptions, Level, Vec3};
use serde_json::json;
use waymark::{ColorBy, NavMesh};

use crate::level::LevelArgs;
use crate::mesh_file::{self, Loaded};
use crate::output::{OutputFile, Replacing, print, warn};
use crate::picture::{Format, Picture};
use crate::point::parse_point;
use crate::route::{RouteArgs, Router, Status};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The mesh file or artifact, in any format; several are joined
    #[arg(long, value_name = "MESH", required = true, num_args = 1..)]
    mesh: Vec<PathBuf>,
    /// .svg or .png for a view from above; .obj or .glb to lay over the level in a 3D tool
    #[arg(long, value_name = "PICTURE")]
    output: PathBuf,
    /// The level, to draw under the mesh; read it with the flags that it was baked with
    #[arg(long, value_name = "LEVEL")]
    input: Option<PathBuf>,
    /// Draw the path from here
    #[arg(long, value_name = "x,y,z", value_parser = parse_point, allow_hyphen_values = true)]
    #[arg(requires = "end")]
    start: Option<Vec3>,
    /// Draw the path to here
    #[arg(long, value_name = "x,y,z", value_parser = parse_point, allow_hyphen_values = true)]
    #[arg(requires = "start")]
    end: Option<Vec3>,
    /// What a polygon's colour shows
    #[arg(long, alias = "colour", value_enum, default_value = "area")]
    color: Coloring,
    /// Pixels along the longer side
    #[arg(long, value_name = "PIXELS", default_value_t = 1400)]
    #[arg(value_parser = clap::value_parser!(u32).range(64..=8192))]
    size: u32,
    #[command(flatten)]
    replacing: Replacing,
    #[command(flatten)]
    level: LevelArgs,
    #[command(flatten)]
    route: RouteArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Coloring {
    Area,
    Island,
    Flags,
    Tile,
}

pub(crate) fn run(args: &Args, json: bool) -> Result<()> {
    let format = Format::for_name(&args.output)?;
    ImportOptions::default().with_scale(args.level.scale).validate()?;
    let level = args.input.as_ref().map(|path| args.level.read(path, false)).transpose()?;
    let inputs = level.iter().flat_map(Level::files).chain(&args.mesh);
    let output = OutputFile::new(&args.output, format.content(), inputs, args.replacing)?;
    let loaded = mesh_file::read(&args.mesh)?;
    let (mesh, first) = (&loaded.mesh, &args.mesh[0]);
    ensure!(mesh.poly_count() > 0, "{}: there are no polygons to draw", first.display());
    let color_by = match args.color {
        Coloring::Area => ColorBy::Area,
        Coloring::Island => ColorBy::Island,
        Coloring::Flags => ColorBy::Flags,
        Coloring::Tile => ColorBy::Tile,
    };
    let headroom = mesh.tiles().map(|tile| tile.header().walkable_height).fold(0.0, f32::max);
    let mut ground = loaded.platforms.clone();
    mesh.debug_view(color_by).debug_draw(&mut ground);
    let picture = Picture {
        level: draw_level(args, level, mesh),
        mesh: ground,
        path: draw_path(args, &loaded)?,
        title: first.file_name().unwrap_or_default().to_string_lossy().into(),
        size: args.size,
        line_depth: if headroom > 0.0 { headroom / 2.0 } else { 1.0 },
    };
    let bytes = picture.encode(format, &|point| args.level.to_file_space(point))?;
    output.write(&bytes)?;
    let name = args.output.display();
    if json {
        return print(json!({ "output": name.to_string(), "bytes": bytes.len() }));
    }
    print(format_args!("wrote {name}"))
}

fn draw_level(args: &Args, level: Option<Level>, mesh: &NavMesh) -> DebugDraw {
    let (Some(path), Some(Level { mesh: level, .. })) = (&args.input, level) else {
        return DebugDraw::new();
    };
    let ((min, max), (low, high)) = (level.calculate_bounds(), mesh.bounds().unwrap_or_default());
    let slack = (high - low).max_element() * 0.1 + 1.0;
    if (low + slack).cmplt(min).any() || (high - slack).cmpgt(max).any() {
        let path = path.display();
        warn(format_args!("the mesh lies outside {path}; give --up and --scale as for the bake"));
    }
    DebugDraw::of(&level)
}

/// A point that was not reached is marked, since the picture is wanted most when a path fails.
fn draw_path(args: &Args, mesh: &Loaded) -> Result<DebugDraw> {
    let mut draw = DebugDraw::new();
    let (Some(start), Some(end)) = (args.start, args.end) else { return Ok(draw) };
    let mut router = Router::new(mesh, &args.route)?;
    let status = router.route([start, end])?;
    router.path().debug_draw(&mut draw);
    if status != Status::Full {
        router.explain([start, end])?.iter().for_each(warn);
        for (point, name) in [(start, "start"), (end, "end")] {
            draw.wide_line(point, point, Color::WHITE, 16.0);
            draw.wide_line(point, point, Color::BLACK, 11.0);
            draw.text(point, name, Color::BLACK);
        }
    }
    Ok(draw)
}
