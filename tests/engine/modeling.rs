//! The modeling lab as the page asks it. Its console output is in `tests/transcripts`.

use ringlab::Rng;
use ringlab::protocol::modeling::{Field, Figures, Origin, Question, Reach, Report, Study};
use ringlab::shell::{CommandResult, Options, Session, lab_report};

const SHOP: &str = "CREATE KEYSPACE shop WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 2};
    USE shop;
    CREATE TABLE orders (customer text, id int, tier text STATIC, placed timestamp, total decimal, \"Paid\" boolean,
        tags set<text>, steps list<int>, notes map<text, int>, PRIMARY KEY (customer, id));
    CREATE TABLE visits (page text, day date, hits counter, PRIMARY KEY (page, day));";

fn ok(session: &mut Session, script: &str) -> Vec<CommandResult> {
    let results = session.run(script);
    results.iter().for_each(|result| assert!(result.error.is_none(), "{script}\n{}", result.text()));
    results
}

fn shop() -> Session {
    let mut session = Session::new(Options::default()).unwrap();
    ok(&mut session, SHOP);
    session
}

fn ask(session: &Session, typed: Option<&str>, queries: &str, figures: Figures) -> Report {
    let question =
        Question { typed: typed.map(Into::into), table: None, queries: Some(queries.into()), figures };
    lab_report(session, &question, None).unwrap()
}

fn study(session: &Session, queries: &str) -> Study {
    ask(session, None, queries, Figures::default()).study.unwrap()
}

fn sizes(rows: &str, bytes: &[(&str, &str)]) -> Figures {
    let bytes = bytes.iter().map(|(name, size)| (name.to_string(), size.to_string())).collect();
    Figures { rows: rows.into(), bytes, measure: true, ..Figures::default() }
}

/// A query that no key of `orders` was made for. Each column is tested at most once.
fn wanted(rng: &mut Rng) -> String {
    let tests: [&[&str]; 9] = [
        &["customer = ?", "customer IN ('a', 'b')"],
        &["id = 7", "id > 7", "id IN ?", "id >= 1 AND id < 9"],
        &["tier = 'gold'"],
        &["placed > '2026-01-01'", "placed <= ?", "placed = ?"],
        &["total < 20", "total = 9.5"],
        &["\"Paid\" = true"],
        &["tags CONTAINS ?", "tags CONTAINS 'a' AND tags CONTAINS 'b'"],
        &["steps CONTAINS 4"],
        &["notes CONTAINS KEY 'k'", "notes[?] = 3", "notes CONTAINS 8"],
    ];
    let mut one_of = |choices: &[&'static str], odds: u32| {
        choices.get(rng.u32(..choices.len() as u32 * odds) as usize).copied()
    };
    let conditions: Vec<_> = tests.iter().filter_map(|choices| one_of(choices, 4)).collect();
    let columns = one_of(&["*", "total", "id AS n, toDate(placed)", "JSON customer, tags"], 1).unwrap();
    let order = one_of(&[" ORDER BY placed DESC", " ORDER BY total, id DESC LIMIT ?"], 2).unwrap_or_default();
    let clause =
        if conditions.is_empty() { String::new() } else { format!(" WHERE {}", conditions.join(" AND ")) };
    format!("SELECT {columns} FROM orders{clause}{order}")
}

#[test]
fn every_proposal_runs_and_finds_its_row_in_one_partition() {
    let start = shop();
    let fixed = [
        "SELECT tier, count(*) FROM orders WHERE \"Paid\" = ? GROUP BY tier",
        "SELECT * FROM orders WHERE tier = ? AND (placed, id) >= (?, ?)",
        "SELECT page FROM visits WHERE day = ?",
    ];
    let generated = (0..120).map(|seed| wanted(&mut Rng::with_seed(seed)));
    for query in fixed.map(String::from).into_iter().chain(generated) {
        let mut session = start.clone();
        let proposal = study(&session, &query).proposal;
        let table = proposal.answers[0].table.as_ref().unwrap_or_else(|why| panic!("{query}\n{why:?}"));
        assert_eq!(table.definition.is_empty(), proposal.upkeep.is_empty(), "{query}");
        if let [upkeep] = &proposal.upkeep[..] {
            let found = ok(&mut session, &proposal.script).pop().unwrap();
            assert_eq!(found.printed_rows().count(), 1, "{query}\n{}", proposal.script);
            let stored = |session: &mut Session| {
                let all = format!("SELECT * FROM {}; SELECT * FROM {};", upkeep.table, table.name);
                ok(session, &all)
                    .iter()
                    .flat_map(CommandResult::printed_rows)
                    .filter(|row| row[1].is_some())
                    .count()
            };
            assert_eq!(stored(&mut session), upkeep.duplication as usize, "{}", proposal.script);
            ok(&mut session, &upkeep.delete);
            assert_eq!(ok(&mut session, &table.query)[0].printed_rows().count(), 0, "{}", upkeep.delete);
        }
        assert_eq!(study(&session, &table.query).checks[0].reach, Reach::One, "{}", table.query);
    }
}

