//! Known ways for a table to go wrong. Each finding names what it rests on: the definition, the
//! stored rows, or a statement.

use std::rc::Rc;

use super::check::Checked;
use super::figures::possible_values;
use super::growth::{MANY_BYTES, MANY_VALUES};
use super::survey::PartitionTally;
use super::words::{clipped, decimal_size, names};
use super::{Survey, Workbench};
use crate::cql::quote_name;
use crate::data::{Row, RowSelection};
use crate::protocol::modeling::Advice;
use crate::protocol::{counted, thousands};
use crate::query::{Plan, Source};
use crate::schema::{Column, Table};
use crate::types::CqlType;

/// From this many keys on, an `IN` list is worth a word.
const LARGE_IN: u64 = 10;
/// Fewer rows than this say nothing about how a table will fill.
const TELLING_ROWS: u64 = 100;
/// A ring needs about this many partitions for each node before their load evens out.
const PARTITIONS_PER_NODE: u64 = 10;
const FEW_VALUES: u64 = 256;
const CLOGGING_TOMBSTONES: u64 = 20;
/// Names of columns that seldom have many values, and of those that cut time into pieces.
const CATEGORY_WORDS: &str = "status state type kind category gender country continent level priority";
const BUCKET_WORDS: &str = "bucket shard year month week day date hour minute period yyyymm yyyymmdd";

pub struct Case<'a> {
    pub table: &'a Rc<Table>,
    pub survey: &'a Survey,
    pub statements: &'a [Checked],
    /// The most partitions that one query has named since the cluster was made.
    pub widest_in: u64,
    pub bench: &'a Workbench<'a>,
}

fn finding(title: &str, evidence: Vec<String>, remedy: &str, command: String) -> Option<Advice> {
    (!evidence.is_empty()).then(|| Advice {
        title: title.to_owned(),
        evidence,
        remedy: remedy.to_owned(),
        command,
    })
}

fn is_temporal(column: &Column) -> bool {
    matches!(column.ty, CqlType::Timestamp | CqlType::Timeuuid | CqlType::Date)
}

fn is_named_among(column: &Column, words: &str) -> bool {
    let last = column.name.rsplit('_').next().unwrap_or_default();
    words.split(' ').any(|word| word.eq_ignore_ascii_case(last))
}

