//! What follows `WITH`.

use super::{Expected, Parser, Role};
use crate::cql::ast::{Ordering, Property, PropertyValue, TableProperties, Text};
use crate::cql::words;
use crate::error::{Error, Result};
use crate::limits;
use crate::protocol::Span;

impl<'a> Parser<'a> {
    pub(super) fn properties(&mut self, role: Role) -> Result<Vec<Property<'a>>> {
        self.require_with()?;
        Ok(self.with_clause(role, false)?.properties)
    }

    pub(super) fn optional_properties(
        &mut self,
        role: Role,
        is_new_table: bool,
    ) -> Result<TableProperties<'a>> {
        self.note(Expected::Keywords("with"));
        if self.at_word("with") {
            self.with_clause(role, is_new_table)
        } else {
            Ok(TableProperties::default())
        }
    }

    fn require_with(&mut self) -> Result<()> {
        self.note(Expected::Keywords("with"));
        if self.at_word("with") { Ok(()) } else { Err(self.unexpected()) }
    }

    /// Reads from `WITH` on.
    fn with_clause(&mut self, role: Role, is_new_table: bool) -> Result<TableProperties<'a>> {
        let mut with = TableProperties::default();
        loop {
            let (is_first, before) = (self.at_word("with"), self.consumed);
            self.advance();
            let is_phrase = is_new_table && !self.next_is("=");
            if is_phrase && self.phrase("clustering order by")? {
                self.symbol("(")?;
                with.clustering_order.extend(self.list(Self::clustering_order)?);
                self.symbol(")")?;
            } else if is_phrase && self.accept_unlisted("compact") {
                self.keyword("storage")?;
                with.compact_storage = true;
            } else {
                let mut property = self.property(role)?;
                property.removal = match is_first && self.at_word("and") {
                    true => Span { start: property.span.start, end: self.after(self.token).span.start },
                    false => self.span_from(before),
                };
                let names = with.properties.iter().map(|other| &other.name);
                check_is_new(&property.name, names, format!("definitions for property '{}'", property.name))?;
                with.properties.push(property);
            }
            self.note(Expected::Keywords("and"));
            if !self.at_word("and") {
                return Ok(with);
            }
        }
    }

    fn clustering_order(&mut self) -> Result<Ordering<'a>> {
        let column = self.column()?;
        let descending = !self.accept("asc");
        if descending {
            self.keyword("desc")?;
        }
        Ok(Ordering { column, descending, ann_of: None })
    }

    fn property(&mut self, role: Role) -> Result<Property<'a>> {
        let name = self.name(role)?;
        self.symbol("=")?;
        let is_keyword = [words::NATIVE_TYPES, words::NOT_FUNCTIONS, words::OTHER_KEYWORDS]
            .into_iter()
            .any(|list| words::find(list, self.source()).is_some());
        let value = if self.eat("{") {
            PropertyValue::Map(self.property_map()?)
        } else if is_keyword {
            PropertyValue::Text(Text { text: self.source().into(), span: self.advance() })
        } else {
            PropertyValue::Text(self.constant_text()?)
        };
        let span = self.span_from(name.span.start);
        Ok(Property { name, value, span, removal: span })
    }

    fn property_map(&mut self) -> Result<Vec<(Text<'a>, Text<'a>)>> {
        let mut entries: Vec<(Text, Text)> = Vec::new();
        let mut more = !self.at("}");
        while more {
            let key = self.constant_text()?;
            check_is_new(&key, entries.iter().map(|(key, _)| key), format!("definition for property {key}"))?;
            self.symbol(":")?;
            entries.push((key, self.constant_text()?));
            more = self.eat(",");
        }
        self.symbol("}")?;
        Ok(entries)
    }

    pub(super) fn constant_text(&mut self) -> Result<Text<'a>> {
        self.note(Expected::Value);
        let span = self.token.span;
        self.constant().map(|(_, text)| Text { text, span }).ok_or_else(|| self.unexpected())
    }
}

fn check_is_new<'t>(
    name: &Text,
    mut earlier: impl ExactSizeIterator<Item = &'t Text<'t>>,
    complaint: String,
) -> Result<()> {
    limits::OPTIONS.check(earlier.len() + 1).map_err(|error| error.at(name.span))?;
    if earlier.any(|other| other.text == name.text) {
        return Err(Error::syntax(format!("Multiple {complaint}")).at(name.span));
    }
    Ok(())
}
