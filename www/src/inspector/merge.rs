//! Compaction as a merge: a column for each input file, and one for what they become.

use ringlab_protocol::counted;
use ringlab_protocol::storage::{
    CompactionView, Fate, FileBrief, MergeReport, PartitionView, Purge, Source, StorageEvent, Version,
};
use yew::prelude::*;

use super::chip::{self, Journey, identity};
use super::parts::{LINK, LOCK, block, figure, note, signed, source_name, span, tallied};
use super::scene::Scene;
use super::version::{Line, fate_name, lines, pill, without_plain_markers};
use crate::icon;
use crate::widgets::{size, thousands};

/// With more inputs than this, the last column holds all the rest.
const MOST_COLUMNS: usize = 4;
/// The merge works down the rows during this percentage of its step.
const SWEEP: usize = 45;

pub fn view(scene: &Scene) -> Html {
    let Some(compaction) = &scene.storage.compaction else {
        let compact = scene.nodetool("compact").filter(|_| scene.storage.file_count > 0);
        return html! {
            <>
                <p class="lead">
                    { "Nothing has been compacted here yet. Compaction merges files into new ones, and \
                       keeps only the newest version of each cell." }
                </p>
                { block("moves", [scene.command(icon::MERGE, "Merge all files", compact)]) }
                { super::strategy::groups(&scene.storage.strategy, &scene.storage.files, scene, true) }
            </>
        };
    };
    let stage = match compaction {
        CompactionView { finished: true, .. } => 2,
        CompactionView { merge: Some(_), .. } => 1,
        _ => 0,
    };
    let stages = ["Choose files", "Merge", "Swap files"].iter().enumerate().map(|(index, name)| {
        html! { <li aria-current={(index == stage).then_some("step")}>{ *name }</li> }
    });
    let columns: Vec<&[FileBrief]> = match compaction.inputs.split_at_checked(MOST_COLUMNS - 1) {
        Some((first, rest)) if !rest.is_empty() => first.chunks(1).chain([rest]).collect(),
        _ => compaction.inputs.chunks(1).collect(),
    };
    let merging = scene.happened(|event| matches!(event, StorageEvent::Merged(_)));
    html! {
        <>
            <ol class="stages">{ for stages }</ol>
            <p class="lead" data-testid="compaction-reason">
                <b>{ "Why these files: " }</b>{ format!("{}.", compaction.reason) }
            </p>
            { tally(compaction) }
            <div class={classes!("merge", merging.then_some("playing"))}
                style={format!("--inputs:{}", columns.len().max(1))}
                data-finished={compaction.finished.to_string()}>
                { heads(scene, compaction, &columns) }
                { match &compaction.merge {
                    Some(merge) => rows(merge, &columns, merging),
                    None => unmerged(scene, &columns),
                } }
            </div>
            if let Some(merge) = &compaction.merge { { sample_note(merge) } }
        </>
    }
}

fn heads(scene: &Scene, compaction: &CompactionView, columns: &[&[FileBrief]]) -> Html {
    let choosing = scene.happened(|event| matches!(event, StorageEvent::CompactionStarted { .. }));
    let inputs = columns.iter().enumerate().map(|(index, files)| {
        let name = files.first().map(|file| file.id.to_string()).unwrap_or_default();
        html! {
            <div class="merge-file" data-file={name.clone()} data-motion={format!("input/{name}")}
                data-from={choosing.then_some(name)} data-turn={choosing.then(|| (index * 10).to_string())}>
                { file_names(files) }
                if compaction.finished { { afterlife(scene, files) } }
            </div>
        }
    });
    let output = match compaction.outputs.as_slice() {
        [] if compaction.finished => {
            html! { <>{ span("file-name", "no file") }{ span("minor", "nothing was left") }</> }
        }
        [] => span("file-name", "new file"),
        outputs => file_names(outputs),
    };
    html! {
        <div class="merge-row merge-heads">
            <div></div>
            { for inputs }
            <div class="merge-file merge-output">
                { output }
                if compaction.finished && !compaction.outputs.is_empty() {
                    { signed("good", icon::CHECK, "live") }
                }
            </div>
        </div>
    }
}

fn file_names(files: &[FileBrief]) -> Html {
    let name = match files {
        [] => String::new(),
        [only] => only.id.to_string(),
        [first, rest @ ..] => format!("{} +{}", first.id, rest.len()),
    };
    html! { <>{ span("file-name", &name) }{ span("file-size", &size(bytes(files))) }</> }
}

fn bytes(files: &[FileBrief]) -> u64 {
    files.iter().map(|file| file.bytes).sum()
}

/// An input's bytes are freed, unless something else still links to them.
fn afterlife(scene: &Scene, files: &[FileBrief]) -> Html {
    let mut links = scene.own_snapshots().flat_map(|snapshot| &snapshot.links).chain(&scene.storage.backups);
    if links.any(|link| files.iter().any(|file| (file.id, file.bytes) == (link.file, link.bytes))) {
        signed("held", LINK, "linked")
    } else {
        signed("", icon::CROSS, "deleted")
    }
}

