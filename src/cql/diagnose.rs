//! Words a syntax error: what was expected, what was found, and the likely reason.

use super::habits::{self, APOSTROPHES, NO_CONSTRAINTS, NO_JOINS};
use super::lexer::{Kind, Token, token_at, tokens};
use super::words::{self, quote_string};
use super::{Expected, Role, curly};
use crate::error::{Error, closest};
use crate::protocol::Span;

/// The token that the parser could not take, with its surroundings.
struct Spot<'a> {
    text: &'a str,
    found: Token,
    word: &'a str,
    previous: Option<Token>,
    expected: &'a [Expected],
}

pub fn explain(text: &str, found: Token, expected: &[Expected]) -> Error {
    let previous = tokens(text).take_while(|token| token.start() < found.start()).last();
    let spot = Spot { text, found, word: found.text(text), previous, expected };
    let error = match found.kind {
        Kind::Unclosed => spot.unclosed(),
        Kind::Stray => spot.stray(),
        _ => spot.advise(Error::syntax(spot.mismatch())),
    };
    // The end of the text cannot be underlined.
    error.at(previous.filter(|_| found.kind == Kind::End).unwrap_or(found).span)
}

impl Spot<'_> {
    fn expects(&self, expected: Expected) -> bool {
        self.expected.contains(&expected)
    }

    fn expects_value(&self) -> bool {
        (self.expects(Expected::Value) || self.expects(Expected::String))
            && !self.expects(Expected::Name(Role::Column))
    }

    fn keywords(&self) -> impl Iterator<Item = &'static str> {
        self.expected.iter().filter_map(|expected| match expected {
            Expected::Keywords(phrase) => phrase.split(' ').next(),
            _ => None,
        })
    }

    fn previous_text(&self) -> &str {
        self.previous.map_or("", |token| token.text(self.text))
    }

    /// Whether `word` stands that many tokens back. `FOREIGN KEY (x)` reads as a column and its type, and
    /// so fails two tokens late.
    fn follows(&self, word: &str, distance: usize) -> bool {
        let before: Vec<_> =
            tokens(self.text).take_while(|token| token.start() < self.found.start()).collect();
        before.iter().nth_back(distance - 1).is_some_and(|token| token.is_word(self.text, word))
    }

    fn touches_previous(&self) -> bool {
        self.previous.is_some_and(|token| token.end() == self.found.start())
    }

    /// From the start of the previous token to the end of the one found.
    fn with_previous(&self) -> Span {
        Span { start: self.previous.unwrap_or(self.found).span.start, end: self.found.span.end }
    }

    fn mismatch(&self) -> String {
        let found = match self.found.kind {
            _ if self.found.kind == Kind::End || self.word == ";" => "the statement ends".to_owned(),
            Kind::String | Kind::QuotedName => format!("found {}", shorten(self.word)),
            _ => format!("found '{}'", shorten(self.word)),
        };
        let mut choices: Vec<String> =
            self.expected.iter().filter_map(|expected| describe(*expected)).collect();
        match choices.pop() {
            None => format!("Cannot go on: {found}"),
            Some(only) if choices.is_empty() => format!("Expected {only}, but {found}"),
            Some(last) => format!("Expected {} or {last}, but {found}", choices.join(", ")),
        }
    }

    fn unclosed(&self) -> Error {
        let (what, hint) = match self.word.as_bytes()[0] {
            b'/' => ("comment", "A comment that starts with /* ends with */."),
            b'"' => ("quoted name", "Double quotes are for names, and come in pairs."),
            b'$' => ("string", "A string that starts with $$ ends with $$."),
            _ => ("string", APOSTROPHES),
        };
        Error::syntax(format!("This {what} is never closed")).hint(hint)
    }

    fn stray(&self) -> Error {
        let first = self.word.chars().next().unwrap_or(' ');
        if curly::is_curly(first)
            && let Some(refusal) = curly::refusal(self.text, self.expects_value())
        {
            return refusal;
        }
        if first.is_whitespace() || matches!(first, '\u{200b}' | '\u{feff}') {
            let message =
                format!("CQL does not take the invisible character U+{:04X} as a space", first as u32);
            let span = Span { start: self.found.span.start, end: self.text.len() as u32 };
            return Error::syntax(message).fix(
                "Use plain spaces",
                span,
                self.text[self.found.start()..].replace(first, " "),
            );
        }
        let (message, hint) = match first {
            '"' => ("A name cannot be empty".to_owned(), "An empty string is two single quotes: ''."),
            '0'..='9' | 'a'..='f' | 'A'..='F' | '-' => (
                format!("{} is not a number, a duration or a UUID", shorten(self.word)),
                "A UUID has 8-4-4-4-12 hexadecimal digits. A name starts with a letter. Text goes in single quotes.",
            ),
            _ => (format!("CQL has no character {first} outside quotes"), stray_hint(first)),
        };
        Error::syntax(message).hint(hint)
    }

    fn advise(&self, error: Error) -> Error {
        match self.found.kind {
            Kind::Word => self.advise_on_word(error),
            Kind::QuotedName if self.expects_value() => {
                let inside = self.word[1..self.word.len() - 1].replace("\"\"", "\"");
                let error = error.hint("Double quotes are for names. Text goes in single quotes.");
                error.fix("Use single quotes", self.found.span, quote_string(&inside))
            }
            Kind::Integer | Kind::Float if self.word.starts_with('-') && !self.expects(Expected::Integer) => error
                .hint("A date goes in single quotes: '2025-01-31'. To subtract, put a space after the minus sign."),
            Kind::String if self.expected.iter().any(|expected| matches!(expected, Expected::Name(_))) => {
                error.hint("Single quotes are for text. A name goes in double quotes, or in none.")
            }
            Kind::Symbol | Kind::End => self.advise_on_symbol(error),
            _ => self.misspelt_before(error),
        }
    }

    fn advise_on_word(&self, error: Error) -> Error {
        let (span, lower) = (self.found.span, self.word.to_ascii_lowercase());
        let next = token_at(self.text, self.found.end());
        let wants_name =
            self.expected.iter().any(|e| matches!(e, Expected::Name(role) if *role != Role::Function));
        let starts_statement =
            words::find("select insert update delete create alter drop use truncate", &lower);
        if starts_statement.is_some() && self.expects(Expected::End) {
            let end = self.with_previous().start + self.previous_text().len() as u32;
            return error.hint("Each statement ends with a semicolon.").fix(
                "Add ;",
                Span { start: end, end },
                ";",
            );
        }
        let ends_list =
            words::find("from where", &lower).is_some() && !self.expects(Expected::Name(Role::New));
        if self.previous_text() == "," && ends_list {
            return self.drop_comma(error);
        }
        let is_used_as_name = next.kind != Kind::Word
            || self.expects(Expected::Name(Role::New))
            || next.is_word(self.text, "from");
        if wants_name && words::is_reserved(&lower) && is_used_as_name {
            let hint =
                format!("{} is a reserved word. As a name it needs double quotes.", lower.to_uppercase());
            return error.hint(hint).fix("Quote the name", span, format!("\"{lower}\""));
        }
        if let Some(hint) = self.hint_for_context(&lower) {
            return error.hint(hint);
        }
        if let Some(keyword) = closest(self.word, self.keywords()) {
            return suggest(error, keyword, span);
        }
        if self.expects_value() && words::find("* / % + -", next.text(self.text)).is_some() {
            return error.hint("A write does not read the row, so it cannot compute with a column's value.");
        }
        if self.expects_value() {
            let error =
                error.hint("Text goes in single quotes. A value cannot be taken from another column.");
            return error.fix("Add quotes", span, quote_string(self.word));
        }
        self.misspelt_before(error)
    }

    fn hint_for_context(&self, lower: &str) -> Option<&'static str> {
        Some(match lower {
            _ if self.follows("column", 2) && self.follows("add", 3) => habits::advice("column", lower)?,
            _ if self.touches_previous() && self.previous_text().starts_with('\'') => APOSTROPHES,
            "and" if self.expects(Expected::Keywords("where")) => {
                "The assignments after SET are separated by commas."
            }
            "values" if self.expects(Expected::Keywords("json")) => {
                "An INSERT always names its columns: INSERT INTO t (a, b) VALUES (1, 2)."
            }
            "select" | "create" | "alter" | "drop" if self.expects(Expected::Keywords("apply batch")) => {
                "A batch holds only INSERT, UPDATE and DELETE, and ends with APPLY BATCH."
            }
            "where" | "group" | "order" | "per" | "limit" if self.expects(Expected::End) => {
                "The clauses go in this order: WHERE, GROUP BY, ORDER BY, PER PARTITION LIMIT, LIMIT, ALLOW FILTERING."
            }
            _ => habits::advice(self.previous_text(), lower)?,
        })
    }

    fn advise_on_symbol(&self, error: Error) -> Error {
        let is_end = self.found.kind == Kind::End || self.word == ";";
        let previous = self.previous_text();
        match (previous, self.word) {
            _ if is_end && self.expects(Expected::Keywords("where")) => error.hint(
                "An UPDATE or DELETE names its rows by their primary key. To empty a table, use TRUNCATE.",
            ),
            ("<", ">") => error.fix("Use !=", self.with_previous(), "!="),
            ("=", "=") => error.fix("Use =", self.with_previous(), "="),
            (",", ")" | "]" | "}") => self.drop_comma(error),
            (")", ",") if self.expects(Expected::Keywords("if not exists")) => {
                error.hint("An INSERT writes one row. Use one statement for each.")
            }
            (_, "(") if self.follows("foreign", 2) => error.hint(NO_CONSTRAINTS),
            (_, "(") if words::find(words::NATIVE_TYPES, previous).is_some() => {
                error.hint("CQL types take no length or precision.")
            }
            (_, "*") if previous.eq_ignore_ascii_case("delete") => {
                error.hint("To delete whole rows, name no columns.").fix("Remove *", self.found.span, "")
            }
            (_, "," | ".")
                if self.expects(Expected::Keywords("group by"))
                    && self.expects(Expected::Keywords("where")) =>
            {
                error.hint(NO_JOINS)
            }
            (_, ",") if self.expects(Expected::Keywords("and")) => {
                error.fix("Use AND", self.found.span, " AND")
            }
            (_, ",") if self.expects(Expected::Keywords("static")) => {
                error.hint("Several columns go in parentheses: ADD (a int, b int).")
            }
            (_, "-") if self.touches_previous() => {
                error.hint("An unquoted name has only letters, digits and underscores. Use _ for the hyphen.")
            }
            _ => self.misspelt_before(error),
        }
    }

    fn drop_comma(&self, error: Error) -> Error {
        error.fix("Remove the comma", self.previous.unwrap_or(self.found).span, "")
    }

    /// A misspelt or foreign keyword can pass for a name, so the parser stops only at the token after it.
    fn misspelt_before(&self, error: Error) -> Error {
        if let Some(advice) = habits::advice(self.previous_text(), self.word) {
            return error.hint(advice);
        }
        let Some(previous) = self.previous.filter(|token| token.kind == Kind::Word) else { return error };
        let expected = super::expected_at(self.text, previous.start());
        let word = previous.text(self.text);
        match closest(word, Spot { expected: &expected, ..*self }.keywords()) {
            Some(keyword) if !keyword.eq_ignore_ascii_case(word) => suggest(error, keyword, previous.span),
            _ => error,
        }
    }
}

