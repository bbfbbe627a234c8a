//! The language as a user meets it: splitting, syntax errors and their fixes, limits, `DESCRIBE` and
//! completion. What a real server accepts and refuses is in `tests/conformance/language`.

use ringlab::error::Error;
use ringlab::protocol::ErrorKind;
use ringlab::schema::Schema;
use ringlab::shell::complete::complete;
use ringlab::shell::{Options, Session};
use ringlab::{Rng, cql};

const SHOP: &str = "
    CREATE KEYSPACE shop WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
    USE shop;
    CREATE TYPE address (street text, city text);
    CREATE TABLE users (id int PRIMARY KEY, name text, \"Nick\" text, home address, tags frozen<set<text>>);
    CREATE TABLE visits (page text, at int, n int, PRIMARY KEY (page, at));";

fn empty() -> Session {
    Session::new(Options::with_nodes(1)).unwrap()
}

/// What the commands print. All must succeed.
fn run(session: &mut Session, text: &str) -> String {
    let results = session.run(text);
    for result in &results {
        assert_eq!(result.error, None, "{}", result.input());
    }
    results.iter().map(|result| result.text()).collect()
}

fn shop() -> Session {
    let mut session = empty();
    run(&mut session, SHOP);
    session
}

fn refusal(session: &mut Session, statement: &str) -> Error {
    session.run(statement).remove(0).error.unwrap_or_else(|| panic!("accepted: {statement}"))
}

fn script(name: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/conformance/language/{name}.cql", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

#[test]
fn a_statement_ends_at_the_first_semicolon_outside_quotes_comments_and_batches() {
    for statement in [
        "SELECT 'a;''b', \"c;\", $$d;'$$ FROM t;",
        "SELECT a -- no;\n, b // no;\n /* no; */ FROM t WHERE a = 1 - 2 / 3;",
        "/* x */ begin batch INSERT INTO t (a) VALUES ('apply batch;'); APPLY BATCH ;",
        ";",
    ] {
        assert_eq!(
            cql::statement_end(&format!("{statement} SELECT 1;")),
            Some(statement.len()),
            "{statement}"
        );
    }
    for unfinished in
        ["SELECT 1", "SELECT ';", "SELECT $$;", "SELECT /* ;", "SELECT -- ;", "BEGIN BATCH a; b;"]
    {
        assert_eq!(cql::statement_end(unfinished), None, "{unfinished}");
    }
}

#[test]
fn a_syntax_error_says_what_was_expected_and_points_at_what_was_found() {
    for (statement, spot, message) in [
        ("SELECT * users", "users", "Expected FROM, but found 'users'"),
        ("SELECT * FROM", "FROM", "Expected a table, but the statement ends"),
        ("INSERT INTO t (a b) VALUES (1)", "b", "Expected ',' or ')', but found 'b'"),
        ("SELECT * FROM t LIMIT 'x'", "'x'", "Expected a whole number, but found 'x'"),
        ("SELECT * FROM t WHERE a = 'O'Brien'", "Brien", "Expected AND, GROUP BY, ORDER BY, PER PARTITION"),
        ("SELECT * FROM t WHERE a = 'open", "'open", "This string is never closed"),
        ("SELECT * FROM t WHERE a = ‘x’", "‘", "‘ is a curly quote"),
        ("SELECT * FROM t WHERE a = 123e4567-e89b-12d3", "123e4567-e89b-12d3", "123e4567-e89b-12d3 is not a"),
    ] {
        let error = cql::parse(statement).unwrap_err();
        let span = error.span.unwrap();
        assert_eq!(error.kind, ErrorKind::SyntaxError);
        assert!(error.message.starts_with(message), "{statement}: {error}");
        assert_eq!(&statement[span.start as usize..span.end as usize], spot);
    }
}

#[test]
fn habits_from_sql_get_a_hint() {
    for (statement, hint) in [
        ("SELECT * FROM a WHERE x = 1 OR x = 2", "no OR"),
        ("SELECT * FROM a JOIN b ON a.x = b.x", "no joins"),
        ("SELECT * FROM a WHERE x IN (SELECT x FROM b)", "subqueries"),
        ("SELECT * FROM a WHERE x BETWEEN 1 AND 2", "both bounds"),
        ("SELECT * FROM a WHERE x IS NULL", "nothing for a null"),
        ("SELECT * FROM a LIMIT 1 ORDER BY x", "in this order"),
        ("SELECT * FROM a WHERE day = 2025-01-31", "single quotes"),
        ("CREATE DATABASE a", "keyspace"),
        ("CREATE TABLE a (x varchar(20) PRIMARY KEY)", "no length"),
        ("CREATE TABLE a (x int NOT NULL)", "NOT NULL"),
        ("INSERT INTO a VALUES (1)", "names its columns"),
        ("INSERT INTO a (x) VALUES (1), (2)", "one row"),
        ("DELETE FROM a;", "TRUNCATE"),
        ("ALTER TABLE a ADD COLUMN x int", "leaves out the word"),
        ("ALTER TABLE a WITH CLUSTERING ORDER BY (x DESC)", "is fixed"),
        ("CREATE TABLE a (x int, y int PRIMARY KEY (x))", "a comma"),
        ("CREATE TABLE a (x int PRIMARY KEY, from text)", "reserved word"),
        ("CREATE TABLE a (x int, FOREIGN KEY (x))", "no constraints"),
        ("CREATE KEYSPACE my-shop", "hyphen"),
        ("SELECT TOP 5 * FROM a", "LIMIT"),
        ("UPDATE a SET x = x * 2", "does not read"),
        ("UPDATE a SET x = 1 AND y = 2", "commas"),
        ("UPDATE a SET x = 'it\\'s'", "twice"),
    ] {
        let error = cql::parse(statement).unwrap_err();
        assert!(error.hint.as_ref().is_some_and(|given| given.contains(hint)), "{statement}: {error:?}");
    }
}

#[test]
fn each_offered_fix_gives_a_statement_that_runs() {
    for statement in [
        "SELECT * FORM users",
        "SELECT name, FROM users",
        "SELECT * FROM users WERE id = 1",
        "SELECT * FROM users WHERE id == 1",
        "SELECT * FROM users SELECT * FROM users",
        "DELETE * FROM users WHERE id = 1",
        "INSERT INTO users (id, name) VALUES (1, ‘Ada’)",
        "INSERT INTO users (id, name) VALUES (1, “Ada”)",
        "INSERT INTO users (id, name) VALUES (1, \"O'Brien\")",
        "INSERT INTO users (id, name) VALUES (1, Ada)",
        "CREATE TABLE t (k int PRIMARY KEY, order int)",
        "CREATE TABLE t (k int PRIMARY KEY, v string)",
        "CREATE TABLE t (k int PRIMARY KEY, v adress)",
        "CREATE TABLE t (k int PRIMARY KEY, v list<address>)",
        "CREATE TABLE t (k set<int> PRIMARY KEY)",
        "CREATE TABLE t (name text, PRIMARY KEY (nmae))",
        "CREATE TABLE t (k int PRIMARY KEY) WITH dclocal_read_repair_chance = 0.1",
        "CREATE TABLE t (k int PRIMARY KEY) WITH read_repair_chance = 0.0 AND comment = ''",
        "CREATE TABLE t (k int PRIMARY KEY) WITH comment = '' AND read_repair_chance = 0.0 AND cdc = false",
        "CREATE TYPE t (a address)",
        "ALTER TABLE users WITH gc_grace_second = 1",
        "ALTER TABLE users WITH read_repair = NONE",
        "ALTER TABLE users WITH compaction = {'class': 'DateTieredCompactionStrategy'}",
        "ALTER TABLE users WITH compaction = {'class': 'LevelledCompactionStrategy'}",
        "ALTER TABLE users WITH compaction = {'class': 'SizeTieredCompactionStrategy', 'min_treshold': 2}",
        "ALTER TABLE users WITH compression = {'sstable_compression': 'LZ4Compressor'}",
        "ALTER TABLE usres ADD v int",
        "ALTER TABLE users DROP nick",
        "CREATE INDEX ON users (tags)",
        "CREATE KEYSPACE k WITH replication = {'class': 'NetworkTopologyStrategy', 'dc1': 1}",
        "CREATE KEYSPACE k WITH replication = {'class': 'simplestrategy', 'replication_factor': 1}",
        "CREATE MATERIALIZED VIEW v AS SELECT * FROM visits PRIMARY KEY (n, page, at)",
        "DESCRIBE TABLE vists",
    ] {
        let (mut session, mut text) = (shop(), statement.to_owned());
        let fix =
            refusal(&mut session, statement).fix.clone().unwrap_or_else(|| panic!("no fix: {statement}"));
        text.replace_range(fix.span.start as usize..fix.span.end as usize, &fix.replacement);
        run(&mut session, &text);
    }
}

#[test]
fn valid_cql_that_is_left_out_says_so_and_changes_nothing() {
    let mut session = shop();
    let before = run(&mut session, "DESCRIBE SCHEMA");
    for statement in [
        "CREATE OR REPLACE FUNCTION f (a int) CALLED ON NULL INPUT RETURNS int LANGUAGE java AS $$ return a; $$",
        "CREATE AGGREGATE a (int) SFUNC f STYPE int",
        "CREATE TRIGGER t ON users USING 'com.example.Audit'",
        "CREATE ROLE ada WITH PASSWORD = 'x' AND LOGIN = true",
        "ALTER USER ada WITH PASSWORD 'y'",
        "GRANT SELECT ON users TO ada",
        "LIST ALL PERMISSIONS OF ada",
        "ALTER TABLE users ALTER name MASKED WITH mask_default()",
        "CREATE TABLE t (k int PRIMARY KEY, v text MASKED WITH DEFAULT)",
        "CREATE TABLE t (k int PRIMARY KEY, v 'DynamicCompositeType')",
        "CREATE CUSTOM INDEX ON users (name) USING 'org.apache.cassandra.index.sasi.SASIIndex'",
        "SELECT * FROM system_traces.events",
        "DESCRIBE TABLE system.paxos",
        "INSERT INTO system.local (key) VALUES ('x')",
        "TRUNCATE system_schema.tables",
    ] {
        assert_eq!(refusal(&mut session, statement).kind, ErrorKind::NotSimulated, "{statement}");
    }
    assert_eq!(run(&mut session, "DESCRIBE SCHEMA"), before);
}

#[test]
fn deep_nesting_is_refused_before_the_stack_runs_out() {
    for (start, repeated) in [
        ("SELECT * FROM t WHERE a = ", "("),
        ("SELECT * FROM t WHERE a = ", "{1: ["),
        ("SELECT * FROM t WHERE a = ", "f("),
        ("SELECT * FROM t WHERE a = ", "(int)"),
        ("SELECT * FROM t WHERE a = ", "cast("),
        ("SELECT * FROM t WHERE a = ", "1 + "),
        ("SELECT * FROM t WHERE ", "("),
        ("SELECT ", "- "),
        ("SELECT a", ".b"),
        ("ALTER TABLE t ADD a ", "list<"),
    ] {
        let text = format!("{start}{}", repeated.repeat(10_000));
        assert_eq!(cql::parse(&text).unwrap_err().kind, ErrorKind::Limit, "{start}{repeated}");
    }
}

#[test]
fn user_types_cannot_double_without_end() {
    let mut session = shop();
    run(&mut session, "CREATE TYPE t0 (a int)");
    let doubling = (1..40).map(|n| format!("CREATE TYPE t{n} (a frozen<t{0}>, b frozen<t{0}>)", n - 1));
    let error = doubling.into_iter().find_map(|statement| session.run(&statement).remove(0).error);
    assert_eq!(error.unwrap().kind, ErrorKind::Limit);
}

#[test]
fn damaged_statements_get_errors_that_point_inside_them() {
    let source = ["grammar", "views", "create_table", "compaction_options", "indexes", "describe"]
        .map(script)
        .concat();
    let lines: Vec<&str> = source.lines().collect();
    let mut words: Vec<&str> = cql::tokens(&source).map(|token| token.text(&source)).collect();
    words.extend(["'", "\"", "$$", "/*", "é", "“", "-", "µ"].repeat(100));
    let (mut rng, mut session) = (Rng::with_seed(1), shop());
    let mut pick = |count: usize| rng.u32(..count as u32) as usize;
    for _ in 0..5_000 {
        let mut text = lines[pick(lines.len())].to_owned();
        let start = text.floor_char_boundary(pick(text.len() + 1));
        text.replace_range(start..text.floor_char_boundary(start + pick(8)), words[pick(words.len())]);
        let offered =
            complete(&text, pick(text.len() + 1), session.world.schema(), Some("shop"), &["sim wait"]);
        assert!(text.is_char_boundary(offered.from as usize));
        for result in session.run(&text) {
            let Some(error) = &result.error else { continue };
            for span in error.span.into_iter().chain(error.fix.as_ref().map(|fix| fix.span)) {
                assert!(
                    result.input().get(span.start as usize..span.end as usize).is_some(),
                    "{text}: {error:?}"
                );
            }
        }
    }
}

#[test]
fn what_describe_prints_builds_the_same_schema() {
    for name in ["describe", "indexes", "views", "user_types", "table_options", "keywords", "alter_table"] {
        let (mut first, mut second) = (empty(), empty());
        first.run(&script(name));
        // Cassandra cannot rebuild these two either: ALTER TYPE put a duration into the table's key, and
        // the type's name is printed without its quotes.
        first.run("DROP TABLE IF EXISTS d.p1; DROP TYPE IF EXISTS d.\"int\";");
        let printed = run(&mut first, "DESCRIBE SCHEMA");
        run(&mut second, &printed);
        assert!(printed.contains("CREATE TABLE"));
        assert_eq!(run(&mut second, "DESCRIBE SCHEMA"), printed, "{name}");
    }
}

#[test]
fn each_node_lists_the_others_as_its_peers() {
    let mut session = Session::new(Options::with_nodes(3)).unwrap();
    run(&mut session, "sim coordinator node2");
    let mut addresses = |query| {
        let mut found: Vec<_> = session.run(query)[0].printed_rows().flatten().flatten().collect();
        found.sort();
        found
    };
    assert_eq!(addresses("SELECT listen_address FROM system.local"), ["127.0.0.2"]);
    assert_eq!(addresses("SELECT peer FROM system.peers"), ["127.0.0.1", "127.0.0.3"]);
    assert_eq!(addresses("SELECT native_address FROM system.peers_v2"), ["127.0.0.1", "127.0.0.3"]);
}

/// What is offered where `|` stands.
fn offered(schema: &Schema, text: &str) -> String {
    let commands = ["nodetool flush", "nodetool status", "sim wait"];
    let found = complete(&text.replace('|', ""), text.find('|').unwrap(), schema, Some("shop"), &commands);
    found.options.iter().map(|option| option.text.as_str()).collect::<Vec<_>>().join(", ")
}

#[test]
fn completion_follows_the_grammar_and_the_schema() {
    let session = shop();
    for (text, expected) in [
        ("SEL|", "SELECT"),
        ("SELECT * FROM users; ins|", "insert into"),
        ("SELECT * FROM v|", "visits"),
        ("SELECT * FROM shop.|", "users, visits"),
        ("SELECT * FROM system.pe|", "peers, peers_v2"),
        ("SELECT pa| FROM visits; SELECT * FROM users", "page"),
        ("SELECT home.| FROM users", "street, city"),
        ("SELECT * FROM users WHERE n|", "\"Nick\", name"),
        ("SELECT * FROM users WHERE id = 1 AL|", "ALLOW FILTERING"),
        ("INSERT INTO visits (page, |", "page, at, n"),
        ("UPDATE users SET name = to_j|", "to_json"),
        ("BEGIN BATCH DELETE FROM users WHERE id = 1; UPDATE visits SET |", "page, at, n"),
        ("CREATE TABLE t (k ad|", "address"),
        ("ALTER TABLE users WITH gc|", "gc_grace_seconds"),
        ("ALTER TABLE users WITH compaction = {'class': 'Lev|", "'LeveledCompactionStrategy"),
        ("nodetool |", "flush, status"),
        ("sim wait 1d\nnodetool flush sh|", "shop"),
        ("SELECT * FROM users WHERE name = 'na|", ""),
        ("SELECT * FROM users -- wh|", ""),
    ] {
        assert_eq!(offered(session.world.schema(), text), expected, "{text}");
    }
}
