//! `nodetool tablestats`, `tablehistograms`, `getsstables` and `info`.
//!
//! Left out: the lines about latency, heap and compression, which are not simulated.

use std::rc::Rc;

use super::{Arguments, SsTableFile, Tool, decimal, positional};
use crate::error::{Error, Result};
use crate::protocol::storage::{Fill, StrategyKind, size_words};
use crate::ring::KeyRange;
use crate::schema::Table;
use crate::storage::histogram::Histogram;
use crate::storage::purge::gc_before;
use crate::storage::sstable::{SsTable, Stats};
use crate::storage::{HitRate, TableStore, compaction};

pub fn tables(args: &mut Arguments, tool: &mut Tool) -> Result<String> {
    let human = args.flag(&["-H", "--human-readable"]);
    let names = positional(args)?;
    let mut wanted: Vec<Rc<Table>> = Vec::new();
    for name in &names {
        wanted.extend(if name.contains('.') {
            vec![tool.dotted_table(name)?]
        } else {
            tool.tables_of(name)?
        });
    }
    let is_wanted = |table: &&Rc<Table>| names.is_empty() || wanted.iter().any(|own| own.id == table.id);
    let stores: Vec<_> =
        tool.schema.tables().filter(is_wanted).filter_map(|table| tool.store.table(table.id)).collect();
    let mut text = format!("Total number of tables: {}\n----------------\n", stores.len());
    for stores in stores.chunk_by(|a, b| a.table.keyspace == b.table.keyspace) {
        let keyspace = &stores[0].table.keyspace;
        let all = || tool.store.tables.iter().filter(|store| store.table.keyspace == *keyspace);
        text += &format!(
            "Keyspace: {keyspace}\n\tRead Count: {}\n\tWrite Count: {}\n\tPending Flushes: {}\n",
            all().map(|store| store.metrics.sstables_per_read.count()).sum::<u64>(),
            all().map(|store| store.metrics.writes).sum::<u64>(),
            all().map(|store| store.memtables().count() - 1).sum::<usize>(),
        );
        for store in stores {
            let lines = [
                file_lines(store, tool, human),
                traffic_lines(store, human),
                shape_lines(store, tool, human),
            ];
            text.extend(lines.iter().flatten().map(|(name, value)| format!("\t\t{name}: {value}\n")));
            text.push('\n');
        }
        text += "----------------\n";
    }
    Ok(text)
}

