//! What a real server cannot be made to show: why each file was read, and power cuts.

use ringlab::Bytes;
use ringlab::protocol::NodeId;
use ringlab::protocol::storage::{
    CompactionReason, Fate, FileVerdict, Purge, StorageView, StorageWatch, TombstoneKind,
};
use ringlab::protocol::storage::{FileId, Source};
use ringlab::shell::Session;
use ringlab::view::{Scene, storage};

use super::{node, run, select};

const NARROW: &str = "CREATE TABLE t (k int PRIMARY KEY, v int, w int); nodetool disableautocompaction\n";
const WIDE: &str =
    "CREATE TABLE t (k int, c int, v int, PRIMARY KEY (k, c)); nodetool disableautocompaction\n";

/// What the inspector shows of `ks.t`, following the key 1.
pub fn inspect(session: &Session) -> StorageView {
    let (world, partitioner) = (&session.world, ringlab::ring::Partitioner::Murmur3);
    storage::view(&Scene {
        schema: world.schema(),
        settings: &world.settings,
        partitioner,
        now: world.now(),
        table: world.schema().table("ks", "t"),
        node: NodeId(0),
        stores: world.nodes().iter().map(|node| &node.store).collect(),
        followed: Some((partitioner.key(Bytes::new(&1_i32.to_be_bytes())), vec![NodeId(0)])),
        watch: &StorageWatch::default(),
    })
}

/// Writes each statement to a file of its own.
fn files(table: &str, statements: &[&str]) -> Session {
    node(
        &statements
            .iter()
            .fold(table.to_owned(), |script, statement| script + statement + ";\nnodetool flush\n"),
    )
}

fn verdicts(session: &mut Session, query: &str) -> Vec<FileVerdict> {
    select(session, query);
    inspect(session).last_read.unwrap().files.iter().map(|file| file.verdict).collect()
}

const READ: FileVerdict = FileVerdict::Read { key_cache: false };

#[test]
fn a_read_asks_the_key_range_then_the_bloom_filter_then_the_key_cache() {
    let statements = [
        "UPDATE t SET v = 0 WHERE k = 1",
        "UPDATE t SET v = 0 WHERE k IN (5, 3)",
        "UPDATE t SET v = 0 WHERE k = 2",
    ];
    let mut session = files(NARROW, &statements);
    let query = "SELECT * FROM t WHERE k = 1;";
    assert_eq!(verdicts(&mut session, query), [FileVerdict::OutsideKeyRange, FileVerdict::BloomSaysNo, READ]);
    assert_eq!(verdicts(&mut session, query)[2], FileVerdict::Read { key_cache: true });
}

#[test]
fn a_bloom_filter_errs_about_as_often_as_its_table_allows() {
    let keys: Vec<String> = (0..1000).map(|key| key.to_string()).collect();
    let write = format!("UPDATE t SET v = 0 WHERE k IN ({})", keys.join(", "));
    let mut session =
        files("CREATE TABLE t (k int PRIMARY KEY, v int) WITH bloom_filter_fp_chance = 0.1;", &[&write]);
    (1000..2000)
        .for_each(|key| assert_eq!(select(&mut session, &format!("SELECT * FROM t WHERE k = {key};")), ""));
    let errors = session.world.node(NodeId(0)).store.tables[0].metrics.bloom_false_positives;
    assert!((60..130).contains(&errors), "{errors} false positives in 1000");
}

#[test]
fn only_a_row_with_a_marker_stops_a_read_early() {
    let query = "SELECT v FROM t WHERE k = 1;";
    let mut inserted =
        files(NARROW, &["INSERT INTO t (k, v, w) VALUES (1, 1, 1)", "INSERT INTO t (k, v) VALUES (1, 2)"]);
    assert_eq!(verdicts(&mut inserted, "SELECT * FROM t WHERE k = 1;"), [READ, READ]);
    assert_eq!(verdicts(&mut inserted, query)[1], FileVerdict::AlreadyAnswered);
    let mut updated = files(NARROW, &["UPDATE t SET v = 1 WHERE k = 1", "UPDATE t SET v = 2 WHERE k = 1"]);
    assert_eq!(verdicts(&mut updated, query), [READ, READ]);
}

#[test]
fn a_read_skips_files_by_clustering_and_by_partition_tombstone() {
    let mut session = files(
        WIDE,
        &["UPDATE t SET v = 0 WHERE k = 1 AND c = 1", "UPDATE t SET v = 0 WHERE k = 1 AND c = 9"],
    );
    let query = "SELECT * FROM t WHERE k = 1 AND c > 5;";
    assert_eq!(verdicts(&mut session, query), [READ, FileVerdict::OutsideClusteringRange]);
    run(&mut session, "DELETE FROM t WHERE k = 1;");
    assert_eq!(verdicts(&mut session, query), [FileVerdict::OlderThanTombstone; 2]);
}

#[test]
fn the_row_cache_holds_the_head_of_a_partition_until_a_write() {
    let mut session = files(WIDE, &["UPDATE t SET v = 0 WHERE k = 1 AND c IN (1, 2, 3)"]);
    run(&mut session, "sim set row_cache_size 1MiB\nALTER TABLE t WITH caching = {'rows_per_partition': 2};");
    let mut hit = |command: &str| {
        run(&mut session, command);
        inspect(&session).last_read.unwrap().row_cache_hit.unwrap()
    };
    let head = "SELECT * FROM t WHERE k = 1 LIMIT 2;";
    assert!(!hit(head) && hit(head));
    assert!(!hit("SELECT * FROM t WHERE k = 1 LIMIT 3;"));
    assert!(!hit(&format!("UPDATE t SET v = 1 WHERE k = 1 AND c = 9; {head}")));
}

