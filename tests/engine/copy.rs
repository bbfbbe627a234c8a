//! `COPY FROM` on files as people save them, and `COPY TO` and back.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use ringlab::Bytes;
use ringlab::cql::quote_string;
use ringlab::protocol::{ImportDraft, ImportRequest};
use ringlab::shell::copy::preview;
use ringlab::shell::{CommandResult, Options, Session};

const LOANS: &str =
    "CREATE TABLE t (reader text, due date, fee decimal, renewed boolean, PRIMARY KEY (reader, due));";
const LOAN_ROWS: [&str; 3] =
    ["Åsa|2025-02-17|1250.50|True", "Ng, Li|2025-03-04|0.75|False", "Omar|2025-11-30|3.00|True"];

fn session(tables: &str) -> Session {
    let mut session = Session::new(Options::with_nodes(1)).unwrap();
    let keyspace =
        "CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};";
    ok(&mut session, &format!("{keyspace} USE k; {tables}"));
    session
}

fn ok(session: &mut Session, text: &str) -> CommandResult {
    let mut results = session.run(text);
    results
        .iter()
        .for_each(|result| assert!(result.error.is_none(), "{}\n{}", result.input(), result.text()));
    results.pop().unwrap()
}

fn rows(session: &mut Session) -> Vec<String> {
    let line = |row: Vec<Option<String>>| {
        row.iter().map(|cell| cell.as_deref().unwrap_or("null")).collect::<Vec<_>>().join("|")
    };
    let mut rows: Vec<String> = ok(session, "SELECT * FROM t;").printed_rows().map(line).collect();
    rows.sort_by_key(|row| row.replace('Å', "A"));
    rows
}

/// The table's rows afterwards, what the command printed, and whether it failed.
fn import(table: &str, file: &str, command: &str) -> (Vec<String>, String, bool) {
    let mut session = session(table);
    session.files.insert("f.csv".into(), Bytes::new(file.as_bytes()));
    let result = session.run(command).remove(0);
    (rows(&mut session), result.text(), result.error.is_some())
}

#[test]
fn a_file_as_people_save_it_gives_the_rows_of_a_clean_one() {
    let clean = "reader,due,fee,renewed\nÅsa,2025-02-17,1250.50,true\n\"Ng, Li\",2025-03-04,0.75,false\nOmar,2025-11-30,3.00,true\n";
    let dates = |a, b, c| clean.replace("2025-02-17", a).replace("2025-03-04", b).replace("2025-11-30", c);
    let cases = [
        (clean.to_owned(), "Real cqlsh would need HEADER = true."),
        (format!("\u{feff}{}", clean.replace('\n', "\r\n")), "line 1 is the header"),
        (clean.replace('\n', "\r"), "line 1 is the header"),
        (format!("Loans,,,\n,,,\nExported by,Ida\n{clean},,,\n  \n"), "nothing above line 4 is data"),
        (format!("```csv\n{clean}```"), "nothing above line 2"),
        (clean.replace('\n', ",\n"), "no separator after the last field"),
        (clean.replace(',', ", ").replace(",  ", ", ").replace("Omar", "Omar "), "spaces around a value"),
        (clean.replace("reader,due,fee,renewed", " Reader ,DUE,Fee,Re-newed"), "line 1 is the header"),
        (clean.replace("true", "Yes").replace("false", "no"), "BOOLSTYLE = 'yes,no'"),
        (clean.replace("1250.50", "\"1,250.50\""), "THOUSANDSSEP = ','"),
        (dates("17/02/2025", "04/03/2025", "30/11/2025"), "'17/02/2025' is 2025-02-17"),
        (dates("2/17/25", "3/4/25", "11/30/25"), "'2/17/25' is 2025-02-17"),
        (dates("17 Feb 2025", "\"March 4, 2025\"", "2025/11/30 00:00"), "dates written as 2024-01-31"),
        (
            "sep=;\nReader;Due;Fee;Renewed\nÅsa;17.02.2025;1.250,50;TRUE\nNg, Li;04.03.2025;0,75;FALSE\nOmar;30.11.2025;3,00;TRUE".into(),
            "DELIMITER = ';'",
        ),
        (
            "fee\tshelf\trenewed\tdue\treader\n1250.50\tA\t1\t2025-02-17\tÅsa\n0.75\tB\t0\t2025-03-04\tNg, Li\n3.00\tC\t1\t2025-11-30\tOmar".into(),
            "the column list (fee, skip, renewed, due, reader)",
        ),
        ("Åsa|2025-02-17|1 250,50|t\nNg, Li|2025-03-04|0,75|f\nOmar|2025-11-30|3,00|t".into(), "DELIMITER = '|'"),
    ];
    for (file, said) in cases {
        let (rows, printed, failed) = import(LOANS, &file, "COPY t FROM '~/labs/week 2/F.CSV';");
        assert!(!failed && printed.contains(said), "{file}\n{printed}");
        assert_eq!(rows, LOAN_ROWS, "{file}\n{printed}");
    }
    let (rows, printed, _) =
        import(LOANS, clean, "COPY t (reader, due, fee, renewed) FROM 'f.csv' WITH HEADER = TRUE");
    assert_eq!((rows.len(), printed.contains("Note")), (3, false), "{printed}");
}

