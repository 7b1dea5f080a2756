//! Controls made from the settings' own descriptions, so that a new algorithm needs no code here.

use std::ops::RangeInclusive;

use nannou::prelude::egui::{self, RichText, Ui};
use trailbench_algorithms::{Range, Setting, Settings, Value};

use super::words::figure;

const NAME_WIDTH: f32 = 122.0;
/// A range with more than this between its ends is no use as a slider's.
const UNBOUNDED: f64 = 1e6;
/// Such a range is of lengths, and its slider spans this many widths and as many times less.
const SLIDER_WIDTHS: f64 = 100.0;

/// A row for each setting. What is not in `chosen` comes from `inherited`, or else is the default.
pub(super) fn sliders(
    ui: &mut Ui,
    all: &[Setting],
    chosen: &mut Settings,
    inherited: &Settings,
    in_effect: &Settings,
) {
    let mut shown = inherited.clone();
    shown.overlay(chosen);
    egui::Grid::new("settings").min_col_width(0.0).spacing([4.0, 3.0]).show(ui, |ui| {
        for setting in all {
            let is_chosen = chosen.chosen().any(|(key, _)| key == setting.key);
            let name = setting.key.rsplit('.').next().unwrap_or_default().replace('_', " ");
            let unit = if setting.unit.is_empty() { String::new() } else { format!(", in {}", setting.unit) };
            let label = egui::Label::new(if is_chosen { RichText::new(name).strong() } else { name.into() });
            ui.allocate_ui_with_layout(
                [NAME_WIDTH, 18.0].into(),
                egui::Layout::left_to_right(egui::Align::Center),
                |ui| {
                    ui.set_min_width(NAME_WIDTH);
                    ui.add(label.truncate())
                        .on_hover_text(format!("{}{unit}\n{}", setting.key, setting.about));
                },
            );
            if let Some(value) =
                ui.horizontal(|ui| control(ui, setting, shown.value(setting), in_effect)).inner
            {
                // The controls keep to the range, so nothing is refused.
                drop(chosen.set(setting, value));
            }
            if is_chosen && ui.small_button("⟲").on_hover_text("Reset").clicked() {
                chosen.unset(setting);
            }
            ui.end_row();
        }
    });
}

/// Returns the new value, if the user changed it.
fn control(ui: &mut Ui, setting: &Setting, value: Value, in_effect: &Settings) -> Option<Value> {
    match setting.range {
        Range::Number(low, high) => {
            let span = slider_span(ui, setting, low..=high, in_effect);
            let derived = if *setting == Settings::TILE_LENGTH {
                Some(in_effect.tile_length())
            } else {
                in_effect.number(setting)
            };
            number(ui, &value, span, derived, false).map(|number| Value::Number(number.clamp(low, high)))
        }
        Range::Whole(low, high) => {
            let number = number(ui, &value, f64::from(low)..=f64::from(high), None, true)?;
            Some(Value::Whole((number.round() as u32).clamp(low, high)))
        }
        Range::Vector(low, high) => {
            let mut parts = if let Value::Vector(parts) = value { parts } else { [0.0; 3] };
            let speed = if high - low > UNBOUNDED { 0.5 * in_effect.width() } else { (high - low) / 200.0 };
            let mut changed = false;
            for part in &mut parts {
                changed |= ui
                    .add(egui::DragValue::new(part).range(low..=high).speed(speed).min_decimals(0))
                    .changed();
            }
            changed.then_some(Value::Vector(parts))
        }
        Range::Choice(words) => {
            let mut picked = value.clone();
            egui::ComboBox::from_id_salt(setting.key).selected_text(value.to_string()).show_ui(ui, |ui| {
                words
                    .iter()
                    .for_each(|word| drop(ui.selectable_value(&mut picked, Value::Choice(word), *word)));
            });
            (picked != value).then_some(picked)
        }
        _ => {
            ui.label(value.to_string());
            None
        }
    }
}

/// The part of a range that its slider covers. Numbers outside it can still be typed.
fn slider_span(
    ui: &Ui,
    setting: &Setting,
    range: RangeInclusive<f64>,
    in_effect: &Settings,
) -> RangeInclusive<f64> {
    let (low, high) = range.into_inner();
    if high - low <= UNBOUNDED {
        return low..=high;
    }
    // The width's own slider must not move its ends while it is dragged.
    let is_dragging = ui.input(|input| input.pointer.any_down());
    let width = ui.data_mut(|data| {
        let held = data.get_temp_mut_or(egui::Id::new(setting.key), in_effect.width());
        *held = if is_dragging { *held } else { in_effect.width() };
        *held
    });
    let least = if low > 0.0 { width / SLIDER_WIDTHS } else { -width * SLIDER_WIDTHS };
    least.clamp(low, high)..=(width * SLIDER_WIDTHS).clamp(low, high)
}

/// `derived` is what `auto` comes to, where that is known.
fn number(
    ui: &mut Ui,
    value: &Value,
    span: RangeInclusive<f64>,
    derived: Option<f64>,
    is_whole: bool,
) -> Option<f64> {
    let (mut number, is_auto) = match *value {
        Value::Number(number) => (number, false),
        Value::Whole(number) => (number.into(), false),
        _ => (derived.unwrap_or(*span.start()), true),
    };
    let (before, smallest) = (number, span.end().abs() / 1e4);
    let is_wide = *span.start() <= 0.0 && *span.end() > 10.0
        || *span.end() > 30.0 * span.start().abs() && *span.start() > 0.0;
    let text = move |number: f64, _: RangeInclusive<usize>| match number {
        _ if is_auto => "auto".to_owned(),
        _ if number.fract() == 0.0 => number.to_string(),
        _ => figure(Some(number), None),
    };
    let mut slider = egui::Slider::new(&mut number, span).logarithmic(is_wide).smallest_positive(smallest);
    if is_whole {
        slider = slider.step_by(1.0);
    }
    let response = ui
        .add(slider.clamping(egui::SliderClamping::Never).update_while_editing(false).custom_formatter(text));
    (response.changed() && number.is_finite() && number != before).then_some(number)
}
