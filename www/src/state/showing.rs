//! Which picture is on the stage. One that the user chooses stays; otherwise the steps decide.

use ringlab_protocol::storage::StorageEvent;
use ringlab_protocol::{ClusterEvent, Frame, Picture};

use super::Playing;
use crate::inspector::{clock_jump, events_here};

#[derive(Clone, Default, PartialEq)]
pub struct Showing {
    /// What is there when nothing lies over it.
    pub base: Picture,
    /// A close-up, or the Merkle trees while a repair compares them.
    over: Option<Picture>,
    chosen: bool,
    /// The user closed this one, so the rest of its story does not open it again.
    dismissed: Option<Picture>,
    /// The serial number and length of the last step that read from the inspected node.
    pub read_step: Option<(u32, u32)>,
}

impl Showing {
    pub fn picture(&self) -> Picture {
        self.over.unwrap_or(self.base)
    }

    /// The same over another base.
    pub fn on(&self, base: Picture) -> Self {
        Self { base, ..self.clone() }
    }

    pub fn close_up(&self) -> Option<Picture> {
        self.over.filter(|picture| picture.is_close_up())
    }

    /// The picture of the cluster, which a close-up may hide.
    pub fn of_cluster(&self) -> Picture {
        self.over.filter(|picture| !picture.is_close_up()).unwrap_or(self.base)
    }

    pub(super) fn choose(&mut self, picture: Picture) {
        self.chosen = picture.is_close_up();
        if self.chosen {
            (self.over, self.dismissed) = (Some(picture), None);
        } else {
            (self.base, self.dismissed) = (picture, self.over.take());
        }
    }

    pub(super) fn follow(&mut self, playing: Option<&Playing>, frame: &Frame) {
        let events = playing.map(|playing| events_here(playing, frame)).unwrap_or_default();
        if events.iter().any(|event| matches!(event, StorageEvent::Read(_))) {
            self.read_step = playing.map(|playing| (playing.serial, playing.millis));
        }
        let jumped = playing.and_then(clock_jump).is_some();
        let countdown = (jumped && !frame.storage.tombstones.is_empty()).then_some(Picture::Tombstones);
        let mut between_nodes = playing.into_iter().flat_map(Playing::cluster_events);
        let compared = between_nodes.any(|event| matches!(event, ClusterEvent::Compared(_)));
        let wanted = events
            .into_iter()
            .rev()
            .find_map(picture_of)
            .or(countdown)
            .or(compared.then_some(Picture::Merkle));
        if wanted != self.dismissed {
            self.dismissed = None;
        }
        if !self.chosen {
            // Someone who is watching the load or a diagram is not interrupted.
            let open = matches!(self.base, Picture::Ring | Picture::Unrolled | Picture::Storage);
            self.over = wanted.filter(|_| open && self.dismissed.is_none());
        }
    }
}

fn picture_of(event: &StorageEvent) -> Option<Picture> {
    match event {
        StorageEvent::CompactionStarted { .. }
        | StorageEvent::Merged(_)
        | StorageEvent::CompactionFinished { .. } => Some(Picture::Compaction),

        StorageEvent::SnapshotTaken { .. }
        | StorageEvent::SnapshotCleared { .. }
        | StorageEvent::Added { imported: true, .. } => Some(Picture::Snapshots),
        StorageEvent::Emptied { released, .. } => {
            released.iter().any(|file| !file.held_by.is_empty()).then_some(Picture::Snapshots)
        }
        _ => None,
    }
}
