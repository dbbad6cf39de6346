//! A schedule of cooldowns, drawn under the blows of the timeline.

use std::collections::BTreeMap;

use super::chart::{BOTTOM, Chart, ChartAxis, Point, RIGHT, Scale, ShapeStyle, TOP, Tick, Tooltip};
use super::labels::excerpt;
use crate::model::{Key, Millis, Scenario, clock};
use crate::render::best::timetable_row;
use crate::render::words;
use crate::solve::best::Timetable;

/// The blows stand on this line, in percent from the top, and the lanes of the abilities lie under it.
const GROUND: f64 = 36.0;
/// More lanes would be too narrow for their names, so any further abilities share the last.
const MAX_LANES: usize = 9;
/// The share of a lane's height that a use takes, and that of the line for its cooldown.
const HEIGHT_OF_A_USE: f64 = 0.6;
const HEIGHT_OF_A_COOLDOWN: f64 = 0.14;
/// The width of a blow and the least of a use, in percent: a pixel on a phone.
const THINNEST: f64 = 0.4;
/// The most characters of a lane's name, which leave a phone room for the plot.
const NAME_LENGTH: usize = 12;
/// A longer table would not be read, and the command prints it all.
const MAX_ROWS: usize = 120;

pub struct TimetablePanel {
    pub chart: Chart,
    pub rows: Vec<[String; 3]>,
    /// How many more there are.
    pub left_out: usize,
}

impl TimetablePanel {
    pub fn of(scenario: &Scenario, timetable: &Timetable) -> Self {
        let mut steps: Vec<_> = timetable.presses.iter().map(|press| press.step).collect();
        steps.sort_unstable();
        steps.dedup();
        let lanes = steps.len().min(MAX_LANES);
        let lane_height = (BOTTOM - GROUND) / lanes as f64;
        let middle_of = |lane: usize| GROUND + (lane as f64 + 0.5) * lane_height;
        let name_of = |lane: usize| match lane + 1 {
            MAX_LANES if steps.len() > MAX_LANES => "others".to_owned(),
            _ => excerpt(&words::step_name(scenario, steps[lane]), NAME_LENGTH),
        };
        let names = (0..lanes).map(|lane| Tick::new(middle_of(lane), name_of(lane))).collect();
        let time = Scale::new(0, timetable.end.max(1));
        let mut chart =
            Chart::new(ChartAxis::new("Time (minutes:seconds)", time.clock_ticks()), ChartAxis::new("", names));
        chart.description = "The blows of the timeline, and under them when each ability is used".to_owned();
        draw_blows(&mut chart, timetable, time);
        chart.add_to_legend(ShapeStyle::Region(0), "in use");
        chart.add_to_legend(ShapeStyle::PlainRegion, "on cooldown");

        for press in &timetable.presses {
            let lane = steps.partition_point(|&step| step < press.step).min(lanes - 1);
            let left = time.x(press.at).min(RIGHT - THINNEST);
            let mut draw = |style, lasts: Millis, height: f64| {
                let right = time.x(press.at + lasts).clamp(left + THINNEST, RIGHT);
                let reach = height * lane_height / 2.0;
                chart.draw_box(
                    style,
                    Point { x: left, y: middle_of(lane) - reach },
                    Point { x: right, y: middle_of(lane) + reach },
                );
            };
            let cooldown = scenario.steps()[press.step].time(Key::StepCooldown).unwrap_or(0);
            draw(ShapeStyle::PlainRegion, cooldown, HEIGHT_OF_A_COOLDOWN);
            draw(ShapeStyle::Region(0), press.lasts, HEIGHT_OF_A_USE);
        }
        let row = |press| timetable_row(scenario, press).map(|cell| excerpt(&cell, super::PARAGRAPH_LENGTH));
        for together in timetable.presses.chunk_by(|first, second| first.at == second.at) {
            let described = together.iter().map(row).map(|[_, name, blows]| match blows.as_str() {
                "" => name,
                _ => format!("{name} for {blows}"),
            });
            let text = excerpt(&described.collect::<Vec<_>>().join("; "), super::PARAGRAPH_LENGTH);
            let point = Point { x: time.x(together[0].at), y: GROUND };
            chart.tooltips.push(Tooltip { point, title: clock(together[0].at), text });
        }
        let rows = timetable.presses.iter().take(MAX_ROWS).map(row).collect();
        Self { chart, rows, left_out: timetable.presses.len().saturating_sub(MAX_ROWS) }
    }
}

/// Of blows that would be drawn over each other, only the hardest is.
fn draw_blows(chart: &mut Chart, timetable: &Timetable, time: Scale) {
    let mut by_column: BTreeMap<u32, f64> = BTreeMap::new();
    for blow in &timetable.blows {
        let size = by_column.entry((time.x(blow.at).min(RIGHT - THINNEST) / THINNEST).round() as u32).or_default();
        *size = size.max(blow.size);
    }
    let hardest = by_column.values().copied().fold(0.0, f64::max);
    chart.add_to_legend(ShapeStyle::Region(1), "blows, by their size");
    for (column, size) in by_column {
        let left = f64::from(column) * THINNEST;
        let top = Point { x: left + THINNEST, y: GROUND - (GROUND - TOP) * size / hardest };
        chart.draw_box(ShapeStyle::Region(1), Point { x: left, y: GROUND }, top);
    }
}
