//! The few shapes that all panels are made of.

use std::ops::RangeInclusive;

use landmark_common::Color;
use three_d::egui::emath::Numeric;
use three_d::egui::{
    self, Align, CollapsingHeader, Color32, DragValue, Id, Layout, Pos2, Response, RichText,
    Slider, SliderClamping, Ui,
};

type Tags = Vec<(&'static str, Pos2)>;

/// Lets a scripted run find a widget by name, since a canvas has no elements to look for.
pub(crate) trait Tagged {
    fn tagged(self, name: &'static str) -> Self;
}

impl Tagged for Response {
    fn tagged(self, name: &'static str) -> Self {
        let tag = (name, self.rect.center());
        self.ctx.data_mut(|data| data.get_temp_mut_or_default::<Tags>(Id::NULL).push(tag));
        self
    }
}

/// The centre of each widget that was tagged since the last call.
pub(crate) fn take_tags(context: &egui::Context) -> Tags {
    context.data_mut(|data| data.remove_temp(Id::NULL)).unwrap_or_default()
}

pub(super) fn color(color: Color) -> Color32 {
    Color32::from_rgb(color.r, color.g, color.b)
}

pub(super) fn help(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).small().weak());
}

pub(super) fn section(ui: &mut Ui, title: &'static str, is_open: bool, body: impl FnOnce(&mut Ui)) {
    ui.separator();
    let header = CollapsingHeader::new(RichText::new(title).strong()).default_open(is_open);
    header.show_unindented(ui, body).header_response.tagged(title);
}

/// A name on the left, and something on the right.
pub(super) fn row<R>(
    ui: &mut Ui,
    name: impl Into<RichText>,
    right: impl FnOnce(&mut Ui) -> R,
) -> R {
    let line = ui.horizontal(|ui| {
        ui.label(name.into());
        ui.with_layout(Layout::right_to_left(Align::Center), right).inner
    });
    line.inner
}

pub(super) fn fact(ui: &mut Ui, name: impl Into<RichText>, value: impl ToString) {
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 0.0;
        row(ui, name.into().weak(), |ui| ui.label(value.to_string()));
    });
}

/// A slider over the usual range, beside a field that takes any number. True if it changed.
pub(super) fn number<N: Numeric>(
    ui: &mut Ui,
    name: &str,
    value: &mut N,
    usual: RangeInclusive<N>,
) -> bool {
    let span = usual.end().to_f64() - usual.start().to_f64();
    row(ui, name, |ui| {
        let field = DragValue::new(value).speed(span / 200.0).min_decimals(0).max_decimals(4);
        let field = field.custom_formatter(|number, _| (number as f32).to_string());
        let typed = ui.add_sized([48.0, 18.0], field.update_while_editing(false)).changed();
        let slider = Slider::new(value, usual).show_value(false).clamping(SliderClamping::Never);
        ui.add(slider).changed() || typed
    })
}

/// One of a few values, side by side. True if it changed.
pub(super) fn choice<T: PartialEq>(
    ui: &mut Ui,
    value: &mut T,
    options: impl IntoIterator<Item = (T, &'static str)>,
) -> bool {
    let line = ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        let picks = options
            .into_iter()
            .map(|(option, name)| ui.selectable_value(value, option, name).tagged(name));
        picks.filter(Response::changed).count() > 0
    });
    line.inner
}

pub(super) fn button(ui: &mut Ui, label: &'static str, is_enabled: bool) -> bool {
    ui.add_enabled(is_enabled, egui::Button::new(label)).tagged(label).clicked()
}
