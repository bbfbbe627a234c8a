//! `WHERE` clauses, and the conditions after `IF`.

use super::{Expected, Parser, Role};
use crate::cql::ast::{Operator, Relation, Target, Term, TermKind};
use crate::error::Result;

const COMPARISONS: [Operator; 6] = [
    Operator::Equal,
    Operator::Less,
    Operator::LessOrEqual,
    Operator::Greater,
    Operator::GreaterOrEqual,
    Operator::NotEqual,
];

impl<'a> Parser<'a> {
    pub(super) fn relations(&mut self) -> Result<Vec<Relation<'a>>> {
        self.joined_by_and(Self::relation)
    }

    pub(super) fn conditions(&mut self) -> Result<Vec<Relation<'a>>> {
        self.joined_by_and(Self::condition)
    }

    fn joined_by_and(&mut self, item: fn(&mut Self) -> Result<Relation<'a>>) -> Result<Vec<Relation<'a>>> {
        let mut relations = Vec::with_capacity(2);
        loop {
            relations.push(item(self)?);
            if !self.accept("and") {
                return Ok(relations);
            }
        }
    }

    fn relation(&mut self) -> Result<Relation<'a>> {
        let start = self.start();
        let (target, (operator, value)) = if self.at("(") {
            let second = self.after(self.after(self.token));
            if !self.is_symbol(second, ",") && !self.is_symbol(second, ")") {
                return self.relation_in_parentheses();
            }
            (Target::Columns(self.columns_in_parentheses()?), self.test_of_columns()?)
        } else if self.accept("token") {
            (Target::Token(self.columns_in_parentheses()?), self.comparison(Self::term)?)
        } else if self.text[self.token.start()..].starts_with("expr(") {
            self.advance();
            self.advance();
            let index = self.qualified_name(Role::Index)?;
            self.symbol(",")?;
            let value = self.term()?;
            self.symbol(")")?;
            (Target::CustomIndex(index.into()), (Operator::Equal, value))
        } else {
            match self.target(false)? {
                column @ Target::Column(_) => (column, self.test_of_column()?),
                element => (element, self.comparison(Self::term)?),
            }
        };
        Ok(Relation { target, operator, value, span: self.span_from(start) })
    }

    fn relation_in_parentheses(&mut self) -> Result<Relation<'a>> {
        self.descend()?;
        self.advance();
        let relation = self.relation()?;
        self.symbol(")")?;
        self.depth -= 1;
        Ok(relation)
    }

    fn condition(&mut self) -> Result<Relation<'a>> {
        let start = self.start();
        let target = self.target(true)?;
        let (operator, value) = self.test_of_value(matches!(target, Target::Column(_)))?;
        Ok(Relation { target, operator, value, span: self.span_from(start) })
    }

    /// A column, an element of one, or (where that is allowed) a field of one.
    pub(super) fn target(&mut self, may_be_field: bool) -> Result<Target<'a>> {
        let column = self.column()?;
        if self.at("[") {
            self.advance();
            let key = self.term()?;
            self.symbol("]")?;
            Ok(Target::Element(column, key.into()))
        } else if may_be_field && self.at(".") {
            self.advance();
            Ok(Target::Field(column, self.name(Role::Field)?))
        } else {
            Ok(Target::Column(column))
        }
    }

    fn test_of_column(&mut self) -> Result<(Operator, Term<'a>)> {
        let start = self.start();
        if self.accept("like") {
            Ok((Operator::Like, self.term()?))
        } else if self.phrase("is not null")? {
            Ok((Operator::IsNot, Term { kind: TermKind::Null, span: self.span_from(start) }))
        } else {
            self.test_of_value(true)
        }
    }

    fn test_of_value(&mut self, may_contain: bool) -> Result<(Operator, Term<'a>)> {
        if self.accept("in") {
            Ok((Operator::In, self.choices(Self::term)?))
        } else if may_contain && self.accept("contains") {
            let operator = if self.accept("key") { Operator::ContainsKey } else { Operator::Contains };
            Ok((operator, self.term()?))
        } else {
            self.comparison(Self::term)
        }
    }

    fn test_of_columns(&mut self) -> Result<(Operator, Term<'a>)> {
        let tuple = |this: &mut Self| this.marker()?.map_or_else(|| this.tuple(Self::term, false), Ok);
        if self.accept("in") { Ok((Operator::In, self.choices(tuple)?)) } else { self.comparison(tuple) }
    }

    fn choices(&mut self, choice: fn(&mut Self) -> Result<Term<'a>>) -> Result<Term<'a>> {
        self.marker()?.map_or_else(|| self.tuple(choice, true), Ok)
    }

    fn comparison(&mut self, value: fn(&mut Self) -> Result<Term<'a>>) -> Result<(Operator, Term<'a>)> {
        self.note(Expected::Symbol("="));
        self.note(Expected::Symbol("<"));
        self.note(Expected::Symbol(">"));
        let Some(operator) = COMPARISONS.into_iter().find(|operator| self.at(operator.symbol())) else {
            return Err(self.unexpected());
        };
        self.advance();
        Ok((operator, value(self)?))
    }
}