type Lines = Vec<(&'static str, String)>;

fn size(bytes: u64, human: bool) -> String {
    if human { size_words(bytes) } else { bytes.to_string() }
}

/// Such as `109B` or `5.159KiB`.
fn tight_size(bytes: u64) -> String {
    let units = [(1 << 30, "GiB"), (1 << 20, "MiB"), (1 << 10, "KiB")];
    match units.into_iter().find(|(size, _)| bytes >= *size) {
        Some((size, unit)) => format!("{:.3}{unit}", bytes as f64 / size as f64),
        None => format!("{bytes}B"),
    }
}

fn total(store: &TableStore, of: &dyn Fn(&SsTable) -> u64) -> u64 {
    store.files.iter().map(|file| of(&file.sstable)).sum()
}

fn combined(store: &TableStore, of: &dyn Fn(&Stats) -> &Histogram) -> Histogram {
    let mut all = Histogram::default();
    store.files.iter().for_each(|file| all.add_all(of(&file.sstable.stats)));
    all
}

fn file_lines(store: &TableStore, tool: &Tool, human: bool) -> Lines {
    let largest = store.files.iter().map(|file| file.sstable.bytes()).max().unwrap_or(0);
    let mut lines = vec![
        ("Table", store.table.name.clone()),
        ("SSTable count", store.files.len().to_string()),
        ("Old SSTable count", "0".to_owned()),
        ("Max SSTable size", tight_size(largest)),
    ];
    let strategy = compaction::describe(store, tool.cx.settings, tool.cx.partitioner, tool.cx.now);
    if strategy.kind == StrategyKind::Leveled {
        let levels = (0..9).map(|level| strategy.groups.get(level).cloned().unwrap_or_default());
        let (counts, bytes): (Vec<_>, Vec<_>) = levels
            .map(|level| match level.fill {
                Fill::Bytes { have, capacity } if have > capacity => {
                    (format!("{}/{}", level.files.len(), level.files.len() as u64 * capacity / have), level)
                }
                _ => (level.files.len().to_string(), level),
            })
            .map(|(count, level)| (count, size(level.bytes, human)))
            .unzip();
        lines.push(("SSTables in each level", format!("[{}]", counts.join(", "))));
        lines.push(("SSTable bytes in each level", format!("[{}]", bytes.join(", "))));
    }
    let snapshots = tool.store.snapshots().filter(|(folder, _)| folder.table.id == store.table.id);
    let held = snapshots.map(|(folder, _)| tool.store.true_bytes(folder)).sum();
    lines.extend([
        ("Space used (live)", size(store.live_bytes(), human)),
        ("Space used (total)", size(store.live_bytes() + store.compactor.pending_bytes(), human)),
        ("Space used by snapshots (total)", size(held, human)),
        ("Number of partitions (estimate)", store.estimated_partitions().to_string()),
    ]);
    lines
}

fn traffic_lines(store: &TableStore, human: bool) -> Lines {
    let metrics = &store.metrics;
    let reads = metrics.sstables_per_read.count();
    let ratio =
        |part: u64, whole: u64| format!("{:.5}", if whole == 0 { 0.0 } else { part as f64 / whole as f64 });
    let repaired = store.files.iter().filter(|file| file.repaired_at.is_some());
    let repaired: u64 = repaired.map(|file| file.sstable.data_bytes()).sum();
    let all = total(store, &SsTable::data_bytes);
    let percent = (10_000 * repaired).checked_div(all).map_or(100.0, |share| share as f64 / 100.0);
    vec![
        ("Memtable cell count", store.memtable.operations.to_string()),
        ("Memtable data size", size(store.memtable.data_bytes, human)),
        ("Memtable switch count", metrics.flushes.to_string()),
        ("Local read count", reads.to_string()),
        ("Local write count", metrics.writes.to_string()),
        ("Local read/write ratio", ratio(reads, metrics.writes)),
        ("Pending flushes", (store.memtables().count() - 1).to_string()),
        ("Percent repaired", decimal(percent)),
        ("Bytes repaired", tight_size(repaired)),
        ("Bytes unrepaired", tight_size(all - repaired)),
        ("Bloom filter false positives", metrics.bloom_false_positives.to_string()),
        ("Bloom filter false ratio", ratio(metrics.bloom_false_positives, metrics.bloom_checks)),
        ("Bloom filter space used", size(total(store, &|sstable| sstable.bloom.bit_count() / 8), human)),
    ]
}

fn shape_lines(store: &TableStore, tool: &Tool, human: bool) -> Lines {
    let sizes = combined(store, &|stats| &stats.partition_sizes);
    let (live, dead) = (&store.metrics.live_rows_per_read, &store.metrics.tombstones_per_read);
    let gc_before = gc_before(&store.table, tool.cx.now.seconds());
    let droppable = total(store, &|sstable| sstable.stats.droppable(gc_before));
    let cells = total(store, &|sstable| sstable.stats.estimated_cells());
    vec![
        ("Compacted partition minimum bytes", size(sizes.min(), human)),
        ("Compacted partition maximum bytes", size(sizes.max(), human)),
        ("Compacted partition mean bytes", size(sizes.mean().ceil() as u64, human)),
        ("Average live cells per slice (last five minutes)", decimal(live.mean())),
        ("Maximum live cells per slice (last five minutes)", live.max().to_string()),
        ("Average tombstones per slice (last five minutes)", decimal(dead.mean())),
        ("Maximum tombstones per slice (last five minutes)", dead.max().to_string()),
        ("Droppable tombstone ratio", format!("{:.5}", droppable as f64 / cells.max(1) as f64)),
    ]
}

impl TableStore {
    /// As in Cassandra: the distinct keys of the files, plus those of the memtables.
    fn estimated_partitions(&self) -> u64 {
        let on_disk = self.runs(&KeyRange::ALL).skip(self.memtables().count());
        let in_memory: u64 = self.memtables().map(|(_, memtable)| memtable.partitions).sum();
        crate::storage::fragment::Walk::new(on_disk.collect()).count() as u64 + in_memory
    }
}

pub fn histograms(args: &mut Arguments, tool: &mut Tool) -> Result<String> {
    let tables = match positional(args)?.as_slice() {
        [] => tool.schema.tables().cloned().collect(),
        [name] => vec![tool.dotted_table(name)?],
        [keyspace, name] => vec![tool.table(keyspace, name)?],
        _ => {
            return Err(Error::shell(
                "tablehistograms requires <keyspace> <table> or <keyspace.table> format argument.",
            ));
        }
    };
    let line = |cells: [&str; 6]| {
        format!(
            "{:<10}{:>18}{:>18}{:>18}{:>18}{:>18}\n",
            cells[0], cells[1], cells[2], cells[3], cells[4], cells[5]
        )
    };
    let mut text = String::new();
    for table in tables {
        let store = tool.store_of(&table)?;
        let (sizes, cells) =
            (combined(store, &|stats| &stats.partition_sizes), combined(store, &|stats| &stats.cell_counts));
        text += &format!("{}/{} histograms\n", table.keyspace, table.name);
        text += &line([
            "Percentile",
            "Read Latency",
            "Write Latency",
            "SSTables",
            "Partition Size",
            "Cell Count",
        ]);
        text += &line(["", "(micros)", "(micros)", "", "(bytes)", ""]);
        let on_disk = |value: u64| if store.files.is_empty() { "NaN".to_owned() } else { value.to_string() };
        let figures =
            store.metrics.sstables_per_read.summary().into_iter().zip(sizes.summary()).zip(cells.summary());
        for (((name, files), (_, size)), (_, cells)) in figures {
            let name = name.replace("th", "%");
            text += &line([&name, "NaN", "NaN", &format!("{files}.00"), &on_disk(size), &on_disk(cells)]);
        }
        text.push('\n');
    }
    Ok(text)
}

pub fn sstables_of_key(args: &mut Arguments, tool: &mut Tool) -> Result<String> {
    let with_levels = args.flag(&["-l", "--show-levels"]);
    let words = positional(args)?;
    let [keyspace, name, key] = words.as_slice() else {
        return Err(Error::shell("getsstables requires ks, cf and key args"));
    };
    let table = tool.table(keyspace, name)?;
    let (store, key) = (tool.store_of(&table)?, tool.key(&table, key)?);
    let with_levels =
        with_levels && matches!(table.options.compaction.strategy, crate::schema::Strategy::Leveled(_));
    let files = store.files.iter().filter(|file| file.sstable.find(&key).is_some());
    let lines = files.map(|file| {
        let level = if with_levels { format!("{}: ", file.level) } else { String::new() };
        format!("{level}{}-Data.db\n", SsTableFile::live(store, file).stem())
    });
    Ok(lines.collect())
}

pub fn info(args: &mut Arguments, tool: &mut Tool) -> Result<String> {
    let all_tokens = args.flag(&["-T", "--tokens"]);
    args.finish()?;
    let (stores, settings) = (&tool.store.tables, tool.cx.settings);
    let cache = |(entries, bytes): (u64, u64), capacity: u64, rate: &dyn Fn(&TableStore) -> HitRate| {
        let (hits, requests) =
            stores.iter().map(rate).fold((0, 0), |sum, rate| (sum.0 + rate.hits, sum.1 + rate.requests));
        let (size, capacity, rate) = (size_words(bytes), size_words(capacity), hits as f64 / requests as f64);
        format!(
            "entries {entries}, size {size}, capacity {capacity}, {hits} hits, {requests} requests, {rate:.3} recent hit rate"
        )
    };
    let rows = stores
        .iter()
        .fold((0, 0), |sum, store| (sum.0 + store.row_cache.entries(), sum.1 + store.row_cache.bytes));
    let mut lines = vec![
        ("ID", tool.host_id.to_string()),
        ("Gossip active", "true".to_owned()),
        ("Native Transport active", "true".to_owned()),
        ("Load", size_words(tool.store.load_bytes())),
        ("Generation No", tool.started.seconds().0.to_string()),
        ("Uptime (seconds)", (tool.cx.now.seconds().0 - tool.started.seconds().0).to_string()),
        ("Data Center", tool.datacenter.to_owned()),
        ("Rack", tool.rack.to_owned()),
        (
            "Key Cache",
            cache(tool.store.key_cache_usage(), settings.key_cache_size.0, &|store| store.metrics.key_cache),
        ),
        ("Row Cache", cache(rows, settings.row_cache_size.0, &|store| store.metrics.row_cache)),
    ];
    match tool.tokens.len() {
        many @ 2.. if !all_tokens => {
            lines.push(("Token", format!("(invoke with -T/--tokens to see all {many} tokens)")))
        }
        _ => lines.extend(tool.tokens.iter().map(|&token| ("Token", tool.cx.partitioner.print(token)))),
    }
    Ok(lines.iter().map(|(name, value)| format!("{name:<23}: {value}\n")).collect())
}