#[test]
fn a_value_with_two_readings_loads_nothing_until_an_option_settles_it() {
    let cases = [
        ("Omar,05/06/2025,1,true", "'05/06/2025'", "DATETIMEFORMAT = '%m/%d/%Y'", "Omar|2025-05-06|1|True"),
        ("Omar,25/06/24,1,true", "'25/06/24'", "DATETIMEFORMAT = '%y/%m/%d'", "Omar|2025-06-24|1|True"),
        ("Omar,2025-05-06,\"1,250\",true", "'1,250'", "THOUSANDSSEP = ','", "Omar|2025-05-06|1250|True"),
        (
            "Omar,2025-05-06,\"1,250\",true",
            "'1,250'",
            "DECIMALSEP = ',' AND THOUSANDSSEP = '.'",
            "Omar|2025-05-06|1.250|True",
        ),
    ];
    for (row, value, option, read) in cases {
        let file = format!("Ada,2025-01-01,2,true\n{row}");
        let (rows, printed, failed) = import(LOANS, &file, "COPY t FROM 'f.csv';");
        assert!(failed && rows.is_empty(), "{printed}");
        assert!(
            [&format!("{value} can be read two ways"), "Line 2", option]
                .iter()
                .all(|part| printed.contains(part)),
            "{printed}"
        );
        assert_eq!(import(LOANS, &file, &format!("COPY t FROM 'f.csv' WITH {option};")).0[1], read);
    }
    let mixed = "A,25/01/2025,1,true\nB,01/25/2025,1,true\nC,01/02/2025,1,true";
    assert!(import(LOANS, mixed, "COPY t FROM 'f.csv';").1.contains("the column mixes both"));
}

#[test]
fn a_bad_row_is_named_and_the_others_load() {
    for (row, said) in [
        ("Bo,2025-01-02,much,true", "line 3, column fee: 'much' is not a valid decimal"),
        ("Bo,2025-02-30,1,true", "line 3, column due: '2025-02-30' is not a valid date"),
        ("Bo,45700,1,true", "spreadsheet's count of days"),
        ("Bo,2025-01-02 10:00,1,true", "has a time of day"),
        ("Bo,2025-01-02,1,maybe", "'maybe' is not a valid boolean"),
        ("Bo,2025-01-02,1", "line 3: Invalid row length 3 should be 4"),
        (",2025-01-02,1,true", "null value for primary key column 'reader'"),
        ("\"Bo,2025-01-02,1,true", "line 3: a quote is never closed"),
    ] {
        let file = format!("\"A\r\nB\",2025-01-01,1,true\r\n{row}\r\n\"Cy\",2025-01-03,1,true\r\n");
        let (rows, printed, failed) = import(LOANS, &file, "COPY t FROM 'f.csv';");
        assert!(failed && printed.contains(said) && rows.len() == 2, "{printed}{rows:?}");
    }
}

