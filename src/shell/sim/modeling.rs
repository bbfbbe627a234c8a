//! The modeling lab's commands.

use super::load::table_named;
use crate::Bytes;
use crate::error::{Error, Result};
use crate::modeling::{self, Survey, Workbench, print};
use crate::protocol::modeling::{Estimate, Figures};
use crate::query::{ResultColumn, ResultSet};
use crate::shell::arguments::Arguments;
use crate::shell::{CommandResult, Session, columns};
use crate::types::{CqlType, number};

fn workbench(session: &Session) -> Workbench<'_> {
    Workbench::new(&session.world, session.driver.keyspace.as_deref())
}

#[inline(never)]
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
