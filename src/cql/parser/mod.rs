//! A recursive-descent parser. This file has the cursor and the statement's first word; its
//! neighbours have the rest of the grammar.

mod define;
mod describe;
mod modify;
mod properties;
mod relation;
mod select;
mod term;
mod type_name;

use std::borrow::Cow;

use super::ast::{Name, QualifiedName, Statement};
use super::lexer::{Kind, Token, symbol_code, token_at};
use super::words;
use crate::error::{Error, Result};
use crate::limits;
use crate::protocol::Span;

/// Something that the grammar allows at some spot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    /// One or more keywords, in lower case.
    Keywords(&'static str),
    Symbol(&'static str),
    Name(Role),
    Value,
    Integer,
    String,
    End,
}

/// What a name is the name of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Keyspace,
    Table,
    View,
    Index,
    Column,
    Field,
    /// Any type: native, collection or user type.
    Type,
    UserType,
    Function,
    KeyspaceOption,
    TableOption,
    /// Something that the statement itself introduces.
    New,
}

pub struct Parser<'a> {
    text: &'a str,
    token: Token,
    /// Where the previous token ended.
    consumed: u32,
    depth: u32,
    markers: u32,
    /// Whether a term may name columns, as in a select clause.
    in_selection: bool,
    stuck: bool,
    /// The offset at which to fill `expected`.
    watched: u32,
    expected: Vec<Expected>,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            token: token_at(text, 0),
            consumed: 0,
            depth: 0,
            markers: 0,
            in_selection: false,
            stuck: false,
            watched: u32::MAX,
            expected: Vec::new(),
        }
    }

    pub fn expected_at(text: &'a str, offset: usize) -> Vec<Expected> {
        let mut parser = Self { watched: offset as u32, ..Self::new(text) };
        // Only the attempt matters, not how it ends.
        drop(parser.whole_statement());
        parser.expected
    }

    /// The token that no rule accepted, if that is why parsing failed.
    pub fn stuck_at(&self) -> Option<Token> {
        self.stuck.then_some(self.token)
    }

    pub fn whole_statement(&mut self) -> Result<Statement<'a>> {
        let statement = self.statement()?;
        while self.at(";") {
            self.advance();
        }
        self.note(Expected::End);
        if self.token.kind == Kind::End { Ok(statement) } else { Err(self.unexpected()) }
    }

    fn statement(&mut self) -> Result<Statement<'a>> {
        Ok(if self.accept("select") {
            Statement::Select(self.select()?)
        } else if let Some(modification) = self.modification()? {
            Statement::Modify(modification)
        } else if self.accept("begin") {
            Statement::Batch(self.batch()?)
        } else if self.accept("use") {
            Statement::Use(self.name(Role::Keyspace)?)
        } else if self.accept("truncate") {
            self.accept_table();
            Statement::Truncate(self.qualified_name(Role::Table)?)
        } else if self.accept("describe") || self.accept_unlisted("desc") {
            Statement::Describe(self.describe()?)
        } else {
            Statement::Define(Box::new(self.definition()?))
        })
    }

    #[inline]
    fn note(&mut self, expected: Expected) {
        if self.token.span.start == self.watched {
            self.record(expected);
        }
    }

    #[cold]
    fn record(&mut self, expected: Expected) {
        if !self.expected.contains(&expected) {
            self.expected.push(expected);
        }
    }

    /// Gives up at the current token. `cql::parse` replaces this error with a better one.
    #[cold]
    fn unexpected(&mut self) -> Error {
        self.stuck = true;
        Error::syntax(format!("Unexpected {}", self.source())).at(self.token.span)
    }

    #[inline]
    fn advance(&mut self) -> Span {
        let span = self.token.span;
        self.consumed = span.end;
        self.token = self.after(self.token);
        span
    }

    fn after(&self, token: Token) -> Token {
        token_at(self.text, token.end())
    }

    fn source(&self) -> &'a str {
        self.token.text(self.text)
    }

    fn start(&self) -> u32 {
        self.token.span.start
    }

    fn span_from(&self, start: u32) -> Span {
        Span { start, end: self.consumed }
    }

    #[inline]
    fn is_symbol(&self, token: Token, symbol: &str) -> bool {
        token.symbol == symbol_code(symbol.as_bytes())
    }

    #[inline]
    fn at(&self, symbol: &str) -> bool {
        self.is_symbol(self.token, symbol)
    }

    fn at_word(&self, keyword: &str) -> bool {
        self.token.is_word(self.text, keyword)
    }

    fn next_is(&self, symbol: &str) -> bool {
        self.is_symbol(self.after(self.token), symbol)
    }

    /// Takes the symbol if it comes next.
    #[inline]
    fn eat(&mut self, symbol: &'static str) -> bool {
        self.note(Expected::Symbol(symbol));
        let found = self.at(symbol);
        if found {
            self.advance();
        }
        found
    }

    fn symbol(&mut self, symbol: &'static str) -> Result<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.unexpected()) }
    }

    /// Takes the keyword if it comes next.
    fn accept(&mut self, keyword: &'static str) -> bool {
        self.note(Expected::Keywords(keyword));
        self.accept_unlisted(keyword)
    }

    /// For old spellings and the like, which errors and completions should not suggest.
    fn accept_unlisted(&mut self, keyword: &str) -> bool {
        let found = self.at_word(keyword);
        if found {
            self.advance();
        }
        found
    }

    fn accept_table(&mut self) -> bool {
        self.accept("table") || self.accept_unlisted("columnfamily")
    }

    fn keyword(&mut self, keyword: &'static str) -> Result<()> {
        if self.accept(keyword) { Ok(()) } else { Err(self.unexpected()) }
    }

    /// Takes a phrase such as `allow filtering` if its first word comes next.
    fn phrase(&mut self, phrase: &'static str) -> Result<bool> {
        self.note(Expected::Keywords(phrase));
        let length = self.token.end() - self.token.start();
        if phrase.as_bytes().get(length) != Some(&b' ') || !self.accept_unlisted(&phrase[..length]) {
            return Ok(false);
        }
        phrase[length + 1..].split(' ').try_for_each(|word| self.keyword(word))?;
        Ok(true)
    }

    fn require_phrase(&mut self, phrase: &'static str) -> Result<()> {
        if self.phrase(phrase)? { Ok(()) } else { Err(self.unexpected()) }
    }

    /// What the token would be called if it were a name.
    #[inline]
    fn name_in(&self, token: Token) -> Option<Cow<'a, str>> {
        let text = token.text(self.text);
        let name = match token.kind {
            Kind::QuotedName => return Some(unquote(text)),
            Kind::Word if text.bytes().any(|b| b.is_ascii_uppercase()) => text.to_ascii_lowercase().into(),
            Kind::Word => Cow::Borrowed(text),
            _ => return None,
        };
        (!words::is_reserved(&name)).then_some(name)
    }

    fn is_name(&self, token: Token) -> bool {
        self.name_in(token).is_some()
    }

    #[inline]
    fn name(&mut self, role: Role) -> Result<Name<'a>> {
        self.note(Expected::Name(role));
        match self.name_in(self.token) {
            Some(text) => Ok(Name { text, span: self.advance() }),
            None => Err(self.unexpected()),
        }
    }

    fn qualified_name(&mut self, role: Role) -> Result<QualifiedName<'a>> {
        let first = self.name(role)?;
        if !self.at(".") {
            return Ok(QualifiedName { keyspace: None, name: first });
        }
        self.advance();
        Ok(QualifiedName { keyspace: Some(first), name: self.name(role)? })
    }

    /// One or more items with commas between them.
    #[inline]
    fn list<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::with_capacity(4);
        loop {
            items.push(item(self)?);
            if !self.eat(",") {
                return Ok(items);
            }
        }
    }

    #[inline]
    fn column(&mut self) -> Result<Name<'a>> {
        self.name(Role::Column)
    }

    fn columns_in_parentheses(&mut self) -> Result<Vec<Name<'a>>> {
        self.symbol("(")?;
        let columns = self.list(Self::column)?;
        self.symbol(")")?;
        Ok(columns)
    }

    /// Goes one level deeper into the tree. The caller restores `depth` on its way out.
    fn descend(&mut self) -> Result<()> {
        self.depth += 1;
        limits::NESTING.check(self.depth).map_err(|error| error.at(self.token.span))
    }
}

/// The text inside a string or quoted name.
pub fn unquote(token: &str) -> Cow<'_, str> {
    let quote = token.as_bytes()[0];
    if quote == b'$' {
        return Cow::Borrowed(&token[2..token.len() - 2]);
    }
    let inside = &token[1..token.len() - 1];
    match quote {
        _ if !inside.as_bytes().contains(&quote) => Cow::Borrowed(inside),
        b'"' => inside.replace("\"\"", "\"").into(),
        _ => inside.replace("''", "'").into(),
    }
}