#[test]
fn a_header_never_sends_values_to_the_wrong_column() {
    let table = "CREATE TABLE t (id int PRIMARY KEY, name text, city text);";
    for (file, command, row, said) in [
        (
            "id,name,city\n1,Ida,Oslo",
            "COPY t FROM 'f.csv' WITH HEADER = true;",
            "1|Oslo|Ida",
            "(id, name, city)",
        ),
        (
            "no,who,where\n1,Ida,Oslo",
            "COPY t (id, name, city) FROM 'f.csv' WITH HEADER = true;",
            "1|Oslo|Ida",
            "1 rows",
        ),
        (
            "id,city,name\n1,Ida,Oslo",
            "COPY t (id, name, city) FROM 'f.csv' WITH HEADER = true;",
            "1|Oslo|Ida",
            "The list decides",
        ),
        (
            "name,id,city\nIda,1,Oslo",
            "COPY t (id, name, city) FROM 'f.csv' WITH HEADER = true;",
            "1|Oslo|Ida",
            "header gives",
        ),
        ("id,name\n1,Ida", "COPY t FROM 'f.csv';", "1|null|Ida", "city has no field"),
        ("id,name,town\n1,Ida,Oslo", "COPY t FROM 'f.csv';", "1|Oslo|Ida", "'town' is read as city"),
    ] {
        let (rows, printed, failed) = import(table, file, command);
        assert!(!failed && printed.contains(said) && rows == [row], "{file}\n{printed}{rows:?}");
    }
    let (rows, printed, _) = import(table, "name,city\nIda,Oslo", "COPY t FROM 'f.csv';");
    assert!(rows.is_empty() && printed.contains("no field for the primary key column 'id'"), "{printed}");
}

#[test]
fn collections_are_read_as_cql_or_json_with_or_without_quotes() {
    let table = "CREATE TABLE t (k int PRIMARY KEY, m map<text, int>, s set<text>, v vector<float, 2>);";
    for file in [
        r#"1,"{'a': 1, 'b,c': 2}","{'it''s', 'x'}","[1.5, 2]""#,
        r#"1,"{""b,c"": 2, ""a"": 1}","[""x"", ""it's""]","[1.5,2]""#,
        r#"1,{"a":1,"b,c":2},{"x","it's"},[1.5,2]"#,
        "1 | {a: 1, 'b,c': 2} | {it's, x} | [ 1.5 , 2 ]",
    ] {
        let (rows, printed, _) = import(table, file, "COPY t FROM 'f.csv';");
        assert_eq!(rows, ["1|{'a': 1, 'b,c': 2}|{'it''s', 'x'}|[1.5, 2]"], "{file}\n{printed}");
    }
}

