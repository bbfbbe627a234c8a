//! The modeling lab's commands.

use std::rc::Rc;

use super::table_named;
use crate::Bytes;
use crate::error::{Error, Result};
use crate::modeling::{self, Brief, Case, Survey, Typed, Workbench, print};
use crate::protocol::modeling::{Estimate, Figures, Question, Report};
use crate::query::{ResultColumn, ResultSet};
use crate::schema::{Table, TableId};
use crate::shell::arguments::Arguments;
use crate::shell::script::{Command, Dialect, Script};
use crate::shell::{CommandResult, Session, columns};
use crate::types::{CqlType, number};

fn workbench(session: &Session) -> Workbench<'_> {
    Workbench::new(&session.world, session.driver.keyspace.as_deref())
}

pub(super) fn size(
    session: &Session,
    arguments: &mut Arguments,
    result: &mut CommandResult,
) -> Result<String> {
    let mut figures = Figures {
        rows: arguments.option(&["--rows"])?.unwrap_or_default(),
        growth: arguments.option(&["--growth"])?.unwrap_or_default(),
        measure: arguments.flag(&["--measure"]),
        bytes: Vec::new(),
    };
    let table = table_named(&arguments.required("a table")?, session)?;
    for word in arguments.rest() {
        let size = word.rsplit_once('=').filter(|(name, bytes)| !name.starts_with("--") && !bytes.is_empty());
        let (name, bytes) = size.ok_or_else(|| {
            Error::shell(format!("Unexpected '{word}'"))
                .hint("Give a column's size as title=55. The options are --rows, --growth and --measure.")
        })?;
        figures.bytes.push((name.to_owned(), bytes.to_owned()));
    }
    let bench = workbench(session);
    let sheet = modeling::sheet(&table, &figures, &Survey::of(&table, &bench), &bench);
    result.rows = sheet.estimate.as_ref().ok().map(totals);
    print::size(&sheet, columns)
}

/// The results as rows, for scripts and charts.
fn totals(estimate: &Estimate) -> ResultSet {
    let totals = [
        ("values", Some(estimate.values.result)),
        ("bytes before 3.0", Some(estimate.before_3.result)),
        ("bytes since 3.0", Some(estimate.since_3.result)),
        ("bytes measured", estimate.measured.as_ref().map(|own| own.bytes).filter(|bytes| *bytes > 0)),
    ];
    let row = |(name, amount): (&str, Option<u64>)| {
        Some([Some(Bytes::new(name.as_bytes())), Some(number::integer_bytes(amount?.try_into().ok()?, 8))])
    };
    let column = |name: &str, ty| ResultColumn { name: name.to_owned(), ty };
    ResultSet {
        columns: vec![column("figure", CqlType::Text), column("amount", CqlType::Bigint)],
        cells: totals.into_iter().filter_map(row).flatten().collect(),
        ..ResultSet::default()
    }
}

pub(super) fn layout(session: &Session, arguments: &mut Arguments) -> Result<String> {
    let (table, bench) = (table_named(&arguments.required("a table")?, session)?, workbench(session));
    arguments.finish()?;
    Ok(print::layout(&modeling::layout(&table, &Survey::of(&table, &bench), &bench), columns))
}

pub(super) fn advise(session: &Session, arguments: &mut Arguments) -> Result<String> {
    let (table, bench) = (&table_named(&arguments.required("a table")?, session)?, &workbench(session));
    arguments.finish()?;
    let (survey, widest_in) = (&Survey::of(table, bench), widest_in(session, table.id));
    let case = Case { table, survey, statements: &[], widest_in, bench };
    Ok(print::advice(&case.advice(), &case.examined()))
}

fn widest_in(session: &Session, table: TableId) -> u64 {
    session.driver.widest_in.get(&table).copied().unwrap_or(0)
}

/// What follows `sim VERB`.
fn after_verb(text: &str) -> &str {
    fn after_word(text: &str) -> &str {
        text.split_once(char::is_whitespace).map_or("", |(_, rest)| rest.trim_start())
    }
    after_word(after_word(text))
}

fn statements(text: &str) -> Result<Vec<Typed>> {
    Typed::all(text, &mut Script::new(text).map(|command| command.text().to_owned()))
}

fn wanted(text: &str, example: &str) -> Result<Vec<Typed>> {
    let missing = || Error::shell("This command needs a statement").hint(format!("For example: {example}"));
    Some(statements(text)?).filter(|all| !all.is_empty()).ok_or_else(missing)
}

pub(super) fn explain(session: &Session, text: &str) -> Result<String> {
    let wanted = wanted(after_verb(text), "sim explain SELECT * FROM users WHERE name = ?")?;
    Ok(wanted.iter().map(|typed| print::check(&modeling::check(typed, &workbench(session)).check)).collect())
}

pub(super) fn propose(session: &mut Session, text: &str) -> Result<String> {
    let rest = after_verb(text);
    let (creates, rest) = rest.strip_prefix("--create").map_or((false, rest), |rest| (true, rest));
    let wanted = wanted(rest, "sim propose SELECT * FROM users WHERE city = ?")?;
    let proposal = modeling::propose(&wanted, &workbench(session));
    if proposal.answers.len() < wanted.len() {
        return Err(Error::shell("sim propose takes SELECT statements, with commas between them"));
    }
    let output = print::proposal(&proposal)?;
    if creates {
        session.enqueue(&proposal.script);
    }
    Ok(output)
}

/// Answers the page's lab. `watched` is the table on screen.
pub fn lab_report(session: &Session, question: &Question, watched: Option<&Rc<Table>>) -> Result<Report> {
    let typed = question.typed.as_deref().unwrap_or_default();
    let is_cql = |command: &Command| command.dialect == Dialect::Cql;
    let mut definitions = Script::new(typed).filter(is_cql).map(|command| command.text().to_owned());
    let brief = Brief {
        question,
        definitions: &Typed::all(typed, &mut definitions)?,
        statements: &statements(question.queries.as_deref().unwrap_or_default())?,
        usual: watched,
        widest_in: &|table| widest_in(session, table),
    };
    Ok(modeling::report(&brief, workbench(session)))
}
