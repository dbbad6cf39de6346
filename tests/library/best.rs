//! `Scenario::best`, `Scenario::maximize` and `Min::best_play`.

use onehp::{Control, ErrorKind, Min, Scenario};

const DUEL: &str = include_str!("../../examples/duel.toml");
/// Each dig brings a coin and costs 1 or 2 of the 4 HP.
const DIG: &str = "hero.max_hp = 4\nstep = [{ optional = true, times = 3, damage = '1d2', gives = 'gold' }]";

fn scenario(toml: &str) -> Scenario {
    Scenario::from_toml(toml).unwrap()
}

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!((found - expected).abs() <= 1e-9 * expected, "{found} is not {expected}");
}

#[test]
fn the_answer_outlives_its_scenario_and_holds_one_with_the_advice() {
    fn shareable<T: Clone + std::fmt::Debug + Send + Sync + 'static>(value: T) -> T {
        value
    }
    let best = shareable(scenario(DUEL).best(&Control::new()).unwrap());
    assert_close(best.value(), 0.753930893425093);
    assert_close(best.as_written(), 0.5539699626518079);
    assert!(best.advice().len() <= 8 && best.advised() >= 0.73, "{:?} gives {}", best.advice(), best.advised());
    assert_close(best.advised_scenario().run().unwrap().survival(), best.advised());
}

#[test]
fn a_hero_who_dies_counts_as_0_in_the_mean() {
    let best = scenario(DIG).maximize("hero.gold", &Control::new()).unwrap();
    // At 3 HP a second dig is safe, and a third never pays. At 2 HP, a second one is an even bet.
    assert_close(best.value(), 0.5 * 2.0 + 0.5 * 1.0);
    // All three digs must roll 1.
    assert_close(best.as_written(), 3.0 / 8.0);
}

#[test]
fn best_play_needs_less_than_play_as_written() {
    let least = |query: Min| scenario(DIG).min(&query.range(1..=9)).unwrap().value();
    assert_eq!(least(Min::new("max_hp")), Some(7));
    assert_eq!(least(Min::new("max_hp").best_play(true)), Some(1));
}

#[test]
fn each_refusal_has_its_kind() {
    let control = Control::new();
    let door = "hero.max_hp = 9\nstep = [{ name = 'Door', optional = true, damage = 1 }, { after = 'Door', heal = 1 }]";
    assert_eq!(scenario(door).best(&control).unwrap_err().kind(), ErrorKind::Unsupported);

    let mine = scenario("hero.max_hp = 9\nstep = [{ optional = true, while = true, gives = 'gold' }]");
    let small = Control::new().max_states(100_000).exact(true);
    assert_eq!(mine.maximize("hero.gold", &small).unwrap_err().kind(), ErrorKind::Limit);

    let stopped = Control::new().stop_when(|| true);
    assert_eq!(scenario(DUEL).best(&stopped).unwrap_err().kind(), ErrorKind::Stopped);

    let negative = scenario(DIG).maximize("hero.gold - 1", &control).unwrap_err();
    assert!(negative.to_string().contains("can come to -1"), "{negative}");
}
