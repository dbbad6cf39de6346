//! Scenario files in TOML.
//!
//! The parser can only make a tree of all that it is given. So the lexer first finds where each step starts
//! and ends, and the parser is given one step at a time, and then all the rest. Each of those is a [`TomlPiece`].

mod piece;

use piece::TomlPiece;
use toml_parser::lexer::{Token, TokenKind};

use super::reader::Reader;
use super::source::ByteSpan;
use super::tree::{MAX_TOKENS, too_many_tokens};
use crate::diagnostic::{Error, Result};

/// Tokens that tell what a line starts. The longest case is `[[step]`.
const TELLING_TOKENS: usize = 4;

/// Hands the parts of the reader's file to it.
pub fn read(reader: &mut Reader) -> Result<()> {
    let text = reader.source.text;
    let mut tokens = toml_parser::Source::new(text).lex();
    let mut splitter = Splitter::default();
    while let Some(token) = tokens.next() {
        splitter.advance(token, &mut tokens, reader)?;
    }
    splitter.end_section(text.len());
    splitter.step.read_entries(reader)?;
    splitter.rest.read_entries(reader)
}

/// Deals the sections of a file, each from one header to the next, to the current step or to the rest.
#[derive(Default)]
struct Splitter {
    /// The last `[[step]]` and its sub-tables.
    step: TomlPiece,
    /// All that is not a step.
    rest: TomlPiece,
    /// Whether the current section belongs to `step`.
    in_step: bool,
    section_start: usize,
    has_seen_header: bool,
    has_inline_steps: bool,
    /// Brackets and braces that are open. Inside them, a new line starts nothing.
    depth: usize,
    /// The first tokens of the line, without white space.
    line: Vec<Token>,
}

/// The header of a section.
#[derive(Clone, Copy, PartialEq, Eq)]
enum SectionHeader {
    /// `[[step]]`
    Step,
    /// `[step.gives]` and the like.
    PartOfStep,
    Other,
}

impl Splitter {
    /// Takes in `token`. If it opens `step = [`, takes the whole array from `later_tokens` too.
    fn advance(
        &mut self,
        token: Token,
        later_tokens: &mut impl Iterator<Item = Token>,
        reader: &mut Reader,
    ) -> Result<()> {
        let piece = self.current_piece();
        piece.tokens += 1;
        if piece.tokens > MAX_TOKENS {
            return Err(reader.source.error_at(&span_of(token), too_many_tokens()));
        }
        self.depth = depth_after(token, self.depth);
        if token.kind() == TokenKind::Newline && self.depth == 0 {
            self.line.clear();
        }
        if is_blank(token) || self.line.len() == TELLING_TOKENS {
            return Ok(());
        }
        self.line.push(token);
        let text = reader.source.text;
        if let Some(header) = header_of(&self.line, text) {
            self.start_section(header, reader)?;
        } else if !self.has_seen_header && opens_inline_steps(&self.line, text) {
            // The rest keeps an empty `step = []`, so that the parser still refuses a second `step`.
            self.has_inline_steps = true;
            self.end_section(span_of(token).end);
            self.section_start = read_inline_steps(token, later_tokens, reader)?;
            self.depth = 0;
        }
        Ok(())
    }

    fn current_piece(&mut self) -> &mut TomlPiece {
        if self.in_step { &mut self.step } else { &mut self.rest }
    }

    fn end_section(&mut self, end: usize) {
        let section = self.section_start..end;
        self.current_piece().append(section);
        self.section_start = end;
    }

    /// Starts a section at the current line, which is `header`.
    fn start_section(&mut self, header: SectionHeader, reader: &mut Reader) -> Result<()> {
        let bracket = span_of(self.line[0]);
        self.end_section(bracket.start);
        self.has_seen_header = true;
        self.in_step = header != SectionHeader::Other;
        if self.in_step && self.has_inline_steps {
            return Err(reader
                .source
                .error_at(&bracket, Error::invalid("the steps are already given as `step = [...]`")));
        }
        if header == SectionHeader::Step {
            let finished_step = std::mem::take(&mut self.step);
            finished_step.read_entries(reader)?;
        }
        Ok(())
    }
}

