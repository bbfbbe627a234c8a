//! `COPY TO`: a table's rows as cqlsh writes them, except where that would lose something.
//!
//! cqlsh rounds floating-point numbers, spells out line breaks, and writes an empty text as it does
//! a null. None of those comes back, so here they are written in full.

use std::rc::Rc;

use jiff::fmt::strtime;

use super::statement::{Options, Place, Statement};
use super::{formula, layout, records};
use crate::client::{Driver, Exchange, Remarks};
use crate::cluster::{Answer, Ticket, World};
use crate::cql::{quote_name, quote_string};
use crate::error::{Error, Result};
use crate::protocol::Timestamp;
use crate::query::{Plan, ResultSet};
use crate::schema::Table;
use crate::shell::{CommandResult, Session};
use crate::types::{CqlType, calendar, number, print_floating};

/// The digits after the point that cqlsh keeps of a float and of a double.
const USUAL_DIGITS: [u32; 2] = [5, 12];
/// From the year 1 to the year 9999.
const CALENDAR_MILLIS: std::ops::Range<i64> = -62_135_596_800_000..253_402_300_800_000;

#[derive(Clone)]
pub struct Export {
    table: Rc<Table>,
    options: Rc<Options>,
    /// `None` is `STDOUT`.
    path: Option<String>,
    began: Timestamp,
    exchange: Option<Exchange>,
    answer: Option<Result<ResultSet>>,
}

impl Export {
    pub fn start(
        statement: Statement,
        table: &Rc<Table>,
        session: &mut Session,
        remarks: &mut Remarks,
    ) -> Result<Self> {
        let names =
            |names: &mut dyn Iterator<Item = &str>| names.map(quote_name).collect::<Vec<_>>().join(", ");
        let columns = names(&mut layout::column_names(&statement, table).into_iter());
        let key = names(&mut table.partition_key().iter().map(|column| column.name.as_str()));
        let bounds = statement.options.tokens.iter().zip([">", "<="]);
        let bounds: Vec<String> =
            bounds.filter_map(|(token, sign)| Some(format!("token({key}) {sign} {}", (*token)?))).collect();
        let clause =
            if bounds.is_empty() { String::new() } else { format!(" WHERE {}", bounds.join(" AND ")) };
        let select = format!("SELECT {columns} FROM {table}{clause}");
        let Session { driver, world, .. } = session;
        let (exchange, answer) = match super::plan(&select, driver, world, remarks)? {
            Plan::Select(plan) => (Some(Exchange::select(plan, driver, world)?), None),
            Plan::Rows(rows) => (None, Some(Ok(rows))),
            _ => (None, Some(Ok(ResultSet::default()))),
        };
        let path = if let Place::File(path) = statement.place { Some(path) } else { None };
        Ok(Self {
            table: table.clone(),
            options: statement.options,
            path,
            began: world.now(),
            exchange,
            answer,
        })
    }

    pub fn awaits(&self, ticket: Ticket) -> bool {
        self.exchange.as_ref().is_some_and(|exchange| exchange.ticket == ticket)
    }

    pub fn receive(&mut self, answer: Answer, driver: &mut Driver, world: &mut World) {
        let Some(exchange) = &mut self.exchange else { return };
        match exchange.receive(answer, driver, world, &mut Remarks::default()) {
            Ok(false) => {}
            over => self.answer = Some(over.map(|_| exchange.rows.take().unwrap_or_default())),
        }
    }

    pub fn advance(&mut self, session: &mut Session, result: &mut CommandResult) -> Result<bool> {
        let Some(rows) = self.answer.take().transpose()? else { return Ok(!session.world.tick()) };
        let mut writer = Writer { options: &self.options, out: String::new(), guarded: 0, escaped: false };
        writer.table(&rows)?;
        let notes = &mut result.remarks.notes;
        if writer.guarded > 0 {
            notes.push(format!(
                "In {} an apostrophe keeps a spreadsheet from taking text as a formula. Ringlab's COPY FROM takes \
                 it away again; real cqlsh does neither.",
                crate::protocol::plural(writer.guarded, "value")
            ));
        }
        if writer.escaped && self.options.escape.is_none() {
            let note = "Quotes and backslashes are escaped with a backslash, as in cqlsh. For a spreadsheet, add \
                        ESCAPE = '\"'.";
            notes.push(note.to_owned());
        }
        let Some(path) = &self.path else {
            result.output = writer.out;
            return Ok(true);
        };
        session.write_file(path, writer.out, notes)?;
        let names: Vec<&str> = rows.columns.iter().map(|column| column.name.as_str()).collect();
        result.output = format!(
            "{}{} rows exported to 1 files in {}.",
            super::opening(&self.table, &names),
            rows.rows().len(),
            super::time_taken(self.began, &session.world),
        );
        Ok(true)
    }
}

struct Writer<'a> {
    options: &'a Options,
    out: String,
    guarded: u64,
    escaped: bool,
}

