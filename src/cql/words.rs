//! The words of the language.

use std::borrow::Cow;

/// Whether a lower-case word can be a name only in double quotes.
#[rustfmt::skip]
pub fn is_reserved(word: &str) -> bool {
    matches!(
        word,
        "add" | "allow" | "alter" | "and" | "apply" | "asc" | "authorize" | "batch" | "begin" | "by"
            | "columnfamily" | "create" | "delete" | "desc" | "describe" | "drop" | "entries" | "execute"
            | "false" | "from" | "full" | "grant" | "if" | "in" | "index" | "infinity" | "insert" | "into"
            | "is" | "keyspace" | "limit" | "materialized" | "modify" | "nan" | "norecursive" | "not"
            | "null" | "of" | "on" | "or" | "order" | "primary" | "rename" | "revoke" | "schema" | "select"
            | "set" | "table" | "to" | "token" | "true" | "truncate" | "unlogged" | "update" | "use"
            | "using" | "view" | "where" | "with"
    )
}

pub const NATIVE_TYPES: &str = "ascii bigint blob boolean counter date decimal double duration float inet \
    int smallint text time timestamp timeuuid tinyint uuid varchar varint";

/// Keywords that can name a column, but not a function.
pub const NOT_FUNCTIONS: &str = "cast distinct json key maxwritetime ttl writetime";

/// Words that can name a column, but not a user type.
pub const NOT_TYPES: &str =
    "bitstring byte cast complex count distinct enum interval json macaddr maxwritetime ttl writetime";

/// The remaining keywords that are not reserved. Any keyword that is not may be an option's value.
pub const OTHER_KEYWORDS: &str = "access aggregate aggregates all ann as called cidrs cluster clustering \
    columnfamilies compact contains count custom datacenters default exists filtering finalfunc frozen \
    function functions group hashed identity initcond input internals keys keyspaces language like list \
    login map masked mbean mbeans nologin nosuperuser only options partition password per permission \
    permissions replace returns role roles select_masked sfunc static storage stype superuser tables trigger \
    tuple type types unmask unset user users values vector";

/// Looks for `word`, in any case, in a list of words with spaces between them.
pub fn find(list: &'static str, word: &str) -> Option<&'static str> {
    list.split(' ').find(|known| known.eq_ignore_ascii_case(word))
}

/// A name as it must be written in CQL: in double quotes, unless it reads the same without.
pub fn quote_name(name: &str) -> Cow<'_, str> {
    let plain = name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit() || b == b'_');
    if plain && !is_reserved(name) {
        Cow::Borrowed(name)
    } else {
        Cow::Owned(format!("\"{}\"", name.replace('"', "\"\"")))
    }
}

/// Text as a CQL string.
pub fn quote_string(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}