fn suggest(error: Error, keyword: &str, span: Span) -> Error {
    let keyword = keyword.to_ascii_uppercase();
    error.hint(format!("Did you mean {keyword}?")).fix(format!("Use {keyword}"), span, keyword)
}

fn stray_hint(character: char) -> &'static str {
    match character {
        '#' => "A comment starts with -- or //, or lies between /* and */.",
        '`' => "Names go in double quotes, and text in single quotes.",
        '\\' => APOSTROPHES,
        '&' | '|' => "Conditions are joined with AND. CQL has no OR.",
        _ => {
            "An unquoted name is a letter from A to Z, then letters, digits and underscores. Put any other \
            name in double quotes, and text in single quotes."
        }
    }
}

fn describe(expected: Expected) -> Option<String> {
    let words = match expected {
        Expected::Keywords(phrase) => return Some(phrase.to_ascii_uppercase()),
        Expected::Symbol(symbol) => return Some(format!("'{symbol}'")),
        Expected::Value => "a value",
        Expected::Integer => "a whole number",
        Expected::String => "a string",
        Expected::End => "the end of the statement",
        Expected::Name(Role::Function) => return None,
        Expected::Name(Role::Keyspace) => "a keyspace",
        Expected::Name(Role::Table) => "a table",
        Expected::Name(Role::View) => "a view",
        Expected::Name(Role::Index) => "an index",
        Expected::Name(Role::Column) => "a column",
        Expected::Name(Role::Field) => "a field",
        Expected::Name(Role::Type | Role::UserType) => "a type",
        Expected::Name(Role::KeyspaceOption | Role::TableOption) => "an option",
        Expected::Name(Role::New) => "a name",
    };
    Some(words.to_owned())
}

fn shorten(text: &str) -> String {
    const LONGEST: usize = 40;
    match text.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.to_owned(),
    }
}
