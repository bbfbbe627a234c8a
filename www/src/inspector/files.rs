//! The column's SSTables, newest first, each with its partitions and its Bloom filter.

use std::fmt::Write;

use ringlab_protocol::counted;
use ringlab_protocol::storage::{BloomView, Contents, FileId, FileRead, FileView, Source, StorageEvent};
use yew::prelude::*;

use super::chip::{self, Journey, identity};
use super::parts::{COPIES, LINK, block, list, note, relative, signed, span};
use super::scene::{Action, Scene};
use super::{column, read, strategy, tombstones};
use crate::icon::{self, icon};
use crate::widgets::{percent, size, thousands};

/// More files than this are left to the strategy's picture.
const MOST_FILES: usize = 8;
const BITS_PER_LINE: usize = 32;

pub fn card(scene: &Scene) -> Html {
    let storage = scene.storage;
    let mut files: Vec<Html> =
        storage.memtable.flushing.iter().map(|(id, contents)| being_flushed(scene, *id, contents)).collect();
    files.extend(storage.files.iter().take(MOST_FILES).map(|file| sstable(scene, file)));
    let older = u64::from(storage.file_count).saturating_sub(storage.files.len().min(MOST_FILES) as u64);
    if older > 0 {
        files.push(note(&format!("And {}.", counted(older, "older file"))));
    }
    if files.is_empty() {
        files.push(note("None yet. A flush writes the memtable out as a file that never changes."));
    }
    let compact = scene.nodetool("compact").filter(|_| storage.file_count > 0);
    let body = html! {
        <>
            <div class="store-foot">
                { scene.command(icon::MERGE, "Compact", compact) }
                { super::snapshots::take_button(scene) }
                { scene.command(COPIES, "Repair", scene.nodetool("repair -full")) }
            </div>
            { block("sstables", files) }
            { tombstones::summary(scene, false) }
        </>
    };
    let status = scene.frame.table.as_ref().map(|_| strategy::status(&storage.strategy));
    column::card("sstables", "SSTables", &status.unwrap_or_default(), body)
}

fn being_flushed(scene: &Scene, id: FileId, contents: &Contents) -> Html {
    let name = id.to_string();
    let starting = scene
        .events
        .iter()
        .any(|event| matches!(event, StorageEvent::FlushStarted { file, .. } if *file == id));
    let chips = chip::contents(scene, contents, &|index, chip| Journey {
        id: Some(identity(&name, &chip.key)),
        from: starting.then(|| format!("{} memtable", identity("memtable", &chip.key))),
        turn: if starting { index * 40 / contents.chips.len() } else { 0 },
        exit: false,
    });
    let from = (starting && contents.chips.is_empty()).then_some("memtable");
    html! {
        <div class="sstable flushing" data-motion={name.clone()} data-from={from}>
            <header>{ span("file-name", &name) }{ span("minor", "being written, in token order") }</header>
            { chips }
        </div>
    }
}

fn sstable(scene: &Scene, file: &FileView) -> Html {
    let name = file.id.to_string();
    let source = Source::File(file.id);
    let open = scene.watch.storage.source == Some(source);
    let visit = scene.reading().and_then(|report| {
        let index = report.files.iter().position(|read| read.id == file.id)?;
        Some((&report.files[index], (index + 1) * 80 / (report.files.len() + 1)))
    });
    let chips = chip::contents(scene, &file.contents, &|_, chip| Journey {
        id: Some(identity(&name, &chip.key)),
        from: compacted_from(scene, file.id).map(|inputs| {
            let places = inputs.iter().map(|input| identity(&input.to_string(), &chip.key));
            places.chain(inputs.iter().map(FileId::to_string)).collect::<Vec<_>>().join(" ")
        }),
        ..Journey::default()
    });
    let imported = scene.events.iter().any(|event| match event {
        StorageEvent::Added { files, .. } => files.iter().any(|new| new.id == file.id),
        _ => false,
    });
    html! {
        <div class={classes!("sstable", file.compacting.then_some("compacting"))} data-file={name.clone()}
            data-motion={name.clone()} data-from={imported.then_some("snapshots")} data-exit="">
            <header>
                <button type="button" class="file-name" aria-expanded={if open { "true" } else { "false" }}
                    onclick={scene.click(Action::Open((!open).then_some(source), 0))}>
                    { &name }{ icon(icon::CHEVRON) }
                </button>
                { span("file-size", &size(file.bytes)) }
                if file.compacting {
                    { signed("merging", icon::MERGE, "merging") }
                } else if !file.linked_by.is_empty() {
                    { signed("linked", LINK, "linked") }
                }
                { bloom(&file.bloom, visit.map_or(&[], |(read, _)| &read.bloom_bits)) }
            </header>
            { chips }
            if let Some((read, turn)) = visit { { verdict(read, turn) } }
            if open { { details(scene, file) } }
        </div>
    }
}

