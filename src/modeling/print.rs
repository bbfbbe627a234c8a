//! The lab's findings as console text.

use crate::error::{Error, Result};
use crate::protocol::modeling::{Advice, Check, Field, Layout, Mistake, Proposal, Role, SizeSheet, Working};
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

fn node_list(nodes: &[crate::protocol::NodeId]) -> String {
    nodes.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

pub fn layout(layout: &Layout, columns: Columns) -> String {
    let roles =
        layout.columns.iter().map(|own| vec![own.name.clone(), own.ty.clone(), own.role.words().to_owned()]);
    let mut text = format!("{}\n{}", layout.table, table(&roles.collect::<Vec<_>>(), columns));
    if layout.more_columns > 0 {
        text += &format!("  and {}\n", counted(layout.more_columns.into(), "more column"));
    }
    text += &format!("{}\n{}\n", layout.summary, layout.source);
    let names = |in_head: bool| {
        let own = layout
            .columns
            .iter()
            .filter(move |own| matches!(own.role, Role::PartitionKey | Role::Static) == in_head);
        own.map(|own| own.name.clone())
    };
    let shown = |value: &Option<String>| value.as_deref().unwrap_or("null").to_owned();
    for partition in &layout.partitions {
        let head: Vec<_> = names(true)
            .zip(&partition.head)
            .map(|(name, value)| format!("{name} = {}", shown(value)))
            .collect();
        text += &format!(
            "\n{}: token {}, on {}\n",
            head.join(", "),
            partition.token,
            node_list(&partition.replicas)
        );
        let rows = partition.rows.iter().map(|row| row.iter().map(shown).collect());
        text += &table(&std::iter::once(names(false).collect()).chain(rows).collect::<Vec<_>>(), columns);
        if partition.more_rows > 0 {
            text += &format!("  and {}\n", counted(partition.more_rows, "more row"));
        }
    }
    text
}

fn refusal(mistake: &Mistake) -> Vec<String> {
    [&mistake.message, &mistake.hint].into_iter().filter(|line| !line.is_empty()).cloned().collect()
}

pub fn check(check: &Check) -> String {
    let nodes =
        if check.nodes.is_empty() { String::new() } else { format!(", on {}", node_list(&check.nodes)) };
    format!(
        "{}{nodes}\n{}",
        check.verdict,
        indented(&check.refusal.as_ref().map_or(check.why.clone(), refusal))
    )
}

/// A script, with the reasons as comments.
pub fn proposal(proposal: &Proposal) -> Result<String> {
    let comments = |lines: &[String]| {
        lines.iter().flat_map(|own| own.lines()).map(|line| format!("-- {line}\n")).collect::<String>()
    };
    let (mut tables, mut queries) = (Vec::new(), String::new());
    for (number, answer) in (1..).zip(&proposal.answers) {
        let table = answer.table.as_ref().map_err(|mistake| error(&format!("Query {number}"), mistake))?;
        let reasons = comments(std::slice::from_ref(&answer.wanted)) + &comments(&table.why);
        tables.push(format!("{}\n", (reasons + &table.definition).trim_end()));
        queries += &format!("{}\n", table.query);
    }
    tables.extend(proposal.upkeep.iter().map(|own| {
        format!(
            "-- Duplication factor of {}: {}\n{}{}\n",
            own.table,
            own.duplication,
            comments(&own.why),
            own.insert
        )
    }));
    Ok(format!("{}\n{queries}", tables.join("\n")))
}

pub fn advice(advice: &[Advice], examined: &str) -> String {
    let one = |own: &Advice| {
        let command =
            if own.command.is_empty() { String::new() } else { format!("  See it: {}\n", own.command) };
        format!("{}\n{}  Remedy: {}\n{command}\n", own.title, indented(&own.evidence), own.remedy)
    };
    let findings =
        if advice.is_empty() { "Nothing to advise.\n".to_owned() } else { advice.iter().map(one).collect() };
    findings + examined
}
