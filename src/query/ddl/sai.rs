//! What a storage-attached index may cover, and its options.

use super::properties::{SubOptions, strict_boolean};
use crate::cql::ast::Text;
use crate::error::{Error, Result};
use crate::schema::{Column, IndexKind, IndexTarget, SaiOptions, Similarity, Table, class_name, map_literal};
use crate::types::CqlType;

const TEXT_OPTIONS: [&str; 3] = ["case_sensitive", "normalize", "ascii"];
const VECTOR_OPTIONS: [&str; 4] =
    ["maximum_node_connections", "construction_beam_width", "similarity_function", "optimize_for"];

/// `has_one` tells whether the same target already has a storage-attached index.
pub fn read(mut map: SubOptions, column: &Column, target: IndexTarget, has_one: bool) -> Result<SaiOptions> {
    let (text_options, vector_options) =
        (TEXT_OPTIONS.map(|key| map.get(key)), VECTOR_OPTIONS.map(|key| map.get(key)));
    if has_one {
        let name = &column.name;
        return Err(Error::invalid(format!(
            "Cannot create more than one storage-attached index on the same column: {name}"
        )));
    }
    map.finish(&|keys| format!("Properties specified {keys} are not understood by StorageAttachedIndex"))?;
    if text_options.iter().any(Option::is_some) {
        check_analyzed(&map, column, target).map_err(|error| error.at(map.span))?;
    }
    let ty = indexed_type(column, target);
    let flag = |place: usize, default| {
        text_options[place].map_or(Ok(default), |text| boolean(TEXT_OPTIONS[place], text))
    };
    let (case_sensitive, normalize, ascii) = (flag(0, true)?, flag(1, false)?, flag(2, false)?);
    let similarity = similarity(vector_options, ty)?;
    let is_blob = |part| column.ty.part_type(part) == Some(&CqlType::Blob);
    match ty {
        _ if *ty == CqlType::Blob || target == IndexTarget::Entries && (is_blob(0) || is_blob(1)) => {
            Err(Error::invalid("Unsupported type: blob"))
        }
        CqlType::Vector { element, .. } if **element != CqlType::Float => {
            Err(Error::invalid("SAI ANN indexes are only allowed on vector columns with float elements"))
        }
        CqlType::Vector { dimension: 1, .. } if similarity == Similarity::Cosine => {
            Err(Error::invalid("Cosine similarity is not supported for single-dimension vectors")
                .hint("Add WITH OPTIONS = {'similarity_function': 'euclidean'}."))
        }
        _ => Ok(SaiOptions { case_sensitive, normalize, ascii, similarity }),
    }
}

/// The options that change how text is compared need text, outside the primary key.
fn check_analyzed(map: &SubOptions, column: &Column, target: IndexTarget) -> Result<()> {
    if column.is_primary_key() {
        let found = map_literal(&map.to_map());
        return Err(Error::invalid(format!(
            "Analysis options are not supported on primary key columns, but found {found}"
        )));
    }
    let label = match (indexed_type(column, target), target) {
        (ty, _) if ty.is_string() => return Ok(()),
        (CqlType::Map { key, value, .. }, IndexTarget::Entries) => {
            format!(
                "'org.apache.cassandra.db.marshal.CompositeType({},{})'",
                class_name(key),
                class_name(value)
            )
        }
        (ty, _) => ty.to_string(),
    };
    Err(Error::invalid(format!("CQL type {label} cannot be analyzed.")).hint("These options are for text."))
}

fn indexed_type(column: &Column, target: IndexTarget) -> &CqlType {
    match (&column.ty, target) {
        (CqlType::Map { key, .. }, IndexTarget::Keys) => key,
        (
            CqlType::Map { value: element, .. }
            | CqlType::List { element, .. }
            | CqlType::Set { element, .. },
            IndexTarget::Values,
        ) => element,
        (whole, _) => whole,
    }
}

fn boolean(key: &str, text: &Text) -> Result<bool> {
    strict_boolean(text).ok_or_else(|| {
        let message = match text.is_empty() {
            true => format!("Empty value for boolean option '{key}'"),
            false => format!("Illegal value for boolean option '{key}': {text}"),
        };
        Error::invalid(message).at(text.span)
    })
}

/// Checks the options of a vector index, of which only the similarity function changes answers.
fn similarity(options: [Option<&Text>; 4], ty: &CqlType) -> Result<Similarity> {
    let refuse = |text: &Text, message: String| Err(Error::invalid(message).at(text.span));
    if let Some(given) = options.iter().flatten().next().filter(|_| !matches!(ty, CqlType::Vector { .. })) {
        return refuse(given, format!("CQL type {ty} cannot have vector options"));
    }
    let [connections, beam_width, function, goal] = options;
    for (given, what) in [(connections, "Maximum node connections"), (beam_width, "Construction beam width")]
    {
        if let Some(given) = given {
            return refuse(
                given,
                format!("{what} cannot be set without enabling SAI_VECTOR_ALLOW_CUSTOM_PARAMETERS"),
            );
        }
    }
    const UNKNOWN: &str = "was not recognized for index null. Valid values are:";
    if let Some(goal) = goal
        && let upper = goal.to_uppercase()
        && upper != "LATENCY"
        && upper != "RECALL"
    {
        return refuse(goal, format!("optimize_for '{upper}' {UNKNOWN} LATENCY, RECALL"));
    }
    let Some(function) = function else { return Ok(Similarity::Cosine) };
    match function.to_uppercase().as_str() {
        "COSINE" => Ok(Similarity::Cosine),
        "DOT_PRODUCT" => Ok(Similarity::DotProduct),
        "EUCLIDEAN" => Ok(Similarity::Euclidean),
        other => {
            refuse(function, format!("Similarity function {other} {UNKNOWN} EUCLIDEAN, DOT_PRODUCT, COSINE"))
        }
    }
}

/// Cassandra checks all of a table's indexes when it gets a new one or a new column, and warns for each on a vector.
pub fn warn_of_vectors(table: &Table, warnings: &mut Vec<String>) {
    const WARNING: &str =
        "SAI ANN indexes on vector columns are experimental and are not recommended for production use.
They don't yet support SELECT queries with:
 * Consistency level higher than ONE/LOCAL_ONE.
 * Paging.
 * No LIMIT clauses.
 * PER PARTITION LIMIT clauses.
 * GROUP BY clauses.
 * Aggregation functions.
 * Filters on columns without a SAI index.";
    for index in table.indexes.iter().filter(|index| index.kind != IndexKind::Legacy) {
        let ty = table.column_by_id(index.column).map(|column| indexed_type(column, index.target));
        if matches!(ty, Some(CqlType::Vector { .. })) {
            warnings.push(WARNING.to_owned());
        }
    }
}
