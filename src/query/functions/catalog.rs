//! Which functions exist, and their overloads.
//!
//! Cassandra 5.0 renamed its functions to snake case. Those that were already there still answer
//! to the old name, which is the new one without its underscores.

use super::math::Math;
use super::{Action, Aggregate, Function, Generic};
use crate::cql::ast::Arithmetic;
use crate::schema::Similarity;
use crate::types::CqlType::{self, *};

pub enum Family {
    Overloads(Vec<Function>),
    Generic(Generic),
    Masking,
}

const NUMBERS: [CqlType; 9] = [Tinyint, Smallint, Int, Bigint, Float, Double, Varint, Decimal, Counter];

/// Each overload's parameters and return type.
type Signatures = &'static [(&'static [CqlType], CqlType)];

const FLOORS: Signatures = &[
    (&[Timestamp, Duration], Timestamp),
    (&[Timestamp, Duration, Timestamp], Timestamp),
    (&[Timeuuid, Duration], Timestamp),
    (&[Timeuuid, Duration, Timestamp], Timestamp),
    (&[Date, Duration], Date),
    (&[Date, Duration, Date], Date),
    (&[Time, Duration], Time),
];

const FIXED: &[(&str, Action, Signatures)] = &[
    ("now", Action::Now, &[(&[], Timeuuid)]),
    ("uuid", Action::Uuid, &[(&[], Uuid)]),
    ("to_timestamp", Action::ConvertTime, &[(&[Timeuuid], Timestamp), (&[Date], Timestamp)]),
    ("to_date", Action::ConvertTime, &[(&[Timeuuid], Date), (&[Timestamp], Date)]),
    (
        "to_unix_timestamp",
        Action::ConvertTime,
        &[(&[Date], Bigint), (&[Timeuuid], Bigint), (&[Timestamp], Bigint)],
    ),
    ("current_timeuuid", Action::Now, &[(&[], Timeuuid)]),
    ("current_timestamp", Action::Now, &[(&[], Timestamp)]),
    ("current_date", Action::Now, &[(&[], Date)]),
    ("current_time", Action::Now, &[(&[], Time)]),
    ("min_timeuuid", Action::FirstTimeuuid, &[(&[Timestamp], Timeuuid)]),
    ("max_timeuuid", Action::LastTimeuuid, &[(&[Timestamp], Timeuuid)]),
    ("floor", Action::Floor, FLOORS),
    ("count", Action::Aggregate(Aggregate::Count), &[(&[Blob], Bigint)]),
    ("count_rows", Action::Aggregate(Aggregate::Count), &[(&[], Bigint)]),
];

/// These take any kind of number, and give the same kind.
const NUMERIC: [(&str, Action); 7] = [
    ("sum", Action::Aggregate(Aggregate::Sum)),
    ("avg", Action::Aggregate(Aggregate::Average)),
    ("abs", Action::Math(Math::Abs)),
    ("exp", Action::Math(Math::Exp)),
    ("log", Action::Math(Math::Log)),
    ("log10", Action::Math(Math::Log10)),
    ("round", Action::Math(Math::Round)),
];

const GENERIC: [(&str, Action); 15] = [
    ("token", Action::Token),
    ("min", Action::Aggregate(Aggregate::Min)),
    ("max", Action::Aggregate(Aggregate::Max)),
    ("to_json", Action::ToJson),
    ("from_json", Action::FromJson),
    ("map_keys", Action::MapKeys),
    ("map_values", Action::MapValues),
    ("collection_count", Action::Fold(Aggregate::Count)),
    ("collection_min", Action::Fold(Aggregate::Min)),
    ("collection_max", Action::Fold(Aggregate::Max)),
    ("collection_sum", Action::Fold(Aggregate::Sum)),
    ("collection_avg", Action::Fold(Aggregate::Average)),
    ("similarity_cosine", Action::Similarity(Similarity::Cosine)),
    ("similarity_euclidean", Action::Similarity(Similarity::Euclidean)),
    ("similarity_dot_product", Action::Similarity(Similarity::DotProduct)),
];

const OPERATORS: [Arithmetic; 5] =
    [Arithmetic::Add, Arithmetic::Subtract, Arithmetic::Multiply, Arithmetic::Divide, Arithmetic::Remainder];

const MASKING: [&str; 6] =
    ["mask_null", "mask_default", "mask_replace", "mask_inner", "mask_outer", "mask_hash"];

