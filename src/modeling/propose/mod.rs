//! One table for each wanted query. Nothing is proposed until the planner has accepted the table,
//! and has planned the query on it as a read of one partition.

mod design;
mod upkeep;

use std::rc::Rc;

use self::design::{Design, Rewrite};
use self::upkeep::SampleRow;
use super::words::{column_view, terminated};
use super::{Typed, Workbench, bind};
use crate::cql;
use crate::cql::ast::Statement;
use crate::error::{Error, Result};
use crate::protocol::modeling::{Answer, Proposal, Proposed};
use crate::query::{Plan, Source};
use crate::schema::Table;

/// Cassandra's limit before 5.0, and long enough to read.
const LONGEST_NAME: usize = 48;

/// A proposed table. Queries that need the same key share one.
struct Copy {
    design: Design,
    table: Option<Rc<Table>>,
}

enum Need {
    /// The table that the query names will do.
    Served(Rc<Table>),
    Copy(usize, Rewrite),
}

struct Proposer<'a> {
    bench: Workbench<'a>,
    copies: Vec<Copy>,
    /// One for each table that is asked.
    rows: Vec<SampleRow>,
}

/// Statements other than `SELECT` are passed over.
pub fn propose(wanted: &[Typed], bench: &Workbench) -> Proposal {
    let mut proposer = Proposer { bench: bench.clone(), copies: Vec::new(), rows: Vec::new() };
    let is_select = |typed: &&Typed| {
        cql::tokens(&typed.text).next().is_some_and(|first| first.is_word(&typed.text, "select"))
    };
    let wanted: Vec<_> =
        wanted.iter().filter(is_select).map(|typed| (typed, bind::fill(&typed.text, bench))).collect();
    let needs: Vec<_> = wanted.iter().map(|(_, text)| proposer.need(text)).collect();
    let answer = |((typed, text), need): (&(&Typed, String), Result<Need>)| Answer {
        wanted: terminated(&typed.text),
        table: need.and_then(|need| proposer.meet(need, text)).map_err(|error| typed.mistake(&error, text)),
    };
    let answers: Vec<_> = wanted.iter().zip(needs).map(answer).collect();

    let Proposer { bench, copies, rows } = proposer;
    let upkeep: Vec<_> = rows.into_iter().filter_map(|row| row.upkeep(&copies, &bench)).collect();
    let queries = answers.iter().filter_map(|answer| Some(answer.table.as_ref().ok()?.query.clone()));
    let script =
        bench.script.iter().cloned().chain(upkeep.iter().map(|own| own.insert.clone())).chain(queries);
    let script = if upkeep.is_empty() { String::new() } else { script.collect::<Vec<_>>().join("\n") };
    Proposal { answers, upkeep, script }
}

/// Whether the planner takes this query as a read of one partition, and if so whether it filters.
fn reads_one_partition(text: &str, bench: &Workbench) -> Result<Option<bool>> {
    Ok(match bench.plan(&cql::parse(text)?)?.0 {
        Plan::Select(plan) if matches!(&plan.source, Source::Keys(keys) if keys.len() == 1) => {
            Some(plan.command.filter.as_ref().is_some_and(|filter| !filter.conditions().is_empty()))
        }
        _ => None,
    })
}

