//! What people who know SQL, or are new to CQL, tend to write, and what to tell them.

use super::words;

pub const NO_JOINS: &str = "CQL has no joins or subqueries: a query reads one table. Store what is read \
    together in one table, even if that repeats data.";
pub const APOSTROPHES: &str = "Inside a string, an apostrophe is written twice: 'O''Brien'.";
pub const NO_CONSTRAINTS: &str = "CQL has no constraints or default values: a write never reads first, so it \
    could not check them. For generated keys, use the type uuid and the function uuid().";

/// The token before, the token that could not be taken, and the advice. Each of the first two is a
/// list of choices, or empty for any token.
#[rustfmt::skip]
const HABITS: [(&str, &str, &str); 22] = [
    ("is", "null", "Cassandra stores nothing for a null, so it cannot search for one."),
    ("column", "", "CQL leaves out the word COLUMN: ALTER TABLE t ADD c int, ALTER TABLE t DROP c."),
    ("rename", "to", "A table keeps its name for good. RENAME a TO b is for columns of the primary key."),
    ("clustering", "order", "The clustering order is fixed when a table is created: SSTables are sorted by it."),
    ("key", "(", "A primary key in parentheses is an item of its own, so a comma comes before PRIMARY KEY."),
    ("top", "", "CQL has no TOP. End the query with LIMIT."),
    ("distinct", "", "DISTINCT comes only straight after SELECT, and lists partitions."),
    ("ttl timestamp", "=", "USING takes no equals sign: USING TTL 60."),
    ("?", "?", "This looks like a blank for you to fill in."),
    ("= , (", "..", "This looks like a blank for you to fill in."),
    ("= , ( [", ".", "A number starts with a digit: 0.5."),
    ("", "or", "CQL has no OR. Use IN for several values of one column, or run one query for each case."),
    ("", "join inner left right cross outer natural union select", NO_JOINS),
    ("", "between", "CQL has no BETWEEN. Write both bounds: c >= 1 AND c <= 9."),
    ("", "having", "CQL has no HAVING. Filter the groups in your application."),
    ("", "offset", "CQL has no OFFSET. Go on from the last row seen: WHERE clustering_column > its value."),
    ("", "database databases schema", "What SQL calls a database is a keyspace in CQL."),
    ("foreign unique constraint check", "", NO_CONSTRAINTS),
    ("", "foreign references unique auto_increment default check constraint", NO_CONSTRAINTS),
    ("", "not", "CQL has no NOT, NOT IN or NOT NULL: it finds rows by what they hold, not by what they lack."),
    ("", "commit rollback transaction", "CQL has no transactions. BEGIN BATCH groups writes; IF makes one conditional."),
    ("", "using", "USING comes last in an INSERT, before SET in an UPDATE, and before WHERE in a DELETE."),
];

pub fn advice(previous: &str, found: &str) -> Option<&'static str> {
    let fits = |choices: &'static str, token| choices.is_empty() || words::find(choices, token).is_some();
    HABITS
        .iter()
        .find(|(before, at, _)| fits(before, previous) && fits(at, found))
        .map(|(.., advice)| *advice)
}
