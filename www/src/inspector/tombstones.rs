//! Each tombstone stands over what it hides, beside its way from the delete to the purge.

use ringlab_protocol::storage::{Content, Fate, LinkView, Purge, Source, TombstoneKind, TombstoneView};
use ringlab_protocol::{KeyLabel, Timestamp, counted};
use yew::prelude::*;

use super::chip::{Journey, identity};
use super::parts::{LOCK, block, heading, list, note, relative, seconds_words, signed, source_name, span};
use super::scene::{Action, Scene};
use super::version::{kind_name, pill, row_label, without_plain_markers};
use crate::icon;
use crate::widgets::percent;

/// Each kind, what it covers of a partition drawn as four rows of three cells, and what writes it.
const KINDS: [(TombstoneKind, &str, &str); 5] = [
    (TombstoneKind::Cell, "M12 9h8", "Writing null, or a TTL running out"),
    (TombstoneKind::Collection, "M22 9h2m1 0h2m1 0h2", "Replacing a whole list, set or map"),
    (TombstoneKind::Row, "M2 9h8m2 0h8m2 0h8", "DELETE by the whole primary key"),
    (TombstoneKind::Range, "M2 9h8m2 0h8m2 0h8M2 15h8m2 0h8m2 0h8", "DELETE by a slice of rows"),
    (TombstoneKind::Partition, CELLS, "DELETE by the partition key"),
];
const CELLS: &str = "M2 3h8m2 0h8m2 0h8M2 9h8m2 0h8m2 0h8M2 15h8m2 0h8m2 0h8M2 21h8m2 0h8m2 0h8";

/// With more tombstones than this, the buttons go above them.
const FEW: usize = 2;

/// One line for the column, about the first tombstone in the memtable or else on disk.
pub fn summary(scene: &Scene, in_memory: bool) -> Html {
    let mut tombstones = scene.storage.tombstones.iter();
    let Some(first) = tombstones.find(|it| (it.version.place.source == Source::Memtable) == in_memory) else {
        return Html::default();
    };
    let text = format!("{}: {} · {}", first.key.text, title(first), first.version.fate);
    html! {
        <button type="button" class="countdown"
            onclick={scene.click(Action::Show(Some(ringlab_protocol::Picture::Tombstones)))}>
            { signed("", icon::TOMBSTONE, &text) }
        </button>
    }
}

fn title(tombstone: &TombstoneView) -> String {
    match tombstone.version.content {
        Content::Tombstone(kind) => kind.to_string(),
        _ => "expired cell".to_owned(),
    }
}

pub fn view(scene: &Scene) -> Html {
    let storage = scene.storage;
    let grace = seconds_words(storage.gc_grace_seconds);
    let lead = match storage.tombstone_count {
        0 => "No tombstones here. A delete cannot erase anything from a file, so it writes a marker \
            over the data."
            .to_owned(),
        many => format!(
            "{} here. A tombstone is kept for gc_grace ({grace}), so that a replica that missed the delete can \
             still learn of it.",
            counted(many, "tombstone")
        ),
    };
    let more = storage.tombstone_count.saturating_sub(storage.tombstones.len() as u64);
    html! {
        <>
            <p class="lead">{ lead }</p>
            if storage.tombstones.len() > FEW { { next_moves(scene) } }
            { block("graves", storage.tombstones.iter().map(|tombstone| grave(scene, tombstone))) }
            if more > 0 { { note(&format!("And {}.", counted(more, "more tombstone"))) } }
            { purged(scene) }
            if (1..=FEW).contains(&storage.tombstones.len()) { { next_moves(scene) } }
            <div class="kinds" data-motion="kinds">
                { heading("What each kind covers of a partition") }
                { block("kind-list", KINDS.iter().map(|(kind, _, cause)| {
                    block("kind", [cover(*kind), span("kind-name", kind_name(*kind)), span("minor", cause)])
                })) }
            </div>
        </>
    }
}