/// The inputs as they lie, before the merge.
fn unmerged(scene: &Scene, columns: &[&[FileBrief]]) -> Html {
    let choosing = scene.happened(|event| matches!(event, StorageEvent::CompactionStarted { .. }));
    let cells = columns.iter().enumerate().map(|(column, inputs)| {
        let files = scene.storage.files.iter().filter(|file| inputs.iter().any(|input| input.id == file.id));
        let contents = files.take(MOST_COLUMNS).map(|file| {
            let name = file.id.to_string();
            chip::contents(scene, &file.contents, &|_, chip| Journey {
                id: Some(identity(&format!("input/{name}"), &chip.key)),
                from: choosing.then(|| identity(&name, &chip.key)),
                turn: if choosing { column * 10 } else { 0 },
                exit: false,
            })
        });
        block("merge-cell", contents)
    });
    let output =
        block("merge-cell merge-output", [note("Every input is in token order, so one pass merges them.")]);
    block("merge-row merge-waiting", [block("merge-key", [])].into_iter().chain(cells).chain([output]))
}

fn rows(merge: &MergeReport, columns: &[&[FileBrief]], merging: bool) -> Html {
    let lines: Vec<(&PartitionView, Line)> = merge
        .samples
        .iter()
        .flat_map(|sample| lines(sample).into_iter().map(move |line| (sample, line)))
        .collect();
    let mut names = lines
        .iter()
        .flat_map(|(_, line)| &line.versions)
        .map(|version| &version.column)
        .filter(|name| !name.is_empty());
    let first = names.next();
    // The inputs' narrow columns need not repeat the name of the only column.
    let class = if names.all(|name| Some(name) == first) { "merge-row one-column" } else { "merge-row" };
    let rows = lines.iter().enumerate().map(|(index, (partition, line))| {
        let turn = index * SWEEP / lines.len();
        let versions = without_plain_markers(&line.versions);
        let id = |version: &Version| {
            let place = versions.iter().position(|each| std::ptr::eq(*each, version)).unwrap_or(0);
            format!("merge/{index}/{place}")
        };
        let inputs = columns.iter().map(|files| {
            let here = versions
                .iter()
                .filter(|it| files.iter().any(|file| it.place.source == Source::File(file.id)));
            block("merge-cell", here.map(|version| input(version, id(version), files.len() > 1)))
        });
        let winners = versions.iter().filter(|version| version.fate.wins());
        let output = winners.map(|version| {
            let from = merging.then(|| id(version));
            output(
                version,
                Journey {
                    id: Some(format!("{}/out", id(version))),
                    from,
                    turn: if merging { turn } else { 0 },
                    exit: false,
                },
            )
        });
        html! {
            <div {class} data-key={partition.key.text.clone()} style={format!("--turn:{turn}")}>
                { block("merge-key", [span("stone-key", &partition.key.text), span("minor", &line.label)]) }
                { for inputs }
                { block("merge-cell merge-output", output) }
            </div>
        }
    });
    rows.collect()
}

fn input(version: &Version, id: String, name_file: bool) -> Html {
    let pill = pill(version, Journey { id: Some(id), ..Journey::default() });
    let file = name_file.then(|| span("minor", &source_name(version.place.source)));
    let lost = (!version.fate.wins()).then(|| span("merge-note", fate_name(version.fate)));
    block(
        if version.fate.wins() { "merge-winner" } else { "merge-loser" },
        [Some(pill), file, lost].into_iter().flatten(),
    )
}

fn output(version: &Version, journey: Journey) -> Html {
    let pill = pill(version, journey);
    let Fate::Dead(purge) = version.fate else { return pill };
    let (class, sign, word) = match purge {
        Purge::Allowed => ("merge-purged", icon::CROSS, "Purged"),
        Purge::InGrace { .. } => ("merge-kept", icon::CLOCK, "Kept"),
        Purge::Blocked { .. } | Purge::Unrepaired => ("merge-kept", LOCK, "Kept"),
    };
    block(class, [pill, signed("merge-note", sign, &format!("{word}: {purge}"))])
}

fn tally(compaction: &CompactionView) -> Html {
    let read = size(bytes(&compaction.inputs));
    let Some(MergeReport { tally, .. }) = &compaction.merge else {
        let partitions = compaction.inputs.iter().map(|file| file.partitions).sum();
        let files = tallied("", compaction.inputs.len() as u64, "file", "chosen");
        return block(
            "figures",
            [files, figure("", &read, "to read"), tallied("", partitions, "partition", "to merge")],
        );
    };
    let written = if compaction.finished {
        figure("", &size(bytes(&compaction.outputs)), &format!("written, from {read}"))
    } else {
        tallied("", tally.partitions_out, "partition", &format!("from {}", thousands(tally.partitions_in)))
    };
    let kept = tally.kept_in_grace + tally.kept_blocked + tally.kept_unrepaired;
    block(
        "figures",
        [
            written,
            tallied("", tally.superseded, "old version", "dropped"),
            tallied("dead", tally.purged, "tombstone", "purged"),
            tallied("dead", kept, "tombstone", "kept"),
        ],
    )
}

fn sample_note(merge: &MergeReport) -> Html {
    let shown = merge.samples.len() as u64;
    if shown >= merge.tally.partitions_out && merge.samples.iter().all(|sample| !sample.more) {
        return Html::default();
    }
    note(&format!("A sample of {}. The figures above count all of them.", counted(shown, "partition")))
}
