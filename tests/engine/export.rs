//! `sim export`. The files beside the sources are what it writes.

use ringlab::shell::{Notice, Options, Session};

/// Runs a script that must not fail, and gives all that it printed.
fn run(session: &mut Session, script: &str) -> String {
    let results = session.run(script);
    results
        .iter()
        .for_each(|result| assert!(result.error.is_none(), "{}\n{}", result.input(), result.text()));
    results.iter().map(|result| result.text()).collect()
}

fn cluster(script: &str) -> Session {
    let mut session = Session::new(Options::default()).unwrap();
    run(&mut session, script);
    session
}

fn export(session: &mut Session, kind: &str) -> String {
    session.enqueue(&format!("sim export {kind}"));
    while session.tick() {}
    let download = session.notices.drain(..).find_map(|notice| match notice {
        Notice::Download(_, bytes) => String::from_utf8(bytes).ok(),
        _ => None,
    });
    download.unwrap()
}

#[test]
fn an_exported_script_gives_the_same_rows_and_schema() {
    let mut source = cluster(include_str!("export/source.cql"));
    let hash = source.world.state_hash();
    let script = export(&mut source, "cql");
    assert_eq!(source.world.state_hash(), hash);
    expect_test::expect_file!["export/ringlab.cql"].assert_eq(&script);
    let queries = include_str!("export/queries.cql");
    assert_eq!(run(&mut cluster(&script), queries), run(&mut source, queries));
}

#[test]
fn compact_tables_are_exported_although_describe_comments_them_out() {
    let mut source = cluster(
        "CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
        CREATE TABLE k.flat (k int PRIMARY KEY, v int) WITH COMPACT STORAGE;
        CREATE TABLE k.keys (k int, c int, PRIMARY KEY (k, c)) WITH COMPACT STORAGE;
        INSERT INTO k.flat (k, v) VALUES (1, 2);
        INSERT INTO k.keys (k, c) VALUES (3, 4);",
    );
    let queries = "DESCRIBE KEYSPACE k; SELECT * FROM k.flat; SELECT * FROM k.keys;";
    assert_eq!(run(&mut cluster(&export(&mut source, "cql")), queries), run(&mut source, queries));
}

#[test]
fn it_has_the_rows_of_the_replicas_whether_up_or_down_and_no_stale_ones() {
    let mut session = cluster(
        "sim cluster --nodes 2 --partitioner toy
        sim set hinted_handoff_enabled false
        CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 2};
        CREATE TABLE k.t (k int PRIMARY KEY, a text, b text) WITH gc_grace_seconds = 0;
        INSERT INTO k.t (k, a) VALUES (10, 'stale');
        sim add --token 20
        DELETE FROM k.t WHERE k = 10;
        sim wait 5s
        nodetool -h all flush
        nodetool -h all compact
        sim stop node3
        UPDATE k.t SET a = 'one' WHERE k = 15;
        sim start node3
        sim stop node1
        UPDATE k.t SET b = 'other' WHERE k = 15;",
    );
    let script = export(&mut session, "cql");
    assert!(script.ends_with(";\n\nUPDATE k.t SET a = 'one', b = 'other' WHERE k = 15;\n"), "{script}");
}

#[test]
fn a_compose_file_has_the_topology_and_the_changed_settings() {
    let mut session = cluster(
        "sim cluster --dc east:2 --dc no:1 --racks 2 --tokens 2
        sim set hinted_handoff_enabled false
        sim set compaction_throughput 16MiB
        sim set commitlog_sync batch
        sim set size_scale 100",
    );
    expect_test::expect_file!["export/ringlab-compose.yaml"].assert_eq(&export(&mut session, "compose"));
    let refused = session.run("sim cluster --dc '${HOME}/e:1'; sim export compose");
    assert!(refused[1].text().contains("cannot take '${HOME}/e'"));
}
