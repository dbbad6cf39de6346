//! Parties, as the builders say them.

use onehp::{Amount, Control, Hero, Min, Move, Scenario, Step};

fn amount(text: &str) -> Amount {
    text.parse().unwrap()
}

#[test]
fn the_builders_say_all_that_a_file_of_a_party_does() {
    let file = r#"
scripts = { "sting(n)" = "hit n" }
monsters.Wasp = { hp = 1, damage = 1, shield = 1 }
step = [
  { name = "Nest", hp = 9, damage = 2, shield = 2, target = "last(foes)", initiative = 3, on_turn_end = "sting(1)", on_death = "summon Wasp" },
  { damage = 1, target = "lowest(heroes, it.hp)" },
]

[rules]
target = "foes"
initiative = 1
on_start = "self.shield += 1 for 2"
on_round = "hit 1"

[[hero]]
name = "Archer"
count = 2
max_hp = 4
attack = "1d3"
target = "lowest(foes, it.hp)"
initiative = "1d4"

[[hero]]
name = "Cleric"
max_hp = 5
on_fallen_turn = "revive d2 - 1"
move = [{ name = "Raise", target = "fallen(allies)", cooldown = 2, do = "revive 2" }]"#;

    let archers = Hero::new(4).name("Archer").count(2).attack(amount("1d3")).target("lowest(foes, it.hp)");
    let raise = Move::new("Raise").target("fallen(allies)").cooldown(2).does("revive 2");
    let nest = Step::fight(9).name("Nest").deals(2).shield(2).target("last(foes)").initiative(3);
    let built = Scenario::builder(archers.initiative(amount("1d4")))
        .hero(Hero::new(5).name("Cleric").on_fallen_turn("revive d2 - 1").add_move(raise))
        .script("sting(n)", "hit n")
        .monster("Wasp", Step::fight(1).deals(1).shield(1))
        .target("foes")
        .initiative(1)
        .on_start("self.shield += 1 for 2")
        .on_round("hit 1")
        .step(nest.on_turn_end("sting(1)").on_death("summon Wasp"))
        .step(Step::damage(1).target("lowest(heroes, it.hp)"))
        .build()
        .unwrap();
    assert_eq!(built.to_toml(), Scenario::from_toml(file).unwrap().to_toml());
}

#[test]
fn a_step_that_is_built_with_a_cooldown_keeps_to_it() {
    let salve = Step::heal(1).at(0.0).every(1.0).times(10).optional(true).cooldown(4.0);
    let rest = Scenario::builder(Hero::new(20).hp(1)).step(salve).build().unwrap();
    assert_eq!(rest.run().unwrap().hp(), Some(4));
}

#[test]
fn a_mistake_in_a_built_party_says_where_it_is() {
    let start = || Scenario::builder(Hero::new(5).name("Ann").attack(1)).step(Step::fight(3).deals(1));
    for (builder, parts) in [
        (start().hero(Hero::new(5).name("Ann")), ["two heroes", "Ann"]),
        (start().hero(Hero::new(5).attack(1).target("foos")), ["foos", "target"]),
        (start().script("echo", "echo"), ["cannot run itself", "echo"]),
        (start().monster("Wasp", Step::fight(1).deals(1).heals(2)), ["Wasp", "heal"]),
        (start().on_start("summon Wasp"), ["no monster", "Wasp"]),
    ] {
        let message = builder.build().unwrap_err().to_string();
        assert!(parts.iter().all(|part| message.contains(part)), "{message}");
    }
}

#[test]
fn a_single_entry_is_searched_and_swept_by_its_count() {
    let archer = Hero::new(1).name("Archer").attack(1);
    let siege = Scenario::builder(archer).step(Step::fight(10).deals(1)).build().unwrap();
    let least = siege.min(&Min::new("Archer.count")).unwrap();
    assert_eq!((least.value(), least.proved()), (Some(4), true));
    let csv = siege.sweep(&["Archer.count=3..4"], &Control::new()).unwrap().to_csv();
    assert_eq!(csv.lines().skip(1).map(|row| row.contains("survives")).collect::<Vec<_>>(), [false, true]);
}

#[test]
fn a_stat_that_only_a_summoned_monster_reads_can_be_set() -> Result<(), onehp::Error> {
    let text = "hero = { max_hp = 9, attack = 1 }\nmonsters.Bat = { hp = 1, attack = 2, hit_formula = 'eva < 5' }\n\
                step = [{ hp = 1, on_start = 'summon Bat' }]";
    let cave = Scenario::from_toml(text)?;
    assert_eq!([cave.run()?.hp(), cave.with("evasion", 5)?.run()?.hp()], [Some(7), Some(9)]);
    Ok(())
}
