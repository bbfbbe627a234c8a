//! `ORDER BY … ANN OF`. Cassandra walks a graph and may miss a neighbour; Ringlab scores every row.

use super::ordering::Orderings;
use crate::Bytes;
use crate::cql::ast::Select;
use crate::error::{Error, Result};
use crate::protocol::{Consistency, ErrorKind, Span};
use crate::query::Context;
use crate::query::operand::Operand;
use crate::query::restrictions::{Restrictions, required};
use crate::query::selection::{Source, column_value};
use crate::schema::{Column, IndexKind, Similarity, Table};
use crate::types::number;

const MOST_NEIGHBOURS: u32 = 1_000;

#[derive(Clone)]
pub struct Nearest {
    column: Column,
    target: Bytes,
    similarity: Similarity,
    span: Span,
}

/// The ordering as written, before the rest of the statement has been checked.
pub type Written<'t> = (&'t Column, Option<Bytes>, Span);

impl Nearest {
    pub fn read<'t>(
        orderings: &Orderings<'t, '_>,
        clause: &mut Restrictions<'t>,
        table: &Table,
        cx: &mut Context,
    ) -> Result<Option<Written<'t>>> {
        let mut searches =
            orderings.iter().filter_map(|(column, own)| Some((*column, *own, own.ann_of.as_ref()?)));
        let Some((column, ordering, vector)) = searches.next() else { return Ok(None) };
        let span = ordering.column.span;
        let target = Operand::whole(column).evaluate(vector, table, cx)?;
        let message = if searches.next().is_some() {
            "Cannot specify more than one ANN ordering"
        } else if orderings.len() > 1 {
            "ANN ordering does not support any other ordering"
        } else if ordering.descending {
            "Descending ANN ordering is not supported"
        } else {
            clause.add_nearest(column, span)?;
            return Ok(Some((column, target, span)));
        };
        Err(Error::invalid(message)
            .at(span)
            .hint("A vector index gives one order: nearest to one vector first."))
    }

    pub fn new((column, target, span): Written, table: &Table) -> Result<Self> {
        let target = required(&target, "value", column).map_err(|error| error.at(span))?;
        let similarity = table.indexes.iter().find_map(|index| match index.kind {
            IndexKind::Sai(options) if index.column == column.id => Some(options.similarity),
            _ => None,
        });
        Ok(Self {
            column: column.clone(),
            target,
            similarity: similarity.unwrap_or(Similarity::Cosine),
            span,
        })
    }

    /// Checks the rest of the statement, and gives the consistency level that the search runs at.
    pub fn check(
        &self,
        select: &Select,
        limit: Option<u32>,
        groups: bool,
        cx: &mut Context,
    ) -> Result<Consistency> {
        let asked = cx.consistency;
        let message = match limit {
            _ if groups => "Top-K queries can not be run with aggregation".to_owned(),
            _ if select.per_partition_limit.is_some() => "Top-K queries do not support per-partition limits".to_owned(),
            None => "Top-K queries must have a limit specified and the limit must be less than the query page size".to_owned(),
            Some(_) if asked.is_serial() => format!(
                "Top-K queries can only be run with consistency level ONE/LOCAL_ONE. Consistency level {asked} was used."
            ),
            Some(limit) if limit > MOST_NEIGHBOURS => format!(
                "Use of ANN OF in an ORDER BY clause requires a LIMIT that is not greater than {MOST_NEIGHBOURS}. LIMIT \
                 was {limit}"
            ),
            Some(limit) => {
                check_vector(&self.target, self.similarity, ErrorKind::ReadFailure, cx).map_err(|e| e.at(self.span))?;
                return Ok(adjust(limit, cx));
            }
        };
        Err(Error::invalid(message).at(self.span).hint(format!(
            "A vector search asks one replica of each range for its nearest rows, and merges them in one page. End it \
             with a plain LIMIT of at most {MOST_NEIGHBOURS}, at consistency ONE."
        )))
    }

    /// Greater is nearer. A row with no vector has no score.
    pub fn score(&self, source: &Source) -> Option<f64> {
        let own = column_value(&self.column, source)?;
        let sum =
            |a, b, term: fn(f64, f64) -> f64| floats(a).zip(floats(b)).map(|(a, b)| term(a, b)).sum::<f64>();
        let dot = |a, b| sum(a, b, |a, b| a * b);
        Some(match self.similarity {
            Similarity::Cosine => dot(&own, &self.target) / dot(&own, &own).sqrt(),
            Similarity::DotProduct => dot(&own, &self.target),
            Similarity::Euclidean => -sum(&own, &self.target, |a, b| (a - b) * (a - b)),
        })
    }
}

/// Lowers the consistency level and raises the page size as a search needs, with a warning for each.
fn adjust(limit: u32, cx: &mut Context) -> Consistency {
    let asked = cx.consistency;
    let level = if asked.is_local() { Consistency::LocalOne } else { Consistency::One };
    if level != asked {
        cx.warnings.push(format!(
            "Top-K queries can only be run with consistency level ONE / LOCAL_ONE / NODE_LOCAL. Consistency level \
             {asked} was requested. Downgrading the consistency level to {level}."
        ));
    }
    if cx.paged && cx.page_size < limit {
        cx.warnings.push(format!(
            "Top-K queries do not support paging and the page size is set to {}, which is less than LIMIT {limit}. The \
             page size has been set to {limit} to match the LIMIT.",
            cx.page_size
        ));
    }
    level
}

fn floats(vector: &[u8]) -> impl Iterator<Item = f64> {
    vector.chunks_exact(4).map(number::floating)
}

/// Fails, as the replica does, on a vector that an index cannot place.
pub fn check_vector(vector: &[u8], similarity: Similarity, failure: ErrorKind, cx: &Context) -> Result<()> {
    let hint = if !floats(vector).all(f64::is_finite) {
        "A vector index takes only finite numbers."
    } else if similarity == Similarity::Cosine && floats(vector).all(|number| number == 0.0) {
        "A vector of zeros has no direction, so an index by cosine similarity cannot place it."
    } else {
        return Ok(());
    };
    let replica = cx.cluster.coordinator().address();
    let message =
        format!("Operation failed - received 0 responses and 1 failures: UNKNOWN from /{replica}:7000");
    Err(Error::new(failure, message).hint(hint))
}
