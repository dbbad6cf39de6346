//! Each group of a campaign against the same rows alone, and tuned numbers against runs of the written file.
#![cfg(feature = "tables")]

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use onehp::answer::Groups;
use onehp::{Control, Error, Loader, Min, Progress, Scenario};
use serde::Serialize;
use serde_json::{Value, json};

const HEROES: [(&str, &str); 3] = [
    ("plain.toml", "vars.level = '{Level}'\nhero = { max_hp = '30 + 8*level', attack = '1d6 + 3 + level' }"),
    (
        "scripted.toml",
        "vars.level = '{Level} + 1'\n[hero]\nmax_hp = '25 + 6*level'\nattack = 8\nhit_chance = '80%'\non_hit = 'hero.hp += 1'",
    ),
    (
        "party.toml",
        "vars.level = '{Level}'\nhero = [{ max_hp = '8 + 2*level', attack = 9 }, { max_hp = 12, attack = '6 + level' }]",
    ),
];

type Files = HashMap<&'static str, Vec<u8>>;

/// Up to four stages whose rows are shuffled, which give their level and target in only some rows, and of which one may
/// be broken.
fn random_files(rng: &mut fastrand::Rng) -> Files {
    let mut rows = Vec::new();
    for stage in 1..=rng.u32(2..=4) {
        let (level, target) = (rng.u32(1..=4), rng.u32(30..=95));
        for row in 0..rng.u32(1..=3) {
            let of_stage = if row == 0 || rng.bool() { format!("{level},{target}%") } else { ",".to_owned() };
            let hp = if rng.u32(0..25) == 0 { "1O".to_owned() } else { rng.u32(8..30).to_string() };
            rows.push(format!("{stage},{of_stage},Orc {stage}.{row},{hp},{},{}%\n", rng.u32(3..12), rng.u32(60..=95)));
        }
    }
    rng.shuffle(&mut rows);
    let sheet = format!("Stage,Level,Target,Name,HP,ATK,Hit Rate\n{}", rows.concat());
    HEROES.into_iter().map(|(name, text)| (name, text.into())).chain([("game.csv", sheet.into_bytes())]).collect()
}

fn all_heroes() -> Loader {
    Loader::new().by("Stage").heroes(HEROES.map(|(name, _)| name)).expect_survival("{Target}")
}

#[track_caller]
fn assert_each_as_alone<A: Serialize>(
    files: &mut Files,
    groups: Result<Groups<A>, Error>,
    ask: impl Fn(&Scenario) -> Result<A, Error>,
) {
    let groups = groups.unwrap();
    assert!(groups.is_complete() && groups.iter().count() >= 6);
    for group in groups.iter() {
        let loader =
            Loader::new().hero(format!("{}.toml", group.hero().unwrap())).rows_where("Stage", group.name().unwrap());
        let alone = loader.expect_survival("{Target}").load("game.csv", files).and_then(|draft| ask(&draft.build()?));
        let comparable = |answer: Result<&A, &Error>| answer.map(|answer| json!(answer)).map_err(Error::to_string);
        assert_eq!(comparable(group.answer()), comparable(alone.as_ref()), "{}", group.label());
    }
}

#[test]
fn each_group_gets_the_answer_that_it_gets_alone() {
    let query = Min::new("level").range(0..=9).chance_from_text("{Target}").unwrap();
    for seed in 0..12 {
        let files = &mut random_files(&mut fastrand::Rng::with_seed(seed));
        let campaign = all_heroes().load_campaign("game.csv", files).unwrap();
        let control = &if seed % 3 == 0 { Control::new().runs(500).seed(seed) } else { Control::new() };
        assert_each_as_alone(files, campaign.run(control), |alone| alone.run_with(control));
        assert_each_as_alone(files, campaign.check(control), |alone| alone.check(control));
        assert_each_as_alone(files, campaign.measure("fight.time", true, control), |alone| {
            alone.measure_all("fight.time", control)
        });
        assert_each_as_alone(files, campaign.min(&query, control), |alone| alone.min_with_evidence(&query, control));
        assert_each_as_alone(files, campaign.max(&query, control), |alone| alone.max(&query, control));
    }
}

