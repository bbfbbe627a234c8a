//! Snapshots: what they cost, restoring them, and snapshot files good and bad.

use ringlab::shell::Session;
use ringlab::{Bytes, Rng};

use super::scenarios::inspect;
use super::{node, refusal, run, select};

const TABLE: &str =
    "CREATE TABLE t (k int, c text, s int static, v text, m map<int, text>, PRIMARY KEY (k, c));";
const FILE: &str = "ks.t-one-node1.snapshot";

fn with_snapshot() -> Session {
    node(&format!(
        "{TABLE}
        INSERT INTO t (k, c, s, v, m) VALUES (1, 'a', 5, 'kept', {{1: 'x'}});
        INSERT INTO t (k, c, v) VALUES (2, 'b', 'brief') USING TTL 1000;
        DELETE FROM t WHERE k = 1 AND c > 'm';
        nodetool snapshot -t one
        sim download ks.t one"
    ))
}

#[test]
fn a_snapshot_costs_nothing_until_its_files_are_compacted_away() {
    let mut session = with_snapshot();
    let view = inspect(&session);
    assert_eq!((view.snapshots[0].true_bytes, view.disk.snapshots_only), (0, 0));
    let size = view.files[0].bytes;
    run(&mut session, "nodetool compact");
    let view = inspect(&session);
    assert_eq!((view.snapshots[0].true_bytes, view.disk.snapshots_only), (size, size));
    run(&mut session, &view.snapshots[0].clear);
    assert_eq!(session.world.nodes()[0].store.disk.bytes_used, view.files[0].bytes);
}

#[test]
fn a_snapshot_with_a_ttl_goes_even_if_the_node_was_down_then() {
    let mut session = node(&format!(
        "{TABLE}\nsim set auto_snapshot_ttl 2h\nnodetool snapshot -t brief --ttl 1h\nTRUNCATE t;"
    ));
    run(&mut session, "sim wait 61m");
    assert_eq!(inspect(&session).snapshots.len(), 1);
    run(&mut session, "sim stop node1\nsim wait 1h\nsim start node1\nsim wait 1s");
    assert!(inspect(&session).snapshots.is_empty());
}

#[test]
fn the_restore_button_brings_back_a_dropped_table_whose_columns_have_moved() {
    let mut session = with_snapshot();
    run(
        &mut session,
        "DROP TABLE t; CREATE TABLE t (k int, c text, a int, m map<int, text>, v text, s int static, PRIMARY KEY (k, c));",
    );
    let restore = inspect(&session).snapshots[0].restore.clone().unwrap();
    run(&mut session, &restore);
    assert_eq!(select(&mut session, "SELECT s, a, v, m[1] FROM t WHERE k = 1;"), "5 null kept x");
}

#[test]
fn a_snapshot_file_restores_on_another_cluster() {
    let mut source = with_snapshot();
    let mut target = node(TABLE);
    target.files = source.files.clone();
    run(&mut target, &format!("sim upload {FILE}"));
    assert_eq!(select(&mut target, "SELECT v FROM t;"), "");
    run(&mut target, "nodetool import ks t snapshots/one");
    assert_eq!(run(&mut target, "sstabledump ks.t"), run(&mut source, "sstabledump ks.t"));
}

#[test]
fn files_that_do_not_fit_the_table_are_refused_and_stay_in_their_snapshot() {
    let mut session = with_snapshot();
    run(
        &mut session,
        "CREATE TABLE key (k text PRIMARY KEY); CREATE TABLE few (k int, c text, PRIMARY KEY (k, c));",
    );
    let before = session.world.nodes()[0].store.state_hash();
    assert!(
        refusal(&mut session, "nodetool import ks key snapshots/one").contains("their key has the types")
    );
    assert!(refusal(&mut session, &format!("sim upload {FILE} ks.few")).contains("it has no column s"));
    assert_eq!(refusal(&mut session, &format!("sim upload {FILE}")), "Snapshot one already exists.");
    assert_eq!(session.world.nodes()[0].store.state_hash(), before);
}

#[test]
fn any_changed_or_missing_byte_of_a_snapshot_file_is_noticed() {
    let good = with_snapshot().files[FILE].to_vec();
    let mut session = node(TABLE);
    for place in 0..good.len() {
        let mut changed = good.clone();
        changed[place] ^= 0x20;
        for bytes in [&changed[..], &good[..place]] {
            session.files.insert("bad".into(), Bytes::new(bytes));
            assert!(refusal(&mut session, "sim upload bad").contains("snapshot file"));
        }
    }
    assert!(inspect(&session).snapshots.is_empty());
}

#[test]
fn a_file_with_a_right_checksum_and_wrong_contents_is_refused_or_is_readable() {
    const HEADER: usize = "Ringlab snapshot\n".len() + 5;
    let good = with_snapshot().files[FILE].to_vec();
    let (empty, mut rng, mut refused) = (node(TABLE), Rng::with_seed(1), 0);
    for _ in 0..1500 {
        let mut bytes = good.clone();
        bytes[rng.u32(HEADER as u32..good.len() as u32) as usize] = rng.u8(..);
        let checksum = crc32fast::hash(&bytes[HEADER..]);
        bytes[HEADER - 4..HEADER].copy_from_slice(&checksum.to_be_bytes());
        let mut session = empty.clone();
        session.files.insert("odd".into(), Bytes::new(&bytes));
        if session.run("sim upload -t odd odd ks.t")[0].error.is_some() {
            refused += 1;
            continue;
        }
        run(
            &mut session,
            "nodetool import ks t snapshots/odd\nSELECT * FROM t;\nsstabledump ks.t\nsstablemetadata ks.t\nnodetool compact",
        );
        assert!(inspect(&session).file_count <= 1);
    }
    assert!((500..1500).contains(&refused), "{refused} refused");
}