/// The header that a line is, if its `tokens` so far are just enough to tell.
fn header_of(tokens: &[Token], text: &str) -> Option<SectionHeader> {
    use TokenKind::{Atom, BasicString, LeftSquareBracket, LiteralString, RightSquareBracket};
    let opens = |token: Token| token.kind() == LeftSquareBracket;
    let closes = |token: Token| token.kind() == RightSquareBracket;
    let is_key = |token: Token| matches!(token.kind(), Atom | BasicString | LiteralString);
    match *tokens {
        [first, second, key, next] if opens(first) && opens(second) => Some(if !is_step_key(key, text) {
            SectionHeader::Other
        } else if closes(next) {
            SectionHeader::Step
        } else {
            SectionHeader::PartOfStep
        }),
        [first, key, next] if opens(first) && is_key(key) => {
            Some(if is_step_key(key, text) && !closes(next) { SectionHeader::PartOfStep } else { SectionHeader::Other })
        }
        _ => None,
    }
}

/// Whether the `tokens` of a line so far are `step = [`.
fn opens_inline_steps(tokens: &[Token], text: &str) -> bool {
    let [key, equals, bracket] = *tokens else { return false };
    equals.kind() == TokenKind::Equals && bracket.kind() == TokenKind::LeftSquareBracket && is_step_key(key, text)
}

/// Whether `token` is the key `step`, bare or in quotes.
fn is_step_key(token: Token, text: &str) -> bool {
    let Some(raw) = toml_parser::Source::new(text).get(token) else { return false };
    let mut key = String::new();
    // A malformed key is left for the parser to report.
    raw.decode_key(&mut key, &mut ());
    key == "step"
}

/// Reads the steps of the array that `opening` opens, and gives the offset of its closing bracket.
fn read_inline_steps(opening: Token, tokens: &mut impl Iterator<Item = Token>, reader: &mut Reader) -> Result<usize> {
    let source = reader.source;
    loop {
        let element = next_element(tokens, reader)?;
        if let Some(span) = &element.span {
            TomlPiece::of(span.clone()).read_as_step(reader)?;
        }
        let Some(end) = element.ended_by else {
            return Err(
                source.error_at(&span_of(opening), Error::invalid("not valid TOML: this array is never closed"))
            );
        };
        if end.kind() == TokenKind::RightSquareBracket {
            return Ok(span_of(end).start);
        }
        if element.span.is_none() {
            let error = Error::invalid("not valid TOML: a step is missing before this comma");
            return Err(source.error_at(&span_of(end), error));
        }
    }
}

/// What stands in an array up to the next comma or the closing bracket.
struct Element {
    /// None if nothing does.
    span: Option<ByteSpan>,
    /// That comma or bracket, or none at the end of the file.
    ended_by: Option<Token>,
}

fn next_element(tokens: &mut impl Iterator<Item = Token>, reader: &Reader) -> Result<Element> {
    let mut span: Option<ByteSpan> = None;
    let mut depth = 0;
    let mut token_count = 0;
    for token in tokens.filter(|token| !is_blank(*token)) {
        if depth == 0 && matches!(token.kind(), TokenKind::Comma | TokenKind::RightSquareBracket) {
            return Ok(Element { span, ended_by: Some(token) });
        }
        span.get_or_insert(span_of(token)).end = span_of(token).end;
        depth = depth_after(token, depth);
        // One more for the white space that was skipped.
        token_count += 2;
        if token_count > MAX_TOKENS {
            return Err(reader.source.error_at(&span_of(token), too_many_tokens()));
        }
    }
    Ok(Element { span, ended_by: None })
}

fn span_of(token: Token) -> ByteSpan {
    token.span().start()..token.span().end()
}

fn is_blank(token: Token) -> bool {
    matches!(token.kind(), TokenKind::Whitespace | TokenKind::Comment | TokenKind::Newline | TokenKind::Eof)
}

/// How many brackets and braces are open after `token`, if `depth` were before it.
fn depth_after(token: Token, depth: usize) -> usize {
    match token.kind() {
        TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth + 1,
        TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => depth.saturating_sub(1),
        _ => depth,
    }
}