#[test]
fn tuned_numbers_share_a_factor_and_are_what_the_written_file_gives() {
    for seed in 0..30 {
        let files = &mut random_files(&mut fastrand::Rng::with_seed(seed));
        let loader = Loader::new().by("Stage").hero(HEROES[seed as usize % 3].0);
        let control = &if seed % 4 == 0 { Control::new().runs(2000) } else { Control::new() };
        let campaign = loader.load_campaign("game.csv", files).unwrap();
        let tuned = campaign.tune("ATK", "{Target}", control).unwrap();
        let mut lines: Vec<String> = str::from_utf8(&files["game.csv"]).unwrap().lines().map(str::to_owned).collect();
        files.insert("tuned.csv", tuned.tuned_table().unwrap().bytes);
        let runs = loader.load_campaign("tuned.csv", files).unwrap().run(control).unwrap();

        for (tuning, run) in tuned.iter().zip(runs.iter()) {
            let (Ok(tuning), Ok(run)) = (tuning.answer(), run.answer()) else {
                assert!(tuning.answer().is_err() && run.answer().is_err());
                continue;
            };
            let json = json!(tuning);
            let number = |value: &Value| value.as_f64().unwrap();
            assert!((tuning.survival() - run.survival()).abs() < 1e-12, "{seed}: {json}");
            let off = |survival: f64| (survival - number(&json["chance"])).abs();
            assert!(off(tuning.survival()) <= off(tuning.before()), "{seed}: {json}");
            for cell in json["cells"].as_array().unwrap() {
                assert!((number(&cell["new"]) - tuning.factor() * number(&cell["old"])).abs() < 1.0, "{seed}: {json}");
                let line = &mut lines[number(&cell["row"]) as usize - 1];
                let mut fields: Vec<_> = line.split(',').map(str::to_owned).collect();
                fields[5] = cell["new"].to_string();
                *line = fields.join(",");
            }
        }
        assert_eq!(str::from_utf8(&files["tuned.csv"]).unwrap(), lines.join("\n") + "\n");
    }
}

#[test]
fn one_number_is_tuned_to_the_nearest_of_all() {
    for (old, percent) in
        [1, 5, 12, 40, 900].into_iter().flat_map(|old| [5, 33, 50, 80, 97].map(|percent| (old, percent)))
    {
        let loader = Loader::new().column("damage", "4d6 + {Bonus}").set("max_hp", 35);
        let load = |bonus: i64| {
            loader.load_campaign("pit.csv", &mut HashMap::from([("pit.csv", format!("Name,Bonus\nPit,{bonus}"))]))
        };
        let off = |survival: f64| (survival - f64::from(percent) / 100.0).abs();
        let survivals =
            (1..40).map(|bonus| load(bonus).unwrap().into_draft().unwrap().build().unwrap().run().unwrap().survival());
        let tuned = load(old).unwrap().tune("Bonus", &format!("{percent}%"), &Control::new()).unwrap();
        let found = tuned.iter().next().unwrap().answer().unwrap().survival();
        assert_eq!(off(found), survivals.map(off).fold(1.0, f64::min), "from {old} to {percent}%");
    }
}

#[test]
fn a_stop_keeps_the_groups_and_the_rows_that_are_done() {
    let stopping_at = |count: u64| {
        let is_stopped = Arc::new(AtomicBool::new(false));
        let flag = is_stopped.clone();
        let watch = move |progress| {
            if let Progress::Groups { done, .. } | Progress::Sweep { done, .. } = progress {
                flag.fetch_or(done >= count, Ordering::Relaxed);
            }
        };
        Control::new().on_progress(watch).stop_when(move || is_stopped.load(Ordering::Relaxed))
    };
    let rows: String = (1..=900).map(|stage| format!("{stage},{stage}\n")).collect();
    let files = &mut HashMap::from([("game.csv", format!("Stage,Damage\n{rows}"))]);
    let campaign = Loader::new().by("Stage").set("max_hp", 1000).load_campaign("game.csv", files).unwrap();
    let runs = campaign.run(&stopping_at(5)).unwrap();
    assert!(!runs.is_complete() && runs.iter().count() >= 5);
    for group in runs.iter() {
        assert_eq!(group.answer().unwrap().hp(), Some(1000 - group.name().unwrap().parse::<i64>().unwrap()));
    }

    let pit = Scenario::from_toml("hero.max_hp = 9\nstep = [{ damage = 3 }]").unwrap();
    let sweep = pit.sweep_with(&["max_hp=4..9000"], None, &stopping_at(500)).unwrap();
    let rows = json!(sweep)["rows"].as_array().unwrap().clone();
    assert!(!sweep.is_complete() && !rows.is_empty() && sweep.to_csv().lines().count() == rows.len() + 1);
    assert!(rows.iter().all(|row| row["hp"].as_i64().unwrap() + 3 == row["max_hp"]));
    assert!(pit.sweep(&["max_hp=4..9000"], &stopping_at(500)).is_err());
}
