//! Scripts as courses print them: transcripts, wrappers, and files that run other files.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use ringlab::Bytes;
use ringlab::protocol::{ErrorKind, NodeId};
use ringlab::shell::script::Script;
use ringlab::shell::{CommandResult, Options, Session};

fn commands(text: &str) -> Vec<String> {
    Script::new(text).map(|command| command.text().split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

fn session() -> Session {
    let mut session = Session::new(Options::default()).unwrap();
    session.run(
        "CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3}; USE k;
         CREATE TABLE t (k int PRIMARY KEY, v text);",
    );
    session
}

fn printed(results: &[CommandResult]) -> String {
    results.iter().map(CommandResult::text).collect()
}

fn add(session: &mut Session, name: &str, text: &str) {
    session.files.insert(name.into(), Bytes::new(text.as_bytes()));
}

const TRANSCRIPT: &str = "\
ann@lab:~/week1$ cqlsh
Connected to Test Cluster at 127.0.0.1:9042
[cqlsh 6.1.0 | Cassandra 4.1.3 | CQL spec 3.4.6 | Native protocol v5]
Use HELP for help.
cqlsh > USE k;
cqlsh:k> INSERT INTO t (k, v)  # it's the first
     ... VALUES (1, 'a');
ann@cqlsh:k> CONSISTENCY TWO
Consistency level set to TWO.
cqlsh:k> DESCRIBE TABLE t;

CREATE TABLE k.t (
    k int PRIMARY KEY
) WITH comment = '';

cqlsh:k>
cqlsh:k> SELECT v AS source, k FROM t; SELECT count(*) FROM t

 source | k
--------+---
 select | 1

(1 rows)

Warnings :
Aggregation query used without partition key

cqlsh:k> exit
[ann@lab week1]$ nodetool status
Datacenter: datacenter1
=======================
Status=Up/Down
|/ State=Normal/Leaving/Joining/Moving
--  Address    Load
UN  127.0.0.1  70 KiB
";

#[test]
fn a_transcript_runs_whatever_ends_its_lines() {
    for text in [
        TRANSCRIPT.to_owned(),
        TRANSCRIPT.replace('\n', "\r\n"),
        TRANSCRIPT.replace('\n', " \n"),
        TRANSCRIPT.replace("> ", ">\u{a0}"),
    ] {
        assert_eq!(
            commands(&text),
            [
                "cqlsh",
                "USE k;",
                "INSERT INTO t (k, v) VALUES (1, 'a');",
                "CONSISTENCY TWO",
                "DESCRIBE TABLE t;",
                "SELECT v AS source, k FROM t;",
                "SELECT count(*) FROM t",
                "exit",
                "nodetool status"
            ]
        );
        let results = session().run(&text);
        assert!(results.iter().all(|result| result.error.is_none()), "{}", printed(&results));
        assert!(results[6].text().contains("Skipped the prompt and 6 lines of output, from \"source | k\"."));
    }
}

#[test]
fn each_untidy_form_leaves_its_commands() {
    let cases: [(&str, &[&str]); 13] = [
        (
            "SELECT\u{a0}*\u{a0}FROM t;\u{a0}\n\u{feff}nodetool\u{202f}flush",
            &["SELECT * FROM t;", "nodetool flush"],
        ),
        ("USE k\nSELECT * FROM t\nnodetool flush", &["USE k", "SELECT * FROM t", "nodetool flush"]),
        ("ALTER TABLE t\nDROP v;", &["ALTER TABLE t DROP v;"]),
        ("SELECT * FROM t ORDER BY c\nDESC\nLIMIT 1;", &["SELECT * FROM t ORDER BY c DESC LIMIT 1;"]),
        (
            "CREATE TABLE u (\nsource text,\nhelp int PRIMARY KEY);",
            &["CREATE TABLE u ( source text, help int PRIMARY KEY);"],
        ),
        ("SELECT * FROM t WHERE\nk> 1 AND k\n> 0;", &["SELECT * FROM t WHERE k> 1 AND k > 0;"]),
        ("```cql\nSELECT k FROM t;\n k\n---\n 1\n\n(1 rows)\nUSE k;\n```", &["SELECT k FROM t;", "USE k;"]),
        ("CONSISTENCY\n-------\nUSE k;", &["CONSISTENCY", "USE k;"]),
        ("cqlsh> CREATE TYPE a ( ... b int ... );", &["CREATE TYPE a ( b int );"]),
        ("DELETE FROM t WHERE k = 1\n...\n;", &["DELETE FROM t WHERE k = 1 ... ;"]),
        ("cqlsh> USE k;\nSELEC 1;\nk> USE k;", &["USE k;", "SELEC 1;", "USE k;"]),
        (
            "COPY t\nFROM 'a.csv'\nCOPY t FROM STDIN;\n1,a;b\n\\.\nUSE k;",
            &["COPY t FROM 'a.csv'", "COPY t FROM STDIN; 1,a;b \\.", "USE k;"],
        ),
        (
            "cd lab && docker exec \\\r\n  db2 cqlsh -e 'USE k;\nUSE k;'",
            &["cd lab", "docker exec db2 cqlsh -e 'USE k; USE k;'"],
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(commands(text), expected, "{text}");
    }
    assert!(printed(&session().run(" a | b\n---+---\n 1 | 2")).contains("Skipped 3 lines of output"));
}

#[test]
fn rows_typed_after_copy_end_at_a_full_stop() {
    for line_end in ["\n", "\r\n", "\r"] {
        let text = ["COPY t FROM STDIN;", "1,a", "[copy] 2,b", "\\.", "SELECT * FROM t;"].join(line_end);
        let results = session().run(&text);
        assert!(
            results[0].error.is_none() && results[1].printed_rows().count() == 2,
            "{}",
            printed(&results)
        );
    }
}

#[test]
fn text_inside_strings_is_never_touched() {
    let value = "a\u{a0}b ‘c’ # d\r\n   ... e\ncqlsh> f;\n g | h\n---+---\nUSE i";
    for literal in [format!("'{value}'"), format!("$${value}$$")] {
        let mut session = session();
        let results = session.run(&format!(
            "cqlsh:k> INSERT INTO t (k, v)\u{a0}\n  ... VALUES (1, {literal});\nSELECT v FROM t;"
        ));
        assert_eq!(results[1].rows.as_ref().unwrap().cells, [Some(Bytes::new(value.as_bytes()))]);
    }
}

fn fixed(result: &CommandResult) -> String {
    let (mut text, fix) = (result.input().to_owned(), result.error.as_ref().unwrap().fix.clone().unwrap());
    text.replace_range(fix.span.start as usize..fix.span.end as usize, &fix.replacement);
    text
}

#[test]
fn curly_quotes_are_named_and_mended() {
    for (text, straight) in [
        (
            "INSERT INTO t (k, v, w) VALUES (1, ‘O’Neil; Jo’, 'a ‘b’');",
            "INSERT INTO t (k, v, w) VALUES (1, 'O’Neil; Jo', 'a ‘b’');",
        ),
        ("UPDATE t SET v = “it's” WHERE k = 1;", "UPDATE t SET v = 'it''s' WHERE k = 1;"),
        ("COPY t FROM ‘a.csv’ WITH NULL = ‘’;", "COPY t FROM 'a.csv' WITH NULL = '';"),
        ("SOURCE ’a.cql’", "SOURCE 'a.cql'"),
        ("cqlsh -e “SELECT * FROM t WHERE v = ‘a’;”", "cqlsh -e \"SELECT * FROM t WHERE v = 'a';\""),
        ("cqlsh -e \"UPDATE t SET v = ‘a’ WHERE k = 1;\"", "cqlsh -e \"UPDATE t SET v = 'a' WHERE k = 1;\""),
    ] {
        let results = session().run(text);
        assert!(results.len() == 1 && results[0].text().contains("curly quote"), "{}", printed(&results));
        assert_eq!(fixed(&results[0]), straight);
    }
}

#[test]
fn a_wrapper_acts_on_the_node_that_it_names() {
    for text in [
        "docker stop cassandra-2",
        "sudo docker compose -f lab.yml stop -t 5 cass2",
        "docker kill lab3_node2_1",
        "docker exec -it -u root db2 nodetool -h localhost stopdaemon",
        "docker exec cassandra-1 bash -c 'nodetool -h cassandra-2 stopdaemon'",
        "kubectl exec -n lab -it cassandra-1 -c cassandra -- nodetool stopdaemon",
        "/opt/node2/apache-cassandra-5/bin/nodetool stopdaemon 2>/dev/null",
        ".\\node2\\bin\\nodetool.bat stopdaemon",
        "ccm node2 stop",
        "ccm node2 nodetool stopdaemon",
        "root@ds201-node2:/# nodetool stopdaemon",
        "docker exec -it cassandra-2 bash\nroot@3f9a:/# service cassandra stop",
    ] {
        let mut session = session();
        let printed = printed(&session.run(text));
        assert_eq!(
            session.world.running_nodes().collect::<Vec<_>>(),
            [NodeId(0), NodeId(2)],
            "{text}\n{printed}"
        );
        assert!(printed.contains("On node2, for "), "{printed}");
    }
}

#[test]
fn an_unclear_name_changes_nothing() {
    for text in [
        "docker stop my-cassandra",
        "docker stop cassandra-0",
        "docker stop cassandra-1 dc2-node1",
        "docker stop 3f9a2",
        "docker exec cassandra-3.11 nodetool stopdaemon",
        "sudo systemctl stop cassandra",
    ] {
        let mut session = session();
        let results = session.run(text);
        assert!(
            printed(&results).contains("which node") && results[0].error.is_some(),
            "{text}\n{}",
            printed(&results)
        );
        assert_eq!(session.world.running_nodes().count(), 3);
    }
    assert!(printed(&session().run("docker stop cassandra-7")).contains("There is no node 'node7'"));
    assert!(
        printed(&session().run("docker exec db nodetool status"))
            .contains("cannot tell which node the container db is, so node1 answers")
    );
}

#[test]
fn cqlsh_runs_on_its_node_and_leaves_the_console_as_it_was() {
    let mut session = session();
    add(&mut session, "lab.cql", "USE system;\nSELECT rpc_address FROM local;\nCONSISTENCY ALL");
    for text in [
        "docker exec cassandra-3 cqlsh -u a -p b -f /tmp/lab.cql",
        "cqlsh 127.0.0.3 -k system -e \"SELECT rpc_address\n FROM local\"",
    ] {
        let printed = printed(&session.run(text));
        assert!(printed.contains("   127.0.0.3\n") && printed.contains("k is in use again"), "{printed}");
        assert_eq!((session.driver.pinned, session.driver.level.name()), (None, "ONE"));
    }
    session.run("ccm node2 cqlsh");
    assert_eq!(session.driver.pinned, Some(NodeId(1)));
    session.run("exit");
    assert_eq!(session.driver.pinned, None);
}

#[test]
fn source_runs_a_file_from_any_folder_and_cannot_loop() {
    let mut session = session();
    add(&mut session, "rows.csv", "1,a\n2,b\n");
    add(&mut session, "Load.cql", "\u{feff}COPY t FROM 'C:\\labs\\rows.csv';\nEXIT\nTRUNCATE t;");
    let results = session.run("SOURCE '~/labs/load.cql'\nSELECT * FROM t;");
    assert_eq!(results.last().unwrap().printed_rows().count(), 2, "{}", printed(&results));

    add(&mut session, "loop.cql", "SOURCE 'loop.cql'\nSOURCE 'loop.cql'");
    let results = session.run("SOURCE 'loop.cql'\nSELECT * FROM t;");
    assert_eq!((results.len(), results[16].error.as_ref().unwrap().kind), (18, ErrorKind::Limit));
}

#[test]
fn dsbulk_is_answered_with_the_copy_that_does_the_same() {
    let mut session = session();
    add(&mut session, "rows.csv", "name|id\nIda|7\n");
    let results =
        session.run("$ dsbulk load -url /home/lab/rows.csv \\\n  -k k -t t -delim '|' -m '1=k, 0=v'");
    let copy = "COPY k.t (v, k) FROM '/home/lab/rows.csv' WITH HEADER = true AND DELIMITER = '|';";
    assert!(results[0].text().contains(copy) && fixed(&results[0]) == copy, "{}", printed(&results));
    assert!(printed(&session.run(&format!("{copy} SELECT * FROM t;"))).contains("7 | Ida"));
}

proptest! {
    #![proptest_config(Config { cases: 2_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// The page journals each command as it was written, and reads it again when its turn comes.
    #[test]
    fn a_command_as_written_is_the_same_command(pieces in prop::collection::vec(prop::sample::select(vec![
        "\n", "\n", "\n", "\r\n", " ", "\u{a0}", ";", "'", "\"", "‘", "#", "--", "/*", "*/", "\\", "&&", "...", "cqlsh> ", "$ ", "k> ",
        "USE k", "USE k;", "SELECT a FROM t", "DESC t", "CREATE x", "nodetool x", "docker x", "COPY t FROM STDIN;", ".",
        "\n a | b\n---+---", "(1 rows)", "é", "BEGIN BATCH", "APPLY BATCH;",
    ]), 0..14)) {
        let text = pieces.concat();
        let verbs = ["use", "select", "desc", "create", "nodetool", "docker", "copy", "begin"];
        for command in Script::new(&text).filter(|command| verbs.iter().any(|verb| command.is(verb))) {
            let again: Vec<_> = Script::new(command.written()).map(|again| again.text().to_owned()).collect();
            prop_assert_eq!(again, [command.text()], "{:?} in {:?}", command.written(), text);
        }
    }
}
