//! Snapshots as hard links: directories hold names, and names point at bytes that they may share.
//!
//! Every box has a height in whole rows, so the links are drawn without measuring anything.

use js_sys::Uint8Array;
use ringlab_protocol::Frame;
use ringlab_protocol::storage::{Contents, FileId, LinkView, SnapshotCause, SnapshotView, StorageEvent};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::chip::{self, Journey};
use super::column;
use super::parts::{FOLDER, LINK, RESTORE, UPLOAD, block, count, disk, note, relative, signed, size, span};
use super::scene::{Action, Scene};
use crate::icon::{self, icon};

/// The newest few are listed in the column.
const MOST_IN_COLUMN: usize = 3;
const MOST_NAMES: usize = 8;
/// Heights in pixels. The style sheet takes them from here.
const NAME: usize = 26;
const BLOCK: usize = 84;
const DIRECTORY_HEAD: usize = 54;
const DIRECTORY_FOOT: usize = 44;
const GAP: usize = 10;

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
            if older > 0 { { note(&format!("And {}.", count(older as u64, "older snapshot"))) } }
            if snapshots.is_empty() {
                { note("None. A snapshot copies nothing: it gives each file a second name.") }
            }
            { disk(scene.storage.disk) }
        </>
    };
    column::card("snapshots", "Snapshots", "hard links", body)
}

fn is_new(scene: &Scene, snapshot: &SnapshotView) -> bool {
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

fn name(link: &LinkView, id: String, from: Option<String>) -> Html {
    html! {
        <span class="link-name" data-file={link.file.to_string()}
            data-retired={link.live.is_none().to_string()}
            data-motion={id} data-from={from}>
            { icon(if link.live.is_some() { LINK } else { super::parts::LOCK }) }{ link.file.to_string() }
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

/// The bytes of one file, however many names they have.
struct Inode<'a> {
    number: u64,
    bytes: u64,
    contents: &'a Contents,
    live: Option<FileId>,
    names: u64,
}

/// A snapshot, or the table's incremental backups.
struct Directory<'a> {
    snapshot: Option<&'a SnapshotView>,
    links: &'a [LinkView],
}

impl Directory<'_> {
    fn height(&self) -> usize {
        DIRECTORY_HEAD + self.links.len() * NAME + DIRECTORY_FOOT
    }
}

