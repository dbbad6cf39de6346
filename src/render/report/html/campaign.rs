//! The page of a campaign: survival and the least level by group, with a line for each hero, and the table.

use super::chart::{
    Chart, ChartAxis, MarkStyle, Point, REGION_COLOURS, Scale, ShapeStyle, Tooltip, number_label, percent_label,
};
use super::labels::{excerpt, parameter_title};
use super::listing::MAX_ROWS;
use super::story::StoryPanel;
use super::worth::WorthPanel;
use super::{PARAGRAPH_LENGTH, Page, TITLE_LENGTH, inputs, notices};
use crate::answer::{CampaignReport, Group, GroupReport, Groups};
use crate::diagnostic::{Naming, Result};
use crate::render::campaign::run::spike;
use crate::render::campaign::search::value;
use crate::render::campaign::{one_under_another, side_by_side};
use crate::render::table::filled_columns;
use crate::render::words;

/// Characters of a group's name under an axis.
const TICK_LENGTH: usize = 12;
/// So many fit side by side under a wide chart.
const MAX_NAMED_GROUPS: usize = 12;
/// A line through at most so many groups has a dot for each.
const MAX_DOTS: usize = 60;

/// The sections that only a campaign has.
pub struct CampaignSections {
    pub charts: Vec<CampaignChart>,
    pub table: Vec<StoryPanel>,
}

pub struct CampaignChart {
    pub id: &'static str,
    pub title: String,
    pub caption: String,
    pub chart: Chart,
}

impl CampaignReport {
    /// The report as one HTML page, as [`Report::to_html`](crate::answer::Report::to_html) gives that of a scenario.
    pub fn to_html(&self, sources: &[String], naming: Naming) -> Result<String> {
        let groups = &self.groups;
        let findings = self.verdict();
        let (verdict, evidence) = findings.split_once('\n').unwrap_or((&findings, ""));
        let first = groups.answered().next().map(|(_, report)| &report.run.scenario);
        let title = first.and_then(|scenario| scenario.name()).or(sources.first().map(String::as_str));
        let worth = self
            .worth
            .iter()
            .filter_map(|(hero, stats)| WorthPanel::of(stats, words::label(hero.as_deref().unwrap_or_default())));
        let charts = [survival_chart(groups), least_chart(groups)].into_iter().flatten().collect();
        let page = Page {
            title: excerpt(title.unwrap_or("Campaign"), TITLE_LENGTH),
            subtitle: subtitle(groups),
            verdict: verdict.to_owned(),
            evidence: evidence.replace('\n', " "),
            campaign: Some(CampaignSections { charts, table: vec![table(groups)] }),
            worth_panels: worth.collect(),
            is_sampled: self.has_samples(),
            sources: excerpt(&sources.join(", "), PARAGRAPH_LENGTH),
            input_groups: inputs::of_campaign(groups),
            notices: notices(self.diagnostics().iter(), naming),
            ..Page::default()
        };
        page.to_html()
    }
}

fn subtitle(groups: &Groups<GroupReport>) -> String {
    let by = groups
        .by
        .as_deref()
        .map(|by| format!("{} by {}", words::count(groups.by_group().count(), "group"), words::label(by)));
    let heroes = Some(groups.heroes().len()).filter(|&count| count > 1).map(|count| format!("{count} heroes"));
    by.into_iter().chain(heroes).collect::<Vec<_>>().join(", ")
}

fn survival_chart(groups: &Groups<GroupReport>) -> Option<CampaignChart> {
    let mut plot = Plot::new(groups, "Survival", 100, percent_label)?;
    plot.draw_reference("target", |group| Some(100.0 * group.target.as_ref()?.aim().to_f64()));
    plot.draw_heroes(|report| Some((100.0 * report.run.survival(), words::survival(&report.run.result))));
    if let Some([_, after]) = spike(groups) {
        let index = groups.by_group().position(|of_heroes| of_heroes[0].name() == after.name())?;
        let point = plot.point(index, 100.0 * after.answer().ok()?.run.survival());
        plot.chart.mark(MarkStyle::Danger, point, "sharpest drop".to_owned());
    }
    Some(plot.into_section("survival", format!("Survival by {}", words::label(groups.by.as_deref()?)), String::new()))
}

