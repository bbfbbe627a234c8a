//! A read, file by file: how far it got into each one, and what it waded through.

use ringlab_protocol::storage::{Fate, FileRead, FileVerdict, PartitionView, ReadReport};
use yew::prelude::*;

use super::chip::Journey;
use super::files::bloom;
use super::parts::{block, heading, note, signed, source_name, span, tallied};
use super::scene::Scene;
use super::version::{lines, pill, without_plain_markers};
use crate::icon::{self, icon};

/// The checks that stand between a read and a file's data, in order.
const GATES: [&str; 5] = ["Times and slice", "Token range", "Bloom filter", "Index", "Data"];
const BLOOM_GATE: usize = 2;
const INDEX_GATE: usize = 3;
const MOST_LINES: usize = 6;
/// How long the picture takes when no step sets the pace.
const UNPACED_MILLIS: u32 = 2500;

/// The gate at which the read stops.
fn last_gate(verdict: FileVerdict) -> usize {
    match verdict {
        FileVerdict::OutsideClusteringRange
        | FileVerdict::OlderThanTombstone
        | FileVerdict::AlreadyAnswered => 0,
        FileVerdict::OutsideKeyRange => 1,
        FileVerdict::BloomSaysNo => BLOOM_GATE,
        FileVerdict::FalsePositive | FileVerdict::NotListed => INDEX_GATE,
        FileVerdict::Read { .. } | FileVerdict::Scanned | FileVerdict::Listed => GATES.len() - 1,
    }
}

pub fn verdict(verdict: FileVerdict) -> Html {
    match verdict {
        _ if verdict.was_read() => signed("good", icon::CHECK, &format!("Read: {verdict}")),
        FileVerdict::FalsePositive => signed("held", icon::WARNING, &format!("Wasted: {verdict}")),
        _ => signed("", icon::CROSS, &format!("Skipped: {verdict}")),
    }
}

pub fn view(scene: &Scene) -> Html {
    let Some(report) = &scene.storage.last_read else {
        let table =
            scene.frame.cluster.tables.iter().find(|table| Some(&table.name) == scene.frame.table.as_ref());
        let scan = table.map(|table| format!("SELECT * FROM {} LIMIT 20;", table.cql_name));
        return html! {
            <>
                <p class="lead">
                    { "This node has not read from this table yet. Run a SELECT to see which files it \
                       opens, and why it skips the rest." }
                </p>
                { block("moves", [scene.command(icon::SEARCH, "Read some rows", scan)]) }
            </>
        };
    };
    let (serial, millis) = scene.showing.read_step.unwrap_or((0, UNPACED_MILLIS));
    let groups = grouped(&report.files);
    let beat = millis / (groups.len() as u32 + 2);
    let subject = match (&report.key, &report.index) {
        (Some(key), _) => format!("A read of partition {}.", key.text),
        (None, Some(index)) => format!("A search of the index {index}."),
        (None, None) => "A scan of a range of tokens.".to_owned(),
    };
    let probes =
        groups.iter().enumerate().map(|(index, (file, alike))| probe(scene, report, file, *alike, index + 1));
    let gates = GATES.iter().map(|name| span("", name));
    html! {
        <>
            <div class="reading" key={serial} style={format!("--beat:{beat}ms")}>
                <p class="lead">
                    <b>{ subject }</b>{ " Any file may hold part of the answer, so cheap checks rule out \
                        all that they can." }
                </p>
                { totals(report) }
                { memory(report) }
                if !report.files.is_empty() {
                    { block("probe probe-heads", [span("", ""), block("gates", gates)]) }
                }
                { for probes }
                { report.versions.as_ref().map(wade) }
            </div>
        </>
    }
}

/// Of very many files, those skipped for one reason share the line of the first, which counts the rest.
fn grouped(files: &[FileRead]) -> Vec<(&FileRead, usize)> {
    let mut groups: Vec<(&FileRead, usize)> = Vec::new();
    for file in files {
        let shares = files.len() > MOST_LINES && last_gate(file.verdict) <= BLOOM_GATE;
        match groups.iter_mut().find(|(first, _)| shares && first.verdict == file.verdict) {
            Some((_, alike)) => *alike += 1,
            None => groups.push((file, 0)),
        }
    }
    groups
}