/// The three things that a purge takes.
fn next_moves(scene: &Scene) -> Html {
    let tombstones = &scene.storage.tombstones;
    let flush = scene
        .nodetool("flush")
        .filter(|_| tombstones.iter().any(|it| it.version.place.source == Source::Memtable));
    let seconds_left = tombstones.iter().filter_map(|tombstone| match tombstone.version.fate {
        Fate::Dead(Purge::InGrace { seconds_left }) => Some(seconds_left),
        _ => None,
    });
    let wait = seconds_left.min().map(|seconds| match seconds {
        ..3_600 => format!("sim wait {}s", seconds + 1),
        3_600..86_400 => format!("sim wait {}h", seconds / 3_600 + 1),
        _ => format!("sim wait {}d", seconds / 86_400 + 1),
    });
    let compact = scene.nodetool("compact").filter(|_| scene.storage.file_count > 0);
    let steps = [
        (icon::FLUSH, "Flush it to disk", flush, "Only compaction purges, and it works on files."),
        (icon::CLOCK, "Wait out gc_grace", wait, "Repair has that long to reach every replica."),
        (icon::MERGE, "Merge all files", compact, "It must go together with all that it hides."),
    ];
    let steps = steps.map(
        |(sign, label, command, why)| html! { <li>{ scene.command(sign, label, command) }{ note(why) }</li> },
    );
    html! { <ol class="purge-steps" aria-label="Three steps to a purge" data-motion="purge-steps">{ for steps }</ol> }
}

fn cover(kind: TombstoneKind) -> Html {
    let covered = KINDS.iter().find(|(each, ..)| *each == kind).map(|(_, covered, _)| *covered);
    html! {
        <svg class="cover" viewBox="0 0 32 24" aria-hidden="true">
            <path class="cells" d={CELLS} /><path class="covered" d={covered} />
        </svg>
    }
}

fn grave(scene: &Scene, tombstone: &TombstoneView) -> Html {
    let version = &tombstone.version;
    let kind = if let Content::Tombstone(kind) = version.content { kind } else { TombstoneKind::Cell };
    let scope = row_label(&tombstone.scope);
    let place = format!("grave/{scope}/{}/{}", version.column, version.timestamp.0);
    let (stage, sign, verdict) = standing(tombstone);
    html! {
        <article class="grave" data-key={tombstone.key.text.clone()} data-kind={kind_name(kind)}
            data-stage={stage}
            data-motion={identity(&place, &tombstone.key)} data-exit="">
            <button type="button" class="stone"
                onclick={scene.click(Action::Follow(Some(tombstone.key.bytes.clone())))}>
                { cover(kind) }
                { span("stone-key", &tombstone.key.text) }
                { span("stone-scope", &scope) }
                { span("stone-scope", &version.column) }
            </button>
            <div class="grave-story">
                <div class="grave-title">
                    <b>{ title(tombstone) }</b>{ " " }
                    { span("minor", &format!("in {}", version.place.source)) }
                    { span("grave-clock", &clock(tombstone, scene.now)) }
                </div>
                { track(tombstone, scene) }
                { signed("grave-verdict", sign, &verdict) }
            </div>
            { buried(scene, tombstone) }
        </article>
    }
}

/// How far a tombstone has come, with a sign and a sentence for it.
fn standing(tombstone: &TombstoneView) -> (&'static str, &'static str, String) {
    let fate = tombstone.version.fate;
    let on_disk = matches!(tombstone.version.place.source, Source::File(_));
    match fate {
        Fate::Dead(Purge::InGrace { .. }) => ("grace", icon::CLOCK, format!("Kept: {fate}.")),
        Fate::Dead(Purge::Blocked { .. }) if on_disk => {
            ("blocked", LOCK, format!("Blocked: {fate}. The two must be compacted together."))
        }
        Fate::Dead(Purge::Unrepaired) => ("blocked", LOCK, format!("Blocked: {fate}.")),
        Fate::Dead(_) if on_disk => {
            ("purgeable", icon::CHECK, "The next compaction of its file purges it.".to_owned())
        }
        Fate::Dead(_) => ("blocked", LOCK, "Only compaction purges, so it must be flushed first.".to_owned()),
        _ => ("purgeable", icon::CHECK, format!("No longer needed: {fate}.")),
    }
}

/// The time left until gc_grace ends, to the second.
fn clock(tombstone: &TombstoneView, now: Timestamp) -> String {
    let left = tombstone.grace_ends.0.saturating_sub(now.seconds().0).max(0);
    format!("{}d {:02}:{:02}:{:02}", left / 86_400, left / 3_600 % 24, left / 60 % 60, left % 60)
}