impl Case<'_> {
    pub fn advice(&self) -> Vec<Advice> {
        let all =
            [Self::few_keys, Self::hot_partition, Self::unbounded, Self::queue, Self::nulls, Self::large_in];
        all.iter().filter_map(|find| find(self)).collect()
    }

    pub fn examined(&self) -> String {
        let first = if self.survey.cut_short { "the first " } else { "" };
        let statements = counted(self.statements.len() as u64, "statement");
        let checked = if self.statements.is_empty() { String::new() } else { format!(", and {statements}") };
        format!(
            "Examined: the definition of {}, {first}{}{checked}.",
            self.table.name,
            counted(self.survey.rows, "live row")
        )
    }

    fn name(&self) -> String {
        self.bench.name_beside(self.table, &self.table.name)
    }

    fn label(&self, partition: &PartitionTally) -> String {
        clipped(&self.table.key_text(&partition.key.bytes), 48)
    }

    /// `FROM table WHERE` the key is that of this partition.
    fn from(&self, partition: &PartitionTally) -> String {
        let values = self.table.split_key(&partition.key.bytes);
        let equal = |(column, value): (&Column, &crate::Bytes)| {
            format!("{} = {}", quote_name(&column.name), column.ty.literal(value))
        };
        let conditions: Vec<_> = self.table.partition_key().iter().zip(&values).map(equal).collect();
        format!("FROM {} WHERE {}", self.name(), conditions.join(" AND "))
    }

    fn counts_by_partition(&self) -> String {
        let key: Vec<_> = self.table.partition_key().iter().map(|column| quote_name(&column.name)).collect();
        let query = format!("SELECT {0}, count(*) FROM {1} GROUP BY {0};", key.join(", "), self.name());
        if self.survey.rows > 0 { query } else { String::new() }
    }

    /// The rows that the checked statements write to this table, each with its statement's place.
    fn written(&self) -> Vec<(&str, &Row)> {
        let mut rows = Vec::new();
        for statement in self.statements {
            let Plan::Write(write) = &statement.plan else { continue };
            for own in write.mutations.iter().filter(|own| own.table.id == self.table.id) {
                let all = own.partition.static_row.iter().chain(&own.partition.rows);
                rows.extend(all.take(2).map(|row| (statement.place.as_str(), &**row)));
            }
        }
        rows
    }

    fn reads(&self) -> impl Iterator<Item = (&Checked, &crate::query::SelectPlan)> {
        self.statements.iter().filter_map(|statement| match &statement.plan {
            Plan::Select(plan) if plan.command.table.id == self.table.id => Some((statement, plan)),
            _ => None,
        })
    }

    fn few_keys(&self) -> Option<Advice> {
        let (survey, key, members) =
            (self.survey, self.table.partition_key(), self.bench.world.ring().members());
        let mut evidence = Vec::new();
        if let Some(values) = possible_values(key).filter(|values| *values <= FEW_VALUES) {
            evidence.push(format!("By its type, {} can have only {}.", names(key), counted(values, "value")));
        } else if survey.rows < TELLING_ROWS
            && key.iter().all(|column| is_named_among(column, CATEGORY_WORDS))
        {
            evidence.push(format!("Going by its name alone, {} has few values.", names(key)));
        }
        let is_few = survey.partitions < PARTITIONS_PER_NODE * members.len() as u64
            && survey.rows >= TELLING_ROWS.max(20 * survey.partitions);
        if is_few && !survey.cut_short {
            let (rows, partitions) = (counted(survey.rows, "row"), counted(survey.partitions, "partition"));
            evidence.push(format!(
                "{rows} lie in only {partitions}, on a ring of {}.",
                counted(members.len() as u64, "node")
            ));
            let held = |node: &&crate::protocol::NodeId| survey.rows_on_node[node.index()];
            if let Some((most, least)) = members.iter().max_by_key(held).zip(members.iter().min_by_key(held))
                && held(&most) > held(&least)
            {
                evidence.push(format!(
                    "{most} holds {} and {least} holds {}.",
                    thousands(held(&most)),
                    thousands(held(&least))
                ));
            }
        }
        let remedy = "A partition is never split, so more nodes will not help. Add a column with many values to the \
                      partition key, or a bucket number.";
        finding("The partition key has few values", evidence, remedy, self.counts_by_partition())
    }

    fn hot_partition(&self) -> Option<Advice> {
        let (survey, largest) = (self.survey, self.survey.largest.as_ref()?);
        let is_hot = largest.rows >= TELLING_ROWS
            && largest.rows * 5 >= survey.rows
            && largest.rows * survey.partitions >= 5 * survey.rows
            && !survey.cut_short;
        let evidence = format!(
            "The partition {} has {} of the {}. The other {} share the rest.",
            self.label(largest),
            thousands(largest.rows),
            counted(survey.rows, "row"),
            counted(survey.partitions - 1, "partition")
        );
        let remedy =
            "Its replicas do far more work than the other nodes. Spread that key over several buckets.";
        let command = format!("SELECT count(*) {};", self.from(largest));
        finding("One partition is hot", vec![evidence], remedy, command).filter(|_| is_hot)
    }

    fn unbounded(&self) -> Option<Advice> {
        let (table, survey) = (self.table, self.survey);
        let has_bucket =
            table.partition_key().iter().any(|key| is_temporal(key) || is_named_among(key, BUCKET_WORDS));
        let expires =
            table.options.default_time_to_live > 0 || (survey.rows > 0 && survey.expiring == survey.rows);
        let timeline =
            table.clustering().iter().find(|column| is_temporal(column)).filter(|_| !has_bucket && !expires);
        let mut evidence: Vec<_> = Vec::from_iter(timeline.map(|column| {
            format!(
                "Rows are added by time, in the column {}, and nothing ends it: the partition key, {}, holds no span of time, \
                 and rows have no TTL.",
                names([column]),
                names(table.partition_key())
            )
        }));
        if let Some(largest) = &survey.largest {
            let (is_wide, is_heavy) = (largest.cells > MANY_VALUES, largest.bytes > MANY_BYTES);
            let past = match (is_wide, is_heavy) {
                (_, true) => ", past the 100 MB mark",
                (true, _) => ", past the mark of 100,000 values",
                _ => "",
            };
            evidence.extend((timeline.is_some() || is_wide || is_heavy).then(|| {
                let (rows, values) = (counted(largest.rows, "row"), counted(largest.cells, "value"));
                let size = decimal_size(largest.bytes);
                format!(
                    "The largest partition, {}, has {rows} with {values} and {size} of data{past}.",
                    self.label(largest)
                )
            }));
        }
        let remedy = "Put a bucket such as the month into the partition key, or give rows a TTL. The size calculator \
                      says how long a bucket can be.";
        let title =
            if timeline.is_some() { "Partitions grow without bound" } else { "A partition is very large" };
        let stored =
            self.bench.is_stored(table).then(|| format!("sim size {} --growth 1/minute", self.name()));
        finding(
            title,
            evidence,
            remedy,
            stored.filter(|_| !table.clustering().is_empty()).unwrap_or_default(),
        )
    }

    fn queue(&self) -> Option<Advice> {
        let clogged =
            self.survey.most_clogged.as_ref().filter(|own| own.clog() >= CLOGGING_TOMBSTONES.max(own.rows));
        let mut evidence = Vec::from_iter(clogged.map(|own| {
            format!(
                "In the partition {}, a read from one end passes {} to reach {}. Cassandra warns above {} and fails above {}.",
                self.label(own),
                counted(own.clog(), "tombstone"),
                counted(own.rows, "live row"),
                thousands(self.bench.world.settings.tombstone_warn_threshold.into()),
                thousands(self.bench.world.settings.tombstone_failure_threshold.into()),
            )
        }));
        let delete = self.written().into_iter().find(|(_, row)| row.deletion.is_some());
        let head = self.reads().find(|(_, plan)| {
            matches!((&plan.source, &plan.command.rows), (Source::Keys(_), RowSelection::Slices(slices)) if slices[0].is_all())
        });
        if let Some(((deletes, _), (reads, _))) =
            delete.zip(head).filter(|_| self.table.clustering().iter().any(is_temporal))
        {
            evidence.push(format!(
                "{deletes} deletes rows one by one. {} reads from the start of the partition.",
                reads.place
            ));
        }
        let command = clogged.map(|own| {
            let first = self.table.clustering().first().filter(|_| own.dead_behind > own.dead_ahead);
            let order = first.map(|first| {
                format!(
                    " ORDER BY {} {}",
                    quote_name(&first.name),
                    if first.descending { "ASC" } else { "DESC" }
                )
            });
            format!("SELECT * {}{} LIMIT 1;", self.from(own), order.unwrap_or_default())
        });
        let remedy = "Deleted rows stay as tombstones for gc_grace_seconds. Start each read after the last row taken, \
                      or use a partition for each span of time and delete it whole.";
        finding("The table is used as a queue", evidence, remedy, command.unwrap_or_default())
    }

    fn nulls(&self) -> Option<Advice> {
        const MOST_NAMED: usize = 6;
        let mut evidence = Vec::new();
        for column in &self.table.columns {
            let (tally, name) = (self.survey.column(column), names([column]));
            if tally.nulls > 0 {
                let (nulls, values) =
                    (counted(tally.nulls, "cell tombstone"), counted(tally.values, "value"));
                evidence.push(format!("{name} has {nulls} beside {values}."));
            } else if tally.overwrites >= TELLING_ROWS {
                evidence.push(format!(
                    "{name} was written whole, which left {}.",
                    counted(tally.overwrites, "tombstone")
                ));
            }
        }
        evidence.truncate(MOST_NAMED);
        for (place, row) in self.written().into_iter().filter(|(_, row)| row.marker.is_some()) {
            let nulls = row.cells.iter().filter(|cell| cell.is_tombstone());
            let nulls: Vec<_> = nulls.filter_map(|cell| self.table.column_by_id(cell.column)).collect();
            evidence.extend((!nulls.is_empty()).then(|| format!("{place} writes null to {}.", names(nulls))));
        }
        let remedy = "A null is a delete. Leave the column out of the INSERT, or leave its value unset in a prepared \
                      statement. Add to a collection with + instead of setting it.";
        let count = format!("SELECT count(*) FROM {};", self.name());
        finding(
            "Nulls are written as tombstones",
            evidence,
            remedy,
            if self.survey.rows > 0 { count } else { String::new() },
        )
    }

    fn large_in(&self) -> Option<Advice> {
        let wide = self.reads().filter_map(|(statement, plan)| match &plan.source {
            Source::Keys(keys) if keys.len() as u64 >= LARGE_IN => Some((statement, keys.len() as u64)),
            _ => None,
        });
        let (mut evidence, mut command) = (Vec::new(), String::new());
        for (Checked { check, place, .. }, keys) in wide {
            let nodes = counted(check.nodes.len() as u64, "node");
            evidence.push(format!("{place} names {}, which lie on {nodes}.", counted(keys, "partition")));
            command.clone_from(&check.statement);
        }
        let ran =
            format!("A query that was run on this cluster named {}.", counted(self.widest_in, "partition"));
        evidence.extend((self.widest_in >= LARGE_IN).then_some(ran));
        let remedy = "One coordinator holds every answer, and one failure repeats them all. Send a query for each key \
                      instead, in parallel and token-aware.";
        finding("An IN list is large", evidence, remedy, command)
    }
}
