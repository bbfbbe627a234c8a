//! The large pictures: which one is open, and the frame around it.

use ringlab_protocol::Frame;
use ringlab_protocol::storage::StorageEvent;
use yew::prelude::*;

use super::parts::{COPIES, span};
use super::scene::{Action, Scene, clock_jump, events_here};
use super::{comparison, links, merge, read, replicas, strategy, tombstones};
use crate::icon::{self, icon};
use crate::state::Playing;
use crate::widgets::{button, node_colour};

#[derive(Clone, Copy, PartialEq)]
pub enum Picture {
    Tombstones,
    Merge,
    Strategy,
    Comparison,
    Snapshots,
    Read,
    Replicas,
}

const TABS: [(Picture, &str); 5] = [
    (Picture::Tombstones, icon::TOMBSTONE),
    (Picture::Merge, icon::MERGE),
    (Picture::Snapshots, icon::CAMERA),
    (Picture::Read, icon::SEARCH),
    (Picture::Replicas, COPIES),
];

const COMPACTION_TABS: [(Picture, &str); 3] =
    [(Picture::Merge, "Merge"), (Picture::Strategy, "Strategy"), (Picture::Comparison, "Side by side")];

impl Picture {
    pub fn title(self) -> &'static str {
        match self {
            Self::Tombstones => "Tombstones",
            Self::Merge | Self::Strategy | Self::Comparison => "Compaction",
            Self::Snapshots => "Snapshots",
            Self::Read => "Last read",
            Self::Replicas => "Replicas",
        }
    }
}

/// A picture that the user opens stays until the user closes it. Otherwise the steps decide.
#[derive(Default)]
pub struct Showing {
    pub picture: Option<Picture>,
    chosen: bool,
    /// The user closed this one, so the rest of its story does not open it again.
    dismissed: Option<Picture>,
    /// The serial number and length of the last step that read from this node.
    pub read_step: Option<(u32, u32)>,
}

impl Showing {
    pub fn choose(&mut self, picture: Option<Picture>) {
        self.dismissed = self.picture.filter(|_| picture.is_none());
        (self.picture, self.chosen) = (picture, picture.is_some());
    }

    pub fn follow(&mut self, playing: Option<&Playing>, frame: &Frame) {
        let events = playing.map(|playing| events_here(playing, frame)).unwrap_or_default();
        if events.iter().any(|event| matches!(event, StorageEvent::Read(_))) {
            self.read_step = playing.map(|playing| (playing.serial, playing.millis));
        }
        let jumped = playing.and_then(clock_jump).is_some();
        let countdown = (jumped && !frame.storage.tombstones.is_empty()).then_some(Picture::Tombstones);
        let wanted = events.into_iter().rev().find_map(picture_of).or(countdown);
        if wanted != self.dismissed {
            self.dismissed = None;
        }
        if !self.chosen {
            self.picture = wanted.filter(|_| self.dismissed.is_none());
        }
    }
}

fn picture_of(event: &StorageEvent) -> Option<Picture> {
    match event {
        StorageEvent::CompactionStarted { .. }
        | StorageEvent::Merged(_)
        | StorageEvent::CompactionFinished { .. } => Some(Picture::Merge),

        StorageEvent::SnapshotTaken { .. }
        | StorageEvent::SnapshotCleared { .. }
        | StorageEvent::Added { imported: true, .. } => Some(Picture::Snapshots),
        StorageEvent::Emptied { released, .. } => {
            released.iter().any(|file| !file.held_by.is_empty()).then_some(Picture::Snapshots)
        }
        _ => None,
    }
}

/// The column's buttons that open and close the pictures.
pub fn tabs(scene: &Scene) -> Html {
    let tabs = TABS.iter().map(|(picture, path)| {
        let open = scene.showing.picture.is_some_and(|shown| shown.title() == picture.title());
        tab(scene, icon(path), picture.title(), open, (!open).then_some(*picture))
    });
    html! { <div class="picture-tabs" role="group" aria-label="Large pictures">{ for tabs }</div> }
}

fn tab(scene: &Scene, sign: Html, label: &'static str, pressed: bool, opens: Option<Picture>) -> Html {
    html! {
        <button type="button" aria-pressed={if pressed { "true" } else { "false" }}
            onclick={scene.click(Action::Show(opens))}>
            { sign }{ label }
        </button>
    }
}

pub fn view(scene: &Scene, picture: Picture, root: &NodeRef) -> Html {
    let (name, body) = match picture {
        Picture::Tombstones => ("tombstones", tombstones::view(scene)),
        Picture::Merge => ("compaction", merge::view(scene)),
        Picture::Strategy => ("strategy", strategy::view(scene)),
        Picture::Comparison => ("comparison", comparison::view(scene)),
        Picture::Snapshots => ("snapshots", links::view(scene)),
        Picture::Read => ("read", read::view(scene)),
        Picture::Replicas => ("replicas", replicas::view(scene)),
    };
    let frame = scene.frame;
    let table = frame.table.as_ref().map_or("no table".to_owned(), ToString::to_string);
    let subject = if picture == Picture::Replicas { table } else { format!("{} · {table}", frame.node) };
    let close = scene.click(Action::Show(None));
    let send = scene.send.clone();
    let onkeydown = move |key: KeyboardEvent| {
        if key.key() == "Escape" {
            send.emit(Action::Show(None));
        }
    };
    let views = COMPACTION_TABS
        .iter()
        .map(|(view, label)| tab(scene, Html::default(), label, *view == picture, Some(*view)));
    html! {
        <section class="card picture" data-testid="picture" data-picture={name} aria-label={picture.title()}
            style={node_colour(frame.node)} tabindex="-1" ref={root} {onkeydown}>
            <header>
                <h2>{ picture.title() }</h2>
                { span("minor", &subject) }
                { button("button small", Some(icon::CROSS), "Back to the ring", Some(close)) }
            </header>
            if COMPACTION_TABS.iter().any(|(view, _)| *view == picture) {
                <div class="tabs" role="group" aria-label="Views of compaction">{ for views }</div>
            }
            <>
                <div class="picture-body" key={name} tabindex="0" role="group"
                    aria-label={format!("{} in detail", picture.title())}>
                    { body }
                </div>
            </>
        </section>
    }
}
