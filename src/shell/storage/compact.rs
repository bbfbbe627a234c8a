//! `nodetool flush`, and the commands that start, stop and report compactions.

use super::{Arguments, Tool, header, positional, running, table_text};
use crate::error::{Error, Result};
use crate::protocol::storage::{CompactionReason, FileId, size_words};
use crate::storage::compaction::{Record, Request};
use crate::storage::{LiveFile, TableStore};
use crate::types::calendar::instant_text;
use crate::types::{CqlType, timeuuid};

pub fn flush(args: &mut Arguments, tool: &mut Tool) -> Result<String> {
    for table in tool.tables(args)? {
        tool.store.flush(table.id, tool.cx);
    }
    Ok(String::new())
}

pub fn compact(args: &mut Arguments, tool: &mut Tool) -> Result<String> {
    let split_output = args.flag(&["-s", "--split-output"]);
    if args.flag(&["--user-defined"]) {
        if split_output {
            return Err(Error::shell("Invalid option combination: Can not use split-output here"));
        }
        return compact_files(&positional(args)?, tool);
    }
    if args.option(&["-st", "--start-token"])?.or(args.option(&["-et", "--end-token"])?).is_some() {
        return Err(Error::not_simulated("Compacting a range of tokens is not simulated"));
    }
    let key = args.option(&["--partition"])?;
    let requests = tool.tables(args)?.into_iter().map(|table| match &key {
        Some(key) => {
            Ok((table.id, Request::Keys { keys: vec![tool.key(&table, key)?], ignore_grace: false }))
        }
        None => Ok((table.id, Request::Major { split_output })),
    });
    for (table, request) in requests.collect::<Result<Vec<_>>>()? {
        tool.store.request_compaction(table, request, tool.cx);
    }
    Ok(String::new())
}

fn compact_files(words: &[String], tool: &mut Tool) -> Result<String> {
    let mut by_table: Vec<(_, Vec<FileId>)> = Vec::new();
    for word in words.iter().flat_map(|word| word.split(',')) {
        if !word.contains("nb-") {
            let message = format!(
                "Invalid sstable file {word}: the name doesn't look like a supported sstable file name"
            );
            return Err(
                Error::shell(message).hint("A file is named as in nb-3-big-Data.db, or nb-3 for short.")
            );
        }
        for file in tool.files(word)? {
            match by_table.iter_mut().find(|(table, _)| *table == file.table.id) {
                _ if file.live.is_none() => {
                    return Err(Error::shell(format!("{word} is not a live SSTable")));
                }
                Some((_, files)) => files.push(file.link.id),
                None => by_table.push((file.table.id, vec![file.link.id])),
            }
        }
    }
    if by_table.is_empty() {
        return Err(Error::shell("--user-defined needs the files to compact"));
    }
    for (table, files) in by_table {
        tool.store.request_compaction(table, Request::Files(files), tool.cx);
    }
    Ok(String::new())
}

pub fn force(args: &mut Arguments, tool: &mut Tool) -> Result<String> {
    let words = positional(args)?;
    let [keyspace, name, keys @ ..] = words.as_slice() else {
        return Err(Error::shell("forcecompact requires keyspace, table and keys args"));
    };
    let table = tool.table(keyspace, name)?;
    let keys = keys.iter().map(|key| tool.key(&table, key)).collect::<Result<Vec<_>>>()?;
    if keys.is_empty() {
        return Err(Error::shell("forcecompact requires keyspace, table and keys args"));
    }
    tool.store.request_compaction(table.id, Request::Keys { keys, ignore_grace: true }, tool.cx);
    Ok(String::new())
}

pub fn collect_garbage(args: &mut Arguments, tool: &mut Tool) -> Result<String> {
    let cells = match args.option(&["-g", "--granularity"])?.as_deref() {
        None | Some("ROW") => false,
        Some("CELL") => true,
        Some(other) => {
            let message = format!(
                "No enum constant org.apache.cassandra.schema.CompactionParams.TombstoneOption.{other}"
            );
            return Err(Error::shell(message).hint("The granularity is ROW or CELL."));
        }
    };
    args.option(&["-j", "--jobs"])?;
    for table in tool.tables(args)? {
        let oldest_first = tool.store_of(&table)?.files.iter().rev();
        for file in oldest_first.map(|file: &LiveFile| file.id).collect::<Vec<_>>() {
            tool.store.request_compaction(table.id, Request::Garbage { file, cells }, tool.cx);
        }
    }
    Ok(String::new())
}

pub fn switch(args: &mut Arguments, tool: &mut Tool, on: bool) -> Result<String> {
    for table in tool.tables(args)? {
        tool.store.switch_autocompaction(table.id, on, tool.cx);
    }
    Ok(String::new())
}

