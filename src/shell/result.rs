//! What one command came to.

use super::script::Command;
use crate::client::Remarks;
use crate::cluster::Cost;
use crate::error::Error;
use crate::protocol::{Consistency, NodeId, Outcome, ResultRow, ResultTable, plural};
use crate::query::ResultSet;
use crate::ring::Partitioner;

/// The page shows this many rows of a result, and says how many more there are.
const MAX_ROWS_SHOWN: usize = 500;
const MAX_VALUES_SHOWN: usize = 20_000;
const MAX_TEXT_SHOWN: usize = 200_000;

#[derive(Clone)]
pub struct CommandResult {
    pub command: Command,
    /// Commands are numbered from 0 in the order they start.
    pub number: u32,
    pub rows: Option<ResultSet>,
    /// Printed after the rows, if there are any.
    pub output: String,
    pub remarks: Remarks,
    pub error: Option<Error>,
    pub(super) expanded: bool,
    pub(super) effort: Option<Effort>,
}

/// What a statement asked of the cluster.
#[derive(Clone)]
pub(super) enum Effort {
    Read { cost: Box<Cost>, pages: u32 },
    Write { coordinator: NodeId, level: Consistency, acknowledged: u32 },
}

impl CommandResult {
    pub(super) fn new(command: Command, number: u32, expanded: bool) -> Self {
        let remarks = Remarks::default();
        Self {
            command,
            number,
            rows: None,
            output: String::new(),
            remarks,
            error: None,
            expanded,
            effort: None,
        }
    }

    pub fn input(&self) -> &str {
        self.command.text()
    }

    pub fn warnings(&self) -> &[String] {
        &self.remarks.warnings
    }

    pub fn columns(&self) -> Option<Vec<String>> {
        self.rows.as_ref().map(|rows| rows.columns.iter().map(|column| column.name.to_string()).collect())
    }

    /// Each row's cells as cqlsh prints them.
    pub fn printed_rows(&self) -> impl Iterator<Item = Vec<Option<String>>> {
        self.rows.iter().flat_map(|set| {
            set.cells.chunks(set.columns.len().max(1)).map(|row| {
                let print = |(cell, column): (&Option<crate::Bytes>, &crate::query::ResultColumn)| {
                    let mut text = String::new();
                    column.ty.print(cell.as_ref()?, &mut text);
                    Some(text)
                };
                row.iter().zip(&set.columns).map(print).collect()
            })
        })
    }

    pub(super) fn row_count(&self) -> usize {
        self.rows.as_ref().map_or(0, |set| set.cells.len() / set.columns.len().max(1))
    }

    pub fn outcome(&self, partitioner: Partitioner) -> Outcome {
        let table = self.rows.as_ref().map(|set| {
            // Past the page's room for text, each value keeps its start.
            let mut room = 5 * MAX_TEXT_SHOWN;
            let row = |(place, mut cells): (usize, Vec<Option<String>>)| {
                for text in cells.iter_mut().flatten() {
                    let most = room.clamp(200, MAX_TEXT_SHOWN);
                    if text.len() > most {
                        *text = super::print::shortened(text, most);
                    }
                    room = room.saturating_sub(text.len());
                }
                let key = set.table.as_ref().zip(set.keys.get(place));
                ResultRow { cells, key: key.map(|(table, key)| table.key_label(key, partitioner)) }
            };
            let shown = (MAX_VALUES_SHOWN / set.columns.len().max(1)).clamp(1, MAX_ROWS_SHOWN);
            ResultTable {
                source: set.table.as_ref().map(|table| table.table_name()),
                columns: self.columns().unwrap_or_default(),
                rows: self.printed_rows().take(shown).enumerate().map(row).collect(),
                total_rows: self.row_count() as u64,
                expanded: self.expanded,
            }
        });
        Outcome {
            table,
            text: super::print::shortened(&self.output, MAX_TEXT_SHOWN),
            warnings: self.remarks.warnings.clone(),
            notes: self.remarks.notes.clone(),
            error: self.error.clone().map(Error::into_problem),
            summary: self.summary(),
        }
    }

    fn summary(&self) -> String {
        match &self.effort {
            Some(Effort::Read { cost, pages }) => {
                let always = [(cost.replicas.len() as u64, "replica"), (cost.sstables, "SSTable")];
                let pages = if *pages > 1 { u64::from(*pages) } else { 0 };
                let if_any = [(cost.tombstones, "tombstone"), (cost.repairs, "read repair"), (pages, "page")];
                let parts = always.into_iter().chain(if_any.into_iter().filter(|(count, _)| *count > 0));
                parts.map(|(count, noun)| plural(count, noun)).collect::<Vec<_>>().join(" · ")
            }
            Some(Effort::Write { coordinator, level, acknowledged }) => {
                format!(
                    "{level} · {} · through {coordinator}",
                    plural(u64::from(*acknowledged), "acknowledgement")
                )
            }
            None => String::new(),
        }
    }
}
