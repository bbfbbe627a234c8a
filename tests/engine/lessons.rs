//! The lesson format and its checker. `tests/package/lessons.spec.ts` plays the whole course.

use std::fs;
use std::path::{Path, PathBuf};

use expect_test::{Expect, expect};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use ringlab::lesson::{check, draft, observe, read};
use ringlab::protocol::lesson::{Lesson, Markup, Part, Tag};
use ringlab::shell::{Options, Session};

const SETUP: &str = "# T
```setup
CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3}; USE ks;
CREATE TABLE t (k int PRIMARY KEY, v text); INSERT INTO t (k, v) VALUES (1, 'one');
```
";

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn course_lesson(name: &str) -> Lesson {
    read(&fs::read(in_project(&format!("lessons/{name}.md"))).unwrap()).unwrap()
}

/// `body` starts on line 6.
fn faults(body: &str, expected: Expect) {
    let report = check(format!("{SETUP}{body}").as_bytes());
    expected.assert_eq(
        &report.faults.iter().map(|fault| format!("{}: {}\n", fault.line, fault.message)).collect::<String>(),
    );
}

#[test]
fn the_index_lists_every_lesson_and_each_ends_in_a_challenge() {
    let index = fs::read_to_string(in_project("lessons/index.txt")).unwrap();
    let listed: Vec<Vec<&str>> =
        index.lines().filter(|line| !line.starts_with('#')).map(|line| line.split(" | ").collect()).collect();
    assert_eq!(listed.len(), fs::read_dir(in_project("lessons")).unwrap().count() - 1);
    for entry in &listed {
        let lesson = course_lesson(entry[0]);
        assert_eq!((lesson.title.as_str(), entry.len()), (entry[1], 3));
        let last = &lesson.steps.last().unwrap().parts;
        assert!(last.iter().any(|part| matches!(part, Part::Goal { .. })), "{} has no challenge", entry[0]);
        assert!(last.iter().any(|part| matches!(part, Part::Hint(_))), "{} has no hint", entry[0]);
        for part in lesson.steps.iter().flat_map(|step| &step.parts) {
            for each in if let Part::Prose(markup) = part { markup.as_slice() } else { &[] } {
                if let Markup::Open(Tag::Lesson(name)) = each {
                    assert!(listed.iter().any(|other| other[0] == name), "{} links to {name}", entry[0]);
                }
            }
        }
    }
}

#[test]
fn the_manuals_example_passes() {
    let manual = fs::read_to_string(in_project("docs/writing-lessons.md")).unwrap();
    let report = check(manual.split("````").nth(1).unwrap().trim_start_matches("markdown").as_bytes());
    assert_eq!((report.faults, report.findings.len(), report.steps), (Vec::new(), 1, 2));
}

