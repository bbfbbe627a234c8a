//! How each compaction strategy sees its files: as tiers, levels, time windows or sharded levels.

use ringlab_protocol::counted;
use ringlab_protocol::storage::{FileView, Fill, Group, StrategyKind, StrategyView};
use yew::prelude::*;

use super::charts::{self, Series};
use super::parts::{block, heading, meter, note, relative, share, span};
use super::scene::Scene;
use crate::icon::{self, icon};
use crate::widgets::{percent, size, thousands};

/// More empty places than this are not drawn.
const MOST_VACANCIES: u32 = 8;
/// More shard boundaries than this would be a blur.
const MOST_SHARDS: u32 = 64;

/// Such as "size-tiered · 3 of 4 to compact".
pub fn status(strategy: &StrategyView) -> String {
    let nearest = strategy.groups.iter().max_by_key(|group| (fullness(group.fill) * 1000.0) as u32);
    let progress = match nearest.map(|group| (group, group.fill)) {
        _ if !strategy.enabled => " · paused".to_owned(),
        Some((_, Fill::Files { have, threshold })) if threshold > 0 => {
            format!(" · {have} of {threshold} to compact")
        }
        Some((group, Fill::Bytes { .. })) => format!(" · {} is {}", group.label, fill_words(group.fill)),
        _ => String::new(),
    };
    format!("{}{progress}", strategy.kind.label())
}

fn fullness(fill: Fill) -> f64 {
    match fill {
        Fill::Files { have, threshold } => share(have.into(), threshold.into()),
        Fill::Bytes { have, capacity } => share(have, capacity),
    }
}

fn fill_words(fill: Fill) -> String {
    match fill {
        Fill::Files { have, threshold } => format!("{have} of {threshold}"),
        Fill::Bytes { .. } => format!("{}% full", (fullness(fill) * 100.0).round() as u64),
    }
}

fn rule(kind: StrategyKind) -> (&'static str, &'static str) {
    match kind {
        StrategyKind::SizeTiered => (
            "Size-tiered. ",
            "Files of a similar size share a tier. A full tier merges into one larger file.",
        ),
        StrategyKind::Leveled => (
            "Leveled. ",
            "Past level 0, the files of a level never overlap, so a read needs at most one from each. A \
             full level pushes a file into the next.",
        ),
        StrategyKind::TimeWindow => (
            "Time-window. ",
            "A file belongs to the window of its newest write, and windows never mix, so expired data can \
             go a whole file at a time.",
        ),
        StrategyKind::Unified => (
            "Unified. ",
            "A file's level comes from its density. Enough files over the same tokens merge, and the \
             output is cut at shard boundaries.",
        ),
    }
}

pub fn view(scene: &Scene) -> Html {
    let storage = scene.storage;
    let (name, rule) = rule(storage.strategy.kind);
    let (sign, label, verb) = if storage.strategy.enabled {
        (icon::PAUSE, "Hold compaction", "disableautocompaction")
    } else {
        (icon::PLAY, "Resume compaction", "enableautocompaction")
    };
    let scale = format!(
        "One stored byte counts as {} here, so that a few rows reach real thresholds.",
        thousands(storage.size_scale.into())
    );
    html! {
        <>
            <p class="lead"><b>{ name }</b>{ rule }</p>
            { groups(&storage.strategy, &storage.strategy.files, scene, true) }
            if storage.size_scale > 1 { { note(&scale) } }
            { heading("Amplification, as data is flushed") }
            { charts::view(&[Series { name: storage.strategy.kind.label(), points: &storage.history }]) }
            { block("moves", [scene.command(sign, label, scene.nodetool(verb))]) }
        </>
    }
}

/// Only the picture of the inspected table is `moving`, since other tables have files of the same names.
pub fn groups(strategy: &StrategyView, files: &[FileView], scene: &Scene, moving: bool) -> Html {
    if files.is_empty() {
        return block("groups vacant", [note("No files yet.")]);
    }
    let blocks = Blocks {
        scene,
        moving,
        largest: files.iter().map(|file| file.bytes).max().unwrap_or(1),
        tokens: files
            .iter()
            .fold((1.0, 0.0), |(low, high), file| (file.span.0.min(low), file.span.1.max(high))),
    };
    let by_token = matches!(strategy.kind, StrategyKind::Leveled | StrategyKind::Unified);
    let mut groups: Vec<Html> = Vec::new();
    for group in &strategy.groups {
        let members: Vec<&FileView> =
            files.iter().rev().filter(|file| group.files.contains(&file.id)).collect();
        let shelf = if by_token { blocks.by_token(group, &members) } else { blocks.by_size(group, &members) };
        groups.push(html! { <div class="group" title={group.label.clone()}>{ name(group, members.len()) }{ shelf }</div> });
    }
    let axis = match strategy.kind {
        StrategyKind::SizeTiered => None,
        StrategyKind::TimeWindow => {
            groups.reverse();
            let label = |group: Option<&Group>| group.map(|group| group.label.clone()).unwrap_or_default();
            Some([label(strategy.groups.last()), "time".to_owned(), label(strategy.groups.first())])
        }
        StrategyKind::Leveled | StrategyKind::Unified => {
            let (low, high) = blocks.margins();
            Some([percent(low), "place on the ring".to_owned(), percent(high)])
        }
    };
    html! {
        <div class="groups" data-strategy={strategy.kind.label()}>
            { block("group-list", groups) }
            { axis.map(|marks| block("group-axis", marks.map(|mark| span("", &mark)))) }
        </div>
    }
}

