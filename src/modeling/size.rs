//! The partition size calculator: the two textbook formulas, with their working.

use super::figures::{self, Rate, Refusal};
use super::words::{decimal_size, listed, names};
use super::{Survey, Workbench, growth, measure};
use crate::protocol::modeling::{Estimate, Field, Figures, Origin, SizeSheet, SizedColumn, Working};
use crate::protocol::{counted, thousands};
use crate::schema::{ColumnKind, Table};

/// What both formulas allow for the timestamp of each value.
const TIMESTAMP_BYTES: u64 = 8;
/// A sum of more terms is shown as its total.
const MOST_TERMS: usize = 8;

/// A quantity that grows in step with a partition's rows.
#[derive(Clone, Copy)]
pub struct Linear {
    pub once: u64,
    pub per_row: u64,
}

impl Linear {
    pub fn at(self, rows: u64) -> u64 {
        self.per_row.saturating_mul(rows).saturating_add(self.once)
    }

    /// The fewest rows with which it is above `mark`.
    pub fn passes(self, mark: u64) -> Option<u64> {
        mark.checked_sub(self.once).map_or(Some(1), |room| Some(room.checked_div(self.per_row)? + 1))
    }
}

pub fn sheet(table: &Table, figures: &Figures, survey: &Survey, bench: &Workbench) -> SizeSheet {
    let mut columns: Vec<_> =
        table.columns.iter().map(|column| figures::usual_size(column, survey)).collect();
    let mut rows = figures::usual_rows(table, survey);
    let is_given = |text: &str| !text.trim().is_empty();
    let mut estimate = || {
        if is_given(&figures.rows) {
            rows = figures::rows(&figures.rows, table)?;
        }
        let rate = is_given(&figures.growth).then(|| figures::rate(&figures.growth, table)).transpose()?;
        for (name, text) in figures.bytes.iter().filter(|(_, text)| is_given(text)) {
            let (place, bytes) = figures::size(name, text, table, bench)?;
            if columns[place].origin != Origin::Type {
                (columns[place].bytes, columns[place].origin) = (bytes, Origin::Given);
            }
        }
        Partition { table, columns: &columns, rows }.estimate(rate, figures.measure, bench)
    };
    let estimate = estimate();
    SizeSheet { columns, rows, estimate }
}

/// The partition that the figures describe.
pub struct Partition<'a> {
    pub table: &'a Table,
    /// One for each of the table's.
    pub columns: &'a [SizedColumn],
    pub rows: u64,
}

