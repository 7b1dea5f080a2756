//! Editors for curves: along the trail, and over time. Each returns the new value, if it changed.

use std::ops::{Add, Mul, Sub};

use egui::{Pos2, Sense, Stroke, Ui};
use glam::Vec4;
use trailbench_algorithms::{Keys, Setting, Value};

use super::{ERROR, TEXT};

const WIDTH: f32 = 96.0;

/// A graph from head to tail. Dragging in it moves the nearest key.
pub(super) fn numbers(ui: &mut Ui, curve: &Keys<f32>, [low, high]: [f32; 2]) -> Option<Keys<f32>> {
    let (area, response) = ui.allocate_exact_size([WIDTH, 40.0].into(), Sense::click_and_drag());
    let inside = area.shrink(4.0);
    let last = curve.keys().len() - 1;
    let place = |along: f32, value: f32| {
        inside.lerp_inside(egui::vec2(along, egui::remap(value, low..=high, 1.0..=0.0)))
    };
    let fractions = (0..=last.max(1)).map(|key| key as f32 / last.max(1) as f32);
    let points: Vec<Pos2> = fractions.map(|along| place(along, curve.at(along))).collect();
    let painter = ui.painter();
    painter.rect_filled(area, 2.0, ui.visuals().extreme_bg_color);
    painter.extend(points.iter().map(|point| egui::Shape::circle_filled(*point, 3.0, TEXT)));
    painter.line(points, Stroke::new(1.5, TEXT));

    let dragged = response.interact_pointer_pos().and_then(|pointer| {
        let nearest =
            (((pointer.x - inside.left()) / inside.width() * last as f32).round() as usize).min(last);
        let value =
            (egui::remap_clamp(pointer.y, inside.bottom()..=inside.top(), low..=high) * 10.0).round() / 10.0;
        Keys::new(
            curve.keys().iter().enumerate().map(|(index, key)| if index == nearest { value } else { *key }),
        )
    });
    response.on_hover_text(format!("From head to tail: {:?}", curve.keys()));
    key_count(ui, curve).or(dragged)
}

pub(super) fn colour(ui: &mut Ui, colour: Vec4) -> Option<Vec4> {
    let mut bytes = (colour * 255.0).round().to_array().map(|part| part as u8);
    ui.color_edit_button_srgba_unmultiplied(&mut bytes)
        .changed()
        .then(|| Vec4::from(bytes.map(f32::from)) / 255.0)
}

/// A colour for each key, from head to tail.
pub(super) fn colours(ui: &mut Ui, curve: &Keys<Vec4>) -> Option<Keys<Vec4>> {
    let picked: Vec<Option<Vec4>> = ui
        .scope(|ui| {
            ui.spacing_mut().item_spacing.x = 0.0;
            ui.spacing_mut().interact_size.x = (WIDTH / curve.keys().len() as f32).floor();
            curve.keys().iter().map(|key| colour(ui, *key)).collect()
        })
        .inner;
    let edited = Keys::new(picked.iter().zip(curve.keys()).map(|(picked, key)| picked.unwrap_or(*key)));
    key_count(ui, curve).or(edited.filter(|edited| edited != curve))
}

/// Buttons for much the same curve with a key less, and with a key more.
fn key_count<K>(ui: &mut Ui, curve: &Keys<K>) -> Option<Keys<K>>
where
    K: Copy + Add<Output = K> + Sub<Output = K> + Mul<f32, Output = K>,
{
    ui.spacing_mut().item_spacing.x = 2.0;
    let count = curve.keys().len();
    let [fewer, more] = [("-", "One key less", count - 1), ("+", "One key more", count + 1)]
        .map(|(sign, hint, keys)| ui.small_button(sign).on_hover_text(hint).clicked().then_some(keys));
    let keys = fewer.or(more)?;
    Keys::new((0..keys).map(|key| curve.at(key as f32 / (keys.max(2) - 1) as f32)))
}

/// A curve over time, as the text that `--set` takes. It is taken over whenever it is well formed.
pub(super) fn over_time(ui: &mut Ui, setting: &Setting, value: &Value) -> Option<Value> {
    let id = ui.id().with(setting.key);
    let typed =
        ui.data(|data| data.get_temp::<String>(id)).filter(|_| ui.memory(|memory| memory.has_focus(id)));
    let mut text = typed.unwrap_or_else(|| value.to_string());
    let fault = setting.parse(&text).err();
    let field = egui::TextEdit::singleline(&mut text)
        .id(id)
        .desired_width(WIDTH + 32.0)
        .text_color_opt(fault.as_ref().map(|_| ERROR));
    let hint = fault
        .map_or("VALUE@SECONDS/VALUE@SECONDS…, with /loop to repeat".to_owned(), |fault| fault.to_string());
    let changed = ui.add(field).on_hover_text(hint).changed();
    // A plain number on the way to a curve would swap this field for a slider.
    let curve = setting.parse(&text).ok().filter(|parsed| changed && matches!(parsed, Value::Curve(_)));
    ui.data_mut(|data| data.insert_temp(id, text));
    curve
}
