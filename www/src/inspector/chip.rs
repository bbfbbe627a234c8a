//! A chip is what one write, memtable or file holds of one partition.

use std::hash::{DefaultHasher, Hash, Hasher};

use ringlab_protocol::storage::{CHIPS_PER_PAGE, Chip, Contents, Source};
use ringlab_protocol::{KeyLabel, counted};
use yew::prelude::*;

use super::parts::{block, density, list, relative, seconds_words, source_name, span};
use super::scene::{Action, Scene};
use crate::icon::{self, icon};
use crate::widgets::{button, thousands};

/// How a chip moves: see `motion`.
#[derive(Default)]
pub struct Journey {
    pub id: Option<String>,
    pub from: Option<String>,
    pub turn: usize,
    pub exit: bool,
}

/// The identity in motion of a partition within `place`.
pub fn identity(place: &str, key: &KeyLabel) -> String {
    let mut hasher = DefaultHasher::new();
    key.bytes.hash(&mut hasher);
    format!("{place}/{}", hasher.finish())
}

pub fn view(scene: &Scene, chip: &Chip, journey: Journey) -> Html {
    let seconds_left = chip.expires.map(|expires| expires.0.saturating_sub(scene.now.seconds().0));
    let (state, picture, suffix) = match seconds_left {
        _ if chip.superseded => ("hidden", chip.tombstone.map(|_| icon::TOMBSTONE), None),
        _ if chip.tombstone.is_some() && chip.rows == 0 => ("tombstone", Some(icon::TOMBSTONE), None),
        Some(..=0) => ("expired", Some(icon::TOMBSTONE), Some("expired".to_owned())),
        Some(seconds) => ("expiring", Some(icon::CLOCK), Some(format!("ttl {}", short_time(seconds)))),
        None => ("live", None, (chip.rows > 1).then(|| format!("×{}", thousands(chip.rows.into())))),
    };
    let buried = chip.tombstone.is_some() && chip.rows > 0 && !chip.superseded;
    let description = describe(scene, chip);
    html! {
        <button type="button" class="chip" data-key={chip.key.text.clone()} data-state={state}
            aria-pressed={if scene.follows(&chip.key) { "true" } else { "false" }}
            title={description} onclick={scene.click(Action::Follow(Some(chip.key.bytes.clone())))}
            data-motion={journey.id} data-from={journey.from} data-turn={journey.turn.to_string()}
            data-exit={journey.exit.then_some("")}>
            { picture.map(icon) }
            { span("chip-key", if chip.key.text.trim().is_empty() { "(blank)" } else { &chip.key.text }) }
            { suffix.map(|suffix| span("chip-note", &suffix)) }
            if buried {
                <span class="chip-dead">{ icon(icon::TOMBSTONE) }{ thousands(chip.tombstones.into()) }</span>
            }
        </button>
    }
}

fn short_time(seconds: i64) -> String {
    if seconds < 120 { format!("{seconds} s") } else { seconds_words(seconds) }
}

fn describe(scene: &Scene, chip: &Chip) -> String {
    let facts = [
        (chip.rows > 0).then(|| counted(chip.rows.into(), "row")),
        chip.tombstone.map(|kind| match chip.tombstones {
            0 | 1 => format!("a {kind}"),
            many => counted(many.into(), "tombstone"),
        }),
        chip.expires.map(|expires| format!("TTL ends {}", relative(expires, scene.now))),
        chip.superseded.then(|| "all overwritten or deleted elsewhere".to_owned()),
        Some(format!("token {}", chip.key.token)),
    ];
    list(facts.into_iter().flatten())
}

/// A few partitions by name, or many as a density. `journey` says how each chip moves.
pub fn contents(scene: &Scene, contents: &Contents, journey: &dyn Fn(usize, &Chip) -> Journey) -> Html {
    if contents.chips.is_empty() && contents.partitions > 0 {
        return crowd(contents);
    }
    block(
        "chips",
        contents.chips.iter().enumerate().map(|(index, chip)| view(scene, chip, journey(index, chip))),
    )
}

pub fn crowd(contents: &Contents) -> Html {
    let facts = [
        Some(counted(contents.partitions, "partition")),
        (contents.rows != contents.partitions).then(|| counted(contents.rows, "row")),
        (contents.tombstones > 0).then(|| counted(contents.tombstones, "tombstone")),
    ];
    block("crowd", [density(&contents.density), span("minor", &list(facts.into_iter().flatten()))])
}

/// The open page of a source that has too many partitions to name at once.
pub fn page(scene: &Scene, source: Source) -> Html {
    let opened = scene.storage.opened.as_ref();
    let Some(page) = opened.filter(|page| page.source == source && page.total > CHIPS_PER_PAGE.into()) else {
        return Html::default();
    };
    let end = page.offset + page.chips.len() as u32;
    let turn = |offset| scene.click(Action::Open(Some(source), offset));
    let range = format!(
        "{}–{} of {}",
        thousands((page.offset + 1).into()),
        thousands(end.into()),
        thousands(page.total)
    );
    html! {
        <div class="chip-page" role="group" aria-label={format!("Partitions of {}", source_name(source))}>
            { block("chips", page.chips.iter().map(|chip| view(scene, chip, Journey::default()))) }
            { pager(
                &range,
                (page.offset > 0).then(|| turn(page.offset.saturating_sub(CHIPS_PER_PAGE))),
                (u64::from(end) < page.total).then(|| turn(end)),
            ) }
        </div>
    }
}

pub fn pager(
    range: &str,
    previous: Option<Callback<MouseEvent>>,
    next: Option<Callback<MouseEvent>>,
) -> Html {
    let previous = button("button small", None, "Previous", previous);
    block("pager", [previous, span("minor", range), button("button small", None, "Next", next)])
}
