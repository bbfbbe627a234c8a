//! What could be typed at the cursor.
//!
//! The parser says what the grammar allows there, and the schema supplies the names.

use std::rc::Rc;

use crate::cql::{self, Expected, Role, Token, TokenKind, quote_name};
use crate::protocol::{Completion, Completions};
use crate::query::ddl::{COMPACTION_CLASSES, KEYSPACE_OPTIONS, REPLICATION_CLASSES};
use crate::query::functions;
use crate::schema::{Keyspace, Schema, Table, TableOptions};
use crate::types::CqlType;

const MOST_OPTIONS: usize = 200;

/// `commands` holds the phrases that are not CQL, such as `nodetool flush`.
pub fn complete(
    text: &str,
    cursor: usize,
    schema: &Schema,
    keyspace: Option<&str>,
    commands: &[&str],
) -> Completions {
    let cursor = text.floor_char_boundary(cursor);
    let start = command_start(text, cursor, commands);
    let (text, cursor) = (&text[start..], cursor - start);
    let tokens: Vec<Token> = cql::tokens(&text[..cursor]).collect();
    let (from, before) = match tokens.split_last() {
        Some((last, before))
            if last.end() == cursor && matches!(last.kind, TokenKind::Word | TokenKind::Unclosed) =>
        {
            (last.start(), before)
        }
        _ => (cursor, &tokens[..]),
    };
    let mut offer = Offer { text, before, typed: &text[from..cursor], schema, keyspace, options: Vec::new() };
    let gap = &text[before.last().map_or(0, |token| token.end())..from];
    let is_in_comment =
        ["--", "//"].iter().any(|mark| gap.rsplit('\n').next().is_some_and(|line| line.contains(mark)));
    if offer.typed.starts_with('\'') {
        offer.classes();
    } else if !is_in_comment
        && (from < cursor
            || !gap.is_empty()
            || before.last().is_none_or(|last| last.kind == TokenKind::Symbol))
    {
        offer.commands(text[..from].trim_start(), commands);
        cql::expected_at(&text[..from], from).into_iter().for_each(|expected| offer.expected(expected));
    }
    Completions { from: (start + from) as u32, options: offer.options }
}

/// Where the command that holds the cursor begins. CQL ends at a semicolon, the rest with their line.
fn command_start(text: &str, cursor: usize, commands: &[&str]) -> usize {
    let mut start = 0;
    loop {
        let rest = &text[start..cursor];
        let blank = cql::skip_blank(rest);
        let length = match rest[blank..].find([';', '\n']) {
            Some(end) if is_command(&rest[blank..], commands) => Some(blank + end + 1),
            _ => cql::statement_end(rest),
        };
        match length {
            Some(length) => start += length,
            None => return start,
        }
    }
}

fn is_command(line: &str, commands: &[&str]) -> bool {
    let word = line.split_whitespace().next().unwrap_or_default();
    commands
        .iter()
        .filter_map(|command| command.split(' ').next())
        .chain(["describe", "desc"])
        .any(|first| first.eq_ignore_ascii_case(word))
}

struct Offer<'a> {
    /// From the start of the command, and on past the cursor.
    text: &'a str,
    before: &'a [Token],
    /// The start of the word being completed.
    typed: &'a str,
    schema: &'a Schema,
    keyspace: Option<&'a str>,
    options: Vec<Completion>,
}

impl<'a> Offer<'a> {
    fn add(&mut self, text: &str, detail: &str) {
        let typed = self.typed.trim_start_matches('"');
        let matches = text
            .trim_start_matches('"')
            .get(..typed.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(typed));
        if matches
            && self.options.len() < MOST_OPTIONS
            && self.options.iter().all(|option| option.text != text)
        {
            self.options.push(Completion { text: text.to_owned(), detail: detail.to_owned() });
        }
    }

    fn add_name(&mut self, name: &str, detail: &str) {
        self.add(&quote_name(name), detail);
    }

    fn commands(&mut self, line: &str, commands: &[&str]) {
        let words: Vec<_> = line.split_whitespace().collect();
        let mut is_whole = false;
        for command in commands {
            let mut parts = command.split(' ');
            if words.iter().all(|word| parts.next().is_none_or(|part| part.eq_ignore_ascii_case(word))) {
                match parts.next() {
                    Some(next) => self.add(next, "command"),
                    None => is_whole = true,
                }
            }
        }
        // The tools take keyspaces and tables.
        if is_whole
            && ["nodetool", "sstabledump", "sstablemetadata", "copy"]
                .iter()
                .any(|tool| tool.eq_ignore_ascii_case(words[0]))
        {
            self.names(Role::Table);
        }
    }

