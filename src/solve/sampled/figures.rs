//! From what the runs of a sample add up to, to the figures of a result.

use super::tally::{RowTally, Stop, Tally};
use crate::control::Control;
use crate::diagnostic::Result;
use crate::math::{Histogram, Workspace, margin_of_mean};
use crate::rules::program::Program;
use crate::rules::referee::Mark;
use crate::rules::{Resolver, Stuck};
use crate::solve::odds::HeroDistribution;
use crate::solve::result::{
    Bin, Detail, FinalCounter, HpSummary, Measured, Recorder, RunResult, Sample, Survivors, When,
};

pub fn result_of(tally: &Tally, program: &Program, detail: Detail, seed: u64) -> Result<RunResult> {
    // The sample is complete, so a stop comes too late to withhold it.
    let workspace = &mut Workspace::new(&Control::new());
    let mut resolver = Resolver::new(program.scenario, workspace)?;
    resolver.works_out_potions = false;
    let mut recorder = Recorder::new(program.order, detail, &mut resolver, workspace)?;
    let runs = tally.runs as f64;

    for (position, _) in program.agenda.iter().enumerate().filter(|(_, appointment)| appointment.is_last) {
        let when = When::in_agenda(program, position);
        record_row(&mut recorder, when, &tally.rows[when.row], program, runs);
    }
    for Stop { position, hp_before, hp, potions, shield } in &tally.stops {
        let living = hp.count() as f64;
        let mean = |total: u128| total as f64 / living.max(1.0);
        let after = Survivors {
            alive: living / runs,
            hp: summary(hp, workspace),
            potions: mean(*potions),
            shield: mean(*shield),
        };
        let before = hp_before.as_ref().and_then(|before| summary(before, workspace));
        recorder.leave(When::in_agenda(program, *position), before, hp.count() == 0, || Ok(after))?;
    }

    let mut run = recorder.finish(program);
    let stuck: u64 = tally.rows.iter().map(|row| row.stuck + row.cut_off).sum();
    let survivors = tally.final_hp.count();
    [run.survival, run.death, run.stuck] =
        [survivors, tally.runs - survivors - stuck, stuck].map(|count| count as f64 / runs);
    run.last = summary(&tally.final_hp, workspace);
    run.rolled = true;
    let cut_off = tally.rows.iter().map(|row| row.cut_off).sum();
    run.sample = Some(Sample { runs: tally.runs, seed, cut_off, first_death: tally.first_death });
    for (row, counted) in run.steps.iter_mut().zip(&tally.rows) {
        row.rounds = row.rounds.filter(|_| !counted.rounds_are_unknown);
    }
    if detail.steps {
        run.distribution = bins(&tally.final_hp, runs, workspace)?;
        run.counters = FinalCounter::all(program, |index| summary(&tally.counters[index], workspace));
    }
    for (hero, hps) in run.party.iter_mut().flat_map(|party| &mut party.heroes).zip(&tally.heroes) {
        hero.hp = summary(hps, workspace);
    }
    if program.measure.is_some() {
        let distribution = bins(&tally.measured, runs, workspace)?;
        run.measured = Some(Measured { summary: summary(&tally.measured, workspace), distribution });
    }
    Ok(run)
}

/// `when` is the row's last occurrence.
fn record_row(recorder: &mut Recorder, when: When, row: &RowTally, program: &Program, runs: f64) {
    let counts = &row.counts;
    let is_plain = program.step_in_row(when.row).encounter().is_some_and(|encounter| encounter.is_plain);
    let fights = [
        (if is_plain { Mark::PlainFight } else { Mark::Fight }, counts.fights as f64),
        (Mark::Occurrence, counts.occurrences as f64),
        (Mark::HeroTurns(1), counts.hero_turns as f64),
        (Mark::Retreat, counts.retreats as f64),
        (Mark::FirstFall, counts.first_falls as f64),
    ];
    let moves = (0..).zip(&counts.moves).map(|(index, &uses)| (Mark::Move(index), uses as f64));
    let falls = counts
        .falls
        .iter()
        .flat_map(|(&hero, by)| by.iter().map(move |(&by, &times)| (Mark::Fall { hero, by }, times as f64)));
    for (mark, times) in fights.into_iter().chain(moves).chain(falls).filter(|&(_, times)| times > 0.0) {
        recorder.count(when.row, mark, times / runs);
    }
    recorder.death(when.row, row.deaths as f64 / runs);
    if let Some((_, why)) = row.first_stuck {
        recorder.stuck(when, why, row.stuck as f64 / runs);
    }
    if row.cut_off > 0 {
        recorder.stuck(when, Stuck::Endless, row.cut_off as f64 / runs);
    }
    if let Some(result) = recorder.row(when.row) {
        result.reached = (counts.occurrences.max(row.deaths) as f64 / runs).ceil() as u64;
    }
}

fn summary(histogram: &Histogram, workspace: &Workspace) -> Option<HpSummary> {
    let values = histogram.values();
    let margin = margin_of_mean(&values).unwrap_or(f64::INFINITY);
    let percentiles = HeroDistribution::of_values(values).summary(workspace).hp?;
    Some(HpSummary { mean: histogram.mean(), margin, ..percentiles })
}

fn bins(histogram: &Histogram, runs: f64, workspace: &mut Workspace) -> Result<Vec<Bin>> {
    let shares = histogram.values().into_iter().map(|(value, times)| (value, times / runs));
    HeroDistribution::of_values(shares.collect()).hp_bins(workspace)
}
