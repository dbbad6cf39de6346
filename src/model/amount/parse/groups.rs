//! Groups of fighters.
//!
//! ```text
//! group  = source { "where" expression }
//! source = word | "fallen" "(" group ")" | ("first" | "last" | "random") "(" group [ "," expression ] ")"
//!        | ("lowest" | "highest") "(" group "," expression ")"
//! total  = "count" "(" group ")" | "sum" "(" group "," expression ")"
//! ```

use super::Parser;
use crate::diagnostic::{Error, Result};
use crate::math::Rational;
use crate::model::amount::expr::Expr;
use crate::model::amount::group::{Filter, Gives, Group, GroupBase};
use crate::model::amount::state::Who;
use crate::model::amount::words::{GROUP_FUNCTIONS, first_token, is_name};
use crate::spelling::nearest;
use crate::text::{brief, quoted};

const EXAMPLES: &str = "groups look like `foes`, `allies where it.hp < 10`, `lowest(foes, it.hp)` or `random(heroes)`";
const WHERE: &str = "where";

impl Parser<'_> {
    /// Reads the whole text as a group.
    pub(super) fn whole_group(&mut self) -> Result<Expr> {
        let group = self.group(true)?;
        if self.scanner.peek().is_some() {
            return Err(self.not_a_group("`where` or the end"));
        }
        Ok(Expr::Group(group.into()))
    }

    /// Whether the brackets after `name`, which come next, hold a group to count or to add up. A define hides that.
    pub(super) fn starts_total(&mut self, name: &str) -> bool {
        if !matches!(name, "count" | "sum") {
            return false;
        }
        if let Some((vocabulary, _)) = self.names {
            return !vocabulary.defines.contains_key(name);
        }
        // Until that is known, all that could be the arguments of a define is read as such.
        let mut ahead = self.scanner;
        ahead.eat("(");
        ahead.skip_space();
        let word = ahead.word();
        let is_group = GroupBase::of_word(word).is_some() || GROUP_FUNCTIONS.contains(&word) || ahead.eat_word(WHERE);
        if is_group {
            self.open_words.extend([name.into(), word.into()]);
        }
        is_group
    }

    /// Reads the brackets after `count` or `sum`.
    pub(super) fn total(&mut self, name: &str) -> Result<Expr> {
        let group = self.bracketed(|parser| {
            let group = parser.group(false)?;
            let gives = if name == "sum" { Gives::Sum(parser.second_argument(name)?) } else { Gives::Count };
            Ok(Group { gives, ..group })
        })?;
        Ok(Expr::Group(group.into()))
    }

    fn group(&mut self, is_outermost: bool) -> Result<Group> {
        self.scanner.skip_space();
        let first_word = first_token(self.scanner.rest());
        let mut group = self.source()?;
        let is_random = matches!(group.gives, Gives::Random(_));
        if is_random && (!is_outermost || { self.scanner }.eat_word(WHERE)) {
            return Err(random_is_not_outermost().within(self.span_of(first_word)));
        }
        while self.scanner.eat_word(WHERE) {
            group.filters.push(Filter::Where(self.amount_in_group()?));
        }
        Ok(group)
    }

    fn source(&mut self) -> Result<Group> {
        if !is_name(first_token(self.scanner.rest())) {
            return Err(self.not_a_group("a group"));
        }
        let word = self.scanner.word();
        if self.scanner.peek() != Some('(') {
            let base = self.base(word).map_err(|error| error.within(self.span_of(word)))?;
            return Ok(Group { base, is_of_the_fallen: false, filters: Vec::new(), gives: Gives::Members });
        }
        if !GROUP_FUNCTIONS.contains(&word) {
            let help =
                nearest(word, GROUP_FUNCTIONS).map_or(EXAMPLES.into(), |likely| format!("did you mean `{likely}`?"));
            let error = Error::invalid(format!("`{}` does not give a group", brief(word)));
            return Err(error.with_help(help).within(self.span_of(word)));
        }
        self.bracketed(|parser| {
            let mut group = parser.group(false)?;
            let one = || Expr::Number(Rational::ONE);
            match word {
                "fallen" => group.is_of_the_fallen = true,
                "first" => group.filters.push(Filter::First(parser.optional_argument()?.unwrap_or_else(one))),
                "last" => group.filters.push(Filter::Last(parser.optional_argument()?.unwrap_or_else(one))),
                "lowest" => group.filters.push(Filter::Lowest(parser.second_argument(word)?)),
                "highest" => group.filters.push(Filter::Highest(parser.second_argument(word)?)),
                _ => group.gives = Gives::Random(parser.optional_argument()?),
            }
            parser.check_ranks_members(word, &group);
            Ok(group)
        })
    }

    /// Notes a slip if the amount of `function`, which has just made `group`, is the same for every member.
    fn check_ranks_members(&mut self, function: &str, group: &Group) {
        match (function, &group.gives, group.filters.last()) {
            ("random", Gives::Random(Some(Expr::Number(weight))), _) if *weight > Rational::ONE => {
                let fix =
                    format!("`random` draws one; for several write `repeat {weight} {{ each random(foes) {{ … }} }}`");
                self.slip("gives every member the same weight", fix);
            }
            ("lowest" | "highest", _, Some(filter)) => {
                let names = filter.amount().contents().names;
                if names.iter().any(|name| name.as_state().is_some()) && !names.iter().any(|name| name.is_of(&Who::It))
                {
                    self.slip(
                        "ranks by an amount that is the same for every member",
                        "each member is `it`, as in `it.hp`".into(),
                    );
                }
            }
            _ => {}
        }
    }

    fn base(&mut self, word: &str) -> Result<GroupBase> {
        let named = GroupBase::Named(word.into());
        let Some((vocabulary, _)) = self.names else { return Ok(GroupBase::of_word(word).unwrap_or(named)) };
        if vocabulary.heroes.contains(word) {
            return Ok(named);
        }
        GroupBase::of_word(word).ok_or_else(|| {
            let words = GroupBase::WORDS;
            let known = vocabulary.heroes.iter().map(Box::as_ref).chain(words.iter().map(GroupBase::word));
            let help = match (word, nearest(word, known)) {
                ("enemies" | "enemy" | "opponents", _) => "the other side is `foes`".to_owned(),
                ("party" | "friends" | "team", _) => "write `heroes`, or `allies` for one's own side".to_owned(),
                (_, Some(likely)) => format!("did you mean `{}`?", brief(likely)),
                (_, None) => format!("{EXAMPLES}; to pick out a monster, give it a counter: `monsters where it.boss`"),
            };
            Error::invalid(format!("there is no group or hero {}", quoted(word))).with_help(help)
        })
    }

    fn optional_argument(&mut self) -> Result<Option<Expr>> {
        self.scanner.eat(",").then(|| self.amount_in_group()).transpose()
    }

    fn second_argument(&mut self, function: &str) -> Result<Expr> {
        self.optional_argument()?
            .ok_or_else(|| self.not_a_group("`,`").with_help(format!("say of what, as in `{function}(foes, it.hp)`")))
    }

    fn amount_in_group(&mut self) -> Result<Expr> {
        let start = self.scanner;
        self.open_groups += 1;
        let amount = self.expression()?;
        self.open_groups -= 1;
        // Until the defines are known, a word may look like a die and be none.
        if self.names.is_some() && amount.contents().rolls {
            let text = self.read_since(start);
            let error = Error::invalid(format!("{} rolls, and nothing in a group may", quoted(text)));
            let help = "roll first, as in `let n = d4`, or draw a member with `random(foes)`";
            return Err(error.with_help(help).within(self.span_of(text)));
        }
        Ok(amount)
    }

    /// The error for `word`, which is or gives a group, where a number belongs.
    pub(super) fn group_is_no_number(&self, word: &str) -> Error {
        let error = match word {
            "random" => random_is_not_outermost(),
            "self" | "target" => Error::invalid(format!("`{word}` is a fighter, and no number"))
                .with_help(format!("read something of it, as in `{word}.hp`")),
            _ => {
                let group =
                    if GROUP_FUNCTIONS.contains(&word) { format!("{word}(…)") } else { brief(word).to_string() };
                Error::invalid(format!("`{group}` is a group, and no number"))
                    .with_help(format!("write `count({group})` or `sum({group}, it.hp)`"))
            }
        };
        error.within(self.span_of(word))
    }

    fn not_a_group(&self, expected: &str) -> Error {
        self.unexpected_in("a group", expected).with_help(EXAMPLES)
    }
}

fn random_is_not_outermost() -> Error {
    Error::invalid("`random` can only be the outermost part of a `target`, or of the group of an `each`")
        .with_help("narrow the group inside it, as in `random(foes where it.hp < 10)`; a random number is `10..14`")
}
