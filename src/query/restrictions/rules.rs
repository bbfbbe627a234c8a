//! Whether the table can answer a whole `WHERE` clause. The checks come in Cassandra's order, since
//! the first to fail is the one that the user hears of.

use super::{Purpose, Restriction, Restrictions, Test, refusals};
use crate::error::{Error, Result};
use crate::query::{advice, compact};
use crate::schema::{Column, ColumnKind};
use crate::types::CqlType;

impl<'t> Restrictions<'t> {
    /// `only_statics`: the statement reads or writes static columns, and no column of a row.
    pub fn check(&mut self, only_statics: bool) -> Result<()> {
        let searchable = !self.purpose.is_write() && self.list.iter().any(|own| self.has_index_for(own));
        if self.purpose.is_write() {
            self.check_written_key()?;
        } else {
            self.check_read_key(searchable)?;
        }
        if only_statics && let Some(first) = self.on_clustering().first() {
            return Err(refusals::clustering_with_statics(self).at(first.span));
        }
        if self.purpose == Purpose::Update {
            self.check_updated_rows(only_statics)?;
        } else {
            self.check_clustering(searchable)?;
        }
        self.uses_index |=
            self.is_key_range && self.on_clustering().iter().any(|own| self.has_index_for(own));
        self.filters_clustering = self.uses_index || self.key_prefix().len() < self.on_clustering().len();
        self.check_other_columns(searchable)?;

        if self.uses_index && self.purpose != Purpose::View && self.has_in(ColumnKind::PartitionKey) {
            let message =
                "Select on indexed columns and with IN clause for the PRIMARY KEY are not supported";
            return Err(Error::invalid(message).at(self.on_key()[0].span).hint(
                "An index is searched in one partition, or in all of them. Send one query for each key.",
            ));
        }
        Ok(())
    }

    fn check_written_key(&self) -> Result<()> {
        let verb = self.purpose.verb();
        let hint = || refusals::writes_do_not_search(self.table);
        if let Some(token) = self.token.as_ref().filter(|_| !self.names_keys()) {
            let message = format!("The token function cannot be used in WHERE clauses for {verb} statements");
            return Err(Error::invalid(message).hint(hint()).at(token.span));
        }
        if self.on_key().len() < self.table.partition_key().len() {
            let missing = self.unrestricted(self.table.partition_key());
            return Err(refusals::missing_key(&missing, self.table, verb).at(self.span));
        }
        match self.on_key().iter().find(|own| own.choices().is_none()) {
            Some(range) => {
                let rule = "Only EQ and IN relation are supported on the partition key";
                let message = format!("{rule} (unless you use the token() function) for {verb} statements");
                Err(Error::invalid(message).hint(hint()).at(range.span))
            }
            None => Ok(()),
        }
    }

    /// Whether each part of the partition key has `=` or `IN`.
    fn names_keys(&self) -> bool {
        self.on_key().iter().filter(|own| own.choices().is_some()).count() == self.table.partition_key().len()
    }

    fn check_read_key(&mut self, searchable: bool) -> Result<()> {
        if self.names_keys() {
            return Ok(());
        }
        self.is_key_range = true;
        self.filters_key = !self.on_key().is_empty();
        if self.filters_key && !searchable && !self.purpose.allows_filtering() {
            return Err(refusals::needs_filtering(self));
        }
        self.uses_index = searchable && (self.filters_key || self.token.is_none());
        Ok(())
    }

    fn check_updated_rows(&mut self, only_statics: bool) -> Result<()> {
        if let Some(range) = self.on_clustering().iter().find(|own| own.is_slice()) {
            let message =
                "Slice restrictions are not supported on the clustering columns in UPDATE statements";
            let hint = refusals::writes_do_not_search(self.table);
            return Err(Error::invalid(message).hint(hint).at(range.span));
        }
        if only_statics || self.names_rows() {
            return Ok(());
        }
        if self.table.is_compact && self.restricts_clustering() {
            return self.check_clustering(false).and(Err(compact::partial_key()));
        }
        let missing = self.unrestricted(self.table.clustering());
        Err(refusals::missing_key(&missing, self.table, "UPDATE").at(self.span))
    }

    fn check_clustering(&mut self, searchable: bool) -> Result<()> {
        let Some(stray) = self.on_clustering().get(self.key_prefix().len()) else { return Ok(()) };
        if searchable {
            self.uses_index = true;
            return Ok(());
        }
        if self.purpose.allows_filtering() {
            return Ok(());
        }
        if let Some(contains) = self.on_clustering().iter().find(|own| matches!(own.test, Test::Contains(_)))
        {
            return Err(refusals::contains_on_clustering(contains, self));
        }
        let restricted = self.on_clustering().iter().flat_map(|own| own.columns);
        let gap = restricted.zip(self.table.clustering()).find(|(own, expected)| own.id != expected.id);
        match gap {
            Some((column, skipped)) => {
                Err(refusals::skipped_clustering(column, skipped, self).at(stray.span))
            }
            None => Ok(()),
        }
    }

