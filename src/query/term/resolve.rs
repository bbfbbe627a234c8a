//! Which overload a call, a cast or an operator means.

use std::rc::Rc;

use smallvec::{SmallVec, smallvec};

use super::fit::Fit;
use super::{Compiler, advice};
use crate::cql::ast::{Call, Term, TermKind};
use crate::error::{Error, Result};
use crate::query::functions::{self, Argument, Family, Function};
use crate::types::CqlType;

/// The answers for one term, by receiving type. Without them, nested calls would take time that is
/// exponential in their depth.
pub type Resolutions = Vec<(Option<CqlType>, Result<Rc<Function>>)>;

pub fn arguments<'t>(term: &'t Term) -> SmallVec<[&'t Term<'t>; 2]> {
    match &term.kind {
        TermKind::Call(call) => call.arguments.iter().collect(),
        TermKind::Cast(inner, _) | TermKind::Negate(inner) => smallvec![&**inner],
        TermKind::Arithmetic(left, _, right) => smallvec![&**left, &**right],
        _ => SmallVec::new(),
    }
}

/// `count(1)`, or a count of any other constant, is `count(*)`.
pub fn counts_rows(call: &Call) -> bool {
    match &call.arguments[..] {
        [] => &*call.function.name == "count_rows",
        [only] => &*call.function.name == "count" && matches!(only.kind, TermKind::Constant(..)),
        _ => false,
    }
}