#[test]
fn quotes_and_backslashes_are_read_as_their_writer_meant() {
    let table = "CREATE TABLE t (k int PRIMARY KEY, v text);";
    for (field, value) in [
        (r#""say ""hi""""#, r#"say "hi""#),
        (r#"say \"hi\""#, r#"say "hi""#),
        (r#""a, \"b\"""#, r#"a, "b""#),
        (r"C:\temp", r"C:\\temp"),
        (r#""ends, with\""#, r"ends, with\\"),
        (r#""Weird" Al"#, r#""Weird" Al"#),
        ("12\" pipe", "12\" pipe"),
    ] {
        assert_eq!(import(table, &format!("1,{field}\n"), "COPY t FROM 'f.csv';").0, [format!("1|{value}")]);
    }
}

#[test]
fn rows_that_share_a_key_are_counted() {
    let (rows, printed, _) =
        import("CREATE TABLE t (k int PRIMARY KEY, v int);", "1,5\n2,6\n1,4", "COPY t FROM 'f.csv';");
    assert_eq!(rows, ["1|4", "2|6"]);
    assert!(printed.contains("1 row had the primary key (k) of an earlier one"), "{printed}");
}

#[test]
fn a_file_that_is_missing_or_not_utf8_says_so() {
    let mut session = session(LOANS);
    session.files.insert("old.csv".into(), Bytes::new(b"a\nb\xe9"));
    assert!(session.run("COPY t FROM '/x/new.csv';")[0].text().contains("Add new.csv first"));
    assert!(session.run("COPY t FROM 'old.csv';")[0].text().contains("not UTF-8 text, from line 2"));
}

#[test]
fn a_preview_foretells_what_its_commands_load() {
    let file = "Shelves;;;\nZip;Größe;Zip;Seen\n0150;3000000000;1,5;13/01/2025\n0150;2;n/a;\n8010;3;7;02/01/2025 14:30\n";
    let mut session = Session::new(Options::default()).unwrap();
    let draft = ImportDraft { table: Some("t".into()), ..ImportDraft::default() };
    let shown = preview(ImportRequest { file: "it's.csv".into(), start: file.into(), draft }, &session);
    let forecast = shown.forecast.unwrap_or_else(|| panic!("{:?}", shown.problem));
    assert!(
        forecast.commands.contains("zip text, \"größe\" bigint, zip_3 decimal, seen timestamp,"),
        "{}",
        forecast.commands
    );
    assert_eq!((forecast.kept, forecast.overwritten, forecast.clash), (2, 1, Some([3, 4])));

    session.files.insert("it's.csv".into(), Bytes::new(file.as_bytes()));
    ok(&mut session, &forecast.commands);
    assert_eq!(rows(&mut session), ["0150|2|null|null", "8010|3|2025-01-02 14:30:00.000000+0000|7"]);
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Each cell as a spreadsheet would cut it, with this separator and standard quotes.
fn spreadsheet_cells(file: &[u8], separator: u8) -> Vec<String> {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(file);
    reader
        .records()
        .flat_map(|record| record.unwrap().iter().map(str::to_owned).collect::<Vec<_>>())
        .collect()
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn what_is_saved_holds_no_formula_and_comes_back_whole(
        texts in prop::collection::vec(r#"[-=+@'"\\,;|\t\r\n \[\]{}`aé]{0,6}"#, 3),
        number in any::<f64>(),
        millis in any::<i64>(),
        options in prop::sample::select(vec!["", " WITH HEADER = true", " WITH DELIMITER = ';' AND ESCAPE = '\"' AND NULL = 'a'"]),
    ) {
        let mut session = session("CREATE TABLE t (k text PRIMARY KEY, v text, l list<text>, d double, at timestamp, z text);");
        let [k, v, item] = [format!("{}k", texts[0]), texts[1].clone(), texts[2].clone()].map(|text| quote_string(&text));
        ok(&mut session, &format!("INSERT INTO t (k, v, l, d, at) VALUES ({k}, {v}, [{item}, 'x'], {number:e}, {millis});"));
        let cells = |session: &mut Session| ok(session, "SELECT * FROM t;").rows.unwrap().cells;
        let before = cells(&mut session);
        ok(&mut session, &format!("COPY t TO 'out.csv'{options}; TRUNCATE t; COPY t FROM 'out.csv'{options};"));
        let file = session.files["out.csv"].clone();
        prop_assert_eq!(before, cells(&mut session), "{:?}", String::from_utf8_lossy(&file));
        for cell in spreadsheet_cells(&file, if options.contains(';') { b';' } else { b',' }) {
            let is_number = cell.parse::<f64>().is_ok();
            prop_assert!(is_number || !cell.trim_start().starts_with(['=', '+', '-', '@']), "{:?}", String::from_utf8_lossy(&file));
        }
    }

    #[test]
    fn any_file_is_read_or_refused(file in r#"(reader|due|fee|2025-01-0|3/4/25|[-0-9,;.:"'\\\t\r\n \[\]{}é]){0,40}"#) {
        let table = "CREATE TABLE t (reader text PRIMARY KEY, due timestamp, fee map<int, text>);";
        let (_, printed, failed) = import(table, &file, "COPY t FROM 'f.csv';");
        prop_assert!(failed || printed.contains("rows imported"));
    }
}
