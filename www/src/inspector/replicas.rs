//! One partition on all its replicas, side by side, down to each version of each cell.

use ringlab_protocol::storage::{Content, Fate, Followed, NodeCopy, ROWS_PER_PAGE, RowView, Scope, Version};
use ringlab_protocol::{NodeId, RingData};
use yew::prelude::*;

use super::chip::{Journey, pager};
use super::files::facts_list;
use super::parts::{COPIES, block, list, note, relative, seconds_words, signed, source_name, span};
use super::scene::{Action, Scene};
use super::version::{fate_name, pill, row_label};
use crate::icon;
use crate::widgets::{button, node_colour, thousands};

/// How many partitions are offered when none is followed.
const MOST_OFFERED: usize = 40;

pub fn view(scene: &Scene) -> Html {
    let Some(followed) = &scene.storage.followed else { return offer(scene) };
    let merged = &followed.merged;
    let turn = |offset| scene.click(Action::Rows(offset));
    let end = merged.offset + merged.rows.len() as u32;
    html! {
        <>
            <div class="following">
                <p class="lead">
                    <b>{ &followed.key.text }</b>{ " " }
                    { span("minor", &format!("token {}", followed.key.token)) }
                </p>
                { button("button small", None, "Choose another", Some(scene.click(Action::Follow(None)))) }
            </div>
            { agreement(scene, followed) }
            <table class="copies">
                <thead>
                    <tr>
                        <th scope="col">{ "Cell" }</th>
                        { for followed.copies.iter().map(|copy| head(scene, copy)) }
                    </tr>
                </thead>
                { for merged.rows.iter().map(|row| row_group(scene, followed, row)) }
            </table>
            if merged.offset > 0 || merged.more {
                { pager(
                    &format!("rows {}–{}", thousands((merged.offset + 1).into()), thousands(end.into())),
                    (merged.offset > 0).then(|| turn(merged.offset.saturating_sub(ROWS_PER_PAGE))),
                    merged.more.then(|| turn(merged.offset + ROWS_PER_PAGE)),
                ) }
            }
            if !merged.rows.is_empty() {
                { note("Open a version for its timestamp, its TTL and what hides it.") }
            }
        </>
    }
}

fn offer(scene: &Scene) -> Html {
    let keys = match &scene.frame.cluster.data {
        RingData::Keys(keys) => keys.as_slice(),
        RingData::Density(_) => &[],
    };
    let keys = keys.iter().take(MOST_OFFERED).map(|dot| {
        let follow = scene.click(Action::Follow(Some(dot.key.bytes.clone())));
        button("button small", dot.dead.then_some(icon::TOMBSTONE), &dot.key.text, Some(follow))
    });
    html! {
        <>
            <p class="lead">
                { "Choose a partition to see every version of it on every replica: a row of a result, or a \
                   name in a memtable or an opened file." }
            </p>
            { block("moves", keys) }
        </>
    }
}

/// Whether the replicas agree, and what follows if they do not.
fn agreement(scene: &Scene, followed: &Followed) -> Html {
    let stale: Vec<&NodeCopy> = followed.copies.iter().filter(|copy| copy.is_replica && copy.stale).collect();
    let names = list(stale.iter().map(|copy| copy.node.to_string()));
    let versions = || followed.merged.rows.iter().flat_map(|row| &row.versions);
    let missed_delete = stale.iter().any(|copy| {
        let mut own =
            copy.versions.rows.iter().flat_map(|row| row.versions.iter().map(move |it| (&row.scope, it)));
        own.any(|(scope, version)| {
            version.fate == Fate::Live && is_deleted_elsewhere(followed, scope, version)
        })
    });
    let (state, sign, text) = match stale.as_slice() {
        _ if versions().next().is_none() => {
            ("agree", icon::INFO, "No replica holds anything of this partition.".to_owned())
        }
        [] if followed.copies.len() == 1 => ("agree", icon::INFO, "This is the only replica.".to_owned()),
        [] => ("agree", icon::CHECK, "The replicas agree on these rows.".to_owned()),
        _ if missed_delete => (
            "zombie",
            icon::WARNING,
            format!(
                "{names} missed a delete. If the tombstone is purged before a repair, the deleted data \
                 comes back."
            ),
        ),
        _ => (
            "differ",
            icon::WARNING,
            format!(
                "The replicas differ. A read or a repair that compares them copies each winner to {names}."
            ),
        ),
    };
    let repair = stale
        .first()
        .map(|copy| scene.command(COPIES, "Repair", scene.nodetool_on(copy.node, "repair -full")));
    html! { <div class="agreement" data-state={state}>{ signed("", sign, &text) }{ repair }</div> }
}

fn is_deleted_elsewhere(followed: &Followed, scope: &Scope, version: &Version) -> bool {
    let Some(row) = followed.merged.rows.iter().find(|row| row.scope == *scope) else { return false };
    let mut rivals = row.versions.iter().filter(|rival| same_cell(rival, version));
    rivals.any(|rival| match rival.fate {
        Fate::Hidden { .. } => rival.place == version.place,
        Fate::Dead(_) => matches!(rival.content, Content::Tombstone(_)),
        _ => false,
    })
}