/// The files that this step's compaction merged into `file`.
fn compacted_from(scene: &Scene, file: FileId) -> Option<Vec<FileId>> {
    scene.events.iter().find_map(|event| match event {
        StorageEvent::CompactionFinished { outputs, released, .. }
            if outputs.iter().any(|new| new.id == file) =>
        {
            Some(released.iter().rev().map(|input| input.id).collect())
        }
        _ => None,
    })
}

fn verdict(read: &FileRead, turn: usize) -> Html {
    html! {
        <div class="file-verdict" data-motion={format!("verdict/{}", read.id)}
            data-turn={turn.min(55).to_string()}>
            { read::verdict(read.verdict) }
        </div>
    }
}

fn details(scene: &Scene, file: &FileView) -> Html {
    let contents = &file.contents;
    let age = |timestamp: ringlab_protocol::Timestamp| relative(timestamp.seconds(), scene.now);
    let facts = [
        (
            "Holds",
            Some(format!("{}, {}", counted(contents.rows, "row"), counted(contents.tombstones, "tombstone"))),
        ),
        ("Oldest write", Some(age(file.min_timestamp))),
        ("Newest write", Some(age(file.max_timestamp))),
        ("Tokens", Some(format!("{} to {} of the ring", percent(file.span.0), percent(file.span.1)))),
        (
            "Bloom filter",
            Some(format!("{} bits, {} hashes", thousands(file.bloom.total_bits), file.bloom.hashes)),
        ),
        ("Purgeable", (file.droppable > 0.0).then(|| percent(file.droppable))),
        ("Can go whole", file.droppable_at.map(|at| relative(at, scene.now))),
        ("Linked by", (!file.linked_by.is_empty()).then(|| list(file.linked_by.iter().cloned()))),
    ];
    let tool = |name: &str| {
        let table = scene.frame.table.as_ref()?;
        Some(format!(
            "{name} -h {} {}/{}/{}-big-Data.db",
            scene.frame.node, table.keyspace, table.table, file.id
        ))
    };
    html! {
        <>
            { chip::page(scene, Source::File(file.id)) }
            { facts_list(&facts) }
            <div class="store-foot">
                { scene.command(icon::SEARCH, "sstabledump", tool("sstabledump")) }
                { scene.command(icon::INFO, "sstablemetadata", tool("sstablemetadata")) }
            </div>
        </>
    }
}

/// Names and their values, without those that have none.
pub fn facts_list(facts: &[(&'static str, Option<String>)]) -> Html {
    let facts = facts.iter().filter_map(|(name, value)| {
        value.as_ref().map(|value| html! { <><dt>{ *name }</dt><dd>{ value }</dd></> })
    });
    html! { <dl class="facts">{ for facts }</dl> }
}

/// The filter's bits, set ones solid, with a ring around each that a read has tested.
pub fn bloom(bloom: &BloomView, tested: &[u32]) -> Html {
    let (mut set, mut clear, mut rings) = (String::new(), String::new(), String::new());
    for (index, bit) in bloom.bits.iter().enumerate() {
        let (x, y) = (index % BITS_PER_LINE * 4 + 1, index / BITS_PER_LINE * 5 + 1);
        write!(if *bit { &mut set } else { &mut clear }, "M{x} {y}h3v4h-3z").ok();
        if tested.contains(&(index as u32)) {
            write!(rings, "M{x} {y}m-.5-.5h4v5h-4z").ok();
        }
    }
    let ones = bloom.bits.iter().filter(|bit| **bit).count();
    let label = format!(
        "Bloom filter of {} bits: {ones} of the first {} are set",
        bloom.total_bits,
        bloom.bits.len()
    );
    let view_box =
        format!("0 0 {} {}", BITS_PER_LINE * 4 + 1, bloom.bits.len().div_ceil(BITS_PER_LINE) * 5 + 1);
    html! {
        <span class="bloom" title={label.clone()}>
            { span("bloom-name", "bloom") }
            <svg viewBox={view_box} role="img" aria-label={label}>
                <path class="clear" d={clear} /><path class="set" d={set} /><path class="tested" d={rings} />
            </svg>
        </span>
    }
}
