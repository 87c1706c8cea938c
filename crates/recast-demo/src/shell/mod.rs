//! The window and its event loop. What differs between a desktop and a browser is in `platform`.

mod app;
#[cfg_attr(target_family = "wasm", path = "web.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "native.rs")]
mod platform;
mod report;

use std::process::ExitCode;

use anyhow::{Context, Result};
use three_d::{FrameInputGenerator, SurfaceSettings, WindowedContext};
use winit::event::{Event, WindowEvent};
use winit::event_loop::{ControlFlow, EventLoop, EventLoopBuilder};
use winit::window::Window;

use crate::model::{Demo, Source};
use app::App;
use platform::Platform;

/// Files that arrive between frames, as they do in a browser. `None` only asks for a frame.
type Arrival = Option<Result<Source>>;

/// Runs the demo until its window is closed.
pub fn main() -> ExitCode {
    run().unwrap_or_else(|error| {
        platform::fail(&format!("{error:#}"));
        ExitCode::FAILURE
    })
}

fn run() -> Result<ExitCode> {
    let mut demo = Demo::default();
    let mut platform = Platform::start(&mut demo)?;
    let events: EventLoop<Arrival> = EventLoopBuilder::with_user_event().build();
    let window = platform.window(&events)?;
    let context = |multisamples| {
        WindowedContext::from_winit_window(
            &window,
            SurfaceSettings { multisamples, ..Default::default() },
        )
    };
    let gl = context(4).or_else(|_| context(0)).context("cannot start OpenGL 3.3 or WebGL 2")?;
    let (app, input) = (App::new(&gl, demo)?, FrameInputGenerator::from_winit_window(&window));
    let mut shell = Shell { app, gl, window, input, platform, is_busy: true };
    Ok(platform::run(events, move |event, flow| {
        if let Err(error) = shell.handle(event, flow) {
            platform::fail(&format!("{error:#}"));
            flow.set_exit_with_code(1);
        }
    }))
}

/// The fields are dropped in this order, each before what it needs.
struct Shell {
    app: App,
    gl: WindowedContext,
    window: Window,
    input: FrameInputGenerator,
    platform: Platform,
    /// Whether another frame is wanted.
    is_busy: bool,
}

impl Shell {
    fn handle(&mut self, event: Event<'_, Arrival>, flow: &mut ControlFlow) -> Result<()> {
        match event {
            // In a browser, asking for a frame does not wake a loop that waits.
            Event::RedrawEventsCleared => {
                *flow = if self.is_busy { ControlFlow::Poll } else { ControlFlow::Wait };
                return Ok(());
            }
            Event::MainEventsCleared if self.is_busy => {
                self.window.request_redraw();
                return Ok(());
            }
            Event::RedrawRequested(_) => return self.frame(flow),
            Event::UserEvent(Some(files)) => self.app.demo.attempt(|demo| demo.open(&files?)),
            Event::UserEvent(None) => {}
            Event::WindowEvent { event, .. } => {
                self.input.handle_winit_window_event(&event);
                match event {
                    WindowEvent::CloseRequested => flow.set_exit(),
                    WindowEvent::Resized(size) => self.gl.resize(size),
                    WindowEvent::ScaleFactorChanged { new_inner_size, .. } => {
                        self.gl.resize(*new_inner_size);
                    }
                    WindowEvent::DroppedFile(path) => self.platform.dropped(path),
                    _ => {}
                }
            }
            _ => return Ok(()),
        }
        self.app.wake();
        self.is_busy = true;
        Ok(())
    }

    fn frame(&mut self, flow: &mut ControlFlow) -> Result<()> {
        let mut frame = self.input.generate(&self.gl);
        let is_busy = self.app.frame(&mut frame)?;
        if self.platform.after_frame(&mut self.app, &frame, &self.window)?.is_break() {
            flow.set_exit();
        }
        self.is_busy = is_busy || !self.app.is_settled();
        Ok(self.gl.swap_buffers()?)
    }
}
