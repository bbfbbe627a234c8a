//! `SELECT`.

use super::{Expected, Parser, Role};
use crate::cql::ast::{Ordering, Select, Selector, Term};
use crate::error::Result;

impl<'a> Parser<'a> {
    pub(super) fn select(&mut self) -> Result<Select<'a>> {
        let start = self.consumed - "select".len() as u32;
        let json = self.modifier("json");
        let distinct = self.modifier("distinct");
        let selectors = self.selectors()?;
        self.keyword("from")?;
        Ok(Select {
            json,
            distinct,
            selectors,
            table: self.qualified_name(Role::Table)?,
            relations: if self.accept("where") { self.relations()? } else { Vec::new() },
            group_by: if self.phrase("group by")? { self.list(Self::selection_term)? } else { Vec::new() },
            order_by: if self.phrase("order by")? { self.list(Self::ordering)? } else { Vec::new() },
            per_partition_limit: if self.phrase("per partition limit")? { self.limit()? } else { None },
            limit: if self.accept("limit") { self.limit()? } else { None },
            allow_filtering: self.phrase("allow filtering")?,
            span: self.span_from(start),
        })
    }

    /// `JSON` and `DISTINCT` are keywords only before a select clause. Otherwise they name a column.
    fn modifier(&mut self, keyword: &'static str) -> bool {
        self.note(Expected::Keywords(keyword));
        if !self.at_word(keyword) {
            return false;
        }
        let next = self.after(self.token);
        let is_keyword = self.starts_term(next)
            || self.is_symbol(next, "*")
            || self.is_symbol(next, "-")
            || next.span.start == self.watched;
        is_keyword && self.accept(keyword)
    }

    pub(super) fn selectors(&mut self) -> Result<Vec<Selector<'a>>> {
        if self.eat("*") {
            return Ok(Vec::new());
        }
        self.list(|this| {
            let term = this.selection_term()?;
            Ok(Selector { term, alias: if this.accept("as") { Some(this.name(Role::New)?) } else { None } })
        })
    }

    fn ordering(&mut self) -> Result<Ordering<'a>> {
        let column = self.column()?;
        let ann_of = if self.phrase("ann of")? { Some(self.term()?) } else { None };
        let descending = !self.accept("asc") && self.accept("desc");
        Ok(Ordering { column, descending, ann_of })
    }

    fn limit(&mut self) -> Result<Option<Term<'a>>> {
        self.plain(Expected::Integer).map(Some)
    }
}