impl Proposer<'_> {
    fn need(&mut self, text: &str) -> Result<Need> {
        let Statement::Select(select) = cql::parse(text)? else {
            return Err(Error::shell("This is not a SELECT"));
        };
        let asked = self.bench.table(&select.table)?;
        crate::query::system::read_only(&asked)?;
        let base = asked.view.as_ref().and_then(|view| self.bench.schema.table_by_id(view.base));
        let source = base.unwrap_or(&asked).clone();
        let place = self.rows.iter().position(|row| row.table.id == source.id).unwrap_or_else(|| {
            self.rows.push(SampleRow::new(source.clone()));
            self.rows.len() - 1
        });
        let need = match reads_one_partition(text, &self.bench) {
            Ok(Some(false)) => Need::Served(asked),
            // A misspelt column is best explained against the table that was asked.
            Err(error) if error.message.starts_with("Undefined column") => return Err(error),
            _ => {
                let (design, rewrite) = design::design(&select, text, &source)?;
                Need::Copy(self.share(design, &rewrite)?, rewrite)
            }
        };
        self.rows[place].satisfy(&select.relations, text);
        Ok(need)
    }

    /// Tries a design out alone, then finds it a place among the copies.
    fn share(&mut self, design: Design, rewrite: &Rewrite) -> Result<usize> {
        let mut trial = self.bench.clone();
        let table = create(&design, &[], &mut trial)?.0;
        query(rewrite, &table, &trial)?;
        let is_same = |copy: &Copy| {
            let own = &copy.design;
            own.source.id == design.source.id
                && own.partition == design.partition
                && own.clustering == design.clustering
        };
        let place = self.copies.iter().position(is_same).unwrap_or(self.copies.len());
        match self.copies.get_mut(place) {
            Some(copy) => copy.design.used.extend(design.used),
            None => self.copies.push(Copy { design, table: None }),
        }
        Ok(place)
    }

    fn meet(&mut self, need: Need, text: &str) -> Result<Proposed> {
        let (table, definition, query, why) = match need {
            Need::Served(table) => {
                let why = format!("{} already answers it from one partition.", table.name);
                (table, String::new(), terminated(text), vec![why])
            }
            Need::Copy(place, mut rewrite) => {
                let (table, definition) = match self.copies[place].table.clone() {
                    Some(table) => (table, String::new()),
                    None => create(&self.copies[place].design, &self.copies, &mut self.bench)?,
                };
                self.copies[place].table = Some(table.clone());
                let (query, filters) = query(&rewrite, &table, &self.bench)?;
                let filtering = "Rows can be sorted only one way, so the other conditions filter, within the one partition.";
                rewrite.why.extend(filters.then(|| filtering.to_owned()));
                rewrite
                    .why
                    .extend(definition.is_empty().then(|| format!("{} is already defined.", table.name)));
                (table, definition, query, rewrite.why)
            }
        };
        let columns = table.columns.iter().map(column_view).collect();
        Ok(Proposed { name: table.name.clone(), columns, definition, query, why })
    }
}

/// The query for this table, and whether it needs to filter.
fn query(rewrite: &Rewrite, table: &Table, bench: &Workbench) -> Result<(String, bool)> {
    let plain = format!("{}{}{}", rewrite.head, bench.name_beside(table, &table.name), rewrite.tail);
    let filters = reads_one_partition(&plain, bench).is_err();
    let text = format!("{plain}{};", if filters { " ALLOW FILTERING" } else { "" });
    match reads_one_partition(&text, bench).map_err(Error::unplaced)? {
        Some(_) => Ok((text, filters)),
        None => Err(Error::shell("No row can meet these conditions")),
    }
}

/// Defines the table under the first name that is free. If a table of exactly this shape already has
/// one of the names, that is used, and there is no definition.
fn create(design: &Design, copies: &[Copy], bench: &mut Workbench) -> Result<(Rc<Table>, String)> {
    let source = &design.source;
    let stem = source.name.split("_by_").next().unwrap_or_default();
    let joined =
        |parts: &[design::KeyPart]| parts.iter().map(|part| &*part.name).collect::<Vec<_>>().join("_");
    let by = format!("{stem}_by_{}", joined(&design.partition));
    let sorted = format!("{by}_{}", joined(&design.clustering[..design.clustering.len().min(1)]));
    let numbered = (2..).map(|number| (&by, format!("_{number}")));
    for (words, suffix) in [(&by, String::new()), (&sorted, String::new())].into_iter().chain(numbered) {
        let plain =
            words.chars().map(|c| if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { '_' });
        let name =
            plain.take(LONGEST_NAME - suffix.len()).collect::<String>().trim_end_matches('_').to_owned()
                + &suffix;
        let existing = bench.schema.table(&source.keyspace, &name).cloned();
        let is_used = |table: &Rc<Table>| {
            table.id == source.id
                || table.view.is_some()
                || !bench.is_stored(table)
                || copies.iter().flat_map(|copy| &copy.table).any(|own| own.id == table.id)
        };
        if existing.as_ref().is_some_and(is_used) {
            continue;
        }
        let (mut trial, definition) = (bench.clone(), design.definition(&bench.name_beside(source, &name)));
        trial.define(&definition).map_err(Error::unplaced)?;
        let Some(table) = trial.schema.table(&source.keyspace, &name).cloned() else { break };
        let shape = |table: &Table| table.columns.iter().map(column_view).collect::<Vec<_>>();
        match existing {
            Some(existing) if shape(&existing) == shape(&table) => return Ok((existing, String::new())),
            Some(_) => {}
            None => {
                *bench = trial;
                return Ok((table, definition));
            }
        }
    }
    Err(Error::shell("The table could not be defined"))
}
