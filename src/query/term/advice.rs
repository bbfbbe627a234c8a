//! Hints and one-click fixes for values that Cassandra refuses.

use super::Receiver;
use crate::cql::ast::{Call, ConstantKind, Name, Term, TermKind};
use crate::cql::{quote_name, quote_string};
use crate::error::{Error, closest};
use crate::protocol::Span;
use crate::query::functions::{self, Function};
use crate::query::lookup;
use crate::types::{CqlType, UserType};

/// A literal of the type, to show how one is written.
fn example(ty: &CqlType) -> String {
    let part = |index| ty.part_type(index).map(example).unwrap_or_default();
    match ty {
        CqlType::Text | CqlType::Ascii => "'text'".into(),
        CqlType::Blob => "0xcafe".into(),
        CqlType::Boolean => "true".into(),
        CqlType::Float | CqlType::Double | CqlType::Decimal => "1.5".into(),
        CqlType::Timestamp => "'2024-01-31 14:30:00'".into(),
        CqlType::Date => "'2024-01-31'".into(),
        CqlType::Time => "'14:30:00'".into(),
        CqlType::Duration => "1h30m".into(),
        CqlType::Inet => "'192.168.0.1'".into(),
        CqlType::Uuid | CqlType::Timeuuid => "50554d6e-29bb-11e5-b345-feff819cdc9f".into(),
        CqlType::List { .. } | CqlType::Vector { .. } => format!("[{}, ...]", part(0)),
        CqlType::Set { .. } => format!("{{{}, ...}}", part(0)),
        CqlType::Map { .. } => format!("{{{}: {}, ...}}", part(0), part(1)),
        CqlType::Tuple(_) => format!("({}, ...)", part(0)),
        CqlType::User { definition, .. } => {
            let field = definition.fields.first().map(|(name, _)| quote_name(name)).unwrap_or_default();
            format!("{{{field}: {}, ...}}", part(0))
        }
        _ => "42".into(),
    }
}

/// For a term that is not of type `ty`. The usual slips are quotes and the kind of bracket.
pub fn mismatch(error: Error, term: &Term, ty: &CqlType) -> Error {
    let error = error.at(term.span).hint(format!("A value of type {ty} is written like {}.", example(ty)));
    let repair = match (&term.kind, ty) {
        (TermKind::Constant(ConstantKind::String, text), _) if reads_unquoted(text, ty) => {
            Some(("Remove the quotes", text.to_string()))
        }
        (TermKind::Constant(_, text), CqlType::Text | CqlType::Ascii) => {
            Some(("Add quotes", quote_string(text)))
        }
        (TermKind::List(items), CqlType::Set { .. }) => {
            constants(items).map(|items| ("Use braces", format!("{{{items}}}")))
        }
        (TermKind::Set(items), CqlType::List { .. } | CqlType::Vector { .. }) => {
            constants(items).map(|items| ("Use square brackets", format!("[{items}]")))
        }
        _ => None,
    };
    match repair {
        Some((label, replacement)) => error.fix(label, term.span, replacement),
        None => error,
    }
}

fn reads_unquoted(text: &str, ty: &CqlType) -> bool {
    let digits = if *ty == CqlType::Blob { text.strip_prefix("0x") } else { Some(text) };
    let is_plain = !text.is_empty() && !text.contains([' ', '+']) && !text.starts_with('.');
    let has_suffix = ty.is_number() && text.ends_with(['f', 'F', 'd', 'D', '.']);
    ty.is_native() && is_plain && !has_suffix && digits.is_some_and(|digits| ty.from_text(digits).is_ok())
}

/// The items as CQL, if all are constants.
fn constants(items: &[Term]) -> Option<String> {
    let items = items.iter().map(|item| match &item.kind {
        TermKind::Constant(ConstantKind::String, text) => Some(quote_string(text)),
        TermKind::Constant(_, text) => Some(text.to_string()),
        _ => None,
    });
    Some(items.collect::<Option<Vec<_>>>()?.join(", "))
}

