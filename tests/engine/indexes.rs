//! A search through an index finds what filtering finds, wherever the rows lie and however replicas differ.

use ringlab::Rng;
use ringlab::shell::{CommandResult, Options, Session};

const COLUMNS: &str = "(a int, b int, c int, s int static, v int, l list<int>, e set<int>, m map<int, int>,
    PRIMARY KEY ((a, b), c))";
const TARGETS: [&str; 9] = ["b", "c", "s", "v", "l", "e", "m", "keys(m)", "entries(m)"];

fn run(session: &mut Session, text: &str) -> CommandResult {
    let mut results = session.run(text);
    for result in &results {
        assert!(result.error.is_none(), "{}\n{}", result.input(), result.text());
    }
    results.pop().unwrap()
}

fn cluster() -> Session {
    let mut session = Session::new(Options::with_nodes(4)).unwrap();
    run(
        &mut session,
        "CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3}; USE ks;
         CONSISTENCY QUORUM; sim set hinted_handoff_enabled false",
    );
    session
}

fn change(rng: &mut Rng) -> String {
    let [a, b, c, x, y] = [2, 3, 5, 4, 4].map(|count| rng.u32(..count));
    let (partition, row) =
        (format!("WHERE a = {a} AND b = {b}"), format!("WHERE a = {a} AND b = {b} AND c = {c}"));
    match rng.u32(..12) {
        0 => format!("UPDATE @ SET s = {x} {partition};"),
        1 => format!("UPDATE @ SET l = l + [{x}], e = e + {{{y}}}, m[{x}] = {y} {row};"),
        2 => format!("UPDATE @ SET e = e - {{{y}}}, m = m - {{{x}}} {row};"),
        3 => format!("UPDATE @ SET l = [{x}], e = {{{x}, {y}}}, m = {{{y}: {x}}} {row};"),
        4 => format!("DELETE v FROM @ {row};"),
        5 => format!("DELETE FROM @ {};", if x > 0 { &row } else { &partition }),
        6 => format!("DELETE FROM @ {partition} AND c > {c};"),
        _ => format!("INSERT INTO @ (a, b, c, v) VALUES ({a}, {b}, {c}, {x});"),
    }
}

fn relation(target: &str, is_sai: bool, rng: &mut Rng) -> String {
    let [x, y] = [4, 4].map(|count| rng.u32(..count));
    match target {
        "l" | "e" | "m" => format!("{target} CONTAINS {x}"),
        "keys(m)" => format!("m CONTAINS KEY {x}"),
        "entries(m)" => format!("m[{x}] = {y}"),
        _ if is_sai && rng.bool() => format!("{target} > {x} AND {target} <= {}", x + y),
        _ => format!("{target} = {x}"),
    }
}

#[test]
fn a_search_finds_what_filtering_finds() {
    let mut found = 0;
    for seed in 0..2 * TARGETS.len() {
        let (mut session, rng) = (cluster(), &mut Rng::with_seed(seed as u64));
        let (target, is_sai) = (TARGETS[seed / 2], seed % 2 == 1);
        let using = if is_sai { "USING 'sai'" } else { "" };
        run(
            &mut session,
            &format!(
                "CREATE TABLE plain {COLUMNS}; CREATE TABLE t {COLUMNS}; CREATE INDEX ON t ({target}) {using};"
            ),
        );
        for _ in 0..25 {
            let [absent, other] = [(); 2].map(|()| rng.u32(1..=4));
            run(&mut session, &format!("sim stop node{absent}"));
            for _ in 0..4 {
                let change = change(rng);
                run(&mut session, &(change.replace('@', "plain") + &change.replace('@', "t")));
            }
            let chore = ["flush", "compact", "status"][rng.u32(..3) as usize];
            let page = rng.u32(1..5);
            run(
                &mut session,
                &format!("sim start node{absent}\nnodetool -h node{other} {chore}\nPAGING {page}"),
            );
            let relation = relation(target, is_sai, rng);
            let searched = run(&mut session, &format!("SELECT * FROM t WHERE {relation};"));
            let filtered =
                run(&mut session, &format!("SELECT * FROM plain WHERE {relation} ALLOW FILTERING;"));
            assert_eq!(searched.text(), filtered.text(), "seed {seed}: {relation}");
            found += searched.printed_rows().count();
        }
    }
    assert!(found > 400, "only {found} rows were found");
}

#[test]
fn a_search_reads_only_the_rows_that_are_listed() {
    for (partitions, flush) in [(1, "flush"), (1, "status"), (200, "flush"), (200, "status")] {
        let mut session = cluster();
        let found = run(
            &mut session,
            &format!(
                "CREATE TABLE t (k int, c int, v int, PRIMARY KEY (k, c)); CREATE INDEX ON t (v);
                 sim load t --rows 2000 --partitions {partitions} --set v=1..100
                 nodetool -h all {flush}
                 CONSISTENCY ONE; SELECT * FROM t WHERE v = 7;"
            ),
        );
        assert_eq!(found.printed_rows().count(), 20);
        let read = run(&mut session, "sim measure rows-read").printed_rows().next().unwrap();
        assert_eq!(read.last().unwrap().as_deref(), Some("20"));
    }
}

#[test]
fn a_search_pages_through_many_rows_of_one_partition() {
    let found = run(
        &mut cluster(),
        "CREATE TABLE t (k int, c int, v int, PRIMARY KEY (k, c)); CREATE INDEX ON t (v);
         sim load t --rows 900 --partitions 1 --set v=1..3
         nodetool -h all flush
         sim load t --rows 300 --partitions 1 --set v=1..3
         SELECT * FROM t WHERE v = 2;",
    );
    assert_eq!(found.printed_rows().count(), 400);
}