fn name(group: &Group, drawn: usize) -> Html {
    let mut facts = format!("{} · {}", counted(group.files.len() as u64, "file"), size(group.bytes));
    if group.shards > 1 {
        facts = format!("{facts} · {} shards", group.shards);
    }
    if drawn < group.files.len() {
        facts = format!("{facts} · {drawn} drawn");
    }
    let fill = block("group-fill", [meter(fullness(group.fill)), span("minor", &fill_words(group.fill))]);
    block("group-name", [span("file-name", &group.label), span("minor", &facts), fill])
}

/// Draws the files of one group.
struct Blocks<'a> {
    scene: &'a Scene<'a>,
    moving: bool,
    largest: u64,
    /// The first and last place on the ring that any file reaches.
    tokens: (f64, f64),
}

impl Blocks<'_> {
    /// The part of the ring that is drawn: a node may hold only a stretch of it.
    fn margins(&self) -> (f64, f64) {
        let low = ((self.tokens.0 * 20.0).floor() / 20.0).min(0.95);
        (low, ((self.tokens.1 * 20.0).ceil() / 20.0).max(low + 0.05))
    }

    /// Each file's area shows its size, and outlines show how many more would start a compaction.
    fn by_size(&self, group: &Group, members: &[&FileView]) -> Html {
        let style = |bytes| format!("--side:{}", (share(bytes, self.largest).sqrt() * 100.0) as u32);
        let mut blocks: Vec<Html> = members.iter().map(|file| self.file(file, style(file.bytes))).collect();
        if let Fill::Files { have, threshold } = group.fill {
            let style = style(group.bytes / group.files.len().max(1) as u64);
            let vacancies = 0..threshold.saturating_sub(have).min(MOST_VACANCIES);
            blocks
                .extend(vacancies.map(|_| html! { <span class="slab vacant" style={style.clone()}></span> }));
        }
        block("shelf", blocks)
    }

    /// Each file lies over its tokens, in the first lane where it overlaps no other.
    fn by_token(&self, group: &Group, members: &[&FileView]) -> Html {
        let mut lanes: Vec<Vec<(f64, f64)>> = Vec::new();
        let (low, high) = self.margins();
        let along = |position: f64| (position - low) / (high - low);
        let shards = group.shards.min(MOST_SHARDS);
        let boundaries = (1..shards).map(|shard| along(share(shard.into(), shards.into())));
        let mut blocks: Vec<Html> = boundaries
            .filter(|along| (0.0..1.0).contains(along))
            .map(|along| html! { <i class="shard" style={format!("left:{}", percent(along))}></i> })
            .collect();
        for file in members {
            let (start, end) = file.span;
            let free =
                lanes.iter().position(|lane| lane.iter().all(|other| end < other.0 || other.1 < start));
            let lane = free.unwrap_or_else(|| {
                lanes.push(Vec::new());
                lanes.len() - 1
            });
            lanes[lane].push(file.span);
            let (start, end) = (along(start), along(end));
            blocks.push(
                self.file(
                    file,
                    format!("left:{};width:{};--lane:{lane}", percent(start), percent(end - start)),
                ),
            );
        }
        let style = format!("--lanes:{}", lanes.len().max(1));
        html! { <div class="lanes" {style}>{ blocks }</div> }
    }

    fn file(&self, file: &FileView, style: String) -> Html {
        let now = self.scene.now;
        let expired = file.droppable_at.is_some_and(|at| at < now.seconds());
        let expiry = file.droppable_at.map(|at| format!(", can be dropped whole {}", relative(at, now)));
        let sign = match file.droppable_at {
            _ if file.compacting => Some(icon::MERGE),
            _ if expired => Some(icon::TOMBSTONE),
            at => at.map(|_| icon::CLOCK),
        };
        let name = file.id.to_string();
        html! {
            <span class={classes!("slab", file.compacting.then_some("compacting"), expired.then_some("dead"))}
                {style}
                data-file={name.clone()}
                title={format!("{name}, {}{}", size(file.bytes), expiry.unwrap_or_default())}
                data-motion={self.moving.then(|| format!("slab/{name}"))}
                data-exit={self.moving.then_some("")}>
                <span class="slab-name" data-long={(name.len() > 5).then_some("")}>{ sign.map(icon) }{ span("slab-format", "nb-") }{ name.trim_start_matches("nb-") }</span>
            </span>
        }
    }
}