impl Compiler<'_> {
    pub(super) fn resolve(&self, term: &Term, receiver: Option<&CqlType>) -> Result<Rc<Function>> {
        let (key, receiver) = (std::ptr::from_ref(term).addr(), receiver.filter(|_| !self.selecting));
        let is_same = |(known, _): &&(Option<CqlType>, _)| known.as_ref() == receiver;
        if let Some((_, known)) =
            self.resolutions.borrow().get(&key).and_then(|known| known.iter().find(is_same))
        {
            return known.clone();
        }
        let found = self.choose(term, receiver, receiver).map(Rc::new);
        let found = found.map_err(|error| self.blame_pick(error, term).at(term.span));
        self.resolutions.borrow_mut().entry(key).or_default().push((receiver.cloned(), found.clone()));
        found
    }

    /// Cassandra says only that an argument such as `home.ctiy` does not fit. The hint says why.
    fn blame_pick(&self, error: Error, call: &Term) -> Error {
        let is_pick = |term: &&Term| {
            matches!(term.kind, TermKind::Field(..) | TermKind::Element(..) | TermKind::Slice { .. })
        };
        let mut causes =
            arguments(call).into_iter().filter(is_pick).filter_map(|pick| self.known_type(pick).err());
        match causes.find(|cause| cause.message != error.message) {
            Some(mut cause) => {
                let why = std::mem::replace(&mut cause.message, error.message.clone());
                let advice = cause.hint.take().unwrap_or_default();
                cause.hint(format!("{why}. {advice}").trim_end())
            }
            None => error,
        }
    }

    /// If several overloads of an operator fit, the one that takes two of the `preferred` type wins.
    pub(super) fn choose(
        &self,
        term: &Term,
        receiver: Option<&CqlType>,
        preferred: Option<&CqlType>,
    ) -> Result<Function> {
        let arguments = arguments(term);
        let mut candidates = match &term.kind {
            TermKind::Call(call) if self.selecting && counts_rows(call) => return Ok(functions::count_rows()),
            TermKind::Call(call) => self.overloads(call, receiver)?,
            TermKind::Cast(_, name) => match functions::casts(&name.to_string()) {
                casts if casts.is_empty() => {
                    return Err(Error::invalid(format!("Unknown function system.cast_as_{name} called")));
                }
                casts => casts,
            },
            TermKind::Arithmetic(_, operator, _) => functions::operations(*operator),
            _ => functions::negations(),
        };
        if let [only] = &candidates[..] {
            self.check_arguments(only, &arguments)?;
            return Ok(candidates.swap_remove(0));
        }
        let (mut best, mut matches) = (Fit::Weak, Vec::new());
        for function in &candidates {
            let fit = self.fit_of_call(function, &arguments, receiver)?;
            if fit > best {
                (best, matches) = (fit, Vec::new());
            }
            matches.extend((fit == best).then_some(function));
        }
        let has_marker = arguments.iter().any(|argument| matches!(argument.kind, TermKind::Marker { .. }));
        let is_operation = matches!(term.kind, TermKind::Arithmetic(..)) && !has_marker;
        let all_preferred =
            matches.iter().find(|function| function.parameters.iter().all(|ty| Some(ty) == preferred));
        match (&matches[..], all_preferred) {
            ([], _) => Err(self.no_match(term, &candidates, receiver)),
            (_, Some(&function)) if is_operation => Ok(function.clone()),
            ([first, others @ ..], _) if others.is_empty() || best == Fit::Exact => Ok((*first).clone()),
            _ => Err(self.ambiguous(term, &matches)),
        }
    }

    fn overloads(&self, call: &Call, receiver: Option<&CqlType>) -> Result<Vec<Function>> {
        let name = &call.function.name;
        let is_built_in = call.function.keyspace.as_deref().is_none_or(|keyspace| keyspace == "system");
        match functions::family(name).filter(|_| is_built_in) {
            Some(Family::Overloads(overloads)) => Ok(overloads),
            Some(Family::Generic(generic)) => {
                let describe = |term: &Term| {
                    let length =
                        if let TermKind::List(items) = &term.kind { Some(items.len()) } else { None };
                    let (text, descending) = (self.text(term), self.is_descending_column(term));
                    Ok(Argument { text, ty: self.likely_type(term)?, length, descending })
                };
                let arguments = call.arguments.iter().map(describe).collect::<Result<Vec<_>>>()?;
                Ok(vec![generic.instantiate(name, &arguments, receiver, self.table, self.partitioner)?])
            }
            Some(Family::Masking) => Err(Error::not_simulated("Data masking is not simulated")
                .hint("A masking function only changes what a query shows. Select the column itself.")),
            None if self.selecting => {
                Err(advice::unknown_function(format!("Unknown function '{}'", call.function), call))
            }
            None => Err(advice::unknown_function(format!("Unknown function {} called", call.function), call)),
        }
    }

    fn check_arguments(&self, function: &Function, arguments: &[&Term]) -> Result<()> {
        let (name, required, provided) = (&function.name, function.parameters.len(), arguments.len());
        if required != provided {
            return Err(Error::invalid(format!(
                "Invalid number of arguments in call to function system.{name}: {required} required but {provided} provided"
            ))
            .hint(format!("Its signature is {}.", function.signature(&[]))));
        }
        for (index, (argument, ty)) in arguments.iter().zip(&function.parameters).enumerate() {
            if !self.fits(argument, ty)? {
                let text = self.text(argument);
                let error = Error::invalid(format!(
                    "Type error: {text} cannot be passed as argument {index} of function system.{name} of type {ty}"
                ));
                return Err(advice::mismatch(error, argument, ty));
            }
        }
        Ok(())
    }

    fn fit_of_call(
        &self,
        function: &Function,
        arguments: &[&Term],
        receiver: Option<&CqlType>,
    ) -> Result<Fit> {
        let returns_fit = receiver.is_none_or(|ty| Fit::of_type(&function.returns, ty) != Fit::No);
        if !returns_fit || function.parameters.len() != arguments.len() {
            return Ok(Fit::No);
        }
        arguments.iter().zip(&function.parameters).try_fold(Fit::Exact, |worst, (term, ty)| match worst {
            Fit::No => Ok(worst),
            _ if self.passes_for_list(term) => Ok(Fit::No),
            _ => Ok(worst.min(self.fit(term, ty)?)),
        })
    }

    fn no_match(&self, term: &Term, candidates: &[Function], receiver: Option<&CqlType>) -> Error {
        let message = if let TermKind::Arithmetic(left, operator, right) = &term.kind {
            let (symbol, left, right) = (operator.symbol(), self.text(left), self.text(right));
            format!("the '{symbol}' operation is not supported between {left} and {right}")
        } else {
            let candidates: Vec<_> = candidates.iter().collect();
            let (name, known) = (called_name(term, &candidates), signatures(&candidates));
            format!(
                "Invalid call to function {name}, none of its type signatures match (known type signatures: {known})"
            )
        };
        let (error, arguments) = (Error::invalid(message), arguments(term));
        let takes_arguments = |function: &&Function| {
            self.fit_of_call(function, &arguments, None).is_ok_and(|fit| fit != Fit::No)
        };
        match (candidates.iter().find(takes_arguments), receiver) {
            (Some(function), Some(needed)) => error.hint(format!(
                "The result would be of type {}, but {needed} is needed here.",
                function.returns
            )),
            _ if arguments.iter().any(|argument| self.passes_for_list(argument)) => error
                .hint("Here Cassandra takes the writetime or ttl of an element for a list. Select it alone."),
            _ => {
                let types: Vec<_> =
                    arguments.iter().map(|argument| self.likely_type(argument).ok().flatten()).collect();
                advice::wrong_arguments(error, term, &types)
            }
        }
    }

    fn ambiguous(&self, term: &Term, matches: &[&Function]) -> Error {
        let message = match &term.kind {
            TermKind::Arithmetic(left, operator, right) => format!(
                "Ambiguous '{}' operation with args {} and {}: use type hint to disambiguate, example '(int) ?'",
                operator.symbol(),
                self.text(left),
                self.text(right)
            ),
            TermKind::Negate(_) => "Ambiguous negation: use type casts to disambiguate".to_owned(),
            _ => format!(
                "Ambiguous call to function {} (can be matched by following signatures: {}): use type casts to disambiguate",
                called_name(term, matches),
                signatures(matches)
            ),
        };
        Error::invalid(message)
            .hint("Put a type in parentheses before the value, as in (timestamp)'2024-01-31'.")
    }
}

fn called_name(term: &Term, functions: &[&Function]) -> String {
    match &term.kind {
        TermKind::Call(call) => call.function.to_string(),
        _ => format!("system.{}", functions[0].name),
    }
}

fn signatures(functions: &[&Function]) -> String {
    functions.iter().map(|function| function.signature(&[])).collect::<Vec<_>>().join(", ")
}
