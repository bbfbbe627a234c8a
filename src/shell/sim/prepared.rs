//! Prepared statements. What they add to plain CQL is *unset*: a bound null writes a tombstone, and
//! a value left unset writes nothing.

use crate::cql::ast::{Action, Modification, Statement, Term, TermKind};
use crate::cql::{self, TokenKind};
use crate::error::{Error, Result};
use crate::shell::session::Work;
use crate::shell::{CommandResult, Session, statement};

/// Splits `sim VERB NAME REST`.
fn name_and_rest(text: &str) -> Result<(&str, &str)> {
    let after_word = |text: &'_ str| -> usize { text.find(char::is_whitespace).unwrap_or(text.len()) };
    let mut rest = text.trim_end_matches(';');
    for _ in 0..2 {
        rest = rest[after_word(rest)..].trim_start();
    }
    let (name, rest) = rest.split_at(after_word(rest));
    if name.is_empty() {
        Err(Error::shell("This command needs the statement's name"))
    } else {
        Ok((name, rest.trim()))
    }
}

pub(super) fn prepare(session: &mut Session, text: &str) -> Result<()> {
    let (name, statement) = name_and_rest(text)?;
    cql::parse(statement).map_err(Error::unplaced)?;
    session.prepared.insert(name.to_owned(), statement.to_owned());
    Ok(())
}

pub fn execute(session: &mut Session, text: &str, result: &mut CommandResult) -> Result<Work> {
    let (name, values) = name_and_rest(text)?;
    let unknown = || {
        Error::shell(format!("No statement is prepared as '{name}'"))
            .hint("`sim prepare NAME STATEMENT` prepares one.")
    };
    let bound = bind(session.prepared.get(name).ok_or_else(unknown)?, &split_values(values)?)?;
    let mut parsed = cql::parse(&bound).map_err(Error::unplaced)?;
    match &mut parsed {
        Statement::Modify(modification) => leave_out_unset(modification),
        Statement::Batch(batch) => batch.statements.iter_mut().for_each(leave_out_unset),
        _ => {}
    }
    statement::start(session, &parsed, result).map_err(Error::unplaced)
}

/// Splits at the commas that are outside all brackets. Each part must be one CQL term, so that a
/// value can never add to the statement.
fn split_values(text: &str) -> Result<Vec<&str>> {
    let (mut values, mut start, mut depth) = (Vec::new(), 0, 0_i32);
    for token in cql::tokens(text).filter(|token| token.kind == TokenKind::Symbol) {
        match token.text(text) {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            "," if depth == 0 => {
                values.push(text[std::mem::replace(&mut start, token.end())..token.start()].trim())
            }
            _ => {}
        }
    }
    values.extend(Some(text[start..].trim()).filter(|_| !text.is_empty()));
    let is_one_term = |value: &str| {
        let probe = format!("INSERT INTO t (a, b) VALUES ({value}, 0) IF NOT EXISTS");
        matches!(cql::parse(&probe), Ok(Statement::Modify(Modification { action: Action::Insert { values, .. }, .. }))
            if values.len() == 2 && probe[values[1].span.start as usize..] == *"0) IF NOT EXISTS")
    };
    match values.iter().find(|value| !value.eq_ignore_ascii_case("unset") && !is_one_term(value)) {
        Some(value) => Err(Error::shell(format!("{value} is not a CQL value, null or unset"))
            .hint("Put commas between the values.")),
        None => Ok(values),
    }
}

/// Puts each value in the place of its `?`. An unset one keeps its `?`.
fn bind(statement: &str, values: &[&str]) -> Result<String> {
    let markers: Vec<_> = cql::tokens(statement).filter(|token| token.text(statement) == "?").collect();
    if markers.len() != values.len() {
        return Err(Error::invalid(format!(
            "there were {} markers(?) in CQL but {} bound variables",
            markers.len(),
            values.len()
        )));
    }
    let (mut bound, mut copied) = (String::new(), 0);
    for (marker, value) in
        markers.iter().zip(values).filter(|(_, value)| !value.eq_ignore_ascii_case("unset"))
    {
        bound.extend([&statement[copied..marker.start()], " ", value, " "]);
        copied = marker.end();
    }
    Ok(bound + &statement[copied..])
}

fn leave_out_unset(modification: &mut Modification) {
    let is_set = |term: &Term| !matches!(term.kind, TermKind::Marker { .. });
    modification.using.ttl.take_if(|ttl| !is_set(ttl));
    modification.using.timestamp.take_if(|timestamp| !is_set(timestamp));
    match &mut modification.action {
        Action::Insert { columns, values } if columns.len() == values.len() => {
            (*columns, *values) =
                columns.drain(..).zip(values.drain(..)).filter(|(_, value)| is_set(value)).unzip();
        }
        Action::Update(assignments) => assignments.retain(|assignment| is_set(&assignment.value)),
        _ => {}
    }
}
