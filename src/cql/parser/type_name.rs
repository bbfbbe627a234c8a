//! The names of types.

use super::{Expected, Parser, Role, unquote};
use crate::cql::ast::{QualifiedName, TypeKind, TypeName};
use crate::cql::lexer::Kind;
use crate::cql::words;
use crate::error::{Error, Result};

impl<'a> Parser<'a> {
    pub(super) fn type_name(&mut self) -> Result<TypeName<'a>> {
        self.note(Expected::Name(Role::Type));
        let (start, depth) = (self.start(), self.depth);
        self.descend()?;
        let generic = words::find("list set map tuple vector frozen", self.source());
        let kind = if let Some(generic) = generic.filter(|name| *name == "set" || self.next_is("<")) {
            self.generic_type(generic)?
        } else if self.token.kind == Kind::String {
            let class = unquote(self.source());
            self.advance();
            TypeKind::Custom(class)
        } else if words::find(words::NATIVE_TYPES, self.source()).is_some() && !self.next_is(".") {
            self.native_type()?.kind
        } else {
            TypeKind::User(self.user_type_name(Role::Type)?)
        };
        self.depth = depth;
        Ok(TypeName { kind, span: self.span_from(start) })
    }

    pub(super) fn native_type(&mut self) -> Result<TypeName<'a>> {
        self.note(Expected::Name(Role::Type));
        match words::find(words::NATIVE_TYPES, self.source()) {
            Some(name) => Ok(TypeName { kind: TypeKind::Native(name), span: self.advance() }),
            None => Err(self.unexpected()),
        }
    }

    pub(super) fn user_type_name(&mut self, role: Role) -> Result<QualifiedName<'a>> {
        let name = self.qualified_name(role)?;
        let span = name.name.span;
        let written = &self.text[span.start as usize..span.end as usize];
        if let Some(word) =
            words::find(words::NOT_TYPES, written).or(words::find(words::NATIVE_TYPES, written))
        {
            let error = Error::syntax(format!("Invalid (reserved) user type name {written}")).at(span);
            return Err(
                error.hint(format!("CQL keeps the word {word} for itself. A user type needs another name."))
            );
        }
        Ok(name)
    }

    fn generic_type(&mut self, name: &str) -> Result<TypeKind<'a>> {
        self.advance();
        self.symbol("<")?;
        let kind = match name {
            "tuple" => TypeKind::Tuple(self.list(Self::type_name)?),
            "list" => TypeKind::List(self.type_name()?.into()),
            "set" => TypeKind::Set(self.type_name()?.into()),
            "frozen" => TypeKind::Frozen(self.freezable_type()?.into()),
            _ => {
                let first = self.type_name()?.into();
                self.symbol(",")?;
                match name {
                    "map" => TypeKind::Map(first, self.type_name()?.into()),
                    _ => TypeKind::Vector(first, self.integer()?),
                }
            }
        };
        self.symbol(">")?;
        Ok(kind)
    }

    fn freezable_type(&mut self) -> Result<TypeName<'a>> {
        let ty = self.type_name()?;
        let name = match &ty.kind {
            TypeKind::Native(name) => *name,
            TypeKind::Custom(class) => class,
            _ => return Ok(ty),
        };
        let message = "frozen<> is only allowed on collections, tuples, and user-defined types";
        let error = Error::syntax(format!("{message} (got {name})")).at(ty.span);
        Err(error.hint("Freezing stores a value of several parts as one cell. This type has no parts."))
    }

    pub(super) fn integer<T: TryFrom<i64>>(&mut self) -> Result<T> {
        self.note(Expected::Integer);
        if self.token.kind != Kind::Integer {
            return Err(self.unexpected());
        }
        let (text, span) = (self.source(), self.advance());
        let number = text.parse::<i64>().ok().and_then(|number| T::try_from(number).ok());
        number.ok_or_else(|| Error::syntax(format!("The number {text} is out of range")).at(span))
    }
}
