//! The column's snapshots, and the buttons that take one or load one from a file.

use ringlab_protocol::storage::{LinkView, SnapshotView, StorageEvent};
use ringlab_protocol::{Frame, counted};
use wasm_bindgen_futures::spawn_local;
use web_sys::File;
use yew::prelude::*;

use super::column;
use super::parts::{LINK, LOCK, UPLOAD, disk, note, span};
use super::scene::{Action, Scene};
use crate::icon::{self, icon};
use crate::upload;
use crate::widgets::size;

/// The newest few are listed in the column.
const MOST_IN_COLUMN: usize = 3;
const MOST_NAMES: usize = 8;

pub fn take_button(scene: &Scene) -> Html {
    let taken = |tag: &String| scene.storage.snapshots.iter().any(|snapshot| snapshot.tag == *tag);
    let tag = (1..).map(|number| format!("snap{number}")).find(|tag| !taken(tag)).unwrap_or_default();
    let node = scene.frame.node;
    let table = scene.frame.table.as_ref().filter(|_| scene.is_running(node));
    scene.command(
        icon::CAMERA,
        "Snapshot",
        table.map(|table| format!("nodetool -h {node} snapshot -t {tag} -kt {table}")),
    )
}

pub fn upload_command(frame: &Frame, file: &str) -> String {
    let table = frame.table.as_ref().map(ToString::to_string).unwrap_or_default();
    format!("sim upload -h {} {file} {table}", frame.node)
}

pub fn card(scene: &Scene) -> Html {
    let snapshots = &scene.storage.snapshots;
    let older = snapshots.len().saturating_sub(MOST_IN_COLUMN);
    let body = html! {
        <>
            { for snapshots.iter().take(MOST_IN_COLUMN).map(|snapshot| line(scene, snapshot)) }
            if older > 0 { { note(&format!("And {}.", counted(older as u64, "older snapshot"))) } }
            if snapshots.is_empty() {
                { note("None. A snapshot copies nothing: it gives each file a second name.") }
            }
            { disk(scene.storage.disk) }
        </>
    };
    column::card("snapshots", "Snapshots", "hard links", body)
}

pub fn is_new(scene: &Scene, snapshot: &SnapshotView) -> bool {
    scene.events.iter().any(|event| match event {
        StorageEvent::SnapshotTaken { table, tag, .. } => *tag == snapshot.tag && *table == snapshot.table,
        _ => false,
    })
}

fn line(scene: &Scene, snapshot: &SnapshotView) -> Html {
    let id = format!("snapshot/{}/{}", snapshot.table, snapshot.tag);
    let links = snapshot.links.iter().take(MOST_NAMES).map(|link| {
        let from = link.live.filter(|_| is_new(scene, snapshot)).map(|file| file.to_string());
        name(link, format!("{id}/{}", link.file), from)
    });
    let more = snapshot.links.len().saturating_sub(MOST_NAMES);
    html! {
        <div class="snapshot" data-tag={snapshot.tag.clone()}
            data-true-bytes={snapshot.true_bytes.to_string()}
            data-motion={id.clone()} data-exit="">
            <div class="chips">
                { span("snapshot-tag", &snapshot.tag) }
                { for links }
                if more > 0 { { span("minor", &format!("+{more}")) } }
            </div>
            { note(&cost(snapshot)) }
        </div>
    }
}

pub fn name(link: &LinkView, id: String, from: Option<String>) -> Html {
    html! {
        <span class="link-name" data-file={link.file.to_string()}
            data-retired={link.live.is_none().to_string()}
            data-motion={id} data-from={from}>
            { icon(if link.live.is_some() { LINK } else { LOCK }) }{ link.file.to_string() }
        </span>
    }
}

fn cost(snapshot: &SnapshotView) -> String {
    let (now, at_most) = (size(snapshot.true_bytes), size(snapshot.bytes));
    match snapshot.links.iter().filter(|link| link.live.is_some()).count() {
        _ if snapshot.links.is_empty() => "Empty: the table had no files here.".to_owned(),
        0 => format!("Costs {now}: the table no longer uses these files."),
        _ => format!("Costs {now} now, {at_most} once its files are compacted away."),
    }
}

pub fn upload_button(scene: &Scene) -> Html {
    let send = scene.send.clone();
    let load = Callback::from(move |files: Vec<File>| {
        let send = send.clone();
        spawn_local(async move {
            // The engine refuses an empty file with a message, as it should an unreadable one.
            let bytes = upload::bytes(&files[0]).await.unwrap_or_default();
            send.emit(Action::Upload(console_word(&files[0].name()), bytes));
        });
    });
    upload::button(UPLOAD, "Load a snapshot file", false, load)
}

/// A file's name as one harmless word of a command.
fn console_word(name: &str) -> String {
    let plain = |(index, letter): (usize, char)| {
        if letter.is_ascii_alphanumeric() || index > 0 && matches!(letter, '.' | '-') { letter } else { '_' }
    };
    name.chars().enumerate().map(plain).collect()
}