fn track(tombstone: &TombstoneView, scene: &Scene) -> Html {
    let (now, ends) = (scene.now, tombstone.grace_ends);
    let began = tombstone.version.ends.unwrap_or(ends);
    let passed = |at: Timestamp| {
        let (run, whole) = (at.seconds().0.saturating_sub(began.0), ends.0.saturating_sub(began.0));
        percent(if run >= whole { 1.0 } else { run as f64 / whole.max(1) as f64 })
    };
    let before = now.plus_micros(scene.jump_micros.unwrap_or(0).saturating_neg());
    let verb = if matches!(tombstone.version.content, Content::Tombstone(_)) { "deleted" } else { "expired" };
    html! {
        <div class={classes!("life", scene.jump_micros.map(|_| "jumped"))}
            style={format!("--passed:{};--before:{}", passed(now), passed(before))}>
            <div class="life-grace"><i></i></div>
            <div class="life-purge"></div>
            <div class="life-names">
                { span("", &format!("{verb} {}", relative(began, now))) }{ span("", "gc_grace ends") }
            </div>
            { span("life-end", "purge") }
        </div>
    }
}

/// A layer of ground for each memtable or file that holds what the tombstone hides.
fn buried(scene: &Scene, tombstone: &TombstoneView) -> Html {
    let mut layers: Vec<(Source, Vec<Html>)> = Vec::new();
    for row in tombstone.hides.chunk_by(|a, b| a.0 == b.0) {
        let label = row_label(&row[0].0);
        for version in without_plain_markers(&row.iter().map(|(_, version)| version).collect::<Vec<_>>()) {
            let remains = block("remains", [span("minor", &label), pill(version, Journey::default())]);
            match layers.iter_mut().find(|(source, _)| *source == version.place.source) {
                Some((_, layer)) => layer.push(remains),
                None => layers.push((version.place.source, vec![remains])),
            }
        }
    }
    let mut layers: Vec<Html> = (layers.into_iter())
        .map(|(source, remains)| {
            layer(
                html! { <>{ "hidden in " }{ span("unbroken", &source_name(source)) }</> },
                block("chips", remains),
            )
        })
        .collect();
    if layers.is_empty() {
        layers.push(layer(
            "nothing here".into(),
            note("It hides nothing on this node, but may on another replica."),
        ));
    }
    if tombstone.version.content == Content::Tombstone(TombstoneKind::Partition) {
        layers.extend(keepers(scene, &tombstone.key).map(|text| layer("in a snapshot".into(), text)));
    }
    block("buried", layers)
}

fn layer(name: Html, contents: Html) -> Html {
    block("layer", [html! { <span class="layer-name">{ name }</span> }, contents])
}

/// The snapshots with rows of a partition in a file that is no longer live. No delete reaches those.
fn keepers(scene: &Scene, key: &KeyLabel) -> Option<Html> {
    let holds_rows = |link: &LinkView| {
        link.live.is_none() && link.contents.chips.iter().any(|chip| chip.key == *key && chip.rows > 0)
    };
    let own = scene.own_snapshots().filter(|snapshot| snapshot.links.iter().any(holds_rows));
    let tags = list(own.map(|snapshot| snapshot.tag.clone()));
    let text = format!("The deleted data of {} is still on disk, kept by {tags}.", key.text);
    (!tags.is_empty()).then(|| signed("held", icon::CAMERA, &text))
}

/// What the last compaction did away with.
fn purged(scene: &Scene) -> Html {
    let compaction = scene.storage.compaction.as_ref().filter(|compaction| compaction.finished);
    let Some(merge) = compaction.and_then(|it| it.merge.as_ref()).filter(|merge| merge.tally.purged > 0)
    else {
        return Html::default();
    };
    let gone = merge.samples.iter().filter(|partition| {
        let mut versions = partition.rows.iter().flat_map(|row| &row.versions);
        versions.any(|version| version.fate == Fate::Dead(Purge::Allowed))
    });
    let text = format!("The last compaction purged {}.", counted(merge.tally.purged, "tombstone"));
    html! {
        <div class="purged" data-testid="purged" data-motion="purged" data-turn="30">
            { block("plots", gone.clone().map(|partition| block("plot", [span("stone-key", &partition.key.text)]))) }
            <p>
                <b>{ text }</b>{ " Nothing now remembers the delete: a replica that missed it can bring \
                    the data back." }
            </p>
            { for gone.filter_map(|partition| keepers(scene, &partition.key)).take(1) }
        </div>
    }
}