/// Live files first, then those that only other directories keep.
fn inodes<'a>(scene: &Scene<'a>, directories: &[Directory<'a>]) -> Vec<Inode<'a>> {
    let live = scene.storage.files.iter().map(|file| Inode {
        number: file.inode,
        bytes: file.bytes,
        contents: &file.contents,
        live: Some(file.id),
        names: 1,
    });
    let mut inodes: Vec<Inode> = live.collect();
    for link in directories.iter().flat_map(|directory| directory.links.iter().rev()) {
        match inodes.iter_mut().find(|inode| inode.number == link.inode) {
            Some(inode) => inode.names += 1,
            None => inodes.push(Inode {
                number: link.inode,
                bytes: link.bytes,
                contents: &link.contents,
                live: link.live,
                names: 1 + u64::from(link.live.is_some()),
            }),
        }
    }
    inodes
}

pub fn view(scene: &Scene) -> Html {
    let storage = scene.storage;
    let snapshots = storage.snapshots.iter();
    let mut directories: Vec<_> =
        snapshots.map(|snapshot| Directory { snapshot: Some(snapshot), links: &snapshot.links }).collect();
    if !storage.backups.is_empty() {
        directories.push(Directory { snapshot: None, links: &storage.backups });
    }
    let inodes = inodes(scene, &directories);
    let sizes = format!(
        "--name:{NAME}px;--block:{BLOCK}px;--head:{DIRECTORY_HEAD}px;--foot:{DIRECTORY_FOOT}px;--gap:{GAP}px"
    );
    let mut right: Vec<Html> =
        directories.iter().map(|directory| directory_box(scene, directory, &inodes)).collect();
    if right.is_empty() {
        right.push(block(
            "directory vacant",
            [note("No snapshot yet. Take one, and watch the disk not grow.")],
        ));
    }
    html! {
        <>
            <p class="lead">
                { "A snapshot is a second set of names for the same bytes. The bytes stay until their \
                   last name goes." }
            </p>
            { disk(storage.disk) }
            { block("moves", [take_button(scene), upload_button(scene)]) }
            <div class="links" style={sizes}>
                { span("links-title", "The table's names") }<i></i>
                { span("links-title", "Bytes on disk") }<i></i>
                { span("links-title", "Snapshots' names") }
                { live_directory(scene, &inodes) }
                { live_wires(&inodes) }
                { block("inodes", inodes.iter().map(|inode| inode_box(scene, inode))) }
                { snapshot_wires(scene, &directories, &inodes) }
                { block("directories", right) }
            </div>
        </>
    }
}

fn live_directory(scene: &Scene, inodes: &[Inode]) -> Html {
    let table = scene.frame.table.as_ref().map(|table| format!("{}/", table.table)).unwrap_or_default();
    let names = inodes.iter().filter_map(|inode| inode.live).map(|file| {
        html! {
            <div class="directory-name" data-motion={format!("name/{file}")} data-exit="">
                { span("link-name", &file.to_string()) }
            </div>
        }
    });
    let head = block(
        "directory-head",
        [signed("", FOLDER, &table), note(&count(scene.storage.file_count.into(), "live file"))],
    );
    block("directory live", std::iter::once(head).chain(names))
}

fn inode_box(scene: &Scene, inode: &Inode) -> Html {
    html! {
        <div class="inode" data-retired={inode.live.is_none().to_string()}
            data-names={inode.names.to_string()}
            data-motion={format!("inode/{}", inode.number)} data-exit="">
            <header>
                { span("file-name", &size(inode.bytes)) }
                if inode.live.is_some() {
                    { signed("", LINK, &count(inode.names, "name")) }
                } else {
                    { signed("held", super::parts::LOCK, "not live, but kept") }
                }
            </header>
            { chip::contents(scene, inode.contents, &|_, _| Journey::default()) }
        </div>
    }
}

/// The links of a directory, in the order of the bytes that they point at, so that few wires cross.
fn in_order<'a>(directory: &Directory<'a>, inodes: &[Inode]) -> Vec<(usize, &'a LinkView)> {
    let link_to = |inode: &Inode| directory.links.iter().find(|link| link.inode == inode.number);
    inodes.iter().enumerate().filter_map(|(index, inode)| Some((index, link_to(inode)?))).collect()
}

fn directory_box(scene: &Scene, directory: &Directory, inodes: &[Inode]) -> Html {
    let tag = directory.snapshot.map_or("backups", |snapshot| &snapshot.tag);
    let new = directory.snapshot.is_some_and(|snapshot| is_new(scene, snapshot));
    let names = in_order(directory, inodes).into_iter().map(|(_, link)| {
        let from = link.live.filter(|_| new).map(|file| format!("name/{file}"));
        block("directory-name", [name(link, format!("name/{tag}/{}", link.file), from)])
    });
    let summary = directory.snapshot.map_or("a link to every flushed file".to_owned(), |snapshot| {
        format!("true size {} of {}", size(snapshot.true_bytes), size(snapshot.bytes))
    });
    html! {
        <div class="directory" data-tag={tag.to_owned()} style={format!("height:{}px", directory.height())}
            data-motion={format!("directory/{tag}")} data-exit=""
            title={directory.snapshot.map(|it| origin(scene, it))}>
            { block("directory-head", [signed("", FOLDER, tag), note(&summary)]) }
            { for names }
            { directory.snapshot.map(|snapshot| actions(scene, snapshot)) }
        </div>
    }
}