fn head(scene: &Scene, copy: &NodeCopy) -> Html {
    let standing = match copy {
        NodeCopy { is_replica: false, .. } => signed("", icon::INFO, "not a replica"),
        NodeCopy { stale: true, .. } => signed("held", icon::WARNING, "behind"),
        _ => signed("good", icon::CHECK, "up to date"),
    };
    let down = if scene.is_running(copy.node) { "" } else { " · down" };
    html! {
        <th scope="col" style={node_colour(copy.node)} data-node={copy.node.to_string()}
            data-stale={copy.stale.to_string()}>
            { span("copy-node", &format!("{}{down}", copy.node)) }{ standing }
        </th>
    }
}

/// Whether two versions of a row compete. A tombstone wider than a cell competes only with its like.
fn same_cell(a: &Version, b: &Version) -> bool {
    a.column == b.column
        && (!a.column.is_empty() || (a.content == Content::Marker) == (b.content == Content::Marker))
}

fn row_group(scene: &Scene, followed: &Followed, row: &RowView) -> Html {
    let label = row_label(&row.scope);
    let cells = row.versions.chunk_by(same_cell).map(|rivals| {
        let name = match &rivals[0] {
            version if !version.column.is_empty() => version.column.as_str(),
            Version { content: Content::Marker, .. } => "row marker",
            _ => "deletion",
        };
        let copies = followed.copies.iter().map(|copy| cell(scene, copy, &row.scope, rivals));
        html! { <tr data-cell={name.to_owned()}><th scope="row">{ name }</th>{ for copies }</tr> }
    });
    let omitted = if row.omitted > 0 { format!(" ({} more versions)", row.omitted) } else { String::new() };
    html! {
        <tbody>
            if !label.is_empty() || row.omitted > 0 {
                <tr>
                    <th class="copies-row" scope="rowgroup" colspan={(followed.copies.len() + 1).to_string()}>
                        { &label }{ omitted }
                    </th>
                </tr>
            }
            { for cells }
        </tbody>
    }
}

/// One node's versions of one cell, among `rivals` from all nodes.
fn cell(scene: &Scene, copy: &NodeCopy, scope: &Scope, rivals: &[Version]) -> Html {
    let is_winner = |version: &Version| match version.fate {
        Fate::Duplicate { of } => rivals.iter().any(|rival| rival.place == of && rival.fate.wins()),
        fate => fate.wins(),
    };
    let own: Vec<&Version> = rivals.iter().filter(|version| version.place.node == copy.node).collect();
    let lacks_winner = copy.is_replica && rivals.iter().any(is_winner) && !own.iter().any(|it| is_winner(it));
    let own_row = copy.versions.rows.iter().find(|row| row.scope == *scope);
    let versions = own.iter().map(|version| {
        let mut local = own_row.into_iter().flat_map(|row| &row.versions);
        let local =
            local.find(|local| local.place == version.place && same_cell(local, version)).unwrap_or(version);
        details(scene, version, local, is_winner(version))
    });
    html! {
        <td data-node={copy.node.to_string()} data-differs={lacks_winner.to_string()}>
            { for versions }
            if lacks_winner {
                { signed("held", icon::WARNING, if own.is_empty() { "missing" } else { "lacks the winner" }) }
            }
        </td>
    }
}

/// `version` has its fate among all replicas, and `local` its fate on its own node.
fn details(scene: &Scene, version: &Version, local: &Version, wins: bool) -> Html {
    let is_tombstone = matches!(version.content, Content::Tombstone(_));
    let facts = [
        ("Timestamp", Some(version.timestamp.0.to_string())),
        ("As a time", Some(relative(version.timestamp.seconds(), scene.now))),
        ("TTL", version.ttl.map(|ttl| seconds_words(ttl.into()))),
        (if is_tombstone { "Deleted" } else { "Expiry" }, version.ends.map(|ends| relative(ends, scene.now))),
        ("On this node", Some(local.fate.to_string())),
        ("Among replicas", beaten_on(version).map(|node| format!("{} on {node}", version.fate))),
    ];
    let outcome =
        if wins { signed("good", icon::CHECK, "wins") } else { span("minor", fate_name(version.fate)) };
    // The table's first column already names the cell.
    let mut shown = Version { fate: local.fate, ..version.clone() };
    if !is_tombstone {
        shown.column.clear();
    }
    html! {
        <details class="copy" data-wins={wins.to_string()}>
            <summary>
                { pill(&shown, Journey::default()) }
                { span("minor", &source_name(version.place.source)) }
                { outcome }
            </summary>
            { facts_list(&facts) }
        </details>
    }
}

/// The other node whose version beats this one.
fn beaten_on(version: &Version) -> Option<NodeId> {
    match version.fate {
        Fate::Overwritten { by, .. } | Fate::Hidden { by, .. } => {
            Some(by.node).filter(|node| *node != version.place.node)
        }
        _ => None,
    }
}
