//! Tokens, the laws that every type keeps, and the advice that goes with a refused value.
//! What values look like is checked against the real server, in `tests/conformance/values`.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use ringlab::protocol::{ErrorKind, Problem};
use ringlab::ring::{Partitioner, murmur3};
use ringlab::schema::{ColumnKind, Table, TableId};
use ringlab::shell::{Options, Session};
use ringlab::types::calendar::Day;
use ringlab::types::{CqlType, Json, vint};
use ringlab::{Bytes, Rng};

#[test]
fn tokens_equal_the_python_drivers() {
    for line in include_str!("../tokens/vectors.txt").lines() {
        let fields: Vec<&str> = line.split('\t').collect();
        let [murmur3, random, types, values @ ..] = &fields[..] else { panic!("short line: {line}") };
        let mut table = Table::new(TableId(0), uuid::Uuid::nil(), "ks", "t");
        let mut parts = Vec::new();
        for (place, (name, value)) in types.split(',').zip(values).enumerate() {
            let ty = CqlType::native(name).unwrap();
            parts.push(ty.from_text(value).unwrap());
            table.add_column(&format!("k{place}"), ty, ColumnKind::PartitionKey, false);
        }
        let key = table.join_key(&parts);
        assert_eq!({ Partitioner::Murmur3.token(&key).0 }.to_string(), *murmur3, "{line}");
        assert_eq!({ Partitioner::Random.token(&key).0 }.to_string(), *random, "{line}");
        assert_eq!(table.split_key(&key)[..], parts[..], "{line}");
    }
}

/// Every native type but `counter`, and each kind of container.
fn types() -> Vec<CqlType> {
    let natives = CqlType::NATIVE.into_iter().map(|(_, ty)| ty).filter(|ty| *ty != CqlType::Counter);
    let pair = CqlType::Tuple([CqlType::Text, CqlType::Decimal].into());
    let vector = |element: CqlType| CqlType::Vector { element: element.into(), dimension: 3 };
    natives
        .chain([CqlType::list(CqlType::Date, true), CqlType::set(pair.clone(), true)])
        .chain([CqlType::map(CqlType::Int, CqlType::Duration, true), pair])
        .chain([vector(CqlType::Float), vector(CqlType::Text)])
        .collect()
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn murmur3_is_the_textbook_hash_while_the_tail_is_ascii(
        blocks in vec(any::<[u8; 16]>(), 0..4),
        tail in vec(0..0x80_u8, 0..16),
    ) {
        let bytes = [blocks.concat(), tail].concat();
        let textbook = murmur3::murmur3_x64_128(&mut &bytes[..], 0).unwrap();
        prop_assert_eq!(murmur3(&bytes), (textbook as i64, (textbook >> 64) as i64));
    }

    #[test]
    fn a_value_survives_its_label_and_its_json(n in 0..1_000_000_u64) {
        for ty in types() {
            let value = ty.sample(n, &mut Rng::with_seed(n));
            prop_assert_eq!(ty.validate(&value), Ok(()));
            let label = ty.label(&value);
            let json = Json::parse(&ty.to_json(&value)).ok().unwrap();
            // A zero duration has an empty label, and JSON drops a decimal's trailing zeros.
            for again in [ty.from_text(&label).unwrap(), ty.from_json(&json).unwrap().unwrap()] {
                prop_assert!(label.is_empty() || ty.compare(&again, &value).is_eq(), "{ty} {label}");
            }
        }
    }

    #[test]
    fn any_valid_bytes_print_and_have_a_total_order(values in [vec(any::<u8>(), 0..9), vec(any::<u8>(), 4), vec(any::<u8>(), 8)]) {
        for ty in types() {
            let mut valid: Vec<_> = values.iter().filter(|value| ty.validate(value).is_ok()).collect();
            valid.sort_by(|a, b| ty.compare(a, b));
            for (place, value) in valid.iter().enumerate() {
                ty.print(value, &mut String::new());
                prop_assert!(Json::parse(&ty.to_json(value)).is_ok(), "{ty} {}", ty.literal(value));
                prop_assert!(valid[place..].iter().all(|later| ty.compare(later, value).is_ge()));
            }
        }
    }

    #[test]
    fn text_that_reads_gives_a_valid_value(text in "[-+0-9.:eEPTZ dhmé]{0,12}|[0-9]{4}-0[1-9]-[0-3][0-9][ T]?[-+0-9:. é]{0,14}") {
        for ty in types().into_iter().filter(CqlType::is_native) {
            let value = ty.from_text(&text).unwrap_or(Bytes::new(&[]));
            prop_assert!(value.is_empty() || ty.validate(&value).is_ok(), "{ty}");
        }
    }

    #[test]
    fn json_that_is_strictly_valid_is_read(text in r#"[\[\]{}",:\\ 01.eu\-é\n]{0,12}"#) {
        prop_assert!(Json::parse(&text).is_ok() || serde_json::from_str::<serde_json::Value>(&text).is_err());
    }

    #[test]
    fn a_vint_survives_writing(number in any::<i64>(), shift in 0..64) {
        let mut bytes = Vec::new();
        vint::write_signed(number >> shift, &mut bytes);
        prop_assert_eq!(vint::read_signed(&mut &bytes[..]), Some(number >> shift));
    }

    #[test]
    fn a_day_survives_the_calendar(days in any::<i32>()) {
        prop_assert_eq!(Day::from_epoch_days(days.into()).epoch_days(), i64::from(days));
    }
}

