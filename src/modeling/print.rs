//! The lab's findings as console text.

use crate::error::{Error, Result};
use crate::protocol::modeling::{Field, Mistake, SizeSheet, Working};
use crate::protocol::{counted, thousands};

/// Lays rows out in columns.
pub type Columns = fn(&[Vec<String>], &str) -> Vec<String>;

fn table(rows: &[Vec<String>], columns: Columns) -> String {
    columns(rows, "  ").iter().map(|line| format!("  {}\n", line.trim_end())).collect()
}

fn indented(lines: &[String]) -> String {
    lines.iter().map(|line| format!("  {line}\n")).collect()
}

fn error(place: &str, mistake: &Mistake) -> Error {
    let error = Error::shell(format!("{place}: {}", mistake.message));
    if mistake.hint.is_empty() { error } else { error.hint(&mistake.hint) }
}

fn working(Working { name, steps, words, .. }: &Working) -> String {
    format!("{name}\n    {}\n  = {words}\n", steps.join("\n  = "))
}

pub fn size(sheet: &SizeSheet, columns: Columns) -> Result<String> {
    let estimate = sheet.estimate.as_ref().map_err(|(field, mistake)| match field {
        Field::Rows => error("--rows", mistake),
        Field::Growth => error("--growth", mistake),
        Field::Column(_) => error(&mistake.place, mistake),
    })?;
    let sizes = sheet.columns.iter().map(|sized| {
        let (column, bytes) = (&sized.column, format!("{} B", thousands(sized.bytes)));
        vec![column.name.clone(), column.role.words().to_owned(), bytes, sized.origin.words().to_owned()]
    });
    let marks: Vec<_> =
        estimate.marks.iter().map(|mark| vec![mark.name.clone(), mark.standing.clone()]).collect();
    let mut parts = vec![
        format!(
            "One partition of {}\n{}",
            counted(sheet.rows, "row"),
            table(&sizes.collect::<Vec<_>>(), columns)
        ),
        working(&estimate.values),
        working(&estimate.before_3),
        working(&estimate.since_3),
        format!("Marks\n{}", table(&marks, columns)),
    ];
    parts.extend(estimate.growth.iter().map(|growth| {
        let times = growth.times.iter().map(|(_, time, size)| vec![format!("after {time}"), size.clone()]);
        format!("Growth\n{}  {}\n", table(&times.collect::<Vec<_>>(), columns), growth.summary)
    }));
    parts.extend(
        estimate.measured.iter().map(|own| format!("Measured: {}\n{}", own.words, indented(&own.why))),
    );
    parts.extend(estimate.notes.iter().map(|note| format!("{note}\n")));
    Ok(parts.join("\n"))
}
