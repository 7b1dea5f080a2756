//! Controls made from the settings' own descriptions, so that a new algorithm needs no code here.

use std::ops::RangeInclusive;

use egui::{RichText, Ui};
use glam::Vec4;
use trailbench_algorithms::{Keys, Range, Setting, Settings, Value};

use super::curves;
use super::labels::figure;

const NAME_WIDTH: f32 = 122.0;
/// A range with more than this between its ends is no use as a slider's.
const UNBOUNDED: f64 = 1e6;
/// Such a range is of lengths, and its slider spans this many widths and as many times less.
const SLIDER_WIDTHS: f64 = 100.0;

/// What `auto` comes to, as far as that is known.
pub(super) struct InEffect<'a> {
    pub settings: &'a Settings,
    pub colours: Keys<Vec4>,
}

/// A row for each setting. What is not in `chosen` comes from `inherited`, or else is the default.
pub(super) fn sliders(
    ui: &mut Ui,
    all: &[Setting],
    chosen: &mut Settings,
    inherited: &Settings,
    in_effect: &InEffect<'_>,
) {
    let mut shown = inherited.clone();
    shown.overlay(chosen);
    let grid = egui::Grid::new((all.first().map(|setting| setting.key), ui.next_auto_id()));
    grid.min_col_width(0.0).spacing([4.0, 3.0]).show(ui, |ui| {
        for setting in all {
            name(ui, setting, chosen.has(setting));
            let value = shown.value(setting);
            // Until it is given, each algorithm has a budget of its own.
            let is_auto = *setting == Settings::SEGMENTS && !shown.has(setting);
            let edited = ui.horizontal(|ui| {
                ui.spacing_mut().item_spacing.x = 3.0;
                control(ui, setting, if is_auto { Value::Auto } else { value.clone() }, in_effect)
            });
            if let Some(value) = edited.inner.or(time_switch(ui, setting, &value, in_effect)) {
                // The controls keep to the range, so nothing is refused.
                drop(chosen.set(setting, value));
            }
            if chosen.has(setting) && ui.small_button("⟲").on_hover_text("Reset").clicked() {
                chosen.unset(setting);
            }
            ui.end_row();
        }
    });
}

fn name(ui: &mut Ui, setting: &Setting, is_chosen: bool) {
    let name = setting.key.rsplit('.').next().unwrap_or_default().replace('_', " ");
    let unit = if setting.unit.is_empty() { String::new() } else { format!(", in {}", setting.unit) };
    let label = egui::Label::new(if is_chosen { RichText::new(name).strong() } else { name.into() });
    let layout = egui::Layout::left_to_right(egui::Align::Center);
    ui.allocate_ui_with_layout([NAME_WIDTH, 18.0].into(), layout, |ui| {
        ui.set_min_width(NAME_WIDTH);
        ui.add(label.truncate()).on_hover_text(format!("{}{unit}\n{}", setting.key, setting.about));
    });
}

/// A button that turns a value into a curve over time, and back.
fn time_switch(ui: &mut Ui, setting: &Setting, value: &Value, in_effect: &InEffect<'_>) -> Option<Value> {
    if !setting.range.can_change() {
        ui.label("");
        return None;
    }
    let button = egui::Button::new("~").small().selected(matches!(value, Value::Curve(_)));
    ui.add(button).on_hover_text("Change it over time").clicked().then_some(())?;
    let start = match (value, setting.range) {
        (Value::Curve(curve), _) => return Some(curve.at(0.0)),
        (Value::Auto, Range::Vector(..)) => "0,0,0".to_owned(),
        (Value::Auto, Range::Whole(low, _)) => low.to_string(),
        (Value::Auto, Range::Number(low, high)) => {
            let unknown = if low > 0.0 { in_effect.settings.tile_length() } else { 0.0 };
            figure(Some(in_effect.settings.number(setting).unwrap_or(unknown).clamp(low, high)), None)
        }
        (value, _) => value.to_string(),
    };
    setting.parse(&format!("{start}@0/{start}@1/loop")).ok()
}

/// Returns the new value, if the user changed it.
fn control(ui: &mut Ui, setting: &Setting, value: Value, in_effect: &InEffect<'_>) -> Option<Value> {
    match setting.range {
        _ if matches!(value, Value::Curve(_)) => curves::over_time(ui, setting, &value),
        Range::Keys(low, high) => {
            let keys = if let Value::Keys(keys) = value { keys } else { Keys::constant(low as f32) };
            curves::numbers(ui, &keys, [low as f32, high as f32]).map(Value::Keys)
        }
        Range::Colour => {
            curves::colour(ui, if let Value::Colour(colour) = value { colour } else { Vec4::ONE })
                .map(Value::Colour)
        }
        Range::Colours => {
            curves::colours(ui, if let Value::Colours(keys) = &value { keys } else { &in_effect.colours })
                .map(Value::Colours)
        }
        Range::Number(low, high) => {
            let span = slider_span(ui, setting, low..=high, in_effect);
            let derived = if *setting == Settings::TILE_LENGTH {
                Some(in_effect.settings.tile_length())
            } else {
                in_effect.settings.number(setting)
            };
            number(ui, &value, span, derived, false).map(|number| Value::Number(number.clamp(low, high)))
        }
        Range::Whole(low, high) => {
            let number = number(ui, &value, f64::from(low)..=f64::from(high), None, true)?;
            Some(Value::Whole((number.round() as u32).clamp(low, high)))
        }
        Range::Vector(low, high) => {
            let mut parts = if let Value::Vector(parts) = value { parts } else { [0.0; 3] };
            let speed =
                if high - low > UNBOUNDED { 0.5 * in_effect.settings.width() } else { (high - low) / 200.0 };
            let (is_auto, mut changed) = (value == Value::Auto, false);
            for part in &mut parts {
                let drag = egui::DragValue::new(part).range(low..=high).speed(speed);
                changed |= ui.add(drag.custom_formatter(|number, _| shown_number(number, is_auto))).changed();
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
    in_effect: &InEffect<'_>,
) -> RangeInclusive<f64> {
    let (low, high) = range.into_inner();
    if high - low <= UNBOUNDED {
        return low..=high;
    }
    // The width's own slider must not move its ends while it is dragged.
    let is_dragging = ui.input(|input| input.pointer.any_down());
    let width = ui.data_mut(|data| {
        let held = data.get_temp_mut_or(egui::Id::new(setting.key), in_effect.settings.width());
        *held = if is_dragging { *held } else { in_effect.settings.width() };
        *held
    });
    let min = if low > 0.0 { width / SLIDER_WIDTHS } else { -width * SLIDER_WIDTHS };
    min.clamp(low, high)..=(width * SLIDER_WIDTHS).clamp(low, high)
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
    let before = number;
    let smallest = span.end().abs() / 1e4;
    let is_wide = *span.start() <= 0.0 && *span.end() > 10.0
        || *span.end() > 30.0 * span.start().abs() && *span.start() > 0.0;
    let text = move |number: f64, _: RangeInclusive<usize>| shown_number(number, is_auto);
    let mut slider = egui::Slider::new(&mut number, span).logarithmic(is_wide).smallest_positive(smallest);
    if is_whole {
        slider = slider.step_by(1.0);
    }
    let response = ui
        .add(slider.clamping(egui::SliderClamping::Never).update_while_editing(false).custom_formatter(text));
    (response.changed() && number.is_finite() && number != before).then_some(number)
}

fn shown_number(number: f64, is_auto: bool) -> String {
    match number {
        _ if is_auto => "auto".to_owned(),
        _ if number.fract() == 0.0 => number.to_string(),
        _ => figure(Some(number), None),
    }
}
