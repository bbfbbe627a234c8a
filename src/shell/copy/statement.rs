//! `COPY table [(columns)] FROM|TO 'file'|STDIN|STDOUT [WITH option = value [AND …]]`

use std::iter::Peekable;
use std::rc::Rc;
use std::str::FromStr;

use crate::cql::ast::{Name, QualifiedName};
use crate::cql::{self, Token, TokenKind};
use crate::error::{Error, Result, closest};
use crate::limits;
use crate::protocol::Span;

/// They tune cqlsh's own processes, and change no row.
const TUNING: &str = "chunksize childtimeout configfile errfile ingestrate maxattempts maxbackoffattempts \
    maxbatchsize maxinflightmessages maxpendingchunks maxrequests minbatchsize numprocesses pagesize pagetimeout \
    preparedstatements ratefile reportfrequency requesttimeout";
const OPTIONS: &str = "begintoken boolstyle datetimeformat decimalsep delimiter doubleprecision encoding endtoken \
    escape floatprecision header maxinserterrors maxparseerrors maxrows null quote skipcols skiprows thousandssep ttl";
const MOST_DIGITS: u32 = 100;

pub struct Statement<'a> {
    pub table: QualifiedName<'a>,
    pub columns: Vec<Name<'a>>,
    pub imports: bool,
    pub place: Place<'a>,
    pub options: Rc<Options>,
}

pub enum Place<'a> {
    File(String),
    /// `STDOUT`, or `STDIN` and the lines that follow the command.
    Console(&'a str),
}

/// `None` is an option that the command leaves out.
#[derive(Default)]
pub struct Options {
    pub header: Option<bool>,
    pub delimiter: Option<u8>,
    pub quote: Option<u8>,
    pub escape: Option<u8>,
    pub null: String,
    pub time_format: Option<String>,
    pub decimal: Option<char>,
    pub thousands: Option<char>,
    /// The words for true and false.
    pub booleans: Option<[String; 2]>,
    pub float_digits: Option<u32>,
    pub double_digits: Option<u32>,
    pub skipped_rows: u64,
    pub skipped_columns: Vec<String>,
    pub most_rows: Option<u64>,
    pub most_parse_errors: Option<u64>,
    pub most_insert_errors: Option<u64>,
    pub ttl: Option<u64>,
    pub tokens: [Option<i128>; 2],
}

struct Words<'a, Tokens: Iterator<Item = Token>> {
    text: &'a str,
    tokens: Peekable<Tokens>,
    /// Of the last token taken.
    span: Span,
}

impl<'a, Tokens: Iterator<Item = Token>> Words<'a, Tokens> {
    fn take(&mut self, fits: impl Fn(TokenKind, &str) -> bool) -> Option<&'a str> {
        let token = self.tokens.next_if(|token| fits(token.kind, token.text(self.text)))?;
        self.span = token.span;
        Some(token.text(self.text))
    }

    fn eat(&mut self, word: &str) -> bool {
        self.take(|_, text| text.eq_ignore_ascii_case(word)).is_some()
    }

    fn name(&mut self, what: &str) -> Result<Name<'a>> {
        let text = match self.take(|kind, _| matches!(kind, TokenKind::Word | TokenKind::QuotedName)) {
            Some(quoted) if quoted.starts_with('"') => cql::unquote(quoted),
            Some(word) => word.to_lowercase().into(),
            None => return Err(self.improper(what)),
        };
        Ok(Name { text, span: self.span })
    }

    /// A word, a number or a string. Double quotes make a string too, as people expect of a path.
    fn value(&mut self, what: &str) -> Result<String> {
        use TokenKind::{Float, Integer, QuotedName, String, Word};
        match self.take(|kind, _| matches!(kind, String | QuotedName | Word | Integer | Float)) {
            Some(quoted) if quoted.starts_with(['\'', '"', '$']) => Ok(cql::unquote(quoted).into_owned()),
            Some(bare) => Ok(bare.to_owned()),
            None => Err(self.improper(what)),
        }
    }

    fn improper(&mut self, what: &str) -> Error {
        Error::shell("Improper COPY command.")
            .hint(format!("Expected {what}, as in COPY t (a, b) FROM 'file.csv' WITH HEADER = true;"))
            .at(self.tokens.peek().map_or(self.span, |token| token.span))
    }
}

impl<'a> Statement<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let mut words = Words { text, tokens: cql::tokens(text).peekable(), span: Span::default() };
        words.eat("copy");
        let mut table = QualifiedName { keyspace: None, name: words.name("a table")? };
        if words.eat(".") {
            table.keyspace = Some(std::mem::replace(&mut table.name, words.name("a table")?));
        }
        let mut columns = Vec::new();
        if words.eat("(") {
            while columns.is_empty() || words.eat(",") {
                columns.push(words.name("a column")?);
                limits::COLUMNS.check(columns.len())?;
            }
            words.eat(")").then_some(()).ok_or_else(|| words.improper("a comma or )"))?;
        }
        let imports = words.eat("from");
        if !imports && !words.eat("to") {
            return Err(words.improper("FROM or TO"));
        }
        let path = match words.eat(if imports { "stdin" } else { "stdout" }) {
            true => None,
            false => words
                .take(|kind, _| matches!(kind, TokenKind::String | TokenKind::QuotedName))
                .map(|quoted| Some(cql::unquote(quoted).trim().to_owned()))
                .ok_or_else(|| words.improper("a file's name in single quotes"))?,
        };
        let (mut options, mut joiner) = (Options::default(), "WITH");
        while words.eat(joiner) {
            joiner = "AND";
            let name = words.name("an option")?;
            words.eat("=").then_some(()).ok_or_else(|| words.improper("= and a value"))?;
            let value = words.value("a value")?;
            options.set(&name, value, imports).map_err(|error| error.at(words.span))?;
        }
        if !words.eat(";") && words.tokens.peek().is_some() {
            return Err(words.improper(&format!("{joiner} or a semicolon")));
        }
        options.check()?;
        let place =
            path.map_or_else(|| Place::Console(typed_rows(&text[words.span.end as usize..])), Place::File);
        Ok(Self { table, columns, imports, place, options: Rc::new(options) })
    }
}

