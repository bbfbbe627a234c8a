//! Asking the cluster a lesson's questions, on a copy that is then thrown away.

use super::expectation::{Expectation, explain, number, values};
use crate::Bytes;
use crate::error::{Error, Result};
use crate::limits;
use crate::protocol::lesson::{Bar, Check, Question, Reading, Series};
use crate::protocol::thousands;
use crate::query::ResultSet;
use crate::shell::script::Dialect;
use crate::shell::{CommandResult, Notice, Session, node_named, table_named};

const MAX_VALUES: usize = 24;

#[inline(never)]
pub fn observe(question: &Question, session: &Session) -> Reading {
    let reading = match question {
        Question::Figure(commands) => run(&mut copy(session), commands).and_then(figure),
        Question::Chart { commands, one_scale } => chart(commands, *one_scale, &mut copy(session)),
        Question::Checks(checks) => {
            let session = &mut copy(session);
            Ok(Reading::Checks(checks.iter().map(|check| judge(check, session)).collect()))
        }
        Question::Focus { table, node, key } => {
            focus(table.as_deref(), node.as_deref(), key.as_deref(), session)
        }
    };
    reading.unwrap_or_else(|error| Reading::Impossible(explain(&error)))
}

fn copy(session: &Session) -> Session {
    let mut copy = session.clone();
    copy.abandon();
    copy
}

/// Only the last command may fail. There is at least one result.
fn run(session: &mut Session, commands: &str) -> Result<Vec<CommandResult>> {
    let (mut results, mut text) = (Vec::new(), String::new());
    for line in commands.lines() {
        let filter = line.rsplit_once(" | ").filter(|(_, word)| !word.contains([';', '\'', '"']));
        text.extend([filter.map_or(line, |(command, _)| command), "\n"]);
        if let Some((_, word)) = filter {
            play(session, &std::mem::take(&mut text), &mut results)?;
            results
                .last_mut()
                .and_then(|last| last.rows.as_mut())
                .into_iter()
                .for_each(|set| keep_rows(set, word));
        }
    }
    play(session, &text, &mut results)?;
    let (_, earlier) = results.split_last().ok_or_else(|| Error::shell("There is no command here"))?;
    match earlier.iter().find_map(|result| result.error.clone()) {
        Some(error) => Err(error),
        None => Ok(results),
    }
}

fn play(session: &mut Session, commands: &str, results: &mut Vec<CommandResult>) -> Result<()> {
    session.enqueue(commands);
    if (0..limits::PROBE_TICKS.most).all(|_| session.tick()) {
        session.abandon();
        let past = limits::PROBE_TICKS.error();
        return Err(Error::limit(format!("{past}. Do it in a cql or setup block")));
    }
    results.extend(session.notices.drain(..).filter_map(|notice| match notice {
        Notice::Finished(result) => Some(*result),
        _ => None,
    }));
    Ok(())
}

/// ` | WORD` after a command keeps the rows whose first column has that word.
fn keep_rows(set: &mut ResultSet, word: &str) {
    let has_word = |row: &&[Option<Bytes>]| {
        row[0].as_ref().is_some_and(|label| set.columns[0].ty.label(label).contains(word.trim()))
    };
    set.cells = set.rows().filter(has_word).flatten().cloned().collect();
}

fn judge(check: &Check, session: &mut Session) -> (bool, String) {
    match (Expectation::read(&check.expected), run(session, &check.commands)) {
        (Ok(expectation), Ok(results)) => expectation.judge(&results[results.len() - 1]),
        (Err(message), _) => (false, message),
        (_, Err(error)) => (false, explain(&error)),
    }
}

/// "12,345" for a count, and anything else as it is.
fn grouped(value: &str) -> String {
    value.parse().map_or_else(|_| value.to_owned(), thousands)
}

fn figure(results: Vec<CommandResult>) -> Result<Reading> {
    let last = &results[results.len() - 1];
    last.error.clone().map_or(Ok(()), Err)?;
    let mut values = values(last);
    if !(1..=MAX_VALUES).contains(&values.len()) {
        let count = values.len();
        return Err(Error::shell(format!("A figure needs 1 to {MAX_VALUES} values, and this gives {count}")));
    }
    // A table's numbers may be years or tokens, but those of `sim` are amounts.
    if last.command.dialect == Dialect::Sim {
        values = values.iter().map(|value| grouped(value)).collect();
    }
    let last = values.pop().unwrap_or_default();
    Ok(Reading::Figure(if values.is_empty() { last } else { format!("{} and {last}", values.join(", ")) }))
}

/// The first column of each table labels the bars, and each other column is a series. A line
/// `# NAME` names the series below it.
fn chart(commands: &str, one_scale: bool, session: &mut Session) -> Result<Reading> {
    let (commands, mut results) = (format!("\n{commands}"), Vec::new());
    for section in commands.split("\n# ").filter(|section| !section.is_empty()) {
        let (heading, commands) = section.split_once('\n').unwrap_or((section, ""));
        results.extend(run(session, commands)?.into_iter().map(|result| (heading, result)));
    }
    let mut columns: Vec<(String, Vec<(Bar, f64)>)> = Vec::new();
    for (heading, result) in results {
        result.error.clone().map_or(Ok(()), Err)?;
        let rows: Vec<_> = result.printed_rows().take(limits::CHART_ROWS.count() + 1).collect();
        limits::CHART_ROWS.check(rows.len())?;
        for (place, name) in result.columns().unwrap_or_default().into_iter().enumerate().skip(1) {
            let bars = rows.iter().filter_map(|row| Some((row[0].clone()?, row[place].as_ref()?))).map(
                |(label, value)| {
                    let size = number(value).filter(|size| *size >= 0.0);
                    let size = size.ok_or_else(|| {
                        Error::shell(format!("A bar cannot be '{value}' long, as {name} is for {label}"))
                    })?;
                    let node = node_named(&label, &session.world).ok();
                    Ok((Bar { label, value: grouped(value), permille: 0, node }, size))
                },
            );
            let bars = bars.collect::<Result<_>>()?;
            columns.push((if heading.is_empty() { name } else { heading.to_owned() }, bars));
        }
    }
    if columns.iter().all(|(_, bars)| bars.is_empty()) {
        return Err(Error::shell("A chart needs rows, each with a label and at least one number"));
    }
    let longest = |bars: &[(Bar, f64)]| bars.iter().map(|(_, size)| *size).fold(f64::MIN_POSITIVE, f64::max);
    let overall = columns.iter().map(|(_, bars)| longest(bars)).fold(0.0, f64::max);
    let series = columns.into_iter().map(|(name, bars)| {
        let full = if one_scale { overall } else { longest(&bars) };
        let scaled = |(bar, size): (Bar, f64)| Bar { permille: (size / full * 1_000.0).ceil() as u32, ..bar };
        Series { name, bars: bars.into_iter().map(scaled).collect() }
    });
    Ok(Reading::Chart(series.collect()))
}

fn focus(table: Option<&str>, node: Option<&str>, key: Option<&str>, session: &Session) -> Result<Reading> {
    let table = table.map(|name| table_named(name, session)).transpose()?;
    let key = key.map(|text| {
        let table = table.as_ref().ok_or_else(|| Error::shell("A key needs a line that names its table"))?;
        table.key_from_text(text, session.world.ring().partitioner).map(|key| key.bytes.to_vec())
    });
    Ok(Reading::Focus {
        node: node.map(|name| node_named(name, &session.world)).transpose()?,
        key: key.transpose()?,
        table: table.map(|table| table.table_name()),
    })
}
