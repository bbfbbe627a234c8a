//! What every part of the inspector draws from, and what a click can ask for.

use ringlab_protocol::storage::{ReadReport, SnapshotView, Source, StorageEvent, StorageView};
use ringlab_protocol::{ClusterEvent, Event, Frame, KeyLabel, NodeId, Picture, Timestamp, Watch};
use yew::prelude::*;

use super::{Inspector, Props};
use crate::state::{Playing, Showing};
use crate::widgets::button;

#[derive(Clone)]
pub enum Action {
    Run(String),
    /// A snapshot file's name and bytes.
    Upload(String, Vec<u8>),
    Show(Option<Picture>),
    /// Follows a partition across its replicas.
    Follow(Option<Vec<u8>>),
    /// `None` goes wherever the action is.
    Node(Option<NodeId>),
    /// Lists the partitions of a memtable or file, from this one on.
    Open(Option<Source>, u32),
    /// Lists the rows of the followed partition, from this one on.
    Rows(u32),
    Workload(usize),
}

pub struct Scene<'a> {
    pub frame: &'a Frame,
    pub storage: &'a StorageView,
    pub watch: &'a Watch,
    pub now: Timestamp,
    /// What the step on screen did to this table on this node.
    pub events: Vec<&'a StorageEvent>,
    /// How far the step moved the clock.
    pub jump_micros: Option<i64>,
    pub showing: &'a Showing,
    pub workload: usize,
    pub send: &'a Callback<Action>,
}

impl<'a> Scene<'a> {
    pub fn new(props: &'a Props, inspector: &'a Inspector) -> Self {
        Self {
            frame: &props.frame,
            storage: &props.frame.storage,
            watch: &props.watch,
            now: props.now,
            events: props
                .playing
                .as_deref()
                .map(|playing| events_here(playing, &props.frame))
                .unwrap_or_default(),
            jump_micros: props.playing.as_deref().and_then(clock_jump),
            showing: &props.showing,
            workload: inspector.workload,
            send: &inspector.send,
        }
    }

    pub fn click(&self, action: Action) -> Callback<MouseEvent> {
        self.send.reform(move |_| action.clone())
    }

    /// A button that runs a console command, and is unavailable without one.
    pub fn command(&self, picture: &'static str, label: &str, command: Option<String>) -> Html {
        button("button small", Some(picture), label, command.map(|command| self.click(Action::Run(command))))
    }

    /// `nodetool` for this node, with the keyspace and table after `words`.
    pub fn nodetool(&self, words: &str) -> Option<String> {
        self.nodetool_on(self.frame.node, words)
    }

    pub fn nodetool_on(&self, node: NodeId, words: &str) -> Option<String> {
        let table = self.frame.table.as_ref().filter(|_| self.is_running(node))?;
        Some(format!("nodetool -h {node} {words} {} {}", table.keyspace, table.table))
    }

    pub fn is_running(&self, node: NodeId) -> bool {
        self.frame.cluster.nodes.iter().any(|view| view.id == node && view.running)
    }

    pub fn follows(&self, key: &KeyLabel) -> bool {
        self.watch.key.as_ref() == Some(&key.bytes)
    }

    /// Without those of dropped tables.
    pub fn own_snapshots(&self) -> impl Iterator<Item = &SnapshotView> {
        self.storage.snapshots.iter().filter(|snapshot| Some(&snapshot.table) == self.frame.table.as_ref())
    }

    pub fn happened(&self, test: fn(&StorageEvent) -> bool) -> bool {
        self.events.iter().any(|event| test(event))
    }

    /// The read that this step made, if it made one.
    pub fn reading(&self) -> Option<&'a ReadReport> {
        self.events.iter().find_map(|event| match event {
            StorageEvent::Read(report) => Some(report),
            _ => None,
        })
    }
}

/// The events of a step that concern the frame's node and table.
pub fn events_here<'a>(playing: &'a Playing, frame: &Frame) -> Vec<&'a StorageEvent> {
    let events = playing.step.events.iter().filter_map(|event| match event {
        Event::Storage(node, event) if *node == frame.node => Some(event),
        _ => None,
    });
    events.filter(|event| concerns_table(event, frame)).collect()
}

pub fn clock_jump(playing: &Playing) -> Option<i64> {
    playing.cluster_events().find_map(|event| match event {
        ClusterEvent::ClockJumped { micros } => Some(*micros),
        _ => None,
    })
}

fn concerns_table(event: &StorageEvent, frame: &Frame) -> bool {
    let table = match event {
        StorageEvent::Memorized { table, .. }
        | StorageEvent::FlushStarted { table, .. }
        | StorageEvent::FlushFinished { table, .. }
        | StorageEvent::CompactionStarted { table, .. }
        | StorageEvent::CompactionFinished { table, .. }
        | StorageEvent::Added { table, .. } => table,
        StorageEvent::Read(report) => &report.table,
        StorageEvent::Merged(report) => &report.table,
        // All tables share the commit log, and the snapshots of dropped tables stay in view.
        _ => return true,
    };
    frame.table.as_ref() == Some(table)
}