pub fn status(args: &mut Arguments, tool: &mut Tool) -> Result<String> {
    let each = args.flag(&["-a", "--all"]);
    let tables = tool.tables(args)?;
    let stores: Vec<_> = tables.iter().filter_map(|table| tool.store.table(table.id)).collect();
    if each {
        let line = |store: &&TableStore| {
            header(&[&store.table.keyspace, &store.table.name, running(store.compacts_by_itself())])
        };
        let rows = std::iter::once(header(&["Keyspace", "Table", "Status"])).chain(stores.iter().map(line));
        return Ok(table_text(&rows.collect::<Vec<_>>()));
    }
    let on = stores.iter().filter(|store| store.compacts_by_itself()).count();
    Ok(format!(
        "{}\n",
        if on == 0 || on == stores.len() { running(on == stores.len()) } else { "partially running" }
    ))
}

pub fn thresholds(args: &mut Arguments, tool: &mut Tool) -> Result<String> {
    let words = positional(args)?;
    let [keyspace, name] = words.as_slice() else {
        return Err(Error::shell("getcompactionthreshold requires ks and cf args"));
    };
    let options = &tool.table(keyspace, name)?.options.compaction;
    let (min, max) = (options.min_threshold, options.max_threshold);
    Ok(format!("Current compaction thresholds for {keyspace}/{name}: \n min = {min},  max = {max}\n"))
}

pub fn stats(args: &mut Arguments, tool: &mut Tool) -> Result<String> {
    let human = args.flag(&["-H", "--human-readable"]);
    args.finish()?;
    let stores = &tool.store.tables;
    let completed: u64 = stores.iter().map(|store| store.compactor.completed).sum();
    let bytes: u64 = stores.iter().map(|store| store.compactor.bytes_read).sum();
    let bytes = if human { size_words(bytes) } else { bytes.to_string() };
    let is_recent = |record: &&Record| tool.cx.now.0 - record.finished.0 < 15 * 60_000_000;
    let recent = stores.iter().flat_map(|store| store.compactor.records.iter()).filter(is_recent).count();
    let hours = (tool.cx.now.0 - tool.started.0).max(1_000_000) as f64 / 3.6e9;
    let pending = stores.iter().map(|store| store.pending_compactions(tool.cx)).sum::<usize>();
    let rows = [
        ("concurrent compactors", "2".to_owned()),
        ("pending tasks", pending.to_string()),
        ("compactions completed", completed.to_string()),
        ("data compacted", bytes.clone()),
        ("compressed data compacted", bytes),
        ("compactions aborted", "0".to_owned()),
        ("compactions reduced", "0".to_owned()),
        ("sstables dropped from compaction", "0".to_owned()),
        ("15 minute rate", format!("{:.2}/minute", recent as f64 / 15.0)),
        ("mean rate", format!("{:.2}/hour", completed as f64 / hours)),
        (
            "compaction throughput (MiB/s)",
            format!("{:.1}", tool.cx.settings.compaction_throughput.0 as f64 / 1_048_576.0),
        ),
    ];
    Ok(table_text(&rows.map(|(name, value)| vec![name.to_owned(), value])))
}

pub fn history(tool: &Tool) -> String {
    let mut newest_first: Vec<(&TableStore, &Record)> = Vec::new();
    for store in &tool.store.tables {
        for record in store.compactor.records.iter() {
            newest_first.insert(
                newest_first.partition_point(|(_, other)| other.finished > record.finished),
                (store, record),
            );
        }
    }
    if newest_first.is_empty() {
        return "Compaction History: \nThere is no compaction history\n".to_owned();
    }
    let names = [
        "id",
        "keyspace_name",
        "columnfamily_name",
        "compacted_at",
        "bytes_in",
        "bytes_out",
        "rows_merged",
        "compaction_properties",
    ];
    let rows = newest_first.into_iter().map(|(store, record)| {
        let merged = record.merged.iter().zip(1..).filter(|(count, _)| **count > 0);
        let merged: Vec<_> = merged.map(|(count, inputs)| format!("{inputs}:{count}")).collect();
        let id = timeuuid::from_ticks(
            record.finished.0.wrapping_mul(10),
            tool.host_id.as_u64_pair().1 ^ u64::from(store.table.id.0),
        );
        vec![
            CqlType::Timeuuid.label(&id),
            store.table.keyspace.clone(),
            store.table.name.clone(),
            instant_text(record.finished.millis(), 'T').replace('Z', ""),
            record.bytes_in.to_string(),
            record.bytes_out.to_string(),
            format!("{{{}}}", merged.join(", ")),
            format!("{{compaction_type:{}}}", operation(record.reason)),
        ]
    });
    format!(
        "Compaction History: \n{}",
        table_text(&std::iter::once(header(&names)).chain(rows).collect::<Vec<_>>())
    )
}

fn operation(reason: CompactionReason) -> &'static str {
    match reason {
        CompactionReason::Major | CompactionReason::Forced => "Major compaction",
        CompactionReason::GarbageCollect => "Remove deleted data",
        CompactionReason::Anticompaction => "Anticompaction after repair",
        CompactionReason::Cleanup => "Cleanup",
        _ => "Compaction",
    }
}