impl Partition<'_> {
    fn sizes(&self, kind: ColumnKind) -> Vec<u64> {
        let columns = self.table.columns.iter().zip(self.columns);
        columns.filter(|(column, _)| column.kind == kind).map(|(_, sized)| sized.bytes).collect()
    }

    fn total(&self, kind: ColumnKind) -> u64 {
        self.sizes(kind).iter().sum()
    }

    /// `(55 + 12 + 30)`, or a lone figure.
    fn terms(&self, kind: ColumnKind) -> String {
        match self.sizes(kind) {
            sizes if (2..=MOST_TERMS).contains(&sizes.len()) => {
                format!("({})", sizes.into_iter().map(thousands).collect::<Vec<_>>().join(" + "))
            }
            _ => thousands(self.total(kind)),
        }
    }

    pub fn values(&self) -> Linear {
        Linear { once: self.table.statics().len() as u64, per_row: self.table.regulars().len() as u64 }
    }

    /// The bytes, if each row holds its clustering values so many times.
    fn bytes_repeating(&self, times: u64) -> Linear {
        let values = self.values();
        let data = self.total(ColumnKind::Regular) + times * self.total(ColumnKind::Clustering);
        let head = self.total(ColumnKind::PartitionKey) + self.total(ColumnKind::Static);
        Linear {
            once: head + TIMESTAMP_BYTES * values.once,
            per_row: data + TIMESTAMP_BYTES * values.per_row,
        }
    }

    /// The bytes under the formula that holds today.
    pub fn bytes(&self) -> Linear {
        self.bytes_repeating(1)
    }

    fn estimate(&self, rate: Option<Rate>, measure: bool, bench: &Workbench) -> Result<Estimate, Refusal> {
        let cells = self.values().per_row;
        if self.bytes_repeating(cells.max(1)).at(self.rows) == u64::MAX {
            let message = format!("{} of this size are more than 18 exabytes", counted(self.rows, "row"));
            return Err(figures::refuse(Field::Rows, message, ""));
        }
        let (regular, clustering) = (self.terms(ColumnKind::Regular), self.terms(ColumnKind::Clustering));
        Ok(Estimate {
            values: self.values_working(),
            before_3: self.bytes_working(
                "Before Cassandra 3.0: the clustering in every cell",
                "Σ(regular + clustering)",
                &format!("({regular} + {cells} × {clustering})"),
                cells,
            ),
            since_3: self.bytes_working(
                "Since Cassandra 3.0: the clustering once in each row",
                "(Σ regular + Σ clustering)",
                &format!("({regular} + {clustering})"),
                1,
            ),
            marks: growth::marks(self, rate),
            growth: rate.map(|rate| growth::chart(self, rate)),
            measured: measure.then(|| measure::sample(self, bench)),
            notes: self.notes(),
            command: self.command(rate, measure, bench),
        })
    }

    fn values_working(&self) -> Working {
        let (all, key, statics) =
            (self.table.columns.len(), self.table.primary_key().len(), self.table.statics().len());
        let result = self.values().at(self.rows);
        Working {
            name: "Values in the partition".to_owned(),
            steps: vec![
                "rows × (columns − key columns − statics) + statics".to_owned(),
                format!("{} × ({all} − {key} − {statics}) + {statics}", thousands(self.rows)),
            ],
            result,
            words: counted(result, "value"),
        }
    }

    fn bytes_working(&self, name: &str, row_formula: &str, row_figures: &str, times: u64) -> Working {
        let (bytes, values) = (self.bytes_repeating(times), self.values());
        let (key, statics) = (self.terms(ColumnKind::PartitionKey), self.terms(ColumnKind::Static));
        let (result, stamps) = (bytes.at(self.rows), TIMESTAMP_BYTES * values.at(self.rows));
        let head = bytes.once - TIMESTAMP_BYTES * values.once;
        let (rows, values) = (thousands(self.rows), thousands(values.at(self.rows)));
        let rounded = if result < 1_000 { String::new() } else { format!(" ({})", decimal_size(result)) };
        Working {
            name: name.to_owned(),
            steps: vec![
                format!("key + statics + rows × {row_formula} + {TIMESTAMP_BYTES} × values"),
                format!("{key} + {statics} + {rows} × {row_figures} + {TIMESTAMP_BYTES} × {values}"),
                [head, result - head - stamps, stamps].map(thousands).join(" + "),
            ],
            result,
            words: counted(result, "byte") + &rounded,
        }
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let assumed = self.columns.iter().filter(|sized| sized.origin == Origin::Assumed);
        let assumed: Vec<_> = assumed.map(|sized| sized.column.name.clone()).collect();
        match assumed.len() {
            0 => {}
            1 => notes.push(format!("The size of {} is a guess. Give your own.", assumed[0])),
            2..=MOST_TERMS => {
                notes.push(format!("The sizes of {} are guesses. Give your own.", listed(&assumed)))
            }
            many => notes.push(format!("The sizes of {many} columns are guesses. Give your own.")),
        }
        let multi_cell: Vec<_> =
            self.table.columns.iter().filter(|column| column.ty.is_multi_cell()).collect();
        if !multi_cell.is_empty() {
            notes.push(format!(
                "The formulas count a column as one value, but each element of {} is a cell of its own.",
                names(multi_cell)
            ));
        }
        if self.table.regulars().is_empty() {
            notes.push("With no regular column a row has no values, though it still takes room.".to_owned());
        }
        notes
    }

    fn command(&self, rate: Option<Rate>, measure: bool, bench: &Workbench) -> String {
        let mut words =
            vec![bench.name_beside(self.table, &self.table.name), format!("--rows {}", self.rows)];
        for sized in self.columns.iter().filter(|sized| sized.origin == Origin::Given) {
            let name = shlex::try_quote(&sized.column.name).unwrap_or_default();
            words.push(format!("{name}={}", sized.bytes));
        }
        words.extend(rate.map(|rate| format!("--growth {}/{}", rate.rows, rate.period.0)));
        words.extend(measure.then(|| "--measure".to_owned()));
        format!("sim size {}", words.join(" "))
    }
}
