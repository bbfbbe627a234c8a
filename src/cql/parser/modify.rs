//! `INSERT`, `UPDATE`, `DELETE` and batches of them.

use smallvec::SmallVec;

use super::{Expected, Parser, Role};
use crate::cql::ast::{
    Action, Assignment, Batch, BatchKind, Condition, Modification, Name, Operation, Target, Term, Using,
};
use crate::cql::lexer::Kind;
use crate::error::{Error, Result};

impl<'a> Parser<'a> {
    pub(super) fn modification(&mut self) -> Result<Option<Modification<'a>>> {
        let start = self.start();
        self.note(Expected::Keywords("insert into"));
        if self.accept_unlisted("insert") {
            self.insert(start).map(Some)
        } else if self.accept("update") {
            self.update(start).map(Some)
        } else if self.accept("delete") {
            self.delete(start).map(Some)
        } else {
            Ok(None)
        }
    }

    fn insert(&mut self, start: u32) -> Result<Modification<'a>> {
        self.keyword("into")?;
        let table = self.qualified_name(Role::Table)?;
        let action = if self.accept("json") {
            let json = self.plain(Expected::String)?;
            let default_unset = self.accept("default") && !self.accept("null");
            if default_unset {
                self.keyword("unset")?;
            }
            Action::InsertJson { json, default_unset }
        } else {
            let columns = self.columns_in_parentheses()?;
            self.keyword("values")?;
            self.symbol("(")?;
            let values = self.list(Self::term)?;
            self.symbol(")")?;
            Action::Insert { columns, values }
        };
        let condition = self.phrase("if not exists")?.then_some(Condition::NotExists);
        let using = self.using()?;
        Ok(Modification {
            table,
            action,
            relations: Vec::new(),
            using,
            condition,
            span: self.span_from(start),
        })
    }

    fn update(&mut self, start: u32) -> Result<Modification<'a>> {
        let table = self.qualified_name(Role::Table)?;
        let using = self.using()?;
        self.keyword("set")?;
        let assignments = self.list(Self::assignment)?;
        check_compatible(&assignments)?;
        let action = Action::Update(assignments);
        self.keyword("where")?;
        let (relations, condition) = (self.relations()?, self.if_clause()?);
        Ok(Modification { table, action, relations, using, condition, span: self.span_from(start) })
    }

    fn delete(&mut self, start: u32) -> Result<Modification<'a>> {
        self.note(Expected::Keywords("from"));
        let targets = if self.at_word("from") { Vec::new() } else { self.list(|this| this.target(true))? };
        self.keyword("from")?;
        let table = self.qualified_name(Role::Table)?;
        let mut using = Using::default();
        if self.phrase("using timestamp")? {
            using.timestamp = Some(self.plain(Expected::Integer)?);
        }
        self.keyword("where")?;
        let (relations, condition) = (self.relations()?, self.if_clause()?);
        let action = Action::Delete(targets);
        Ok(Modification { table, action, relations, using, condition, span: self.span_from(start) })
    }

    fn using(&mut self) -> Result<Using<'a>> {
        let mut using = Using::default();
        let mut more = self.accept("using");
        while more {
            if self.accept("ttl") {
                using.ttl = Some(self.plain(Expected::Integer)?);
            } else {
                self.keyword("timestamp")?;
                using.timestamp = Some(self.plain(Expected::Integer)?);
            }
            more = self.accept("and");
        }
        Ok(using)
    }

    fn if_clause(&mut self) -> Result<Option<Condition<'a>>> {
        if !self.accept("if") {
            return Ok(None);
        }
        // A column may be called `exists`.
        let next = self.after(self.token);
        let is_tested = next.kind == Kind::Symbol && !self.is_symbol(next, ";")
            || next.is_word(self.text, "in")
            || next.is_word(self.text, "contains");
        if !is_tested && self.accept("exists") {
            return Ok(Some(Condition::Exists));
        }
        Ok(Some(Condition::Columns(self.conditions()?)))
    }

    fn assignment(&mut self) -> Result<Assignment<'a>> {
        let start = self.start();
        let target = self.target(true)?;
        let (operation, value) = match &target {
            Target::Column(_) if self.at("+=") || self.at("-=") => {
                let operation = if self.at("+=") { Operation::Add } else { Operation::Subtract };
                self.advance();
                (operation, self.term()?)
            }
            Target::Column(column) => {
                self.symbol("=")?;
                self.new_value(column)?
            }
            _ => {
                self.symbol("=")?;
                (Operation::Set, self.term()?)
            }
        };
        Ok(Assignment { target, operation, value, span: self.span_from(start) })
    }

    /// What follows `column =`. It may name the column itself, but no other.
    fn new_value(&mut self, column: &Name) -> Result<(Operation, Term<'a>)> {
        let next = self.after(self.token);
        let is_changed = self.is_symbol(next, "+") || self.is_symbol(next, "-") || next.kind == Kind::Integer;
        if is_changed && self.is_name(self.token) {
            let sign = if self.is_symbol(next, "-") { '-' } else { '+' };
            self.same_column(column, &format!("X {sign}<value>"))?;
            if next.kind == Kind::Integer {
                return Ok((Operation::Add, self.plain(Expected::Integer)?));
            }
            self.advance();
            return Ok((if sign == '+' { Operation::Add } else { Operation::Subtract }, self.term()?));
        }
        let value = self.term()?;
        if !self.at("+") {
            return Ok((Operation::Set, value));
        }
        self.advance();
        self.same_column(column, "<value> + X")?;
        Ok((Operation::Prepend, value))
    }

    fn same_column(&mut self, column: &Name, form: &str) -> Result<()> {
        let named = self.column()?;
        if named.text == column.text {
            return Ok(());
        }
        let error = Error::syntax(format!("Only expressions of the form X = {form} are supported."));
        Err(error
            .at(named.span)
            .hint("A write does not read the row, so it cannot use another column's value."))
    }

    pub(super) fn batch(&mut self) -> Result<Batch<'a>> {
        let kind = match () {
            () if self.accept("unlogged") => BatchKind::Unlogged,
            () if self.accept("counter") => BatchKind::Counter,
            () => BatchKind::Logged,
        };
        self.keyword("batch")?;
        let using = self.using()?;
        let mut statements = Vec::new();
        while let Some(statement) = self.modification()? {
            statements.push(statement);
            self.eat(";");
        }
        self.require_phrase("apply batch")?;
        Ok(Batch { kind, using, statements })
    }
}

/// A column that is set as a whole takes no other assignment, and no field is set twice.
fn check_compatible(assignments: &[Assignment]) -> Result<()> {
    // In sorted order, a whole column (`None`) comes just before its parts.
    let mut targets = SmallVec::<[(&str, Option<&str>, usize); 8]>::new();
    for (index, assignment) in assignments.iter().enumerate() {
        match &assignment.target {
            Target::Column(column) if assignment.operation == Operation::Set => {
                targets.push((column, None, index))
            }
            Target::Field(column, field) => targets.push((column, Some(field), index)),
            Target::Column(column) | Target::Element(column, _) => targets.push((column, Some(""), index)),
            _ => {}
        }
    }
    targets.sort_unstable();
    for (&(column, part, first), &(other, other_part, second)) in targets.iter().zip(targets.iter().skip(1)) {
        if column == other && (part.is_none() || part == other_part && part != Some("")) {
            let error = Error::syntax(format!("Multiple incompatible setting of column {column}"));
            let hint = "All the assignments of a statement share one timestamp, so neither would come last.";
            return Err(error.at(assignments[first.max(second)].span).hint(hint));
        }
    }
    Ok(())
}