pub fn wrong_result(function: &Function, term: &Term, receiver: Receiver) -> Error {
    let (name, returns) = (&function.name, &function.returns);
    let error = Error::invalid(format!(
        "Type error: cannot assign result of function system.{name} (type {returns}) to {} (type {})",
        receiver.name, receiver.ty
    ));
    let instead = match receiver.ty {
        _ if !function.parameters.is_empty() => return error,
        CqlType::Timestamp => "toTimestamp(now())",
        CqlType::Date => "toDate(now())",
        CqlType::Time => "currentTime()",
        CqlType::Timeuuid => "now()",
        CqlType::Text if matches!(returns, CqlType::Uuid | CqlType::Timeuuid) => {
            &format!("CAST({name}() AS text)")
        }
        _ => return error,
    };
    let hint = format!("{name}() gives a {returns}. For a {}, write {instead}.", receiver.ty);
    error.hint(hint).fix(format!("Use {instead}"), term.span, instead)
}

/// For a call or an operation that no overload takes. `types` are those of its arguments.
pub fn wrong_arguments(error: Error, term: &Term, types: &[Option<CqlType>]) -> Error {
    let names: Vec<_> =
        types.iter().map(|ty| ty.as_ref().map_or("?".to_owned(), CqlType::to_string)).collect();
    let given = names.join(", ");
    match (&term.kind, types) {
        (TermKind::Arithmetic(left, ..), [Some(CqlType::Timeuuid), Some(CqlType::Duration)]) if matches!(&left.kind, TermKind::Call(call) if call.arguments.is_empty()) => {
            error.hint("now() gives a timeuuid, which takes no arithmetic. currentTimestamp() does.").fix(
                "Use currentTimestamp()",
                left.span,
                "currentTimestamp()",
            )
        }
        (TermKind::Arithmetic(..), _) => error.hint(format!(
            "These are of type ({given}). Operators take two numbers, or a timestamp or date and then a \
             duration; + also joins text."
        )),
        _ => error.hint(format!("It was given ({given}), and takes only the types listed.")),
    }
}

pub fn unknown_function(message: String, call: &Call) -> Error {
    let name = &call.function.name;
    let error = Error::invalid(message).at(name.span);
    let removed =
        [("dateof", "dateOf", "toTimestamp"), ("unixtimestampof", "unixTimestampOf", "toUnixTimestamp")];
    if let Some((_, old, new)) = removed.iter().find(|(known, ..)| *known == &**name) {
        let hint = format!("Cassandra 5.0 removed {old}(). {new}() does the same.");
        return error.hint(hint).fix(format!("Use {new}"), name.span, *new);
    }
    let names = functions::names();
    let old_names: Vec<_> = names.iter().map(|name| name.replace('_', "")).collect();
    let meant = closest(name, names.iter().chain(&old_names).map(String::as_str));
    let meant =
        meant.and_then(|meant| names.iter().find(|name| name.replace('_', "") == meant.replace('_', "")));
    match meant {
        Some(meant) => error.hint(format!("Did you mean {meant}()?")).fix(
            format!("Use {meant}"),
            call.function.span(),
            meant,
        ),
        None => error.hint(
            "CQL has few functions: for times, UUIDs, blobs, JSON, collections, vectors and simple maths. \
             Anything else is the application's job.",
        ),
    }
}

pub fn unknown_field(error: Error, field: &Name, definition: &UserType) -> Error {
    let known: Vec<&str> = definition.fields.iter().map(|(name, _)| name.as_str()).collect();
    lookup::suggest(error, field, &format!("fields of {}", definition.name), &known)
}

/// For a literal in a select clause, where no column says what type it is.
pub fn needs_type(error: Error, term: &Term, likely: Option<CqlType>) -> Error {
    let error = error
        .at(term.span)
        .hint("No column says what type this is. Put one in parentheses before it, as in (int)1.");
    match likely {
        Some(ty) => {
            let hint = format!("({})", ty.to_string().replace("ascii", "text"));
            error.fix(format!("Add {hint}"), Span { end: term.span.start, ..term.span }, hint)
        }
        None => error,
    }
}