impl Writer<'_> {
    fn table(&mut self, rows: &ResultSet) -> Result<()> {
        let width = rows.columns.len();
        if self.options.header == Some(true) {
            for (place, column) in rows.columns.iter().enumerate() {
                self.text(&column.name);
                self.end_field(place + 1 == width);
            }
        }
        let mut text = String::new();
        for (cell, (place, column)) in rows.cells.iter().zip(rows.columns.iter().enumerate().cycle()) {
            text.clear();
            match cell
                .as_deref()
                .filter(|value| !value.is_empty() || column.ty.is_string() || column.ty == CqlType::Blob)
            {
                None if width == 1 && self.options.null.is_empty() => self.field("", true),
                None => self.field(&self.options.null, false),
                Some(value) => {
                    self.value(&column.ty, value, &mut text)?;
                    let is_users = column.ty.is_string() || !column.ty.is_native();
                    if is_users { self.text(&text) } else { self.field(&text, false) }
                }
            }
            self.end_field(place + 1 == width);
        }
        Ok(())
    }

    fn end_field(&mut self, ends_row: bool) {
        match ends_row {
            true => self.out.push_str("\r\n"),
            false => self.out.push(self.options.delimiter.unwrap_or(b',').into()),
        }
    }

    fn text(&mut self, text: &str) {
        let safe = formula::guard(text);
        self.guarded += u64::from(safe.len() > text.len());
        let is_delicate = text == self.options.null
            || text.trim().len() < text.len()
            || text.starts_with(['\u{feff}', '`'])
            || text.starts_with(['[', '{', '(']) && !text.ends_with([']', '}', ')']);
        self.field(&safe, is_delicate);
    }

    fn field(&mut self, text: &str, needs_quotes: bool) {
        let options = self.options;
        let [delimiter, quote, escape] =
            [(options.delimiter, b','), (options.quote, b'"'), (options.escape, b'\\')]
                .map(|(given, usual)| char::from(given.unwrap_or(usual)));
        let breaks = [delimiter, ',', '\r', '\n'];
        let needs_quotes = needs_quotes || text.contains([delimiter, '\r', '\n']);
        if !needs_quotes && !text.contains([quote, escape]) {
            return self.out.push_str(text);
        }
        let mut text = text.to_owned();
        // A spreadsheet ends the quotes at \", so what follows one must be harmless in a cell of its own.
        let doubles =
            escape == quote || text.contains(quote) && text.split(breaks).skip(1).any(formula::is_risky);
        if escape != quote {
            let length = text.len();
            for special in [Some(escape), (!doubles).then_some(quote)].into_iter().flatten() {
                text = text.replace(special, &String::from_iter([escape, special]));
            }
            self.escaped |= text.len() > length;
        }
        self.out.push_str(&match () {
            () if doubles => records::in_quotes(&text, quote),
            () if needs_quotes => format!("{quote}{text}{quote}"),
            () => text,
        });
    }

    fn value(&self, ty: &CqlType, value: &[u8], out: &mut String) -> Result<()> {
        match ty {
            CqlType::Text | CqlType::Ascii => out.push_str(&String::from_utf8_lossy(value)),
            _ if value.is_empty() => ty.print(value, out),
            CqlType::Boolean => match &self.options.booleans {
                Some(words) => out.push_str(&words[usize::from(value[0] == 0)]),
                None => ty.print(value, out),
            },
            CqlType::Timestamp => out.push_str(&self.timestamp(number::integer(value))?),
            CqlType::Date | CqlType::Duration => out.push_str(ty.literal(value).trim_matches('\'')),
            _ if ty.is_number() => self.number(ty, value, out),
            _ if ty.is_native() => ty.print(value, out),
            _ => self.composite(ty, value, out)?,
        }
        Ok(())
    }

    fn composite(&self, ty: &CqlType, value: &[u8], out: &mut String) -> Result<()> {
        let failure = std::cell::Cell::new(None);
        let name = |field: &str, out: &mut String| out.push_str(&quote_name(field));
        ty.write_parts(&ty.parts_in_python_order(value), ty.brackets(), &name, out, &|ty, part, out| {
            let Some(part) = part else { return out.push_str(&self.options.null) };
            let mut text = String::new();
            self.value(ty, part, &mut text).unwrap_or_else(|error| failure.set(Some(error)));
            let is_string = ty.is_string() || matches!(ty, CqlType::Inet | CqlType::Timestamp);
            let needs_quotes = is_string || ty.is_native() && text.contains(',');
            out.push_str(&if needs_quotes { quote_string(&text) } else { text });
        });
        failure.take().map_or(Ok(()), Err)
    }

    fn timestamp(&self, millis: i64) -> Result<String> {
        let instant = jiff::Timestamp::from_millisecond(millis).ok();
        match (&self.options.time_format, instant) {
            _ if !CALENDAR_MILLIS.contains(&millis) => Ok(millis.to_string()),
            (Some(format), Some(instant)) => strtime::format(format.replace("%f", "%3f"), instant)
                .map_err(|error| Error::shell(format!("DATETIMEFORMAT cannot be used: {error}"))),
            _ => Ok(calendar::instant_text(millis, ' ').replace('Z', "+0000")),
        }
    }

    fn number(&self, ty: &CqlType, value: &[u8], out: &mut String) {
        let mut text = String::new();
        if matches!(ty, CqlType::Float | CqlType::Double) {
            let kind = usize::from(*ty == CqlType::Double);
            let given = [self.options.float_digits, self.options.double_digits][kind];
            print_floating(number::floating(value), given.unwrap_or(USUAL_DIGITS[kind]).into(), &mut text);
            if given.is_none() && !ty.from_text(&text).is_ok_and(|back| *back == *value) {
                text = ty.label(value);
            }
        } else {
            ty.print(value, &mut text);
        }
        let whole = text.find(['.', 'e', 'E']).unwrap_or(text.len());
        let first = text.find(|c: char| c.is_ascii_digit()).unwrap_or(whole);
        for (at, c) in text.char_indices() {
            let starts_group = at > first && at < whole && (whole - at).is_multiple_of(3);
            out.extend(self.options.thousands.filter(|_| starts_group));
            out.push(if c == '.' { self.options.decimal.unwrap_or(c) } else { c });
        }
    }
}