#[test]
fn queries_with_one_key_share_a_table_and_others_get_names_of_their_own() {
    let queries = "SELECT total FROM orders WHERE tier = ?
        SELECT placed FROM orders WHERE tier = ?
        SELECT total FROM orders WHERE tier = ? ORDER BY placed DESC
        SELECT total FROM orders WHERE tier = ? ORDER BY placed";
    let mut session = shop();
    let proposal = study(&session, queries).proposal;
    let names: Vec<_> = proposal.answers.iter().map(|answer| &*answer.table.as_ref().unwrap().name).collect();
    assert_eq!(names, ["orders_by_tier", "orders_by_tier", "orders_by_tier_placed", "orders_by_tier_2"]);
    assert_eq!(proposal.upkeep[0].duplication, 4);
    ok(&mut session, &proposal.script);
    let again = study(&session, queries).proposal;
    assert!(!again.script.contains("CREATE"), "{}", again.script);
}

#[test]
fn a_pasted_table_is_studied_without_touching_the_cluster_and_its_script_runs() {
    let pasted = "CREATE TYPE blog.who (name text);\r\n-- posts\r\nCREATE TABLE blog.posts (k uuid, at timestamp, \
        id timeuuid, a text, b text, c frozen<who>, d blob, PRIMARY KEY (k, at, id)) -- no semicolon";
    let mut session = Session::new(Options::default()).unwrap();
    let before = session.world.state_hash();
    let figures = sizes("40,000", &[("a", "55"), ("b", "12 B"), ("c", "30"), ("D", "2 340")]);
    let report = ask(&session, Some(pasted), "select * from posts where k = ?", figures);
    let study = report.study.unwrap();
    let estimate = study.size.estimate.unwrap();
    assert_eq!(
        [estimate.values.result, estimate.before_3.result, estimate.since_3.result],
        [160_000, 102_600_016, 99_720_016]
    );
    assert_eq!(estimate.marks.iter().map(|mark| mark.passed).collect::<Vec<_>>(), [true, false, false]);
    assert_eq!((study.checks[0].reach, session.world.state_hash()), (Reach::One, before));
    ok(&mut session, &report.script);
    assert!(ok(&mut session, &estimate.command)[0].output.contains("102,600,016 bytes"));
    assert_eq!(ask(&session, Some(pasted), "", Figures::default()).mistake, None);
    assert_eq!(ask(&session, Some(pasted), "", Figures::default()).clashes, ["blog.who", "blog.posts"]);
}

#[test]
fn a_mistake_names_its_line_or_its_field() {
    let session = shop();
    let typed = "CREATE TABLE a (k int PRIMARY KEY);\n\nCREATE TABLE b (\n  k int PRIMARY KEY,\n  v txet\n);";
    let report = ask(
        &session,
        Some(typed),
        "SELECT * FROM a\n\nSELECT *\nFROM a WHERE q = 1",
        sizes("", &[("k", "9")]),
    );
    let (mistake, study) = (report.mistake.unwrap(), report.study.unwrap());
    assert_eq!((&*mistake.place, &*mistake.excerpt.unwrap()[1]), ("Line 5", "txet"));
    assert_eq!(study.checks[1].refusal.as_ref().unwrap().place, "Line 4");
    let (field, mistake) = study.size.estimate.unwrap_err();
    assert_eq!((field, &*mistake.place), (Field::Column("k".into()), "Column k"));
}

#[test]
fn the_measured_size_is_that_of_the_same_rows_written_and_flushed() {
    let mut session = shop();
    ok(
        &mut session,
        "sim cluster --nodes 1
        CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
        CREATE TABLE k.t (p int, c bigint, a text, b blob, n int, PRIMARY KEY (p, c));
        sim load k.t --rows 300 --partitions 1 --value-size 150 --every 1s
        nodetool flush",
    );
    let sheet = ask(&session, None, "", sizes("", &[])).study.unwrap().size;
    assert_eq!((sheet.rows, sheet.columns[2].bytes, sheet.columns[2].origin), (300, 150, Origin::Stored));
    let flushed = session.world.nodes()[0].store.tables[0].files[0].sstable.data_bytes();
    assert_eq!(sheet.estimate.unwrap().measured.unwrap().bytes, flushed);
}

#[test]
fn advice_points_at_the_statement_that_it_rests_on() {
    let typed =
        "CREATE TABLE jobs (name text, day date, due timeuuid, what text, PRIMARY KEY ((name, day), due));";
    let queries = "INSERT INTO jobs (name, day, due, what) VALUES (?, ?, ?, null);
        SELECT * FROM jobs WHERE name = ? AND day = ? LIMIT 1;
        DELETE FROM jobs WHERE name = ? AND day = ? AND due = ?;
        SELECT * FROM jobs WHERE name IN (?, ?, ?, ?) AND day IN (?, ?, ?) AND due > ?;";
    let advice = ask(&shop(), Some(typed), queries, Figures::default()).study.unwrap().advice;
    assert_eq!(
        advice.iter().flat_map(|own| &own.evidence).collect::<Vec<_>>(),
        [
            "Line 3 deletes rows one by one. Line 2 reads from the start of the partition.",
            "Line 1 writes null to what.",
            "Line 4 names 12 partitions, which lie on 3 nodes."
        ]
    );
}