    fn expected(&mut self, expected: Expected) {
        match expected {
            // Keywords follow the case that is being typed.
            Expected::Keywords(phrase) if self.typed.starts_with(|c: char| c.is_ascii_lowercase()) => {
                self.add(phrase, "keyword")
            }
            Expected::Keywords(phrase) => self.add(&phrase.to_ascii_uppercase(), "keyword"),
            Expected::Name(role) => self.names(role),
            Expected::Value if !self.typed.is_empty() => {
                functions::names().iter().for_each(|name| self.add(name, "function"));
                ["true", "false", "null"].iter().for_each(|word| self.add(word, "keyword"));
            }
            _ => {}
        }
    }

    /// The name before a dot that comes just before the word.
    fn qualifier(&self) -> Option<String> {
        let [.., name, dot] = self.before else { return None };
        (dot.text(self.text) == ".").then(|| name_of(*name, self.text))
    }

    fn home(&self) -> Option<&'a Rc<Keyspace>> {
        self.schema.keyspace(self.qualifier().as_deref().or(self.keyspace)?)
    }

    fn names(&mut self, role: Role) {
        match role {
            Role::Column => self.table().into_iter().flat_map(|table| &table.columns).for_each(|column| {
                self.add_name(&column.name, &column.ty.to_string());
            }),
            Role::Field => self.fields(),
            Role::Type => {
                CqlType::NATIVE.iter().for_each(|(name, _)| self.add(name, "type"));
                ["frozen", "list", "map", "set", "tuple", "vector"]
                    .iter()
                    .for_each(|name| self.add(name, "type"));
                self.members(Role::UserType);
            }
            Role::Table | Role::View | Role::Index | Role::UserType | Role::Keyspace => {
                self.members(role);
                if self.qualifier().is_none() {
                    self.schema
                        .all_keyspaces()
                        .iter()
                        .for_each(|keyspace| self.add_name(&keyspace.name, "keyspace"));
                }
            }
            Role::KeyspaceOption => KEYSPACE_OPTIONS.iter().for_each(|name| self.add(name, "option")),
            Role::TableOption => {
                TableOptions::default().listed().iter().for_each(|(name, _)| self.add(name, "option"))
            }
            Role::Function | Role::New => {}
        }
    }

    fn members(&mut self, role: Role) {
        let Some(keyspace) = self.home() else { return };
        for table in keyspace.tables.values() {
            match (role, &table.view) {
                (Role::Table, None) => self.add_name(&table.name, "table"),
                (Role::Table | Role::View, Some(_)) => self.add_name(&table.name, "view"),
                (Role::Index, _) => {
                    table.indexes.iter().for_each(|index| self.add_name(&index.name, "index"))
                }
                _ => {}
            }
        }
        if role == Role::UserType {
            keyspace.types.keys().for_each(|name| self.add_name(name, "user type"));
        }
    }

    fn fields(&mut self) {
        let column = self.table().zip(self.qualifier()).and_then(|(table, name)| table.column(&name));
        if let Some(CqlType::User { definition, .. }) = column.map(|column| &column.ty) {
            definition.fields.iter().for_each(|(name, ty)| self.add_name(name, &ty.to_string()));
        }
    }

    /// The table that the statement is about, which a `SELECT` names only after the cursor.
    fn table(&self) -> Option<&'a Rc<Table>> {
        let cursor = self.before.last().map_or(0, |token| token.end());
        let tokens: Vec<_> = cql::tokens(self.text)
            .take_while(|token| token.start() < cursor || token.text(self.text) != ";")
            .collect();
        let is_any = |token: &Token, words: &[&str]| words.iter().any(|word| token.is_word(self.text, word));
        // In a batch, the latest statement counts.
        let begins = tokens[..tokens.partition_point(|token| token.start() < cursor)]
            .iter()
            .rposition(|token| is_any(token, &["insert", "update", "delete"]));
        let mut rest = tokens[begins.unwrap_or(0)..]
            .iter()
            .skip_while(|token| !is_any(token, &["from", "into", "update", "table", "on"]));
        let mut rest = rest.by_ref().skip(1).skip_while(|token| is_any(token, &["if", "exists"]));
        let first = name_of(*rest.next()?, self.text);
        match (rest.next().map(|token| token.text(self.text)), rest.next()) {
            (Some("."), Some(name)) => self.schema.table(&first, &name_of(*name, self.text)),
            _ => self.schema.table(self.keyspace?, &first),
        }
    }

    /// Inside the string after `'class':`.
    fn classes(&mut self) {
        let [.., key, colon] = self.before else { return };
        if (key.text(self.text), colon.text(self.text)) != ("'class'", ":") {
            return;
        }
        let option = self.before.iter().rev().find(|token| token.kind == TokenKind::Word);
        let classes: &[&str] = match option.map(|token| name_of(*token, self.text)).as_deref() {
            Some("replication") => &REPLICATION_CLASSES,
            Some("compaction") => &COMPACTION_CLASSES,
            _ => &[],
        };
        classes.iter().for_each(|class| self.add(&format!("'{class}"), "class"));
    }
}

fn name_of(token: Token, text: &str) -> String {
    match token.kind {
        TokenKind::QuotedName => cql::unquote(token.text(text)).into_owned(),
        _ => token.text(text).to_ascii_lowercase(),
    }
}