#[test]
fn a_power_cut_loses_what_the_commit_log_has_not_synced() {
    let script = "INSERT INTO t (k) VALUES (1);\nsim wait 10s\nINSERT INTO t (k) VALUES (2);\nsim crash node1\nsim start node1\n";
    let after = |setup: &str| select(&mut node(&format!("{NARROW}{setup}\n{script}")), "SELECT k FROM t;");
    assert_eq!(after(""), "1");
    assert_eq!(after("sim set commitlog_sync batch"), "1 2");
    assert_eq!(after("ALTER KEYSPACE ks WITH durable_writes = false;"), "");
}

#[test]
fn a_replayed_counter_counts_once() {
    let mut session = node("sim set commitlog_sync batch\nCREATE TABLE t (k int PRIMARY KEY, n counter);");
    let add = "UPDATE t SET n = n + 2 WHERE k = 1;\n";
    run(
        &mut session,
        &format!("{add}nodetool flush\n{add}sim crash node1\nsim start node1\n{add}nodetool compact"),
    );
    assert_eq!(select(&mut session, "SELECT n FROM t;"), "6");
}

#[test]
fn size_time_and_the_commit_log_each_cause_a_flush() {
    let flushes = |setup: &str, then: &str| {
        inspect(&node(&format!("{NARROW}{setup}\nINSERT INTO t (k) VALUES (1);\n{then}"))).file_count
    };
    assert_eq!(flushes("", "sim wait 1d"), 0);
    assert_eq!(flushes("sim set size_scale 1000000", ""), 1);
    assert_eq!(flushes("sim set commitlog_total_space 10B", ""), 1);
    assert_eq!(flushes("ALTER TABLE t WITH memtable_flush_period_in_ms = 5000;", "sim wait 4s"), 0);
    assert_eq!(flushes("ALTER TABLE t WITH memtable_flush_period_in_ms = 5000;", "sim wait 6s"), 1);
}

#[test]
fn the_inspector_says_what_a_tombstone_hides_and_why_it_stays() {
    let mut session =
        files(WIDE, &["UPDATE t SET v = 7 WHERE k = 1 AND c = 1", "DELETE FROM t WHERE k = 1 AND c > 0"]);
    let view = inspect(&session);
    assert!(view.files[1].contents.chips[0].superseded);
    let tombstone = &view.tombstones[0];
    assert!(matches!(tombstone.version.fate, Fate::Dead(Purge::InGrace { .. })));
    assert_eq!(
        tombstone.hides[0].1.fate,
        Fate::Hidden { by: tombstone.version.place, kind: TombstoneKind::Range }
    );

    run(&mut session, "sim wait 11d\nnodetool compact --user-defined nb-2-big-Data.db");
    let tally = inspect(&session).compaction.unwrap().merge.unwrap().tally;
    assert_eq!((tally.kept_blocked, tally.blocked_by), (1, Some(Source::File(FileId(1)))));

    run(&mut session, "nodetool compact");
    let view = inspect(&session);
    let tally = view.compaction.unwrap().merge.unwrap().tally;
    assert_eq!((tally.superseded, tally.purged, view.file_count), (1, 1, 0));
}

#[test]
fn an_expired_file_is_dropped_with_no_write_to_prompt_it() {
    let table =
        "CREATE TABLE t (k int PRIMARY KEY) WITH compaction = {'class': 'TimeWindowCompactionStrategy'};";
    let mut session = files(table, &["INSERT INTO t (k) VALUES (1) USING TTL 60"]);
    run(&mut session, "sim wait 10d");
    assert_eq!(inspect(&session).file_count, 1);
    run(&mut session, "sim wait 15m");
    let view = inspect(&session);
    assert_eq!((view.file_count, view.compaction.unwrap().reason), (0, CompactionReason::Expired));
}

#[test]
fn a_fruitless_tombstone_compaction_is_not_repeated() {
    let table = "CREATE TABLE t (k int PRIMARY KEY, v int) WITH gc_grace_seconds = 0 AND compaction = {'class':
        'SizeTieredCompactionStrategy', 'unchecked_tombstone_compaction': true, 'tombstone_compaction_interval': 1};";
    let mut session = files(table, &["UPDATE t SET v = 0 WHERE k = 1", "DELETE FROM t WHERE k = 1"]);
    run(&mut session, "sim wait 1000d");
    assert_eq!(session.world.node(NodeId(0)).store.tables[0].compactor.completed, 1);
}

#[test]
fn leveled_reads_fewer_files_than_size_tiered_and_writes_more() {
    let last_point = |class: &str| {
        let mut session = node(&format!(
            "sim set size_scale 2000\nCREATE TABLE t (k int PRIMARY KEY, v int) WITH compaction = {{'class': {class}}};"
        ));
        let mut rng = ringlab::Rng::with_seed(1);
        (0..3000).for_each(|_| {
            drop(run(&mut session, &format!("UPDATE t SET v = 0 WHERE k = {};", rng.u32(..400))))
        });
        let history = inspect(&session).history;
        (
            history.iter().map(|point| point.read).sum::<f32>() / history.len() as f32,
            history.last().unwrap().write,
        )
    };
    let tiered = last_point("'SizeTieredCompactionStrategy', 'min_sstable_size': 1");
    let leveled = last_point("'LeveledCompactionStrategy', 'sstable_size_in_mb': 1");
    assert!(leveled.0 < tiered.0 && leveled.1 > tiered.1, "{leveled:?} against {tiered:?}");
}