fn totals(report: &ReadReport) -> Html {
    let passed = if report.aborted { "made it fail" } else { "counted" };
    block(
        "figures",
        [
            tallied("", report.files_read.into(), "file", "read"),
            tallied("", report.files_skipped.into(), "file", "skipped"),
            tallied("", report.live_rows.into(), "live row", ""),
            tallied("dead", report.tombstones.into(), "tombstone", passed),
        ],
    )
}

fn memory(report: &ReadReport) -> Html {
    let line = |name: &str, hit: bool, words: [&str; 2]| {
        let outcome =
            if hit { signed("good", icon::CHECK, words[0]) } else { signed("", icon::CROSS, words[1]) };
        block("probe", [span("file-name", name), outcome])
    };
    let cache =
        report.row_cache_hit.map(|hit| line("row cache", hit, ["It has the answer", "It lacks the answer"]));
    let memtable = (report.row_cache_hit != Some(true))
        .then(|| line("memtable", report.memtable_hit, ["Read: it holds some of the data", "Nothing here"]));
    cache.into_iter().chain(memtable).collect()
}

fn probe(scene: &Scene, report: &ReadReport, file: &FileRead, alike: usize, turn: usize) -> Html {
    let last = last_gate(file.verdict);
    // A scan has no key to ask a filter about, and the key cache stands in for the index.
    let bypassed = |gate| {
        gate == BLOOM_GATE && report.key.is_none()
            || gate == INDEX_GATE && file.verdict == FileVerdict::Read { key_cache: true }
    };
    let gates = (0..GATES.len()).map(|gate| {
        let (class, sign) = match gate {
            _ if gate > last => ("gate", None),
            _ if gate == last && !file.verdict.was_read() => ("gate shut", Some(icon::CROSS)),
            _ if bypassed(gate) => ("gate passed", Some(icon::SKIP)),
            _ => ("gate passed", Some(icon::CHECK)),
        };
        html! { <span {class} style={format!("--gate:{gate}")}>{ sign.map(icon) }</span> }
    });
    let filter = scene.storage.files.iter().find(|live| live.id == file.id);
    let filter =
        filter.filter(|live| file.bloom_bits.iter().any(|bit| (*bit as usize) < live.bloom.bits.len()));
    html! {
        <div class="probe" data-file={file.id.to_string()} data-read={file.verdict.was_read().to_string()}
            style={format!("--turn:{turn};--last:{last}")}>
            { span("file-name", &file.id.to_string()) }
            { block("gates", gates) }
            if alike > 0 { { span("minor", &format!("and {alike} more")) } }
            <div class="probe-why">
                { verdict(file.verdict) }
                { filter.map(|live| bloom(&live.bloom, &file.bloom_bits)) }
            </div>
        </div>
    }
}

/// The rows that the read met, dead and alive.
fn wade(partition: &PartitionView) -> Html {
    let lines = lines(partition);
    if lines.is_empty() {
        return Html::default();
    }
    let rows = lines.iter().enumerate().map(|(index, line)| {
        let live = line.versions.iter().any(|version| version.fate == Fate::Live);
        let versions = without_plain_markers(&line.versions).into_iter().map(|version| {
            let place = span("minor", &source_name(version.place.source));
            block("remains", [pill(version, Journey::default()), place])
        });
        let (class, sign, outcome) =
            if live { ("good", icon::CHECK, "live") } else { ("dead", icon::TOMBSTONE, "passed over") };
        html! {
            <div class="wade" data-live={live.to_string()}
                style={format!("--turn:{}", index * 100 / lines.len())}>
                { span("stone-key", if line.label.is_empty() { &partition.key.text } else { &line.label }) }
                { block("chips", versions) }
                { signed(class, sign, outcome) }
            </div>
        }
    });
    html! {
        <>
            { heading("What it found, merged by timestamp") }
            { block("wading", rows) }
            if partition.more { { note("More rows follow.") } }
        </>
    }
}
