//! The bottom of the right panel: counts, the time of each stage, and the log.

use std::time::Duration;

use landmark::{LogLevel, TimerCategory};
use three_d::egui::{RichText, Sense, Ui, vec2};

use super::ACCENT;
use super::widgets::{fact, help, row, section};
use crate::model::{Baked, Demo, World};

pub(super) fn show(ui: &mut Ui, demo: &Demo) {
    if let Some(world) = &demo.world {
        section(ui, "Counts", true, |ui| counts(ui, demo, world));
        if world.baked.config.is_some() {
            section(ui, "Bake time", true, |ui| times(ui, &world.baked));
        }
    }
    section(ui, "Log", true, |ui| {
        for (level, text) in demo.log.iter().rev() {
            let color = match level {
                LogLevel::Debug => ui.visuals().weak_text_color(),
                LogLevel::Warning => ui.visuals().warn_fg_color,
                LogLevel::Error => ui.visuals().error_fg_color,
            };
            ui.label(RichText::new(text).small().color(color));
        }
    });
}

fn counts(ui: &mut Ui, demo: &Demo, World { summary, tiles, .. }: &World) {
    fact(ui, "Triangles in", demo.level.triangles.tri_count);
    fact(ui, "Tiles", tiles.len());
    fact(ui, "Polygons", summary.polygons);
    fact(ui, "Detail triangles", summary.detail_triangles);
    fact(ui, "Islands", summary.islands);
    fact(ui, "Walkable area", format!("{:.0}", summary.area));
}

fn times(ui: &mut Ui, baked: &Baked) {
    let stages =
        TimerCategory::ALL.iter().map(|&stage| (stage.name(), baked.context.elapsed(stage)));
    let longest = stages.clone().map(|(_, time)| time).max().unwrap_or_default();
    fact(ui, "In all", milliseconds(baked.time));
    ui.spacing_mut().interact_size.y = 0.0;
    for (name, time) in stages.filter(|(_, time)| !time.is_zero()) {
        row(ui, RichText::new(sentence(name)).weak(), |ui| {
            let text = ui.label(milliseconds(time)).rect.width();
            ui.add_space((58.0 - text).max(0.0));
            let (mut bar, _) = ui.allocate_exact_size(vec2(84.0, 7.0), Sense::hover());
            bar.set_width(bar.width() * time.div_duration_f32(longest));
            ui.painter().rect_filled(bar, 1.5, ACCENT);
        });
    }
    if !cfg!(target_family = "wasm") {
        help(ui, "A stage's time is summed over all threads.");
    }
}

/// With two or three digits.
pub(super) fn milliseconds(time: Duration) -> String {
    match time.as_secs_f32() * 1e3 {
        // Browsers count no finer.
        0.0 => "< 0.1 ms".into(),
        ms @ ..0.1 => format!("{ms:.3} ms"),
        ms @ ..1.0 => format!("{ms:.2} ms"),
        ms @ ..100.0 => format!("{ms:.1} ms"),
        ms => format!("{ms:.0} ms"),
    }
}

/// `distance_field` as "Distance field".
fn sentence(name: &str) -> String {
    let mut words = name.replace('_', " ").to_lowercase();
    words.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    words
}
