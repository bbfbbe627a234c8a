//! Queries beside a plain model of what they should return, and the help that a refusal gives.

use std::collections::BTreeSet;

use ringlab::Rng;
use ringlab::error::Error;
use ringlab::protocol::ErrorKind;
use ringlab::shell::{Options, Session};

fn session(nodes: u32, schema: &str) -> Session {
    let mut session = Session::new(Options::with_nodes(nodes)).unwrap();
    let replication = format!("{{'class': 'SimpleStrategy', 'replication_factor': {nodes}}}");
    run(&mut session, &format!("CREATE KEYSPACE ks WITH replication = {replication}; USE ks; {schema}"));
    session
}

/// The rows of the last command. All must succeed.
fn run(session: &mut Session, text: &str) -> Vec<Vec<Option<String>>> {
    let results = session.run(text);
    for result in &results {
        assert_eq!(result.error, None, "{}", result.input());
    }
    results.last().unwrap().printed_rows().collect()
}

fn refusal(session: &mut Session, statement: &str) -> Error {
    session.run(statement).remove(0).error.unwrap_or_else(|| panic!("accepted: {statement}"))
}

fn numbers(rows: Vec<Vec<Option<String>>>) -> Vec<Vec<u8>> {
    rows.into_iter().map(|row| row.into_iter().map(|cell| cell.unwrap().parse().unwrap()).collect()).collect()
}

#[test]
fn tuple_ranges_compare_values_whatever_the_clustering_order() {
    let mut rng = Rng::with_seed(1);
    for directions in 0..8 {
        let descending = |place: usize| directions >> place & 1 == 1;
        let [a, b, c] = [0, 1, 2].map(|place| if descending(place) { "DESC" } else { "ASC" });
        let mut session = session(
            1,
            &format!(
                "CREATE TABLE t (k int, a int, b int, c int, v int, PRIMARY KEY (k, a, b, c))
                     WITH CLUSTERING ORDER BY (a {a}, b {b}, c {c});
                 UPDATE t SET v = 0 WHERE k = 0 AND a IN (0, 1, 2) AND b IN (0, 1, 2) AND c IN (0, 1, 2);"
            ),
        );
        let stored = numbers(run(&mut session, "SELECT a, b, c FROM t;"));
        assert_eq!(stored.len(), 27);
        for _ in 0..40 {
            let (mut query, mut expected) = ("SELECT a, b, c FROM t WHERE k = 0".to_owned(), stored.clone());
            for operator in [["<", "<="][rng.u64(..2) as usize], [">", ">="][rng.u64(..2) as usize]] {
                let edge: Vec<u8> = (0..rng.u8(1..=3)).map(|_| rng.u8(..3)).collect();
                let values: Vec<String> = edge.iter().map(u8::to_string).collect();
                let columns = ["a", "b", "c"][..edge.len()].join(", ");
                query += &format!(" AND ({columns}) {operator} ({})", values.join(", "));
                expected.retain(|row| {
                    operator.contains(['<', '=', '>'][(row[..edge.len()].cmp(&edge) as i8 + 1) as usize])
                });
            }
            assert_eq!(
                numbers(run(&mut session, &format!("{query};"))),
                expected,
                "{query}, order {a} {b} {c}"
            );
        }
    }
}

fn random_write(rng: &mut Rng) -> String {
    let (k, c, v, w) = (rng.u8(..4), rng.u8(..4), rng.u8(..3), rng.u8(..3));
    let (row, at) = (format!("WHERE k = {k} AND c = {c}"), format!("USING TIMESTAMP {}", rng.u8(..40)));
    match rng.u8(..16) {
        0..5 => format!("INSERT INTO t (k, c, v, w) VALUES ({k}, {c}, {v}, {w}) {at};"),
        5..8 => format!("UPDATE t {at} SET v = {v} {row};"),
        8..10 => format!("UPDATE t {at} SET w = {w} {row};"),
        10 => format!("UPDATE t {at} SET s = {v} WHERE k = {};", k + w),
        11 => format!("DELETE v FROM t {at} {row};"),
        12 => format!("DELETE FROM t {at} {row};"),
        13 => format!("DELETE FROM t {at} WHERE k = {k} AND c > {c};"),
        14 => format!("DELETE FROM t USING TIMESTAMP {} WHERE k = {k};", rng.u8(..10)),
        _ => "nodetool flush".to_owned(),
    }
}

const TABLE: &str = "CREATE TABLE t (k int, c int, s int static, v int, w int, PRIMARY KEY (k, c));";

#[test]
fn a_view_holds_what_its_base_holds_in_whatever_order_writes_come() {
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let view = |name, filter, key| {
            format!(
                "CREATE MATERIALIZED VIEW {name} AS SELECT k, c, v, w FROM t
                 WHERE k IS NOT NULL AND {filter} PRIMARY KEY ({key});"
            )
        };
        let views =
            view("by_v", "c IS NOT NULL AND v IS NOT NULL", "v, k, c") + &view("by_c", "c > 0", "c, k");
        let mut session = session(1, &format!("{TABLE} {views}"));
        for _ in 0..60 {
            let write = random_write(&mut rng);
            run(&mut session, &write);
            for (view, filter) in [("by_v", "v >= 0"), ("by_c", "c > 0")] {
                let [base, held] =
                    [format!("t WHERE {filter} ALLOW FILTERING"), view.to_owned()].map(|source| {
                        BTreeSet::from_iter(run(
                            &mut session,
                            &format!("SELECT k, c, v, w, writetime(w) FROM {source};"),
                        ))
                    });
                assert_eq!(held, base, "{view}, seed {seed}, after {write}");
            }
        }
    }
}