fn origin(scene: &Scene, snapshot: &SnapshotView) -> String {
    let cause = match snapshot.cause {
        SnapshotCause::Requested => "taken",
        SnapshotCause::Truncate => "taken by TRUNCATE",
        SnapshotCause::Drop => "taken by DROP",
        SnapshotCause::Loaded => "loaded from a file",
    };
    let expiry = snapshot.expires.map(|at| format!(", expires {}", relative(at.seconds(), scene.now)));
    let created = relative(snapshot.created.seconds(), scene.now);
    format!("{} of {}, {cause} {created}{}", snapshot.tag, snapshot.table, expiry.unwrap_or_default())
}

fn actions(scene: &Scene, snapshot: &SnapshotView) -> Html {
    let running = scene.is_running(scene.frame.node);
    block(
        "directory-actions",
        [
            scene.command(RESTORE, "Restore", snapshot.restore.clone().filter(|_| running)),
            scene.command(icon::FLUSH, "Download", Some(snapshot.download.clone())),
            scene.command(icon::CROSS, "Clear", Some(snapshot.clear.clone()).filter(|_| running)),
        ],
    )
}

/// A curve from the left edge at one height to the right edge at another.
fn wire(class: &'static str, left: usize, right: usize) -> Html {
    html! { <path {class} d={format!("M0 {left}C55 {left} 45 {right} 100 {right}")} /> }
}

fn block_middle(index: usize) -> usize {
    index * (BLOCK + GAP) + BLOCK / 2
}

fn wires(paths: Vec<Html>) -> Html {
    // One unit high and overflowing: only the width is stretched.
    html! {
        <svg class="wires" viewBox="0 0 100 1" preserveAspectRatio="none" aria-hidden="true">{ paths }</svg>
    }
}

fn live_wires(inodes: &[Inode]) -> Html {
    let live = inodes.iter().enumerate().filter(|(_, inode)| inode.live.is_some()).enumerate();
    wires(
        live.map(|(row, (index, _))| wire("", DIRECTORY_HEAD + row * NAME + NAME / 2, block_middle(index)))
            .collect(),
    )
}

fn snapshot_wires(scene: &Scene, directories: &[Directory], inodes: &[Inode]) -> Html {
    let (mut paths, mut top) = (Vec::new(), 0);
    for directory in directories {
        let new = directory.snapshot.is_some_and(|snapshot| is_new(scene, snapshot));
        for (row, (index, link)) in in_order(directory, inodes).into_iter().enumerate() {
            let class = match link.live {
                _ if new => "new",
                Some(_) => "shared",
                None => "held",
            };
            paths.push(wire(class, block_middle(index), top + DIRECTORY_HEAD + row * NAME + NAME / 2));
        }
        top += directory.height() + GAP;
    }
    wires(paths)
}

fn upload_button(scene: &Scene) -> Html {
    let send = scene.send.clone();
    let onchange = Callback::from(move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
        // The same file may be chosen again.
        input.set_value("");
        let send = send.clone();
        spawn_local(async move {
            // The engine refuses an empty file with a message, as it should an unreadable one.
            let buffer = JsFuture::from(file.array_buffer()).await;
            let bytes = buffer.map(|buffer| Uint8Array::new(&buffer).to_vec()).unwrap_or_default();
            send.emit(Action::Upload(console_word(&file.name()), bytes));
        });
    });
    html! {
        <label class="button small upload">
            { icon(UPLOAD) }<span>{ "Load a snapshot file" }</span><input type="file" {onchange} />
        </label>
    }
}

/// A file's name as one harmless word of a command.
fn console_word(name: &str) -> String {
    let plain = |(index, letter): (usize, char)| {
        if letter.is_ascii_alphanumeric() || index > 0 && matches!(letter, '.' | '-') { letter } else { '_' }
    };
    name.chars().enumerate().map(plain).collect()
}