fn least_chart(groups: &Groups<GroupReport>) -> Option<CampaignChart> {
    let (group, first) = groups.answered().find_map(|(group, report)| Some((group, report.least.as_ref()?)))?;
    let least = |report: &GroupReport| {
        let result = report.least.as_ref().filter(|least| least.parameter == first.parameter)?.result.as_ref().ok()?;
        Some((result.value()? as f64, value(result, '≤')))
    };
    let own = |group: &Group<GroupReport>| Some(group.answer().ok()?.run.scenario.value_of(&first.parameter)? as f64);
    let highest = groups.answered().filter_map(|(_, report)| least(report)).map(|(value, _)| value).reduce(f64::max)?;
    let highest = groups.iter().filter_map(own).fold(highest, f64::max).max(1.0);
    let key = parameter_title(&first.parameter);
    let mut plot = Plot::new(groups, &key, highest as i64, number_label)?;
    if groups
        .by_group()
        .all(|of_heroes| of_heroes.iter().filter_map(own).all(|value| Some(value) == own(&of_heroes[0])))
    {
        plot.draw_reference("as it is", own);
    }
    plot.draw_heroes(least);
    let goal = match &group.target {
        Some(target) if target.least.is_some() => "meets the target".to_owned(),
        _ => format!("survives {} of the time", words::exact_percent(&first.chance)),
    };
    let has_gaps = groups.answered().any(|(_, report)| least(report).is_none());
    let caption = if has_gaps { "A line has a gap where none was found, or time ran out." } else { "" };
    Some(plot.into_section("least", format!("The least {key} that {goal}"), caption.to_owned()))
}

/// A chart with a place for each group.
struct Plot<'a> {
    groups: &'a Groups<GroupReport>,
    chart: Chart,
    x_scale: Scale,
    y_scale: Scale,
}

impl<'a> Plot<'a> {
    /// `None` unless there are several groups.
    fn new(groups: &'a Groups<GroupReport>, y_title: &str, highest: i64, label: fn(i64) -> String) -> Option<Self> {
        let names: Vec<_> = groups.by_group().filter_map(|of_heroes| of_heroes[0].name()).collect();
        let by = words::label(groups.by.as_deref().filter(|_| names.len() > 1)?);
        // From 1, so that stages with numbers have round ones as ticks.
        let x_scale = Scale::of_cells(1, names.len() as i64);
        let y_scale = Scale::from_zero_to(highest);
        let ticks = x_scale.x_ticks(|place| excerpt(names[place as usize - 1], TICK_LENGTH));
        let mut chart = Chart::new(ChartAxis::new(&by, ticks), ChartAxis::new(y_title, y_scale.y_ticks(label)));
        chart.description = format!("{y_title} for each {by}.");
        if names.len() <= MAX_NAMED_GROUPS {
            chart.categories = names.iter().map(|name| words::label(name)).collect();
        }
        Some(Self { groups, chart, x_scale, y_scale })
    }

    fn point(&self, index: usize, height: f64) -> Point {
        Point { x: self.x_scale.x(index as i64 + 1), y: self.y_scale.y(height.max(0.0)) }
    }

    /// The points of a line, with `None` where it has a gap.
    fn line(&self, height: impl Fn(&[Group<GroupReport>]) -> Option<f64>) -> Vec<Option<Point>> {
        self.groups
            .by_group()
            .enumerate()
            .map(|(index, of_heroes)| Some(self.point(index, height(of_heroes)?)))
            .collect()
    }

    fn draw(&mut self, style: ShapeStyle, points: &[Option<Point>], meaning: Option<String>) {
        for stretch in points.split(Option::is_none) {
            self.chart.draw(style, stretch.iter().flatten().copied());
        }
        if let Some(meaning) = meaning.filter(|_| points.iter().any(Option::is_some)) {
            self.chart.add_to_legend(style, meaning);
        }
    }

    fn draw_reference(&mut self, meaning: &str, height: impl Fn(&Group<GroupReport>) -> Option<f64>) {
        let points = self.line(|of_heroes| of_heroes.iter().find_map(&height));
        self.draw(ShapeStyle::ReferenceLine, &points, Some(meaning.to_owned()));
    }

