//! The browser: a canvas, a file picker, drag and drop, and downloads.

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use three_d::FrameInput;
use wasm_bindgen::closure::Closure;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Blob, DragEvent, EventTarget, FileList, HtmlAnchorElement, HtmlInputElement, Url};
use winit::dpi::LogicalSize;
use winit::event::Event;
use winit::event_loop::{self, EventLoop, EventLoopProxy};
use winit::platform::web::{EventLoopExtWebSys, WindowBuilderExtWebSys, WindowExtWebSys};
use winit::window::{Window, WindowBuilder};

use super::{App, Arrival};
use crate::model::{Demo, File, SAMPLES, Source};
use crate::ui::Request;

pub(super) struct Platform {
    page: web_sys::Window,
    /// With `?report` in the address, the canvas carries the state for a scripted run.
    reports: bool,
}

impl Platform {
    pub(super) fn start(demo: &mut Demo) -> Result<Self> {
        console_error_panic_hook::set_once();
        demo.open(&Source::sample(SAMPLES[0]))?;
        let page = web_sys::window().context("there is no page")?;
        let reports = page.location().search().is_ok_and(|query| query.contains("report"));
        Ok(Self { page, reports })
    }

    pub(super) fn window(&mut self, events: &EventLoop<Arrival>) -> Result<Window> {
        let builder =
            WindowBuilder::new().with_title("recast-rs").with_canvas(Some(element("canvas")?));
        let window = builder.with_inner_size(page_size(&self.page)).build(events)?;
        element::<web_sys::Element>("status")?.set_text_content(None);

        let (picker, proxy) = (element::<HtmlInputElement>("picker")?, events.create_proxy());
        listen(&picker.clone(), "change", move |_| {
            deliver(picker.files(), proxy.clone());
            // Or choosing the same file again would not count as a change.
            picker.set_value("");
        })?;
        let proxy = events.create_proxy();
        listen(&self.page, "drop", move |event| {
            deliver(
                event.dyn_ref().and_then(DragEvent::data_transfer).and_then(|data| data.files()),
                proxy.clone(),
            );
        })?;
        let proxy = events.create_proxy();
        listen(&self.page, "resize", move |_| drop(proxy.send_event(None)))?;
        ["dragover", "contextmenu"]
            .into_iter()
            .try_for_each(|name| listen(&self.page, name, drop))?;
        Ok(window)
    }

    /// A page gets dropped files by an event of its own.
    pub(super) fn dropped(&mut self, _: PathBuf) {}

    pub(super) fn after_frame(
        &mut self,
        app: &mut App,
        _: &FrameInput,
        window: &Window,
    ) -> Result<ControlFlow<()>> {
        if let Some(request) = app.panels.request.take() {
            app.demo.attempt(|demo| self.serve(request, demo));
            app.wake();
        }
        let size = page_size(&self.page);
        if window.inner_size() != size.to_physical(window.scale_factor()) {
            window.set_inner_size(size);
            app.wake();
        }
        if self.reports {
            window.canvas().set_attribute("data-report", &app.report()).map_err(from_js)?;
        }
        Ok(ControlFlow::Continue(()))
    }

    fn serve(&self, request: Request, demo: &mut Demo) -> Result<()> {
        match request {
            Request::Open => element::<HtmlInputElement>("picker")?.click(),
            Request::SaveMesh(format) => download(&demo.mesh_file(format)?)?,
            Request::SaveScene => {
                let files = demo.scene_files(None)?;
                files.iter().try_for_each(download)?;
                demo.announce_scene(&files[0].name);
            }
            Request::ShareCommand(command) => {
                anyhow::ensure!(
                    self.page.is_secure_context(),
                    "The browser allows copying only over HTTPS"
                );
                drop(self.page.navigator().clipboard().write_text(&command));
                demo.announce("Copied the command line".into());
            }
        }
        Ok(())
    }
}

pub(super) fn run(
    events: EventLoop<Arrival>,
    mut handle: impl FnMut(Event<'_, Arrival>, &mut event_loop::ControlFlow) + 'static,
) -> std::process::ExitCode {
    events.spawn(move |event, _, flow| handle(event, flow));
    std::process::ExitCode::SUCCESS
}

pub(super) fn fail(message: &str) {
    if let Ok(status) = element::<web_sys::Element>("status") {
        status.set_text_content(Some(&format!("The demo cannot run: {message}")));
    }
}

fn from_js(error: JsValue) -> anyhow::Error {
    anyhow!("the browser refused: {error:?}")
}

fn element<T: JsCast>(id: &str) -> Result<T> {
    let found = web_sys::window().and_then(|page| page.document()?.get_element_by_id(id));
    found
        .and_then(|element| element.dyn_into().ok())
        .with_context(|| format!("the page lacks #{id}"))
}

fn page_size(page: &web_sys::Window) -> LogicalSize<f64> {
    let [width, height] = [page.inner_width(), page.inner_height()].map(|size| size.ok()?.as_f64());
    LogicalSize::new(width.unwrap_or(1440.0), height.unwrap_or(860.0))
}

/// Handles an event in place of the browser, for as long as the page lives.
fn listen(
    target: &EventTarget,
    name: &str,
    mut handle: impl FnMut(web_sys::Event) + 'static,
) -> Result<()> {
    let listener = Closure::<dyn FnMut(_)>::new(move |event: web_sys::Event| {
        event.prevent_default();
        handle(event);
    });
    target
        .add_event_listener_with_callback(name, listener.into_js_value().unchecked_ref())
        .map_err(from_js)
}

/// Reads the files, and then hands them to the event loop.
fn deliver(list: Option<FileList>, proxy: EventLoopProxy<Arrival>) {
    let chosen =
        Vec::from_iter(list.iter().flat_map(|list| (0..list.length()).filter_map(|i| list.get(i))));
    if !chosen.is_empty() {
        spawn_local(async move { drop(proxy.send_event(Some(read(chosen).await))) });
    }
}

async fn read(chosen: Vec<web_sys::File>) -> Result<Source> {
    let mut files = Vec::new();
    for file in chosen {
        let buffer = JsFuture::from(file.array_buffer()).await;
        let buffer = buffer
            .map_err(|_| anyhow!("cannot read {}; choose files, not a folder", file.name()))?;
        files.push(File { name: file.name(), bytes: js_sys::Uint8Array::new(&buffer).to_vec() });
    }
    Source::from_files(files)
}

fn download(file: &File) -> Result<()> {
    let parts = js_sys::Array::of1(&js_sys::Uint8Array::from(&file.bytes[..]));
    let blob = Blob::new_with_u8_array_sequence(&parts).map_err(from_js)?;
    let anchor = element::<HtmlAnchorElement>("download")?;
    let url = Url::create_object_url_with_blob(&blob).map_err(from_js)?;
    anchor.set_href(&url);
    anchor.set_download(&file.name);
    // The click takes hold of the blob, so its address is not needed afterwards.
    anchor.click();
    Url::revoke_object_url(&url).map_err(from_js)
}