#[test]
fn a_malformed_block_is_named_by_its_line() {
    faults(
        "```goals\nx\n```\n```cql fail\nSELECT * FROM t\n```\n```show\nrng\nrow 1\n```\n```chart\nOnly a title\n```\n\
         - ```cql\n  USE ks;\n  ```\n\n```predict\nWhich?\n- [ ] a\n- [ ] b\n```\n```goal\nSELECT 1;\n=> < few\n```\n# Again\n```hint\nopen",
        expect![[r#"
            6: There is no goals block. Did you mean goal?
            9: A cql block has no option 'fail'
            10: This statement does not end: it lacks a semicolon, or a closing quotation mark
            13: There is no picture 'rng'. There are: ring, unrolled, sequence, merkle, load, partitioners, storage, tombstones, compaction, strategy, strategies, snapshots, read-path, replicas
            14: Under the picture can come: table NAME, node NAME, key VALUE, wide console
            16: A chart is a title, and under it a command that gives a table of numbers
            19: A cql block cannot stand inside a list, a quotation or a hint
            23: A prediction is a question and two or more choices: - [x] for the right one, - [ ] for the others
            23: A prediction needs a cql block after it in the same step, to show who was right
            28: A step with a goal needs a solution block
            30: => needs a command above it. The first line of a goal is its title
            30: 'few' is not a number
            32: A lesson has one title. Start a step with ##
            33: This block is never closed
        "#]],
    );
}

#[test]
fn a_command_that_goes_wrong_is_named_by_its_line() {
    faults(
        "```cql\n-- two lines\nSELECT *\n  FROM t;\n\nSELECT * FROM u;\n```",
        expect![[r#"
        11: Invalid: table u does not exist
    "#]],
    );
    faults(
        "```cql fails\nUSE ks;\nSELECT * FROM t;\n```",
        expect![[r#"
        8: This block is marked `fails`, but its last command succeeds
    "#]],
    );
}

#[test]
fn an_impossible_figure_is_named_by_its_line() {
    faults(
        "Fine: `= SELECT v FROM t;`,\nbut `= sim measure rowz t`\nand `= SELECT v FROM t WHERE k = 2;`\n\n\
         ```chart\nWords\nSELECT k, v FROM t;\n```\n```show\nreplicas\ntable t\nkey one\n```\n\
         ```expect\nSELECT v FROM t;\n=> two\n```\n`= sim load t --rows 1000000`",
        expect![[r#"
            7: This cannot be shown. There is no measure 'rowz'
            8: This cannot be shown. A figure needs 1 to 24 values, and this gives 0
            10: This cannot be shown. A bar cannot be 'one' long, as v is for 1
            14: This cannot be shown. Unable to make int from 'one'
            21: Expected two, but found one
            23: This cannot be shown. Limit: This is past Ringlab's limit of 300,000 simulated events in one goal, figure or chart of a lesson. Do it in a cql or setup block
        "#]],
    );
}

#[test]
fn a_challenge_must_fail_before_its_solution_and_pass_after() {
    let challenge = |wanted| {
        format!(
            "```goal\nG\nSELECT v FROM t;\n=> {wanted}\n```\n```solution\nUPDATE t SET v = 'two' WHERE k = 1;\n```"
        )
    };
    faults(&challenge("two"), expect![""]);
    faults(
        &challenge("1 row"),
        expect![[r#"
        6: The goals of this step are met before its solution has run
    "#]],
    );
    faults(
        &challenge("three"),
        expect![[r#"
        9: After the solution, expected three, but found two
    "#]],
    );
}

#[test]
fn each_expectation_holds_only_when_it_should() {
    let (word, none, numbers) =
        ("SELECT v FROM t;", "SELECT k FROM t WHERE k = 9;", "sim measure rows t --by-node");
    let rising = "SELECT k FROM t WHERE k IN (1, 2);";
    let cases = [
        (word, "one", "'fails'"),
        (word, "1 row", "no rows"),
        (word, "contains on", "contains two"),
        (word, "succeeds", "fails"),
        (none, "no rows", "< 5"),
        (numbers, "1, 1, 1", "1, 1"),
        (numbers, "<= 1", "< 1"),
        (numbers, ">=1", "> 1"),
        (numbers, "between 0.5 and 1", "between 2 and 3"),
        ("sim measure rows t --by-node | node2", "1 row", "3 rows"),
        (&format!("INSERT INTO t (k) VALUES (2);\n{rising}"), "rising", "2, 1"),
        (numbers, "3 rows", "rising"),
        ("SELECT * FROM u;", "fails Invalid", "fails Unavailable"),
    ];
    for (commands, right, wrong) in cases {
        for (expected, count) in [(right, 0), (wrong, 1)] {
            let report = check(format!("{SETUP}```expect\n{commands}\n=> {expected}\n```").as_bytes());
            assert_eq!(report.faults.len(), count, "{commands} => {expected}: {:?}", report.faults);
        }
    }
}

#[test]
fn a_probe_leaves_the_cluster_as_it_was() {
    let text = format!("{SETUP}```expect\nTRUNCATE t; sim stop node2; sim wait 1d\n=> succeeds\n```");
    let lesson = read(text.as_bytes()).unwrap();
    let mut session = Session::new(Options::default()).unwrap();
    lesson.steps[0].setup.iter().for_each(|line| drop(session.run(&line.command)));
    let before = session.world.state_hash();
    assert!(observe(&lesson.probes[0].question, &session).is_met());
    assert_eq!(session.world.state_hash(), before);
}

#[test]
fn html_stays_text_and_only_safe_links_are_links() {
    let lesson = read(
        b"# T\n<script>alert(1)</script>\n\n<!-- hidden -->\n\n![a](https://example.org/a.png) <b onclick=x>",
    )
    .unwrap();
    let Part::Prose(markup) = &lesson.steps[0].parts[0] else { panic!("not prose") };
    let texts: String =
        markup.iter().map(|each| if let Markup::Text(text) = each { text.as_str() } else { "" }).collect();
    assert_eq!(texts, "<script>alert(1)</script>\na <b onclick=x>");
    assert!(markup.contains(&Markup::Open(Tag::Link("https://example.org/a.png".into()))));
    for address in [
        "javascript:alert(1)",
        "JaVa&#115;cript:x",
        "data:text/html,x",
        "//example.org",
        "../a.md",
        "<\tjavascript:x>",
    ] {
        let faults = read(format!("# T\n\n[a]({address})").as_bytes()).unwrap_err();
        assert_eq!((faults.len(), faults[0].line), (1, 3), "{address}");
    }
}

#[test]
fn a_file_as_windows_saves_it_reads_the_same_and_another_encoding_is_named() {
    let text = fs::read_to_string(in_project("lessons/first-row.md")).unwrap();
    assert_eq!(
        read(format!("\u{feff}{}", text.replace('\n', "\r\n")).as_bytes()),
        Ok(course_lesson("first-row"))
    );
    let fault = &read(b"# T\n\nJ\xfcrgen").unwrap_err()[0];
    assert!(fault.line == 3 && fault.message.contains("UTF-8"));
    assert!(read(&vec![b'#'; (1 << 20) + 1]).unwrap_err()[0].message.contains("1 MiB"));
    assert!(read(format!("# T\n{}x", ">".repeat(5_000)).as_bytes()).unwrap_err()[0].message.contains("nest"));
}

#[test]
fn a_draft_of_a_history_passes_the_check() {
    let history = [
        (
            "CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};",
            false,
        ),
        ("USE ks;", false),
        ("CREATE TABLE t (k int PRIMARY KEY, v text) -- no semicolon", false),
        ("INSERT INTO t (k, v) VALUES (1, '\n```\n# no title');", false),
        ("SELECT * FROM t;", false),
        ("nodetool flush", false),
        ("SELECT * FROM u;", true),
    ];
    let text = draft(&history.map(|(command, failed)| (command.to_owned(), failed)));
    let report = check(text.as_bytes());
    assert_eq!((report.faults, report.steps), (Vec::new(), 2), "{text}");
    assert!(report.transcript.contains("# no title"));
    assert_eq!(check(draft(&[]).as_bytes()).faults, Vec::new());
}

proptest! {
    #![proptest_config(Config { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// A teacher's slips: lines lost, doubled and swapped.
    #[test]
    fn a_mangled_lesson_passes_or_names_lines_that_exist(edits in prop::collection::vec((0..3_u8, 0..200_usize, 0..200_usize), 1..6)) {
        let text = fs::read_to_string(in_project("lessons/first-row.md")).unwrap();
        let mut lines: Vec<&str> = text.lines().collect();
        for (kind, a, b) in edits {
            let (a, b) = (a % lines.len(), b % lines.len());
            match kind {
                0 => drop(lines.remove(a)),
                1 => lines.insert(a, lines[b]),
                _ => lines.swap(a, b),
            }
        }
        for fault in check(lines.join("\n").as_bytes()).faults {
            prop_assert!((1..=lines.len()).contains(&(fault.line as usize)), "{fault:?}");
        }
    }
}

/// How many goals a lesson misses with `attempt` in the place of its own solution.
fn goals_missed(name: &str, attempt: &str) -> usize {
    let text = fs::read_to_string(in_project(&format!("lessons/{name}.md"))).unwrap();
    let (before, _) = text.rsplit_once("```solution").unwrap();
    let faults = check(format!("{before}```solution\n{attempt}\n```").as_bytes()).faults;
    assert!(faults.iter().all(|fault| fault.message.starts_with("After the solution")), "{faults:?}");
    faults.len()
}

#[test]
fn other_solutions_pass_and_near_misses_do_not() {
    let both =
        "ALTER KEYSPACE shop WITH replication = {'class': 'NetworkTopologyStrategy', 'east': 3, 'west': 2};";
    let by_owner =
        "CREATE TABLE videos_by_owner (owner text, added date, id int, title text, PRIMARY KEY (owner, added";
    let cases = [
        ("ring-of-100", "UPDATE notes SET note = 'x' WHERE id = 76;", "INSERT INTO notes (id) VALUES (75);"),
        ("racks-and-datacenters", &format!("{both} nodetool repair -full; sim stop --dc east"), both),
        (
            "consistency-levels",
            "sim start node1; nodetool repair",
            "sim start node1; SELECT * FROM prices WHERE item = 'tea';",
        ),
        (
            "query-first",
            &format!("{by_owner}, id)) WITH CLUSTERING ORDER BY (added DESC, id DESC);"),
            &format!("{by_owner}, title)) WITH CLUSTERING ORDER BY (added DESC, title ASC);"),
        ),
        ("zombie-data", "sim wipe node3; sim start node3", "sim start node3"),
        (
            "time-wins",
            "INSERT INTO users (name, city) VALUES ('Leon', 'Graz') USING TIMESTAMP 5000000000000000;",
            "TRUNCATE users; INSERT INTO users (name, city) VALUES ('Leon', 'Graz');",
        ),
        (
            "two-writers",
            "CREATE TABLE liked_by (video int, user text, at timestamp, PRIMARY KEY ((video), user));",
            "CREATE TABLE liked_by (video int PRIMARY KEY, user text);",
        ),
    ];
    for (name, right, wrong) in cases {
        assert_eq!(goals_missed(name, right), 0, "{name}: {right}");
        assert_ne!(goals_missed(name, wrong), 0, "{name}: {wrong}");
    }
}
