//! Files: CSV, snapshots and lessons. A checksum is mended after the change, so that the decoders
//! behind it are reached.

use ringlab::shell::{Options, Session};
use ringlab::{Bytes, Rng, lesson};

use super::mutate::{self, below, pick};
use super::{Maker, Reader, fuzz, play, samples};

const TABLES: [&str; 4] = ["plain", "nested", "numbers", "tallies"];
const SETUP: &str = "
    CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
    USE ks;
    CREATE TYPE place (city text, zip int, ways frozen<list<text>>);
    CREATE TABLE plain (k text, day date, at timestamp, s text STATIC, fee decimal, ok boolean, n int, t time,
        PRIMARY KEY (k, day, at)) WITH CLUSTERING ORDER BY (day DESC, at ASC);
    CREATE TABLE nested (k int, b blob, c frozen<tuple<int, text>>, l list<int>, s set<text>, m map<date, frozen<place>>,
        p place, v vector<float, 2>, PRIMARY KEY ((k, b), c));
    CREATE TABLE numbers (k uuid, c varint, d double, f float, i inet, u timeuuid, w duration, a ascii, y tinyint,
        PRIMARY KEY (k, c));
    CREATE TABLE tallies (k text, c int, n counter, PRIMARY KEY (k, c));";
const ROWS: &str = "
    INSERT INTO plain (k, day, at, s, fee, ok, n, t) VALUES ('Ng, \"Li\"', '2025-03-04', 5, 'x', 1250.5, true, 1000, '08:15:00');
    INSERT INTO plain (k, day, at, fee, n) VALUES ('Åsa', '2025-02-17', '2025-02-17 10:00', 0.75, null) USING TTL 900;
    DELETE FROM plain WHERE k = 'Åsa' AND day < '2020-01-01';
    DELETE FROM plain WHERE k = 'gone';
    INSERT INTO nested (k, b, c, l, s, m, p, v) VALUES (1, 0xcafe, (1, 'a'), [1, 2], {'it''s', 'b'},
        {'2025-01-01': {city: 'Linz', zip: 4020, ways: ['a']}}, {city: 'Oslo'}, [0.5, 2]);
    DELETE FROM nested WHERE k = 1 AND b = 0xcafe AND c = (2, 'b');
    INSERT INTO numbers (k, c, d, f, i, u, w, a, y) VALUES (uuid(), 123456789012345678901, 1e-7, 2.5, '::1', now(), 1mo2d3h, 'a', -3);
    UPDATE tallies SET n = n + 5 WHERE k = 'a' AND c = 1;
    UPDATE tallies SET n = n - 2 WHERE k = 'a' AND c = 2;";

fn session(script: &str) -> Session {
    let mut session = Session::new(Options::with_nodes(1)).unwrap();
    for result in session.run(SETUP).into_iter().chain(session.run(script)) {
        assert!(result.error.is_none(), "{}", result.text());
    }
    session
}

/// Whatever got in must be readable, and must survive being written out and merged.
fn use_rows(session: &mut Session, table: &str) {
    let script = format!(
        "SELECT * FROM {table}; SELECT JSON * FROM {table}; nodetool flush; sstabledump ks.{table}
        sstablemetadata ks.{table}
        sim layout {table}
        sim wait 11d
        nodetool compact; COPY {table} TO 'out.csv';"
    );
    play(session, &script);
}

