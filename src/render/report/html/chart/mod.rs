//! Charts that need no script: shapes in an SVG that stretches to any width, under labels in HTML that keep
//! their size. Nothing here knows of scenarios or reports.

mod geometry;
mod scale;

use std::fmt::Write;

use askama::Template;

use self::geometry::LabelExtent;
pub use self::geometry::{BOTTOM, LEFT, Point, RIGHT, TOP, rounded};
pub use self::scale::{Scale, Tick, number_label, percent_label};

/// More tooltips than this would each be only a pixel or two wide on a phone.
const MAX_TOOLTIPS: usize = 150;
/// The least room between two marks' labels in one lane, in percent: about two characters.
const MARK_GAP: f64 = 6.0;

/// The class of each colour of a [`ShapeStyle::Region`] or a [`ShapeStyle::Series`].
const COLOUR_CLASSES: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];
/// More could not be told apart by a reader who is colour-blind.
pub const REGION_COLOURS: usize = COLOUR_CLASSES.len();

/// One chart, which displays as HTML.
///
/// A [`Scale`] for each side turns values into a [`Point`], and gives the ticks of that side's [`ChartAxis`].
/// Shapes are then drawn through points, each over the ones before:
///
/// ```text
/// let mut chart = Chart::new(
///     Axis::new("Steps taken", steps.x_ticks(number_label)),
///     Axis::new("HP", hp.y_ticks(number_label)),
/// );
/// let end = Point { x: steps.x(3), y: hp.y(16.0) };
/// chart.draw(ShapeStyle::Line, [Point { x: steps.x(0), y: hp.y(100.0) }, end]);
/// chart.mark(MarkStyle::Danger, end, "Closest call".to_owned());
/// ```
#[derive(Template)]
#[template(path = "chart.html", config = "src/render/report/html/askama.toml")]
pub struct Chart {
    /// What it shows, for those who cannot see it.
    pub description: String,
    /// Names for equal parts of the x axis, shown in place of its ticks where there is room.
    pub categories: Vec<String>,
    /// From left to right.
    pub tooltips: Vec<Tooltip>,
    x_axis: ChartAxis,
    y_axis: ChartAxis,
    legend: Vec<LegendEntry>,
    shapes: Vec<SvgShape>,
    marks: Vec<Marker>,
}

/// Its own template has escaped its text, so a page may include it as it is.
impl askama::filters::HtmlSafe for Chart {}

pub struct ChartAxis {
    title: String,
    ticks: Vec<Tick>,
}

impl ChartAxis {
    pub fn new(title: impl Into<String>, ticks: Vec<Tick>) -> Self {
        Self { title: title.into(), ticks }
    }
}

/// How a shape looks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ShapeStyle {
    /// The main line.
    Line,
    /// The main line, in the colour of danger.
    DangerLine,
    /// A dashed line, for something to compare with.
    ReferenceLine,
    Dots,
    /// A fill between two lines.
    Band,
    /// A faint fill under a line.
    Area,
    /// A fill in the colour of danger.
    Shade,
    /// A solid fill, for a histogram.
    Column,
    /// A solid fill for a part of a map, in the colour with this index, which is below [`REGION_COLOURS`].
    Region(usize),
    /// One of several lines, and its dots, in such a colour.
    Series(usize),
    SeriesDots(usize),
    /// A region in grey, for what is usual.
    PlainRegion,
    /// In a legend, the parts of a map where nothing is drawn.
    Blank,
}

impl ShapeStyle {
    fn css_class(self) -> String {
        let class = match self {
            Self::Line => "line",
            Self::DangerLine => "line deaths",
            Self::ReferenceLine => "other",
            Self::Dots => "dots",
            Self::Band => "band",
            Self::Area => "area",
            Self::Shade => "shade",
            Self::Column => "column",
            Self::Region(colour) => return format!("region {}", COLOUR_CLASSES[colour]),
            Self::Series(colour) => return format!("line {}", COLOUR_CLASSES[colour]),
            Self::SeriesDots(colour) => return format!("dots {}", COLOUR_CLASSES[colour]),
            Self::PlainRegion => "region",
            Self::Blank => "blank",
        };
        class.to_owned()
    }
}

/// The colour of a mark.
#[derive(Clone, Copy)]
pub enum MarkStyle {
    Neutral,
    Good,
    Danger,
}

impl MarkStyle {
    fn css_class(self) -> &'static str {
        match self {
            Self::Neutral => "now",
            Self::Good => "good",
            Self::Danger => "danger",
        }
    }
}

struct SvgShape {
    style: ShapeStyle,
    /// The commands of an SVG path.
    path: String,
}

struct LegendEntry {
    style: ShapeStyle,
    meaning: String,
}