    /// `figure` gives a height, and its text for a tooltip.
    fn draw_heroes(&mut self, figure: impl Fn(&GroupReport) -> Option<(f64, String)>) {
        let figure = |group: &Group<GroupReport>| figure(group.answer().ok()?);
        for (index, hero) in self.groups.heroes().into_iter().enumerate() {
            let points = self.line(|of_heroes| Some(figure(of_heroes.iter().find(|group| group.hero() == hero)?)?.0));
            let colour = index % REGION_COLOURS;
            self.draw(ShapeStyle::Series(colour), &points, hero.map(words::label));
            for &point in points.iter().flatten().filter(|_| points.len() <= MAX_DOTS) {
                self.chart.draw(ShapeStyle::SeriesDots(colour), [point]);
            }
        }
        for (index, of_heroes) in self.groups.by_group().enumerate() {
            let figures: Vec<_> = of_heroes.iter().filter_map(|group| Some((group.hero(), figure(group)?))).collect();
            let texts =
                figures.iter().map(|(hero, (_, text))| format!("{} {text}", words::label(hero.unwrap_or_default())));
            let title = [self.groups.by.as_deref(), of_heroes[0].name()]
                .map(|text| words::label(text.unwrap_or_default()))
                .join(" ");
            let point = self.point(index, figures.first().map_or(0.0, |(_, (height, _))| *height));
            self.chart.tooltips.push(Tooltip { point, title, text: texts.collect::<Vec<_>>().join(", ") });
        }
    }

    fn into_section(self, id: &'static str, title: String, caption: String) -> CampaignChart {
        CampaignChart { id, title, caption, chart: self.chart }
    }
}

/// That of the screen, with the least values beside it.
fn table(groups: &Groups<GroupReport>) -> StoryPanel {
    let pivoted = side_by_side(groups);
    let has_row_for_each_group = pivoted.is_some();
    let (mut headings, rows) = pivoted.unwrap_or_else(|| one_under_another(groups));
    let of_rows: Vec<_> =
        if has_row_for_each_group { groups.by_group().collect() } else { groups.groups.chunks(1).collect() };
    let key = groups.answered().find_map(|(_, report)| Some(words::label(report.least.as_ref()?.parameter.name())));
    let place = headings.iter().skip(1).position(String::is_empty).map_or(headings.len(), |position| position + 1);
    headings.insert(place, format!("least {}", key.unwrap_or_default()));
    let least =
        |group: &Group<GroupReport>| Some(value(group.answer().ok()?.least.as_ref()?.result.as_ref().ok()?, '≤'));
    let is_cut = rows.len() > MAX_ROWS;
    let mut cells = Vec::new();
    for (row, of_heroes) in rows.into_iter().zip(of_rows).take(MAX_ROWS) {
        // A figure without a mark keeps its place under those that have one.
        let mut row: Vec<_> = row.cells.iter().map(|cell| cell.replace("  ", "\u{a0}\u{2007}")).collect();
        row.resize(headings.len() - 1, String::new());
        let values: Vec<_> = of_heroes.iter().map(|group| least(group).unwrap_or_else(|| "–".to_owned())).collect();
        row.insert(
            place,
            if of_heroes.iter().filter_map(least).count() > 0 { values.join(" · ") } else { String::new() },
        );
        cells.push(row);
    }
    let filled = filled_columns(headings.len(), &cells);
    let only_filled = |row: &Vec<String>| filled.iter().map(|&column| row[column].clone()).collect();
    let has_marks = has_row_for_each_group && groups.iter().any(|group| group.target.is_some());
    let cut = is_cut.then(|| format!("The first {MAX_ROWS} rows."));
    let legend = has_marks.then(|| "↓ is below the target, and ↑ above it.".to_owned());
    let caption = cut.into_iter().chain(legend).collect::<Vec<_>>().join(" ");
    StoryPanel {
        id: "groups",
        title: "The table",
        caption,
        headings: only_filled(&headings),
        rows: cells.iter().map(only_filled).collect(),
    }
}