/// An input is the number of a table, a command, and a file, with 0x1e after the command.
#[test]
fn csv() {
    const OPTIONS: [&str; 10] = [
        "",
        "",
        "",
        " WITH HEADER = true",
        " WITH DELIMITER = ';' AND DECIMALSEP = ',' AND THOUSANDSSEP = '.'",
        " WITH DATETIMEFORMAT = '%d.%m.%Y %H:%M:%S%z' AND BOOLSTYLE = 'yes,no'",
        " WITH QUOTE = '''' AND ESCAPE = '\\' AND NULL = 'n/a'",
        " WITH SKIPROWS = 1 AND MAXROWS = 2 AND TTL = 60",
        " WITH MAXPARSEERRORS = 1 AND SKIPCOLS = 'k'",
        " WITH HEADER = true AND DELIMITER = '|'",
    ];
    const SHEET: &str = "sep=;\nLoans;;\nK;Day;At;Fee;OK;N\nÅsa;17.02.2025;17 Feb 2025 9:05 PM;1.250,50;Yes;1 000\nLi;3/4/25;2025/11/30;0,75;no;\n";
    fuzz("csv", 100, || {
        let mut source = session(ROWS);
        let mut files = vec![(0, SHEET.as_bytes().to_vec())];
        for (number, table) in TABLES.iter().enumerate() {
            for options in &OPTIONS[2..5] {
                assert!(play(&mut source, &format!("COPY {table} TO 'f.csv'{options};")));
                files.push((number, source.files["f.csv"].to_vec()));
            }
        }
        let make: Maker = Box::new(move |rng| {
            let (number, mut file) = pick(&files, rng).clone();
            let direction = if rng.u32(..12) == 0 { "TO" } else { "FROM" };
            let mut command =
                format!("COPY {} {direction} 'f.csv'{};", TABLES[number], pick(&OPTIONS, rng)).into_bytes();
            for _ in 0..rng.u32(1..5) {
                match rng.u32(..12) {
                    0 => mutate::binary(&mut file, rng),
                    1 | 2 => mutate::text(&mut command, pick(&OPTIONS, rng).as_bytes(), rng),
                    _ => mutate::text(&mut file, &pick(&files, rng).1, rng),
                }
            }
            [&[number as u8], &command[..], &[0x1e], &file].concat()
        });
        let start = session(ROWS);
        let read: Reader = Box::new(move |input, _| {
            let mut parts = input[1..].splitn(2, |byte| *byte == 0x1e);
            let (command, mut session) = (String::from_utf8_lossy(parts.next().unwrap()), start.clone());
            session.files.insert("f.csv".into(), Bytes::new(parts.next().unwrap()));
            play(&mut session, &command);
            use_rows(&mut session, TABLES[usize::from(input[0])]);
        });
        (make, read)
    });
}

#[test]
fn snapshot() {
    /// The magic line, the version and the checksum.
    const HEADER: usize = "Ringlab snapshot\n".len() + 1 + 4;
    fuzz("snapshot", 200, || {
        let downloads: String = TABLES.iter().map(|table| format!("sim download ks.{table} one\n")).collect();
        let source = session(&format!("{ROWS}\nnodetool snapshot -t one\n{downloads}"));
        let files: Vec<Vec<u8>> = source.files.values().map(|file| file.to_vec()).collect();
        let make: Maker = Box::new(move |rng| {
            let mut file = pick(&files, rng).clone();
            // The partitions lie at the end, and are the most intricate part.
            let start = HEADER + below(file.len() - HEADER, rng) * usize::from(rng.u32(..4) > 0);
            let mut tail = file.split_off(start);
            (0..rng.u32(1..4)).for_each(|_| mutate::binary(&mut tail, rng));
            file.extend(tail);
            let checksum = crc32fast::hash(&file[HEADER..]).to_be_bytes();
            file[HEADER - 4..HEADER].copy_from_slice(&checksum);
            file
        });
        let start = session(ROWS);
        let read: Reader = Box::new(move |input, _| {
            let mut session = start.clone();
            session.files.insert("f.snapshot".into(), Bytes::new(input));
            if play(&mut session, "sim upload -t one f.snapshot") {
                let table = session.world.nodes()[0].store.folders[0].table.name.clone();
                play(&mut session, &format!("nodetool import ks {table} snapshots/one"));
                play(&mut session, "UPDATE tallies SET n = n + 1 WHERE k = 'a' AND c IN (1, 2);");
                use_rows(&mut session, &table);
            }
        });
        (make, read)
    });
}

fn changed(files: &[Vec<u8>], rng: &mut Rng) -> Vec<u8> {
    let mut file = pick(files, rng).clone();
    for _ in 0..rng.u32(1..6) {
        match rng.u32(..12) {
            0 => mutate::binary(&mut file, rng),
            _ => mutate::text(&mut file, pick(files, rng).as_slice(), rng),
        }
    }
    file
}

/// Its commands are the console's to survive, so only its questions are put, to a small cluster.
#[test]
fn lesson() {
    fuzz("lesson", 40, || {
        let files = samples("lessons", "md");
        let make: Maker = Box::new(move |rng| changed(&files, rng));
        let session = session(ROWS);
        let read: Reader = Box::new(move |input, rng| {
            if let Ok(lesson) = lesson::read(input)
                && !lesson.probes.is_empty()
            {
                lesson::observe(&pick(&lesson.probes, rng).question, &session);
            }
        });
        (make, read)
    });
}