    /// The restrictions that pick out stretches of a partition: `=` and `IN` from the first clustering
    /// column on, then perhaps one range.
    pub(super) fn key_prefix(&self) -> &[Restriction<'t>] {
        let all = self.on_clustering();
        let mut next = 0;
        for (count, restriction) in all.iter().enumerate() {
            if restriction.first().position != next {
                return &all[..count];
            }
            match restriction.test {
                Test::Equal(_) | Test::In(_) => next = restriction.end(),
                Test::Slice(_) => return &all[..=count],
                Test::Contains(_) | Test::Nearest => return &all[..count],
            }
        }
        all
    }

    fn check_other_columns(&mut self, searchable: bool) -> Result<()> {
        let Some(first) = self.on_others().first() else { return Ok(()) };
        if self.purpose.is_write() {
            let names = advice::names(self.on_others().iter().map(Restriction::first));
            let hint = refusals::writes_do_not_search(self.table);
            return Err(Error::invalid(format!("Non PRIMARY KEY columns found in where clause: {names} "))
                .hint(format!(
                    "{hint} To write only if a column has some value, add IF {} = ….",
                    first.first().name
                ))
                .at(first.span));
        }
        self.check_vectors()?;
        if !searchable && !self.purpose.allows_filtering() {
            return Err(refusals::needs_filtering(self));
        }
        self.uses_index |= searchable;
        Ok(())
    }

    fn check_vectors(&self) -> Result<()> {
        let is_indexed = |column: &Column| self.table.indexes.iter().any(|index| index.column == column.id);
        let is_vector = |column: &Column| matches!(column.ty, CqlType::Vector { .. });
        let Some(nearest) = self.on_others().iter().find(|own| matches!(own.test, Test::Nearest)) else {
            let first_vector = self.on_others().iter().find(|own| is_vector(own.first()));
            return match first_vector.filter(|own| is_indexed(own.first())) {
                Some(exact) => Err(Error::invalid("Vector indexes only support ANN queries")
                    .at(exact.span)
                    .hint(format!(
                        "Ask for the nearest vectors: ORDER BY {} ANN OF […] LIMIT 10.",
                        exact.first().name
                    ))),
                None => Ok(()),
            };
        };
        let column = nearest.first();
        let (message, culprit) = match &column.ty {
            CqlType::Vector { element, .. } if **element == CqlType::Float => {
                let is_answered =
                    |column: &Column| column.kind != ColumnKind::PartitionKey && is_indexed(column);
                match self.filtered().find(|own| !own.columns.iter().all(is_answered)) {
                    _ if !is_indexed(column) => {
                        ("ANN ordering by vector requires the column to be indexed", nearest)
                    }
                    Some(other) => {
                        ("ANN ordering by vector requires all restricted column(s) to be indexed", other)
                    }
                    None => return Ok(()),
                }
            }
            _ => {
                return Err(Error::invalid("ANN ordering is only supported on float vector indexes")
                    .hint(format!("{} is of type {}, not vector<float, N>.", column.name, column.ty))
                    .at(nearest.span));
            }
        };
        let create = refusals::create_index(culprit, self.table);
        let hint = format!("A vector search is answered from storage-attached indexes alone. Run {create}");
        Err(Error::invalid(message).hint(hint).at(culprit.span))
    }

    /// The restrictions that an index or a filter must answer.
    pub(super) fn filtered(&self) -> impl Iterator<Item = &Restriction<'t>> {
        self.list.iter().filter(|own| match own.first().kind {
            ColumnKind::PartitionKey => self.filters_key,
            ColumnKind::Clustering => self.filters_clustering,
            ColumnKind::Static | ColumnKind::Regular => true,
        })
    }

    /// The last check of a `SELECT`: a scan or an index search may not also discard rows, unasked.
    pub fn check_filtering(&self) -> Result<()> {
        if self.purpose.allows_filtering() || !(self.is_key_range || self.uses_index) {
            return Ok(());
        }
        let discards_rows = match self.filtered().next() {
            Some(_) => !self.one_search_answers_all(),
            None => self.restricts_clustering(),
        };
        if discards_rows { Err(refusals::needs_filtering(self)) } else { Ok(()) }
    }
}
