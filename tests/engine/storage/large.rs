//! Tables large enough for many chunks in a memtable, and many segments in a file.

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
