//! Snapshots as hard links: directories hold names, and names point at bytes that they may share.
//!
//! Every box has a height in whole rows, so the links are drawn without measuring anything.

use ringlab_protocol::counted;
use ringlab_protocol::storage::{Contents, FileId, LinkView, SnapshotCause, SnapshotView};
use yew::prelude::*;

use super::chip::{self, Journey};
use super::parts::{LINK, LOCK, block, disk, note, relative, signed, span};
use super::scene::{Action, Scene};
use super::snapshots::{is_new, name, take_button, upload_button};
use crate::icon;
use crate::widgets::{button, size};

/// Heights in pixels. The style sheet takes them from here.
const NAME: usize = 26;
const BLOCK_HEAD: usize = 32;
const CHIP_ROW: usize = 27;
const DIRECTORY_HEAD: usize = 66;
const DIRECTORY_FOOT: usize = 56;
const GAP: usize = 10;
const CHIPS_PER_ROW: usize = 3;
const MOST_CHIPS: usize = 12;
/// With more files than this, each is as thin as a name.
const MOST_TALL_BLOCKS: usize = 6;
const THIN_GAP: usize = 3;

/// The bytes of one file, however many names they have.
struct Inode<'a> {
    number: u64,
    bytes: u64,
    contents: &'a Contents,
    live: Option<FileId>,
    names: u64,
    thin: bool,
}

impl Inode<'_> {
    fn height(&self) -> usize {
        if self.thin {
            return NAME - THIN_GAP;
        }
        let chips = self.contents.chips.len();
        BLOCK_HEAD + CHIP_ROW * if chips == 0 { 2 } else { chips.min(MOST_CHIPS).div_ceil(CHIPS_PER_ROW) }
    }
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
        thin: false,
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
                thin: false,
            }),
        }
    }
    let thin = inodes.len() > MOST_TALL_BLOCKS;
    inodes.iter_mut().for_each(|inode| inode.thin = thin);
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
        "--name:{NAME}px;--chip-row:{CHIP_ROW}px;--head:{DIRECTORY_HEAD}px;--foot:{DIRECTORY_FOOT}px;--gap:{GAP}px;--thin-gap:{THIN_GAP}px"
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
                { span("links-title", "Live names") }<i></i>
                { span("links-title", "Bytes on disk") }<i></i>
                { span("links-title", "Snapshot names") }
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
        [signed("", icon::FOLDER, &table), note(&counted(scene.storage.file_count.into(), "live file"))],
    );
    block("directory live", std::iter::once(head).chain(names))
}

fn inode_box(scene: &Scene, inode: &Inode) -> Html {
    let chips = &inode.contents.chips;
    let named = if chips.len() > MOST_CHIPS { MOST_CHIPS - 1 } else { chips.len() };
    let more = (named < chips.len()).then(|| span("minor", &format!("{} more", chips.len() - named)));
    let chips = chips[..named].iter().map(|chip| chip::view(scene, chip, Journey::default())).chain(more);
    html! {
        <div class={if inode.thin { "inode thin" } else { "inode" }}
            data-retired={inode.live.is_none().to_string()}
            data-names={inode.names.to_string()}
            style={format!("height:{}px", inode.height())}
            data-motion={format!("inode/{}", inode.number)} data-exit="">
            <header>
                { span("file-name", &size(inode.bytes)) }
                if inode.live.is_some() {
                    { signed("", LINK, &counted(inode.names, "name")) }
                } else {
                    { signed("held", LOCK, "retired") }
                }
            </header>
            if inode.thin {
                { span("minor", &counted(inode.contents.partitions, "partition")) }
            } else if named == 0 {
                { chip::crowd(inode.contents) }
            } else {
                { block("inode-chips", chips) }
            }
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
    let history = directory.snapshot.map(|snapshot| history(scene, snapshot)).unwrap_or_default();
    let summary = directory.snapshot.map_or("every flushed file".to_owned(), |snapshot| {
        format!("true size {}", size(snapshot.true_bytes))
    });
    html! {
        <div class="directory" data-tag={tag.to_owned()} style={format!("height:{}px", directory.height())}
            data-motion={format!("directory/{tag}")} data-exit=""
            title={format!("{tag}: {history}")}>
            { block("directory-head", [signed("", icon::FOLDER, tag), note(&summary), note(&history)]) }
            { for names }
            { directory.snapshot.map(|snapshot| actions(scene, snapshot)) }
        </div>
    }
}

fn history(scene: &Scene, snapshot: &SnapshotView) -> String {
    if let Some(expires) = snapshot.expires {
        return format!("expires {}", relative(expires.seconds(), scene.now));
    }
    let cause = match snapshot.cause {
        SnapshotCause::Requested => "taken",
        SnapshotCause::Truncate => "TRUNCATE,",
        SnapshotCause::Drop => "DROP,",
        SnapshotCause::Loaded => "loaded",
    };
    format!("{cause} {}", relative(snapshot.created.seconds(), scene.now))
}

fn actions(scene: &Scene, snapshot: &SnapshotView) -> Html {
    let running = scene.is_running(scene.frame.node);
    let actions = [
        ("Restore", snapshot.restore.clone().filter(|_| running)),
        ("Download", Some(snapshot.download.clone())),
        ("Clear", Some(snapshot.clear.clone()).filter(|_| running)),
    ];
    let buttons = actions.map(|(label, command)| {
        button("button small", None, label, command.map(|command| scene.click(Action::Run(command))))
    });
    block("directory-actions", buttons)
}

/// A curve from the left edge at one height to the right edge at another.
fn wire(class: &'static str, left: usize, right: usize) -> Html {
    html! { <path {class} d={format!("M0 {left}C55 {left} 45 {right} 100 {right}")} /> }
}

fn block_middle(inodes: &[Inode], index: usize) -> usize {
    if inodes[index].thin {
        return DIRECTORY_HEAD + index * NAME + NAME / 2;
    }
    inodes[..index].iter().map(|inode| inode.height() + GAP).sum::<usize>() + inodes[index].height() / 2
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
        live.map(|(row, (index, _))| {
            wire("", DIRECTORY_HEAD + row * NAME + NAME / 2, block_middle(inodes, index))
        })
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
            paths.push(wire(
                class,
                block_middle(inodes, index),
                top + DIRECTORY_HEAD + row * NAME + NAME / 2,
            ));
        }
        top += directory.height() + GAP;
    }
    wires(paths)
}
