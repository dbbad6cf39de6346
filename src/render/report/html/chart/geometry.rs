//! Places on a plot, and the room that a label takes there.
//!
//! Every position and length is a percentage of the plot's width or height, from its left or its top.

use unicode_width::UnicodeWidthStr;

pub const LEFT: f64 = 0.0;
pub const RIGHT: f64 = 100.0;
pub const TOP: f64 = 0.0;
pub const BOTTOM: f64 = 100.0;

/// The width of a plot on a small phone. Labels that keep apart there keep apart everywhere.
const NARROWEST_PLOT_PIXELS: f64 = 230.0;
/// The width of a character of a label, at the style sheet's 12 pixels.
const CHARACTER_PIXELS: f64 = 7.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

/// A percentage as it is written into the page: within the plot, and to two decimals, which is finer than a pixel.
pub fn rounded(percent: f64) -> f64 {
    (percent.clamp(0.0, 100.0) * 100.0).round() / 100.0
}

/// From where to where a label reaches, on the narrowest plot.
#[derive(Clone, Copy)]
pub(super) struct LabelExtent {
    pub left: f64,
    pub right: f64,
}

impl LabelExtent {
    /// Of a label with its middle at `x`.
    pub fn centred(x: f64, text: &str) -> Self {
        let half = label_width(text) / 2.0;
        Self { left: x - half, right: x + half }
    }

    /// Of a label that is slid left by `x` percent of its own width. It starts at `x` at the left edge, is
    /// centred in the middle, and ends at `x` at the right edge, so it never leaves the plot.
    pub fn slid(x: f64, text: &str) -> Self {
        let width = label_width(text).min(100.0);
        Self { left: x - width * x / 100.0, right: x + width * (1.0 - x / 100.0) }
    }

    pub fn comes_within(self, gap: f64, other: Self) -> bool {
        self.left < other.right + gap && other.left < self.right + gap
    }
}

pub(super) fn label_width(text: &str) -> f64 {
    100.0 * CHARACTER_PIXELS * text.width() as f64 / NARROWEST_PLOT_PIXELS
}
