//! Scripts as syntax trees, which the oracle reads from text and the generator prints as text.

/// The keys that hold a script.
pub const KEYS: [&str; 10] = [
    "do",
    "on_start",
    "on_turn",
    "on_hurt",
    "on_hit",
    "on_death",
    "on_second",
    "on_turn_end",
    "on_fallen_turn",
    "on_round",
];

/// What the keys of `[scripts]` start with in the scenarios of the tests.
pub const NAME_STEM: &str = "trick";

/// Whether a key of such a scenario holds a script.
pub fn is_key(key: &str) -> bool {
    KEYS.contains(&key) || key.starts_with(NAME_STEM)
}

pub type Script = Vec<Statement>;

/// Amounts and groups are kept as their text.
#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    Attack,
    Hit(String),
    /// A target such as `hero.hp`, how it changes, and the amount.
    Change(String, Change, String),
    /// The same, and how long it lasts, such as `1.5` or `2 turns`.
    Timed(String, Change, String, String),
    Let(String, String),
    /// The condition and the two branches.
    If(String, Script, Script),
    /// The group, which may be left empty, and the block.
    Each(String, Script),
    Repeat(String, Script),
    /// A named script, with its arguments if it has any.
    Call(String),
    Revive(String),
    /// The monster's name, with its quotes if it has any.
    Summon(String),
    End,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    Add,
    Subtract,
    Set,
}

impl Change {
    fn sign(self) -> &'static str {
        match self {
            Self::Add => "+=",
            Self::Subtract => "-=",
            Self::Set => "=",
        }
    }
}

pub fn parse(text: &str) -> Script {
    let lines: Vec<_> = text.lines().map(|line| line.split_once('#').map_or(line, |(code, _)| code)).collect();
    let code = lines.join("\n");
    let mut parser = Parser { rest: &code };
    let script = parser.statements();
    assert_eq!(parser.rest, "", "in {text}");
    script
}

/// The parts of `text` between those of its `separator`s that are outside all parentheses.
pub fn split_outside<'t>(text: &'t str, separator: &str) -> Vec<&'t str> {
    let is_outside = |&at: &usize| text[..at].matches('(').count() == text[..at].matches(')').count();
    match text.match_indices(separator).map(|(at, _)| at).find(is_outside) {
        Some(at) => [vec![text[..at].trim()], split_outside(&text[at + separator.len()..], separator)].concat(),
        None => vec![text.trim()],
    }
}

