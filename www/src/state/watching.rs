//! What the user is looking at, and so which views the engine is asked for.

use ringlab_protocol::{Frame, KeyLabel, Picture, Request, Status, TableName, Watch};

use super::State;
use crate::shared::Shared;

impl State {
    pub(super) fn set_watch(&mut self, watch: Watch) {
        // At rest, a newly followed partition takes the stage from the last step.
        if watch.key.is_some() && watch.key != self.watch.key && self.playhead.status == Status::Idle {
            self.playing = None;
        }
        self.queue.push_back(Request::Watch(watch.clone()));
        self.watch = Shared::new(watch);
    }

    /// Some pictures need views that the engine makes only on request.
    pub(super) fn show(&mut self, picture: Picture) {
        if (picture == Picture::Unrolled) != (self.showing.base == Picture::Unrolled)
            && !picture.is_close_up()
        {
            self.player.wait_for_unrolling(&mut self.effects);
        }
        self.lab.open = false;
        self.showing.choose(picture);
        let mut watch = Watch::clone(&self.watch);
        watch.spreads = picture == Picture::Partitioners;
        watch.traces = matches!(picture, Picture::Sequence | Picture::Merkle);
        watch.storage.compare = matches!(picture, Picture::Strategy | Picture::Strategies);
        if watch != *self.watch {
            self.set_watch(watch);
        }
    }

    /// The engine keeps a request's messages only if it is watched, so it plays the command again.
    pub(super) fn trace(&mut self, command: u32, paused: bool) {
        self.show(Picture::Sequence);
        self.queue.push_back(Request::Seek { command });
        self.travel(Request::Seek { command: command + 1 }, paused);
    }

    /// The last command, if it is a request that ran unwatched and nothing else is going on.
    pub(super) fn untraced_request(&self) -> Option<u32> {
        let last = self.transcript.entry(self.playhead.commands.checked_sub(1)?)?;
        let is_untraced = last.sends_messages() && self.frame.as_ref()?.cluster.request.is_none();
        (is_untraced && !self.is_busy() && !self.playhead.in_past).then_some(last.command)
    }

    pub(super) fn follow(&mut self, row: Option<(TableName, KeyLabel)>) {
        let mut watch = Watch::clone(&self.watch);
        watch.key = None;
        if let Some((table, key)) = row {
            // Pin the table only if it is not the one on screen, which may be following the commands.
            if self.frame.as_ref().is_none_or(|frame| frame.table.as_ref() != Some(&table)) {
                watch.table = Some(table);
            }
            watch.key = Some(key.bytes);
        }
        self.set_watch(watch);
    }

    /// A followed key belongs to one table, and a chosen node or table may have ceased to exist.
    pub(super) fn set_frame(&mut self, frame: Frame) {
        let mut watch = Watch::clone(&self.watch);
        let table_changed = self.frame.as_ref().is_some_and(|old| old.table != frame.table);
        watch.table.take_if(|name| frame.cluster.tables.iter().all(|table| table.name != *name));
        watch.node.take_if(|node| node.index() >= frame.cluster.nodes.len());
        watch.key.take_if(|_| table_changed && watch.table.is_none());
        if watch != *self.watch {
            self.set_watch(watch);
        }
        self.frame = Some(Shared::new(frame));
    }
}