/// The functions that answer to `name`.
pub fn family(name: &str) -> Option<Family> {
    let old_spelling = |known: &str| known.bytes().filter(|&byte| byte != b'_').eq(name.bytes());
    let function = |parameters: &[CqlType], returns: &CqlType, action| Function {
        name: name.to_owned(),
        parameters: parameters.to_vec(),
        returns: returns.clone(),
        action,
    };
    let overloads = if let Some((_, action, signatures)) =
        FIXED.iter().find(|(known, ..)| *known == name || old_spelling(known) && name != "countrows")
    {
        signatures.iter().map(|(parameters, returns)| function(parameters, returns, *action)).collect()
    } else if let Some((_, action)) = NUMERIC.iter().find(|(known, _)| *known == name) {
        NUMBERS.iter().map(|ty| function(std::slice::from_ref(ty), ty, *action)).collect()
    } else if let Some(&(_, action)) =
        GENERIC.iter().find(|(known, _)| *known == name || known.ends_with("json") && old_spelling(known))
    {
        return Some(Family::Generic(Generic(action)));
    } else if let Some(target) = name.strip_prefix("cast_as_") {
        casts(target)
    } else if let Some(&operator) = OPERATORS.iter().find(|&&operator| operation_name(operator) == name) {
        operations(operator)
    } else if name == "_negate" {
        negations()
    } else if MASKING.contains(&name) {
        return Some(Family::Masking);
    } else {
        let (from, to) = name.split_once("_as_").or_else(|| blob_conversion(name))?;
        let (from, to) = (CqlType::native(from)?, CqlType::native(to)?);
        ((from == Blob) != (to == Blob)).then(|| vec![function(&[from], &to, Action::Reinterpret)])?
    };
    (!overloads.is_empty()).then_some(Family::Overloads(overloads))
}

fn blob_conversion(name: &str) -> Option<(&str, &str)> {
    name.strip_prefix("blobas")
        .map(|to| ("blob", to))
        .or(name.strip_suffix("asblob").map(|from| (from, "blob")))
}

/// Every function's name in its new spelling, for suggestions.
pub fn names() -> Vec<String> {
    let listed =
        FIXED.iter().map(|(name, ..)| *name).chain(NUMERIC.iter().chain(&GENERIC).map(|(name, _)| *name));
    let natives = CqlType::NATIVE.into_iter().filter(|(_, ty)| *ty != Blob);
    let conversions = natives.flat_map(|(ty, _)| [format!("{ty}_as_blob"), format!("blob_as_{ty}")]);
    listed.chain(["writetime", "maxwritetime", "ttl"]).map(str::to_owned).chain(conversions).collect()
}

/// The ways to `CAST` to the type of that name. There are none to `varchar`.
pub fn casts(target: &str) -> Vec<Function> {
    let Some((_, target)) = &CqlType::NATIVE.into_iter().find(|(name, _)| *name == target) else {
        return Vec::new();
    };
    let sources = match target {
        Counter => Vec::new(),
        Text | Ascii => {
            [&NUMBERS[..], &[Ascii, Boolean, Inet, Timeuuid, Timestamp, Date, Time, Uuid]].concat()
        }
        Date | Timestamp => vec![Timeuuid, Timestamp, Date],
        _ if target.is_number() => NUMBERS.to_vec(),
        _ => Vec::new(),
    };
    let action = if matches!(target, Date | Timestamp) { Action::ConvertTime } else { Action::Cast };
    let name = format!("cast_as_{target}");
    let sources = sources.into_iter().filter(|source| source != target);
    sources
        .map(|ty| Function { name: name.clone(), parameters: vec![ty], returns: target.clone(), action })
        .collect()
}

pub fn count_rows() -> Function {
    let action = Action::Aggregate(Aggregate::Count);
    Function { name: "count_rows".into(), parameters: Vec::new(), returns: Bigint, action }
}

pub fn negations() -> Vec<Function> {
    let negate = |ty: CqlType| Function {
        name: "_negate".into(),
        parameters: vec![ty.clone()],
        returns: ty,
        action: Action::Negate,
    };
    NUMBERS.map(negate).into()
}

/// The function behind an operator.
pub fn operation_name(operator: Arithmetic) -> &'static str {
    match operator {
        Arithmetic::Add => "_add",
        Arithmetic::Subtract => "_substract",
        Arithmetic::Multiply => "_multiply",
        Arithmetic::Divide => "_divide",
        Arithmetic::Remainder => "_modulo",
    }
}

pub fn operations(operator: Arithmetic) -> Vec<Function> {
    let mut functions = Vec::new();
    let mut add = |left: &CqlType, right: &CqlType, returns| {
        let parameters = vec![left.clone(), right.clone()];
        functions.push(Function {
            name: operation_name(operator).to_owned(),
            parameters,
            returns,
            action: Action::Operate(operator),
        });
    };
    for left in &NUMBERS {
        NUMBERS.iter().for_each(|right| add(left, right, wider(left, right)));
    }
    if matches!(operator, Arithmetic::Add | Arithmetic::Subtract) {
        add(&Timestamp, &Duration, Timestamp);
        add(&Date, &Duration, Date);
    }
    if operator == Arithmetic::Add {
        for (left, right) in [(Text, Text), (Text, Ascii), (Ascii, Text)] {
            add(&left, &right, Text);
        }
        add(&Ascii, &Ascii, Ascii);
    }
    functions
}

/// The type of a result: as large as the larger operand, with a fraction if either has one.
fn wider(left: &CqlType, right: &CqlType) -> CqlType {
    let size = |ty| super::arithmetic::width(ty).unwrap_or(usize::MAX);
    match (size(left).max(size(right)), left.is_integer() && right.is_integer()) {
        (1, _) => Tinyint,
        (2, _) => Smallint,
        (4, true) => Int,
        (4, false) => Float,
        (8, true) => Bigint,
        (8, false) => Double,
        (_, true) => Varint,
        (_, false) => Decimal,
    }
}
