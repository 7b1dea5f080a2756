//! How a contender is drawn: its algorithm's colour and marker, and a dash pattern of its own.

use plotters::coord::Shift;
use plotters::prelude::*;
use trailbench_algorithms::Registry;
use trailbench_harness::{Answer, Candidate};

use crate::text::candidate::{name, place};

pub(super) type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type DrawError = DrawingAreaErrorKind<std::io::Error>;
pub(super) type Drawn = Result<(), DrawError>;

/// Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness. Olive stands in for its yellow, and
/// grey is for what follows the built-in algorithms.
const COLOURS: [RGBColor; 9] = [
    RGBColor(230, 159, 0),
    RGBColor(0, 114, 178),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(0, 0, 0),
    RGBColor(213, 94, 0),
    RGBColor(86, 180, 233),
    RGBColor(153, 153, 51),
    RGBColor(140, 140, 140),
];

/// Outlines, in tenths of the marker's radius. Six against nine colours give 18 pairs.
const MARKERS: [&[(i32, i32)]; 6] = [
    &[(-8, -8), (8, -8), (8, 8), (-8, 8)],
    &[(-4, -10), (4, -10), (10, -4), (10, 4), (4, 10), (-4, 10), (-10, 4), (-10, -4)],
    &[(0, -12), (11, 8), (-11, 8)],
    &[(0, -12), (11, 0), (0, 12), (-11, 0)],
    &[(0, 12), (11, -8), (-11, -8)],
    &[(-10, -10), (10, -10), (-10, 10), (10, 10)],
];

/// The lengths of dash and gap, for an algorithm's second contender and those after it.
const DASHES: [(i32, i32); 4] = [(8, 4), (2, 3), (15, 4), (3, 8)];

#[derive(Clone, Copy, Debug)]
pub(super) struct Look {
    /// The algorithm's place in the registry.
    pub algorithm: usize,
    /// How many contenders of the same algorithm come before this one.
    pub variant: usize,
}

impl Look {
    pub(super) fn labelled(own: &Candidate, answer: &Answer, registry: &Registry) -> (String, Self) {
        let before = answer.candidates.iter().take_while(|other| other.contender != own.contender);
        let variant = before.filter(|other| other.algorithm == own.algorithm).count();
        (name(own).to_owned(), Self { algorithm: place(own, answer, registry), variant })
    }

    pub(super) fn colour(self) -> RGBColor {
        COLOURS[self.algorithm % COLOURS.len()]
    }

    /// Draws a line through these pixels.
    pub(super) fn line(self, canvas: &Canvas, pixels: Vec<(i32, i32)>) -> Drawn {
        let stroke = self.colour().stroke_width(2);
        match self.variant.checked_sub(1).map(|variant| DASHES[variant % DASHES.len()]) {
            Some((dash, gap)) => {
                canvas.draw(&plotters::element::DashedPathElement::new(pixels, dash, gap, stroke))
            }
            None => canvas.draw(&PathElement::new(pixels, stroke)),
        }
    }

    /// Draws the marker: hollow for what is not ranked, and smaller for a variant.
    pub(super) fn marker(self, canvas: &Canvas, (x, y): (i32, i32), is_ranked: bool) -> Drawn {
        let radius = if self.variant == 0 { 5.4 } else { 3.9 };
        let scaled = |tenths: i32| (f64::from(tenths) * radius / 10.0).round() as i32;
        let corners = MARKERS[self.algorithm % MARKERS.len()].iter();
        let mut outline: Vec<(i32, i32)> =
            corners.map(|(dx, dy)| (x + scaled(*dx), y + scaled(*dy))).collect();
        canvas.draw(&Polygon::new(outline.clone(), if is_ranked { self.colour() } else { WHITE }))?;
        outline.push(outline[0]);
        canvas.draw(&PathElement::new(outline, self.colour()))
    }
}
