//! The column: a write's way down through one node, from the commit log to the snapshots.

use ringlab_protocol::counted;
use ringlab_protocol::storage::{CHIPS_PER_PAGE, LogEntry, Source, StorageEvent};
use yew::prelude::*;

use super::chip::{self, Journey, identity};
use super::parts::{block, meter, note, signed, span};
use super::scene::{Action, Scene};
use super::{files, picture, snapshots, tombstones};
use crate::icon;
use crate::widgets::{button, members, node_colour, percent, picker, size, thousands};

/// The memtable takes a write when this percentage of the step has passed: after the commit log.
const AFTER_THE_LOG: usize = 48;
const MOST_LOG_ENTRIES: usize = 6;

pub fn view(scene: &Scene) -> Html {
    html! {
        <>
            { block("inspector-top", [head(scene), picture::tabs(scene)]) }
            { commit_log(scene) }
            { signed("flow", icon::DOWN, "then memory") }
            { memtable(scene) }
            { signed("flow", icon::DOWN, "flush to disk") }
            { files::card(scene) }
            { snapshots::card(scene) }
        </>
    }
}

/// `id` names the card to tests and to `motion`.
pub fn card(id: &'static str, title: &'static str, summary: &str, body: Html) -> Html {
    html! {
        <section class="card store" data-testid={id} data-motion={id}>
            <header><h2 class="card-title">{ title }</h2>{ span("minor", summary) }</header>
            { body }
        </section>
    }
}

fn head(scene: &Scene) -> Html {
    let node = scene.frame.node;
    let nodes: Vec<_> = members(&scene.frame.cluster).map(|node| node.id).collect();
    let mut options = vec!["Follow the action".to_owned()];
    options.extend(nodes.iter().map(|node| format!("Stay on {node}")));
    let chosen = nodes.iter().position(|node| Some(*node) == scene.watch.node).map_or(0, |index| index + 1);
    let pick =
        move |index: usize| Action::Node(index.checked_sub(1).and_then(|index| nodes.get(index).copied()));
    let running = scene.is_running(node);
    let (label, verb) = if running { ("Stop", "stop") } else { ("Start", "start") };
    html! {
        <div class="inspector-head" style={node_colour(node)} data-running={running.to_string()}>
            <h2 data-testid="inspected-node">{ node.to_string() }</h2>
            if !running { { span("visually-hidden", "down") } }
            { picker("Node to look inside", &options, chosen, scene.send.reform(pick)) }
            { scene.command(icon::POWER, label, Some(format!("sim {verb} {node}"))) }
        </div>
    }
}

fn commit_log(scene: &Scene) -> Html {
    let log = &scene.storage.commit_log;
    let logged = scene.events.iter().filter(|event| matches!(event, StorageEvent::Logged { .. })).count();
    let latest = &log.entries[log.entries.len().saturating_sub(MOST_LOG_ENTRIES)..];
    let first_new = latest.len().saturating_sub(logged);
    let earlier = log.entry_count.saturating_sub(latest.len() as u64);
    let mut entries = vec![];
    if earlier > 0 {
        entries.push(span("minor", &format!("{} earlier", thousands(earlier))));
    }
    entries
        .extend(latest.iter().enumerate().map(|(index, entry)| log_entry(scene, entry, index >= first_new)));
    if entries.is_empty() {
        entries.push(note("Empty: no write is waiting for a flush."));
    }
    let mut summary = counted(log.entry_count, "write");
    if log.unsynced > 0 {
        summary = format!("{summary} · {} not yet synced", thousands(log.unsynced));
    }
    card("commit-log", "Commit log", &summary, block("chips", entries))
}

fn log_entry(scene: &Scene, entry: &LogEntry, new: bool) -> Html {
    let id = format!("log/{}", entry.position);
    let journey = Journey { id: Some(id), from: new.then(|| "ring".to_owned()), turn: 0, exit: true };
    if scene.frame.table.as_ref() != Some(&entry.table) {
        return html! {
            <span class="chip foreign" title={entry.table.to_string()} data-motion={journey.id}
                data-from={journey.from}>
                { span("chip-key", &format!("{}: {}", entry.table.table, entry.chip.key.text)) }
            </span>
        };
    }
    html! {
        <span class={if entry.synced { "logged" } else { "logged unsynced" }}>
            { chip::view(scene, &entry.chip, journey) }
        </span>
    }
}

fn memtable(scene: &Scene) -> Html {
    let memtable = &scene.storage.memtable;
    let partitions = memtable.contents.partitions;
    let replayed = scene.happened(|event| matches!(event, StorageEvent::Replayed { .. }));
    let chips = chip::contents(scene, &memtable.contents, &|_, chip| {
        let written = scene.events.iter().any(|event| match event {
            StorageEvent::Memorized { chip: new, .. } => new.key.bytes == chip.key.bytes,
            _ => false,
        });
        let entry =
            scene.storage.commit_log.entries.iter().rfind(|entry| entry.chip.key.bytes == chip.key.bytes);
        let from = entry.map_or("commit-log".to_owned(), |entry| format!("log/{}", entry.position));
        Journey {
            id: Some(identity("memtable", &chip.key)),
            from: (written || replayed).then_some(from),
            turn: if written { AFTER_THE_LOG } else { 0 },
            exit: true,
        }
    });
    let empty = if scene.is_running(scene.frame.node) { "Empty." } else { "Nothing: the node is down." };
    let open = scene.watch.storage.source == Some(Source::Memtable);
    let toggle = scene.click(Action::Open((!open).then_some(Source::Memtable), 0));
    let body = html! {
        <>
            if partitions == 0 {
                { block("chips", [note(empty)]) }
            } else {
                { chips }
            }
            { chip::page(scene, Source::Memtable) }
            <div class="store-foot">
                { meter(memtable.fullness) }
                { span("minor", &format!("{} full", percent((memtable.fullness * 100.0).round() / 100.0))) }
                if partitions > CHIPS_PER_PAGE.into() {
                    { button("button small", None, if open { "Close list" } else { "List" }, Some(toggle)) }
                }
                { scene.command(icon::FLUSH, "Flush", scene.nodetool("flush")) }
            </div>
            { tombstones::summary(scene, true) }
        </>
    };
    card(
        "memtable",
        "Memtable",
        &format!("{} · {}", counted(partitions, "partition"), size(memtable.bytes)),
        body,
    )
}
