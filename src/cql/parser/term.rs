//! Terms. A select clause has the same ones as any other place, and also those that name columns.

use std::borrow::Cow;

use super::{Expected, Parser, Role, unquote};
use crate::cql::ast::{Arithmetic, Call, CellMetadata, ConstantKind, Name, QualifiedName, Term, TermKind};
use crate::cql::lexer::{Kind, Token};
use crate::cql::words;
use crate::error::Result;

impl<'a> Parser<'a> {
    #[inline]
    pub(super) fn term(&mut self) -> Result<Term<'a>> {
        // Most terms are a number or a string alone, and need not go down through every rule.
        let (Token { kind, span, .. }, rest) = (self.token, &self.text.as_bytes()[self.token.end()..]);
        if matches!(kind, Kind::Integer | Kind::String)
            && matches!(rest, [b',' | b')' | b';', ..])
            && span.start != self.watched
            && self.depth == 0
            && let Some((kind, text)) = self.constant()
        {
            return Ok(Term { kind: TermKind::Constant(kind, text), span });
        }
        self.expression()
    }

    fn expression(&mut self) -> Result<Term<'a>> {
        let first = self.factor()?;
        if self.operator().is_none() { Ok(first) } else { self.arithmetic(first, false) }
    }

    /// A term in a select clause or `GROUP BY`.
    pub(super) fn selection_term(&mut self) -> Result<Term<'a>> {
        self.in_selection = true;
        let term = self.term();
        self.in_selection = false;
        term
    }

    fn finish(&self, start: u32, kind: TermKind<'a>) -> Term<'a> {
        Term { kind, span: self.span_from(start) }
    }

    fn operator(&self) -> Option<Arithmetic> {
        match self.token.symbol.to_le_bytes() {
            // In `SET list = [1] + list`, the value ends before the plus sign.
            [b'+', 0] if self.in_selection || !self.is_bare_name(self.after(self.token)) => {
                Some(Arithmetic::Add)
            }
            [b'-', 0] => Some(Arithmetic::Subtract),
            [b'*', 0] => Some(Arithmetic::Multiply),
            [b'/', 0] => Some(Arithmetic::Divide),
            [b'%', 0] => Some(Arithmetic::Remainder),
            _ => None,
        }
    }

    /// Goes on from `left` for as long as operators follow.
    fn arithmetic(&mut self, mut left: Term<'a>, products_only: bool) -> Result<Term<'a>> {
        let depth = self.depth;
        while let Some(operator) = self.operator() {
            let is_sum = matches!(operator, Arithmetic::Add | Arithmetic::Subtract);
            if is_sum && products_only {
                break;
            }
            self.descend()?;
            self.advance();
            let mut right = self.factor()?;
            if is_sum {
                right = self.arithmetic(right, true)?;
            }
            left = self.finish(left.span.start, TermKind::Arithmetic(left.into(), operator, right.into()));
        }
        self.depth = depth;
        Ok(left)
    }

    fn factor(&mut self) -> Result<Term<'a>> {
        let (start, depth) = (self.start(), self.depth);
        self.descend()?;
        let term = if self.at("-") {
            self.advance();
            let operand = if self.in_selection { self.factor() } else { self.atom() }?;
            self.finish(start, TermKind::Negate(operand.into()))
        } else if self.in_selection {
            let whole = self.atom()?;
            self.parts_of(whole)?
        } else {
            self.atom()?
        };
        self.depth = depth;
        Ok(term)
    }

    fn atom(&mut self) -> Result<Term<'a>> {
        if self.in_selection {
            self.note(Expected::Name(Role::Column));
        }
        self.note(Expected::Value);
        let start = self.start();
        let kind = if let Some((kind, text)) = self.constant() {
            TermKind::Constant(kind, text)
        } else if let Some(marker) = self.marker()? {
            return Ok(marker);
        } else if self.accept_unlisted("null") {
            TermKind::Null
        } else if self.at("(") && self.is_type_hint() {
            self.type_hint()?
        } else if self.at("(") {
            return self.tuple(Self::term, false);
        } else if self.at("[") {
            self.advance();
            TermKind::List(self.terms_until("]")?)
        } else if self.at("{") {
            self.braces()?
        } else if self.is_call(self.token) {
            self.call()?
        } else if self.in_selection {
            TermKind::Column(self.column()?)
        } else {
            return Err(self.unexpected());
        };
        Ok(self.finish(start, kind))
    }

    #[inline]
    pub(super) fn constant(&mut self) -> Option<(ConstantKind, Cow<'a, str>)> {
        let text = self.source();
        let constant = match self.token.kind {
            Kind::String => (ConstantKind::String, unquote(text)),
            Kind::Integer => (ConstantKind::Integer, text.into()),
            Kind::Float if text.ends_with(['n', 'N']) => (ConstantKind::Float, "-NaN".into()),
            Kind::Float if text.ends_with(['y', 'Y']) => (ConstantKind::Float, "-Infinity".into()),
            Kind::Float => (ConstantKind::Float, text.into()),
            Kind::Hex => (ConstantKind::Hex, text.into()),
            Kind::Uuid => (ConstantKind::Uuid, text.into()),
            Kind::Duration => (ConstantKind::Duration, text.into()),
            Kind::Word if self.at_word("true") || self.at_word("false") => {
                (ConstantKind::Boolean, text.into())
            }
            Kind::Word if self.at_word("nan") => (ConstantKind::Float, "NaN".into()),
            Kind::Word if self.at_word("infinity") => (ConstantKind::Float, "Infinity".into()),
            _ => return None,
        };
        self.advance();
        Some(constant)
    }

    pub(super) fn marker(&mut self) -> Result<Option<Term<'a>>> {
        let (start, named) = (self.start(), self.at(":"));
        if !named && !self.at("?") {
            return Ok(None);
        }
        self.advance();
        let name = if named { Some(self.name(Role::New)?) } else { None };
        self.markers += 1;
        Ok(Some(self.finish(start, TermKind::Marker { index: self.markers - 1, name })))
    }

    /// A bind marker, or a constant that must be an integer or a string.
    pub(super) fn plain(&mut self, expected: Expected) -> Result<Term<'a>> {
        self.note(expected);
        let kind = if expected == Expected::Integer { Kind::Integer } else { Kind::String };
        let start = self.start();
        if self.token.kind == kind
            && let Some((kind, text)) = self.constant()
        {
            return Ok(self.finish(start, TermKind::Constant(kind, text)));
        }
        self.marker()?.ok_or_else(|| self.unexpected())
    }

    pub(super) fn tuple(
        &mut self,
        element: fn(&mut Self) -> Result<Term<'a>>,
        may_be_empty: bool,
    ) -> Result<Term<'a>> {
        let start = self.start();
        self.symbol("(")?;
        let elements = if may_be_empty && self.at(")") { Vec::new() } else { self.list(element)? };
        self.symbol(")")?;
        Ok(self.finish(start, TermKind::Tuple(elements)))
    }

    fn terms_until(&mut self, closing: &'static str) -> Result<Vec<Term<'a>>> {
        let terms = if self.at(closing) { Vec::new() } else { self.list(Self::term)? };
        self.symbol(closing)?;
        Ok(terms)
    }

    /// A set, a map or a value of a user type. The first entry tells which.
    fn braces(&mut self) -> Result<TermKind<'a>> {
        self.advance();
        let kind = if self.at("}") {
            TermKind::Set(Vec::new())
        } else if !self.in_selection && self.is_name(self.token) && self.next_is(":") {
            TermKind::UserType(self.list(|this| Ok((this.name(Role::Field)?, this.after_colon()?)))?)
        } else {
            let first = self.term()?;
            self.note(Expected::Symbol(":"));
            if self.at(":") {
                let mut entries = vec![(first, self.after_colon()?)];
                while self.eat(",") {
                    entries.push((self.term()?, self.after_colon()?));
                }
                TermKind::Map(entries)
            } else {
                let mut elements = vec![first];
                while self.eat(",") {
                    elements.push(self.term()?);
                }
                TermKind::Set(elements)
            }
        };
        self.symbol("}")?;
        Ok(kind)
    }

    fn after_colon(&mut self) -> Result<Term<'a>> {
        self.symbol(":")?;
        self.term()
    }

    /// Whether the `(` at the cursor holds a type, as in `(int) 1`, and not a term.
    fn is_type_hint(&self) -> bool {
        let first = self.after(self.token);
        let mut next = self.after(first);
        if first.kind == Kind::Word && self.is_symbol(next, "<") {
            return true;
        }
        if !self.is_name(first) {
            return false;
        }
        if self.is_symbol(next, ".") {
            next = self.after(self.after(next));
        }
        self.is_symbol(next, ")") && self.starts_term(self.after(next))
    }

    /// Whether a term begins with this token. `AS` names a column, unless an alias follows it.
    pub(super) fn starts_term(&self, token: Token) -> bool {
        let text = token.text(self.text);
        match token.kind {
            Kind::Symbol => matches!(text, "(" | "[" | "{" | "?" | ":"),
            Kind::Word if self.is_name(token) => {
                !token.is_word(self.text, "as") || !self.is_name(self.after(token))
            }
            Kind::Word => words::find("null true false nan infinity token", text).is_some(),
            kind => kind != Kind::End,
        }
    }

    fn type_hint(&mut self) -> Result<TermKind<'a>> {
        self.descend()?;
        self.advance();
        let ty = self.type_name()?;
        self.symbol(")")?;
        Ok(TermKind::TypeHint(ty.into(), self.atom()?.into()))
    }

    /// Whether this token begins `name(` or `keyspace.name(`.
    fn is_call(&self, token: Token) -> bool {
        let mut next = self.after(token);
        if self.is_symbol(next, ".") {
            next = self.after(self.after(next));
        }
        self.is_symbol(next, "(") && (self.is_name(token) || token.is_word(self.text, "token"))
    }

    pub(super) fn is_bare_name(&self, token: Token) -> bool {
        self.is_name(token) && !self.is_call(token)
    }

    fn call(&mut self) -> Result<TermKind<'a>> {
        if !self.next_is(".")
            && let Some(special) = self.special_call()?
        {
            self.symbol(")")?;
            return Ok(special);
        }
        let function = self.function_name()?;
        self.symbol("(")?;
        let arguments = self.terms_until(")")?;
        Ok(TermKind::Call(Box::new(Call { function, arguments })))
    }

    pub(super) fn function_name(&mut self) -> Result<QualifiedName<'a>> {
        let keyspace = if self.next_is(".") { Some(self.name(Role::Keyspace)?) } else { None };
        if keyspace.is_some() {
            self.advance();
        }
        let name = if self.at_word("token") {
            Name { text: "token".into(), span: self.advance() }
        } else if words::find(words::NOT_FUNCTIONS, self.source()).is_some() {
            return Err(self.unexpected());
        } else {
            let written = self.source();
            let mut name = self.name(Role::Function)?;
            // Cassandra does not fold these keywords to lower case here, as in `MAP(a)`.
            if words::find(words::OTHER_KEYWORDS, written).is_some_and(|word| word != "count") {
                name.text = written.into();
            }
            name
        };
        Ok(QualifiedName { keyspace, name })
    }

    /// The forms that only look like function calls, up to their closing parenthesis.
    fn special_call(&mut self) -> Result<Option<TermKind<'a>>> {
        if self.accept_unlisted("cast") {
            self.advance();
            self.descend()?;
            let value = if self.in_selection { self.term() } else { self.atom() }?;
            self.keyword("as")?;
            return Ok(Some(TermKind::Cast(value.into(), self.native_type()?.into())));
        }
        if !self.in_selection {
            return Ok(None);
        }
        if self.at_word("count") && self.is_symbol(self.after(self.after(self.token)), "*") {
            self.advance();
            self.symbol("(")?;
            self.symbol("*")?;
            return Ok(Some(TermKind::CountRows));
        }
        let metadata = match () {
            () if self.accept_unlisted("writetime") => CellMetadata::WriteTime,
            () if self.accept_unlisted("maxwritetime") => CellMetadata::MaxWriteTime,
            () if self.accept_unlisted("ttl") => CellMetadata::Ttl,
            () => return Ok(None),
        };
        self.advance();
        let column = self.column()?;
        let column = self.finish(column.span.start, TermKind::Column(column));
        Ok(Some(TermKind::CellMetadata(metadata, self.parts_of(column)?.into())))
    }

    /// Any number of `.field`, `[key]` and `[from..to]`.
    fn parts_of(&mut self, mut whole: Term<'a>) -> Result<Term<'a>> {
        let start = whole.span.start;
        while self.at(".") || self.at("[") {
            self.descend()?;
            let kind = if self.eat(".") {
                TermKind::Field(whole.into(), self.name(Role::Field)?)
            } else {
                self.advance();
                self.in_selection = false;
                let kind = self.element_or_slice(whole.into())?;
                self.in_selection = true;
                self.symbol("]")?;
                kind
            };
            whole = self.finish(start, kind);
        }
        Ok(whole)
    }

    fn element_or_slice(&mut self, of: Box<Term<'a>>) -> Result<TermKind<'a>> {
        if self.eat("..") {
            return Ok(TermKind::Slice { of, from: None, to: Some(self.term()?.into()) });
        }
        let key = self.term()?.into();
        if !self.eat("..") {
            return Ok(TermKind::Element(of, key));
        }
        let to = if self.at("]") { None } else { Some(self.term()?.into()) };
        Ok(TermKind::Slice { of, from: Some(key), to })
    }
}