fn session() -> Session {
    let mut session = Session::new(Options::with_nodes(1)).unwrap();
    let setup = "CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}; USE ks;
        CREATE TYPE place (city text);
        CREATE TABLE t (k int PRIMARY KEY, id timeuuid, name text, at timestamp, tags set<text>, home place, d decimal);
        INSERT INTO t (k, id, d) VALUES (1, now(), fromJson('\"1e999999\"'));";
    assert!(session.run(setup).iter().all(|result| result.error.is_none()));
    session
}

fn problem(session: &mut Session, statement: &str) -> Option<Problem> {
    session.run(statement).remove(0).error.map(ringlab::error::Error::into_problem)
}

#[test]
fn each_offered_fix_makes_the_statement_work() {
    let mut session = session();
    for (broken, repaired) in [
        ("SELECT dateOf(id) FROM t;", "toTimestamp(id)"),
        ("SELECT unixTimestampOf(id) FROM t;", "toUnixTimestamp(id)"),
        ("SELECT toTimestmp(id) FROM t;", "to_timestamp(id)"),
        ("SELECT home.cty FROM t;", "home.city"),
        ("SELECT 'a' FROM t;", "(text)'a'"),
        ("SELECT * FROM t WHERE k = '1';", "k = 1;"),
        ("UPDATE t SET id = '50554d6e-29bb-11e5-b345-feff819cdc9f' WHERE k = 1;", "id = 50554d6e-"),
        ("UPDATE t SET name = 7 WHERE k = 1;", "name = '7'"),
        ("UPDATE t SET at = now() WHERE k = 1;", "at = toTimestamp(now())"),
        ("UPDATE t SET at = now() - 1d WHERE k = 1;", "currentTimestamp() - 1d"),
        ("UPDATE t SET name = uuid() WHERE k = 1;", "CAST(uuid() AS text)"),
        ("UPDATE t SET tags = ['it''s', 'b'] WHERE k = 1;", "{'it''s', 'b'}"),
    ] {
        let fix = problem(&mut session, broken).and_then(|problem| problem.fix).expect(broken);
        let mut fixed = broken.to_owned();
        fixed.replace_range(fix.span.start as usize..fix.span.end as usize, &fix.replacement);
        assert!(fixed.contains(repaired), "{fixed}");
        assert_eq!(problem(&mut session, &fixed), None, "{fixed}");
    }
}

#[test]
fn what_ringlab_leaves_out_says_so() {
    let mut session = session();
    let digits = "9".repeat(30_000);
    for (statement, kind) in [
        (&*format!("UPDATE t SET d = {digits} WHERE k = 1;"), ErrorKind::Limit),
        ("SELECT d + 1 FROM t;", ErrorKind::Limit),
        ("SELECT round(d) FROM t;", ErrorKind::Limit),
        ("SELECT exp(d) FROM t;", ErrorKind::Limit),
        ("SELECT exp((varint)999999) FROM t;", ErrorKind::Limit),
        ("SELECT mask_inner(name, 1, 1) FROM t;", ErrorKind::NotSimulated),
        ("UPDATE t SET at = '1980-01-01 12:00 Europe/Paris' WHERE k = 1;", ErrorKind::NotSimulated),
        ("UPDATE t SET at = '2020-01-01 12:00 Africa/Cairo' WHERE k = 1;", ErrorKind::NotSimulated),
    ] {
        assert_eq!(
            problem(&mut session, statement).map(|problem| problem.kind),
            Some(kind),
            "{statement:.60}"
        );
    }
}