/// The name and the arguments of `name(a, b)`, or of just `name`.
pub fn call(text: &str) -> (&str, Vec<&str>) {
    let Some((name, rest)) = text.split_once('(') else { return (text, Vec::new()) };
    (name, split_outside(rest.strip_suffix(')').expect("a closing parenthesis"), ","))
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn eat(&mut self, token: &str) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(token) else { return false };
        self.rest = rest;
        true
    }

    fn word(&mut self) -> String {
        let text = self.rest.trim_start();
        let end = text.find(|next: char| !next.is_alphanumeric() && !"_.".contains(next)).unwrap_or(text.len());
        self.rest = &text[end..];
        text[..end].to_owned()
    }

    /// All up to a brace or the end of the statement.
    fn amount(&mut self) -> String {
        let mut depth = 0;
        let end = self.rest.find(|next| {
            depth += i32::from(next == '(') - i32::from(next == ')');
            depth == 0 && ";{}\n".contains(next)
        });
        let (amount, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        amount.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn statements(&mut self) -> Script {
        let mut script = Script::new();
        loop {
            self.rest = self.rest.trim_start_matches([' ', ';', '\n']);
            if self.rest.is_empty() || self.rest.starts_with('}') {
                return script;
            }
            script.push(self.statement());
        }
    }

    fn block(&mut self) -> Script {
        assert!(self.eat("{"), "no block at {}", self.rest);
        let script = self.statements();
        assert!(self.eat("}"), "a block is left open");
        script
    }

    fn otherwise(&mut self) -> Script {
        if !self.eat("else") {
            return Script::new();
        }
        if self.rest.trim_start().starts_with("if") { vec![self.statement()] } else { self.block() }
    }

    fn change(&mut self) -> Change {
        let mut changes = [Change::Add, Change::Subtract, Change::Set].into_iter();
        changes.find(|change| self.eat(change.sign())).expect("an assignment")
    }

    fn statement(&mut self) -> Statement {
        match self.word().as_str() {
            "attack" => Statement::Attack,
            "end" => Statement::End,
            "hit" => Statement::Hit(self.amount()),
            "each" => Statement::Each(self.amount(), self.block()),
            "repeat" => Statement::Repeat(self.amount(), self.block()),
            "revive" => Statement::Revive(self.amount()),
            "summon" => Statement::Summon(self.amount()),
            "if" => Statement::If(self.amount(), self.block(), self.otherwise()),
            "let" => {
                let name = self.word();
                assert_eq!(self.change(), Change::Set);
                Statement::Let(name, self.amount())
            }
            target if target.contains('.') => {
                let (change, rest) = (self.change(), self.amount());
                match rest.split_once(" for ") {
                    Some((amount, lasts)) => Statement::Timed(target.into(), change, amount.into(), lasts.into()),
                    None => Statement::Change(target.into(), change, rest),
                }
            }
            name => Statement::Call(format!("{name}{}", self.amount())),
        }
    }
}

/// What stands between two statements, and before an `else`.
#[derive(Clone, Copy)]
pub struct Layout {
    between: &'static str,
    before_else: &'static str,
}

impl Layout {
    pub const ONE_LINE: Self = Self { between: "; ", before_else: " " };
    pub const LINES: Self = Self { between: "\n", before_else: "\n" };
    pub const COMMENTED: Self = Self { between: " # so far; then {\n", before_else: " " };

    pub fn print(self, script: &[Statement]) -> String {
        script.iter().map(|statement| self.statement(statement)).collect::<Vec<_>>().join(self.between)
    }

    fn statement(self, statement: &Statement) -> String {
        match statement {
            Statement::Attack => "attack".into(),
            Statement::End => "end".into(),
            Statement::Hit(amount) => format!("hit {amount}"),
            Statement::Change(target, change, amount) => format!("{target} {} {amount}", change.sign()),
            Statement::Let(name, amount) => format!("let {name} = {amount}"),
            Statement::Timed(target, change, amount, lasts) => {
                format!("{target} {} {amount} for {lasts}", change.sign())
            }
            Statement::Each(group, body) if group.is_empty() => format!("each {{ {} }}", self.print(body)),
            Statement::Each(group, body) => format!("each {group} {{ {} }}", self.print(body)),
            Statement::Repeat(times, body) => format!("repeat {times} {{ {} }}", self.print(body)),
            Statement::Call(call) => call.clone(),
            Statement::Revive(amount) => format!("revive {amount}"),
            Statement::Summon(name) => format!("summon {name}"),
            Statement::If(condition, then, otherwise) => {
                let start = format!("if {condition} {{ {} }}", self.print(then));
                match otherwise[..] {
                    [] => start,
                    [Statement::If(..)] => format!("{start}{}else {}", self.before_else, self.print(otherwise)),
                    _ => format!("{start}{}else {{ {} }}", self.before_else, self.print(otherwise)),
                }
            }
        }
    }
}

/// Copies of a script's text with one statement left out, or replaced by one of its blocks.
pub fn shorter(text: &str) -> Vec<String> {
    let scripts = shortened(&parse(text));
    scripts.iter().filter(|script| !script.is_empty()).map(|script| Layout::ONE_LINE.print(script)).collect()
}

fn shortened(script: &[Statement]) -> Vec<Script> {
    let mut all = Vec::new();
    for (index, statement) in script.iter().enumerate() {
        let mut replace = |with: &[Statement]| all.push([&script[..index], with, &script[index + 1..]].concat());
        replace(&[]);
        match statement {
            Statement::Each(group, body) => {
                replace(body);
                shortened(body).into_iter().for_each(|body| replace(&[Statement::Each(group.clone(), body)]));
            }
            Statement::Repeat(times, body) => {
                replace(body);
                shortened(body).into_iter().for_each(|body| replace(&[Statement::Repeat(times.clone(), body)]));
            }
            Statement::If(condition, then, otherwise) => {
                replace(then);
                replace(otherwise);
                for then in shortened(then) {
                    replace(&[Statement::If(condition.clone(), then, otherwise.clone())]);
                }
                for otherwise in shortened(otherwise) {
                    replace(&[Statement::If(condition.clone(), then.clone(), otherwise)]);
                }
            }
            _ => {}
        }
    }
    all
}