/// The lines after the command's own, less the full stop that ends them.
fn typed_rows(after: &str) -> &str {
    let rows = after.split_once("\r\n").filter(|(own, _)| !own.contains(['\n', '\r']));
    let rows = rows.or(after.split_once(['\n', '\r'])).map_or("", |(_, rows)| rows);
    match rows.rsplit_once(['\n', '\r']).unwrap_or(("", rows)) {
        (before, last) if matches!(last.trim(), "." | "\\.") => before,
        _ => rows,
    }
}

impl Options {
    fn set(&mut self, name: &Name, value: String, imports: bool) -> Result<()> {
        let wrong = |what: &str| {
            Error::shell(format!("{} must be {what}, not {}", name.to_uppercase(), super::shown(&value)))
        };
        let character = || match (value.as_str(), value.parse::<char>()) {
            ("\\t", _) => Ok('\t'),
            (_, one) => {
                one.ok().filter(|one| !matches!(one, '\n' | '\r')).ok_or_else(|| wrong("one character"))
            }
        };
        let byte = || {
            character()
                .and_then(|one| one.is_ascii().then_some(Some(one as u8)).ok_or_else(|| wrong("ASCII")))
        };
        let mark = || {
            let is_mark = |one: &char| !one.is_alphanumeric() && !matches!(one, '-' | '+');
            Some(character()?).filter(is_mark).map(Some).ok_or_else(|| wrong("a punctuation mark"))
        };
        // A negative number turns a limit off.
        let count =
            || number::<i64>(&value).map(|n| u64::try_from(n).ok()).ok_or_else(|| wrong("a whole number"));
        let digits =
            || number(&value).filter(|n| *n <= MOST_DIGITS).map(Some).ok_or_else(|| wrong("0 to 100"));
        let list = || value.split(',').map(|item| item.trim().to_owned()).collect::<Vec<_>>();
        match &**name {
            "header" => {
                self.header = Some(number(&value.to_lowercase()).ok_or_else(|| wrong("true or false"))?)
            }
            "delimiter" => self.delimiter = byte()?,
            "quote" => self.quote = byte()?,
            "escape" => self.escape = byte()?,
            "decimalsep" => self.decimal = mark()?,
            "thousandssep" if value.is_empty() => {}
            "thousandssep" => self.thousands = mark()?,
            "boolstyle" => {
                let differ = |[yes, no]: &[String; 2]| !yes.is_empty() && !no.is_empty() && yes != no;
                let words = list().try_into().ok().filter(differ);
                self.booleans = Some(words.ok_or_else(|| wrong("two words, such as 'yes,no'"))?);
            }
            "floatprecision" => self.float_digits = digits()?,
            "doubleprecision" => self.double_digits = digits()?,
            "skiprows" => self.skipped_rows = count()?.unwrap_or(0),
            "skipcols" => self.skipped_columns = list(),
            "maxrows" => self.most_rows = count()?,
            "maxparseerrors" => self.most_parse_errors = count()?,
            "maxinserterrors" => self.most_insert_errors = count()?.or(Some(u64::MAX)),
            "ttl" => self.ttl = count()?,
            "begintoken" | "endtoken" => {
                self.tokens[usize::from(&**name == "endtoken")] =
                    Some(number(&value).ok_or_else(|| wrong("a whole number"))?);
            }
            "encoding" if value.to_lowercase().replace(['-', '_'], "").starts_with("utf8") => {}
            "encoding" => {
                return Err(Error::not_simulated("Ringlab reads and writes only UTF-8")
                    .hint("Save the file as UTF-8, and leave ENCODING out."));
            }
            "maxoutputsize" => return Err(Error::not_simulated("Ringlab's COPY TO writes one file")),
            "null" => self.null = value,
            "datetimeformat" => self.time_format = Some(value),
            tuning if TUNING.split(' ').any(|known| known == tuning) => {}
            unknown => {
                let direction = if imports { "FROM" } else { "TO" };
                let error =
                    Error::shell(format!("Unrecognized COPY {direction} options: {unknown}")).at(name.span);
                return Err(match closest(unknown, OPTIONS.split(' ')).map(str::to_uppercase) {
                    Some(meant) => error.hint(format!("Did you mean {meant}?")).fix(
                        format!("Use {meant}"),
                        name.span,
                        meant,
                    ),
                    None => {
                        error.hint(format!("The options are {}.", OPTIONS.to_uppercase().replace(' ', ", ")))
                    }
                });
            }
        }
        Ok(())
    }

    fn check(&self) -> Result<()> {
        let delimiter = self.delimiter.unwrap_or(b',');
        if delimiter == self.quote.unwrap_or(b'"') || delimiter == self.escape.unwrap_or(b'\\') {
            return Err(Error::shell("DELIMITER must differ from QUOTE and ESCAPE"));
        }
        if self.thousands.is_some() && self.thousands == self.decimal {
            return Err(Error::shell("DECIMALSEP must differ from THOUSANDSSEP"));
        }
        Ok(())
    }
}

fn number<T: FromStr>(text: &str) -> Option<T> {
    text.trim().parse().ok()
}
