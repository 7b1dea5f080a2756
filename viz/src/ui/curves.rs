//! Editors for the width and colour curves.

use nannou::prelude::egui::{self, Pos2, Sense, Stroke, Ui, pos2};

use super::TEXT;
use crate::model::{Curve, Key, Look, WIDEST, WidthCurve};

/// The ribbon's outline from head to tail. Dragging in it moves the nearest key.
pub(super) fn width(ui: &mut Ui, curve: &mut WidthCurve) {
    let (area, response) = ui.allocate_exact_size([176.0, 44.0].into(), Sense::click_and_drag());
    let inside = area.shrink(4.0);
    let last = curve.keys().len() - 1;
    if let Some(pointer) = response.interact_pointer_pos() {
        let nearest = ((pointer.x - inside.left()) / inside.width() * last as f32).round() as usize;
        let width = WIDEST * (inside.bottom() - pointer.y) / inside.height();
        curve.keys_mut()[nearest.min(last)] = (width.clamp(0.0, WIDEST) * 10.0).round() / 10.0;
    }
    let place = |along: f32, width: f32| {
        pos2(inside.left() + along * inside.width(), inside.bottom() - width / WIDEST * inside.height())
    };
    let keys: Vec<Pos2> = (0..=last.max(1))
        .map(|key| key as f32 / last.max(1) as f32)
        .map(|along| place(along, curve.at(along)))
        .collect();
    let painter = ui.painter();
    painter.rect_filled(area, 2.0, ui.visuals().extreme_bg_color);
    painter.line_segment([place(0.0, 1.0), place(1.0, 1.0)], ui.visuals().widgets.noninteractive.bg_stroke);
    painter.extend(keys.iter().map(|key| egui::Shape::circle_filled(*key, 3.0, TEXT)));
    painter.line(keys, Stroke::new(1.5, TEXT));
    response.on_hover_text(format!("Widths from head to tail: {:?}", curve.keys()));
    key_count(ui, curve);
}

/// A colour for each key, from head to tail.
pub(super) fn colours(ui: &mut Ui, look: &mut Look) {
    let mut curve = look.colour_curve();
    ui.spacing_mut().interact_size.x =
        (180.0 / curve.keys().len() as f32 - ui.spacing().item_spacing.x).floor();
    // Only a change counts, since the picker rounds the colours of clear keys.
    let mut edited = false;
    for key in curve.keys_mut() {
        let mut picked = *key;
        if ui.color_edit_button_srgba_unmultiplied(&mut picked).changed() {
            (*key, edited) = (picked, true);
        }
    }
    if key_count(ui, &mut curve) || edited {
        look.chosen_colours = Some(curve);
    }
    if look.chosen_colours.is_some()
        && ui.small_button("⟲").on_hover_text("Back to what suits the texture").clicked()
    {
        look.chosen_colours = None;
    }
}

/// Buttons for a key less and a key more. Returns whether one was clicked.
fn key_count<K: Key>(ui: &mut Ui, curve: &mut Curve<K>) -> bool {
    let count = curve.keys().len();
    let mut clicked = false;
    for (sign, hint, keys) in [("-", "One key less", count - 1), ("+", "One key more", count + 1)] {
        if ui.add(egui::Button::new(sign).small()).on_hover_text(hint).clicked() {
            (*curve, clicked) = (curve.resampled(keys), true);
        }
    }
    clicked
}