/// A dot, with a line up to its label. The labels stand in lanes above the plot, so that they hide nothing.
struct Marker {
    style: MarkStyle,
    point: Point,
    text: String,
    /// From 0, for the lane nearest to the plot.
    lane: usize,
}

/// What the pointer shows near a point.
pub struct Tooltip {
    pub point: Point,
    pub title: String,
    pub text: String,
}

impl Tooltip {
    /// It opens towards the middle of the plot, where there is room.
    fn opens_below(&self) -> bool {
        self.point.y < TOP.midpoint(BOTTOM)
    }
}

/// The upright strip of the plot in which one tooltip is the nearest.
struct HoverStrip<'a> {
    width: f64,
    tooltip: &'a Tooltip,
}

impl Chart {
    pub fn new(x_axis: ChartAxis, y_axis: ChartAxis) -> Self {
        Self {
            description: String::new(),
            categories: Vec::new(),
            tooltips: Vec::new(),
            x_axis,
            y_axis,
            legend: Vec::new(),
            shapes: Vec::new(),
            marks: Vec::new(),
        }
    }

    /// A line through `points`, or the outline of a fill. One point alone makes a dot.
    pub fn draw(&mut self, style: ShapeStyle, points: impl IntoIterator<Item = Point>) {
        self.add_path(style, svg_path(points));
    }

    /// A filled box between two opposite corners.
    pub fn draw_box(&mut self, style: ShapeStyle, corner: Point, opposite: Point) {
        let [x, y, other_x, other_y] = [corner.x, corner.y, opposite.x, opposite.y].map(rounded);
        self.add_path(style, format!("M{x} {y}H{other_x}V{other_y}H{x}"));
    }

    fn add_path(&mut self, style: ShapeStyle, path: String) {
        match self.shapes.last_mut() {
            // Shapes of one style share an element, which keeps the page small.
            Some(last) if last.style == style => last.path += &path,
            _ => self.shapes.push(SvgShape { style, path }),
        }
    }

    /// A box that stands on the x axis.
    pub fn draw_column(&mut self, style: ShapeStyle, left: f64, right: f64, top: f64) {
        let corners = [(left, BOTTOM), (left, top), (right, top), (right, BOTTOM)];
        self.draw(style, corners.map(|(x, y)| Point { x, y }));
    }

    pub fn add_to_legend(&mut self, style: ShapeStyle, meaning: impl Into<String>) {
        self.legend.push(LegendEntry { style, meaning: meaning.into() });
    }

    /// Labels a point, in the lowest lane that has room.
    pub fn mark(&mut self, style: MarkStyle, point: Point, text: String) {
        let extent = LabelExtent::slid(point.x, &text);
        let is_in_the_way =
            |other: &Marker| LabelExtent::slid(other.point.x, &other.text).comes_within(MARK_GAP, extent);
        let mut lane = 0;
        while self.marks.iter().any(|other| other.lane == lane && is_in_the_way(other)) {
            lane += 1;
        }
        self.marks.push(Marker { style, point, text, lane });
    }

    fn lane_count(&self) -> usize {
        self.marks.iter().map(|mark| mark.lane + 1).max().unwrap_or(0)
    }

    /// The width of the longest label of the y axis, in characters.
    fn gutter_width(&self) -> usize {
        self.y_axis.ticks.iter().map(|tick| tick.text.len()).max().unwrap_or(0)
    }

    /// The strips that cover the plot from left to right. Two meet halfway between their tooltips.
    fn hover_strips(&self) -> Vec<HoverStrip<'_>> {
        let tooltips = self.thinned_tooltips();
        let mut strips = Vec::new();
        let mut left = LEFT;
        for (index, &tooltip) in tooltips.iter().enumerate() {
            let right = tooltips.get(index + 1).map_or(RIGHT, |next| next.point.x.midpoint(tooltip.point.x));
            strips.push(HoverStrip { width: right - left, tooltip });
            left = right;
        }
        strips
    }

    /// About [`MAX_TOOLTIPS`] at most, evenly chosen, and always the last.
    fn thinned_tooltips(&self) -> Vec<&Tooltip> {
        let count = self.tooltips.len();
        let stride = count.div_ceil(MAX_TOOLTIPS);
        let kept = (0..count).filter(|index| index % stride == 0 || index + 1 == count);
        kept.map(|index| &self.tooltips[index]).collect()
    }
}

fn svg_path(points: impl IntoIterator<Item = Point>) -> String {
    let mut path = String::new();
    for point in points {
        let x = rounded(point.x);
        let y = rounded(point.y);
        // Writing to a string cannot fail. The first line has no length, so its round cap shows as a dot.
        let _ = if path.is_empty() { write!(path, "M{x} {y}l0 0") } else { write!(path, "L{x} {y}") };
    }
    path
}
