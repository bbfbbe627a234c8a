//! Tables large enough for many chunks in a memtable, many segments in a file, or many cells in a row.

use std::collections::BTreeSet;

use ringlab::Rng;
use ringlab::shell::{Options, Session};

#[test]
fn every_row_is_found_in_memory_and_in_files() {
    // Under the toy partitioner many keys share each token.
    for partitioner in ["murmur3", "toy"] {
        let mut session = Session::new(Options::default()).unwrap();
        let mut run = |text: &str| {
            let results = session.run(text);
            assert!(results.iter().all(|result| result.error.is_none()), "{text}");
            results.last().unwrap().text()
        };
        let load = "sim load t --rows 2000 --partitions 1000 --value-size 300 --from 0";
        run(&format!(
            "sim cluster --nodes 2 --partitioner {partitioner}
             CREATE KEYSPACE ks WITH replication = {{'class': 'SimpleStrategy', 'replication_factor': 2}}; USE ks;
             CREATE TABLE t (k int, c int, v text, PRIMARY KEY (k, c)); CONSISTENCY ALL
             {load}"
        ));
        let whole = run("SELECT * FROM t;");
        assert!(whole.ends_with("(2000 rows)\n"));
        for change in [load, "nodetool -h all flush", "nodetool -h node1 compact"] {
            run(change);
            assert_eq!(run("SELECT * FROM t;"), whole, "{partitioner}, after {change}");
            assert!(run("sim read t --rows 2000 --partitions 1000").contains("They found 2000 rows"));
        }
    }
}

#[test]
fn large_sets_keep_every_change() {
    let mut session = super::node("CREATE TABLE t (k int, c int, s set<int>, PRIMARY KEY (k, c));");
    let (mut rng, mut model) = (Rng::with_seed(1), [BTreeSet::new(), BTreeSet::new()]);
    for step in 1..=2_400 {
        let (row, element) = (rng.u32(..2), rng.u32(..900));
        let set = &mut model[row as usize];
        let change = if step == 1_500 {
            *set = BTreeSet::from([element]);
            ""
        } else if rng.u32(..5) == 0 {
            set.remove(&element);
            "s -"
        } else {
            set.insert(element);
            "s +"
        };
        super::run(
            &mut session,
            &format!("UPDATE t SET s = {change} {{{element}}} WHERE k = 0 AND c = {row};"),
        );
        if step == 2_400 {
            super::run(&mut session, "nodetool flush");
        }
        if step % 100 == 0 {
            assert_eq!(
                super::select(&mut session, "SELECT toJson(s) FROM t;"),
                format!("{:?} {:?}", Vec::from_iter(&model[0]), Vec::from_iter(&model[1]))
            );
        }
    }
}
