//! `DESCRIBE`.

use super::{Parser, Role};
use crate::cql::ast::{Describe, Subject};
use crate::error::Result;

impl<'a> Parser<'a> {
    pub(super) fn describe(&mut self) -> Result<Describe<'a>> {
        Ok(Describe { subject: self.subject()?, internals: self.phrase("with internals")? })
    }

    fn subject(&mut self) -> Result<Subject<'a>> {
        let is_qualified = self.next_is(".");
        // A keyword that is not reserved is a name, unless a name follows it.
        let has_name =
            self.is_name(self.after(self.token)) || self.after(self.token).span.start == self.watched;
        Ok(match () {
            () if is_qualified => Subject::Any(self.qualified_name(Role::Table)?),
            () if self.accept("keyspaces") => Subject::Keyspaces,
            () if self.accept("keyspace") => self.keyspace_subject(false)?,
            () if self.accept("tables") || self.accept_unlisted("columnfamilies") => Subject::Tables,
            () if self.accept_table() => Subject::Table(self.qualified_name(Role::Table)?),
            () if self.accept("cluster") => Subject::Cluster,
            () if self.accept("schema") => Subject::Schema { full: false },
            () if self.phrase("full schema")? => Subject::Schema { full: true },
            () if self.accept("index") => Subject::Index(self.qualified_name(Role::Index)?),
            () if self.phrase("materialized view")? => Subject::View(self.qualified_name(Role::View)?),
            () if self.accept("types") => Subject::Types,
            () if self.accept("functions") => Subject::Functions,
            () if self.accept("aggregates") => Subject::Aggregates,
            () if self.after(self.token).is_word(self.text, "keyspace") && self.accept("only") => {
                self.advance();
                self.keyspace_subject(true)?
            }
            () if has_name && self.accept("type") => Subject::Type(self.user_type_name(Role::UserType)?),
            () if has_name && self.accept("function") => {
                Subject::Function(self.qualified_name(Role::Function)?)
            }
            () if has_name && self.accept("aggregate") => {
                Subject::Aggregate(self.qualified_name(Role::Function)?)
            }
            () => Subject::Any(self.qualified_name(Role::Table)?),
        })
    }

    fn keyspace_subject(&mut self, only: bool) -> Result<Subject<'a>> {
        self.note(super::Expected::Name(Role::Keyspace));
        let name = self.is_name(self.token).then(|| self.name(Role::Keyspace)).transpose()?;
        Ok(Subject::Keyspace { name, only })
    }
}
