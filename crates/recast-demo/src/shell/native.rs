//! The desktop: a command line, file dialogs, and files on the disk.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use clap::Parser;
use rfd::FileDialog;
use three_d::FrameInput;
use winit::dpi::LogicalSize;
use winit::event::Event;
use winit::event_loop::{self, EventLoop};
use winit::platform::run_return::EventLoopExtRunReturn;
use winit::window::{Window, WindowBuilder};

use super::{App, Arrival};
use crate::model::{Demo, File, SAMPLES, Source};
use crate::ui::Request;

/// Try recast-rs on your own level: bake it, tune the settings, and test paths and crowds.
#[derive(Parser)]
#[command(name = "recast-demo", version)]
struct Arguments {
    /// An OBJ, glTF, GLB or .gset level, a .toml scene, or a navmesh [default: a village]
    level: Option<PathBuf>,
    /// Let levels name buffers or a mesh outside their folder; only for levels that you trust
    #[arg(long)]
    allow_outside_files: bool,
    /// Draw one frame of the baked level as PNG, and exit
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// Print the state after each frame as a line of JSON, for a scripted run
    #[arg(long)]
    report: bool,
}

pub(super) struct Platform {
    arguments: Arguments,
    dropped: Vec<PathBuf>,
}

impl Platform {
    /// Reads the command line and opens the first level.
    pub(super) fn start(demo: &mut Demo) -> Result<Self> {
        let arguments = Arguments::parse();
        demo.allow_outside_files = arguments.allow_outside_files;
        let opened = arguments.level.as_deref().map(|path| demo.open(&Source::read(path)?));
        match opened {
            Some(Ok(())) => {}
            Some(Err(error)) if arguments.screenshot.is_some() => return Err(error),
            other => {
                demo.open(&Source::sample(SAMPLES[0]))?;
                demo.attempt(|_| other.unwrap_or(Ok(())));
            }
        }
        let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
        let has_display =
            !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY");
        ensure!(has_display, "there is no display; on a server, run it under `xvfb-run`");
        Ok(Self { arguments, dropped: Vec::new() })
    }

    pub(super) fn window(&mut self, events: &EventLoop<Arrival>) -> Result<Window> {
        let builder = WindowBuilder::new()
            .with_title("recast-rs")
            .with_inner_size(LogicalSize::new(1440, 860));
        Ok(builder.with_min_inner_size(LogicalSize::new(800, 480)).build(events)?)
    }

    pub(super) fn dropped(&mut self, path: PathBuf) {
        self.dropped.push(path);
    }

    /// Breaks when the program is done.
    pub(super) fn after_frame(
        &mut self,
        app: &mut App,
        frame: &FrameInput,
        _: &Window,
    ) -> Result<ControlFlow<()>> {
        if let Some(path) =
            self.dropped.drain(..).min_by_key(|path| Source::rank(&path.to_string_lossy()))
        {
            app.demo.attempt(|demo| demo.open(&Source::read(&path)?));
            app.wake();
        }
        if let Some(request) = app.panels.request.take() {
            app.demo.attempt(|demo| serve(request, demo));
            app.wake();
        }
        if self.arguments.report {
            writeln!(std::io::stdout(), "{}", app.report())?;
        }
        let Some(path) = self.arguments.screenshot.as_deref().filter(|_| app.is_settled()) else {
            return Ok(ControlFlow::Continue(()));
        };
        if let (None, Some(problem)) = (&app.demo.world, &app.demo.problem) {
            bail!("{problem}");
        }
        waymark::files::write(path, &png_of(frame)?)?;
        Ok(ControlFlow::Break(()))
    }
}

pub(super) fn run(
    mut events: EventLoop<Arrival>,
    mut handle: impl FnMut(Event<'_, Arrival>, &mut event_loop::ControlFlow),
) -> std::process::ExitCode {
    let code = events.run_return(|event, _, flow| handle(event, flow));
    u8::from(code != 0).into()
}

pub(super) fn fail(message: &str) {
    eprintln!("error: {message}");
}

fn serve(request: Request, demo: &mut Demo) -> Result<()> {
    let ask_where = |name: &str| ask(|dialog| dialog.set_file_name(name).save_file());
    match request {
        Request::Open => {
            let Some(path) = ask(FileDialog::pick_file)? else { return Ok(()) };
            demo.open(&Source::read(&path)?)?;
        }
        Request::SaveMesh(format) => {
            let file = demo.mesh_file(format)?;
            let Some(path) = ask_where(&file.name)? else { return Ok(()) };
            waymark::files::write(&path, &file.bytes)?;
            demo.announce(format!("Saved {}", path.display()));
        }
        Request::SaveScene => {
            let Some(path) = ask_where(&demo.scene_files(None)?[0].name)? else { return Ok(()) };
            save_scene(&demo.scene_files(path.parent())?, &path)?;
            demo.announce_scene(&path.to_string_lossy());
        }
        Request::ShareCommand(command) => {
            writeln!(std::io::stdout(), "{command}")?;
            demo.announce("Printed the command line".into());
        }
    }
    Ok(())
}

/// `None` if the dialog was cancelled. A system without dialogs says the same, only sooner than
/// anybody could have clicked.
fn ask(show: impl FnOnce(FileDialog) -> Option<PathBuf>) -> Result<Option<PathBuf>> {
    let opened = Instant::now();
    let path = show(FileDialog::new());
    ensure!(
        path.is_some() || opened.elapsed() > Duration::from_millis(300),
        "No file dialog opened; install `zenity` or a desktop portal. Dropping a file needs neither."
    );
    Ok(path)
}

/// The first file goes to `path`, and the levels that it names beside it.
fn save_scene(files: &[File], path: &Path) -> Result<()> {
    for level in &files[1..] {
        let beside = path.with_file_name(&level.name);
        // Nobody was asked about replacing this one.
        let is_another = std::fs::read(&beside).is_ok_and(|bytes| bytes != level.bytes);
        ensure!(!is_another, "{} is another level; choose another folder", beside.display());
        waymark::files::write(&beside, &level.bytes)?;
    }
    Ok(waymark::files::write(path, &files[0].bytes)?)
}

fn png_of(frame: &FrameInput) -> Result<Vec<u8>> {
    let pixels = frame.screen().read_color::<[u8; 4]>();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, frame.viewport.width, frame.viewport.height);
    encoder.set_color(png::ColorType::Rgb);
    let rgb = Vec::from_iter(pixels.into_iter().flat_map(|[r, g, b, _]| [r, g, b]));
    encoder.write_header()?.write_image_data(&rgb)?;
    Ok(bytes)
}
