//! The library as a program uses it. Everything here must keep compiling in every release.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use onehp::{Amount, Control, Error, ErrorKind, Hero, Least, Min, Plan, Potions, Progress, Regen, Run, Scenario, Step};

fn amount(text: &str) -> Amount {
    text.parse().unwrap()
}

#[test]
fn the_builder_sets_the_keys_of_a_route() {
    let regen = Regen::new(2).every(1.5).delay(0.25).streak(3, 4).reset_on_hit(true);
    let hero = Hero::new(90).hp(80).shield(5).regen(regen).potions(Potions::new(9, amount("25%")).count(2));
    let hero = hero.attack(7).defense(1).accuracy(2).evasion(3).hit_chance(0.9).dodge_chance(0.1).hits(2);
    let fight = Step::fight(20).deals(3).count(2).first(0.5).interval(amount("3/2")).crit_chance(0.2).crit_damage(1.5);
    let prize = Step::heal(4).gain_shield(1).gain_attack(2).gain_defense(3).gain_max_hp(4).gain_potions(5).times(2);
    let built = Scenario::builder(hero.attack_formula(amount("atk")).hit_formula(amount("(acc + eva) / 40")))
        .name("All")
        .var("level", 3)
        .attack_formula(amount("atk * level"))
        .step(fight.name("a").wait(2.0).interrupts(false).gives("key", 1).gives("gold", 9))
        .steps([Step::new(), prize.after("a").after("2").takes("key", 1).optional(true)])
        .build();
    let written = Scenario::from_toml(
        r#"
        name = "All"
        vars.level = 3
        rules = { attack_formula = "atk * level" }
        step = [
            { name = "a", hp = 20, damage = 3, count = 2, first = 0.5, interval = "3/2", crit_chance = 0.2, crit_damage = 1.5, wait = 2, interrupts = false, gives = "key, gold: 9" },
            {},
            { heal = 4, gain_shield = 1, gain_attack = 2, gain_defense = 3, gain_max_hp = 4, gain_potions = 5, times = 2, after = ["a", "2"], takes = "key", optional = true },
        ]
        [hero]
        max_hp = 90
        hp = 80
        shield = 5
        regen = { amount = 2, every = 1.5, delay = 0.25, streak = 3, bonus = 4, reset_on_hit = true }
        potions = { heal = 9, drink_at = "25%", count = 2 }
        attack = 7
        defense = 1
        accuracy = 2
        evasion = 3
        hit_chance = "90%"
        dodge_chance = "10%"
        hits = 2
        attack_formula = "atk"
        hit_formula = "(acc + eva) / 40"
        "#,
    );
    assert_eq!(built.unwrap().to_toml(), written.unwrap().to_toml());
}

#[test]
fn the_builder_names_amounts() {
    let builder = Scenario::builder(Hero::new(amount("twice(base)"))).define("base", 10).step(Step::damage(3));
    assert_eq!(builder.clone().build().unwrap_err().diagnostic().key().as_deref(), Some("hero.max_hp"));
    let built = builder.define("twice(x)", amount("2 * x")).build().unwrap();
    assert_eq!(built.run().unwrap().hp(), Some(17));
    assert_eq!(built.with("max_hp", "twice(twice(base))").unwrap().run().unwrap().hp(), Some(37));
}

#[test]
fn the_builder_makes_timelines() {
    let blows = Step::damage(10).heals(1).at(1.0).every(1.0).until(4.0);
    let scenario =
        Scenario::builder(Hero::unlimited(100)).step(blows).step(Step::new().at(1.5).reduce(0.5, 2.0)).build();
    assert_eq!(scenario.unwrap().run().unwrap().hp(), Some(100 - 10 - 5 - 5 - 10 + 4));
}

#[test]
fn errors_have_a_kind_and_name_the_step() {
    let build = |step: Step| Scenario::builder(Hero::new(9)).step(step).build();
    let error = build(Step::damage(1).hit_chance(f64::NAN)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Invalid);
    assert!(error.to_string().starts_with("step 1, hit_chance: "), "{error}");
    assert_eq!(build(Step::damage(u64::MAX)).unwrap_err().kind(), ErrorKind::Limit);
    assert_eq!(build(Step::damage(amount("d6"))).unwrap().plan().unwrap_err().kind(), ErrorKind::Unsupported);
    assert_eq!(build(Step::new()).unwrap().min(&Min::new("hp").chance(2.0)).unwrap_err().kind(), ErrorKind::Invalid);
}

#[test]
fn a_control_watches_and_stops_a_run() {
    let long = Scenario::builder(Hero::new(9)).step(Step::damage(1).heals(1).times(50_000_000)).build().unwrap();
    let seen = Arc::new(AtomicU64::new(0));
    let (writer, reader) = (seen.clone(), seen.clone());
    let watch = move |progress| {
        if let Progress::Run { done, .. } = progress {
            writer.store(done, Ordering::Relaxed);
        }
    };
    let control = Control::new().on_progress(watch).stop_when(move || reader.load(Ordering::Relaxed) > 0);
    assert_eq!(long.run_with(&control).unwrap_err().kind(), ErrorKind::Stopped);
    assert!((1..1_000_000).contains(&seen.load(Ordering::Relaxed)));
}

/// Scenarios and answers can move between threads.
const _: fn() = || {
    fn shareable<T: Send + Sync + Clone>() {}
    shareable::<(Scenario, Run, Least, Plan, Error, Control)>();
};