#[test]
fn the_size_of_a_page_never_changes_a_result() {
    const QUERIES: [&str; 12] = [
        "SELECT * FROM t;",
        "SELECT * FROM t LIMIT 5;",
        "SELECT * FROM t PER PARTITION LIMIT 2 LIMIT 7;",
        "SELECT * FROM t WHERE k IN (4, 2, 0, 1) PER PARTITION LIMIT 3;",
        "SELECT * FROM t WHERE k = 1 ORDER BY c DESC LIMIT 3;",
        "SELECT * FROM t WHERE v = 1 PER PARTITION LIMIT 1 ALLOW FILTERING;",
        "SELECT * FROM t WHERE s > 0 ALLOW FILTERING;",
        "SELECT DISTINCT k, s FROM t;",
        "SELECT DISTINCT k FROM t LIMIT 3;",
        "SELECT count(*), sum(v) FROM t;",
        "SELECT k, count(*), max(w) FROM t GROUP BY k LIMIT 4;",
        "SELECT k, c, count(*) FROM t GROUP BY k, c PER PARTITION LIMIT 2;",
    ];
    for seed in 0..6 {
        let mut rng = Rng::with_seed(seed);
        let mut session = session(3, &format!("{TABLE} CONSISTENCY QUORUM"));
        for _ in 0..40 {
            run(&mut session, &random_write(&mut rng));
        }
        for query in QUERIES {
            let whole = run(&mut session, &format!("PAGING OFF\n{query}"));
            for size in 1..4 {
                assert_eq!(
                    run(&mut session, &format!("PAGING {size}\n{query}")),
                    whole,
                    "{query} by {size}, seed {seed}"
                );
            }
        }
    }
}

#[test]
fn every_recorded_refusal_has_a_hint() {
    let (mut refusals, mut bare) = (0, Vec::new());
    for entry in std::fs::read_dir("tests/conformance/queries").unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "cql") {
            let mut session = Session::new(Options::with_nodes(1)).unwrap();
            for result in session.run(&std::fs::read_to_string(path).unwrap()) {
                if let Some(error) = result.error.as_ref().filter(|error| error.kind == ErrorKind::Invalid) {
                    bare.extend(error.hint.is_none().then(|| format!("{}: {error}", result.input())));
                    refusals += 1;
                }
            }
        }
    }
    assert!(bare.is_empty(), "{}", bare.join("\n"));
    assert!(refusals > 500);
}

#[test]
fn an_offered_fix_makes_the_statement_run() {
    let mut session = session(
        1,
        r#"CREATE TYPE place (street text);
           CREATE TABLE "Users" (id int, a int, b int, email text, home place, PRIMARY KEY (id, a, b));
           CREATE TABLE hits (page text PRIMARY KEY, total counter);"#,
    );
    for statement in [
        "SELECT * FROM Users;",
        "SELECT * FROM kss.hits;",
        "SELECT * FROM hist;",
        "USE KSS;",
        r#"SELECT * FROM "Users" WHERE di = 1;"#,
        r#"SELECT * FROM "Users" WHERE email = 'a' LIMIT 1;"#,
        r#"SELECT * FROM "Users" WHERE id = 1 AND b = 1 -- a comment
           ;"#,
        r#"SELECT * FROM "Users" WHERE id = 1 AND a > 1 AND b > 1;"#,
        r#"UPDATE "Users" SET home.stret = 'x' WHERE id = 1 AND a = 1 AND b = 1;"#,
        "UPDATE hits SET total = 5 WHERE page = 'a';",
    ] {
        let fix =
            refusal(&mut session, statement).fix.clone().unwrap_or_else(|| panic!("no fix: {statement}"));
        let mut fixed = statement.to_owned();
        fixed.replace_range(fix.span.start as usize..fix.span.end as usize, &fix.replacement);
        run(&mut session, &fixed);
    }
}

#[test]
fn the_index_that_a_hint_proposes_answers_the_query() {
    let table =
        "CREATE TABLE t (k int PRIMARY KEY, v int, s set<int>, m map<int, int>, f frozen<list<int>>);";
    for relation in
        ["v = 1", "v > 1", "s CONTAINS 1", "m CONTAINS 1", "m CONTAINS KEY 1", "m[1] = 1", "f = [1]"]
    {
        let (mut session, query) = (session(1, table), format!("SELECT * FROM t WHERE {relation};"));
        let hint = refusal(&mut session, &query).hint.clone().unwrap();
        let create = &hint[hint.find("CREATE INDEX").unwrap()..=hint.find(';').unwrap()];
        run(&mut session, &format!("{create} {query}"));
    }
}

#[test]
fn lists_after_in_that_multiply_too_far_are_refused_and_write_nothing() {
    let mut session = session(1, TABLE);
    let list = (0..400).map(|number| number.to_string()).collect::<Vec<_>>().join(", ");
    let error = refusal(&mut session, &format!("UPDATE t SET v = 1 WHERE k IN ({list}) AND c IN ({list});"));
    assert_eq!(error.kind, ErrorKind::Limit);
    assert!(run(&mut session, "SELECT * FROM t;").is_empty());
}
